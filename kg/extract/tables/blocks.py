"""The results of one table, and the account of how it was read."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from kg.extract.cells import DecimalMark, ambiguity, decimal_mark_of
from kg.extract.notices import quoted, refusal
from kg.extract.tables.bold import confirmed_direction
from kg.extract.tables.columns import Column
from kg.extract.tables.facets import Facets, column_facets, continued, parted_headings, role_of_row, setting_of
from kg.extract.tables.labels import Label, read_label
from kg.extract.tables.layout import Block
from kg.extract.tables.levels import drop_shared_heading, tell_apart_by_outer_headings
from kg.extract.tables.orientation import header_names_benchmarks, methods_are_in_columns
from kg.extract.tables.parts import parts_of_cell
from kg.extract.tables.peers import among_peers, as_the_table_leaves_it
from kg.extract.tables.records import TableContext, result_of
from kg.extract.tables.roles import Role
from kg.extract.tables.rows import RowReader, as_benchmark
from kg.extract.tables.subjects import Subject, subject_of
from kg.extract.tables.values import is_blank, value_beside_badge, values_in
from kg.read.table import Cell
from kg.records import Notice


class BlockReader:
    def __init__(self, block: Block, columns: Sequence[Column], context: TableContext) -> None:
        self._scene, self._columns = context, columns
        self._values = [column for column in columns if column.role is Role.VALUE]
        self._methods_across = methods_are_in_columns(columns, block.lines, context.around)
        headed = parted_headings(self._values) if self._methods_across else self._values
        self._across = [column_facets(column, self._methods_across, columns[0].own_heading) for column in headed]
        if header_names_benchmarks(columns):
            for facets in self._across:
                facets.labels = (*map(as_benchmark, facets.labels[:1]), *facets.labels[1:])
        if self._methods_across:
            drop_shared_heading(self._across)
        self._subject = cache(self._subject_of)
        grid = continued(block.lines, columns)
        kept = [at for at, cells in enumerate(grid) if self._holds_results(cells)]
        self._grid = [grid[at] for at in kept]
        rows = RowReader([block.lines[at] for at in kept], self._grid, columns, self._methods_across, context.around)
        self._down = [rows.facets(at) for at in range(len(kept))]
        self._names = rows.names
        for axis in (self._across, self._down):
            for facets, labels in zip(
                axis, among_peers([each.labels for each in axis], context.around, context.hints), strict=True
            ):
                facets.labels = labels
        tell_apart_by_outer_headings([] if self._methods_across else self._across)
        named = {label.benchmark for each in (*self._across, *self._down) for label in each.labels}
        measures = self._down if self._methods_across else self._across
        self._around = as_the_table_leaves_it(
            context.around, [each.labels for each in measures], len(named - {None}) > 1
        )
        for column, facets in zip(self._values, self._across, strict=True):
            if not self._methods_across and context.around.direction:
                facets.direction = confirmed_direction(context.around.direction, facets.labels, self._by_group(column))
        self._unread: list[Cell] = []
        self._negated: list[Cell] = []
        self._missing = _missing_outside(grid, set(kept), columns)

    def read(self) -> None:
        marks = self._decimal_marks()
        sentinels = [_uses_minus_one_for_missing(column) for column in self._values]
        for cells, row in zip(self._grid, self._down, strict=True):
            for column, facets, mark, has_sentinel in zip(self._values, self._across, marks, sentinels, strict=True):
                cell = cells[column.index]
                is_repeat = column.index > 0 and cell is cells[column.index - 1]
                if is_blank(cell.text) or (has_sentinel and cell.text in ("-1", "-1.0")):
                    self._missing += bool(cell.text.strip())
                elif not is_repeat:
                    self._read_cell(cells, column, row, facets, mark)
        self._explain()

    def _holds_results(self, cells: Sequence[Cell]) -> bool:
        role, key, label = role_of_row(cells, self._columns, self._methods_across)
        if role is Role.SETTING:
            for column, facets in zip(self._values, self._across, strict=True):
                if not is_blank(text := cells[column.index].text):
                    facets.settings.append(setting_of(label, key, text))
        if role not in (Role.VALUE, Role.EMPTY):
            self._scene.explanation.append(f"The row {quoted(label)} holds {role.value}.")
        return role is Role.VALUE

    def _by_group(self, column: Column) -> list[list[Cell]]:
        groups: dict[str | None, list[Cell]] = {}
        for cells, row in zip(self._grid, self._down, strict=True):
            groups.setdefault(row.group, []).append(cells[column.index])
        return list(groups.values())

    def _decimal_marks(self) -> list[DecimalMark | None]:
        """A column decides, then the table. In prose formats `1,234` is otherwise a thousand."""
        fallback: DecimalMark | None = None if self._scene.reading.format in ("csv", "text") else "."
        whole = decimal_mark_of(text for column in self._values for text in column.texts) or fallback
        return [decimal_mark_of(column.texts) or whole for column in self._values]

    def _read_cell(
        self, cells: Sequence[Cell], column: Column, row: Facets, head: Facets, mark: DecimalMark | None
    ) -> None:
        cell = cells[column.index]
        values = values_in(cell.text.strip(), mark) or value_beside_badge(cell.text, mark)
        if not values:
            if doubt := ambiguity(cell.text, mark):
                self._scene.notices.append(refusal(f"the value {doubt}", cell.locator))
            else:
                self._unread.append(cell)
            return
        if row.is_negated and cell.text.startswith("-"):
            self._negated.append(cell)
            return
        labels = (*head.labels, *row.labels) if self._methods_across else (*row.labels, *head.labels)
        parts = parts_of_cell(labels, row, len(values), self._scene.around.passages)
        spread = self._spread_beside(cells, column, mark)
        self._missing += values.count(None)
        for value, (own_labels, own_row) in zip(values, parts, strict=True):
            if value:
                owner, other = (head, own_row) if self._methods_across else (own_row, head)
                result = result_of(self._scene, cell, value, owner, other, self._subject(own_labels))
                self._scene.results.append(result if spread is None else replace(result, stderr=spread))

    def _spread_beside(self, cells: Sequence[Cell], column: Column, mark: DecimalMark | None) -> Decimal | None:
        following = self._columns[column.index + 1 : column.index + 3]
        after = next((each for each in following if each.role is not Role.EMPTY), None)
        values = values_in(cells[after.index].text.strip("± "), mark) if after and after.role is Role.SPREAD else ()
        return abs(values[0].number.value) if values and values[0] else None

    def _subject_of(self, labels: tuple[Label, ...]) -> Subject:
        subject = subject_of(labels, self._around, self._scene.hints)
        self._scene.subjects[subject] = None
        return subject

    def _explain(self) -> None:
        context = self._scene
        if self._methods_across:
            context.explanation.insert(0, "Methods are in the columns.")
        elif self._names:
            context.explanation.insert(0, f"Methods are in the rows, under the {_called(self._names)}.")
        else:
            method = context.around.method
            context.explanation.insert(
                0, f"The method {quoted(method.name)} is named in {method.place}." if method else "No method is named."
            )
        for column in self._columns:
            if column.role not in (Role.VALUE, Role.EMPTY) and column is not self._names:
                held = f"the setting {column.key}" if column.key else column.role.value
                context.explanation.append(f"The {_called(column)} holds {held}.")
        if self._missing:
            context.explanation.append(f"Cells marked as missing: {self._missing}.")
        if self._negated:
            message = f"{len(self._negated)} values seem to have had their sign reversed, and are not read"
            context.notices.append(refusal(message, self._negated[0].locator))
        if self._unread:
            first = self._unread[0]
            count = (
                f"{len(self._unread)} cells hold no number and give"
                if len(self._unread) > 1
                else "1 cell holds no number and gives"
            )
            context.notices.append(
                Notice(f"{count} no result, such as {quoted(' '.join(first.text.split()))}", first.locator)
            )


def _missing_outside(grid: Sequence[Sequence[Cell]], kept: set[int], columns: Sequence[Column]) -> int:
    """The cells marked as missing in rows, and in columns of a measure, that hold nothing else."""
    unfilled = [one.index for one in columns if one.role is Role.EMPTY and read_label(one.heading).names_measure]
    values = [one.index for one in columns if one.role is Role.VALUE]
    cells = {row[index] for at, row in enumerate(grid) for index in (unfilled if at in kept else unfilled + values)}
    return sum(bool(cell.text.strip()) and is_blank(cell.text) for cell in cells)


def _called(column: Column) -> str:
    return f"column {quoted(column.heading)}" if column.heading else f"unnamed column {column.index + 1}"


def _uses_minus_one_for_missing(column: Column) -> bool:
    negative = {text for text in column.texts if text.startswith("-")}
    return negative <= {"-1", "-1.0"} and any(
        text[0].isdigit() and not text.startswith(("0", "1.0")) for text in column.texts
    )
