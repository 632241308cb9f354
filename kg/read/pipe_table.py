"""Tables whose cells stand between pipes. A row keeps all its cells, however many the header has."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kg.read.limits import CELLS
from kg.read.lines import Line

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r":?-+:?")


@dataclass(frozen=True, slots=True)
class PipeRow:
    line: Line
    cells: tuple[str, ...]
    is_closed: bool
    """False where the last pipe is missing, as in a file that is cut off."""


def pipe_row(line: Line) -> PipeRow | None:
    if not line.text.startswith("|"):
        return None
    cells = [cell.strip().replace("\\|", "|") for cell in _PIPE.split(line.text)[1:]]
    is_closed = len(cells) > 1 and not cells[-1]
    return PipeRow(line, tuple(cells[:-1] if is_closed else cells), is_closed)


def pipe_rows(lines: Iterable[Line]) -> list[PipeRow]:
    """The rows among the lines, headers included, without the rules under the headers."""
    lines = list(lines)
    check_cells(line.text for line in lines)
    rows = (pipe_row(line) for line in lines)
    return [row for row in rows if row and not all(_RULE.fullmatch(cell) for cell in row.cells if cell)]


def check_cells(lines: Iterable[str]) -> None:
    """By the pipes alone, before any cell is made."""
    CELLS.check(sum(max(line.count("|") - 1, 1) for line in lines if "|" in line))


def misfit(row: PipeRow, header: PipeRow) -> str | None:
    """Why a row's cells cannot be put under the header, if they cannot."""
    width = len(header.cells)
    if len(row.cells) < width or any(row.cells[width:]):
        return f"the row has {len(row.cells)} cells where the header has {width}"
    if header.is_closed and not row.is_closed:
        return "the row is cut off"
    return None


def split_at_pipes(text: str) -> list[str]:
    """The cells as written, with or without the outer pipes."""
    cells = [cell.strip() for cell in _PIPE.split(text.strip())]
    return cells[0 if cells[0] else 1 : None if cells[-1] else -1]


def is_rule(text: str) -> bool:
    """Whether it is the line of dashes under a header."""
    return "|" in text and not text.strip("|:-–—+= \t") and any(dash in text for dash in "-–—=")
