"""How much each sign says that a number or a claim of the text is wrong, and how much it takes to report one."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from functools import cache
from typing import NamedTuple

from kg.audit.draft.text.figures import Figure
from kg.names.registry import rows

FOR_A_SCORE, FOR_A_GAIN, FOR_A_CLAIM = "score", "gain", "claim"
A_MISS = "a miss"

_LEAST = {FOR_A_SCORE: 2.7, FOR_A_GAIN: 1.0}
_SURE = 3.0
_FOR_A_SHORT_DRAFT = {FOR_A_SCORE: 2.2, FOR_A_GAIN: 3.5}
_EXCUSES = {"mean of the cells", "mean of no column", "gap in the sentence"}
_OF_ANOTHER_RUN = {
    "a trial",
    "a variant",
    "other benchmark named",
    "of another kind",
    "other condition",
    "in brackets after a stranger",
}


class Verdict(NamedTuple):
    is_wrong: bool
    is_sure: bool
    is_borne_out: bool


@cache
def _weights(kind: str) -> dict[str, float]:
    return {row["sign"]: float(row.get(kind, 0)) for row in rows("weights/text")}


def weigh(kind: str, signs: Iterable[str]) -> float:
    known = _weights(kind)
    return sum([known.get(each, 0) for each in signs])


def holding(signs: Mapping[str, object]) -> set[str]:
    return {name for name, holds in signs.items() if holds}


def signs_of_agreement(figure: Figure) -> set[str]:
    """The more digits agree, the less likely it is by chance."""
    return {
        "agrees",
        *("agrees in two digits", "agrees in three digits", "agrees in four digits")[: max(figure.digits - 1, 0)],
    }


def judge(
    kind: str, misses: Sequence[tuple[Set[str], Hashable]], agreeing: Iterable[Set[str]], *, is_short_draft: bool
) -> Verdict:
    """By the odds that a number means a cell that it misses, rather than one that it agrees with, or none.

    Each miss comes with the right value, and the likeliest is first. A short draft tells of few experiments besides
    those of its tables.
    """
    first = misses[0][0] if misses else frozenset()
    none = math.exp(-_FOR_A_SHORT_DRAFT[kind]) if is_short_draft and not first & _OF_ANOTHER_RUN else 1
    sound = sum(math.exp(weigh(kind, each)) for each in agreeing)
    odds = [(math.exp(weigh(kind, signs)), right) for signs, right in misses]
    likeliest, wrong = sum(each for each, right in odds if right == odds[0][1]), sum(each for each, _ in odds)
    least = math.exp(_LEAST[kind]) * (sound + none)
    is_sure = likeliest > math.exp(_SURE) * max(least, wrong - likeliest)
    return Verdict(likeliest > least and not first & _EXCUSES, is_sure, sound > none)
