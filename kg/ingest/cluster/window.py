"""Keep the workers a bounded way ahead of the landing, and hand their readings over in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count

from kg.ingest.cluster.errand import Errand
from kg.ingest.cluster.link import Link
from kg.ingest.cluster.messages import Batch
from kg.ingest.cluster.request import Cluster, Local, Remote
from kg.ingest.extracted import Asked, Extracted, Unread

DOCUMENTS_PER_WORKER = 256
BYTES_PER_WORKER = 16 << 20
MOST_BYTES = 512 << 20
# A task costs Dask some milliseconds, which is more than a small file takes to read.
_DOCUMENTS_PER_BATCH = 64
_BYTES_PER_BATCH = 256 << 10
_FEWEST_BATCHES_PER_WORKER = 4


class Workers:
    """A `Reader` on a cluster, which lasts until `stack` closes."""

    def __init__(self, cluster: Cluster, stack: ExitStack) -> None:
        self._cluster, self._stack = cluster, stack
        self._numbers = count()
        # A wrong address is told before anything is fetched. Local workers wait for the number of documents.
        self._link = Link(cluster, stack) if isinstance(cluster, Remote) else None

    def __call__(self, documents: Iterable[Unread], total: int) -> Iterator[Callable[[], Extracted]]:
        if not total:
            return
        if self._link is None:
            assert isinstance(self._cluster, Local)
            self._link = Link(Local(min(self._cluster.jobs, total)), self._stack)
        yield from _Window(self._link, self._numbers, iter(documents), total)


class _Window:
    def __init__(self, link: Link, numbers: Iterator[int], documents: Iterator[Unread], total: int) -> None:
        self._link, self._numbers, self._documents, self._total = link, numbers, documents, total
        self._errands: deque[Errand] = deque()
        self._bytes = 0
        self._unsent: list[Errand] = []
        self._unsent_bytes = 0
        self._sent: dict[int, list[Errand]] = {}
        self._reported: dict[Errand, bytes | None] = {}
        self._usual: list[Asked] = []
        """What the last such document consulted. Thousands of its kind may follow, and each is spared a round."""

    def __iter__(self) -> Iterator[Callable[[], Extracted]]:
        while True:
            while self._link.has_news():
                self._receive()
            self._take_reports()
            self._fill()
            if not self._errands:
                return
            yield partial(self._wait_for, self._errands[0])
            self._finish(self._errands[0])
            self._bytes -= self._errands.popleft().size

    @property
    def _most_bytes(self) -> int:
        return min(BYTES_PER_WORKER * self._link.workers, MOST_BYTES)

    def _has_room(self) -> bool:
        return len(self._errands) < DOCUMENTS_PER_WORKER * self._link.workers and self._bytes < self._most_bytes

    def _fill(self) -> None:
        while self._has_room() and (unread := next(self._documents, None)):
            errand = Errand(unread)
            if not errand.is_done:
                errand.look_for(self._usual)
                self._queue(errand)
            self._errands.append(errand)
            self._bytes += errand.size
        if self._has_room():
            self._send()

    def _queue(self, errand: Errand) -> None:
        if self._unsent_bytes + errand.size > _BYTES_PER_BATCH:
            self._send()
        self._unsent.append(errand)
        self._unsent_bytes += errand.size
        share = self._total // (_FEWEST_BATCHES_PER_WORKER * self._link.workers)
        if len(self._unsent) >= min(_DOCUMENTS_PER_BATCH, share) or self._unsent_bytes >= _BYTES_PER_BATCH:
            self._send()

    def _send(self) -> None:
        if self._unsent:
            number = next(self._numbers)
            self._link.send(Batch(number, [errand.parcel() for errand in self._unsent]))
            self._sent[number], self._unsent, self._unsent_bytes = self._unsent, [], 0

    def _receive(self) -> None:
        # An earlier window may have left a batch behind that it did not need.
        if (answer := self._link.receive()) and (errands := self._sent.pop(answer.number, None)):
            self._reported.update(zip(errands, answer.reports, strict=True))

    def _take(self, errand: Errand) -> None:
        before = errand.size
        errand.take(self._reported.pop(errand))
        self._bytes += errand.size - before
        self._usual = errand.consulted or self._usual
        if not errand.is_done:
            self._queue(errand)

    def _take_reports(self) -> None:
        """A report may call for companions. Those too have a limit, past which only the next document gets its own."""
        if self._errands and self._errands[0] in self._reported:
            self._take(self._errands[0])
        while self._reported and self._bytes < 2 * self._most_bytes:
            self._take(next(iter(self._reported)))

    def _finish(self, errand: Errand) -> None:
        while not errand.is_done:
            self._send()
            self._receive()
            self._take_reports()

    def _wait_for(self, errand: Errand) -> Extracted:
        self._finish(errand)
        return errand.extracted()
