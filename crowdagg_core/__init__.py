"""Agreement, label aggregation, and rankings and clusters of annotators.

>>> import crowdagg_core as ca
>>> data = ca.load_dataset("carcinoma")
>>> round(ca.reliability(data).fleiss_kappa, 4)
0.5117

Only the names below are promised to keep working; docs/api.md describes them.
"""

from crowdagg_core.aggregation import aggregate
from crowdagg_core.agreement import (
    confusions,
    pair_agreement,
    pairwise,
    reliability,
    reliability_by_group,
    reliability_by_level,
)
from crowdagg_core.annotations import Annotations
from crowdagg_core.annotators import (
    alt_test,
    best_group,
    cluster,
    compare_clusters,
    distribution,
    growing_path,
    n_best_curve,
    preview_removal,
    profile,
    rank,
)
from crowdagg_core.datasets import load_dataset, open_dataset
from crowdagg_core.errors import CrowdaggError
from crowdagg_core.evaluation import budget, compare
from crowdagg_core.export.html_report import report
from crowdagg_core.findings import overview
from crowdagg_core.items import review_queue, suspect_gold
from crowdagg_core.reading import read
from crowdagg_core.scheme import Scheme
from crowdagg_core.simulation import Crowd, simulate
from crowdagg_core.version import __version__
from crowdagg_core.view import View
from crowdagg_core.workspace import Workspace

__all__ = [
    "Annotations",
    "Crowd",
    "CrowdaggError",
    "Scheme",
    "View",
    "Workspace",
    "__version__",
    "aggregate",
    "alt_test",
    "best_group",
    "budget",
    "cluster",
    "compare",
    "compare_clusters",
    "confusions",
    "distribution",
    "growing_path",
    "load_dataset",
    "n_best_curve",
    "open_dataset",
    "overview",
    "pair_agreement",
    "pairwise",
    "preview_removal",
    "profile",
    "rank",
    "read",
    "reliability",
    "reliability_by_group",
    "reliability_by_level",
    "report",
    "review_queue",
    "simulate",
    "suspect_gold",
]
