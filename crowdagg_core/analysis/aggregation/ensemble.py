"""`auto`: the plain average of two voting rules and three models that fail in different ways.

Dawid–Skene learns each annotator's confusions, BWA stays steady where annotators have few labels, and EBCC
allows for annotators who err together. Plurality and Agr hold them back where they mistake a bloc of like
annotators for the truth. A small team gives models little to go on, so there they only break ties, and
between two annotators not even those. docs/accuracy.md says which data shaped these choices.

>>> import crowdagg_core as ca
>>> ca.aggregate(ca.load_dataset("crowd"), "auto").mixture
{'spr': 0.2, 'agr': 0.2, 'dawid-skene': 0.2, 'bwa': 0.2, 'ebcc': 0.2}
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from crowdagg_core.analysis.aggregation import effort
from crowdagg_core.analysis.aggregation.bwa import bwa
from crowdagg_core.analysis.aggregation.dawid_skene import accuracy_under, dawid_skene, one_coin
from crowdagg_core.analysis.aggregation.ebcc import ebcc
from crowdagg_core.analysis.aggregation.em import class_shares
from crowdagg_core.analysis.aggregation.fit import NO_ANCHORS, Anchors, Fit
from crowdagg_core.analysis.aggregation.mace import mace
from crowdagg_core.analysis.aggregation.minimax import minimax
from crowdagg_core.analysis.aggregation.rules import agr, plurality
from crowdagg_core.analysis.aggregation.votes import Votes
from crowdagg_core.support import progress
from crowdagg_core.support.arrays import Array, softmax
from crowdagg_core.support.errors import LimitExceeded
from crowdagg_core.support.offloading import offload

AUTO_MODELS = ("dawid-skene", "bwa", "ebcc")
SMALL_TEAM = 5  # up to here, two people who err alike are enough to mislead a model
_NEARLY_ALL = 0.95  # of the labels; a few labels by passers-by do not make a team a crowd
_THIRD_OPINIONS = 20  # items; only a third opinion tells which of two is right, and a handful is luck
_MEMBERS: dict[str, Callable[..., Fit]] = {
    "dawid-skene": dawid_skene,
    "smoothed dawid-skene": partial(dawid_skene, crowd_prior=2.0),
    "one-coin": one_coin,
    "mace": mace,
    "bwa": bwa,
    "ebcc": ebcc,
    "minimax": minimax,
}


def member(
    votes: Votes, name: str, seed: int, anchors: Anchors = NO_ANCHORS, blind: Fit | None = None
) -> Fit:
    """`blind` is the same model's fit without anchors, which EBCC goes on from."""
    budget = effort.ebcc_settings(votes) if name == "ebcc" else {}
    work = partial(_MEMBERS[name], anchors=anchors)
    if name == "ebcc":
        work = partial(work, seed=seed, resume=blind.by_subtype if blind else None, **budget)
    fit = offload(partial(work, votes), len(votes.item))
    return replace(fit, converged=True) if budget else fit  # it was cut short on purpose


def members(votes: Votes, names: Sequence[str], seed: int) -> dict[str, Fit]:
    """The models whose tables suit the data, fitted without gold. Folds of a cross-fit share them."""

    def fitted(name: str) -> Fit | None:
        if not effort.is_worth_fitting(votes, name):
            return None
        try:
            return votes.cached(("member", name, seed), lambda: member(votes, name, seed))
        except LimitExceeded:
            return None

    return {name: fit for name, fit in zip(names, progress.each(fitted, names), strict=True) if fit}


def mean_posterior(fits: Mapping[str, Fit], weights: Mapping[str, float]) -> Array:
    return np.asarray(sum(weight * fits[name].scores for name, weight in weights.items()))


def refused(names: Sequence[str], fits: Mapping[str, Fit]) -> tuple[str, ...]:
    """The ids of the methods that `members` left out."""
    return tuple(name.removeprefix("smoothed ") for name in names if name not in fits)


def as_fit(
    votes: Votes, posterior: Array, used: Sequence[Fit], mixture: dict[str, float], left_out: tuple[str, ...]
) -> Fit:
    return Fit(
        posterior,
        "posterior",
        {"accuracy": accuracy_under(votes, posterior)},
        class_shares=class_shares(posterior),
        converged=all(fit.converged for fit in used),
        iterations=max(fit.iterations for fit in used),
        mixture=mixture,
        left_out=left_out,
    )


def is_small_team(votes: Votes) -> bool:
    workloads = np.sort(votes.usage.sum(axis=1))
    return bool(workloads[-SMALL_TEAM:].sum() >= _NEARLY_ALL * workloads.sum())


def _has_third_opinions(votes: Votes) -> bool:
    """Whether enough items have three annotators. Repeats by one person are one opinion."""
    people = votes.assignments[np.flatnonzero(votes.per_item >= 3)]
    people.sum_duplicates()
    return bool(np.count_nonzero(np.diff(people.indptr) >= 3) >= _THIRD_OPINIONS)


def auto(votes: Votes, seed: int = 0) -> Fit:
    small = is_small_team(votes)
    if small and not _has_third_opinions(votes):
        return replace(plurality(votes), scores=votes.shares, mixture={"spr": 1.0}, fell_back=True)
    fits = {
        "spr": Fit(votes.shares, "posterior"),
        "agr": Fit(softmax(agr(votes).scores).astype(votes.dtype, copy=False), "posterior"),
        **members(votes, AUTO_MODELS + ("one-coin",) * effort.has_thin_tables(votes), seed),
    }
    says = dict.fromkeys(fits, 1)
    if small:
        # A lead of one vote is then worth as much as all the others together, so they only break ties.
        says["spr"] = int(votes.per_item.max()) * (len(fits) - 1)
    weights = {name: say / sum(says.values()) for name, say in says.items()}
    posterior = mean_posterior(fits, weights)
    return as_fit(votes, posterior, list(fits.values()), weights, refused(AUTO_MODELS, fits))
