"""How much each sign says that a sentence speaks of a cell, or of the gap between two."""

from collections.abc import Iterable, Set
from functools import cache

from kg.names.registry import rows

FOR_A_SCORE, FOR_A_GAIN = "score", "gain"

_FOR_A_SHORT_DRAFT = 3.5
_FOR_A_WARNING = 1.5
_WARNINGS = {
    FOR_A_SCORE: {
        "a trial",
        "a setting",
        "in brackets after a stranger",
        "a variant",
        "other benchmark named",
        "a rival's number",
        "of another kind",
    },
    FOR_A_GAIN: {
        "own kin as the best rival",
        "a variant",
        "few digits",
        "other benchmark named",
        "no gain follows",
        "very far",
        "relative unsaid",
    },
}


@cache
def _weights(kind: str) -> dict[str, float]:
    return {row["sign"]: float(row[kind]) for row in rows("weights/text")}


def weigh(kind: str, signs: Iterable[str]) -> float:
    return sum(_weights(kind).get(each, 0) for each in signs)


def surplus(kind: str, signs: Set[str], *, is_short_draft: bool) -> float:
    """The weight by which a finding is judged.

    Papers have far fewer slips than were planted, so a sign of another meaning counts for more than was fitted. A short
    draft, however, tells of few experiments besides those of its tables.
    """
    if warnings := len(_WARNINGS[kind] & signs):
        return weigh(kind, signs) - _FOR_A_WARNING * warnings
    is_plain = not signs & {"stranger named", "other name beside", "a loss", "other measure named"}
    return weigh(kind, signs) + is_short_draft * (_FOR_A_SHORT_DRAFT if is_plain else _FOR_A_SHORT_DRAFT / 3)
