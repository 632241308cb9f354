"""Some sources' next state, laid out on the server where no reader sees it, and then switched in by one request.

The stage stays until the switch has ended. So where a server does not roll back, the next push runs the switch again.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from pyoxigraph import Literal, NamedNode, Store

from kg.rdf.labels import NAMING_PROPERTIES, label_among
from kg.rdf.terms import LABEL, kg
from kg.store.quads import batches, own_quads
from kg.store.remote.manifest import (
    HOLDING,
    MADE,
    MANIFEST,
    MASK,
    OWN,
    SOURCE_GRAPH,
    PushState,
    masked,
    unmasked,
    within,
)
from kg.store.remote.server import Server, value

_TRIPLES_PER_REQUEST = 1000
_MASKED_NAMING = " ".join(map(masked, NAMING_PROPERTIES))


@dataclass(frozen=True, slots=True)
class LocalSource:
    source: NamedNode
    digest: str
    """Changes when the source does."""
    kept: list[tuple[str, str]]
    """What questions need of the catalogue, as predicates and texts."""


def _graphs(name: str) -> tuple[str, str, str]:
    """The triples that come, those that leave, and the manifest's next entries."""
    return f"<{OWN}stage:{name}:coming>", f"<{OWN}stage:{name}:leaving>", f"<{OWN}stage:{name}:holdings>"


def switch(server: Server, state: PushState, name: str) -> None:
    """It does nothing unless `state.pusher` is still the push that may write."""
    coming, leaving, next_manifest = _graphs(name)
    manifest, mark = f"GRAPH {MANIFEST}", f'{MANIFEST} <{OWN}switching> "{name}"'
    guard = f"FILTER EXISTS {{ {manifest} {{ {mark} }} }}"
    unmask = f'BIND (IRI(STRAFTER(STR(?masked), "{MASK}")) AS ?p)'
    graph = within(state.main, "?s ?p ?o")
    steps = (
        f'INSERT {{ {manifest} {{ {mark} }} }} WHERE {{ {manifest} {{ {MANIFEST} <{OWN}pusher> "{state.pusher}" }} }}',
        f"DELETE {{ {graph} }} WHERE {{ GRAPH {leaving} {{ ?s ?masked ?o }} {unmask} {guard} }}",
        f"INSERT {{ {graph} }} WHERE {{ GRAPH {coming} {{ ?s ?masked ?o }} {unmask} {guard} }}",
        f"DELETE {{ {manifest} {{ ?s ?p ?old }} }}"
        f" WHERE {{ GRAPH {next_manifest} {{ ?s ?p ?new }} {manifest} {{ ?s ?p ?old }} {guard} }}",
        f"INSERT {{ {manifest} {{ ?s ?p ?new }} }}"
        f" WHERE {{ GRAPH {next_manifest} {{ ?s ?p ?new }} FILTER (?new != <{OWN}nothing>) {guard} }}",
        f"DELETE DATA {{ {manifest} {{ {mark} }} }}",
    )
    server.client.update(" ;\n".join(steps))


class StagedChange:
    def __init__(self, server: Server, state: PushState, name: str) -> None:
        self.name = name
        self.triples = 0
        self._server, self._state = server, state
        self._coming, self._leaving, self._next_manifest = _graphs(name)
        self._old: dict[str, str] = {}
        self._new: list[str] = []
        self._names: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._waiting: dict[str, list[str]] = defaultdict(list)
        self._waiting_count = 0
        self._made = [self._coming, self._leaving, self._next_manifest]

    def _put(self, graph: str, triple: str) -> None:
        self._waiting[graph].append(triple)
        self._waiting_count += 1
        if self._waiting_count >= _TRIPLES_PER_REQUEST:
            self._send()

    def _send(self) -> None:
        """A graph is noted before it is filled, so that a later push finds what this one leaves."""
        made = {MANIFEST: [f"{graph} {MADE} 1" for graph in self._made]} if self._made else {}
        for graphs in filter(None, (made, self._waiting)):
            blocks = (f"GRAPH {graph} {{\n" + " .\n".join(triples) + " }" for graph, triples in graphs.items())
            self._server.client.update(f"INSERT DATA {{ {' '.join(blocks)} }}")
        self._made, self._waiting, self._waiting_count = [], defaultdict(list), 0

    def take_out(self, source: str, graph: str, *, for_good: bool) -> None:
        self._old[source] = graph
        if for_good:
            self._put(self._next_manifest, f"<{source}> {HOLDING} <{OWN}nothing>")

    def bring_in(self, source: LocalSource, local: Store) -> None:
        graph = f"<{SOURCE_GRAPH}{self.name}:{len(self._new)}:{source.digest}>"
        self._new.append(graph)
        self._made.append(graph)
        self._put(self._next_manifest, f"{source.source} {HOLDING} {graph}")
        for predicate, text in source.kept:
            self._put(graph, f"{graph} {predicate} {json.dumps(text)}")
        for quad in own_quads(local, source.source):
            self._put(self._coming, f"{quad.subject} {masked(str(quad.predicate))} {quad.object}")
            self.triples += 1
        for quad in local.quads_for_pattern(None, None, None, source.source):
            self._put(graph, f"{quad.subject} {masked(str(quad.predicate))} {quad.object}")
            self.triples += 1
            if str(quad.predicate) in NAMING_PROPERTIES and isinstance(quad.object, Literal):
                self._names[str(quad.subject)].add((str(quad.predicate), quad.object.value))

    def complete(self, owner: str) -> None:
        """Work out, on the server, what comes and what leaves."""
        self._put(self._next_manifest, f'{MANIFEST} <{OWN}version> "{self.name}"')
        self._put(self._next_manifest, f'{MANIFEST} <{OWN}owner> "{owner}"')
        self._send()
        for graphs in batches(self._new):
            self._fill(self._coming, f"VALUES ?g {{ {graphs} }} GRAPH ?g {{ ?s ?masked ?o }} FILTER (?s != ?g)")
        self._find_leaving()
        self._choose_labels()
        if self._old:
            both = f"GRAPH {self._leaving} {{ ?s ?p ?o }}"
            self._server.client.update(f"DELETE {{ {both} }} WHERE {{ {both} GRAPH {self._coming} {{ ?s ?p ?o }} }}")

    def _fill(self, graph: str, pattern: str) -> None:
        self._server.client.update(f"INSERT {{ GRAPH {graph} {{ ?s ?masked ?o }} }} WHERE {{ {pattern} }}")

    def _find_leaving(self) -> None:
        mask, main = f'BIND (IRI(CONCAT("{MASK}", STR(?p))) AS ?masked)', self._state.main
        for sources in batches(map(NamedNode, self._old)):
            entries = within(main, f"?s {kg('source')} ?source . ?s ?p ?o")
            self._fill(self._leaving, f"VALUES ?source {{ {sources} }} {entries} {mask}")
            self._fill(self._leaving, f"VALUES ?s {{ {sources} }} {within(main, '?s ?p ?o')} {mask}")
        stays = f"GRAPH {MANIFEST} {{ ?holder {HOLDING} ?other }}"
        stays += f" FILTER NOT EXISTS {{ GRAPH {self._next_manifest} {{ ?holder {HOLDING} ?next }} }}"
        for graphs in batches(map(NamedNode, self._old.values())):
            self._fill(
                self._leaving,
                f"VALUES ?g {{ {graphs} }} GRAPH ?g {{ ?s ?masked ?o }} FILTER (?s != ?g)"
                f" FILTER NOT EXISTS {{ GRAPH ?other {{ ?s ?masked ?o }} {stays} }}",
            )

    def _lost_names(self) -> dict[str, set[tuple[str, str]]]:
        lost = defaultdict(set)
        for graphs in batches(map(NamedNode, self._old.values())):
            pattern = f"VALUES ?g {{ {graphs} }} VALUES ?p {{ {_MASKED_NAMING} }} GRAPH ?g {{ ?s ?p ?o }}"
            query = f"SELECT DISTINCT ?s ?p ?o {{ {pattern} GRAPH {self._leaving} {{ ?s ?p ?o }} }}"
            for subject, predicate, name in self._server.select(query).rows:
                lost[str(subject)].add((str(unmasked(predicate)), value(name)))
        return lost

    def _choose_labels(self) -> None:
        """From the names that the server will hold, which during a long push are not yet all of the store's."""
        lost = self._lost_names()
        held: dict[str, set[tuple[str, str]]] = {subject: set() for subject in (*lost, *self._names)}
        wanted = ", ".join((LABEL, *NAMING_PROPERTIES))
        for subjects in batches(list(held)) if self._state.version else ():
            query = f"SELECT ?s ?p ?o {{ VALUES ?s {{ {subjects} }} ?s ?p ?o FILTER (?p IN ({wanted})) }}"
            for node, predicate, name in self._server.select(query, self._state.main).rows:
                held[str(node)].add((str(predicate), value(name)))
        for subject, names in held.items():
            label = label_among((names - lost.get(subject, set())) | self._names.get(subject, set()))
            old = {name for predicate, name in names if predicate == LABEL}
            for graph, labels in ((self._leaving, old - {label}), (self._coming, {label} - old)):
                for each in filter(None, labels):
                    self._put(graph, f"{subject} {masked(LABEL)} {Literal(each)}")
        self._send()


def clear_leftovers(server: Server, confirm_ours: Callable[[], object]) -> None:
    """Drop the stages, and the graphs of sources that have left."""
    unheld = f"GRAPH {MANIFEST} {{ ?graph {MADE} ?made FILTER NOT EXISTS {{ ?source {HOLDING} ?graph }} }}"
    graphs = [str(graph) for (graph,) in server.select(f"SELECT ?graph {{ {unheld} }}").rows]
    # If a later push has begun, its stage may be among them.
    confirm_ours()
    for batch in batches(graphs, 50):
        steps = [f"DROP SILENT GRAPH {graph}" for graph in batch.split()]
        steps.append(f"DELETE DATA {{ GRAPH {MANIFEST} {{ {' . '.join(f'{g} {MADE} 1' for g in batch.split())} }} }}")
        server.client.update(" ;\n".join(steps))
