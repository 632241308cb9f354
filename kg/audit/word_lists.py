"""Looks text up in the word lists of `ontology/judging_words.tsv`."""

from functools import cache, lru_cache

from kg.extract.tables.words import words_in
from kg.names.registry import items, rows
from kg.names.spelling import CACHE_SIZE


@cache
def listed(role: str) -> frozenset[str]:
    return frozenset(word for row in rows("judging_words") if row["role"] == role for word in items(row["words"]))


@lru_cache(CACHE_SIZE)
def says(role: str, text: str) -> bool:
    spaced = f" {' '.join(words_in(text))} "
    return any(f" {phrase} " in spaced for phrase in listed(role))


def is_only(role: str, text: str) -> bool:
    return " ".join(words_in(text)) in listed(role)
