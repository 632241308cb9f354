"""The questions that only web pages ask. They are no methods of `Graph`, and so no part of the public interface."""

import io
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from pyoxigraph import DefaultGraph, NamedNode, RdfFormat

from kg.ask import lookup
from kg.ask.engine import Engine, objects, subjects
from kg.ask.leaderboard import Standing
from kg.ask.listing import Listing
from kg.ask.papers import find_paper
from kg.ask.results import Result, caveats, place_order, results_by_id, results_of
from kg.ask.sources import Source, sources
from kg.errors import UnknownNameError
from kg.export.rdf import write_rdf
from kg.export.selection import subgraph
from kg.rdf.terms import LABEL
from kg.store.protocols import StoreReader
from kg.web.browse import board, index, overview
from kg.web.browse.cache import AnswerCache
from kg.web.browse.filters import Filters
from kg.web.browse.paging import ListPage, paged
from kg.web.browse.profile import Profile, profile
from kg.web.browse.table import Arrangement

T = TypeVar("T")

_WHOLE_STORE_ANSWERS = 32
_OTHER_ANSWERS = 48


class Browsing:
    def __init__(self, store: StoreReader) -> None:
        self._store = store
        # Two, so that a visit to many boards does not push out the audit.
        self._of_store, self._of_parts = AnswerCache(_WHOLE_STORE_ANSWERS), AnswerCache(_OTHER_ANSWERS)

    def _engine(self) -> Engine:
        return Engine(*self._store.current())

    def of_store(self, question: str, work: Callable[[], T], patience: float | None = None) -> T:
        """Worked out once for each state of the store. Past `patience` seconds, raises `NotReadyError`."""
        return self._of_store.answer(self._store.version(), question, work, patience)

    def of_part(self, question: Hashable, work: Callable[[], T], patience: float | None = None) -> T:
        """As `of_store`, for the questions of which there are many."""
        return self._of_parts.answer(self._store.version(), question, work, patience)

    def already_known(self, question: str) -> Any:
        return self._of_store.known(self._store.version(), question)

    def benchmarks(self) -> list[overview.ListedBenchmark]:
        return self.of_store("benchmarks", lambda: overview.benchmarks(self._engine()))

    def counts(self) -> overview.Counts:
        return self.of_store("counts", lambda: overview.counts(self._engine(), self.benchmarks()))

    def measured_by(self, metric: str) -> set[str]:
        """The benchmarks that have results by the metric."""
        rows = self.of_store("metrics", lambda: self._engine().select("benchmarks"))
        wanted = lookup.iris(self._engine(), "metric", [metric])
        return {row["benchmark"] for row in rows if row["metric"] in wanted}

    def sources(self) -> Listing[Source]:
        return self.of_store("sources", lambda: sources(self._engine(), self._store.places(held_too=True)))

    def search(self, text: str) -> list[index.Hit]:
        entries = self.of_store("index", lambda: index.entries(self._engine()))
        return index.search(self._engine(), entries, text)

    def node(self, kind: str, iri: str) -> lookup.Match | None:
        """The thing of that kind with that IRI, if there is one."""
        graph = self._engine().graph
        with suppress(ValueError):
            if kind == "result":
                return lookup.Match(iri, iri) if objects(graph, iri, "value") else None
            for quad in graph.quads_for_pattern(NamedNode(iri), NamedNode(LABEL[1:-1]), None, DefaultGraph()):
                return lookup.Match(getattr(quad.object, "value", iri), iri)
        return None

    def named(self, kind: str, name: str) -> list[lookup.Match]:
        """The things that go by a name in any spelling. If there are none, the error has near matches."""
        engine = self._engine()
        if kind == "source":
            found = [lookup.Match(each.name, each.id) for each in self.sources() if each.name == name]
        elif kind == "result":
            found = [lookup.Match(iri, iri)] if (iri := lookup.result_id(engine, name)) else []
        elif kind == "paper":
            found = lookup.exact(engine, kind, name) or [lookup.Match(name, find_paper(engine, name))]
        else:
            found = lookup.required(engine, name, kind)
        if not found:
            raise UnknownNameError(kind, name)
        return found

    def works(self, names: Iterable[str]) -> dict[str, str]:
        """The IRI of each name that means just one method or benchmark."""
        engine = self._engine()
        found = {name: lookup.exact(engine, "method", name) + lookup.exact(engine, "benchmark", name) for name in names}
        return {name: matches[0].iri for name, matches in found.items() if len(matches) == 1}

    def profile(self, kind: str, node: lookup.Match) -> Profile:
        return profile(self._engine(), kind, node)

    def _ranked(self, benchmark: str, filters: Filters) -> board.Ranked:
        def with_its_versions() -> list[Result]:
            engine = self._engine()
            versions = (row["member"] for row in engine.select("members", node=[benchmark]))
            return results_of(engine, benchmark=[benchmark, *versions])

        def work() -> board.Ranked:
            results = self.of_part(("board", benchmark), with_its_versions)
            return board.ranked(self._engine(), results, filters)

        return self.of_part(("board", benchmark, filters), work)

    def standings(self, benchmark: str, filters: Filters) -> Listing[Standing]:
        """The leaderboard of the results that pass the filters, ranked among themselves."""
        return self._ranked(benchmark, filters).rows

    def board(self, benchmark: str, filters: Filters, asked: Arrangement) -> board.Board:
        return board.board(self._engine(), self._ranked(benchmark, filters), asked, self._store.original)

    def method_results(self, method: str) -> Listing[Result]:
        """By benchmark and metric."""

        def work() -> Listing[Result]:
            engine = self._engine()
            found = results_of(engine, method=[method])
            found.sort(key=lambda each: (each.benchmark.casefold(), each.split or "", each.metric.casefold()))
            return Listing(found, caveats(engine, found))

        return self.of_part(("results", method), work)

    def source_results(self, source: str, page: int, size: int) -> ListPage[Result]:
        """Only the page's own are read whole: one file may hold most of the store."""
        engine = self._engine()

        def in_order() -> list[str]:
            entries = subjects(engine.graph, "source", source)
            places = {
                each: objects(engine.graph, each, "locator") for each in entries if objects(engine.graph, each, "value")
            }
            return sorted(places, key=lambda each: (place_order("".join(places[each])), each))

        ids = paged(self.of_part(("results", source), in_order), page, size)
        found = results_by_id(engine, ids.rows)
        return ids.with_rows(found[each] for each in ids.rows if each in found)

    def turtle(self, nodes: Sequence[str], results: Sequence[Result] = ()) -> bytes:
        """The nodes and the results, with all that they point to."""
        file = io.BytesIO()
        write_rdf(subgraph(self._engine().graph, results, nodes), file, RdfFormat.TURTLE)
        return file.getvalue()
