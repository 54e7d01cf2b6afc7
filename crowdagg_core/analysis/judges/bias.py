"""What a model does more than the people: a side, a level on the scale, or a label."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from crowdagg_core.analysis.agreement.distances import membership
from crowdagg_core.analysis.inference import SIGNIFICANCE, holm
from crowdagg_core.analysis.judges.bench import Bench, mean_of
from crowdagg_core.analysis.pairs import annotators as pair_annotators
from crowdagg_core.analysis.pairs.bradley_terry import bradley_terry
from crowdagg_core.analysis.pairs.comparisons import choices, choices_in, options_of
from crowdagg_core.analysis.ratings.values import item_means, points, ratings
from crowdagg_core.analysis.spans.marks import span_labels, spans_of
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.support.arrays import Array, Sparse, tally
from crowdagg_core.support.messages import Message

_OVERUSE = 0.05  # of the answers
_OFFSET = 0.1  # standard deviations of the people's ratings


def biases(bench: Bench) -> list[str]:
    people = bench.people
    if people.kind == "pair":
        own, score = (
            choices_in(people, bench.rows),
            bradley_terry(choices(people), len(options_of(people))).score,
        )
        picks, decided, confirmed = pair_annotators.sides(own, score[own.a] - score[own.b], len(bench.models))
        return [
            pair_annotators.side_in_words(int(k), int(n)) if real else ""
            for k, n, real in zip(picks, decided, confirmed, strict=True)
        ]
    return [(_offset if people.kind == "rating" else _overuse)(people, answers) for answers in bench.answers]


def _offset(people: Annotations, answers: Array) -> str:
    found = mean_of(points(people)[answers] - item_means(people))
    if (
        found.value is None
        or not found.standard_error
        or abs(found.value) < max(3 * found.standard_error, _OFFSET * ratings(people).std())
    ):
        return ""
    return Message(
        f"rater-{'lenient' if found.value > 0 else 'harsh'}", offset=abs(found.value), reference="the people"
    )


def _overuse(people: Annotations, answers: Array) -> str:
    """Labels that it gives more often than the people do on the same items."""
    if (asked := np.flatnonzero(answers >= 0)).size < 10 or not (
        people.kind != "category" or people.is_categorical
    ):
        return ""
    names, holds = labels_held(people)
    more = (
        holds[answers[asked]].toarray()
        - (people.counts[asked] @ holds).toarray() / people.labels_per_item[asked, None]
    )
    mean, error = more.mean(axis=0), more.std(axis=0, ddof=1) / np.sqrt(len(asked))
    real = (holm(special.ndtr(-mean / np.maximum(error, 1e-9))) < SIGNIFICANCE / 2) & (mean >= _OVERUSE)
    order = [names[place] for place in np.argsort(-mean, kind="stable") if real[place]]
    return Message("overuses", labels=order) if order else ""


def labels_held(data: Annotations) -> tuple[Sequence[str], Sparse]:
    """The labels, and how often each answer holds each."""
    if data.kind != "span":
        return data.categories.all_members, membership(data.categories)
    codes = np.arange(len(data.categories))
    spans, labels = spans_of(data, codes, codes)[0], span_labels(data)
    return labels, tally(spans.item, spans.label, (len(codes), len(labels)))
