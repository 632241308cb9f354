"""Records of Every Eval Ever: one, an array of them, or one on each line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kg.errors import DocumentError
from kg.extract.fields import Fields, Settings, count, day, mapping, name, number, sequence, settings_of, spelled
from kg.extract.harnesses.arguments import cleaned, parse_arguments, settings_from
from kg.extract.harnesses.collector import ResultCollector, standard_error
from kg.extract.harnesses.vocabulary import is_listed, task_named, words_in
from kg.names import benchmark_name, metric_name, setting, setting_key, unit_named
from kg.names.spelling import compact
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.records import (
    BenchmarkRecord,
    Direction,
    Extraction,
    MethodRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    RunBy,
    Written,
)

_FORMAT = "Every Eval Ever"
_NEWEST_SCHEMA = (0, 3)
_RESULTS = re.compile(r'"evaluation_results"\s*:\s*\[')
_OWN_MARK = re.compile(r'"(?:schema_version|evaluation_id|evaluation_name)"\s*:\s*"')
_RETRIEVED = re.compile(r'"retrieved_timestamp"\s*:\s*["\d]')
_NEXT_RECORD = re.compile(r"\}[ \t]*\n\s*\{")
_RUN_BY = {"first_party": RunBy.AUTHORS, "third_party": RunBy.INDEPENDENT}

_CONVERTED_FROM_INSPECT = re.compile(r"(\S+) on (?:\S+/)?(\S+) for scorer \S+")
_LONGEST_METRIC_IN_WORDS = 4
_UNNAMED = "score"

_NESTED = ("generation_args", "additional_details", "agentic_eval_config", "eval_plan", "eval_limits", "sandbox")


def recognises(document: Document) -> bool:
    start = head(document)
    is_json = start.lstrip("[ \t\n").startswith("{")
    return is_json and bool(_OWN_MARK.search(start) and (_RESULTS.search(start) or _RETRIEVED.search(start)))


def extract(document: Document) -> Extraction:
    collector, titles = ResultCollector(), set()
    for place, loaded in _records(whole_text(document), collector):
        record = mapping(loaded)
        entries, method = record.get("evaluation_results"), _method(mapping(record, "model_info"))
        if not method:
            collector.refuse("the record names no model", f"{place}model_info")
            continue
        if not isinstance(entries, list):
            collector.refuse("the record has no list of results", f"{place}evaluation_results")
            continue
        titles.add(name(record.get("evaluation_id")))
        collector.notices += _version_notices(name(record.get("schema_version")))
        for index, entry in enumerate(entries):
            _read_entry(record, mapping(entry), method, place, f"{place}evaluation_results[{index}]", collector)
    return collector.extraction(titles.pop() or None if len(titles) == 1 else None)


def _records(text: str, collector: ResultCollector) -> Iterator[tuple[str, object]]:
    """Each record, with the start of its locators."""
    try:
        data = load_json(text)
    except DocumentError:
        if not (_NEXT_RECORD.search(text) and _OWN_MARK.search(text.lstrip().partition("\n")[0])):
            raise
        for line_number, line in enumerate(text.split("\n"), 1):
            try:
                if line.strip():
                    yield f"line {line_number}: ", load_json(line)
            except DocumentError as error:
                collector.refuse(error.cause, f"line {line_number}")
    else:
        yield from ((f"[{i}].", each) for i, each in enumerate(data)) if isinstance(data, list) else [("", data)]


def _version_notices(version: str) -> list[Notice]:
    if tuple(map(int, re.findall(r"[0-9]+", version)[:2])) <= _NEWEST_SCHEMA:
        return []
    known = ".".join(map(str, _NEWEST_SCHEMA))
    return [Notice(f"schema {version} is newer than {known}, and is read as far as it can be", "schema_version")]


def _method(model: Fields) -> str:
    """The hub's id is the same in every source, while the name is each source's own."""
    owner, _, rest = name(model.get("id")).partition("/")
    if rest and owner.lower() != "unknown":
        return f"{owner}/{rest}"
    return name(model.get("name")) or rest or owner


def _run_by(source: Fields) -> RunBy | None:
    exact = name(mapping(source, "additional_details").get("run_by"))
    return RunBy(exact) if exact in list(RunBy) else _RUN_BY.get(name(source.get("evaluator_relationship")))


def _spread(uncertainty: Fields) -> str | None:
    """In words, whatever is not a standard error."""
    interval, parts = mapping(uncertainty, "confidence_interval"), []
    lower, upper, level = (number(interval.get(key)) for key in ("lower", "upper", "confidence_level"))
    if lower is not None and upper is not None:
        parts.append(f"confidence interval {lower} to {upper}" + (f" at level {level}" if level else ""))
    if (deviation := number(uncertainty.get("standard_deviation"))) is not None:
        parts.append(f"standard deviation {deviation}")
    return "; ".join(parts) or None


def _read_entry(
    record: Fields, entry: Fields, method: str, place: str, locator: str, collector: ResultCollector
) -> None:
    details, config = mapping(entry, "score_details"), mapping(entry, "metric_config")
    data = mapping(entry, "source_data") or mapping(record, "source_data")
    source = mapping(record, "source_metadata")
    measure = _measure_of(entry, name(data.get("dataset_name")), name(source.get("source_name")))
    if "score" not in details or measure is None:
        collector.refuse("the result has no " + ("score" if "score" not in details else "evaluation_name"), locator)
        return
    locator += ".score_details.score"
    if (value := collector.score(details["score"], locator)) is None:
        return
    lowest = number(config.get("min_score"))
    if value == -1 and (lowest is None or lowest >= 0):
        collector.missing.append(locator)
        return
    uncertainty = mapping(details, "uncertainty")
    settings = _settings_for(record, entry) | ({"task": measure.variant} if measure.variant else {})
    split = settings.pop("eval_split", None) or spelled(
        data.get("hf_split") or mapping(data, "additional_details").get("split")
    )
    collector.results.append(
        ResultRecord(
            method=MethodRecord(method),
            benchmark=BenchmarkRecord(measure.benchmark, size=count(data.get("samples_number")) or None),
            metric=_metric_record(measure.metric, config),
            value=value,
            written=Written(
                name(mapping(record, "model_info").get("name")) or method,
                name(entry.get("evaluation_name")) or measure.benchmark,
                measure.metric,
                str(details["score"]),
            ),
            locator=locator,
            split=split or None,
            settings=tuple(settings.items()),
            report=ReportRecord(place.rstrip(".: ") or "record"),
            run_by=_run_by(source),
            stderr=standard_error(mapping(uncertainty, "standard_error").get("value")),
            sample_size=count(uncertainty.get("num_samples")) or None,
            date=day(entry.get("evaluation_timestamp") or record.get("evaluation_timestamp")),
            note=_spread(uncertainty),
            table=place,
        )
    )


@dataclass(frozen=True, slots=True)
class _Measure:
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


def _measure_of(entry: Fields, dataset: str, source: str) -> _Measure | None:
    """The benchmark and the metric of a result, which older records name only in prose."""
    config = mapping(entry, "metric_config")
    title, metric = name(entry.get("evaluation_name")), _stated_metric(config)
    if not (title or dataset):
        return None
    description = name(config.get("evaluation_description"))
    start, dash, end = title.rpartition(" - ")
    if metric == title and not _is_metric(metric):
        metric = name(config.get("metric_kind")) or metric
    if dataset and not metric and is_listed("names results by scorer", source) and len(description.split()) == 1:
        return _Measure(task_named(dataset).benchmark, description, title)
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
    return _Measure(task.benchmark, task.accuracy if task.accuracy and metric == "acc" else metric, task.variant)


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


def _metric_record(metric: str, config: Fields) -> MetricRecord:
    is_lower = config.get("lower_is_better")
    return MetricRecord(
        metric,
        direction=(Direction.LOWER if is_lower else Direction.HIGHER) if isinstance(is_lower, bool) else None,
        unit=_unit(metric, config),
        definition=name(config.get("evaluation_description")) or None,
        minimum=number(config.get("min_score")),
        maximum=number(config.get("max_score")),
    )


def _unquoted(value: object) -> object:
    """From 0.2.1 every detail is a string, so lists and words come as JSON inside one."""
    if isinstance(value, str) and value.startswith(('"', '["', "[]", '{"', "{}")):
        try:
            return load_json(value)
        except DocumentError:
            return value
    return value


def _flat(values: Fields) -> Fields:
    return {key: _unquoted(value) for key, value in values.items() if key not in _NESTED}


def _board_details(values: Fields) -> Settings:
    """A board's other columns are no arguments: among the settings stand ranks, costs, links and facts of the model."""
    return {
        setting_key(key) or key: text
        for key, text in settings_of(mapping(cleaned(_flat(values)))).items()
        if setting_key(key) or _has_word(key, "bounds a run") or not _has_word(key, "bookkeeping")
    }


def _has_word(text: str, role: str) -> bool:
    return any(is_listed(role, word) for word in words_in(text))


def _of_model(model: Fields) -> Settings:
    """Only its arguments and registered settings, since the rest of a model's details describe it."""
    details = mapping(model, "additional_details")
    billions = number(details.get("params_billions"))
    size = {"parameters": f"{billions}B"} if billions and billions > 0 else {}
    registered = {key: text for key, text in _board_details(details).items() if setting_key(key)}
    return size | registered | settings_from(_FORMAT, parse_arguments(_unquoted(details.get("model_args"))))


def _is_export(record: Fields) -> bool:
    """kg's own records hold exactly the settings that it had, and may come from a collection."""
    source = mapping(record, "source_metadata")
    return "source_id" in mapping(source, "additional_details") and source.get("source_organization_name") == "unknown"


def _leaderboard(record: Fields) -> str | None:
    """A third party's board is one protocol, though each of its models is in a record of its own."""
    source = mapping(record, "source_metadata")
    is_board = source.get("source_type") == "documentation" and source.get("evaluator_relationship") == "third_party"
    return name(source.get("source_name")) if is_board else None


def _settings_for(record: Fields, entry: Fields) -> Settings:
    generation, library = mapping(entry, "generation_config"), mapping(record, "eval_library")
    if _is_export(record):
        details = mapping(generation, "additional_details")
        return {name(key): name(text) for key, text in details.items() if name(key) and name(text)}
    arguments = mapping(generation, "generation_args")
    tools = sequence(mapping(arguments, "agentic_eval_config").get("available_tools"))
    judges = sequence(mapping(entry, "metric_config", "llm_scoring").get("judges"))
    values = {
        "leaderboard": _leaderboard(record),
        "harness": library.get("name"),
        "harness_version": library.get("version"),
        "tools": sorted(name(mapping(tool).get("name")) for tool in tools),
        "solver": cleaned([_unquoted(step) for step in sequence(mapping(arguments, "eval_plan").get("steps"))]),
        "sandbox": mapping(arguments, "sandbox").get("type"),
        "judge": [mapping(judge, "model_info").get("id") for judge in judges],
    }
    settings = _of_model(mapping(record, "model_info")) | settings_of(values)
    agent = mapping(arguments, "agentic_eval_config", "additional_details")
    given = (mapping(arguments, "eval_plan", "config"), agent, arguments, mapping(arguments, "eval_limits"))
    further = generation | mapping(generation, "additional_details")
    if mapping(record, "source_metadata").get("source_type") == "evaluation_run":
        settings |= settings_from(_FORMAT, *map(_flat, (*given, further)))
    else:
        settings |= settings_from(_FORMAT, *map(_flat, given)) | _board_details(further)
    return {key: text for key, text in settings.items() if setting(key, text)}
