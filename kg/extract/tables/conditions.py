"""Shots, chain of thought, resolution, harness and split, where they stand inside a header, a name or a caption."""

import re
from functools import lru_cache

from kg.extract.tables.words import tidy
from kg.names.benchmarks import known_split
from kg.names.registry import spellings_of
from kg.names.spelling import CACHE_SIZE

Settings = tuple[tuple[str, str], ...]

_COUNT = r"[0-9]{1,3}(?:[-–~][0-9]{1,2})?|zero|one|two|three|four|five|eight|ten|few"
_HARNESS = "|".join(spellings_of("value of harness", "setting_words"))
_PATTERNS = {
    "shots": re.compile(rf"(?:(?<![a-z0-9.])|(?<=[a-z])(?=[0-9]))(?P<value>{_COUNT})[-‐‑– _]?shots?(?![a-z])", re.I),
    "ways": re.compile(r"(?<![a-z0-9.])(?P<value>[0-9]{1,3})[- ]way(?![a-z])", re.I),
    "chain_of_thought": re.compile(
        r"(?<![a-z])(?:(?P<no>w/o|without|no|non)[- ]|w/ ?|with |\+ ?)?(?:CoT|chain[- ]of[- ]thoughts?)(?!-?[a-z])",
        re.I,
    ),
    "resolution": re.compile(r"(?<![\w.-])@? ?(?P<value>[0-9]{3,4} ?(?:[x×] ?[0-9]{3,4}(?: ?px)?|px|²))(?!\w)"),
    "harness": re.compile(rf"\((?:via |with |[^\w\s]{{1,2}} ?)?(?P<value>{_HARNESS})\)", re.I),
}
_WORDS = re.compile(r"[^\s()\[\],;:/_]+")


@lru_cache(CACHE_SIZE)
def take_settings(text: str) -> tuple[str, Settings]:
    """The text without its settings, and those. One that is given two values stays in the text."""
    settings = []
    rest = text
    for key, pattern in _PATTERNS.items():
        values = {_value_of(found) for found in pattern.finditer(rest)}
        if len(values) == 1:
            settings.append((key, values.pop()))
            rest = pattern.sub(" ", rest)
    return (tidy(rest), tuple(settings)) if settings else (text, ())


def _value_of(found: re.Match[str]) -> str:
    named = found.groupdict()
    return named["value"].lower() if "value" in named else "no" if named["no"] else "yes"


@lru_cache(CACHE_SIZE)
def take_split(text: str) -> tuple[str, str | None]:
    """As in "Test perplexity". "Training time" and "Full model" name no split."""
    if known_split(text):
        return "", text
    words = list(_WORDS.finditer(text))
    for length in (2, 1):
        for first, last in zip(words, words[length - 1 :], strict=False):
            written = text[first.start() : last.end()]
            split = known_split(written)
            is_of_time = text[last.end() :].lstrip(" _").lower().startswith(("time", "speed", "cost", "mem"))
            if split and not is_of_time and split != "full" and written.lower() not in ("training", "testing"):
                return tidy(f"{text[: first.start()]} {text[last.end() :]}"), written
    return text, None
