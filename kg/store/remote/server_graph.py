"""A server's graph, read as a local one is."""

import json
import re
import shutil
import tempfile
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from pyoxigraph import (
    BlankNode,
    DefaultGraph,
    Literal,
    NamedNode,
    Quad,
    QueryResultsFormat,
    Store,
    Variable,
    parse_query_results,
)

from kg.rdf.terms import ONTOLOGY
from kg.store.protocols import Answer, GraphName
from kg.store.quads import batches
from kg.store.remote import manifest
from kg.store.remote.manifest import HOLDING, MANIFEST, MASK, PushState, masked, unmasked
from kg.store.remote.nearby import REACH, nearby
from kg.store.remote.query_text import QueryText
from kg.store.remote.server import Row, Rows, Server, Term, value

_SUBJECTS_REMEMBERED = 4096
_SUBJECTS_PER_QUERY = 30
# Virtuoso has no booleans, and gives 0 and 1. Flags, as variables and as properties, are known by their names.
_FLAG = re.compile(r"(?:is|has)[A-Z]\w*|verified|mixedScales|fixesProtocol")
# A user's variable may have any name, and is a flag only as the object of such a property.
_FLAG_OBJECT = re.compile(rf"[:#](?:{_FLAG.pattern})>?\s+[?$](\w+)")
_TRUTHS = {Literal(0): Literal(False), Literal(1): Literal(True)}


def _binding(term: Term) -> dict[str, str]:
    if not isinstance(term, Literal):
        return {"type": "uri" if isinstance(term, NamedNode) else "bnode", "value": term.value}
    kind = {"xml:lang": term.language} if term.language else {"datatype": term.datatype.value}
    return {"type": "literal", "value": term.value, **kind}


def _solutions(table: Rows, flags: Collection[str]) -> Answer:
    bindings = [
        {
            name: _binding(_TRUTHS.get(term, term) if name in flags and isinstance(term, Literal) else term)
            for name, term in zip(table.variables, row, strict=True)
            if term is not None
        }
        for row in table.rows
    ]
    return _parsed({"head": {"vars": table.variables}, "results": {"bindings": bindings}})


def _parsed(results: object) -> Answer:
    return parse_query_results(json.dumps(results), QueryResultsFormat.JSON)


def _quad(row: Row, graph: NamedNode | None = None) -> Quad:
    subject, predicate, term = row
    assert isinstance(subject, NamedNode | BlankNode)
    assert term is not None
    link = unmasked(predicate)
    if isinstance(term, Literal) and _FLAG.fullmatch(link.value.removeprefix(ONTOLOGY)):
        term = _TRUTHS.get(term, term)
    return Quad(subject, link, term, graph)


class ServerGraph:
    """It remembers what it has read, so it serves one state of the server."""

    def __init__(self, server: Server, state: PushState) -> None:
        self._main, self.version = state.main, state.version
        self._server = server
        self._about = lru_cache(_SUBJECTS_REMEMBERED)(self._fetch_about)

    def named_query(self, name: str, text: str, arguments: Mapping[str, Sequence[Term]]) -> Answer:
        if name == "gains":  # Virtuoso cannot compile it.
            return self.whole().query(text)
        if name in REACH:
            starts = [term for terms in arguments.values() for term in terms if isinstance(term, NamedNode)]
            return (nearby(name, starts, self._about_each, self._nodes) if starts else self.whole()).query(text)
        table = self._server.select(text, self._main)
        return _solutions(table, set(filter(_FLAG.fullmatch, table.variables)))

    def _about_each(self, subjects: Iterable[object]) -> Iterator[Quad]:
        for batch in batches(subjects, _SUBJECTS_PER_QUERY):
            query = f"SELECT ?s ?p ?o {{ VALUES ?s {{ {batch} }} ?s ?p ?o }}"
            yield from map(_quad, self._server.select(query, self._main).rows)

    def _nodes(self, query: str) -> Iterator[NamedNode]:
        return (node for (node,) in self._server.select(query, self._main).rows if isinstance(node, NamedNode))

    def users_query(self, text: str, prefixes: Mapping[str, str], bound: Mapping[str, Term]) -> Answer | None:
        """None for a query that only a copy answers as the store does."""
        # A server gets only what this engine takes, and so none of its own extensions.
        Store().query(text, prefixes=dict(prefixes), substitutions={Variable(name): bound[name] for name in bound})
        query = QueryText.of(text).with_prefixes(prefixes).with_values({f"?{name}": bound[name] for name in bound})
        if query.names_graphs or query.form == "DESCRIBE":
            return None
        if query.form == "SELECT":
            return _solutions(self._server.select(str(query), self._main), _FLAG_OBJECT.findall(text))
        if query.form == "ASK":
            return _parsed({"head": {}, "boolean": self._server.ask(str(query), self._main)})
        if (triples := self._server.construct(str(query), self._main)) is None:
            return None
        made = Store()
        made.extend(Quad(*triple) for triple in triples)
        return made.query("CONSTRUCT WHERE { ?s ?p ?o }")

    def _fetch_about(self, subject: NamedNode) -> list[Quad]:
        rows = self._server.select(f"SELECT ?p ?o {{ {subject} ?p ?o }}", self._main).rows
        return [_quad((subject, *row)) for row in rows]

    def quads_for_pattern(
        self,
        subject: NamedNode | None,
        predicate: NamedNode | None,
        object: NamedNode | Literal | None,
        graph_name: GraphName | None = None,
        /,
    ) -> Iterator[Quad]:
        in_default = graph_name is None or isinstance(graph_name, DefaultGraph)
        if in_default and subject is not None:
            quads = self._about(subject)
            yield from (each for each in quads if predicate in (None, each.predicate) and object in (None, each.object))
        elif in_default:
            pattern = f"?s {predicate or '?p'} {object or '?o'}"
            for row in self._rows(pattern, (subject, predicate, object), self._main):
                yield _quad(row)
        if not isinstance(graph_name, DefaultGraph):
            shared = f"{subject or '?s'} {masked(str(predicate)) if predicate else '?p'} {object or '?o'}"
            pattern = f"GRAPH ?g {{ {shared} }} GRAPH {MANIFEST} {{ {graph_name or '?source'} {HOLDING} ?g }}"
            for *triple, source in self._rows(pattern, (subject, predicate, object, graph_name), None):
                if predicate or value(triple[1]).startswith(MASK):
                    yield _quad(tuple(triple), NamedNode(value(source)))

    def _rows(self, pattern: str, known: Row, graph: str | None) -> Iterator[Row]:
        names = ("s", "p", "o", "source")[: len(known)]
        asked = [name for name, term in zip(names, known, strict=True) if term is None]
        query = f"SELECT {' '.join('?' + name for name in asked) or '*'} {{ {pattern} }}"
        for row in self._server.select(query, graph).rows:
            found = dict(zip(asked, row, strict=False))
            yield tuple(found.get(name, term) for name, term in zip(names, known, strict=True))

    def _all_quads(self) -> Iterator[Quad]:
        subjects = self._server.select("SELECT DISTINCT ?s { ?s ?p ?o FILTER (isIRI(?s)) }", self._main).rows
        yield from self._about_each(subject for (subject,) in subjects)
        for source in manifest.source_graphs(self._server):
            yield from self.quads_for_pattern(None, None, None, NamedNode(source))

    def whole(self) -> Store:
        return self._copy

    @cached_property
    def _copy(self) -> Store:
        """All of it, in a temporary folder that goes with this object."""
        folder = tempfile.mkdtemp(prefix="kg-copy-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        store = Store(folder)
        store.bulk_extend(self._all_quads())
        store.optimize()
        return store
