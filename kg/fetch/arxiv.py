"""A paper on arXiv: its source, else its PDF."""

import os
import re
import time

from kg.errors import DocumentError
from kg.fetch.urls import Fetched, StatusError

SCHEME = "arxiv:"
# The host that arXiv sets aside for programs.
ADDRESS = "https://export.arxiv.org"
_ID = re.compile(r"(?:\d{4}\.\d{4,5}|[a-z-]{2,20}/\d{7})(?:v[1-9]\d{0,2})?", re.ASCII)
_ABSTRACT_PAGE = re.compile(r"https?://(?:www\.|export\.)?arxiv\.org/abs/([^?#]+)", re.IGNORECASE)
_SUBJECT_CLASS = re.compile(r"\.[a-z-]{2,20}(?=/)")
_ABSENT = (404, 410)


class NoPaperError(DocumentError):
    """Asking again would not change that."""


class Pace:
    """Keeps a service's requests some seconds apart, within this process."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._last: float | None = None

    def wait(self) -> None:
        if self._last is not None and (left := self._last + self.seconds - time.monotonic()) > 0:
            time.sleep(left)
        self._last = time.monotonic()


PACE = Pace(3)
"""The rate in arXiv's terms of use."""


def paper_named(text: str) -> str | None:
    """The id in `arxiv:ID` or an abstract's URL. The subject class of `math.GT/0309136` is no part of it."""
    if page := _ABSTRACT_PAGE.match(text):
        written = page[1]
    elif text.lower().startswith(SCHEME):
        written = text[len(SCHEME) :]
    else:
        return None
    return _SUBJECT_CLASS.sub("", written.strip().strip("/").lower())


def location_of(paper: str) -> str:
    return f"{SCHEME}/{paper}"


def _is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024] and b"ustar" not in content[257:262]


def _is_latex_paper(source: bytes) -> bool:
    """A source may also be PostScript, a notice of withdrawal, or a few lines that only wrap a PDF."""
    only_wraps = b"\\includepdf" in source and b"\\section" not in source
    return (b"\\documentclass" in source or b"\\documentstyle" in source) and not only_wraps


def _source(url: str) -> bytes | None:
    from kg.fetch.download import download, gunzipped

    try:
        content = download(url, pause=PACE.wait).body
    except StatusError as error:
        if error.status in (403, *_ABSENT):  # With 403, the authors keep the source private.
            return None
        raise
    unpacked = gunzipped(content) if content.startswith(b"\x1f\x8b") else content
    return content if _is_pdf(content) or _is_latex_paper(unpacked) else None


def _pdf(url: str) -> bytes:
    from kg.fetch.download import download

    try:
        content = download(url, pause=PACE.wait).body
    except StatusError as error:
        if error.status in _ABSENT:
            raise NoPaperError("arXiv has no such paper or version, or it is withdrawn") from None
        raise
    if not _is_pdf(content):
        raise DocumentError("arXiv gives no LaTeX source, and a page in place of the PDF: try later")
    return content


def fetch(paper: str) -> Fetched:
    if not _ID.fullmatch(paper):
        raise NoPaperError("not an arXiv id, such as 2205.11916, 2205.11916v2 or cs/0112017")
    address = (os.environ.get("KG_ARXIV_URL") or ADDRESS).rstrip("/")
    return Fetched(location_of(paper), _source(f"{address}/e-print/{paper}") or _pdf(f"{address}/pdf/{paper}"))
