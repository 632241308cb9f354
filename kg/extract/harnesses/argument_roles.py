"""What `ontology/harness_arguments.tsv` says of an argument's name."""

import fnmatch
import re
from functools import cache, lru_cache

from kg.extract.fields import name
from kg.names.registry import Row, items, rows
from kg.names.spelling import CACHE_SIZE

Scopes = tuple[str, ...]


def plain_key(key: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\s.-]+", "_", name(str(key))).lower().strip("_")


def names_of(role: str) -> list[str]:
    """The arguments of a model that have a role, in the order in which they count."""
    return [each for row in _rows(role, ("model",)) for each in items(row["names"])]


def has_role(key: str, role: str, scopes: Scopes) -> bool:
    return role_value(key, role, scopes) is not None


@lru_cache(CACHE_SIZE)
def role_value(key: str, role: str, scopes: Scopes) -> str | None:
    return next((value for pattern, value in _patterns(role, scopes) if pattern.match(key)), None)


def _rows(role: str, scopes: Scopes) -> list[Row]:
    return [row for row in rows("harness_arguments") if row["role"] == role and row["scope"] in scopes]


@cache
def _patterns(role: str, scopes: Scopes) -> list[tuple[re.Pattern[str], str]]:
    found = _rows(role, scopes)
    return [(re.compile("|".join(map(fnmatch.translate, items(row["names"])))), row["value"]) for row in found]
