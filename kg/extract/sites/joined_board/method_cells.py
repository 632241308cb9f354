"""Splits a cell such as `Wren-7BShots=52025.03` into a name, its settings and a month."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kg.names import benchmark_name, setting_key

_MONTH = re.compile(r"((?:19|20)\d\d)\.(0[1-9]|1[0-2])$")
_LONGEST_KEY = 60
_CAPITALISED = re.compile(r"[A-Z][a-z][A-Za-z]|# ?\w|[A-Z][a-z]?[-. ]\w")
# How an English word can begin. In "ABCmode" it shows that the key is not "Cmode".
_ONSET = re.compile(r"[AEIOU#].|.[aeiouy\W]|[BCFGPS]l|[BCDFGPTW]r|[CGPSTW]h|S[ckmnpqtw]|[DT]w|Kn|Ps")
_SYMBOL = re.compile(r"[kmnrt]|alpha|beta|gamma|lambda|epsilon|eps|rank|mode|zero-shot|few-shot|[α-ω]")
_GLUED = re.compile(r"[a-z0-9)][A-Z#]|[A-Z]{2}[a-z]{2}")
# Words such as LoRA, FLOPs and ImageNet have capitals inside, and no key starts there.
_MIXED_CASE_WORD = re.compile(r"[A-Z][a-z][A-Z]{1,2}(?![A-Za-z])|[A-Z]{2,}s(?![a-z])|[A-Z][a-z]{1,20}Net(?![A-Za-z])")
_SIZE_AT_END = re.compile(r"\d[BMK]$")
_SEPARATORS = (", ", "; ")


@dataclass(frozen=True, slots=True)
class MethodCell:
    name: str
    settings: tuple[tuple[str, str], ...] = ()
    date: str | None = None


class CellSplitter:
    """Knows the names and keys of one page, since the clear cells explain the unclear ones."""

    def __init__(self, cells: Iterable[str]) -> None:
        parts = [_parts(_without_month(cell)[0]) for cell in cells]
        self._heads = {part[-1].strip() for part in parts}
        self._keys: set[str] = set()
        joints = {joint for part in parts for joint in part[:-1]}
        self._preceding: dict[str, set[str]] = defaultdict(set)
        for joint in joints:
            for start in _starts(joint):
                self._preceding[joint[start:]].add(joint[start - 1])
        clear = [(joint, found) for joint in joints if (found := self._key_start(joint))]
        self._heads.update(joint[:start].strip() for joint, start in clear)
        self._keys.update(joint[start:] for joint, start in clear)

    def split(self, cell: str) -> MethodCell | None:
        """None where the start of a key cannot be told."""
        text, date = _without_month(cell)
        *joints, last = _parts(text)
        heads, keys = [], []
        for joint in joints:
            start = self._key_start(joint)
            if start is None:
                return None
            heads.append(joint[:start].rstrip(",; "))
            keys.append(joint[start:].strip())
        name, *values = (head.strip() for head in (*heads, last))
        return MethodCell(name, tuple((k, v) for k, v in zip(keys, values, strict=True) if v), date) if name else None

    def _key_start(self, joint: str) -> int | None:
        """Where the key begins in the text before an equals sign. The surest evidence is tried first."""
        starts = _starts(joint)
        listed = next((start for start in reversed(starts) if joint.endswith(_SEPARATORS, 0, start)), None)
        if listed is None:
            return self._best_start(joint, starts)
        # The comma may stand inside a value, and then the key is glued to that value's end.
        later = [start for start in starts if start > listed]
        if setting_key(joint[listed:]) or not _glued_starts(joint, later):
            return listed
        return self._best_start(joint, later) or listed

    def _best_start(self, joint: str, starts: list[int]) -> int | None:
        glued = _glued_starts(joint, starts)
        tidy = [start for start in starts if _is_tidy_key(joint[start:])]
        seen = [start for start in tidy if joint[:start].strip() in self._heads]
        known = [start for start in starts if _is_known_key(joint, start) or joint[start:] in self._keys]
        # A known word after a space may be only the end of a longer key.
        known_and_glued = [start for start in known if joint[start - 1] != " "]
        shaped = [start for start in glued if start in tidy and _CAPITALISED.match(joint, start)]
        shared = [s for s in tidy if len(self._preceding[joint[s:]]) > 1 and s in glued]
        evidence = (
            [start for start in known if start in seen],
            [start for start in seen if start in shaped],
            [start for start in known_and_glued if start in glued and not (shaped and shaped[0] < start)],
            [start for start in known_and_glued if _SYMBOL.fullmatch(joint, start) and len(joint) - start > 3],
            shaped if len(shaped) == 1 else [],
            known_and_glued,
            shared,
            seen[-1:],
            known if not glued else [],
        )
        return next((found[0] for found in evidence if found), None)


def _without_month(cell: str) -> tuple[str, str | None]:
    found = _MONTH.search(cell)
    return (cell[: found.start()].strip(), f"{found[1]}-{found[2]}") if found else (cell, None)


def _parts(text: str) -> list[str]:
    """The text between the equals signs. One inside brackets, as in `kNN (k=5)`, belongs to its name or value."""
    parts, start, depth = [], 0, 0
    last_closing = max(text.rfind(")"), text.rfind("]"))
    for index, character in enumerate(text):
        if character in "([" and index < last_closing:
            depth += 1
        elif character in ")]" or text.startswith(("...", "…"), index):
            depth = max(0, depth - 1)
        elif character == "=" and not depth and text[index - 1 : index] not in ("<", ">", "="):
            parts.append(text[start:index].rstrip())
            start = index + 1
    return [*parts, text[start:]]


def _starts(joint: str) -> list[int]:
    possible = range(max(1, len(joint) - _LONGEST_KEY), len(joint))
    return [
        start
        for start in possible
        if (joint[start].isalpha() or joint[start] == "#")
        and joint[start - 1] != "#"
        and joint[start - 2 : start] != "# "
        and joint.count("(", start) == joint.count(")", start)
    ]


def _glued_starts(joint: str, starts: list[int]) -> list[int]:
    """The places where the case or the kind of character changes with no space between."""
    whole_words = [found.span() for found in _MIXED_CASE_WORD.finditer(joint)] + _registered_words(joint)
    return [
        start
        for start in starts
        if _is_boundary(joint, start) and not any(first < start < last for first, last in whole_words)
    ]


def _registered_words(joint: str) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer(r"(?<= )\w+", joint) if benchmark_name(found[0]).is_registered]


def _is_boundary(joint: str, start: int) -> bool:
    before, first, after = joint[start - 1], joint[start], joint[start + 1 : start + 2]
    if first == "#" or before in ")]…,;" or joint.endswith("...", 0, start):
        return True
    if before in " -_/(" or not first.isupper():
        return False
    if _SIZE_AT_END.match(joint[start - 1 : start + 1]) and after.isupper():
        return False
    is_after_size = _SIZE_AT_END.search(joint[max(0, start - 2) : start]) is not None
    return not before.isupper() or is_after_size or (after.islower() and _ONSET.match(joint, start) is not None)


def _is_tidy_key(key: str) -> bool:
    """Whether no further name could end inside the key."""
    words = _MIXED_CASE_WORD.sub("X", key).split()
    return not any(_GLUED.search(word) and not benchmark_name(word).is_registered for word in words)


def _is_known_key(joint: str, start: int) -> bool:
    key, before = joint[start:], joint[start - 1]
    if _SYMBOL.fullmatch(key) and (len(key) > 4 or not key.isascii() or not before.islower()):
        # After a single capital, the letters may as well go on with that capital's word.
        return before not in "-_ " and not (before.isupper() and not joint[start - 2 : start].isupper())
    # A short word in lower case ends too many other words to count.
    could_be_ending = key[0].islower() and before.isalpha() and (len(key) < 4 or joint[start - 1 :].istitle())
    return before not in "-_" and not could_be_ending and setting_key(key) is not None
