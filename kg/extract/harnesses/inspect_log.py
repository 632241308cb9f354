"""A log of Inspect, as JSON or as a zipped `.eval` file, whose samples are never unpacked."""

import re
from collections.abc import Iterator

from kg.errors import DocumentError
from kg.extract.fields import Fields, count, day, digest, mapping, name, sequence, settings_of
from kg.extract.harnesses.arguments import cleaned, joined
from kg.extract.harnesses.collector import ResultCollector
from kg.extract.harnesses.evaluated_model import evaluated_model
from kg.extract.harnesses.inspect_scores import read_score
from kg.extract.harnesses.inspect_settings import settings_of_log
from kg.extract.harnesses.vocabulary import is_listed, task_named
from kg.extract.notices import quoted
from kg.read.compression import ZIP, ZIP_DAMAGE, member_content, members_of
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.read.limits import LOG_HEADER, LOG_MEMBERS
from kg.records import (
    BenchmarkRecord,
    Extraction,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    Written,
)

_NEWEST_VERSION = 2
_EVAL = re.compile(r'"eval"\s*:\s*\{')
_OWN_MARK = re.compile(r'"(?:task_id|task_version|run_id)"\s*:')
_RUN_STATES = {"success": None, "error": "failed", "cancelled": "killed"}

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
    model = evaluated_model({**mapping(evaluation, "model_args"), "pretrained": _model(evaluation)}, document)
    method = model.method.name
    collector.notices += model.notices
    meaning, shortfall = task_named(task.rpartition("/")[2]), _shortfall(log)
    if shortfall and not any(_scores(results)):
        collector.refuse(f"{shortfall}, and has no scores", "status")
    elif shortfall:
        collector.notices.append(Notice(f"{shortfall}: any scores are kept apart from those of whole runs", "status"))
    # Two runs that stopped early need not have stopped at the same sample.
    run = f"run {digest(document.content)}"
    own = {
        "task": meaning.variant,
        "incomplete": shortfall and f"{shortfall}; {run}",
        "run_state": _RUN_STATES.get(name(log.get("status")), "running"),
    }
    blank = ResultRecord(
        method=model.method,
        benchmark=BenchmarkRecord(meaning.benchmark),
        metric=MetricRecord(""),
        value=None,
        written=Written(name(evaluation.get("model")) or method, task, "", ""),
        locator="",
        settings=tuple(joined(joined(model.settings, settings_of_log(log, run)), settings_of(own)).items()),
        report=ReportRecord("run"),
        sample_size=count(results.get("completed_samples")) or None,
        date=day(evaluation.get("created")),
    )
    for place, score in _scores(results):
        if isinstance(score, dict) and isinstance(score.get("metrics"), dict):
            read_score(score, place, blank, collector)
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


def _shortfall(log: Fields) -> str | None:
    """Why the scores are not those of a whole run."""
    status, results = name(log.get("status")) or "started", mapping(log, "results")
    if status == "error":
        message = name(cleaned(mapping(log, "error").get("message")))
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
