"""What the store holds on a draft's benchmarks, and the verdicts between the two."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property

from pyoxigraph import DefaultGraph, NamedNode, Store

from kg.ask.engine import Engine, objects, subjects
from kg.ask.listing import grouped
from kg.ask.repeats import finished_and_averaged
from kg.ask.results import Result, results_of
from kg.ask.verdicts import NOT_COMPARABLE, verdicts_on, what_was_measured
from kg.audit.draft.matching import Matches, measure_of
from kg.audit.draft.matching.labels import Terms, terms_of
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.settings import sized_name
from kg.audit.word_lists import listed
from kg.extract.tables.words import words_in
from kg.names import method_name
from kg.rdf.terms import ONTOLOGY, PREFIXES, instance
from kg.records import RunBy
from kg.store.catalogue import Location
from kg.store.protocols import Quads

_LEAST_UNNUMBERED = 3
# The links that `queries/compare.rq` follows from a result.
_FOLLOWED = {NamedNode(ONTOLOGY + name) for name in ("benchmark", "metric", "unit", "configuration", "setting")}


def _copy(node: NamedNode, store: Quads, into: Store) -> None:
    if next(into.quads_for_pattern(node, None, None, DefaultGraph()), None) is None:
        for quad in store.quads_for_pattern(node, None, None, DefaultGraph()):
            into.add(quad)
            if quad.predicate in _FOLLOWED and isinstance(quad.object, NamedNode):
                _copy(quad.object, store, into)


def _is_the_draft(place: Location, draft: Draft) -> bool:
    """The same document, an earlier state of the same file, or the same bytes read with other options."""
    own = draft.extracted.place
    is_copy = place.sha256 == own.sha256 and not draft.extracted.companions
    return place.source == own.source or place.location == own.location or is_copy


def _versions(cell: Result, store: Engine) -> list[str]:
    """The benchmark, and those that differ from it only in that one side names a version."""
    unversioned = store.naming.benchmark(cell.benchmark).version_of
    if unversioned:
        return [cell.benchmark_id, instance("benchmark", unversioned.key)[1:-1]]
    return [cell.benchmark_id, *(row["member"] for row in store.select("members", node=[cell.benchmark_id]))]


def _is_printed(name: str, printed: Terms) -> bool:
    """Whole, by its first word, or by most of its words."""
    words = words_in(name)
    is_mostly = 2 * sum(word in printed for word in words) > len(words)
    return is_mostly or "".join(words) in printed or any(word.isalpha() and word in printed for word in words[:1])


class StoredResults:
    def __init__(self, draft: Draft, store: Engine | None, places: Sequence[Location]) -> None:
        self._draft, self._store, self.has_store = draft, store, store is not None
        itself = {PREFIXES["source"] + place.source for place in places if _is_the_draft(place, draft)}
        itself |= {each.source_id for each in draft.results}
        self._itself, self._formats, self._on_versions = itself, dict[str, str](), set[tuple[str, str]]()
        self._papers = {each.paper for each in draft.results if each.paper}
        self._by_benchmark: dict[str, list[Result]] = {}
        self._by_method: dict[tuple[str, str], list[Result]] = defaultdict(list)
        self._verdicts: dict[Hashable, bool] = {}
        for benchmark, cell in {each.benchmark_id: each for each in draft.results}.items():
            found = results_of(store, benchmark=_versions(cell, store)) if store else []
            self._by_benchmark[benchmark] = [each for each in found if each.source_id not in itself]
            for each in self._by_benchmark[benchmark]:
                self._on_versions.add((each.benchmark_id, benchmark))
                for identity in self.identities(each):
                    self._by_method[benchmark, identity].append(each)

    def _format(self, source: str) -> str:
        if self._store and source not in self._formats:
            self._formats[source] = "".join(objects(self._store.graph, source, "format"))
        return self._formats[source]

    def is_run(self, stored: Result) -> bool:
        """It may be the author's own measurement. What a paper has published is none."""
        is_published = stored.paper_id is not None or stored.run_by == RunBy.QUOTED
        return not is_published and self._format(stored.source_id) in listed("format of runs")

    def is_read_from_a_paper(self, stored: Result) -> bool:
        """Its names and settings are then a reader's guess."""
        return self._format(stored.source_id) in listed("format of papers")

    def _under_other_names(self, store: Engine) -> list[Result]:
        """Those on benchmarks that the draft prints and the reader missed, and those of its methods on any."""
        draft, graph = self._draft, store.graph
        labels = {cell.text for table in draft.reading.tables for row in table.rows for cell in row.cells}
        printed = terms_of([*labels, draft.cast.title, draft.cast.abstract, *(each.caption for each in draft.tables)])
        benchmarks = {row["benchmark"] for row in store.select("benchmark_names") if _is_printed(row["name"], printed)}
        ids = {each for benchmark in benchmarks for each in subjects(graph, "benchmark", benchmark)}
        ids.update(
            each for method in {cell.method_id for cell in draft.results} for each in subjects(graph, "method", method)
        )
        ids -= {each.id for own in self._by_benchmark.values() for each in own}
        wanted = (
            each
            for each in sorted(ids)
            for source in objects(graph, each, "source")
            if source not in self._itself and self._format(source) not in listed("format of papers")
        )
        return results_of(store, result=wanted)

    def _with_numbered_runs(self, results: Sequence[Result]) -> list[Result]:
        """Rows of the author's method that differ in nothing but their value are runs, though no column says so."""
        own = {each.method_id for table in self._draft.tables for each in table.results if table.is_own(each)}
        alike = grouped(
            (each for each in results if each.method_id in own and self.is_run(each) and not each.runs),
            lambda each: (each.source_id, each.method_id, measure_of(each), each.split, *each.settings.items()),
        )
        ids = {each.id for rows in alike if len(rows) >= _LEAST_UNNUMBERED for each in rows}
        return [
            replace(each, settings={"run": each.id, **each.settings}) if each.id in ids else each for each in results
        ]

    @cached_property
    def candidates(self) -> list[Result]:
        """All that a cell may stand for, with repeated runs as their mean."""
        if not self._store:
            return []
        named = {each.id: each for own in self._by_benchmark.values() for each in own}
        found = self._with_numbered_runs([*named.values(), *self._under_other_names(self._store)])
        return finished_and_averaged(self._store, found)

    @cached_property
    def matches(self) -> Matches:
        return Matches(
            self._draft,
            self.candidates,
            self.is_run,
            lambda stored, cell: (stored.benchmark_id, cell.benchmark_id) in self._on_versions,
        )

    def is_of_this_paper(self, stored: Result) -> bool:
        return stored.paper in self._papers

    def identities(self, result: Result) -> list[str]:
        """The method, and then the method with its size if that stands apart."""
        if (name := sized_name(result)) == result.method or method_name(result.method).is_local:
            return [result.method_id]
        return [result.method_id, instance("method", self._draft.engine.naming.method(name).name.key)[1:-1]]

    def _on_benchmark(self, cell: Result) -> list[Result]:
        found = (self._by_method.get((cell.benchmark_id, identity), ()) for identity in self.identities(cell))
        return list({each.id: each for own in found for each in own}.values())

    def directed(self, table: DraftTable) -> DraftTable:
        """The table, with the direction that the store gives a metric where the draft gives none."""
        known = {}
        for key, cell in {(each.benchmark_id, each.metric_id): each for each in table.results}.items():
            said = {each.direction for each in self.on_measure(cell)} - {None}
            known[key] = said.pop() if len(said) == 1 else None
        results = [
            replace(each, direction=each.direction or known[each.benchmark_id, each.metric_id])
            for each in table.results
        ]
        return replace(table, results=results)

    def on_measure(self, cell: Result) -> list[Result]:
        return [each for each in self._by_benchmark[cell.benchmark_id] if each.metric_id == cell.metric_id]

    def of_method(self, cell: Result) -> list[Result]:
        """Another version of the draft's paper speaks only where no other source does, so it vouches for nothing."""
        found = self._on_benchmark(cell)
        same = [each for each in found if each.metric_id == cell.metric_id]
        return [each for each in same if each.paper not in self._papers] or same

    def incomparable(self, a: Result, b: Result) -> bool:
        """Whether the two are known to be so. Either may be the draft's or the store's."""
        key = what_was_measured(a), what_was_measured(b)
        if key not in self._verdicts:
            for each in (a, b) if self._store else ():
                assert self._store
                _copy(NamedNode(each.id), self._store.graph, self._draft.engine.graph.whole())
            self._verdicts[key] = verdicts_on(self._draft.engine, [(a, b)])[a.id, b.id].outcome == NOT_COMPARABLE
        return self._verdicts[key]
