"""A block that holds results, with its scores gathered by what they measure."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from kg.extract.tables.grid import Grid
from kg.extract.tables.scores import Score, Scores
from kg.extract.tables.subjects import Subject
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.words import words_in
from kg.read.table import Table
from kg.records import Role

_SAMPLED_SCORES = 600
_MOST_BENCHMARKS = 60


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    place: str
    chance: float
    rival: str | None = None
    core: str | None = None
    """The shorter name that it grew from."""
    kin: tuple[tuple[str, float], ...] = ()
    """The other candidates that may be forms of it, each with its chance."""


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
    named_by_labels: dict[Role, float] = field(default_factory=dict)
    """Where labels may be subsets, the chance that they are the benchmarks or the metrics themselves."""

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

    @cached_property
    def methods(self) -> set[str]:
        levels = (level for level in self.grid.levels[:10] if level.role is Role.METHOD)
        return {text for level in levels for text in level.labels[:50]}

    def named(self, role: Role, subject: Subject) -> tuple[str | None, float]:
        own = subject.labelled(role)
        choice = self.benchmark if role is Role.BENCHMARK else self.metrics.get(subject.benchmark)
        return (own, 1) if own else (choice.name, choice.chance) if choice else (None, 0)

    def words(self) -> set[str]:
        """Of its caption, its heading and its labels."""
        labels = [text for level in self.grid.levels[:10] for text in level.labels[:12]]
        return set(words_in(" ".join([self.around.caption[:300], *self.around.headings[:1], *labels])[:1000]))

    def other_labels(self) -> str:
        """The corner, and what was taken for no benchmark and no metric."""
        levels = [
            level for level in self.grid.levels[:10] if level.role not in (Role.METHOD, Role.BENCHMARK, Role.METRIC)
        ]
        asides = [text for level in levels if level.kind != "column" and len(level.labels) < 4 for text in level.labels]
        corners = [column.heading for column in self.grid.all_columns[: self.grid.columns[0].index][:3]]
        return ", ".join([*corners, *asides])[:300]
