"""Among which cells a table's bold marks the best: a column, a block of it, a row. The bold itself must show it."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from kg.ask.listing import by_key, grouped
from kg.ask.results import Result
from kg.audit.grid import conditions
from kg.audit.printed import Entry, PrintedTable, Series
from kg.audit.word_lists import says
from kg.extract.tables.words import unbracketed, words_in
from kg.names import method_name
from kg.records import RunBy

Fault = tuple[Entry, Entry]
"""A bold cell, and the best plain cell that beats it."""
Signs = Mapping[Entry, int]
"""1 where higher is better, and -1 where lower is."""

_LARGEST_PERIOD = 6
_MOST_LABELS = 6
_WITHOUT_BOLD, _OWN_WITHOUT_BOLD, _FURTHER_BOLD, _UNCONTESTED, _GUESSED = 0.5, 1.1, 0.4, 0.9, 0.6


@dataclass(frozen=True)
class Contest:
    entries: Sequence[Entry]
    sign: int

    @cached_property
    def bold(self) -> list[Entry]:
        """The best first."""
        return sorted((each for each in self.entries if each.is_bold), key=lambda each: -each.value * self.sign)

    @cached_property
    def best_plain(self) -> Entry | None:
        plain = (each for each in self.entries if not each.is_bold)
        return max(plain, key=lambda each: each.value * self.sign, default=None)

    def beats(self, entry: Entry, other: Entry) -> bool:
        """Not where rounding may hide a tie."""
        return (entry.value - other.value) * self.sign > max(entry.step, other.step) * 0.9

    @cached_property
    def beaten(self) -> list[Entry]:
        return [each for each in self.bold if self.best_plain and self.beats(self.best_plain, each)]

    @property
    def fault(self) -> Fault | None:
        """While the best is bold, more bold may mark the authors' best or a tie within noise."""
        return (self.bold[0], self.best_plain) if self.best_plain and self.beaten and self.beaten == self.bold else None

    @property
    def cost(self) -> float:
        """How far it is from having its best, and only that, in bold. A beaten bold cell costs 1."""
        if not self.bold:
            has_own = any(each.result and is_own(each.result) for each in self.entries)
            return _OWN_WITHOUT_BOLD if has_own else _WITHOUT_BOLD
        further = len({each.value for each in self.bold}) - 1
        return len(self.beaten) + further * _FURTHER_BOLD + _UNCONTESTED * (not self.best_plain)


@dataclass(frozen=True)
class Scheme:
    """One way of dividing a table into contests."""

    contests: Sequence[Contest]
    is_printed: bool
    """Its groups are the table's own: the columns, or their parts between rules and headings."""

    @cached_property
    def held(self) -> list[Contest]:
        return [each for each in self.contests if each.bold and each.best_plain]

    @cached_property
    def cost(self) -> float:
        return sum(each.cost for each in self.contests) + _GUESSED * (not self.is_printed)


def is_own(result: Result) -> bool:
    return result.run_by == RunBy.AUTHORS or says("own method", result.written.method)


def _labelled(series: Series, settings: Mapping[str, frozenset[str]]) -> dict[Hashable, Hashable]:
    """What may put a series in a group, by the kind of grouping."""
    name, labels, words = series.name, series.labels, words_in(series.name)
    found: dict[Hashable, Hashable] = {
        "size": method_name(name).size,
        "first word": words[:1],
        "first words": words[:2],
        "last word": words[-1:],
        "brackets": name.removeprefix(unbracketed(name)),
        "mark": series.is_marked,
        "heading": series.groups[:1],
        **{("setting", key): values for key, values in settings.items()},
    }
    for at in range(min(len(labels), _MOST_LABELS)):
        found["label", at], found["labels", at] = labels[at], labels[: at + 1]
        found["other labels", at], found["in block", at] = labels[:at] + labels[at + 1 :], (series.block, labels[at])
    for period in range(2, _LARGEST_PERIOD + 1):
        found["run", period], found["turn", period] = divmod(series.at, period)
    return found


def _settings(series: Series) -> dict[str, frozenset[str]]:
    said = by_key(
        (pair for each in series.entries.values() if each.result for pair in conditions(each.result).items()),
        itemgetter(0),
    )
    return {key: frozenset(value for _, value in pairs) for key, pairs in said.items()}


def _partitions(side: Sequence[Series]) -> Iterator[tuple[dict[Series, int], bool]]:
    """Each different way of grouping the series, with whether the table prints it. The first leaves them together."""
    printed: list[Sequence[Hashable]] = [[0] * len(side), [each.block for each in side], [each.groups for each in side]]
    labelled = [_labelled(each, _settings(each)) for each in side]
    kinds = dict.fromkeys(kind for each in labelled for kind in each)
    seen = {tuple(range(len(side)))}
    for at, keys in enumerate((*printed, *([each.get(kind) for each in labelled] for kind in kinds))):
        numbers: dict[Hashable, int] = {}
        if (groups := tuple(numbers.setdefault(key, len(numbers)) for key in keys)) not in seen:
            seen.add(groups)
            yield dict(zip(side, groups, strict=True)), at < len(printed)


def _scheme(signs: Signs, groups: Mapping[Series, int], *, is_printed: bool) -> Scheme:
    """A series that is in no group is one by itself."""
    cells = grouped(
        signs, lambda each: (groups.get(each.row, each.row), groups.get(each.column, each.column), signs[each])
    )
    return Scheme([Contest(own, signs[own[0]]) for own in cells], is_printed)


def by_measure(table: PrintedTable, signs: Signs) -> Scheme:
    return _scheme(signs, dict.fromkeys(table.methods, 0), is_printed=True)


def likeliest_scheme(table: PrintedTable, signs: Signs) -> Scheme:
    """The one that leaves least of the bold unexplained. `signs` has the cells that compete."""
    together = dict.fromkeys(table.methods, 0)
    ways = list(_partitions(table.methods))
    # A method's best setting may be bold, or the best of several columns.
    ways += ((groups | also, False) for groups, _ in _partitions(table.measures) for also in ({}, together))
    found = (_scheme(signs, groups, is_printed=is_printed) for groups, is_printed in ways)
    return min(found, key=lambda each: each.cost, default=by_measure(table, signs))
