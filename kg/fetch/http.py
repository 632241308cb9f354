"""How every request is sent: through the environment's proxy, retried by `urllib3.Retry`, capped in size and time."""

import io
import re
import signal
import socket
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from http.client import responses
from typing import Any, Self
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import exceptions

TEMPORARY_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
_PIECE = 1 << 16
_WINDOW_SPENT = re.compile(r";\s*r=0\s*;\s*t=(\d{1,9})")


class NetworkFault(Enum):
    ADDRESS = auto()
    NO_HOST = auto()
    NO_CONNECTION = auto()
    PROXY = auto()
    TLS = auto()
    SILENCE = auto()
    BROKEN = auto()
    TOO_SLOW = auto()
    TOO_LARGE = auto()


# The first that fits counts: to urllib3, a refused connection is a kind of time-out.
_FAILURES = (
    (exceptions.LocationValueError, NetworkFault.ADDRESS),
    (exceptions.NameResolutionError, NetworkFault.NO_HOST),
    (exceptions.NewConnectionError, NetworkFault.NO_CONNECTION),
    (exceptions.ProxyError, NetworkFault.PROXY),
    (exceptions.SSLError, NetworkFault.TLS),
    (exceptions.TimeoutError, NetworkFault.SILENCE),
)


class NoReplyError(Exception):
    """The cause holds none of urllib3's own words, since they may quote a URL with its credentials."""

    def __init__(self, failure: NetworkFault, cause: str = "") -> None:
        super().__init__(cause)
        self.failure = failure


class BrokenReplyError(exceptions.ProtocolError):
    """A check raises this to have the request retried, as if the connection had broken."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: urllib3.HTTPHeaderDict
    body: bytes
    """As it was sent. Of a refusal, only the start."""

    @property
    def status_line(self) -> str:
        return f"{self.status} {responses.get(self.status, '')}".strip()


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    attempts: int
    first_wait: float
    """It doubles with each retry."""
    longest_wait: float
    connect_seconds: float
    read_seconds: float
    largest: int = sys.maxsize
    statuses: Collection[int] = TEMPORARY_STATUSES
    final: Collection[NetworkFault] = (NetworkFault.SILENCE,)
    """These are not retried. A silent server may still be at work, and asking again would add to that."""
    uses_proxy: bool = True


class _Retry(urllib3.Retry):
    RETRY_AFTER_STATUS_CODES = frozenset()
    final: Collection[NetworkFault] = ()

    def new(self, **changes: Any) -> Self:
        retry = super().new(**changes)
        retry.final = self.final
        if (error := retry.history[-1].error) and (failed := _no_reply(error)).failure in self.final:
            raise failed
        return retry

    def get_backoff_time(self) -> float:
        """urllib3's own first retry does not wait."""
        return self.backoff_factor * 2.0 ** (len(self.history) - 1)

    def get_retry_after(self, response: urllib3.BaseHTTPResponse) -> float:
        return min(max(asked_wait(response.headers), self.get_backoff_time()), self.backoff_max)


def send(
    url: str,
    headers: Mapping[str, str],
    body: bytes | None,
    policy: Policy,
    check: Callable[[Reply], object] = id,
    begin: Callable[[], float] | None = None,
) -> Reply:
    """A GET, or with a body a POST that does no harm if it is sent twice. Redirects are not followed.

    `check` sees each reply. `begin` precedes each attempt, and gives its seconds in place of `read_seconds`.
    """
    replies: list[Reply] = []
    retry = _Retry(
        total=policy.attempts - 1,
        allowed_methods=None,
        status_forcelist=policy.statuses,
        backoff_factor=policy.first_wait,
        backoff_max=policy.longest_wait,
        raise_on_status=False,
    )
    retry.final = policy.final
    try:
        with _without_sigpipe(), _manager(url, policy.uses_proxy) as manager:
            pool = manager.connection_from_url(url)

            class Connection(pool.ConnectionCls):  # type: ignore[misc,name-defined]
                """Reads the body within the attempt, since urllib3 retries nothing that fails after it."""

                def request(self, *arguments: Any, **keywords: Any) -> None:
                    self.seconds = begin() if begin else policy.read_seconds
                    super().request(*arguments, **keywords)

                def getresponse(self) -> Any:
                    with _time_limit(self.sock, self.seconds), super().getresponse() as response:
                        replies[:] = [Reply(response.status, response.headers, _body(response, policy.largest))]
                    self.close()
                    check(replies[0])
                    return response

            pool.ConnectionCls = Connection
            manager.urlopen(
                "GET" if body is None else "POST",
                url,
                body=body,
                headers=headers,
                timeout=urllib3.Timeout(connect=policy.connect_seconds, read=policy.read_seconds),
                retries=retry,
                redirect=False,
                preload_content=False,
                decode_content=False,
            )
    except exceptions.HTTPError as error:
        raise _no_reply(getattr(error, "reason", None) or error) from None
    return replies[0]


def _manager(url: str, uses_proxy: bool) -> urllib3.PoolManager:
    target = urllib3.util.parse_url(url)
    proxy = uses_proxy and getproxies().get(target.scheme or "")
    if not proxy or proxy_bypass(target.netloc or ""):
        return urllib3.PoolManager()
    try:
        parts = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
        login = urllib3.make_headers(proxy_basic_auth=unquote(parts.auth)) if parts.auth else None
        return urllib3.ProxyManager(parts._replace(auth=None).url, proxy_headers=login)
    except ValueError:
        raise NoReplyError(NetworkFault.PROXY, "the proxy's address is not an http or https URL") from None


def _body(response: urllib3.BaseHTTPResponse, largest: int) -> bytes:
    if response.status >= 300:
        with suppress(exceptions.HTTPError):
            return response.read(_PIECE, decode_content=False)
        return b""
    body = io.BytesIO()
    while body.tell() + (response.length_remaining or 0) <= largest:
        if not body.write(response.read1(_PIECE, decode_content=False)):
            return body.getvalue()
    raise NoReplyError(NetworkFault.TOO_LARGE)


@contextmanager
def _time_limit(connection: socket.socket, seconds: float) -> Iterator[None]:
    """A socket's own time-out starts anew with each byte that trickles in."""
    is_over = threading.Event()

    def hang_up() -> None:
        is_over.set()
        with suppress(OSError):
            socket.socket.shutdown(getattr(connection, "socket", connection), socket.SHUT_RDWR)

    timer = threading.Timer(seconds, hang_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if is_over.is_set():
            raise NoReplyError(NetworkFault.TOO_SLOW)


@contextmanager
def _without_sigpipe() -> Iterator[None]:
    """The command line lets SIGPIPE end the process, which a server that hangs up must not do."""
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGPIPE})
    try:
        yield
    finally:
        if signal.SIGPIPE in signal.sigpending():
            signal.sigwait({signal.SIGPIPE})
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _no_reply(error: BaseException) -> NoReplyError:
    if isinstance(error, BrokenReplyError):
        return NoReplyError(NetworkFault.BROKEN, str(error))
    failure = next((failure for kind, failure in _FAILURES if isinstance(error, kind)), NetworkFault.BROKEN)
    while beneath := error.__cause__ or next((each for each in error.args if isinstance(each, Exception)), None):
        error = beneath
    if failure is NetworkFault.BROKEN and isinstance(error, TimeoutError):
        failure = NetworkFault.SILENCE
    cause = (error.strerror or str(error)) if isinstance(error, OSError) else None
    return NoReplyError(
        failure, cause or ("the answer was cut off" if failure is NetworkFault.BROKEN else type(error).__name__)
    )


def _moment(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def asked_wait(headers: Mapping[str, str]) -> float:
    """The seconds that `Retry-After` asks for, or else `RateLimit`, which the Hugging Face Hub sends."""
    after = headers.get("Retry-After", "").strip()
    if after.isdecimal():
        return float(after)
    if until := _moment(after):
        # The server's own clock, since ours may differ.
        return max(0, (until - (_moment(headers.get("Date", "")) or datetime.now(UTC))).total_seconds())
    spent = _WINDOW_SPENT.search(headers.get("RateLimit", ""))
    return float(spent[1]) if spent else 0
