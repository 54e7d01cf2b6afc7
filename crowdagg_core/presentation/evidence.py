"""A small chart beside each finding, of the figures that its words speak of."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

import numpy as np
import pandas as pd

from crowdagg_core.analysis.aggregation import METHODS
from crowdagg_core.analysis.agreement import confusions
from crowdagg_core.analysis.annotators.flags import FEW_LABELS, Flag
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
from crowdagg_core.presentation.figures.questions import with_usual_marks
from crowdagg_core.presentation.figures.style import Figure
from crowdagg_core.presentation.findings.categories import confirmed_flags, copying_flags
from crowdagg_core.presentation.findings.checks import hard_to_judge, tested_for_camps
from crowdagg_core.presentation.findings.judges import verdict_of
from crowdagg_core.presentation.glance import lead_of
from crowdagg_core.presentation.glossary import TERMS
from crowdagg_core.presentation.kinds import pairs
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message
from crowdagg_core.support.strings import shortened

_FEW = 6  # rows of a chart that shows only the first of a list
_PAIRED = 4  # the same, where a row has two bars
_MOST_ROWS = 20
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


def _some(shown: int, total: int, which: str = "") -> str:
    return f" ({f'the {which} ' * bool(which)}{shown} of {total:,})" * (shown < total)


def _leading(page: str, data: Annotations) -> Figure | None:
    """The figures or the chart with which that page begins."""
    section = lead_of(page, data)
    if section and section.metrics:
        values = pd.DataFrame([(own.value, own.low, own.high) for *_, own in section.metrics], dtype=float)
        return charts.intervals([title for _, title, _ in section.metrics], values, "With 95% interval")
    return section.figures[0] if section and section.figures else None


def _evidence_of(flags: Sequence[Flag]) -> pd.DataFrame:
    """The values in each flag's sentence."""
    return pd.DataFrame([cast(Message, flag.evidence).values for flag in flags])


def _careless(data: Annotations) -> Figure | None:
    """Those who have the flag that the words explain."""
    if not (found := confirmed_flags(data, "chance", "constant")):
        return None
    shown = [flag for flag in found if flag.kind == found[0].kind][:_PAIRED]
    values = _evidence_of(shown)
    title, beside, column = (
        ("Answers that match", "By chance", "chance")
        if found[0].kind == "chance"
        else ("Their commonest label", "The crowd", "usual")
    )
    return charts.bars(
        [flag.annotator for flag in shown],
        {"The annotator": [part / whole for part, whole in values["share"]], beside: values[column]},
        title + _some(len(shown), len(found)),
        as_percent=True,
        colours=[style.RED, style.GREY],
    )


def _swapped(data: Annotations) -> Figure | None:
    if not (found := confirmed_flags(data, "swapped")):
        return None
    shown = found[:_FEW]
    return charts.bars(
        [flag.annotator for flag in shown],
        {"": [part / whole for part, whole in _evidence_of(shown)["share"]]},
        "Such items that they swap" + _some(len(shown), len(found)),
        as_percent=True,
        colours=[style.RED],
    )


def _unlike_the_rest(data: Annotations) -> Figure | None:
    """The figure behind the flag that the words explain, beside that of annotators without a flag."""
    result = rank(data)
    if result.flags.empty:
        return None
    flag, table = result.flags["flag"].iloc[0], result.table.set_index("annotator")
    column = _COLUMN_OF_FLAG.get(flag, "quality")
    names = result.flags.loc[result.flags["flag"] == flag, "annotator"].head(_FEW).tolist()
    usual = table.loc[table["flags"] == "", column].median()
    return charts.bars(
        [*names, "Median of the unflagged"],
        {"": [*table.loc[names, column], usual]},
        TERMS[column].title + _some(len(names), result.flags["annotator"].nunique()),
        as_percent=TERMS[column].percent,
        digits=2,
        colours=[[*[style.RED] * len(names), style.GREY]],
    )


def _copying(data: Annotations) -> Figure | None:
    found = copying_flags(data)
    if not (shown := found[:_PAIRED]):
        return None
    counts = _evidence_of(shown)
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
    """The test's own measure. Agreement with the people can order the models differently."""
    table = judges(data).table
    shown = table.sort_values("winning_rate", ascending=False, kind="stable").head(_FEW)
    chart = charts.intervals(
        shown["model"],
        shown[["winning_rate"]].assign(low=np.nan, high=np.nan),
        "People whom it matches" + _some(len(shown), len(table), "best"),
        as_percent=True,
        notes=[verdict_of(row) for row in shown.itertuples()],
    )
    return chart.update_layout(shapes=style.upright_rule(0.5), xaxis_range=[-0.08, 1.08])


def _biases(data: Annotations) -> Figure | None:
    bench = bench_of(data)
    of_model = dict(zip(bench.models, biases(bench), strict=True))
    found = [(model, bias) for model in judges(data).table["model"] if (bias := of_model[model])]
    if not (shown := found[:_PAIRED]):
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


def _agreement(data: Annotations) -> Figure:
    result = reliability(data)
    alpha = result.estimates[result.headline]
    values = pd.DataFrame([(alpha.value, alpha.low, alpha.high)], dtype=float)
    return with_usual_marks(charts.intervals(["α"], values, "Krippendorff's α, with 95% interval"), values)


def _confusions(data: Annotations) -> Figure:
    return agreement.distinction_test(confusions(data), _FEW)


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
    result = comparison.results[comparison.in_use]
    if result.fit.fell_back and result.undecided:
        counts = [result.undecided, data.n_items - result.undecided]
        return charts.bars(["Undecided", "Decided"], {"": counts}, "Items", digits=0)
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


_COLUMN_OF_FLAG = {
    **dict.fromkeys(["lenient", "harsh"], "offset"),
    **dict.fromkeys(["many labels", "few labels"], "labels_an_answer"),
    **dict.fromkeys(["long spans", "short spans"], "characters_longer"),
    "narrow": "spread",
    "noisy": "noise",
    "one side": "left_share",
}
# An axis title, and whether the figure is a share.
_MEASURES_OF_BIAS = {
    "pair": ("Picks of the left side", True),
    "rating": ("Mean rating on the same items", False),
    "span": ("Spans with that label, per text", False),
}
Draw = Callable[[Annotations], Figure | None]
_OF_ANY_KIND: dict[str, Draw] = {
    "reliability": _agreement,
    "collision": partial(_leading, "confusions"),
    "method": partial(_leading, "aggregators"),
    "careless": _unlike_the_rest,
    "swapped": _swapped,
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
    ("category", "careless"): _careless,
    ("span", "reliability"): partial(_leading, "agreement"),
    ("category", "collision"): _confusions,
    ("category", "method"): _methods,
    ("category", "review"): _final_labels,
    ("set", "collision"): _weakest_labels,
    ("pair", "method"): _methods_for_pairs,
    ("pair", "ranking"): _best_options,
}
