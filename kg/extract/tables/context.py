"""Chooses the benchmark and the metric that a table's labels leave out, so that the document's tables agree."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from statistics import median

from kg.extract.tables.candidates import Candidate, Candidates, related
from kg.extract.tables.grid import Grid
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.scores import Score, Scores
from kg.extract.tables.subjects import Subject, usual_direction
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.words import is_a, mentions, sample
from kg.extract.weights import Features, graded
from kg.names import benchmark_name, metric_name
from kg.names.benchmarks import usual_metric
from kg.names.spelling import CACHE_SIZE
from kg.names.usage import known_role, size_class, usage_key, usage_of
from kg.read.table import Table
from kg.records import Direction, Role

NONE = ""
"""The candidate that says that the document does not name it."""
_SAMPLED_SCORES = 600
_MOST_TABLES_COMPARED = 60
_MOST_BENCHMARKS = 60
_TRAINED_ON = frozenset(f"close, after {word} on" for word in ("trained", "pretrained", "tuned", "finetuned"))
_LEAST_CHANCE = 0.2
_LEAST_CHANCE_OF_DIRECTION = 0.6


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    place: str
    chance: float
    rival: str | None = None


@dataclass(eq=False)
class Measure:
    """The scores of one table that have one subject."""

    subject: Subject
    scores: list[Score]

    @cached_property
    def values(self) -> list[float]:
        return [float(each.value.number.value) for each in self.scores]

    @cached_property
    def middle(self) -> float:
        return median(self.values)

    @cached_property
    def span(self) -> tuple[float, float]:
        return min(self.values), max(self.values)

    @cached_property
    def digits(self) -> set[str]:
        """The values that are too exact to recur by chance."""
        texts = (str(each.value.number.value) for each in self.scores)
        return {text for text in texts if "." in text and len(text.lstrip("0.").replace(".", "")) > 2}

    @cached_property
    def lean(self) -> int:
        """1 where only the highest number is bold, and -1 where only the lowest is."""
        bold = {value for value, each in zip(self.values, self.scores, strict=True) if each.cell.is_bold}
        return (self.span[1] in bold) - (self.span[0] in bold)


@dataclass(eq=False)
class ResultTable:
    """A block that holds results."""

    table: Table
    number: int
    around: Surroundings
    grid: Grid
    scores: Scores
    chance: float
    benchmark: Choice | None = None
    metrics: dict[str | None, Choice | None] = field(default_factory=dict)
    """By the benchmark that the labels name."""

    @cached_property
    def measures(self) -> list[Measure]:
        by_subject = defaultdict(list)
        for each in self.scores.found[:_SAMPLED_SCORES]:
            by_subject[each.subject].append(each)
        return [Measure(subject, scores) for subject, scores in by_subject.items()]

    @cached_property
    def subjects(self) -> list[Subject]:
        return list(dict.fromkeys(each.subject for each in self.scores.found))

    @cached_property
    def lacking_metrics(self) -> dict[str | None, list[Measure]]:
        found = defaultdict(list)
        for each in self.measures:
            if not each.subject.metric:
                found[each.subject.benchmark].append(each)
        return dict(list(found.items())[:_MOST_BENCHMARKS])

    def named(self, role: Role, subject: Subject) -> tuple[str | None, float]:
        own = subject.benchmark if role is Role.BENCHMARK else subject.metric
        choice = self.benchmark if role is Role.BENCHMARK else self.metrics.get(subject.benchmark)
        return (own, 1) if own else (choice.name, choice.chance) if choice else (None, 0)

    def other_labels(self) -> str:
        """The corner, and what was taken for no benchmark and no metric."""
        levels = [
            level for level in self.grid.levels[:10] if level.role not in (Role.METHOD, Role.BENCHMARK, Role.METRIC)
        ]
        asides = [text for level in levels if level.kind != "column" and len(level.labels) < 4 for text in level.labels]
        corners = [column.heading for column in self.grid.all_columns[: self.grid.columns[0].index][:3]]
        return ", ".join([*corners, *asides])[:300]


@dataclass(frozen=True, slots=True)
class _Known:
    """What another measure is taken to be."""

    table: ResultTable
    measure: Measure
    chance: float
    other: str | None
    """Its metric where a benchmark is sought, and the other way round."""


class Context:
    def __init__(self, tables: Sequence[ResultTable], judge: LabelJudge, own: str | None) -> None:
        self.tables, self._judge, self._own = tables, judge, own
        subjects = [subject for table in tables[:_MOST_TABLES_COMPARED] for subject in table.subjects[:100]]
        self._labelled = {
            Role.BENCHMARK: [each.benchmark for each in subjects if each.benchmark],
            Role.METRIC: [each.metric for each in subjects if each.metric],
        }
        levels = (
            level
            for table in tables[:_MOST_TABLES_COMPARED]
            for level in table.grid.levels
            if level.role is Role.METHOD
        )
        labels = {text for level in levels for text in level.labels[:100]}
        self._methods = {usage_key(name) for text in labels for name in (text, re.split(r"[ (-]", text)[0])}
        self._pools: dict[Role, Candidates] = {}
        self._candidates: dict[tuple[ResultTable, Role], dict[str, Candidate]] = {}

    def pool(self, role: Role) -> Candidates:
        if role not in self._pools:
            self._pools[role] = Candidates(role, self._judge, self._labelled[role], self._own)
        return self._pools[role]

    def _of_table(self, table: ResultTable, role: Role) -> dict[str, Candidate]:
        if (table, role) not in self._candidates:
            found = self.pool(role).for_table(table.table, table.around, table.other_labels())
            self._candidates[table, role] = {key: each for key, each in found.items() if not self._is_method(each)}
        return self._candidates[table, role]

    def _is_method(self, candidate: Candidate) -> bool:
        """A name that heads rows of methods is no benchmark or metric, unless it is known or said to be one."""
        is_said = any(f"before {word}" in candidate.evidence for word in ("dataset", "benchmark", "test", "validation"))
        key = usage_key(candidate.name)
        return key in self._methods and not is_said and not known_role(key)

    def known(self, role: Role) -> dict[str, list[_Known]]:
        other_role = Role.METRIC if role is Role.BENCHMARK else Role.BENCHMARK
        found = defaultdict(list)
        for table in self.tables[:_MOST_TABLES_COMPARED]:
            for measure in table.measures[:100]:
                (name, chance), (other, _) = (
                    table.named(role, measure.subject),
                    table.named(other_role, measure.subject),
                )
                if name:
                    found[self.pool(role).key(name)].append(_Known(table, measure, chance, other and usage_key(other)))
        return found

    def benchmark_candidates(self, table: ResultTable, known: dict[str, list[_Known]]) -> dict[str, Candidate]:
        measures = [each for each in table.measures if not each.subject.benchmark]
        metrics = {name for each in measures[:20] if (name := table.named(Role.METRIC, each.subject)[0])}
        own = {self.pool(Role.BENCHMARK).key(each.benchmark) for each in table.subjects[:100] if each.benchmark}
        found = {}
        for key, each in self._of_table(table, Role.BENCHMARK).items():
            usual = _usual_metrics(each.name)
            fit = max((usual.get(metric_name(name).name.key, 0) for name in metrics), default=0)
            evidence = _agreement(table, measures, known.get(key, ()), Role.METRIC)
            evidence |= {
                "usual metric": fit,
                "unusual metric": bool(usual and metrics and not fit),
                "a label of this table": key in own,
            }
            found[key] = replace(each, evidence=each.evidence | evidence)
        facts = {"none": True, "none, among others": bool(own), "none, uncaptioned": not table.around.caption}
        facts["none, for a cost"] = bool(metrics) and all(
            is_a("cost metric", name) or mentions("time", name) for name in metrics
        )
        in_caption = sum("known, in the caption's opening" in each.evidence for each in found.values())
        return found | {NONE: Candidate("", "", {**facts, **graded("none, in the caption", in_caption, 1, 2, 3)})}

    def metric_candidates(
        self, table: ResultTable, benchmark: str | None, known: dict[str, list[_Known]]
    ) -> dict[str, Candidate]:
        measures, pool = table.lacking_metrics[benchmark], self.pool(Role.METRIC)
        name = table.named(Role.BENCHMARK, measures[0].subject)[0]
        usual = _usual_metrics(name) if name else {}
        candidates = dict(self._of_table(table, Role.METRIC))
        siblings = {each.metric: any(each.subsets) for each in table.subjects[:100] if each.metric}
        for usual_name in _presumed(name) if name else ():
            key = pool.key(usual_name)
            candidates.setdefault(
                key, Candidate(usual_name, "what is usual for the benchmark", pool.evidence_of(key, usual_name))
            )
        sibling_keys = {pool.key(each) for each in siblings}
        found = {}
        for key, each in candidates.items():
            if (fit := _fit_of_values(each.name, measures)) is not None:
                evidence = fit | _agreement(table, measures, known.get(key, ()), Role.BENCHMARK)
                own = usual.get(metric_name(each.name).name.key, 0)
                evidence |= {
                    "usual for the benchmark": own,
                    "the registry's for the benchmark": bool(name)
                    and usual_metric(name or "") == metric_name(each.name).name.preferred,
                    "a label of this table, for another benchmark": key in sibling_keys and bool(benchmark),
                    "ever used for the benchmark": own > 0,
                    "unusual for the benchmark": bool(usual) and not own,
                    "a label of this table": key in sibling_keys,
                    "its mean is a label of this table": f"m{key}" in sibling_keys or f"mean{key}" in sibling_keys,
                    "said with the benchmark": bool(benchmark)
                    and pool.are_said_together(key, benchmark or "", table.around.caption),
                }
                found[key] = replace(each, evidence=each.evidence | evidence)
        facts = {"none": True, "none, uncaptioned": not table.around.caption, "none, among others": bool(siblings)}
        return found | {NONE: Candidate("", "", {**facts})}

    def choose(self, role: Role, candidates: dict[str, Candidate]) -> Choice | None:
        chances = dict(
            zip(candidates, self._judge.models[role].choose(each.evidence for each in candidates.values()), strict=True)
        )
        ranked = sorted(filter(None, chances), key=lambda key: -chances[key])
        if not ranked:
            return None
        best, forms = candidates[ranked[0]], related(ranked, ranked[0])
        chance = sum(chances[key] for key in forms)
        # The caption's "top-1 accuracy" says more than the text's "accuracy".
        fuller = (candidates[key] for key in forms if ranked[0] in key and candidates[key].is_known_in_caption)
        best = best if best.is_known_in_caption else next(fuller, best)
        # What the methods were trained on is often what they were tested on, but the caption does not say so.
        chance = min(chance, 0.5) if not _TRAINED_ON.isdisjoint(best.evidence) else chance
        if role is Role.METRIC and (direction := usual_direction(best.name)):
            opposed = sum(
                chances[key] for key in ranked if usual_direction(candidates[key].name) not in (None, direction)
            )
            if 1 - opposed - chances[NONE] / 2 < _LEAST_CHANCE_OF_DIRECTION:
                return None
        rival = next((candidates[key].name for key in ranked if key not in forms and chances[key] > chance / 5), None)
        is_enough = chance >= _LEAST_CHANCE or (
            role is Role.BENCHMARK
            and "the only proper name in the caption's opening" in best.evidence
            and chance >= _LEAST_CHANCE / 4
        )
        return Choice(best.name, best.place, chance, rival) if is_enough else None

    def choose_benchmarks(self) -> None:
        lacking = [table for table in self.tables if any(not each.subject.benchmark for each in table.measures)]
        known = self.known(Role.BENCHMARK) if lacking else {}
        for table in lacking:
            table.benchmark = self.choose(Role.BENCHMARK, self.benchmark_candidates(table, known))

    def choose_metrics(self) -> None:
        known = self.known(Role.METRIC) if any(table.lacking_metrics for table in self.tables) else {}
        for table in self.tables:
            for benchmark in table.lacking_metrics:
                table.metrics[benchmark] = self.choose(Role.METRIC, self.metric_candidates(table, benchmark, known))

    def choose_all(self) -> None:
        """Twice, so that each table is also weighed against what was first chosen for the others."""
        for _ in range(1 + (len(self.tables) > 1)):
            self.choose_benchmarks()
            self.choose_metrics()


@lru_cache(CACHE_SIZE)
def _usual_counts(benchmark: str) -> dict[str, int]:
    """The commonest first. The registry's word outweighs all papers."""
    named = benchmark_name(benchmark)
    spellings = (benchmark, named.name.preferred, named.version_of and named.version_of.spelling)
    counts = next(
        (usage.metrics for name in spellings if name and (usage := usage_of(usage_key(name))) and usage.metrics), {}
    )
    registered = {name: 10 + sum(counts.values()) for name in [usual_metric(benchmark)] if name}
    return registered | {name: count for name, count in counts.items() if name not in registered}


@lru_cache(CACHE_SIZE)
def _usual_metrics(benchmark: str) -> dict[str, float]:
    counts = _usual_counts(benchmark)
    return {metric_name(name).name.key: count / (max(counts.values()) + 1) for name, count in reversed(counts.items())}


def _presumed(benchmark: str) -> list[str]:
    """The metrics that are so usual for the benchmark that a paper may not name them."""
    usage = usage_of(usage_key(benchmark))
    least = max(5, usage.papers[Role.BENCHMARK] * 0.4) if usage else 5
    return [
        name for name, count in _usual_counts(benchmark).items() if count >= least or name == usual_metric(benchmark)
    ][:3]


def _agreement(table: ResultTable, measures: Sequence[Measure], known: Iterable[_Known], other_role: Role) -> Features:
    """Whether the tables that have this name print the same numbers, or like ones."""
    rests = {each: usage_key(table.named(other_role, each.subject)[0] or "") for each in sample(measures, 8)}
    found: Features = defaultdict(float)
    sharing: set[Measure] = set()
    tables: dict[ResultTable, float] = {}
    for each in (each for each in known if each.table is not table):
        tables[each.table] = each.chance
        low, high = each.measure.span
        for own, rest in rests.items():
            is_same = bool(rest) and rest == each.other
            is_near = low - abs(low) * 0.05 <= own.middle <= high + abs(high) * 0.05
            # Among the many numbers of two tables of classes, a few are equal by chance.
            is_shared = own.subject.subsets == each.measure.subject.subsets and not own.digits.isdisjoint(
                each.measure.digits
            )
            facts = {
                "shares a value": is_shared,
                "shares a value and the rest": is_shared and is_same,
                "shares the rest": is_same,
                "shares the rest, with like values": is_same and is_near,
                "has like values": is_near,
            }
            for fact in (fact for fact, holds in facts.items() if holds):
                found[fact] = max(found[fact], each.chance)
            if is_shared and each.chance > 0.5 and (is_same or not rest):
                sharing.add(own)
    if found["shares the rest"] and not found["shares the rest, with like values"]:
        found["shares the rest, with unlike values"] = found["shares the rest"]
    for other, chance in tables.items():
        if abs(step := other.number - table.number) <= 1:
            found[f"of the table at {step:+}"] = chance
    return {
        **found,
        "share of measures with a shared value": len(sharing) / len(rests),
        "other tables": math.log1p(sum(tables.values())),
    }


def _fit_of_values(metric: str, measures: Sequence[Measure]) -> Features | None:
    """None where the metric cannot have these values or this arrow."""
    named, direction = metric_name(metric), usual_direction(metric)
    facts, usage = named.facts, usage_of(usage_key(metric))
    low, high = min(each.span[0] for each in measures), max(each.span[1] for each in measures)
    scale = 100 if facts and facts.dimension == "Proportion" else 1
    if facts and (
        (facts.maximum is not None and high > facts.maximum * scale)
        or (facts.minimum is not None and low < facts.minimum * scale)
    ):
        return None
    if direction and any(each.subject.direction not in (None, direction) for each in measures):
        return None
    lean = sum(each.lean for each in measures)
    size = size_class(median(each.middle for each in measures))
    found: Features = {f"size {size}, better {direction}": 1}
    if lean and direction:
        found["bold type agrees" if (lean > 0) == (direction is Direction.HIGHER) else "bold type disagrees"] = 1
    if usage and usage.sizes:
        found["usual size"] = math.log((usage.sizes[size] + 0.3) / (sum(usage.sizes) + 3) * 10) / 2
    return found
