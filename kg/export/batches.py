"""The results of many sources a few at a time, so that memory does not grow with the store."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain

from pyoxigraph import DefaultGraph, Literal, NamedNode

from kg.ask.engine import Engine, subjects
from kg.ask.listing import grouped
from kg.ask.results import Result, order_in_source, results_of, results_without_origins
from kg.rdf.terms import LABEL

Together = Callable[[Result], Hashable]
"""Within a source, results with one key follow the first of them."""

_BATCH = 1000
_LARGE_SOURCE = 5000


def regrouped(results: list[Result], together: Together | None) -> list[Result]:
    return list(chain.from_iterable(grouped(results, together))) if together else results


def _name(engine: Engine, source: str) -> str:
    labels = engine.graph.quads_for_pattern(NamedNode(source), NamedNode(LABEL[1:-1]), None, DefaultGraph())
    return next((quad.object.value for quad in labels if isinstance(quad.object, Literal)), "")


def _pieces(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH))


def _in_order(engine: Engine, entries: Sequence[str], together: Together | None) -> list[str]:
    """Only what decides the order is kept of each result."""
    shared: dict[Hashable, Hashable] = {}
    places = []
    for piece in _pieces(entries):
        for result in results_without_origins(engine, result=piece):
            key = together(result) if together else None
            places.append((*order_in_source(result), shared.setdefault(key, key)))
    places.sort()
    return [str(place[-2]) for group in grouped(places, lambda place: place[-1]) for place in group]


def _large_source(engine: Engine, entries: Sequence[str], together: Together | None) -> Iterator[list[Result]]:
    """It is read twice, first for its order."""
    for piece in _pieces(_in_order(engine, entries, together)):
        found = {result.id: result for result in results_of(engine, result=piece)}
        yield [found[each] for each in piece]


def batches(engine: Engine, sources: Iterable[str], together: Together | None) -> Iterator[list[Result]]:
    """In the order of `results_of`."""
    waiting: list[str] = []
    for source in sorted(sources, key=lambda source: (_name(engine, source), source)):
        entries = list(subjects(engine.graph, "source", source))
        if waiting and len(waiting) + len(entries) > _BATCH:
            yield regrouped(results_of(engine, result=waiting), together)
            waiting = []
        if len(entries) > _LARGE_SOURCE:
            yield from _large_source(engine, entries, together)
        else:
            waiting += entries
    if waiting:
        yield regrouped(results_of(engine, result=waiting), together)
