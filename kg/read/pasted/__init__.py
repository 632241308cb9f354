"""Plain text with tables in it."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, islice
from weakref import WeakKeyDictionary

from kg.read.document import Document
from kg.read.limits import CELLS
from kg.read.lines import Line, filled_lines
from kg.read.outline import CAPTION, NOTE, Outline
from kg.read.pasted.aligned import aligned_rows, has_gaps, widened
from kg.read.pasted.drawn import drawn_rows, has_bars, is_border
from kg.read.pasted.spaced import spaced_rows, value_count
from kg.read.sheet import has_values
from kg.read.source_code import is_log, is_program_or_data
from kg.read.table import Reading, Row
from kg.records import Notice

MAX_LINE_LENGTH = 10_000
"""A longer line is no row."""
_NUMBER_APART = re.compile(r"[ \t|│┃║][-−]?\.?\d")
_READINGS: WeakKeyDictionary[Document, Reading] = WeakKeyDictionary()
"""Only reading a text tells whether it has a table, and that is not done twice."""
_TOO_LONG = f"the row is not read: it is past the limit of {MAX_LINE_LENGTH:,} characters in a row of a text table"
_UNMATCHED = (
    "these lines look like a table, but single spaces do not show which header belongs to which number; "
    "put tabs or two spaces between the columns"
)


def recognises(document: Document) -> bool:
    text = document.text or ""
    if is_program_or_data(text) or is_log(text):
        return False
    reading = read(document)
    return bool(reading.tables or reading.notices)


def read(document: Document) -> Reading:
    if document not in _READINGS:
        _READINGS[document] = _reading(document.text or "")
    return _READINGS[document]


def check_cells(text: str) -> None:
    """By the numbers that stand apart, before any cell is made."""
    if len(text) > 2 * CELLS.most:
        CELLS.check(sum(1 for _ in islice(_NUMBER_APART.finditer(text), CELLS.most + 1)))


def _reading(text: str) -> Reading:
    check_cells(text)
    lines, too_long = _without_long_rows(widened(filled_lines(text)))
    outline = Outline()
    paragraph: list[Line] = []
    index = 0
    while index < len(lines):
        rows, end = _table_at(lines, index)
        if not rows and end == index + 1:
            rows, end = _spaced_table_at(lines, index, outline.notices)
        if rows:
            _add_prose(outline, paragraph)
            paragraph = []
            outline.add_table(tuple(rows), rows[0].locator)
        else:
            paragraph += lines[index:end]
        index = end
    _add_prose(outline, paragraph)
    reading = outline.reading("text")
    return replace(reading, notices=(*reading.notices, *too_long)) if reading.tables else reading


def _without_long_rows(lines: list[Line]) -> tuple[list[Line], list[Notice]]:
    """A row that is too long does not end its table. A long line of prose stays."""
    kept: list[Line] = []
    notices: list[Notice] = []
    for is_long, run in groupby(lines, lambda line: len(line.raw) > MAX_LINE_LENGTH):
        group = list(run)
        is_adjacent = bool(kept) and group[-1].number == kept[-1].number + len(group)
        if is_long and is_adjacent and all(map(_looks_like_row, (kept[-1], *group))):
            notices += [Notice(_TOO_LONG, line.locator, refused=True) for line in group]
        else:
            kept += group
    return kept, notices


def _looks_like_row(line: Line) -> bool:
    return (
        has_bars(line) or is_border(line) or line.text[-1] in "0123456789%" or (has_gaps(line) and line.text[-1] != ".")
    )


def add_drawn_tables(outline: Outline, text: str, first_line: int) -> None:
    """The tables in a block of code: only those with a rule, or with several full rows of numbers."""
    check_cells(text)
    lines = [replace(line, number=line.number + first_line - 1) for line in widened(filled_lines(text))]
    lines, too_long = _without_long_rows(lines)
    index = 0
    while index < len(lines):
        rows, end = _table_at(lines, index)
        is_regular = len(rows) > 2 and len({len(row.cells) for row in rows}) == 1
        block = lines[index:end]
        if rows and (any(map(is_border, block)) or (is_regular and not is_program_or_data(_joined(block)))):
            outline.add_table(tuple(rows), rows[0].locator)
            outline.notices += too_long
            too_long = []
        index = end


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _table_at(lines: list[Line], start: int) -> tuple[list[Row], int]:
    """The rows of the table that starts there, if one does, and where to look next."""
    for belongs, rows_of in ((has_bars, drawn_rows), (has_gaps, aligned_rows)):
        end = _run_end(lines, start, belongs)
        if sum(belongs(line) and not is_border(line) for line in lines[start:end]) > 1:
            rows = rows_of(lines[start:end])
            is_table = sum(map(has_values, rows)) * 3 >= len(rows) > 1 and _has_header(rows)
            return (rows if is_table else []), end
    return [], start + 1


def _has_header(rows: list[Row]) -> bool:
    """A header may be whole numbers, as in "Model 1 5 10", above rows that are not."""
    if not has_values(rows[0]):
        return True
    first, second = ([cell.text for cell in row.cells[1:]] for row in rows[:2])
    return not any("." in text for text in first) and all("." in text for text in second)


def _run_end(lines: list[Line], start: int, belongs: Callable[[Line], bool]) -> int:
    """A run goes on over rules, over a group's name, and over blank lines if numbers follow them."""
    end = start
    has_numbers = False
    for index in range(start, len(lines)):
        line, before = lines[index], lines[max(index - 1, start)]
        is_after_blank = line.number > before.number + 1
        if len(line.raw) > MAX_LINE_LENGTH or CAPTION.match(line.text):
            break
        if is_border(line):
            if is_after_blank or (index > start and is_border(before)):
                break
        elif not belongs(line):
            if end < index or index <= start + is_border(lines[start]) or not _is_group_name(line):
                break
            continue
        elif has_numbers and (is_after_blank or end < index) and not _has_number(line):
            break
        else:
            has_numbers = has_numbers or _has_number(line)
        end = index + 1
    return end


def _has_number(line: Line) -> bool:
    rows = drawn_rows([line]) if has_bars(line) else aligned_rows([line])
    return any(map(has_values, rows))


def _is_group_name(line: Line) -> bool:
    return len(line.text) < 60 and not NOTE.match(line.text) and not line.text.endswith(".")


def _spaced_table_at(lines: list[Line], start: int, notices: list[Notice]) -> tuple[list[Row], int]:
    end = start + 1
    if has_gaps(lines[start]):
        return [], end
    while end < len(lines) and _is_spaced_row(lines, end, start):
        end += 1
    body = lines[start + 1 : end]
    if _is_progress(body):
        return [], end
    rows = spaced_rows(lines[start], body) if len(body) > 1 and value_count(lines[start]) < 2 else []
    if not rows and sum(value_count(line) > 1 and "." in line.text for line in body) > 1:
        notices.append(Notice(_UNMATCHED, lines[start].locator, refused=True))
    return rows, end if len(body) > 1 else start + 1


def _is_progress(lines: list[Line]) -> bool:
    """As in "epoch 1 loss 0.52": the lines differ only in their numbers, and words stand between those."""
    forms = {re.sub(r"[\d.]+", "0", line.text) for line in lines}
    return len(lines) > 1 and len(forms) == 1 and re.search(r" 0\S* [a-z]", forms.pop()) is not None


def _is_spaced_row(lines: list[Line], index: int, header: int) -> bool:
    """Or the name of a group, between two rows."""
    line = lines[index]
    if len(line.raw) > MAX_LINE_LENGTH or CAPTION.match(line.text):
        return False
    is_between = header + 1 < index < len(lines) - 1 and value_count(lines[index + 1]) > 1
    is_adjacent = line.number == lines[index - 1].number + 1
    is_short = line.text.count(" ") < value_count(lines[index - 1]) - 1
    return value_count(line) > 0 or (is_between and is_adjacent and is_short and _is_group_name(line))


def _add_prose(outline: Outline, lines: list[Line]) -> None:
    """An underlined line is a heading."""
    paragraph: list[str] = []
    for index, line in enumerate(lines):
        is_adjacent = index > 0 and line.number == lines[index - 1].number + 1
        if is_border(line) and is_adjacent and len(paragraph) == 1:
            outline.add_heading(1 if "=" in line.text else 2, paragraph.pop())
        elif not is_adjacent or is_border(line) or NOTE.match(line.text) or CAPTION.match(line.text):
            outline.add_paragraph(" ".join(paragraph))
            paragraph = []
        if not is_border(line):
            paragraph.append(line.text)
    outline.add_paragraph(" ".join(paragraph))
