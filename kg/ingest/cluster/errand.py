"""One document's way to a worker and back.

A worker takes a companion that it was not sent to be missing, and reports all that it asked for. If they are missing
indeed, its reading stands. Otherwise the document goes again with them: a round for each level of nesting.
"""

import pickle
from collections.abc import Iterable

from kg.errors import DocumentError, KgError
from kg.ingest.cluster.worker import Parcel, Report, portable
from kg.ingest.extracted import Asked, Extracted, Unread

_DEADLY = "each worker that was given it died, as happens when a reader crashes or memory runs out"


class Errand:
    def __init__(self, unread: Unread) -> None:
        self._unread = unread
        self._content = b""
        self._companions: dict[Asked, tuple[str, bytes] | KgError | None] = {}
        self._outcome: Extracted | Report | KgError | None = None
        self.size = 0
        """The bytes that it holds."""
        self.consulted: list[Asked] = []
        """The files that told about it."""
        try:
            self._content = unread.read()
            self.size = len(self._content)
            # A dump needs no extractor, and sending its triples back would cost as much as parsing them.
            self._outcome = unread.as_dump(self._content)
        except KgError as error:
            self._outcome = error

    @property
    def is_done(self) -> bool:
        return self._outcome is not None

    def look_for(self, wanted: Iterable[Asked]) -> bool:
        """Whether any that is new is other than missing."""
        new = [asked for asked in wanted if asked not in self._companions]
        for asked in new:
            try:
                self._companions[asked] = found = self._unread.companion(*asked)
                self.size += len(found[1]) if found else 0
            except KgError as error:
                self._companions[asked] = portable(error)
        return any(self._companions[asked] for asked in new)

    def parcel(self) -> bytes:
        known = {asked: found[1] if isinstance(found, tuple) else found for asked, found in self._companions.items()}
        return pickle.dumps(Parcel(self._unread.label, self._content, known))

    def take(self, reported: bytes | None) -> None:
        report: Report = pickle.loads(reported) if reported else Report(DocumentError(_DEADLY))
        if not self.look_for(report.asked):
            self._outcome = report
            self.size += len(reported or b"")
            self.consulted = [asked for asked in report.asked if asked[1] and self._companions[asked]]

    def extracted(self) -> Extracted:
        outcome = self._outcome
        assert outcome is not None
        if isinstance(outcome, Extracted):
            return outcome
        if isinstance(outcome, KgError):
            raise outcome
        if isinstance(outcome.found, KgError):
            raise outcome.found
        used = {asked: found for asked in outcome.asked if isinstance(found := self._companions[asked], tuple)}
        kind, extraction = pickle.loads(outcome.found)
        return self._unread.as_extracted(self._content, kind, extraction, used)
