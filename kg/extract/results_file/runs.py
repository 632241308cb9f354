"""The results in a table of runs: one for each run and each column of measurements."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kg.errors import UnrecognisedDocumentError
from kg.extract.cells import ambiguity, is_missing, read_quantity
from kg.extract.dates import day_comes_first, read_date, spelled_out
from kg.extract.notices import listed, missing_values, on_lines, refusal, unfinished_runs
from kg.extract.results_file.figures import DecimalMarks, error_from_interval, runs_in, spread_in
from kg.extract.results_file.run_columns import Part, layout_of
from kg.extract.results_file.run_metrics import Measure, measures_in
from kg.extract.results_file.run_names import seed_in, stems_of, variants_of, without_seed
from kg.extract.results_file.run_settings import RunSettings, Settings
from kg.extract.results_file.run_table import RunColumn, RunTable
from kg.extract.results_file.words import has_a, is_a, run_state
from kg.names.benchmarks import OWN_SCORE, usual_metric
from kg.records import (
    BenchmarkRecord,
    Doubt,
    Hints,
    MethodRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    Role,
    Written,
)

_UNNAMED_METHOD = "Our model"
"""Like "Ours", it belongs to its file."""
_NO_BENCHMARK = Doubt("Nothing names the benchmark.", Role.BENCHMARK, is_unnamed=True)
_AS_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")


def read_runs(table: RunTable, hints: Hints) -> tuple[list[ResultRecord], list[Notice]]:
    if not table.lines:
        return [], table.notices
    reader = _RunReader(table, hints)
    results = [result for row in range(len(table.lines)) for result in reader.results(row)]
    return results, reader.notices()


class _RunReader:
    def __init__(self, table: RunTable, hints: Hints) -> None:
        self._table, self._hints = table, hints
        self._layout = layout = layout_of(table)
        measured = layout.columns[Part.RESULT]
        if not measured:
            cause = "no column of these runs is known to hold a metric; end the heading of one in (result)"
            raise UnrecognisedDocumentError(cause, f"line {table.header.line}")
        rows = range(len(table.lines))
        figures = [*measured, *(column for each in measured for _, column in layout.statistics.get(each, ()))]
        others = (column.filled for column in layout.columns[Part.SETTING])
        marks = DecimalMarks((column.filled for column in figures), others, table.header.delimiter)
        self._marks = {column: marks.of(column.filled) for column in figures}
        self._measures = dict(zip(measured, measures_in([column.name for column in measured]), strict=True))
        self._names = [layout.cell(Part.NAME, row) for row in rows]
        self._seeds = [layout.cell(Part.SEED, row) or seed_in(self._names[row]) for row in rows]
        self._stems = stems_of(self._names, self._seeds)
        self._states = [run_state(layout.cell(Part.STATE, row)) for row in rows]
        self._starts = [spelled_out(layout.cell(Part.START, row)) for row in rows]
        self._day_first = day_comes_first(self._starts)
        self._groups = next((each for each in layout.columns[Part.LABEL] if each.name.casefold() == "group"), None)
        self._has_groups = self._groups is not None and len(set(self._groups.filled)) > 1
        self._methods = list(map(self._method, rows))
        self._settings = RunSettings(table, layout, marks)
        self._tell_apart()
        self._notices = [
            *table.notices,
            *marks.notices((c for each in measured for c in each.filled), table.header.line),
        ]
        self._missing: list[int] = []
        self._empty: list[int] = []
        self._lacks_benchmark = False

    def _method(self, row: int) -> str:
        if named := self._layout.cell(Part.METHOD, row):
            return without_seed(named) or named
        group = self._groups.cells[row] if self._groups and self._groups.has(row) else ""
        stem = self._stems[row]
        return ((group or stem) if self._has_groups else (stem or group)) or _UNNAMED_METHOD

    def _tell_apart(self) -> None:
        layout, alike = self._layout, defaultdict(list)
        for row, method in enumerate(self._methods):
            if not self._states[row] and any(column.has(row) for column in self._measures):
                alike[method, *(layout.cell(p, row) for p in (Part.BENCHMARK, Part.SPLIT, Part.METRIC))].append(row)
        is_log = len({(name, layout.cell(Part.ID, row)) for row, name in enumerate(self._names)}) < len(self._names)
        # The tracker's own `_step` differs between repeats, and counts only where a run has several rows.
        labels = [column for column in layout.columns[Part.LABEL] if is_log or not column.name.startswith("_")]
        numbering = [*layout.columns[Part.SEED], *layout.columns[Part.REPEAT]]
        seeds = [(seed, *(column.cells[row] for column in numbering)) for row, seed in enumerate(self._seeds)]
        # Numbered names are repeats of a named method. Where nothing names one, nothing says that they are.
        names = [
            stem.rstrip("0123456789-_ #") if method != _UNNAMED_METHOD or any(seed) else name
            for name, stem, method, seed in zip(self._names, self._stems, self._methods, seeds, strict=True)
        ]
        variants = variants_of(self._stems)
        for rows in alike.values():
            self._settings.keep_variants_apart(rows, variants)
            self._settings.tell_apart(rows, seeds, [*labels, RunColumn("name", "name", names)])
            self._settings.keep_short_runs_apart(rows)

    def results(self, row: int) -> Iterator[ResultRecord]:
        line = self._table.lines[row]
        if line in self._table.unread_lines:
            return
        if not any(column.cells[row] for column in self._measures):
            self._empty.append(line)
        of_run = self._of_run(row)
        settings = {is_speed: (*self._settings.of(row, is_speed), *of_run) for is_speed in (False, True)}
        date = read_date(self._starts[row], self._day_first)
        for column, measure in self._measures.items():
            if is_missing(column.cells[row]):
                self._missing.append(line)
            elif column.cells[row] and (result := self._result(row, column, measure)):
                yield replace(result, settings=settings[has_a("speed word", result.metric.name)], date=date)

    def _of_run(self, row: int) -> Settings:
        seeds = [column for column in self._layout.columns[Part.SEED] if column.has(row)]
        others = [*seeds[1:], *(column for column in self._layout.columns[Part.REPEAT] if column.has(row))]
        pairs = (
            ("seed", self._seeds[row]),
            *((f"{column.name} (incidental)", column.cells[row]) for column in others),
            ("run", self._names[row] or self._layout.cell(Part.ID, row)),
            ("run_state", self._states[row]),
        )
        return tuple((key, value) for key, value in pairs if value)

    def _result(self, row: int, column: RunColumn, measure: Measure) -> ResultRecord | None:
        layout, text, locator = self._layout, column.cells[row], f"line {self._table.lines[row]}"
        number = read_quantity(text, self._marks[column])
        if number is None and (doubt := ambiguity(text, self._marks[column])):
            self._notices.append(refusal(f"the value {doubt}", locator))
            return None
        named = measure.benchmark or layout.cell(Part.BENCHMARK, row) or self._hints.benchmark
        self._lacks_benchmark = self._lacks_benchmark or not named
        benchmark, metric, written_metric = named or self._stand_in(), measure.metric, column.heading
        if is_a("value", metric) and (in_row := layout.cell(Part.METRIC, row) or self._hints.metric):
            metric = written_metric = in_row
        elif not metric or (metric == "value" and self._table.header.is_grouped):
            metric = self._hints.metric or usual_metric(benchmark) or OWN_SCORE
            written_metric = column.heading.removeprefix(benchmark).strip() or metric
        method = self._methods[row]
        result = ResultRecord(
            MethodRecord(method),
            BenchmarkRecord(benchmark),
            MetricRecord(metric, unit=(number and number.unit) or column.unit),
            number.value if number else None,
            Written(method, named or "", written_metric, text),
            locator,
            split=measure.split or layout.cell(Part.SPLIT, row) or None,
            report=ReportRecord(),
            stderr=number.spread if number else None,
            note=layout.cell(Part.REMARK, row) or None,
            doubts=self._table.doubts + (() if named else (_NO_BENCHMARK,)),
        )
        for role, beside in layout.statistics.get(column, ()):
            result = self._with_statistic(result, role, beside, row) if beside.has(row) else result
        if number and result.stderr is None and result.sd is None and result.runs is None:
            bounds = [
                (each.name, each.cells[row]) for role, each in layout.statistics.get(column, ()) if role == "bound"
            ]
            result = (
                replace(result, stderr=error_from_interval(number.value, bounds, self._marks[column]))
                if bounds
                else result
            )
        return result

    def _with_statistic(self, result: ResultRecord, role: str, column: RunColumn, row: int) -> ResultRecord:
        text, fault = column.cells[row], None
        if role == "runs":
            runs, fault = runs_in(text)
            result = replace(result, runs=runs)
        elif role in ("sd", "stderr"):
            spread, fault = spread_in(text, role, self._marks[column])
            result = replace(result, sd=spread) if role == "sd" else replace(result, stderr=spread)
        else:
            result = replace(result, note="; ".join(filter(None, (result.note, f"{column.heading}: {text}"))))
        if fault:
            self._notices.append(refusal(f"{fault}; the result is kept without it", result.locator))
        return result

    def _stand_in(self) -> str:
        """From the headings and the last row, since a tracker puts new runs on top."""
        text = "\n".join(f"{column.heading}={column.cells[-1]}" for column in self._table.columns[:20])
        return f"Untitled runs ({hashlib.sha256(text.encode(errors='replace')).hexdigest()[:6].translate(_AS_LETTERS)})"

    def notices(self) -> list[Notice]:
        lines, at_header = self._table.lines, f"line {self._table.header.line}"
        notices = [*self._notices, *self._settings.notices(), *self._on_methods()]
        if unread := [column.heading for column in self._layout.columns[Part.BOOKKEEPING] if column.heading]:
            notices.append(Notice(f"these columns are bookkeeping and are not read: {listed(unread)}", at_header))
        if self._lacks_benchmark:
            message = "nothing names the benchmark of these runs: they are kept under a name of their own file"
            notices.append(Notice(f"{message}; --benchmark supplies it", at_header, unnamed=Role.BENCHMARK))
        if self._empty:
            notices.append(
                Notice(f"a run without any metric gives no result{on_lines(self._empty)}", f"line {self._empty[0]}")
            )
        states = {line: state for line, state in zip(lines, self._states, strict=True) if state}
        return [*notices, *unfinished_runs(states), *missing_values(self._missing)]

    def _on_methods(self) -> Iterator[Notice]:
        rows = [row for row in range(len(self._methods)) if not self._layout.cell(Part.METHOD, row)]
        if rows := [row for row in rows if any(column.has(row) for column in self._measures)]:
            names = listed(list(dict.fromkeys(self._methods[row] for row in rows)))
            message = (
                f"no column names the method of some runs, which are kept as {names}; head one 'method' to name it"
            )
            yield Notice(message, f"line {self._table.lines[rows[0]]}")
