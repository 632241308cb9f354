"""Numbers that two rows have in common, and how unlikely that is by chance."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import log10
from statistics import mode

from kg.ask.listing import by_key, grouped
from kg.audit.printed import Entry, PrintedTable, Series
from kg.audit.word_lists import listed, says
from kg.extract.tables.words import words_in
from kg.names import method_name

Pair = tuple[Entry, Entry]

# A number that more cells share says nothing, and pairing them all would take long.
_COMMONEST = 16
_MOST_DIGITS = 2.5
_LEAST_CHOICES = 2
_NEIGHBOURS = 2
_MOST_ALIGNMENTS = 4
_SETTING = re.compile(r"=|^[0-9.]+ ")
_SIGNS = re.compile(r"^[−-]|\+")


def are_equal(a: Entry, b: Entry) -> bool:
    """But for rounding, by which 58.25 may be 58.2 or 58.3."""
    return abs(a.value - b.value) < max(a.step, b.step) * (0.5 if a.decimals == b.decimals else 0.99)


def name_key(series: Series) -> tuple[str, ...]:
    """Its words and signs, less the words that only say whose it is."""
    name = " ".join(series.labels)
    return tuple(each for each in (*words_in(name), *_SIGNS.findall(name)) if each not in listed("own method"))


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A method's numbers in a table, be they a row or a column."""

    table: PrintedTable
    series: Series
    is_row: bool

    @property
    def entries(self) -> list[Entry]:
        return list(self.series.entries.values())

    @property
    def name(self) -> str:
        return self.series.name or f"{'row' if self.is_row else 'column'} {self.series.at + 1}"

    @property
    def is_variant(self) -> bool:
        """Its label only makes sense in its own table."""
        return sum(map(str.isalpha, self.series.name)) < 2 or _SETTING.search(self.series.name) is not None

    @property
    def names_a_variant(self) -> bool:
        """As "+ attention", "full model" and "k = 5" do, which may be what another row calls by its name."""
        name, result = self.series.name, self.entries[0].result
        is_local = bool(result and method_name(result.method).is_local)
        return (
            self.is_variant or is_local or not name[:1].isalnum() or says("own method", name) or says("stand-in", name)
        )

    def measure(self, entry: Entry) -> Series:
        return entry.column if self.is_row else entry.row

    @property
    def is_method(self) -> bool:
        return self.peers is self.table.methods

    @property
    def peers(self) -> Sequence[Series]:
        return self.table.rows if self.is_row else self.table.columns


class Chances:
    """How much a shared number says, in digits: 2 where one in a hundred of its neighbours would have it too."""

    def __init__(self) -> None:
        self._values: dict[Series, list[float]] = {}

    def _room(self, entry: Entry, measure: Series, *, twins: int) -> float | None:
        if measure not in self._values:
            self._values[measure] = sorted(each.value for each in measure.entries.values())
        values = self._values[measure]
        at = bisect_left(values, entry.value)
        around = values[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + twins]
        gaps = sorted(abs(each - entry.value) for each in around)[twins:][:_NEIGHBOURS]
        return sum(gaps) / len(gaps) if gaps else None

    def digits(self, a: Entry, first: Series, b: Entry, second: Series) -> float:
        twins = 1 + (first is second)
        rooms = [
            each for each in (self._room(a, first, twins=twins), self._room(b, second, twins=twins)) if each is not None
        ]
        room = min(max(rooms, default=abs(a.value) / 20), abs(a.value) / 2, abs(100 - a.value), abs(1 - a.value))
        return min(log10(_LEAST_CHOICES + 2 * room / max(a.step, b.step)), _MOST_DIGITS)


def _is_telling(entry: Entry) -> bool:
    return len(entry.text.replace(".", "").lstrip("-0")) > 1 and entry.value not in (1, 100)


def coincidences(tables: Sequence[PrintedTable]) -> Iterator[tuple[Line, Line, list[Pair]]]:
    """Each two rows or columns that have a number in common, with those numbers."""
    lines = {each: Line(table, each, side is table.rows) for table in tables for side in table.sides for each in side}
    shared: dict[tuple[Series, Series], list[Pair]] = defaultdict(list)
    for own in grouped(
        (each for table in tables for each in table.entries if _is_telling(each)), lambda each: each.value
    ):
        for a, b in combinations(own, 2) if len(own) <= _COMMONEST else ():
            if lines[a.row].table is not lines[b.row].table:
                crossed = list(product((a.row, a.column), (b.row, b.column)))
            else:
                crossed = [(x, y) for x, y in ((a.row, b.row), (a.column, b.column)) if x is not y]
            for pair in crossed:
                shared[pair].append((a, b))
    for (first, second), pairs in shared.items():
        yield lines[first], lines[second], pairs


def _by_heading(line: Line, extra: frozenset[str]) -> dict[frozenset[str], list[Entry]]:
    under = (each for each in line.entries if extra <= line.measure(each).words)
    return by_key(under, lambda each: line.measure(each).words - extra)


def _by_headings(first: Line, second: Line, own: frozenset[str], other: frozenset[str]) -> list[Pair]:
    """Headings that are the same, once each table's own words are taken out."""
    left, right = _by_heading(first, own), _by_heading(second, other)
    alike = [
        (each, right[key])
        for key, each in left.items()
        if len(each) == len(right[key]) and (each[0].cell or len(each) == 1)
    ]
    return [pair for both in alike for pair in zip(*both, strict=True)]


def _by_places(first: Line, second: Line, shift: int) -> list[Pair]:
    """Neighbours under one last heading, for a table whose upper headings were not read."""
    pairs = ((a, b) for at, a in first.series.entries.items() if (b := second.series.entries.get(at + shift)))
    return [(a, b) for a, b in pairs if _may_be_one(first.measure(a), second.measure(b))]


def _may_be_one(a: Series, b: Series) -> bool:
    own, other = (set(words_in("".join(each.labels[-1:]))) for each in (a, b))
    return bool(own and other) and (own <= other or other <= own)


def aligned(first: Line, second: Line, anchors: Sequence[Pair]) -> list[Pair]:
    """The numbers of two lines, measure by measure. Those that they share show how their headings correspond."""
    measures = [(first.measure(a), second.measure(b)) for a, b in anchors]
    differences = Counter((a.words - b.words, b.words - a.words) for a, b in measures)
    found = [_by_headings(first, second, *each) for each, _ in differences.most_common(_MOST_ALIGNMENTS)]
    if first.is_row and second.is_row and first.is_method and first.entries[0].cell:
        found.append(_by_places(first, second, mode(b.at - a.at for a, b in measures)))
    return max(found, key=lambda pairs: sum(are_equal(*pair) for pair in pairs))
