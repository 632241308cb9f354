"""Check entries on their way in, and put a record with the reason in place of each that breaks a shape."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pyoxigraph import Store

from kg.rdf.nodes import Entry
from kg.rdf.terms import ONTOLOGY, facts, kg, typed
from kg.validate.faults import VIOLATION, Fault, find_faults
from kg.validate.passed import Passed
from kg.validate.shapes import Check, load_checks
from kg.validate.suspects import load, surroundings, suspects

# Large enough that the cost of each query is small beside its rows, and small enough to stay in little memory.
_BATCH = 4000
_ENTRY_CLASSES = (ONTOLOGY + "Result", ONTOLOGY + "Finding")
_KEPT = {kg(name) for name in ("locator", "writtenMethod", "writtenBenchmark", "writtenMetric", "writtenValue")}


def _faults(entries: Sequence[Entry], checks: Sequence[Check], passed: Passed) -> list[Fault]:
    if not (doubtful := suspects(entries, checks, passed)):
        return []
    graph = Store()
    load(graph, [*surroundings(doubtful), *(triple for entry in doubtful for triple in entry.triples)])
    return find_faults(graph, checks)


def _quarantined(entry: Entry, reasons: Sequence[str]) -> Entry:
    triples = [
        typed(entry.iri, "QuarantinedEntry"),
        (entry.iri, kg("source"), entry.source),
        *(triple for triple in entry.triples if triple[1] in _KEPT),
    ]
    triples += facts(entry.iri, text=entry.summary, reason=" ".join(reasons))
    return Entry(entry.iri, entry.source, triples, (), entry.summary)


def screen(entries: Iterable[Entry], passed: Passed | None = None) -> Iterator[tuple[Entry, list[str]]]:
    """Each entry as it is to be stored, in order, with the reasons for which it is quarantined."""
    checks = [check for check in load_checks() if check.target in _ENTRY_CLASSES and check.severity == VIOLATION]
    passed = passed or Passed()
    refused: set[str] = set()
    stream = iter(entries)
    while batch := list(islice(stream, _BATCH)):
        reasons: dict[str, list[str]] = defaultdict(list)
        for fault in _faults(batch, checks, passed):
            reasons[f"<{fault.focus}>"].append(fault.message)
        refused.update(reasons)
        for entry in batch:
            if entry.iri in reasons:
                yield _quarantined(entry, reasons[entry.iri]), reasons[entry.iri]
            elif refused and any(triple[2] in refused for triple in entry.triples):
                sound = [triple for triple in entry.triples if triple[2] not in refused]
                yield Entry(entry.iri, entry.source, sound, entry.needs, entry.summary), []
            else:
                yield entry, []
