"""One write to the store: it happens whole, at the catalogue's commit, or not at all."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from tempfile import SpooledTemporaryFile

from kg.errors import StoreError, StoreNotFoundError
from kg.rdf.nodes import Entry, Node
from kg.rdf.terms import Triple, instance
from kg.rdf.user import USER, USER_LABEL, USER_TRIPLES, user_nodes
from kg.resolve.corrections import Decision, format_of
from kg.resolve.naming import Naming
from kg.store.catalogue import READER, Catalogue, Location, read_catalogue, write_catalogue
from kg.store.folder import Folder, sha256_of, sync
from kg.store.generations import CURRENT, delete_unused, reporting_damage
from kg.store.loader import CHUNK_BYTES, Loader
from kg.store.protocols import Quads
from kg.store.quads import of_other_sources, source_lines


class _Originals:
    """The copies of documents that one change adds or lets go. A new one counts once the catalogue is committed."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._written: set[str] = set()
        self._let_go: set[str] = set()

    def keep(self, content: bytes) -> str:
        sha256 = sha256_of(content)
        original = self._folder.original(sha256)
        if not original.exists() or original.read_bytes() != content:
            original.parent.mkdir(parents=True, exist_ok=True)
            self._written.add(sha256)
            original.write_bytes(content)
        return sha256

    def let_go(self, digests: Iterable[str]) -> None:
        self._let_go.update(digests)

    def sync(self) -> None:
        files = [self._folder.original(sha256) for sha256 in self._written]
        for path in (*files, *{file.parent for file in files}, *{file.parent.parent for file in files}):
            sync(path)

    def delete_unneeded(self, catalogue: Catalogue) -> None:
        for sha256 in self._written | self._let_go:
            if not catalogue.needs_original(sha256):
                self._folder.original(sha256).unlink(missing_ok=True)


def _delete_orphans(folder: Folder, catalogue: Catalogue) -> None:
    """What a writer that was killed had copied. This looks at every original."""
    for path in folder.originals.glob("??/*"):
        if not catalogue.needs_original(path.name):
            path.unlink()


class Change:
    def __init__(self, folder: Folder, catalogue: Catalogue, originals: _Originals, *, from_nothing: bool) -> None:
        self.catalogue = catalogue
        self.folder = folder
        self.moved: set[str] = set()
        """The sources that gained or lost a location."""
        self.format = 1
        """The oldest that can hold what is written."""
        self.compact = False
        """Whether the graph is compacted however little this change loads."""
        self.outdated = catalogue.read_by_older_kg()
        """As the change begins."""
        self._originals = originals
        self._base = None if from_nothing else catalogue.state(CURRENT)
        self._loader = Loader(folder, self._base)
        self._loaded: set[str] = set()
        if from_nothing:
            catalogue.drop_triples_digests()

    def place(self, location: Location, content: bytes, companions: Mapping[str, bytes]) -> None:
        """Record that the location holds this source."""
        self._originals.keep(content)
        kept = {path: self._originals.keep(companion) for path, companion in companions.items()}
        before = self.catalogue.at(location.location)
        if before != location:
            if before:
                self.vacate(before)
            self.catalogue.put(location, kept)
            self.moved.add(location.source)

    def vacate(self, location: Location) -> None:
        """Forget a location. Its source goes too, unless another location holds it."""
        self._originals.let_go([location.sha256, *self.catalogue.companions(location.location).values()])
        self.catalogue.drop(location)
        self.moved.add(location.source)

    def set_decisions(self, decisions: Sequence[Decision]) -> None:
        """Replace the user's corrections. The sources that they touch must be described again."""
        self.catalogue.set_decisions(decisions)
        self.format = max([self.format, *map(format_of, decisions)])
        self.moved.add(USER)
        if decisions:
            self.describe(USER, USER_TRIPLES, user_nodes(decisions, Naming(decisions)), ())

    def _label(self, source: str) -> str | None:
        """None for a source that is no longer in the store."""
        if source == USER:
            return USER_LABEL if self.catalogue.decisions() else None
        names = [location.name for location in self.catalogue.of_source(source)]
        return min(names) if names else next((name for _, name in self.catalogue.dumps_holding(source)), None)

    def describe(self, source: str, own: Iterable[Triple], nodes: Iterable[Node], entries: Iterable[Entry]) -> None:
        """Give a source's triples. They replace those in the graph, if they differ, and any given before."""
        iri, digest = instance("source", source), hashlib.sha256()
        named: set[str] = set()

        def pieces() -> Iterator[bytes]:
            for text in source_lines(iri, own, nodes, entries, named):
                piece = text.encode()
                digest.update(piece)
                yield piece

        if in_graph := self.catalogue.triples_digest(source):
            with SpooledTemporaryFile(CHUNK_BYTES, dir=str(self.folder.path)) as held:
                for piece in pieces():
                    held.write(piece)
                if READER + digest.hexdigest() == in_graph:
                    return
                held.seek(0)
                self._loader.delete(iri)
                self._loader.add(iri, held)
        else:
            self._loader.add(iri, pieces())
        self._loader.named |= named
        self._loaded.add(source)
        self.catalogue.set_triples_digest(source, READER + digest.hexdigest())

    def forget(self, source: str) -> None:
        """Take a source's triples out of the graph, ahead of all that is described later."""
        self._loader.delete(instance("source", source))
        self.catalogue.drop_triples_digest(source)

    def so_far(self) -> Quads:
        """The graph as it would be committed now, but for its labels and for what has lost its last location."""
        return self._loader.so_far()

    def taken(self, entries: Iterable[str], source: str) -> set[str]:
        """Those of the IRIs that are by now entries of another source."""
        return of_other_sources(self._loader.so_far(), entries, instance("source", source))

    def commit(self) -> None:
        touched = self.moved | self._loaded
        if self._base and not (touched or self.compact):
            return self._originals.sync()
        labels = {}
        for source in touched:
            if (label := self._label(source)) is None:
                self.forget(source)
            else:
                labels[instance("source", source)] = label
        self.catalogue.set_state(CURRENT, self._loader.finish(labels, self._originals.sync, compact=self.compact))
        self.catalogue.identity()
        self.folder.require_format(self.format)
        return self.catalogue.commit()

    def close(self) -> None:
        self._loader.close()


@contextmanager
def _tidied(folder: Folder) -> Iterator[_Originals]:
    """Delete what the committed state does not need, whether or not the write became part of it."""
    # A lost catalogue raises here: beside a new one, all that the store holds would look unneeded.
    with suppress(StoreNotFoundError), read_catalogue(folder) as catalogue:
        if folder.unfinished.exists():
            delete_unused(folder, catalogue.state(CURRENT))
            _delete_orphans(folder, catalogue)
    folder.unfinished.touch()
    originals = _Originals(folder)
    try:
        yield originals
    finally:
        # What is left now, the next write deletes.
        with suppress(OSError, sqlite3.Error), write_catalogue(folder) as catalogue:
            delete_unused(folder, catalogue.state(CURRENT))
            originals.delete_unneeded(catalogue)
            folder.unfinished.unlink()


@contextmanager
def changing(folder: Folder, on_wait: Callable[[], None], *, from_nothing: bool = False) -> Iterator[Change]:
    """Commit when the block ends, unless it raises. `from_nothing` starts with an empty graph."""
    try:
        with (
            reporting_damage(folder),
            folder.locked(on_wait),
            _tidied(folder) as originals,
            write_catalogue(folder) as catalogue,
            closing(Change(folder, catalogue, originals, from_nothing=from_nothing)) as change,
        ):
            yield change
            change.commit()
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise StoreError(f"The store at {folder.path} cannot be written: {cause}. It is as it was.") from error
