"""One wide table of a board: a line for each method and a column for each metric, sorted and paged."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from pyoxigraph import Literal, NamedNode

from kg.ask.engine import Engine
from kg.ask.leaderboard import Standing
from kg.ask.listing import Row, by_key
from kg.ask.results import Result, in_unit_of, margin_in_unit_of, scale_of
from kg.ask.trace import LINE, Originals
from kg.rdf.terms import ONTOLOGY
from kg.web.browse.paging import ListPage, paged
from kg.web.browse.profile import Named
from kg.web.browse.side_by_side import SideBySide

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LINES_TRIED = 20
_COLUMNS = 14
_CHARTED = 15
BY_METHOD, BY_SIZE = "_method", "_size"

_Line = Mapping[int, Standing]


@dataclass(frozen=True, slots=True)
class BoardColumn(Row):
    metric: str
    unit: str | None
    direction: str | None
    heading: str | None
    """What its source prints above it and its neighbours."""
    definition: str | None
    reason: str
    """Why its numbers are ranked together, or why not."""


class Layouts:
    """What sources say of a table's columns and rows: their order, their headings and their definitions."""

    def __init__(self, engine: Engine, benchmarks: Iterable[str], originals: Originals) -> None:
        self._engine, self._originals = engine, originals
        declared = sorted(engine.select("declarations", benchmark=benchmarks), key=str)
        self._said = {
            (part, row["source"], row["metric"]): row[part]
            for row in declared
            for part in ("group", "definition")
            if row[part]
        }
        self._text = cache(self._read)

    def _read(self, source: str, part: str | None) -> list[str]:
        _, text = self._originals(source, part) or (None, None)
        return (text or "").split("\n")

    def _places(self, line: dict[int, Standing]) -> dict[int, int]:
        """The graph keeps no column numbers, but a line of the source whose numbers all differ shows their order."""
        first = next(iter(line.values()))
        at = LINE.fullmatch(first.locator)
        if not at or any(row.locator != first.locator for row in line.values()):
            return {}
        printed = _NUMBER.findall("".join(self._text(first.source_id, at[1])[int(at[2]) - 1 : int(at[2])]))
        own = {number: "".join(_NUMBER.findall(row.written.value)[:1]) for number, row in line.items()}
        places, times = {text: place for place, text in enumerate(printed)}, Counter(printed)
        return {number: places[text] for number, text in own.items()} if {times[t] for t in own.values()} == {1} else {}

    def _of(self, part: str, column: Sequence[Standing]) -> str | None:
        return next(filter(None, (self._said.get((part, row.source_id, row.metric_id)) for row in column)), None)

    def columns(self, block: SideBySide) -> dict[int, BoardColumn]:
        """By their numbers in the block: in the source's order where that shows, and together under each heading."""
        fullest = sorted(block.lines, key=len, reverse=True)[:_LINES_TRIED]
        tried = (self._places(line) for line in fullest if block.is_comparable and len(line) > 1)
        places = next(filter(None, tried), {})
        under: dict[object, dict[int, BoardColumn]] = {}
        for number in sorted(range(len(block.columns)), key=lambda each: (each not in places, places.get(each, 0))):
            own = block.columns[number]
            first, heading = scale_of(own), self._of("group", own)
            column = BoardColumn(
                first.metric, first.unit, first.direction, heading, self._of("definition", own), own[0].group_reason
            )
            under.setdefault(heading or number, {})[number] = column
        return {number: column for own in under.values() for number, column in own.items()}

    def method_heading(self, row: Standing) -> str | None:
        """Only the result's own source counts: another may group its methods by something else."""
        said = self._engine.graph.quads_for_pattern(
            NamedNode(row.method_id), NamedNode(ONTOLOGY + "group"), None, NamedNode(row.source_id)
        )
        headings = {quad.object.value for quad in said if isinstance(quad.object, Literal)}
        return headings.pop() if len(headings) == 1 else None


@dataclass(frozen=True, slots=True)
class Arrangement:
    sort: str | None = None
    """A metric's name, `BY_METHOD` or `BY_SIZE`. With none, methods stand under their source's headings."""
    reverse: bool = False
    """Worst first."""
    group: int | None = None
    page: int = 1
    column_page: int | None = None


@dataclass(frozen=True, slots=True)
class BoardCell(Row):
    result: Standing
    value: float
    """In the column's unit."""
    margin: float | None


@dataclass(frozen=True, slots=True)
class BoardLine(Row):
    lead: Standing
    """Its result by the table's leading metric, or else its first."""
    rank: int | None
    heading: str | None
    settings: Mapping[str, str]
    """Those that not all of the table shares."""
    cells: tuple[BoardCell | None, ...]


@dataclass(frozen=True, slots=True)
class BoardTable(Row):
    group: int
    is_comparable: bool
    """Whether the numbers in each column may be compared with each other."""
    is_ranked: bool
    shared: Mapping[str, str]
    sources: tuple[Named, ...]
    papers: tuple[Named, ...]
    lead: BoardColumn
    """The column that gives the ranks and the chart."""
    sorted_by: str
    has_headings: bool
    columns: ListPage[BoardColumn]
    lines: ListPage[BoardLine]
    chart: tuple[BoardCell, ...]


def _traits(row: Standing) -> dict[str, str]:
    return {"benchmark": row.benchmark, **({"split": row.split} if row.split else {}), **row.settings}


def _first(line: _Line) -> Standing:
    return next(iter(line.values()))


def _cell(row: Standing, scale: Result) -> BoardCell:
    return BoardCell(row, float(in_unit_of(row, scale)), margin_in_unit_of(row, scale))


def _sorted(block: SideBySide, by: str, lead: int, reverse: bool) -> list[_Line]:
    """References come last, and before them the lines that lack the number, whichever way the rest run."""
    scale = scale_of(block.columns[lead])
    sign = (1 if scale.direction == "lower" else -1) * (-1 if reverse else 1)

    def badness(line: _Line) -> tuple[bool, bool, float]:
        if by == BY_SIZE:
            size = _first(line).parameters
            return _first(line).is_reference, size is None, (size or 0) * (-1 if reverse else 1)
        value = float(in_unit_of(line[lead], scale)) if lead in line else 0
        return _first(line).is_reference, lead not in line, sign * value

    by_name: list[_Line] = [*sorted(block.lines, key=lambda line: (_first(line).method.casefold(), _first(line).id))]
    return by_name[:: -1 if reverse else 1] if by == BY_METHOD else sorted(by_name, key=badness)


def _under_headings(lines: Sequence[_Line], layouts: Layouts) -> list[_Line] | None:
    """Each heading where its best method stands. None unless one source puts most of the methods under some."""
    if len({_first(line).source_id for line in lines}) > 1:
        return None
    under = by_key(lines, lambda line: None if _first(line).is_reference else layouts.method_heading(_first(line)))
    rest = under.pop(None, [])
    is_grouped = len(under) > 1 and len(rest) < len(lines) / 2
    return [*(line for own in under.values() for line in own), *rest] if is_grouped else None


def _lead(block: SideBySide, columns: Mapping[int, BoardColumn], sort: str | None) -> int:
    """The column that is asked for; else the headline metric, or the first that is nearly full."""
    fullest = max(map(len, block.columns))

    def order(number: int) -> tuple[bool, ...]:
        own = block.columns[number]
        is_headline = any(row.is_headline for row in own)
        return columns[number].metric != sort, len(own) < fullest * 0.8, not is_headline, own[0].direction is None

    return min(columns, key=order)


def table(block: SideBySide, group: int, layouts: Layouts, asked: Arrangement, most_lines: int) -> BoardTable:
    columns = layouts.columns(block)
    lead = _lead(block, columns, asked.sort)
    is_asked = asked.sort in (BY_METHOD, BY_SIZE, columns[lead].metric)
    ranked = [row for row in block.columns[lead] if row.rank]
    # An order by value looks like a ranking, so numbers that have none are put in it only on request.
    by = asked.sort if asked.sort and is_asked else columns[lead].metric if ranked else BY_METHOD
    lines = _sorted(block, by, lead, asked.reverse and is_asked)
    # Across pages, headings would push some of the best lines off the first.
    grouped = (
        _under_headings(lines, layouts) if block.is_comparable and not is_asked and len(lines) <= most_lines else None
    )
    shown = paged(grouped or lines, asked.page if asked.group else 1, most_lines)
    filled = [number for number in columns if number == lead or any(number in line for line in shown.rows)]
    numbers = paged(filled, asked.column_page or filled.index(lead) // _COLUMNS + 1, _COLUMNS)
    scales = {number: scale_of(block.columns[number]) for number in (*numbers.rows, lead)}
    firsts = list(map(_first, block.lines))
    shared = set.intersection(*(set(_traits(row).items()) for row in firsts))

    def as_line(line: _Line) -> BoardLine:
        first = line.get(lead) or _first(line)
        own = {key: value for key, value in _traits(first).items() if (key, value) not in shared}
        cells = tuple(_cell(line[number], scales[number]) if number in line else None for number in numbers.rows)
        heading = None if first.is_reference else layouts.method_heading(first)
        return BoardLine(first, first.rank if lead in line else None, heading, own, cells)

    references = [row for row in block.columns[lead] if row.is_reference] if len(ranked) > 1 else []
    everything = [row for column in block.columns for row in column]
    return BoardTable(
        group=group,
        is_comparable=block.is_comparable,
        is_ranked=bool(ranked),
        shared={key: value for key, value in _traits(firsts[0]).items() if (key, value) in shared},
        sources=tuple(Named(*each) for each in sorted({(row.source, row.source_id) for row in everything})),
        papers=tuple(sorted({Named(row.paper, row.paper_id) for row in firsts if row.paper and row.paper_id})),
        lead=columns[lead],
        sorted_by=by,
        has_headings=grouped is not None,
        columns=numbers.with_rows(columns[number] for number in numbers.rows),
        lines=shown.with_rows(map(as_line, shown.rows)),
        chart=tuple(_cell(row, scales[lead]) for row in (*ranked[:_CHARTED], *references[:2]) if len(ranked) > 1),
    )
