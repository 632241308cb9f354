"""A document that changed since its last ingest: how its results differ, and the corrections that follow it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from kg.ask.formatting import short_id
from kg.ask.listing import by_key
from kg.errors import DocumentError
from kg.ingest.documents import ExtractedDocument, from_store
from kg.ingest.rows import Ingested
from kg.ingest.tables import with_tables_corrected
from kg.ingest.upgrade import earlier_reading
from kg.rdf.terms import instance
from kg.rdf.user import correction_id
from kg.records import Extraction, ResultRecord
from kg.resolve.anchors import Finder, Labels, anchor_of, prints_the_same, row_of, summary_of
from kg.resolve.corrections import Decision, Merge, ResultDecision, Withdrawal, document_of, held_in, moved, names_in
from kg.resolve.naming import Naming, scope_key
from kg.resolve.papers import scope_of
from kg.store.catalogue import Location
from kg.store.change import Change


def _measurement(record: ResultRecord) -> tuple[object, ...]:
    return record.value, record.metric.unit, record.metric.direction, *_spread(record).values()


def _spread(record: ResultRecord) -> dict[str, object]:
    return {"standard error": record.stderr, "standard deviation": record.sd, "number of runs": record.runs}


def _changed(old: ResultRecord, new: ResultRecord) -> str:
    spreads = [(name, had) for name, had in _spread(old).items() if had != _spread(new)[name]]
    if old.written.value != new.written.value:
        was = f"was '{old.written.value}'"
    elif spreads:
        was = "had " + ", ".join(f"no {name}" if had is None else f"the {name} {had}" for name, had in spreads)
    else:
        was = f"had {old.metric.unit or 'no unit'}, {old.metric.direction or 'no direction'}"
    return f"{new.locator}: {summary_of(new)}, which {was}"


def with_differences(ingested: Ingested, before: Sequence[ResultRecord], after: Sequence[ResultRecord]) -> Ingested:
    """A result that only moved to another line, or has another remark, is no difference."""
    unmatched = by_key(before, lambda record: (Labels.of(row_of(record)), _measurement(record)))
    rows: dict[Labels, tuple[list[ResultRecord], list[ResultRecord]]] = defaultdict(lambda: ([], []))
    for record in after:
        row = Labels.of(row_of(record))
        if twins := unmatched[row, _measurement(record)]:
            twins.pop()
        else:
            rows[row][1].append(record)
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


def still_withdrawn(
    ingested: Ingested, records: Sequence[ResultRecord], decisions: Sequence[Decision], source: str
) -> Iterator[str]:
    """A sentence for each withdrawn result that the user has changed in its file, perhaps to bring it back."""
    finder = Finder(records, source)
    for each in decisions:
        if isinstance(each, Withdrawal) and isinstance(found := finder.find(each), int):
            result = f"{records[found].locator}: {summary_of(records[found])}"
            is_listed = any(line.startswith(result) for line in (*ingested.added, *ingested.changed))
            if is_listed or not prints_the_same(each.anchor, records[found]):
                why = f" ({each.reason})" if each.reason else ""
                yield f"{result} is still withdrawn{why}. To bring it back: kg undo {short_id(correction_id(each))}"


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


def _is_at(decision: Decision, place: Location) -> bool:
    """Also where it was made on an earlier text of that file."""
    is_there = isinstance(decision, ResultDecision) and decision.anchor.location == place.location
    return is_there or _is_on(decision, place.source)


def _named_as_now(decisions: list[Decision], earlier: ExtractedDocument) -> list[Decision]:
    """In an edited document a result is found by its names alone, so these, and its namesakes, must be its last."""
    place = earlier.place
    records = with_tables_corrected(earlier, held_in(decisions, place.source, [place.location]))[0].results
    finder, updated = Finder(records, place.source), []
    for each in decisions:
        if isinstance(each, ResultDecision) and _is_at(each, place) and isinstance(found := finder.find(each), int):
            if _is_on(each, place.source) and not Labels.of(each.anchor.row).may_be(Labels.of(row_of(records[found]))):
                each = replace(each, anchor=anchor_of(records, found, each.anchor.location, place.source))
            each = moved(each, namesakes=finder.namesakes(found))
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
    is_tied = any(_is_at(each, before) or (isinstance(each, Merge) and each.scope) for each in decisions)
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
