"""The user as a source: each correction in words, and the lineage that they state."""

from collections.abc import Iterator, Sequence

from kg.rdf.entities import method_node
from kg.rdf.nodes import Node
from kg.rdf.ontology import term_for
from kg.rdf.statements import Attribution, derivation_node
from kg.rdf.terms import Triple, digest, facts, instance, links, typed
from kg.records import Basis, MethodRecord
from kg.resolve.corrections import Decision, LineageDeclaration, Outcome, ResultDecision, moved, to_json
from kg.resolve.naming import Naming

USER = "user"
USER_LABEL = "set by the user"
_IRI = instance("source", USER)
USER_TRIPLES: list[Triple] = [typed(_IRI, "Source"), *links(_IRI, basis=term_for(Basis.USER))]


def correction_id(decision: Decision) -> str:
    """The same on any machine, so without the document's path."""
    if isinstance(decision, ResultDecision):
        decision = moved(decision, place="", alike=0, namesakes="")
    return digest(to_json(moved(decision, location="")))


def outcome_nodes(source: str, outcomes: Sequence[Outcome]) -> Iterator[Node]:
    """The source says them, so they leave with it."""
    for decision, lapse in outcomes:
        iri = instance("correction", correction_id(decision))
        yield Node(iri, facts(iri, lapsedBecause=lapse) if lapse else links(iri, appliesTo=source))


def user_nodes(decisions: Sequence[Decision], naming: Naming) -> Iterator[Node]:
    attribution = Attribution(_IRI, Basis.USER, naming)
    for decision in decisions:
        iri = instance("correction", correction_id(decision))
        yield Node(iri, [typed(iri, "Correction"), *facts(iri, text=str(decision)), *links(iri, statedIn=_IRI)])
        if isinstance(decision, LineageDeclaration):
            child, base = (method_node(MethodRecord(name), USER, naming) for name in (decision.method, decision.base))
            yield derivation_node(child, base, attribution, None)
