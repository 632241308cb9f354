"""`wrong_gain`: a printed gain that its table does not give, by the rule that the other gains follow."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from kg.ask.formatting import counted
from kg.audit.arithmetic.comparisons import DIFFERENCE, LIKELY, RATIO, Comparison, Comparisons, Gain, Pick, Rule
from kg.audit.arithmetic.faults import Fault, flags, like
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag
from kg.audit.printed import PrintedTable
from kg.audit.word_lists import says

_MOST_GAINS = 200
# Evidence is the logarithm of the odds against a coincidence.
_NEEDED = math.log(15)
_SURE = math.log(10_000)
_PAIR, _FEW = 2, 3
# Where few gains bear a rule out, one that is more than this many times off is likelier to be something else.
_WILD = 4
# Near 100 a difference and a relative change look alike. Without a percent sign the first is this much likelier.
_PLAIN = math.log(20)

Fitting = Mapping[Gain, Mapping[Rule, Comparison]]


@dataclass(frozen=True, slots=True)
class _Learnt:
    rule: Rule
    evidence: float
    fits: int
    close: Sequence[Gain]
    misses: Sequence[Gain]


def _learn(group: Sequence[Gain], fitting: Fitting) -> _Learnt | None:
    """The rule that gives most of the group's gains, if it gives too many for chance."""
    fits, evidence = Counter[Rule](), dict[Rule, float]()
    # A ratio of 1 names the reference.
    named = {(Pick.FIXED, each.row) for each in group if each.entry.value == 1}
    has_percent = any("%" in each.entry.written for each in group)
    for gain in group:
        for rule, each in fitting[gain].items():
            fits[rule] += each.miss <= 1
            cost = rule.way.rarity + math.log(each.choices) + (sum(rule.step) < -1)
            cost = -1 if rule.way is RATIO and rule.compares_rows and rule.reference in named else cost
            evidence[rule] = evidence.get(rule, -cost) + max(0, each.evidence - each.miss / 2)
    likely = (rule for rule in evidence if evidence[rule] >= _NEEDED)
    best = max(likely, key=lambda rule: evidence[rule] - _PLAIN * (bool(rule.way.unit) > has_percent), default=None)
    if best is None:
        return None
    # The reference's own ratio is 1.
    misses = [each for each in group if best not in fitting[each] and (best.way, each.entry.value) != (RATIO, 1)]
    close = [each for each in group if best in fitting[each]]
    return (
        _Learnt(best, evidence[best], fits[best], close, misses) if fits[best] >= max(1, 3 * len(misses) - 2) else None
    )


def _cell(table: Comparisons, gain: Gain, found: Comparison) -> str:
    printed = f"{found.own.written} ({gain.entry.written})" if gain.is_beside else gain.entry.written
    return f"{table.rows[gain.row].called} has {printed} under {table.columns[gain.column].called}"


def _measure(gain: Gain, rule: Rule) -> int:
    return gain.column if rule.compares_rows else gain.row


def _is_wild(found: Comparison) -> bool:
    small, large = sorted((abs(found.right), abs(found.gain.value)))
    return large > small * _WILD


def _fault(
    table: Comparisons, gain: Gain, rule: Rule, found: Comparison, support: str, *, is_proven: bool = False
) -> Fault:
    cell, right = _cell(table, gain, found), like(abs(found.right), gain.entry, finer=False) + rule.way.unit
    pair = f"{found.own.written} and {found.reference.written} ({found.name})"
    message, slip = f"{cell}, but the {rule.way.name} between {pair} is {right}.", found.miss * found.tolerance
    return Fault(gain.entry, [found.own, found.reference], message, support, f"{cell} for {right}", is_proven, slip)


def _wrong_size(table: Comparisons, gain: Gain, learnt: _Learnt, fitting: Fitting) -> Iterator[Fault]:
    """A gain over another likely reference is no fault, and nor is a mean of relative gains."""
    rule, found = learnt.rule, table.by(learnt.rule, gain)
    is_summary = says("summary", f"{table.rows[gain.row].called} {table.columns[gain.column].called}")
    if not found or (is_summary and rule.way.unit and not gain.is_beside):
        return
    alike = {other: each for other, each in fitting[gain].items() if other[:2] == rule[:2]}
    references = [other.reference for other, each in alike.items() if each.is_exact and other.way.name == rule.way.name]
    is_rule = learnt.evidence >= _SURE and learnt.fits >= _FEW * len(learnt.misses)
    is_next = not {(Pick.STEP, -1), (Pick.STEP, 1)}.isdisjoint(references)
    if is_next or any(pick is Pick.LAST or (pick in LIKELY and not is_rule) for pick, _ in references):
        return
    # One column may give points and the next percent.
    ways = [other for other, each in alike.items() if each.is_exact and other.reference == rule.reference]
    peers = [each for each in fitting if each != gain and _measure(each, rule) == _measure(gain, rule)]
    if any(other in fitting[each] for other in ways for each in peers):
        return
    # Where the next gain is the right one for the same pair, this one measures something else.
    beside = (each for each in peers if abs(each.row - gain.row) + abs(each.column - gain.column) == 1)
    if any((twin.right, twin.own) == (found.right, found.own) for each in beside for twin in fitting[each].values()):
        return
    if (_is_wild(found) and (alike or not is_rule)) or (learnt.fits < _FEW and rule.way.rarity > 1):
        return
    support = f"That formula gives {counted(learnt.fits, 'other gain')}."
    may_differ = references or ways or gain.entry.is_aside or (rule.way.unit and _is_wild(found))
    yield _fault(table, gain, rule, found, support, is_proven=is_rule and not may_differ)


def _taken_at_its_word(table: Comparisons, gain: Gain) -> Iterator[Fault]:
    """A lone gain, which no other can bear out, and which no two numbers near it give."""
    if (gain.entry.is_signed or gain.entry.decimals or "%" in gain.entry.written) and (likely := table.likely(gain)):
        rule, found = min(likely, key=lambda pair: abs(abs(pair[1].right) - abs(gain.entry.value)))
        if not _is_wild(found) and min(found.own.value, found.reference.value) > 0:
            yield _fault(table, gain, rule, found, "If it is over another number, say so in the caption.")


def _wrong_sign(table: Comparisons, learnt: _Learnt, fitting: Fitting) -> Iterator[Fault]:
    """The one gain that is signed against the rest, though it measures the same as one of them."""
    signed = {gain: each for gain in learnt.close if (each := fitting[gain][learnt.rule]).evidence > 1}
    sides = (
        [gain for gain, each in signed.items() if (each.right * gain.entry.value > 0) is side] for side in (True, False)
    )
    odd, rest = sorted(sides, key=len)
    is_alone = (
        len(odd) == 1
        and len(rest) >= _FEW
        and _measure(odd[0], learnt.rule) in (_measure(each, learnt.rule) for each in rest)
    )
    has_signs = all(each.is_beside or set(each.entry.written).isdisjoint("↑↓▲▼") for each in signed)
    if is_alone and has_signs and odd[0].entry.is_signed and learnt.rule.way is DIFFERENCE:
        cell = _cell(table, odd[0], found := signed[odd[0]])
        side = "above" if found.own.value > found.reference.value else "below"
        yield Fault(
            odd[0].entry,
            [found.own, found.reference],
            f"{cell}, but {found.own.written} is {side} {found.reference.written} ({found.name}).",
            "The other gains are signed the other way.",
            f"{cell} with the wrong sign",
        )


def wrong_gains(printed: PrintedTable, coverage: Coverage) -> Iterator[Flag]:
    """A rule may hold for the whole table, or for one row or column. A gain of 0 marks the reference."""
    table = Comparisons(printed)
    fitting = {gain: table.fitting(gain) for gain in islice(table.gains(), _MOST_GAINS) if gain.entry.value}
    groups: dict[Hashable, list[Gain]] = defaultdict(list)
    for gain in fitting:
        for key in ("all", ("row", gain.row), ("column", gain.column)):
            groups[key].append(gain)
    rules = sorted(filter(None, (_learn(each, fitting) for each in groups.values())), key=lambda each: -each.evidence)
    seen = {gain for learnt in rules if learnt.fits > 1 for gain in learnt.close}
    ratios = [gain for learnt in rules if learnt.rule.way is RATIO for gain in learnt.close]
    ratios += [gain for gain in fitting if ratios and gain.entry.value == 1]
    if len(seen.union(ratios)) * 2 < len(fitting) > _PAIR:
        # Among many gains that follow from nothing in the table, a few fit by chance.
        rules = [each for each in rules if each.evidence >= _SURE]
    faults = list(_wrong_sign(table, rules[0], fitting)) if rules else []
    for learnt in rules:
        faults += (
            each for gain in learnt.misses if gain not in seen for each in _wrong_size(table, gain, learnt, fitting)
        )
        seen.update(learnt.close, learnt.misses)
    if len(fitting) == 1 and not any(fitting.values()):
        faults += _taken_at_its_word(table, *fitting)
    # A gain or two show no rule, but some two numbers may give each.
    seen.update(gain for gain in fitting if (len(fitting) <= _PAIR and fitting[gain]) or (faults and len(fitting) == 1))
    coverage.checked("printed gain", len(seen))
    for gain in (each for each in fitting if each not in seen):
        coverage.skipped("printed gain", "the table does not show which numbers are compared", gain.entry.place)
    for gain in islice(table.gains(), _MOST_GAINS, None):
        coverage.skipped("printed gain", f"only a table's first {_MOST_GAINS} are", gain.entry.place)
    return flags("wrong_gain", faults)
