"""The results that were computed for one view of one question."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.view import View
from pages.session.jobs import Job

_RESULTS_PER_VIEW = 40


class Results:
    """Jobs by key. The one that was used longest ago makes room."""

    def __init__(self, data: Annotations | None = None, public_view: View | None = None) -> None:
        """With `public_view`, the data is open to all visitors, and these are the choices about it."""
        self.data, self._public_view = data, public_view
        self._given_up: WeakSet[Job] = WeakSet()  # jobs that others may still be waiting for
        self._jobs: OrderedDict[Hashable, Job] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def common(self) -> "Results | None":
        """The results of all visitors who have this very data. They go with the last of them."""
        if self.data is None or self._public_view is None:
            return None
        content = self.data.fingerprint, self.data.name, self.data.question, self._public_view
        with _COMMON_LOCK:
            common = _COMMON.setdefault(content, Results(self.data))
        assert common.data is not None
        self.data.share_results_with(common.data)
        return common

    def job(
        self,
        key: Hashable,
        work: Callable[[], Any],
        common: "Results | None" = None,
        since: float | None = None,
    ) -> Job:
        """With `common`, the job is taken from there, or left there for others."""
        with self._lock:
            if key not in self._jobs or self._is_spent(self._jobs[key]):
                self._jobs[key] = common.job(key, work, since=since) if common else Job(work, since)
            self._jobs.move_to_end(key)
            if len(self._jobs) > _RESULTS_PER_VIEW:
                self._jobs.popitem(last=False)
            return self._jobs[key]

    def _is_spent(self, job: Job) -> bool:
        return (job.abandoned or job.may_pass) and not self.has_stopped(job)

    def give_up(self, job: Job) -> None:
        """Stop waiting for a common job. It ends once nobody else waits for it."""
        self._given_up.add(job)

    def has_stopped(self, job: Job) -> bool:
        is_done = job.finished.is_set() and not job.abandoned
        return job.stopped or (job in self._given_up and not is_done)

    def clear(self) -> None:
        with self._lock:
            self._jobs.clear()

    def drop(self, key: Hashable) -> None:
        with self._lock:
            if job := self._jobs.pop(key, None):
                self._given_up.discard(job)


_COMMON: WeakValueDictionary[Hashable, Results] = WeakValueDictionary()
_COMMON_LOCK = threading.Lock()
