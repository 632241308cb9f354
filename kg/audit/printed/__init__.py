"""A table's numbers under the labels that it prints, for checks that must not rest on how those were understood."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median_low

from kg.ask.results import Result
from kg.audit.flags import Flag, flag
from kg.audit.numbers import rounding_at
from kg.audit.word_lists import is_only, listed, says
from kg.extract.tables.words import unbracketed, words_in
from kg.read.table import Cell

_LONGEST_NAME = 60
_VARIED = re.compile(r"(?i)\b(?:w/o|without)\b.*")


def _names_a_gain(label: str) -> bool:
    """As "Rel. improv." and "F1 gain", but not the threshold "δ < 1.25"."""
    words = words_in(_VARIED.sub("", label).replace("δ", ""))
    is_called = any(is_only("gain", word) for word in (*words[:1], *words[-1:]))
    # As a first word, "drop" and "increase" tell what was changed.
    return is_called or is_only("gain or verb", "".join(words[-1:])) or says("plain gain", " ".join(words))


@dataclass(eq=False)
class Series:
    """A row or a column."""

    at: int
    labels: tuple[str, ...]
    """A row has one for each column of labels, be it empty. A column has its headings from the top down."""
    groups: tuple[str, ...] = ()
    """The headings that a row stands under."""
    block: int = 0
    """How many rules and headings stand above a row."""
    is_marked: bool = False
    is_cited: bool = False
    has_bold_label: bool = False
    entries: dict[int, "Entry"] = field(default_factory=dict)
    """By the number of the series that crosses it."""
    unread: set[int] = field(default_factory=set)
    """The rows in which a column has digits but no entry, and so no gap."""
    is_row: bool = True

    @cached_property
    def name(self) -> str:
        return " ".join(dict.fromkeys(filter(None, self.labels)))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words_in(" ".join((*self.groups, self.name)))) - listed("own method")

    @cached_property
    def called(self) -> str:
        """In a message: no label that another repeats, and its number if it has no name."""
        own = [label for label in dict.fromkeys(self.labels) if label]
        name = " ".join(each for each in own if not any(f" {each} " in f" {other} " for other in own if other != each))
        name = name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME].rstrip()}…"
        return name if any(map(str.isalpha, name)) or (name and not self.is_row) else self._numbered(name)

    def _numbered(self, name: str) -> str:
        return f"{'Row' if self.is_row else 'Column'} {name or self.at + 1}"

    @cached_property
    def is_no_rival(self) -> bool:
        """As a row of ties or of gains, but not "Alder w/o difference"."""
        return says("no rival", _VARIED.sub("", self.name))

    @cached_property
    def headings(self) -> tuple[str, ...]:
        """Its labels, after the group that it stands in, be that empty."""
        return "".join(self.groups[-1:]), *self.labels

    @cached_property
    def size(self) -> float:
        return median_low([abs(each.value) for each in self.entries.values()] or [0])

    @cached_property
    def has_decimals(self) -> bool:
        return any(each.decimals for each in self.entries.values())

    @cached_property
    def holds_gains(self) -> bool:
        signed = [each.is_signed for each in self.entries.values() if each.is_signed or each.value <= 0]
        is_signed = any(signed) and len(signed) > len(self.entries) * 3 / 4
        # "Accuracy (Δ)" heads values that have their gains beside them.
        has_gains = any(each.gain for each in self.entries.values())
        return is_signed or any(_names_a_gain(unbracketed(label) if has_gains else label) for label in self.headings)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One number."""

    value: float
    text: str
    decimals: int
    place: str
    row: Series
    column: Series
    written: str
    """With its sign, commas and unit, but not its spread."""
    is_bold: bool = False
    is_marked: bool = False
    spread: float | None = None
    result: Result | None = None
    cell: Cell | None = None
    """None for a stored result, which has lost its place among its neighbours."""
    is_aside: bool = False
    """A footnote, brackets or a span sets it apart from its neighbours."""
    is_signed: bool = False
    gain: "Entry | None" = None
    """The one printed beside it."""

    @property
    def step(self) -> float:
        """One unit in its last digit."""
        return 10.0**-self.decimals

    @property
    def rounding(self) -> float:
        return rounding_at(self.value, self.decimals)

    @property
    def is_underlined(self) -> bool:
        return bool(self.cell and ("\\underline" in self.cell.written or "<u>" in self.cell.written))

    def enter(self) -> None:
        self.row.entries[self.column.at] = self.column.entries[self.row.at] = self


@dataclass(frozen=True, eq=False)
class PrintedTable:
    rows: Sequence[Series]
    columns: Sequence[Series]
    caption: str = ""
    """Where it has none, the paragraphs on both sides."""
    title: tuple[str, ...] = ()
    """Only what surely speaks of this table: its heading, and its caption or the paragraph above."""
    paragraph: int = 0

    @property
    def sides(self) -> tuple[Sequence[Series], Sequence[Series]]:
        return self.rows, self.columns

    @cached_property
    def entries(self) -> list[Entry]:
        return [each for row in self.rows for each in row.entries.values()]

    @cached_property
    def has_results(self) -> bool:
        return any(each.result for each in self.entries)

    @cached_property
    def methods(self) -> Sequence[Series]:
        """The rows, unless it is the columns that keep to one method."""

        def changes(side: Sequence[Series]) -> float:
            counts = [len({each.result.method_id for each in own.entries.values() if each.result}) for own in side]
            return sum(counts) / len(counts)

        return self.columns if changes(self.columns) < changes(self.rows) else self.rows

    @property
    def measures(self) -> Sequence[Series]:
        return self.columns if self.methods is self.rows else self.rows

    def caption_says(self, role: str, *of: Series) -> bool:
        """One sentence of it does, and names them all."""
        names = [words_in("".join(each.labels[-1:])) for each in of]
        sentences = (set(words_in(each)) for each in self.caption.split(". ") if says(role, each))
        return all(names) and any(all(map(words.issuperset, names)) for words in sentences)

    def method_of(self, entry: Entry) -> Series:
        return entry.row if self.methods is self.rows else entry.column

    def measure_of(self, entry: Entry) -> Series:
        return entry.column if self.methods is self.rows else entry.row


@dataclass(frozen=True)
class Sheet:
    """A table from one side, so that rows and columns can be treated alike."""

    series: Sequence[Series]
    across: Sequence[Series]
    caption: str = ""
    is_printed: bool = True
    """Stored results have lost their order and their caption."""
    is_turned: bool = False
    """Whether `series` are the rows."""

    @classmethod
    def of(cls, table: PrintedTable) -> "Sheet":
        return cls(table.columns, table.rows, table.caption, bool(table.entries[0].cell))

    def turned(self) -> "Sheet":
        return Sheet(self.across, self.series, self.caption, self.is_printed, not self.is_turned)


def flag_on(code: str, message: str, entries: Sequence[Entry], *, is_proven: bool = False) -> Flag:
    results = [each.result for each in entries if each.result]
    found = flag(code, message, results, is_proven=is_proven, at=entries[0].place)
    return replace(found, places=tuple(dict.fromkeys(each.place for each in entries)))
