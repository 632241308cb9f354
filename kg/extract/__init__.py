"""What documents mean: each extractor turns one kind of document into records, with names as written."""

from collections.abc import Callable
from dataclasses import dataclass

from kg.read.document import Document
from kg.records import Extraction


@dataclass(frozen=True)
class Extractor:
    """A pair of pure functions for one kind of document."""

    kind: str
    """A short name, as `kg sources` shows it."""
    recognises: Callable[[Document], bool]
    """Decides by content, quickly, and never raises."""
    extract: Callable[[Document], Extraction]
    """Raises `DocumentError` only where nothing of the document can be used."""


def extract(document: Document) -> tuple[str, Extraction]:
    """The kind of the document, and all that it says. See `registry.py`, which a question never has to import."""
    from kg.extract import registry

    return registry.extract(document)
