"""A table as bare numbers with labels on both sides, so that rows and columns can be treated alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low

from kg.ask.results import Result, place_of, printed
from kg.audit.grid import lay_out
from kg.audit.numbers import decimals
from kg.audit.word_lists import is_only, says
from kg.extract.tables.words import unbracketed, words_in

_OF_A_TABLE = re.compile(r", table [0-9]+(?: \(#\w+\))?$")
_LONGEST_NAME = 60
_NOISE, _TINY = 1e-5, 1e-30


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """One printed number."""

    value: float
    decimals: int
    text: str
    place: str
    is_marked: bool = False
    """A footnote, brackets or a span sets it apart from its neighbours."""
    is_signed: bool = False
    is_underlined: bool = False
    has_spread: bool = False
    gain: "Figure | None" = None
    """The one printed beside it."""
    result: Result | None = None

    @property
    def rounding(self) -> float:
        """Digits past the fifth are often the noise of floating point."""
        return max(0.5 * 10.0**-self.decimals, abs(self.value) * _NOISE, _TINY) * (1 + _NOISE)


@dataclass(frozen=True, eq=False)
class Series:
    """A row or a column."""

    labels: tuple[str, ...]
    """One for each level, the outermost first."""
    name: str
    section: int = 0
    """How many rules stand above a row."""
    figures: dict[int, Figure] = field(default_factory=dict)
    """By the position of the series that crosses it there."""
    unread: set[int] = field(default_factory=set)
    """The rows in which a column has digits but no figure, and so no gap."""

    @cached_property
    def size(self) -> float:
        return median_low([abs(each.value) for each in self.figures.values()] or [0])

    @cached_property
    def has_decimals(self) -> bool:
        return any(each.decimals for each in self.figures.values())

    @cached_property
    def holds_gains(self) -> bool:
        signed = [each.is_signed for each in self.figures.values() if each.is_signed or each.value <= 0]
        is_signed = any(signed) and len(signed) > len(self.figures) * 3 / 4
        # "Accuracy (Δ)" heads values that have their gains beside them.
        has_gains = any(each.gain for each in self.figures.values())
        return is_signed or any(_names_a_gain(unbracketed(label) if has_gains else label) for label in self.labels)


@dataclass(frozen=True)
class Sheet:
    series: Sequence[Series]
    across: Sequence[Series]
    caption: str = ""
    is_printed: bool = True
    """Stored results have lost their order and their caption."""
    is_turned: bool = False
    """Whether `series` are the rows."""

    def turned(self) -> "Sheet":
        return Sheet(self.across, self.series, self.caption, self.is_printed, not self.is_turned)


def _names_a_gain(label: str) -> bool:
    """As "Rel. improv." and "F1 gain", but not the threshold "δ < 1.25"."""
    words = words_in(label.replace("δ", ""))
    is_called = any(is_only("gain", word) for word in (*words[:1], *words[-1:]))
    # As a first word, "drop" and "increase" tell what was changed.
    return is_called or is_only("gain or verb", "".join(words[-1:])) or says("plain gain", " ".join(words))


def name_of(labels: Sequence[str]) -> str:
    own = [label for label in dict.fromkeys(labels) if label]
    whole = [label for label in own if not any(f" {label} " in f" {other} " for other in own if other != label)]
    name = " ".join(whole)
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME].rstrip()}…"


def _labels(result: Result, common: set[str]) -> tuple[str, ...]:
    """Each word once: a metric as written may repeat its benchmark, and words that all columns have.

    A benchmark that is named after its table tells nothing.
    """
    labels, said = list[str](), set[str]()
    metric = " ".join(word for word in (result.written.metric or result.metric).split() if word not in common)
    for label in (result.benchmark, result.protocol.get("subset", ""), result.split or "", metric):
        label = "" if _OF_A_TABLE.search(label) else label
        new = " ".join(word for word in label.split() if "*" in word or not set() < set(words_in(word)) <= said)
        labels.append(new if words_in(new) else "")
        said.update(words_in(label))
    return tuple(labels)


def stored_sheet(results: Sequence[Result]) -> Sheet:
    grid = lay_out(results).columns
    firsts = [next(iter(column.values())) for column in grid]
    common = set.intersection(*(set(each.written.metric.split()) for each in firsts))
    said = [_labels(each, common) for each in firsts]
    shared = set(said[0]).intersection(*said)
    columns, rows = list[Series](), dict[int, Series]()
    for at, (own, cells) in enumerate(zip(said, grid, strict=True)):
        labels = tuple("" if label in shared else label for label in own)
        columns.append(Series(labels, name_of(labels) or firsts[at].metric))
        for row, each in cells.items():
            figure = Figure(each.value, decimals(each), printed(each), place_of(each), bool(each.mark), result=each)
            columns[at].figures[row] = rows.setdefault(row, Series((each.method,), each.method)).figures[at] = figure
    return Sheet(columns, [rows[at] for at in range(len(rows))], is_printed=False)
