"""A way to get one series from others, and how well it holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from statistics import median_low

from kg.audit.printed import Entry, Sheet
from kg.audit.word_lists import says

# Some authors cut digits off, or round twice. Misses within this many tolerances are neither fits nor faults.
NEAR = 2
# Nor is a miss by less than this share of the value, such as 70.26 for 70.24, or one that is small in both ways.
_HAIR = 0.002
_SMALL_SHARE, _SMALL_MISS = 0.005, 4
# Many faults below this share are rather the sign of hidden weights, or of wrongly guessed parts.
_DRIFT = 0.02
# Where other rows miss a little too, a fault must miss by this many times as much.
_STANDS_OUT = 3
# A number that is further off than this share may well be something else than its label suggests.
WILD = 0.2
_COST_OF_A_MISS = math.log(10)
_WHOLE = 100
_PAIR = 2
# Numbers that all end in 0 may have been quoted with one decimal less, so that `NEAR` must reach ten times as far.
_PADDED = 10 / NEAR


@dataclass(frozen=True, order=True, slots=True)
class Need:
    """What a table must show before a formula is believed."""

    evidence: float
    """The logarithm of the odds against a coincidence."""
    fits: int
    share: float
    """Of the rows, on which it must come close."""
    is_guess: bool = False
    """Whether only a search suggests its parts."""

    def after(self, tried: float) -> "Need":
        return replace(self, evidence=self.evidence + tried)


class Operation(StrEnum):
    MEAN = "mean"
    WEIGHTED = "weighted mean"
    HARMONIC = "harmonic mean"
    GEOMETRIC = "geometric mean"
    SUM = "sum"


@dataclass(frozen=True, slots=True)
class Formula:
    operation: Operation
    parts: tuple[int, ...]
    weights: tuple[float, ...] = ()

    def of(self, values: Sequence[float]) -> float | None:
        weights = self.weights or [1] * len(values)
        if self.operation is Operation.SUM:
            return sum(values)
        if self.operation in (Operation.MEAN, Operation.WEIGHTED):
            return sum(value * weight for value, weight in zip(values, weights, strict=True)) / sum(weights)
        if min(values) <= 0:
            return None
        if self.operation is Operation.GEOMETRIC:
            return math.exp(sum(map(math.log, values)) / len(values))
        return sum(weights) / sum(weight / value for value, weight in zip(values, weights, strict=True))


@dataclass(frozen=True, slots=True)
class Trial:
    """A formula where one series crosses its target."""

    at: int
    total: Entry
    parts: Sequence[Entry]
    right: float
    tolerance: float
    evidence: float
    """The logarithm of the odds against a fit by chance."""

    @property
    def miss(self) -> float:
        return abs(self.right - self.total.value) / self.tolerance

    @property
    def share_missed(self) -> float:
        return abs(self.right - self.total.value) / (max(abs(self.right), abs(self.total.value)) or 1)

    @property
    def is_count(self) -> bool:
        return not any(each.decimals for each in (self.total, *self.parts))

    @property
    def is_small(self) -> bool:
        return self.share_missed < _SMALL_SHARE and not self.is_count

    @property
    def _is_swapped(self) -> bool:
        """As 87.34 for 87.43."""
        printed, right = (f"{value:.{self.total.decimals}f}" for value in (self.total.value, self.right))
        return sorted(printed) == sorted(right)

    @property
    def is_slight(self) -> bool:
        is_a_hair = self.is_small and (self.miss < _SMALL_MISS or (self.share_missed < _HAIR and not self._is_swapped))
        # "81.0" may be a quoted 81 that was padded to fit its column.
        is_padded = self.total.written.endswith("0") and round(self.right, self.total.decimals - 1) == self.total.value
        return self.miss <= NEAR or is_a_hair or (is_padded and self.total.decimals > 0)


def attempt(formula: Formula, at: int, total: Entry, parts: Sequence[Entry]) -> Trial | None:
    """None where the formula cannot be meant: a row of totals may sum its counts and average its scores."""
    values = [each.value for each in parts]
    if (right := formula.of(values)) is None:
        return None
    is_sum, whole = formula.operation is Operation.SUM, sum(values)
    if min(values) >= 0 and len(parts) > 1:
        is_like_sum = total.value > max(values) or total.value == whole
        if is_like_sum != is_sum and (is_sum or abs(total.value - whole) < abs(total.value - right)):
            return None
    # Among numbers with decimals, a bare 100 has only lost its zeros.
    coarsest = median_low(each.rounding for each in (total, *parts)) * 10
    own, *others = (min(each.rounding, coarsest) for each in (total, *parts))
    if all(each.decimals and each.written.endswith("0") for each in (total, *parts)) and len(parts) == _PAIR:
        own, *others = (_PADDED * each for each in (own, *others))
    shifted = formula.of([value + rounding for value, rounding in zip(values, others, strict=True)]) or right
    tolerance = own + abs(shifted - right)
    if is_sum and total.value != _WHOLE and not any(each.decimals for each in (total, *parts)):
        tolerance = own
    # The mean of numbers that are nearly equal is near any of them, and shows nothing.
    spread = whole - max(values) if is_sum else (max(values) - min(values)) / math.sqrt(len(values))
    return Trial(at, total, parts, right, tolerance, math.log(max(1, spread / (2 * tolerance))))


@dataclass(frozen=True)
class Outcome:
    """A formula on all of its target."""

    sheet: Sheet
    target: int
    formula: Formula
    need: Need
    rows: Sequence[int] = ()
    """The crossing series on which it is tried, if not all."""

    @cached_property
    def _present(self) -> list[tuple[int, Entry, list[Entry]]]:
        totals = self.sheet.series[self.target].entries
        rows = ((at, totals[at], self.sheet.across[at].entries) for at in self.rows or totals)
        return [(at, total, [row[part] for part in self.formula.parts if part in row]) for at, total, row in rows]

    @cached_property
    def with_gaps(self) -> list[Trial]:
        """The plain mean of the parts that are there."""
        rows = self._present if self.formula.operation is Operation.MEAN else ()
        found = (attempt(self.formula, *row) for row in rows if 0 < len(row[-1]) < len(self.formula.parts))
        return list(filter(None, found))

    def _may_differ(self, trial: Trial) -> bool:
        """A deviation is no mean of deviations, and an average of F1 no harmonic mean of averages."""
        crossing = self.sheet.across[trial.at]
        is_averaged = self.formula.operation is Operation.HARMONIC and says("summary", crossing.called)
        is_derived = crossing.holds_gains or any(says("not additive", label) for label in crossing.headings)
        return is_averaged or is_derived or trial.total.is_aside

    @cached_property
    def trials(self) -> list[Trial]:
        """The closest first. A mean with gaps counts only where other such rows show what the table does with a gap."""
        count = len(self.formula.parts)
        least = _PAIR if self.formula.operation is Operation.SUM else count
        found = list(filter(None, (attempt(self.formula, *row) for row in self._present if len(row[-1]) >= least)))
        as_zero = [replace(each, right=each.right * len(each.parts) / count) for each in self.with_gaps]
        for gappy in (self.with_gaps, as_zero) if sum(each.is_slight for each in found) * 2 > len(found) else ():
            if sum(each.miss <= 1 and each.evidence > 1 for each in gappy) >= max(2, len(gappy) * 2 / 3):
                found += gappy
                break
        kept = (each for each in found if each.miss <= 1 or not (self._may_differ(each) or self._lacks_addends(each)))
        return sorted(kept, key=lambda each: each.miss)

    def _lacks_addends(self, trial: Trial) -> bool:
        is_short = len(trial.parts) < len(self.formula.parts) and trial.right < trial.total.value
        return self.formula.operation is Operation.SUM and is_short

    @property
    def holds(self) -> bool:
        close = len(self.fits) if self.need.is_guess else sum(each.is_slight for each in self.trials)
        is_common = len(self.trials) - close <= max(1, len(self.trials) * (1 - self.need.share))
        is_common &= len(self.fits) >= max(self.need.fits, len(self.trials) / 3)
        return is_common and self.evidence >= self.need.evidence

    @cached_property
    def fits(self) -> list[Trial]:
        return [each for each in self.trials if each.miss <= 1]

    @property
    def reach(self) -> int:
        """How many numbers it gives, with or without gaps."""
        return len({each.at for each in (*self.fits, *self.with_gaps) if each.miss <= 1})

    @cached_property
    def faults(self) -> list[Trial]:
        """The misses that stand out. A mean with hidden weights misses often, and by any amount."""
        noise, is_exact = 0.0, len(self.fits) >= len(self.trials) * 2 / 3
        for at, trial in enumerate(self.trials):
            if not trial.is_slight and trial.miss > _STANDS_OUT * noise and at * 2 >= len(self.trials):
                rest = [each for each in self.trials[at:] if not each.is_slight]
                is_rare = len(rest) <= max(1, len(self.trials) / 3) and not self.need.is_guess
                return [each for each in rest if is_rare or each.is_count or each.share_missed > _DRIFT]
            noise = 0 if is_exact or trial.miss <= 1 else trial.miss
        return []

    @cached_property
    def evidence(self) -> float:
        close = {each.total.value: each for each in self.trials if each.is_slight}
        return sum(max(0, each.evidence - math.log(max(1, each.miss))) for each in close.values())

    @property
    def roughness(self) -> float:
        """The true formula misses by far less than rounding allows, and one that fits by chance uses it all."""
        return sum(min(2 * each.miss**2, _COST_OF_A_MISS) for each in self.trials)
