"""What the pages and the endpoint share: one store, and the processes that run users' queries on it."""

import threading
from collections.abc import Sequence

from kg.api.opened import StrPath
from kg.ask.engine import Engine
from kg.errors import StoreError
from kg.graph import Graph
from kg.web.answers import Answer, Question
from kg.web.limits import DEFAULT_LIMITS, Limits
from kg.web.query_pool import QueryPool


class _SharedGraph(Graph):
    """All threads read one snapshot, so a new generation is opened once, and no idle thread holds an old one."""

    def __init__(self, store: StrPath | None, endpoint: str | None) -> None:
        super().__init__(store, endpoint=endpoint)
        self.shown = self._origin.shown
        self._opening = threading.Lock()

    def _engine(self) -> Engine:
        with self._opening:
            return super()._engine()

    def catch_up(self) -> None:
        try:
            self._engine()
        except StoreError:
            self.close()


class Site:
    def __init__(
        self, store: StrPath | None = None, limits: Limits = DEFAULT_LIMITS, endpoint: str | None = None
    ) -> None:
        self._graph = _SharedGraph(store, endpoint)
        self._is_local = endpoint is None
        self.shown = self._graph.shown
        self.limits = limits
        self.path = self._graph.path
        self.queries = QueryPool((self.path if self._is_local else None, endpoint), limits)

    def graph(self) -> Graph:
        """For any thread. Each call of a method reads the store's newest state."""
        return self._graph

    def run_query(
        self,
        text: str,
        accept: str | None = None,
        *,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> Answer:
        """A user's SPARQL, in a child process. Blocks, and raises `NotAnsweredError`.

        `accept` is an Accept header. Without it, rows come in SPARQL's JSON and a graph in Turtle.
        """
        return self.queries.run(Question(text, accept, tuple(default_graphs), tuple(named_graphs)))

    def catch_up(self) -> None:
        """Let go of a generation that is no longer current, so that the next write can delete it."""
        if self._is_local:
            self._graph.catch_up()

    def close(self) -> None:
        self.queries.close()
        self._graph.close()
