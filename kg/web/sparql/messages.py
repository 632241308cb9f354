"""What the server and a query's process send each other."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from kg.errors import QueryError
from kg.store.protocols import StoreReader

JSON_RESULTS = "application/sparql-results+json"

Kind = Literal["select", "ask", "graph"]
Task = Callable[[StoreReader], str]
"""Other reading of the store, under the limits of a query. It is sent by pickling."""


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    accept: str | None = None
    """An Accept header. Without it, rows come in SPARQL's JSON and a graph in Turtle."""
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """Always whole. `columns`, `rows` and `boolean` read an answer in SPARQL's JSON, which is the default."""

    kind: Kind
    media_type: str
    body: bytes

    @property
    def columns(self) -> list[str]:
        return list(json.loads(self.body)["head"]["vars"])

    @property
    def rows(self) -> list[dict[str, dict[str, str]]]:
        """Each bound variable has a `type` (uri, literal or bnode) and a `value`."""
        return list(json.loads(self.body)["results"]["bindings"])

    @property
    def boolean(self) -> bool:
        return bool(json.loads(self.body)["boolean"])


class NotAnsweredError(QueryError):
    """A query is malformed, refused or stopped. The status is HTTP's, and the line that of a syntax error."""

    def __init__(self, message: str, status: int = 400, line: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.line = line
