"""Make a server hold what the store holds, by sending the sources that differ."""

import secrets
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from pyoxigraph import Store

from kg.errors import EndpointError
from kg.progress import Progress
from kg.store.catalogue import write_catalogue
from kg.store.folder import Folder
from kg.store.generations import reading
from kg.store.local import LocalStore
from kg.store.remote import ledger
from kg.store.remote.client import Client
from kg.store.remote.layout import FORMAT, LEDGER, OWN
from kg.store.remote.ledger import Ledger, read_state
from kg.store.remote.server import Server
from kg.store.remote.sources import LocalSource, local_sources
from kg.store.remote.stage import Stage, clear_leftovers, switch

TRIPLES_PER_SWITCH = 100_000
"""A switch is one transaction on the server. It is larger only for a source that is."""
_REMOVALS_PER_SWITCH = 200


@dataclass(frozen=True, slots=True)
class Difference:
    added: list[LocalSource]
    changed: list[LocalSource]
    removed: list[str]
    held: dict[str, str]


def _difference(server: Server, local: dict[str, LocalSource]) -> Difference:
    held = ledger.holdings(server)
    return Difference(
        [each for source, each in local.items() if source not in held],
        [each for source, each in local.items() if source in held and not held[source].endswith(each.digest)],
        sorted(held.keys() - local.keys()),
        held,
    )


def _set(server: Server, **values: str) -> None:
    steps = [f"DELETE WHERE {{ GRAPH {LEDGER} {{ {LEDGER} <{OWN}{name}> ?old }} }}" for name in values]
    triples = " . ".join(f'{LEDGER} <{OWN}{name}> "{text}"' for name, text in values.items())
    server.client.update(" ;\n".join([*steps, f"INSERT DATA {{ GRAPH {LEDGER} {{ {triples} }} }}"]))


def _still_ours(server: Server, pusher: str) -> Ledger:
    state = read_state(server)
    if not state.pusher:
        raise EndpointError(f"{server.client.shown} accepted an update, but its queries do not show it.")
    if state.pusher != pusher:
        raise EndpointError(
            f"Another push to {server.client.shown} has begun, so this one stops. Each source is whole."
        )
    return state


def _take_over(server: Server) -> Ledger:
    """Become the push that may write, and finish what an earlier one left."""
    pusher = secrets.token_hex(8)
    _set(server, pusher=pusher, **({} if read_state(server).format else {"format": str(FORMAT)}))
    if not _still_ours(server, pusher).version and server.ask(f"ASK {{ {LEDGER} <{OWN}pusher> ?pusher }}"):
        _set(server, union="yes")
    if (state := _still_ours(server, pusher)).switching:
        switch(server, state, state.switching)
    clear_leftovers(server, partial(_still_ours, server, pusher))
    return _still_ours(server, pusher)


def _stages(server: Server, pusher: str, graph: Store, difference: Difference) -> Iterator[tuple[Stage, int]]:
    """Each with the number of sources that are done after it. Removals come last, so that no name goes and returns."""
    waiting: list[LocalSource | str] = [*difference.added, *difference.changed, *difference.removed]
    waiting.reverse()
    total = len(waiting)
    while waiting:
        stage, removals = Stage(server, _still_ours(server, pusher), f"{pusher}-{len(waiting)}"), 0
        while waiting and stage.triples < TRIPLES_PER_SWITCH and removals < _REMOVALS_PER_SWITCH:
            each = waiting.pop()
            source = each if isinstance(each, str) else each.source
            if source in difference.held:
                stage.take_out(source, difference.held[source], for_good=isinstance(each, str))
                removals += 1
            if isinstance(each, LocalSource):
                stage.bring_in(each, graph)
        yield stage, total - len(waiting)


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
    snapshot, local = LocalStore(folder.path).graph_with(local_sources)
    with reading(folder):
        sent = _send(Server(client), snapshot.whole(), local, _identity(folder), progress, replace=replace)
    added, replaced = len(sent.added), len(sent.changed)
    return added, replaced, len(sent.removed), len(local) - added - replaced


def _send(
    server: Server, graph: Store, local: dict[str, LocalSource], owner: str, progress: Progress, *, replace: bool
) -> Difference:
    def checked_difference(state: Ledger) -> Difference:
        difference = _difference(server, local)
        if difference.removed and state.owner != owner and not replace:
            raise EndpointError(
                f"{server.client.shown} was filled from another store, and this push would remove "
                f"{len(difference.removed)} of its sources. --replace allows that."
            )
        return difference

    # Asked first, so that a push that is refused does not stop one that runs.
    checked_difference(read_state(server))
    state = _take_over(server)
    difference = checked_difference(state)
    total = len(difference.added) + len(difference.changed) + len(difference.removed)
    if total:
        progress("Pushing", 0, total)
    for stage, done in _stages(server, state.pusher, graph, difference):
        stage.complete(owner)
        switch(server, state, stage.name)
        if _still_ours(server, state.pusher).version != stage.name:
            raise EndpointError(f"{server.client.shown} accepted an update, but did not apply it.")
        clear_leftovers(server, partial(_still_ours, server, state.pusher))
        progress("Pushing", done, total)
    if not total and not state.version:
        _set(server, version=state.pusher, owner=owner)
    return difference
