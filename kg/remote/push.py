"""Make a server hold what the store holds, by sending the sources that differ."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from pyoxigraph import Store

from kg.errors import EndpointError
from kg.remote import ledger
from kg.remote.layout import FORMAT, LEDGER, OWN
from kg.remote.ledger import State, read_state
from kg.remote.parcels import Parcel
from kg.remote.server import Server
from kg.remote.stage import Stage, clear_leftovers, switch

TRIPLES_PER_SWITCH = 100_000
"""A switch is one transaction on the server. It is larger only for a source that is."""
_REMOVALS_PER_SWITCH = 200


@dataclass(frozen=True, slots=True)
class Difference:
    added: list[Parcel]
    changed: list[Parcel]
    removed: list[str]
    held: dict[str, str]


def _difference(server: Server, local: dict[str, Parcel]) -> Difference:
    held = ledger.holdings(server)
    return Difference(
        [parcel for source, parcel in local.items() if source not in held],
        [parcel for source, parcel in local.items() if source in held and not held[source].endswith(parcel.digest)],
        sorted(held.keys() - local.keys()),
        held,
    )


def _set(server: Server, **values: str) -> None:
    steps = [f"DELETE WHERE {{ GRAPH {LEDGER} {{ {LEDGER} <{OWN}{name}> ?old }} }}" for name in values]
    triples = " . ".join(f'{LEDGER} <{OWN}{name}> "{text}"' for name, text in values.items())
    server.client.update(" ;\n".join([*steps, f"INSERT DATA {{ GRAPH {LEDGER} {{ {triples} }} }}"]))


def _still_ours(server: Server, pusher: str) -> State:
    state = read_state(server)
    if not state.pusher:
        raise EndpointError(f"{server.client.shown} accepted an update, but its queries do not show it.")
    if state.pusher != pusher:
        raise EndpointError(
            f"Another push to {server.client.shown} has begun, so this one stops. Each source is whole."
        )
    return state


def _take_over(server: Server) -> State:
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
    waiting: list[Parcel | str] = [*difference.added, *difference.changed, *difference.removed]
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
            if isinstance(each, Parcel):
                stage.bring_in(each, graph)
        yield stage, total - len(waiting)


def push(
    server: Server,
    graph: Store,
    local: dict[str, Parcel],
    owner: str,
    progress: Callable[[str, int, int], None],
    *,
    replace: bool,
) -> Difference:
    def checked_difference(state: State) -> Difference:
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
