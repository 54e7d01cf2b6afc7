"""Pairs of annotators who share mistakes far beyond chance."""

from dataclasses import dataclass

import numpy as np

from crowdagg_core.agreement.distances import item_sums
from crowdagg_core.agreement.overlap import crossed
from crowdagg_core.annotations import Annotations
from crowdagg_core.annotators.consensus import cell_of_rows
from crowdagg_core.arrays import Array, ratio, renumbering, rows_table, tally
from crowdagg_core.inference import SIGNIFICANCE, at_least

_MOST_ANNOTATORS = 2_000
_SHARED = 0.8  # of the mistakes that either of the two makes on their common items


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    items: int
    agreeing: int
    mistakes: int  # common items on which either is wrong
    shared_mistakes: int
    p: float  # corrected for the number of pairs


def copying_pairs(data: Annotations) -> list[Pair]:
    """A mistake is a label that differs from gold or, without gold, from a clear plurality.

    Chance is how often the item's remaining annotators make the same mistake, so hard items prove nothing.
    """
    codes, counts = data.most_active(_MOST_ANNOTATORS), data.counts
    item = np.repeat(np.arange(data.n_items, dtype=np.int32), np.diff(counts.indptr))
    wrong = _wrong_cells(data, item)
    cell, place = cell_of_rows(data), renumbering(codes, data.n_annotators)[data.rows.annotator]
    erring = np.flatnonzero(wrong[cell] & (place >= 0))
    if not len(erring):
        return []
    by_cell = tally(cell[erring], place[erring], (counts.nnz, len(codes)), np.ones(len(erring), np.float32))
    shared = np.triu(crossed(by_cell, by_cell), 1)
    if shared.max() < 4:
        return []
    worked = rows_table(data.rows.item[place >= 0], place[place >= 0], len(codes))
    erred = tally(data.rows.item[erring], place[erring], worked.shape, np.ones(len(erring), np.float32))
    own = crossed(erred, worked)  # [a, b]: a's mistakes on items that b labelled
    either = own + own.T - crossed(erred, erred)
    first, second = np.nonzero((shared >= 4) & (shared >= _SHARED * either))
    tested = float(np.count_nonzero(own + own.T)) / 2
    strongest = np.argsort(-shared[first, second], kind="stable")[:200]
    pairs = [
        _tested(data, codes[a], codes[b], wrong, int(either[a, b]), tested)
        for a, b in zip(first[strongest], second[strongest], strict=True)
    ]
    return [pair for pair in pairs if pair.p < SIGNIFICANCE]


def _wrong_cells(data: Annotations, item: Array) -> Array:
    counts = data.counts
    real = counts.indices != data.categories.gap
    votes = counts.data * real
    lead = np.maximum.reduceat(votes, counts.indptr[:-1])[item]
    tied = item_sums(counts, (votes == lead).astype(np.int32))[item] > 1
    gold = data.scoring_gold[item]
    return real & np.where(gold >= 0, counts.indices != gold, (votes < lead) | tied)


def _tested(data: Annotations, first: int, second: int, wrong: Array, mistakes: int, tested: float) -> Pair:
    rows, cell = data.rows, cell_of_rows(data)
    a, b = np.flatnonzero(rows.annotator == first), np.flatnonzero(rows.annotator == second)
    common, in_a, in_b = np.intersect1d(rows.item[a], rows.item[b], assume_unique=True, return_indices=True)
    a, b = cell[a[in_a]], cell[b[in_b]]
    shared = wrong[a] & (a == b)
    echoes = (data.counts.data[a[shared]] - 2).sum()
    bystanders = (data.labels_per_item[common[shared]] - 2).sum()
    chance = float(ratio(echoes + 1, bystanders + 4))
    p = float(at_least(shared.sum(), mistakes, chance)) * tested
    return Pair(
        int(first), int(second), len(common), int((a == b).sum()), mistakes, int(shared.sum()), min(1.0, p)
    )
