"""Narrow many entries down to those that may break a shape.

A constraint reads few of an entry's properties, and most entries agree on those. So it is run once for each distinct
reading, on a node that stands in for all entries with that reading. This holds for rules on one entry and the shared
things that it points to. A rule between entries needs the whole graph, and so `kg validate`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import QuerySolutions, RdfFormat, Store

from kg.rdf.nodes import Entry, Node, unseen_triples
from kg.rdf.terms import LABEL, PREFERRED_LABEL, TYPE, Triple, kg, typed
from kg.validate.passed import Passed, Reading
from kg.validate.shapes import Check

_SPELLING = kg("spelling")
_Row = dict[str, str]


def load(graph: Store, triples: Iterable[Triple]) -> None:
    graph.load("".join([f"{s} {p} {o} .\n" for s, p, o in triples]), format=RdfFormat.N_TRIPLES, lenient=True)


def surroundings(entries: Sequence[Entry]) -> list[Triple]:
    """The shared things that the entries point to."""
    seen: set[Node] = set()
    shared = list(unseen_triples(dict.fromkeys(node for entry in entries for node in entry.needs), seen))
    # The store chooses labels later, from all sources. Messages need one now.
    labels = {subject: name for subject, predicate, name in shared if predicate == _SPELLING}
    labels |= {subject: name for subject, predicate, name in shared if predicate == PREFERRED_LABEL}
    sources = (typed(source, "Source") for source in {entry.source for entry in entries})
    return [*shared, *((subject, LABEL, name) for subject, name in labels.items()), *sources]


def _failing(
    graph: Store, rows: Sequence[_Row], read: Sequence[str], checks: Sequence[Check], name: str, passed: Passed
) -> set[int]:
    """The positions of the rows whose stand-in fails. `name` makes the stand-ins' IRIs, and that of their class."""
    readings = list(zip(*([row.get(each) for row in rows] for each in read), strict=True)) or [()] * len(rows)
    known = passed.still_valid(checks, read, distinct := set(readings))
    if not (new := distinct - known):
        return set()
    stand_ins = {f"<{name}:{number}>": reading for number, reading in enumerate(new)}
    triples = [(node, TYPE, f"<{name}>") for node in stand_ins]
    for place, predicate in enumerate(read):
        triples += [(node, predicate, term) for node, reading in stand_ins.items() if (term := reading[place])]
    load(graph, triples)
    failed: set[Reading] = set()
    for check in checks:
        solutions = graph.query(check.query_for(f"<{name}>"))
        assert isinstance(solutions, QuerySolutions)
        failed.update(stand_ins[str(solution["this"])] for solution in solutions)
    known |= new - failed
    return {position for position, reading in enumerate(readings) if reading in failed} if failed else set()


def _by_reading(checks: Iterable[Check], present: set[str]) -> Iterator[tuple[list[str], list[Check]]]:
    groups: dict[frozenset[str], list[Check]] = defaultdict(list)
    for check in checks:
        groups[frozenset(present if check.mentions is None else check.mentions & present)].append(check)
    # The widest come last, so that no other query has to pass over their many stand-ins.
    return ((sorted(read), groups[read]) for read in sorted(groups, key=len))


def suspects(entries: Sequence[Entry], checks: Sequence[Check], passed: Passed) -> list[Entry]:
    """All entries that break one of the checks, and perhaps a few more."""
    rows = [{predicate: term for _, predicate, term in entry.triples} for entry in entries]
    # A row cannot hold two values of one property.
    found = {position for position, row in enumerate(rows) if len(row) < len(entries[position].triples)}
    shared, graph = surroundings(entries), Store()
    if all(check.mentions is not None for check in checks):
        mentioned = set[str]().union(*(check.mentions or () for check in checks))
        shared = [triple for triple in shared if triple[1] in mentioned]
    load(graph, shared)
    passed.begin_batch(shared)
    for kind, target in enumerate(sorted({check.target for check in checks})):
        term = f"<{target}>"
        positions = [position for position, row in enumerate(rows) if row.get(TYPE) == term]
        own = [rows[position] for position in positions]
        groups = _by_reading((check for check in checks if check.target == target), set[str]().union(*own))
        for number, (read, group) in enumerate(groups if own else ()):
            failing = _failing(graph, own, read, group, f"urn:stand-in:{kind}:{number}", passed)
            found.update(positions[each] for each in failing)
    return [entries[position] for position in sorted(found)]
