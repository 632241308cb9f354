"""A table's numbers under the labels that it prints, for checks that must not rest on how those were understood."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from kg.ask.results import Result, place_of, printed
from kg.audit.flags import Flag, flag
from kg.audit.grid import conditions, lay_out
from kg.audit.numbers import decimals, decimals_in
from kg.audit.word_lists import listed, says
from kg.extract.tables import layout
from kg.extract.tables.columns import Column, Content, read_columns, text_of
from kg.extract.tables.labels import alternatives
from kg.extract.tables.values import Value, is_amount, is_blank, values_in
from kg.extract.tables.words import words_in
from kg.read.table import Cell, Table

_Unclaimed = Mapping[tuple[str, str], deque[Result]]

_TICKS, _CROSSES, _MARKS = set("✓✔√✅"), set("✗✘×❌"), set("*†‡∗⋆")


@dataclass(eq=False)
class Series:
    """A row or a column."""

    at: int
    labels: tuple[str, ...]
    """A row has one for each column of labels, be it empty. A column has its headings from the top down."""
    groups: tuple[str, ...] = ()
    """The headings that a row stands under."""
    block: int = 0
    """How many rules and headings stand above a row."""
    is_marked: bool = False
    is_cited: bool = False
    has_bold_label: bool = False
    entries: dict[int, "Entry"] = field(default_factory=dict)
    """By the number of the series that crosses it."""

    @cached_property
    def name(self) -> str:
        return " ".join(dict.fromkeys(filter(None, self.labels)))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words_in(" ".join((*self.groups, self.name)))) - listed("own method")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One number."""

    value: float
    text: str
    decimals: int
    place: str
    row: Series
    column: Series
    is_bold: bool
    is_marked: bool
    spread: float | None
    result: Result | None
    cell: Cell | None = None
    """None for a stored result, which has lost its place among its neighbours."""

    @property
    def step(self) -> float:
        """One unit in its last digit."""
        return 10.0**-self.decimals


@dataclass(frozen=True, eq=False)
class PrintedTable:
    rows: Sequence[Series]
    columns: Sequence[Series]
    caption: str = ""
    """Where it has none, the paragraphs on both sides."""
    title: tuple[str, ...] = ()
    """Only what surely speaks of this table: its heading, and its caption or the paragraph above."""
    paragraph: int = 0

    @property
    def sides(self) -> tuple[Sequence[Series], Sequence[Series]]:
        return self.rows, self.columns

    @cached_property
    def entries(self) -> list[Entry]:
        return [each for row in self.rows for each in row.entries.values()]

    @cached_property
    def has_results(self) -> bool:
        return any(each.result for each in self.entries)

    @cached_property
    def methods(self) -> Sequence[Series]:
        """The rows, unless it is the columns that keep to one method."""

        def changes(side: Sequence[Series]) -> float:
            counts = [len({each.result.method_id for each in own.entries.values() if each.result}) for own in side]
            return sum(counts) / len(counts)

        return self.columns if changes(self.columns) < changes(self.rows) else self.rows

    @property
    def measures(self) -> Sequence[Series]:
        return self.columns if self.methods is self.rows else self.rows

    def method_of(self, entry: Entry) -> Series:
        return entry.row if self.methods is self.rows else entry.column

    def measure_of(self, entry: Entry) -> Series:
        return entry.column if self.methods is self.rows else entry.row


def flag_on(code: str, message: str, entries: Sequence[Entry], *, is_proven: bool = False) -> Flag:
    results = [each.result for each in entries if each.result]
    found = flag(code, message, results, is_proven=is_proven, at=entries[0].place)
    return replace(found, places=tuple(dict.fromkeys(each.place for each in entries)))


def _add(entry: Entry) -> None:
    entry.row.entries[entry.column.at] = entry.column.entries[entry.row.at] = entry


def _entry(value: Value, cell: Cell, place: str, row: Series, column: Series, result: Result | None) -> Entry:
    number = value.number
    places = decimals_in(number.value)
    is_bold = result.is_bold if result else cell.is_bold
    spread = None if number.spread is None else float(number.spread)
    is_marked = bool(cell.marks or number.mark)
    return Entry(
        float(number.value), f"{number.value:f}", places, place, row, column, is_bold, is_marked, spread, result, cell
    )


def _holds_scores(column: Column, block: layout.Block, results: _Unclaimed) -> bool:
    """In a table of results, a column of numbers that gave none holds sizes, settings or gains."""
    cells = (line.row.cells[column.index] for line in block.lines)
    found = ((cell.locator, each.text) for cell in cells for each in values_in(cell.text.strip()) if each)
    return column.content is Content.SCORES and (
        not results or sum(map(results.__contains__, found)) * 3 > len(column.cells)
    )


def _holds_labels(column: Column, first_score: int) -> bool:
    """A count of operations is no part of a name, but "7B" is."""
    if column.index and says("cost", column.heading) and all(map(is_amount, column.texts)):
        return all(text.endswith("B") for text in column.texts)
    return column.content is Content.LABELS or (column.content is Content.SCORES and column.index < first_score)


def _label(cell: Cell, column: Column) -> str:
    """A tick stands for its heading."""
    text = text_of(cell)
    return column.own_heading if text in _TICKS else "" if is_blank(text) or text in _CROSSES else text


def _is_marked(cells: Iterable[Cell | None]) -> bool:
    return any(cell.marks or not _MARKS.isdisjoint(cell.text) for cell in cells if cell)


def _rows(block: layout.Block, labelling: Sequence[Column]) -> Iterator[Series]:
    """A first label that is left out is the one above it."""
    rules, above = 0, ""
    for at, line in enumerate(block.lines):
        cells = [line.row.cells[each.index] for each in labelling]
        labels = list(map(_label, cells, labelling))
        rules += line.starts_section
        if labels[1:] and any(map(str.isalpha, above[1:])) and not text_of(cells[0]) and not line.starts_section:
            labels[0] = above
        above = "".join(labels[:1])
        is_cited, is_bold = any(cell.citations for cell in cells), any(cell.is_bold for cell in cells)
        yield Series(at, tuple(labels), line.groups, rules, _is_marked(cells), is_cited, is_bold)


def _headings(column: Column, count: int) -> list[tuple[str, ...]]:
    """One for each number in its cells, as "Top-1/Top-5" gives."""
    if count == 1:
        return [column.path]
    for at, text in reversed(list(enumerate(column.path))):
        if parts := alternatives(text, count):
            return [(*column.path[:at], part, *column.path[at + 1 :]) for part in parts]
    return [(*column.path, f"({'i' * (at + 1)})") for at in range(count)]


def _of_block(block: layout.Block, source: str, results: _Unclaimed) -> PrintedTable:
    read = read_columns(block)
    scored = [each for each in read if _holds_scores(each, block, results)]
    first = scored[0].index if scored else 0
    labelling = [each for each in read if _holds_labels(each, first)]
    rows, columns, seen = list(_rows(block, labelling)), list[Series](), set[Cell]()
    for column in scored:
        cells = [line.row.cells[column.index] for line in block.lines]
        values = [values_in(cell.text.strip()) for cell in cells]
        counts = sorted(len(each) for each in values if each) or [1]
        count = counts[len(counts) // 2]
        is_marked = _is_marked(column.heads)
        own = [
            Series(len(columns) + at, labels, is_marked=is_marked) for at, labels in enumerate(_headings(column, count))
        ]
        columns += own
        for row, cell, parts in zip(rows, cells, values, strict=True):
            for series, value in zip(own, parts, strict=True) if len(parts) == count and cell not in seen else ():
                if value:
                    waiting = results.get((cell.locator, value.text))
                    result = waiting.popleft() if waiting else None
                    _add(_entry(value, cell, f"{source}, {cell.locator}", row, series, result))
            seen.add(cell)
    return PrintedTable(rows, columns)


def printed_tables(table: Table, source: str, results: Sequence[Result]) -> Iterator[PrintedTable]:
    """One for each header that the table has. `results` are those that were read from it."""
    unclaimed: dict[tuple[str, str], deque[Result]] = defaultdict(deque)
    for each in results:
        unclaimed[each.locator, each.written.value].append(each)
    title = (*table.headings[-1:], *([table.caption] if table.caption else table.above[-1:]))
    for block in layout.lay_out(table).blocks:
        if block.lines and (found := _of_block(block, source, unclaimed)).entries:
            yield replace(found, title=title, paragraph=table.paragraph)


def _shared(results: Sequence[Result]) -> list[str]:
    """The values of the settings that all of them have."""
    first, *others = map(conditions, results)
    return [value for key, value in first.items() if key != "notes" and all(own.get(key) == value for own in others)]


def as_printed(results: Sequence[Result]) -> PrintedTable:
    """The store keeps no tables, so the labels are made from the results' names and settings."""
    grid, everywhere = lay_out(results), set(_shared(results))
    by_row: dict[int, list[Result]] = defaultdict(list)
    for column in grid.columns:
        for at, result in column.items():
            by_row[at].append(result)
    across = [[each for each in _shared(list(own.values())) if each not in everywhere] for own in grid.columns]
    rows = [
        Series(at, (own[0].method, *(each for each in _shared(own) if each not in everywhere)))
        for at, own in sorted(by_row.items())
    ]
    columns = []
    for at, own in enumerate(grid.columns):
        first = next(iter(own.values()))
        columns.append(Series(at, (first.benchmark, *across[at], first.metric)))
        for row, each in own.items():
            place, is_marked = place_of(each), bool(each.mark)
            _add(
                Entry(
                    each.value,
                    printed(each),
                    decimals(each),
                    place,
                    rows[row],
                    columns[at],
                    each.is_bold,
                    is_marked,
                    None,
                    each,
                )
            )
    return PrintedTable(rows, columns, title=tuple(everywhere))
