"""Narrow many entries down to those that may break a shape.

A constraint reads few of an entry's properties, and most entries agree on those. So it is run once for each distinct
signature, which is the values of those properties, on a node that stands in for all entries with that signature. This
holds for rules on one entry and the shared things that it points to. A rule between entries needs the whole graph, and
so `kg validate`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import QuerySolutions, RdfFormat, Store

from kg.rdf.nodes import Entry, Node, unseen_triples
from kg.rdf.terms import LABEL, PREFERRED_LABEL, TYPE, Triple, kg, typed
from kg.validate.shapes import Check

Signature = tuple[str | None, ...]
_Seen = dict[str, set[Triple]]
_MOST_REMEMBERED = 300_000


class ValidSignatures:
    """Those that passed in earlier batches. A verdict holds while the shared things that it rests on stay the same."""

    def __init__(self) -> None:
        self._about: dict[str, list[Triple]] = {}
        self._known: dict[tuple[object, ...], tuple[_Seen, set[Signature]]] = {}

    def begin_batch(self, shared: Iterable[Triple]) -> None:
        self._about = defaultdict(list)
        for triple in shared:
            self._about[triple[0]].append(triple)

    def _seen_from(self, signatures: set[Signature], mentions: set[str]) -> _Seen:
        seen: _Seen = {}
        waiting = [*mentions, *set[str | None]().union(*signatures)]
        for term in waiting:
            if term and term[0] != '"' and term not in seen:
                seen[term] = {triple for triple in self._about.get(term, ()) if triple[1] in mentions}
                waiting += [target for _, _, target in seen[term]]
        return seen

    def still_valid(self, checks: Sequence[Check], read: Sequence[str], signatures: set[Signature]) -> set[Signature]:
        """Those known to pass the checks. The caller adds what it finds to pass among `signatures`."""
        if any(check.mentions is None for check in checks):
            return set()
        now = self._seen_from(signatures, set[str]().union(*(check.mentions or () for check in checks)))
        before, known = self._known.setdefault((*checks, *read), ({}, set()))
        if len(known) > _MOST_REMEMBERED or any(before.get(term, triples) != triples for term, triples in now.items()):
            before.clear()
            known.clear()
        before |= now
        return known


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
    graph: Store, rows: Sequence[_Row], read: Sequence[str], checks: Sequence[Check], name: str, valid: ValidSignatures
) -> set[int]:
    """The positions of the rows whose stand-in fails. `name` makes the stand-ins' IRIs, and that of their class."""
    signatures = list(zip(*([row.get(each) for row in rows] for each in read), strict=True)) or [()] * len(rows)
    known = valid.still_valid(checks, read, distinct := set(signatures))
    if not (new := distinct - known):
        return set()
    stand_ins = {f"<{name}:{number}>": signature for number, signature in enumerate(new)}
    triples = [(node, TYPE, f"<{name}>") for node in stand_ins]
    for place, predicate in enumerate(read):
        triples += [(node, predicate, term) for node, signature in stand_ins.items() if (term := signature[place])]
    load(graph, triples)
    failed: set[Signature] = set()
    for check in checks:
        solutions = graph.query(check.query_for(f"<{name}>"))
        assert isinstance(solutions, QuerySolutions)
        failed.update(stand_ins[str(solution["this"])] for solution in solutions)
    known |= new - failed
    return {position for position, signature in enumerate(signatures) if signature in failed} if failed else set()


def _by_properties_read(checks: Iterable[Check], present: set[str]) -> Iterator[tuple[list[str], list[Check]]]:
    groups: dict[frozenset[str], list[Check]] = defaultdict(list)
    for check in checks:
        groups[frozenset(present if check.mentions is None else check.mentions & present)].append(check)
    # The widest come last, so that no other query has to pass over their many stand-ins.
    return ((sorted(read), groups[read]) for read in sorted(groups, key=len))


def possibly_invalid(entries: Sequence[Entry], checks: Sequence[Check], valid: ValidSignatures) -> list[Entry]:
    """All entries that break one of the checks, and perhaps a few more."""
    rows = [{predicate: term for _, predicate, term in entry.triples} for entry in entries]
    # A row cannot hold two values of one property.
    found = {position for position, row in enumerate(rows) if len(row) < len(entries[position].triples)}
    shared, graph = surroundings(entries), Store()
    if all(check.mentions is not None for check in checks):
        mentioned = set[str]().union(*(check.mentions or () for check in checks))
        shared = [triple for triple in shared if triple[1] in mentioned]
    load(graph, shared)
    valid.begin_batch(shared)
    for kind, target in enumerate(sorted({check.target for check in checks})):
        term = f"<{target}>"
        positions = [position for position, row in enumerate(rows) if row.get(TYPE) == term]
        own = [rows[position] for position in positions]
        groups = _by_properties_read((check for check in checks if check.target == target), set[str]().union(*own))
        for number, (read, group) in enumerate(groups if own else ()):
            failing = _failing(graph, own, read, group, f"urn:stand-in:{kind}:{number}", valid)
            found.update(positions[each] for each in failing)
    return [entries[position] for position in sorted(found)]
