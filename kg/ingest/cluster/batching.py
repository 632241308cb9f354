"""The caller's side: documents go to the workers in batches, and come back in order."""

import pickle
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count

from kg.errors import DocumentError, KgError
from kg.ingest.cluster import Cluster, LocalWorkers, RemoteWorkers
from kg.ingest.cluster.dask_process import Batch, DaskProcess
from kg.ingest.cluster.worker import Request, Response, portable
from kg.ingest.documents import CompanionKey, ExtractedDocument, PendingDocument
from kg.ingest.time_limit import seconds_for

DOCUMENTS_PER_WORKER = 256
BYTES_PER_WORKER = 16 << 20
MOST_BYTES = 512 << 20
# A task costs Dask some milliseconds, which is more than a small file takes to read.
_DOCUMENTS_PER_BATCH = 64
_BYTES_PER_BATCH = 256 << 10
_FEWEST_BATCHES_PER_WORKER = 4

_KILLS_WORKERS = "each worker that was given it died, as happens when a reader crashes or memory runs out"


class ClusterRunner:
    """A `Runner` on a cluster, which lasts until `stack` closes."""

    def __init__(self, cluster: Cluster, stack: ExitStack) -> None:
        self._cluster, self._stack = cluster, stack
        self._numbers = count()
        # A wrong address is told before anything is fetched. Local workers wait for the number of documents.
        self._dask = DaskProcess(cluster, stack) if isinstance(cluster, RemoteWorkers) else None

    def __call__(self, documents: Iterable[PendingDocument], total: int) -> Iterator[Callable[[], ExtractedDocument]]:
        if not total:
            return
        if self._dask is None:
            assert isinstance(self._cluster, LocalWorkers)
            self._dask = DaskProcess(LocalWorkers(min(self._cluster.jobs, total)), self._stack)
        yield from _ReadAhead(self._dask, self._numbers, iter(documents), total)


class _RemoteDocument:
    """One document's way to a worker and back.

    A worker takes a companion that it was not sent to be missing, and reports all that it asked for. If they are
    missing indeed, its reading stands. Otherwise the document goes again with them: a round for each level of nesting.
    """

    def __init__(self, pending: PendingDocument) -> None:
        self._pending = pending
        self._content = b""
        self._companions: dict[CompanionKey, tuple[str, bytes] | KgError | None] = {}
        self._result: ExtractedDocument | Response | KgError | None = None
        self.size = 0
        """The bytes that it holds."""
        self.consulted: list[CompanionKey] = []
        """The files that told about it."""
        try:
            self._content = pending.read()
            self.size = len(self._content)
            # A dump needs no extractor, and sending its triples back would cost as much as parsing them.
            self._result = pending.as_dump(self._content)
        except KgError as error:
            self._result = error

    @property
    def is_done(self) -> bool:
        return self._result is not None

    def look_for(self, wanted: Iterable[CompanionKey]) -> bool:
        """Whether any that is new is other than missing."""
        new = [asked for asked in wanted if asked not in self._companions]
        for asked in new:
            try:
                self._companions[asked] = found = self._pending.companion(*asked)
                self.size += len(found[1]) if found else 0
            except KgError as error:
                self._companions[asked] = portable(error)
        return any(self._companions[asked] for asked in new)

    def request(self) -> bytes:
        known = {asked: found[1] if isinstance(found, tuple) else found for asked, found in self._companions.items()}
        seconds, token = seconds_for(len(self._content)), secrets.token_hex(16)
        return pickle.dumps(Request(self._pending.info, self._content, known, seconds, token))

    def take(self, answer: bytes | None) -> None:
        response: Response = pickle.loads(answer) if answer else Response(DocumentError(_KILLS_WORKERS))
        if not self.look_for(response.asked):
            self._result = response
            self.size += len(answer or b"")
            self.consulted = [asked for asked in response.asked if asked[1] and self._companions[asked]]

    def extracted(self) -> ExtractedDocument:
        result = self._result
        assert result is not None
        if isinstance(result, ExtractedDocument):
            return result
        if isinstance(result, KgError):
            raise result
        if isinstance(result.found, KgError):
            raise result.found
        used = {asked: found for asked in result.asked if isinstance(found := self._companions[asked], tuple)}
        kind, extraction = pickle.loads(result.found)
        return self._pending.as_extracted(self._content, kind, extraction, used)


class _ReadAhead:
    """Keeps the workers a bounded way ahead of the store, and hands the documents over in order."""

    def __init__(
        self, dask: DaskProcess, numbers: Iterator[int], documents: Iterator[PendingDocument], total: int
    ) -> None:
        self._dask, self._numbers, self._documents, self._total = dask, numbers, documents, total
        self._held: deque[_RemoteDocument] = deque()
        self._bytes = 0
        self._unsent: list[_RemoteDocument] = []
        self._unsent_bytes = 0
        self._sent: dict[int, list[_RemoteDocument]] = {}
        self._answered: dict[_RemoteDocument, bytes | None] = {}
        self._usual: list[CompanionKey] = []
        """What the last such document consulted. Thousands of its kind may follow, and each is spared a round."""

    def __iter__(self) -> Iterator[Callable[[], ExtractedDocument]]:
        while True:
            while self._dask.has_message():
                self._receive()
            self._take_responses()
            self._fill()
            if not self._held:
                return
            yield partial(self._wait_for, self._held[0])
            self._finish(self._held[0])
            self._bytes -= self._held.popleft().size

    @property
    def _most_bytes(self) -> int:
        return min(BYTES_PER_WORKER * self._dask.workers, MOST_BYTES)

    def _has_room(self) -> bool:
        return len(self._held) < DOCUMENTS_PER_WORKER * self._dask.workers and self._bytes < self._most_bytes

    def _fill(self) -> None:
        while self._has_room() and (pending := next(self._documents, None)):
            document = _RemoteDocument(pending)
            if not document.is_done:
                document.look_for(self._usual)
                self._queue(document)
            self._held.append(document)
            self._bytes += document.size
        if self._has_room():
            self._send()

    def _queue(self, document: _RemoteDocument) -> None:
        if self._unsent_bytes + document.size > _BYTES_PER_BATCH:
            self._send()
        self._unsent.append(document)
        self._unsent_bytes += document.size
        share = self._total // (_FEWEST_BATCHES_PER_WORKER * self._dask.workers)
        if len(self._unsent) >= min(_DOCUMENTS_PER_BATCH, share) or self._unsent_bytes >= _BYTES_PER_BATCH:
            self._send()

    def _send(self) -> None:
        if self._unsent:
            number = next(self._numbers)
            self._dask.send(Batch(number, [document.request() for document in self._unsent]))
            self._sent[number], self._unsent, self._unsent_bytes = self._unsent, [], 0

    def _receive(self) -> None:
        # An earlier call may have left a batch behind that it did not need.
        if (answer := self._dask.receive()) and (documents := self._sent.pop(answer.number, None)):
            self._answered.update(zip(documents, answer.responses, strict=True))

    def _take(self, document: _RemoteDocument) -> None:
        before = document.size
        document.take(self._answered.pop(document))
        self._bytes += document.size - before
        self._usual = document.consulted or self._usual
        if not document.is_done:
            self._queue(document)

    def _take_responses(self) -> None:
        """A response may call for companions. Those too have a limit, past which only the next document gets any."""
        if self._held and self._held[0] in self._answered:
            self._take(self._held[0])
        while self._answered and self._bytes < 2 * self._most_bytes:
            self._take(next(iter(self._answered)))

    def _finish(self, document: _RemoteDocument) -> None:
        while not document.is_done:
            self._send()
            self._receive()
            self._take_responses()

    def _wait_for(self, document: _RemoteDocument) -> ExtractedDocument:
        self._finish(document)
        return document.extracted()
