"""What one header or row label says: a benchmark, a metric, a split, settings, and words that are none of these."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from kg.extract.tables.conditions import Settings, take_settings, take_split
from kg.extract.tables.words import BRACKETS, is_a, listed, mentions, tidy, unbracketed
from kg.names import benchmark_name, method_name, metric_name, unit_named
from kg.names.directions import take_direction
from kg.names.metrics import is_metric
from kg.names.spelling import CACHE_SIZE
from kg.records import Direction, Role

LONGEST_LABEL = 120
_BOUNDARY = re.compile(r"[\s_/:,-]+")
_GLUED_SPLIT = re.compile(r"(?<=AP)\^?(val|test)_?")
_SPLIT_AS_SUBSCRIPT = re.compile(r"(.+?\w)(val|test|dev|testmini)")
GLUED_METRIC = re.compile(r"[A-Z][A-Za-z]*[a-z](?=Acc(?:uracy)?$|F1$|Err(?:or)?$)")
_SHORT = 3


@dataclass(frozen=True, slots=True)
class Label:
    written: str
    core: str = ""
    """What is left without the split, the settings, the direction and the unit."""
    benchmark: str | None = None
    metric: str | None = None
    rest: str | None = None
    split: str | None = None
    settings: Settings = ()
    direction: Direction | None = None
    unit: str | None = None
    is_doubtful: bool = False
    """Its metric could as well be a subtask or a data set, as "Distance" and "MR" could."""

    @property
    def names_measure(self) -> bool:
        return bool(self.benchmark or self.metric or self.direction)

    @property
    def is_surely_measure(self) -> bool:
        """Unlike "AR", which may be a class, and "DS (weighted loss)", which is a method."""
        has_metric = self.metric is not None and not self.is_doubtful
        is_of_split = self.split or mentions("training", self.rest or "")
        is_everyday = self.rest is not None and is_a("everyday metric", self.metric or "") and not is_of_split
        return bool(self.direction or (self.benchmark and not self.rest) or (has_metric and not is_everyday))


def is_benchmark(text: str) -> bool:
    """A registered one. An everyday word such as "Math" counts only in the registry's spelling."""
    named = benchmark_name(text)
    if not named.is_registered or named.split == "full" or text.startswith(("w.", "w/")):
        return False
    spelling = named.name.spelling
    return not is_a("everyday benchmark", spelling) or spelling == named.name.preferred or spelling.isupper()


def is_registered(role: Role, name: str) -> bool:
    return is_benchmark(name) if role is Role.BENCHMARK else is_metric(name)


def is_assignment(text: str) -> bool:
    return re.fullmatch(r"\w{1,8} ?= ?[0-9.]+\w?%?", text) is not None


def is_proper_name(text: str) -> bool:
    """Spelt as no ordinary word is: "ASQA", "WebNLG", "Set14"."""
    words = [word for word in re.split(r"[\s/()]+", text) if len(word) > _SHORT and not mentions("no benchmark", word)]
    return any(re.search(r"[a-z][A-Z]|[A-Z]{2}|[A-Z][a-z]+-?[0-9]|[A-Z]-[A-Z][a-z]", word) for word in words)


@lru_cache(CACHE_SIZE)
def looks_like_method(text: str) -> bool:
    if len(text) > LONGEST_LABEL or read_label(text).benchmark:
        return False
    return mentions("model family", text) or method_name(text).parameters is not None


@lru_cache(CACHE_SIZE)
def may_be_method(text: str) -> bool:
    """Also by fainter signs: a name that ends as "BioBERT" does, or a party such as "This repo"."""
    if len(text) > LONGEST_LABEL or read_label(text).benchmark:
        return False
    has_ending = any(word[1:].endswith(listed("model ending")) for word in _BOUNDARY.split(unbracketed(text)))
    return has_ending or is_a("party", text) or looks_like_method(text)


@lru_cache(CACHE_SIZE)
def read_label(written: str) -> Label:
    written = " ".join(written.split())
    if len(written) > LONGEST_LABEL:
        return Label(written, written, rest=written)
    text, direction = take_direction(written.replace("（", " (").replace("）", ")"))
    if BRACKETS.fullmatch(text):
        text = text[1:-1]
    if (glued := _SPLIT_AS_SUBSCRIPT.fullmatch(text)) and is_benchmark(glued[1]) and not is_benchmark(text):
        text = f"{glued[1]} {glued[2]}"
    text, settings = take_settings(_GLUED_SPLIT.sub(r" \1 ", text).rstrip("*†‡§¶ "))
    label = Label(written, settings=settings, direction=direction)
    if text and not is_benchmark(text) and not is_metric(text):
        text, split = take_split(text)
        label = replace(label, split=split)
    text, unit = (text, None) if is_metric(text) else _take_unit(text)
    if not text or (is_a("plain value", text) and not BRACKETS.search(text)):
        return replace(label, unit=unit)
    label = replace(label, core=text)
    benchmark, metric, rest = _divide(text)
    if metric is None and benchmark is None and _tells_direction(text, unit):
        return replace(label, metric=text, unit=unit, is_doubtful=not (unit or direction))
    is_doubtful = metric is not None and not direction and _could_be_other(metric) and not rest and not benchmark
    return replace(label, benchmark=benchmark, metric=metric, rest=rest, unit=unit, is_doubtful=is_doubtful)


def _take_unit(text: str) -> tuple[str, str | None]:
    for found in BRACKETS.finditer(text):
        is_unit = metric_name(f"{unbracketed(text) or 'time'} ({found[1]})").stated_unit and unit_named(found[1])
        if is_unit and not is_metric(found[1]):
            return tidy(text[: found.start()] + text[found.end() :]), found[1]
    return ("", text) if text in ("%", "ms") else (text, None)


def _tells_direction(text: str, unit: str | None) -> bool:
    is_physical = unit is not None and unit != "%"
    return is_physical or metric_name(text).likely_direction is not None or is_a("time", text)


def _could_be_other(metric: str) -> bool:
    facts = metric_name(metric).facts
    return (
        len(metric) <= _SHORT
        and metric.isalpha()
        and (facts is None or facts.direction is None or (len(metric) < _SHORT and metric not in ("EM", "AP")))
    )


def _divide(text: str) -> tuple[str | None, str | None, str | None]:
    """The benchmark, the metric and the rest."""
    if is_benchmark(text) and not (is_metric(text) and metric_name(text).name.preferred == text):
        return text, None, None
    if is_metric(text) or GLUED_METRIC.match(text):
        return None, text, None
    if (inner := BRACKETS.search(text)) and not is_benchmark(inner[1]):
        outer = unbracketed(text)
        if is_a("plain value", outer):
            return None, inner[1], None
        if (
            is_metric(outer)
            and not _starts_with_benchmark(inner[1])
            and not is_metric(inner[1])
            and not _could_be_other(outer)
        ):
            return None, outer, None if mentions("spread", inner[1]) else inner[1]
        if _starts_with_benchmark(outer) and metric_name(inner[1]).likely_direction:
            return outer, inner[1], None
    for other, metric in _metric_candidates(text):
        if (
            other
            and is_metric(metric)
            and not (
                is_a("everyday metric", metric) and _starts_with_benchmark(text) and not _starts_with_benchmark(other)
            )
        ):
            other = re.sub(r"^(?:on|for) ", "", other)
            if is_a("plain value", other):
                return None, metric, None
            return (other, metric, None) if _starts_with_benchmark(other) else (None, metric, other)
    if _starts_with_benchmark(text):
        return text, None, None
    inner = next((found for found in BRACKETS.findall(text) if is_benchmark(found)), None)
    if inner:
        return inner, None, None if is_a("plain value", text) else unbracketed(text) or None
    return None, None, text


def _metric_candidates(text: str) -> list[tuple[str, str]]:
    """Each way to part the text into other words and a metric: in brackets, at the end, or before a benchmark."""
    ways = [
        (tidy(text[: found.start()] + " " + text[found.end() :]), tidy(found[1])) for found in BRACKETS.finditer(text)
    ]
    cuts = [
        cut for cut in _BOUNDARY.finditer(text) if text.count("(", 0, cut.start()) == text.count(")", 0, cut.start())
    ]
    ways += [
        (text[: cut.start()], text[cut.end() :])
        for cut in cuts
        if cut[0] != "-" or len(text) - cut.end() > 2 or text.endswith("F1")
    ]
    before = [(text[cut.end() :].strip("()"), text[: cut.start()]) for cut in reversed(cuts)]
    return ways + [way for way in before if _starts_with_benchmark(re.sub(r"^(?:on|for) ", "", way[0]))]


def _starts_with_benchmark(text: str) -> bool:
    starts = [text[: cut.start()] for cut in re.finditer(r"[\s_/:(-]+", text)][:4]
    return is_benchmark(text) or any(start and is_benchmark(start) for start in starts)


def alternatives(text: str, count: int) -> list[str] | None:
    """The labels of a cell's several values: "SQuAD (EM/F1)" is "SQuAD (EM)" and "SQuAD (F1)"."""
    text = " ".join(text.split())
    for found in BRACKETS.finditer(text):
        parts = re.split(r" ?[/|] ?" if re.search("[/|]", found[1]) else ", ?", found[1])
        if len(parts) == count and not unit_named(found[1]):
            return [f"{text[: found.start()]}({part}){text[found.end() :]}" for part in _with_stem(parts)]
    parts = re.split(r" ?(?<!\bw)[/|] ?", text)
    if len(parts) != count or not all(part and part.count("(") == part.count(")") for part in parts):
        return None
    return _with_stem(parts)


def _with_stem(parts: list[str]) -> list[str]:
    """What stands before the first alternative may belong to all: "ROUGE-1/2/L", "SQuAD EM/F1"."""
    name, _, first = parts[0].rpartition(" ")
    if name and all(re.fullmatch(r"(?i)(?:test|dev)-\w+", part) for part in (first, *parts[1:])):
        return [parts[0], *(f"{name} {part}" for part in parts[1:])]
    stem = re.fullmatch(r"(.*[-@ ])[^-@ ]+", parts[0])
    is_shared = stem and not any(re.search("[-@ ]", part) for part in parts[1:])
    if (
        stem
        and is_shared
        and (stem[1].endswith((" ", "@")) or all(len(part) <= _SHORT and not is_metric(part) for part in parts[1:]))
    ):
        return [parts[0], *(stem[1] + part for part in parts[1:])]
    return parts
