"""Worker processes, since one Python process computes on about one core."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from loky import cpu_count, get_reusable_executor

from crowdagg_core.support import limits

_IDLE_SECONDS = 300  # then a worker ends, and gives its memory back


def count() -> int:
    return int(limits.setting("CROWDAGG_WORKERS", cpu_count()))


def submit(work: Callable[[], Any]) -> "Future[Any]":
    """The pool starts with the first piece of work, and again if a worker has died."""
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return get_reusable_executor(count(), timeout=_IDLE_SECONDS, env=one_thread).submit(work)
