"""Add or take back a correction of the user's, and read again the sources that it touches.

A `Decision` is a correction as the store keeps it, and a `Correction` is the row that lists it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import TypeVarTuple

from pyoxigraph import NamedNode

from kg.ask import lookup
from kg.ask.engine import Engine, objects
from kg.ask.listing import Listing
from kg.errors import AmbiguousNameError, InvalidArgumentError, StoreError, UnknownNameError
from kg.ingest.documents import from_store
from kg.ingest.hints import checked_direction, checked_unit
from kg.ingest.pipeline import editing, read_again
from kg.ingest.rows import Correction
from kg.names import method_name
from kg.progress import no_progress
from kg.rdf.source import result_iris
from kg.rdf.terms import ONTOLOGY, PREFIXES, TYPE, instance
from kg.rdf.user import correction_id
from kg.resolve.amend import anchor_of
from kg.resolve.corrections import (
    Amendment,
    Anchor,
    Annotation,
    Decision,
    LineageDeclaration,
    Merge,
    MetricDeclaration,
    ResultDecision,
    Separation,
    Withdrawal,
)
from kg.resolve.naming import KINDS, Naming
from kg.store.catalogue import Catalogue, Location
from kg.store.folder import Folder
from kg.store.generations import open_current

Asked = TypeVarTuple("Asked")


@dataclass(frozen=True, slots=True)
class LockedStore:
    """The store as it is while its lock is held."""

    folder: Folder
    catalogue: Catalogue
    engine: Engine


def as_row(decision: Decision) -> Correction:
    location = decision.anchor.location if isinstance(decision, ResultDecision) else None
    return Correction(PREFIXES["correction"] + correction_id(decision), decision.action, str(decision), location)


def add(folder: Folder, make: Callable[[LockedStore, *Asked], Decision], *asked: *Asked) -> Listing[Correction]:
    """`make` is a function such as `merge`, which checks what the user asks for against the store."""
    return _revise(folder, lambda store, _: make(store, *asked), adding=True)


def undo(folder: Folder, correction: str | None) -> Listing[Correction]:
    def choose(_: LockedStore, decisions: list[Decision]) -> Decision:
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

    return _revise(folder, choose, adding=False)


def _revise(
    folder: Folder, choose: Callable[[LockedStore, list[Decision]], Decision], *, adding: bool
) -> Listing[Correction]:
    folder.check_format()
    with editing(folder) as change:
        snapshot, before = open_current(folder), change.catalogue.decisions()
        store = LockedStore(folder, change.catalogue, Engine(snapshot, Naming(before)))
        decision = choose(store, before)
        after = [each for each in before if correction_id(each) != correction_id(decision)] + [decision] * adding
        naming = Naming(after)
        unreached = _check_against_dumps(store, decision, naming) if adding else []
        places = _touched(store, decision, (store.engine.naming, naming))
        del store, snapshot  # So that this generation can go once the next is there.
        change.set_decisions(after)
        rows = read_again(change, places, no_progress)
        if failed := [each for each in rows if not each.landed]:
            raise StoreError(
                f"Nothing was changed, since {failed[0].location} cannot be read again: {failed[0].problems[0]}"
            )
    quarantined = [
        f"{each.location} has {each.quarantined} in quarantine: see `kg validate`." for each in rows if each.quarantined
    ]
    return Listing([as_row(decision)], [*unreached, *quarantined])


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


def _graphs_naming(store: LockedStore, naming: Naming, kind: str, text: str, scope: str) -> Iterator[str]:
    node = NamedNode(instance(kind, naming.key(kind, text, scope))[1:-1])
    return (str(quad.graph_name) for quad in store.engine.graph.quads_for_pattern(node, NamedNode(TYPE[1:-1]), None))


def _sources_naming(store: LockedStore, decision: Decision, namings: Sequence[Naming]) -> Iterator[str]:
    graph = store.engine.graph
    for name in _names(decision):
        for naming in namings:
            yield from _graphs_naming(store, naming, *name)
    # The names of a quarantined result are not in the graph, and the decision may be what frees it.
    for entry in graph.quads_for_pattern(None, NamedNode(ONTOLOGY + "reason"), None, None) if _names(decision) else ():
        assert isinstance(entry.subject, NamedNode)
        sources = graph.quads_for_pattern(entry.subject, NamedNode(ONTOLOGY + "source"), None)
        yield from (str(quad.object) for quad in sources)


def _touched(store: LockedStore, decision: Decision, namings: Sequence[Naming]) -> list[Location]:
    sources = {_source_id(term) for term in _sources_naming(store, decision, namings)}
    if isinstance(decision, ResultDecision):
        now_there = store.catalogue.at(decision.anchor.location)
        sources |= {decision.anchor.source, now_there.source if now_there else ""}
    return [place for source in sorted(sources) for place in store.catalogue.of_source(source)]


def _dumps_naming(store: LockedStore, names: Iterable[tuple[str, str, str]]) -> list[str]:
    """The RDF dumps that supply a source with one of these names. No decision changes what they say."""
    catalogue = store.catalogue
    sources = {_source_id(term) for name in names for term in _graphs_naming(store, store.engine.naming, *name)}
    held = (source for source in sources if not catalogue.of_source(source))
    dumps = {dump for source in held for dump, _ in catalogue.dumps_holding(source)[:1]}
    return sorted({place.name for dump in dumps for place in catalogue.of_source(dump)[:1]})


def _check_against_dumps(store: LockedStore, decision: Decision, after: Naming) -> list[str]:
    """A name that a dump uses cannot get another meaning: its results there could no longer be asked for."""
    renamed = [name for name in _names(decision) if store.engine.naming.key(*name) != after.key(*name)]
    if isinstance(decision, Merge) and (dumps := _dumps_naming(store, renamed)):
        raise InvalidArgumentError(
            f"{decision.name} came in the RDF dump {dumps[0]}, which is taken as it is. "
            "Ingest its own documents to merge it, or merge the other name into it."
        )
    unmoved = _names(decision) if isinstance(decision, MetricDeclaration) else renamed
    return [f"The results from the RDF dump {dump} stay as they are." for dump in _dumps_naming(store, unmoved)]


def _text(text: str, what: str) -> str:
    if not text.strip():
        raise InvalidArgumentError(f"The {what} is empty.")
    return " ".join(text.encode(errors="replace").decode().split())


def _number(value: object, what: str) -> str:
    try:
        if (number := Decimal(str(value).strip())).is_finite():
            return str(number)
    except InvalidOperation:
        pass
    raise InvalidArgumentError(f"The {what} must be a number, not '{value}'.")


def _kind(store: LockedStore, name: str, other: str, kind: str | None) -> str:
    """The one kind that the name is of, or of several, the one that the other name is of too."""
    if kind is not None and kind not in KINDS:
        raise InvalidArgumentError(f"The kind must be method, benchmark or metric, not '{kind}'.")
    kinds = [each for each in ([kind] if kind else KINDS) if lookup.exact(store.engine, each, name)]
    if not kinds:
        raise lookup.unknown_name(store.engine, name, *([kind] if kind else KINDS))
    kinds = [each for each in kinds if lookup.exact(store.engine, each, other)] or kinds
    if len(kinds) > 1:
        raise InvalidArgumentError(f"'{name}' is both a {kinds[0]} and a {kinds[1]}. Say which with --kind.")
    return kinds[0]


def _spelling(store: LockedStore, kind: str, text: str) -> str:
    """The text itself, or for an IRI the name of its node."""
    found = lookup.exact(store.engine, kind, text)
    return found[0].name if found and text.startswith((PREFIXES[kind], f"{kind}:")) else _text(text, "name")


def _general_method(store: LockedStore, text: str) -> str:
    name = _spelling(store, "method", text)
    if method_name(name).is_local:
        raise InvalidArgumentError(
            f"'{name}' means something only within its paper. Merge it into a name of its own first."
        )
    return name


def merge(store: LockedStore, name: str, into: str, kind: str | None) -> Merge:
    """`into` may be a new name."""
    kind = _kind(store, name, into, kind)
    found = lookup.exact(store.engine, kind, name)
    if len(found) > 1:
        raise AmbiguousNameError(name, [lookup.with_source(store.engine, each) for each in found])
    name = _spelling(store, kind, name)
    into = _general_method(store, into) if kind == "method" else _spelling(store, kind, into)
    scope = "~" + found[0].iri.rpartition("~")[2] if kind == "method" and method_name(name).is_local else ""
    if store.engine.naming.key(kind, name, scope) == store.engine.naming.key(kind, into):
        raise InvalidArgumentError(f"{name} and {into} are one {kind} already.")
    return Merge(kind, name, into, scope)


def separate(store: LockedStore, name: str, other: str, kind: str | None) -> Separation:
    kind = _kind(store, name, other, kind)
    lookup.required(store.engine, other, kind)
    separation = Separation(kind, _spelling(store, kind, name), _spelling(store, kind, other))
    if Naming().key(kind, separation.name) == Naming().key(kind, separation.other):
        known = lookup.spellings(store.engine, kind)
        label = lookup.exact(store.engine, kind, name)[0].name
        if separation.name == separation.other or separation.name not in known:
            written = ", ".join(sorted(spelling for spelling, own in known.items() if own == label))
            raise InvalidArgumentError(f"Give two spellings just as the sources have them: {written}.")
    return separation


def declare(
    store: LockedStore,
    metric: str,
    benchmark: str | None,
    direction: str | None,
    unit: str | None,
    bounds: tuple[object, object],
) -> MetricDeclaration:
    """The metric need not be in the store yet."""
    low, high = (None if bound is None else _number(bound, "bound") for bound in bounds)
    wanted, metric = checked_direction(direction), _spelling(store, "metric", metric)
    if not (wanted or unit or low or high):
        raise InvalidArgumentError("Give a direction, a unit or a range.")
    if low and high and Decimal(low) > Decimal(high):
        raise InvalidArgumentError(f"The minimum {low} is above the maximum {high}.")
    if (low or high) and (benchmark or not unit):
        raise InvalidArgumentError("A range needs a unit (perhaps 'unitless'), and holds on every benchmark.")
    facts = store.engine.naming.metric(metric).facts
    if benchmark and wanted and facts and facts.direction not in (None, wanted):
        raise InvalidArgumentError(
            f"By the registry {facts.direction} is always better for {metric}. "
            "Overrule that for every benchmark, or correct the results' metric."
        )
    if benchmark:
        lookup.required(store.engine, benchmark, "benchmark")
    board = _spelling(store, "benchmark", benchmark) if benchmark else None
    return MetricDeclaration(metric, board, wanted.value if wanted else None, checked_unit(unit), low, high)


def derive(store: LockedStore, method: str, base: str) -> LineageDeclaration:
    """The base need not be in the store yet."""
    lookup.required(store.engine, method, "method")
    declaration = LineageDeclaration(_general_method(store, method), _general_method(store, base))
    if store.engine.naming.key("method", declaration.method) == store.engine.naming.key("method", declaration.base):
        raise InvalidArgumentError(f"{declaration.method} cannot derive from itself.")
    return declaration


def _anchor(store: LockedStore, result: str) -> Anchor:
    iri = lookup.result_id(store.engine, result, quarantined_too=True)
    if iri is None:
        raise UnknownNameError("result id", result)
    source = objects(store.engine.graph, iri, "source")[0]
    places = store.catalogue.of_source(source.removeprefix(PREFIXES["source"]))
    if not places or store.catalogue.held_by(places[0].source):
        raise InvalidArgumentError(
            "That result came in an RDF dump, which is taken as it is. Ingest its own document to correct it."
        )
    place = places[0]
    records = from_store(store.folder, store.catalogue, place).extraction.results
    iris = list(result_iris(instance("source", place.source), records))
    if f"<{iri}>" not in iris:
        raise InvalidArgumentError(
            f"This kg reads {place.name} otherwise than the one that ingested it. Run `kg rebuild` first."
        )
    return anchor_of(records, iris.index(f"<{iri}>"), place.location, place.source)


def correct(store: LockedStore, result: str, fields: Mapping[str, object], settings: Mapping[str, object]) -> Amendment:
    given = {name: _text(str(value), name) for name, value in fields.items() if value is not None}
    if not (given or settings):
        raise InvalidArgumentError("Give what is to be corrected, such as a value or a setting.")
    if "value" in given:
        given["value"] = _number(given["value"], "value")
    if unit := checked_unit(given.get("unit")):
        given["unit"] = unit
    return Amendment(
        _anchor(store, result), given, {_text(key, "setting's name"): str(value) for key, value in settings.items()}
    )


def annotate(store: LockedStore, result: str, text: str) -> Annotation:
    return Annotation(_anchor(store, result), _text(text, "note"))


def withdraw(store: LockedStore, result: str, reason: str | None) -> Withdrawal:
    return Withdrawal(_anchor(store, result), _text(reason, "reason") if reason else None)
