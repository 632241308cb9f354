"""What a worker does: bytes in, records out. It opens none of the caller's files."""

import pickle
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from kg.errors import DocumentError, KgError, UnrecognisedDocumentError
from kg.ingest.cluster.fingerprint import Fingerprint, difference, fingerprint
from kg.ingest.extracted import Asked, Label, run_extractor

# PDFium is not thread-safe, a plug-in need not be, and threads would gain nothing under the GIL.
_ONE_AT_A_TIME = threading.Lock()
_own_fingerprint = cache(fingerprint)


@dataclass(frozen=True, slots=True)
class Parcel:
    label: Label
    content: bytes
    companions: Mapping[Asked, bytes | KgError | None]
    """Those that the caller has looked for so far. Any other is taken to be missing."""


@dataclass(frozen=True, slots=True)
class Report:
    found: bytes | KgError
    """The kind and the extraction. They wait their turn pickled, which takes far less memory."""
    asked: Sequence[Asked] = ()
    """`found` holds only if each of these that the parcel did not speak of is indeed missing."""


def portable(error: KgError) -> KgError:
    """The same message in a class that is sure to pickle, as one with its own arguments is not."""
    kinds = (UnrecognisedDocumentError, DocumentError, KgError)
    return next(kind for kind in kinds if isinstance(error, kind))(str(error))


def _report(parcel: Parcel) -> bytes:
    asked: dict[Asked, None] = {}

    def beside(path: str, levels_up: int) -> bytes | None:
        asked[path, levels_up] = None
        if isinstance(found := parcel.companions.get((path, levels_up)), KgError):
            raise found
        return found

    found: bytes | KgError
    try:
        with _ONE_AT_A_TIME:
            found = pickle.dumps(run_extractor(parcel.label.on(parcel.content, beside)))
    except KgError as error:
        found = portable(error)
    except Exception as error:  # A plug-in can put anything in a record.
        found = DocumentError(f"what was read cannot be sent back from the worker ({error})")
    return pickle.dumps(Report(found, tuple(asked)))


def work(callers: Fingerprint, parcels: Sequence[bytes]) -> list[bytes] | str:
    """A report for each parcel, or why this worker must not be used. Every release keeps this signature."""
    if differs := difference(callers, _own_fingerprint()):
        return f"has a different kg ({differs})"
    return [_report(pickle.loads(parcel)) for parcel in parcels]
