"""The rounds of a question: its batches, or else stretches of time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crowdagg_core.model.annotations import Annotations, derived
from crowdagg_core.support.arrays import Array, renumbering

MOST_STRETCHES = 12
# The shortest of these that gives few enough rounds is taken.
_CALENDAR = (
    ("h", "%Y-%m-%d %H:00"),
    ("D", "%Y-%m-%d"),
    ("W", "week of %Y-%m-%d"),
    ("M", "%Y-%m"),
    ("Y", "%Y"),
)
_PARTS = 4  # where the calendar would put nearly all answers in one round
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Rounds:
    names: tuple[str, ...]
    of_rows: Array  # for each of `all_rows`, a place in `names`, or -1
    by: str  # "batch" or "time"


@derived
def has_rounds(data: Annotations) -> bool:
    rows = data.all_rows
    if rows.batch is not None and rows.batch.max() > rows.batch[rows.batch >= 0].min(
        initial=len(data.batches)
    ):
        return True
    return rows.time is not None and bool(np.fmax.reduce(rows.time) > np.fmin.reduce(rows.time))


@derived
def rounds_of(data: Annotations) -> Rounds:
    """Only for data that `has_rounds`. Batches that all have times are in the order of these."""
    rows = data.all_rows
    used = np.unique(rows.batch[rows.batch >= 0]) if rows.batch is not None else np.zeros(0, int)
    if rows.batch is not None and len(used) > 1:
        if rows.time is not None:
            middles = pd.Series(rows.time).groupby(rows.batch).median()[used].to_numpy()
            used = used if np.isnan(middles).any() else used[np.argsort(middles, kind="stable")]
        names = tuple(data.batches[batch] for batch in used)
        return Rounds(names, renumbering(used, len(data.batches))[rows.batch], "batch")
    assert rows.time is not None
    return _stretches(rows.time)


def _stretches(time: Array) -> Rounds:
    timed = np.isfinite(time)
    moments, of_rows = pd.to_datetime(time[timed], unit="s"), np.full(len(time), -1)
    for unit, pattern in _CALENDAR:
        codes, periods = pd.factorize(moments.to_period(unit), sort=True)
        if len(periods) <= MOST_STRETCHES and np.bincount(codes).max() <= _NEARLY_ALL * len(codes):
            of_rows[timed] = codes
            return Rounds(tuple(periods.start_time.strftime(pattern)), of_rows, "time")
    starts = np.unique(np.quantile(time[timed], np.arange(_PARTS) / _PARTS, method="lower"))
    starts = starts if len(starts) > 1 else np.unique(time[timed])[:2]
    of_rows[timed] = np.searchsorted(starts, time[timed], side="right") - 1
    return Rounds(tuple(pd.to_datetime(starts, unit="s").strftime("from %Y-%m-%d %H:%M:%S")), of_rows, "time")
