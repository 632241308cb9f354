"""A block as a grid of scores, with levels of labels along its two sides. Rows and columns are treated alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from kg.extract.tables.columns import Column, Content, text_of
from kg.extract.tables.label_evidence import TICKS, LabelJudge
from kg.extract.tables.labels import read_label
from kg.extract.tables.layout import Block, Line
from kg.extract.tables.numbers import Series, bounds_in, is_spread, must_be_scores, series_evidence
from kg.extract.tables.spreads import REPEATS, counts_runs, spread_of
from kg.extract.tables.values import has_decimals, has_value, is_blank, value_beside_badge
from kg.extract.tables.words import is_a, share
from kg.extract.weights import Features
from kg.names import setting_key
from kg.names.metrics import is_metric
from kg.read.table import Cell
from kg.records import Role

_MOST_ROWS_WEIGHED = 300
"""In a longer table each row with numbers holds scores."""


class Axis(StrEnum):
    ROW = "row"
    COLUMN = "column"


@dataclass(eq=False)
class Level:
    """One label for each row of scores, or for each column."""

    axis: Axis
    kind: str
    """header, column, group, or row: one of the body that says something of each column."""
    heading: str
    cells: list[Cell | None]
    place: int = 0
    """For a column, its index."""
    role: Role = Role.NOTHING
    chances: dict[str, float] = field(default_factory=dict)
    exceptions: dict[str, Role] = field(default_factory=dict)
    """The labels whose role is not their level's."""
    numbers: str | None = None
    """The setting that it holds, if it only numbers runs or steps."""

    @cached_property
    def labels(self) -> list[str]:
        return [text for text in dict.fromkeys(map(text_of, self.cells)) if not is_blank(text)]

    def role_of(self, text: str) -> Role:
        return self.exceptions.get(text, self.role)


@dataclass(eq=False)
class Grid:
    all_columns: Sequence[Column]
    columns: list[Column]
    lines: list[Line]
    """Both only where they hold scores."""
    levels: list[Level]
    left_out: list[tuple[str, Content]]
    """The label and the content of each other row."""
    sureness: dict[Cell, float]
    """How surely a row or a column holds scores, by its first cell."""
    missing: int
    """The cells marked as missing in rows and columns that hold nothing else."""

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [[line.row.cells[column.index] for column in self.columns] for line in self.lines]

    def along(self, axis: Axis) -> list[Level]:
        return [level for level in self.levels if level.axis is axis]


Weigh = Callable[[Series, Axis, Features], dict[str, float]]
"""The chances that a series holds scores, labels or differences."""


def _contents(
    judge: LabelJudge, weigh: Weigh, peers: Sequence[Series], axis: Axis, leading: int
) -> list[tuple[Content, float]]:
    found, bounds = [], bounds_in(peers) if axis is Axis.COLUMN else set()
    for at, series in enumerate(peers):
        evidence = series_evidence(judge, peers, at, axis, at < leading)
        chances = weigh(series, axis, evidence)
        if must_be_scores(evidence):
            chances = {"scores": max(chances["scores"], 0.9)}
        likeliest = max(chances, key=chances.__getitem__)
        content = Content[likeliest.upper()]
        if at in bounds:
            content = Content.CHANGE
        elif axis is Axis.COLUMN and not at and _counts_before_percentages(series, peers[1:]):
            content = Content.LABELS
        elif at and _is_spread(series, peers[:at] if axis is Axis.COLUMN else (), content):
            content = Content.SPREAD
        found.append((content, chances["scores"]))
    # A heading that recurs under each benchmark holds scores under all of them, if it does under one.
    scored = {
        each.path[-1] for each, (own, _) in zip(peers, found, strict=True) if own is Content.SCORES and each.path[1:]
    }
    for at, series in enumerate(peers if axis is Axis.COLUMN else ()):
        if found[at][0] is Content.LABELS and series.path[1:] and series.path[-1] in scored and series.decimals:
            found[at] = Content.SCORES, found[at][1]
    return found


def _is_spread(series: Series, before: Sequence[Series], content: Content) -> bool:
    """Even where it looks like scores, if it is small. "SE" and "σ" may be a sensitivity and a level of noise."""
    heading = "".join(series.path[-1:])
    if content is not Content.SCORES and is_spread(heading):
        return True
    if not before or len(heading) < 3 or (name := spread_of(heading)) is None:
        return False
    owners = (
        [each for each in before if "".join(each.path[-1:]).lower().startswith(name.lower())] if name else before[-1:]
    )
    return any(each.decimals and series.middle * 3 < each.middle for each in owners)


def _of_runs(column: Column, worded: Sequence[Column], weighed: Content) -> Content:
    """Seeds, steps and counts of runs are no scores. "Seeds" are a count unless they tell rows apart."""
    key = setting_key(column.own_heading)
    # "SEED" is also a benchmark, and "Run" a task with returns in the hundreds.
    is_named = column.own_heading == "SEED" or (key == "run" and any(len(text) > 2 for text in column.texts[:9]))
    if any(map(has_decimals, column.texts)) or (is_named and weighed is Content.SCORES):
        return weighed
    if counts_runs(column.own_heading) and all(text.isdecimal() and 0 < int(text) <= 1000 for text in column.texts):
        rows = list(zip(*(each.texts for each in worded), strict=False))
        if not key or (rows and len(set(rows)) == len({*zip(rows, column.texts, strict=False)})):
            return Content.RUNS
    return Content.LABELS if key in (*REPEATS, "step") and not column.path[1:] else weighed


def _counts_before_percentages(series: Series, others: Sequence[Series]) -> bool:
    """Such as "dim." with 84 and 140, which whole percentages beside it make look like a score."""
    if not others[1:] or series.decimals or not is_a("count", "".join(series.path[-1:])):
        return False
    return max(series.values, default=0) > 100 >= max((value for each in others for value in each.values), default=0)


def grid_of(block: Block, columns: Sequence[Column], judge: LabelJudge, weigh: Weigh) -> Grid:
    numeric = [column for column in columns if column.content is Content.SCORES]
    worded = [column for column in columns if column.content is Content.LABELS]
    leading = sum(column.index < worded[0].index for column in numeric) if worded else 0
    sureness = {}
    peers = [Series(column.path, column.cells) for column in numeric]
    for column, (content, chance) in zip(numeric, _contents(judge, weigh, peers, Axis.COLUMN, leading), strict=True):
        column.content, sureness[column.cells[0]] = _of_runs(column, worded, content), chance
    scored = [column for column in columns if column.content is Content.SCORES]
    labelling = [column for column in columns if column.content is Content.LABELS]
    naming = [column for column in labelling if scored and column.index < scored[0].index] or labelling
    rows = [_row_series(line, naming, scored) for line in block.lines]
    contents = [
        Content.SCORES
        if share(lambda cell: has_value(cell.text.strip()) or value_beside_badge(cell.text, "."), row.cells) >= 0.3
        else Content.LABELS
        if row.cells
        else Content.EMPTY
        for row in rows
    ]
    weighed = [at for at, content in enumerate(contents) if content is Content.SCORES]
    # Where each column has a metric of its own, no row has more to say of them: "Alpha" is a method there.
    is_headed = len({column.path for column in scored if is_metric(column.heading)}) == len(scored)
    if 1 < len(weighed) <= _MOST_ROWS_WEIGHED:
        for at, (content, _) in zip(
            weighed, _contents(judge, weigh, [rows[at] for at in weighed], Axis.ROW, 0), strict=True
        ):
            if not (is_headed and content is Content.LABELS):
                contents[at] = Content.CHANGE if content is Content.SPREAD else content
    lines = [line for line, content in zip(block.lines, contents, strict=True) if content is Content.SCORES]
    left_out: list[tuple[str, Content]] = [
        (" ".join(row.path), content)
        for row, content in zip(rows, contents, strict=True)
        if content not in (Content.SCORES, Content.EMPTY)
    ]
    levels = [
        *_header_levels(columns, scored),
        *(
            Level(Axis.COLUMN, "row", " ".join(row.path), [line.row.cells[column.index] for column in scored])
            for line, row, content in zip(block.lines, rows, contents, strict=True)
            if content is Content.LABELS and _describes_columns(row, scored, lines, line)
        ),
        *_group_levels(lines),
        *(_column_level(column, lines, columns) for column in labelling),
    ]
    unfilled = [one.index for one in columns if one.content is Content.EMPTY and read_label(one.heading).names_measure]
    dashes = {
        line.row.cells[index]
        for line, content in zip(block.lines, contents, strict=True)
        for index in (unfilled + [column.index for column in scored] if content is Content.EMPTY else unfilled)
    }
    missing = sum(bool(cell.text.strip()) and is_blank(cell.text) for cell in dashes)
    return Grid(columns, scored, lines, [level for level in levels if level.labels], left_out, sureness, missing)


def _row_series(line: Line, naming: Sequence[Column], scored: Sequence[Column]) -> Series:
    cells = line.row.cells
    labels = [text for column in naming if not is_blank(text := text_of(cells[column.index]))]
    worded = [text for text in labels if not has_value(text) and len(text) > 1] or labels
    filled = [cell for column in scored if not is_blank((cell := cells[column.index]).text.strip())]
    return Series(tuple(dict.fromkeys(worded[:2])), filled)


def _describes_columns(row: Series, scored: Sequence[Column], lines: Sequence[Line], line: Line) -> bool:
    """Unlike a method's row that says "out of memory", it stands at an end of the scores or differs along them."""
    is_outside = bool(lines) and not lines[0].position < line.position < lines[-1].position
    return (
        (len(row.cells) * 2 >= len(scored) or set(row.texts) <= TICKS)
        and (is_outside or len(set(row.texts)) > 1)
        and len(lines) < _MOST_ROWS_WEIGHED
        and not any(text[:1] in "<>" for text in row.texts)
    )


def _header_levels(columns: Sequence[Column], scored: Sequence[Column]) -> list[Level]:
    """A heading that spans rows of the header belongs to the first. The corner heads the level beside it."""
    levels = []
    for depth in range(len(columns[0].heads)):
        cells = [None if column.heads[depth] in column.heads[:depth] else column.heads[depth] for column in scored]
        corner = columns[max(scored[0].index - 1, 0)].heads[depth] if scored and scored[0].index else None
        levels.append(Level(Axis.COLUMN, "header", text_of(corner or columns[0].heads[depth]), cells))
    return levels


def _group_levels(lines: Sequence[Line]) -> list[Level]:
    cells = {group: Cell(group, line.row.locator) for line in lines for group in line.groups}
    depth = max((len(line.groups) for line in lines), default=0)
    return [
        Level(
            Axis.ROW, "group", "", [cells[line.groups[-back]] if len(line.groups) >= back else None for line in lines]
        )
        for back in range(depth, 0, -1)
    ]


def _column_level(column: Column, lines: Sequence[Line], columns: Sequence[Column]) -> Level:
    """A cell that spans columns belongs to the first."""
    at = column.index
    is_own = at == 0 or (columns[at - 1].content is Content.EMPTY and at == 1)
    cells = [
        line.row.cells[at] if is_own or line.row.cells[at] is not line.row.cells[at - 1] else None for line in lines
    ]
    return Level(Axis.ROW, "column", column.heading, cells, at)
