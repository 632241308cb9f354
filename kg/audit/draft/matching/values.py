"""A printed number against a stored one, which may be a mean that `kg` took."""

from kg.ask.results import Result
from kg.audit.numbers import agree, decimals, factors, on_scale_of, rounding

_TELLING_DIGITS = 3
_NEAR = 0.05
# A number that is further off was more likely misread than mistyped.
SLIP = 0.15
_NEAR_IN_DEVIATIONS = 6


def factor_onto(stored: Result, cell: Result) -> float:
    value = on_scale_of(stored, cell)
    return value / stored.value if value and stored.value else 1


def slack(cell: Result, stored: Result) -> float:
    """A mean of rounded runs is itself off by their rounding."""
    return rounding(cell) + min(map(rounding, stored.repeats or [stored])) * factor_onto(stored, cell)


def may_show(cell: Result, stored: Result) -> bool:
    """A quick test that passes all fractions and percentages with three or more digits that `shows` would."""
    size = abs(cell.value)
    return any(abs(stored.value * factor - cell.value) <= size / 100 for factor in (1, 100, 0.01))


def shows(cell: Result, stored: Result) -> bool:
    if not stored.repeats:
        return agree(cell, stored)
    return any(abs(stored.value * factor - cell.value) <= slack(cell, stored) for factor in factors(stored, cell))


def distance(cell: Result, stored: Result) -> float:
    """As a share of the larger."""
    value = on_scale_of(stored, cell)
    return 1 if value is None else abs(value - cell.value) / (max(abs(value), abs(cell.value)) or 1)


def is_close(cell: Result, stored: Result) -> bool:
    return distance(cell, stored) <= _NEAR


def is_near(cell: Result, stored: Result) -> bool:
    """So near that it is likely meant for the stored one, where the names leave a doubt."""
    gap = abs(stored.value - cell.value / factor_onto(stored, cell))
    return is_close(cell, stored) or gap <= _NEAR_IN_DEVIATIONS * (stored.sd or 0)


def has_spread_of(cell: Result, stored: Result) -> bool:
    spread = cell.sd or cell.stderr
    return bool(spread and stored.sd and abs(spread - stored.sd * factor_onto(stored, cell)) <= rounding(cell))


def is_telling(cell: Result) -> bool:
    """It has too many digits to equal another number by chance."""
    return abs(cell.value) * 10.0 ** decimals(cell) >= 10.0 ** (_TELLING_DIGITS - 1)


def is_best_run(cell: Result, stored: Result) -> bool:
    """It is given as a mean. Any other number may equal a run by chance."""
    pick = min if (cell.direction or stored.direction) == "lower" else max
    is_mean = bool(stored.repeats and (cell.runs or cell.sd or cell.stderr))
    return is_mean and is_telling(cell) and agree(cell, pick(stored.repeats, key=lambda each: each.value))


def digits_of(result: Result) -> str:
    """Equal on every scale."""
    return f"{abs(result.value):.5e}".partition("e")[0]


def as_in(cell: Result, value: float) -> str:
    return f"{value:.{decimals(cell)}f}"
