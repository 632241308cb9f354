"""What the harnesses' names for tasks, metrics and settings mean."""

import re
from dataclasses import dataclass
from functools import cache

from kg.extract.harnesses.fields import Fields, Settings, settings_of
from kg.names import metric_name, setting_key
from kg.names.registry import Row, items, rows
from kg.names.spelling import compact

_MMLU_SUBJECT = re.compile(r"(?:hendrycksTest|mmlu)[-_:]([a-z_]+)")


@cache
def listed(role: str) -> tuple[str, ...]:
    return tuple(word for row in rows("harness_words") if row["role"] == role for word in items(row["words"]))


@cache
def _keys(role: str) -> frozenset[str]:
    return frozenset(map(compact, listed(role)))


def is_listed(role: str, text: str) -> bool:
    return compact(text) in _keys(role)


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


@dataclass(frozen=True, slots=True)
class Task:
    benchmark: str
    variant: str | None = None
    """The harness's name, where it has several ways to run the benchmark."""
    accuracy: str | None = None
    """The metric that the task calls accuracy."""


@cache
def _tasks() -> dict[str, Row]:
    return {compact(row["task"]): row for row in rows("harness_tasks")}


def task_named(text: str) -> Task:
    """A part, such as a subject of MMLU, is a benchmark of its own, so that it is never pooled with the whole."""
    if row := _tasks().get(compact(text)):
        return Task(row["benchmark"], row["task"] if row["variant"] else None, row["accuracy"] or None)
    if found := _MMLU_SUBJECT.fullmatch(text):
        return Task(f"MMLU {found[1].replace('_', ' ')}")
    return Task(text)


def is_proportion(metric: str) -> bool:
    if facts := metric_name(metric).facts:
        return facts.dimension == "Proportion"
    return any(is_listed("fraction", word) for word in re.split(r"[\W_]+", metric))


def without_bookkeeping(values: Fields) -> Settings:
    """Under the registry's keys where it has them. Any other name stays, since it may change a score."""
    return {
        setting_key(key) or key: text
        for key, text in settings_of(values).items()
        if setting_key(key) or not any(is_listed("bookkeeping", word) for word in words_in(key))
    }
