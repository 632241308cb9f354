"""What a question may ask of a store and of its graph, whether they are in a folder or on a SPARQL server."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar, runtime_checkable

from pyoxigraph import (
    BlankNode,
    DefaultGraph,
    Literal,
    NamedNode,
    Quad,
    QueryBoolean,
    QuerySolutions,
    QueryTriples,
    Store,
)

from kg.resolve.corrections import Decision
from kg.resolve.naming import Naming
from kg.store.catalogue import Location
from kg.store.folder import Folder

T = TypeVar("T")
Term = NamedNode | Literal
Answer = QuerySolutions | QueryBoolean | QueryTriples
GraphName = NamedNode | BlankNode | DefaultGraph


class Quads(Protocol):
    def quads_for_pattern(
        self,
        subject: NamedNode | None,
        predicate: NamedNode | None,
        term: Term | None,
        graph: GraphName | None = None,
        /,
    ) -> Iterator[Quad]: ...


class GraphState(Quads, Protocol):
    """One state of the graph. It never changes."""

    version: str

    def whole(self) -> Store:
        """For work on the whole graph. A server's is downloaded."""

    def named_query(self, name: str, text: str, arguments: Mapping[str, Sequence[Term]]) -> Answer:
        """A query of `queries/`, whose text has the arguments filled in."""

    def users_query(self, text: str, prefixes: Mapping[str, str], bound: Mapping[str, Term]) -> Answer | None:
        """None for a query that is to be run on `whole()`."""


@runtime_checkable
class StoreReader(Protocol):
    """Any thread may use it."""

    shown: str
    """Its folder or its address, without a password."""
    path: Path
    """Where caches may be kept."""

    def folder(self) -> Folder:
        """For a write. A server has none, and raises."""

    def current(self) -> tuple[GraphState, Naming]:
        """The newest state, and what names mean in it."""

    def version(self) -> str | None: ...

    def consistently(self, question: Callable[[], T]) -> T:
        """All that the question reads is from one state."""

    def decisions(self) -> list[Decision]: ...

    def places(self, *, held_too: bool = False) -> list[Location]: ...

    def original(self, source: str, part: str | None) -> tuple[str, str | None] | None:
        """Where a source came from, and its text or that of a file that it includes, if that file is at hand."""

    def close(self) -> None: ...
