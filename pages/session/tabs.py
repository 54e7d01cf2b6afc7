"""The other tabs of a visitor's browser. Streamlit has no public way to reach them."""

from collections.abc import Iterable

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def this_tab() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def refresh(tabs: Iterable[str]) -> None:
    """Make them draw their page again, so that they show nothing that is gone."""
    sessions = getattr(Runtime.instance(), "_session_mgr", None) if Runtime.exists() else None
    for tab in set(tabs) - {this_tab()}:
        if sessions and (open_tab := sessions.get_active_session_info(tab)):
            session = open_tab.session
            session._event_loop.call_soon_threadsafe(session.request_rerun, session._client_state)


def is_connected() -> bool:
    """Whether the tab that this run draws for is still there."""
    return not Runtime.exists() or Runtime.instance().is_active_session(this_tab())
