"""Who is good, who deviates, who belongs together, and whether a model can stand in."""

from crowdagg_core.annotators.clustering import cluster
from crowdagg_core.annotators.consensus import annotator_confusion
from crowdagg_core.annotators.contrast import Contrast, compare_clusters, growing_path
from crowdagg_core.annotators.deviation import Distribution, distribution
from crowdagg_core.annotators.n_best import Group, best_group, f1_by_level, n_best_curve
from crowdagg_core.annotators.portrait import Profile, profile
from crowdagg_core.annotators.ranking import Ranking, criteria, rank
from crowdagg_core.annotators.removal import Removal, preview_removal
from crowdagg_core.annotators.replacement import AltTest, alt_test
from crowdagg_core.annotators.tree import Clustering

__all__ = [
    "AltTest",
    "Clustering",
    "Contrast",
    "Distribution",
    "Group",
    "Profile",
    "Ranking",
    "Removal",
    "alt_test",
    "annotator_confusion",
    "best_group",
    "cluster",
    "compare_clusters",
    "criteria",
    "distribution",
    "f1_by_level",
    "growing_path",
    "n_best_curve",
    "preview_removal",
    "profile",
    "rank",
]
