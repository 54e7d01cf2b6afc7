"""A small chart beside each finding, of the figures that its words speak of."""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np
import pandas as pd

from crowdagg_core.analysis.aggregation import METHODS
from crowdagg_core.analysis.agreement import confusions
from crowdagg_core.analysis.annotators.flags import FEW_LABELS, flags
from crowdagg_core.analysis.by_kind import aggregate, compare, rank, reliability, review_queue
from crowdagg_core.analysis.judges.bench import bench_of
from crowdagg_core.analysis.judges.bias import biases
from crowdagg_core.analysis.judges.verdicts import judges
from crowdagg_core.analysis.review.gold import suspect_gold
from crowdagg_core.analysis.rounds import trends
from crowdagg_core.analysis.rounds.changes import by_round
from crowdagg_core.analysis.sets.labels import per_label
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.presentation.figures import agreement, answers, charts, labels, rounds, style
from crowdagg_core.presentation.figures.style import Figure
from crowdagg_core.presentation.findings.categories import copying_flags
from crowdagg_core.presentation.findings.checks import hard_to_judge, tested_for_camps
from crowdagg_core.presentation.glance import lead_of
from crowdagg_core.presentation.judges import beside_a_person
from crowdagg_core.presentation.kinds import pairs
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message
from crowdagg_core.support.strings import shortened

_FEW = 6  # rows of a chart that shows only the first of a list
_MOST_ROWS = 20
_MOST_CATEGORIES = 8  # in a matrix of this width
_SMALL = 300  # pixels
_NAME = 16  # characters of a name that shares its row with another


def evidence_chart(data: Annotations, topic: str) -> Figure | None:
    """A small chart for the finding on this topic. None if the finding rests on no figures."""
    draw = _OF_ONE_KIND.get((data.kind, topic)) or _OF_ANY_KIND.get(topic)
    try:
        figure = draw(data) if draw else None
    except CrowdaggError:
        return None
    if not figure or _is_blank(figure) or style.row_count(figure) > _MOST_ROWS:
        return None
    return style.at_most(figure, _SMALL)


def _is_blank(figure: Figure) -> bool:
    """Whether every figure in it is undefined."""
    drawn = (trace.z if trace.type == "heatmap" else trace.x for trace in figure.data)
    return not any(pd.notna(np.asarray(values)).any() for values in drawn)


def _some(shown: int, total: int, which: str = "first") -> str:
    return f" (the {which} {shown} of {total:,})" * (shown < total)


def _leading(page: str, data: Annotations) -> Figure | None:
    """The figures or the chart with which that page begins."""
    section = lead_of(page, data)
    if section and section.metrics:
        values = pd.DataFrame([(own.value, own.low, own.high) for *_, own in section.metrics], dtype=float)
        return charts.intervals([title for _, title, _ in section.metrics], values, "With 95% interval")
    return section.figures[0] if section and section.figures else None


def _flagged(data: Annotations, kinds: tuple[str, ...]) -> Figure | None:
    """Those whom the finding is about, beside the middle annotator."""
    table = rank(data).table.query("checked > 0")
    if data.kind == "category":
        named = {flag.annotator for flag in flags(data) if flag.confirmed and flag.kind in kinds}
    else:
        named = set(table["annotator"][table["flags"] != ""])
    shown = table[table["annotator"].isin(named)].nsmallest(_FEW, "quality")
    if shown.empty:
        return None
    middle = table.sort_values("quality").iloc[[len(table) // 2]]
    return charts.intervals(
        [*shown["annotator"], "the middle annotator"],
        pd.concat([shown, middle])[["quality", "quality_low", "quality_high"]],
        "Quality, with 95% interval" + _some(len(shown), len(named), "lowest"),
        as_percent=True,
        colours=[*[style.RED] * len(shown), style.BLUE],
    )


def _copying(data: Annotations) -> Figure | None:
    found = copying_flags(data)
    if not (shown := found[: _FEW // 2]):
        return None
    counts = pd.DataFrame([cast(Message, flag.evidence).values for flag in shown])
    return charts.bars(
        [f"{shortened(flag.annotator, _NAME)}, {shortened(str(flag.partner), _NAME)}" for flag in shown],
        {"Of either": counts["mistakes"], "The same in both": counts["shared_mistakes"]},
        "Unusual answers" + _some(len(shown), len(found)),
        digits=0,
    )


def _camps(data: Annotations) -> Figure | None:
    tree = tested_for_camps(data)
    if not (camps := tree.camps):
        return None
    return charts.bars(
        ["In the first camp", "In the second camp", "Between the two"],
        {"": [camps.first_kappa, camps.second_kappa, camps.between_kappa]},
        f"Agreement ({tree.symbol})",
    )


def _drift(data: Annotations) -> Figure | None:
    table = trends.trends(data)
    if (falling := table[table["trend"] == "falls"]).empty:
        return None
    name, reference = falling.iloc[0][["annotator", "checked_against"]]
    return rounds.course(trends.course(data, name), name, reference)


def _rounds(data: Annotations) -> Figure:
    result = by_round(data)
    changes = result.changes.dropna(subset="p")
    return charts.bars(
        changes["figure"].map({"alpha": "α", "accuracy": "Share that matches gold"}),
        {result.first: changes["before"], result.last: changes["after"]},
        "In the two rounds",
        as_percent=bool((changes["figure"] == "accuracy").all()),
    )


def _models(data: Annotations) -> Figure:
    return beside_a_person(judges(data), _FEW, narrow=True)


def _biases(data: Annotations) -> Figure | None:
    bench = bench_of(data)
    of_model = dict(zip(bench.models, biases(bench), strict=True))
    found = [(model, bias) for model in judges(data).table["model"] if (bias := of_model[model])]
    if not (shown := found[:_FEW]):
        return None
    title, as_percent = _MEASURES_OF_BIAS.get(data.kind, ("Answers with that label", True))
    return charts.bars(
        [
            model if bias.label is None else f"{shortened(model, _NAME)}: '{shortened(bias.label, _NAME)}'"
            for model, bias in shown
        ],
        {"The model": [bias.own for _, bias in shown], "The people": [bias.people for _, bias in shown]},
        title + _some(len(shown), len(found)),
        as_percent=as_percent,
        digits=2,
        colours=[style.ORANGE, style.GREY],
    )


def _gaps(data: Annotations) -> Figure | None:
    if data.labels_per_item.min() == 1:
        return answers.answers_per_item(data)
    if not (few := hard_to_judge(data)):
        return None
    return charts.bars(
        [f"Fewer than {FEW_LABELS}", f"{FEW_LABELS} or more"],
        {"": [few, data.n_annotators - few]},
        "Annotators, by labels that can be checked",
        digits=0,
    )


def _doubt(data: Annotations) -> Figure:
    several, doubtful = int((data.labels_per_item > 1).sum()), review_queue(data).doubtful
    return charts.bars(
        ["To review", "The rest"], {"": [doubtful, several - doubtful]}, "With two or more answers", digits=0
    )


def _final_labels(data: Annotations) -> Figure:
    """With gold, how many are wrong; without, how many are in doubt."""
    queue = review_queue(data)
    if wrong := queue.wrong:
        counts = [wrong.wrong_on_gold, wrong.gold_items - wrong.wrong_on_gold]
        return charts.bars(["Wrong or undecided", "Right"], {"": counts}, "Gold items", digits=0)
    if data.is_small_team:
        return _doubt(data)
    counts = [queue.doubtful, data.n_items - queue.doubtful]
    return charts.bars(["In doubt", "The rest"], {"": counts}, "Items", digits=0)


def _coefficients(data: Annotations) -> Figure | None:
    result = reliability(data)
    return None if result.alpha is None else agreement.coefficients(result)


def _confusions(data: Annotations) -> Figure:
    result = confusions(data)
    if len(result.doubled.rows) > _MOST_CATEGORIES:
        return agreement.distinction_test(result, _FEW)
    return agreement.confusion_map(result.doubled, agreement.GIVEN_ONE, narrow=True)


def _rejected_gold(data: Annotations) -> Figure:
    suspects = suspect_gold(data, most=0)
    return charts.bars(
        ["All gold items", "The clearest half"],
        {"": [suspects.mismatch, suspects.mismatch_when_clear]},
        "The annotators differ from gold",
        as_percent=True,
    )


def _methods(data: Annotations) -> Figure | None:
    comparison = compare(data)
    if comparison.scored:
        return labels.accuracy(comparison)
    if comparison.in_use not in comparison.results or len(comparison.results) < 2:
        return None
    same = comparison.mutual_agreement[comparison.in_use].drop(comparison.in_use)
    return charts.bars(
        [METHODS[name].title for name in same.index],
        {"": same},
        "Same outcome as the method in use",
        as_percent=True,
        colours=[[style.method_look(name)[0] for name in same.index]],
    )


def _weakest_labels(data: Annotations) -> Figure:
    table = per_label(data)
    shown = table.nsmallest(_FEW, "alpha_high")
    title = "α, with 95% interval" + _some(len(shown), len(table), "weakest")
    return charts.intervals(shown["label"], shown[["alpha", "alpha_low", "alpha_high"]], title)


def _methods_for_pairs(data: Annotations) -> Figure | None:
    return next(iter(pairs.PRESENTER.scores(data).figures), None)


def _best_options(data: Annotations) -> Figure:
    table = aggregate(data).labels
    if "group" in table:  # scores compare only within one, and the largest comes first
        table = table[table["group"] == table["group"].iloc[0]]
    shown = table.head(_FEW)
    title = "Score, with 95% interval" + _some(len(shown), len(table), "best")
    return charts.intervals(shown["option"], shown[["score", "low", "high"]], title)


# An axis title, and whether the figure is a share.
_MEASURES_OF_BIAS = {
    "pair": ("Picks of the left side", True),
    "rating": ("Mean rating on the same items", False),
    "span": ("Spans with that label, per text", False),
}
Draw = Callable[[Annotations], Figure | None]
_OF_ANY_KIND: dict[str, Draw] = {
    "reliability": partial(_leading, "agreement"),
    "collision": partial(_leading, "confusions"),
    "method": partial(_leading, "aggregators"),
    "careless": partial(_flagged, kinds=("constant", "chance")),
    "swapped": partial(_flagged, kinds=("swapped",)),
    "copying": _copying,
    "camps": _camps,
    "drift": _drift,
    "rounds": _rounds,
    "models": _models,
    "bias": _biases,
    "gold": _rejected_gold,
    "review": _doubt,
    "thin": _gaps,
}
_OF_ONE_KIND: dict[tuple[str, str], Draw] = {
    ("category", "reliability"): _coefficients,
    ("category", "collision"): _confusions,
    ("category", "method"): _methods,
    ("category", "review"): _final_labels,
    ("set", "collision"): _weakest_labels,
    ("pair", "method"): _methods_for_pairs,
    ("pair", "ranking"): _best_options,
}
