"""The identity of a benchmark, its version and its split."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from kg.names.identity import BenchmarkName, Name
from kg.names.owners_and_versions import with_plain_versions, without_publisher
from kg.names.registry import aliases, index, items, rows, words_of
from kg.names.spelling import (
    CACHE_SIZE,
    Tokens,
    bare_key,
    compact,
    fold,
    is_number,
    join,
    longest_prefix,
    tokens,
    without_markup,
)

OWN_SCORE = "score"
"""The metric of a benchmark that awards points of its own, of which more are better."""

_VERSION = re.compile(r"[0-9]+(?:\.[0-9]+)+|199[0-9]|20[0-3][0-9]")
_WRITTEN_VERSION = re.compile(r"[-_. ('’]*(?:version ?|v\.?)?[0-9]+(?:[._][0-9]+)*\)?$", re.IGNORECASE)
_BOUNDARY = re.compile(r"[-_ /:,(\[]+|(?<=[0-9+])(?=[A-Za-z])")

_YEAR = re.compile(r"20[0-3][0-9]")
_SAME_AS = "same as "
_USUALLY = "usually "


@dataclass(frozen=True, slots=True)
class _Registered:
    name: str
    parts: Tokens
    editions: str
    required_settings: tuple[str, ...]
    metric: str
    task: str
    split: str
    size: int | None


@lru_cache(CACHE_SIZE)
def benchmark_name(text: str) -> BenchmarkName:
    """What a benchmark's name means.

    >>> named = benchmark_name("SQuAD v1.1 (dev)")
    >>> named.name.key, named.version, named.split
    ('squad-1.1', '1.1', 'dev')
    """
    spelling = without_publisher(without_markup(text).rstrip(":： ") or text)
    spelling, split = _take_split(_whole_aliases().get(join(_read(spelling)), spelling))
    parts = _canonical(_read(spelling))
    entry = _entries().get(join(parts))
    if entry and entry.editions.startswith(_SAME_AS):
        same = benchmark_name(entry.editions.removeprefix(_SAME_AS))
        return replace(same, name=Name(same.name.key, spelling, entry.name), split=split)
    if entry or len(parts) < 2 or not _VERSION.fullmatch(parts[-1]):
        name = Name(join(parts) or bare_key(spelling), spelling, entry.name if entry else None)
        return BenchmarkName(name, None, None, split, entry.required_settings if entry else (), entry is not None)
    version, base = parts[-1], join(parts[:-1])
    entry = _entries().get(base)
    return BenchmarkName(
        name=Name(f"{base}-{version}", spelling, f"{entry.name} {version}" if entry and entry.editions else None),
        version=version,
        version_of=Name(base, _WRITTEN_VERSION.sub("", spelling) or spelling, entry.name if entry else None),
        split=split,
        required_settings=entry.required_settings if entry else (),
        is_registered=entry is not None,
    )


def first_name(named: BenchmarkName) -> str | None:
    """The registry's, which for ImageNet-1K is ImageNet."""
    return _second_names().get(named.name.preferred or "", named.name.preferred)


@cache
def _second_names() -> dict[str, str]:
    lines = (row for row in rows("benchmarks") if row["editions"].startswith(_SAME_AS))
    return {row["name"]: row["editions"].removeprefix(_SAME_AS) for row in lines}


def usual_metric(text: str) -> str | None:
    """The benchmark's headline metric, in any of its versions."""
    entry = _entry_of(benchmark_name(text))
    return entry.metric.removeprefix(_USUALLY) or None if entry else None


def implied_metric(text: str) -> str | None:
    """The headline metric, where a bare number under the benchmark's name is nearly always by it."""
    entry = _entry_of(benchmark_name(text))
    return entry.metric if entry and entry.metric and not entry.metric.startswith(_USUALLY) else None


def whole_of(text: str) -> str | None:
    """The registered benchmark with which an unregistered name starts, as "MMLU Anatomy" does."""
    named = benchmark_name(text)
    found = None if named.is_registered else longest_prefix(_read(named.name.spelling), _entries())
    return found[0].name if found else None


def has_editions(named: BenchmarkName) -> bool:
    """Whether the name lacks the year or number by which the field tells its data sets apart."""
    entry = _entries().get(named.name.key)
    return entry is not None and entry.editions in ("year", "number")


def split_of(named: BenchmarkName) -> str | None:
    """The split on which the field reports the benchmark. It says nothing of any one result."""
    entry = _entry_of(named)
    return entry.split or None if entry else None


def task_of(named: BenchmarkName) -> str | None:
    """What the benchmark is mostly used for."""
    entry = _entry_of(named)
    return entry.task or None if entry else None


def size_of(named: BenchmarkName) -> int | None:
    """How many items its usual split scores. Another version has other items."""
    entry = _entries().get(named.name.key)
    return entry.size if entry else None


def short_for(label: str, match: str) -> str | None:
    """The benchmark that a table's label stands for, by the aliases that hold only in tables."""
    named = benchmark_name(label)
    # "T-VQA" is short for TextVQA, and "TVQA" is a benchmark of its own.
    is_own = named.name.spelling == named.name.preferred and named.name.spelling not in _spellings(match)
    full = None if is_own else _labels(match).get(named.name.key)
    return f"{full} {named.split}" if full and named.split else full


@cache
def _labels(match: str) -> dict[str, str]:
    return index("aliases", ((benchmark_name(alias).name.key, name) for alias, name in aliases("benchmark", match)))


@cache
def _spellings(match: str) -> frozenset[str]:
    return frozenset(benchmark_name(alias).name.spelling for alias, _ in aliases("benchmark", match))


def _entry_of(named: BenchmarkName) -> _Registered | None:
    return _entries().get(named.name.key) or _entries().get(named.unversioned_key)


def _read(spelling: str) -> Tokens:
    return tokens(with_plain_versions(fold(spelling)))


def _take_split(spelling: str) -> tuple[str, str | None]:
    """Cuts off the longest ending that is a split, unless the registry knows it as part of the name."""
    if join(_read(spelling)) not in _entries():
        for boundary in list(_BOUNDARY.finditer(spelling))[-6:]:
            name = spelling[: boundary.start()]
            if tokens(name) and (split := known_split(spelling[boundary.end() :])):
                return name + ")" * (name.count("(") > name.count(")")), split
    return spelling, None


def _canonical(parts: Tokens) -> Tokens:
    """Puts the registry's name for an alias at the start, and writes the edition after it in full."""
    found = longest_prefix(parts, _entries())
    if not found:
        return parts
    entry, rest = found
    if len(rest) == 1 and rest[0] in words_of("after a benchmark"):
        rest = ()
    if rest and is_number(rest[0]) and rest[1:2] not in (("k",), ("shot",)):
        if entry.editions == "year" and len(rest[0]) == 2:
            rest = (f"20{rest[0]}", *rest[1:])
        elif entry.editions == "number" and len(rest[0]) <= 2:
            rest = (f"{rest[0]}.0", *rest[1:])
    return entry.parts + rest


@cache
def _entries() -> dict[str, _Registered]:
    claims: list[tuple[str, _Registered]] = []
    for row in rows("benchmarks"):
        entry = _Registered(
            name=row["name"],
            parts=_read(row["name"]),
            editions=row["editions"],
            required_settings=tuple(items(row["required_settings"])),
            metric=row["metric"],
            task=row["task"],
            split=row["split"],
            size=int(row["size"]) if row["size"] else None,
        )
        claims += [(join(parts), entry) for parts in (entry.parts, *map(_read, items(row["aliases"])))]
    return index("benchmarks", claims)


@cache
def _whole_aliases() -> dict[str, str]:
    return index("aliases", ((join(_read(alias)), name) for alias, name in aliases("benchmark", "whole")))


@cache
def _splits() -> dict[str, str]:
    claims = ((name, row["split"]) for row in rows("splits") for name in (row["split"], *items(row["aliases"])))
    return index("splits", ((compact(name), split) for name, split in claims))


def known_split(text: str) -> str | None:
    """The registry's spelling, with the year that may follow it."""
    parts = tokens(text)
    if len(parts) > 1 and parts[-1] in words_of("after a split"):
        parts = parts[:-1]
    year = parts[-1] if parts and _YEAR.fullmatch(parts[-1]) else ""
    split = _splits().get(join(parts[:-1] if year else parts))
    return split and split + year


@lru_cache(CACHE_SIZE)
def split_name(text: str) -> str:
    """One spelling for each split: "Validation set" is "val"."""
    spelling = without_markup(text)
    return known_split(spelling) or "-".join(tokens(spelling)) or bare_key(spelling)
