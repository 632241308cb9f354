"""The line above the table, which runs the best value, its metric and its method together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kg.names import metric_name

_VALUE = re.compile(r"[-−+]?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?%?")
_LONGEST = 300


@dataclass(frozen=True, slots=True)
class Headline:
    metric: str
    column: int | None = None
    """The column that holds its value, where the table has that row."""


def is_headline(text: str) -> bool:
    found = _VALUE.match(text)
    return found is not None and len(text) <= _LONGEST and any(map(str.isalpha, text[found.end() :]))


def read_headline(text: str, rows: Iterable[tuple[str, tuple[str, ...]]]) -> Headline | None:
    """`rows` gives each method's name and its cells, which tell where the metric begins and ends."""
    named = sorted((row for row in rows if text.endswith(row[0])), key=lambda row: -len(row[0]))
    number = _VALUE.match(text)
    after_number = number.end() if number else 0
    for name, cells in named:
        for column, cell in sorted(enumerate(cells), key=lambda pair: -len(pair[1])):
            if column and _opens_with(text, cell, after_number) and (metric := text[len(cell) : -len(name)].strip()):
                return Headline(metric, column if cells.count(cell) == 1 else cells.index(cell))
    rest = text[after_number:].strip()
    metric = rest.removesuffix(named[0][0]).strip() if named else _leading_metric(rest)
    return Headline(metric) if metric else None


def _opens_with(text: str, cell: str, after_number: int) -> bool:
    """A metric such as "3D IoU" or "5-shot accuracy" lends the value its first digits."""
    if not cell or not text.startswith(cell):
        return False
    return len(cell) >= after_number or re.match(r"\d{1,3}(?:[-a-z]|[DK]\b)", text[len(cell) :]) is not None


def _leading_metric(text: str) -> str:
    """The best method is on another page, so only the registry or a lone change of case ends the metric."""
    ends = [found.start() for found in re.finditer(r"(?<=[^\s(-])(?=[A-Z])|$", text)]
    registered = [end for end in ends if metric_name(text[:end]).facts is not None]
    if registered:
        return text[: registered[-1]]
    changes = [found.start() for found in re.finditer(r"(?<=[a-z]{2}|.[)%])(?=[A-Z])", text)]
    return text[: changes[0]] if len(changes) == 1 else ""
