"""The results under one model of a `model-index`."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal

from kg.extract.cards.datasets import Dataset, arguments, as_settings, name_at, read_dataset
from kg.extract.cards.metrics import Measure, read_measure
from kg.extract.cards.sources import Origin, read_origin
from kg.extract.cards.values import Account
from kg.extract.cells import Number
from kg.extract.harnesses.mteb.scores import Run, Score, is_mteb_proportion, is_score, results_of
from kg.names import metric_name, plain_key
from kg.records import BenchmarkRecord, Hints, MethodRecord, ResultRecord, Written

_MTEB_TASK = re.compile(r"MTEB (\S+)(?: \((.+)\))?")
_VERIFIED = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True, slots=True)
class _Value:
    entry: dict[str, object]
    measure: Measure
    number: Number
    text: str
    place: str

    @property
    def verified(self) -> bool | None:
        return _VERIFIED.get((name_at(self.entry, "verified") or "").casefold())


@dataclass(slots=True)
class ModelReader:
    method: MethodRecord
    written_method: str
    hints: Hints
    account: Account
    _results: list[ResultRecord] = field(default_factory=list)
    _percent_tables: set[str] = field(default_factory=set)

    def read(self, blocks: list[tuple[dict[str, object], str]]) -> list[ResultRecord]:
        for block, place in blocks:
            self._read_block(block, place)
        # A tool that prints percentages is believed once one of its values shows that nobody rescaled them.
        proven = {each.table for each in self._results if _is_proportion(each) and abs(each.value or Decimal()) > 1}
        proven &= self._percent_tables
        return [
            replace(each, metric=replace(each.metric, unit="percent"))
            if each.table in proven and _is_proportion(each) and not each.metric.unit
            else each
            for each in self._results
        ]

    def _read_block(self, block: dict[str, object], place: str) -> None:
        key = "metric" if "metric" in block and "metrics" not in block else "metrics"
        entries = self.account.mappings(block.get(key), f"{place}.{key}")
        if not entries:
            self.account.count("entries without metrics give no result", place)
        values = [value for entry, at in entries if (value := self._value(entry, at))]
        origin = read_origin(block.get("source"), self.method.name)
        dataset = read_dataset(block.get("dataset"))
        if task := _MTEB_TASK.fullmatch(dataset.written):
            self._read_mteb(task, block.get("dataset"), values, origin)
            return
        if origin.prints_percentages:
            self._percent_tables.add(origin.label)
        task_name = name_at(block.get("task"), "name") or name_at(block.get("task"), "type")
        self._results += [self._result(value, dataset, task_name, origin) for value in values]

    def _value(self, entry: dict[str, object], place: str) -> _Value | None:
        measure = read_measure(entry)
        if measure is None:
            self.account.count("values without a metric give no result", place)
        elif not _is_score(name_at(entry, "type") or measure.written):
            self.account.count("thresholds and spreads are no results", place)
        elif found := self.account.number(entry, place):
            return _Value(entry, measure, *found, place)
        return None

    def _read_mteb(self, task: re.Match[str], block: object, values: list[_Value], origin: Origin) -> None:
        run = Run(
            method=self.method,
            written_method=self.written_method,
            task=task[1],
            written_task=task[0],
            unit=None,
            split=name_at(block, "split"),
            subset=name_at(block, "config") or task[2],
            revision=name_at(block, "revision"),
            report=origin.report,
        )
        scores = [
            Score(
                name_at(each.entry, "type") or each.measure.written,
                each.number.value,
                each.text,
                each.place,
                each.verified,
            )
            for each in values
        ]
        self._percent_tables.add("MTEB")
        self._results += [replace(each, table="MTEB", run_by=origin.run_by) for each in results_of(run, scores)]

    def _result(self, value: _Value, dataset: Dataset, task: str | None, origin: Origin) -> ResultRecord:
        measure = value.measure
        if measure.benchmark and plain_key(measure.benchmark) != plain_key(dataset.name or ""):
            dataset, task = Dataset(measure.benchmark, dataset.written or measure.benchmark, None, ()), None
        name = dataset.name or self.hints.benchmark
        if name is None:
            name = f"Unnamed data set of {self.method.name}"
            self.account.count("values without a data set are kept under a name of their own", value.place)
        given = arguments(value.entry) | ({"config": config} if (config := name_at(value.entry, "config")) else {})
        shots = (("shots", measure.shots),) if measure.shots else ()
        return ResultRecord(
            self.method,
            BenchmarkRecord(name, task=task),
            replace(measure.metric, unit=value.number.unit),
            value.number.value,
            Written(self.written_method, dataset.written or name, measure.written, value.text),
            value.place,
            split=_split(dataset.split, measure.split),
            settings=(*dataset.settings, *shots, *as_settings(given), *origin.settings),
            report=origin.report,
            run_by=origin.run_by,
            mark=value.number.mark,
            verified=value.verified,
            table=origin.label,
        )


def _split(of_dataset: str | None, of_metric: str | None) -> str | None:
    """One block may hold "Dev WER" and "Test WER". The block's split wins where it is the same, or finer."""
    if of_metric and not (of_dataset or "").casefold().startswith(of_metric):
        return of_metric
    return of_dataset


def _is_score(kind: str) -> bool:
    """Outside MTEB's files a time can be a result, such as a model's inference time."""
    return is_score(kind) or kind.casefold().endswith("time")


def _is_proportion(result: ResultRecord) -> bool:
    name = result.metric.measured_as or result.metric.name
    facts = metric_name(name).facts
    return facts.dimension == "Proportion" if facts else result.table != "MTEB" or is_mteb_proportion(name)
