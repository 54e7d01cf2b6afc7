"""Calling an analysis from a page: computed once, in the background, with progress and a stop button."""

import hashlib
import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.project import Project
from crowdagg_core.support.errors import CrowdaggError
from pages.session import tabs
from pages.session.jobs import Job
from pages.session.results import Results
from pages.session.store import me

T = TypeVar("T")
_PATIENCE = 0.4  # seconds before progress shows
_REDRAW, _STANDING_STILL = 1.0, 0.4
_FIRST_PREVIEW = 5.0  # seconds at most, however many wait for the same job


class Stopped(Exception):
    """The user stopped the work that the rest of this part of the page needs."""


class _Same:
    """A key that equals only the same object, and keeps it alive so that its id is not reused."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value

    def __repr__(self) -> str:
        return str(id(self.value))


def _key(value: Any) -> Hashable:
    """Whole contents or identity. Streamlit's own cache hashes only a sample of large data."""
    if isinstance(value, Annotations | Project):
        return value.fingerprint
    if isinstance(value, pd.DataFrame):
        texts = {
            title: str for title, kind in value.dtypes.items() if pd.api.types.is_object_dtype(kind)
        }  # cells may be lists
        rows = pd.util.hash_pandas_object(value.astype(texts), index=False).to_numpy()
        return repr(list(value.dtypes.items())), hashlib.sha256(rows.tobytes()).hexdigest()
    if isinstance(value, dict):
        return tuple((name, _key(part)) for name, part in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(_key, value))
    return value if isinstance(value, Hashable) else _Same(value)


def _is_plain(key: Hashable) -> bool:
    """Whether it holds contents only, and no object of one visitor's."""
    return (
        all(map(_is_plain, key))
        if isinstance(key, tuple)
        else key is None or isinstance(key, str | int | float)
    )


def compute(
    function: Callable[..., T],
    *arguments: Any,
    doing: str = "Working",
    so_far: Callable[[Any], object] | None = None,
    results: Results | None = None,
    keep: bool = True,
    partial_will_do: bool = False,
    common: Results | None = None,
    **named: Any,
) -> T:
    """`function(*arguments, **named)`. While it runs, `so_far` draws its partial results, without widgets.

    Any click interrupts the wait, so the app stays usable. If the user stops the work, the page goes on with
    the last partial result where `partial_will_do`.
    """
    results = results or me().results
    key = (
        function.__module__,
        function.__qualname__,
        _key(getattr(function, "__self__", None)),
        _key(arguments),
        _key(named),
    )
    if keep and any(own is results.data for own in arguments) and _is_plain(key):
        common = common or results.common
    slot = st.empty()
    while True:
        job = results.job(
            key, partial(function, *arguments, **named), common, st.session_state.get("asked at")
        )
        stop = partial(results.give_up, job) if common else job.stop
        if not results.has_stopped(job):
            with job.wanted():
                try:
                    if not job.finished.wait(_PATIENCE):
                        _wait(job, stop, slot, doing, _name(key), so_far)
                finally:
                    if not job.finished.is_set() and not tabs.is_connected():
                        job.await_reload()
        if results.has_stopped(job):
            with slot.container(), st.container(horizontal=True, vertical_alignment="center"):
                st.info(
                    f"{doing}: stopped."
                    + (" This is how far it got." if partial_will_do and job.partial else "")
                )
                st.button("Start again", key=f"again {_name(key)}", on_click=results.drop, args=(key,))
            if partial_will_do and job.partial:
                return job.partial
            raise Stopped
        if not job.abandoned:
            break
    if not keep:
        results.drop(key)
    if job.error:
        raise job.error.with_traceback(None) if isinstance(job.error, CrowdaggError) else job.error
    return job.result


def _name(key: Hashable) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


def _pause(waiting: int, is_first: bool) -> float:
    """Seconds before a preview. Drawing takes the core that the job needs, so all who wait share one rate."""
    return min(_REDRAW * (waiting - 1), _FIRST_PREVIEW) if is_first else _REDRAW * waiting


def _wait(
    job: Job,
    stop: Callable[[], None],
    slot: Any,
    doing: str,
    name: str,
    so_far: Callable[[Any], object] | None,
) -> None:
    with slot.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            # The button comes first, so that it stays in place while the bar's text changes.
            st.button(
                "Stop",
                key=f"stop {name}",
                on_click=stop,
                icon=":material/stop_circle:",
            )
            bar = st.progress(job.share, f"{doing}…")
        preview = st.empty()
    drawn, drawn_at = None, time.monotonic()
    shown, shown_at = job.share, time.monotonic()
    while not job.stopped:
        is_due = time.monotonic() - drawn_at >= _pause(job.waiting, is_first=drawn is None)
        if so_far and is_due and (latest := job.partial) is not drawn and latest:
            with preview.container():
                so_far(drawn := latest)
            drawn_at = time.monotonic()
        if job.finished.wait(0.15):
            break
        # A click interrupts a run only when it draws, so a bar that stands still is drawn again too.
        if job.share > shown + 0.02 or time.monotonic() - shown_at > _STANDING_STILL:
            bar.progress(shown := job.share, f"{doing}…")
            shown_at = time.monotonic()
    slot.empty()
