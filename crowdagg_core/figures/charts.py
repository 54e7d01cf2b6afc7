"""The kinds of chart that several results share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from crowdagg_core.arrays import Array
from crowdagg_core.figures import style
from crowdagg_core.figures.style import Figure, Trace, figure, hovering, literal, named_axis, value_axis
from crowdagg_core.wording import number, percent

MOST_ROWS = 60
_NAMED_CELLS = 2_600  # beyond, a hover text per cell would make the chart too large


def _shown(value: float, as_percent: bool) -> str:
    return percent(value) if as_percent else number(value)


def spread_out(frame: pd.DataFrame, most: int) -> pd.DataFrame:
    """At most that many rows, evenly spaced, with both ends."""
    return (
        frame if len(frame) <= most else frame.iloc[np.linspace(0, len(frame) - 1, most).round().astype(int)]
    )


def intervals(
    names: Sequence[str],
    values: pd.DataFrame,
    title: str,
    *,
    as_percent: bool = False,
    colours: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Figure:
    """A dot and its interval per row. The columns of `values` are value, low and high."""
    value, low, high = values.to_numpy(float).T
    notes = list(notes) or [_shown(v, as_percent) if np.isfinite(v) else "undefined" for v in value]
    tips = [
        f"{literal(name)}<br>{note}"
        + (f"<br>95% interval {_shown(a, as_percent)} to {_shown(b, as_percent)}" if np.isfinite(a) else "")
        for name, note, a, b in zip(names, notes, low, high, strict=True)
    ]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": value,
        "y": np.arange(len(value)),
        "marker": {"size": 12 if len(value) < 30 else 7, "color": list(colours) or style.BLUE},
        "error_x": {
            "array": high - value,
            "arrayminus": value - low,
            "color": style.GREY,
            "thickness": 1.5,
            "width": 0,
        },
        **hovering(tips),
    }
    side = named_axis(notes, downward=True, width=40) | {"overlaying": "y", "side": "right"}
    anchor = {
        "type": "scatter",
        "x": [None],
        "y": [0],
        "yaxis": "y2",
        "hoverinfo": "skip",
    }  # an axis shows only with a trace
    height = style.rows_height(len(value), 34 if len(value) < 15 else 20, 1300)
    return figure(
        [dots, anchor],
        height,
        xaxis=value_axis(title, percent=as_percent),
        yaxis=named_axis(names, downward=True, width=40),
        yaxis2=side,
    )


def bars(
    names: Sequence[str],
    series: Mapping[str, Any],
    title: str,
    *,
    as_percent: bool = False,
    digits: int = 3,
    colours: Sequence[Any] = (),
) -> Figure:
    """Horizontal bars, side by side for several series. A lone series is blue above zero and red below."""
    names, traces = list(names)[:MOST_ROWS], []
    for index, (name, column) in enumerate(series.items()):
        values = np.asarray(column, float)[:MOST_ROWS]
        texts = [percent(v) if as_percent else number(v, digits) for v in values]
        paint = (
            style.colour(index) if len(series) > 1 else np.where(values < 0, style.RED, style.BLUE).tolist()
        )
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": literal(name) if len(series) > 1 else "",
                "x": values,
                "y": np.arange(len(names)),
                "text": texts,
                "textposition": "outside",
                "cliponaxis": False,
                "marker": {"color": colours[index] if colours else paint},
                **hovering(f"{literal(row)}: {text}" for row, text in zip(names, texts, strict=True)),
            }
        )
    height = style.rows_height(len(names), 8 + 20 * len(series), 1500)
    return figure(
        traces,
        height,
        xaxis=value_axis(title, percent=as_percent),
        yaxis=named_axis(names, downward=True),
        bargap=0.3,
    )


def line(
    name: str,
    x: Any,
    y: Any,
    look: tuple[str, str],
    *,
    as_percent: bool = False,
    band: tuple[Any, Any] | None = None,
) -> list[Trace]:
    x, y = np.asarray(x, float), np.asarray(y, float)
    curve = {
        "type": "scatter",
        "mode": "lines+markers" if len(x) <= 30 else "lines",
        "name": literal(name),
        "legendgroup": name,
        "x": x,
        "y": y,
        "line": {"color": look[0], "width": 2, "dash": "dot" if look[1].endswith("open") else "solid"},
        "marker": {"symbol": look[1], "size": 8},
        **hovering(
            f"{literal(name)}<br>{at:.4g}: {_shown(value, as_percent)}"
            for at, value in zip(x, y, strict=True)
        ),
    }
    if band is None:
        return [curve]
    outline = {"x": np.append(x, x[::-1]), "y": np.append(band[0], np.asarray(band[1])[::-1])}
    shade = {
        "type": "scatter",
        "mode": "none",
        "fill": "toself",
        "fillcolor": style.tinted(look[0], 0.13),
        "hoverinfo": "skip",
        "legendgroup": name,
    }
    return [shade | outline, curve]


def cells(
    values: Array, texts: Array | None, scale: list[Any], limits: tuple[float, float], **more: Any
) -> Trace:
    """A heat map at whole-number positions, with a text in each cell if given."""
    gap = 2 if max(values.shape) <= 30 else 0
    trace = {
        "type": "heatmap",
        "z": values.astype(np.float32),
        "colorscale": scale,
        "zmin": limits[0],
        "zmax": limits[1],
        "xgap": gap,
        "ygap": gap,
        "hoverongaps": False,
    }
    return (
        trace
        | {"showscale": texts is None, "colorbar": {"thickness": 12, "outlinewidth": 0, "len": 0.8}}
        | more
    )


def cell_texts(texts: Array, **more: Any) -> Trace:
    """A layer of text over a heat map."""
    y, x = np.indices(texts.shape).reshape(2, -1)
    return {
        "type": "scatter",
        "mode": "text",
        "x": x,
        "y": y,
        "text": texts.ravel().tolist(),
        "textfont": {"size": 13 if max(texts.shape) < 12 else 10, "color": style.INK},
        "hoverinfo": "skip",
        **more,
    }


def formatted(values: Array, digits: int) -> Array:
    return np.array(
        [[number(value, digits) if np.isfinite(value) else "" for value in row] for row in values],
        dtype=object,
    ).reshape(values.shape)


def _cell_tips(
    values: Array, rows: Sequence[str], columns: Sequence[str], counts: Array | None, counted: str
) -> list[list[str]]:
    across, tips = [literal(name) for name in columns], []
    for place, (name, row) in enumerate(zip(map(literal, rows), values.tolist(), strict=True)):
        amounts = (
            [""] * len(row)
            if counts is None
            else [f" ({count:,.10g} {counted})" for count in counts[place].tolist()]
        )
        tips.append(
            [
                f"{name} · {other}<br>{number(value)}{amount}"
                for other, value, amount in zip(across, row, amounts, strict=True)
            ]
        )
    return tips


def _click_targets(tips: list[list[str]], size: int) -> Trace:
    """Plotly reports clicks on markers only, so an invisible one lies on each cell."""
    y, x = np.indices((len(tips), len(tips[0]))).reshape(2, -1)
    hidden = {"marker": {"opacity": 0}}
    marker = {"opacity": 0, "size": size, "color": style.GREY, "symbol": "square"}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": marker,
        "selected": hidden,
        "unselected": hidden,
        **hovering(tip for row in tips for tip in row),
    }


def heat_map(
    values: Array,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    texts: Array | None = None,
    counts: Array | None = None,
    counted: str = "",
    signed: float = 0,
    titles: tuple[str, str] = ("", ""),
    clickable: bool = False,
) -> Figure:
    """`counts` of `counted` things show on hover. With `signed`, colours run from minus that to plus that."""
    small = len(rows) <= 45 and len(columns) <= 16
    texts = (formatted(values, 2) if texts is None else texts) if small else None
    diverging = style.DIVERGING if texts is None else style.DIVERGING_UNDER_TEXT
    traces = [cells(values, texts, diverging if signed else style.SEQUENTIAL, (-signed, signed or 1))]
    if values.size <= _NAMED_CELLS:
        tips = _cell_tips(values, rows, columns, counts, counted)
        traces[0] |= {"hoverinfo": "skip"} if clickable else hovering(tips)
        traces += [] if texts is None else [cell_texts(texts)]
        traces += [_click_targets(tips, 22 if small else 8)] if clickable else []
    else:
        traces[0] |= {
            "x": np.arange(len(columns)),
            "y": np.arange(len(rows)),
            "hovertemplate": "%{y} · %{x}<br>%{z:.3f}<extra></extra>",
        }
        if counts is not None:
            traces[0] |= {
                "customdata": counts.astype(np.float32),
                "hovertemplate": "%{y} · %{x}<br>%{z:.3f} (%{customdata:,} " + counted + ")<extra></extra>",
            }

    def axis(names: Sequence[str], title: str, **more: Any) -> dict[str, Any]:
        aliases = (
            {"labelalias": {str(place): literal(name) for place, name in enumerate(names)}}
            if values.size > _NAMED_CELLS
            else {}
        )
        return named_axis(names, most=45, width=22, **more) | {
            "title": {"text": title},
            "fixedrange": clickable,
            **aliases,
        }

    height = style.rows_height(len(rows), 44 if len(rows) <= 6 else 28, 820) + 20
    return figure(
        traces,
        height,
        xaxis=axis(columns, titles[1]) | {"side": "top"},
        yaxis=axis(rows, titles[0], downward=True),
        margin={"l": 10, "r": 10, "t": 50, "b": 10},
        clickmode="event+select" if clickable else "event",
    )
