"""The agreement by which annotators are clustered. Its sums add up over pairs, so clusters can pool them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from crowdagg_core.analysis.agreement.distances import membership, scale_distance
from crowdagg_core.analysis.agreement.overlap import PAIRS, crossed, pair_tables, pooled_kappa
from crowdagg_core.model.annotations import Annotations, Rows
from crowdagg_core.support.arrays import Array, ratio, rows_table


@dataclass(frozen=True)
class Measure:
    symbol: str
    width: int  # the sums that each pair needs
    tables: Callable[
        ..., Array
    ]  # (rows, n, block=None) to [block, a, b, sums]; the first sum counts the pairs
    value: Callable[[Array], Array]


def measure_of(data: Annotations) -> Measure:
    if data.kind == "rating":
        scale = "ordinal" if data.scale == "ordinal" else "interval"
        points = scale_distance(data, scale, data.label_totals).values  # type: ignore[attr-defined]
        return _of_vectors((points - np.average(points, weights=data.label_totals))[:, None])
    if data.kind == "set":
        return replace(_of_vectors(membership(data.categories).toarray()), symbol="α over all labels")
    data.require_categories("Clustering")
    k = len(data.categories)
    return Measure("κ", k + 2, lambda rows, n, block=None: pair_tables(rows, n, k, block), pooled_kappa)


def _of_vectors(vectors: Array) -> Measure:
    """α with squared distances between the labels' vectors."""
    return Measure("α", vectors.shape[1] + 3, partial(_vector_tables, vectors), _pooled_alpha)


def _vector_tables(vectors: Array, rows: Rows, n: int, block: Array | None = None) -> Array:
    """The sums are: pairs, products of their two vectors, squares of both, and both vectors."""
    blocks = 1 if block is None else int(block.max()) + 1
    owner = rows.annotator if block is None else block[rows.item] * n + rows.annotator

    def summed(mine: Array | None, theirs: Array | None = None) -> Array:
        left, right = (
            rows_table(rows.item, owner, blocks * n, mine),
            rows_table(rows.item, rows.annotator, n, theirs),
        )
        return crossed(left, right).reshape(blocks, n, n)

    def of_both(values: Array) -> Array:
        return (own := summed(values[rows.label])) + own.transpose(0, 2, 1)

    products = sum(summed(column[rows.label], column[rows.label]) for column in vectors.T)
    table = np.stack(
        [summed(None), products, of_both((vectors**2).sum(axis=1)), *map(of_both, vectors.T)], axis=-1
    )
    table[:, np.arange(n), np.arange(n)] = 0
    return table


def _pooled_alpha(table: Array) -> Array:
    products, squares, sums = table[..., 1], table[..., 2], table[..., 3:]
    by_chance = squares - ratio(np.einsum("...k,...k->...", sums, sums), 2 * table[..., PAIRS], 0)
    return (
        1
        - (1 - ratio(0.5, table[..., PAIRS], 0))
        * ratio(squares - 2 * products, np.where(by_chance > 1e-9 * squares, by_chance, 0))
    ).round(12)
