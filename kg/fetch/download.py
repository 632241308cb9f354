"""One document by GET, through its redirects."""

import gzip
import io
import time
import zlib
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote, urljoin

import urllib3
from urllib3.util import Url

from kg.errors import DocumentError
from kg.fetch.http import NetworkFault, NoReplyError, Policy, Reply, asked_wait, send
from kg.fetch.urls import BusyError, StatusError

POLICY = Policy(
    attempts=4,
    first_wait=1,
    longest_wait=300,
    connect_seconds=10,
    read_seconds=30,
    largest=512 << 20,
    final=set(NetworkFault) - {NetworkFault.SILENCE, NetworkFault.BROKEN},
)
TOTAL_SECONDS = 900.0
MOST_REDIRECTS = 10
_HEADERS = {"User-Agent": "results-kg (reads the documents that its user names)", "Accept-Encoding": "gzip"}
_REDIRECTS = {301, 302, 303, 307, 308}
_CAUSES = {
    NetworkFault.ADDRESS: "the address is not a well-formed URL",
    NetworkFault.NO_HOST: "the host {host} is not found: check the address and the network",
    NetworkFault.NO_CONNECTION: "{host} takes no connection",
    NetworkFault.PROXY: "the proxy cannot be reached, or refuses the request ({cause})",
    NetworkFault.TLS: "there is no secure connection to {host}: {cause}",
    NetworkFault.SILENCE: "{host} did not answer in time (tried {policy.attempts} times)",
    NetworkFault.BROKEN: "the answer was cut off (tried {policy.attempts} times)",
    NetworkFault.TOO_SLOW: "too slow: the limit for a download is {seconds:g} seconds",
    NetworkFault.TOO_LARGE: "too large: the limit for a download is {policy.largest:,} bytes",
}


def download(
    url: str, *, authorization: str | None = None, largest: int | None = None, pause: Callable[[], None] | None = None
) -> Reply:
    """Credentials, given or in the URL, go only to its own scheme, host and port. `pause` precedes each request."""
    policy, deadline = replace(POLICY, largest=largest or POLICY.largest), time.monotonic() + TOTAL_SECONDS
    first = target = _parsed(url, "the address")
    if authorization is None and first.auth:
        authorization = urllib3.make_headers(basic_auth=unquote(first.auth, encoding="latin-1"))["authorization"]

    def begin() -> float:
        if pause:
            pause()
        if (left := deadline - time.monotonic()) <= 0:
            raise NoReplyError(NetworkFault.TOO_SLOW)
        return left

    def check_wait(reply: Reply) -> None:
        wait = asked_wait(reply.headers)
        if reply.status in policy.statuses and wait > min(policy.longest_wait, deadline - time.monotonic()):
            raise BusyError(f"{_answered(reply)}, and asks for a wait of {wait:,.0f} seconds: try later")

    for _ in range(MOST_REDIRECTS + 1):
        is_own = (target.scheme, target.netloc) == (first.scheme, first.netloc)
        headers = _HEADERS | ({"Authorization": authorization} if authorization and is_own else {})
        try:
            reply = send(target._replace(auth=None, fragment=None).url, headers, None, policy, check_wait, begin)
        except NoReplyError as error:
            raise _error(error.failure, policy, target.host, str(error)) from None
        if reply.status not in _REDIRECTS or "Location" not in reply.headers:
            return _accepted(reply, policy)
        target = _parsed(reply.headers["Location"], "the address that it redirects to", target.url)
    raise DocumentError(f"too many redirects: the limit is {MOST_REDIRECTS}")


def gunzipped(packed: bytes, policy: Policy = POLICY) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(policy.largest + 1)
    except (OSError, EOFError, zlib.error):
        raise DocumentError("the compressed answer is cut off or damaged") from None
    if len(content) > policy.largest:
        raise _error(NetworkFault.TOO_LARGE, policy)
    return content


def _parsed(url: str, what: str, base: str = "") -> Url:
    try:
        parts = urllib3.util.parse_url(urljoin(base, url))
    except ValueError:
        raise DocumentError(f"{what} is not a well-formed URL") from None
    if parts.scheme not in ("http", "https") or not parts.host:
        raise DocumentError(f"{what} is not an http or https URL with a host")
    return parts


def _accepted(reply: Reply, policy: Policy) -> Reply:
    if reply.status in policy.statuses:
        raise DocumentError(f"{_answered(reply)} (tried {policy.attempts} times)")
    if reply.status not in (200, 203):
        raise StatusError(_answered(reply), reply.status, reply.headers)
    encoding = reply.headers.get("Content-Encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip"):
        raise DocumentError(f"the answer is in an encoding that was not asked for: {encoding[:40]!r}")
    # Unpacked here, since urllib3 takes a gzip stream without its end for a whole one.
    return replace(reply, body=gunzipped(reply.body, policy)) if encoding.endswith("gzip") else reply


def _answered(reply: Reply) -> str:
    return f"the server answered {reply.status_line}"


def _error(failure: NetworkFault, policy: Policy, host: str | None = None, cause: str = "") -> DocumentError:
    return DocumentError(_CAUSES[failure].format(host=host, cause=cause, policy=policy, seconds=TOTAL_SECONDS))
