"""The people of a question, and beside them each model's answer to each item."""

from dataclasses import dataclass

import numpy as np

from crowdagg_core.analysis.inference import Estimate
from crowdagg_core.analysis.ratings.values import item_means, points
from crowdagg_core.analysis.results import estimate_of
from crowdagg_core.analysis.similarity import to_all
from crowdagg_core.model.annotations import Annotations, derived
from crowdagg_core.model.building import counted_models, only_annotators
from crowdagg_core.model.tables import Rows
from crowdagg_core.support.arrays import Array, ratio
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message


@dataclass(frozen=True, eq=False)
class Bench:
    people: Annotations
    models: tuple[str, ...]
    rows: Rows  # the models' own, on items that people answered too
    answers: Array  # models × items: a category code, or -1


def people_of(data: Annotations) -> Annotations:
    models = counted_models(data)
    return (
        only_annotators(data, data.annotators.find([n for n in data.annotators.names if n not in models]))
        if models
        else data
    )


def bench_of(data: Annotations) -> Bench:
    data.require_names()
    if data.models is None:
        raise CrowdaggError(Message("no-models"))
    people = people_of(data)
    rows = people.model_rows or Rows(*np.zeros((3, 0), np.int32))
    answers = np.full((len(data.models), people.n_items), -1, np.int32)
    answers[rows.annotator, rows.item] = rows.label
    if data.kind == "rating":
        answers[np.isnan(points(data)[answers])] = -1  # such as a refusal to answer
    return Bench(people, data.models.names, rows, answers)


def nearness(people: Annotations, answers: Array) -> Array:
    """For each item, how near an answer is to the people's, or NaN.

    That is its mean likeness to theirs, or for ratings minus its distance from their mean.
    """
    if people.kind == "rating":
        return -np.abs(points(people)[answers] - item_means(people))
    items, near = np.flatnonzero(answers >= 0), np.full(people.n_items, np.nan)
    near[items] = to_all(people, items, answers[items]) / people.labels_per_item[items]
    return near


@derived
def among_people(people: Annotations) -> Array:
    """For each item, the mean likeness of two people's answers, or NaN."""
    rows, size = people.rows, people.labels_per_item
    return ratio(np.bincount(rows.item, to_all(people, rows.item, rows.label) - 1), size * (size - 1.0))


def mean_of(values: Array, low: float = -np.inf, high: float = np.inf) -> Estimate:
    if not len(values := values[np.isfinite(values)]):
        return Estimate(None)
    return estimate_of(float(values.mean()), (values - values.mean()) / len(values), low, high)
