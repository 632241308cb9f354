"""Which rows of a table vary another row, and which row that is."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from kg.names import plain_key

_MARK = re.compile(r"(?<!\w)(?:w/o|w\.o\.|without|w/|with)(?=[ .])|\+(?!\+)|(?<!\S)[-−–](?= ?[^\W\d_])", re.IGNORECASE)
_ADDING = ("+", "w/", "with")
_WHOLE = re.compile(r"\b(?:ours?|full|complete|proposed)\b", re.IGNORECASE)
_REMARK = re.compile(r" ?[(\[](?:ours?|full|full model|base|baseline|proposed)[)\]]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Change:
    stem: str
    """The name before the mark. A row such as "w/o X" has none."""
    adds: bool
    what: str


@dataclass(frozen=True, slots=True)
class Variant:
    row: int
    base: int
    change: Change
    previous: int | None = None
    """The row above, where this one may build on that in place of the base."""


def _changes(label: str) -> Iterator[Change]:
    """Each way to read the label as a name and a change, the longest name first."""
    for mark in reversed(list(_MARK.finditer(label))):
        stem, what = label[: mark.start()], label[mark.end() :].strip(" .")
        what = what.removesuffix(")") if stem.rstrip().endswith("(") else what
        if any(map(str.isalpha, what)) and not stem.endswith("+"):
            yield Change(stem.rstrip(" (,"), mark[0].lower() in _ADDING, _REMARK.sub("", what) or what)


def as_printed(name: str, cells: Collection[str]) -> str:
    """A row such as "+ X" is read with the name above it put in front. This takes that off again."""
    endings = (name[mark.start() :] for mark in _MARK.finditer(name))
    return name if name in cells else next((ending for ending in endings if ending in cells), name)


def _key(label: str) -> str:
    return plain_key(_REMARK.sub("", label) or label)


class _Rows:
    def __init__(self, labels: Sequence[str], title: str) -> None:
        self._labels = labels
        self._keys = [_key(label) for label in labels]
        self._short_title = plain_key(title.partition(":")[0]) if ":" in title else None
        self._changes = [list(_changes(label)) for label in labels]
        self._bare = [next((each for each in changes if not each.stem), None) for changes in self._changes]
        self._named = [row for row, bare in enumerate(self._bare) if bare is None]

    def _is_whole(self, row: int) -> bool:
        is_cut_down = any(not change.adds for change in self._changes[row])
        return not is_cut_down and (bool(_WHOLE.search(self._labels[row])) or self._keys[row] == self._short_title)

    def _nearest(self, rows: Sequence[int], row: int) -> int | None:
        """The last one above, or else the first one below."""
        return max((each for each in rows if each < row), default=min(rows, default=None))

    def _opposite(self, row: int, change: Change) -> int | None:
        wanted = Change(change.stem, not change.adds, change.what)
        neighbours = (each for each in (row - 1, row + 1) if 0 <= each < len(self._labels))
        return next((each for each in neighbours if wanted in self._changes[each]), None)

    def _whole_for(self, row: int) -> int | None:
        """Removals stand below the full model, or above it. Between two other methods they could be either's."""
        above = max((each for each in range(row) if not (bare := self._bare[each]) or bare.adds), default=None)
        below = next((each for each in self._named if each > row), None)
        below_has_own = below is not None and any(self._bare[below + 1 : below + 2])
        if above is not None and self._is_whole(above):
            return above
        if below is not None and not below_has_own and (self._is_whole(below) or self._named == [below]):
            return below
        return (
            self._head_of_block(row, above, is_last=below is None)
            if above is not None and above in self._named
            else None
        )

    def _head_of_block(self, row: int, above: int, *, is_last: bool) -> int | None:
        """The name above a removal may be just another variant, such as "2 layers", of the model further up."""
        heads = [each for each in self._named if any(self._bare[each + 1 : each + 2])]
        if self._bare.count(self._bare[row]) > 1 or (len(heads) > 1 and above == heads[0]):
            return above
        wholes = [each for each in self._named if self._is_whole(each)]
        if len(wholes) == 1 and wholes[0] < row and "full" in self._labels[wholes[0]].casefold():
            return wholes[0]
        return above if is_last and len(heads) == 1 and not wholes else None

    def _of_bare(self, row: int, change: Change) -> Variant | None:
        base = max((each for each in self._named if each < row), default=None) if change.adds else self._whole_for(row)
        if base is None:
            return None
        above = self._bare[row - 1] if row else None
        return Variant(row, base, change, row - 1 if above and above.adds == change.adds else None)

    def _of_named(self, row: int, change: Change) -> Variant | None:
        rows = [each for each in self._named if each != row and self._keys[each] == _key(change.stem)]
        if not rows and _key(change.stem) in ("ours", self._short_title) and not change.adds:
            rows = [each for each in self._named if self._is_whole(each)]
            rows = rows if len(rows) == 1 else []
        base = self._nearest(rows, row)
        return None if base is None else Variant(row, base, change)

    def variant(self, row: int) -> Variant | None:
        bare = self._bare[row]
        for change in [bare] if bare else self._changes[row]:
            if (opposite := self._opposite(row, change)) is not None:
                return Variant(row, opposite, change) if change.adds else None
            if found := self._of_bare(row, change) if bare else self._of_named(row, change):
                return found
        return None


def variants(labels: Sequence[str], title: str) -> list[Variant]:
    """`title` is the paper's, whose short name may be that of the full model."""
    rows = _Rows(labels, title)
    return [found for row in range(len(labels)) if (found := rows.variant(row))]
