"""The κ dendrogram of Peldszus & Stede 2013, with branch support and a test for camps."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from crowdagg_core import limits, progress
from crowdagg_core.agreement.overlap import PAIRS, comparable, pair_tables, pooled_kappa, rows_of
from crowdagg_core.annotations import Annotations, Rows
from crowdagg_core.annotators.merging import merge_steps
from crowdagg_core.arrays import Array, optional
from crowdagg_core.errors import CrowdaggError
from crowdagg_core.inference import Z95
from crowdagg_core.wording import counted, listed

RULES = {"union": "κ of the union", "between": "κ between the two"}
DRAWN = 40
RESAMPLES = 100
MOST_RESAMPLED = 100  # annotators
_SUPPORTED = 0.8


@dataclass(frozen=True)
class Merge:
    members: tuple[str, ...]
    kappa: float  # by the rule that was asked for
    union_kappa: float | None
    between_kappa: float | None
    pairs: int  # the label pairs that join its two parts
    parts: tuple[int, int]  # annotators count from 0, and merges go on from there
    support: float | None = None


@dataclass(frozen=True)
class Camps:
    first: tuple[str, ...]
    second: tuple[str, ...]
    first_kappa: float
    second_kappa: float
    between_kappa: float


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """`merges` are in merge order. `left_out` lists everyone who is in none."""

    names: tuple[str, ...]
    merges: tuple[Merge, ...]
    left_out: tuple[str, ...]
    rule: str
    notices: tuple[str, ...] = ()
    camps: Camps | None = None

    def __repr__(self) -> str:
        return repr(self.table)

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            (step, listed(m.members, 12), len(m.members), m.union_kappa, m.between_kappa, m.pairs, m.support)
            for step, m in enumerate(self.merges, 1)
        ]
        frame = pd.DataFrame(
            rows, columns=["step", "members", "size", "union_kappa", "between_kappa", "pairs", "support"]
        )
        frame = frame.astype(dict.fromkeys(["union_kappa", "between_kappa", "support"], float))
        return frame if frame["support"].notna().any() else frame.drop(columns="support")

    def members(self, node: int) -> tuple[str, ...]:
        return self.merges[node - len(self.names)].members if node >= len(self.names) else (self.names[node],)

    @cached_property
    def roots(self) -> list[int]:
        """The top of each tree, largest first."""
        parts = {part for merge in self.merges for part in merge.parts}
        nodes = range(len(self.names), len(self.names) + len(self.merges))
        return sorted(
            (node for node in nodes if node not in parts), key=lambda node: -len(self.members(node))
        )

    @cached_property
    def leaves(self) -> list[int]:
        """The merged annotators in drawing order: at each fork, the earlier cluster first."""
        order, waiting, n = [], self.roots[::-1], len(self.names)
        while waiting:
            if (node := waiting.pop()) < n:
                order.append(node)
            else:
                waiting += sorted(
                    self.merges[node - n].parts, key=lambda part: (part < n, part), reverse=True
                )
        return order

    @property
    def order(self) -> list[str]:
        """All compared annotators, those of the dendrogram first."""
        return list(dict.fromkeys([*(self.names[leaf] for leaf in self.leaves), *self.names]))

    def cut(self, kappa: float) -> list[tuple[str, ...]]:
        """The largest clusters in which every merge is at that κ or above."""
        n, tops = len(self.names), dict[int, None]()
        for node, merge in enumerate(self.merges, n):
            if merge.kappa >= kappa and all(part < n or part in tops for part in merge.parts):
                for part in merge.parts:
                    tops.pop(part, None)
                tops[node] = None
        return sorted(map(self.members, tops), key=len, reverse=True)

    @property
    def suggested_cut(self) -> float:
        """In the middle of the widest gap between merge heights."""
        heights = np.sort([merge.kappa for merge in self.merges])
        if len(heights) < 2:
            return float(heights.min(initial=1.0))
        widest = np.diff(heights).argmax()
        return float(heights[widest : widest + 2].mean())

    @property
    def cut_range(self) -> tuple[float, float, float]:
        """The lowest, highest and suggested cut, in hundredths."""
        lowest = min(merge.kappa for merge in self.merges)
        return float(np.floor(lowest * 100 - 1)) / 100, 1.0, round(self.suggested_cut, 2)

    @cached_property
    def all_clusters(self) -> list[tuple[str, ...]]:
        """The camps, every cluster short of everyone, and each annotator; largest first."""
        camps = [self.camps.first, self.camps.second] if self.camps else []
        nodes = [*range(len(self.names), len(self.names) + len(self.merges)), *self.leaves]
        found = dict.fromkeys([*camps, *map(self.members, nodes)])
        return sorted(
            (members for members in found if len(members) < len(self.leaves)), key=len, reverse=True
        )

    def apart_from(self, members: tuple[str, ...]) -> list[tuple[str, ...]]:
        taken = set(members)
        return [other for other in self.all_clusters if taken.isdisjoint(other)]

    @property
    def growing_path(self) -> list[Merge]:
        """From the first merged pair to the top of its tree."""
        path, node = list(self.merges[:1]), len(self.names)
        for later, merge in enumerate(self.merges[1:], node + 1):
            if node in merge.parts:
                path.append(merge)
                node = later
        return path

    @property
    def main_pair(self) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        """The two clusters most worth comparing: the camps, or the most even merge."""
        if self.camps:
            return self.camps.first, self.camps.second
        sides = [
            (self.members(a), self.members(b)) for a, b in (merge.parts for merge in reversed(self.merges))
        ]
        return max(sides, key=lambda pair: min(map(len, pair)), default=None)


def cluster(
    data: Annotations,
    rule: str = "union",
    *,
    min_shared: int | None = None,
    most: int | None = None,
    resamples: int = 0,
    seed: int = 0,
) -> Clustering:
    """Merge the two clusters with the highest κ, of their "union" or "between" them, until none can merge.

    `most` takes only the most active annotators. With `resamples`, merges get their branch support and the
    result says whether there are `camps`.
    """
    if rule not in RULES:
        raise CrowdaggError(f"There is no rule '{rule}'; use {' or '.join(RULES)}.")
    if min(most or 1, resamples + 1) < 1:
        raise CrowdaggError("The numbers of annotators and resamples cannot be negative.")
    data.require_categories("Clustering")
    codes = comparable(data, most)
    names, rows, k = data.annotators.take(codes).names, rows_of(data, codes), len(data.categories)
    needed = min(10, data.n_items) if min_shared is None else max(1, min_shared)
    with progress.step(0, 1 + resamples):
        merges = _merges(names, pair_tables(rows, len(codes), k)[0], rule, needed)
    merged = {names[part] for merge in merges for part in merge.parts if part < len(names)}
    notices = []
    if len(codes) < data.n_annotators:
        notices.append(
            f"Only the {len(codes):,} most active of {data.n_annotators:,} annotators are clustered."
        )
    if lone := len(names) - len(merged):
        notices.append(
            f"{counted(lone, 'annotator is', 'annotators are')} in no cluster: a merge needs "
            f"{counted(needed, 'pair')} of labels on shared items, not all of one label."
        )
    result = Clustering(
        names, merges, tuple(n for n in data.annotators.names if n not in merged), rule, tuple(notices)
    )
    if not resamples or not merges:
        return result
    if len(names) > MOST_RESAMPLED:
        raise CrowdaggError(
            f"Branch support is for at most {MOST_RESAMPLED} annotators; take the most active."
        )
    progress.report(0.0, result)
    return _with_support(result, _Resampler(rows, len(names), k, resamples, seed), needed)


def _merges(names: tuple[str, ...], table: Array, rule: str, needed: int) -> tuple[Merge, ...]:
    steps = list(merge_steps(table, rule == "union", needed))
    kappas = pooled_kappa(np.array([(s.union, s.between) for s in steps])).tolist() if steps else []
    members, node, merges = [[place] for place in range(len(names))], list(range(len(names))), []
    for step, (union, between) in zip(steps, kappas, strict=True):
        members[step.kept] = sorted(members[step.kept] + members[step.absorbed])
        named = tuple([names[place] for place in members[step.kept]])
        figures = union if rule == "union" else between, optional(union), optional(between)
        merges.append(
            Merge(named, *figures, int(step.between[PAIRS]), (node[step.kept], node[step.absorbed]))
        )
        node[step.kept] = len(names) + len(merges) - 1
    return tuple(merges)


class _Resampler:
    """Item resamples as weights on pair tables. Of many items, random blocks are drawn."""

    def __init__(self, rows: Rows, n: int, k: int, resamples: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        shared = np.flatnonzero(np.bincount(rows.item) >= 2)
        blocks = min(len(shared), int(np.clip(3_000_000 // (n * n * (k + 2)), 30, 500)))
        limits.TABLE_CELLS.check(blocks * n * n * k, f"Branch support, with {k:,} categories,")
        block = np.zeros(int(rows.item.max()) + 1, np.int32)
        block[rng.permutation(shared)] = np.arange(len(shared)) % blocks
        self.tables = pair_tables(rows, n, k, block)
        self.weights = rng.multinomial(blocks, np.full(blocks, 1 / blocks), resamples).astype(float)

    def support(self, names: tuple[str, ...], rule: str, needed: int) -> dict[tuple[str, ...], float]:
        formed: Counter[tuple[str, ...]] = Counter()
        batches = np.array_split(self.weights, 1 + len(self.weights) * self.tables[0].size // 2_000_000)
        for index, batch in enumerate(batch for batch in batches if len(batch)):
            with progress.step(index, len(batches)):
                for merges in progress.each(
                    lambda t: _merges(names, t, rule, needed), list(np.tensordot(batch, self.tables, 1))
                ):
                    formed.update(merge.members for merge in merges)
        return {members: count / len(self.weights) for members, count in formed.items()}

    def kappa(self, first: list[int], second: list[int]) -> tuple[float, Array]:
        """κ over the pairs between two sets (or within one), and its value in each resample."""
        per_block = self.tables[:, first][:, :, second].sum(axis=(1, 2))
        return float(pooled_kappa(per_block.sum(axis=0))), pooled_kappa(self.weights @ per_block)


def _with_support(result: Clustering, resampler: _Resampler, needed: int) -> Clustering:
    rules = list(dict.fromkeys([result.rule, "between"]))
    supports = progress.each(lambda rule: resampler.support(result.names, rule, needed), rules)
    merges = tuple(replace(merge, support=supports[0].get(merge.members, 0.0)) for merge in result.merges)
    candidates = [
        [result.names.index(name) for name in merge.members]
        for merge in _merges(result.names, resampler.tables.sum(axis=0), "between", needed)
        if len(merge.members) >= 3 and supports[-1].get(merge.members, 0) >= _SUPPORTED
    ]
    for first, second in sorted(combinations(candidates, 2), key=lambda pair: -len(pair[0]) * len(pair[1])):
        if set(first).isdisjoint(second):
            between, resampled = resampler.kappa(first, second)
            own = [resampler.kappa(side, side) for side in (first, second)]
            if all(kappa - between > Z95 * np.std(spread - resampled) for kappa, spread in own):
                one, other = (tuple(result.names[place] for place in side) for side in (first, second))
                return replace(result, merges=merges, camps=Camps(one, other, own[0][0], own[1][0], between))
    return replace(result, merges=merges)
