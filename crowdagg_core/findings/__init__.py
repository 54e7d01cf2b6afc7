"""Results in plain sentences."""

from crowdagg_core.findings.checks import overview
from crowdagg_core.findings.finding import Action, Finding

__all__ = ["Action", "Finding", "overview"]
