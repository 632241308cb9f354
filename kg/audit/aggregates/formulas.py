"""Which mean a column is, learnt from the rows on which it holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean, harmonic_mean

from kg.ask.results import Result
from kg.audit.aggregates.candidates import Heading, Parts, natural_parts, searched_parts
from kg.audit.grid import Column
from kg.audit.numbers import tolerance

# Evidence is the logarithm of the odds against a coincidence. A formula must have this much beyond the cost of its
# search: little where the column is called an average, and much where nothing says that it is one.
_NEEDED_IF_NATURAL = math.log(5)
_NEEDED_IF_NAMED = math.log(100)
_NEEDED_IF_UNNAMED = math.log(100_000)
_COST_OF_A_FAULT = math.log(10)
_LEAST_ROWS_IF_UNNAMED = 4
_LEAST_ROWS_WITH_GAPS = 2
# Some authors cut digits off, or round twice. Misses within this many tolerances are neither fits nor faults.
_NEAR = 1.5
_FAR = 5


@dataclass(frozen=True, slots=True)
class Trial:
    """A formula on one row."""

    total: Result
    parts: Sequence[Result]
    mean: float
    tolerance: float
    gaps: int

    @property
    def miss(self) -> float:
        return abs(self.mean - self.total.value) / self.tolerance

    @property
    def evidence(self) -> float:
        """The mean of numbers that are nearly equal is near any of them, and shows nothing."""
        values = [each.value for each in self.parts]
        return math.log(max(1, (max(values) - min(values)) / math.sqrt(len(values)) / (2 * self.tolerance)))

    def is_another_mean(self) -> bool:
        """F1 is close to the mean of precision and recall, until those two lie far apart."""
        values = [each.value for each in self.parts]
        means = (harmonic_mean(values), geometric_mean(values)) if min(values) > 0 else ()
        return any(abs(mean - self.total.value) <= self.tolerance * _NEAR for mean in means)


@dataclass(frozen=True, slots=True)
class Formula:
    parts: Parts
    fits: Sequence[Trial]
    near: Sequence[Trial]
    faults: Sequence[Trial]
    gaps_are_zero: bool

    @property
    def evidence(self) -> float:
        distinct = {trial.total.value: trial for trial in self.fits}
        return sum(trial.evidence for trial in distinct.values())

    @property
    def roughness(self) -> float:
        """The true formula misses by far less than rounding allows, and one that fits by chance uses it all."""
        return _COST_OF_A_FAULT * len(self.faults) + sum(2 * each.miss**2 for each in (*self.fits, *self.near))


def _trial(total: Result, parts: Sequence[Result], gaps: int, zeros: int) -> Trial:
    mean = sum(each.value for each in parts) / (len(parts) + zeros)
    return Trial(total, parts, mean, tolerance(total, parts), gaps)


def apply(target: Column, columns: Sequence[Column], parts: Parts) -> Formula:
    """A row with gaps counts only where other such rows show what the table does with a gap."""
    whole, left_out, as_zero = [], [], []
    for row, total in target.items():
        cells = [columns[at][row] for at in parts if row in columns[at]]
        if not (gaps := len(parts) - len(cells)):
            whole.append(_trial(total, cells, 0, 0))
        elif cells:
            left_out.append(_trial(total, cells, gaps, 0))
            as_zero.append(_trial(total, cells, gaps, gaps))
    with_gaps = max(left_out, as_zero, key=lambda trials: sum(trial.miss <= 1 for trial in trials))
    fitting = [trial for trial in with_gaps if trial.miss <= 1]
    is_rule = len(fitting) >= max(_LEAST_ROWS_WITH_GAPS, len(with_gaps) * 2 / 3)
    trials = whole + (with_gaps if is_rule else [])
    return Formula(
        parts,
        [trial for trial in trials if trial.miss <= 1],
        [trial for trial in trials if 1 < trial.miss <= _NEAR],
        [trial for trial in trials if trial.miss > _NEAR],
        is_rule and with_gaps is as_zero,
    )


def _faults_stand_out(formula: Formula, head: Heading, is_natural: bool) -> bool:
    """A weighted mean, or a column that merely follows the others, misses often and by little."""
    fits, faults = len(formula.fits), len(formula.faults)
    doubtful = len(formula.near) + sum(trial.miss < _FAR for trial in formula.faults)
    if not head.is_summary:
        return fits >= max(_LEAST_ROWS_IF_UNNAMED, 4 * faults, 12 * doubtful)
    if is_natural and head.is_plain_mean:
        return fits + len(formula.near) >= faults * (2 if doubtful and faults > 1 else 1)
    return fits >= max(2, 2 * faults, 4 * doubtful)


def learn(target: int, columns: Sequence[Column], heads: Sequence[Heading], *, search: bool) -> Formula | None:
    """The formula with the most evidence beyond what it needs, if any has enough."""
    head = heads[target]
    natural = natural_parts(target, heads) if head.is_summary else []
    searched, tried = searched_parts(target, columns, heads) if search else (set(), 0)
    needed = dict.fromkeys(sorted(searched), tried + (_NEEDED_IF_NAMED if head.is_summary else _NEEDED_IF_UNNAMED))
    needed |= dict.fromkeys(natural, 0 if head.is_plain_mean else _NEEDED_IF_NATURAL)
    best, best_score = None, -math.inf
    for parts, cost in needed.items():
        formula = apply(columns[target], columns, parts)
        if not formula.fits or not _faults_stand_out(formula, head, parts in natural):
            continue
        score = formula.evidence - cost - formula.roughness
        if formula.evidence >= cost and score > best_score:
            best, best_score = formula, score
    is_another_mean = best and best.faults and all(trial.is_another_mean() for trial in (*best.faults, *best.fits))
    return None if is_another_mean else best
