"""Habits of the web server that a host would not expect."""

from contextlib import suppress

from starlette.formparsers import MultiPartParser
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config, net_util


def keep_to_this_machine() -> None:
    # An upload over 1 MB would pass through a temporary file.
    MultiPartParser.spool_max_size = 2 * config.get_option("server.maxUploadSize") * 1024**2
    # A page of a foreign origin would make Streamlit ask an outside service for this machine's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


class QuietWhenCutOff:
    """An upload that breaks off, as when its tab is closed, would put a traceback on the terminal."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            await self.app(scope, receive, send)
