"""Background work: bounded, with progress, and stopped once nobody waits for it."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, wait
from contextlib import contextmanager
from typing import Any

from crowdagg_core.support import progress
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.offloading import offloading
from pages.session import workers
from pages.session.lanes import Lane

# A job starts in the quick lane. One that proves slow takes turns in the other, so that it blocks nobody.
_QUICK_LANE, _SLOW_LANE = Lane(3), Lane(1)
_HEAVY: set["Job"] = set()  # running jobs that have had work fit for a worker
_CROWDED = 3  # heavy jobs; a single visitor can have two for a moment
_TURN = 0.5  # seconds of processor time
_PRECEDENCE = 5.0  # seconds in the workers, after which a job takes turns there too
_GRACE = 0.7  # seconds; a rerun that wants the same result picks the job up again within it
_RELOAD = 20.0  # seconds for a browser that has gone to come back


class _Abandoned(BaseException):
    """Not an Exception, so that no handler in the analysis can swallow it."""


class Job:
    def __init__(self, work: Callable[[], Any], since: float | None = None) -> None:
        """`since` is when the visitor asked for the page. Those who have waited longest go first."""
        self._since = since or time.monotonic()
        self.share = 0.0
        self.partial: Any = None
        self.result: Any = None
        self.error: Exception | None = None
        self.stopped = False  # by the user; it stays so until they ask again
        self.may_pass = False  # its error may not come again
        self.abandoned = False
        self.finished = threading.Event()
        self.waiting = 0
        self._wanted_at = time.monotonic()
        self._lane: Lane | None = None
        self._turn_ends = 0.0
        self._in_workers = 0.0  # seconds
        threading.Thread(target=self._run, args=(work,), daemon=True, name="crowdagg job").start()

    @contextmanager
    def wanted(self) -> Iterator[None]:
        self.waiting += 1
        try:
            yield
        finally:
            self._wanted_at = max(self._wanted_at, time.monotonic())
            self.waiting -= 1

    def await_reload(self) -> None:
        self._wanted_at = time.monotonic() + _RELOAD

    def stop(self) -> None:
        self.stopped = not self.finished.is_set()

    def _check(self) -> None:
        if self.stopped or (not self.waiting and time.monotonic() - self._wanted_at > _GRACE):
            raise _Abandoned

    def _leave(self) -> None:
        if self._lane:
            self._lane.leave()
        self._lane = None

    def _enter(self, lane: Lane) -> None:
        self._leave()
        lane.enter(time.monotonic() if lane is _SLOW_LANE else self._since, self._check)
        self._lane, self._turn_ends = lane, time.thread_time() + _TURN

    def _listen(self, share: float, partial: object) -> None:
        self._check()
        self.share = min(1.0, max(self.share, share))
        if partial is not None:
            self.partial = partial
        if time.thread_time() > self._turn_ends:
            self._enter(_SLOW_LANE)

    def _offload(self, work: Callable[[], Any]) -> Any:
        """A job that has the server to itself is quicker without the journey."""
        _HEAVY.add(self)
        if len(_HEAVY) < _CROWDED or workers.count() < 2:
            return work()
        self._leave()
        since = self._since if self._in_workers < _PRECEDENCE else time.monotonic()
        future = workers.submit(work, since, self._check)
        sent_at = time.monotonic()
        try:
            while not wait([future], timeout=0.2).done:
                self._check()
        finally:
            future.cancel()
        self._in_workers += time.monotonic() - sent_at
        self._enter(_QUICK_LANE)
        try:
            return future.result()
        except BrokenExecutor:
            return work()

    def _run(self, work: Callable[[], Any]) -> None:
        try:
            self._enter(_QUICK_LANE)
            with progress.listening(self._listen), offloading(self._offload):
                self.result, self.partial, self.stopped = work(), None, False
        except _Abandoned:
            self.abandoned = True
        except CrowdaggError as refusal:
            refusal.__context__ = None
            self.error = refusal.with_traceback(None)  # its frames would keep whole files alive
        except MemoryError:
            self.error = CrowdaggError("The server does not have enough memory for this.")
            self.may_pass = True
        except Exception as error:
            self.error, self.may_pass = error, True
        finally:
            self._leave()
            _HEAVY.discard(self)
            self.finished.set()
