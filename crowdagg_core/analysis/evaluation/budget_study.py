"""How accuracy grows with the labels per item (Qing et al. 2014)."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from crowdagg_core.analysis.aggregation import (
    METHODS,
    PAPER_RULES,
    method_in_use,
    method_named,
    rivals_among,
    run,
)
from crowdagg_core.analysis.aggregation.running import fit_votes
from crowdagg_core.analysis.aggregation.votes import Votes, leaders, sole_leaders, votes_of
from crowdagg_core.analysis.evaluation.draws import Draws, batches
from crowdagg_core.analysis.evaluation.scoring import scored_items
from crowdagg_core.analysis.inference import SIGNIFICANCE, Estimate, holm, mean_with_p
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.support import limits, progress
from crowdagg_core.support.arrays import Array, renumbering
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message
from crowdagg_core.support.offloading import offload

DRAW_CHOICES = (3, 10, 50, 200, 1_000)
_CELLS_AT_ONCE = 150_000
_MOST_DRAWS = 100_000
_MOST_TESTED = 20_000  # items whose credit is kept for the tests
_CHANCE_DRAWS = 5
WORTH_IT = 0.01  # a gain in accuracy below this is called not worth more labels


@dataclass(frozen=True, eq=False, repr=False)
class Budget:
    """How accurate each method is with fewer labels per item.

    Attributes
    ----------
    methods : tuple of str
        The methods' ids.
    sizes : tuple of int
        The numbers of labels per item that were tried.
    table : DataFrame
        A row per method and size.

        - method (str), labels_per_item (int): the id and the size.
        - accuracy (float): the mean over the draws, with undecided items as wrong.
        - accuracy_ties_split (float): the same, with 1/m for a right label among m tied ones.
        - strict_from, strict_to (float): the middle 95% of the draws, for accuracy.
        - band_from, band_to (float): the same for accuracy_ties_split.
        - short_items (int): the items with fewer labels than the size.

    accuracies : ndarray
        Methods × sizes × (undecided as wrong, ties split) × draws.
    against_gold : bool
        If false, the reference is the plurality of all labels, which flatters.
    scored, batches, draws : int
        The numbers of scored items, of batches and of draws.
    labels_per_item : ndarray of int
        How many items have 0, 1, 2, … labels.

    credits : ndarray
        Methods × sizes × both ways of scoring × gold items: each item's mean credit over the draws.
    method : str
        The method that `enough` speaks of: the one in use if it was run, else Agr, else the first.
    by_chance : ndarray or None
        Without gold, what plurality reaches at each size when the same labels are dealt out at random.

    Methods
    -------
    enough(ties_split=True)
        The number of labels per item beyond which more add less than a point, or None.
    mean(method, size, ties_split=True)
        One mean accuracy.
    differences(ties_split=True)
        A DataFrame of where one method beats another in over 95% of the draws and by a test over items.

        - labels_per_item (int): the size.
        - method, beats (str): the better method and the worse.
        - share_of_draws (float): how often it is better.
        - difference, p (float): by how much, and the p of the paired test with Holm's correction.

    cheapest_match(ties_split=True)
        The method and smallest size that reach plurality at the largest size. None if no smaller size does,
        or if plurality was not run.
    short_items(size), labels_bought(size), cost(size, price)
        At that size: the items with fewer labels, the labels used, and their cost at a price per label.

    Examples
    --------
    >>> import crowdagg_core as ca
    >>> study = ca.budget(ca.load_dataset("crowd"), ["spr"], [3], draws=20)
    >>> study.scored, study.labels_bought(3), round(study.mean("spr", 3), 2)
    (200, 1200, 0.75)
    """

    methods: tuple[str, ...]
    sizes: tuple[int, ...]
    accuracies: Array
    against_gold: bool
    scored: int
    batches: int
    labels_per_item: Array

    credits: Array
    method: str = "spr"
    by_chance: Array | None = None

    def __repr__(self) -> str:
        return repr(self.table)

    @property
    def draws(self) -> int:
        return self.accuracies.shape[-1]

    def short_items(self, size: int) -> int:
        """Items with fewer labels than that, which keep all of them."""
        return int(self.labels_per_item[1:size].sum())

    def labels_bought(self, size: int) -> int:
        return int(self.labels_per_item @ np.minimum(np.arange(len(self.labels_per_item)), size))

    def cost(self, size: int, price: float) -> float:
        return self.labels_bought(size) * price

    def mean(self, method: str, size: int, ties_split: bool = True) -> float:
        return float(
            self.accuracies[self.methods.index(method), self.sizes.index(size), int(ties_split)].mean()
        )

    @property
    def table(self) -> pd.DataFrame:
        rows = []
        for method, by_size in zip(self.methods, self.accuracies, strict=True):
            for size, (strict, split) in zip(self.sizes, by_size, strict=True):
                bands = np.quantile([strict, split], [0.025, 0.975], axis=1).T.ravel()
                rows.append((method, size, strict.mean(), split.mean(), *bands, self.short_items(size)))
        bounds = ["strict_from", "strict_to", "band_from", "band_to"]
        return pd.DataFrame(
            rows,
            columns=["method", "labels_per_item", "accuracy", "accuracy_ties_split", *bounds, "short_items"],
        )

    def gain(
        self, one: tuple[str, int], over: tuple[str, int], ties_split: bool = True
    ) -> tuple[Estimate, float]:
        """How much more accurate one (method, size) is than another, and p, by a paired test over items."""
        ours, theirs = (
            self.credits[self.methods.index(method), self.sizes.index(size), int(ties_split)]
            for method, size in (one, over)
        )
        return mean_with_p((ours - theirs).astype(float))

    def differences(self, ties_split: bool = True) -> pd.DataFrame:
        """Where one method beats another: in over 95% of draws, and by a paired test over the gold items.

        The columns are labels_per_item, method, beats, share_of_draws, the `difference` in accuracy, and
        `p` with Holm's correction for all pairs and sizes. Without gold the table is empty.
        """
        accuracy, rows = self.accuracies[:, :, int(ties_split)], []
        for place, size in enumerate(self.sizes if self.against_gold else ()):
            for pair in combinations(range(len(self.methods)), 2):
                a, b = sorted(pair, key=lambda row: -accuracy[row, place].mean())
                gain, p = self.gain((self.methods[a], size), (self.methods[b], size), ties_split)
                wins = np.mean(accuracy[a, place] > accuracy[b, place] + 1e-9)
                rows.append((size, self.methods[a], self.methods[b], wins, gain.value, p))
        table = pd.DataFrame(
            rows, columns=["labels_per_item", "method", "beats", "share_of_draws", "difference", "p"]
        )
        table["p"] = holm(table["p"].to_numpy(float))
        return table[(table["share_of_draws"] > 0.95) & (table["p"] < SIGNIFICANCE)].reset_index(drop=True)

    def enough(self, ties_split: bool = True) -> int | None:
        """The fewest labels from which on `method` gains under a point, by the 95% interval.

        None without gold, and where that is not two labels short of the largest size: the curve may still be
        rising, and an even number of votes often adds nothing to the odd one before it.
        """
        if not self.against_gold:
            return None
        largest, enough = (self.method, self.sizes[-1]), None
        for size in reversed(self.sizes[:-1]):
            most = self.gain(largest, (self.method, size), ties_split)[0].high
            if most is None or most >= WORTH_IT:
                break
            enough = size
        return enough if enough and enough <= self.sizes[-1] - 2 else None

    def cheapest_match(self, ties_split: bool = True) -> tuple[str, int] | None:
        """The method and fewest labels that reach plurality at the largest size."""
        if "spr" not in self.methods:
            return None
        target = self.mean("spr", self.sizes[-1], ties_split) - 1e-9
        for size in self.sizes[:-1]:
            means = {name: self.mean(name, size, ties_split) for name in rivals_among(self.methods)}
            if max(means.values()) >= target:
                return max(means, key=means.__getitem__), size
        return None


def usual_sizes(data: Annotations) -> list[int]:
    """From 1 to the number of labels that a quarter of the items reach, in at most 15 steps."""
    largest = int(np.quantile(data.labels_per_item, 0.75, method="lower"))
    if largest <= 15:
        return list(range(1, max(2, largest) + 1))
    return sorted({*range(1, 10), *np.geomspace(10, largest, 6).round().astype(int).tolist()})


def usual_draws(data: Annotations) -> int:
    """The paper's 1,000, and fewer on large data, where draws hardly differ."""
    cells = max(data.n_annotations, data.n_items * len(data.categories))
    return max((draws for draws in DRAW_CHOICES if draws * cells <= 30_000_000), default=DRAW_CHOICES[0])


def budget(
    data: Annotations,
    methods: Sequence[str] | None = None,
    sizes: Sequence[int] | None = None,
    draws: int | None = None,
    *,
    by_group: bool = False,
    seed: int = 0,
) -> Budget:
    """Estimate how accuracy grows with the number of labels per item (Qing et al. 2014).

    For each size, that many annotators are drawn from each batch, and every method runs on their labels
    alone. A batch with fewer annotators keeps them all. Accuracy is on the items with gold or, without gold,
    against the plurality of all labels where that is not tied.

    Parameters
    ----------
    data : Annotations
        At least one item must have two labels.
    methods : sequence of str, optional
        The methods' ids; any but "guided", and "ora" only with gold. By default the rules of Qing et al.
    sizes : sequence of int, optional
        The labels per item to try, from 1, capped at the most that any item has. By default up to the number
        that a quarter of the items reach.
    draws : int, optional
        The draws per size, from 1 to 100,000. By default 1,000, and fewer on large data.
    by_group : bool
        Whether the batches are the items' groups. By default a batch is the items with the same annotators.
    seed : int
        The seed of random steps.

    Returns
    -------
    Budget
        `table` has a row per method and size.

    Examples
    --------
    >>> import crowdagg_core as ca
    >>> study = ca.budget(ca.load_dataset("crowd"), ["spr", "agr"], [3, 5], draws=20)
    >>> study.table[["method", "labels_per_item", "accuracy_ties_split"]].round(2)
      method  labels_per_item  accuracy_ties_split
    0    spr                3                 0.75
    1    spr                5                 0.83
    2    agr                3                 0.78
    3    agr                5                 0.89
    """
    names = _checked_methods(data, methods)
    most = int(data.labels_per_item.max())
    chosen = sorted({min(int(size), most) for size in sizes or usual_sizes(data)})
    draws = usual_draws(data) if draws is None else draws
    if chosen[0] < 1 or not 1 <= draws <= _MOST_DRAWS:
        raise CrowdaggError(Message("sizes-out-of-range", most_draws=_MOST_DRAWS))
    if most < 2:
        raise CrowdaggError(Message("budget-needs-pairs"))
    votes = votes_of(data)
    limits.TABLE_CELLS.check(
        3 * votes.n_items * votes.k, Message("size-of-budget", items=votes.n_items, k=votes.k)
    )
    batch = batches(data, votes, by_group)
    sampler = Draws.of(votes, batch, *_truth(data, votes))
    at_once = max(1, _CELLS_AT_ONCE // (votes.n_items * votes.k)) if set(names) <= set(PAPER_RULES) else 1
    found = np.empty((len(names), len(chosen), 2, draws))
    about = bool(len(scored_items(data))), int(sampler.graded.sum()), int(batch.max()) + 1
    # Without gold there is nothing to test: the reference is made of the very labels that are drawn.
    tested = np.arange(0, about[1] * about[0], 1 + about[1] // _MOST_TESTED)
    totals = np.zeros((len(names), len(chosen), 2, len(tested)), np.float32)
    study = Budget(tuple(names), tuple(chosen), found, *about, np.bincount(votes.per_item), totals)
    study = replace(
        study,
        method=next(n for n in (method_in_use(data), "agr", *rivals_among(names), *names) if n in names),
    )
    if not study.against_gold:
        study = replace(study, by_chance=_by_chance(votes, batch, chosen, seed))
    rng, refit = np.random.default_rng(seed), partial(_refitted, seed=seed, settings=dict(data.settings))
    for start in range(0, draws, at_once):
        end = min(draws, start + at_once)
        work = partial(_score_draws, sampler, sampler.places(rng, end - start), names, chosen, tested, refit)
        with progress.step(start // at_once, math.ceil(draws / at_once)):
            found[..., start:end], earned = offload(work, len(votes.item))
        totals += earned
        progress.report(end / draws, replace(study, accuracies=found[..., :end], credits=totals / end))
    return replace(study, credits=totals / draws)


def _score_draws(
    sampler: Draws,
    places: Array,
    names: list[str],
    sizes: list[int],
    tested: Array,
    refit: Callable[..., Array],
) -> tuple[Array, Array]:
    """For methods × sizes × both ways of scoring: each draw's accuracy, and each tested item's
    summed credit.
    """
    shape = len(names), len(sizes), 2
    accuracies, credits = np.empty((*shape, places.shape[1])), np.empty((*shape, len(tested)), np.float32)
    rules = [name for name in names if name in PAPER_RULES]
    for place, size in enumerate(sizes):
        with progress.step(place, len(sizes)):
            outcomes = dict(sampler.outcomes((places < size) * 1.0, rules))
            for row, name in enumerate(names):
                top = outcomes.pop(name) if name in outcomes else refit(sampler, name, places[:, 0] < size)
                for way, earned in enumerate(sampler.credits(top)):
                    accuracies[row, place, way] = earned.mean(axis=0, dtype=float)
                    credits[row, place, way] = earned[tested].sum(axis=1)
    return accuracies, credits


def _checked_methods(data: Annotations, methods: Sequence[str] | None) -> list[str]:
    if methods is None:
        return [name for name in PAPER_RULES if data.has_gold or not METHODS[name].is_reference]
    names = list(dict.fromkeys(method_named(name).id for name in methods))
    if not names:
        raise CrowdaggError(Message("no-method-chosen"))
    if any(METHODS[name].learns_from_gold for name in names):
        raise CrowdaggError(Message("budget-cannot-learn"))
    if rivals_among(names) != names and not data.has_gold:
        raise CrowdaggError(Message("oracle-needs-gold"))
    if any(METHODS[name].is_model for name in names):
        data.require_categories(Message("a-model"))
    return names


def _truth(data: Annotations, votes: Votes) -> tuple[Array, Array]:
    """The credit of each label, and the items that are scored: gold, or else what plurality decides."""
    graded = np.zeros(votes.n_items, bool)
    graded[scored_items(data)] = True
    if graded.any():
        return votes.gold[:, None] == np.arange(votes.k), graded
    consensus = run(data, "spr")
    if not (consensus.ties == 1).any():
        raise CrowdaggError(Message("budget-all-tied"))
    return consensus.top, consensus.ties == 1


def _by_chance(votes: Votes, batch: Array, sizes: Sequence[int], seed: int) -> Array:
    """Sizes × both ways of scoring: what plurality reaches when the same labels are dealt out at random."""
    rng = np.random.default_rng(seed)
    dealt = replace(votes, label=rng.permutation(votes.label))
    winners = sole_leaders(dealt.counts)
    if not winners.any():
        return np.full((len(sizes), 2), np.nan)
    sampler = Draws.of(dealt, batch, winners, winners.sum(axis=1) > 0)
    places = sampler.places(rng, _CHANCE_DRAWS)
    return np.array(
        [np.mean(sampler.accuracies((places < size) * 1.0, ["spr"])["spr"], axis=1) for size in sizes]
    )


def _refitted(
    sampler: Draws, name: str, taken: Array, seed: int, settings: Mapping[str, Mapping[str, float]]
) -> Array:
    """The leaders of one draw, for a method that cannot run on many at once."""
    votes = sampler.votes.take(taken[sampler.seat])
    used = np.flatnonzero(votes.usage.any(axis=0))
    narrowed = replace(votes, label=renumbering(used, votes.k)[votes.label], categories=used)
    top = np.zeros((votes.k, votes.n_items, 1), bool)
    top[used, :, 0] = leaders(
        fit_votes(
            METHODS[name], narrowed, sampler.graded, seed, METHODS[name].checked(dict(settings.get(name, {})))
        ).scores
    ).T
    return top
