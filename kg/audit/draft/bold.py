"""`wrong_best`: a bold cell that a plain one beats."""

import re
from collections import Counter
from collections.abc import Iterator

from kg.ask.results import Result
from kg.audit.coverage import Coverage
from kg.audit.draft.contests import Contest, Fault, Scheme, Signs, by_measure, is_own, likeliest_scheme
from kg.audit.draft.directions import directions, extreme, sign_of
from kg.audit.draft.reading import Draft
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, some
from kg.audit.grid import conditions
from kg.audit.numbers import on_scale_of
from kg.audit.printed import Entry, PrintedTable, Series, flag_on
from kg.audit.word_lists import is_only, listed, says
from kg.extract.tables.values import values_in

_LEAST_OF_A_PATTERN = 2
_LEAST_OF_A_PROOF = 3
_CASES_NAMED = 3
_CLEAR = 4
_OTHER_SCALE = 12
_UNEXPLAINED = 0.5
_GREY = re.compile(r"(?i)(?<!cell)(?<!row)color[{:= \"]{1,2}[a-z]{0,5}gr[ae]y")
_NO_DIRECTION = "the direction is not known; an arrow in the heading or --direction supplies it"
_EMPHASIS = "bold seems to mark something other than the best; a caption that says the best is in bold has it checked"
_EXPLAINED = "the caption does not keep its bold for the best"
_OUTSIDE = "a better number is not bold, but may be outside the comparison"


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
    is_reference = says("reference row", " ".join((*method.groups, method.name))) or method.is_no_rival
    is_summary = is_only("summary", method.name.partition(" ")[0])
    return bool(entry.result and competes(entry.result)) and not (is_aside or is_grey or is_reference or is_summary)


def _stand_aside(plain: Scheme, table: PrintedTable) -> set[Series]:
    """Methods that never are bold and mostly beat the bold are shown for reference, as larger models are."""
    wins, tries = Counter[Series](), Counter[Series]()
    for contest in plain.held:
        for each in contest.entries:
            tries[table.method_of(each)] += 1
            wins[table.method_of(each)] += contest.beats(each, contest.bold[0])
    with_bold = {table.method_of(each) for contest in plain.contests for each in contest.bold}
    aside = {each for each in wins.keys() - with_bold if wins[each] >= max(_LEAST_OF_A_PATTERN, tries[each] / 2)}
    # Not beside the one bold method, where the caption says that the best is bold.
    if _says_best(table) and len(with_bold) == 1:
        aside = {each for each in aside if each.block not in {own.block for own in with_bold}}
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
    if _has_bold(rival):
        return False
    block = [each for each in table.methods if each.block == rival.block]
    is_apart = own.block != rival.block and len(block) * 2 < len(table.methods) and not any(map(_has_bold, block))
    is_headed = table.methods is table.columns and (len(rival.labels) > 1 or not any(map(str.isalpha, rival.name)))
    is_other = rival.is_marked > own.is_marked or is_apart or _says_best_of_some(table)
    is_other |= table.caption_says("incomparable", rival)
    return is_headed or (is_other and not (fault[1].result and is_own(fault[1].result)))


def _leads_its_block(fault: Fault, contest: Contest, table: PrintedTable) -> bool:
    """In a table that has other columns with bold in both blocks."""
    own, rival = (table.method_of(each).block for each in fault)
    near = [each for each in contest.entries if table.method_of(each).block == own]
    blocks = (
        {table.method_of(each).block for each in series.entries.values() if each.is_bold} for series in table.measures
    )
    is_best = len(near) > 1 and not any(contest.beats(each, fault[0]) for each in near)
    return is_best and sum(each >= {own, rival} for each in blocks) >= _LEAST_OF_A_PATTERN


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


def _marks_places(table: PrintedTable) -> bool:
    """Bold is on a diagonal, or only on whole rows: several, as chosen settings are, or with their names."""
    bold = [each for each in table.entries if each.is_bold]
    rows = {table.method_of(each) for each in bold}
    is_diagonal = all(each.row.labels[-1:] == each.column.labels[-1:] for each in bold)
    are_whole = all(len(own.entries) > 1 and all(each.is_bold for each in own.entries.values()) for own in rows)
    are_own = all(each.result and is_own(each.result) for each in bold)
    is_stressed = are_whole and all(each.has_bold_label for each in rows)
    return is_stressed or (len(rows) > 1 and (is_diagonal or (are_whole and not are_own)))


def _marks_the_best(scheme: Scheme, table: PrintedTable) -> bool:
    """The caption or the other bold must show it. Where there is little of that, nothing may speak against it."""
    beaten = sum(bool(each.beaten) for each in scheme.held)
    sound = len(scheme.held) - beaten
    if not scheme.is_printed:
        return beaten <= 1 and sound >= beaten * _LEAST_OF_A_PROOF and scheme.cost - beaten <= sound * _UNEXPLAINED
    is_the_rule = beaten <= max(1, sound / 2) and scheme.cost - beaten <= sound * _UNEXPLAINED
    if _says_best(table):
        return is_the_rule or (beaten == scheme.cost and all(map(_is_surely_directed, scheme.held)))
    if not is_the_rule or _marks_places(table):
        return False
    rows = {table.method_of(each) for contest in scheme.held for each in contest.bold}
    is_stressed = len(rows) == 1 and rows.pop().has_bold_label
    is_sparse = not all(
        _has_bold(each) for each in table.measures if any(_competes(own, table) for own in each.entries.values())
    )
    is_summed_up = all(says("summary", each.name) for each in table.measures if _has_bold(each))
    return sound >= _LEAST_OF_A_PATTERN or not (is_stressed or (is_sparse and not is_summed_up))


def _may_be_reversed(contest: Contest) -> bool:
    """Bold on the very worst may as well show that the direction was misread."""
    return len(contest.entries) > _LEAST_OF_A_PATTERN and extreme(contest.entries) == -contest.sign


def _is_surely_directed(contest: Contest) -> bool:
    result = contest.entries[0].result
    if not (result and sign_of(contest.entries)):
        return extreme(contest.entries) != -contest.sign
    return result.direction_basis != "inferred" or not _may_be_reversed(contest)


def _faults(scheme: Scheme, table: PrintedTable, store: StoredResults) -> Iterator[Fault]:
    for contest in scheme.held:
        if not (fault := contest.fault) or not any(table.method_of(each).name for each in fault):
            continue
        is_excused = _is_outside(fault, table) or _leads_its_block(fault, contest, table)
        if _is_surely_directed(contest) and not (is_excused or _is_incomparable(fault, store)):
            yield fault


def _unbeaten(scheme: Scheme) -> set[Entry]:
    return {each for contest in scheme.contests for each in contest.bold} - {
        each for contest in scheme.held for each in contest.beaten
    }


def _scheme_of(table: PrintedTable, signs: Signs) -> Scheme:
    """Bold that keeps to one method shows no groups that the table does not print."""
    scheme = likeliest_scheme(table, signs)
    is_shown = scheme.is_printed or sum(map(_has_bold, table.methods)) > 1
    return scheme if is_shown or not _says_best(table) else by_measure(table, signs)


def _judged(table: PrintedTable, store: StoredResults) -> tuple[Flag | None, dict[Entry, str]]:
    """The finding, and for each bold cell that competes why it was not checked: nothing if it was."""
    columns = [[each for each in series.entries.values() if _competes(each, table)] for series in table.measures]
    bold = [each for own in columns if len(own) > 1 for each in own if each.is_bold]
    if says("bold", table.caption) and (says("bold for more", table.caption) or not says("best", table.caption)):
        return None, dict.fromkeys(bold, _EXPLAINED)
    as_read, misread = directions(columns, table)
    signs = {each: sign for each, sign in as_read.items() if each not in misread}
    plain, undirected = by_measure(table, signs), {each: _NO_DIRECTION for each in bold if each not in signs}
    best, found = _unbeaten(plain), None
    if any(each.beaten for each in plain.held):
        aside = _stand_aside(plain, table)
        scheme = _scheme_of(table, {each: sign for each, sign in signs.items() if table.method_of(each) not in aside})
        if not scheme.held or (any(each.fault for each in scheme.held) and not _marks_the_best(scheme, table)):
            return None, dict.fromkeys(bold, _OUTSIDE if _says_best(table) else _EMPHASIS) | undirected
        if not aside and sum(map(_has_bold, table.methods)) > 1:
            best |= _unbeaten(scheme)
        # Where the best of each column is bold, more bold needs clear blocks to be wrong.
        is_clear = any(each.fault for each in plain.held) or (
            scheme.is_printed and scheme.cost * _CLEAR <= len(scheme.held)
        )
        faults = list(_faults(scheme, table, store)) if is_clear else []
        if faults and (not misread or any(each.fault for each in likeliest_scheme(table, as_read).held)):
            found = _flag(faults, table, scheme, signs)
            best.update(each for each, _ in faults)
    return found, {each: "" if each in best else _OUTSIDE for each in bold} | undirected


def _flag(faults: list[Fault], table: PrintedTable, scheme: Scheme, signs: Signs) -> Flag:
    proven = [each for each in faults if _is_proven(each, table, scheme)]
    faults = list(dict.fromkeys((*proven, *faults)))
    told = some((_told(each, table, signs[each[0]]) for each in faults), "; ", _CASES_NAMED)
    return flag_on("wrong_best", f"{told}.", [each for fault in faults for each in fault], is_proven=bool(proven))


def _says_best_of_some(table: PrintedTable) -> bool:
    return says("bold", table.caption) and says("bold among some", table.caption)


def _says_best(table: PrintedTable) -> bool:
    return says("bold", table.caption) and says("best", table.caption) and not says("bold among some", table.caption)


def _is_proven(fault: Fault, table: PrintedTable, scheme: Scheme) -> bool:
    """The rest of the table keeps the rule, and the rival is bold elsewhere or the caption says it would be."""
    own, rival = map(table.method_of, fault)
    contest = next(each for each in scheme.held if each.fault == fault)
    broken = sum(bool(each.beaten) for each in scheme.held)
    is_the_rule = len(scheme.held) - broken >= broken * _LEAST_OF_A_PROOF and len(contest.bold) == 1
    is_promised = _says_best(table) and own.block == rival.block
    is_sure = scheme.is_printed and bool(sign_of(fault)) and not _may_be_reversed(contest)
    return is_the_rule and is_sure and (_has_bold(rival) or is_promised)


def _told(fault: Fault, table: PrintedTable, sign: int) -> str:
    bold, best = fault
    own, rival = (table.method_of(each).name or "another row" for each in fault)
    heading = f" for {name}" if (name := table.measure_of(bold).name) else ""
    return (
        f"{own} is bold with {bold.text}{heading}, but {rival} has {best.text} ({best.place}), "
        f"and {'higher' if sign > 0 else 'lower'} is better"
    )


def wrong_bests(draft: Draft, store: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    for table in draft.printed:
        found, reasons = _judged(table, store)
        for entry, why in reasons.items():
            if why:
                coverage.skipped("bold cell", why, entry.place)
            else:
                coverage.checked("bold cell")
        if found:
            yield found
