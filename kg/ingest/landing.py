"""From what was extracted to the store: amend, resolve, describe, validate, write."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from kg.errors import DocumentError
from kg.ingest.differences import differences
from kg.ingest.extracted import Extracted, from_store
from kg.ingest.local_merges import follow_edit
from kg.ingest.outcome import Ingested, Status, status_of
from kg.ingest.restoring import store_dump
from kg.rdf.nodes import Entry
from kg.rdf.source import SourceDescription
from kg.records import Extraction
from kg.resolve.amend import amend
from kg.resolve.corrections import Decision, ResultDecision
from kg.resolve.naming import Naming
from kg.resolve.paper_identity import papers_in
from kg.store.catalogue import Location
from kg.store.change import Change
from kg.validate.passed import Passed
from kg.validate.quarantine import screen

# Small documents are validated together, since each run of the shapes has a fixed cost.
_ENTRIES_PER_BATCH = 4000
_DOCUMENTS_PER_BATCH = 200


@dataclass(frozen=True, slots=True)
class Described:
    extracted: Extracted
    amended: Extraction
    description: SourceDescription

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

    def outcome(self, status: Status, quarantined: dict[int, str]) -> Ingested:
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
        )


def describe(
    extracted: Extracted,
    decisions: Sequence[Decision],
    naming: Naming,
    papers: Mapping[str, str],
    copies: Iterable[Location] = (),
) -> Described:
    """A result's corrections follow both its document's content and its path, so they outlast a move and an edit."""
    place = extracted.place
    paths = {place.location, *(copy.location for copy in copies)}
    own = [
        each
        for each in decisions
        if isinstance(each, ResultDecision) and (each.anchor.source == place.source or each.anchor.location in paths)
    ]
    amended = amend(extracted.extraction, extracted.hints, naming, own)
    return Described(
        extracted, amended, SourceDescription(place.source, extracted.kind, place.sha256, amended, naming, papers)
    )


def _store(change: Change, described: Described, screened: Iterable[tuple[Entry, list[str]]]) -> Ingested:
    extracted, description = described.extracted, described.description
    place, before = extracted.place, change.catalogue.at(extracted.place.location)
    earlier = None
    if before and before != place:
        with suppress(DocumentError):
            earlier = from_store(change.folder, change.catalogue, before).extraction.results
    copies = [other.location for other in change.catalogue.of_source(place.source) if other.location != place.location]
    change.place(place, extracted.content, extracted.companions)
    quarantined: dict[int, str] = {}
    change.describe(
        place.source, description.triples, description.nodes(), described.sound_entries(screened, quarantined)
    )
    outcome = described.outcome(status_of(before, place), quarantined)
    if copies:
        outcome = replace(outcome, notes=(*outcome.notes, f"the same document as {copies[0]}: its results count once"))
    if earlier is not None:
        found = differences(earlier, extracted.extraction.results)
        outcome = replace(outcome, added=tuple(found.added), changed=tuple(found.changed), dropped=tuple(found.dropped))
    return outcome


def _batches(documents: Iterable[Extracted | Ingested]) -> Iterator[list[Extracted | Ingested]]:
    batch: list[Extracted | Ingested] = []
    entries = 0
    for document in documents:
        batch.append(document)
        entries += (
            len(document.extraction.results) + len(document.extraction.profiles)
            if isinstance(document, Extracted)
            else 0
        )
        if entries >= _ENTRIES_PER_BATCH or len(batch) >= _DOCUMENTS_PER_BATCH:
            yield batch
            batch, entries = [], 0
    yield batch


def land(documents: Iterable[Extracted | Ingested], open_change: Callable[[], Change]) -> Iterator[Ingested]:
    """What became of each document, in order. The change is opened only once one of them can land."""
    user: tuple[list[Decision], Naming] | None = None
    passed = Passed()
    for batch in _batches(documents):
        described: list[Described | Ingested] = []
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
            if (followed := follow_edit(open_change(), each, user[0])) != user[0]:
                open_change().set_decisions(followed)
                user = followed, Naming(followed)
            papers = catalogue.papers.record(each.place.source, papers_in(each.extraction))
            described.append(describe(each, *user, papers, catalogue.of_source(each.place.source)))
        entries = chain.from_iterable(each.description.entries() for each in described if isinstance(each, Described))
        screened = screen(entries, passed)
        for item in described:
            yield _store(open_change(), item, islice(screened, item.size)) if isinstance(item, Described) else item
