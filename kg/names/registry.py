"""Reads the tab-separated registries in `ontology/`, each when it is first needed."""

from collections.abc import Iterable
from functools import cache
from itertools import zip_longest
from typing import TypeVar

from kg.names.spelling import compact
from kg.resources import ONTOLOGY

Row = dict[str, str]
Entry = TypeVar("Entry")


class RegistryError(ValueError):
    """Two lines of a registry claim one spelling."""

    def __init__(self, registry: str, key: str) -> None:
        super().__init__(f"ontology/{registry}.tsv: two lines claim the spelling {key!r}")
        self.registry = registry
        self.key = key


@cache
def rows(registry: str) -> tuple[Row, ...]:
    """A registry's lines, less comments. Empty cells at the end of a line may be left out."""
    with (ONTOLOGY / f"{registry}.tsv").open(encoding="utf-8", newline="") as file:
        lines = (line for line in file if not line.startswith("# "))
        names, *body = (line.rstrip("\r\n").split("\t") for line in lines)
    return tuple(dict(zip_longest(names, cells, fillvalue="")) for cells in body if cells != [""])


def items(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def index(registry: str, claims: Iterable[tuple[str, Entry]]) -> dict[str, Entry]:
    """A table from key to entry. A second claim on a key would merge two things silently, so it fails."""
    table: dict[str, Entry] = {}
    for key, entry in claims:
        first = table.setdefault(key, entry)
        if first is not entry and first != entry:
            raise RegistryError(registry, key)
    return table


@cache
def spellings_of(role: str, registry: str = "name_words") -> tuple[str, ...]:
    """The words that a registry of roles and words lists for a role, as written there."""
    return tuple(word for row in rows(registry) if row["role"] == role for word in items(row["words"]))


@cache
def words_of(role: str, registry: str = "name_words") -> frozenset[str]:
    """The keys of the words that have a role."""
    return frozenset(map(compact, spellings_of(role, registry)))


@cache
def aliases(kind: str, match: str) -> tuple[tuple[str, str], ...]:
    """Pairs of an alias and the name that it stands for."""
    chosen = (row for row in rows("aliases") if row["kind"] == kind and row["match"] == match)
    return tuple((alias, row["name"]) for row in chosen for alias in items(row["aliases"]))
