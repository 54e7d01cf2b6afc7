"""A small chart beside each finding, of the figures that its words speak of."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from crowdagg_core.model.annotations import Annotations
from crowdagg_core.presentation.evidence import of_annotators, of_answers
from crowdagg_core.presentation.figures import style
from crowdagg_core.presentation.figures.style import Figure
from crowdagg_core.support.errors import CrowdaggError

_MOST_ROWS = 20
_SMALL = 300  # pixels

Draw = Callable[[Annotations], Figure | None]
_OF_ANY_KIND: dict[str, Draw] = {
    "reliability": of_answers.alpha,
    "collision": partial(of_answers.leading, "confusions"),
    "method": partial(of_answers.leading, "aggregators"),
    "careless": of_annotators.unlike_the_rest,
    "swapped": of_annotators.swapped,
    "copying": of_annotators.copying,
    "camps": of_annotators.camps,
    "drift": of_annotators.drift,
    "rounds": of_answers.two_rounds,
    "models": of_annotators.models,
    "bias": of_annotators.model_biases,
    "gold": of_answers.rejected_gold,
    "review": of_answers.doubt,
    "thin": of_answers.gaps,
}
_OF_ONE_KIND: dict[tuple[str, str], Draw] = {
    ("category", "careless"): of_annotators.careless,
    ("span", "reliability"): partial(of_answers.leading, "agreement"),
    ("category", "collision"): of_answers.confused_pairs,
    ("category", "method"): of_answers.methods,
    ("category", "review"): of_answers.final_labels,
    ("set", "collision"): of_answers.weakest_labels,
    ("pair", "method"): of_answers.methods_for_pairs,
    ("pair", "ranking"): of_answers.best_options,
}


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
