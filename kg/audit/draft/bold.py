"""`wrong_best`: a bold cell that a plain one beats."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median, median_low

from kg.ask.listing import grouped
from kg.ask.results import Result
from kg.audit.coverage import Coverage
from kg.audit.draft.contests import Fault, Scheme, by_measure, is_own, likeliest_scheme
from kg.audit.draft.reading import Draft
from kg.audit.draft.stored_results import StoredResults
from kg.audit.draft.tables import tables_of
from kg.audit.flags import Flag, some
from kg.audit.grid import conditions
from kg.audit.numbers import on_scale_of
from kg.audit.printed import Entry, PrintedTable, Series, flag_on
from kg.audit.word_lists import is_only, listed, says
from kg.extract.tables.values import values_in
from kg.extract.tables.words import words_in

Column = Sequence[Entry]

_SIGNS = {"higher": 1, "lower": -1}
_LEAST_OF_A_PATTERN = 2
_LEAST_OF_A_PROOF = 3
_CASES_NAMED = 3
_MOST_KIN = 30
_PERCENT = 100
_LIKE = 1.25
_OTHER_SCALE = 12
_UNEXPLAINED = 0.5
_GREY = re.compile(r"(?i)(?<!cell)(?<!row)color[{:= \"]{1,2}[a-z]{0,5}gr[ae]y")
_NO_DIRECTION = "the direction is not known; an arrow in the heading or --direction supplies it"


def lead(result: Result, over: Result) -> float:
    """How much better the result is, on the other's scale."""
    value = result.value if result.unit == over.unit else on_scale_of(result, over)
    return 0 if value is None else round(value - over.value, 9) * (-1 if over.direction == "lower" else 1)


def competes(result: Result) -> bool:
    is_summary = is_only("summary", result.method)
    return not (result.is_reference or result.mixed_scales or is_summary or says("reference row", result.method))


def _competes(entry: Entry, table: PrintedTable) -> bool:
    """A number in brackets or in grey is there for reference. Of two numbers in a bold cell, either may be meant."""
    method, text = table.method_of(entry), entry.cell.text.strip() if entry.cell else ""
    is_aside = text.startswith(("(", "[", "~", "≈")) or len(values_in(text)) > 1
    is_grey = bool(entry.cell and _GREY.search(entry.cell.written))
    is_reference = says("reference row", " ".join((*method.groups, method.name))) or says("no rival", method.name)
    is_summary = is_only("summary", "".join(words_in(method.name)[:1]))
    return bool(entry.result and competes(entry.result)) and not (is_aside or is_grey or is_reference or is_summary)


def _extreme(entries: Column) -> int:
    """1 where the bold is on the highest value, -1 on the lowest, and else 0."""
    values, bold = [each.value for each in entries], {each.value for each in entries if each.is_bold}
    return (max(values) in bold) - (min(values) in bold)


def _is_misread(own: Column, kin: Sequence[Column], table: PrintedTable) -> bool:
    """A direction that no arrow gives yields to bold on the other extreme, unless its metric's columns bear it out."""
    result, heading = own[0].result, table.measure_of(own[0]).name
    if not result or not set("↑↓").isdisjoint(heading):
        return False
    is_named = result.direction_basis in ("stated", "user") or result.written.metric.casefold() in heading.casefold()
    is_vague = result.direction_basis == "inferred" or not is_named
    sign, votes = _sign_of(own), Counter(map(_extreme, kin))
    tops = [max(each.value for each in column) for column in (own, *kin)]
    if is_vague and tops[0] > _PERCENT >= median_low(tops):
        return True
    values = [each.value for column in kin for each in column]
    is_borne_out = votes[sign] and not votes[-sign] and min(values) / _LIKE <= own[0].value <= max(values) * _LIKE
    is_doubtful = is_vague and not (is_borne_out and votes[sign] > (result.direction_basis == "inferred"))
    return _extreme(own) == -sign and (votes[-sign] > votes[sign] or is_doubtful)


def _sign_of(column: Column) -> int:
    return _SIGNS.get(column[0].result.direction or "", 0) if column[0].result else 0


def _shown_by(columns: Sequence[Column]) -> int:
    votes = Counter(map(_extreme, columns))
    return next((way for way in (1, -1) if votes[way] >= _LEAST_OF_A_PATTERN and not votes[-way]), 0)


def _sign_shown(own: Column, kin: Sequence[Column], columns: Sequence[Column]) -> int:
    """By its metric's other columns. Bold on neither extreme is wrong either way, so any columns will then do."""
    if extreme := _extreme(own):
        return extreme if _shown_by(kin) == extreme else 0
    bold, middle = next(each.value for each in own if each.is_bold), median(each.value for each in own)
    shown = _shown_by(columns[:_MOST_KIN])
    return _shown_by(kin) or (shown if (bold - middle) * shown >= 0 else 0)


def _signs(table: PrintedTable, coverage: Coverage) -> tuple[dict[Entry, int], set[Entry]]:
    """The direction of each cell that competes, and the cells for which it may have been misread."""
    columns = [[each for each in series.entries.values() if _competes(each, table)] for series in table.measures]
    columns = [own for own in columns if len(own) > 1 and any(each.is_bold for each in own)]
    signs, misread = dict[Entry, int](), set[Entry]()
    for alike in grouped(columns, lambda own: own[0].result and own[0].result.metric_id):
        for own in alike:
            kin = [each for each in alike[:_MOST_KIN] if each is not own]
            sign = _sign_of(own) or _sign_shown(own, kin, columns)
            if not sign:
                coverage.skipped("bold cell", _NO_DIRECTION, next(each.place for each in own if each.is_bold))
                continue
            signs |= dict.fromkeys(own, sign)
            misread.update(own if _sign_of(own) and _is_misread(own, kin, table) else ())
    return signs, misread


def _stand_aside(plain: Scheme, table: PrintedTable) -> set[Series]:
    """Methods that never are bold and mostly beat the bold are shown for reference, as larger models are."""
    wins, tries = Counter[Series](), Counter[Series]()
    for contest in plain.held:
        for each in contest.entries:
            tries[table.method_of(each)] += 1
            wins[table.method_of(each)] += contest.beats(each, contest.bold[0])
    with_bold = {table.method_of(each) for contest in plain.contests for each in contest.bold}
    aside = {each for each in wins.keys() - with_bold if wins[each] >= max(_LEAST_OF_A_PATTERN, tries[each] / 2)}
    # So is the rest of their block, unless it has bold of its own.
    blocks = {each.block for each in aside} - {each.block for each in with_bold}
    return aside | {
        each for each in tries if each.block in blocks and each.block != min(other.block for other in tries)
    }


def _has_bold(series: Series) -> bool:
    return any(each.is_bold for each in series.entries.values())


def _is_outside(fault: Fault, table: PrintedTable) -> bool:
    """A rival that is never bold has a mark, a heading of its own, or a small block without bold."""
    own, rival = map(table.method_of, fault)
    if _has_bold(rival) or (fault[1].result and is_own(fault[1].result)):
        return False
    block = [each for each in table.methods if each.block == rival.block]
    is_apart = own.block != rival.block and len(block) * 2 < len(table.methods) and not any(map(_has_bold, block))
    is_headed = table.methods is table.columns and (len(rival.labels) > 1 or not any(map(str.isalpha, rival.name)))
    return rival.is_marked > own.is_marked or is_apart or is_headed


def _is_incomparable(fault: Fault, store: StoredResults) -> bool:
    """Shots make it so, as does a footnote or another scale. A variant's number of layers does not."""
    bold, rival = fault
    assert bold.result
    assert rival.result
    low, high = sorted(abs(each.value) for each in fault)
    if rival.is_marked > bold.is_marked or bold.result.unit != rival.result.unit or high > low * _OTHER_SCALE:
        return True
    own, other = conditions(bold.result), conditions(rival.result)
    is_other = any(own[key] != other[key] for key in own.keys() & other.keys() & listed("decisive setting"))
    return is_other and store.incomparable(bold.result, rival.result)


def _faults(scheme: Scheme, table: PrintedTable, store: StoredResults) -> list[Fault]:
    """None where the bold is mostly not the best, and so means something else."""
    beaten = sum(bool(each.beaten) for each in scheme.held)
    sound = len(scheme.held) - beaten
    if beaten > max(1, sound / 2) or scheme.cost - beaten > sound * _UNEXPLAINED:
        return []
    found = (each.fault for each in scheme.held if each.fault)
    return [each for each in found if not (_is_outside(each, table) or _is_incomparable(each, store))]


def _wrong_best(table: PrintedTable, store: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    as_read, misread = _signs(table, coverage)
    signs = {each: sign for each, sign in as_read.items() if each not in misread}
    coverage.checked("bold cell", sum(each.is_bold for each in signs))
    plain = by_measure(table, signs)
    if not any(each.fault for each in plain.held):
        return
    if misread and not any(each.fault for each in likeliest_scheme(table, as_read).held):
        return
    aside = _stand_aside(plain, table)
    signs = {each: sign for each, sign in signs.items() if table.method_of(each) not in aside}
    scheme = likeliest_scheme(table, signs)
    if faults := _faults(scheme, table, store):
        proven = [each for each in faults if _is_proven(each, table, scheme)]
        faults = list(dict.fromkeys((*proven, *faults)))
        told = some((_told(each, table, signs[each[0]]) for each in faults), "; ", _CASES_NAMED)
        yield flag_on("wrong_best", f"{told}.", [each for fault in faults for each in fault], is_proven=bool(proven))


def _says_best(table: PrintedTable) -> bool:
    return says("bold", table.caption) and says("best", table.caption) and not says("bold among some", table.caption)


def _is_proven(fault: Fault, table: PrintedTable, scheme: Scheme) -> bool:
    """The rest of the table keeps the rule, and the rival is bold elsewhere or the caption says it would be."""
    own, rival = map(table.method_of, fault)
    contest = next(each for each in scheme.held if each.fault == fault)
    broken = sum(bool(each.beaten) for each in scheme.held)
    is_the_rule = len(scheme.held) - broken >= broken * _LEAST_OF_A_PROOF and len(contest.bold) == 1
    may_be_reversed = len(contest.entries) > _LEAST_OF_A_PATTERN and _extreme(contest.entries) == -contest.sign
    is_promised = _says_best(table) and own.block == rival.block and scheme.is_printed
    return is_the_rule and not may_be_reversed and bool(_sign_of(fault)) and (_has_bold(rival) or is_promised)


def _told(fault: Fault, table: PrintedTable, sign: int) -> str:
    bold, best = fault
    own, rival = (table.method_of(each).name or "another row" for each in fault)
    heading = f" for {name}" if (name := table.measure_of(bold).name) else ""
    return (
        f"{own} is bold with {bold.text}{heading}, but {rival} has {best.text} ({best.place}), "
        f"and {'higher' if sign > 0 else 'lower'} is better"
    )


def wrong_bests(draft: Draft, store: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    for table in tables_of(draft):
        if not (says("bold", table.caption) and not says("best", table.caption)):
            yield from _wrong_best(table, store, coverage)
