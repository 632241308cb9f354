"""Which methods should a new one be measured against?"""

import re
from collections.abc import Callable, Sequence

from kg.ask.engine import Engine
from kg.ask.formatting import first_few
from kg.ask.leaderboard import Standing, standings, why_empty
from kg.ask.listing import Listing, grouped
from kg.ask.repeats import finished_and_averaged, unfinished_note
from kg.ask.results import Result, matching
from kg.errors import InvalidArgumentError
from kg.names.sizes import LEAST_BARE_COUNT, read_count

# Each says whether a result is within a limit, or None if that is not recorded.
_Limit = Callable[[Result], bool | None]


def _size_limit(max_size: str | int) -> _Limit:
    most = max_size if isinstance(max_size, int) else read_count(max_size)
    return lambda result: None if result.parameters is None else result.parameters <= most


def _date_limit(until: str) -> _Limit:
    if not re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?", until):
        raise InvalidArgumentError(f"A date is written like 2025, 2025-06 or 2025-06-30, not '{until}'.")

    def is_in_time(result: Result) -> bool | None:
        date = result.date or result.paper_date
        if date is None or (len(date) < len(until) and until.startswith(date)):
            return None
        return date[: len(until)] <= until

    return is_in_time


def within_limits(
    results: list[Result], max_size: str | int | None, until: str | None
) -> tuple[list[Result], list[str]]:
    """The results that are known to be within the limits, and a note on those that may be."""
    limits = {
        "size": _size_limit(max_size) if max_size is not None else None,
        "date": _date_limit(until) if until else None,
    }
    notes = []
    if isinstance(max_size, int) and 0 < max_size < LEAST_BARE_COUNT:
        notes.append(f'A size of {max_size} counts parameters. For billions, write "{max_size}B" or {max_size}e9.')
    for what, limit in limits.items():
        if limit:
            if unsure := sorted({each.method for each in results if limit(each) is None and not each.is_reference}):
                notes.append(f"Left out, since their {what} is not recorded: {first_few(unsure)}.")
            results = [each for each in results if limit(each)]
    return results, notes


def baselines(
    engine: Engine, benchmarks: Sequence[str], metrics: Sequence[str], max_size: str | int | None, until: str | None
) -> Listing[Standing]:
    """The leaderboard within the limits, with no references, and each method once in a group, at its best."""
    found = [each for each in matching(engine, (), benchmarks, metrics) if not each.is_reference]
    kept, notes = within_limits(finished_and_averaged(engine, found), max_size, until)
    notes += unfinished_note(found)
    rows = standings(engine, kept)
    chosen = {own[0].id for own in grouped(rows, lambda row: (row.group, row.method_id))}
    if len(chosen) < len(kept):  # Ranks, labels and reasons are those of what is left.
        rows = standings(engine, [each for each in kept if each.id in chosen])
    if not rows:
        notes += (
            ["No result is within those limits."]
            if found
            else [why_empty(engine, each, metrics) for each in benchmarks]
        )
    return Listing(rows, [*rows.notes, *notes])
