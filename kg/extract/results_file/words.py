"""Looks headings up in `ontology/column_words.tsv`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from kg.names.registry import spellings_of, words_of
from kg.names.spelling import CACHE_SIZE, compact, words

_REGISTRY = "column_words"
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_STATISTIC_LAST = re.compile(r"(?P<stem>.+?)[_/. -](?:ci(?:95)?[_ ])?(?P<word>[^_/. -]+)")
_LONGEST = 200
_COUNTED = re.compile(r"(?:(?:r|s|rep[a-z]*|run|trial|seed)[-_ #]?)?-?[0-9]+(?:[.,]0+)?|[a-z]", re.IGNORECASE)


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


def are_seeds(heading: str, cells: Sequence[str]) -> bool:
    """As under `data_seed` or `model.random_state`. `n_seeds`, `seed_size` and `seed_words` are amounts."""
    parts = [word for part in parts_of(heading) if (word := part.rstrip("0123456789"))]
    if not parts or statistic_named(heading) or parts[0] in ("n", "num"):
        return False
    last = parts[-1]
    is_amount = (is_a("amount word", last) and not is_a("split", last)) or last.endswith("s")
    is_named = is_a("seed word", last) or any(is_a("seed", " ".join(parts[-count:])) for count in (1, 2))
    return (is_named or (has_a("seed word", " ".join(parts)) and not is_amount)) and _are_counted(cells)


def number_repeats(heading: str, cells: Sequence[str]) -> bool:
    """As under `rep` or `run_idx`. With other cells, `rep` may be a representation."""
    parts = parts_of(heading)
    stem = parts[:-1] if parts and is_a("numbering word", parts[-1]) else parts
    return is_a("repeat", " ".join(stem)) and _are_counted(cells)


def _are_counted(cells: Sequence[str]) -> bool:
    """Most are, apart from any rows with their mean or spread."""
    own = [cell for cell in cells if not sums_up(cell)]
    return sum(bool(_COUNTED.fullmatch(cell)) for cell in own) * 2 > len(own)


def sums_up(cell: str) -> str | None:
    """The figure that a cell names in place of a seed."""
    return statistic_named(cell) if cell.isalpha() else None
