"""Papers with Code's evaluation tables: tasks hold data sets, which hold rows from many papers."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from kg.extract.cells import Number, read_number
from kg.extract.dates import read_date
from kg.extract.fields import entries_in, mapping, metric_and_split, text_of, texts_of
from kg.extract.json_stream import entries_of, first_entry
from kg.extract.notices import CappedLog, quoted
from kg.extract.paper_ids import cited
from kg.extract.tables.values import is_blank, values_in
from kg.extract.tables.words import mentioned_setting
from kg.names import setting_key
from kg.names.spelling import CACHE_SIZE
from kg.read.document import Document
from kg.read.inline import plain
from kg.records import BenchmarkRecord, Extraction, MethodRecord, MetricRecord, ReportRecord, ResultRecord, Written

_Pairs = tuple[tuple[str, str], ...]

_SHOTS = re.compile(
    r"(?<![\w.-])(\d{1,3}|zero|one|two|three|five|ten)[- ]?shots?\b|\bfew[- ]shot, ?k ?= ?(\d{1,3})\b", re.I
)
_SIZES = ("parameters", "active_parameters", "trainable_parameters", "flops", "size")


def recognises(document: Document) -> bool:
    task = first_entry(document, lone_mark='"sota"')
    return {"task", "datasets", "subtasks"} <= task.keys() or ("sota" not in task and _holds_table(task))


def _holds_table(node: object) -> bool:
    fields = mapping(node)
    children = (fields.get(key) for key in ("datasets", "subdatasets", "subtasks"))
    return "sota" in fields or any(any(map(_holds_table, each)) for each in children if isinstance(each, list))


def extract(document: Document) -> Extraction:
    tables = _Tables()
    for place, task in entries_of(document, tables.log, rows_key="rows"):
        tables.read_task(task, place)
    return Extraction(results=tuple(tables.results), notices=tables.log.notices())


@dataclass(frozen=True, slots=True)
class _Board:
    benchmark: BenchmarkRecord
    written: str
    settings: _Pairs
    place: str


@dataclass
class _Tables:
    log: CappedLog = field(default_factory=CappedLog)
    results: list[ResultRecord] = field(default_factory=list)
    _seen: set[bytes] = field(default_factory=set)

    def read_task(self, task: dict[str, Any], place: str) -> None:
        for path, dataset in entries_in(task.get("datasets"), f"{place}.datasets", self.log):
            self._read_dataset(dataset, path, text_of(task.get("task")), ())
        for path, subtask in entries_in(task.get("subtasks"), f"{place}.subtasks", self.log):
            self.read_task(subtask, path)

    def _read_dataset(self, dataset: dict[str, Any], place: str, task: str | None, parents: tuple[str, ...]) -> None:
        name = plain(text_of(dataset.get("subdataset")) or text_of(dataset.get("dataset")) or "").strip("_: ")
        if not name:
            self.log.refuse("the data set has no name", place)
            return
        names = (*parents, name)
        sota = dataset.get("sota")
        if sota and not isinstance(sota, dict):
            self.log.refuse("the table has no rows", f"{place}.sota")
        rows = entries_in(mapping(sota).get("rows"), f"{place}.sota.rows", self.log)
        if rows and self._is_repeat(task, names, sota):
            self.log.count("tables that are listed again under another parent task, and read once", place)
        else:
            board = _board(names, task, place)
            for path, row in rows:
                self._read_row(row, path, board)
        for path, part in entries_in(dataset.get("subdatasets"), f"{place}.subdatasets", self.log):
            self._read_dataset(part, path, task, names)

    def _is_repeat(self, *table: object) -> bool:
        digest = hashlib.blake2b(ascii(table).encode(), digest_size=16).digest()
        is_repeat = digest in self._seen
        self._seen.add(digest)
        return is_repeat

    def _read_row(self, row: dict[str, Any], place: str, board: _Board) -> None:
        cells = row.get("metrics")
        if not isinstance(cells, dict):
            self.log.refuse("the row has no metrics", place)
            return
        written_method = text_of(row.get("model_name")) or ""
        name, shots = without_shots(plain(written_method))
        if not name:
            self.log.count("rows that name no model and give no result", place)
            return
        method = MethodRecord(name, code_urls=texts_of(row.get("code_links"), "url"))
        paper = cited(text_of(row.get("paper_title")), text_of(row.get("paper_url")))
        report = ReportRecord(paper=paper, from_collection=True) if paper else None
        date = read_date(text_of(row.get("paper_date")) or "")
        settings = (*board.settings, *shots, *_details(row, cells))
        for column, cell in cells.items():
            path = f"{place}.metrics.{column}"
            if _size_key(column) or not (found := self._number(column, cell, path)):
                continue
            number, remark = found
            metric, split, own_settings = _column(column, number.unit)
            if remark:
                own_settings = (*own_settings, ("notes", remark))
            self.results.append(
                ResultRecord(
                    method,
                    board.benchmark,
                    metric,
                    number.value,
                    Written(written_method, board.written, column, str(cell)),
                    path,
                    split=split,
                    settings=tuple(dict((*settings, *own_settings)).items()) if own_settings else settings,
                    report=report,
                    stderr=number.spread,
                    date=date,
                    mark=number.mark,
                    table=board.place,
                )
            )

    def _number(self, column: str, cell: object, place: str) -> tuple[Number, str | None] | None:
        text = plain(text_of(cell) or "")
        if isinstance(cell, dict | list) or not column.strip():
            self.log.refuse("a metric's name and one number should stand here", place)
        elif is_blank(text):
            self.log.count("values that are missing and give no result", place)
        elif not any(map(str.isdigit, text)):
            self.log.count("values that are text and give no result", place)
        elif found := _one_number(text, isinstance(cell, int | Decimal)):
            return found
        else:
            self.log.refuse(f"{quoted(text)} is not one number", place)
        return None


def _one_number(text: str, is_json_number: bool) -> tuple[Number, str | None] | None:
    """The number, and the remark in brackets after it. A plus sign after it is a footnote mark."""
    if number := read_number(text, "." if is_json_number else None):
        return number, None
    if text.endswith("+") and (number := read_number(text[:-1])):
        return replace(number, mark="+"), None
    values = values_in(text)
    return (values[0].number, values[0].remark) if len(values) == 1 and values[0] else None


def _board(names: tuple[str, ...], task: str | None, place: str) -> _Board:
    """One data set serves many tasks, so the task is a setting. A part such as TREC-6 of TREC names itself."""
    name, *parts = names
    if parts and parts[0].startswith(name):
        name, *parts = parts
    settings = (("task", task), ("subset", ", ".join(parts)))
    kept = tuple((key, value) for key, value in settings if value)
    return _Board(BenchmarkRecord(name, task), " / ".join(names), kept, place)


def without_shots(name: str) -> tuple[str, _Pairs]:
    """The number of shots in a name such as "LLaMA 65B (5-shot)". Only a bracket of its own leaves the name."""
    found = list(_SHOTS.finditer(name))
    if len(found) != 1:
        return name, ()
    count = found[0][2] or f"{found[0][1]}-shot"
    return " ".join(name.replace(f"({found[0][0]})", " ").split()) or name, (("shots", count),)


@lru_cache(CACHE_SIZE)
def _column(column: str, unit: str | None) -> tuple[MetricRecord, str | None, _Pairs]:
    name, shots = without_shots(plain(column) or column)
    name, split = metric_and_split(name)
    return MetricRecord(name, unit=unit), split, shots


@lru_cache(CACHE_SIZE)
def _size_key(column: str) -> str | None:
    """The setting that a column such as "Number of params" holds in place of a metric."""
    key = setting_key(column) or mentioned_setting(column)
    return key if key in _SIZES else None


def _details(row: dict[str, Any], cells: dict[str, Any]) -> _Pairs:
    details = {}
    for column, cell in cells.items():
        if (key := _size_key(column)) and (text := text_of(cell)) and any(map(str.isdigit, text)):
            unit = re.search(r"\(([KMBG])\)|\b([GM])(?i:FLOP|MAC)", column)
            details[key] = text + (unit[1] or unit[2]) if unit and text[-1].isdigit() else text
    if isinstance(extra_data := row.get("uses_additional_data"), bool):
        details["extra_data"] = "true" if extra_data else "false"
    return tuple(details.items())
