"""What ingest does with a file's bytes, without the guard that turns a fault into a message."""

from kg.extract import extract
from kg.rdf.dump import read_dump
from kg.read.document import Document
from kg.records import Extraction


def extracted(content, name="document"):
    """The kind and the extraction, which is empty for an RDF dump."""
    document = Document(name, content)
    return ("rdf", Extraction()) if read_dump(document, "0" * 20) else extract(document)
