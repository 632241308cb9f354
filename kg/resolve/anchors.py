"""Find the result that a correction is about, after its document was edited or is read better."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from kg.extract.tables.values import values_in
from kg.names import setting, setting_key
from kg.names.registry import spellings_of
from kg.records import ResultRecord, SettingKind
from kg.resolve.corrections import Amendment, Anchor, ResultDecision

K = TypeVar("K")
_GONE = "the document no longer has that result"
_IN_NAME = re.compile(r" (\w+) = (\S+)")


def row_of(record: ResultRecord) -> str:
    """What a document calls a result, whatever its place, its value, and the marks or bold type on its method."""
    written = record.written
    method = re.sub(r"[*†‡§]", "", written.method)
    return "|".join((method, written.benchmark, written.metric, record.split or "", *map("=".join, record.settings)))


def is_remark(key: str, text: str = "") -> bool:
    """Whether a heading or a setting only comments. A table's `table_label` opens with its column's heading."""
    heading = text.partition(":")[0] if key == "table_label" else key
    return heading == "details" or heading.casefold() in spellings_of("remark", "column_words")


def _remarks_in(row: str) -> set[str]:
    pairs = (each.partition("=") for each in row.split("|")[4:])
    return {text for key, _, text in pairs if is_remark(key, text)}


class Labels(NamedTuple):
    """A row without its remarks, and whatever the order of its columns."""

    names: tuple[str, ...]
    settings: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, row: str) -> "Labels":
        method, *parts = row.split("|")
        # A column's value joins the method's name only while it is needed to tell two rows apart.
        pairs = [*_IN_NAME.findall(method), *(each.split("=", 1) for each in parts[3:] if "=" in each)]
        kept = ((setting_key(key) or key.casefold(), text) for key, text in pairs if not is_remark(key, text))
        return cls((_IN_NAME.sub("", method), *parts[:3]), frozenset(kept))

    def may_be(self, other: "Labels") -> bool:
        """A column may have come or gone, such as a spread that was read as a setting, but no part of a protocol."""
        if self.names != other.names:
            return False
        lost, gained = dict(self.settings - other.settings), dict(other.settings - self.settings)
        known = (setting(key, "1") for key in lost | gained if setting_key(key))
        return lost.keys().isdisjoint(gained) and not any(each and each.kind is SettingKind.PROTOCOL for each in known)


def _number(printed: str) -> object:
    """The same for "70.0", "70" and "70.0* (rerun)"."""
    values = values_in(printed) or values_in(printed, ",")
    return tuple(each and (each.number.value, each.number.unit) for each in values) or printed


def prints_the_same(anchor: Anchor, record: ResultRecord) -> bool:
    return _number(anchor.printed) == _number(record.written.value)


def summary_of(record: ResultRecord) -> str:
    return f"{record.method.name} on {record.benchmark.name}, {record.metric.name} '{record.written.value}'"


def anchor_of(records: Sequence[ResultRecord], index: int, location: str, source: str) -> Anchor:
    record = records[index]
    row, printed = row_of(record), record.written.value
    twins = sum(each.written.value == printed and row_of(each) == row for each in records[:index])
    alike = sum(each.written.value == printed and each.locator == record.locator for each in records)
    namesakes = Finder(records, source).namesakes(index)
    return Anchor(location, source, row, printed, twins, summary_of(record), record.locator, alike, namesakes)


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

    @cached_property
    def _by_metric(self) -> dict[tuple[str, ...], list[int]]:
        found = defaultdict(list)
        for index, row in enumerate(self._rows):
            found[tuple(row.split("|", 3)[1:3])].append(index)
        return found

    def _named_like(self, row: str) -> list[int]:
        labels = Labels.of(row)
        near = (at for at in self._by_metric.get(labels.names[1:3], ()) if self._rows[at].startswith(labels.names[0]))
        return [index for index in near if labels.may_be(Labels.of(self._rows[index]))]

    def namesakes(self, index: int) -> str:
        others = (each for each in self._named_like(self._rows[index]) if each != index)
        return "|".join(sorted(self._records[each].written.value for each in others))

    def find(self, decision: ResultDecision) -> int | str:
        """The index of the result that the decision is about, or why there is none."""
        anchor, records = decision.anchor, self._records
        same_value = self._by_value.get(anchor.printed, [])
        twins = [index for index in same_value if self._rows[index] == anchor.row]
        if anchor.source == self._source:
            return self._in_same_text(anchor, same_value, twins)
        if len(twins) > anchor.occurrence:
            return twins[anchor.occurrence]
        found = self._in_edited_text(anchor)
        is_of_value = isinstance(decision, Amendment) and decision.fields.keys() & {"value", "unit"}
        if is_of_value and isinstance(found, int) and not prints_the_same(anchor, records[found]):
            return f"the document now prints '{records[found].written.value}'"
        return found

    def _in_edited_text(self, anchor: Anchor) -> int | str:
        """The row with other remarks, or another value. A namesake that stood beside it never takes its place."""
        named = {index: _number(self._records[index].written.value) for index in self._named_like(anchor.row)}
        others = Counter(map(_number, filter(None, anchor.namesakes.split("|"))))
        own = _number(anchor.printed)
        found = [index for index, number in named.items() if number == own]
        if not (is_kept := len(found) > max(others[own], anchor.occurrence)):
            unknown = (index for index, number in named.items() if number != own and number not in others)
            found = list(unknown) if len(named) > others.total() else []
        remarks = _remarks_in(anchor.row)
        alike = [index for index in found if _remarks_in(self._rows[index]) == remarks]
        exact = [index for index in found if self._rows[index] == anchor.row]
        if len(closest := exact or alike or found) == 1:
            return closest[0]
        if is_kept and exact[anchor.occurrence :]:
            return exact[anchor.occurrence]
        return "it cannot be told which of several like results is meant" if found else _GONE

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
        if not anchor.place and len(named := {*same_value} & {*self._named_like(anchor.row)}) == 1:
            return named.pop()
        return f"it cannot be told which result that prints '{anchor.printed}' is meant" if same_value else _GONE
