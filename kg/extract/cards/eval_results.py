"""The files of a model repository's `.eval_results` folder, which name neither the model nor the metric."""

import re

from kg.extract.cards.datasets import name_at, read_dataset
from kg.extract.cards.metrics import UNNAMED
from kg.extract.cards.sources import model_in_source, read_origin
from kg.extract.cards.values import Account
from kg.extract.dates import read_date
from kg.extract.hub_names import model_in_folders, unnamed_model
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
    account = Account()
    entries = account.mappings(load_yaml(whole_text(document)), "")
    in_folders = model_in_folders(document.folders[:-1]) if document.folders[-1:] == (FOLDER,) else None
    model, notices = (in_folders, []) if in_folders else _model_without_folder(document, entries)
    results = [result for entry, place in entries if (result := _result(entry, place, model, document, account))]
    if results and not document.hints.metric:
        notices.append(Notice(f"the format names no metric: values are kept as '{UNNAMED}'; --metric supplies it"))
    return Extraction(
        title=f"Evaluation results of {model}",
        results=tuple(results),
        notices=(*notices, *account.notices()),
        context=(in_folders,) if in_folders else (),
    )


def _model_without_folder(document: Document, entries: list[tuple[dict[str, object], str]]) -> tuple[str, list[Notice]]:
    linked = {model for entry, _ in entries if (model := model_in_source(entry.get("source")))}
    if len(linked) == 1:
        return linked.pop(), [Notice("the model's name is taken from the address of the source")]
    name, notice = unnamed_model(document)
    return name, [notice]


def _result(
    entry: dict[str, object], place: str, model: str, document: Document, account: Account
) -> ResultRecord | None:
    dataset = read_dataset(entry.get("dataset"))
    if dataset.name is None:
        account.refuse("the entry has no dataset.id", place)
        return None
    found = account.number(entry, place)
    if found is None:
        return None
    number, text = found
    origin = read_origin(entry.get("source"), model)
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
        settings=(*dataset.settings, *origin.settings, *((("notes", notes),) if notes else ())),
        report=origin.report,
        run_by=origin.run_by,
        date=read_date(name_at(entry, "date") or ""),
        table=place,
    )
