"""Whole answers from a server that may cut them at a number of rows, and not say so."""

import json
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse

from kg.errors import EndpointError
from kg.fetch.http import Reply
from kg.store.remote.client import Client
from kg.store.remote.query_text import QueryText

Term = NamedNode | BlankNode | Literal
Row = tuple[Term | None, ...]

_FEWEST_PROBED = 64
_SORT_KEYS = 8  # Virtuoso sorts by 20 at most.


@dataclass(frozen=True, slots=True)
class Rows:
    variables: list[str]
    rows: list[Row]


def _term(binding: dict[str, Any] | None) -> Term | None:
    if binding is None:
        return None
    if binding["type"] == "uri":
        return NamedNode(binding["value"])
    if binding["type"] == "bnode":
        return BlankNode(binding["value"].encode().hex())
    if "datatype" in binding and "xml:lang" not in binding:
        return Literal(binding["value"], datatype=NamedNode(binding["datatype"]))
    return Literal(binding["value"], language=binding.get("xml:lang"))


def value(term: Term | None) -> str:
    return "" if term is None else term.value


def _table(reply: Reply) -> Rows:
    answer = json.loads(reply.body, strict=False)
    variables = answer["head"]["vars"]
    return Rows(variables, [tuple(_term(row.get(name)) for name in variables) for row in answer["results"]["bindings"]])


def _boolean(reply: Reply) -> bool:
    answer = json.loads(reply.body)
    return bool(answer["boolean"] if "boolean" in answer else answer["results"]["bindings"])


def _triples(reply: Reply) -> list[Triple]:
    return [quad.triple for quad in parse(reply.body, RdfFormat.TURTLE)]


def _tied_at_end(rows: list[Row]) -> int:
    """How many of the last rows have the same sort keys, and so may come in another order on the next page."""
    return len(list(takewhile(lambda row: row[:_SORT_KEYS] == rows[-1][:_SORT_KEYS], reversed(rows))))


class Server:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._most_seen = 0
        self._row_limit: int | None = None

    def _may_be_cut(self, rows: int) -> bool:
        """A cut answer has just as many rows as the server ever gives, so it is asked for more, made of nothing."""
        if rows and self._row_limit is None and rows >= self._most_seen:
            wanted = max(rows + 1 + rows // 4, _FEWEST_PROBED)
            digits = " ".join(f"VALUES ?d{place} {{ 0 1 2 3 4 5 6 7 8 9 }}" for place in range(len(str(wanted))))
            given = len(self.client.query(f"SELECT ?d0 {{ {digits} }} LIMIT {wanted}", "SELECT", _table).rows)
            self._most_seen, self._row_limit = given, given if given < wanted else None
        return self._row_limit is not None and rows >= self._row_limit

    def select(self, text: str, graph: str | None = None) -> Rows:
        table = self.client.query(text, "SELECT", _table, graph)
        if not self._may_be_cut(len(table.rows)):
            return table
        return replace(table, rows=self._in_pages(QueryText.of(text), table, graph))

    def _in_pages(self, query: QueryText, cut: Rows, graph: str | None) -> list[Row]:
        """Each page begins with the last rows of the one before, which shows that the order holds."""
        size, variables = len(cut.rows), [f"?{name}" for name in cut.variables]
        select = f"SELECT {' '.join(variables)}"
        sorted_here = f"{select} {{ {{ {query.body}\n}} }} ORDER BY {' '.join(variables[:_SORT_KEYS])}"
        ordered = query.body if query.is_ordered else sorted_here
        may_tie = not query.is_ordered and len(variables) > _SORT_KEYS
        rows: list[Row] = []
        while (again := _tied_at_end(rows) if may_tie else min(len(rows), 1)) < size:
            start = len(rows) - again
            paged = f"{select} {{ {{ {ordered}\n}} }} LIMIT {size} OFFSET {start}"
            page = self.client.query(query.prologue + paged, "SELECT", _table, graph).rows
            compared = _SORT_KEYS if may_tie else None
            if [row[:compared] for row in page[:again]] != [row[:compared] for row in rows[start:]]:
                break
            rows[start:] = page
            if len(rows) < size:
                break
            if len(page) < size:
                return rows
        raise self._cut(size, "and its pages do not fit together")

    def _cut(self, size: int, why: str) -> EndpointError:
        return EndpointError(
            f"{self.client.shown} cuts answers at {size:,} rows, {why}. Raise its limit, or ask for less."
        )

    def ask(self, text: str, graph: str | None = None) -> bool:
        return self.client.query(text, "ASK", _boolean, graph)

    def construct(self, text: str, graph: str | None = None) -> list[Triple] | None:
        """None if they may not be all."""
        triples = self.client.query(text, "CONSTRUCT", _triples, graph)
        return None if self._may_be_cut(len(triples)) else triples
