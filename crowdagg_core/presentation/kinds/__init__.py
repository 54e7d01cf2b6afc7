"""How each kind of answer is told and drawn. `analysis.kinds` has its numbers.

The presenters of the newer kinds draw with Plotly, so they are loaded when they are first needed.
"""

from importlib import import_module

from crowdagg_core.analysis.kinds import kind_of
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.presentation.kinds.categories import Categories
from crowdagg_core.presentation.kinds.protocol import Presenter

PRESENTERS: dict[str, Presenter] = {"category": Categories()}
_MODULES = {"rating": "ratings", "set": "sets", "pair": "pairs", "span": "spans"}


def presenter_of(data: Annotations) -> Presenter:
    kind = kind_of(data).id
    if kind not in PRESENTERS:
        PRESENTERS[kind] = import_module(f"{__name__}.{_MODULES[kind]}").PRESENTER
    return PRESENTERS[kind]
