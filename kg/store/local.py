"""A store in a folder, for reading."""

import threading
from collections.abc import Callable
from pathlib import Path

from kg.rdf.terms import PREFIXES
from kg.read.text import decode
from kg.resolve.corrections import Decision
from kg.resolve.naming import Naming
from kg.store.catalogue import Catalogue, Location, read_catalogue
from kg.store.folder import Folder
from kg.store.generations import CURRENT, Snapshot, open_current, reporting_damage
from kg.store.protocols import GraphState, T

# So that the threads of a server open a new generation once, and not once each.
_OPENING = threading.Lock()


class LocalStore:
    def __init__(self, path: Path) -> None:
        self.path, self.shown = path, str(path)
        self._folder = Folder(path)
        self._snapshot: Snapshot | None = None

    def folder(self) -> Folder:
        return self._folder

    def graph_with(self, read: Callable[[Catalogue], T]) -> tuple[Snapshot, T]:
        """The graph, and what is read from the catalogue of the same state, though a writer may commit between them."""
        while True:
            with _OPENING:
                self._snapshot = snapshot = open_current(self._folder, self._snapshot)
            with read_catalogue(self._folder) as catalogue:
                found = read(catalogue)
                if catalogue.state(CURRENT) == snapshot.version:
                    return snapshot, found

    def current(self) -> tuple[GraphState, Naming]:
        return self.graph_with(lambda catalogue: Naming(catalogue.decisions()))

    def version(self) -> str | None:
        with read_catalogue(self._folder) as catalogue:
            return catalogue.state(CURRENT)

    def consistently(self, question: Callable[[], T]) -> T:
        """A snapshot never changes, so a question is asked once."""
        with reporting_damage(self._folder):
            return question()

    def decisions(self) -> list[Decision]:
        with read_catalogue(self._folder) as catalogue:
            return catalogue.decisions()

    def places(self, *, held_too: bool = False) -> list[Location]:
        with read_catalogue(self._folder) as catalogue:
            return catalogue.all_with_held() if held_too else catalogue.all()

    def original(self, source: str, part: str | None) -> tuple[str, str | None] | None:
        with read_catalogue(self._folder) as catalogue:
            for place in catalogue.of_source(source.removeprefix(PREFIXES["source"])):
                kept = catalogue.companions(place.location)
                sha256 = kept.get(part) or kept.get(part.removesuffix(".tex")) if part else place.sha256
                path = self._folder.original(sha256) if sha256 else None
                if not (path and path.exists()):
                    return place.location, None
                decoded = decode(path.read_bytes(), place.encoding)
                return place.location, decoded.text if decoded else ""
        return None

    def close(self) -> None:
        self._snapshot = None
