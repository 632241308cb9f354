"""A document at a URL: where it is filed, what a fetch brings, and how a server says no."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from kg.errors import DocumentError


@dataclass(frozen=True, slots=True)
class Fetched:
    location: str
    """Stable, free of credentials, and like a path: the last part is the file's name."""
    content: bytes
    companions: Mapping[str, bytes] = field(default_factory=dict)
    """Files that tell about this one, by their path from its folder."""
    charset: str | None = None
    """The encoding that the server names for a text."""


class StatusError(DocumentError):
    """The server's answer is an error that asking again would not change."""

    def __init__(self, cause: str, status: int, headers: Mapping[str, str]) -> None:
        super().__init__(cause)
        self.status = status
        self.headers = headers


class BusyError(DocumentError):
    """The server asks for a longer wait than a download may take."""


GITHUB_RAW = "https://raw.githubusercontent.com"
_GITHUB_FILE = re.compile(r"https?://(?:www\.)?github\.com/([^/?#]+/[^/?#]+)/blob/([^?#]+)", re.IGNORECASE)
_CHARSET = re.compile(r"text/.{0,200}?charset=\"?([\w.:-]{1,40})", re.IGNORECASE)
_PARTS = re.compile(r"(?P<scheme>[^:]*://)?(?P<host>[^/?#]*)(?P<path>[^?#]*)\??(?P<query>[^#]*)")
_CREDENTIAL = re.compile(
    r"(?:token|secret|password|signature|api[_-]?key)$|^(?:x-amz-|x-goog-)"
    r"|^(?:key|sig|jwt|auth|expires|policy|key-pair-id|awsaccesskeyid)$",
    re.IGNORECASE,
)


def location_of(url: str) -> str:
    """Without the fragment, the user, and the parameters that sign a link or log in."""
    parts = _PARTS.match(url.strip())
    assert parts is not None
    kept = [each for each in parts["query"].split("&") if each and not _CREDENTIAL.search(unquote(each.split("=")[0]))]
    query = "" if _GITHUB_FILE.match(url) else "&".join(kept).replace("/", "%2F")
    origin = (parts["scheme"] or "") + parts["host"].rpartition("@")[2]
    return origin.lower() + parts["path"].rstrip("/") + (f"?{query}" if query else "")


def _file_behind(url: str) -> str:
    """GitHub's page of a file does not hold the file as it is."""
    page = _GITHUB_FILE.match(url)
    return f"{GITHUB_RAW}/{page[1]}/{page[2]}" if page else url


def fetch(url: str) -> Fetched:
    from kg.fetch.download import download

    reply = download(_file_behind(url.strip()))
    charset = _CHARSET.match(reply.headers.get("Content-Type", ""))
    return Fetched(location_of(url), reply.body, charset=charset[1] if charset else None)
