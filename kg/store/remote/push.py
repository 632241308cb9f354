"""Make a server hold what the store holds, by sending the sources that differ."""

import json
import secrets
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from pyoxigraph import NamedNode, Store

from kg.errors import EndpointError
from kg.progress import Progress
from kg.rdf.ontology import axioms
from kg.rdf.terms import PREFIXES, digest
from kg.rdf.user import USER
from kg.resolve.corrections import format_of, to_json
from kg.store.alignment import AXIOMS, has_qualified_form
from kg.store.catalogue import Catalogue, write_catalogue
from kg.store.folder import Folder
from kg.store.generations import Snapshot, reporting_damage
from kg.store.local import LocalStore
from kg.store.remote import manifest
from kg.store.remote.client import Client
from kg.store.remote.manifest import DECISION, FORMAT, LATER_DECISION, MANIFEST, OWN, PLACE, PushState, read_state
from kg.store.remote.server import Server
from kg.store.remote.staging import LocalSource, StagedChange, clear_leftovers, switch

TRIPLES_PER_SWITCH = 100_000
"""A switch is one transaction on the server. It is larger only for a source that is."""
_REMOVALS_PER_SWITCH = 200


@dataclass(frozen=True, slots=True)
class Difference:
    added: list[str]
    changed: list[str]
    removed: list[str]
    held: dict[str, str]


def _catalogued(catalogue: Catalogue) -> dict[str, tuple[str, list[tuple[str, str]]]]:
    """For each source, the digest of its triples, and what questions need of the catalogue."""
    kept, own = defaultdict(list), set(catalogue.all())
    for place in sorted(catalogue.all_with_held(), key=lambda each: (each.name, each.location)):
        kept[place.source].append((PLACE, json.dumps([place not in own, place.location, place.name, place.source])))
    for position, decision in enumerate(catalogue.decisions()):
        predicate = DECISION if format_of(decision) == 1 else LATER_DECISION
        kept[USER].append((predicate, json.dumps([position, to_json(decision)])))
    return {PREFIXES["source"] + each: (catalogue.triples_digest(each) or "", kept[each]) for each in kept}


def _local_sources(folder: Folder) -> tuple[Snapshot, dict[str, LocalSource]]:
    """By their IRIs. The ontology's axioms go first, as one more source."""
    snapshot, catalogued = LocalStore(folder.path).graph_with(_catalogued)
    local = {AXIOMS.value: LocalSource(AXIOMS, digest(*axioms()), [])} if catalogued else {}
    for iri, (triples, kept) in catalogued.items():
        # The catalogue's digest leaves out the qualified form, which an older kg did not send.
        qualified = ["qualified"] if has_qualified_form(snapshot.whole(), NamedNode(iri)) else []
        local[iri] = LocalSource(NamedNode(iri), digest(json.dumps([triples, kept, *qualified])), kept)
    return snapshot, local


def _counted(sources: Iterable[str]) -> int:
    """To the user the axioms are no source."""
    return sum(source != AXIOMS.value for source in sources)


def _difference(server: Server, local: dict[str, LocalSource]) -> Difference:
    held = manifest.source_graphs(server)
    return Difference(
        [source for source in local if source not in held],
        [source for source, each in local.items() if source in held and not held[source].endswith(each.digest)],
        sorted(held.keys() - local.keys()),
        held,
    )


def _set(server: Server, **values: str) -> None:
    steps = [f"DELETE WHERE {{ GRAPH {MANIFEST} {{ {MANIFEST} <{OWN}{name}> ?old }} }}" for name in values]
    triples = " . ".join(f'{MANIFEST} <{OWN}{name}> "{text}"' for name, text in values.items())
    server.client.update(" ;\n".join([*steps, f"INSERT DATA {{ GRAPH {MANIFEST} {{ {triples} }} }}"]))


def _still_ours(server: Server, pusher: str) -> PushState:
    state = read_state(server)
    if not state.pusher:
        raise EndpointError(f"{server.client.shown} accepted an update, but its queries do not show it.")
    if state.pusher != pusher:
        raise EndpointError(
            f"Another push to {server.client.shown} has begun, so this one stops. Each source is whole."
        )
    return state


def _take_over(server: Server) -> PushState:
    """Become the push that may write, and finish what an earlier one left."""
    pusher = secrets.token_hex(8)
    _set(server, pusher=pusher, **({} if read_state(server).format else {"format": str(FORMAT)}))
    if not _still_ours(server, pusher).version and server.ask(f"ASK {{ {MANIFEST} <{OWN}pusher> ?pusher }}"):
        _set(server, union="yes")
    if (state := _still_ours(server, pusher)).switching:
        switch(server, state, state.switching)
    clear_leftovers(server, partial(_still_ours, server, pusher))
    return _still_ours(server, pusher)


def _stages(
    server: Server, pusher: str, graph: Store, local: dict[str, LocalSource], difference: Difference
) -> Iterator[tuple[StagedChange, int]]:
    """Each with the number of sources in it. Removals come last, so that no name goes and returns."""
    waiting = deque([*difference.added, *difference.changed, *difference.removed])
    while waiting:
        stage, removals, sources = StagedChange(server, _still_ours(server, pusher), f"{pusher}-{len(waiting)}"), 0, []
        while waiting and stage.triples < TRIPLES_PER_SWITCH and removals < _REMOVALS_PER_SWITCH:
            sources.append(source := waiting.popleft())
            if source in difference.held:
                stage.take_out(source, difference.held[source], for_good=source not in local)
                removals += 1
            if source in local:
                stage.bring_in(local[source], graph)
        yield stage, _counted(sources)


def _identity(folder: Folder) -> str:
    try:
        with write_catalogue(folder) as catalogue:
            identity = catalogue.identity()
            catalogue.commit()
    except sqlite3.Error:  # A read-only store that has none yet counts as a stranger.
        return secrets.token_hex(8)
    return identity


def push(folder: Folder, client: Client, progress: Progress, *, replace: bool) -> tuple[int, int, int, int]:
    """The numbers of sources that were added, replaced, removed, and left as they were."""
    with reporting_damage(folder):
        snapshot, local = _local_sources(folder)
        sent = _send(Server(client), snapshot.whole(), local, _identity(folder), progress, replace=replace)
    added, replaced, removed = map(_counted, (sent.added, sent.changed, sent.removed))
    return added, replaced, removed, _counted(local) - added - replaced


def _send(
    server: Server, graph: Store, local: dict[str, LocalSource], owner: str, progress: Progress, *, replace: bool
) -> Difference:
    def checked_difference(state: PushState) -> Difference:
        difference = _difference(server, local)
        if _counted(difference.removed) and state.owner != owner and not replace:
            raise EndpointError(
                f"{server.client.shown} was filled from another store, and this push would remove "
                f"{_counted(difference.removed)} of its sources. --replace allows that."
            )
        return difference

    # Asked first, so that a push that is refused does not stop one that runs.
    checked_difference(read_state(server))
    state = _take_over(server)
    difference = checked_difference(state)
    done, total = 0, _counted([*difference.added, *difference.changed, *difference.removed])
    if total:
        progress("Pushing", 0, total)
    for stage, sources in _stages(server, state.pusher, graph, local, difference):
        stage.complete(owner)
        switch(server, state, stage.name)
        if _still_ours(server, state.pusher).version != stage.name:
            raise EndpointError(f"{server.client.shown} accepted an update, but did not apply it.")
        clear_leftovers(server, partial(_still_ours, server, state.pusher))
        if sources:
            progress("Pushing", done := done + sources, total)
    if not local and not state.version:
        _set(server, version=state.pusher, owner=owner)
    return difference
