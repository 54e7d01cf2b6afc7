"""Scores against gold, and the labels-per-item study."""

from crowdagg_core.analysis.evaluation.budget_result import Budget
from crowdagg_core.analysis.evaluation.budget_study import budget
from crowdagg_core.analysis.evaluation.comparison import (
    Comparison,
    available_methods,
    compare,
    quick_methods,
    starting_methods,
    usual_methods,
)
from crowdagg_core.analysis.evaluation.scoring import Score

__all__ = [
    "Budget",
    "Comparison",
    "Score",
    "available_methods",
    "budget",
    "compare",
    "quick_methods",
    "starting_methods",
    "usual_methods",
]
