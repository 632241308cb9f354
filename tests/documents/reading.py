"""What ingest does with a file's bytes, without the guard that turns a fault into a message."""

from kg.extract import extract
from kg.rdf.dump import read_dump
from kg.read.document import Document
from kg.records import Extraction

# HELM's statistics take their model and scenario from the folder.
_FOLDERS = ("mmlu:model=lab_wren",)


def extracted(content, name="document"):
    """The kind and the extraction, which is empty for an RDF dump."""
    document = Document(name, content, folders=_FOLDERS)
    return ("rdf", Extraction()) if read_dump(document, "0" * 20) else extract(document)
