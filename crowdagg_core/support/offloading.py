"""How a caller moves self-contained pieces of work to other processes. By default they run in place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Runner = Callable[[Callable[[], Any]], Any]
_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


def offload(work: Callable[[], T]) -> T:
    """`work` and its result must be small to pickle, and it must change nothing."""
    runner = _runner.get()
    return runner(work) if runner else work()


@contextmanager
def offloading(runner: Runner) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)
