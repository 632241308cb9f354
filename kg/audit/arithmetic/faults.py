"""A number that its table's arithmetic does not give, and how several make one finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.ask.results import place_order
from kg.audit.flags import Flag, some
from kg.audit.printed import Entry, flag_on

_MOST_TOLD_APART = 2
_OTHERS_NAMED = 3
_ALIKE = 0.7
_MOST_DECIMALS = 5


@dataclass(frozen=True, slots=True)
class Fault:
    entry: Entry
    sources: Sequence[Entry]
    message: str
    support: str
    """A second sentence, for a fault that is told alone."""
    brief: str
    is_proven: bool = False
    slip: float = 0
    """By how much one of its sources would have to be wrong."""


def like(value: float, entry: Entry, *, finer: bool = True) -> str:
    """With one decimal more than the entry has, so that the two are never rounded alike."""
    return f"{value:{',' * (',' in entry.written)}.{min(entry.decimals, _MOST_DECIMALS) + finer}f}"


def _flag(code: str, faults: Sequence[Fault], suspect: Entry | None = None) -> Flag:
    first, *others = faults
    rest = f"Likewise {some((each.brief for each in others), '; ', _OTHERS_NAMED)}" if others else first.support
    rest += f", so the fault may be in the {suspect.written} that they share." if suspect else "." * bool(others)
    entries = [*(each.entry for each in faults), *(source for each in faults for source in each.sources)]
    entries = [suspect, *entries] if suspect else entries
    return flag_on(code, f"{first.message} {rest}", entries, is_proven=first.is_proven)


def flags(code: str, faults: Sequence[Fault]) -> Iterator[Flag]:
    """Many faults in a table are one finding, and so are two that one wrong number may cause."""
    faults = sorted({each.entry: each for each in reversed(faults)}.values(), key=_order)
    shared = set.intersection(*({each.entry, *each.sources} for each in faults)) if faults[1:] else set()
    slips = [each.slip for each in faults]
    if shared and not 0 < max(slips) * _ALIKE <= min(slips) and not {each.entry for each in faults} & shared:
        shared = set()
    if len(faults) > _MOST_TOLD_APART or shared:
        yield _flag(code, faults, shared.pop() if len(shared) == 1 else None)
    else:
        yield from (_flag(code, [each]) for each in faults)


def _order(fault: Fault) -> tuple[object, ...]:
    return not fault.is_proven, place_order(fault.entry.place), fault.message
