"""The values of one comparable group: on one scale, with the digits that their sources print."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kg.ask.results import Result, in_unit_of
from kg.names import unit_named

ARROWS = {"higher": "↑", "lower": "↓"}
_MOST_DIGITS = 6


def scale_of(group: Sequence[Result]) -> Result:
    """A member in the unit that most of them have."""
    ((unit, _),) = Counter(each.unit for each in group).most_common(1)
    return next(each for each in group if each.unit == unit)


def on_scale(value: float, result: Result, scale: Result) -> float:
    """A quantity in the result's unit, such as its margin."""
    return float(in_unit_of(replace(result, value=value), scale))


def digits(value: Decimal) -> str:
    """A harness prints sixteen digits, of which a paper wants few."""
    if len(value.as_tuple().digits) > _MOST_DIGITS + 2:
        value = Decimal(f"{value:.{max(_MOST_DIGITS - 2, value.adjusted() + 1)}g}")
    return f"{value:f}" if -9 < value.adjusted() < 12 else f"{value.normalize():e}"


def _converted(value: Decimal, result: Result, scale: Result) -> Decimal:
    if result.unit and scale.unit and (own := unit_named(result.unit)) and (target := unit_named(scale.unit)):
        return value * (own.factor / target.factor).normalize()
    return value


def _as_printed(value: float, written: str) -> Decimal:
    """23.0 was measured to a tenth, and 23 may not have been."""
    found = (Decimal(text) for text in re.findall(r"\d{0,20}\.\d{1,20}", written.replace(",", "")))
    own = Decimal(repr(value)).normalize()
    return next((each.copy_sign(own) for each in found if each == abs(own)), own)


def printed(result: Result, scale: Result) -> str:
    return digits(_converted(_as_printed(result.value, result.written.value), result, scale))


def printed_spread(result: Result, scale: Result) -> str | None:
    if result.stderr is None:
        return None
    spread = _converted(_as_printed(result.stderr, result.written.value), result, scale)
    return digits(Decimal(f"{spread:.2g}") if len(spread.as_tuple().digits) > _MOST_DIGITS else spread)


def best_of(group: Sequence[Result]) -> set[str]:
    """The ids of the best. There is none without a direction, or without a rival."""
    rivals = [each for each in group if not each.is_reference]
    if len({(each.method_id, *each.settings.items()) for each in rivals}) < 2 or rivals[0].direction is None:
        return set()
    values = {each.id: in_unit_of(each, rivals[0]) for each in rivals}
    best = (max if rivals[0].direction == "higher" else min)(values.values())
    return {iri for iri, value in values.items() if value == best}


def unit_text(unit: str | None) -> str:
    return "" if unit in (None, "unitless") else "(%)" if unit == "percent" else f"({unit})"


def heading(scale: Result) -> str:
    """Such as "WER (%) ↓"."""
    return " ".join(filter(None, (scale.metric, unit_text(scale.unit), ARROWS.get(scale.direction or ""))))
