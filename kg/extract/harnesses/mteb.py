"""MTEB's result files: one model on one task, in the layouts before and since `scores`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from kg.errors import DocumentError
from kg.extract.cells import is_missing, read_number
from kg.extract.fields import mapping, spelled, text_at
from kg.extract.harnesses.secrets import public_part, public_words
from kg.extract.hub_names import has_role, is_revision, model_in_folders, unnamed_model
from kg.extract.mteb_scores import Score, ScoreContext, is_score, results_of
from kg.extract.notices import NoticeLog, quoted
from kg.names.benchmarks import known_split
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.records import Extraction, MethodRecord, Notice, ReportRecord, ResultRecord

_NEWEST_RELEASE = 2
_OWN_KEY = re.compile(r'"(?:mteb_dataset_name|mteb_version|hf_subset)"\s*:')
_MAIN_SCORE = re.compile(r'"main_score"\s*:\s*[-0-9]')
_FIRST_KEY = re.compile(r'\s*\{\s*"([^"]{1,80})"\s*:')
_OLD_TIME = re.compile(r'"evaluation_time"\s*:\s*[0-9]')
_TOP_KEYS = ("dataset_revision", "task_name", "mteb_dataset_name", "mteb_version", "scores", "evaluation_time")
_LARGEST_SCORE = Decimal("1e100")

_COMPANION = "model_meta.json"


def recognises(document: Document) -> bool:
    """The earliest files hold nothing but splits, each with its `evaluation_time`."""
    start = head(document)
    first = _FIRST_KEY.match(start)
    if first is None:
        return False
    if known_split(first[1]):
        return bool(_OWN_KEY.search(start) or _OLD_TIME.search(start) or _MAIN_SCORE.search(start))
    if first[1] in _TOP_KEYS:
        return bool(_OWN_KEY.search(start) or _MAIN_SCORE.search(start))
    return bool(_OWN_KEY.search(start)) and _names_a_task(document)


def extract(document: Document) -> Extraction:
    data = load_json(whole_text(document))
    log = NoticeLog()
    model = _model_of(document, data, log)
    stated_task = text_at(data, "task_name") or text_at(data, "mteb_dataset_name")
    task = stated_task or document.hints.benchmark or document.name.removesuffix(".gz").removesuffix(".json")
    release = text_at(data, "mteb_version")
    shared = ScoreContext(
        method=model.method,
        written_method=model.method.name,
        task=task,
        written_task=task,
        unit="fraction",
        split=None,
        subset=None,
        revision=text_at(data, "dataset_revision"),
        report=ReportRecord(f"mteb {release}" if release else "mteb"),
        model_revision=model.revision,
    )
    log.listed += _newer_release(release)
    reader = _SplitReader(log)
    for split, content, place in _splits(data):
        reader.read_split(replace(shared, split=split), content, place)
    reader.settle_scale()
    no_score = [] if reader.results else [Notice("the file holds no score")]
    return Extraction(
        title=f"{model.method.name} on {task}",
        results=tuple(reader.results),
        notices=(*log.notices(), *no_score),
        context=(*model.context, *([] if stated_task else [task])),
    )


def _names_a_task(document: Document) -> bool:
    """Other files quote MTEB's keys further down."""
    try:
        data = load_json(whole_text(document))
    except DocumentError:
        return True
    return "mteb_dataset_name" in data or ("task_name" in data and "scores" in data)


@dataclass(slots=True)
class _SplitReader:
    log: NoticeLog
    results: list[ResultRecord] = field(default_factory=list)

    def read_split(self, shared: ScoreContext, content: object, place: str) -> None:
        if isinstance(content, list):
            for index, entry in enumerate(content):
                self._read_subset(shared, entry, f"{place}[{index}]")
        elif isinstance(content, dict):
            subsets = {key: each for key, each in content.items() if _is_subset(key, each)}
            self._read_subset(shared, {key: each for key, each in content.items() if key not in subsets}, place)
            for subset, entry in subsets.items():
                self._read_subset(replace(shared, subset=subset), entry, f"{place}.{subset}")
        else:
            self.log.refuse("a split should hold scores, and does not", place)

    def settle_scale(self) -> None:
        """Some files were rebuilt from a card's percentages. A stray value above 1 stays out of range."""
        sizes = [
            abs(each.value or Decimal()) for each in self.results if each.metric.unit and "nauc" not in each.metric.name
        ]
        above = sum(size > 1 for size in sizes)
        if above * 2 > len(sizes):
            unit = "percent" if above > 1 else None
            self.results = [
                replace(each, metric=replace(each.metric, unit=unit)) if each.metric.unit else each
                for each in self.results
            ]
            reading = "they are read as percentages" if unit else "the unit is not known"
            self.log.listed.append(Notice(f"the scores are not on MTEB's scale of 0 to 1: {reading}"))

    def _read_subset(self, shared: ScoreContext, entry: object, place: str) -> None:
        if not isinstance(entry, dict):
            self.log.refuse("the entry is not a mapping of metrics to scores", place)
            return
        shared = replace(shared, subset=text_at(entry, "hf_subset") or shared.subset)
        scores = (self._score(key, value, f"{place}.{key}") for key, value in _flattened(entry) if is_score(key))
        self.results += results_of(shared, [score for score in scores if score])

    def _score(self, key: str, value: object, place: str) -> Score | None:
        # Lists hold repeated experiments, or a correlation with its p-value.
        if isinstance(value, list):
            return None
        text = "null" if value is None else str(value)
        if is_missing(text):
            self.log.count("scores that are missing give no result", place)
        elif isinstance(value, Decimal) and value.is_finite() and value.copy_abs() < _LARGEST_SCORE and key.strip():
            return Score(key, value, text, place)
        elif key.strip() and (number := read_number(text)) and not number.unit:
            return Score(key, number.value, text, place)
        else:
            self.log.refuse(f"{quoted(text)} is not the score of a metric", place)
        return None


def _is_subset(key: str, content: object) -> bool:
    return isinstance(content, dict) and not has_role(key, "similarity") and is_score(key)


def _flattened(entry: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in entry.items():
        if isinstance(value, dict) and is_score(key):
            yield from ((f"{key}.{inner}", each) for inner, each in value.items())
        else:
            yield key, value


def _splits(data: dict[str, Any]) -> Iterator[tuple[str, object, str]]:
    if "scores" not in data:
        yield from (
            (key, each, key)
            for key, each in data.items()
            if known_split(key) or (isinstance(each, dict) and "evaluation_time" in each) or _has_subsets(each)
        )
    elif isinstance(data["scores"], dict):
        yield from ((key, each, f"scores.{key}") for key, each in data["scores"].items())
    else:
        raise DocumentError("the scores are not a mapping of splits", "scores")


def _has_subsets(content: object) -> bool:
    return isinstance(content, dict) and any(
        isinstance(each, dict) and "main_score" in each for each in (content, *content.values())
    )


def _newer_release(release: str | None) -> list[Notice]:
    major = re.match(r"[0-9]{1,4}", release or "")
    if major and int(major[0]) > _NEWEST_RELEASE:
        return [Notice(f"mteb {release} is newer than {_NEWEST_RELEASE}.x: read as far as it can be", "mteb_version")]
    return []


@dataclass(frozen=True, slots=True)
class _EmbeddingModel:
    method: MethodRecord
    revision: str | None
    context: tuple[str, ...]


def _experiment_in(folders: tuple[str, ...]) -> tuple[tuple[str, ...], str]:
    """Parts `MODEL/REVISION` from `experiments/NAME`."""
    if len(folders) > 2 and folders[-2] == "experiments" and is_revision(folders[-3]):
        return folders[:-2], "__".join(filter(None, map(public_words, folders[-1].split("__"))))
    return folders, ""


def _experiment_name(arguments: dict[str, Any]) -> str:
    """In the words of the experiment's folder, so that it is one model with and without its `model_meta.json`."""
    public = mapping(public_part(arguments))
    return spelled({key: str(each) if isinstance(each, bool | None) else each for key, each in public.items()})


def _model_of(document: Document, data: object, log: NoticeLog) -> _EmbeddingModel:
    """A result file seldom names its model itself."""
    try:
        meta = load_json(document.decode(document.consult(_COMPANION) or b"{}", _COMPANION) or "")
    except DocumentError as error:
        meta = None
        log.listed.append(Notice(f"{_COMPANION} is not used: {error}"))
    folders, experiment = _experiment_in(document.folders)
    nearest = folders[-1] if folders else ""
    in_folder = nearest if is_revision(nearest) else None
    revision = text_at(meta, "revision")
    context = [in_folder] if in_folder and not revision else []
    name = text_at(meta, "name") or text_at(data, "model_name")
    if name is None or has_role(name, "no model"):
        name = model_in_folders(folders)
        context += [name] if name else []
        if name and not in_folder:
            log.listed.append(Notice(f"the model's name {quoted(name)} is taken from the folder"))
    if name is None:
        name, notice = unnamed_model(document)
        log.listed.append(notice)
    base = text_at(meta, "adapted_from")
    stated = mapping(meta, "experiment_kwargs")
    if variant := _experiment_name(stated) if stated else experiment:
        name, base = f"{name} ({variant})", name
        context += [] if stated else [experiment]
    method = MethodRecord(name, derived_from=(base,) if base else ())
    return _EmbeddingModel(method, revision or in_folder, tuple(context))
