"""The formulas that a series might follow, each with the evidence that it needs."""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, combinations, zip_longest

from kg.audit.arithmetic.formulas import Formula, Need, Operation
from kg.audit.printed import Sheet
from kg.audit.word_lists import is_only, listed, says
from kg.extract.tables.words import unbracketed, words_in

Parts = tuple[int, ...]


# Little where the labels name the formula, and much where nothing says that the series is a summary.
NAMED = Need(0, 1, 1 / 2)
_HINTED = Need(math.log(30), 2, 2 / 3)
_UNSAID = Need(math.log(1000), 2, 4 / 5)
_BESIDE = Need(math.log(1000), 3, 4 / 5)
_SEARCHED = Need(math.log(100), 4, 3 / 4, is_guess=True)
_WHOLE = Need(math.log(1000), 3, 4 / 5, is_guess=True)
_UNNAMED = Need(math.log(100_000), 5, 4 / 5, is_guess=True)
_MOST_COMBINED = 12
_MOST_SEARCHED = 40
_MOST_SUMMARIES = 60
_PROBES = 4
_MOST_FITTING = 100
_STRIDES = (2, 3, 4)
_REACH = 3
_PAIR = 2
_LEAST_USES = 3
_UNLIKE = 8
_COUNT = re.compile(r"(?:^|\((?:[nN] ?= ?)?)([0-9][0-9,]{0,9})(?:\)|$)")
_SETTING = re.compile(r"\b(?:\w ?=|[hH] ?@)")
_BETA = re.compile(r"\b[fF][ _-]?(0\.5|2)\b")


def _fitting(values: Sequence[float], goal: float, slack: float, *, any_subset: bool) -> Iterator[Sequence[int]]:
    """The runs or subsets that add up to the goal."""
    if any_subset:
        sums = [-goal]
        for value in values:
            sums += [each + value for each in sums]
        masks = (mask for mask, each in enumerate(sums) if abs(each) <= slack * mask.bit_count())
        return ([at for at in range(len(values)) if mask >> at & 1] for mask in masks)
    sums = [0, *accumulate(values)]
    ends = combinations(range(len(sums)), 2)
    return (range(at, end) for at, end in ends if abs(sums[end] - sums[at] - goal) <= slack * (end - at))


class Candidates:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.series = sheet, sheet.series
        uses = Counter(label for each in self.series for label in set(each.headings))
        # A heading over most columns, such as "Average accuracy", makes none of them a summary.
        self.telling = [
            [label for label in each.headings if label and uses[label] * 2 <= max(2, len(self.series))]
            for each in self.series
        ]
        self._words = Counter(word for label in uses for word in set(words_in(label)))
        self._pooled = Counter(
            words[:-1]
            for each in self.series
            for words in map(words_in, each.headings)
            if is_only("pooling", "".join(words[-1:]))
        )
        self.summaries = {at for at, labels in enumerate(self.telling) if any(map(self._names_a_summary, labels))}

    def _names_a_summary(self, label: str) -> bool:
        """As "Avg. accuracy", or "Mean R@5" beside other R@5. But not "Mean Teacher", nor "mean" beside "max"."""
        words = words_in(unbracketed(label))
        rest = [word for word in words if not (word.isdecimal() or is_only("summary", word) or is_only("sum", word))]
        own = [word for word in rest if self._words[word] < _LEAST_USES and not is_only("of a summary", word)]
        is_called = says("summary", " ".join(words)) or is_only("sum", "".join(words))
        is_pooling = self._pooled[words[:-1]] > (not words[:-1])
        # A row such as "Ours + mean" or "avg 850" is a method.
        is_method = not (is_only("summary", "".join(words[:1])) and rest) and any(
            word not in listed("of a summary") | listed("summary") | listed("sum") for word in words
        )
        return is_called and not (own or is_pooling or (is_method and self.sheet.is_turned))

    def says(self, role: str, at: int) -> bool:
        return any(says(role, label) for label in self.telling[at])

    def is_called(self, role: str, at: int) -> bool:
        return any(is_only(role, unbracketed(label)) for label in self.telling[at])

    def _own_words(self, at: int) -> set[str]:
        words = words_in(unbracketed(" ".join(self.series[at].headings)))
        return {word for word in words if word.isalpha()} - listed("of a summary") - listed("summary")

    def is_only_a_summary(self, at: int) -> bool:
        """As "Macro avg.", but not "Average fusion"."""
        return at in self.summaries and self._own_words(at) <= listed("sum")

    def _may_be_a_part(self, at: int, target: int) -> bool:
        """A classification report prints the accuracy over all classes in a short row between them and their mean."""
        entries = self.series[at].entries
        is_short = self.sheet.is_turned and len(entries) < len(self.series[target].entries)
        return bool(entries) and not (is_short and self.is_called("of all classes", at))

    def _families(self, target: int) -> list[list[int]]:
        """All series, and those that share a label or its words with the target, each with the target among them."""
        own, filled = self.series[target], [at for at in range(len(self.series)) if self._may_be_a_part(at, target)]
        every = [at for at in filled if self.series[at].holds_gains == own.holds_gains]
        every = [
            at for at in every if at == target or not (self.is_called("statistic", at) or self.says("quantile", at))
        ]
        found = [[at for at in every if label in self.series[at].headings] for label in own.headings if label]
        words = set(words_in(" ".join(self.telling[target]))) - listed("summary")
        found += [[at for at in every if words <= set(words_in(" ".join(self.series[at].headings)))], every]
        found += [filled]
        found += [[at for at in every if self.series[at].entries.keys() >= own.entries.keys()]]
        if not self.sheet.is_turned:
            found += [[at for at in every if self.series[at].has_decimals == own.has_decimals]]
            sizes = {at: self.series[at].size for at in every}
            found += [[at for at in every if sizes[at] <= own.size * _UNLIKE and own.size <= sizes[at] * _UNLIKE]]
        return [list(each) for each in dict.fromkeys(map(tuple, found)) if len(each) > 2]

    def _natural(self, target: int, family: Sequence[int]) -> Iterator[Parts]:
        """What a reader takes a summary to be of: its whole family, or the members up to the next summary or rule."""
        plain = [at for at in family if at not in self.summaries and at != target]
        stops = sorted({*family} - {*plain})
        stretch = bisect(stops, target)
        before = tuple(at for at in plain if bisect(stops, at) == stretch - 1)
        yield from (before, tuple(at for at in plain if bisect(stops, at) == stretch), tuple(plain))
        yield tuple(at for at in before if self.series[at].block == self.series[before[-1]].block)
        if target in (stops[0], stops[-1]) and not before:
            yield tuple(at for at in stops if at != target)

    def natural(self, target: int) -> list[Parts]:
        found = (parts for family in self._families(target) for parts in self._natural(target, family))
        return [parts for parts in dict.fromkeys(found) if len(parts) > 1]

    def _searched(self, target: int, pool: Sequence[int], operation: Operation, *, any_subset: bool) -> list[Parts]:
        """The sets that give the target in two of its fullest rows."""
        totals, seen = self.series[target].entries, Counter[Parts]()
        for at in sorted(totals, key=lambda at: -len(self.sheet.across[at].entries))[:_PROBES]:
            entries, total = self.sheet.across[at].entries, totals[at]
            present = [each for each in pool if each != target and each in entries]
            goal = total.value if operation is Operation.SUM else 0
            values = [entries[each].value - total.value + goal for each in present]
            slack = 2 * total.rounding if total.decimals or not goal else 0
            found = _fitting(values, goal, slack, any_subset=any_subset)
            seen.update(tuple(present[each] for each in parts) for parts in found if len(parts) > 1)
        fitting = [parts for parts, count in seen.most_common(_MOST_FITTING + 1) if count > 1]
        return fitting if len(fitting) <= _MOST_FITTING else []

    def _searches(self, target: int, operation: Operation, *, is_named: bool) -> Iterator[tuple[Parts, float]]:
        """With the logarithm of how many sets were tried."""
        pools = self._families(target)
        if is_named and pools:
            pools += [list(range(target % step, len(self.series), step)) for step in _STRIDES]
        for pool in (each for each in pools if len(each) <= _MOST_SEARCHED):
            if self.sheet.is_printed or len(pool) > _MOST_COMBINED + 1:
                runs = self._searched(target, pool, operation, any_subset=False)
                yield from ((parts, math.log(len(pool) + 1)) for parts in runs)
            if len(pool) <= _MOST_COMBINED + 1 and (is_named or not self.sheet.is_printed):
                subsets = self._searched(target, pool, operation, any_subset=True)
                yield from ((parts, len(pool) * math.log(2)) for parts in subsets)

    @cached_property
    def _weights(self) -> list[dict[int, float]]:
        """Counts that the table shows: in a series that crosses the parts, or in their labels."""
        crossing = [
            {at: entry.value for at, entry in each.entries.items() if entry.value > 0 and not entry.decimals}
            for each in self.sheet.across[:_MOST_SEARCHED]
        ]
        labelled = [
            {at: float(found[1].replace(",", "")) for at, label in enumerate(level) if (found := _COUNT.search(label))}
            for level in zip_longest(*(each.headings for each in self.series), fillvalue="")
        ]
        return [each for each in (*labelled, *crossing) if len(each) > 1 and all(each.values())][: 2 * _PROBES]

    def _nearest(self, role: str, target: int) -> int | None:
        """Of the series with that label, the one that has most words of the target's other labels."""

        def distance(at: int) -> tuple[int, int, float]:
            other = set(words_in(" ".join(self.series[at].headings)))
            return -len(own & other), len(self._own_words(at)), abs(at - target + 1.4)

        own = set(words_in(" ".join(self.series[target].headings)))
        near = range(max(0, target - _MOST_SEARCHED), min(len(self.series), target + _MOST_SEARCHED))
        return min((at for at in near if at != target and self.says(role, at)), key=distance, default=None)

    def _harmonic(self, target: int) -> Iterator[tuple[Formula, Need]]:
        beta = _BETA.search(" ".join(self.series[target].headings))
        first, second = self._nearest("first of a pair", target), self._nearest("second of a pair", target)
        # A recall at a cut-off is no part of a plain F1.
        has_cut_off = {"@" in " ".join(self.series[at].headings[-1:]) for at in (target, second) if at is not None}
        if first is not None and second is not None and first != second and len(has_cut_off) == 1:
            weights = (1, float(beta[1]) ** 2) if beta else ()
            own = self._own_words(target) - listed("harmonic")
            is_theirs = own <= self._own_words(first) & self._own_words(second)
            yield Formula(Operation.HARMONIC, (first, second), weights), NAMED if is_theirs else _HINTED
        near = range(max(0, target - _REACH), min(len(self.series), target + _REACH + 1))
        for pair in combinations((at for at in near if not self.says("harmonic", at)), 2):
            yield Formula(Operation.HARMONIC, pair), _HINTED.after(math.log(len(near)))

    def _on(self, target: int, parts: Parts, need: Need) -> Iterator[tuple[Formula, Need]]:
        """Each operation on the parts. "Overall" may be any, and "Total" is a sum before it is a mean."""
        is_mean, hinted = self.says("plain mean", target), max(need, _HINTED)
        is_weighted = self.says("weighted", target)
        yield Formula(Operation.MEAN, parts), need if is_mean and not is_weighted else max(need, _UNSAID)
        yield Formula(Operation.SUM, parts), hinted if is_mean else need
        if len(parts) == _PAIR or says("harmonic mean", self.sheet.caption):
            yield Formula(Operation.HARMONIC, parts), hinted.after(1)
        if self.says("geometric mean", target) or says("geometric mean", self.sheet.caption):
            yield Formula(Operation.GEOMETRIC, parts), hinted
        for weights in self._weights:
            own = tuple(weights.get(at, 0) for at in parts)
            # Counts add up. A series whose own summary lies among its numbers holds none.
            if all(own) and len(set(own)) > 1 and weights.get(target, math.inf) > max(own):
                yield (
                    Formula(Operation.WEIGHTED, parts, own),
                    need if is_weighted else hinted.after(math.log(len(self._weights))),
                )

    def _may_be_the_whole(self, target: int) -> bool:
        """Counts that exceed those before them may be their sum, under the name of the data set."""
        own, before = self.series[target], self.series[max(0, target - _REACH) : target]
        is_larger = all(each.size < own.size for each in before)
        return self.sheet.is_printed and len(self.series) <= _MOST_SEARCHED and is_larger and not own.has_decimals

    def _all(self, target: int) -> Iterator[tuple[Formula, Need]]:
        if any(says("harmonic", _SETTING.sub("", label)) for label in self.telling[target]):
            yield from self._harmonic(target)
        if self._may_be_the_whole(target):
            yield from ((Formula(Operation.SUM, parts), _WHOLE) for parts in self.natural(target))
        is_summary = target in self.summaries and len(self.summaries) <= _MOST_SUMMARIES
        may_be = (self.is_called if self.sheet.is_turned else self.says)("may be a summary", target)
        may_be |= self.says("plain mean", target) or self.says("sum", target)
        if is_summary or (may_be and len(self.series) <= _MOST_SUMMARIES):
            for parts in self.natural(target):
                yield from self._on(target, parts, NAMED if is_summary else _UNSAID)
            for operation in (Operation.MEAN, Operation.SUM):
                for parts, tried in self._searches(target, operation, is_named=is_summary):
                    is_beside = parts[-1] - parts[0] < len(parts) and target in (parts[0] - 1, parts[-1] + 1)
                    yield Formula(operation, parts), (_BESIDE if is_beside else _SEARCHED).after(tried)
        elif len(self.series[target].entries) >= _UNNAMED.fits and len(self.series) <= _MOST_SEARCHED:
            for parts, tried in () if self.sheet.is_turned else self._searches(target, Operation.MEAN, is_named=False):
                yield from self._on(target, parts, _UNNAMED.after(tried))

    def of(self, target: int) -> dict[Formula, Need]:
        needs: dict[Formula, Need] = {}
        for formula, need in self._all(target) if self.series[target].entries else ():
            needs[formula] = min(need, needs.get(formula, need))
        return needs
