"""Add or take back a correction of the user's, and read again the sources that it touches.

A `Decision` is a correction as the store keeps it, and a `Correction` is the row that lists it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import TypeVarTuple

from pyoxigraph import NamedNode

from kg.ask import lookup
from kg.ask.engine import Engine, objects, subjects
from kg.ask.lapses import lapse_of
from kg.ask.listing import Listing
from kg.ask.results import results_of
from kg.ask.sources import outdated_note
from kg.errors import AmbiguousNameError, InvalidArgumentError, StoreError, UnknownNameError
from kg.ingest.documents import from_store
from kg.ingest.hints import checked_direction, checked_unit
from kg.ingest.pipeline import editing, read_again
from kg.ingest.removal import find_places
from kg.ingest.rows import Correction
from kg.ingest.tables import numbered_tables, table_numbered, with_tables_corrected
from kg.names import method_name
from kg.progress import no_progress
from kg.rdf.source import result_iris
from kg.rdf.terms import ONTOLOGY, PREFIXES, TYPE, instance
from kg.rdf.user import correction_id
from kg.records import Role
from kg.resolve.anchors import Finder, anchor_of
from kg.resolve.corrections import (
    Amendment,
    Anchor,
    Annotation,
    Decision,
    LineageDeclaration,
    Merge,
    MetricDeclaration,
    Separation,
    TableCorrection,
    Withdrawal,
    document_of,
    held_in,
    names_in,
)
from kg.resolve.naming import KINDS, Naming
from kg.store.catalogue import Catalogue, Location
from kg.store.folder import Folder
from kg.store.generations import open_current
from kg.store.protocols import Quads

FIELDS = ("value", "unit", "method", "benchmark", "metric", "split")
Asked = TypeVarTuple("Asked")
Bounds = tuple[object, object]
Given = Mapping[str, object]
Lapses = Sequence[tuple[Decision, str]]


@dataclass(frozen=True, slots=True)
class LockedStore:
    """The store as it is while its lock is held."""

    folder: Folder
    catalogue: Catalogue
    engine: Engine


def _id(decision: Decision) -> str:
    return PREFIXES["correction"] + correction_id(decision)


def as_rows(
    decisions: Iterable[Decision], graph: Quads, naming: Naming, places: Sequence[Location]
) -> list[Correction]:
    return [
        Correction(
            _id(each), each.action, str(each), own.location if own else None, lapse_of(each, graph, naming, places)
        )
        for each in decisions
        for own in [document_of(each)]
    ]


def add(folder: Folder, make: Callable[[LockedStore, *Asked], Decision], *asked: *Asked) -> Listing[Correction]:
    """`make` is a function such as `merge`, which checks what the user asks for against the store."""

    def check(lapses: Lapses) -> None:
        for decision, why in lapses:
            if isinstance(decision, TableCorrection) or (isinstance(decision, Merge) and decision.is_limited):
                raise InvalidArgumentError(f"Nothing was changed, since {why}.")

    return add_all(folder, lambda store: [make(store, *asked)], check)


def add_all(
    folder: Folder, make: Callable[[LockedStore], list[Decision]], check: Callable[[Lapses], None]
) -> Listing[Correction]:
    """In one write. `check` is given those that are new and do not apply, and may refuse the write."""
    return _revise(folder, make, check)


def undo(folder: Folder, correction: str | None) -> Listing[Correction]:
    def choose(store: LockedStore) -> list[Decision]:
        if not (decisions := store.catalogue.decisions()):
            raise InvalidArgumentError("The store has no corrections.")
        if correction is None:
            return decisions[-1:]
        start = correction.removeprefix(PREFIXES["correction"])
        found = [each for each in decisions if start and correction_id(each).startswith(start)]
        if len(found) > 1:
            raise AmbiguousNameError(correction, [correction_id(each) for each in found])
        if not found:
            raise UnknownNameError("correction", correction)
        return found

    return _revise(folder, choose, None)


def _revise(
    folder: Folder, choose: Callable[[LockedStore], list[Decision]], check: Callable[[Lapses], None] | None
) -> Listing[Correction]:
    """Without `check`, the chosen ones are taken back."""
    folder.check_format()
    with editing(folder) as change:
        catalogue = change.catalogue
        snapshot, before = open_current(folder), catalogue.decisions()
        store = LockedStore(folder, catalogue, Engine(snapshot, Naming(before)))
        known = {_id(each): each for each in before}
        chosen = {_id(each): known.get(_id(each), each) for each in reversed(choose(store))}
        decisions = [*reversed(chosen.values())]
        after = [each for each in before if _id(each) not in chosen] + (decisions if check else [])
        naming = Naming(after)
        was = {each.id: each for each in as_rows(before, snapshot, store.engine.naming, catalogue.all())}
        if after == before:
            return Listing([was[_id(each)] for each in decisions], ["The store had that already."] * bool(decisions))
        unreached = [note for each in decisions if check for note in _check_against_dumps(store, each, naming)]
        places = _touched(store, decisions, (store.engine.naming, naming))
        del store, snapshot  # So that this generation can go once the next is there.
        change.set_decisions(after)
        rows = read_again(change, places, no_progress)
        if failed := [each for each in rows if not each.landed]:
            raise StoreError(
                f"Nothing was changed, since {failed[0].location} cannot be read again: {failed[0].problems[0]}"
            )
        now = {each.id: each for each in as_rows(after, change.so_far(), naming, catalogue.all())}
        if check:
            new = (each for each in decisions if _id(each) not in was and not isinstance(each, MetricDeclaration))
            check([(each, why) for each in new if (why := now[_id(each)].lapsed)])
        anew = [f"{each.location} was read anew by this kg." for each in places if each.source in change.outdated]
    quarantined = [
        f"{each.location} has {each.quarantined} in quarantine: see `kg validate`." for each in rows if each.quarantined
    ]
    lapsed = [
        f"Your correction ({each.text}) lapses by this, since {each.lapsed}."
        for each in now.values()
        if each.lapsed and each.id in was and not was[each.id].lapsed
    ]
    listed = [now.get(_id(each)) or was[_id(each)] for each in decisions]
    return Listing(listed, [*unreached, *quarantined, *lapsed, *anew, *outdated_note(folder)])


def _names(decision: Decision) -> list[tuple[str, str, str]]:
    """The kind, text and scope of each name whose meaning the decision bears on."""
    if document_of(decision) or isinstance(decision, LineageDeclaration):
        return []
    if isinstance(decision, Merge):
        return [*names_in(decision), (decision.kind, decision.into, "")]
    return names_in(decision)[: 1 if isinstance(decision, MetricDeclaration) else None]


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


def _touched(store: LockedStore, decisions: Sequence[Decision], namings: Sequence[Naming]) -> list[Location]:
    sources = {_source_id(term) for each in decisions for term in _sources_naming(store, each, namings)}
    for document in filter(None, map(document_of, decisions)):
        now_there = store.catalogue.at(document.location)
        sources |= {document.source, now_there.source if now_there else ""}
    # A limited merge hides the names that it reaches, and any decision on those may widen or narrow it.
    for each in store.catalogue.decisions() if any(map(_names, decisions)) else ():
        if isinstance(each, Merge) and each.is_limited:
            sources.update(_source_id(f"<{iri}>") for iri in objects(store.engine.graph, _id(each), "appliesTo"))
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
    is_limited = isinstance(decision, Merge) and decision.is_limited
    unmoved = _names(decision)[:1] if is_limited or isinstance(decision, MetricDeclaration) else renamed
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


def checked_kind(kind: str | None) -> str | None:
    if kind is not None and kind not in KINDS:
        raise InvalidArgumentError(f"The kind must be method, benchmark or metric, not '{kind}'.")
    return kind


def kind_of(store: LockedStore, name: str, other: str, kind: str | None) -> str:
    """The one kind that the name is of, or of several, the one that the other name is of too."""
    kind = checked_kind(kind)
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


def place_named(store: LockedStore, source: str) -> Location:
    place = find_places(store.catalogue.all(), source)
    if len({each.source for each in place}) > 1:
        raise AmbiguousNameError(source, [each.location for each in place])
    if store.catalogue.held_by(place[0].source):
        raise InvalidArgumentError(f"{place[0].name} is an RDF dump, which is taken as it is.")
    return place[0]


def target(store: LockedStore, kind: str, into: str) -> str:
    return _general_method(store, into) if kind == "method" else _spelling(store, kind, into)


def scope_of(store: LockedStore, kind: str, name: str) -> str:
    """For a name such as "Ours", of which there must be just one."""
    if kind != "method" or not method_name(_spelling(store, kind, name)).is_local:
        return ""
    if len(found := lookup.required(store.engine, name, kind)) > 1:
        raise AmbiguousNameError(name, [lookup.with_source(store.engine, each) for each in found])
    return "~" + found[0].iri.rpartition("~")[2]


def merge(store: LockedStore, name: str, into: str, kind: str | None, source: str | None, board: str | None) -> Merge:
    """`into` may be a new name."""
    kind, place = kind_of(store, name, into, kind), None if source is None else place_named(store, source)
    scope = "" if place else scope_of(store, kind, name)
    name, into = _spelling(store, kind, name), target(store, kind, into)
    if store.engine.naming.key(kind, name, scope) == store.engine.naming.key(kind, into):
        raise InvalidArgumentError(f"{name} and {into} are one {kind} already.")
    if board is not None:
        lookup.required(store.engine, board, "benchmark")
        if scope:
            raise InvalidArgumentError(f"'{name}' means something only within its paper. Name that with --source.")
    made = Merge(kind, name, into, scope, _spelling(store, "benchmark", board) if board else "")
    return replace(made, location=place.location, source=place.source) if place else made


def separate(store: LockedStore, name: str, other: str, kind: str | None) -> Separation:
    kind = kind_of(store, name, other, kind)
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
    store: LockedStore, metric: str, benchmark: str | None, direction: str | None, unit: str | None, bounds: Bounds
) -> MetricDeclaration:
    made = declaration(store, metric, benchmark, direction, unit, bounds)
    if benchmark:
        lookup.required(store.engine, benchmark, "benchmark")
    return made


def declaration(
    store: LockedStore, metric: str, benchmark: str | None, direction: str | None, unit: str | None, bounds: Bounds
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
    board = _spelling(store, "benchmark", benchmark) if benchmark else None
    return MetricDeclaration(metric, board, wanted.value if wanted else None, checked_unit(unit), low, high)


def derive(store: LockedStore, method: str, base: str) -> LineageDeclaration:
    """The base need not be in the store yet."""
    lookup.required(store.engine, method, "method")
    return lineage(store, method, base)


def lineage(store: LockedStore, method: str, base: str) -> LineageDeclaration:
    declaration = LineageDeclaration(_general_method(store, method), _general_method(store, base))
    if store.engine.naming.key("method", declaration.method) == store.engine.naming.key("method", declaration.base):
        raise InvalidArgumentError(f"{declaration.method} cannot derive from itself.")
    return declaration


def anchor(store: LockedStore, result: str) -> Anchor:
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
    own = held_in(store.catalogue.decisions(), place.source, [each.location for each in places])
    records = with_tables_corrected(from_store(store.folder, store.catalogue, place), own)[0].results
    iris = list(result_iris(instance("source", place.source), records))
    if f"<{iri}>" in iris:
        return anchor_of(records, iris.index(f"<{iri}>"), place.location, place.source)
    # An older kg read the document, and named the cell otherwise.
    held = results_of(store.engine, result=subjects(store.engine.graph, "source", source))
    for old in (each for each in held if each.id == iri):
        row, printed = "|".join((*astuple(old.written)[:3], old.split or "")), old.written.value
        alike = sum((each.locator, each.written.value) == (old.locator, printed) for each in held)
        sought = Withdrawal(Anchor(place.location, place.source, row, printed, 0, "", old.locator, alike))
        if isinstance(found := Finder(records, place.source).find(sought), int):
            return anchor_of(records, found, place.location, place.source)
    raise InvalidArgumentError(
        f"This kg reads {place.name} otherwise than the one that ingested it. Run `kg rebuild` first."
    )


def changes(fields: Given, settings: Given, *, has_role: bool = False) -> tuple[dict[str, str], dict[str, str]]:
    given = {name: _text(str(value), name) for name, value in fields.items() if value is not None}
    if not (given or settings or has_role):
        raise InvalidArgumentError("Give what is to be corrected, such as a value or a setting.")
    if "value" in given:
        given["value"] = _number(given["value"], "value")
    if unit := checked_unit(given.get("unit")):
        given["unit"] = unit
    return given, {_text(key, "setting's name"): str(value) for key, value in settings.items()}


def require_table(part: Given, instead: str) -> None:
    if given := [name for name, value in part.items() if value is not None]:
        raise InvalidArgumentError(f"A {given[0]} goes with a source and its table, not with {instead}.")


def table_correction(part: Given, fields: Given, settings: Given) -> TableCorrection:
    """`part` has the table, the row, the column and the role."""
    lines = {name: str(part[name]) for name in ("row", "column") if part[name] is not None}
    if wrong := [name for name, at in lines.items() if not re.fullmatch(r"[1-9]\d{0,8}", at)]:
        raise InvalidArgumentError(f"The {wrong[0]} must be a number from 1, not '{lines[wrong[0]]}'.")
    role = None if part["role"] is None else str(part["role"]).casefold().removesuffix("s")
    if role is not None and role not in list(Role):
        raise InvalidArgumentError(f"The role must be one of {', '.join(Role)}, not '{part['role']}'.")
    if role and len(lines) != 1:
        raise InvalidArgumentError("A role is that of one row or one column. Say which.")
    if fields["value"] is not None:
        raise InvalidArgumentError("A value is corrected by its result's id, not for a table.")
    row, column = (int(lines[name]) if name in lines else None for name in ("row", "column"))
    return TableCorrection(str(part["table"]), row, column, role, *changes(fields, settings, has_role=bool(role)))


def in_table(store: LockedStore, place: Location, correction: TableCorrection) -> TableCorrection:
    tables = numbered_tables(from_store(store.folder, store.catalogue, place))
    correction = replace(correction, location=place.location, source=place.source)
    return table_numbered(tables, correction.table, place.name).with_marks(correction)


def correct(store: LockedStore, name: str, part: Given, fields: Given, settings: Given) -> Decision:
    """`name` is a result's id, or with a table its source."""
    if part["table"] is not None:
        return in_table(store, place_named(store, name), table_correction(part, fields, settings))
    require_table(part, "a result's id")
    said = changes(fields, settings)
    return Amendment(anchor(store, name), *said)


def annotate(store: LockedStore, result: str, text: str) -> Annotation:
    return Annotation(anchor(store, result), _text(text, "note"))


def withdraw(store: LockedStore, result: str, reason: str | None) -> Withdrawal:
    return Withdrawal(anchor(store, result), _text(reason, "reason") if reason else None)
