"""Runs of words between punctuation and function words, which is as much of grammar as a name needs."""

import re

from kg.names.registry import words_of
from kg.names.usage import usage_key

DATA_WORDS = frozenset(
    ["dataset", "datasets", "data", "benchmark", "benchmarks", "corpus", "database", "test", "val", "validation", "dev"]
)
_REACH = 80
_WORD = r"\w(?:[\w+@'’&-]|\.(?=\w))*"
_AFTER = re.compile(rf"(?: {_WORD})+")
_BEFORE = re.compile(rf"(?<![\w+@'’&-])(?:{_WORD} )+$")


def _up_to_a_function_word(words: list[str]) -> list[str]:
    stops = words_of("ends a phrase", "table_words")
    return words[: next((at for at, word in enumerate(words) if usage_key(word) in stops), len(words))]


def words_after(text: str, at: int) -> list[str]:
    found = _AFTER.match(text, at, at + _REACH)
    return _up_to_a_function_word(found[0].split()) if found else []


def words_before(text: str, at: int) -> list[str]:
    found = _BEFORE.search(text, max(at - _REACH, 0), at)
    return _up_to_a_function_word(found[0].split()[::-1])[::-1] if found else []


def first_phrase(text: str) -> list[str]:
    return words_after(f" {text[:_REACH]}", 0)
