"""How a store lies on a server, and the manifest there that says what was pushed.

The graph itself is the server's default graph. A server whose default graph is the union of all others has none to
write to, and there it is the graph `MAIN`. All else is kept in graphs of its own under masked predicates, so that no
pattern in the ontology's terms matches it, even in such a union.
"""

import json
from dataclasses import dataclass, fields

from pyoxigraph import NamedNode

from kg.errors import EndpointError
from kg.resolve.corrections import Decision, from_json
from kg.store.catalogue import Location
from kg.store.remote.server import Server, value

FORMAT = 1
OWN = "urn:results-kg:"
MAIN = f"{OWN}graph"
MANIFEST = f"<{OWN}ledger>"
"""The graph that says what was pushed. It is also the subject of what holds for the whole."""
MASK = f"{OWN}said:"
SOURCE_GRAPH = f"{OWN}source:"
"""Starts the name of each graph that holds what one source says of shared things."""

HOLDING, MADE, PLACE, DECISION = (f"<{OWN}{name}>" for name in ("holding", "made", "place", "decision"))
LATER_DECISION = f"<{OWN}decision-2>"
"""For those that the first release cannot read. Its questions do not need them."""


def masked(predicate: str) -> str:
    return f"<{MASK}{predicate[1:]}"


def unmasked(predicate: object) -> NamedNode:
    assert isinstance(predicate, NamedNode)
    return NamedNode(predicate.value.removeprefix(MASK))


def within(graph: str | None, pattern: str) -> str:
    """None is the default graph."""
    return f"GRAPH <{graph}> {{ {pattern} }}" if graph else pattern


@dataclass(frozen=True, slots=True)
class PushState:
    format: str = ""
    version: str = ""
    """Changes with every switch. Empty until the first."""
    union: str = ""
    """Set where the default graph is the union of all graphs."""
    owner: str = ""
    pusher: str = ""
    """The push that may write. A later one takes its place."""
    switching: str = ""
    """The switch that is under way or broke off. A server with transactions never shows one."""

    @property
    def main(self) -> str | None:
        return MAIN if self.union else None


def read_state(server: Server) -> PushState:
    names = " ".join(f"<{OWN}{each.name}>" for each in fields(PushState))
    rows = server.select(f"SELECT ?p ?o {{ VALUES ?p {{ {names} }} GRAPH {MANIFEST} {{ {MANIFEST} ?p ?o }} }}").rows
    state = PushState(**{value(name).removeprefix(OWN): value(text) for name, text in rows})
    if state.format not in ("", str(FORMAT)):
        raise EndpointError(f"{server.client.shown} was filled by a newer kg, in format {state.format}. Upgrade kg.")
    return state


def source_graphs(server: Server) -> dict[str, str]:
    """For each source, the graph of what it says. The graph's name ends with the source's digest."""
    rows = server.select(f"SELECT ?source ?graph {{ GRAPH {MANIFEST} {{ ?source {HOLDING} ?graph }} }}").rows
    return {value(source): value(graph) for source, graph in rows}


def _catalogued(server: Server, predicate: str, source: str | None) -> list[str]:
    subject = f"<{source}>" if source else "?source"
    pattern = f"GRAPH {MANIFEST} {{ {subject} {HOLDING} ?graph }} GRAPH ?graph {{ ?graph {predicate} ?text }}"
    return sorted(value(text) for (text,) in server.select(f"SELECT ?text {{ {pattern} }}").rows)


def places(server: Server, source: str | None = None) -> list[tuple[bool, Location]]:
    """Each with whether it is a dump's, for a source that the dump holds."""
    kept = map(json.loads, _catalogued(server, PLACE, source))
    found = [(is_held, Location(location, name, its_source, "")) for is_held, location, name, its_source in kept]
    return sorted(found, key=lambda each: (each[0], each[1].location))


def decisions(server: Server, source: str) -> list[Decision]:
    kept = [text for predicate in (DECISION, LATER_DECISION) for text in _catalogued(server, predicate, source)]
    return [from_json(text) for _, text in sorted(map(json.loads, kept))]
