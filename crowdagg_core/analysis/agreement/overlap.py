"""The label pairs between every two annotators, from two sparse products."""

import numpy as np

from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.tables import Rows
from crowdagg_core.support import limits
from crowdagg_core.support.arrays import Array, Sparse, ratio, renumbering, rows_table

_BLOCK_ENTRIES = 1_000_000
PAIRS, AGREEING, LABELS = 0, 1, slice(2, None)  # the last axis of a pair table


def rows_of(data: Annotations, codes: Array) -> Rows:
    """The labels of some annotators, who are numbered by their place in `codes`."""
    place = renumbering(codes, data.n_annotators)[data.rows.annotator]
    rows = Rows(data.rows.item, place, data.rows.label)
    return rows if len(codes) == data.n_annotators else rows.take(place >= 0)


def comparable(data: Annotations, most: int | None = None, width: int | None = None) -> Array:
    """The most active annotators, as many as asked for and as fit in memory pair by pair."""
    fitting = int(np.sqrt(limits.TABLE_CELLS.value / (width or len(data.categories) + 2)))
    return data.most_active(min(most or data.n_annotators, limits.CLUSTERED.value, fitting))


def crossed(left: Sparse, right: Sparse) -> Array:
    """leftᵀ · right, densely. On a well-filled panel a dense factor is much the faster."""
    if right.nnz * 8 > right.shape[0] * right.shape[1]:
        return left.T @ right.toarray()
    # A block of rows at a time stays in the processor's cache.
    step = max(1, left.shape[0] * _BLOCK_ENTRIES // max(_BLOCK_ENTRIES, right.nnz))
    if step == left.shape[0]:
        return (left.T @ right).toarray()
    total = np.zeros((left.shape[1], right.shape[1]), np.result_type(left.dtype, right.dtype))
    for start in range(0, left.shape[0], step):
        total += (left[start : start + step].T @ right[start : start + step]).toarray()
    return total


def label_margins(rows: Rows, n: int, k: int, block: Array | None = None) -> Array:
    """[block, a, label, b]: how often a gave the label to items that b labelled too."""
    owner, blocks = _owners(rows, n, block)
    margins = crossed(
        rows_table(rows.item, owner * k + rows.label, blocks * n * k),
        rows_table(rows.item, rows.annotator, n),
    )
    return margins.reshape(blocks, n, k, n)


def agreements(rows: Rows, n: int, k: int, block: Array | None = None) -> Array:
    """[block, a, b]: the items to which both gave the same label."""
    owner, blocks = _owners(rows, n, block)
    cell = rows.item.astype(np.int64) * k + rows.label
    order = np.argsort(cell, kind="stable")
    dense = np.cumsum(np.diff(cell[order], prepend=-1) > 0) - 1
    mine, theirs = rows_table(dense, owner[order], blocks * n), rows_table(dense, rows.annotator[order], n)
    return crossed(mine, theirs).reshape(blocks, n, n)


def _owners(rows: Rows, n: int, block: Array | None) -> tuple[Array, int]:
    return (
        (rows.annotator, 1)
        if block is None
        else (block[rows.item] * n + rows.annotator, int(block.max()) + 1)
    )


def pair_tables(rows: Rows, n: int, k: int, block: Array | None = None) -> Array:
    """[block, a, b, :]: pairs, agreeing pairs, and how often each label occurs in them.

    `block` splits the items into parts that are counted apart.
    """
    margins = label_margins(rows, n, k, block)
    table = np.empty((len(margins), n, n, k + 2))
    np.add(margins.transpose(0, 1, 3, 2), margins.transpose(0, 3, 1, 2), out=table[..., LABELS])
    table[..., PAIRS] = margins.sum(axis=2)
    table[..., AGREEING] = agreements(rows, n, k, block)
    table[:, np.arange(n), np.arange(n)] = 0
    return table


def pooled_kappa(table: Array) -> Array:
    """κ of pooled label pairs; NaN where it does not exist. Whole numbers throughout keep equal κ equal."""
    pairs, labels = 4 * table[..., PAIRS], table[..., LABELS]
    chance = np.einsum("...k,...k->...", labels, labels)
    return ratio(pairs * table[..., AGREEING] - chance, pairs * table[..., PAIRS] - chance)
