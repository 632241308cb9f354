"""What was checked, and what could not be, so that no findings never stands for no checks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from kg.ask.formatting import counted, first_few
from kg.audit.flags import Flag, Severity

_PLACES_NAMED = 4


def _counted(count: int, thing: str) -> str:
    noun, within, rest = thing.partition(" in ")
    return counted(count, noun) + within + rest


class Coverage:
    """A thing is named by a noun that takes a plain plural, such as "bold cell" or "score in the text"."""

    def __init__(self) -> None:
        self.made: Counter[str] = Counter()
        self._gaps: dict[tuple[str, str], list[str]] = defaultdict(list)

    def checked(self, thing: str, count: int = 1) -> None:
        self.made[thing] += count

    def skipped(self, thing: str, why: str, place: str) -> None:
        """Things with one reason share a note, so `why` names none of them."""
        self._gaps[thing, why].append(place)

    def gaps(self) -> Iterator[str]:
        for (thing, why), places in self._gaps.items():
            named = first_few(list(dict.fromkeys(places)), _PLACES_NAMED, "; ")
            yield f"Not checked: {_counted(len(places), thing)} ({named}): {why}."

    def tally(self, found: Sequence[Flag], results: int) -> str:
        read = f"Read {counted(results, 'result')}"
        made = ", ".join(_counted(count, thing) for thing, count in self.made.items() if count)
        if not (made or found):
            return f"{read}, but nothing in them could be checked."
        counts = Counter(each.severity for each in found)
        told = ", ".join(counted(counts[each], each) for each in Severity if counts[each])
        return f"{read}{f' and checked {made}' * bool(made)}: {told or 'none of these looks wrong'}."
