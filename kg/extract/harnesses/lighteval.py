"""The results file of lighteval: `results["task|shots"][metric]`, or in older releases `"suite|task|shots"`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from kg.errors import DocumentError
from kg.extract.fields import Fields, Settings, count, mapping, name, number, sequence, settings_of, spelled
from kg.extract.harnesses.arguments import cleaned, merged, parse_arguments, settings_from
from kg.extract.harnesses.collector import ResultCollector, direction_of, standard_error
from kg.extract.harnesses.evaluated_model import EvaluatedModel, evaluated_model
from kg.extract.harnesses.vocabulary import is_listed, is_proportion, own_unit, task_named
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.records import (
    BenchmarkRecord,
    Extraction,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    Written,
)

HARNESS = "lighteval"

# The Open LLM Leaderboard ran lm-evaluation-harness, and filed its tasks under the suite `harness`.
_OWN_KEY = re.compile(r'"(?!harness\|)(?:[\w-]{1,60}\|)?[^"|]{1,200}\|\d{1,4}(?:\|\d)?"\s*:\s*\{')
_BLOCK = re.compile(r'"(?:config_general|results)"\s*:\s*\{')
_KEY = re.compile(r"(?:(?P<suite>[\w-]+)\|(?!\d+\|))?(?P<task>[^|]+)\|(?P<shots>\d{1,4})(?:\|\d)?")
_AVERAGE = ":_average"
_SAMPLED = re.compile(
    r"(?:\w+_)?(?P<metric>(?:pass|avg|maj)@)(?P<attempts>\d+|[kn])(?::(?P<samples>\d+)(?:_samples)?)?"
)
# These are fractions, but for T5's ROUGE, which its highest score gives away.
_BY_SENTENCE = re.compile(r"rouge(?:\d|L|Lsum)|bleu_\d")
_BY_SACREBLEU = ("bleu", "chrf", "chrf++", "ter")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
# A judge prints itself with the service and the address at which it was called.
_JUDGE = re.compile(r"Model: ([^,]+), Judge Backend: [^,]+, URL: [^,)]+")


@dataclass(frozen=True, slots=True)
class _Task:
    name: str
    settings: Settings
    split: str | None
    size: int | None
    directions: Fields
    scorers: dict[str, Settings]
    """For each metric."""


def recognises(document: Document) -> bool:
    start = head(document)
    return start.lstrip().startswith("{") and bool(_BLOCK.search(start) and _OWN_KEY.search(start))


def extract(document: Document) -> Extraction:
    data = mapping(load_json(whole_text(document)))
    results = mapping(data, "results")
    if not results:
        raise DocumentError("it looks like the output of lighteval, but has no tasks under 'results'")
    collector, model = ResultCollector(), _model_of(data, document)
    collector.notices += model.notices
    tasks = _tasks(data)
    for key, scores in results.items():
        place = f"results.{name(key)}"
        if key == "all":
            collector.notices.append(Notice("the mean over all tasks is no benchmark, and gives no result", place))
        elif key not in tasks or not isinstance(scores, dict):
            collector.refuse("the entry is not a task with its shots and its metrics", place)
        else:
            collector.results += _results(model, key, tasks[key], scores, collector)
    return collector.extraction(f"lighteval run of {model.method.name}")


def _general(data: Fields) -> Fields:
    return mapping(data, "config_general") or mapping(data, "config")


def _model_of(data: Fields, document: Document) -> EvaluatedModel:
    general = _general(data)
    config = mapping(general, "model_config")
    given = {**general, **mapping(config, "model_loading_kwargs"), **config}
    written = name(given.get("model_name")) or name(general.get("model_name"))
    # LiteLLM puts the service that it calls before the model's owner.
    is_routed = "provider" in config and re.fullmatch(r"\w+/[^/]+/[^/]+", written)
    given["model_name"] = written.partition("/")[2] if is_routed else written
    given["dtype"] = given.get("dtype") or general.get("model_dtype")
    model = evaluated_model(given, document)
    commit = {"model_revision": sha} if _COMMIT.fullmatch(sha := name(general.get("model_sha"))) else {}
    return replace(model, written=written if is_routed else model.written, settings=commit | model.settings)


def _tasks(data: Fields) -> dict[str, _Task]:
    keys = {key: found for key in mapping(data, "results") if (found := _KEY.fullmatch(name(key)))}
    tasks = {key: _task(data, key, found) for key, found in keys.items()}
    families: dict[tuple[str, str, str], list[_Task]] = defaultdict(list)
    for key, found in keys.items():
        if not found["task"].endswith(_AVERAGE):
            families[found["suite"], found["task"].partition(":")[0], found["shots"]].append(tasks[key])
    for key, found in keys.items():
        if found["task"].endswith(_AVERAGE):
            subjects = families[found["suite"], found["task"].removesuffix(_AVERAGE), found["shots"]]
            tasks[key] = _average(tasks[key], subjects) if subjects else tasks[key]
    return tasks


def _task(data: Fields, key: str, found: re.Match[str]) -> _Task:
    general = dict(_general(data))
    own = mapping(data, "config_tasks", key) or mapping(data, "config_tasks", key.rpartition("|")[0])
    metrics = [mapping(each) for each in sequence(own.get("metrics") or own.get("metric"))]
    generation = {"max_tokens": own.get("generation_size"), "stop": own.get("stop_sequence")}
    limit = count(general.pop("max_samples", None))
    if metrics and all(is_listed("scored by likelihood", name(each.get("category"))) for each in metrics):
        generation = {}
        general["generation_parameters"] = None
        general["model_config"] = {**mapping(general, "model_config"), "generation_parameters": None}
    if (count(generation.get("max_tokens")) or 0) < 1:
        generation.pop("max_tokens", None)
    settings = settings_from(HARNESS, own, generation, general)
    if metrics and all(name(each.get("category")) == "GENERATIVE" for each in metrics):
        # The back ends differ in its default, and only a choice's likelihood depends on it.
        settings.pop("multichoice_continuations_start_space", None)
    if found["shots"] == "0":
        settings = {key: text for key, text in settings.items() if not re.search("few_?shot", key)}
    items = count(own.get("original_num_docs"))
    stated = {
        "harness": HARNESS,
        "harness_version": name(general.get("lighteval_sha")).strip("?"),
        "shots": found["shots"],
        "suite": found["suite"],
        "version": mapping(data, "versions").get(key, own.get("version")),
        "limit": None if items and limit and limit >= items else limit or None,
        "items": items or None,
        # Unlike the other hashes, it covers neither the chat template nor the examples in the prompt.
        "item_hash": mapping(data, "summary_tasks", key, "hashes").get("hash_examples"),
    }
    return _Task(
        found["task"].removesuffix(_AVERAGE),
        settings | settings_of(stated),
        " ".join(map(name, sequence(own.get("evaluation_splits")))) or None,
        count(own.get("effective_num_docs")) or None,
        {
            metric: is_higher
            for each in metrics
            for metric, is_higher in (
                mapping(each, "higher_is_better") or {name(each.get("metric_name")): each.get("higher_is_better")}
            ).items()
        },
        {
            name(metric): _scorer(each.get("sample_level_fn"))
            for each in metrics
            for metric in sequence(each.get("metric_name")) or [each.get("metric_name")]
        },
    )


def _scorer(printed: object) -> Settings:
    """From a function's name, or from `Class(argument=value, ...)`."""
    found = _CALL.fullmatch(printed) if isinstance(printed, str) else None
    if not found:
        return settings_of({"scorer": cleaned(printed)})
    options = settings_from(HARNESS, parse_arguments(_JUDGE.sub(r"\1", found[2])), of_task=True)
    return settings_of({"scorer": found[1], "judge": options.pop("judge", None), "scorer_options": options})


def _average(group: _Task, subjects: list[_Task]) -> _Task:
    """It is the mean of whichever subjects were run, so those are part of its protocol."""
    subset = spelled(sorted(each.name.partition(":")[2] or each.name for each in subjects))
    metrics = {metric for each in subjects for metric in each.scorers}
    splits, sizes = {each.split for each in subjects}, [each.size or 0 for each in subjects]
    return _Task(
        group.name,
        merged(each.settings for each in subjects) | {"subset": subset},
        splits.pop() if len(splits) == 1 else None,
        sum(sizes) if all(sizes) else None,
        subjects[0].directions,
        {metric: merged(each.scorers.get(metric, {}) for each in subjects) for metric in metrics},
    )


def _metric(written: str) -> tuple[str, Settings]:
    """`pass@k:k=1&n=4` and the older `math_pass@1:4_samples` are both pass@1 from four samples."""
    metric, text = re.split(r":(?=\w+=)|_with_(?=\w+=)|$", written, maxsplit=1)
    arguments = dict(parse_arguments(text.replace("&", ",")))
    if found := _SAMPLED.fullmatch(metric):
        attempts = spelled(arguments.get(found["attempts"])) or found["attempts"]
        samples = spelled(arguments.pop("n", None)) or found["samples"]
        arguments.pop("k", None)
        arguments["samples"] = None if samples == attempts else samples
        metric = found["metric"] + attempts
    return metric or written, settings_from(HARNESS, arguments, of_task=True)


def _unit(metric: str, value: Decimal, scores: Fields) -> str | None:
    if _BY_SENTENCE.fullmatch(metric):
        family = (number(each) or 0 for key, each in scores.items() if key.startswith(metric[:5]))
        return "percent" if max(family, default=value) > 1 else "fraction"
    if metric in _BY_SACREBLEU:
        return "percent"
    if is_listed("often percent", metric):
        return "percent" if value > 2 else None
    return "fraction" if is_proportion(metric) and value <= 1 else own_unit(metric)


def _results(
    model: EvaluatedModel, key: str, task: _Task, scores: Fields, collector: ResultCollector
) -> Iterator[ResultRecord]:
    meaning, place = task_named(task.name, HARNESS), f"results.{name(key)}"
    for written, score in scores.items():
        locator = f"{place}.{name(written)}"
        if not name(written) or written.endswith("_stderr") or (value := collector.score(score, locator)) is None:
            continue
        metric, arguments = _metric(name(written))
        is_higher = task.directions.get(written)
        # A metric that the task does not list came from one of those that it does.
        scorer = task.scorers.get(written, merged(task.scorers.values()))
        settings = model.settings | task.settings | scorer | arguments | settings_of({"task": meaning.variant})
        yield ResultRecord(
            model.method,
            BenchmarkRecord(meaning.benchmark),
            MetricRecord(
                metric,
                direction_of(is_higher),
                _unit(metric, value, scores),
            ),
            value,
            Written(model.written, name(key), name(written), str(score)),
            locator,
            split=task.split,
            settings=tuple(settings.items()),
            report=ReportRecord("run"),
            # An average's is the mean of its subjects' errors, which is not its own.
            stderr=None if _AVERAGE in key else standard_error(scores.get(f"{written}_stderr")),
            sample_size=task.size,
            table=place,
        )
