"""How exact a printed number is, and whether two numbers are the same but for rounding and units."""

from decimal import Decimal

from kg.ask.results import Result, number_of
from kg.names import unit_named

# Digits past this share of a value are the noise of floating point, not a measurement.
_NOISE, _TINY = 1e-5, 1e-30
_PERCENT = 100
# A score such as CIDEr passes 1.
_LARGEST_FRACTION = 2


def decimals_in(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def decimals(result: Result) -> int:
    return decimals_in(number_of(result))


def rounding_at(value: float, places: int) -> float:
    """How far the true value may lie from the printed one. It is never 0, so that it may divide."""
    return max(0.5 * 10.0**-places, abs(value) * _NOISE, _TINY) * (1 + _NOISE)


def rounding(result: Result) -> float:
    return rounding_at(result.value, decimals(result))


def _may_be_scaled(fraction: Result, percentage: Result) -> bool:
    is_small = fraction.unit == "fraction" or (fraction.unit is None and abs(fraction.value) <= _LARGEST_FRACTION)
    return is_small and percentage.unit in (None, "percent")


def factors(result: Result, onto: Result) -> tuple[float, ...]:
    """What may bring a value onto the other's scale. An unknown unit may be fractions or percentages."""
    own, target = (unit_named(each.unit) if each.unit else None for each in (result, onto))
    if own and target:
        return (float(own.factor / target.factor),) if own.dimension == target.dimension else ()
    return (1, *[_PERCENT] * _may_be_scaled(result, onto), *[1 / _PERCENT] * _may_be_scaled(onto, result))


def on_scale_of(result: Result, onto: Result) -> float | None:
    """The value on the other's scale: of several that may be meant, the nearest."""
    values = (result.value * factor for factor in factors(result, onto))
    return min(
        values, key=lambda value: abs(abs(value) - abs(onto.value)) / (abs(value) + abs(onto.value) or 1), default=None
    )


def _equal_at(a: Result, b: Result, factor: float, either_way: bool = False) -> bool:
    """One is the other rounded, so 71.4 is 71.44, and is not 71.5."""
    coarse, fine = sorted((rounding(a) * factor, rounding(b)), reverse=True)
    return abs(a.value * factor - b.value) <= coarse + (fine if either_way or fine < coarse / 2 else 0)


def agree(a: Result, b: Result, *, either_way: bool = False) -> bool:
    """`either_way` lets 58.2 be 58.3, since two parties may round one 58.25 differently."""
    return any(_equal_at(a, b, factor, either_way) for factor in factors(a, b))


def are_scaled(a: Result, b: Result, factor: int) -> bool:
    """The same digits, with one value that many times the other."""
    return bool(a.value and b.value) and any(_equal_at(a, b, each) for each in (factor, 1 / factor))
