"""Find the result that a correction is about, after its document was edited or is read better."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from kg.records import ResultRecord
from kg.resolve.corrections import Amendment, Anchor, ResultDecision

K = TypeVar("K")
_GONE = "the document no longer has that result"


def row_of(record: ResultRecord) -> str:
    """What a document calls a result, whatever its place, its value, and the marks or bold type on its method."""
    written = record.written
    method = re.sub(r"[*†‡§]", "", written.method)
    return "|".join((method, written.benchmark, written.metric, record.split or "", *map("=".join, record.settings)))


def summary_of(record: ResultRecord) -> str:
    return f"{record.method.name} on {record.benchmark.name}, {record.metric.name} '{record.written.value}'"


def anchor_of(records: Sequence[ResultRecord], index: int, location: str, source: str) -> Anchor:
    record = records[index]
    row, printed = row_of(record), record.written.value
    twins = sum(each.written.value == printed and row_of(each) == row for each in records[:index])
    alike = sum(each.written.value == printed and each.locator == record.locator for each in records)
    return Anchor(location, source, row, printed, twins, summary_of(record), record.locator, alike)


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+|[+✓✗]", text.casefold()))


def labels_of(row: str) -> list[set[str]]:
    """The words of the method and of the metric. Those of the benchmark change most from reading to reading."""
    return [words_of(part) for part in row.split("|")[:3:2]]


def _evidence(row: str) -> set[tuple[int, str]]:
    """Each word, and each word with the part of the row that holds it."""
    return {(key, word) for at, part in enumerate(row.split("|", 3)) for word in words_of(part) for key in (at, -1)}


def likeliest(anchor: Anchor, rows: Mapping[K, str]) -> K | None:
    """The one that shares with the anchor every word that any other does, and more."""
    shared = {key: _evidence(anchor.row) & _evidence(row) for key, row in rows.items()}
    best = max(shared, key=lambda key: len(shared[key]), default=None)
    return (
        best if best is not None and all(key == best or each < shared[best] for key, each in shared.items()) else None
    )


class Finder:
    """For the results of one source."""

    def __init__(self, records: Sequence[ResultRecord], source: str) -> None:
        self._records, self._source = records, source

    @cached_property
    def _by_value(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, record in enumerate(self._records):
            found[record.written.value].append(index)
        return found

    @cached_property
    def _rows(self) -> list[str]:
        return list(map(row_of, self._records))

    def find(self, decision: ResultDecision) -> int | str:
        """The index of the result that the decision is about, or why there is none."""
        anchor, records = decision.anchor, self._records
        same_value = self._by_value.get(anchor.printed, [])
        twins = [index for index in same_value if self._rows[index] == anchor.row]
        if anchor.source == self._source:
            return self._in_same_text(anchor, same_value, twins)
        if len(twins) > anchor.occurrence:
            return twins[anchor.occurrence]
        if twins or self._rows.count(anchor.row) != 1:
            return _GONE
        index = self._rows.index(anchor.row)
        if isinstance(decision, Amendment) and decision.fields.keys() & {"value", "unit"}:
            return f"the document now prints '{records[index].written.value}'"
        return index

    def _in_same_text(self, anchor: Anchor, same_value: list[int], twins: list[int]) -> int | str:
        """The cell prints what it did, though its labels may now be read otherwise. It is never guessed."""
        there = [index for index in same_value if self._records[index].locator == anchor.place]
        # With no place to go by, a cell that has gained a label may be the one, and not that which is named as it was.
        has_rival = any(_evidence(self._rows[index]) > _evidence(anchor.row) for index in same_value)
        if len(twins) > anchor.occurrence and (twins[anchor.occurrence] in there if there else not has_rival):
            return twins[anchor.occurrence]
        if len(there) == anchor.alike > 0:
            if (best := likeliest(anchor, {index: self._rows[index] for index in there})) is not None:
                return best
        elif (
            len(same_value) == 1 and anchor.alike < 2 and labels_of(anchor.row) == labels_of(self._rows[same_value[0]])
        ):
            return same_value[0]
        return f"it cannot be told which result that prints '{anchor.printed}' is meant" if same_value else _GONE
