"""What the user, or a model, has said of one table, laid over what was read from it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from kg.extract.tables.columns import Column, Content, text_of
from kg.extract.tables.grid import Grid, Level
from kg.read.table import Cell, Table
from kg.records import BenchmarkRecord, MetricRecord, ResultRecord, Role, TableHint


def places_in(table: Table, most_rows: int | None = None) -> dict[Cell, tuple[int, int]]:
    """The first row and column of each cell, from 1."""
    places: dict[Cell, tuple[int, int]] = {}
    for down, row in enumerate(table.rows[:most_rows], 1):
        for across, cell in enumerate(row.cells, 1):
            places.setdefault(cell, (down, across))
    return places


class TableHints:
    def __init__(self, table: Table, hints: Sequence[TableHint]) -> None:
        self._table, self.hints = table, hints

    @cached_property
    def _places(self) -> dict[Cell, tuple[int, int]]:
        return places_in(self._table)

    def _covers(self, hint: TableHint, cell: Cell) -> bool:
        row, column = self._places.get(cell, (0, 0))
        return hint.row in (None, row) and hint.column in (None, column)

    def mark_labels(self, columns: Sequence[Column]) -> None:
        """A column that is given a role holds labels, even if they are numbers."""
        for hint in self.hints:
            for column in columns:
                if hint.role and hint.column and column.cells and self._covers(hint, column.cells[0]):
                    column.content = Content.LABELS

    def roles(self, grid: Grid) -> dict[Level, Role]:
        found = {}
        for hint in self.hints:
            for level in grid.levels if hint.role and (hint.row or hint.column) else ():
                cells = [cell for cell in level.cells[:200] if cell and text_of(cell)]
                if (
                    hint.role
                    and level.kind != "group"
                    and sum(self._covers(hint, cell) for cell in cells) * 2 > len(cells)
                ):
                    found[level] = hint.role
        return found

    def applied(self, result: ResultRecord, cell: Cell) -> ResultRecord:
        for hint in self.hints:
            if self._covers(hint, cell):
                result = replace(
                    result,
                    method=replace(result.method, name=hint.method, origin=None) if hint.method else result.method,
                    benchmark=BenchmarkRecord(hint.benchmark) if hint.benchmark else result.benchmark,
                    metric=MetricRecord(hint.metric, unit=result.metric.unit) if hint.metric else result.metric,
                    split=hint.split or result.split,
                )
        return result
