"""What the pages and the endpoint share: one store, and the processes that run users' queries on it."""

from kg.arguments import StrPath
from kg.errors import StoreError
from kg.graph import Graph, open_store
from kg.web.limits import DEFAULT_LIMITS, Limits
from kg.web.sparql.pool import QueryPool


class Site:
    def __init__(
        self, store: StrPath | None = None, limits: Limits = DEFAULT_LIMITS, endpoint: str | None = None
    ) -> None:
        self.store = open_store(store, endpoint)
        self.graph = Graph(self.store)
        """For any thread. All read one snapshot, so no idle thread holds an old one."""
        self._is_local = endpoint is None
        self.limits = limits
        self.queries = QueryPool((self.store.path if self._is_local else None, endpoint), limits)

    def catch_up(self) -> None:
        """Let go of a generation that is no longer current, so that the next write can delete it."""
        if self._is_local:
            try:
                self.store.current()
            except StoreError:
                self.store.close()

    def close(self) -> None:
        self.queries.close()
        self.store.close()
