"""What the store holds on a draft's benchmarks, and the verdicts between the two."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from pyoxigraph import DefaultGraph, NamedNode, Store

from kg.ask.engine import Engine
from kg.ask.results import Result, results_of
from kg.ask.verdicts import NOT_COMPARABLE, verdicts_on, what_was_measured
from kg.audit.draft.reading import Draft, DraftTable
from kg.extract.tables.measured import UNNAMED_METRIC
from kg.names import method_name, metric_name, plain_key
from kg.rdf.terms import ONTOLOGY, PREFIXES, instance
from kg.store.catalogue import Location
from kg.store.protocols import Quads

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


def sized_name(result: Result) -> str:
    """One table has the size in the name, and another in a column of its own."""
    size = result.settings.get("size") or result.settings.get("parameters")
    return f"{result.method} {size}" if size and not method_name(result.method).size else result.method


def _versions(cell: Result, store: Engine) -> list[str]:
    """The benchmark, and those that differ from it only in that one side names a version."""
    unversioned = store.naming.benchmark(cell.benchmark).version_of
    if unversioned:
        return [cell.benchmark_id, instance("benchmark", unversioned.key)[1:-1]]
    return [cell.benchmark_id, *(row["member"] for row in store.select("members", node=[cell.benchmark_id]))]


def _is_subtask(named: Result, narrowed: Result) -> bool:
    rest = dict(narrowed.protocol)
    subset = rest.pop("subset", None)
    is_named = subset is not None and plain_key(subset) == plain_key(named.metric) and not metric_name(subset).facts
    return is_named and (named.split, named.protocol) == (narrowed.split, rest)


class StoredResults:
    def __init__(self, draft: Draft, store: Engine | None, places: Sequence[Location]) -> None:
        self._draft, self._store, self.has_store = draft, store, store is not None
        itself = {PREFIXES["source"] + place.source for place in places if _is_the_draft(place, draft)}
        itself |= {each.source_id for each in draft.results}
        self._papers = {each.paper for each in draft.results if each.paper}
        self._by_benchmark: dict[str, list[Result]] = {}
        self._by_method: dict[tuple[str, str], list[Result]] = defaultdict(list)
        self._verdicts: dict[Hashable, bool] = {}
        for benchmark, cell in {each.benchmark_id: each for each in draft.results}.items():
            found = results_of(store, benchmark=_versions(cell, store)) if store else []
            self._by_benchmark[benchmark] = [each for each in found if each.source_id not in itself]
            for each in self._by_benchmark[benchmark]:
                for identity in self.identities(each):
                    self._by_method[benchmark, identity].append(each)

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

    def by_unnamed_metric(self, cell: Result) -> list[Result]:
        """The method's results that may be by the cell's metric, since one side does not name its own."""
        found = self._on_benchmark(cell)
        return [each for each in found if (each.metric == UNNAMED_METRIC) != (cell.metric == UNNAMED_METRIC)]

    def by_subtask(self, cell: Result) -> list[Result]:
        """One table has the metric "Shape" where another has the accuracy on the subset "Shape"."""
        return [each for each in self._on_benchmark(cell) if _is_subtask(each, cell) or _is_subtask(cell, each)]

    def incomparable(self, a: Result, b: Result) -> bool:
        """Whether the two are known to be so. Either may be the draft's or the store's."""
        key = what_was_measured(a), what_was_measured(b)
        if key not in self._verdicts:
            for each in (a, b) if self._store else ():
                assert self._store
                _copy(NamedNode(each.id), self._store.graph, self._draft.engine.graph.whole())
            self._verdicts[key] = verdicts_on(self._draft.engine, [(a, b)])[a.id, b.id].outcome == NOT_COMPARABLE
        return self._verdicts[key]
