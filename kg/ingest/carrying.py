"""In a rebuild, a source that cannot be read again keeps its triples: the old graph may be their last copy."""

from collections.abc import Iterable
from dataclasses import replace

from pyoxigraph import NamedNode, Quad

from kg.errors import StoreError
from kg.ingest.outcome import Ingested
from kg.rdf.nodes import Node
from kg.rdf.terms import PREFIXES, Triple
from kg.store.catalogue import Location
from kg.store.change import Change
from kg.store.generations import open_current, reading
from kg.store.quads import own_quads


def _triples(quads: Iterable[Quad]) -> list[Triple]:
    return [(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads]


def _as_they_were(change: Change, sources: Iterable[str]) -> dict[str, tuple[list[Triple], list[Triple]]]:
    """Each source's own triples, and those on shared things. Nothing, if the old graph is damaged."""
    nodes = {source: NamedNode(PREFIXES["source"] + source) for source in sources}
    try:
        with reading(change.folder):
            old = open_current(change.folder)
            return {
                source: (own, _triples(old.quads_for_pattern(None, None, None, node)))
                for source, node in nodes.items()
                if (own := _triples(own_quads(old.whole(), node)))
            }
    except StoreError:
        return {}


def carry_over(change: Change, place: Location, failed: Ingested) -> Ingested:
    catalogue = change.catalogue
    missing = [each for each in {place.source, *catalogue.held_by(place.source)} if not catalogue.reading(each)]
    for source, (own, shared) in _as_they_were(change, missing).items():
        change.describe(source, own, [Node("", shared)], ())
    kept = catalogue.reading(place.source)
    fate = "what it held before stays in the store" if kept else "its results are lost until it is ingested again"
    return replace(failed, problems=(f"{failed.problems[0].rstrip('.')}; {fate}", *failed.problems[1:]))
