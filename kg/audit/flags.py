"""One thing that looks wrong, and the words in which it is told."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import shorten

from kg.ask.formatting import first_few
from kg.ask.listing import Row
from kg.ask.results import Result, board_of, place_of, place_order, printed

_ITEMS_NAMED = 6
_LONGEST_TITLE = 80
_LINE = re.compile(r"\b(?:line|row) ([0-9]{1,9})|\bcell [A-Z]{1,3}([0-9]{1,9})")


class Severity(StrEnum):
    ERROR = "error"
    """The numbers prove it."""
    DOUBT = "doubt"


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
    severity: str = field(default=Severity.DOUBT.value, kw_only=True)
    """An error where the numbers prove it, else a doubt."""
    file: str | None = field(default=None, kw_only=True)
    """In a draft, the path of the file that holds the first place."""


def line_of(locator: str) -> int | None:
    found = _LINE.search(locator)
    return int(found[1] or found[2]) if found else None


def flag(code: str, message: str, about: Sequence[Result], *, is_proven: bool = False, at: str | None = None) -> Flag:
    """The fault is in the first result, unless it is `at` a place in the text."""
    places = tuple(dict.fromkeys(filter(None, (at, *map(place_of, about)))))
    return Flag(
        code,
        message,
        line_of(at.rpartition(", ")[2] if at else about[0].locator),
        places,
        tuple(dict.fromkeys(each.id for each in about)),
        severity=(Severity.ERROR if is_proven else Severity.DOUBT).value,
    )


def gravest_first(found: Iterable[Flag]) -> list[Flag]:
    """Errors and then doubts, each in the order of their places."""
    return sorted(found, key=lambda each: (each.severity != Severity.ERROR, place_order(each.places[0])))


def cited(result: Result, *, with_paper: bool = False) -> str:
    """A number with its place."""
    paper = f"; {shorten(result.paper, _LONGEST_TITLE, placeholder='…')}" if with_paper and result.paper else ""
    return f"{printed(result)} ({place_of(result)}{paper}{'; model-written' * result.written_by_model})"


def measure(result: Result) -> str:
    subset = f" [{result.protocol['subset']}]" if "subset" in result.protocol else ""
    return f"{result.metric}{subset} on {board_of(result)}"


def some(texts: Iterable[str], separator: str = ", ", most: int = _ITEMS_NAMED) -> str:
    return first_few(list(dict.fromkeys(texts)), most, separator)
