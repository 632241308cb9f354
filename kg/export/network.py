"""The graph for networkx: things are nodes, links are edges, and plain values are attributes."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import filterfalse, groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from pyoxigraph import DefaultGraph, Literal, NamedNode, Store

from kg.ask.engine import python_value
from kg.export.rdf import sorted_quads
from kg.rdf.ontology import word_for
from kg.rdf.terms import ONTOLOGY
from kg.store.alignment import is_qualified_form

if TYPE_CHECKING:
    import networkx


class Thing(NamedTuple):
    iri: str
    attributes: dict[str, Any]
    edges: list[tuple[str, str]]
    """Each target, with the name of the property."""


def _local_name(iri: str) -> str:
    return iri.rpartition("#")[2]


def _attribute(values: list[Any]) -> object:
    """GraphML has no lists, so several values are joined."""
    plain = [float(value) if isinstance(value, Decimal) else value for value in values]
    return plain[0] if len(plain) == 1 else " | ".join(sorted(map(str, plain)))


def _node(iri: str, values: dict[str, list[Any]]) -> dict[str, Any]:
    attributes = {name: _attribute(each) for name, each in sorted(values.items())}
    # "Method" before "MethodFamily", for a name that is both.
    attributes["type"] = min(map(str, values["type"]), default="Thing")
    if "settingName" in attributes and "label" in attributes:
        attributes["label"] = f"{attributes['settingName']} = {attributes['label']}"
    elif attributes["type"] == "Result":
        attributes["label"] = "{writtenMethod}: {writtenMetric} {writtenValue}".format_map(defaultdict(str, attributes))
    attributes.setdefault("label", attributes.get("text") or f"{attributes['type']} {iri.rpartition('/')[2][:10]}")
    return attributes


def things(graph: Store) -> Iterator[Thing]:
    """One at a time, in the order of their IRIs."""
    for subject, quads in groupby(sorted_quads(graph, DefaultGraph()), key=attrgetter("subject.value")):
        if subject.startswith(ONTOLOGY[:-1]):
            continue
        values: dict[str, list[Any]] = defaultdict(list)
        edges = []
        # PROV's qualified form only repeats the edges `child` and `parent`.
        for quad in filterfalse(is_qualified_form, quads):
            name, target = _local_name(quad.predicate.value), quad.object
            if isinstance(target, Literal):
                values[name].append(python_value(target))
            elif isinstance(target, NamedNode) and target.value.startswith(ONTOLOGY):
                # As nodes, "percent" and "higher" would put every result two steps from every other.
                word = None if name == "type" else word_for(target.value)
                values[name].append(word or _local_name(target.value))
            elif isinstance(target, NamedNode):
                edges.append((target.value, name))
        yield Thing(subject, _node(subject, values), sorted(edges))


def as_networkx(graph: Store) -> "networkx.MultiDiGraph[str]":
    import networkx

    found = list(things(graph))
    network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    network.add_nodes_from((each.iri, each.attributes) for each in found)
    for thing in found:
        for target, name in thing.edges:
            network.add_edge(thing.iri, target, key=name, type=name)
    return network
