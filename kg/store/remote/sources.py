"""The local store as a push sends it: source by source, each with a digest that changes when it does."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyoxigraph import NamedNode, Quad, Store

from kg.rdf.terms import PREFIXES, digest
from kg.rdf.user import USER
from kg.resolve.corrections import to_json
from kg.store.catalogue import Catalogue
from kg.store.quads import own_quads
from kg.store.remote.layout import DECISION, PLACE


@dataclass(slots=True)
class LocalSource:
    source: str
    name: str = ""
    reading: str = ""
    kept: list[tuple[str, str]] = field(default_factory=list)
    """What questions need of the catalogue, as predicates and texts."""

    @property
    def digest(self) -> str:
        return digest(json.dumps([self.reading, self.kept]))

    def own(self, graph: Store) -> Iterator[Quad]:
        """The triples of the source itself and of its results and findings."""
        return own_quads(graph, NamedNode(self.source))

    def said(self, graph: Store) -> Iterator[Quad]:
        return graph.quads_for_pattern(None, None, None, NamedNode(self.source))


def local_sources(catalogue: Catalogue) -> dict[str, LocalSource]:
    """By the IRI of the source."""
    kept, names, own = defaultdict(list), {USER: "corrections"}, set(catalogue.all())
    for place in sorted(catalogue.all_with_held(), key=lambda each: (each.name, each.location)):
        names.setdefault(place.source, place.name)
        kept[place.source].append((PLACE, json.dumps([place not in own, place.location, place.name, place.source])))
    for position, decision in enumerate(catalogue.decisions()):
        kept[USER].append((DECISION, json.dumps([position, to_json(decision)])))
    found = (
        LocalSource(PREFIXES["source"] + each, names[each], catalogue.reading(each) or "", kept[each]) for each in kept
    )
    return {each.source: each for each in found}
