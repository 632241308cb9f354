"""Listen on an address until a signal says to stop."""

import errno
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from kg.errors import InvalidArgumentError
from kg.web.app import app_for
from kg.web.limits import MEGABYTE
from kg.web.security import is_loopback
from kg.web.site import Site

_SHUTDOWN_SECONDS = 5
_HEADER_BYTES = 65_536


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, site: Site, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._site = site
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for open requests, and one may be a query that would run to its limit.
        self._site.queries.close()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InvalidArgumentError(f"Port {port} is taken. Choose another with --port, or any with 0.") from error
        raise InvalidArgumentError(f"Cannot listen on {host}, port {port}: {error}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(site: Site, host: str, port: int, on_ready: Callable[[str, bool], None]) -> None:
    """`on_ready` gets the address, and whether only this machine reaches it. Call this from the main thread."""
    with _listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address = f"http://{f'[{bound}]' if ':' in bound else bound}:{port}/"
        config = uvicorn.Config(
            app_for(site, local_only=is_loopback(bound)),
            http="h11",
            ws="none",
            lifespan="on",
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            h11_max_incomplete_event_size=int(site.limits.request_mb * MEGABYTE) + _HEADER_BYTES,
        )
        # A reader who leaves, or a query's process that is stopped, must not end the server.
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        # Uvicorn raises the signal again once it has shut down.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with suppress(KeyboardInterrupt):
                _Server(config, site, lambda: on_ready(address, is_loopback(bound))).run([listener])
        finally:
            site.close()
