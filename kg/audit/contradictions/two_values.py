"""`two_values`: one result that a document prints twice, with two values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from operator import ne
from statistics import fmean

from kg.ask.formatting import counted
from kg.ask.listing import grouped
from kg.audit.contradictions.coincidences import Pair, are_equal
from kg.audit.contradictions.matches import (
    MANY,
    Match,
    are_two_experiments,
    differ,
    have_like_names,
    have_one_name,
    is_another_rows,
    matches,
)
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag, some
from kg.audit.printed import Entry, PrintedTable, Series, flag_on
from kg.audit.word_lists import listed
from kg.extract.tables.words import words_in

_CASES_NAMED = 3
_NUMBERED = re.compile(r"(?i)^\W*tab(?:le|\.) ?[0-9IVX]+")
# The digits that the other numbers must share: of rows with one name, and with two names.
_DIGITS_IF_NAMED, _DIGITS_IF_UNNAMED = 2, 4
_DIGITS_OF_ONE = 1.3
_MOST_ALIKE = 6
_FAR = 0.15


def _is_a_slip(a: Entry, b: Entry) -> bool:
    """Two digits have changed places, or one is wrong."""
    return len(a.text) == len(b.text) and (sorted(a.text) == sorted(b.text) or sum(map(ne, a.text, b.text)) == 1)


def _is_swapped(a: Entry, b: Entry) -> bool:
    """Two neighbouring digits of four or more have changed places, which another experiment seldom brings about."""
    own, other = (each.text.replace(".", "").lstrip("0") for each in (a, b))
    swaps = (own[:at] + own[at + 1] + own[at] + own[at + 2 :] for at in range(len(own) - 1))
    return len(own) > MANY and a.decimals == b.decimals and other in swaps


def _is_slight(a: Entry, b: Entry) -> bool:
    """Two units, from the second decimal on."""
    return min(a.decimals, b.decimals) > 1 and abs(a.value - b.value) < max(a.step, b.step) * 2.5


def _is_of_other_parts(pair: Pair, match: Match) -> bool:
    """An average in a table that shows fewer parts may be theirs alone."""
    line, total = min(zip((match.first, match.second), pair, strict=True), key=lambda each: len(each[0].entries))
    parts = [each.value for each in line.entries if each is not total]
    is_shorter = len(match.first.entries) != len(match.second.entries)
    return is_shorter and bool(parts) and abs(fmean(parts) - total.value) <= total.step


def _conflicts_of_methods(match: Match) -> Sequence[Pair]:
    """The rows' other numbers agree, so they are one system whatever they are called."""
    first, second, same = match.first, match.second, len(match.same)
    if not same or len(match.differing) > max(1, same / 2):
        return ()
    pairs = [pair for pair in match.differing if not _is_of_other_parts(pair, match)]
    is_named = have_like_names(first.series, second.series) and not (first.is_variant and second.is_variant)
    is_headed = all(have_like_names(first.measure(a), second.measure(b)) for a, b in pairs)
    if same == 1:
        is_plain = is_named and first.series.words == second.series.words and match.digits >= _DIGITS_OF_ONE
        return [
            (a, b)
            for a, b in pairs
            if is_plain
            and _is_a_slip(a, b)
            and first.measure(a).words == second.measure(b).words
            and _are_of_one_split(a, b)
        ]
    if first.table is second.table or not is_headed:
        return pairs if same >= MANY and match.digits >= max(same * _DIGITS_OF_ONE, _DIGITS_IF_UNNAMED) else ()
    if is_named:
        needed = _DIGITS_IF_NAMED + (not have_one_name(first.series, second.series))
        return pairs if match.digits >= needed else ()
    if first.series.is_marked != second.series.is_marked and not match.is_beyond_chance:
        return ()
    has_stand_in = any(each.names_a_variant for each in (first, second))
    return pairs if match.digits >= max(_DIGITS_IF_UNNAMED, same * 0.8) and (same >= MANY or has_stand_in) else ()


def _are_of_one_split(a: Entry, b: Entry) -> bool:
    return len({each.result.split for each in (a, b) if each.result} - {None}) <= 1


def _are_of_one_method(pair: Pair, match: Match) -> bool:
    """Two names need a slip in well matched columns, and all their other numbers in common."""
    own, other = match.first.measure(pair[0]), match.second.measure(pair[1])
    values = [{each.value for each in series.entries.values()} for series in (own, other)]
    is_one_row = len(values[0] & values[1]) >= max(1, min(map(len, values)) - 1)
    is_borne_out = len(match.same) > MANY and len(match.differing) == 1 and is_one_row
    return have_one_name(own, other) or (is_borne_out and _is_a_slip(*pair))


def _conflicts_of_measures(match: Match) -> Sequence[Pair]:
    """The other methods agree, so the columns are one measure."""
    first, second, same = match.first, match.second, len(match.same)
    if same < 2 or match.digits < _DIGITS_IF_NAMED:
        return ()
    pairs = [pair for pair in match.differing if _are_of_one_method(pair, match)]
    if len(match.differing) > max(1, same / 3):
        return [pair for pair in pairs if _is_swapped(*pair)]
    is_headed = have_like_names(first.series, second.series)
    is_sure = (same > MANY) or (is_headed and _are_captioned_alike(match))
    return [(a, b) for a, b in pairs if is_sure or (is_headed and _is_a_slip(a, b)) or _is_swapped(a, b)]


def _are_captioned_alike(match: Match) -> bool:
    own, other = _conditions(match.first.table), _conditions(match.second.table)
    return own <= other or other <= own


def _without_other_systems(witnesses: Mapping[Pair, Sequence[Match]]) -> Iterator[Pair]:
    """Under two captions, a row that differs in several columns is another system beside the same baselines."""
    by_columns = [
        pair
        for pair, own in witnesses.items()
        if own
        and not any(each.is_of_methods or (each.first.table.caption and _are_captioned_alike(each)) for each in own)
    ]

    def methods(pair: Pair) -> tuple[Series, Series]:
        match = witnesses[pair][0]
        return match.first.measure(pair[0]), match.second.measure(pair[1])

    others = {pair for own in grouped(by_columns, methods) if len(own) > 1 for pair in own}
    return (pair for pair in witnesses if pair not in others)


def _without_other_measures(conflicts: Sequence[Pair], table_of: Mapping[Series, PrintedTable]) -> list[Pair]:
    """A column that is far off in several rows measures something else under the same heading."""
    far = [(a, b) for a, b in conflicts if abs(a.value - b.value) > max(abs(a.value), abs(b.value)) * _FAR]
    alike = grouped(far, lambda pair: tuple(table_of[each.row].measure_of(each) for each in pair))
    others = {pair for own in alike if len(own) >= MANY for pair in own}
    return [pair for pair in conflicts if pair not in others]


def _conditions(table: PrintedTable) -> frozenset[str]:
    said = " ".join(_NUMBERED.sub("", each) for each in table.title)
    return frozenset(words_in(said)) - listed("no condition")


def _under_one_caption(tables: Sequence[PrintedTable]) -> Iterator[Pair]:
    """Tables that say the very same of themselves need no other numbers to agree. Those that say nothing need one.

    Parts of one float do not count.
    """
    for own in grouped((each for each in tables if each.paragraph), _conditions):
        for one, other in combinations(own, 2) if len(own) <= _MOST_ALIKE else ():
            cells = grouped(
                (*one.entries, *other.entries), lambda each: (each.row.words, each.row.labels, each.column.words)
            )
            first = set(one.entries)
            pairs = [(a, rest[0]) for a, *rest in cells if len(rest) == 1 and a in first and rest[0] not in first]
            differing = [pair for pair in pairs if differ(*pair)]
            is_one_row = len({a.row for a, _ in differing}) == 1 and differing[0][0].row.name
            is_tied = _conditions(one) or any(are_equal(*pair) for pair in pairs)
            if one.paragraph != other.paragraph and is_one_row and is_tied:
                yield from differing


def _told(odd: Entry, other: Entry, table_of: Mapping[Series, PrintedTable]) -> str:
    own, there = (table_of[each.row].method_of(each).name for each in (odd, other))
    heading = table_of[odd.row].measure_of(odd).name
    also = f"{there} has " if there and there != own else ""
    return (
        f"{own or 'This row'} has {odd.text}{f' for {heading}' * bool(heading)}, but {also}{other.text} ({other.place})"
    )


def two_values(tables: Sequence[PrintedTable], coverage: Coverage) -> Iterator[Flag]:
    table_of = {row: table for table in tables for row in table.rows}
    witnesses: dict[Pair, list[Match]] = defaultdict(list, {pair: [] for pair in _under_one_caption(tables)})
    repeats: set[tuple[Entry, PrintedTable]] = set()
    explained: set[Entry] = set()
    for match in matches(tables):
        if len(match.same) > 1 and not match.differing and match.digits >= _DIGITS_IF_NAMED:
            repeats |= {pair for a, b in match.same for pair in ((a, match.second.table), (b, match.first.table))}
        found = _conflicts_of_methods(match) if match.is_of_methods else _conflicts_of_measures(match)
        if found and are_two_experiments(match):
            explained.update(each for pair in found for each in pair)
        for pair in found:
            if not (_is_slight(*pair) or is_another_rows(pair, match)):
                witnesses[pair].append(match)
    # A number that stands unchanged in the other table, in another row, has found its true partner there.
    conflicts = [
        (a, b)
        for a, b in _without_other_systems(witnesses)
        if explained.isdisjoint((a, b)) and repeats.isdisjoint(((a, table_of[b.row]), (b, table_of[a.row])))
    ]
    conflicts = _without_other_measures(conflicts, table_of)
    borne_out = Counter(entry for entry, _ in repeats)
    coverage.checked("repeated result", len({*borne_out, *(each for pair in conflicts for each in pair)}))
    ordered = {((a, b) if borne_out[a] < borne_out[b] else (b, a)): witnesses[a, b] for a, b in conflicts}
    for own in grouped(ordered, lambda pair: table_of[pair[0].row]):
        told_by = ordered[own[0]]
        told = some((_told(*pair, table_of) for pair in {pair[0]: pair for pair in own}.values()), "; ", _CASES_NAMED)
        agreeing = sum(len(each.same) for each in told_by)
        why = (
            f"The two places agree in {counted(agreeing, 'other number')}."
            if agreeing
            else "Nothing tells the tables apart."
        )
        yield flag_on("two_values", f"{told}. {why}", [each for pair in own for each in pair])
