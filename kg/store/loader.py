"""The next generation of the graph, while it is written. The engine loads one chunk as Python makes the next."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from kg.store.alignment import align
from kg.store.compaction import wait_for_merges
from kg.store.folder import Folder, sync
from kg.store.generations import damaged, new_generation
from kg.store.quads import choose_labels, delete_source

CHUNK_BYTES = 48 << 20
"""The bulk loader needs about seven times its input in memory."""
_BULK_BYTES = 4 << 20
"""Below this, one transaction is quicker than the bulk loader."""
_MERGED_IN_TIME_BYTES = 4 << 20
"""The engine merges a smaller graph's files while the write is still at work."""


class Loader:
    """No generation is made until there is something to put into it."""

    def __init__(self, folder: Folder, base: str | None) -> None:
        self._folder, self._base = folder, base
        self._opened: tuple[Path, Store] | None = None
        self._thread = ThreadPoolExecutor(1, "kg-loader")
        self._running: Future[None] | None = None
        self._chunk = bytearray()
        self._in_chunk: set[str] = set()
        self._leaving: list[str] = []
        self._loaded_bytes = 0
        self.named: set[str] = set()
        """The things that gained or lost a name."""

    def add(self, source: str, quads: Iterable[bytes]) -> None:
        """Each piece is whole lines of N-Quads."""
        for piece in quads:
            self._chunk += piece
            self._in_chunk.add(source)
            if len(self._chunk) >= CHUNK_BYTES:
                self._ship()

    def delete(self, source: str) -> None:
        if source in self._in_chunk:
            self._ship()
        self._leaving.append(source)

    def _idle(self) -> tuple[Path, Store]:
        """The generation, once the engine has done what it was given. Its errors are raised here."""
        if self._running:
            running, self._running = self._running, None
            running.result()
        if self._opened is None:
            path = new_generation(self._folder, self._base)
            try:
                self._opened = path, Store(path)
            except RuntimeError as error:
                raise damaged(self._folder, error) from error
        return self._opened

    def _ship(self) -> None:
        _, graph = self._idle()
        while self._leaving:
            delete_source(graph, self._leaving.pop(), self.named)
        chunk = bytes(self._chunk)
        self._chunk.clear()
        self._in_chunk.clear()
        self._loaded_bytes += len(chunk)
        if len(chunk) > _BULK_BYTES:
            self._running = self._thread.submit(graph.bulk_load, chunk, RdfFormat.N_QUADS, lenient=True)
        else:
            graph.load(chunk, RdfFormat.N_QUADS, lenient=True)

    def so_far(self) -> Store:
        """The graph with all that has been added and deleted."""
        self._ship()
        return self._idle()[1]

    def finish(self, labels: Mapping[str, str], meanwhile: Callable[[], None], *, compact: bool = False) -> str:
        """Put the generation on disk. Returns its name. A large load compacts the whole graph.

        `labels` has the label of each source that was added or moved.
        """
        self._ship()
        meanwhile()
        path, graph = self._idle()
        tables = (self._folder.generations / self._base).glob("*.sst") if self._base else ()
        stored = sum(file.stat().st_size for file in tables)
        compact = compact or self._loaded_bytes > max(stored // 4, _BULK_BYTES)
        if compact:
            graph.flush()
            self._running = self._thread.submit(graph.optimize)
        choose_labels(graph, self.named, labels)
        align(graph, labels.keys())
        self._idle()
        graph.flush()
        if not compact and stored > _MERGED_IN_TIME_BYTES:
            wait_for_merges(path)
        del graph
        self.close()
        sync(path)
        sync(path.parent)
        return path.name

    def close(self) -> None:
        self._thread.shutdown()
        self._opened = self._running = None
