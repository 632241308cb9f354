"""Numbers and names, as templates print them."""

import re
from collections.abc import Iterable

from kg.ask import formatting
from kg.ask.formatting import counted, size, unit_sign
from kg.ask.results import Result, printed, printed_briefly, printed_spread
from kg.web.browse.table import BoardCell


def number(value: float | None, signed: bool = False, digits: int = 6) -> str:
    """With a true minus sign."""
    return re.sub("^-", "−", formatting.number(value, signed and bool(value), digits))


def gap(value: float | None, *between: Result) -> str:
    """A difference, with as many decimals as the numbers that it lies between, so that a column of them aligns."""
    texts = [printed_briefly(each) for each in between]
    if not value or len({each.unit for each in between}) > 1 or "e" in "".join(texts):
        return number(value, signed=True)
    rounded = f"{value:+.{max(len(text.partition('.')[2]) for text in texts)}f}"
    return rounded.replace("-", "−") if float(rounded) else number(value, signed=True, digits=2)


def in_column(cell: BoardCell) -> str:
    if cell.result.repeats and cell.value == cell.result.value:
        return printed_briefly(cell.result)
    return formatting.brief(formatting.as_written(cell.value, cell.result.written.value))


def decimals(cells: Iterable[BoardCell | None]) -> int:
    return max((len(in_column(each).partition(".")[2]) for each in cells if each), default=0)


def padding(cell: BoardCell, most: int) -> str:
    """Spaces as wide as the decimals that its neighbours have and it lacks, so that the points align."""
    own = decimals([cell])
    return "\N{PUNCTUATION SPACE}" * (most > own == 0) + "\N{FIGURE SPACE}" * (most - own)


def words(key: str) -> str:
    return key.replace("_", " ")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?", "!")))


FILTERS = {
    each.__name__: each
    for each in (
        number,
        gap,
        in_column,
        decimals,
        padding,
        words,
        sentence,
        printed,
        printed_briefly,
        printed_spread,
        unit_sign,
        counted,
        size,
    )
}
