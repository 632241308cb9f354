"""Where a `Graph` reads from: here, a store's folder."""

from collections.abc import Callable
from typing import TypeVar

from kg.ask.engine import Engine
from kg.rdf.terms import PREFIXES
from kg.resolve.corrections import Decision
from kg.resolve.naming import Naming
from kg.store.catalogue import Location, read_catalogue
from kg.store.folder import Folder
from kg.store.generations import CURRENT, Snapshot, open_current, reading

T = TypeVar("T")


class Local:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.shown = str(folder.path)
        self._snapshot: Snapshot | None = None

    def close(self) -> None:
        self._snapshot = None

    def engine(self) -> Engine:
        while True:
            self._snapshot = snapshot = open_current(self.folder, self._snapshot)
            with read_catalogue(self.folder) as catalogue:
                decisions = catalogue.decisions()
                if catalogue.state(CURRENT) == snapshot.name:
                    return Engine(snapshot.graph, Naming(decisions), snapshot.name, snapshot)

    def steady(self, question: Callable[[], T]) -> T:
        """A snapshot never changes, so a question is asked once."""
        with reading(self.folder):
            return question()

    def generation(self) -> str | None:
        with read_catalogue(self.folder) as catalogue:
            return catalogue.state(CURRENT)

    def decisions(self) -> list[Decision]:
        with read_catalogue(self.folder) as catalogue:
            return catalogue.decisions()

    def places(self, *, held_too: bool = False) -> list[Location]:
        with read_catalogue(self.folder) as catalogue:
            return catalogue.all_with_held() if held_too else catalogue.all()

    def original(self, source: str, part: str | None) -> tuple[str, bytes | None] | None:
        with read_catalogue(self.folder) as catalogue:
            for place in catalogue.of_source(source.removeprefix(PREFIXES["source"])):
                kept = catalogue.companions(place.location)
                sha256 = kept.get(part) or kept.get(part.removesuffix(".tex")) if part else place.sha256
                path = self.folder.original(sha256) if sha256 else None
                return place.location, path.read_bytes() if path and path.exists() else None
        return None
