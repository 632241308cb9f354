"""How the tables of the field's papers use a name, from the counts in `ontology/usage.tsv`."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from kg.names.registry import items, rows
from kg.names.spelling import CACHE_SIZE
from kg.records import Role
from kg.resources import ONTOLOGY

_SEPARATORS = re.compile(r"[^\w+@]|_")
_CUT_OFF = re.compile(r"[0-9]+")


@dataclass(frozen=True, slots=True)
class Usage:
    spelling: str
    papers: Mapping[Role, int]
    """In how many it has each role."""
    metrics: Mapping[str, int]
    """For a benchmark, how many papers score it by each."""
    sizes: tuple[int, ...]
    """For a metric, how many papers give it values of each `size_class`."""

    def share(self, role: Role) -> float:
        return self.papers[role] / (sum(self.papers.values()) + 1)


SIZE_CLASSES = (0.1, 0.5, 1, 3, 10, 25, 50, 75, 100, 1000)


def size_class(value: float) -> int:
    return sum(abs(value) > bound for bound in SIZE_CLASSES)


@lru_cache(CACHE_SIZE)
def usage_key(text: str) -> str:
    """Cruder than a name's identity, and quick enough for every word of a paper."""
    return _SEPARATORS.sub("", text.casefold())


@cache
def _lines() -> dict[str, str]:
    """Each is parsed only when it is asked for."""
    lines = (ONTOLOGY / "usage.tsv").read_text(encoding="utf-8").split("\n")
    return dict(line.split("\t", 1) for line in [line for line in lines if line and line[0] != "#"][1:])


def usage_of(key: str) -> Usage | None:
    return _parsed(line) if (line := _lines().get(key)) else None


@lru_cache(CACHE_SIZE)
def _parsed(line: str) -> Usage:
    spelling, *counts, metrics, sizes = line.split("\t")
    return Usage(
        spelling,
        {role: int(count or 0) for role, count in zip(Role, counts, strict=True)},
        {name: int(count) for name, _, count in (each.rpartition("=") for each in items(metrics))},
        tuple(map(int, items(sizes))),
    )


@cache
def _registered() -> dict[str, tuple[Role, str]]:
    registries = {"benchmarks": Role.BENCHMARK, "metrics": Role.METRIC}
    return {
        usage_key(name.replace("{k}", "0")): (role, name)
        for registry, role in registries.items()
        for row in rows(registry)
        for name in (row["name"], *items(row["aliases"]))
    }


@cache
def _sorted_keys() -> list[str]:
    return sorted([*_lines(), *_registered(), "\U0010ffff"])


@lru_cache(CACHE_SIZE)
def starts_a_name(key: str) -> bool:
    keys = _sorted_keys()
    return keys[bisect_left(keys, key)].startswith(key) or "@" in key or key[:3] == "top"


@lru_cache(CACHE_SIZE)
def known_role(key: str, in_lower_case: bool = False) -> Role | None:
    """Benchmark or metric, if a registry has the name or the field mostly uses it so.

    In lower case, a word such as "adds" is not taken for the abbreviation that it spells.
    """
    usage, known = usage_of(key), _registered()
    used = [(role, usage.spelling) for role in (Role.METRIC, Role.BENCHMARK) if usage and usage.share(role) >= 0.5]
    in_family = known.get(_CUT_OFF.sub("0", key)) if "@" in key or key[:3] == "top" else None
    role, spelling = (used[0] if used else None) or known.get(key) or in_family or (None, "")
    return None if in_lower_case and key.isalpha() and len(key) < 7 and not spelling[1:].islower() else role
