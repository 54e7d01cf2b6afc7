"""Categories: one label from a list."""

from collections.abc import Mapping, Sequence

import pandas as pd

from crowdagg_core.analysis import aggregation, agreement, annotators, evaluation
from crowdagg_core.analysis.agreement.uncorrected import all_agree, holsti
from crowdagg_core.analysis.annotators.ranking import quality_table
from crowdagg_core.analysis.evaluation.comparison import Settings
from crowdagg_core.analysis.inference import Estimate
from crowdagg_core.analysis.results import Way
from crowdagg_core.analysis.review.queue import Queue, review_queue
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.scheme import GAP
from crowdagg_core.model.spelling import Vocabulary
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message


class Categories:
    id = "category"

    def agreement(self, data: Annotations, *, weights: str = "quadratic") -> agreement.Reliability:
        return data.cached(("reliability", weights), lambda: agreement.reliability(data, weights))

    def plain_agreement(self, data: Annotations) -> dict[str, float | None]:
        return {"all_agree": all_agree(data), "holsti": holsti(data)}

    def pair_agreement(
        self, data: Annotations, first: str, second: str, *, coefficient: str
    ) -> tuple[Estimate, int]:
        return agreement.pair_agreement(data, first, second, coefficient)

    def methods(self, data: Annotations) -> list[str]:
        return evaluation.available_methods(data)

    def default_method(self, data: Annotations) -> str:
        return aggregation.default_method(data)

    def way(self, data: Annotations, method: str) -> Way:
        known = aggregation.method_named(method)
        return Way(known.title, known.summary, known.learns_from_gold, known.source)

    def combine(
        self, data: Annotations, method: str, *, seed: int, settings: Mapping[str, float]
    ) -> aggregation.Aggregation:
        return aggregation.aggregate(data, method, seed=seed, **settings)

    def score(
        self, data: Annotations, methods: Sequence[str] | None, *, seed: int, settings: Settings | None
    ) -> evaluation.Comparison:
        return evaluation.compare(data, methods, seed=seed, settings=settings)

    def quality(self, data: Annotations) -> pd.DataFrame:
        return quality_table(data)

    def rank(self, data: Annotations, by: str) -> annotators.Ranking:
        return annotators.rank(data, by)

    def doubt(self, data: Annotations, methods: Sequence[str] | None, *, seed: int) -> Queue:
        return review_queue(data, methods, seed=seed)

    def label_meant(self, data: Annotations, typed: str) -> str:
        meant = Vocabulary(name for name in data.categories.names if name != GAP).meant_by(typed)
        if len(meant) != 1:
            raise CrowdaggError(Message("decision-unknown", labels=data.labels_in_use))
        return meant[0]
