"""CSV and TSV files, and cells pasted from a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from kg.read.delimited import DelimitedRow, delimited_rows, delimiters_of
from kg.read.document import Document
from kg.read.inline import links, plain
from kg.read.limits import CELLS, COLUMNS, Tally
from kg.read.outline import NOTE, Outline
from kg.read.sheet import NUMBER, add_tables
from kg.read.source_code import is_data, is_log, is_program_or_data
from kg.read.spans import tidy
from kg.read.table import Cell, Reading, Row
from kg.records import Notice

_LAYOUT = re.compile(r"  |[|│]")
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 500_000


def recognises(document: Document) -> bool:
    return _delimiter(document) is not None


def read(document: Document) -> Reading:
    outline = Outline()
    text, delimiter = document.text or "", _delimiter(document) or ","
    if text.count(delimiter) + text.count("\n") >= CELLS.most:
        _check_cells(text, delimiter)
    add_tables(outline, _rows(_without_tab_padding(text) if delimiter == "\t" else text, delimiter, outline.notices))
    return outline.reading("csv")


def _check_cells(text: str, delimiter: str) -> None:
    cells = Tally(CELLS)
    for row in delimited_rows(text, delimiter):
        cells.add(len(row.cells))


def _delimiter(document: Document) -> str | None:
    """The one under which most rows have numbers. A decimal comma never wins over a semicolon or a tab."""
    text = (document.text or "")[:_SAMPLE_CHARACTERS]
    is_named = document.name.lower().endswith((".csv", ".tsv"))
    if is_data(text) or (not is_named and (is_program_or_data(text) or is_log(text))):
        return None
    fits = {
        each: _fit(list(islice(delimited_rows(text, each), _SAMPLE_ROWS)), is_named) for each in delimiters_of(text)
    }
    best = max(reversed(fits), key=lambda each: fits[each])
    if not fits[best] and is_named:
        COLUMNS.check(max(map(text.partition("\n")[0].count, fits)) + 1, "line 1")
    return best if fits[best] else None


def _fit(rows: list[DelimitedRow], is_named: bool) -> int:
    """How many rows are alike in width, and as wide as a header above them. 0 if the rows are no table."""
    split = [row.cells for row in rows if len(row.cells) > 1]
    header_widths: set[int] = set()
    with_numbers = fitting = 0
    for cells in split:
        if any(NUMBER.fullmatch(cell.strip()) for cell in cells[1:]):
            with_numbers += 1
            fitting += len(cells) in header_widths
        else:
            header_widths.add(len(cells))
    regular = max(Counter(map(len, split)).values(), default=0)
    if is_named or not split:
        return regular + fitting
    has_header = fitting > 0 or _is_numbered_header(rows[0].cells)
    fills_the_file = regular > 1 and regular * 2 > len(split) and len(split) * 2 > len(rows)
    is_table = has_header and fills_the_file and with_numbers * 3 >= len(split) and not _is_laid_out(split)
    return regular + fitting if is_table else 0


def _is_numbered_header(cells: list[str]) -> bool:
    """As in "Model,1,5,10"."""
    return len(cells) > 1 and sum(NUMBER.fullmatch(cell.strip()) is not None for cell in cells) * 2 >= len(cells)


def _is_laid_out(split: list[list[str]]) -> bool:
    """Bars or runs of spaces part the columns, and the commas belong to the names and numbers."""
    return all(any(_LAYOUT.search(cell.strip()) for cell in cells) for cells in split)


def _without_tab_padding(text: str) -> str:
    """Typed tables use several tabs to line columns up. Their rows match only once each run counts as one."""
    collapsed = re.sub("\t\t+", "\t", text)
    before, after = ({line.count("\t") for line in each.split("\n")} - {0} for each in (text, collapsed))
    return collapsed if len(before) > 1 and len(after) == 1 else text


def _rows(text: str, delimiter: str, notices: list[Notice]) -> Iterator[Row]:
    expected = 0
    for row in delimited_rows(text, delimiter):
        locator = f"line {row.line}"
        if row.fault:
            notices.append(Notice(row.fault, locator, refused=True))
        else:
            written = [delimiter.join(row.cells).rstrip(delimiter)] if _is_sentence(row.cells) else row.cells
            cells = tuple(_cell(each, locator) for each in written)
            yield Row(cells, locator, rule_above=0 < expected < row.line)
        expected = row.line + 1 + sum(cell.count("\n") for cell in row.cells)


def _cell(written: str, locator: str) -> Cell:
    """A table that was exported from a page may keep its Markdown links and bold."""
    text = tidy(written)
    if "**" in text or "](" in text:
        return Cell(plain(text), locator, written, text.startswith("**"), links=tuple(link.url for link in links(text)))
    # Most cells need no change, and then share one string with what is written.
    return Cell(written if text == written else text, locator, written)


def _is_sentence(cells: list[str]) -> bool:
    """A note whose commas are not quoted."""
    if cells[0].lower().startswith(("note: ", "notes: ", "source: ")):
        return True
    return (
        bool(NOTE.match(cells[0]))
        and cells[0].count(" ") > 1
        and not any(NUMBER.fullmatch(cell.strip()) for cell in cells)
    )
