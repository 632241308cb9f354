"""What the harnesses' names for tasks, metrics, settings and models mean."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from kg.extract.fields import digest
from kg.names import metric_name
from kg.names.benchmarks import implied_metric
from kg.names.registry import Row, rows, spellings_of, words_of
from kg.names.spelling import compact
from kg.read.document import Document
from kg.records import Direction, Notice

_MMLU_SUBJECT = re.compile(r"(?:hendrycksTest|mmlu)[-_:]([a-z_]+)")

_HUB_CACHE = re.compile(r"models--([\w.-]{1,96}?)--([\w.-]{1,96})/snapshots/[0-9a-f]{7,40}/?$")
_HUB_ID = re.compile(r"(?:(\w[\w.-]*)/)?\w[^/\\]*")


def listed(role: str) -> tuple[str, ...]:
    return spellings_of(role, "harness_words")


def is_listed(role: str, text: str) -> bool:
    return compact(text) in words_of(role, "harness_words")


def is_label(label: str, kind: str, harness: str) -> bool:
    """Whether a key or heading among a harness's scores is that of a count, a spread or the like."""
    return any(fnmatchcase(label, pattern) for pattern in listed(f"{harness} label of {kind}"))


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


@dataclass(frozen=True, slots=True)
class _HarnessTask:
    benchmark: str
    variant: str | None = None
    """The harness's name, where it has several ways to run the benchmark."""
    accuracy: str | None = None
    """The metric that the task calls accuracy."""


@cache
def _tasks() -> dict[str, Row]:
    return {compact(row["task"]): row for row in rows("harness_tasks")}


def task_named(text: str, harness: str = "") -> _HarnessTask:
    """A part, such as a subject of MMLU, is a benchmark of its own, so that it is never pooled with the whole."""
    if row := _tasks().get(compact(f"{harness} {text}")) or _tasks().get(compact(text)):
        variant = row["task"].rpartition(": ")[2] if row["variant"] else None
        return _HarnessTask(row["benchmark"], variant, row["accuracy"] or None)
    if found := _MMLU_SUBJECT.fullmatch(text):
        return _HarnessTask(f"MMLU {found[1].replace('_', ' ')}")
    return _HarnessTask(text)


def measure_named(task: str, metric: str) -> tuple[str, str]:
    """The benchmark and the metric, since a task can report a part of its benchmark as a metric."""
    if row := _tasks().get(compact(f"{task},{metric}")):
        return row["benchmark"], row["accuracy"]
    meaning = task_named(task)
    return meaning.benchmark, meaning.accuracy if meaning.accuracy and metric == "acc" else metric


def is_proportion(metric: str) -> bool:
    if facts := metric_name(metric).facts:
        return facts.dimension == "Proportion"
    return any(is_listed("fraction", word) for word in re.split(r"[\W_]+", metric))


def own_unit(metric: str) -> str | None:
    """A harness keeps a task's metric on one scale, even where nobody knows which. That is no paper's percentage."""
    if is_listed("plain number", metric):
        return "unitless"
    named = metric_name(metric)
    has_other = named.stated_unit or (
        named.facts and (named.facts.unit or named.facts.dimension not in (None, "Number"))
    )
    return None if has_other or is_proportion(metric) else "unitless"


def score_direction(metric: str, benchmark: str) -> Direction | None:
    """A harness's bare `score` runs as the benchmark's usual metric does."""
    usual = implied_metric(benchmark) if metric == "score" else None
    facts = metric_name(usual).facts if usual else None
    return facts.direction if facts else None


def _is_generic(path: str) -> bool:
    """As `./output/checkpoint-500`, which is another model on every machine."""
    return all(is_listed("any folder", word) for word in words_in(path))


def _is_folder(text: str) -> bool:
    found = _HUB_ID.fullmatch(text)
    return not found or bool(found[1] and words_in(found[1]) and _is_generic(found[1]))


def method_for(written: str, document: Document) -> tuple[str, list[Notice]]:
    """The method for a run's model, with a notice where it is kept apart since its name does not identify it."""
    if found := _HUB_CACHE.search(written):
        return f"{found[1]}/{found[2]}", []
    if _is_generic(written):
        method = f"{written or 'Unnamed model'} (run {digest(document.content)})"
        cause = f"'{written}' could be any model" if written else "the run does not name its model"
    elif _is_folder(written):
        method, cause = f"{written.rstrip('/')} (local)", "the model is a local folder"
    else:
        return written, []
    return method, [Notice(f"{cause}, so it is kept apart as '{method}'; `kg merge` can say which model it is")]
