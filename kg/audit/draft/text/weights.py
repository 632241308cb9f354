"""How much each sign says that a sentence speaks of a cell, or of the gap between two."""

from collections.abc import Iterable
from functools import cache

from kg.names.registry import rows

FOR_A_SCORE, FOR_A_GAIN = "score", "gain"


@cache
def _weights(kind: str) -> dict[str, float]:
    return {row["sign"]: float(row[kind]) for row in rows("weights/text")}


def weigh(kind: str, signs: Iterable[str]) -> float:
    return sum(_weights(kind).get(each, 0) for each in signs)
