"""`impossible_order`: top-1 above top-5, and its kin."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize

from kg.ask.formatting import counted
from kg.ask.listing import grouped
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag, some
from kg.audit.printed import Entry, PrintedTable, Series, flag_on
from kg.audit.word_lists import listed, says
from kg.extract.tables.words import words_in

_NUMBER = re.compile(r"[0-9]{0,6}\.[0-9]{1,6}|[0-9]{1,6}")
_DEPTH_THRESHOLD = re.compile(r"(?:δ[123]? ?<? ?)?1\.25 ?\^?([123])?(?![0-9])|δ[ _]?([123])(?![0-9.])")
_OPEN = re.compile(r"(?:@ ?|(?<=top)[- ]?|(?<=rank)[- ]?)[kn]\b")
_TOP_SHARE = re.compile(r"top[- ]?[0-9]{1,3}%")
_LONGEST_LABEL = 120
_CASES_NAMED = 3
_LEAST_OF_A_PATTERN = 3
_USUAL_THRESHOLDS = {25, 50, 70, 75, 90, 95}
_ORDERS = {1, 2, 3, 4}
_USUAL_CUT_OFFS = {5, 10}


@dataclass(frozen=True, slots=True)
class _Order:
    rises: bool | None
    """None where there is an order, and the table must show which."""
    is_strict: bool = True
    """It follows from the metric's definition, and not only from experience."""


@dataclass(frozen=True, slots=True)
class _Rule:
    first: Series
    second: Series
    order: _Order


def _label(series: Series) -> str:
    text = normalize("NFKC", " | ".join((*series.groups, *series.labels))).casefold()[-_LONGEST_LABEL:]
    return _DEPTH_THRESHOLD.sub(lambda found: f"delta {found[1] or found[2] or 1}", text)


def _stem(before: str) -> str:
    """The word that a number belongs to, which may stand a heading higher: "Recall@K" over "5"."""
    words = [each for each in words_in(_OPEN.sub(" ", before)) if each not in ("k", "n", "at") and each.isalpha()]
    return "top" if "top" in words[-2:] and _OPEN.search(before) else "".join(words[-1:])


def _families(side: Sequence[Series]) -> Iterator[tuple[str, list[tuple[float, Series]]]]:
    """Series whose labels differ in one number, with the text before it. Labels that recur pair off in turn."""
    found: dict[tuple[str, str, int], dict[float, list[Series]]] = defaultdict(lambda: defaultdict(list))
    for series in side:
        label = _label(series)
        for number in _NUMBER.finditer(_TOP_SHARE.sub(lambda found: " " * len(found[0]), label)):
            after = " ".join(each for each in words_in(label[number.end() :]) if each not in listed("bare heading"))
            found[label[: number.start()], after, series.block][float(number[0])].append(series)
    for (before, *_), by_step in found.items():
        for own in grouped(sorted(by_step.items()), lambda each: len(each[1])):
            turns = zip(*([(step, each) for each in alike] for step, alike in own), strict=True)
            yield from ((before, list(turn)) for turn in turns if len(turn) > 1)


def _is_error(series: Series, caption: str) -> bool | None:
    """None where nothing says whether its "top-1" counts hits or misses."""
    if says("error", series.name) or "↓" in series.name:
        return True
    if says("hits", series.name) or "↑" in series.name:
        return False
    said = says("error", caption), says("hits", caption)
    return said[0] if said[0] != said[1] else None


def _is_method(series: Series) -> bool:
    """As "top-5 sampling" and "Prune-S@90" are."""
    methods = (each.result.written.method for each in series.entries.values() if each.result)
    return any("top" in words_in(name) or ("@" in name and "@" in series.name) for name in methods)


def _order_of(before: str, steps: Sequence[float], first: Series, caption: str) -> _Order | None:
    """How a metric moves as the number in its name grows. None for a number that is no cut-off or threshold."""
    stem = _stem(before)
    has_sign = "@" in before.rpartition(stem or " ")[2]
    are_counts = all(step.is_integer() and step for step in steps)
    are_percentages = set(steps) <= _USUAL_THRESHOLDS
    if stem in listed("falls with its order") or (stem == "r" and not has_sign and steps == [1, 2]):
        # "R-1" and "R-2" may be ranks as well as ROUGE.
        return _Order(None if stem == "r" else False, is_strict=False) if set(steps) <= _ORDERS else None
    if stem in listed("falls with its threshold") and (are_percentages or max(steps) < 1) and "<" not in before:
        return _Order(False if are_percentages or stem.endswith("iou") else None)
    if stem in ("top", "rank") and are_counts:
        is_error = _is_error(first, caption) if stem == "top" else False
        is_a_rate = not (says("no count of hits", first.name) or _is_method(first))
        return _Order(None if is_error is None else not is_error, is_strict=steps[0] == 1) if is_a_rate else None
    # "H1" and "H3" may be two models.
    are_cut_offs = steps[0] == 1 and (stem == "delta" or not _USUAL_CUT_OFFS.isdisjoint(steps))
    if (
        stem in listed("rises with its cut-off")
        and not _is_method(first)
        and (has_sign or (stem in listed("cut-off without a sign") and are_cut_offs))
    ):
        # "Acc@25" and "Acc@0.5" have thresholds, which work either way.
        return (
            _Order(True, is_strict=has_sign or steps[1] != steps[0] + 1 or stem == "delta")
            if are_counts and steps[0] < min(_USUAL_THRESHOLDS)
            else _Order(None, is_strict=False)
        )
    return None


def _rules(side: Sequence[Series], caption: str) -> Iterator[_Rule]:
    for before, family in _families(side):
        if order := _order_of(before, [step for step, _ in family], family[0][1], caption):
            yield from (_Rule(a, b, order) for (_, a), (_, b) in pairwise(family))
    yield from _bounds(side)


def _bounds(side: Sequence[Series]) -> Iterator[_Rule]:
    """Metrics of two names of which one bounds the other: MRR is at least Hits@1."""
    named: dict[tuple[tuple[str, ...], str], list[Series]] = defaultdict(list)
    for series in side:
        named[(*series.groups, *series.labels[:-1]), " ".join(words_in("".join(series.labels[-1:])))].append(series)
    for pair in sorted(listed("at most")):
        low, high = pair.split(" < ")
        for (above, name), own in named.items():
            if name == low and len(others := named.get((above, high), [])) == len(own):
                rules = (_Rule(a, b, _Order(None)) for a, b in zip(own, others, strict=True))
                # Where most rows break the bound, the cells hold something else, such as gains.
                yield from (each for each in rules if sum(1 if a.value < b.value else -1 for a, b in _pairs(each)) > 0)


def _is_a_gain(series: Series) -> bool:
    name = _label(series).rpartition(" | ")[2]
    return says("no score", name) or says("against another", name)


def _pairs(rule: _Rule) -> list[tuple[Entry, Entry]]:
    """Gains and other numbers that are no results keep no order."""
    pairs = [(a, b) for at, a in rule.first.entries.items() if (b := rule.second.entries.get(at))]
    is_read = any(a.result and b.result for a, b in pairs)
    return [
        (a, b)
        for a, b in pairs
        if min(a.value, b.value) > 0
        and ((a.result and b.result) or not is_read)
        and not any(_is_a_gain(each) for each in (a.row, a.column))
        and not (a.cell and a.cell.text.strip().startswith(("+", "(", "±")))
    ]


@dataclass(frozen=True, slots=True)
class _Fault:
    larger: Entry
    smaller: Entry
    is_across: bool
    is_proven: bool
    is_everywhere: bool

    def __str__(self) -> str:
        a, b = self.larger, self.smaller
        owner, first, second = (a.row, a.column, b.column) if self.is_across else (a.column, a.row, b.row)
        return f"{owner.name or 'a row'} has {a.text} for {first.name} but {b.text} for {second.name}"


def _are_too_high_for_errors(rule: _Rule, pairs: Sequence[tuple[Entry, Entry]]) -> bool:
    """A top-5 that is above one half in every row counts hits."""
    is_top = rule.order.is_strict and rule.order.rises is not False and "top" in _label(rule.first)
    return is_top and all(b.value > (0.5 if a.value <= 1 else 50) for a, b in pairs)


def _faults(
    rule: _Rule, pairs: Sequence[tuple[Entry, Entry]], table: PrintedTable, coverage: Coverage
) -> Iterator[_Fault]:
    order = rule.order
    up = [(b, a) for a, b in pairs if b.value - a.value > max(a.step, b.step) * 0.9]
    down = [(a, b) for a, b in pairs if a.value - b.value > max(a.step, b.step) * 0.9]
    are_hits = not up and _are_too_high_for_errors(rule, pairs)
    rises = are_hits or (len(up) > len(down) if order.rises is None else order.rises)
    kept, broken = (up, down) if rises else (down, up)
    is_exception = len(kept) >= max(_LEAST_OF_A_PATTERN, len(broken) * _LEAST_OF_A_PATTERN)
    # Papers give "Acc@k" meanings of their own.
    is_loose = "@" in rule.first.name and _stem(rule.first.name.rpartition("@")[0]) in listed("loosely defined")
    if order.rises is None or not order.is_strict:
        is_told = is_exception or (order.is_strict and len(kept) > len(broken) == 1)
    elif kept or is_loose:
        is_told = len(kept) >= len(broken)
    else:
        # A caption may call errors "accuracy" loosely, so only the headings can be held against every row.
        is_told = _is_error(rule.first, "") is not None or "@" in rule.first.name or bool(says("error", table.caption))
    # Several rows against the rest may hold another quantity, and pass@1 is often decoded in another way than pass@k.
    is_open = is_loose or (kept and len(broken) > 1) or "pass" in words_in(rule.first.name)
    is_proven = order.is_strict and (is_exception or order.rises is not None) and not is_open
    if broken and not (is_told or are_hits):
        coverage.skipped("order", "the labels and the rows do not show which way it goes", broken[0][0].place)
        return
    coverage.checked("ordered pair", len(pairs))
    for larger, smaller in broken:
        yield _Fault(larger, smaller, larger.row is smaller.row, is_proven, not kept and len(broken) > 1)


def impossible_orders(table: PrintedTable, coverage: Coverage) -> Iterator[Flag]:
    faults: list[_Fault] = []
    for side in table.sides:
        for rule in _rules(side, table.caption):
            faults += _faults(rule, _pairs(rule), table, coverage)
    if faults:
        faults.sort(key=lambda each: not each.is_proven)
        told = some(map(str, faults), "; ", _CASES_NAMED)
        cause = (
            f"That is so in all {counted(len(faults), 'case')}: the headings may be swapped."
            if all(each.is_everywhere for each in faults)
            else f"The first {'cannot' if faults[0].is_proven else 'should not'} be the larger."
        )
        entries = [entry for each in faults for entry in (each.larger, each.smaller)]
        yield flag_on(
            "impossible_order", f"{told[0].upper()}{told[1:]}. {cause}", entries, is_proven=faults[0].is_proven
        )
