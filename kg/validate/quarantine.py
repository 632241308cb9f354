"""Check entries on their way in, and put a record with the reason in place of each that breaks a shape."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from pyoxigraph import Store

from kg.rdf.nodes import Entry, unseen_triples
from kg.rdf.terms import ONTOLOGY, digest, facts, instance, kg, typed
from kg.validate.faults import VIOLATION, Fault, find_faults
from kg.validate.prefilter import ValidSignatures, load, possibly_invalid, surroundings
from kg.validate.shapes import Check, load_checks

# Large enough that the cost of each query is small beside its rows, and small enough to stay in little memory.
_BATCH = 4000
_ENTRY_CLASSES = (ONTOLOGY + "Result", ONTOLOGY + "Finding")
_PROTOCOL_CLASSES = (ONTOLOGY + "Configuration", ONTOLOGY + "Setting")
_TAKEN = "Another source has an entry with this IRI. Each source's entries need IRIs of their own."
_KEPT = {kg(name) for name in ("locator", "writtenMethod", "writtenBenchmark", "writtenMetric", "writtenValue")}


def _faults(entries: Sequence[Entry], checks: Sequence[Check], valid: ValidSignatures) -> list[Fault]:
    if not (doubtful := possibly_invalid(entries, checks, valid)):
        return []
    graph = Store()
    load(graph, [*surroundings(doubtful), *(triple for entry in doubtful for triple in entry.triples)])
    return find_faults(graph, checks)


def _inherited_faults(entries: Sequence[Entry], checks: Sequence[Check]) -> Iterator[tuple[str, str]]:
    """Each entry that points to a broken thing, with what is wrong with that."""
    graph = Store()
    load(graph, surroundings(entries))
    if faults := find_faults(graph, checks):
        for entry in entries:
            reached = {subject for subject, _, _ in unseen_triples(entry.needs, set())}
            yield from ((entry.iri, fault.message) for fault in faults if f"<{fault.focus}>" in reached)


def _quarantined(entry: Entry, reasons: Sequence[str], iri: str) -> Entry:
    triples = [
        typed(iri, "QuarantinedEntry"),
        (iri, kg("source"), entry.source),
        *((iri, predicate, term) for _, predicate, term in entry.triples if predicate in _KEPT),
    ]
    triples += facts(iri, text=entry.summary, reason=" ".join(reasons))
    return Entry(iri, entry.source, triples, (), entry.summary)


def _violations_of(classes: Collection[str]) -> list[Check]:
    return [check for check in load_checks() if check.target in classes and check.severity == VIOLATION]


def screen(
    entries: Iterable[Entry],
    valid: ValidSignatures | None = None,
    *,
    from_dump: bool = False,
    taken: Collection[str] = (),
) -> Iterator[tuple[Entry, list[str]]]:
    """Each entry as it is to be stored, in order, with the reasons for which it is quarantined.

    A dump's settings were not made by kg, so they are checked too. `taken` has the IRIs of other sources' entries.
    """
    checks = _violations_of(_ENTRY_CLASSES)
    valid = valid or ValidSignatures()
    refused: set[str] = set()
    stream = iter(entries)
    while batch := list(islice(stream, _BATCH)):
        reasons: dict[str, list[str]] = defaultdict(list)
        for fault in _faults(batch, checks, valid):
            reasons[f"<{fault.focus}>"].append(fault.message)
        for iri, message in _inherited_faults(batch, _violations_of(_PROTOCOL_CLASSES)) if from_dump else ():
            reasons[iri].append(message)
        reasons.update((entry.iri, [_TAKEN]) for entry in batch if entry.iri in taken)
        refused.update(reasons)
        for entry in batch:
            if entry.iri in reasons:
                iri = instance("node", digest(entry.source, entry.iri)) if entry.iri in taken else entry.iri
                yield _quarantined(entry, reasons[entry.iri], iri), reasons[entry.iri]
            elif refused and any(triple[2] in refused for triple in entry.triples):
                sound = [triple for triple in entry.triples if triple[2] not in refused]
                yield Entry(entry.iri, entry.source, sound, entry.needs, entry.summary), []
            else:
                yield entry, []
