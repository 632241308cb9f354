"""Looks headings up in `ontology/column_words.tsv`."""

import re
from functools import lru_cache

from kg.names.registry import spellings_of, words_of
from kg.names.spelling import CACHE_SIZE, compact, words

_REGISTRY = "column_words"
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_STATISTIC_LAST = re.compile(r"(?P<stem>.+?)[_/. -](?:ci(?:95)?[_ ])?(?P<word>[^_/. -]+)")
_LONGEST = 200


@lru_cache(CACHE_SIZE)
def parts_of(heading: str) -> tuple[str, ...]:
    return tuple(words(_CAMEL_HUMP.sub(" ", heading).replace("_", " ")))


def is_a(role: str, text: str) -> bool:
    return len(text) <= _LONGEST and compact(text) in words_of(role, _REGISTRY)


def has_a(role: str, heading: str) -> bool:
    return any(is_a(role, part) for part in parts_of(heading))


def place_in(role: str, heading: str) -> int:
    return list(map(compact, spellings_of(role, _REGISTRY))).index(compact(heading))


def statistic_named(text: str) -> str | None:
    """Which figure on repeats a word names, as in the second row of a header that pandas wrote."""
    text = text.replace("%", "")
    if is_a("runs beside a mean", text):
        return "runs"
    return next((role for role in ("mean", "sd", "stderr", "runs", "bound", "statistic") if is_a(role, text)), None)


def statistic_in(heading: str) -> tuple[str, str] | None:
    """What a heading such as `acc_std` or `mean_score` is about, and which figure it holds."""
    if (found := _STATISTIC_LAST.fullmatch(heading[:_LONGEST])) and (role := statistic_named(found["word"])):
        return found["stem"], role
    first, _, rest = heading.partition("_")
    role = statistic_named(first)
    return (rest, role) if rest and role and role in ("mean", "sd", "stderr") else None


def run_state(cell: str) -> str | None:
    """The state of a run that did not finish."""
    return None if not cell or is_a("finished", cell) else cell.casefold()


def are_states(cells: list[str]) -> bool:
    """Most are, since each tool has a rare state of its own."""
    return sum(is_a("finished", cell) or is_a("unfinished", cell) for cell in cells) * 2 > len(cells)
