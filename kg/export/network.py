"""The graph for networkx and as GraphML: things are nodes, links are edges, and plain values are attributes."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import count, filterfalse, groupby
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import DefaultGraph, Literal, NamedNode, Store

from kg.ask.engine import python_value
from kg.export.rdf import sorted_quads
from kg.rdf.ontology import word_for
from kg.rdf.terms import ONTOLOGY
from kg.store.alignment import is_qualified_form

if TYPE_CHECKING:
    import networkx


_START = '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
_EDGE_TYPE = "edge-type"


class _Thing(NamedTuple):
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


def _things(graph: Store) -> Iterator[_Thing]:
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
        yield _Thing(subject, _node(subject, values), sorted(edges))


def as_networkx(graph: Store) -> "networkx.MultiDiGraph[str]":
    import networkx

    found = list(_things(graph))
    network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    network.add_nodes_from((each.iri, each.attributes) for each in found)
    for thing in found:
        for target, name in thing.edges:
            network.add_edge(thing.iri, target, key=name, type=name)
    return network


def _data(key: str, value: object) -> str:
    # An XML parser would read a bare carriage return as a line feed.
    text = str(value).lower() if isinstance(value, bool) else escape(str(value), {"\r": "&#13;"})
    return f"<data key={quoteattr(key)}>{text}</data>"


def _key(key: str, owner: str, name: str, kinds: set[type]) -> str:
    fitting = (("boolean", {bool}), ("long", {int}), ("double", {int, float}))
    kind = next((kind for kind, allowed in fitting if kinds <= allowed), "string")
    return f'<key id={quoteattr(key)} for="{owner}" attr.name={quoteattr(name)} attr.type="{kind}"/>\n'


def write_graphml(graph: Store, file: IO[bytes]) -> None:
    """networkx's own writer needs the graph, and then all its XML, in memory.

    The attributes' types come first in the file, and are known last, so nodes and edges wait on disk.
    """
    kinds: dict[str, set[type]] = defaultdict(set)
    described: set[str] = set()
    targets: set[str] = set()
    numbers = count()
    with TemporaryFile() as nodes, TemporaryFile() as edges:
        for iri, attributes, links in _things(graph):
            described.add(iri)
            for name, value in attributes.items():
                kinds[name].add(type(value))
            node = quoteattr(iri)
            nodes.write(f"<node id={node}>{''.join(map(_data, attributes, attributes.values()))}</node>\n".encode())
            for target, name in links:
                targets.add(target)
                ends = f"source={node} target={quoteattr(target)}"
                edges.write(f'<edge {ends} id="e{next(numbers)}">{_data(_EDGE_TYPE, name)}</edge>\n'.encode())
        nodes.writelines(f"<node id={quoteattr(iri)}/>\n".encode() for iri in sorted(targets - described))
        keys = [_key(_EDGE_TYPE, "edge", "type", {str}), *(_key(key, "node", key, kinds[key]) for key in sorted(kinds))]
        file.write(f'{_START}{"".join(keys)}<graph edgedefault="directed">\n'.encode())
        for part in (nodes, edges):
            part.seek(0)
            shutil.copyfileobj(part, file)
    file.write(b"</graph>\n</graphml>\n")
