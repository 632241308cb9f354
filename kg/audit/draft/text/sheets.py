"""A draft's tables as they are printed: each number with its labels, and with what the reader made of it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from kg.ask.listing import by_key
from kg.ask.results import Result
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.text.terms import Terms, best_matched, names_among, terms_of
from kg.audit.word_lists import says
from kg.extract.tables.values import Value, is_blank, values_in
from kg.read.table import Cell, Table

_LONGEST_LABEL = 60


@dataclass(eq=False)
class Score:
    text: str
    value: float
    decimals: int
    place: str
    is_bold: bool
    method: int
    """The number of its method's row, or column."""
    column: Hashable
    """Its printed column, or its row where the methods stand side by side."""
    measure: Hashable
    """Its column, less the rows on another benchmark or under another protocol."""
    block: int
    """How many rules stand above its method."""
    method_label: str
    measure_label: str
    result: Result | None
    sheet: "Sheet" = field(repr=False)

    @property
    def is_own(self) -> bool:
        return self.method in self.sheet.own

    @property
    def rounding(self) -> float:
        return 0.5 * 10.0**-self.decimals

    @property
    def name(self) -> str:
        return _short(self.result.written.method if self.result else self.method_label) or "its row"

    @property
    def under(self) -> str:
        """As in "87.4 under LoCoMo"."""
        return f" under {_short(self.measure_label)}" * bool(self.measure_label)


def _short(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else f"…{label[-_LONGEST_LABEL:].partition(' ')[2]}"


@dataclass(eq=False)
class Sheet:
    table: Table
    caption: str
    scores: list[Score] = field(default_factory=list)
    own: set[int] = field(default_factory=set)
    """The draft's own methods."""

    @cached_property
    def by_method(self) -> dict[int, list[Score]]:
        return by_key(self.scores, lambda each: each.method)

    @cached_property
    def by_column(self) -> dict[Hashable, list[Score]]:
        return by_key(self.scores, lambda each: each.column)

    @cached_property
    def by_measure(self) -> dict[Hashable, list[Score]]:
        return by_key(self.scores, lambda each: each.measure)

    @cached_property
    def method_terms(self) -> dict[int, Terms]:
        return {key: terms_of(own[0].method_label) for key, own in self.by_method.items()}

    @cached_property
    def measure_terms(self) -> dict[Hashable, Terms]:
        return {key: terms_of(f"{own[0].measure_label} {_as_read(own[0])}") for key, own in self.by_measure.items()}

    @cached_property
    def topic(self) -> Terms:
        """What the whole table is said to be on."""
        shared = frozenset.intersection(*self.measure_terms.values())
        return shared | terms_of(" ".join((self.caption, *self.table.headings[-1:])))

    @cached_property
    def terms(self) -> Terms:
        return self.topic.union(*self.measure_terms.values(), *self.method_terms.values())

    @cached_property
    def _telling(self) -> dict[Hashable, Terms]:
        shared = frozenset.intersection(*self.measure_terms.values())
        return {key: own - shared for key, own in self.measure_terms.items()}

    def measures_in(self, said: Terms) -> set[Hashable]:
        return best_matched(self._telling, said)

    def methods_in(self, said: Terms, names: Terms) -> set[int]:
        """A label is named in full, or by a name in it if no label with that name is named in full."""
        labels = {key: own for key, own in self.method_terms.items() if not all(map(str.isdigit, own & said))}
        whole = {key for key, own in labels.items() if own <= said}
        taken = self.topic_names.union(*(labels[key] for key in whole))
        return whole | {key for key in best_matched(labels, said) if labels[key] & names - taken}

    @cached_property
    def topic_names(self) -> Terms:
        """A benchmark in a row's label names no method."""
        return terms_of(" ".join({each.result.benchmark for each in self.scores if each.result}))

    def direction(self, measure: Hashable) -> int:
        """1 where higher is better, -1 where lower is, and 0 where neither the reader nor the bold tells."""
        return _direction(self.by_measure[measure][0]) or self._direction_of_bold

    @cached_property
    def best_own(self) -> set[Score]:
        found = ((self.direction(key) or 1, [each for each in own if each.is_own]) for key, own in self.by_measure.items())
        return {max(own, key=lambda each: sign * each.value) for sign, own in found if own}

    @cached_property
    def _direction_of_bold(self) -> int:
        columns = [own for own in self.by_measure.values() if not _direction(own[0])]
        votes = Counter(
            sign for own in columns for sign in (1, -1) if max(own, key=lambda each: sign * each.value).is_bold
        )
        return next((sign for sign in votes if votes[sign] > 1 and not votes[-sign]), 0)

    @cached_property
    def _by_value(self) -> list[Score]:
        return sorted(self.scores, key=lambda each: abs(each.value))

    def between(self, low: float, high: float) -> list[Score]:
        """Signs aside."""
        first = bisect_left(self._by_value, low, key=lambda each: abs(each.value))
        return self._by_value[first : bisect_right(self._by_value, high, key=lambda each: abs(each.value))]


def _direction(score: Score) -> int:
    return {"higher": 1, "lower": -1}.get(score.result.direction or "", 0) if score.result else 0


def _as_read(score: Score) -> str:
    each = score.result
    return f"{each.benchmark} {each.metric} {each.split or ''} {each.protocol.get('subset', '')}" if each else ""


class _Printed(NamedTuple):
    row: int
    column: int
    part: int
    cell: Cell
    value: Value


def _numbers(table: Table) -> Iterator[_Printed]:
    seen: set[Cell] = set()
    for row, line in enumerate(table.rows):
        for column, cell in enumerate(line.cells):
            values = () if cell in seen else values_in(cell.text.strip())
            yield from (_Printed(row, column, part, cell, each) for part, each in enumerate(values) if each)
            seen.add(cell)


def _paired(numbers: Sequence[_Printed], results: Sequence[Result]) -> dict[_Printed, Result]:
    """Equal numbers on one line, or one page, are taken in their order."""
    waiting: dict[tuple[str, str], deque[Result]] = defaultdict(deque)
    for result in results:
        waiting[result.locator, result.written.value.strip()].append(result)
    found = {}
    for each in numbers:
        if queue := waiting[each.cell.locator, each.value.text] or waiting[each.cell.locator, each.cell.text.strip()]:
            found[each] = queue.popleft()
    return found


def _has_methods_across(read: dict[_Printed, Result]) -> bool:
    in_rows = {(each.row, result.written.method) for each, result in read.items()}
    in_columns = {(each.column, result.written.method) for each, result in read.items()}
    return len(in_columns) / len({at for at, _ in in_columns}) < len(in_rows) / len({at for at, _ in in_rows})


def _label(cells: Sequence[Cell], scores: set[Cell]) -> str:
    return " ".join(each.text for each in dict.fromkeys(cells) if each not in scores and not is_blank(each.text))


def _sheet(table: Table, known: DraftTable | None, source: str) -> Sheet:
    sheet, numbers = Sheet(table, known.caption if known else table.caption or ""), list(_numbers(table))
    read = _paired(numbers, known.results if known else ())
    numbers = [each for each in numbers if each in read or (each.column and "." in each.value.text)]
    is_turned = bool(read) and _has_methods_across(read)
    cells = {each.cell for each in numbers}
    top = max(min((each.row for each in read or numbers), default=0), 1)
    beside = [_label(row.cells, cells) for row in table.rows]
    above = {
        at: _label([cell for row in table.rows[:top] for cell in row.cells[at : at + 1]], set())
        for at in {each.column for each in numbers}
    }
    blocks = list(accumulate(row.rule_above or len(set(row.cells)) == 1 for row in table.rows))
    for each in (each for each in numbers if each.row >= top):
        result, number = read.get(each), each.value.number.value
        method, column = (each.column, each.row) if is_turned else (each.row, each.column)
        labels = (above[each.column], beside[each.row]) if is_turned else (beside[each.row], above[each.column])
        what = (result.benchmark_id, result.metric_id, result.split, *result.protocol.items()) if result else ()
        sheet.scores.append(
            Score(
                text=f"{number:f}",
                value=float(number),
                decimals=max(0, -int(number.as_tuple().exponent)),
                place=f"{source}, {each.cell.locator}",
                is_bold=each.cell.is_bold,
                method=method,
                column=(column, each.part),
                measure=(column, each.part, *what),
                block=0 if is_turned else blocks[each.row],
                method_label=labels[0],
                measure_label=labels[1],
                result=result,
                sheet=sheet,
            )
        )
        if (known and result and known.is_own(result)) or says("own method", labels[0]):
            sheet.own.add(method)
    return sheet


def sheets_of(draft: Draft) -> list[Sheet]:
    known = {table.locator: table for table in draft.tables}
    found = (_sheet(table, known.get(table.locator), draft.name) for table in draft.reading.tables)
    return [each for each in found if each.scores]


def own_names(sheets: Sequence[Sheet], title: str) -> Terms:
    """What the draft calls its method: names in its own rows, or in its title, that no other row has."""
    own, others = Counter[str](), Counter[str]()
    for sheet in sheets:
        for method, (first, *_) in sheet.by_method.items():
            if method in sheet.own:
                own.update(names_among(f"{first.method_label} {first.result.method if first.result else ''}"))
            elif sheet.own:
                others.update(terms_of(first.method_label))
    most = max((count for name, count in own.items() if not others[name]), default=0)
    titular = names_among(title.partition(":")[0])
    return frozenset(name for name, count in own.items() if not others[name] and (count == most or name in titular))
