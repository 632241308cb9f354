"""What does the store hold?"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.ask.engine import Engine
from kg.ask.listing import Row, by_key
from kg.ask.papers import Paper
from kg.rdf.terms import ONTOLOGY


@dataclass(frozen=True, slots=True)
class Counts(Row):
    results: int
    benchmarks: int
    """Those that have results."""
    methods: int
    papers: int
    findings: int
    sources: int
    quarantined: int
    partial_boards: int


@dataclass(frozen=True, slots=True)
class ListedBenchmark(Row):
    id: str
    name: str
    tasks: tuple[str, ...]
    results: int
    methods: int


@dataclass(frozen=True, slots=True)
class Task(Row):
    name: str | None
    """None for the benchmarks whose sources name no task."""
    benchmarks: tuple[ListedBenchmark, ...]
    total: int


@dataclass(frozen=True, slots=True)
class Topic(Row):
    path: tuple[str, ...]
    papers: int
    narrower: "tuple[Topic, ...]"


def benchmarks(engine: Engine) -> list[ListedBenchmark]:
    """Those with the most methods first."""
    by_benchmark = by_key(engine.select("tasks"), lambda row: row["benchmark"])
    found = (
        ListedBenchmark(
            iri,
            rows[0]["name"],
            tuple(sorted({row["taskName"] for row in rows} - {None})),
            rows[0]["results"],
            rows[0]["methods"],
        )
        for iri, rows in by_benchmark.items()
    )
    return sorted(found, key=lambda each: (-each.methods, -each.results, each.name.casefold(), each.id))


def by_task(listed: Iterable[ListedBenchmark], most: int) -> list[Task]:
    """Each with its largest benchmarks. The task with the most comes first, and those with no task last."""
    tasks: dict[str | None, list[ListedBenchmark]] = defaultdict(list)
    for benchmark in listed:
        for task in benchmark.tasks or (None,):
            tasks[task].append(benchmark)
    ordered = sorted(tasks.items(), key=lambda item: (item[0] is None, -len(item[1]), item[0] or ""))
    return [Task(name, tuple(own[:most]), len(own)) for name, own in ordered]


def counts(engine: Engine, listed: Sequence[ListedBenchmark]) -> Counts:
    held = Counter({row["class"].removeprefix(ONTOLOGY): row["count"] for row in engine.select("counts")})
    partial = {row["benchmark"] for row in engine.select("coverage") if row["isPartial"]}
    return Counts(
        results=held["Result"],
        benchmarks=len(listed),
        methods=held["Method"],
        papers=held["Paper"],
        findings=held["Finding"],
        sources=held["Source"],
        quarantined=held["QuarantinedEntry"],
        partial_boards=len(partial),
    )


def topic_tree(papers: Iterable[Paper], above: tuple[str, ...] = ()) -> tuple[Topic, ...]:
    under = by_key((each for each in papers if each.topic[len(above) :]), lambda each: each.topic[: len(above) + 1])
    return tuple(Topic(path, len(own), topic_tree(own, path)) for path, own in sorted(under.items()))
