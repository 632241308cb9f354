"""The parts of a result in a model card or in `.eval_results`: its data set, metric, source and value."""

import re
from dataclasses import dataclass

from kg.extract.cells import Number, ambiguity, is_missing, read_quantity
from kg.extract.fields import only_mappings, text_at
from kg.extract.hub_names import has_role
from kg.extract.notices import NoticeLog, quoted
from kg.extract.paper_ids import paper_named
from kg.names import benchmark_name, metric_name, plain_key, setting_key
from kg.names.benchmarks import known_split
from kg.names.registry import items, rows
from kg.records import MetricRecord, ReportRecord, RunBy

_Pairs = tuple[tuple[str, str], ...]

_LONGEST_NAME = 500
_SHOTS = re.compile(r"[(\[]?(?<![\w.])([0-9]{1,3}|zero|one)[-_ ]?shots?\b[)\]]?", re.IGNORECASE)
_BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)")
_PAIR = re.compile(r"(\w{1,40}) ?[:=] ?([^,]+)")

UNNAMED = "score"
_SPLIT_FIRST = re.compile(r"(?P<split>[A-Za-z]+)[ _](?P<rest>.+)")
_SPLIT_LAST = re.compile(r"(?P<rest>.+?)[ _]\(?(?P<split>[A-Za-z]+)\)?")

_OWN_REPORT = ReportRecord("model card")
_MODEL_PAGE = re.compile(r"https?://(?:huggingface\.co|hf\.co)/(?!datasets/|spaces/|papers/|blog/)([\w.-]+/[\w.-]+)")
_QUERY = re.compile(r"[?&](?:query|search)=([\w.-]+)(?:/|%2F)([\w.-]+)")


@dataclass(frozen=True, slots=True)
class CardDataset:
    name: str | None
    written: str
    split: str | None
    settings: _Pairs


def name_at(block: object, key: str) -> str | None:
    """Cards fill required fields with "unknown"."""
    text = text_at(block, key)
    return " ".join(text.split())[:_LONGEST_NAME] if text and text.casefold() != "unknown" else None


def _take_shots(name: str) -> tuple[str, str | None]:
    found = _SHOTS.search(name)
    if found is None:
        return name, None
    rest = f"{name[: found.start()]} {name[found.end() :]}".strip(" ,-")
    if rest.count("(") != rest.count(")"):
        rest = rest.replace("(", " ").replace(")", " ")
    return " ".join(rest.split()) or name, found[1]


def arguments(block: object) -> dict[str, str]:
    """`args` is a mapping, text such as "config: hi, split: test", or just the configuration's name."""
    given = block.get("args") if isinstance(block, dict) else None
    if isinstance(given, dict):
        return {key: text for key in given if (text := name_at(given, key))}
    text = name_at(block, "args")
    return (dict(_PAIR.findall(text)) or {"config": text}) if text else {}


def as_settings(given: dict[str, str]) -> _Pairs:
    """An argument of unknown meaning keeps results apart, but two cards that share it share no protocol."""
    keys = {key: None if key == "config" else setting_key(key) for key in given}
    others = ", ".join(f"{key}={value}" for key, value in sorted(given.items()) if not keys[key])
    known = tuple((known, given[key]) for key, known in keys.items() if known)
    return (*known, ("notes", others)) if others else known


def read_dataset(block: object) -> CardDataset:
    block = {"name": block} if isinstance(block, str) else block
    hub_id = name_at(block, "type") or name_at(block, "id") or ""
    written = name_at(block, "name") or hub_id
    name, shots = _take_shots(written)
    given = arguments(block)
    in_arguments, split_in_arguments = given.pop("config", None), given.pop("split", None)
    config = name_at(block, "config") or name_at(block, "task_id") or in_arguments
    if config and (task := name_at(block, "task_id")) and task != config:
        given["task"] = task
    given = {key: value for key, value in given.items() if (setting_key(key), value) != ("language", config)}
    name, split, subset = _place_config(name, hub_id, name_at(block, "split") or split_in_arguments, config)
    settings = dict(as_settings(given))
    stated = {"shots": settings.get("shots") or shots, "subset": subset, "revision": name_at(block, "revision")}
    settings |= {key: value for key, value in stated.items() if value}
    return CardDataset(name or None, written, split, tuple(settings.items()))


def _place_config(name: str, hub_id: str, split: str | None, config: str | None) -> tuple[str, str | None, str | None]:
    """The name, the split and the subset. A configuration may be any of the three, or add nothing."""
    short = hub_id.rpartition("/")[2]
    bracketed = _BRACKETED.fullmatch(name)
    if bracketed and split and not config and known_split(f"{split}-{bracketed[2]}"):
        config = bracketed[2]
    if not config:
        return name, split, None
    if bracketed and plain_key(bracketed[2]) == plain_key(config):
        name = bracketed[1]
    if config == split:
        return name, split, None
    if name.endswith(f" {config}") and _is_listed(bare := name.removesuffix(f" {config}")) and config.isalpha():
        name = name if _is_listed(name) else bare
    if plain_key(config) in (plain_key(name), plain_key(hub_id), plain_key(short)):
        return name, split, None
    if benchmark_name(config).is_registered and (has_role(short, "suite") or has_role(name, "suite")):
        return config, split, None
    stem = short or name
    for whole in (f"{stem} {config}", config):
        if plain_key(whole).startswith(plain_key(stem)) and _is_listed(whole):
            return whole, split, None
    if split and (joined := known_split(f"{split}-{config}")):
        return name, joined, None
    return name, split, None if has_role(config, "whole data set") else config


def _is_listed(name: str) -> bool:
    """Under this very name, and not as a version or split of another."""
    named = benchmark_name(name)
    return named.is_registered and not named.version and not named.split


@dataclass(frozen=True, slots=True)
class CardMetric:
    """What one entry of `metrics` measures. Its `type` and `name` each tell a part."""

    metric: MetricRecord
    written: str
    split: str | None = None
    shots: str | None = None
    benchmark: str | None = None
    """Set where the card puts a benchmark in the metric's place."""


def read_measure(entry: object) -> CardMetric | None:
    written = name_at(entry, "name") or name_at(entry, "type")
    if written is None:
        return None
    name, shots = _take_shots(written)
    kind, shots_in_kind = _take_shots(name_at(entry, "type") or name)
    name, split = _take_split(name)
    kind, split_in_kind = _take_split(kind)
    shots, split = shots or shots_in_kind, split or split_in_kind
    if _is_benchmark(name, kind, shots):
        return CardMetric(MetricRecord(kind if metric_name(kind).facts else UNNAMED), written, split, shots, name)
    return CardMetric(_metric(name, kind), written, split, shots)


def _take_split(name: str) -> tuple[str, str | None]:
    """As in "Test WER" and "accuracy (dev)"."""
    if not metric_name(name).facts:
        for pattern in (_SPLIT_FIRST, _SPLIT_LAST):
            if (found := pattern.fullmatch(name)) and (split := known_split(found["split"])) and split != "full":
                return found["rest"], split
    return name, None


def _is_benchmark(name: str, kind: str, shots: str | None) -> bool:
    named = metric_name(name)
    if named.facts:
        return False
    return benchmark_name(name).is_registered or (shots is not None and name == kind and not named.likely_direction)


def _metric(name: str, kind: str) -> MetricRecord:
    """The name is the finer of the two: `rouge` stands for ROUGE-1 and ROUGE-L alike."""
    by_name, by_kind = metric_name(name), metric_name(kind)
    if by_kind.facts is None:
        return MetricRecord(name)
    if _spells_out(name, kind):
        return MetricRecord(kind)
    directions = {by_name.likely_direction, by_kind.facts.direction or by_kind.likely_direction} - {None}
    return MetricRecord(name, measured_as=None if by_name.facts or len(directions) > 1 else kind)


def _spells_out(name: str, kind: str) -> bool:
    """As "normalized accuracy" does `acc_norm`."""
    long, short = (sorted(re.findall(r"[^\W_]+", text.casefold())) for text in (name, kind))
    return len(long) == len(short) > 1 and all(
        word == start or (start.isalpha() and word.isalpha() and word.startswith(start))
        for word, start in zip(long, short, strict=True)
    )


@dataclass(frozen=True, slots=True)
class Attribution:
    """Whose number it is: the card's own, or one copied from the place that `source` names."""

    report: ReportRecord | None = _OWN_REPORT
    run_by: RunBy | None = None
    settings: _Pairs = ()
    label: str = ""
    prints_percentages: bool = False


def model_in_source(source: object) -> str | None:
    """The hub id in the address of a model's page, or of its row on a leaderboard."""
    url = name_at(source, "url") or ""
    found = _MODEL_PAGE.match(url) or _QUERY.search(url)
    return "/".join(found.groups()) if found else None


def read_attribution(source: object, model: str) -> Attribution:
    name, url = name_at(source, "name") or "", name_at(source, "url") or ""
    page = _MODEL_PAGE.match(url)
    is_own_page = page and plain_key(page[1].rpartition("/")[2]) == plain_key(model.rpartition("/")[2])
    if is_own_page or (not url and plain_key(name) in (plain_key(""), plain_key(_OWN_REPORT.name))):
        return Attribution()
    for board in rows("leaderboards"):
        if any(mark in url or mark.casefold() == name.casefold() for mark in items(board["known_by"])):
            settings = (("harness", board["harness"]), ("leaderboard", board["name"]))
            return Attribution(None, RunBy.QUOTED, settings, board["name"], prints_percentages=True)
    paper = paper_named(url)
    report = ReportRecord(paper=paper, from_collection=True) if paper.arxiv_id or paper.doi else None
    return Attribution(report, RunBy.QUOTED, label=url.partition("?")[0] or name)


def card_entries(given: object, place: str, log: NoticeLog) -> list[tuple[str, dict[str, object]]]:
    """A list's entries with their places. Cards often leave out the dash before a single one."""
    if isinstance(given, dict):
        return [(place, given)]
    if isinstance(given, list):
        return list(only_mappings(given, place, log, "the entry is not a mapping"))
    if given and not _is_nothing(given):
        log.refuse("a list should stand here", place)
    return []


def read_value(entry: dict[str, object], place: str, log: NoticeLog) -> tuple[Number, str] | None:
    """The entry's number, and its text."""
    value = entry.get("value", "")
    # `evaluate` returns {"f1": 0.8}, and some cards paste that in whole.
    if isinstance(value, dict | list) and len(value) == 1:
        (value,) = value.values() if isinstance(value, dict) else value
    if not value or _is_nothing(value):
        log.count("values that are missing give no result", place)
    elif not isinstance(value, str):
        log.refuse("the value holds several entries, and should be one number", place)
    elif number := read_quantity(value.strip()):
        return number, value.strip()
    else:
        log.refuse(ambiguity(value, None) or f"the value {quoted(value)} is not a number", place)
    return None


def _is_nothing(value: object) -> bool:
    return isinstance(value, str) and (is_missing(value) or value.strip().casefold() in ("", "~", ".nan"))
