"""Worker processes, since one Python process computes on about one core."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import cache
from typing import Any

from loky import ProcessPoolExecutor, cpu_count

from crowdagg_core.support import limits

_IDLE_SECONDS = 300  # then a worker ends, and gives its memory back
_LOCK = threading.Lock()


def count() -> int:
    return int(limits.setting("CROWDAGG_WORKERS", cpu_count()))


@cache
def _pool() -> ProcessPoolExecutor:
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Ctrl-C reaches the workers too, and it is the server's to end them.
    return ProcessPoolExecutor(
        count(),
        timeout=_IDLE_SECONDS,
        env=one_thread,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )


def submit(work: Callable[[], Any]) -> "Future[Any]":
    """The pool starts with the first piece of work, and again if a worker has died."""
    with _LOCK:
        try:
            return _pool().submit(work)
        except BrokenExecutor:
            _pool.cache_clear()
            return _pool().submit(work)
