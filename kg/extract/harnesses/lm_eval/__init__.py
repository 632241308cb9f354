"""The results file of lm-evaluation-harness: `results[task][metric]`, or since 0.4 `results[task]["metric,filter"]`."""

import re
from decimal import Decimal

from kg.errors import DocumentError
from kg.extract.harnesses.fields import Fields, day, mapping, name, number
from kg.extract.harnesses.harvest import Harvest, standard_error
from kg.extract.harnesses.lm_eval.model import Model, model_of
from kg.extract.harnesses.lm_eval.protocol import Run
from kg.extract.harnesses.vocabulary import is_listed, is_proportion, task_named
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.records import BenchmarkRecord, Direction, Extraction, MetricRecord, ReportRecord, ResultRecord, Written

_RESULTS = re.compile(r'"results"\s*:\s*\{\s*"[^"]{1,300}"\s*:\s*\{')
_OWN_MARK = re.compile(
    r'"\w{1,60}_stderr(?:,[^"]{1,60})?"\s*:|"\w{1,60},none"\s*:|"(?:bootstrap_iters|n-shot|num_fewshot|model_args)"\s*:'
)
_VERSIONS = re.compile(r'"versions"\s*:\s*\{')
_TAIL_BYTES = 1 << 14


def recognises(document: Document) -> bool:
    start = head(document)
    if not start.lstrip().startswith("{"):
        return False
    # With sorted keys, the tasks' configurations can fill the head.
    if '"bootstrap_iters"' in start and '"model_args"' in start and not _RESULTS.search(start):
        return bool(_RESULTS.search(document.text or ""))
    end = document.content[-_TAIL_BYTES:].decode(errors="replace")
    return bool(_RESULTS.search(start) and (_OWN_MARK.search(start) or _VERSIONS.search(start + end)))


def extract(document: Document) -> Extraction:
    data = mapping(load_json(whole_text(document)))
    if not mapping(data, "results"):
        raise DocumentError("it looks like the output of lm-evaluation-harness, but has no tasks under 'results'")
    run, harvest = Run(data), Harvest()
    model = model_of(data, document)
    harvest.notices += model.notices
    # A group stands in both blocks, and counts once.
    blocks = dict.fromkeys(mapping(data, "results"), "results")
    blocks |= {group: "groups" for group in mapping(data, "groups") if group not in blocks}
    for task, block in blocks.items():
        scores, place = data[block][task], f"{block}.{name(task)}"
        if not isinstance(scores, dict) or not name(task):
            harvest.refuse("the entry is not a named task with its metrics", place)
        else:
            _read_task(run, model, task, scores, place, harvest)
    return harvest.extraction(f"lm-evaluation-harness run of {model.method.name}", day(data.get("date")))


def _score_keys(scores: Fields) -> list[str]:
    """Where keys name a filter, those that do not are bookkeeping."""
    keys = [key for key in scores if "," in key] or list(scores)
    metrics = ((key, key.partition(",")[0].strip()) for key in keys)
    return [
        key for key, metric in metrics if metric and "_stderr" not in metric and not is_listed("not a score", metric)
    ]


def _unit(metric: str, value: Decimal, has_percentages: bool) -> str | None:
    """The harness's own proportions are fractions. A task that borrows a scorer, as SQuAD does, has percentages."""
    if is_listed("plain number", metric):
        return "unitless"
    if not is_proportion(metric):
        return None
    if is_listed("often percent", metric):
        return "percent" if value > 2 else None
    return None if has_percentages else "fraction"


def _has_percentages(scores: Fields, keys: list[str]) -> bool:
    metrics = ((key.partition(",")[0], number(scores[key]) or 0) for key in keys)
    return any(value > 1 and is_proportion(each) and not is_listed("often percent", each) for each, value in metrics)


def _read_task(run: Run, model: Model, task: str, scores: Fields, place: str, harvest: Harvest) -> None:
    protocol = run.protocol(task)
    meaning = task_named(protocol.task)
    keys = _score_keys(scores)
    has_percentages = _has_percentages(scores, keys)
    for key in keys:
        locator = f"{place}.{name(key)}"
        if (value := harvest.score(scores[key], locator)) is None:
            continue
        metric, comma, answer_filter = key.partition(",")
        is_higher = mapping(run.data, "higher_is_better", task).get(metric)
        settings = model.settings | protocol.settings
        if name(answer_filter) not in ("", "none"):
            settings["answer_extraction"] = name(answer_filter)
        if meaning.variant:
            settings["task"] = meaning.variant
        harvest.results.append(
            ResultRecord(
                method=model.method,
                benchmark=BenchmarkRecord(meaning.benchmark),
                metric=MetricRecord(
                    meaning.accuracy if meaning.accuracy and metric == "acc" else name(metric),
                    (Direction.HIGHER if is_higher else Direction.LOWER) if isinstance(is_higher, bool) else None,
                    _unit(name(metric), value, has_percentages),
                ),
                value=value,
                written=Written(model.written, name(task), name(key), str(scores[key])),
                locator=locator,
                split=protocol.split,
                settings=tuple(settings.items()),
                report=ReportRecord("run"),
                stderr=standard_error(scores.get(f"{metric}_stderr{comma}{answer_filter}")),
                sample_size=protocol.sample_size,
                date=day(run.data.get("date")),
                table=place,
            )
        )
