"""RDF dumps. The same graph gives the same bytes."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, QuerySolutions, RdfFormat, Store, Triple, serialize

from kg.rdf.terms import LABEL, PREFIXES, TYPE

if TYPE_CHECKING:
    import rdflib

FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".jsonld": RdfFormat.JSON_LD,
}


def _reading_order(quad: Quad) -> tuple[bool, bool, str, str]:
    predicate = str(quad.predicate)
    return predicate != TYPE, predicate != LABEL, predicate, str(quad.object)


def sorted_quads(graph: Store, name: NamedNode | BlankNode | DefaultGraph) -> Iterator[Quad]:
    """Subject by subject, so that only the subjects are held in memory."""
    subjects = graph.query("SELECT DISTINCT ?s WHERE { ?s ?p ?o }", default_graph=name)
    assert isinstance(subjects, QuerySolutions)
    for subject in sorted(row[0].value for row in subjects):
        yield from sorted(graph.quads_for_pattern(NamedNode(subject), None, None, name), key=_reading_order)


class _SpacedOut(io.RawIOBase):
    """Puts an empty line before each subject's block. No literal holds a raw line break, so none is touched."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._line = b""

    def writable(self) -> bool:
        return True

    def write(self, data: object) -> int:
        assert isinstance(data, bytes | memoryview)
        *lines, self._line = (self._line + bytes(data)).split(b"\n")
        for line in lines:
            starts_block = not line.startswith((b"@prefix", b"\t"))
            self._file.write(b"\n" * starts_block + line + b"\n")
        return len(data)


def write_rdf(graph: Store, file: IO[bytes], rdf_format: RdfFormat) -> None:
    """N-Quads and TriG also hold a graph for each source, with what it says of shared things."""
    names: list[NamedNode | BlankNode | DefaultGraph] = [DefaultGraph()]
    if rdf_format in (RdfFormat.N_QUADS, RdfFormat.TRIG):
        names += sorted(graph.named_graphs(), key=str)
    quads = (quad for name in names for quad in sorted_quads(graph, name))
    if rdf_format == RdfFormat.TURTLE:
        with io.BufferedWriter(_SpacedOut(file)) as spaced:
            serialize(quads, spaced, rdf_format, prefixes=PREFIXES)
    else:
        serialize(quads, file, rdf_format, prefixes=PREFIXES if rdf_format == RdfFormat.TRIG else None)


def as_rdflib(triples: Iterable[Triple]) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    return graph.parse(data=serialize(triples, format=RdfFormat.N_TRIPLES), format="nt")


def default_triples(graph: Store) -> Iterator[Triple]:
    return (quad.triple for quad in graph.quads_for_pattern(None, None, None, DefaultGraph()))
