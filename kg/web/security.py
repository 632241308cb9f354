"""What holds for every request: the host that it names, its size, and the headers of its response."""

import ipaddress
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.web.limits import MEGABYTE

SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d*)?")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _names_this_machine(headers: Headers) -> bool:
    """Another site can point its own name at 127.0.0.1, and so read the store through a visitor's browser."""
    found = _HOST_HEADER.fullmatch(headers.get("host", "").lower())
    return found is not None and is_loopback(found[1] or found[2])


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, *, local_only: bool, request_mb: float) -> None:
        self._app = app
        self._local_only = local_only
        self._request_mb = request_mb

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SECURITY_HEADERS)
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        await (self._refusal(scope) or self._app)(scope, self._bounded(receive), send_with_headers)

    @property
    def _too_large(self) -> str:
        return f"The request is larger than the limit of {self._request_mb:g} MB (--max-request)."

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        if self._local_only and not _names_this_machine(Headers(scope=scope)):
            return PlainTextResponse("The Host header must name localhost or a loopback address.\n", 400)
        if len(scope["query_string"]) > self._request_mb * MEGABYTE:
            return PlainTextResponse(self._too_large + "\n", 414)
        return None

    def _bounded(self, receive: Receive) -> Receive:
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > self._request_mb * MEGABYTE:
                raise HTTPException(413, self._too_large)
            return message

        return receive_within_limit
