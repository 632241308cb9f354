"""What looks wrong in a draft. Nothing is stored."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.ask.engine import Engine
from kg.ask.listing import Listing
from kg.ask.results import place_of
from kg.audit.aggregates import bad_aggregates
from kg.audit.draft.bold import wrong_bests
from kg.audit.draft.omissions import missing_baselines
from kg.audit.draft.protocols import mixed_protocols
from kg.audit.draft.quotations import sources_of, value_mismatches
from kg.audit.draft.reading import Draft, read_drafts
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, some, tally
from kg.audit.word_lists import says
from kg.ingest.inputs import Pasted
from kg.records import Hints
from kg.store.catalogue import Location

__all__ = ["check"]

_NO_STORE = "There is no store, so only the checks within the draft were made: no number was compared with a source."


def _check(draft: Draft, stored: StoredResults, notes: list[str]) -> list[Flag]:
    draft = replace(draft, tables=[stored.directed(table) for table in draft.tables])
    found = list(missing_baselines(draft, stored))
    for table in draft.tables:
        aggregates, unexplained = bad_aggregates(table.results, trusts_names=not says("weighted", table.caption))
        bests, undirected = wrong_bests(table, draft, stored)
        found += (*value_mismatches(table, stored), *bests, *mixed_protocols(table, stored), *aggregates)
        for cells, what, why in (
            (unexplained, "average", "no plain mean of the other columns gives it"),
            (undirected, "bold", "the direction is not known; an arrow in the heading or --direction supplies it"),
        ):
            if cells:
                metrics = some(each.metric for each in cells)
                notes.append(f"{place_of(cells[0])}: the {what} under {metrics} is not checked: {why}.")
    unstored = {each.id for each in draft.results}
    found = [replace(each, results=tuple(id for id in each.results if id not in unstored)) for each in found]
    return sorted(found, key=lambda each: (each.places[0].rpartition("line")[0], each.line or 0))


def check(
    given: Iterable[str | Pasted], hints: Hints, store: Engine | None, places: Sequence[Location]
) -> Listing[Flag]:
    drafts, notes = read_drafts(given, hints, store)
    found, quoted, sourced = [], 0, 0
    for draft in drafts:
        stored = StoredResults(draft, store, places)
        notes += draft.notes
        found += _check(draft, stored, notes)
        cells = [cell for table in draft.tables for cell in filter(table.is_quoted, table.results)]
        quoted += len(cells)
        sourced += sum(bool(sources_of(cell, stored)) for cell in cells)
    reach = f"The store has a source for {sourced:,} of the {quoted:,} numbers of baselines." if store else _NO_STORE
    return Listing(found, [*notes, reach, tally(found, sum(len(draft.results) for draft in drafts))])
