"""An item's votes as a small picture for a table's cell."""

import base64
import html
import unicodedata
from collections.abc import Iterator

from crowdagg_core.analysis.vote_counts import Tally
from crowdagg_core.presentation.figures import style

WIDTH, _HEIGHT = 240, 28  # pixels
_LETTER = 7.5  # pixels, for a Latin letter or a digit


def _caption(name: str, count: float, room: float) -> str:
    """The count and as much of the name as fits."""
    text = f"{count:.0f}×"
    left = (room - 5) / _LETTER - len(text)
    if left < 0:
        return ""
    shown = ""
    for letter in "".join(filter(str.isprintable, name)):
        left -= 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        if left < 0.5:
            return f"{text} {shown[:-1].partition('…')[0]}…" if len(shown) > 2 else text
        shown += letter
    return f"{text} {shown}"


def _parts(votes: Tally) -> Iterator[str]:
    start = 0.0
    for code, name, count in votes.parts:
        width = WIDTH * count / votes.total
        yield (
            f'<rect x="{start:.1f}" width="{max(width - 1.5, 0.5):.1f}" height="{_HEIGHT}" '
            f'fill="{style.colour(code)}" fill-opacity=".55"/>'
            f'<text x="{start + 4:.1f}" y="18.5">{html.escape(_caption(name, count, width))}</text>'
        )
        start += width


def _columns(votes: Tally) -> Iterator[str]:
    most = max(count for _, count in votes.on_scale)
    for place, count in votes.on_scale:
        height = max(3, (_HEIGHT - 3) * count / most)
        yield (
            f'<rect x="{2 + place * (WIDTH - 12):.1f}" y="{_HEIGHT - height:.1f}" width="8" '
            f'height="{height:.1f}" fill="{style.BLUE}"/>'
        )


def vote_bar(votes: Tally) -> str:
    """The address of an SVG image: a part for each label, or for ratings a column at each one's place."""
    shapes = [f'<rect width="{WIDTH}" height="{_HEIGHT}" fill="#E9EDF1"/>']
    shapes += _columns(votes) if votes.on_scale else _parts(votes)
    picture = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{_HEIGHT}" '
        f'font-family="sans-serif" font-size="12" fill="{style.INK}">{"".join(shapes)}</svg>'
    )
    return "data:image/svg+xml;base64," + base64.b64encode(picture.encode()).decode()
