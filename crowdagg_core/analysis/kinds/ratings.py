"""Ratings: numbers, or words in an order."""

from dataclasses import replace

import numpy as np

from crowdagg_core.analysis import aggregation
from crowdagg_core.analysis.agreement import Reliability
from crowdagg_core.analysis.kinds.once_categories import CATEGORIES, OnceCategories
from crowdagg_core.analysis.ratings import combining, raters, scoring
from crowdagg_core.analysis.ratings.intraclass import intraclass, kendall_w
from crowdagg_core.analysis.ratings.values import has_few_points, item_means, item_squares, points, ratings
from crowdagg_core.analysis.results import Combined, MethodScores, Standings, against_people
from crowdagg_core.analysis.review.queue import Queue, queue_by
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.categories import numeric_value
from crowdagg_core.model.spelling import Vocabulary, spelling_key
from crowdagg_core.support.arrays import Array, ratio
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message

WIDE_SPREAD = 0.75  # of the standard deviation of all ratings; at 1, the item's say no more than any would
_NOT_FOR_RATINGS = ("many-values", "rare-classes")


class Ratings(OnceCategories):
    id = "rating"
    ways = combining.WAYS

    def agreement(self, data: Annotations, *, weights: str = "quadratic") -> Reliability:
        result, found = CATEGORIES.agreement(data, weights=weights), intraclass(data)
        cautions = [note for note in result.cautions if getattr(note, "code", "") not in _NOT_FOR_RATINGS]
        cautions += [Message("icc-with-gaps", k=found.k)] * (not found.is_complete and bool(result.items))
        return replace(
            result, paradox=None, cautions=tuple(cautions), icc=found.forms, kendall_w=kendall_w(data)
        )

    def own_methods(self, data: Annotations) -> list[str]:
        return combining.own_methods(data)

    def methods(self, data: Annotations) -> list[str]:
        exact = aggregation.rivals_among(CATEGORIES.methods(data)) if has_few_points(data) else []
        return list(dict.fromkeys([*self.own_methods(data), *exact]))

    def default_method(self, data: Annotations) -> str:
        return combining.default_method(data)

    def own_combination(self, data: Annotations, method: str) -> Combined:
        return combining.combine(data, method)

    def values(self, data: Annotations, method: str, seed: int = 0) -> Array:
        """Each item's score, from a fit that has not seen its gold. Where categories tie, their mean."""
        if self.is_own(data, method):
            return combining.scores_of(data, method, blind=True, seed=seed).value
        result = aggregation.run(data, method, seed=seed, blind=True)
        return ratio(result.top @ np.nan_to_num(points(data)[result.categories]), result.ties)

    def own_scores(self, data: Annotations, methods: list[str], seed: int) -> MethodScores:
        baseline = "median" if data.scale == "ordinal" else "mean"
        if methods == self.own_methods(data) and has_few_points(data):
            methods = [*methods, "spr", *filter(None, [data.method])]
        values = {method: self.values(data, method, seed) for method in dict.fromkeys([baseline, *methods])}
        return scoring.score_methods(data, values, baseline)

    def own_standings(self, data: Annotations) -> Standings:
        return against_people(data, raters.describe_raters)

    def own_queue(self, data: Annotations) -> Queue:
        """Doubt is the item's standard deviation, over that of two ratings at the ends of the range."""
        size, values = data.labels_per_item, ratings(data)
        spread = np.sqrt(ratio(item_squares(data), size - 1, 0)).round(9)
        doubt = ratio(spread, np.ptp(values) / np.sqrt(2), 0)
        return queue_by(
            data, doubt, spread > WIDE_SPREAD * values.std(), standard_deviation=spread, mean=item_means(data)
        )

    def label_meant(self, data: Annotations, typed: str) -> str:
        if data.scale == "ordinal" or data.categories.declared:
            return CATEGORIES.label_meant(data, typed)
        if numeric_value(typed) is None:
            raise CrowdaggError(Message("decision-not-number"))
        return Vocabulary(data.categories.names).spelt(spelling_key(typed))
