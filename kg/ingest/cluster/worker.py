"""What a worker does: bytes in, records out. It opens none of the caller's files, and must have the caller's kg."""

import faulthandler
import hashlib
import pickle
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, entry_points, version
from pathlib import Path

from kg.errors import DocumentError, KgError, UnrecognisedDocumentError
from kg.ingest.documents import CompanionKey, DocumentInfo, run_extractor
from kg.ingest.time_limit import overdue
from kg.resources import ONTOLOGY

Fingerprint = Mapping[str, str]

PYTHON = "{}.{}".format(*sys.version_info)
_PACKAGE = Path(__file__).resolve().parents[2]
_READERS = (
    "bibtexparser",
    "defusedxml",
    "ijson",
    "markdown-it-py",
    "openpyxl",
    "pylatexenc",
    "pypdfium2",
    "pyyaml",
    "selectolax",
)

# PDFium is not thread-safe, a plug-in need not be, and threads would gain nothing under the GIL.
_ONE_AT_A_TIME = threading.Lock()


@cache
def _digest(folder: Path, *patterns: str) -> str:
    """Taken once: a process goes on with the code that it has loaded, whatever is installed later."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file()):
        digest.update(path.relative_to(folder).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:
        return "none"


def fingerprint() -> Fingerprint:
    """All that decides how a document is read. A worker must have the same as the caller."""
    plug_ins = sorted(
        f"{entry.name} {entry.dist.version if entry.dist else ''}" for entry in entry_points(group="kg.extractors")
    )
    return {
        "kg's code": _digest(_PACKAGE, "**/*.py"),
        "kg's registries": _digest(ONTOLOGY, "*.tsv", "*.ttl"),
        "extractor plug-ins": ", ".join(plug_ins) or "none",
        **{library: _version(library) for library in _READERS},
    }


_own_fingerprint = cache(fingerprint)


def _difference(callers: Fingerprint, workers: Fingerprint) -> str:
    return "; ".join(
        f"{name}: {workers.get(name, 'none')} there, {own} here"
        for name, own in callers.items()
        if workers.get(name) != own
    )


@dataclass(frozen=True, slots=True)
class Request:
    info: DocumentInfo
    content: bytes
    companions: Mapping[CompanionKey, bytes | KgError | None]
    """Those that the caller has looked for so far. Any other is taken to be missing."""
    seconds: float
    token: str
    """Unique to this request."""


@dataclass(frozen=True, slots=True)
class Response:
    found: bytes | KgError
    """The kind and the extraction. They wait their turn pickled, which takes far less memory."""
    asked: Sequence[CompanionKey] = ()
    """`found` holds only if each of these that the request did not speak of is indeed missing."""


def portable(error: KgError) -> KgError:
    """The same message in a class that is sure to pickle, as one with its own arguments is not."""
    kinds = (UnrecognisedDocumentError, DocumentError, KgError)
    return next(kind for kind in kinds if isinstance(error, kind))(str(error))


@contextmanager
def _watchdog(request: Request) -> Iterator[None]:
    """A task's thread cannot be interrupted, so the worker ends. Its last words spare the next one the same wait."""
    last_words = Path(tempfile.gettempdir(), f"kg-overdue-{request.token}")
    try:
        with last_words.open("ab") as file:
            if file.tell():
                raise overdue(request.seconds)
            faulthandler.dump_traceback_later(request.seconds, exit=True, file=file)
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()
    finally:
        last_words.unlink(missing_ok=True)


def _respond(request: Request) -> bytes:
    asked: dict[CompanionKey, None] = {}

    def beside(path: str, levels_up: int) -> bytes | None:
        asked[path, levels_up] = None
        if isinstance(found := request.companions.get((path, levels_up)), KgError):
            raise found
        return found

    found: bytes | KgError
    try:
        with _ONE_AT_A_TIME, _watchdog(request):
            found = pickle.dumps(run_extractor(request.info.document(request.content, beside)))
    except KgError as error:
        found = portable(error)
    except Exception as error:  # A plug-in can put anything in a record.
        found = DocumentError(f"what was read cannot be sent back from the worker ({error})")
    return pickle.dumps(Response(found, tuple(asked)))


def work(callers: Fingerprint, requests: Sequence[bytes]) -> list[bytes] | str:
    """A response to each request, or why this worker must not be used. Every release keeps this signature."""
    if differs := _difference(callers, _own_fingerprint()):
        return f"has a different kg ({differs})"
    return [_respond(pickle.loads(request)) for request in requests]
