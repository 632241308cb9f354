"""Run the shapes: as queries on kg's own graph, and by pySHACL on a file, which may hold any RDF."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import (
    BlankNode,
    DefaultGraph,
    Literal,
    NamedNode,
    Quad,
    QuerySolution,
    QuerySolutions,
    RdfFormat,
    Store,
    parse,
)

from kg import resources
from kg.errors import DocumentError, ShapesError
from kg.rdf.ontology import ontology_quads
from kg.validate.shapes import Check, load_checks

VIOLATION = "violation"


@dataclass(frozen=True, slots=True, order=True)
class Fault:
    severity: str
    focus: str
    message: str
    shape: str


def _text(solution: QuerySolution, variable: str) -> str:
    term = solution[variable]
    return term.value if isinstance(term, NamedNode | BlankNode | Literal) else ""


def _fault(check: Check, solution: QuerySolution) -> Fault:
    message = re.sub(r"\{[?$](\w+)\}", lambda found: _text(solution, found[1]), check.message)
    return Fault(check.severity, _text(solution, "this"), message, check.shape)


def find_faults(graph: Store, checks: Iterable[Check]) -> list[Fault]:
    """Each fault of the default graph once, violations first. Classes are matched without their subclasses."""
    faults: set[Fault] = set()
    for check in checks:
        solutions = graph.query(check.query)
        assert isinstance(solutions, QuerySolutions)
        faults.update(_fault(check, solution) for solution in solutions)
    return sorted(faults)


def load_file(path: Path) -> Store:
    """The file's triples, from all its graphs, with the ontology."""
    rdf_format = RdfFormat.from_extension(path.suffix.lower().lstrip(".")) or RdfFormat.TURTLE
    graph = Store()
    try:
        content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        quads = parse(content, format=rdf_format, base_iri=path.resolve().as_uri())
        graph.extend(Quad(quad.subject, quad.predicate, quad.object, DefaultGraph()) for quad in quads)
    except OSError as error:
        raise DocumentError(error.strerror or str(error), str(path)) from error
    except SyntaxError as error:
        raise DocumentError(f"not {rdf_format.name}: {error.msg}", str(path)) from error
    if not len(graph):
        raise DocumentError("holds no triples, so there is nothing to validate", str(path))
    graph.extend(ontology_quads())
    return graph


def pyshacl_faults(graph: Store) -> list[Fault]:
    import pyshacl
    from rdflib import SH, Graph

    load_checks()  # An empty shapes graph would let anything pass.
    shapes = Graph()
    for path in sorted(resources.SHAPES.glob("*.ttl")):
        shapes.parse(path)
    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes, inplace=True)  # type: ignore[arg-type]
    if not isinstance(report, Graph):
        raise ShapesError(f"pySHACL cannot run the shapes: {report}")
    faults = {
        Fault(
            str(report.value(result, SH.resultSeverity)).removeprefix(str(SH)).lower(),
            str(report.value(result, SH.focusNode)),
            str(report.value(result, SH.resultMessage)),
            str(report.value(result, SH.sourceShape)),
        )
        for result in report.objects(None, SH.result)
    }
    return sorted(faults)
