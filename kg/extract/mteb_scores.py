"""One MTEB score table as results. Result files and model cards both come through here, so that they match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from functools import lru_cache

from kg.extract.hub_names import has_role
from kg.names import benchmark_name, metric_name
from kg.names.registry import Row, items, rows
from kg.records import BenchmarkRecord, MethodRecord, MetricRecord, ReportRecord, ResultRecord, Written

MAIN_SCORE = "main_score"
# The main score is sometimes rounded to six places while the metric that it repeats is not.
_ROUNDING = Decimal("0.000001")
# A card's value is the file's times 100 in binary floating point, which changes the last digits.
_WITHOUT_FLOAT_NOISE = Context(prec=12)


@dataclass(frozen=True, slots=True)
class Score:
    key: str
    """As written: `cos_sim.spearman`, `ndcg_at_10`."""
    value: Decimal
    text: str
    locator: str
    verified: bool | None = None

    @property
    def metric(self) -> str:
        """One spelling for the layouts of all releases."""
        return self.key.replace(".", "_").lower().replace("cos_sim_", "cosine_")


@dataclass(frozen=True, slots=True)
class ScoreContext:
    """What the scores of one split and subset have in common."""

    method: MethodRecord
    written_method: str
    task: str
    written_task: str
    unit: str | None
    split: str | None
    subset: str | None
    revision: str | None
    report: ReportRecord | None
    model_revision: str | None = None


def is_score(key: str) -> bool:
    """`nauc_map_at_10_std` is a score: there the deviation is the model's confidence, and no spread."""
    if has_role(key, "bookkeeping"):
        return False
    ending = key.replace(".", "_").rpartition("_")[2]
    return key.lower().startswith("nauc_") or not has_role(ending, "ends no score")


def results_of(shared: ScoreContext, scores: Sequence[Score]) -> list[ResultRecord]:
    """Each metric once, and the main score only where it repeats none."""
    main = next((score for score in scores if score.key == MAIN_SCORE), None)
    distinct: dict[tuple[str, Decimal], Score] = {}
    for score in scores:
        if score.key != MAIN_SCORE:
            distinct.setdefault((score.metric, score.value), score)
    metrics = list(distinct.values())
    headline = _headline(metrics, main)
    if main and headline is main:
        metrics.append(main)
    benchmark = BenchmarkRecord(_usual_name(shared.task))
    settings = _settings(shared)
    return [
        ResultRecord(
            shared.method,
            benchmark,
            _metric(score.metric, shared.unit),
            _WITHOUT_FLOAT_NOISE.plus(score.value),
            Written(shared.written_method, shared.written_task, score.key, score.text),
            score.locator,
            split=shared.split,
            settings=settings,
            report=shared.report,
            is_headline=score is headline,
            verified=score.verified,
        )
        for score in metrics
    ]


def _settings(shared: ScoreContext) -> tuple[tuple[str, str], ...]:
    """The package's version is none of them: MTEB renames a task whose scoring changes."""
    stated = {
        "harness": "mteb",
        "subset": None if shared.subset == "default" else shared.subset,
        "revision": None if has_role(shared.revision or "", "no revision") else shared.revision,
        "model_revision": None if has_role(shared.model_revision or "", "no revision") else shared.model_revision,
    }
    return tuple((key, value) for key, value in stated.items() if value)


def _task_types(scores: Sequence[Score]) -> list[Row]:
    held = {score.metric for score in scores}
    return [row for row in rows("mteb_tasks") if held.issuperset(items(row["marks"]))]


def _headline(scores: Sequence[Score], main: Score | None) -> Score | None:
    """The metric that the main score repeats. The task type's usual one settles a tie, or stands in for it."""
    usual = [score for row in _task_types(scores) for score in scores if score.metric == row["headline"]]
    if main is None:
        return usual[0] if usual else None
    return next((score for score in (*usual, *scores) if abs(score.value - main.value) < _ROUNDING), main)


def _usual_name(task: str) -> str:
    """`Banking77Classification` is Banking77."""
    for row in rows("mteb_tasks"):
        stem = task.removesuffix(row["ending"])
        if stem and stem != task and benchmark_name(stem).is_registered:
            return stem
    return task


@lru_cache(maxsize=4096)
def _metric(name: str, unit: str | None) -> MetricRecord:
    """MTEB fixes the scale of its proportions only: a custom task may report anything else."""
    record = MetricRecord(name)
    facts = metric_name(name).facts
    similarity, _, measure = name.partition("_")
    if facts is None and measure and has_role(similarity, "similarity") and (facts := metric_name(measure).facts):
        record = replace(record, measured_as=measure)
    is_proportion = facts.dimension == "Proportion" if facts else is_mteb_proportion(name)
    return replace(record, unit=unit) if is_proportion else record


def is_mteb_proportion(name: str) -> bool:
    """For the metrics that the registry lacks."""
    return name == MAIN_SCORE or name.startswith("nauc_")
