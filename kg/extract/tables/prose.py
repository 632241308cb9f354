"""Finds splits, settings, directions and the names of a cell's parts in running text."""

import re
from functools import lru_cache

from kg.extract.paper.cast import names_in
from kg.extract.tables.conditions import Settings, take_settings
from kg.extract.tables.labels import alternatives, read_label
from kg.extract.tables.words import mentions, only, tidy
from kg.names.benchmarks import known_split
from kg.records import Direction, Role

BETTER = re.compile(
    r"\b(?:(higher|larger|greater)|lower|smaller)(?:[ ,]+[\w-]+){0,3}? (?:is|are|the|means|indicates?) better", re.I
)
_SPLIT = re.compile(
    r"\b([\w-]+) (?:set|split|subset)\b|\b(test-?(?:dev|mini|std)|minival|(?:val|test) ?20[0-9]{2})\b", re.I
)


def direction_in(text: str) -> Direction | None:
    """As in "lower error values are better". Where both ways are said, neither is the table's."""
    said = {bool(found[1]) for found in BETTER.finditer(text)}
    return None if len(said) != 1 or re.search("[↑↓]", text) else Direction.HIGHER if True in said else Direction.LOWER


@lru_cache(16)
def labels_of_parts(passages: tuple[str, ...], count: int) -> list[str] | None:
    """What the text says that a cell's several values are: "ADE/FDE", or just so many metrics."""
    for at, passage in enumerate(passages):
        for said in re.finditer(
            rf"(?<![\w@./-])[\w@.-]{{1,40}}(?: ?/ ?[\w@.-]{{0,40}}\w){{{count - 1}}}(?![\w/])", passage
        ):
            parts = alternatives(said[0], count)
            if parts and (at == 0 or all(read_label(part).names_measure or read_label(part).split for part in parts)):
                return parts
    metrics = list(dict.fromkeys(each.text for each in names_in(passages[0]) if each.role is Role.METRIC))
    phrases = first_sentence(passages[0]).split(" / ")
    if len(phrases) == count and metrics:
        return [metrics[0], *(re.split(r" (?:on|for|of|in) |[.,]", phrase)[0] for phrase in phrases[1:])]
    return metrics if len(metrics) == count else None


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[a-z0-9)%A-Z][.!])(?<!vs\.)(?<!al\.) (?=[A-Z])", text, maxsplit=1)[0]


def last_sentence(text: str) -> str:
    return re.split(r"(?<=[.!]) (?=[A-Z])", text)[-1]


def settings_in(text: str) -> Settings:
    """Those that hold for a whole table. "Zero-shot and fine-tuned results" gives none."""
    rest, settings = take_settings(text)
    if mentions("protocol group", rest) or re.search(r"(?i)shot (?:and|or|vs)|(?:and|or|vs\.?) \w+-shot", text):
        return ()
    is_used = (
        re.search(r"(?i)(?:with|using|without|w/o?|shot,?|\() ?(?:CoT|chain)", text) and " and without" not in text
    )
    return tuple(pair for pair in settings if pair[0] != "chain_of_thought" or is_used)


def without_filler(text: str) -> str:
    words = text.split()
    while words and only("says nothing", words[0]) and not words[0][0].isdigit():
        words.pop(0)
    while words and only("says nothing", words[-1]) and not re.search("[0-9]", words[-1]):
        words.pop()
    return "" if only("says nothing", " ".join(words)) else tidy(" ".join(words))


def split_in(text: str) -> str | None:
    named = {split for found in _SPLIT.findall(text) if (split := known_split(found[0] or found[1]))}
    named -= {"train", "full"}
    return (
        named.pop()
        if len(named) == 1 and not re.search(r"(?i)(?:dev|val|validation|test)(?: and | ?/ ?)(?:dev|val|test)", text)
        else None
    )
