"""A document that changed since its last ingest: how its results differ, and the merges that follow it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from kg.ask.listing import by_key
from kg.errors import DocumentError
from kg.ingest.documents import ExtractedDocument, from_store
from kg.ingest.rows import Ingested
from kg.rdf.terms import instance
from kg.records import Extraction, ResultRecord
from kg.resolve.amend import row_of, summary_of
from kg.resolve.corrections import Decision, Merge
from kg.resolve.naming import scope_key
from kg.resolve.papers import paper_key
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
    papers = {each.report.paper if each.report else None for each in extraction.results}
    return {scope_key(paper_key(paper) if paper else instance("source", source)) for paper in papers}


def move_local_merges(change: Change, extracted: ExtractedDocument, decisions: list[Decision]) -> list[Decision]:
    """A merge of a name such as "Ours" holds within one document. This moves it to the document's new version."""
    place = extracted.place
    if not any(isinstance(each, Merge) and each.scope for each in decisions):
        return decisions
    before = change.catalogue.at(place.location)
    if before is None or before.source == place.source:
        return decisions
    old: set[str] = set()
    with suppress(DocumentError):
        old = _scopes(before.source, from_store(change.folder, change.catalogue, before).extraction)
    new = _scopes(place.source, extracted.extraction)
    if len(old - new) != 1 or len(new - old) != 1:
        return decisions
    (left,), (entered,) = old - new, new - old
    has_copies = len(change.catalogue.of_source(before.source)) > 1
    updated: list[Decision] = []
    for each in decisions:
        if isinstance(each, Merge) and each.scope == left:
            moved = replace(each, scope=entered)
            updated += [each] * has_copies + [moved] * (moved not in decisions)
        else:
            updated.append(each)
    return updated
