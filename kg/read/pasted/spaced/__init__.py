"""Tables copied from a page or a PDF: single spaces stand between the cells, and also inside names and headings."""

from collections.abc import Iterator
from itertools import groupby

from kg.names import benchmark_name
from kg.read.glossary import Glossary, bare, speaks_of
from kg.read.lines import Line
from kg.read.pasted.drawn import typed_cell
from kg.read.pasted.spaced.blocks import is_progress
from kg.read.pasted.spaced.header import Header, Shape
from kg.read.pasted.spaced.headings import is_known
from kg.read.pasted.spaced.rows import RowSplitter
from kg.read.pasted.spaced.words import decimals, is_missing, is_row, value_run, words_of
from kg.read.table import Cell, Row
from kg.records import Notice

_REMEDY = "put tabs or two spaces between the columns"


def spaced_rows(header: Header, glossary: Glossary, last_line: int, notices: list[Notice]) -> list[Row]:
    """Without the rows that do not fit and the columns that have no name. `last_line` is the file's."""
    notices += _doubts(header, glossary)
    if not any(column.name for column in header.middle):
        return []
    is_kept = [True] * len(header.stub) + [bool(column.name) for column in header.columns]
    split = list(RowSplitter(header).rows(notices))
    if _is_cut([cells[-1] for _, cells in split if cells[1:]]) and split[-1][0].number == last_line:
        line, cells = split.pop()
        notices.append(Notice(f"the file seems to be cut off inside the value '{cells[-1]}'", line.locator, True))
    rows = _header_rows(header)
    for line, cells in split:
        kept = tuple(typed_cell(text, line) for text, keep in zip(cells, is_kept, strict=False) if keep)
        rows.append(Row(kept if cells[1:] else kept * sum(is_kept), line.locator))
    return rows if any(cells[1:] for _, cells in split) else []


def _header_rows(header: Header) -> list[Row]:
    line, columns = header.line, [column for column in header.columns if column.name]
    lower = tuple(typed_cell(text or "", line) for text in (*header.stub, *(column.name for column in columns)))
    blank = Cell("", line.locator)
    over = {column.over: typed_cell(column.over, line) for column in columns if column.over}
    upper = (*lower[: len(header.stub)], *(over.get(column.over or "", blank) for column in columns))
    return [Row(cells, line.locator, is_header=True) for cells in ((upper, lower) if over else (lower,))]


def _is_cut(column: list[str]) -> bool:
    """A file that ends inside its last number shows it by having fewer decimals than all the rest of the column."""
    places = {decimals(text) for text in column[:-1] if not is_missing(text)}
    return len(column) > 2 and len(places) == 1 and column[-1][-1:].isdigit() and decimals(column[-1]) < places.pop()


def _doubts(header: Header, glossary: Glossary) -> Iterator[Notice]:
    place, names = header.line.locator, [column.name for column in header.middle if column.name]
    unnamed = ", ".join(str(at) for at, column in enumerate(header.middle, 1) if not column.name)
    if unnamed or not names:
        message = f"the header does not tell the name of value column {unnamed or 1}, so it is not read; {_REMEDY}"
        yield Notice(message, place, refused=True)
    placed = " ".join(column.over or column.name or "" for column in header.middle)
    if names and (lost := [word for word in header.upper if word not in placed]):
        yield Notice(f"nothing shows which columns these headings stand over: {' | '.join(lost)}", place)
    if "\t" in header.line.raw:
        return
    if not all(_is_attested(bare(name), glossary) for name in names):
        yield Notice(f"the header's words are taken to be these columns: {' | '.join(names)}", place)
    for name in (column.name for column in header.left if column.shape is Shape.TEXT):
        yield Notice(f"no mark parts the names from the column '{name}', whose cell is taken to be one word", place)


def _is_attested(name: str, glossary: Glossary) -> bool:
    """Whether a name is one word, or is known to the page or a registry, and so is no guess."""
    return (
        " " not in name
        or is_known(name, glossary)
        or speaks_of(glossary.prose, name)
        or benchmark_name(name).is_registered
    )


def strays(prose: list[Line], has_spaced_table: bool) -> Iterator[Notice]:
    """The rows that stand under no header. In a text without such a table, one alone is only a line with numbers."""
    for is_stray, run in groupby(
        prose, lambda line: "." in line.text and is_row(line) and value_run(words_of(line)) > 1
    ):
        lines = list(run)
        if is_stray and (has_spaced_table or lines[1:]) and not is_progress(lines):
            count = f"{len(lines)} lines look like rows" if lines[1:] else "the line looks like a row"
            yield Notice(f"{count} of a table, under no header that fits; {_REMEDY}", lines[0].locator, refused=True)
