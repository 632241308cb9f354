"""One thing that looks wrong, and the words in which it is told."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import shorten

from kg.ask.formatting import counted, first_few
from kg.ask.listing import Row
from kg.ask.results import Result, board_of, place_of, printed

_ITEMS_NAMED = 6
_LONGEST_TITLE = 80
_LINE = re.compile(r"\b(?:line|row) ([0-9]{1,9})|\bcell [A-Z]{1,3}([0-9]{1,9})")


@dataclass(frozen=True, slots=True)
class Flag(Row):
    """Something that is worth an author's look."""

    code: str
    message: str
    line: int | None
    """The line of the first place, where its format has lines."""
    places: tuple[str, ...]
    """The place of the fault, and then those of the evidence."""
    results: tuple[str, ...]
    """The ids of the stored results that it speaks of."""


def line_of(locator: str) -> int | None:
    found = _LINE.search(locator)
    return int(found[1] or found[2]) if found else None


def flag(code: str, message: str, about: Sequence[Result]) -> Flag:
    return Flag(
        code,
        message,
        line_of(about[0].locator),
        tuple(dict.fromkeys(map(place_of, about))),
        tuple(dict.fromkeys(each.id for each in about)),
    )


def cited(result: Result, *, with_paper: bool = False) -> str:
    """A number with its place."""
    paper = f"; {shorten(result.paper, _LONGEST_TITLE, placeholder='…')}" if with_paper and result.paper else ""
    return f"{printed(result)} ({place_of(result)}{paper}{'; model-written' * result.written_by_model})"


def measure(result: Result) -> str:
    subset = f" [{result.protocol['subset']}]" if "subset" in result.protocol else ""
    return f"{result.metric}{subset} on {board_of(result)}"


def some(texts: Iterable[str], separator: str = ", ", most: int = _ITEMS_NAMED) -> str:
    return first_few(list(dict.fromkeys(texts)), most, separator)


def tally(found: Sequence[Flag], results: int) -> str:
    counts = ", ".join(f"{count} {code}" for code, count in Counter(each.code for each in found).items())
    return f"Checked {counted(results, 'result')}: {counts or 'nothing looks wrong'}."
