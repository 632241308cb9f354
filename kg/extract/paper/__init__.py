"""What can be read from a paper without an LLM: its abstract, its limitations, and its ablations."""

from dataclasses import replace

from kg.extract.paper.ablations import ablations
from kg.extract.paper.prose import full_text, limitations, with_front_matter
from kg.read.table import Reading
from kg.records import Extraction

__all__ = ["with_findings", "with_front_matter"]


def with_findings(extraction: Extraction, reading: Reading) -> Extraction:
    """Adds to what was read from the tables. A document that is no paper gains nothing."""
    if reading.paper is None:
        return extraction
    effects, notices = ablations(extraction, reading.tables, reading.paper)
    return replace(
        extraction,
        findings=(*extraction.findings, *effects, *limitations(reading.text, reading.paper)),
        notices=(*extraction.notices, *notices),
        full_text=full_text(reading),
    )
