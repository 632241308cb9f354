"""Puts the words of each row under the header's columns, from the right, or says why they do not fit."""

import re
from collections.abc import Iterator

from kg.read.lines import Line, squeeze
from kg.read.pasted.spaced.header import Header, Shape, cell_length, take, without_right
from kg.read.pasted.spaced.words import (
    decimals,
    is_missing,
    is_number,
    is_rank,
    is_row,
    is_size,
    is_value,
    is_version,
    magnitudes,
    stands_out,
    value_run,
    words_of,
)
from kg.records import Notice

_COMPARED_ROWS = 200
_ORGANISATION_ENDINGS = ("AI", "Lab", "Labs", "Research", "University", "DeepMind", "Inc.", "Cloud", "Team", "2.0")


class _UnfitRowError(Exception):
    """The row's cells cannot be placed, for the reason in the message."""


class RowSplitter:
    def __init__(self, header: Header) -> None:
        self._header, self._count = header, len(header.middle)
        compared = filter(is_row, header.body[:_COMPARED_ROWS])
        rows = [without_right(words_of(line)[header.has_rank :], header.right)[0] for line in compared]
        exact = [words[-self._count :] for words in rows if value_run(words) == self._count]
        # The first column as the rows that leave no doubt have it, unless most of its values are that small.
        firsts = [first for first, *rest in exact if not stands_out(first, rest)]
        self._firsts = firsts if len(firsts) * 2 >= len(exact) else [values[0] for values in exact]
        before = [words[-self._count - 1] for words in rows if len(words) > self._count + 1]
        self._sizes_have_letters = sum(map(is_size, before)) >= sum(map(is_number, before))

    def rows(self, notices: list[Notice]) -> Iterator[tuple[Line, list[str]]]:
        """Each line with its cells. A group row has one."""
        for line in self._header.body:
            try:
                if not is_row(line) or (line is not self._header.body[-1] and self._is_numbered_group(line)):
                    yield line, [line.text.strip(" :-–—=")]
                else:
                    yield line, self._tabbed(line) or self._spaced(line)
            except _UnfitRowError as unfit:
                notices.append(Notice(f"{unfit}; it is not read", line.locator, refused=True))

    def _is_numbered_group(self, line: Line) -> bool:
        """ "Tier 2" is a group where rows have many more cells."""
        words = words_of(line)
        values = list(filter(is_value, words))
        return self._count > 2 and len(values) == 1 and "." not in values[0] and not any(map(is_size, words))

    def _tabbed(self, line: Line) -> list[str]:
        """Tabs, as a browser copies them, leave no doubt, and can hold an empty cell."""
        cells, header = [squeeze(cell) for cell in line.raw.split("\t")], self._header
        return cells if len(cells) == len(header.stub) + len(header.columns) and cells[header.has_rank] else []

    def _spaced(self, line: Line) -> list[str]:
        header, words = self._header, words_of(line)
        rank = [words.pop(0) if is_rank(words[0]) else ""] if header.has_rank else []
        words, right = without_right(words, header.right)
        name, values = words[: -self._count], words[-self._count :]
        pairs = zip(header.middle, values, strict=False)
        if not name or not all(is_value(word) or (each.shape is Shape.SIZE and is_size(word)) for each, word in pairs):
            raise _UnfitRowError(f"the row does not end in the header's {self._count} values")
        left: list[str] = []
        for column in reversed(header.left):
            of_text = min(len(name) - 1, 1 + (name[-1] in _ORGANISATION_ENDINGS))
            left.insert(0, take(name, of_text if column.shape is Shape.TEXT else cell_length(name, column)))
        if not all(left) and any(map(is_missing, values[:2])):
            raise _UnfitRowError(f"the row is a cell short, or has no {header.left[-1].name}: its dash could be either")
        # Where sizes carry their own letter, a bare number in their column has slipped in from the results.
        is_shifted = left and header.left[-1].shape is Shape.SIZE and self._sizes_have_letters and is_number(left[-1])
        if is_shifted and len(name) > 1 and is_size(name[-1]):
            raise _UnfitRowError(f"the row has more than the header's {self._count} values")
        self._check_name_end(name, values)
        return [*rank, " ".join(name), *left, *values, *right]

    def _check_name_end(self, name: list[str], values: list[str]) -> None:
        """A number between the name and the values could be either, and only its looks can tell."""
        is_anchored = any(column.shape is not Shape.TEXT for column in self._header.left)
        last, first = name[-1], values[0]
        is_small = re.fullmatch(r"\d(?:\.\d)?", first) and stands_out(first, values[1:])
        if len(name) > 1 and is_value(last):
            is_alike = decimals(last) in map(decimals, self._firsts)
            if not is_version(last) or (not is_anchored and is_alike and self._is_near(last)):
                raise _UnfitRowError(
                    f"the row has more than the header's {self._count} values, or '{last}' is part of the name"
                )
        elif is_small and not is_anchored and self._firsts and not self._is_near(first):
            raise _UnfitRowError(f"the row is a value short if '{first}' is part of the name")

    def _is_near(self, version: str) -> bool:
        numbers = magnitudes(self._firsts)
        return bool(numbers) and min(numbers) / 2 <= float(version) <= max(numbers) * 2
