"""The part of the graph that an export is about."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

from kg.ask import lookup
from kg.ask.engine import Engine, instances, objects, subjects
from kg.ask.findings import Finding, all_findings
from kg.ask.results import Result, matching, results_by_id
from kg.export.batches import Together, batches, regrouped
from kg.rdf.terms import TYPE
from kg.store.alignment import align
from kg.store.protocols import Quads

_DEFAULT = DefaultGraph()
_TYPE = NamedNode(TYPE[1:-1])


def _reached(graph: Quads, starts: Collection[str]) -> Iterator[Quad]:
    """All that is said of the starts and of what they point to. A step of lineage brings the word of its source."""
    seen, waiting = set(starts), list(set(starts))
    while waiting:
        subject = waiting.pop()
        quads = list(graph.quads_for_pattern(NamedNode(subject), None, None, _DEFAULT))
        yield from quads
        targets = {quad.object.value for quad in quads if isinstance(quad.object, NamedNode)}
        new = {*targets, *subjects(graph, "child", subject)} - seen
        seen |= new
        waiting += new


def subgraph(whole: Quads, results: Sequence[Result], starts: Iterable[str]) -> Store:
    """With all that they point to, and how partial their boards are, so that it answers and validates on its own."""
    claims = (
        claim
        for source, benchmark in {(each.source_id, each.benchmark_id) for each in results}
        for claim in subjects(whole, "coveredBenchmark", benchmark)
        if source in objects(whole, claim, "statedIn")
    )
    part = Store()
    part.extend(_reached(whole, {*starts, *(each.id for each in results), *claims}))
    for source in list(instances(part, "Source")):
        said = whole.quads_for_pattern(None, None, None, NamedNode(source))
        part.extend([quad for quad in said if Quad(quad.subject, quad.predicate, quad.object) in part])
    align(part)
    return part


@dataclass(frozen=True)
class Selection:
    engine: Engine
    methods: Sequence[str] = ()
    benchmarks: Sequence[str] = ()
    sources: Collection[str] | None = None
    """Their IRIs."""

    @property
    def is_whole(self) -> bool:
        return not self._names and self.sources is None

    @property
    def _names(self) -> dict[str, Sequence[str]]:
        return {kind: names for kind, names in (("method", self.methods), ("benchmark", self.benchmarks)) if names}

    def has_source(self, source: str) -> bool:
        return self.sources is None or source in self.sources

    @cached_property
    def results(self) -> list[Result]:
        if self.sources is None or self._names:
            found = matching(self.engine, self.methods, self.benchmarks, ())
            return [result for result in found if self.has_source(result.source_id)]
        entries = (entry for source in self.sources for entry in subjects(self.engine.graph, "source", source))
        return list(results_by_id(self.engine, entries).values())

    def batches(self, together: Together | None = None) -> Iterator[list[Result]]:
        """The same results. Only those that a name chooses are held all at once."""
        if self._names:
            return iter([regrouped(self.results, together)])
        sources = instances(self.engine.graph, "Source") if self.sources is None else set(self.sources)
        return batches(self.engine, sources, together)

    @property
    def finding_count(self) -> int:
        return len(self.findings) if self._names else self._count("Finding")

    @cached_property
    def findings(self) -> list[Finding]:
        """Those that rest on a chosen result, or whose paper introduces what is named."""
        chosen = {result.id for result in self.results}
        introducers = [
            {
                paper
                for work in lookup.iris(self.engine, kind, names)
                for paper in subjects(self.engine.graph, "introduces", work)
            }
            for kind, names in self._names.items()
        ]
        return [
            each
            for each in all_findings(self.engine)
            if self.has_source(each.source_id)
            and ({each.before_id, each.after_id} & chosen or all(each.paper_id in papers for papers in introducers))
        ]

    def _statements(self) -> Iterator[str]:
        """Where only sources are named, all that they say besides."""
        for source in () if self._names else self.sources or ():
            yield source
            said = self.engine.graph.quads_for_pattern(None, _TYPE, None, NamedNode(source))
            yield from (str(quad.subject)[1:-1] for quad in said)

    @cached_property
    def graph(self) -> Store:
        if self.is_whole:
            return self.engine.graph.whole()
        return subgraph(self.engine.graph, self.results, [*(each.id for each in self.findings), *self._statements()])

    @property
    def quarantined(self) -> int:
        """In the chosen sources. Such an entry has no method or benchmark to be chosen by."""
        return self._count("QuarantinedEntry")

    def _count(self, class_name: str) -> int:
        graph = self.engine.graph
        entries = instances(graph, class_name)
        return sum(self.sources is None or objects(graph, each, "source")[0] in self.sources for each in entries)
