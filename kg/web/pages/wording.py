"""Numbers and names, as templates print them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from kg.ask.phrases import counted
from kg.ask.results import Result
from kg.web.browse.table import BoardCell

_SIZES = ((10**12, "T"), (10**9, "B"), (10**6, "M"), (10**3, "K"))
_DIGITS_IN_A_TABLE = 5


def number(value: float | None, signed: bool = False, digits: int = 6) -> str:
    return "" if value is None else f"{value:{'+' if signed and value else ''}.{digits}g}".replace("-", "−", value < 0)


def printed(result: Result) -> str:
    """With the source's own decimals: 23.0 was measured to a tenth, and 23 may not have been."""
    written = (
        text for text in re.findall(r"-?\d+\.\d{1,6}(?!\d)", result.written.value) if float(text) == result.value
    )
    return next(written, f"{result.value:.15g}")


def brief(result: Result) -> str:
    """A harness writes sixteen digits, which no table needs."""
    text = printed(result)
    return text if len(text) <= _DIGITS_IN_A_TABLE + 3 else _rounded(result.value)


def _rounded(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:#.{_DIGITS_IN_A_TABLE - (abs(value) < 100)}g}"


def gap(value: float | None, *between: Result) -> str:
    """A difference, with as many decimals as the numbers that it lies between, so that a column of them aligns."""
    texts = [brief(each) for each in between]
    if not value or len({each.unit for each in between}) > 1 or "e" in "".join(texts):
        return number(value, signed=True)
    rounded = f"{value:+.{max(len(text.partition('.')[2]) for text in texts)}f}"
    return rounded.replace("-", "−") if float(rounded) else number(value, signed=True, digits=2)


def in_column(cell: BoardCell) -> str:
    if cell.value == cell.result.value:
        return brief(cell.result)
    text = f"{Decimal(repr(cell.value)).normalize():f}"
    return text if len(text) <= _DIGITS_IN_A_TABLE + 1 else _rounded(cell.value)


def decimals(cells: Iterable[BoardCell | None]) -> int:
    return max((len(in_column(each).partition(".")[2]) for each in cells if each), default=0)


def padding(cell: BoardCell, most: int) -> str:
    """Spaces as wide as the decimals that its neighbours have and it lacks, so that the points align."""
    own = decimals([cell])
    return "\N{PUNCTUATION SPACE}" * (most > own == 0) + "\N{FIGURE SPACE}" * (most - own)


def unit_sign(unit: str | None) -> str:
    """What follows a number."""
    return "%" if unit == "percent" else "" if unit in (None, "unitless", "fraction") else f" {unit}"


def size(parameters: int | None) -> str:
    if parameters is None:
        return ""
    factor, letter = next((each for each in _SIZES if parameters >= each[0]), (1, ""))
    return f"{parameters / factor:.4g}{letter}"


def words(key: str) -> str:
    return key.replace("_", " ")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?", "!")))


FILTERS = {
    each.__name__: each
    for each in (number, printed, brief, gap, in_column, decimals, padding, unit_sign, counted, size, words, sentence)
}
