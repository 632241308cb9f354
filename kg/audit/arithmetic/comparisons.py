"""The ways in which a printed gain may follow from two numbers of its table."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from kg.audit.printed import Entry, PrintedTable, Sheet
from kg.audit.word_lists import is_only, says

# From a gain to the value that it is about, in rows and in columns.
_STEPS = ((0, -1), (0, -2), (0, -3), (0, -4), (0, 1), (-1, 0), (-2, 0), (-3, 0), (-4, 0), (1, 0))
_REACH = 30
_NEAR = 1.7
# A miss is a hair's breadth below this share of the gain, or this share of the value.
_HAIR_OF_GAIN, _HAIR_OF_VALUE = 0.035, 0.001


@dataclass(frozen=True, slots=True, eq=False)
class Way:
    name: str
    unit: str
    work_out: Callable[[float, float], float]
    rarity: float
    """The further evidence that it needs."""


DIFFERENCE = Way("difference", "", lambda new, old: new - old, 0)
RATIO = Way("ratio", "", lambda new, old: max(new, old) / min(new, old), 0)
_WAYS = (
    DIFFERENCE,
    Way("relative change", "%", lambda new, old: 100 * (new - old) / old, 0.5),
    Way("relative change", "%", lambda new, old: 100 * (new - old) / new, 1),
    Way("difference in points", "", lambda new, old: 100 * (new - old), 2),
    Way("change in the error", "%", lambda new, old: 100 * (new - old) / ((1 if old < 1 else 100) - old), 3),
)


class Pick(IntEnum):
    FIXED = auto()
    STEP = auto()
    FIRST = auto()
    LAST = auto()
    BEST = auto()
    HIGHEST = auto()
    LOWEST = auto()


LIKELY = frozenset((Pick.FIRST, Pick.LAST, Pick.BEST))


Reference = tuple[Pick, Hashable]
"""Such as the best of the section, or the series two steps back."""


class Rule(NamedTuple):
    compares_rows: bool
    step: tuple[int, int]
    way: Way
    reference: Reference


class Gain(NamedTuple):
    entry: Entry
    row: int
    column: int
    is_beside: bool
    """Whether it shares a cell with its value."""


@dataclass(frozen=True, slots=True)
class Comparison:
    gain: Entry
    own: Entry
    reference: Entry
    name: str
    """The reference's."""
    right: float
    tolerance: float
    hair: float
    choices: int
    """How many numbers might have been the reference."""

    @property
    def miss(self) -> float:
        """Authors sign a fall in an error either way, so only sizes are compared."""
        return abs(abs(self.right) - abs(self.gain.value)) / self.tolerance

    @property
    def is_exact(self) -> bool:
        return self.miss * self.tolerance <= self.gain.rounding

    @property
    def is_slight(self) -> bool:
        return self.miss <= _NEAR or self.miss * self.tolerance <= self.hair

    @property
    def evidence(self) -> float:
        """Most gains are worked out from the printed numbers, and then fit to their last digit."""
        return math.log(max(1, abs(self.gain.value) / (2 * self.gain.rounding if self.is_exact else self.tolerance)))


def _compare(gain: Entry, own: Entry, reference: Entry, way: Way, name: str, choices: int) -> Comparison | None:
    if way.unit and own.value * reference.value < 0:
        return None
    try:
        right = way.work_out(own.value, reference.value)
        rounded = way.work_out(own.value + own.rounding, reference.value - reference.rounding)
        nudged = way.work_out(own.value * (1 + _HAIR_OF_VALUE), reference.value)
    except ZeroDivisionError:
        return None
    hair = max(abs(right) * _HAIR_OF_GAIN, abs(nudged - right))
    return Comparison(gain, own, reference, name, right, gain.rounding + abs(rounded - right), hair, choices)


def _references(sheet: Sheet, own: int, crossing: int) -> dict[int, list[Reference]]:
    """The series that a value may be compared with, each with the ways in which a rule could name it."""
    series, entries = sheet.series, sheet.across[crossing].entries
    near = [at for at in range(own - _REACH, own + _REACH) if at in entries and at != own]
    others = [at for at in near if not series[at].holds_gains]
    bare = [at for at in others if not ((gain := entries[at].gain) and gain.value)]
    last_gain = max((at for at in near if at < own - 1 and at not in bare), default=-1)
    scopes: dict[Hashable, list[int]] = {
        "all": others,
        "without a gain": bare,
        "since the last gain": [at for at in bare if last_gain < at < own],
        "section": [at for at in bare if series[at].block == series[own].block],
        "section before": [at for at in bare if series[at].block == series[own].block - 1],
        "sections before": [at for at in bare if series[at].block < series[own].block],
        "underlined": [at for at in others if entries[at].is_underlined],
    }
    scopes |= {("before", back): [at for at in others if at < own - back] for back in range(3)}
    for level, label in enumerate(series[own].headings):
        scopes["label", level] = [at for at in bare if label and label in series[at].headings]
    names: dict[int, list[Reference]] = {at: [(Pick.FIXED, at), (Pick.STEP, at - own)] for at in others}
    for scope, members in scopes.items():
        if before := [at for at in members if at < own]:
            names[before[0]].append((Pick.FIRST, scope))
            names[before[-1]].append((Pick.LAST, scope))
        if ranked := sorted(members, key=lambda at: entries[at].value):
            names[ranked[-1]].append((Pick.HIGHEST, scope))
            names[ranked[0]].append((Pick.LOWEST, scope))
            # In a row of gains the direction changes from column to column. The own value is usually near the best.
            is_high = entries[own].value * 2 >= entries[ranked[0]].value + entries[ranked[-1]].value
            names[ranked[-1 if is_high else 0]].append((Pick.BEST, scope))
    return names


class Comparisons:
    def __init__(self, table: PrintedTable) -> None:
        sheet = Sheet.of(table)
        self.rows, self.columns = sheet.across, sheet.series
        self._sides = {False: sheet, True: sheet.turned()}
        self._references = cache(lambda compares_rows, own, at: _references(self._sides[compares_rows], own, at))

    def gains(self) -> Iterator[Gain]:
        """A median of differences is no difference of medians."""
        for at, column in enumerate(self.columns):
            for row, entry in column.entries.items():
                is_gain = column.holds_gains or self.rows[row].holds_gains
                gain = entry if is_gain else entry.gain
                names = column.called, self.rows[row].called
                if gain and not any(is_only("statistic", each) or says("median", each) for each in names):
                    yield Gain(gain, row, at, not is_gain)

    def _all(
        self, gain: Gain, compares_rows: bool, step: tuple[int, int], ways: tuple[Way, ...]
    ) -> Iterator[tuple[Way, list[Reference], Comparison]]:
        row, column = gain.row + step[0], gain.column + step[1]
        if not (0 <= column < len(self.columns) and (entry := self.columns[column].entries.get(row))):
            return
        # The value beside a row of gains is above it, and is not compared with the values in other columns.
        if self.columns[column].holds_gains or self.rows[row].holds_gains or (step[0] < -1 and not compares_rows):
            return
        sheet, (own, crossing) = self._sides[compares_rows], (row, column) if compares_rows else (column, row)
        entries = sheet.across[crossing].entries
        references = self._references(compares_rows, own, crossing)
        choices = max(1, sum(not entries[at].gain for at in references))
        for at, names in references.items():
            for way in ways:
                if found := _compare(gain.entry, entry, entries[at], way, sheet.series[at].called, choices):
                    yield way, names, found

    def fitting(self, gain: Gain) -> dict[Rule, Comparison]:
        labels = f"{self.rows[gain.row].called} {self.columns[gain.column].called}"
        ways = (*_WAYS, RATIO) if gain.entry.written[-1:] in "xX×" or says("ratio", labels) else _WAYS
        return {
            Rule(compares_rows, step, way, name): found
            for compares_rows in (True, False)
            for step in (((0, 0),) if gain.is_beside else _STEPS)
            for way, names, found in self._all(gain, compares_rows, step, ways)
            if found.is_slight
            for name in names
        }

    def likely(self, gain: Gain) -> list[tuple[Rule, Comparison]]:
        """The differences and relative changes that a reader would take the gain for."""
        return [
            (Rule(compares_rows, step, way, names[-1]), found)
            for compares_rows, step in (
                ((True, (0, 0)),) if gain.is_beside else ((True, (-1, 0)), (False, (0, -1)), (True, (0, -1)))
            )
            for way, names, found in self._all(gain, compares_rows, step, _WAYS[:2])
            if any(pick in LIKELY for pick, _ in names) and (not way.unit or "%" in gain.entry.written)
        ]

    def by(self, rule: Rule, gain: Gain) -> Comparison | None:
        every = self._all(gain, rule.compares_rows, rule.step, (rule.way,))
        return next((each for _, names, each in every if rule.reference in names), None)
