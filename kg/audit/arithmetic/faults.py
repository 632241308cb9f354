"""A number that its table's arithmetic does not give, and how several make one finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kg.ask.results import place_order
from kg.audit.arithmetic.sheets import Figure
from kg.audit.flags import Flag, flag, some

_MOST_TOLD_APART = 2
_OTHERS_NAMED = 3
_ALIKE = 0.7
_MOST_DECIMALS = 5


@dataclass(frozen=True, slots=True)
class Fault:
    figure: Figure
    sources: Sequence[Figure]
    message: str
    support: str
    """A second sentence, for a fault that is told alone."""
    brief: str
    is_proven: bool = False
    slip: float = 0
    """By how much one of its sources would have to be wrong."""


def like(value: float, figure: Figure, *, finer: bool = True) -> str:
    """With one decimal more than the figure has, so that the two are never rounded alike."""
    return f"{value:{',' * (',' in figure.text)}.{min(figure.decimals, _MOST_DECIMALS) + finer}f}"


def _flag(code: str, faults: Sequence[Fault], suspect: Figure | None = None) -> Flag:
    first, *others = faults
    rest = f"Likewise {some((each.brief for each in others), '; ', _OTHERS_NAMED)}" if others else first.support
    rest += f", so the fault may be in the {suspect.text} that they share." if suspect else "." * bool(others)
    figures = [*(each.figure for each in faults), *(source for each in faults for source in each.sources)]
    figures = [suspect, *figures] if suspect else figures
    results = [each.result for each in figures if each.result]
    found = flag(code, f"{first.message} {rest}", results, is_proven=first.is_proven, at=figures[0].place)
    return replace(found, places=tuple(dict.fromkeys(each.place for each in figures)))


def flags(code: str, faults: Sequence[Fault]) -> Iterator[Flag]:
    """Many faults in a table are one finding, and so are two that one wrong number may cause."""
    faults = sorted({each.figure: each for each in reversed(faults)}.values(), key=_order)
    shared = set.intersection(*({each.figure, *each.sources} for each in faults)) if faults[1:] else set()
    slips = [each.slip for each in faults]
    if shared and not 0 < max(slips) * _ALIKE <= min(slips) and not {each.figure for each in faults} & shared:
        shared = set()
    if len(faults) > _MOST_TOLD_APART or shared:
        yield _flag(code, faults, shared.pop() if len(shared) == 1 else None)
    else:
        yield from (_flag(code, [each]) for each in faults)


def _order(fault: Fault) -> tuple[object, ...]:
    return not fault.is_proven, place_order(fault.figure.place), fault.message
