"""The readings that passed in earlier batches, so that a value which many sources report is checked once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kg.rdf.terms import Triple
from kg.validate.shapes import Check

Reading = tuple[str | None, ...]
_Seen = dict[str, set[Triple]]
_MOST_REMEMBERED = 300_000


class Passed:
    """A verdict holds while the shared things that its reading leads to are described as they were."""

    def __init__(self) -> None:
        self._about: dict[str, list[Triple]] = {}
        self._known: dict[tuple[object, ...], tuple[_Seen, set[Reading]]] = {}

    def begin_batch(self, shared: Iterable[Triple]) -> None:
        self._about = defaultdict(list)
        for triple in shared:
            self._about[triple[0]].append(triple)

    def _seen_from(self, readings: set[Reading], mentions: set[str]) -> _Seen:
        seen: _Seen = {}
        waiting = [*mentions, *set[str | None]().union(*readings)]
        for term in waiting:
            if term and term[0] != '"' and term not in seen:
                seen[term] = {triple for triple in self._about.get(term, ()) if triple[1] in mentions}
                waiting += [target for _, _, target in seen[term]]
        return seen

    def still_valid(self, checks: Sequence[Check], read: Sequence[str], readings: set[Reading]) -> set[Reading]:
        """Those known to pass the checks. The caller adds what it finds to pass among `readings`."""
        if any(check.mentions is None for check in checks):
            return set()
        now = self._seen_from(readings, set[str]().union(*(check.mentions or () for check in checks)))
        before, known = self._known.setdefault((*checks, *read), ({}, set()))
        if len(known) > _MOST_REMEMBERED or any(before.get(term, said) != said for term, said in now.items()):
            before.clear()
            known.clear()
        before |= now
        return known
