"""The files of a model repository's `.eval_results` folder, which name neither the model nor the metric."""

import re

from kg.extract.cards.entries import (
    UNNAMED,
    card_entries,
    model_in_source,
    name_at,
    read_attribution,
    read_dataset,
    read_value,
)
from kg.extract.dates import read_date
from kg.extract.hub_names import model_in_folders, unnamed_model
from kg.extract.notices import NoticeLog
from kg.read.data import head, load_yaml, whole_text
from kg.read.document import Document
from kg.records import BenchmarkRecord, Extraction, MethodRecord, MetricRecord, Notice, ResultRecord, Written

FOLDER = ".eval_results"
_FIRST_LINE = re.compile(r"^(?!#|---)[ \t]*\S.*", re.MULTILINE)
_OPENS_ENTRY = re.compile(r" *-(?: +(?:dataset|value|date|source|notes|verifyToken):.*| *)")
_DATASET = re.compile(r"^[- ]{1,8}dataset:", re.MULTILINE)
_ID = re.compile(r"[ {]id:")
_VALUE = re.compile(r"^[- ]{1,8}value:", re.MULTILINE)


def recognises(document: Document) -> bool:
    start = head(document)
    first = _FIRST_LINE.search(start)
    if not (first and _OPENS_ENTRY.fullmatch(first[0]) and _DATASET.search(start) and _ID.search(start)):
        return False
    return bool(_VALUE.search(start)) or document.folders[-1:] == (FOLDER,)


def extract(document: Document) -> Extraction:
    log = NoticeLog()
    entries = card_entries(load_yaml(whole_text(document)), "", log)
    in_folders = model_in_folders(document.folders[:-1]) if document.folders[-1:] == (FOLDER,) else None
    model, notices = (in_folders, []) if in_folders else _model_without_folder(document, entries)
    results = [result for place, entry in entries if (result := _result(entry, place, model, document, log))]
    if results and not document.hints.metric:
        notices.append(Notice(f"the format names no metric: values are kept as '{UNNAMED}'; --metric supplies it"))
    return Extraction(
        title=f"Evaluation results of {model}",
        results=tuple(results),
        notices=(*notices, *log.notices()),
        context=(in_folders,) if in_folders else (),
    )


def _model_without_folder(document: Document, entries: list[tuple[str, dict[str, object]]]) -> tuple[str, list[Notice]]:
    linked = {model for _, entry in entries if (model := model_in_source(entry.get("source")))}
    if len(linked) == 1:
        return linked.pop(), [Notice("the model's name is taken from the address of the source")]
    name, notice = unnamed_model(document)
    return name, [notice]


def _result(
    entry: dict[str, object], place: str, model: str, document: Document, log: NoticeLog
) -> ResultRecord | None:
    dataset = read_dataset(entry.get("dataset"))
    if dataset.name is None:
        log.refuse("the entry has no dataset.id", place)
        return None
    found = read_value(entry, place, log)
    if found is None:
        return None
    number, text = found
    attribution = read_attribution(entry.get("source"), model)
    metric = document.hints.metric or UNNAMED
    task, notes = name_at(entry.get("dataset"), "task_id"), name_at(entry, "notes")
    written = f"{dataset.written} ({task})" if task and task != dataset.written else dataset.written
    return ResultRecord(
        MethodRecord(model),
        BenchmarkRecord(dataset.name),
        MetricRecord(metric, unit=number.unit),
        number.value,
        Written(model, written, metric, text),
        place,
        split=dataset.split,
        settings=(*dataset.settings, *attribution.settings, *((("notes", notes),) if notes else ())),
        report=attribution.report,
        run_by=attribution.run_by,
        date=read_date(name_at(entry, "date") or ""),
        table=place,
    )
