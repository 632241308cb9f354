"""What the user, or a model, has said of one table, laid over what was read from it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from kg.extract.tables.columns import Column, Content, text_of
from kg.extract.tables.grid import Grid, Level
from kg.names import setting_key
from kg.read.table import Cell, Table
from kg.records import Basis, BenchmarkRecord, MetricRecord, ResultRecord, Role, TableHint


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
        self._used: dict[TableHint, bool] = {}
        """The hints whose role has found its labels, each with whether no later one has overruled it."""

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
        found: dict[Level, TableHint] = {}
        for hint in self.hints:
            for level in grid.levels if hint.role else ():
                cells = [cell for cell in level.cells[:200] if cell and text_of(cell)]
                if level.kind != "group" and sum(self._covers(hint, cell) for cell in cells) * 2 > len(cells):
                    found[level] = hint
                    self._used[hint] = False
        self._used.update(dict.fromkeys(found.values(), True))
        return {level: hint.role for level, hint in found.items() if hint.role}

    def applied(self, result: ResultRecord, cell: Cell) -> ResultRecord:
        if not self.hints:
            return result
        own = tuple(hint for hint in self.hints if (hint in self._used if hint.role else self._covers(hint, cell)))
        known_by: dict[str, Basis] = {}
        for hint in own:
            result = _named(result, hint)
            parts = [part for part in ("method", "benchmark", "metric", "split", "unit") if getattr(hint, part)]
            if self._used.get(hint):
                parts.append(f"role of row {hint.row}" if hint.row else f"role of column {hint.column}")
            known_by |= dict.fromkeys([*parts, *(_key(key) for key, _ in hint.settings)], hint.basis)
        settled = {*known_by, *("column" for hint in own if hint.column and hint.metric)}
        return replace(
            result,
            hints=own,
            doubts=tuple(doubt for doubt in result.doubts if doubt.part not in settled),
            set_by_user=tuple(sorted(part for part, basis in known_by.items() if basis is Basis.USER)),
            named_by_model=tuple(sorted(part for part, basis in known_by.items() if basis is Basis.MODEL)),
        )


def _key(name: str) -> str:
    return setting_key(name) or name


def _named(result: ResultRecord, hint: TableHint) -> ResultRecord:
    metric = MetricRecord(hint.metric, unit=result.metric.unit) if hint.metric else result.metric
    changed = {_key(key) for key, _ in hint.settings}
    return replace(
        result,
        method=replace(result.method, name=hint.method, origin=None) if hint.method else result.method,
        benchmark=BenchmarkRecord(hint.benchmark) if hint.benchmark else result.benchmark,
        metric=replace(metric, unit=hint.unit or metric.unit),
        split=hint.split or result.split,
        settings=(*(pair for pair in result.settings if _key(pair[0]) not in changed), *hint.settings),
    )
