"""A small chart beside each finding, of the figures that its words speak of."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from crowdagg_core.analysis.agreement import confusions, pairwise
from crowdagg_core.analysis.annotators.flags import flags
from crowdagg_core.analysis.by_kind import compare, rank, reliability
from crowdagg_core.analysis.inference import Estimate
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.presentation.figures import agreement, answers, charts, labels, style
from crowdagg_core.presentation.figures.style import Figure
from crowdagg_core.presentation.glance import lead_of
from crowdagg_core.support.errors import CrowdaggError

_LOWEST = 6  # annotators
_MOST_ROWS = 20
_SMALL = 300  # pixels


def evidence_chart(data: Annotations, topic: str) -> Figure | None:
    """A small chart for the finding on this topic, if one can show it."""
    draw = _OF_ANY_KIND.get(topic) or (_OF_CATEGORIES.get(topic) if data.kind == "category" else None)
    try:
        if draw:
            return _small(draw(data))
        section = lead_of(_PAGES[topic], data) if topic in _PAGES else None
    except CrowdaggError:
        return None
    if section and section.metrics:
        return _estimates(section.metrics)
    return _small(section.figures[0]) if section and section.figures else None


def _small(figure: Figure | None) -> Figure | None:
    return style.at_most(figure, _SMALL) if figure and style.row_count(figure) <= _MOST_ROWS else None


def _estimates(metrics: Sequence[tuple[str, str, Estimate]]) -> Figure:
    values = pd.DataFrame([(own.value, own.low, own.high) for *_, own in metrics], dtype=float)
    return charts.intervals([title for _, title, _ in metrics], values, "With 95% interval")


def _flagged(data: Annotations, kinds: tuple[str, ...]) -> Figure | None:
    """Those whom the finding is about, beside the middle annotator."""
    table = rank(data).table.query("checked > 0")
    if data.kind == "category":
        named = {flag.annotator for flag in flags(data) if flag.confirmed and flag.kind in kinds}
    else:
        named = set(table["annotator"][table["flags"] != ""])
    shown = table[table["annotator"].isin(named)].nsmallest(_LOWEST, "quality")
    if shown.empty:
        return None
    middle = table.sort_values("quality").iloc[[len(table) // 2]]
    return charts.intervals(
        [*shown["annotator"], "the middle annotator"],
        pd.concat([shown, middle])[["quality", "quality_low", "quality_high"]],
        "Quality, with 95% interval",
        as_percent=True,
        colours=[*[style.RED] * len(shown), style.BLUE],
    )


def _answers_per_item(data: Annotations) -> Figure | None:
    return answers.answers_per_item(data) if data.labels_per_item.min() == 1 else None


def _coefficients(data: Annotations) -> Figure | None:
    result = reliability(data)
    return None if result.alpha is None else agreement.coefficients(result)


def _pairs(data: Annotations) -> Figure | None:
    return agreement.pair_map(pairwise(data)) if data.n_annotators <= _MOST_ROWS else None


def _collisions(data: Annotations) -> Figure | None:
    pooled = confusions(data).doubled
    return (
        agreement.confusion_map(pooled, agreement.GIVEN_ONE, narrow=True) if len(pooled.rows) <= 8 else None
    )


def _methods(data: Annotations) -> Figure | None:
    return labels.accuracy(compare(data)) if data.has_gold else None


Draw = Callable[[Annotations], Figure | None]
_OF_ANY_KIND: dict[str, Draw] = {
    "careless": partial(_flagged, kinds=("constant", "chance")),
    "swapped": partial(_flagged, kinds=("swapped",)),
    "thin": _answers_per_item,
}
_OF_CATEGORIES: dict[str, Draw] = {
    "reliability": _coefficients,
    "camps": _pairs,
    "copying": _pairs,
    "collision": _collisions,
    "method": _methods,
    "review": answers.splits,
}
_PAGES = {"reliability": "agreement", "collision": "confusions", "method": "aggregators"}
