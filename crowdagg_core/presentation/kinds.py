"""How each kind of answer is told and drawn. `analysis.kinds` has its numbers."""

from collections.abc import Sequence
from typing import Any, Protocol

from crowdagg_core.analysis.kinds import kind_of
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.view import View
from crowdagg_core.presentation.feedback import feedback_on_categories
from crowdagg_core.presentation.findings import labels, verdicts
from crowdagg_core.presentation.findings.checks import findings_on_categories
from crowdagg_core.presentation.findings.finding import Finding
from crowdagg_core.presentation.sections import Part, Section, report_on_categories

Lead = tuple[str, str]  # a headline and its evidence


class Presenter(Protocol):
    """Each method takes the result that the same kind's analysis gave. Charts load Plotly when called."""

    @property
    def title(self) -> str:
        """What the answers are, in the plural."""

    @property
    def lacks(self) -> Sequence[str]:
        """The pages that have no meaning for this kind."""

    def findings(self, data: Annotations, *, seed: int) -> list[Finding]: ...

    def report(self, raw: Annotations, view: View, *, seed: int) -> Part: ...

    def feedback(self, data: Annotations, annotator: str) -> Section: ...

    def agreement_in_words(self, result: Any) -> Lead: ...

    def agreement_chart(self, result: Any) -> Any: ...

    def scores_in_words(self, result: Any) -> Lead: ...

    def scores_chart(self, result: Any) -> Any: ...

    def ranking_in_words(self, result: Any) -> Lead: ...

    def ranking_chart(self, result: Any) -> Any: ...

    def doubt_in_words(self, result: Any) -> Lead: ...


class _Categories:
    title = "categories"
    lacks = ()
    findings = staticmethod(findings_on_categories)
    report = staticmethod(report_on_categories)
    feedback = staticmethod(feedback_on_categories)
    agreement_in_words = staticmethod(verdicts.agreement_in_words)
    scores_in_words = staticmethod(labels.methods_in_words)
    ranking_in_words = staticmethod(verdicts.ranking_in_words)
    doubt_in_words = staticmethod(labels.queue_in_words)

    def agreement_chart(self, result: Any) -> Any:
        from crowdagg_core.presentation.figures.agreement import coefficients

        return coefficients(result)

    def scores_chart(self, result: Any) -> Any:
        from crowdagg_core.presentation.figures.labels import accuracy, mutual_agreement

        return accuracy(result) if result.scored else mutual_agreement(result)

    def ranking_chart(self, result: Any) -> Any:
        from crowdagg_core.presentation.figures.annotators import quality

        return quality(result)


PRESENTERS: dict[str, Presenter] = {"category": _Categories()}


def presenter_of(data: Annotations) -> Presenter:
    return PRESENTERS[kind_of(data).id]
