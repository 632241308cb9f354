"""Two parts of the names of methods and benchmarks alike: the owner in a hub id, and the version number."""

import re
from functools import cache

from kg.names.registry import items, rows, words_of
from kg.names.spelling import compact

_HUB_ID = re.compile(r"(?:https?://huggingface\.co/(?:datasets/)?)?([A-Za-z0-9][\w.-]+?)(?:/|__)([A-Za-z0-9][^/]*)")

_V = re.compile(r"(?<![a-z])((?:[a-z]+[-_ ])?)([a-z]*)v([0-9]+(?:\.[0-9]+)*)")
_VERSION_WORD = re.compile(r"(?<![a-z])(?:version ?|ver\.? ?|v\.)(?=[0-9])")
_UNDERSCORE_POINT = re.compile(r"(?<![0-9.])([0-9])_([0-9])(?![0-9a-z]|\.[0-9])")
_V_HYPHEN_POINT = re.compile(r"(?<![a-z])(v[0-9])-([0-9])(?![0-9a-z]|\.[0-9])")


@cache
def _publishers() -> frozenset[str]:
    return frozenset(owner.lower() for row in rows("hub_owners") for owner in items(row["owners"]))


def split_owner(spelling: str) -> tuple[str | None, str]:
    """Whatever could be an owner, and the rest. What follows the slash in "ViT-B/16" is too little for a name."""
    found = _HUB_ID.fullmatch(spelling)
    if found and re.search(r"[A-Za-z]", found[2]):
        return found[1], found[2]
    return None, spelling


def without_publisher(spelling: str) -> str:
    """Drops an owner who made the thing. Anyone else's upload under the same name may be another model."""
    owner, name = split_owner(spelling)
    if owner and (owner.lower() in _publishers() or _repeats(owner, name)):
        return name
    return spelling


def _repeats(owner: str, name: str) -> bool:
    # Four letters keep out pairs such as "AP/AP50" and an owner "a" of "albert".
    return len(owner) >= 4 and compact(name).startswith(compact(owner))


def with_plain_versions(folded: str) -> str:
    """Writes "v1.5", "V1-5" and "1_5" as "1.5", and "v2" as "2.0"."""
    folded = _UNDERSCORE_POINT.sub(r"\1.\2", folded) if "_" in folded else folded
    if "v" not in folded:
        return folded
    return _V.sub(_without_v, _V_HYPHEN_POINT.sub(r"\1.\2", _VERSION_WORD.sub("v", folded)))


def _without_v(found: re.Match[str]) -> str:
    before, word, number = found.groups()
    if f"{word}v" in words_of("ends in v") or compact(f"{before}{word}v") in words_of("ends in -V"):
        return found[0]
    return f"{before}{word} {number}{'' if '.' in number else '.0'} "
