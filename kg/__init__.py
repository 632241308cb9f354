"""A knowledge graph of machine-learning results. The names here are the public interface; submodules are not."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kg.ask.best import Placing
    from kg.ask.compare import Comparison, SharedBaseline
    from kg.ask.effects import Case, Effect
    from kg.ask.findings import Finding
    from kg.ask.leaderboard import Standing
    from kg.ask.lineage import Gain, Relative
    from kg.ask.listing import Listing
    from kg.ask.matches import PossibleMatch
    from kg.ask.named_queries import NamedQuery
    from kg.ask.paper import ClosePaper, PaperMap, Passage
    from kg.ask.papers import Paper
    from kg.ask.results import AsWritten, Result
    from kg.ask.similarity.model_files import EmbeddingModelError
    from kg.ask.similarity.rows import NearEffect, PaperNearIdea, SimilarPaper
    from kg.ask.sources import Source
    from kg.ask.table import TableCell
    from kg.ask.trace import SourceLine, Trace
    from kg.ask.validation import Problem
    from kg.audit.flags import Flag
    from kg.errors import (
        AmbiguousNameError,
        DocumentError,
        EndpointError,
        ExportError,
        InvalidArgumentError,
        KgError,
        QueryError,
        StoreError,
        StoreNotFoundError,
        UnknownNameError,
    )
    from kg.export.files import Exported
    from kg.graph import Graph, open
    from kg.ingest.inputs import Pasted
    from kg.ingest.rows import Correction, Ingested, Pushed, Removed, TablePreview

__all__ = [
    "AmbiguousNameError",
    "AsWritten",
    "Case",
    "ClosePaper",
    "Comparison",
    "Correction",
    "DocumentError",
    "Effect",
    "EmbeddingModelError",
    "EndpointError",
    "ExportError",
    "Exported",
    "Finding",
    "Flag",
    "Gain",
    "Graph",
    "Ingested",
    "InvalidArgumentError",
    "KgError",
    "Listing",
    "NamedQuery",
    "NearEffect",
    "Paper",
    "PaperMap",
    "PaperNearIdea",
    "Passage",
    "Pasted",
    "Placing",
    "PossibleMatch",
    "Problem",
    "Pushed",
    "QueryError",
    "Relative",
    "Removed",
    "Result",
    "SharedBaseline",
    "SimilarPaper",
    "Source",
    "SourceLine",
    "Standing",
    "StoreError",
    "StoreNotFoundError",
    "TableCell",
    "TablePreview",
    "Trace",
    "UnknownNameError",
    "open",
]

# A name is imported when it is first used, so that a command loads only its own stage.
_MODULES = {
    "kg.ask.best": "Placing",
    "kg.ask.compare": "Comparison SharedBaseline",
    "kg.ask.effects": "Case Effect",
    "kg.ask.findings": "Finding",
    "kg.ask.leaderboard": "Standing",
    "kg.ask.lineage": "Gain Relative",
    "kg.ask.listing": "Listing",
    "kg.ask.matches": "PossibleMatch",
    "kg.ask.named_queries": "NamedQuery",
    "kg.ask.paper": "ClosePaper PaperMap Passage",
    "kg.ask.papers": "Paper",
    "kg.ask.results": "AsWritten Result",
    "kg.ask.similarity.model_files": "EmbeddingModelError",
    "kg.ask.similarity.rows": "NearEffect PaperNearIdea SimilarPaper",
    "kg.ask.sources": "Source",
    "kg.ask.table": "TableCell",
    "kg.ask.trace": "SourceLine Trace",
    "kg.ask.validation": "Problem",
    "kg.audit.flags": "Flag",
    "kg.errors": "AmbiguousNameError DocumentError EndpointError ExportError InvalidArgumentError KgError "
    "QueryError StoreError StoreNotFoundError UnknownNameError",
    "kg.export.files": "Exported",
    "kg.graph": "Graph open",
    "kg.ingest.inputs": "Pasted",
    "kg.ingest.rows": "Correction Ingested Pushed Removed TablePreview",
}

if not TYPE_CHECKING:  # A type checker would take any misspelt name for one that this gives.

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = found = getattr(import_module(module), name)
                return found
        if name.isidentifier() and find_spec(f"kg.{name}"):
            return import_module(f"kg.{name}")
        raise AttributeError(f"module 'kg' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
