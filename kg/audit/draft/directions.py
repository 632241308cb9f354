"""Whether higher or lower is better in a column with bold: as it was read, held against where the bold stands."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median, median_low

from kg.ask.listing import grouped
from kg.audit.printed import Entry, PrintedTable
from kg.names import benchmark_name

Column = Sequence[Entry]

_SIGNS = {"higher": 1, "lower": -1}
_SAID = ("stated", "user")
_CONDITION = re.compile(r"[=@] ?[0-9]")
_LEAST_OF_A_PATTERN = 2
_MOST_KIN = 30
_PERCENT = 100
_LIKE = 1.25


def extreme(entries: Column) -> int:
    """1 where the bold is on the highest value, -1 on the lowest, and else 0."""
    values, bold = [each.value for each in entries], {each.value for each in entries if each.is_bold}
    return (max(values) in bold) - (min(values) in bold)


def _is_misread(own: Column, kin: Sequence[Column], table: PrintedTable) -> bool:
    """A direction that no arrow gives yields to bold on the other extreme, unless its metric's columns bear it out."""
    result, heading = own[0].result, table.measure_of(own[0]).name
    if not result or not set("↑↓").isdisjoint(heading):
        return False
    # A benchmark's column holds the metric of the caption.
    if (
        result.direction_basis == "registry"
        and result.metric.casefold() in table.caption.casefold()
        and benchmark_name(heading).is_registered
    ):
        return False
    is_named = result.direction_basis in _SAID or result.written.metric.casefold() in heading.casefold()
    is_vague = result.direction_basis == "inferred" or not is_named
    sign, votes = sign_of(own), Counter(map(extreme, kin))
    tops = [max(each.value for each in column) for column in (own, *kin)]
    if is_vague and tops[0] > _PERCENT >= median_low(tops):
        return True
    values = [each.value for column in kin for each in column]
    is_borne_out = votes[sign] and not votes[-sign] and min(values) / _LIKE <= own[0].value <= max(values) * _LIKE
    is_doubtful = is_vague and not (is_borne_out and votes[sign] > (result.direction_basis == "inferred"))
    return extreme(own) == -sign and (votes[-sign] > votes[sign] or is_doubtful)


def sign_of(column: Column) -> int:
    """An error's name before "=" or "@", as in "FAR=0.1", is mostly the condition of another metric."""
    result = column[0].result
    if not result or (
        result.direction_basis not in _SAID and _CONDITION.search(result.metric) and result.direction == "lower"
    ):
        return 0
    return _SIGNS.get(result.direction or "", 0)


def _shown_by(columns: Sequence[Column]) -> int:
    votes = Counter(map(extreme, columns))
    return next((way for way in (1, -1) if votes[way] >= _LEAST_OF_A_PATTERN and not votes[-way]), 0)


def _sign_shown(own: Column, kin: Sequence[Column], columns: Sequence[Column]) -> int:
    """By its metric's other columns. Bold on neither extreme is wrong either way, so any columns will then do."""
    if way := extreme(own):
        return way if _shown_by(kin) == way else 0
    bold, middle = next(each.value for each in own if each.is_bold), median(each.value for each in own)
    shown = _shown_by(columns[:_MOST_KIN])
    return _shown_by(kin) or (shown if (bold - middle) * shown >= 0 else 0)


def directions(columns: Sequence[Column], table: PrintedTable) -> tuple[dict[Entry, int], set[Entry]]:
    """The direction of each cell for which it is known, and the cells for which it may have been misread."""
    columns = [own for own in columns if len(own) > 1 and any(each.is_bold for each in own)]
    signs, misread = dict[Entry, int](), set[Entry]()
    for alike in grouped(columns, lambda own: own[0].result and own[0].result.metric_id):
        for own in alike:
            kin = [each for each in alike[:_MOST_KIN] if each is not own]
            if sign := sign_of(own) or _sign_shown(own, kin, columns):
                signs |= dict.fromkeys(own, sign)
            misread.update(own if sign_of(own) and _is_misread(own, kin, table) else ())
    return signs, misread
