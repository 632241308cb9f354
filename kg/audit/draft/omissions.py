"""`missing_baseline`: the store has a stronger method of like size, and the draft leaves it out."""

from collections.abc import Iterator, Sequence

from kg.ask.listing import grouped
from kg.ask.results import Result
from kg.audit.coverage import Coverage
from kg.audit.draft.bold import competes, lead
from kg.audit.draft.matching import stored_column
from kg.audit.draft.matching.values import is_telling
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, cited, flag, measure
from kg.audit.numbers import agree, on_scale_of
from kg.audit.settings import LIKE_SIZE, part_of, size_of, sized_name
from kg.audit.word_lists import listed
from kg.names import could_match, match_stem, method_name
from kg.records import RunBy

MOST_NAMED = 3
_BLOCK = "table_label"


def _to_beat(column: Sequence[Result], table: DraftTable) -> tuple[Result, int | None]:
    """The draft's own best row, else the column's. Without a size, it is taken to be like the table's middle one."""
    own = [each for each in column if table.is_own(each)]
    best = max(own or column, key=lambda each: lead(each, column[0]))
    sizes = sorted(filter(None, map(size_of, column)))
    return best, size_of(best) or (sizes[(len(sizes) - 1) // 2] if sizes and own else None)


def _is_stronger(stored: Result, cell: Result) -> bool:
    """A low score of unknown unit is not taken for a fraction."""
    value = on_scale_of(stored, cell) if stored.unit else stored.value
    return (
        value is not None
        and (stored.unit is not None or (abs(value) <= 1) == (abs(cell.value) <= 1))
        and stored.direction in (None, cell.direction)
        and part_of(stored) == part_of(cell)
        and (cell.split is not None or stored.split not in listed("validation set"))
        and (value > cell.value) == (cell.direction == "higher")
        and not agree(stored, cell)
    )


def _is_tied(stored: Result, column: Sequence[Result], store: StoredResults) -> bool:
    """A paper's table measures what the column does if the two share a baseline's number."""
    shown = (each.stored for cell in column for each in store.matches.meant(cell) if each.agrees)
    return not store.is_read_from_a_paper(stored) or any(
        stored_column(each) == stored_column(stored) and each.settings.get(_BLOCK) == stored.settings.get(_BLOCK)
        for each in shown
    )


def _stronger(table: DraftTable, store: StoredResults) -> Iterator[tuple[Result, Result]]:
    """Each stored result with the cell that it beats, the best of a column first."""
    for cells in table.grid.columns:
        column = list(filter(competes, cells.values()))
        if not column or not column[0].direction:
            continue
        cell, size = _to_beat(column, table)
        found = [
            each
            for each in (store.on_measure(cell) if size else ())
            if size and 0 < (size_of(each) or 0) <= size * LIKE_SIZE and competes(each) and _is_stronger(each, cell)
        ]
        found = [each for each in found if _is_tied(each, column, store)]
        yield from ((each, cell) for each in sorted(found, key=lambda each: -lead(each, cell)))


def missing_baselines(draft: Draft, store: StoredResults, _coverage: Coverage) -> Iterator[Flag]:
    """The few that beat the draft in most columns. One that it shows under any name, or that came later, is none."""
    shown = {key for each in draft.results for key in store.identities(each)}
    stems = {match_stem(own[0]): own for own in grouped(set(map(sized_name, draft.results)), match_stem)}

    quoted = (each for table in draft.tables for each in table.results if not table.is_own(each))
    numbers = {(each.benchmark_id, each.metric_id, each.value) for each in filter(is_telling, quoted)}
    shown_by_number = {
        each.method_id for each in store.candidates if (each.benchmark_id, each.metric_id, each.value) in numbers
    }
    date = draft.reading.paper.date if draft.reading.paper else None

    def is_left_out(stored: Result) -> bool:
        if stored.method_id in shown_by_number:
            return False
        if date and stored.run_by == RunBy.AUTHORS and (stored.paper_date or "")[: len(date)] > date:
            return False
        is_shown = any(could_match(stored.method, name) for name in stems.get(match_stem(stored.method), ()))
        return store.identities(stored)[-1] not in shown and not is_shown and not method_name(stored.method).is_local

    pairs = [
        (stored, cell)
        for table in draft.tables
        for stored, cell in _stronger(table, store)
        if is_left_out(stored) and not store.incomparable(cell, stored)
    ]
    methods = sorted(grouped(pairs, lambda pair: pair[0].method_id), key=lambda own: -len({cell.id for _, cell in own}))
    for own in methods[:MOST_NAMED]:
        (stored, cell), others = own[0], len({cell.id for _, cell in own}) - 1
        also = f" It also leads in {others} other column{'s' * (others > 1)}." if others else ""
        message = (
            f"{stored.method} is of like size and left out: it has {cited(stored)} for {measure(stored)}, "
            f"against {cited(cell)} for {cell.method}.{also}"
        )
        yield flag("missing_baseline", message, [cell, stored])
