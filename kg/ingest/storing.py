"""From what was extracted to the store: amend, resolve, describe, validate, write."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, islice
from typing import TypeVar

from kg.errors import DocumentError, KgError
from kg.ingest.documents import ExtractedDocument, fault_in_kg, from_store
from kg.ingest.edits import following, still_withdrawn, with_differences
from kg.ingest.rdf_dumps import store_dump
from kg.ingest.rows import Ingested, Status, status_of
from kg.ingest.tables import with_tables_corrected
from kg.rdf.nodes import Entry
from kg.rdf.source import SourceDescription
from kg.rdf.terms import instance
from kg.rdf.user import outcome_nodes
from kg.records import Extraction, Notice, ResultRecord
from kg.resolve.amend import amend
from kg.resolve.corrections import Decision, Outcome, held_in
from kg.resolve.naming import Naming
from kg.resolve.papers import papers_in
from kg.store.catalogue import Location
from kg.store.change import Change
from kg.validate.prefilter import ValidSignatures
from kg.validate.quarantine import screen

# Small documents are validated together, since each run of the shapes has a fixed cost.
_ENTRIES_PER_BATCH = 4000
_DOCUMENTS_PER_BATCH = 200
_BYTES_PER_BATCH = 64 << 20

T = TypeVar("T")


class DescriptionError(KgError):
    """A fault in kg while one document's triples were made. The change may hold a part of them, and must be dropped."""

    def __init__(self, extracted: ExtractedDocument, error: Exception) -> None:
        self.location, self.cause = extracted.place.location, fault_in_kg(error)
        super().__init__(f"{extracted.shown}: {self.cause}")


@contextmanager
def _blaming(extracted: ExtractedDocument) -> Iterator[None]:
    try:
        yield
    except KgError:
        raise
    except Exception as error:
        raise DescriptionError(extracted, error) from error


def _made_for(extracted: ExtractedDocument, make: Callable[[], Iterable[T]]) -> Iterator[T]:
    with _blaming(extracted):
        yield from make()


@dataclass(frozen=True, slots=True)
class DescribedDocument:
    extracted: ExtractedDocument
    amended: Extraction
    description: SourceDescription
    outcomes: Sequence[Outcome]
    found: Sequence[ResultRecord]
    """The results before the corrections of single ones."""

    @property
    def size(self) -> int:
        return len(self.amended.results) + len(self.amended.findings)

    def sound_entries(
        self, screened: Iterable[tuple[Entry, list[str]]], quarantined: dict[int, str]
    ) -> Iterator[Entry]:
        """The entries to store. `quarantined` gains a message for each that broke a shape, by its position."""
        places = [each.locator for each in self.amended.results] + [each.locator for each in self.amended.findings]
        for index, (entry, reasons) in enumerate(screened):
            if reasons:
                quarantined[index] = f"{places[index]}: quarantined {entry.summary}. {' '.join(reasons)}"
            yield entry

    def as_row(self, status: Status, quarantined: dict[int, str]) -> Ingested:
        lost_results = sum(index < len(self.amended.results) for index in quarantined)
        notices = self.description.notices
        return Ingested(
            self.extracted.shown,
            status,
            source_id=self.description.iri[1:-1],
            format=self.extracted.kind,
            results=len(self.amended.results) - lost_results,
            findings=len(self.amended.findings) - (len(quarantined) - lost_results),
            quarantined=len(quarantined),
            problems=(*(str(notice) for notice in notices if notice.refused), *quarantined.values()),
            notes=tuple(str(notice) for notice in notices if not notice.refused),
            doubtful_tables=len({each.table for each in self.amended.results if each.doubts}),
        )


def describe(
    extracted: ExtractedDocument,
    decisions: Sequence[Decision],
    naming: Naming,
    papers: Mapping[str, str],
    copies: Iterable[Location] = (),
) -> DescribedDocument:
    place = extracted.place
    own = held_in(decisions, place.source, {place.location, *(copy.location for copy in copies)})
    found, of_tables = with_tables_corrected(extracted, own)
    amended, of_results = amend(found, extracted.hints, naming, own, place.source, instance("source", place.source))
    outcomes = [*of_tables, *of_results]
    lapses = (Notice(f"your correction ({each}) is kept, but not applied: {why}") for each, why in outcomes if why)
    amended = replace(amended, notices=(*amended.notices, *lapses))
    description = SourceDescription(place.source, extracted.kind, place.sha256, amended, naming, papers)
    return DescribedDocument(extracted, amended, description, outcomes, found.results)


def _store(change: Change, described: DescribedDocument, screened: Iterable[tuple[Entry, list[str]]]) -> Ingested:
    extracted, description = described.extracted, described.description
    place, before = extracted.place, change.catalogue.at(extracted.place.location)
    earlier = None
    if before and before != place:
        with suppress(DocumentError):
            earlier = from_store(change.folder, change.catalogue, before).extraction.results
    copies = [other.location for other in change.catalogue.of_source(place.source) if other.location != place.location]
    change.place(place, extracted.content, extracted.companions)
    quarantined: dict[int, str] = {}
    nodes = chain(_made_for(extracted, description.nodes), outcome_nodes(description.iri, described.outcomes))
    change.describe(place.source, description.triples, nodes, described.sound_entries(screened, quarantined))
    row = described.as_row(status_of(before, place), quarantined)
    if copies:
        row = replace(row, notes=(*row.notes, f"the same document as {copies[0]}: its results count once"))
    if earlier is not None:
        row = with_differences(row, earlier, extracted.extraction.results)
    applied = [each for each, lapse in described.outcomes if not lapse]
    return replace(row, notes=(*row.notes, *still_withdrawn(row, described.found, applied, place.source)))


def _batches(documents: Iterable[ExtractedDocument | Ingested]) -> Iterator[list[ExtractedDocument | Ingested]]:
    batch: list[ExtractedDocument | Ingested] = []
    entries = size = 0
    for document in documents:
        batch.append(document)
        if isinstance(document, ExtractedDocument):
            entries += len(document.extraction.results) + len(document.extraction.profiles)
            size += len(document.content) + sum(map(len, document.companions.values()))
        if entries >= _ENTRIES_PER_BATCH or len(batch) >= _DOCUMENTS_PER_BATCH or size >= _BYTES_PER_BATCH:
            yield batch
            batch, entries, size = [], 0, 0
    yield batch


def store_documents(
    documents: Iterable[ExtractedDocument | Ingested], open_change: Callable[[], Change]
) -> Iterator[Ingested]:
    """What became of each document, in order. The change is opened only once one of them can be stored."""
    user: tuple[list[Decision], Naming] | None = None
    passed = ValidSignatures()
    for batch in _batches(documents):
        described: list[DescribedDocument | Ingested] = []
        for each in batch:
            if isinstance(each, Ingested):
                described.append(each)
                continue
            catalogue = open_change().catalogue
            if user is None:
                decisions = catalogue.decisions()
                user = decisions, Naming(decisions)
            if each.dump:
                described.append(store_dump(open_change(), each))
                continue
            updated, notes = following(open_change(), each, *user)
            each = reduce(ExtractedDocument.with_notice, notes, each)
            if updated != user[0]:
                open_change().set_decisions(updated)
                user = updated, Naming(updated)
            papers = catalogue.papers.record(each.place.source, papers_in(each.extraction))
            copies = catalogue.of_source(each.place.source)
            with _blaming(each):
                described.append(describe(each, *user, papers, copies))
        entries = chain.from_iterable(
            _made_for(each.extracted, each.description.entries)
            for each in described
            if isinstance(each, DescribedDocument)
        )
        screened = screen(entries, passed)
        for item in described:
            yield (
                _store(open_change(), item, islice(screened, item.size))
                if isinstance(item, DescribedDocument)
                else item
            )
