"""The rows that may be a delimited file's header, and what stands around one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile

from kg.extract.cells import is_missing
from kg.extract.notices import quoted
from kg.extract.results_file.words import statistic_named
from kg.names import unit_named
from kg.read.delimited import DelimitedRow, delimited_rows, delimiters_of, fenced_part
from kg.read.lines import squeeze
from kg.records import Notice

_SEARCHED_CHARACTERS = 65536
_SEARCHED_LINES = 30
_SAMPLED_ROWS = 1000
_UNNAMED = re.compile(r"Unnamed: [0-9]+(?:\.[0-9]+|_level_[0-9])*|\.\.\.[0-9]+")
_RULE = re.compile(r":?-+:?")


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    delimiter: str
    headings: tuple[str, ...]
    """Empty for a column without a name."""
    last_line: int
    is_grouped: bool = False
    """Its rows sum up repeats, as after a `groupby`. Two rows of headings are joined, as in "acc mean"."""


def headers_of(text: str) -> tuple[Header, ...]:
    return _headers(fenced_part(text)[0][:_SEARCHED_CHARACTERS])


@lru_cache(maxsize=1)
def _headers(start: str) -> tuple[Header, ...]:
    found = []
    for delimiter in delimiters_of(start):
        if delimiter in start:
            # Below a code fence among prose, a header is a README's example of the format.
            rows = list(takewhile(_is_no_fence, islice(delimited_rows(start, delimiter), _SEARCHED_LINES)))
            found += [_header(rows[at : at + 3], delimiter) for at, row in enumerate(rows) if len(row.cells) > 1]
    return tuple(found)


def _is_no_fence(row: DelimitedRow) -> bool:
    return not (row.cells and row.cells[0].startswith(("```", "~~~")))


def headings_in(cells: Sequence[str]) -> tuple[str, ...]:
    """pandas and R make up a name for a column that had none."""
    return tuple("" if _UNNAMED.fullmatch(heading) else heading for heading in map(squeeze, cells))


def _header(rows: list[DelimitedRow], delimiter: str) -> Header:
    top, line = headings_in(rows[0].cells), rows[0].line
    below = [headings_in(row.cells) for row in takewhile(lambda row: len(row.cells) == len(top), rows[1:])]
    if not below or below[0][0] or not _are_statistics(top, below[0]):
        return Header(line, delimiter, top, line)
    headings = [f"{above} {word}".strip() for above, word in zip(top, below[0], strict=True)]
    # The names of the index stand in a third row, under the empty headings.
    if len(below) > 1 and not any(heading and name for heading, name in zip(headings, below[1], strict=True)):
        return Header(line, delimiter, tuple(map(max, headings, below[1])), rows[2].line, True)
    return Header(line, delimiter, tuple(headings), rows[1].line, True)


def _are_statistics(top: Sequence[str], below: Sequence[str]) -> bool:
    named = [above and statistic_named(word) for above, word in zip(top, below, strict=True) if word]
    return "mean" in named and all(named)


def rows_below(text: str, header: Header) -> Iterator[DelimitedRow]:
    return (row for row in delimited_rows(fenced_part(text)[0], header.delimiter) if row.line > header.last_line)


def sampled_columns(text: str, header: Header) -> list[list[str]]:
    """The first cells of each column that hold something, by which a heading with two meanings is told."""
    columns: list[list[str]] = [[] for _ in header.headings]
    for row in islice(rows_below(text, header), _SAMPLED_ROWS):
        if headings_in(row.cells) != header.headings and units_in(row) is None:
            for column, cell in zip(columns, map(str.strip, row.cells), strict=False):
                if cell and not is_missing(cell):
                    column.append(cell)
    return columns


def units_in(row: DelimitedRow) -> list[str] | None:
    """The unit of each column, if the row holds only units and dashes."""
    units = []
    for cell in map(str.strip, row.cells):
        is_blank = not cell or is_missing(cell) or _RULE.fullmatch(cell) or cell.casefold() in ("unit", "units")
        if not (is_blank or unit_named(cell)):
            return None
        units.append("" if is_blank else cell.strip("()[]"))
    return units or None


def surroundings(text: str, header: Header) -> list[Notice]:
    """A notice for each row above the header, and for what follows a code fence."""
    table, after = fenced_part(text)
    above = takewhile(lambda row: row.line < header.line, delimited_rows(table, header.delimiter))
    notices = [
        Notice(f"{quoted(squeeze(' '.join(row.cells)))} stands above the header and is not read", f"line {row.line}")
        for row in above
    ]
    if after.strip():
        line = table.count("\n") + 1
        notices.append(Notice(f"{quoted(squeeze(after))} stands below the code fence and is not read", f"line {line}"))
    return notices


def misfit(cells: Sequence[str], width: int, headings: int) -> str | None:
    """Why a row's cells cannot be put under the headings, of which the first `width` reach to the last named one."""
    if len(cells) >= width and not any(cells[headings:]):
        return None
    advice = "; put a cell that holds the delimiter in quotes" if len(cells) > width else ""
    return f"the row has {len(cells)} cells where the header has {width}{advice}"
