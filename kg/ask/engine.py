"""Run SPARQL on one snapshot of the graph, and give rows of Python values."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from pyoxigraph import DefaultGraph, Literal, NamedNode, QuerySolutions

from kg.ask.named_queries import bind
from kg.rdf.ontology import word_for
from kg.rdf.terms import ONTOLOGY, PREFIXES, TYPE
from kg.records import Basis
from kg.resolve.naming import Naming
from kg.store.protocols import GraphState, Quads, Term

Solution = dict[str, Any]

_XSD = PREFIXES["xsd"]
_CONVERTERS: dict[str, Callable[[str], object]] = {
    f"{_XSD}decimal": Decimal,
    f"{_XSD}integer": int,
    f"{_XSD}double": float,
    f"{_XSD}float": float,
    f"{_XSD}boolean": lambda text: text in ("true", "1"),
}
# The planner starts from a VALUES block only while it is short. With 1,000, Virtuoso may run out of memory in planning.
VALUES_PER_QUERY = 500
# With 200 copies it reads every result of the store first.
_FEWER_VALUES = {"origins": 100}


def instances(graph: Quads, class_name: str) -> Iterator[str]:
    quads = graph.quads_for_pattern(None, NamedNode(TYPE[1:-1]), NamedNode(ONTOLOGY + class_name), DefaultGraph())
    return (str(quad.subject)[1:-1] for quad in quads)


def objects(graph: Quads, subject: str, name: str) -> list[str]:
    """The values or IRIs of one property of the ontology."""
    quads = graph.quads_for_pattern(NamedNode(subject), NamedNode(ONTOLOGY + name), None, DefaultGraph())
    return sorted(quad.object.value for quad in quads if isinstance(quad.object, NamedNode | Literal))


def subjects(graph: Quads, name: str, target: str) -> Iterator[str]:
    quads = graph.quads_for_pattern(None, NamedNode(ONTOLOGY + name), NamedNode(target), DefaultGraph())
    return (str(quad.subject)[1:-1] for quad in quads)


def python_value(term: object) -> object:
    if isinstance(term, Literal):
        try:
            return _CONVERTERS.get(term.datatype.value, str)(term.value)
        except (ValueError, InvalidOperation):
            return term.value
    if isinstance(term, NamedNode):
        return term.value
    return None if term is None else str(term)


def is_by_model(row: Solution) -> bool:
    return word_for(row["basis"]) == Basis.MODEL


def solutions(answer: QuerySolutions) -> Iterator[Solution]:
    names = [variable.value for variable in answer.variables]
    for solution in answer:
        yield dict(zip(names, map(python_value, solution), strict=True))


class Engine:
    def __init__(self, graph: GraphState, naming: Naming) -> None:
        self.graph = graph
        self.naming = naming

    def select(self, name: str, /, **iris: Iterable[str]) -> list[Solution]:
        """The rows of a named query. A parameter with no IRIs matches nothing."""
        arguments = {parameter: [NamedNode(iri) for iri in given] for parameter, given in iris.items()}
        return self.select_terms(name, **arguments) if all(arguments.values()) else []

    def select_terms(self, name: str, /, **arguments: Sequence[Term]) -> list[Solution]:
        return list(solutions(self.answer(name, arguments)))

    def answer(self, name: str, arguments: Mapping[str, Sequence[Term]]) -> QuerySolutions:
        answer = self.graph.named_query(name, bind(name, arguments), arguments)
        assert isinstance(answer, QuerySolutions)
        return answer

    def select_each(self, name: str, /, **columns: Iterable[str]) -> Iterator[Solution]:
        """As `select`, for any number of IRIs. Several parameters are read in step."""
        lists = {parameter: list(given) for parameter, given in columns.items()}
        size = _FEWER_VALUES.get(name, VALUES_PER_QUERY)
        for start in range(0, min(map(len, lists.values())), size):
            yield from self.select(name, **{key: iris[start : start + size] for key, iris in lists.items()})
