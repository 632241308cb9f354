"""`copied_row`: two methods with the very same numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kg.ask.listing import grouped
from kg.audit.contradictions.coincidences import Chances, Line, Pair, aligned, coincidences, name_key
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag, some
from kg.audit.printed import PrintedTable, Series, flag_on
from kg.audit.word_lists import says
from kg.names import method_name

_FEWEST = 3
# By how many numbers a row has, the digits that they must share. A part of a row needs more.
_DIGITS_OF_THREE, _DIGITS_OF_MORE, _DIGITS_OF_A_PART = 4.5, 2.5, 6.5
_NUMBERS_NAMED = 4
_CASES_NAMED = 2
_SETTLED = 0.01
_DIGITS = re.compile(r"[0-9.]+")


@dataclass(frozen=True, slots=True)
class _Copy:
    first: Line
    second: Line
    same: Sequence[Pair]
    is_whole: bool

    def __str__(self) -> str:
        own, other = self.second.name, self.first.name
        values = some((b.text for _, b in self.same), most=_NUMBERS_NAMED)
        count = f"all {len(self.same)} numbers" if self.is_whole else f"{len(self.same)} numbers in a row"
        return f"{own} repeats {count} of {other} ({self.same[0][0].place}): {values}"


def _is_same(pair: Pair) -> bool:
    a, b = pair
    return a.value == b.value and (a.spread == b.spread or None in (a.spread, b.spread))


def _are_unrelated(first: Line, second: Line) -> bool:
    """Variants of one system may share a part, and with it some numbers."""
    own, other = (set(name_key(each.series)) for each in (first, second))
    are_named = all(each.is_method and not each.is_variant for each in (first, second))
    return are_named and len(own & other) * 2 < min(len(own), len(other))


def _copy(first: Line, second: Line, pairs: Sequence[Pair], chances: Chances) -> _Copy | None:
    """Sizes and times may have been filled in anew."""
    are_all_same = all(map(_is_same, pairs))
    scores = [pair for pair in pairs if not says("cost", first.measure(pair[0]).name)]
    scores = list(pairs) if are_all_same and len(scores) >= _FEWEST else scores
    run = max((list(run) for same, run in groupby(scores, _is_same) if same), key=len, default=[])
    distinct = {a.value: (a, b) for a, b in run}.values()
    digits = sum(chances.digits(a, first.measure(a), b, second.measure(b)) for a, b in distinct)
    is_whole = len(run) == len(scores)
    needed = _DIGITS_OF_A_PART if not is_whole else _DIGITS_OF_MORE if len(distinct) > _FEWEST else _DIGITS_OF_THREE
    is_long = len(distinct) > _FEWEST
    is_enough = (is_long or is_whole) if _are_unrelated(first, second) else (is_long and is_whole)
    is_copy = len(distinct) >= _FEWEST and is_enough and digits >= needed
    return _Copy(first, second, run, len(run) == len(pairs)) if is_copy else None


def _have_settled(first: Line, second: Line) -> bool:
    """Two steps of one setting, which the step before them has all but reached."""
    before = first.peers[max(first.series.at - 1, 0)]
    names = {_DIGITS.sub("", each.name) for each in (before, first.series, second.series)}
    near = (abs(a.value - b.value) <= abs(a.value) * _SETTLED for a, b in _side_by_side(before, first.series))
    return before is not first.series and len(names) == 1 and all(near)


def _side_by_side(first: Series, second: Series) -> list[Pair]:
    return [(a, b) for at, a in first.entries.items() if (b := second.entries.get(at))]


def _is_a_copy_in_one_table(first: Line, second: Line) -> bool:
    """Each block of an ablation may repeat the default under its own name, and each group its baseline."""
    a, b = first.series, second.series
    are_neighbours = abs(a.at - b.at) == 1
    if name_key(a) == name_key(b) and a.is_marked == b.is_marked:
        return are_neighbours and not a.name and a.block == b.block
    if any(says("summary of rows", each.name) or each.is_no_rival for each in (a, b)):
        return False
    is_apart = a.block != b.block or a.groups != b.groups
    if _have_settled(first, second) or (is_apart and second.is_variant and set(name_key(b)) < set(name_key(a))):
        return False
    if is_apart and not are_neighbours and not (a.is_cited and b.is_cited and _are_unrelated(first, second)):
        return False
    return are_neighbours or not any(
        (own.is_variant or (is_apart and (own.names_a_variant or other.series.words < own.series.words)))
        and not other.series.is_cited
        for own, other in ((first, second), (second, first))
    )


def _are_two_sizes(first: Line, second: Line) -> bool:
    own, other = (method_name(each.series.name).size for each in (first, second))
    return bool(own and other and own != other)


def _has_own_numbers(line: Line, beside: Line) -> bool:
    """The other table has a row of this name as well."""
    key = name_key(line.series)
    return sum(name_key(each) == key for each in beside.peers) == 1


def _is_a_copy_between_tables(first: Line, second: Line) -> bool:
    """Tables often call one system by two names, so the names must be known to mean two."""
    own, other = name_key(first.series), name_key(second.series)
    if set(own) <= set(other) or set(other) <= set(own) or first.names_a_variant or second.names_a_variant:
        return False
    if own[0] == other[0]:
        return _are_two_sizes(first, second)
    return _has_own_numbers(second, first) and not says("ablation", second.table.caption)


def _copies(tables: Sequence[PrintedTable]) -> Iterator[_Copy]:
    chances = Chances()
    for first, second, anchors in coincidences(tables):
        if len(anchors) < _FEWEST or not all(each.is_row or each.is_method for each in (first, second)):
            continue
        if first.table is second.table and _is_a_copy_in_one_table(first, second):
            yield from filter(None, [_copy(first, second, _side_by_side(first.series, second.series), chances)])
        elif first.table is not second.table and _is_a_copy_between_tables(first, second):
            found = _copy(first, second, aligned(first, second, anchors), chances)
            yield from [found] if found and found.is_whole else ()


def copied_rows(tables: Sequence[PrintedTable], coverage: Coverage) -> Iterator[Flag]:
    rows = sum(len(each.entries) >= _FEWEST for table in tables for each in table.methods)
    coverage.checked("row", rows * (rows > 1))
    copies = list(_copies(tables))
    # Three like rows have run into one limit, and a copy within a table also repeats its original in others.
    twins = Counter(
        line for each in copies if each.first.table is each.second.table for line in (each.first, each.second)
    )
    copies = [
        each for each in copies if max(twins[each.first], twins[each.second]) <= (each.first.table is each.second.table)
    ]
    for own in grouped(copies, lambda each: each.second.table):
        # A slip copies one row. Where several have a twin, some setting makes no difference.
        if sum(each.is_whole for each in own) > 1:
            continue
        entries = [pair[side] for each in own for side in (1, 0) for pair in each.same]
        yield flag_on("copied_row", f"{some(map(str, own), '; ', _CASES_NAMED)}. One may be a copy.", entries)
