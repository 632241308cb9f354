"""What is printed around each number of a draft. It holds where the reader's names do not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg.ask.results import Result
from kg.audit.draft.reading import Draft, DraftTable
from kg.extract.tables.words import words_in
from kg.read.table import Table

Terms = frozenset[str]

_JOINED = 3
_HEADER_ROWS = 4
_SCORE = re.compile(r"[-+−±(]? ?[0-9]*\.?[0-9]+(?![\w-])")
_SPREAD = re.compile(r"\(?± ?([0-9]*\.?[0-9]+)\)?")


def terms_of(texts: Iterable[str | None]) -> Terms:
    """The words, and neighbours joined, so that "Cora-ML" has "coraml"."""
    return frozenset(
        "".join(words[at : at + length])
        for words in map(words_in, filter(None, texts))
        for at in range(len(words))
        for length in range(1, _JOINED + 1)
        if length == 1 or not "".join(words[at : at + length]).isdigit()
    )


@dataclass(frozen=True, slots=True, eq=False)
class Labelled:
    cell: Result
    table: DraftTable
    row: tuple[str, int]
    column: tuple[str, int]
    """In the table's grid, which has a row for each method."""
    near: Terms
    """Of its row, its column and its settings."""
    caption: Terms
    spread_below: str | None
    """The digits of a ± that has a row of its own."""


class _Printed:
    def __init__(self, table: Table | None) -> None:
        self._rows = [[cell.text.strip() for cell in row.cells] for row in table.rows] if table else []
        self._places: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
        for at, row in enumerate(table.rows if table else ()):
            for column, cell in enumerate(row.cells):
                self._places[cell.locator, cell.text.strip()].append((at, column))

    def _text(self, row: int, column: int) -> str:
        return "".join(text for own in self._rows[row : row + 1] for text in own[column : column + 1])

    def around(self, cell: Result) -> tuple[list[str], str | None]:
        """Its labels, and the spread below it. Nothing where a line has the number twice."""
        places = self._places.get((cell.locator, cell.written.value.strip()), [])
        if len(places) != 1:
            return [], None
        ((row, column),) = places
        above = [self._text(at, column) for at in range(min(row, _HEADER_ROWS))]
        below = _SPREAD.fullmatch(self._text(row + 1, column))
        labels = [text for text in (*self._rows[row][: min(column, _HEADER_ROWS)], *above) if not _SCORE.match(text)]
        return labels, below[1] if below else None


def references_to(table: DraftTable, draft: Draft) -> list[int]:
    return [at for each in draft.cast.tables if each.locator == table.locator for at in draft.cast.references_to(each)]


def labelled_cells(draft: Draft) -> Iterator[Labelled]:
    tables = {each.locator: each for each in draft.reading.tables}
    for table in draft.tables:
        source = tables.get(table.locator)
        printed, caption = _Printed(source), terms_of([table.caption, *(source.headings[-1:] if source else ())])
        for at, column in enumerate(table.grid.columns):
            for row, cell in column.items():
                labels, spread = printed.around(cell)
                settings = (value for key, value in cell.settings.items() if key != "notes")
                near = terms_of([*labels, *settings, cell.written.method, table.records[cell.id].method.group])
                yield Labelled(cell, table, (table.locator, row), (table.locator, at), near, caption, spread)
