"""The tables below a card's front matter, which mostly repeat its results or log its training."""

import re

from kg.extract.cards.eval_results import FOLDER
from kg.extract.tables import interpret
from kg.read import formats
from kg.read.document import Document
from kg.records import Extraction, Notice

MOST_BENCHMARKS_LOOKED_UP = 100
_TABLE = re.compile(r"<table\b|\| ?:?-{2,}|-{2}:? ?\|", re.IGNORECASE)


def passed_over(body: str, reason: str) -> Extraction:
    notice = Notice(f"the tables in the card's body were not read: {reason}")
    return Extraction(notices=(notice,) if _TABLE.search(body) else ())


def read_body(document: Document, body: str) -> Extraction:
    reading = formats.read(document)
    if reading is None:
        return Extraction()
    found = interpret(reading, document)
    return passed_over(body, f"its results are in {FOLDER}") if _has_eval_results(document, found) else found


def _has_eval_results(document: Document, found: Extraction) -> bool:
    """A document cannot list its folder, but the hub names each of these files after its benchmark."""
    names = dict.fromkeys("_".join(re.findall(r"[a-z0-9]+", each.benchmark.name.lower())) for each in found.results)
    return any(document.consult(f"{FOLDER}/{name}.yaml") for name in list(names)[:MOST_BENCHMARKS_LOOKED_UP])
