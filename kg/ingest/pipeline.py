"""What ingest, rebuild and the corrections share: reading documents, and one change to the store."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from pyoxigraph import NamedNode, Quad

from kg.errors import DocumentError, StoreError, StoreNotFoundError
from kg.ingest import hints as options
from kg.ingest.cluster import Cluster, Runner, in_process, runner_for
from kg.ingest.documents import ExtractedDocument, pending_copy, pending_input, saved_map
from kg.ingest.inputs import Input
from kg.ingest.rdf_dumps import fall_back_on_dumps
from kg.ingest.rows import Ingested
from kg.ingest.storing import store_documents
from kg.progress import Progress, no_progress
from kg.rdf.nodes import Node
from kg.rdf.terms import PREFIXES, Triple
from kg.read.garbage_collection import collector_slowed
from kg.records import Hints
from kg.store.catalogue import Location, read_catalogue
from kg.store.change import Change, changing
from kg.store.folder import Folder
from kg.store.generations import open_current, reporting_damage
from kg.store.quads import own_quads


def earlier_places(folder: Folder, inputs: Sequence[Input]) -> dict[str, Location]:
    with suppress(StoreNotFoundError), read_catalogue(folder) as catalogue:
        return {place.location: place for each in inputs if (place := catalogue.at(each.location))}
    return {}


def hints_for(hints: Hints, earlier: Location | None) -> Hints:
    """With no hints, those of the last ingest from that place still hold."""
    return options.from_json(earlier.options) if earlier and hints == Hints() else hints


def noted(
    extracted: ExtractedDocument, hints: Hints, earlier: Location | None, parts: dict[str, str]
) -> ExtractedDocument:
    """`parts` gains the location of each file that the document includes, with the document's name."""
    parts.update(dict.fromkeys(extracted.parts, extracted.place.name))
    if hints_for(hints, earlier) == hints:
        return extracted
    return extracted.with_notice(f"read with the options of its last ingest: {options.to_json(extracted.hints)}")


def read_input(source: Input, hints: Hints, earlier: Location | None, parts: dict[str, str]) -> ExtractedDocument:
    return noted(pending_input(source, hints_for(hints, earlier)).extract(), hints, earlier, parts)


@contextmanager
def editing(
    folder: Folder, progress: Progress = no_progress, *, from_nothing: bool = False, runner: Runner = in_process
) -> Iterator[Change]:
    """A change that, before it is committed, brings up to date the other sources that it bears on."""
    waiting = partial(progress, "Waiting for another writer", 0, 0)
    with collector_slowed(), changing(folder, waiting, from_nothing=from_nothing) as change:
        yield change
        catalogue = change.catalogue
        gone = [source for source in change.moved if not catalogue.of_source(source)]
        for source in gone:
            catalogue.papers.record(source, ())
        outdated = [
            place for source in catalogue.papers.outdated_sources() for place in catalogue.of_source(source)[:1]
        ]
        read_again(change, outdated, progress, runner)
        fall_back_on_dumps(change, gone)


def read_again(
    change: Change, places: Sequence[Location], progress: Progress, runner: Runner = in_process
) -> list[Ingested]:
    """Describe sources anew from the store's copies. One that cannot be read now stays in the catalogue."""

    def documents() -> Iterator[ExtractedDocument | Ingested]:
        readings = runner((pending_copy(change.folder, change.catalogue, place) for place in places), len(places))
        for done, (place, extract) in enumerate(zip(places, readings, strict=True)):
            progress(f"Reading {place.name}", done, len(places))
            try:
                yield extract().with_map(saved_map(change.folder, place))
            except DocumentError as error:
                yield Ingested(place.location, "failed", problems=(str(error),))

    return list(store_documents(documents(), lambda: change))


def rebuild(folder: Folder, progress: Progress, cluster: Cluster | None = None) -> list[Ingested]:
    folder.check_format()
    with runner_for(cluster) as runner, editing(folder, progress, from_nothing=True, runner=runner) as change:
        places = change.catalogue.all()
        change.set_decisions(change.catalogue.decisions())
        rows = read_again(change, places, progress, runner)
        return [
            row if row.landed else _keep_old_triples(change, place, row)
            for place, row in zip(places, rows, strict=True)
        ]


def _keep_old_triples(change: Change, place: Location, failed: Ingested) -> Ingested:
    """In a rebuild, a source that cannot be read again keeps its triples: the old graph may be their last copy."""
    catalogue = change.catalogue
    missing = [each for each in {place.source, *catalogue.held_by(place.source)} if not catalogue.triples_digest(each)]
    for source, (own, shared) in _old_triples(change, missing).items():
        change.describe(source, own, [Node("", shared)], ())
    kept = catalogue.triples_digest(place.source)
    fate = "what it held before stays in the store" if kept else "its results are lost until it is ingested again"
    return replace(failed, problems=(f"{failed.problems[0].rstrip('.')}; {fate}", *failed.problems[1:]))


def _old_triples(change: Change, sources: Iterable[str]) -> dict[str, tuple[list[Triple], list[Triple]]]:
    """Each source's own triples, and those on shared things. Nothing, if the old graph is damaged."""
    nodes = {source: NamedNode(PREFIXES["source"] + source) for source in sources}
    try:
        with reporting_damage(change.folder):
            old = open_current(change.folder)
            return {
                source: (own, _triples(old.quads_for_pattern(None, None, None, node)))
                for source, node in nodes.items()
                if (own := _triples(own_quads(old.whole(), node)))
            }
    except StoreError:
        return {}


def _triples(quads: Iterable[Quad]) -> list[Triple]:
    return [(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads]
