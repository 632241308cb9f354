"""Add or take back a decision of the user's, and read again the sources that it touches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from kg.ask.engine import Engine
from kg.ask.listing import Listing
from kg.errors import AmbiguousNameError, InvalidArgumentError, StoreError, UnknownNameError
from kg.ingest.outcome import Correction
from kg.ingest.pipeline import editing, read_again
from kg.progress import no_progress
from kg.rdf.terms import ONTOLOGY, PREFIXES, TYPE, instance
from kg.rdf.user import correction_id
from kg.resolve.corrections import Decision, Merge, MetricDeclaration, ResultDecision, Separation
from kg.resolve.naming import Naming
from kg.store.catalogue import Catalogue, Location
from kg.store.folder import Folder
from kg.store.generations import open_current


@dataclass(frozen=True, slots=True)
class State:
    """The store as it is while its lock is held."""

    folder: Folder
    catalogue: Catalogue
    engine: Engine


def as_row(decision: Decision) -> Correction:
    location = decision.anchor.location if isinstance(decision, ResultDecision) else None
    return Correction(PREFIXES["correction"] + correction_id(decision), decision.action, str(decision), location)


def _names(decision: Decision) -> list[tuple[str, str, str]]:
    """The kind, text and scope of each name whose meaning the decision bears on."""
    match decision:
        case Merge(kind, name, into, scope):
            return [(kind, name, scope), (kind, into, "")]
        case Separation(kind, name, other):
            return [(kind, name, ""), (kind, other, "")]
        case MetricDeclaration(metric):
            return [("metric", metric, "")]
    return []


def _source_id(term: str) -> str:
    return term[1:-1].removeprefix(PREFIXES["source"])


def _graphs_naming(state: State, naming: Naming, kind: str, text: str, scope: str) -> Iterator[str]:
    node = NamedNode(instance(kind, naming.key(kind, text, scope))[1:-1])
    return (str(quad.graph_name) for quad in state.engine.graph.quads_for_pattern(node, NamedNode(TYPE[1:-1]), None))


def _sources_naming(state: State, decision: Decision, namings: Sequence[Naming]) -> Iterator[str]:
    graph = state.engine.graph
    for name in _names(decision):
        for naming in namings:
            yield from _graphs_naming(state, naming, *name)
    # The names of a quarantined result are not in the graph, and the decision may be what frees it.
    for entry in graph.quads_for_pattern(None, NamedNode(ONTOLOGY + "reason"), None, None) if _names(decision) else ():
        assert isinstance(entry.subject, NamedNode)
        sources = graph.quads_for_pattern(entry.subject, NamedNode(ONTOLOGY + "source"), None)
        yield from (str(quad.object) for quad in sources)


def _touched(state: State, decision: Decision, namings: Sequence[Naming]) -> list[Location]:
    sources = {_source_id(term) for term in _sources_naming(state, decision, namings)}
    if isinstance(decision, ResultDecision):
        now_there = state.catalogue.at(decision.anchor.location)
        sources |= {decision.anchor.source, now_there.source if now_there else ""}
    return [place for source in sorted(sources) for place in state.catalogue.of_source(source)]


def _dumps_naming(state: State, names: Iterable[tuple[str, str, str]]) -> list[str]:
    """The RDF dumps that speak for a source with one of these names. No decision changes what they say."""
    catalogue = state.catalogue
    sources = {_source_id(term) for name in names for term in _graphs_naming(state, state.engine.naming, *name)}
    held = (source for source in sources if not catalogue.of_source(source))
    dumps = {dump for source in held for dump, _ in catalogue.dumps_holding(source)[:1]}
    return sorted({place.name for dump in dumps for place in catalogue.of_source(dump)[:1]})


def _check_against_dumps(state: State, decision: Decision, after: Naming) -> list[str]:
    """A name that a dump uses cannot get another meaning: its results there could no longer be asked for."""
    renamed = [name for name in _names(decision) if state.engine.naming.key(*name) != after.key(*name)]
    if isinstance(decision, Merge) and (dumps := _dumps_naming(state, renamed)):
        raise InvalidArgumentError(
            f"{decision.name} came in the RDF dump {dumps[0]}, which is taken as it is. "
            "Ingest its own documents to merge it, or merge the other name into it."
        )
    unmoved = _names(decision) if isinstance(decision, MetricDeclaration) else renamed
    return [f"The results from the RDF dump {dump} stay as they are." for dump in _dumps_naming(state, unmoved)]


def _revise(folder: Folder, choose: Callable[[State, list[Decision]], Decision], *, add: bool) -> Listing[Correction]:
    folder.check_format()
    with editing(folder) as change:
        snapshot, before = open_current(folder), change.catalogue.decisions()
        state = State(folder, change.catalogue, Engine(snapshot, Naming(before)))
        decision = choose(state, before)
        after = [each for each in before if correction_id(each) != correction_id(decision)] + [decision] * add
        naming = Naming(after)
        unreached = _check_against_dumps(state, decision, naming) if add else []
        places = _touched(state, decision, (state.engine.naming, naming))
        del state, snapshot  # So that this generation can go once the next is there.
        change.set_decisions(after)
        outcomes = read_again(change, places, no_progress)
        if failed := [each for each in outcomes if not each.landed]:
            raise StoreError(
                f"Nothing was changed, since {failed[0].location} cannot be read again: {failed[0].problems[0]}"
            )
    quarantined = [
        f"{each.location} has {each.quarantined} in quarantine: see `kg validate`."
        for each in outcomes
        if each.quarantined
    ]
    return Listing([as_row(decision)], [*unreached, *quarantined])


def decide(folder: Folder, make: Callable[[State], Decision]) -> Listing[Correction]:
    return _revise(folder, lambda state, _: make(state), add=True)


def undo(folder: Folder, correction: str | None) -> Listing[Correction]:
    def choose(_: State, decisions: list[Decision]) -> Decision:
        if not decisions:
            raise InvalidArgumentError("The store has no corrections.")
        if correction is None:
            return decisions[-1]
        start = correction.removeprefix(PREFIXES["correction"])
        found = [each for each in decisions if start and correction_id(each).startswith(start)]
        if len(found) > 1:
            raise AmbiguousNameError(correction, [correction_id(each) for each in found])
        if not found:
            raise UnknownNameError("correction", correction)
        return found[0]

    return _revise(folder, choose, add=False)
