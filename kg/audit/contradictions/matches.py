"""Two rows that print the same results, and what may explain where they differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.ask.listing import by_key
from kg.audit.contradictions.coincidences import Chances, Line, Pair, aligned, are_equal, coincidences, name_key
from kg.audit.printed import Entry, PrintedTable, Series
from kg.audit.word_lists import is_only, says

# The digits that the other numbers must share to outweigh an explanation.
_DIGITS_BEYOND_CHANCE = 9
MANY = 3


@dataclass(frozen=True, slots=True)
class Match:
    """Two rows or two columns that print the same results."""

    first: Line
    second: Line
    same: Sequence[Pair]
    differing: Sequence[Pair]
    digits: float

    @property
    def is_of_methods(self) -> bool:
        return all(each.is_method and not is_only("summary", each.name) for each in (self.first, self.second))

    @property
    def is_beyond_chance(self) -> bool:
        return len(self.differing) == 1 and self.digits >= _DIGITS_BEYOND_CHANCE


def differ(a: Entry, b: Entry) -> bool:
    """One unit in the last digit is a hair's breadth, a mark has its footnote, and no time is measured twice alike."""
    is_cost = any(
        says("cost", series.name) for each in (a, b) for series in (each.column, each.row) if len(series.words) < 6
    )
    is_count = not (a.decimals or b.decimals) and max(a.value, b.value) > 100
    is_marked = (a.is_marked, a.column.is_marked) != (b.is_marked, b.column.is_marked)
    is_rescaled = any(abs(x.value * 100 - y.value) <= max(x.step * 100, y.step) for x, y in ((a, b), (b, a)))
    is_explained = is_cost or is_count or is_marked or is_rescaled
    return abs(a.value - b.value) > max(a.step, b.step) * 1.5 and not is_explained


def _in_step(first: Line, second: Line, anchors: Sequence[Pair], pairs: Sequence[Pair]) -> list[Pair]:
    """Methods that two tables list in one order, by whatever names: those that agree, and one between two such."""
    agreeing = {(first.measure(a).at, second.measure(b).at) for a, b in anchors}
    between = {(x + 1, y + 1) for x, y in agreeing if (x + 2, y + 2) in agreeing} - agreeing
    shifts = {y - x for x, y in between}
    places = between | {(x, y) for x, y in agreeing if y - x in shifts}
    taken = {each for pair in pairs for each in pair}
    found = ((first.series.entries.get(x), second.series.entries.get(y)) for x, y in sorted(places))
    return [(a, b) for a, b in found if a and b and taken.isdisjoint((a, b))]


def matches(tables: Sequence[PrintedTable]) -> Iterator[Match]:
    chances = Chances()
    for first, second, anchors in coincidences(tables):
        is_named = name_key(first.series) == name_key(second.series)
        if first.table is second.table and not (
            is_named and first.is_method and anchors[0][0].cell and not first.is_variant
        ):
            continue
        if is_named or len(anchors) > 1:
            pairs = aligned(first, second, anchors)
            if not (first.is_method and second.is_method) and anchors[0][0].cell:
                pairs += _in_step(first, second, anchors, pairs)
            same = [pair for pair in pairs if are_equal(*pair)]
            distinct = {a.value: (a, b) for a, b in same}.values()
            digits = sum(chances.digits(a, first.measure(a), b, second.measure(b)) for a, b in distinct)
            digits += sum(bool(a.spread) and a.spread == b.spread for a, b in distinct)
            yield Match(first, second, same, [pair for pair in pairs if differ(*pair)], digits)


def have_one_name(a: Series, b: Series) -> bool:
    return name_key(a) == name_key(b) and a.is_marked == b.is_marked


def have_like_names(a: Series, b: Series) -> bool:
    own, other = set(name_key(a)), set(name_key(b))
    return own <= other or other <= own


def _by_name(side: Sequence[Series]) -> dict[tuple[str, ...], Series]:
    return {key: own[0] for key, own in by_key(side, name_key).items() if key and len(own) == 1}


def are_two_experiments(match: Match) -> bool:
    """They are parts of one float, or most other rows differ too: this one may just not feel what was changed."""
    first, second = match.first, match.second
    if match.is_beyond_chance or first.table is second.table:
        return False
    floats = {(each.table.paragraph, each.table.title) for each in (first, second)}
    if len(floats) == 1 and first.table.title and first.entries[0].cell:
        return True
    places = [(first.measure(a).at, second.measure(b).at) for a, b in (*match.same, *match.differing)]
    own, other = _by_name(first.peers), _by_name(second.peers)
    differing = [
        any(differ(*pair) for pair in pairs)
        for key in (own.keys() & other.keys()) - {name_key(first.series)}
        if (pairs := [(a, b) for x, y in places if (a := own[key].entries.get(x)) and (b := other[key].entries.get(y))])
    ]
    return sum(differing) > max(1, len(differing) / 2)


def is_another_rows(pair: Pair, match: Match) -> bool:
    """One table has both numbers in that column, as where the other gives the best of several settings."""
    (a, b), first, second = pair, match.first.table, match.second.table
    own, other = first.method_of(a), second.method_of(b)
    is_named = have_one_name(own, other) and all(name_key(own) in _by_name(each.methods) for each in (first, second))
    return not (match.is_beyond_chance or first is second or is_named) and any(
        each.value == value
        for measure, value in ((first.measure_of(a), b.value), (second.measure_of(b), a.value))
        for each in measure.entries.values()
    )
