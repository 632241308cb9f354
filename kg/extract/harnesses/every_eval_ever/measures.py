"""The benchmark and the metric of a result, which older records name only in prose."""

import re
from dataclasses import dataclass

from kg.extract.harnesses.fields import Fields, mapping, name, number, spelled
from kg.extract.harnesses.vocabulary import is_listed, task_named, words_in
from kg.names import benchmark_name, metric_name, unit_named
from kg.names.spelling import compact
from kg.records import Direction, MetricRecord

_CONVERTED_FROM_INSPECT = re.compile(r"(\S+) on (?:\S+/)?(\S+) for scorer \S+")
_LONGEST_METRIC_IN_WORDS = 4
_UNNAMED = "score"


@dataclass(frozen=True, slots=True)
class Subject:
    benchmark: str
    metric: str
    variant: str | None = None


def _is_metric(text: str) -> bool:
    return bool(text) and metric_name(text).facts is not None


def _stated_metric(config: Fields) -> str:
    """`pass@k` with its `k`."""
    stated = name(config.get("metric_name")) or name(config.get("metric_id"))
    cut_off = spelled(mapping(config, "metric_parameters").get("k"))
    return re.sub(r"(?:@|_at_)[kK]$", lambda _: f"@{cut_off}", stated) if cut_off else stated


def _described_metric(description: str, title: str) -> str:
    """From "F1 on NarrativeQA", "accuracy" or "Chat accuracy - includes …". Longer prose names none for sure."""
    before, on, after = description.partition(" on ")
    if on and compact(after) == compact(title):
        return before
    opening = before.partition(" - ")[0]
    own = [word for word in opening.split() if word not in title.split()]
    if len(own) <= _LONGEST_METRIC_IN_WORDS and _is_metric(short := " ".join(own).removeprefix("Overall ")):
        return short
    return opening if _is_metric(opening) else ""


def _only(text: str, *roles: str) -> bool:
    return all(any(is_listed(role, word) for role in roles) for word in words_in(text))


def _benchmark(title: str, dataset: str, source: str) -> str:
    """A part is named after its whole: "Chat" in RewardBench is "RewardBench Chat"."""
    if not dataset or compact(dataset) == compact(title):
        if not (source and _only(title, "the whole", "a part of anything")):
            return title
        dataset = source
    whole = task_named(dataset).benchmark
    if not title or (_only(title, "the whole") and not any(map(str.isdigit, title))):
        return whole
    title = title.removeprefix(f"{dataset} - ")
    start, bracket, end = title.rpartition(" (")
    if bracket and end.isascii() and end[:-1].isalpha() and _only(end, "the whole"):
        title = start
    return title if _stands_alone(title, whole) else f"{whole} {title}"


def _stands_alone(title: str, whole: str) -> bool:
    """It names its whole already, or is a known benchmark on a board of several. "Math" is not "MATH"."""
    if compact(title).startswith(compact(whole)) or title.split()[:1] == whole.split()[:1]:
        return True
    known = benchmark_name(whole)
    return benchmark_name(title).name.preferred == title and not (known.is_registered or known.version)


def subject_of(entry: Fields, dataset: str, source: str) -> Subject | None:
    config = mapping(entry, "metric_config")
    title, metric = name(entry.get("evaluation_name")), _stated_metric(config)
    if not (title or dataset):
        return None
    description = name(config.get("evaluation_description"))
    start, dash, end = title.rpartition(" - ")
    if metric == title and not _is_metric(metric):
        metric = name(config.get("metric_kind")) or metric
    if dataset and not metric and is_listed("names results by scorer", source) and len(description.split()) == 1:
        return Subject(task_named(dataset).benchmark, description, title)
    if found := _CONVERTED_FROM_INSPECT.fullmatch(title):
        title, dataset, metric = found[2], "", metric or found[1]
    elif dash and (compact(end) == compact(metric) or (not metric and (not dataset or _is_metric(end)))):
        title, metric = start, end
    elif (_is_metric(title) or compact(title) == compact(metric)) and not benchmark_name(title).is_registered:
        whole = dataset if dataset and compact(dataset) != compact(title) else source
        title, dataset, metric = whole or title, "", metric or title
    elif metric and title == dataset:
        dataset = source = ""
    metric = metric or _described_metric(description, title) or _UNNAMED
    task = task_named(_benchmark(title, dataset, source))
    return Subject(task.benchmark, task.accuracy if task.accuracy and metric == "acc" else metric, task.variant)


def _unit(metric: str, config: Fields) -> str | None:
    stated = name(config.get("metric_unit"))
    if stated.lower() == "proportion":
        return "fraction"
    if stated and unit_named(stated):
        return stated
    facts = metric_name(metric).facts
    dimension = facts.dimension if facts else None
    lowest, highest = number(config.get("min_score")), number(config.get("max_score"))
    if lowest == 0 and highest == 1 and dimension in (None, "Proportion"):
        return "fraction"
    if lowest == 0 and highest == 100 and dimension == "Proportion":
        return "percent"
    return stated or None


def metric_record(metric: str, config: Fields) -> MetricRecord:
    is_lower = config.get("lower_is_better")
    return MetricRecord(
        metric,
        direction=(Direction.LOWER if is_lower else Direction.HIGHER) if isinstance(is_lower, bool) else None,
        unit=_unit(metric, config),
        definition=name(config.get("evaluation_description")) or None,
        minimum=number(config.get("min_score")),
        maximum=number(config.get("max_score")),
    )
