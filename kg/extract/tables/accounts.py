"""Says how a table was read: where its names came from, and what became of each other row and column."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.extract.notices import quoted
from kg.extract.tables.columns import Content
from kg.extract.tables.doubts import called
from kg.extract.tables.grid import Level
from kg.extract.tables.hints import places_in
from kg.extract.tables.measured import IN_TABLE, NOWHERE
from kg.extract.tables.measures import ResultTable
from kg.read.table import Cell
from kg.records import Notice, ResultRecord, Role

_NAMES_SHOWN = 4
_ROWS_SHOWN = 20
_HELD = {role: f"{role}s" for role in Role} | {Role.NOTHING: "remarks"}


def _column(number: int, heading: str) -> str:
    return f"Column {number} ({quoted(heading)})" if heading else f"Column {number}"


def _where(level: Level, places: dict[Cell, tuple[int, int]]) -> str:
    known = [places[cell] for cell in level.cells[:50] if cell in places and cell.text]
    if not known:
        return "The group rows hold"
    if level.kind == "column":
        return f"{_column(known[0][1], level.heading)} holds"
    return f"Row {known[0][0]} holds"


def explained(
    table: ResultTable, sources: Sequence[tuple[Role, str, str]], own: str | None, is_collection: bool, given: set[str]
) -> Iterator[str]:
    """It does not say what was read for the parts that are `given`."""
    grid, places = table.grid, places_in(table.table, 60)
    for level in sorted(grid.levels, key=lambda level: list(Role).index(level.role)):
        held = f"{level.numbers}s" if level.numbers else _HELD[level.role]
        yield f"{_where(level, places)} {held}: {called(level)}."
    if Role.METHOD not in given and all(level.role is not Role.METHOD for level in grid.levels):
        yield f"The method is the document's own, {quoted(own)}." if own else "No method is named."
    by_place = defaultdict(list)
    for role, place, name in (each for each in sources if each[0] not in given):
        by_place[role, place].append(name)
    for (role, place), names in by_place.items():
        if place == NOWHERE:
            are_some = sum(key[0] is role for key in by_place) > 1
            yield f"Nothing names the {role} of {'some of ' * are_some}its numbers."
        elif place != IN_TABLE:
            yield from (f"The {role} {quoted(name)} comes from {place}." for name in names[:_NAMES_SHOWN])
    if is_collection:
        yield "It collects the results of several parties, so it is not one report."
    for column in grid.all_columns:
        if column.content not in (Content.SCORES, Content.LABELS, Content.EMPTY):
            yield f"{_column(column.index + 1, column.heading)} holds {column.content.value}."
    for label, content in grid.left_out[:_ROWS_SHOWN]:
        yield f"The row {quoted(label)} holds {content.value if content is Content.CHANGE else 'no scores'}."
    if missing := table.scores.missing + grid.missing:
        yield f"Cells marked as missing: {missing}."


def given_to_all(results: Sequence[ResultRecord]) -> set[str]:
    """The parts that the user or a model has given for every result."""
    return set.intersection(*({*each.set_by_user, *each.named_by_model} for each in results)) if results else set()


def who_gave(results: Sequence[ResultRecord]) -> Iterator[str]:
    for who, field in (("Set by you", "set_by_user"), ("Chosen by a model", "named_by_model")):
        if parts := sorted({part for each in results for part in getattr(each, field)}):
            yield f"{who}: {', '.join(parts)}."


def lacking_names(role: Role, places: Sequence[str]) -> list[Notice]:
    """One notice for all the tables in which nothing names the benchmark, or the metric."""
    if not places:
        return []
    others = (
        f" (and in {len(places) - 1} more tables)" if places[2:] else f" (and at {places[1]})" if places[1:] else ""
    )
    kept = "under a name of their own table" if role is Role.BENCHMARK else "under their heading or as 'score'"
    return [
        Notice(
            f"nothing names the {role} of some numbers here{others}: they are kept {kept}; --{role} supplies it",
            places[0],
            unnamed=role,
        )
    ]
