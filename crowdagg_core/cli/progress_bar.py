"""A bar on a terminal for work that takes a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from crowdagg_core.support import progress

_PATIENCE = 1.0  # seconds before it shows
_WIDTH = 30


class _Bar:
    """The cursor stays at the start of the line, and `clear` comes before other output."""

    def __init__(self) -> None:
        self.due, self.is_drawn = 0.0, False

    def draw(self, done: float, _partial: object) -> None:
        if time.monotonic() >= self.due:
            self.due, self.is_drawn = time.monotonic() + 0.1, True
            filled = "#" * round(_WIDTH * min(done, 1))
            print(f"[{filled:<{_WIDTH}}] {min(done, 1):4.0%}", end="\r", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.is_drawn:
            self.is_drawn = False
            print(" " * (_WIDTH + 7), end="\r", file=sys.stderr, flush=True)


BAR = _Bar()


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    BAR.due = time.monotonic() + _PATIENCE
    try:
        with progress.listening(BAR.draw):
            yield
    finally:
        BAR.clear()
