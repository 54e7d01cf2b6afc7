"""How a caller moves self-contained pieces of work to other processes. By default they run in place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

_WORTH_SENDING = 250_000  # labels; more would take too much memory in another process
T = TypeVar("T")
Runner = Callable[[Callable[[], Any]], Any]
_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


def offload(work: Callable[[], T], labels: int) -> T:
    """`work`, which reads so many labels, must pickle and must change nothing."""
    runner = _runner.get()
    return runner(work) if runner and labels <= _WORTH_SENDING else work()


@contextmanager
def offloading(runner: Runner) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)
