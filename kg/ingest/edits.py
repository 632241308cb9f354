"""A document that changed since its last ingest: how its results differ, and the corrections that follow it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from kg.ask.listing import by_key
from kg.errors import DocumentError
from kg.ingest.documents import ExtractedDocument, from_store
from kg.ingest.rows import Ingested
from kg.ingest.tables import with_tables_corrected
from kg.ingest.upgrade import earlier_reading
from kg.rdf.terms import instance
from kg.records import Extraction, ResultRecord
from kg.resolve.anchors import Finder, anchor_of, row_of, summary_of
from kg.resolve.corrections import Decision, Merge, ResultDecision, document_of, held_in, moved, names_in
from kg.resolve.naming import Naming, scope_key
from kg.resolve.papers import scope_of
from kg.store.change import Change


def _measurement(record: ResultRecord) -> tuple[object, ...]:
    return record.value, record.stderr, record.metric.unit, record.metric.direction


def _changed(old: ResultRecord, new: ResultRecord) -> str:
    same_text = old.written.value == new.written.value
    was = (
        f"had {old.metric.unit or 'no unit'}, {old.metric.direction or 'no direction'}"
        if same_text
        else f"was '{old.written.value}'"
    )
    return f"{new.locator}: {summary_of(new)}, which {was}"


def with_differences(ingested: Ingested, before: Sequence[ResultRecord], after: Sequence[ResultRecord]) -> Ingested:
    """A result that only moved to another line is no difference."""
    unmatched = by_key(before, lambda record: (row_of(record), _measurement(record)))
    rows: dict[str, tuple[list[ResultRecord], list[ResultRecord]]] = defaultdict(lambda: ([], []))
    for record in after:
        if twins := unmatched[row_of(record), _measurement(record)]:
            twins.pop()
        else:
            rows[row_of(record)][1].append(record)
    for (row, _), records in unmatched.items():
        rows[row][0].extend(records)
    added, changed, dropped = [], [], []
    for old, new in (pair for sides in rows.values() for pair in zip_longest(*sides)):
        if old and new:
            changed.append(_changed(old, new))
        elif new:
            added.append(f"{new.locator}: {summary_of(new)}")
        else:
            dropped.append(summary_of(old))
    return replace(ingested, added=tuple(added), changed=tuple(changed), dropped=tuple(dropped))


def _scopes(source: str, extraction: Extraction) -> set[str]:
    return {scope_key(scope_of(each, instance("source", source))) for each in extraction.results}


def _successor(decision: Decision, earlier: ExtractedDocument, extracted: ExtractedDocument) -> Decision:
    """The decision for the document under its new id."""
    old, new = earlier.place, extracted.place
    if isinstance(decision, Merge) and decision.scope:
        was, now = _scopes(old.source, earlier.extraction), _scopes(new.source, extracted.extraction)
        is_moved = was - now == {decision.scope} and len(now - was) == 1
        return replace(decision, scope=min(now - was)) if is_moved else decision
    is_same_text = old.sha256 == new.sha256 and earlier.companions.items() <= extracted.companions.items()
    return moved(decision, source=new.source) if is_same_text and _is_on(decision, old.source) else decision


def _is_on(decision: Decision, source: str) -> bool:
    return (document := document_of(decision)) is not None and document.source == source


def _named_as_now(decisions: list[Decision], earlier: ExtractedDocument) -> list[Decision]:
    """In an edited document a result is found by its names alone, so these must be the names that it last had."""
    place = earlier.place
    records = with_tables_corrected(earlier, held_in(decisions, place.source, [place.location]))[0].results
    finder, updated = Finder(records, place.source), []
    for each in decisions:
        if isinstance(each, ResultDecision) and _is_on(each, place.source):
            found = finder.find(each)
            if isinstance(found, int) and row_of(records[found]) != each.anchor.row:
                each = replace(each, anchor=anchor_of(records, found, each.anchor.location, place.source))
        updated.append(each)
    return updated


def _carried_over(
    change: Change, earlier: ExtractedDocument, decisions: list[Decision], naming: Naming
) -> tuple[list[Decision], list[str]]:
    """For a document that an older kg read, with a sentence on each correction that is added."""
    if not (again := earlier_reading(change, earlier, naming)):
        return decisions, []
    updated = [again.kept(each, decisions) for each in decisions]
    notes = []
    for old, new in [(each, new) for each in decisions for new in again.successors(each)]:
        if new not in updated:
            updated.append(new)
            notes.append(f"a name is read otherwise now, so your correction ({old}) goes on as ({new})")
    return updated, notes


def following(
    change: Change, extracted: ExtractedDocument, decisions: list[Decision], naming: Naming
) -> tuple[list[Decision], list[str]]:
    """The corrections as they must be for a document that was edited, or that an older kg read, and what to tell."""
    before, notes = change.catalogue.at(extracted.place.location) if decisions else None, list[str]()
    if before is None:
        return decisions, notes
    is_outdated, is_moved = before.source in change.outdated, before.source != extracted.place.source
    is_tied = any(_is_on(each, before.source) or (isinstance(each, Merge) and each.scope) for each in decisions)
    if not ((is_outdated and (is_tied or any(map(names_in, decisions)))) or (is_moved and is_tied)):
        return decisions, notes
    try:
        # Read now, the same text may get another id than the one that it is in the store under.
        earlier = replace(from_store(change.folder, change.catalogue, before) if is_moved else extracted, place=before)
    except DocumentError:
        return decisions, notes
    if is_outdated:
        decisions, notes = _carried_over(change, earlier, decisions, naming)
    if not is_moved:
        return decisions, notes
    has_copies, updated = len(change.catalogue.of_source(before.source)) > 1, list[Decision]()
    for each in _named_as_now(decisions, earlier):
        new = _successor(each, earlier, extracted)
        updated += [each] if new == each else [each] * has_copies + [new] * (new not in decisions)
    return updated, notes
