"""The sheets of a workbook as rows of cells."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import get_column_letter, range_boundaries

from kg.errors import DocumentError
from kg.read.compression import member_content, members_of
from kg.read.limits import CELLS, ELEMENTS, MEMBERS, TEXT, Tally, check_xml
from kg.read.outline import Outline
from kg.read.sheet import NUMBER, add_tables
from kg.read.spans import Script, Span, cell_text
from kg.read.table import Cell, Reading, Row
from kg.records import Notice

_FORMULA = re.compile(rb"<(?:\w{1,20}:)?f[\s>/]")
_FILLING_RANGES = ("mergeCell", "hyperlink", "comment")
"""openpyxl makes an object for each place of their ranges."""
_LAST_COLUMN, _LAST_ROW = 1 << 14, 1 << 20
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\[\]]*\]|_.')
_DECIMALS = re.compile(r"\.(0+)")
_UNIT = re.compile(r'[0#](?:\\? )?(?:" ?([%A-Za-z×]{1,6})"|\\(%))$')
_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja|Foglio|Planilha|Лист|工作表) ?\d*")
Grid = dict[int, dict[int, Cell]]
"""The filled cells, by row and column."""


def _has_formulas_within_limits(content: bytes) -> bool:
    """Whether the workbook has a formula. Raises LimitError for one that is too large."""
    stored, covered, elements = Tally(CELLS), Tally(CELLS), Tally(ELEMENTS)

    def visit(name: str, attributes: dict[str, str]) -> None:
        if "ref" in attributes and name.rpartition(":")[2] in _FILLING_RANGES:
            covered.add(_places(attributes["ref"]))

    has_formulas = False
    for member in members_of(content, MEMBERS):
        part = member_content(content, member)
        if "worksheets/" in member.filename:
            stored.add(sum(map(part.count, (b"<c ", b"<c>", b":c "))))
            has_formulas = has_formulas or _FORMULA.search(part) is not None
        if b"<" in part[:8]:
            check_xml([part], elements, visit)
    return has_formulas


def _places(reference: str) -> int:
    left, top, right, bottom = range_boundaries(reference.rpartition("!")[2])
    return (abs((right or _LAST_COLUMN) - (left or 1)) + 1) * (abs((bottom or _LAST_ROW) - (top or 1)) + 1)


def shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format.partition(";")[0])
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def _number(value: float, number_format: str) -> str:
    """With every digit that is stored, and the trailing zeros that the format shows. Excel keeps 15 digits."""
    pattern = _LITERAL.sub("", number_format)
    number = Decimal(f"{value:.15g}") * (100 if "%" in pattern else 1)
    whole, _, decimals = f"{number.normalize():f}".partition(".")
    zeros = _DECIMALS.search(pattern)
    decimals = decimals.ljust(len(zeros[1]) if zeros else 0, "0")
    # Commas before a unit, as in 0.0,,"M", scale the number that is shown, and so do not match.
    unit = _UNIT.search(number_format)
    suffix = "%" if "%" in pattern else (unit[1] or unit[2]) if unit else ""
    return f"{whole}.{decimals}{suffix}" if decimals else whole + suffix


_SCRIPTS: dict[str | None, Script] = {"superscript": "sup", "subscript": "sub"}


def read_workbook(content: bytes) -> Reading:
    values, formulas = _load(content)
    outline, places, characters = Outline(), Tally(CELLS), Tally(TEXT)
    for sheet in values.worksheets:
        outline.headings = [] if _DEFAULT_NAME.fullmatch(sheet.title) else [(1, sheet.title)]
        outline.start_section()
        # One shared string may stand in any number of cells.
        characters.add(sum(len(str(cell.value or "")) for cell in _stored(sheet).values()), f"sheet {sheet.title}")
        grid = _grid(sheet)
        if formulas:
            outline.notices += _uncomputed(sheet, formulas[sheet.title])
        if grid and sheet.sheet_state != "visible":
            outline.notices.append(Notice("the sheet is hidden, and is read like the others", f"sheet {sheet.title}"))
        places.add(len(grid) * len({column for row in grid.values() for column in row}), f"sheet {sheet.title}")
        for band in _bands(grid):
            for columns in _side_by_side(band):
                add_tables(outline, _rows(band, columns, sheet.title))
    return outline.reading("xlsx")


def _load(content: bytes) -> tuple[Any, Any]:
    """The workbook with the values that Excel last computed, and with its formulas if it has any."""
    try:
        has_formulas = _has_formulas_within_limits(content)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            values = openpyxl.load_workbook(io.BytesIO(content), data_only=True, rich_text=True, keep_links=False)
            return values, openpyxl.load_workbook(io.BytesIO(content), keep_links=False) if has_formulas else None
    except DocumentError:
        raise
    # openpyxl passes on whatever its parsers raise.
    except Exception as error:
        cause = str(error).partition("\n")[0][:200]
        raise DocumentError(f"the workbook is damaged ({cause})") from error


def _stored(sheet: Any) -> dict[tuple[int, int], Any]:
    """`iter_rows` would make every cell up to the farthest one that has a style."""
    cells: dict[tuple[int, int], Any] = sheet._cells  # noqa: SLF001 (openpyxl has no public way)
    return cells


def _grid(sheet: Any) -> Grid:
    grid: Grid = {}
    for (row, column), stored in _stored(sheet).items():
        if stored.value is not None and (cell := _cell(stored, sheet.title)).text:
            grid.setdefault(row, {})[column] = cell
    for merged in sheet.merged_cells.ranges:
        if first := grid.get(merged.min_row, {}).get(merged.min_col):
            for row, column in merged.cells:
                grid.setdefault(row, {})[column] = first
    return dict(sorted(grid.items()))


def _cell(stored: Any, sheet_name: str) -> Cell:
    is_bold = bool(stored.font.b)
    if isinstance(stored.value, CellRichText):
        spans = [
            Span(run.text, bool(run.font.b), _SCRIPTS.get(run.font.vertAlign, ""))
            if isinstance(run, TextBlock)
            else Span(run, is_bold)
            for run in stored.value
        ]
    else:
        spans = [Span(shown(stored.value, stored.number_format or ""), is_bold)]
    plain = cell_text(spans)
    links = (stored.hyperlink.target,) if stored.hyperlink and stored.hyperlink.target else ()
    written = "".join(span.text for span in spans)
    locator = f"sheet {sheet_name}, cell {stored.coordinate}"
    return Cell(plain.text, locator, written, plain.is_bold, plain.marks, links, plain.citations)


def _uncomputed(sheet: Any, with_formulas: Any) -> list[Notice]:
    values = _stored(sheet)
    missing = [
        cell.coordinate
        for place, cell in _stored(with_formulas).items()
        if cell.data_type == "f" and values[place].value is None and values[place].data_type == "n"
    ]
    if not missing:
        return []
    subject = "a formula has" if len(missing) == 1 else f"{len(missing)} formulas have"
    message = f"{subject} no stored value; open the workbook in a spreadsheet program and save it"
    return [Notice(message, f"sheet {sheet.title}, cell {missing[0]}", refused=True)]


def _bands(grid: Grid) -> Iterator[Grid]:
    """The sheet, cut where a block of rows shares no column with those above it."""
    band: Grid = {}
    columns: set[int] = set()
    for _, run in groupby(enumerate(grid), lambda each: each[1] - each[0]):
        block = {number: grid[number] for _, number in run}
        used = {column for row in block.values() for column in row}
        if len(columns) > 1 and len(used) > 1 and not used & columns:
            yield band
            band, columns = {}, set()
        band |= block
        columns |= used
    if band:
        yield band


def _side_by_side(grid: Grid) -> list[list[int]]:
    """An empty column parts two tables if names follow it. If numbers follow, it is a gap within one table."""
    filled: dict[int, list[Cell]] = {}
    for row in grid.values():
        if len(set(row.values())) > 1:
            for column, cell in row.items():
                filled.setdefault(column, []).append(cell)
    columns = sorted(filled.keys() | {min(row) for row in grid.values()})
    tables = [[columns[0]]]
    for column in columns[1:]:
        is_apart = column > tables[-1][-1] + 1 and len(tables[-1]) > 1 and column + 1 in filled
        if is_apart and not any(NUMBER.fullmatch(cell.text) for cell in filled.get(column, [])):
            tables.append([])
        tables[-1].append(column)
    return tables


def _rows(grid: Grid, columns: list[int], sheet_name: str) -> Iterator[Row]:
    last = 0
    for number, row in grid.items():
        if any(column in row for column in columns):
            cells = tuple(
                row.get(column) or Cell("", f"sheet {sheet_name}, cell {get_column_letter(column)}{number}")
                for column in columns
            )
            yield Row(cells, f"sheet {sheet_name}, row {number}", rule_above=0 < last < number - 1)
            last = number
