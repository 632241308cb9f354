"""Directions that a source states, by an arrow or in words."""

import re
from functools import lru_cache

from kg.names.registry import words_of
from kg.names.spelling import CACHE_SIZE, compact, without_markup
from kg.records import Direction

_UP = "↑⬆▲⇑↗🔼⇧"
_DOWN = "↓⬇▼⇓↘🔽⇩"
_ARROW = re.compile(f"[{_UP}{_DOWN}]")
_PHRASE = re.compile(
    r"(?<![a-z])(?:the )?(?:(higher|larger|greater|bigger|more)|lower|smaller|less|fewer)"
    r"(?:[-_ ,=:]+(?:values?|scores?|is|are|the|means))*[-_ ,=:]+(?:better|best)\b",
    re.IGNORECASE,
)
_LEFT_OVER = re.compile(r"[(\[][\s,;]*[)\]]|[\s,;:]+(?=[)\]]|$)|(?<=[(\[])[\s,;]+")


def take_direction(spelling: str) -> tuple[str, Direction | None]:
    """The text without its arrows and words such as "lower is better", and the direction if they agree."""
    said = {arrow in _UP for arrow in _ARROW.findall(spelling)} | {bool(up) for up in _PHRASE.findall(spelling)}
    if not said:
        return spelling, None
    rest = " ".join(_LEFT_OVER.sub("", _PHRASE.sub(" ", _ARROW.sub(" ", spelling))).split()).strip(" ,;:-^")
    return rest, None if len(said) > 1 else Direction.HIGHER if True in said else Direction.LOWER


@lru_cache(CACHE_SIZE)
def direction_named(text: str) -> Direction | None:
    """The direction that a cell such as "Higher is better", "min" or "↑" states."""
    rest, direction = take_direction(without_markup(text))
    key = compact(rest)
    if not key:
        return direction
    named = next((one for one in Direction if key in words_of(f"means {one}")), None)
    return named if direction in (None, named) else None
