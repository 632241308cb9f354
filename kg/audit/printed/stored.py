"""The store keeps no tables, so their labels are made from the results' names and settings."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kg.ask.results import Result, place_of, printed
from kg.audit.grid import Column, conditions, lay_out
from kg.audit.numbers import decimals
from kg.audit.printed import Entry, PrintedTable, Series
from kg.extract.tables.words import words_in

_OF_A_TABLE = re.compile(r", table [0-9]+(?: \(#\w+\))?$")


def _shared(results: Sequence[Result]) -> list[str]:
    """The values of the settings that all of them have."""
    first, *others = map(conditions, results)
    return [value for key, value in first.items() if key != "notes" and all(own.get(key) == value for own in others)]


def _labels(result: Result, common: set[str]) -> tuple[str, ...]:
    """Each word once: a metric as written may repeat its benchmark, and words that all columns have.

    A benchmark that is named after its table tells nothing.
    """
    labels, said = list[str](), set[str]()
    metric = " ".join(word for word in (result.written.metric or result.metric).split() if word not in common)
    for label in (result.benchmark, result.protocol.get("subset", ""), result.split or "", metric):
        label = "" if _OF_A_TABLE.search(label) else label
        new = " ".join(word for word in label.split() if "*" in word or not set() < set(words_in(word)) <= said)
        labels.append(new if words_in(new) else "")
        said.update(words_in(label))
    return tuple(labels)


def _telling(grid: Sequence[Column]) -> list[tuple[str, ...]]:
    firsts = [next(iter(column.values())) for column in grid]
    common = set.intersection(*(set(each.written.metric.split()) for each in firsts))
    said = [_labels(each, common) for each in firsts]
    shared = set(said[0]).intersection(*said)
    return [
        tuple(label for label in own if label and label not in shared) or (first.metric,)
        for own, first in zip(said, firsts, strict=True)
    ]


def as_printed(results: Sequence[Result], *, is_alone: bool = False) -> PrintedTable:
    """A table that `is_alone` is held against no other, so its labels say only what tells its own series apart."""
    grid, everywhere = lay_out(results).columns, set(_shared(results))

    def own_settings(own: Sequence[Result]) -> list[str]:
        return [] if is_alone else [each for each in _shared(own) if each not in everywhere]

    by_row: dict[int, list[Result]] = defaultdict(list)
    for column in grid:
        for at, result in column.items():
            by_row[at].append(result)
    rows = [Series(at, (own[0].method, *own_settings(own))) for at, own in sorted(by_row.items())]
    cells = (list(column.values()) for column in grid)
    labels = _telling(grid) if is_alone else [(own[0].benchmark, *own_settings(own), own[0].metric) for own in cells]
    columns = [Series(at, own, is_row=False) for at, own in enumerate(labels)]
    for series, column in zip(columns, grid, strict=True):
        for row, each in column.items():
            text, is_marked = printed(each), bool(each.mark)
            number = each.value, text, decimals(each), place_of(each), rows[row], series, text
            Entry(*number, each.is_bold, is_marked, result=each, is_aside=is_marked).enter()
    return PrintedTable(rows, columns, title=tuple(everywhere))
