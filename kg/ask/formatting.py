"""Numbers, counts and lists as text, for the terminal, the pages, LaTeX, plots and messages alike."""

import re
from decimal import Decimal
from functools import lru_cache

from kg.names.spelling import CACHE_SIZE
from kg.wording import first_few as first_few

ARROWS = {"higher": "↑", "lower": "↓"}
_DIGITS_IN_TEXT = 10
_DIGITS_IN_A_TABLE = 8
_DIGITS_OF_A_LONG_NUMBER = 4
_SHORT_ID = 8
_SIZES = ((10**12, "T"), (10**9, "B"), (10**6, "M"), (10**3, "K"))
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}\b)")
_DECIMAL = re.compile(r"[0-9]{0,20}\.[0-9]{1,20}")


@lru_cache(CACHE_SIZE)
def as_written(value: float, written: str = "") -> Decimal:
    """With the decimals that the source prints: 23.0 was measured to a tenth, and 23 may not have been."""
    own = Decimal(repr(value)).normalize()
    found = map(Decimal, _DECIMAL.findall(f"{_THOUSANDS.sub('', written)} {written.replace(',', '.')}"))
    return next((each.copy_sign(own) for each in found if each == abs(own)), own)


def digits(value: Decimal, most: int = _DIGITS_IN_TEXT) -> str:
    """Rounded to that many significant digits, though never before the point."""
    if len(value.as_tuple().digits) > most:
        value = Decimal(f"{value:.{max(most, value.adjusted() + 1)}g}")
        # What binary arithmetic has left of 91.2 is not exact to ten digits.
        value = value.normalize() if most == _DIGITS_IN_TEXT else value
    return f"{value:f}" if -9 < value.adjusted() < 15 else f"{value.normalize():e}"


def brief(value: Decimal) -> str:
    """A harness writes sixteen digits, of which a table wants few."""
    return digits(
        value, _DIGITS_OF_A_LONG_NUMBER if len(value.as_tuple().digits) > _DIGITS_IN_A_TABLE else _DIGITS_IN_TEXT
    )


def number(value: float | None, signed: bool = False, most: int = _DIGITS_IN_TEXT) -> str:
    """One that was worked out, such as a difference."""
    return "" if value is None else f"{value:{'+' if signed else ''}.{most}g}"


def roughly(value: float | None, most: int = 3, signed: bool = False) -> str:
    """One that comes from a mean, and so has endless decimals."""
    if value is None:
        return ""
    return "+" * (signed and value >= 0) + digits(Decimal(repr(value)).normalize(), most)


def gap_text(value: float | None, of_means: bool, signed: bool = True) -> str:
    """A difference, which is rounded if a mean is on either side."""
    return roughly(value, signed=signed) if of_means else number(value, signed)


def unit_sign(unit: str | None) -> str:
    """What follows a number."""
    return "%" if unit == "percent" else "" if unit in (None, "unitless", "fraction") else f" {unit}"


def size(parameters: float | None) -> str:
    if parameters is None:
        return ""
    factor, letter = next((each for each in _SIZES if parameters >= each[0]), (1, ""))
    return f"{parameters / factor:.4g}{letter}"


def short_id(iri: str) -> str:
    return iri.rpartition("/")[2][:_SHORT_ID]


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
