"""What lets a query use other vocabularies, such as PROV, without a reasoner.

The ontology's subclass and subproperty axioms lie in the graph as if one more source stated them, for as long as there
is a real source. Each derivation also stands in PROV's qualified form, beside the `kg:` terms that it is made from.
"""

from collections.abc import Iterable, Iterator

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

from kg.rdf.ontology import axioms
from kg.rdf.terms import ONTOLOGY, PREFIXES, QUALIFIED_DERIVATION, TYPE
from kg.store.quads import delete_source

AXIOMS = NamedNode(PREFIXES["source"] + "ontology")
"""The name of their graph."""
_DEFAULT = DefaultGraph()
_TYPE, _QUALIFIED = NamedNode(TYPE[1:-1]), NamedNode(QUALIFIED_DERIVATION[1:-1])
_ENTITY, _DERIVATION = (NamedNode(PREFIXES["prov"] + name) for name in ("entity", "Derivation"))
_CHILD, _PARENT, _SOURCE = (NamedNode(ONTOLOGY + name) for name in ("child", "parent", "Source"))


def _wanted_axioms(graph: Store) -> set[Quad]:
    has_source = any(graph.quads_for_pattern(None, _TYPE, _SOURCE, _DEFAULT))
    return {Quad(each.subject, each.predicate, each.object, AXIOMS) for each in axioms()} if has_source else set()


def is_aligned(graph: Store) -> bool:
    """False for a graph that was last written under another version of the ontology."""
    return set(graph.quads_for_pattern(None, None, None, AXIOMS)) == _wanted_axioms(graph)


def _qualified_form(graph: Store, source: NamedNode | None) -> Iterator[Quad]:
    for step, _, parent, stated_in in graph.quads_for_pattern(None, _PARENT, None, source):
        yield Quad(step, _TYPE, _DERIVATION, stated_in)
        yield Quad(step, _ENTITY, parent, stated_in)
    for step, _, child, stated_in in graph.quads_for_pattern(None, _CHILD, None, source):
        if isinstance(child, NamedNode):
            yield Quad(child, _QUALIFIED, step, stated_in)


def is_qualified_form(quad: Quad) -> bool:
    return quad.predicate in (_QUALIFIED, _ENTITY) or quad.object == _DERIVATION


def has_qualified_form(graph: Store, source: NamedNode) -> bool:
    return any(graph.quads_for_pattern(None, _ENTITY, None, source))


def align(graph: Store, new_sources: Iterable[str] = ()) -> None:
    """Add what the new sources need, or what all do if the graph was not aligned."""
    if is_aligned(graph):
        quads = [quad for source in new_sources for quad in _qualified_form(graph, NamedNode(source[1:-1]))]
    else:
        delete_source(graph, str(AXIOMS), set())
        quads = [*_wanted_axioms(graph), *_qualified_form(graph, None)]
    graph.extend([*quads, *(Quad(quad.subject, quad.predicate, quad.object) for quad in quads)])
