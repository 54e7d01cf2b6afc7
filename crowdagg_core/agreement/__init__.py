"""How well annotators agree, and on what they do not."""

from crowdagg_core.agreement.breakdowns import at_levels, reliability_by_group, reliability_by_level
from crowdagg_core.agreement.coefficients import fleiss_kappa, krippendorff_alpha
from crowdagg_core.agreement.pooled import Confusions, Matrix, confusions
from crowdagg_core.agreement.summary import Reliability, reliability
from crowdagg_core.agreement.two_annotators import Pairwise, pair_agreement, pairwise

__all__ = [
    "Confusions",
    "Matrix",
    "Pairwise",
    "Reliability",
    "at_levels",
    "confusions",
    "fleiss_kappa",
    "krippendorff_alpha",
    "pair_agreement",
    "pairwise",
    "reliability",
    "reliability_by_group",
    "reliability_by_level",
]
