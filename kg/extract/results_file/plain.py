"""The plain results file: one result in each row, under the columns method, benchmark, metric and value."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache
from itertools import islice, product
from operator import itemgetter

from kg.errors import UnrecognisedDocumentError
from kg.extract.cells import DecimalMark, Number, ambiguity, is_missing, read_quantity
from kg.extract.dates import day_comes_first, read_date, spelled_out
from kg.extract.notices import missing_values, quoted, refusal, unfinished_runs
from kg.extract.paper_ids import paper_named
from kg.extract.results_file.figures import DecimalMarks, Fault, error_from_interval, runs_in, sample_size_in, spread_in
from kg.extract.results_file.headers import Header, headings_in, misfit, rows_below, sampled_columns, units_in
from kg.extract.results_file.plain_columns import OWN, REQUIRED, Column, Holds, columns_of
from kg.extract.results_file.plain_repeats import rows_said_again, with_incidental_outcomes, without_seeds_in_names
from kg.extract.results_file.words import run_state
from kg.names import direction_named, unit_named
from kg.read.delimited import DelimitedRow
from kg.read.lines import squeeze
from kg.records import (
    BenchmarkRecord,
    Hints,
    MethodRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    Written,
)

_LONGEST_HELD = 1 << 20
_LISTING_COLUMNS = {"method_id", "source_id", "locator", "written_value"}
_METRIC_HEADINGS = frozenset(map("".join, product(*zip("metric", "METRIC", strict=True))))
_NUMBERS_SHARED = 1 << 17


def read_rows(text: str, header: Header, hints: Hints) -> tuple[list[ResultRecord], list[Notice]]:
    if set(header.headings) >= _LISTING_COLUMNS:
        # As one report, with its ids for settings, it would say what its rows' own sources do not.
        raise UnrecognisedDocumentError("a listing that kg wrote; to move results between stores, export them as .ttl")
    samples = sampled_columns(text, header)
    columns = columns_of(header, samples)
    for row in islice(rows_below(text, header), 1):
        if units := units_in(row):
            header = replace(header, last_line=row.line)
            columns[: len(units)] = (replace(c, unit=c.unit or unit) for c, unit in zip(columns, units, strict=False))
    # The rows of a long file are read twice, as holding them all would double its memory.
    held = list(_body(text, header)) if len(text) <= _LONGEST_HELD else None
    reader = _RowReader(header, columns, hints)
    reader.learn_conventions(held or _body(text, header), samples)
    results = list(filter(None, map(reader.read, held or _body(text, header))))
    results, on_names = without_seeds_in_names(results)
    results, on_outcomes = with_incidental_outcomes(results)
    results = reader.with_telling_remarks(results)
    return results, [*reader.notices(), *on_names, *on_outcomes, *rows_said_again(results)]


def _body(text: str, header: Header) -> Iterator[DelimitedRow]:
    """The rows below the header, less its repeats in files that were joined together."""
    names = [heading.casefold() for heading in header.headings]
    first = names.index("method")
    for row in rows_below(text, header):
        may_repeat = len(row.cells) > first and row.cells[first].strip().casefold() == "method"
        if not (may_repeat and [heading.casefold() for heading in headings_in(row.cells)] == names):
            yield row


class _UnfitRowError(Exception):
    """The row gives no result, for the reason in the message."""


class _RowReader:
    """Reads the rows of one file. Equal cells are read once and share their records, which keeps it small."""

    def __init__(self, header: Header, columns: list[Column], hints: Hints) -> None:
        self._header, self._columns = header, columns
        self._names = [column.name for column in columns]
        self._supplied_benchmark, self._supplied_metric = hints.benchmark or "", hints.metric or ""
        self._width = max(index for index, name in enumerate(self._names) if name) + 1
        places: dict[str, int] = {}
        named = [(at, each.name) for at, each in enumerate(columns) if each.holds in (Holds.OWN, Holds.SETTING)]
        self._repeated = [(index, first) for index, name in named if (first := places.setdefault(name, index)) != index]
        self._places = places
        self._setting_places = [at for at in places.values() if columns[at].holds is Holds.SETTING]
        # A column that the file lacks is read from the empty cell that ends each row.
        own = {name: at for name, at in places.items() if columns[at].holds is Holds.OWN}
        self._own_cells = itemgetter(*(own.get(name, -1) for name in OWN))
        self._setting_cells = itemgetter(*self._setting_places, -1)
        self._state_place = next(iter(self._holding(Holds.STATE)), -1)
        self._remark_places, self._statistic_places = self._holding(Holds.REMARK), self._holding(Holds.STATISTIC)
        self._unit = columns[own["value"]].unit
        heading = header.headings[own["value"]]
        # Ids rest on the written metric, and that of a mean has always ended in its heading.
        self._after_metric = "" if heading.casefold() == "value" else f" {heading}"
        self._notices: list[Notice] = []
        self._missing: list[int] = []
        self._states: dict[int, str] = {}
        self._remarks: dict[str, str] = {}
        self._unnamed: dict[int, int] = {}
        self._unnamed_columns = self._holding(Holds.NOTHING)
        # pandas writes its index first, and NaN as an empty cell.
        self._is_from_pandas = columns[0].holds is Holds.NOTHING
        self._has_lost_header = False
        self._text = cache(squeeze)
        self._method, self._benchmark = cache(MethodRecord), cache(BenchmarkRecord)
        self._metric, self._report = cache(_metric), cache(_report)
        self._settings, self._date = cache(self._settings_of), cache(self._date_of)
        self._setting = cache(self._setting_of)
        self._given, self._state = cache(_given), cache(run_state)
        self._sample_size, self._runs = cache(sample_size_in), cache(runs_in)
        self._value = lru_cache(_NUMBERS_SHARED)(self._value_of)

    def _holding(self, holds: Holds) -> list[int]:
        return [at for at, column in enumerate(self._columns) if column.holds is holds]

    def learn_conventions(self, rows: Iterable[DelimitedRow], samples: list[list[str]]) -> None:
        """The decimal mark belongs to the file, and the order of day and month to a whole column."""
        seen: dict[str, set[str]] = {"value": set(), "stderr": set(), "sd": set(), "date": set()}
        notes = [(seen[name].add, self._places[name]) for name in seen if name in self._places]
        for row in rows:
            if len(row.cells) >= self._width:
                for note, index in notes:
                    note(row.cells[index].strip())
        self._day_first = day_comes_first(map(spelled_out, seen.pop("date")))
        figures = [*seen.values(), *(samples[at] for at in self._statistic_places)]
        self._marks = DecimalMarks(figures, (samples[at] for at in self._setting_places), self._header.delimiter)
        self._setting_readers = {at: self._marks.setting_reader(samples[at]) for at in self._setting_places}
        self._value_mark = self._marks.of(seen["value"])
        self._notices += self._marks.notices(seen["value"], self._header.line)
        self._stderr, self._sd = (self._spread_reader(name, self._marks.of(seen[name])) for name in ("stderr", "sd"))

    @staticmethod
    def _spread_reader(name: str, mark: DecimalMark | None) -> Callable[[str], tuple[Decimal | None, Fault]]:
        return lru_cache(_NUMBERS_SHARED)(lambda text: spread_in(text, name, mark))

    def read(self, row: DelimitedRow) -> ResultRecord | None:
        try:
            return self._result(self._cells(row), row.line)
        except _UnfitRowError as unfit:
            self._notices.append(refusal(str(unfit), f"line {row.line}"))
            return None

    def with_telling_remarks(self, results: list[ResultRecord]) -> list[ResultRecord]:
        """Rows that differ in nothing but a remark may be variants, so it describes them, and they are not averaged."""
        alike: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for at, each in enumerate(results if self._remarks else ()):
            alike[each.method, each.benchmark, each.metric, each.split, each.settings, each.report].append(at)
        for places in alike.values():
            remarks = {at: self._remarks.get(results[at].locator) for at in places}
            for at, remark in remarks.items() if len(set(remarks.values())) > 1 else ():
                if remark:
                    results[at] = replace(results[at], settings=(*results[at].settings, ("details", remark)))
        return results

    def notices(self) -> list[Notice]:
        unread = [self._unread(index, line) for index, line in self._unnamed.items()]
        return [*unread, *self._notices, *unfinished_runs(self._states), *missing_values(self._missing)]

    def _unread(self, index: int, line: int) -> Notice:
        if name := self._names[index]:
            return Notice(f"the column {quoted(name)} numbers the rows and is not read", f"line {line}")
        # The first columns without a name are the row indexes that pandas and R write.
        is_index = all(column.holds is Holds.NOTHING for column in self._columns[:index])
        return Notice(f"column {index + 1} has no name and is not read", f"line {line}", refused=not is_index)

    def _cells(self, row: DelimitedRow) -> list[str]:
        """With an empty cell after the last."""
        if row.fault:
            raise _UnfitRowError(row.fault)
        cells = list(map(self._text, row.cells))
        if self._has_lost_header or not _METRIC_HEADINGS.isdisjoint(cells):
            self._check_header_holds(cells)
        if len(cells) != self._width and (fault := misfit(cells, self._width, len(self._names))):
            raise _UnfitRowError(fault)
        for index in self._unnamed_columns:
            if index >= len(cells):
                break
            if cells[index]:
                self._unnamed.setdefault(index, row.line)
        if self._repeated:
            self._merge(cells)
        cells.append("")
        return cells

    def _check_header_holds(self, cells: list[str]) -> None:
        """Below a second header in another order, every cell would stand under the wrong name."""
        if self._has_lost_header or set(REQUIRED) <= set(map(str.casefold, cells)):
            self._has_lost_header = True
            raise _UnfitRowError("the columns differ from those of the first header; put these rows in another file")

    def _merge(self, cells: list[str]) -> None:
        """Columns of one name count as one, as long as they do not disagree."""
        for index, first in self._repeated:
            earlier, cell = cells[first], cells[index]
            if cell and earlier and earlier != cell:
                held = f"{quoted(earlier)} and {quoted(cell)}"
                raise _UnfitRowError(f"two columns are named '{self._names[index]}' and hold {held}; rename one")
            cells[first] = earlier or cell

    def _result(self, cells: list[str], line: int) -> ResultRecord | None:
        own = self._own_cells(cells)
        method, benchmark, metric, value, split, unit, direction, stderr, count, date, paper, sd, runs = own
        benchmark, metric = benchmark or self._supplied_benchmark, metric or self._supplied_metric
        if not (method and benchmark and metric):
            lacking = (name for name, cell in zip(REQUIRED, (method, benchmark, metric), strict=False) if not cell)
            raise _UnfitRowError(f"the row has no {' and no '.join(lacking)}")
        settings = self._settings(self._setting_cells(cells))
        if state := self._state(cells[self._state_place]):
            self._states[line], settings = state, (*settings, ("run_state", state))
        number = self._value(value)
        if number is None and (is_missing(value) or (not value and (state or self._is_from_pandas))):
            self._missing.append(line)
            return None
        locator = f"line {line}"
        metric_record = self._metric(metric, direction, unit or self._unit, number.unit if number else None)
        spread, spread_fault = self._stderr(stderr)
        deviation, deviation_fault = self._sd(sd)
        sample_size, count_fault = self._sample_size(count)
        repeats, repeats_fault = self._runs(runs)
        day, date_fault = self._date(date)
        if spread_fault or deviation_fault or count_fault or repeats_fault or date_fault:
            faults = filter(None, (spread_fault, deviation_fault, count_fault, repeats_fault, date_fault))
            self._notices += (refusal(f"{fault}; the result is kept without it", locator) for fault in faults)
        if number and spread is None and not spread_fault and number.spread != deviation:
            spread = number.spread
        if self._statistic_places and number and spread is None and deviation is None and repeats is None:
            figures = [(self._names[at], cells[at]) for at in self._statistic_places]
            spread = error_from_interval(number.value, figures, self._value_mark)
        return ResultRecord(
            self._method(method),
            self._benchmark(benchmark),
            metric_record,
            number.value if number else None,
            Written(method, benchmark, metric + self._after_metric, value),
            locator,
            split=self._given(split),
            settings=settings,
            report=self._report(paper),
            stderr=spread,
            sample_size=sample_size,
            date=day,
            mark=number.mark if number else None,
            note=self._note(cells, locator) if self._remark_places or self._statistic_places else None,
            sd=deviation,
            runs=repeats,
        )

    def _note(self, cells: list[str], locator: str) -> str | None:
        remarks = [cells[at] for at in self._remark_places if _given(cells[at])]
        if remarks:
            self._remarks[locator] = "; ".join(remarks)
        figures = [f"{self._names[at]}: {cells[at]}" for at in self._statistic_places if _given(cells[at])]
        return "; ".join(remarks + figures) or None

    def _value_of(self, text: str) -> Number | None:
        number = read_quantity(text, self._value_mark)
        if number is None and (doubt := ambiguity(text, self._value_mark)):
            raise _UnfitRowError(f"the value {doubt}")
        return number

    def _settings_of(self, cells: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
        return tuple(self._setting(at, cell) for at, cell in zip(self._setting_places, cells, strict=False) if cell)

    def _setting_of(self, at: int, cell: str) -> tuple[str, str]:
        return self._names[at], self._setting_readers[at](cell)

    def _date_of(self, text: str) -> tuple[str | None, Fault]:
        date = read_date(spelled_out(text), self._day_first)
        is_unclear = date is None and _given(text)
        return date, f"the date {quoted(text)} is unclear (write it as YYYY-MM-DD)" if is_unclear else None


def _given(text: str) -> str | None:
    return text if text and not is_missing(text) else None


def _metric(name: str, direction_cell: str, unit_cell: str, unit_of_value: str | None) -> MetricRecord:
    direction, unit = _given(direction_cell), _given(unit_cell)
    stated = direction_named(direction) if direction else None
    if direction and stated is None and direction.casefold() != "unknown":
        raise _UnfitRowError(f"the direction {quoted(direction)} is unclear; write 'higher' or 'lower'")
    if unit and unit_of_value and unit_named(unit) != unit_named(unit_of_value):
        raise _UnfitRowError(f"the value is given in {unit_of_value}, but its unit is {quoted(unit)}")
    return MetricRecord(name, stated, unit or unit_of_value)


def _report(paper: str) -> ReportRecord:
    return ReportRecord(paper=paper_named(paper) if _given(paper) else None)
