"""The sets of columns of which a column might be the mean."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from kg.ask.results import Result
from kg.audit.grid import Column
from kg.audit.numbers import tolerance
from kg.audit.word_lists import is_only, says
from kg.extract.tables.words import words_in

# Every subset is tried of up to this many columns. Past it, only those that names or order suggest.
MOST_COLUMNS_COMBINED = 12
_PROBES = 4
# Where more sets than this fit, the numbers are too much alike to tell a formula.
_MOST_FITTING = 300

_OF_A_TABLE = re.compile(r", table [0-9]+(?: \(#\w+\))?$")

Parts = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Heading:
    first: Result
    text: str
    """What tells the column from the others."""
    is_summary: bool
    is_plain_mean: bool


def headings(columns: Sequence[Column], *, of_methods: bool = False) -> list[Heading]:
    firsts = [next(iter(column.values())) for column in columns]
    labels = [
        [each.method] if of_methods else [each.benchmark, each.split or "", each.metric, *each.protocol.values()]
        for each in firsts
    ]
    # A benchmark that is named after its table tells nothing, and nor do the words of the paper's title.
    labels = [[label for label in own if not _OF_A_TABLE.search(label)] for own in labels]
    shared = set(labels[0]).intersection(*labels)
    in_all = set.intersection(*(set(words_in(each.written.metric)) for each in firsts))
    found = []
    for first, own in zip(firsts, labels, strict=True):
        text = " ".join(label for label in own if label and label not in shared) or first.metric
        said = text if of_methods else f"{text} {first.written.metric}"
        # Beside "cat average precision" and "dog average precision", "mean average precision" is their mean.
        if not of_methods and is_only("summary", rest := " ".join(set(words_in(first.written.metric)) - in_all)):
            said = rest
        can_be = is_only("summary", first.method) if of_methods else not says("no aggregate", said)
        is_plain = can_be and says("plain mean", said) and not says("weighted", said)
        found.append(Heading(first, text, can_be and says("summary", said), is_plain))
    return found


def _alike(a: Result, b: Result) -> bool:
    """An accuracy is not averaged with a time, nor with an error rate."""
    return all(x == y or None in (x, y) for x, y in ((a.unit, b.unit), (a.direction, b.direction)))


def possible_parts(target: int, heads: Sequence[Heading]) -> Parts:
    return tuple(at for at, head in enumerate(heads) if at != target and _alike(head.first, heads[target].first))


def natural_parts(target: int, heads: Sequence[Heading]) -> list[Parts]:
    """What a reader takes an average to be of: the columns that share its metric or its heading, or all of them."""
    plain = [at for at in possible_parts(target, heads) if not heads[at].is_summary]
    own = {word for word in words_in(heads[target].text) if not says("summary", word)}
    choices = (
        [at for at in plain if own and own <= set(words_in(heads[at].text))],
        [at for at in plain if heads[at].first.benchmark_id == heads[target].first.benchmark_id],
        plain,
        [at for at in plain if heads[at].first.metric_id == heads[target].first.metric_id],
    )
    return [parts for parts in dict.fromkeys(map(tuple, choices)) if len(parts) > 1]


def _suggested(others: Parts, heads: Sequence[Heading], is_summary: bool) -> Iterator[Parts]:
    families: dict[Hashable, list[int]] = defaultdict(list)
    for at in others:
        first = heads[at].first
        for trait in {"", first.benchmark_id, first.metric_id, *words_in(heads[at].text)}:
            families[trait].append(at)
    for family in families.values():
        plain = tuple(at for at in family if not heads[at].is_summary)
        yield from (tuple(family), plain, tuple(at for at in family if heads[at].is_summary))
        if is_summary:
            yield from (plain[:left_out] + plain[left_out + 1 :] for left_out in range(len(plain)))


def _fitting_subsets(values: Sequence[float], total: float, slack: float) -> Iterator[Parts]:
    sums = [0.0]
    for value in values:
        step = value - total
        sums += [each + step for each in sums]
    for mask, each in enumerate(sums):
        if abs(each) <= slack * mask.bit_count():
            yield tuple(at for at in range(len(values)) if mask >> at & 1)


def _fitting_runs(values: Sequence[float], total: float, slack: float) -> Iterator[Parts]:
    sums = [0.0, *accumulate(value - total for value in values)]
    for end in range(len(sums)):
        yield from (tuple(range(at, end)) for at in range(end) if abs(sums[end] - sums[at]) <= slack * (end - at))


@dataclass(frozen=True, slots=True)
class _Sampled:
    """One row as plain numbers, on which most sets fail at little cost."""

    values: dict[int, float]
    total: float
    slack: float

    @classmethod
    def of(cls, row: int, target: int, columns: Sequence[Column], others: Parts) -> "_Sampled":
        cells, total = {at: columns[at][row] for at in others if row in columns[at]}, columns[target][row]
        slack = tolerance(total, list(cells.values()))
        return cls({at: cell.value for at, cell in cells.items()}, total.value, slack)

    def fits(self, parts: Parts) -> bool:
        present = [self.values[at] for at in parts if at in self.values]
        return any(
            abs(sum(present) / count - self.total) <= self.slack for count in (len(present), len(parts)) if count
        )


def searched_parts(target: int, columns: Sequence[Column], heads: Sequence[Heading]) -> tuple[set[Parts], float]:
    """The sets that give the target in two of its fullest rows, and the logarithm of how many were tried."""
    others = tuple(at for at in possible_parts(target, heads) if columns[at].keys() & columns[target].keys())
    rows = sorted(columns[target], key=lambda row: -sum(row in columns[at] for at in others))
    is_narrow = len(others) <= MOST_COLUMNS_COMBINED
    seen: set[Parts] = set()
    found = set() if is_narrow else set(_suggested(others, heads, heads[target].is_summary))
    sample = [_Sampled.of(row, target, columns, others) for row in rows[: 2 * _PROBES]]
    for row in sample[:_PROBES]:
        present = list(row.values)
        fitting = (_fitting_subsets if is_narrow else _fitting_runs)(list(row.values.values()), row.total, row.slack)
        own = {tuple(present[at] for at in parts) for parts in fitting}
        found |= own & seen
        seen |= own
    tried = len(others) * math.log(2) if is_narrow else 2 * math.log(len(others))
    found = {each for each in found if len(each) > 1 and 2 * sum(row.fits(each) for row in sample) >= len(sample)}
    return found if len(found) <= _MOST_FITTING else set(), tried
