"""How far a number may be off by chance, where anything tells."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from kg.names import unit_named

Z_95 = 1.96
_SLICES = 200
_BLOCK = 32
_NO_SPREAD = 1e-3
_PLACES_TESTED_BY_RUNS = 10
"""Against all places, a long sweep would cost the square of its length."""
# Metrics that are the share of items with one of two outcomes. A mean over classes or tasks is none.
_SHARE_OF_ITEMS = re.compile(
    r"(top-\d+ )?(accuracy|error)|acc_norm|normali[sz]ed accuracy|exact match|success rate", re.IGNORECASE
)


def rounded(margin: float) -> float:
    return float(f"{margin:.6g}")


@lru_cache(1024)
def t_95(freedom: float) -> float:
    """The 97.5th percentile of Student's t, which SciPy would take longer to import than a question takes."""
    # With t = √freedom · tan(angle), the density is a power of the cosine: Simpson's rule, and Newton's on that.
    height = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(math.pi)
    weights = [1, *([4, 2] * (_SLICES // 2))[:-1], 1]
    angle, step = math.atan(Z_95 / math.sqrt(freedom)), 1.0
    while abs(step) > 1e-10 * angle:
        terms = (weight * math.cos(angle * at / _SLICES) ** (freedom - 1) for at, weight in enumerate(weights))
        step = (0.475 / height - math.fsum(terms) * angle / _SLICES / 3) / math.cos(angle) ** (freedom - 1)
        angle += step
    return math.sqrt(freedom) * math.tan(angle)


def margin_of_gaps(gaps: Sequence[float], rounding: float) -> float:
    """For the mean difference of paired runs. `rounding` is the most by which printing may have moved one gap."""
    mean = math.fsum(gaps) / len(gaps)
    sd = math.dist(gaps, [mean] * len(gaps)) / math.sqrt(len(gaps) - 1)
    if sd > rounding * _NO_SPREAD:
        return margin_of_mean(sd, len(gaps))
    # Equal gaps hide their spread in the digits that were cut, and may all have been cut the same way.
    return max(rounding, margin_of_mean(rounding / math.sqrt(6), len(gaps)))


def margin_of_mean(sd: float, runs: int) -> float:
    return t_95(runs - 1) * sd / math.sqrt(runs)


def welch_margin(sd_a: float, runs_a: int, sd_b: float, runs_b: int) -> float:
    """For the gap between the means of two independent sets of runs, of which at least one varies."""
    error = math.hypot(sd_a / math.sqrt(runs_a), sd_b / math.sqrt(runs_b))
    share = (sd_a / error) ** 2 / runs_a
    return t_95(1 / (share**2 / (runs_a - 1) + (1 - share) ** 2 / (runs_b - 1))) * error


def _binomial(value: float, unit: str | None, items: int) -> float | None:
    known = unit_named(unit) if unit else None
    if known is None or known.dimension != "Proportion" or items < 1:
        return None
    share = value * float(known.factor)
    if not 0 <= share <= 1:
        return None
    # Agresti and Coull's interval: the plain one has no width at 0 and 1, and too little on few items.
    padded = items + Z_95**2
    centre = (share * items + Z_95**2 / 2) / padded
    return Z_95 * math.sqrt(centre * (1 - centre) / padded) / float(known.factor)


def joint_margin(a: float | None, b: float | None) -> float | None:
    """For the gap between two independent scores. With one margin alone it is the least that the gap's can be."""
    return math.hypot(a or 0, b or 0) if a is not None or b is not None else None


def ties(
    scores: Sequence[tuple[float, float | None]], ranks: Sequence[int], by_runs: Callable[[int, int], bool | None]
) -> list[int | None]:
    """For scores with their margins, best first: the best rank above its own that each may equal by chance.

    `by_runs` says it of two places whose runs tell more than their margins do.
    """
    margins = [margin or 0 for _, margin in scores]
    # One wide margin must not make every score look at all the others.
    blocks = [(start, max(margins[start : start + _BLOCK])) for start in range(0, len(scores), _BLOCK)]

    def gap(other: int, at: int) -> float:
        return abs(scores[other][0] - scores[at][0])

    def near(at: int) -> Iterator[int]:
        for start, widest in blocks[: at // _BLOCK + 1]:
            end = min(start + _BLOCK, at)
            if gap(end - 1, at) <= margins[at] + widest:
                yield from range(start, end)

    def is_tie(other: int, at: int) -> bool:
        said = by_runs(other, at) if other < _PLACES_TESTED_BY_RUNS else None
        return gap(other, at) < math.hypot(margins[other], margins[at]) if said is None else said

    if not any(margins):
        return [None] * len(scores)
    firsts = (next((other for other in near(at) if is_tie(other, at)), at) for at in range(len(scores)))
    return [ranks[first] if ranks[first] != rank else None for first, rank in zip(firsts, ranks, strict=True)]


def deviation(sd: float | None, stderr: float | None, runs: int | None) -> float | None:
    """Between runs. The source of a mean over two or more may give it as a standard error."""
    return stderr * math.sqrt(runs) if sd is None and stderr is not None and runs and runs > 1 else sd


def margin_by_deviation(sd: float, runs: int | None) -> tuple[float, str]:
    """For a mean as its source gives it."""
    if runs and runs > 1:
        return margin_of_mean(sd, runs), f"the spread of its {runs} runs"
    return Z_95 * sd, "the stated standard deviation, as if of one run"


def margin(
    value: float, unit: str | None, metric: str, stderr: float | None, n: int | None, benchmark_items: int | None
) -> tuple[float | None, str | None]:
    """Half the width of the 95 percent interval, in the result's unit, and what it rests on."""
    if stderr is not None:
        return Z_95 * stderr, "the stated spread, taken as a standard error"
    items = n or benchmark_items
    if items and _SHARE_OF_ITEMS.fullmatch(metric) and (half_width := _binomial(value, unit, items)) is not None:
        return half_width, f"its {items:,} items" if n else f"the benchmark's {items:,} items"
    return None, None
