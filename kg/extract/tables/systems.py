"""Which of the columns beside a method's name are part of which system a row is."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg.extract.tables.words import only
from kg.names import method_name, states_size

if TYPE_CHECKING:
    from kg.extract.tables.facets import Facets

_SOLD_BY_SIZE = range(5 * 10**8, 10**11)
"""Smaller networks go by a size word, and the largest models come in one size."""
# Models are sold as 6.7B and 1.3B, but one of 7.2B is called 7B.
_JUST_OVER = re.compile(r"([6-9]|[1-9][0-9])\.[0-4][0-9]? ?B")
_BEFORE_BILLIONS = re.compile(r"(?<=[0-9]) (?=B\b)")
_SIZED = ("size", "parameters", "llm", "base_model")


def settle_names(lines: Sequence["Facets"]) -> None:
    _add_sizes(lines)
    _round_sizes(lines)
    _drop_needless_values(lines)


def _drop_needless_values(lines: Sequence["Facets"]) -> None:
    """A tick, a backbone, "Frames = 8" and "24M" join a name only to tell that method's own rows apart."""
    counts = Counter(name for name, _ in {((*each.name,), each.count) for each in lines})
    for each in lines:
        each.name += [each.count] if each.count and counts[*each.name] > 1 else []
    values: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
    for each in lines:
        values[*each.name].add(tuple(each.variants))
    for each in lines:
        if each.name and len(values[*each.name]) == 1:
            each.settings += [setting for setting in each.values.values() if setting not in each.settings]
            each.variants = [text for text in each.variants if text not in each.values]


def has_size(name: Sequence[str], size: str) -> bool:
    """Beside a count in billions, the "Base" of "Wren-Base" is its tuning."""
    text = " ".join(name)
    return states_size(text) and not (method_name(text).size == "base" and size.endswith("B"))


def size_in(text: str) -> str | None:
    """Of "7B" and "Vicuna-7B"."""
    named = method_name(f"model {_BEFORE_BILLIONS.sub('', text)}")
    size = named.size or ""
    return size if size.endswith("B") and ("x" in size or (named.parameters or 0) in _SOLD_BY_SIZE) else None


def size_of_group(text: str) -> str | None:
    """Of "7B models", which may hold one of 8B too."""
    return size_in(text.lstrip("~≈")) if only("of a size", re.sub(r"[0-9.]+ ?B", "", text)) else None


def _add_sizes(lines: Sequence["Facets"]) -> None:
    """So "Wren" beside "Vicuna-7B" is "Wren 7B". The base stays in the name only where that size has several."""
    for each in lines:
        said = filter(None, [each.size, *(size_in(value) for key, value in each.settings if key in _SIZED)])
        # A whole number is what a model is called, and a decimal one what was counted.
        each.size = min(reversed([*said]), key=lambda size: "." in size, default=None)
    sized = [each for each in lines if each.size and each.name]
    variants: dict[tuple[str | None, ...], set[tuple[str, ...]]] = defaultdict(set)
    for each in sized:
        variants[*each.name, each.size].add(tuple(filter(size_in, each.variants)))
    for each in sized:
        if len(variants[*each.name, each.size]) == 1:
            each.variants = [text for text in each.variants if not size_in(text)]
        if each.size and not any(map(size_in, each.variants)) and not has_size(each.name, each.size):
            each.name.append(each.size)


def _round_sizes(lines: Sequence["Facets"]) -> None:
    """So "Wren" beside "7.2B" is "Wren 7B", unless the table has another Wren of about that size."""
    names = {(*each.name,) for each in lines}
    rounded = {
        name: (*name[:-1], f"{found[1]}B")
        for name in names
        if len(name) > 1 and (found := _JUST_OVER.fullmatch(name[-1]))
    }
    uses = Counter(rounded.get(name, name) for name in names)
    for each in lines:
        if (name := rounded.get((*each.name,))) and uses[name] == 1:
            each.name = list(name)
