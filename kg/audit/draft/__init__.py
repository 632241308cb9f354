"""What looks wrong in a draft. Nothing is stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from kg.ask.engine import Engine
from kg.ask.formatting import counted
from kg.ask.listing import Listing, grouped
from kg.audit.contradictions import contradictions
from kg.audit.coverage import Coverage
from kg.audit.draft.arithmetic import wrong_arithmetic
from kg.audit.draft.bold import wrong_bests
from kg.audit.draft.close_wins import wins_within_noise
from kg.audit.draft.omissions import missing_baselines
from kg.audit.draft.protocols import mixed_protocols
from kg.audit.draft.quotations import value_mismatches
from kg.audit.draft.reading import Draft, read_drafts
from kg.audit.draft.run_counts import wrong_run_counts
from kg.audit.draft.runs import numbers_against_runs
from kg.audit.draft.silencing import without_silenced
from kg.audit.draft.stored_results import StoredResults
from kg.audit.draft.text import text_against_tables
from kg.audit.flags import Flag, Severity, gravest_first, some
from kg.ingest.inputs import Pasted
from kg.records import Hints
from kg.store.catalogue import Location

__all__ = ["check"]

_NO_STORE = "Not checked: quoted numbers, your runs and the state of the art, since there is no store."
_MAY_BE_HABITS = ("wrong_best", "copied_row", "two_values", "impossible_order")
_FEWEST_OF_A_HABIT = 3


_CHECKS: Sequence[Callable[[Draft, StoredResults, Coverage], Iterable[Flag]]] = (
    text_against_tables,
    wrong_arithmetic,
    value_mismatches,
    numbers_against_runs,
    wrong_run_counts,
    wins_within_noise,
    wrong_bests,
    mixed_protocols,
    lambda draft, _, coverage: contradictions(draft.printed, coverage),
    missing_baselines,
)


def check_draft(draft: Draft, stored: StoredResults, coverage: Coverage) -> list[Flag]:
    draft = replace(draft, tables=[stored.directed(table) for table in draft.tables])
    unstored = {each.id for each in draft.results}
    return gravest_first(
        replace(each, results=tuple(id for id in each.results if id not in unstored), file=draft.file_of(each))
        for find in _CHECKS
        for each in find(draft, stored, coverage)
    )


def _with_habits_told_once(found: Sequence[Flag]) -> Iterator[Flag]:
    """A doubt that many tables raise mostly has one cause, such as bold type for the chosen setting."""
    for first, *others in grouped(found, lambda each: (each.code, each.severity)):
        if first.code in _MAY_BE_HABITS and first.severity == Severity.DOUBT and len(others) + 1 >= _FEWEST_OF_A_HABIT:
            where = some((each.places[0] for each in others), "; ")
            yield replace(
                first,
                message=f"{first.message} {counted(len(others), 'more table')} raise the same doubt: {where}.",
                places=tuple(dict.fromkeys(place for each in (first, *others) for place in each.places)),
                results=tuple(dict.fromkeys(id for each in (first, *others) for id in each.results)),
            )
        else:
            yield from (first, *others)


def check(
    given: Iterable[str | Pasted], hints: Hints, store: Engine | None, places: Sequence[Location]
) -> Listing[Flag]:
    drafts, notes = read_drafts(given, hints, store)
    found, coverage = list[Flag](), Coverage()
    for draft in drafts:
        own = check_draft(draft, StoredResults(draft, store, places), coverage)
        own, on_comments = without_silenced(own, draft.name, draft.files)
        found += _with_habits_told_once(own)
        notes += (*draft.notes, *on_comments)
    tally = coverage.tally(found, sum(len(draft.results) for draft in drafts))
    return Listing(gravest_first(found), [*notes, *coverage.gaps(), *[_NO_STORE] * (not store), tally])
