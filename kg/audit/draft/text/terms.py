"""The terms by which a sentence and a table's labels are matched, and phrases of `ontology/judging_words.tsv`."""

import re
import unicodedata
from collections.abc import Hashable, Mapping
from functools import cache, lru_cache
from typing import TypeVar

from kg.audit.word_lists import listed
from kg.names import metric_name
from kg.names.spelling import CACHE_SIZE
from kg.names.usage import known_role, usage_key
from kg.records import Role

Terms = frozenset[str]
Key = TypeVar("Key", bound=Hashable)

AVERAGE = "average"
_TERM = re.compile(r"w/o?\b|[^\W_]+(?:[-–.@_][^\W_]+)*(?:\++(?![^\W_]))?")
_NO_TERM = re.compile(r"[0-9]+\.[0-9]+|(?:19|20)[0-9]{2}[a-z]?")
_LONGEST_RUN = 3
_SHORTEST_PLURAL = 5


def any_of(role: str) -> str:
    """As a part of a pattern."""
    phrases = sorted(listed(role), key=lambda each: (-len(each), each))
    return r"(?<![\w-])(?:" + "|".join("[ -]".join(map(re.escape, each.split())) for each in phrases) + r")(?![\w-])"


@cache
def phrases(role: str) -> re.Pattern[str]:
    return re.compile(any_of(role), re.IGNORECASE)


@lru_cache(CACHE_SIZE)
def has(role: str, text: str) -> bool:
    return phrases(role).search(text) is not None


@lru_cache(CACHE_SIZE)
def _key(term: str) -> str:
    """One for "R@10" and "Recall@10", and one for "Avg." and "mean"."""
    key = usage_key(term)
    if key in listed("plain mean") or key in listed("on average"):
        return AVERAGE
    if known_role(key, term.islower()) is Role.METRIC:
        return usage_key(metric_name(term).name.key)
    return {"w/o": "without", "w/": "with"}.get(term.lower()) or (
        key.removesuffix("s") if len(key) >= _SHORTEST_PLURAL else key
    )


def _split(text: str) -> list[str]:
    return [each for each in _TERM.findall(unicodedata.normalize("NFKC", text)) if not _NO_TERM.fullmatch(each)]


@lru_cache(CACHE_SIZE)
def terms_of(label: str) -> Terms:
    return frozenset(_key(each) for each in _split(label) if each.lower() not in listed("no term"))


@lru_cache(CACHE_SIZE)
def names_among(text: str) -> Terms:
    """The terms that are spelt like a name, with a capital or with a digit beside letters."""
    found = (each for each in _split(text) if not each.isdigit() and not re.fullmatch("[a-z/-]+", each))
    return terms_of(" ".join(found))


@lru_cache(CACHE_SIZE)
def terms_said(text: str) -> Terms:
    """Also words in a row, since a label may join them, and a name without an ending such as "-based"."""
    words = _split(text)
    runs = ("-".join(words[at : at + n]) for at in range(len(words)) for n in range(1, _LONGEST_RUN + 1))
    stems = (re.sub("-[a-z]{5,}$", "", each) for each in words)
    return frozenset(map(_key, {*words, *runs, *stems}))


def best_matched(labels: Mapping[Key, Terms], said: Terms) -> set[Key]:
    """Those with a term that is said, unless another label has the same said terms and more."""
    matched = {key: own & said for key, own in labels.items()}
    kinds = set(matched.values())
    fullest = {own for own in kinds if own and not any(own < other for other in kinds)}
    return {key for key, own in matched.items() if own in fullest}
