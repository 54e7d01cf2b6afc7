"""Worker processes, since one Python process computes on about one core."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import cache
from typing import Any

from loky import ProcessPoolExecutor, cpu_count
from threadpoolctl import threadpool_limits

from crowdagg_core.support import limits
from pages.session.lanes import Lane

_IDLE_SECONDS = 300  # then a worker ends, and gives its memory back
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_LOCK = threading.Lock()


def count() -> int:
    return int(limits.setting("CROWDAGG_WORKERS", cpu_count()))


def use_one_thread_each() -> None:
    """The threads of BLAS spin between small products, on the cores that other visitors' work needs."""
    # For libraries that load later. OMP_NUM_THREADS would hold Arrow's readers to one thread too.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1, "blas")


@cache
def _lane() -> Lane:
    """The pool's own queue knows no priority, so it gets only enough to keep every worker busy."""
    return Lane(count() + 1)


def _begin_as_worker() -> None:
    # Ctrl-C reaches the workers too, and it is the server's to end them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # the server draws everybody's pages, so it gets its core first


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count(), timeout=_IDLE_SECONDS, env=_ONE_THREAD, initializer=_begin_as_worker)


def submit(work: Callable[[], Any], since: float, check: Callable[[], None]) -> "Future[Any]":
    """Wait for a place, as in `Lane.enter`. It stays taken until the work ends, even if nobody wants that."""
    lane = _lane()
    lane.enter(since, check)
    try:
        future = _send(work)
    except BaseException:
        lane.leave()
        raise
    future.add_done_callback(lambda _: lane.leave())
    return future


def _send(work: Callable[[], Any]) -> "Future[Any]":
    """The pool starts with the first piece of work, and again if a worker has died."""
    with _LOCK:
        try:
            return _pool().submit(work)
        except BrokenExecutor:
            _pool.cache_clear()
            return _pool().submit(work)
