"""Pictures of the answers themselves."""

import numpy as np

from crowdagg_core.analysis.excerpt import Excerpt, excerpt
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.presentation.figures import charts, style
from crowdagg_core.presentation.figures.style import Figure, figure, hovering, literal, named_axis
from crowdagg_core.support.arrays import Array

_MOST_BARS = 8
_SHADES = 6
_OF_A_PAIR = {"A": "the first option named", "B": "the second option named"}


def who_said_what(data: Annotations) -> Figure:
    """A cell per answer, in its label's colour where labels are few, and else by whether it is the
    commonest.
    """
    part = excerpt(data)
    given, said = part.labels >= 0, _OF_A_PAIR if data.kind == "pair" else {}
    names, colours, places = _keys(data, part)
    tips = (
        [
            f"{literal(person)} on "
            f"{literal(item)}<br>{literal(said.get(name := data.categories.names[label], name))}"
            if label >= 0
            else ""
            for item, label in zip(part.items, row, strict=True)
        ]
        for person, row in zip(part.annotators, part.labels.tolist(), strict=True)
    )
    steps = [[(place + end) / len(colours), paint] for place, paint in enumerate(colours) for end in (0, 1)]
    cells = {
        "type": "heatmap",
        "z": np.where(given, places, np.nan),
        "zmin": -0.5,
        "zmax": len(colours) - 0.5,
        "colorscale": steps,
        "showscale": False,
        "xgap": 1,
        "ygap": 2,
        "hoverongaps": False,
        **hovering(tips),
    }
    legend = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [None],
            "y": [None],
            "name": name,
            "marker": {"color": paint, "symbol": "square", "size": 11},
        }
        for name, paint in zip(style.literals(names, 30), colours, strict=True)
    ]
    title = f"{len(part.items):,} of {data.n_items:,} items"
    if len(part.annotators) < data.n_annotators:
        title += f", {len(part.annotators)} of {data.n_annotators:,} annotators (the busiest)"
    return figure(
        [cells, *legend],
        style.rows_height(len(part.annotators), 22, 440),
        xaxis={"title": {"text": title}, "showticklabels": False, "showgrid": False, "zeroline": False},
        yaxis=named_axis(part.annotators, downward=True, width=18),
    )


def _keys(data: Annotations, part: Excerpt) -> tuple[list[str], list[str], Array]:
    """The legend's names and colours, and each cell's place among them."""
    used = np.unique(part.labels[part.labels >= 0])
    names, places = list(data.categories.named(used)), np.searchsorted(used, part.labels)
    if data.kind == "rating":
        # Neighbouring ratings share a shade where there are many.
        bands = np.array_split(
            np.arange(len(used)), len(used) if len(used) <= len(style.PALETTE) else _SHADES
        )
        titles = [names[band[0]] + f" to {names[band[-1]]}" * (len(band) > 1) for band in bands]
        shades = [style.tinted(style.BLUE, 0.15 + 0.85 * (at + 1) / len(bands)) for at in range(len(bands))]
        return titles, shades, np.searchsorted([band[-1] for band in bands], places)
    if data.kind == "category" and len(used) <= len(style.PALETTE):
        own = [style.colour(code) for code in used]  # as in the tables' bars, unless two would be the same
        return names, own if len(set(own)) == len(own) else list(style.PALETTE[: len(own)]), places
    kinds = 2 + int(part.is_alone.any())
    titles = ["The item's commonest answer", "Any other, or a tie", "Its only answer"]
    places = np.where(part.is_alone, 2, 1 - part.is_commonest)
    return titles[:kinds], [style.BLUE, style.ORANGE, style.GREY][:kinds], places


def answers_per_item(data: Annotations) -> Figure:
    items = np.bincount(np.minimum(data.labels_per_item, _MOST_BARS))
    sizes = np.flatnonzero(items)
    names = [f"{size}{' or more' * int(size == _MOST_BARS)}" for size in sizes]
    return charts.bars(names, {"Items": items[sizes]}, "Items, by their number of answers", digits=0)
