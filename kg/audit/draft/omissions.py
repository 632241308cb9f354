"""`missing_baseline`: the store has a stronger method of like size, and the draft leaves it out."""

from collections.abc import Iterator, Sequence

from kg.ask.listing import grouped
from kg.ask.results import Result
from kg.audit.coverage import Coverage
from kg.audit.draft.bold import competes, lead
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, cited, flag, measure
from kg.audit.numbers import agree, on_scale_of
from kg.audit.settings import LIKE_SIZE, part_of, size_of, sized_name
from kg.names import could_match, match_stem, method_name

MOST_NAMED = 3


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
        and (value > cell.value) == (cell.direction == "higher")
        and not agree(stored, cell)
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
        yield from ((each, cell) for each in sorted(found, key=lambda each: -lead(each, cell)))


def missing_baselines(draft: Draft, store: StoredResults, _coverage: Coverage) -> Iterator[Flag]:
    """The few that beat the draft in most columns. One that stands in any of its tables is not missing."""
    shown = {key for each in draft.results for key in store.identities(each)}
    stems = {match_stem(own[0]): own for own in grouped(set(map(sized_name, draft.results)), match_stem)}

    def is_left_out(stored: Result) -> bool:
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
