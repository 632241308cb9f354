"""What a server says of the store that was pushed to it."""

import json
from dataclasses import dataclass, fields

from kg.errors import EndpointError
from kg.resolve.corrections import Decision, from_json
from kg.store.catalogue import Location
from kg.store.remote.layout import DECISION, FORMAT, HOLDING, LEDGER, MAIN, OWN, PLACE
from kg.store.remote.server import Server, value


@dataclass(frozen=True, slots=True)
class Ledger:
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


def read_state(server: Server) -> Ledger:
    names = " ".join(f"<{OWN}{each.name}>" for each in fields(Ledger))
    rows = server.select(f"SELECT ?p ?o {{ VALUES ?p {{ {names} }} GRAPH {LEDGER} {{ {LEDGER} ?p ?o }} }}").rows
    state = Ledger(**{value(name).removeprefix(OWN): value(text) for name, text in rows})
    if state.format not in ("", str(FORMAT)):
        raise EndpointError(f"{server.client.shown} was filled by a newer kg, in format {state.format}. Upgrade kg.")
    return state


def holdings(server: Server) -> dict[str, str]:
    """For each source, the graph of what it says. The graph's name ends with the source's digest."""
    rows = server.select(f"SELECT ?source ?graph {{ GRAPH {LEDGER} {{ ?source {HOLDING} ?graph }} }}").rows
    return {value(source): value(graph) for source, graph in rows}


def _kept(server: Server, predicate: str, source: str | None) -> list[str]:
    subject = f"<{source}>" if source else "?source"
    pattern = f"GRAPH {LEDGER} {{ {subject} {HOLDING} ?graph }} GRAPH ?graph {{ ?graph {predicate} ?text }}"
    return sorted(value(text) for (text,) in server.select(f"SELECT ?text {{ {pattern} }}").rows)


def places(server: Server, source: str | None = None) -> list[tuple[bool, Location]]:
    """Each with whether it is a dump's, for a source that the dump holds."""
    kept = map(json.loads, _kept(server, PLACE, source))
    found = [(is_held, Location(location, name, its_source, "")) for is_held, location, name, its_source in kept]
    return sorted(found, key=lambda each: (each[0], each[1].location))


def decisions(server: Server, source: str) -> list[Decision]:
    return [from_json(text) for _, text in sorted(map(json.loads, _kept(server, DECISION, source)))]
