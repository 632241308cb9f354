"""Validate any RDF file with pySHACL, which knows all of SHACL: subclasses, blank nodes and the rest."""

from pathlib import Path

from pyoxigraph import DefaultGraph, Quad, RdfFormat, Store, parse

from kg import resources
from kg.errors import DocumentError, ShapesError
from kg.rdf.ontology import ontology_quads
from kg.validate.faults import Fault
from kg.validate.shapes import load_checks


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
