"""Plain text with tables in it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kg.read.document import Document
from kg.read.glossary import Glossary
from kg.read.inline import PICTURES, is_bullet
from kg.read.limits import CELLS
from kg.read.lines import Line, filled_lines
from kg.read.outline import CAPTION, NOTE, Outline
from kg.read.pasted.aligned import aligned_rows, has_gaps, widened
from kg.read.pasted.drawn import drawn_rows, has_bars, is_border
from kg.read.pasted.spaced import spaced_rows, strays
from kg.read.pasted.spaced.blocks import find_blocks
from kg.read.pasted.spaced.header import read_header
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
_WRAPPED = 60
"""A shorter line was not broken for lack of room."""
_MOST_HEADING_WORDS = 8


class _Found(NamedTuple):
    """A table, and the numbers of the lines that it takes."""

    numbers: range
    rows: list[Row]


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
    found = _tables(lines, text.count("\n") + 1, outline.notices)
    starts = {each.numbers.start: each.rows for each in found}
    inside = {number for each in found for number in each.numbers}
    prose: list[Line] = []
    for line in lines:
        if rows := starts.get(line.number):
            _add_prose(outline, prose, opens_text=prose[:1] == lines[:1], precedes_table=True)
            prose = []
            outline.add_table(tuple(rows), rows[0].locator)
        elif line.number not in inside:
            prose.append(line)
    _add_prose(outline, prose, opens_text=False, precedes_table=False)
    reading = outline.reading("text")
    return replace(reading, notices=(*reading.notices, *too_long)) if reading.tables else reading


def _tables(lines: list[Line], last_line: int, notices: list[Notice]) -> list[_Found]:
    """Bars and gaps decide where they put a header over each column. Elsewhere the words are counted."""
    laid_out = [each for each in _laid_out(lines) if each.rows]
    firm = _lines_of([each.numbers for each in laid_out if _is_headed(each.rows)])
    stretches = groupby(lines, lambda line: line.number in firm or (has_bars(line) and line.text.count("|") > 1))
    blocks = [block for is_taken, run in stretches if not is_taken for block in find_blocks(list(run))]
    spaced = _lines_of([range(block.head[0].number, block.body[-1].number + 1) for block in blocks])
    found = [each for each in laid_out if spaced.isdisjoint(each.numbers)]
    taken = spaced | _lines_of([each.numbers for each in found])
    prose = [line for line in lines if line.number not in taken]
    glossary = Glossary(text for _, text in _paragraphs(prose if blocks else []))
    for block in blocks:
        header = read_header(block, glossary)
        numbers = range(header.first_line, block.body[-1].number + 1)
        found.append(_Found(numbers, spaced_rows(header, glossary, last_line, notices)))
    notices += strays(prose, has_spaced_table=bool(blocks))
    return found


def _lines_of(spans: list[range]) -> set[int]:
    return {number for span in spans for number in span}


def _is_headed(rows: list[Row]) -> bool:
    """A browser copies a header of two levels without its spans, so that it has fewer cells than the rows.

    Where sentences have gaps too, those are only wide spaces.
    """
    head = [row for row in takewhile(lambda row: not has_values(row), rows) if row.cells[1:]] or rows[:1]
    has_prose = any(len(row.cells) > 5 and re.search(r"[a-z)]{5}\.$", row.cells[-1].text) for row in head)
    return not has_prose and len(head[-1].cells) in {len(row.cells) for row in rows[len(head) :]}


def _laid_out(lines: list[Line]) -> Iterator[_Found]:
    index = 0
    while index < len(lines):
        rows, end = _table_at(lines, index)
        yield _Found(range(lines[index].number, lines[end - 1].number + 1), rows)
        index = end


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


def _add_prose(outline: Outline, lines: list[Line], opens_text: bool, precedes_table: bool) -> None:
    """A short line that is no sentence is the title if it opens the text, and a heading if a table follows it."""
    paragraphs = _paragraphs(lines)
    for at, (level, text) in enumerate(paragraphs):
        is_label = not (text.endswith((".", ":")) or is_bullet(text) or NOTE.match(text)) and len(text) < 3 * _WRAPPED
        is_last = precedes_table and at == len(paragraphs) - 1 and len(text.split()) <= _MOST_HEADING_WORDS
        if level := level or is_label * (1 if opens_text and at == 0 else 2 * is_last):
            outline.add_heading(level, PICTURES.sub("", text).strip())
        else:
            outline.add_paragraph(text)


def _paragraphs(lines: list[Line]) -> list[tuple[int, str]]:
    """Each with its level as a heading, where it is underlined."""
    found: list[tuple[int, list[str]]] = []
    for before, line in zip([None, *lines], lines, strict=False):
        above = before.text if before and line.number == before.number + 1 and not is_border(before) else ""
        if is_border(line):
            if above and len(found[-1][1]) == 1:
                found[-1] = (1 if "=" in line.text else 2, found[-1][1])
        elif above and _goes_on(above, line.text, found[-1][1][0]):
            found[-1][1].append(line.text)
        else:
            found.append((0, [line.text]))
    # An asterisk that opens several paragraphs is a bullet, and marks no footnote.
    is_list = sum(texts[0].startswith("* ") for _, texts in found) > 1
    return [(level, re.sub(r"^\* ", "• " if is_list else "* ", " ".join(texts))) for level, texts in found]


def _goes_on(above: str, text: str, opening: str) -> bool:
    if is_bullet(text) or NOTE.match(text) or CAPTION.match(text):
        return False
    is_open = not above.endswith((".", ":", "!", "?")) or CAPTION.match(opening) is not None
    return is_open and (text[0].islower() or len(above) >= _WRAPPED)
