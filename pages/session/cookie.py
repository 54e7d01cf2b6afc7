"""The random cookie that lets a visitor find their data again after a reload."""

import re
import secrets
from collections.abc import Mapping
from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crowdagg_core.io.saved.folder import LOOPBACK, folder_in_use

NAME = "crowdagg_visitor"
_RUN = secrets.token_hex(4)  # begins every token that this server hands out
_LIFETIME = 400 * 24 * 3600  # seconds; browsers keep no cookie for longer


def saving_folder(headers: Mapping[str, str]) -> Path | None:
    """Where projects are saved. A request that came through a proxy is from a room, even on loopback."""
    proxied = any(name in headers for name in ("forwarded", "x-forwarded-for", "x-real-ip"))
    return folder_in_use(own_machine=st.get_option("server.address") in LOOPBACK and not proxied)


def _is_token(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[0-9a-f]{64}", value))


class VisitorCookie:
    """Sets the cookie with the app's HTML page. Scripts in the page cannot read it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        token = request.cookies.get(NAME)
        # Saved projects outlive the browser's session, so the cookie does too, and each visit renews it.
        lasting = f"; Max-Age={_LIFETIME}" if saving_folder(request.headers) else ""
        if _is_token(token) and not lasting:
            return await self.app(scope, receive, send)
        token = token if _is_token(token) else _RUN + secrets.token_hex(28)

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if message["status"] == 304 or headers.get("content-type", "").startswith("text/html"):
                    secure = "; Secure" if scope["scheme"] == "https" else ""
                    headers.append(
                        "set-cookie",
                        f"{NAME}={token}; Path=/; HttpOnly; SameSite=Lax{secure}{lasting}",
                    )
                    headers["cache-control"] = (
                        "no-store"  # a shared cache must not hand one cookie to two people
                    )
            await send(message)

        await self.app(scope, receive, with_cookie)


def visitor_token() -> str:
    """Without a cookie, the data lasts as long as the browser tab's connection."""
    token = st.context.cookies.get(NAME)
    return str(token) if _is_token(token) else st.session_state.setdefault("token", secrets.token_hex(32))


def has_cookie() -> bool:
    return _is_token(st.context.cookies.get(NAME))


def is_from_before_a_restart() -> bool:
    return has_cookie() and not visitor_token().startswith(_RUN)
