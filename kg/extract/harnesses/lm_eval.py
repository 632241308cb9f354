"""The results file of lm-evaluation-harness, and of lmms-eval, which took its layout.

A score is `results[task][metric]`, or since 0.4 `results[task]["metric,filter"]`.
"""

import re
from decimal import Decimal

from kg.errors import DocumentError
from kg.extract.fields import Fields, mapping, name, number
from kg.extract.harnesses.arguments import joined
from kg.extract.harnesses.collector import ResultCollector, direction_of
from kg.extract.harnesses.evaluated_model import EvaluatedModel
from kg.extract.harnesses.lm_eval_run import LmEvalRun
from kg.extract.harnesses.lmms_eval_run import LmmsEvalRun, is_of_lmms_eval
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

_RESULTS = re.compile(r'"results"\s*:\s*\{\s*"[^"]{1,300}"\s*:\s*\{')
_OWN_MARK = re.compile(
    r'"\w{1,60}_stderr(?:,[^"]{1,60})?"\s*:|"\w{1,60},none"\s*:|"(?:bootstrap_iters|n-shot|num_fewshot|model_args)"\s*:'
)
_VERSIONS = re.compile(r'"versions"\s*:\s*\{')
_TAIL = 1 << 14
_SPREAD = re.compile(r"_stderr|_internal_variance$")


def recognises(document: Document) -> bool:
    start = head(document)
    if not start.lstrip().startswith("{"):
        return False
    # With sorted keys, the tasks' configurations can fill the head.
    if '"bootstrap_iters"' in start and '"model_args"' in start and not _RESULTS.search(start):
        return bool(_RESULTS.search(document.text or ""))
    end = (document.text or "")[-_TAIL:]
    return bool(_RESULTS.search(start) and (_OWN_MARK.search(start) or _VERSIONS.search(start + end)))


def extract(document: Document) -> Extraction:
    data = mapping(load_json(whole_text(document)))
    if not mapping(data, "results"):
        raise DocumentError("it looks like the output of lm-evaluation-harness, but has no tasks under 'results'")
    run, collector = LmmsEvalRun(data) if is_of_lmms_eval(data) else LmEvalRun(data), ResultCollector()
    model = run.model(document)
    collector.notices += model.notices
    # A group stands in both blocks, and counts once.
    blocks = dict.fromkeys(mapping(data, "results"), "results")
    blocks |= {group: "groups" for group in mapping(data, "groups") if group not in blocks}
    # The Open LLM Leaderboard adds the mean over whichever tasks were run.
    if "config_general" in data and blocks.pop("all", ""):
        collector.notices.append(Notice("the mean over all tasks is no benchmark, and gives no result", "results.all"))
    for task, block in blocks.items():
        scores, place = data[block][task], f"{block}.{name(task)}"
        if not isinstance(scores, dict) or not name(task):
            collector.refuse("the entry is not a named task with its metrics", place)
        else:
            _read_task(run, model, task, scores, place, collector)
    return collector.extraction(f"{run.harness} run of {model.method.name}", run.date)


def _score_keys(scores: Fields) -> list[str]:
    """Where keys name a filter, those that do not are bookkeeping."""
    keys = [key for key in scores if "," in key] or list(scores)
    metrics = ((key, key.partition(",")[0].strip()) for key in keys)
    return [
        key for key, metric in metrics if metric and not _SPREAD.search(metric) and not is_listed("not a score", metric)
    ]


def _unit(metric: str, measured: str, value: Decimal, has_percentages: bool) -> str | None:
    """The harness's own proportions are fractions. A task that borrows a scorer, as SQuAD does, has percentages."""
    if not is_proportion(metric):
        return own_unit(measured)
    if is_listed("often percent", metric):
        return "percent" if value > 2 else None
    return None if has_percentages else "fraction"


def _has_percentages(scores: Fields, keys: list[str]) -> bool:
    metrics = ((key.partition(",")[0], number(scores[key]) or 0) for key in keys)
    return any(value > 1 and is_proportion(each) and not is_listed("often percent", each) for each, value in metrics)


def _read_task(
    run: LmEvalRun, model: EvaluatedModel, task: str, scores: Fields, place: str, collector: ResultCollector
) -> None:
    protocol = run.protocol(task)
    meaning = task_named(protocol.task)
    if protocol.has_unnamed_items:
        message = "the run took some of the items and does not say which, so any run with as many counts as alike"
        collector.notices.append(Notice(message, "n-samples"))
    keys = _score_keys(scores)
    has_percentages = _has_percentages(scores, keys)
    for key in keys:
        locator = f"{place}.{name(key)}"
        if (value := collector.score(scores[key], locator)) is None:
            continue
        metric, _, answer_filter = key.partition(",")
        benchmark, measured = run.measure(protocol.task, name(metric))
        unit = _unit(name(metric), measured, value, has_percentages)
        is_higher = mapping(run.data, "higher_is_better", task).get(metric)
        settings = joined(model.settings, protocol.settings)
        if name(answer_filter) not in ("", "none"):
            settings["answer_extraction"] = name(answer_filter)
        if meaning.variant:
            settings = joined(settings, {"task": meaning.variant})
        collector.results.append(
            ResultRecord(
                method=model.method,
                benchmark=BenchmarkRecord(benchmark),
                metric=MetricRecord(
                    measured,
                    direction_of(is_higher),
                    unit,
                ),
                value=value,
                written=Written(model.written, name(task), name(key), str(scores[key])),
                locator=locator,
                split=protocol.split,
                settings=tuple(settings.items()),
                report=ReportRecord("run"),
                stderr=run.stderr(scores, key, unit),
                sample_size=protocol.sample_size,
                date=run.date,
                table=place,
            )
        )
