"""Which of the user's corrections bear on nothing now, and why."""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from kg.ask.engine import objects, subjects
from kg.rdf.terms import PREFIXES, TYPE, instance
from kg.rdf.user import USER, correction_id
from kg.resolve.corrections import Decision, Merge, document_of, names_in
from kg.resolve.naming import Naming
from kg.store.catalogue import Location
from kg.store.protocols import Quads


def _is_named(graph: Quads, naming: Naming, kind: str, text: str, scope: str) -> bool:
    """Whether a source has the name, or one that was merged into it."""
    node = instance(kind, naming.key(kind, text, scope))[1:-1]
    if not any(naming.leads_through(kind, each, text, scope) for each in objects(graph, node, "spelling")):
        return False
    holders = graph.quads_for_pattern(NamedNode(node), NamedNode(TYPE[1:-1]), None, None)
    return any(subjects(graph, kind, node)) or any(
        isinstance(quad.graph_name, NamedNode) and quad.graph_name.value != PREFIXES["source"] + USER
        for quad in holders
    )


def lapse_of(decision: Decision, graph: Quads, naming: Naming, places: Sequence[Location]) -> str | None:
    iri = PREFIXES["correction"] + correction_id(decision)
    if objects(graph, iri, "appliesTo"):
        return None
    if document := document_of(decision):
        is_here = any(each.source == document.source or each.location == document.location for each in places)
        return next(iter(objects(graph, iri, "lapsedBecause")), None if is_here else "its document is not in the store")
    if isinstance(decision, Merge) and decision.only_on:
        return f"no result on {decision.only_on} has the {decision.kind} {decision.name}"
    missing = [name for name in names_in(decision) if not _is_named(graph, naming, *name)]
    return f"no source has the {missing[0][0]} {missing[0][1]}" if missing else None
