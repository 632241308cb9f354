"""What the graph takes from `ontology/`: its axioms, and its individuals with the enumerations that stand for them."""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from functools import cache

from pyoxigraph import Quad, RdfFormat, parse

from kg import resources
from kg.rdf.nodes import Node
from kg.rdf.terms import LABEL, ONTOLOGY, PREFIXES, TYPE, Triple, kg
from kg.records import Basis, Direction, FindingKind, RunBy, SettingKind

_NAMES: Mapping[StrEnum, str] = {
    Direction.HIGHER: "HigherIsBetter",
    Direction.LOWER: "LowerIsBetter",
    Basis.STATED: "StatedBySource",
    Basis.REGISTRY: "FromRegistry",
    Basis.INFERRED: "Inferred",
    Basis.MODEL: "WrittenByModel",
    Basis.USER: "SetByUser",
    SettingKind.PROTOCOL: "ProtocolSetting",
    SettingKind.DESCRIPTIVE: "DescriptiveSetting",
    SettingKind.INCIDENTAL: "IncidentalSetting",
    FindingKind.KEY_RESULT: "KeyResult",
    FindingKind.EFFECT: "Effect",
    FindingKind.SURPRISE: "Surprise",
    FindingKind.LIMITATION: "Limitation",
    RunBy.AUTHORS: "RunByAuthors",
    RunBy.QUOTED: "Quoted",
    RunBy.INDEPENDENT: "RunIndependently",
}
_WORDS = {ONTOLOGY + name: member.value for member, name in _NAMES.items()}
_AXIOMS = {
    f"{PREFIXES['rdfs']}subClassOf",
    f"{PREFIXES['rdfs']}subPropertyOf",
    "http://www.w3.org/2002/07/owl#versionInfo",
}


@cache
def term_for(member: StrEnum | None) -> str | None:
    return kg(_NAMES[member]) if member else None


def word_for(iri: str | None) -> str | None:
    """The word that answers use for an individual: None for the unknown ones."""
    return _WORDS.get(iri or "")


@cache
def ontology_quads() -> list[Quad]:
    paths = sorted(resources.ONTOLOGY.glob("*.ttl"))
    return [quad for path in paths for quad in parse(path=path, format=RdfFormat.TURTLE)]


@cache
def axioms() -> list[Quad]:
    """The links to other vocabularies, and the version that they come from."""
    return [quad for quad in ontology_quads() if quad.predicate.value in _AXIOMS]


@cache
def _descriptions() -> dict[str, list[Triple]]:
    described: dict[str, list[Triple]] = defaultdict(list)
    for quad in ontology_quads():
        subject, predicate, term = str(quad.subject), str(quad.predicate), str(quad.object)
        if predicate == LABEL or ONTOLOGY in (term if predicate == TYPE else predicate):
            described[subject].append((subject, predicate, term))
    return described


@cache
def individual(term: str) -> Node:
    """A unit, dimension or direction with its facts, so that a dump answers and validates on its own."""
    triples = list(_descriptions()[term])
    for _, predicate, related in list(triples):
        if predicate in (kg("dimension"), kg("opposite")):
            triples += _descriptions()[related]
    return Node(term, triples)


@cache
def direction_node(direction: Direction | None) -> Node:
    return individual(term_for(direction) or kg("UnknownDirection"))


@cache
def unit_node(name: str | None) -> Node:
    return individual(kg(name or "UnknownUnit"))
