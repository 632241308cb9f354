"""RDF dumps in the store.

A dump holds sources that another store read. Each keeps its id, so a source that is also here as a document, or in a
second dump, still counts once: the document wins, and else the dump with the least id.
"""

from collections.abc import Iterable, Iterator

from kg.ask.listing import by_key
from kg.ingest.documents import ExtractedDocument, from_store
from kg.ingest.rows import Ingested, status_of
from kg.rdf.dump import Part
from kg.rdf.nodes import Entry
from kg.rdf.terms import INSTANCES, instance, kg, literal, typed
from kg.resolve.corrections import Merge, MetricDeclaration, Separation
from kg.store.change import Change
from kg.validate.quarantine import screen


def _dump_for(change: Change, source: str) -> str | None:
    """The dump that the source is taken from, unless its document is here."""
    if change.catalogue.of_source(source):
        return None
    return next((dump for dump, _ in change.catalogue.dumps_holding(source)), None)


def _describe(change: Change, source: str, part: Part, classes: list[str], problems: list[str]) -> None:
    # The IRIs that kg makes for a document's entries come from the source's id, so only others can meet.
    is_foreign = (instance("source", source), kg("format"), literal("rdf")) in part.own
    chosen = [each for each in part.entries.subjects if is_foreign or not each.startswith(f"<{INSTANCES}")]
    taken = change.taken(chosen, source) if chosen else ()

    def entries() -> Iterator[Entry]:
        for entry, reasons in screen(part.entries, from_dump=True, taken=taken):
            classes.extend(
                name for name in ("Result", "Finding", "QuarantinedEntry") if typed(entry.iri, name) in entry.triples
            )
            if reasons:
                problems.append(f"quarantined {entry.summary}. {' '.join(reasons)}")
            yield entry

    change.describe(source, part.own, part.nodes, entries())


def _forget_dropped_sources(change: Change, replaced: str) -> None:
    """A dump's next version may use the same IRIs, so what only the last one held leaves first."""
    catalogue = change.catalogue
    for source in () if catalogue.of_source(replaced) else catalogue.held_by(replaced):
        if not catalogue.of_source(source) and len(catalogue.dumps_holding(source)) == 1:
            change.forget(source)


def store_dump(change: Change, extracted: ExtractedDocument) -> Ingested:
    assert extracted.dump is not None
    place, parts = extracted.place, extracted.dump.parts
    before = change.catalogue.at(place.location)
    change.place(place, extracted.content, {})
    change.catalogue.set_holdings(place.source, {source: part.name for source, part in parts.items()})
    if before:
        _forget_dropped_sources(change, before.source)
    classes: list[str] = []
    problems: list[str] = []
    own = [source for source in parts if source == place.source or _dump_for(change, source) == place.source]
    for source in own:
        _describe(change, source, parts[source], classes, problems)
    notes = [str(notice) for notice in extracted.extraction.notices]
    if len(own) < len(parts):
        notes.append(f"{len(parts) - len(own)} of its sources are in the store already, and count once")
    if any(isinstance(each, Merge | Separation | MetricDeclaration) for each in change.catalogue.decisions()):
        notes.append("a dump is taken as it is: your merges, separations and declared metrics do not reach it")
    return Ingested(
        extracted.shown,
        status_of(before, place),
        source_id=instance("source", place.source)[1:-1],
        format=extracted.kind,
        results=classes.count("Result"),
        findings=classes.count("Finding"),
        quarantined=classes.count("QuarantinedEntry"),
        problems=tuple(problems),
        notes=tuple(notes),
    )


def fall_back_on_dumps(change: Change, gone: Iterable[str]) -> None:
    """Take from the remaining dumps each source whose document, or whose dump, has left."""
    orphans = set(gone)
    for source in list(orphans):
        orphans.update(change.catalogue.held_by(source))
        change.catalogue.set_holdings(source, {})
    change.moved |= orphans
    by_dump = by_key(sorted(orphans), lambda source: _dump_for(change, source))
    for dump in filter(None, by_dump):
        read = from_store(change.folder, change.catalogue, change.catalogue.of_source(dump)[0]).dump
        assert read is not None
        for source in by_dump[dump]:
            _describe(change, source, read.parts[source], [], [])
