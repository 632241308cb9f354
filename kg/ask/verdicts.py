"""Verdicts and groups of comparable results, from the rows of `reasons`: the rule in `queries/compare.rq`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from kg.ask.engine import Engine
from kg.ask.listing import grouped
from kg.ask.results import Result
from kg.records import Basis

COMPARABLE = "comparable"
NOT_COMPARABLE = "not_comparable"
UNKNOWN = "unknown"
_LAST_STEP_OF_OBSTACLES = 2


class Code(StrEnum):
    """The kinds of reason, in the order of the rule."""

    BENCHMARK_DIFFERS = auto()
    METRIC_DIFFERS = auto()
    DIMENSION_DIFFERS = auto()
    SPLIT_DIFFERS = auto()
    SETTING_DIFFERS = auto()
    VERSION_ONE_SIDED = auto()
    SPLIT_ONE_SIDED = auto()
    SETTING_ONE_SIDED = auto()
    SCALES_MIXED = auto()
    UNIT_UNKNOWN = auto()
    DIRECTION_DISPUTED = auto()
    SAME_PARTY = auto()
    SAME_REPORT = auto()
    SAME_PROTOCOL = auto()
    SETTING_MISSING = auto()
    TOO_LITTLE_RECORDED = auto()
    DIRECTION_KNOWN = auto()


@dataclass(frozen=True, slots=True)
class Reason:
    """One row of the query, which says what each field holds."""

    step: int
    outcome: str
    code: Code
    name: str | None
    left: str | None
    right: str | None
    side: str | None
    key: str | None
    sentence: str
    remedy: str | None


def _deciding(reasons: Sequence[Reason]) -> list[Reason]:
    return [each for each in reasons if each.step == reasons[0].step]


@dataclass(frozen=True, slots=True)
class Verdict:
    obstacles: list[Reason]
    """What differs, is recorded on one side only, or is in dispute. Like `others`, in the order of their steps."""
    others: list[Reason]

    @property
    def reasons(self) -> list[Reason]:
        return _deciding(self.obstacles or self.others)

    @property
    def outcome(self) -> str:
        return (self.obstacles or self.others)[0].outcome

    @property
    def is_comparable_but_for_obstacles(self) -> bool:
        return self.others[0].outcome == COMPARABLE

    @property
    def sentences(self) -> tuple[str, ...]:
        first, *rest = self.reasons
        if first.code is Code.SAME_PROTOCOL:  # Its settings are one reason.
            return (", ".join([first.sentence, *(f"{each.name} is {each.left}" for each in rest)]),)
        return tuple(dict.fromkeys(each.sentence for each in self.reasons))

    @property
    def to_settle(self) -> tuple[str, ...]:
        unsettled = (*self.obstacles, *_deciding(self.others)) if self.outcome == UNKNOWN else ()
        return tuple(sorted({each.remedy for each in unsettled if each.remedy}))

    def directed(self, result: Result) -> Result:
        """One of two comparable results, with the direction that others give its metric on its benchmark."""
        known = next((each.left for each in self.others if each.code is Code.DIRECTION_KNOWN), None)
        if result.direction or not known or self.outcome != COMPARABLE:
            return result
        return replace(result, direction=known, direction_basis=Basis.INFERRED.value)


Verdicts = dict[tuple[str, str], Verdict]
"""By the ids of each pair."""


def verdicts_on(engine: Engine, pairs: Iterable[tuple[Result, Result]]) -> Verdicts:
    found = {(a.id, b.id): Verdict([], []) for a, b in pairs}
    rows = engine.select_each("reasons", a=[a for a, _ in found], b=[b for _, b in found])
    for row in sorted(rows, key=lambda row: (row["step"], row["reason"])):
        verdict, code, sentence = found[row.pop("a"), row.pop("b")], Code(row.pop("code")), row.pop("reason")
        reason = Reason(code=code, sentence=sentence, **row)
        (verdict.obstacles if reason.step <= _LAST_STEP_OF_OBSTACLES else verdict.others).append(reason)
    return found


def what_was_measured(result: Result) -> Hashable:
    """All that the query reads of a result to find it not comparable. Results that agree in it can share that work."""
    return result.benchmark_id, result.metric_id, result.split, result.unit, tuple(result.protocol.items())


def _all_that_is_read(result: Result) -> Hashable:
    return what_was_measured(result), result.source_id, result.report_id, result.mixed_scales, result.run_by


@dataclass
class Group:
    members: list[Result]
    verdict: Verdict | None = None
    """Why its members may be ranked together or, for a lone result, why it joins none that is like it."""

    @property
    def is_comparable(self) -> bool:
        return self.verdict is not None and self.verdict.outcome == COMPARABLE

    def join(self, other: "Group", verdict: Verdict) -> None:
        """The reason that comes last in the rule claims least, and so holds for all."""
        held = [verdict, self.verdict] if self.verdict and self.is_comparable else [verdict]
        self.verdict = max(held, key=lambda each: list(Code).index(each.reasons[0].code))
        self.members += other.members


def _join_or_sort(pile: list[Group], verdicts: Verdicts) -> list[list[Group]]:
    """Join to the first group those that are comparable with it, and sort the rest by what sets them apart from it."""
    first, *others = pile
    apart: dict[Hashable, list[Group]] = defaultdict(list)
    for other in others:
        verdict = verdicts[first.members[0].id, other.members[0].id]
        if verdict.outcome == COMPARABLE:
            first.join(other, verdict)
            continue
        # A label shows these. An unknown unit needs a sentence, so it waits for a round in which nothing else differs.
        differences = [each for each in verdict.obstacles if each.code is not Code.UNIT_UNKNOWN]
        apart[frozenset((each.code, each.key) for each in differences or verdict.reasons)].append(other)
        if not differences and verdict.reasons[0].side in (None, "both"):
            first.verdict, other.verdict = first.verdict or verdict, other.verdict or verdict
    return list(apart.values())


def _joined(engine: Engine, groups: list[Group]) -> Iterator[Group]:
    """Comparability is an equivalence, so one verdict against one member decides.

    Groups that differ from that member in different ways differ from each other. So a few rounds, of one verdict for
    each group, sort any number of them.
    """
    piles = grouped(groups, lambda group: group.members[0].metric_id)
    while piles:
        verdicts = verdicts_on(engine, ((pile[0].members[0], each.members[0]) for pile in piles for each in pile[1:]))
        yield from (pile[0] for pile in piles)
        piles = [part for pile in piles for part in _join_or_sort(pile, verdicts)]


def comparable_groups(engine: Engine, results: Sequence[Result]) -> list[Group]:
    """Two results share a group just when they are comparable."""
    joined = list(_joined(engine, list(map(Group, grouped(results, _all_that_is_read)))))
    # Results that are alike in all that is read may still have too little in common.
    own = verdicts_on(engine, ((each.members[0], each.members[-1]) for each in joined if not each.is_comparable))
    groups: list[Group] = []
    for group in joined:
        verdict = own.get((group.members[0].id, group.members[-1].id)) or group.verdict
        assert verdict
        if verdict.outcome != COMPARABLE:
            groups += (Group([result], verdict) for result in group.members)
        else:
            groups.append(Group(list(map(verdict.directed, group.members)), verdict) if group.members[1:] else group)
    place = {result.id: number for number, result in enumerate(results)}
    return sorted(groups, key=lambda group: place[group.members[0].id])
