"""Final sets, from a decision for each label."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from crowdagg_core.analysis.results import (
    Combined,
    MethodScores,
    Way,
    estimate_of,
    folds_of,
    sources_of,
    with_paired_tests,
)
from crowdagg_core.analysis.sets.tables import Known, gold, holds, known_from, votes
from crowdagg_core.model.annotations import Annotations, derived
from crowdagg_core.model.project import table_of
from crowdagg_core.support import progress
from crowdagg_core.support.arrays import Array, dense_tally, ratio, rows_table
from crowdagg_core.support.messages import Message

WAYS = {
    "label-vote": Way("Vote per label", "A label is kept if more than half of the answers hold it."),
    "label-model": Way(
        "Model per label",
        "Dawid–Skene for each label, with how often each annotator misses it and adds it.",
        source="dawid-skene",
    ),
    "guided": Way(
        "Guided by gold", "For each label, gold chooses between the model and a vote at some threshold.", True
    ),
}
JOINER = "|"
_PRIOR_ANSWERS = 10
_ROUNDS = 3  # more let a rare label spread to every item that once got it
_THRESHOLDS = (0.5, 0.4, 0.3, 0.2, 0.1, 0.6, 0.7)
_FEWEST_POSITIVE = 10  # gold items that hold a label, before gold may choose for it
_WORTH_A_CHANGE = 0.02  # in F1
_ENOUGH_FOR_A_MODEL = 4  # answers on the usual item; among three, the majority is hard to beat


def _vote(data: Annotations) -> Array:
    return votes(data) / data.labels_per_item[:, None]


@derived
def _model(data: Annotations) -> Array:
    rows, share = data.rows, _vote(data)
    answered = rows_table(rows.item, rows.annotator, data.n_annotators).astype(float)
    ticks = holds(data)[rows.label].tocoo()
    item, who, label = rows.item[ticks.row], rows.annotator[ticks.row], ticks.col
    cell, own_cell = (
        item.astype(np.int64) * share.shape[1] + label,
        who.astype(np.int64) * share.shape[1] + label,
    )
    shape, belief = (data.n_annotators, share.shape[1]), share
    given = dense_tally(who, label, shape)

    def rate(hits: Array, trials: Array) -> Array:
        crowd = (hits.sum(axis=0) + 0.5) / (trials.sum(axis=0) + 1)
        return (hits + _PRIOR_ANSWERS * crowd) / (trials + _PRIOR_ANSWERS)

    for turn in range(_ROUNDS):
        progress.report(turn / _ROUNDS)
        present, hits = answered.T @ belief, dense_tally(who, label, shape, belief.ravel()[cell])
        finds, adds = rate(hits, present), rate(given - hits, data.workload[:, None] - present)
        odds = answered @ (np.log1p(-finds) - np.log1p(-adds)) + special.logit(
            belief.mean(axis=0).clip(1e-6, 1 - 1e-6)
        )
        weight = (special.logit(finds) - special.logit(adds)).ravel()[own_cell]
        odds += np.bincount(cell, weight, share.size).reshape(share.shape)
        # What every answer says stands.
        belief = np.where((share == 0) | (share == 1), share, special.expit(odds))
    return belief


def _usual(data: Annotations) -> str:
    return (
        "label-model"
        if data.named and np.median(data.labels_per_item) >= _ENOUGH_FOR_A_MODEL
        else "label-vote"
    )


def _f1(chosen: Array, truth: Array) -> float:
    return float(ratio(2 * (chosen & truth).sum(), chosen.sum() + truth.sum(), 0))


def _guided(data: Annotations, known: Known) -> Array:
    belief, share = beliefs(data, _usual(data)).copy(), _vote(data)
    for label in np.flatnonzero((known.truth & known.settled).sum(axis=0) >= _FEWEST_POSITIVE):
        graded = known.settled[:, label]
        truth, own = known.truth[graded, label], share[:, label]
        scores = [_f1(own[graded] > threshold, truth) for threshold in _THRESHOLDS]
        if max(scores) > _f1(belief[graded, label] > 0.5, truth) + _WORTH_A_CHANGE + 0.5 / truth.sum():
            belief[:, label] = np.interp(own, [0, _THRESHOLDS[int(np.argmax(scores))], 1], [0, 0.5, 1])
    return belief


def beliefs(data: Annotations, method: str, *, blind: bool = False, seed: int = 0) -> Array:
    """Items × labels; above a half, the label is kept. With `blind`, no item has seen its own gold."""
    if method != "guided":
        return _vote(data) if method == "label-vote" else _model(data)
    known = known_from(data, data.items.given_gold)
    belief = _guided(data, known)
    for fold in folds_of(np.flatnonzero(known.settled.any(axis=1)), seed) if blind else ():
        others = known.settled.copy()
        others[fold] = False
        belief[fold] = _guided(data, replace(known, settled=others))[fold]
    return belief


def own_methods(data: Annotations) -> list[str]:
    return [
        "label-vote",
        *["label-model"] * data.named,
        *["guided"] * bool((data.items.given_gold >= 0).any()),
    ]


def default_method(data: Annotations) -> str:
    return "guided" if "guided" in own_methods(data) else _usual(data)


def combine(data: Annotations, method: str) -> Combined:
    belief, members = beliefs(data, method).copy(), np.array(data.categories.all_members, object)
    taught = data.items.given_gold if WAYS[method].learns_from_gold else np.full(data.n_items, -1)
    for codes in (taught, data.items.rulings):
        if (codes >= 0).any():
            known = known_from(data, codes)
            belief[known.settled] = known.truth[known.settled]
    for item, fitting in zip(data.items.find(list(data.narrowed)), data.narrowed.values(), strict=True):
        # A ruling on one label leaves open the sets that agree with it.
        agreeing = holds(data)[[data.categories.codes[name] for name in fitting]].toarray().mean(axis=0)
        if item >= 0:
            belief[item] = np.where(agreeing % 1 == 0, agreeing, belief[item])
    packed = np.packbits(belief > 0.5, axis=1)
    _, first, which = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
    texts = np.array([JOINER.join(members[belief[item] > 0.5]) for item in first], object)
    names = data.items.names.to_pandas()
    table = pd.DataFrame(
        {"item": names, "label": texts[which], "confidence": np.maximum(belief, 1 - belief).min(axis=1)}
    )
    sources = sources_of(data, method, taught >= 0)
    sources[np.isin(taught, data.categories.in_part) & (data.items.rulings < 0)] = (
        f"gold and method: {method}"
    )
    ties = int((belief == 0.5).any(axis=1).sum()) if method == "label-vote" else 0
    return Combined(
        method,
        data,
        table,
        sources,
        tuple(
            Message(code, items=n)
            for code, n in (("set-ties", ties), ("set-empty", int((table["label"] == "").sum())))
            if n
        ),
        soft_table=lambda: table_of([("item", names), *zip(members, belief.T, strict=True)]),
    )


def score_methods(data: Annotations, methods: list[str], seed: int) -> MethodScores:
    """F1 over all the decisions that gold speaks of. `details` has it for each label."""
    chosen = {method: beliefs(data, method, blind=True, seed=seed) > 0.5 for method in methods}
    known, baseline = gold(data), "label-vote"
    items = known.settled.any(axis=1)
    if not items.any():
        vote = _vote(data) > 0.5
        rows = [(m, 0, (own == vote).all(axis=1).mean(), own.sum(axis=1).mean()) for m, own in chosen.items()]
        table = pd.DataFrame(rows, columns=["method", "scored", "same_as_baseline", "labels_an_item"])
        return MethodScores(
            data, table, 0, None, "same_as_baseline", baseline, list(table.columns.drop("scored"))
        )
    truth, settled = (known.truth & known.settled)[items], known.settled[items]
    records, errors, details = [], {}, []
    for method, own in chosen.items():
        said = own[items] & settled
        hits, size = (said & truth).sum(axis=1), said.sum(axis=1) + truth.sum(axis=1)
        f1 = float(ratio(2 * hits.sum(), size.sum(), 1))
        errors[method] = ratio(2 * hits - f1 * size, size.sum(), 0)
        estimate, right = estimate_of(f1, errors[method], 0, 1), int((said == truth).all(axis=1).sum())
        rates = map(float, (ratio(hits.sum(), said.sum()), ratio(hits.sum(), truth.sum())))
        records.append(
            (method, len(hits), f1, estimate.low, estimate.high, *rates, right, 0, *[right / len(hits)] * 2)
        )
        found, given, present = (cells.sum(axis=0) for cells in (said & truth, said, truth))
        figures = {
            "gold_items": settled.sum(axis=0),
            "precision": ratio(found, given),
            "recall": ratio(found, present),
            "f1": ratio(2 * found, given + present),
        }
        details.append(pd.DataFrame({"label": data.categories.all_members, "method": method, **figures}))
    shown = ["method", "f1", "f1_low", "f1_high", "precision", "recall"]
    table = pd.DataFrame(
        records,
        columns=["method", "scored", *shown[1:], "correct", "undecided", "accuracy", "accuracy_ties_split"],
    ).astype({"f1_low": float, "f1_high": float})
    best = table["method"][table["f1"].idxmax()]
    per_label = (
        pd.concat(details).query("gold_items > 0").sort_values("label", kind="stable", ignore_index=True)
    )
    table = with_paired_tests(table, errors, "f1", baseline, best)
    return MethodScores(
        data,
        table,
        int(items.sum()),
        best,
        "f1",
        baseline,
        [*shown, "p_against_baseline", "like_best"],
        details=per_label,
    )
