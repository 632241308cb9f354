"""Text with commas, semicolons or tabs between its cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from kg.read.limits import COLUMNS

DELIMITERS = (",", ";", "\t")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\n|$)', re.IGNORECASE)
_OPENING_FENCE = re.compile(r"\s*(?:[^\n`~#]{0,200}:\s*\n)?(?P<fence>(?:```|~~~)[a-zA-Z]{0,10}[,;\t ]*)\n")
_FENCE = re.compile(r"^(?:```|~~~).*", re.MULTILINE)
_LONGEST_OPENING = 1000
_LONGEST_ROW = 200
"""In lines. A quote that stays open for longer is taken for a stray one."""


@dataclass(slots=True)
class DelimitedRow:
    line: int
    """The physical line on which the row begins."""
    cells: list[str]
    fault: str | None = None


def delimiters_of(text: str) -> tuple[str, ...]:
    """The delimiter that a spreadsheet's `sep=` line declares, or else all the usual ones."""
    declared = _DECLARATION.match(text)
    return (declared[1],) if declared and declared[1] != '"' else DELIMITERS


def fenced_part(text: str) -> tuple[str, str]:
    """A file that is one code block, as a chat gives it: its rows on their own lines, and the text after the block.

    Any other file comes back whole.
    """
    opening = _OPENING_FENCE.match(text[:_LONGEST_OPENING])
    fences = list(islice(_FENCE.finditer(text, opening.end()), 2)) if opening else []
    if opening is None or len(fences) > 1:
        return text, ""
    end, rest = fences[0].span() if fences else (len(text), len(text))
    return text[: opening.start("fence")] + text[opening.end("fence") : end], text[rest:]


def delimited_rows(text: str, delimiter: str) -> Iterator[DelimitedRow]:
    """The rows that are not blank. A stray quote spoils its own line, and swallows no other."""
    declared = _DECLARATION.match(text)
    start, number = (declared.end(), 2) if declared else (0, 1)
    widest = COLUMNS.most
    # The lines are never all held at once: a long file would stand in memory twice.
    while start < len(text):
        end = text.find("\n", start)
        line = text[start:end] if end >= 0 else text[start:]
        if '"' in line:
            row, length = _quoted_row(line, _lines_from(text, end + 1 or len(text)), number, delimiter)
            if length > 1:
                end += sum(map(len, islice(_lines_from(text, end + 1), length - 1)))
        else:
            row, length = DelimitedRow(number, line.split(delimiter, widest)), 1
        if len(row.cells) > widest:
            row = DelimitedRow(number, [], f"the row is past {COLUMNS}")
        if row.fault or any(map(str.strip, row.cells)):
            yield row
        start, number = end + 1 or len(text), number + length


def _lines_from(text: str, start: int) -> Iterator[str]:
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _quoted_row(line: str, following: Iterator[str], number: int, delimiter: str) -> tuple[DelimitedRow, int]:
    lines = chain([line + "\n"], islice(following, _LONGEST_ROW - 1))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return DelimitedRow(number, next(reader)), reader.line_num
    except csv.Error:
        return _loosely_quoted_row(line, number, delimiter), 1


def _loosely_quoted_row(line: str, number: int, delimiter: str) -> DelimitedRow:
    """Typed files have spaces after a closing quote, which the strict reader refuses."""
    if line.count('"') % 2:
        return DelimitedRow(number, [], "a quotation mark is never closed")
    try:
        return DelimitedRow(number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
    except csv.Error as error:
        return DelimitedRow(number, [], f"the row cannot be read ({error})")
