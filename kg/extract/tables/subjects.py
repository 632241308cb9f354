"""What the labels over and beside a number say was measured. Each field holds one thing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from kg.extract.tables.abbreviations import in_full, is_known_data, spelt_out, with_stem
from kg.extract.tables.data_lists import data_by_label
from kg.extract.tables.glued import bare_benchmark, split_and_part
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.labels import Label, is_assignment, is_benchmark, read_label
from kg.extract.tables.runners import take_runner_of_column
from kg.extract.tables.spreads import without_spread
from kg.extract.tables.words import BRACKETS, is_a, mentions, tidy, unbracketed, words_in
from kg.names import metric_name, setting_key
from kg.names.metrics import is_metric
from kg.names.usage import known_role, usage_key
from kg.records import Direction, Role, RunBy

_SCALE_FACTOR = re.compile(
    r"[(\[]? ?(?:[×x*·] ?(?:10+(?:\^?[-−⁻]?[0-9²³⁴⁵¹]{1,2})?|1e-?[0-9])|10\^?[-−⁻][0-9²³⁴⁵¹]) ?[)\]]?(?=[ ↑↓]*$)"
)
_MAGNIFICATION = re.compile(r"[ (,]+(?:[×x] ?[2348]|[2348] ?[×x]|[0-9.]+ ?%|\w{1,5} ?= ?[0-9.,]*[%k]?)\)?$")
_FAMILY = re.compile(r"(?i)[@-] ?(?:[kn]|iou|tiou)?(?= |$)")
_LIKELY, _UNLIKELY = 0.6, 0.2
"""Chances that the words before a metric are a benchmark."""
_CITATION = re.compile(r" ?\[[0-9, ]+\]| ?\([^()]*et al[^()]*\)")


class Tag(NamedTuple):
    """A label with its role."""

    role: Role
    text: str
    heading: str = ""
    goes_on: bool = False
    """It heads one line alone, so that the label below may be the rest of its words."""
    close_call: tuple[Role, float] | None = None
    """The role that it has if it is no subset, and the chance of that."""
    is_header: bool = False
    has_parts: bool = False
    """Its level sets several names before their metrics, as in "Age accuracy" and "Churn AUROC"."""


@dataclass(eq=False, slots=True)
class Subject:
    tags: Sequence[Tag]
    benchmark: str | None = None
    metric: str | None = None
    measured_as: str | None = None
    subsets: list[str] = field(default_factory=list)
    splits: list[str] = field(default_factory=list)
    settings: list[tuple[str, str]] = field(default_factory=list)
    direction: Direction | None = None
    unit: str | None = None
    run_by: RunBy | None = None
    """By a label such as "Reported" or "Reproduced"."""
    is_average_of_benchmarks: bool = False
    may_be: dict[Role, tuple[str, float]] = field(default_factory=dict)
    """A subset that may be the benchmark or the metric itself, with the chance of that."""

    def labelled(self, role: Role) -> str | None:
        return self.benchmark if role is Role.BENCHMARK else self.metric


def usual_direction(metric: str) -> Direction | None:
    named = metric_name(metric)
    return (named.facts.direction if named.facts else None) or named.likely_direction


def is_summary(text: str) -> bool:
    words = [word for word in words_in(unbracketed(text)) if not is_a("plain value", word)]
    return 0 < len(words) <= 2 and all(is_a("summary", word) for word in words)


def subject_of(tags: Sequence[Tag], judge: LabelJudge) -> Subject:
    subject = Subject(tags)
    metrics: list[str] = []
    wrapped = False
    for tag in (_as_spelt_out(each, judge) for each in _without_variable(tags)):
        text = without_spread(_CITATION.sub("", tag.text)) or tag.text
        text, run_by = take_runner_of_column(text)
        subject.run_by = run_by or subject.run_by
        if tag.role is Role.METRIC and (factor := _SCALE_FACTOR.search(text)) and factor.start():
            subject.settings.append(("scale_factor", factor[0].strip("()[] ")))
            text = text[: factor.start()] + text[factor.end() :]
        label = read_label(text)
        subject.direction, subject.unit = label.direction or subject.direction, label.unit or subject.unit
        subject.settings += label.settings
        subject.splits += [label.split] if label.split and tag.role not in (Role.NOTHING, Role.VARIANT) else []
        if not label.core:
            continue
        if is_assignment(label.core) and tag.role in (Role.BENCHMARK, Role.METRIC, Role.SUBSET) and not metrics:
            subject.settings.append(("table_label", label.core))
        elif (
            tag.close_call
            and not is_assignment(label.core)
            and not label.names_measure
            and not is_summary(label.core)
            and not known_role(usage_key(label.core))
        ):
            name = _without_remarks(subject, label.core, metrics) if tag.role is Role.BENCHMARK else label.core
            subject.may_be[tag.close_call[0]] = name, tag.close_call[1]
            subject.subsets.append(name)
        elif tag.role is Role.BENCHMARK:
            _take_benchmark(subject, label, metrics, wrapped)
        elif tag.role is Role.METRIC:
            _take_metric(subject, label, metrics, judge, tag.has_parts)
        elif tag.role in (Role.SUBSET, Role.SPLIT, Role.CONDITION):
            _take_part(subject, tag, label, metrics)
        wrapped = tag.role is Role.BENCHMARK and tag.goes_on
    _join_metrics(subject, list(dict.fromkeys(metrics)), judge)
    if Role.BENCHMARK in subject.may_be and split_and_part(subject.may_be[Role.BENCHMARK][0]):
        del subject.may_be[Role.BENCHMARK]
    if subject.benchmark:
        bare = bare_benchmark(in_full(subject.benchmark, Role.BENCHMARK, judge.cast))
        subject.benchmark = bare.name or None
        subject.splits += bare.splits
        subject.settings += bare.settings
    return subject


def _without_variable(tags: Sequence[Tag]) -> list[Tag]:
    """A small letter over a sweep, as "r" over "10%", is what varies and no metric."""
    return [
        tag
        for tag, below in zip_longest(tags, tags[1:])
        if not (tag.role is Role.METRIC and re.fullmatch("[a-z]", tag.text) and below and below.role is Role.CONDITION)
    ]


def _as_spelt_out(tag: Tag, judge: LabelJudge) -> Tag:
    """Initials that the document spells out as a known benchmark or metric are no close call."""
    core = read_label(tag.text).core
    if tag.role in (Role.BENCHMARK, Role.SUBSET, Role.METRIC) and (full := data_by_label(judge.cast).get(core)):
        return tag._replace(role=Role.BENCHMARK, text=tag.text.replace(core, full, 1), close_call=None)
    is_known = tag.close_call and (
        in_full(core, tag.close_call[0], judge.cast) != core
        or (tag.close_call[0] is Role.BENCHMARK and is_a("benchmark heading", tag.heading) and is_benchmark(core))
    )
    return tag._replace(role=tag.close_call[0], close_call=None) if tag.close_call and is_known else tag


def _holds_metric(label: Label) -> bool:
    return label.metric is not None and not label.is_doubtful and is_metric(label.metric)


def _is_plain(name: str) -> bool:
    return all(word.isalpha() and word[1:].islower() for word in re.split("[ -]", name)) and not is_known_data(name)


def _take_plain_words(subject: Subject, name: str, chance: float) -> None:
    """In "Short-Form WER" they may be a subset, and in "Churn AUROC" the benchmark."""
    subject.subsets.append(name)
    subject.may_be[Role.BENCHMARK] = name, chance


def _take_benchmark(subject: Subject, label: Label, metrics: list[str], wrapped: bool) -> None:
    """`wrapped` says that the label above may be the start of this one."""
    name, other = label.core, label.benchmark or label.rest
    is_apart = (
        label.benchmark
        or is_known_data(other or "")
        or not is_a("everyday metric", label.metric or "")
        or BRACKETS.search(name)
    )
    if label.metric and other and _holds_metric(label) and is_apart:
        metrics.append(label.metric)
        name = other
        if _is_plain(name) and not is_summary(name) and not subject.benchmark:
            _take_plain_words(subject, name, _LIKELY)
            return
    if is_summary(name):
        subject.is_average_of_benchmarks = subject.benchmark is None
        subject.subsets.append(name)
        return
    name, outer = _without_remarks(subject, name, metrics), subject.benchmark
    # A suite stands over its tasks, as GLUE over CoLA. The inner name is the benchmark if it is one by itself.
    if outer and (
        is_benchmark(f"{outer} {name}")
        or name.isdigit()
        or (wrapped and not is_known_data(name) and not is_known_data(outer))
    ):
        subject.benchmark = f"{outer} {name}"
    elif outer and is_known_data(outer) and not is_known_data(name):
        subject.subsets.append(name)
    else:
        subject.settings += (
            [("table_label", outer)] if outer and not is_known_data(outer) and not is_known_data(name) else []
        )
        subject.benchmark = name


def _without_remarks(subject: Subject, name: str, metrics: list[str]) -> str:
    """A benchmark's name less a factor such as "×4", and less its brackets unless they are glued on as in "PeMS(L)"."""
    if is_benchmark(name):
        return name
    if (condition := _MAGNIFICATION.search(name)) and condition.start():
        subject.settings.append(("table_label", condition[0].strip(" (),")))
        name = name[: condition.start()]
    name = _without_part(subject, name)
    inner = next(reversed(list(BRACKETS.finditer(name))), None)
    outer = tidy(f"{name[: inner.start()]} {name[inner.end() :]}") if inner else ""
    if not inner or not outer or re.fullmatch("(?:19|20)[0-9]{2}", inner[1]):
        return name
    if (
        (known_role(usage_key(inner[1])) is Role.METRIC and len(inner[1]) > 1)
        or metric_name(inner[1]).likely_direction
        or is_metric(inner[1])
    ):
        metrics.append(inner[1])
    elif len(inner[1]) < 3 and name[inner.start() - 1] != " ":
        return name
    elif is_benchmark(inner[1]) and not is_known_data(outer):
        metrics += [outer] if is_metric(outer) else []
        return inner[1]
    else:
        subject.subsets.append(inner[1])
    return outer


def _without_part(subject: Subject, name: str) -> str:
    """A known benchmark may be followed by a language, a task or a condition, which make no other benchmark of it."""
    start, _, rest = name.rpartition(" ")
    is_part = "(" not in name and any(is_a(role, rest) for role in ("language", "task name", "part of a benchmark"))
    if not is_part or is_known_data(name) or not is_known_data(start):
        return name
    subject.settings.append(("subset", rest))
    return start


def _take_metric(subject: Subject, label: Label, metrics: list[str], judge: LabelJudge, has_parts: bool) -> None:
    if is_summary(label.core) and not label.metric:
        subject.subsets.append(label.core)
    elif label.metric and label.benchmark:
        subject.benchmark = subject.benchmark or label.benchmark
        metrics.append(label.metric)
    elif (
        label.metric and label.rest and _holds_metric(label) and (role := _role_beside_metric(label, judge, has_parts))
    ):
        metrics.append(label.metric)
        if role is Role.BENCHMARK and not (has_parts and _is_plain(label.rest)) and not subject.benchmark:
            subject.benchmark = label.rest
        elif has_parts:
            _take_plain_words(subject, label.rest, _LIKELY if role is Role.BENCHMARK else _UNLIKELY)
        else:
            subject.subsets.append(label.rest)
    else:
        metrics.append(label.metric if label.metric and not label.rest else label.core)


def _role_beside_metric(label: Label, judge: LabelJudge, has_parts: bool) -> Role | None:
    """ "Car AP" is the AP of a subset. "Citation recall" is a metric, since the prose speaks of it."""
    rest = label.rest or ""
    if known_role(usage_key(label.core)) is Role.METRIC or is_a("metric qualifier", rest):
        return None
    if is_summary(rest):
        return Role.SUBSET if BRACKETS.search(label.core) else None
    chances = judge.chances(rest)
    if chances[Role.BENCHMARK] > (0.25 if has_parts else 0.6):
        return Role.BENCHMARK
    is_term = label.core.lower() in judge.cast.prose or label.core in judge.cast.prose
    is_part = has_parts or chances[Role.METRIC] + chances[Role.NOTHING] + chances[Role.METHOD] < 0.4
    return Role.SUBSET if is_part and not is_term else None


def _take_part(subject: Subject, tag: Tag, label: Label, metrics: list[str]) -> None:
    text = label.core
    if label.metric and label.rest and _holds_metric(label) and not is_a("everyday metric", label.metric):
        metrics.append(label.metric)
        text = label.rest
    if tag.role is Role.CONDITION:
        key = setting_key(unbracketed(tag.heading).strip("# "))
        is_named = tag.heading and not is_a("method heading", tag.heading)
        is_plain = not key or is_a("vague setting", key)
        subject.settings.append(
            ("table_label", f"{tag.heading}: {text}" if is_named else text) if is_plain else (key or "", text)
        )
    elif tag.role is Role.SPLIT and not label.split:
        subject.splits.append(text)
    else:
        subject.subsets.append(text)


def _join_metrics(subject: Subject, parts: list[str], judge: LabelJudge) -> None:
    """One measure has one name, however the header spreads it: "ROUGE" over "L", or "Recall@K" over "5"."""
    if not parts:
        return
    if is_metric(parts[-1]) and all(mentions("kind of metrics", each) for each in parts[:-1]):
        parts = parts[-1:]
    name = spelt_out(in_full(parts[0], Role.METRIC, judge.cast)) if len(parts) == 1 else parts[0]
    for part in parts[1:]:
        name = _joined(name, part)
    for at, (key, value) in enumerate(subject.settings):
        cut_off = value.rpartition(": ")[2]
        if key == "table_label" and _FAMILY.search(name) and re.fullmatch(r"(?i)(?:@|[kn] ?= ?)?[0-9.]+", cut_off):
            name = _joined(name, cut_off)
            del subject.settings[at]
            break
    subject.metric = name = with_stem(name, judge.cast)
    if not is_metric(name):
        cores = (read_label(name).metric, *reversed(parts), judge.cast.abbreviations.get(name))
        core = next((core for core in cores if core and is_metric(core)), None)
        subject.measured_as = (
            core
            if core and usual_direction(name) in (None if core == cores[-1] else False, usual_direction(core))
            else None
        )


def _joined(outer: str, inner: str) -> str:
    bare = tidy(re.sub(r"(?i)^(?:[kn]|t?iou) ?= ?|^@", "", inner))
    filled = _FAMILY.sub(lambda found: found[0][0] + bare, outer, count=1)
    ways = [filled] * (filled != outer) + [f"{outer} {inner}", f"{inner} {outer}", f"{outer}@{bare}"]
    if known := next((way for way in ways if is_metric(way)), None):
        return known
    if is_metric(outer) and re.fullmatch("(?i)top[- ]?[0-9]+", inner) and not re.search("(?i)acc|err", outer):
        return ways[0]
    if is_metric(outer) and len(words_in(outer)) > 1 and all(word in inner.lower() for word in words_in(outer)):
        return inner
    if is_metric(inner) and (is_metric(outer) or usage_key(outer) in usage_key(inner)) and len(inner) > 2:
        return inner if usual_direction(inner) == usual_direction(outer) or not is_metric(outer) else ways[0]
    return ways[0]
