"""Turn the shapes into SPARQL: one query for each constraint, over all focus nodes at once.

pySHACL runs each constraint once for each node, which is too slow for ingest. Only the part of SHACL that `shapes/`
uses is translated. Anything else is refused, since a rule that is passed over would make bad data look valid.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kg import resources
from kg.errors import ShapesError

_SH = "http://www.w3.org/ns/shacl#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_DECIMAL = NamedNode("http://www.w3.org/2001/XMLSchema#decimal")
_ANNOTATIONS = {"path", "message", "severity", "name", "description"}
_NODE_SHAPE_KEYS = {"targetClass", "property", "sparql", "severity", "name", "description"}
_NAME = re.compile(r"<(?P<iri>[^<>\s]*)>|(?P<prefix>[\w-]*):(?P<local>[\w-]+)|(?<![\w?$])a\b")
# A variable as the predicate, or a negated set of them. To find too many only costs time.
_ANY_PROPERTY = re.compile(r"(?:[?$]\w+|;)\s*[?$]\w|!\s*(?:[(<^]|a\b|[\w-]*:)")

_Term = NamedNode | BlankNode | Literal


@dataclass(frozen=True, slots=True)
class Check:
    """A query whose rows are the faults. `?this` is the focus node, and other variables fill the message."""

    shape: str
    target: str
    query: str
    message: str
    severity: str
    mentions: frozenset[str] | None
    """Every IRI in the constraint, as `<...>`: no other property can change its verdict. None if any property can."""

    def query_for(self, target: str) -> str:
        """The same query on the members of another class."""
        return self.query.replace(f"?this a <{self.target}>", f"?this a {target}")


def _mentions(text: str, prefixes: dict[str, str]) -> frozenset[str] | None:
    body = text[text.find("{") + 1 :]
    if _ANY_PROPERTY.search(body) or re.search(r"\b(?:PREFIX|BASE)\b", text, re.IGNORECASE):
        return None
    names = (
        found["iri"] or (prefixes.get(found["prefix"], "") + found["local"] if found["local"] else _RDF + "type")
        for found in _NAME.finditer(body)
    )
    return frozenset(f"<{name}>" for name in names)


class _Shapes:
    def __init__(self, paths: list[Path]) -> None:
        self._about: dict[object, dict[str, list[_Term]]] = defaultdict(lambda: defaultdict(list))
        for path in paths:
            try:
                for quad in parse(path=path, format=RdfFormat.TURTLE, rename_blank_nodes=True):
                    name = quad.predicate.value.removeprefix(_SH).removeprefix(_RDF)
                    if isinstance(quad.object, _Term) and (name != quad.predicate.value):
                        self._about[quad.subject][name].append(quad.object)
            except SyntaxError as error:
                raise ShapesError(f"{path.name} does not load: {error}") from error

    def _one(self, node: _Term, name: str) -> _Term:
        values = self._about[node].get(name, [])
        if len(values) != 1:
            raise ShapesError(f"The shape {node} needs exactly one sh:{name}.")
        return values[0]

    def _members(self, head: _Term) -> Iterator[_Term]:
        while head != NamedNode(_RDF + "nil"):
            yield self._one(head, "first")
            head = self._one(head, "rest")

    def _path(self, node: _Term) -> str:
        if isinstance(node, NamedNode):
            return str(node)
        if "first" in self._about[node]:
            return "(" + "/".join(map(self._path, self._members(node))) + ")"
        if "alternativePath" in self._about[node]:
            return "(" + "|".join(map(self._path, self._members(self._one(node, "alternativePath")))) + ")"
        raise ShapesError("Only predicate, sequence and alternative paths can be checked.")

    def _fails(self, name: str, argument: _Term) -> str:
        """A condition that holds for a `?value` that breaks the constraint."""
        match name:
            case "class":
                return f"NOT EXISTS {{ ?value a {argument} }}"
            case "disjoint":
                return f"EXISTS {{ ?this {argument} ?value }}"
            case "in":
                passes = " || ".join(f"sameTerm(?value, {member})" for member in self._members(argument))
            case "datatype" if argument == _DECIMAL:
                passes = f"DATATYPE(?value) = {argument} && isNumeric(?value)"
            case "pattern":
                passes = f"REGEX(STR(?value), {argument})"
            case "minInclusive":
                passes = f"?value >= {argument}"
            case "minExclusive":
                passes = f"?value > {argument}"
            case _:
                raise ShapesError(f"The constraint sh:{name} {argument} cannot be checked.")
        return f"!COALESCE({passes}, false)"

    def _property_query(self, target: _Term, path: str, name: str, argument: _Term) -> str:
        # The path comes first, so that a property that no node has costs nothing.
        is_target = f"FILTER EXISTS {{ ?this a {target} }}"
        if name == "minCount" and argument.value == "1":
            return f"SELECT ?this WHERE {{ ?this a {target} FILTER NOT EXISTS {{ ?this {path} ?value }} }}"
        if name == "maxCount":
            counted = f"SELECT ?this WHERE {{ ?this {path} ?value }} GROUP BY ?this"
            return f"SELECT ?this WHERE {{ {{ {counted} HAVING (COUNT(DISTINCT ?value) > {argument}) }} {is_target} }}"
        failing = f"SELECT DISTINCT ?this WHERE {{ ?this {path} ?value FILTER ({self._fails(name, argument)}) }}"
        return f"SELECT ?this WHERE {{ {{ {failing} }} {is_target} }}"

    def _sparql_check(self, shape: _Term, target: _Term, constraint: _Term) -> Check:
        self._allow_only(constraint, {"prefixes", "message", "select"})
        prefixes = {
            self._one(declared, "prefix").value: self._one(declared, "namespace").value
            for holder in self._about[constraint].get("prefixes", [])
            for declared in self._about[holder]["declare"]
        }
        select = self._one(constraint, "select").value
        query = "".join(f"PREFIX {prefix}: <{namespace}>\n" for prefix, namespace in prefixes.items())
        query += f"SELECT * WHERE {{ {{ {select} }} FILTER EXISTS {{ ?this a {target} }} }}"
        return self._check(shape, target, query, constraint, _mentions(select, prefixes))

    def _allow_only(self, node: _Term, allowed: set[str]) -> None:
        if unknown := sorted(self._about[node].keys() - allowed - {"type"}):
            raise ShapesError(f"The shape {node} uses sh:{unknown[0]}, which cannot be checked.")

    def _check(self, shape: _Term, target: _Term, query: str, worded: _Term, mentions: frozenset[str] | None) -> Check:
        severity = self._about[shape].get("severity", [NamedNode(_SH + "Violation")])[0].value.removeprefix(_SH)
        return Check(shape.value, target.value, query, self._one(worded, "message").value, severity.lower(), mentions)

    def _node_checks(self, shape: _Term) -> Iterator[Check]:
        self._allow_only(shape, _NODE_SHAPE_KEYS)
        target = self._one(shape, "targetClass")
        for constraint in self._about[shape].get("sparql", []):
            yield self._sparql_check(shape, target, constraint)
        for rule in self._about[shape].get("property", []):
            path = self._path(self._one(rule, "path"))
            for name in sorted(self._about[rule].keys() - _ANNOTATIONS - {"type"}):
                for argument in self._about[rule][name]:
                    besides = {"disjoint": str(argument), "class": "a"}.get(name, "")
                    mentions = _mentions(f"{path} {besides}", {})
                    yield self._check(rule, target, self._property_query(target, path, name, argument), rule, mentions)

    def checks(self) -> Iterator[Check]:
        for shape, about in list(self._about.items()):
            if isinstance(shape, _Term) and any(name.startswith("target") for name in about):
                yield from self._node_checks(shape)


@cache
def load_checks(folder: Path = resources.SHAPES) -> tuple[Check, ...]:
    checks = tuple(_Shapes(sorted(folder.glob("*.ttl"))).checks())
    if not checks:
        raise ShapesError(f"There are no shapes in {folder}, so that anything would pass.")
    return checks
