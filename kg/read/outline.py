"""Headings, paragraphs and tables in reading order, and what each table has around it."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from kg.read.table import Reading, Row, Table
from kg.records import Notice

CAPTION = re.compile(r"(?:table|tab\.|表) ?[A-Z]?\.?(?:\d{1,3}[a-z]?|[IVX]{1,5})? ?(?:[:：|–—]|[.-] )", re.IGNORECASE)
NOTE = re.compile(r"[*†‡§¶¹²³⁴⁵⁶⁷⁸⁹]|(?:notes?|sources?)\b ?:", re.IGNORECASE)
_UNPUNCTUATED_CAPTION = re.compile(r"(?:Table|TABLE) (?:\d{1,3}|[IVX]{1,5}) [A-Z][A-Za-z]")
"""As some journals set it. A sentence about a table goes on in lower case."""
_PARAGRAPHS_ABOVE = 3
_PARAGRAPHS_BELOW = 8


def _is_caption(text: str) -> bool:
    return bool(CAPTION.match(text) or _UNPUNCTUATED_CAPTION.match(text))


@dataclass(slots=True)
class _TableEntry:
    table: Table
    below: list[str] = field(default_factory=list)
    caption_below: str | None = None
    follows_caption: bool = False
    """Whether only the caption below the table before it stands between the two."""


class Outline:
    def __init__(self) -> None:
        self.title: str | None = None
        self.notices: list[Notice] = []
        self.footnotes: dict[str, str] = {}
        """Those that stand anywhere in the document, by their mark."""
        self.headings: list[tuple[int, str]] = []
        self._tables: list[_TableEntry] = []
        self._prose: list[str] = []
        self._recent: list[str] = []
        self._before: tuple[str, ...] = ()
        self._is_after_table = False

    def add_heading(self, level: int, text: str) -> None:
        if _is_caption(text):
            self.start_section()
            self.add_paragraph(text)
        elif text:
            has_no_table = self.headings and not self._is_after_table
            self._before = (self.headings[-1][1], *self._recent[:1]) if has_no_table else ()
            self.headings = [*(outer for outer in self.headings if outer[0] < level), (level, text)]
            self.title = self.title or (text if level == 1 else None)
            self._prose.append(text)
            self.start_section()

    def start_section(self) -> None:
        self._recent = []
        self._is_after_table = False

    def add_paragraph(self, text: str) -> None:
        if not text:
            return
        self._prose.append(text)
        last = self._tables[-1] if self._is_after_table else None
        if last and not self._recent and not (last.table.caption or last.caption_below) and _is_caption(text):
            last.caption_below = text
            return
        self._recent.append(text)
        if last and len(last.below) < _PARAGRAPHS_BELOW and not _is_caption(text):
            last.below.append(text)

    def add_table(self, rows: tuple[Row, ...], locator: str, caption: str | None = None) -> None:
        if caption is None and self._recent and _is_caption(self._recent[-1]):
            caption = self._recent.pop()
        last = self._tables[-1] if self._is_after_table else None
        # A sentence that leads in to this table is no note on the one before.
        if last and last.below and last.below[-1:] == self._recent[-1:] and last.below[-1].endswith(":"):
            last.below.pop()
        headings = tuple(text for _, text in self.headings)
        above = tuple(self._recent[-_PARAGRAPHS_ABOVE:])
        table = Table(rows, locator, caption, headings, above, before=self._before, paragraph=len(self._prose))
        self._tables.append(_TableEntry(table, follows_caption=bool(last and last.caption_below and not self._recent)))
        self._recent = []
        self._is_after_table = True

    def reading(self, format_name: str) -> Reading:
        self._settle_captions()
        tables = tuple(
            replace(
                each.table,
                caption=each.table.caption or each.caption_below,
                below=(*self._notes_of(each.table), *each.below),
            )
            for each in self._tables
        )
        return Reading(format_name, tables, self.title, text="\n\n".join(self._prose), notices=tuple(self.notices))

    def _settle_captions(self) -> None:
        """A caption between two tables is the second's, unless that one has another."""
        for first, second in reversed(list(pairwise(self._tables))):
            if second.follows_caption and not (second.table.caption or second.caption_below):
                second.caption_below, first.caption_below = first.caption_below, None

    def _notes_of(self, table: Table) -> list[str]:
        if not self.footnotes:
            return []
        marks = dict.fromkeys(mark for row in table.rows for cell in row.cells for mark in cell.marks)
        return [self.footnotes[mark] for mark in marks if mark in self.footnotes]
