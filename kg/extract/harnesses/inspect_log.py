"""A log of Inspect, as JSON or as a zipped `.eval` file, whose samples are never unpacked."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kg.errors import DocumentError
from kg.extract.fields import Fields, Settings, count, day, digest, mapping, name, sequence, settings_of, spelled
from kg.extract.harnesses.collector import ResultCollector, standard_error
from kg.extract.harnesses.vocabulary import is_listed, is_proportion, method_for, task_named, without_bookkeeping
from kg.extract.notices import quoted
from kg.read.compression import ZIP, ZIP_DAMAGE, member_content, members_of
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.read.limits import LOG_HEADER, LOG_MEMBERS
from kg.records import (
    BenchmarkRecord,
    Extraction,
    MethodRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    Written,
)

_NEWEST_VERSION = 2
_EVAL = re.compile(r'"eval"\s*:\s*\{')
_OWN_MARK = re.compile(r'"(?:task_id|task_version|run_id)"\s*:')
_SPREAD = re.compile(r"(?:^|_)(?:stderr|std|var)$")
_LIMITS = ("limit", "sample_id", "message_limit", "token_limit", "time_limit", "working_limit")

# The header of an archive. A run that is still going has only the second.
_HEADERS = ("header.json", "_journal/start.json")
_FIRST_MEMBER = re.compile(rb"_journal/|header\.json|summaries\.json|reductions\.json|samples/[^/]{1,200}_epoch_\d")
_NAME_OFFSET = 30


def recognises(document: Document) -> bool:
    if _is_archive(document.content):
        return True
    start = head(document)
    return start.lstrip().startswith("{") and bool(_EVAL.search(start) and _OWN_MARK.search(start))


def extract(document: Document) -> Extraction:
    log = mapping(load_json(_header_text(document) if _is_archive(document.content) else whole_text(document)))
    evaluation, results, collector = mapping(log, "eval"), mapping(log, "results"), ResultCollector()
    task = name(evaluation.get("task"))
    if not task.rpartition("/")[2]:
        raise DocumentError("the Inspect log names no task", "eval.task")
    if (count(log.get("version")) or 0) > _NEWEST_VERSION:
        collector.notices.append(
            Notice(f"the log is newer than version {_NEWEST_VERSION}, and is read as that", "version")
        )
    method, notices = method_for(_model(evaluation), document)
    collector.notices += notices
    meaning, shortfall = task_named(task.rpartition("/")[2]), _shortfall(log)
    if shortfall and not any(_scores(results)):
        collector.refuse(f"{shortfall}, and has no scores", "status")
    elif shortfall:
        collector.notices.append(Notice(f"{shortfall}: any scores are kept apart from those of whole runs", "status"))
    # Two runs that stopped early need not have stopped at the same sample.
    incomplete = shortfall and f"{shortfall}; run {digest(document.content)}"
    blank = ResultRecord(
        method=MethodRecord(method),
        benchmark=BenchmarkRecord(meaning.benchmark),
        metric=MetricRecord(""),
        value=None,
        written=Written(name(evaluation.get("model")) or method, task, "", ""),
        locator="",
        settings=tuple((_settings(log) | settings_of({"task": meaning.variant, "incomplete": incomplete})).items()),
        report=ReportRecord("run"),
        sample_size=count(results.get("completed_samples")) or None,
        date=day(evaluation.get("created")),
    )
    for place, score in _scores(results):
        if isinstance(score, dict) and isinstance(score.get("metrics"), dict):
            _read_score(score, place, blank, collector)
        else:
            collector.refuse("the score has no metrics", place)
    return collector.extraction(f"Inspect run of {method} on {task}", blank.date)


def _is_archive(content: bytes) -> bool:
    """By the name of its first member, which a cut-off archive still has."""
    return content.startswith(ZIP) and bool(_FIRST_MEMBER.match(content, _NAME_OFFSET))


def _header_text(document: Document) -> str:
    content = document.content
    try:
        members = {member.filename: member for member in members_of(content, LOG_MEMBERS)}
        header = next((members[name] for name in _HEADERS if name in members), None)
        if header is None:
            raise DocumentError("the Inspect log has no header.json")
        LOG_HEADER.check(header.file_size, header.filename)
        return document.decode(member_content(content, header), header.filename) or ""
    except ZIP_DAMAGE as error:
        raise DocumentError(f"the Inspect log's archive is cut off or damaged ({error})") from error


def _model(evaluation: Fields) -> str:
    """Without the provider, unless its name for a model means its own build of it."""
    written = name(evaluation.get("model"))
    provider, _, model = written.partition("/")
    if model == "local":
        return name(mapping(evaluation, "model_args").get("model_path"))
    if provider == "mockllm" or written == "none/none":
        return "model"
    if not model or is_listed("serves its own builds", provider):
        return written
    service, _, rest = model.partition("/")
    return rest if rest and (provider == "openai-api" or is_listed("hosting service", service)) else model


def _solver(step: object) -> str:
    solver = name(mapping(step).get("solver")).rpartition("/")[2]
    parameters = spelled(mapping(step, "params"))
    return f"{solver}({parameters})" if parameters else solver


def _settings(log: Fields) -> Settings:
    evaluation = mapping(log, "eval")
    config = mapping(evaluation, "config")
    generation = {**mapping(evaluation, "model_generate_config"), **mapping(log, "plan", "config")}
    roles = mapping(evaluation, "model_roles")
    values = {
        "harness": "Inspect",
        "harness_version": mapping(evaluation, "packages").get("inspect_ai"),
        "version": evaluation.get("task_version"),
        "scaffold": " > ".join(filter(None, map(_solver, sequence(mapping(log, "plan").get("steps"))))),
        # In Inspect an epoch is one more answer to each sample, and has nothing to do with training.
        "samples": config.get("epochs") if (count(config.get("epochs")) or 0) > 1 else None,
        "model_roles": {role: mapping(roles, role).get("model") for role in roles},
        "data": mapping(evaluation, "dataset").get("name"),
    }
    arguments = without_bookkeeping(mapping(evaluation, "task_args"))
    arguments.pop("epochs", None)
    return arguments | without_bookkeeping(generation) | settings_of(config, _LIMITS) | settings_of(values)


def _shortfall(log: Fields) -> str | None:
    """Why the scores are not those of a whole run."""
    status, results = name(log.get("status")) or "started", mapping(log, "results")
    if status == "error":
        message = name(mapping(log, "error").get("message"))
        return f"the run failed ({quoted(message)})" if message else "the run failed"
    if status != "success":
        return f"the run did not finish (its status is {quoted(status)})"
    if log.get("invalidated") is True:
        return "the run is marked as invalidated"
    done, total = count(results.get("completed_samples")), count(results.get("total_samples"))
    return f"the run completed only {done} of {total} samples" if done is not None and total and done < total else None


def _scores(results: Fields) -> Iterator[tuple[str, object]]:
    """The first version of the log has one scorer, with its metrics beside it."""
    if "scores" not in results and "metrics" in results:
        yield "results", {**mapping(results, "scorer"), "metrics": results["metrics"]}
    for index, score in enumerate(sequence(results.get("scores"))):
        yield f"results.scores[{index}]", score


def _read_score(score: Fields, place: str, blank: ResultRecord, collector: ResultCollector) -> None:
    entries = mapping(score, "metrics")
    metrics = {name(key).rpartition("/")[2]: key for key in entries}
    values = {metric: mapping(entries, key).get("value") for metric, key in metrics.items()}
    measures = [metric for metric in metrics if metric and not _SPREAD.search(metric)]
    scorer, parameters = name(score.get("scorer")), mapping(score, "params")
    own = {
        "scorer": [scorer, score.get("name")],
        "scorer_options": {key: value for key, value in parameters.items() if key != "model"},
        "judge": parameters.get("model"),
        "reducer": None if score.get("reducer") == "mean" else score.get("reducer"),
    }
    for metric in measures:
        locator = f"{place}.metrics.{name(metrics[metric])}"
        if (value := collector.score(values[metric], locator)) is None:
            continue
        # A bare `stderr` is that of the mean score, whatever other metrics stand beside it.
        is_mean = metric in ("accuracy", "mean")
        stderr = values.get(
            f"{metric}_stderr", values.get("stderr", values.get("bootstrap_stderr")) if is_mean else None
        )
        measured = f"mean {name(score.get('name'))}".strip() if metric == "mean" else metric
        collector.results.append(
            replace(
                blank,
                metric=MetricRecord(measured, unit="fraction" if is_proportion(measured) and value <= 1 else None),
                value=value,
                written=replace(blank.written, metric=metric, value=str(values[metric])),
                locator=locator,
                settings=tuple((dict(blank.settings) | settings_of(own)).items()),
                stderr=standard_error(stderr),
                sample_size=count(score.get("scored_samples")) or blank.sample_size,
            )
        )
