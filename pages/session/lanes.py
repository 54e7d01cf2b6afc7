"""Places to compute in. Python threads share one core, so more at once would only slow all of them."""

import threading
from collections.abc import Callable


class Lane:
    """Holds `width` jobs. Of those that wait, the one with the earliest `since` is next."""

    def __init__(self, width: int) -> None:
        self._free = width
        self._waiting: list[tuple[float, threading.Event]] = []
        self._lock = threading.Lock()

    def enter(self, since: float, check: Callable[[], None]) -> None:
        """Wait for a place. `check` is called meanwhile, and may raise to give up."""
        ticket = since, threading.Event()
        with self._lock:
            self._waiting.append(ticket)
            self._admit()
        try:
            while not ticket[1].wait(0.2):
                check()
        except BaseException:
            with self._lock:
                if ticket[1].is_set():
                    self._free += 1
                    self._admit()
                else:
                    self._waiting.remove(ticket)
            raise

    def leave(self) -> None:
        with self._lock:
            self._free += 1
            self._admit()

    def _admit(self) -> None:
        self._waiting.sort(key=lambda ticket: ticket[0])
        while self._free and self._waiting:
            self._free -= 1
            self._waiting.pop(0)[1].set()
