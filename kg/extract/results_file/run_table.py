"""A table with one run in each row, whichever tool wrote it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from kg.extract.cells import is_missing, read_number
from kg.extract.notices import quoted, refusal
from kg.extract.results_file.headers import Header, headings_in, misfit, rows_below, units_in
from kg.extract.results_file.words import is_a
from kg.read.limits import CELLS, Tally
from kg.read.lines import squeeze
from kg.records import Doubt, Notice


class Logged(Enum):
    """Where the tool says that a column comes from."""

    PARAMETER = auto()
    METRIC = auto()
    TAG = auto()
    MEDIA = auto()


@dataclass(eq=False)
class RunColumn:
    heading: str
    name: str
    """Without the tool's prefix."""
    cells: list[str]
    logged: Logged | None = None
    unit: str | None = None

    def has(self, row: int) -> bool:
        return bool(self.cells[row]) and not is_missing(self.cells[row])

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell and not is_missing(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        """Most of it is. A column of NaN is, and one without any cell is not."""
        distinct = set(self.filled)
        numbers = sum(any(read_number(cell, mark) for mark in (".", ",")) for cell in distinct)
        return any(self.cells) and numbers * 2 >= len(distinct)


@dataclass
class RunTable:
    header: Header
    lines: list[int]
    columns: list[RunColumn]
    notices: list[Notice] = field(default_factory=list)
    unread_lines: set[int] = field(default_factory=set)
    """Those of which a part was refused, so that the rest would mislead."""
    doubts: tuple[Doubt, ...] = ()


def as_written(text: str, header: Header) -> RunTable:
    table = RunTable(header, [], [RunColumn(heading, heading, []) for heading in header.headings])
    width = max(at for at, heading in enumerate(header.headings) if heading) + 1
    tally = Tally(CELLS)
    for row in rows_below(text, header):
        cells = list(map(squeeze, row.cells))
        tally.add(len(header.headings), f"line {row.line}")
        if not table.lines and (units := units_in(row)):
            for column, unit in zip(table.columns, units, strict=False):
                column.unit = unit or column.unit
        elif fault := row.fault or misfit(cells, width, len(header.headings)):
            table.notices.append(refusal(fault, f"line {row.line}"))
        elif is_a("sum of rows", cells[0]) and table.lines:
            table.notices.append(Notice(f"the row {quoted(cells[0])} is no run and is not read", f"line {row.line}"))
        elif headings_in(cells) != header.headings:
            table.lines.append(row.line)
            for at, column in enumerate(table.columns):
                column.cells.append(cells[at] if at < len(cells) else "")
    return table


def take_prefixes(table: RunTable, prefixes: dict[str, Logged]) -> None:
    for column in table.columns:
        for prefix, logged in prefixes.items():
            if column.logged is None and column.name.casefold().startswith(prefix):
                column.name, column.logged = column.name[len(prefix) :], logged
