"""How sources lie in the engine.

Every triple is in the default graph, which is thus a set. Results and findings name their source. A triple about a
shared thing is also in the named graph of each source that states it, and leaves with the last of them. Labels are
chosen here, from the names that all sources give.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, Store

from kg.rdf.labels import NAMING_PROPERTIES, label_among
from kg.rdf.nodes import Entry, Node, unseen_triples
from kg.rdf.terms import LABEL, Triple, kg

_DEFAULT = DefaultGraph()
_LABEL = NamedNode(LABEL[1:-1])
_SOURCE = NamedNode(kg("source")[1:-1])
_NAMING = [NamedNode(term[1:-1]) for term in NAMING_PROPERTIES]
_TERMS_PER_QUERY = 200
_ENTRIES_PER_PIECE = 200
_ENTRIES_PER_DELETE = 5000
# Shared triples are held back so that each is written once. Past this, writing some twice is cheaper than the memory.
_MOST_HELD_TRIPLES = 300_000


def batches(terms: Iterable[object], size: int = _TERMS_PER_QUERY) -> Iterator[str]:
    """The terms as text, at most `size` at a time, for the VALUES or DATA block of a request."""
    each = map(str, terms)
    while batch := " ".join(islice(each, size)):
        yield batch


def source_lines(
    source: str, own: Iterable[Triple], nodes: Iterable[Node], entries: Iterable[Entry], named: set[str]
) -> Iterator[str]:
    """One source as N-Quads. Things to which it gives a name are added to `named`."""
    seen: set[Node] = set()
    shared: set[Triple] = set()

    def flush() -> str:
        lines = "".join([f"{s} {p} {o} .\n{s} {p} {o} {source} .\n" for s, p, o in sorted(shared)])
        named.update(s for s, p, _ in shared if p in NAMING_PROPERTIES)
        shared.clear()
        seen.clear()
        return lines

    yield "".join(f"{s} {p} {o} .\n" for s, p, o in own)
    stream = iter(entries)
    while piece := list(islice(stream, _ENTRIES_PER_PIECE)):
        yield "".join([f"{s} {p} {o} .\n" for entry in piece for s, p, o in entry.triples])
        shared.update(unseen_triples({node for entry in piece for node in entry.needs}, seen))
        if len(shared) > _MOST_HELD_TRIPLES:
            yield flush()
    for node in nodes:
        shared.update(unseen_triples([node], seen))
        if len(shared) > _MOST_HELD_TRIPLES:
            yield flush()
    yield flush()


def _own_subjects(graph: Store, source: NamedNode) -> list[NamedNode]:
    """The source and its entries."""
    entries = (quad.subject for quad in graph.quads_for_pattern(None, _SOURCE, source, _DEFAULT))
    return [source, *(entry for entry in entries if isinstance(entry, NamedNode))]


def own_quads(graph: Store, source: NamedNode) -> Iterator[Quad]:
    """What is said of a source and of its entries. What it says of shared things is its named graph."""
    for subject in _own_subjects(graph, source):
        yield from graph.quads_for_pattern(subject, None, None, _DEFAULT)


def of_other_sources(graph: Store, entries: Iterable[str], source: str) -> set[str]:
    return {
        entry
        for entry in entries
        for quad in graph.quads_for_pattern(NamedNode(entry[1:-1]), _SOURCE, None, _DEFAULT)
        if str(quad.object) != source
    }


def delete_source(graph: Store, source: str, named: set[str]) -> None:
    """Take back all that only this source says. Things that lose a name are added to `named`."""
    node = NamedNode(source[1:-1])
    for naming in _NAMING:
        named.update(str(quad.subject) for quad in graph.quads_for_pattern(None, naming, None, node))
    for batch in batches(_own_subjects(graph, node), _ENTRIES_PER_DELETE):
        graph.update(f"DELETE {{ ?s ?p ?o }} WHERE {{ VALUES ?s {{ {batch} }} ?s ?p ?o }}")
    stated = [quad.triple for quad in graph.quads_for_pattern(None, None, None, node)]
    graph.remove_graph(node)
    unsaid = []
    for triple in stated:
        holders = graph.quads_for_pattern(triple.subject, triple.predicate, triple.object, None)
        if all(quad.graph_name == _DEFAULT for quad in holders):
            unsaid.append(f"{triple} .")
    for batch in batches(unsaid, _MOST_HELD_TRIPLES):
        graph.update(f"DELETE DATA {{ {batch} }}")


def _names(graph: Store, node: NamedNode) -> list[tuple[str, str]]:
    quads = graph.quads_for_pattern(node, None, None, _DEFAULT)
    return [(str(quad.predicate), quad.object.value) for quad in quads if isinstance(quad.object, Literal)]


def choose_labels(graph: Store, named: Iterable[str], given: Mapping[str, str]) -> None:
    """Give each thing in `named` the plainest of its names, and each in `given` the label there."""
    new = []
    for term in {*named, *given}:
        node = NamedNode(term[1:-1])
        names = _names(graph, node)
        label = given.get(term) or label_among(names)
        old = [name for kind, name in names if kind == LABEL]
        for stale in old:
            if stale != label:
                graph.remove(Quad(node, _LABEL, Literal(stale)))
        if label and label not in old:
            new.append(Quad(node, _LABEL, Literal(label)))
    graph.extend(new)
