"""Columns, from the white space that runs down a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from kg.read.pdf.layout import Box, Phrase, Phrases, Word, around
from kg.read.pdf.phrases import TextLine


@dataclass(frozen=True, eq=False)
class Placed(Phrases):
    """The content of one cell, and the columns that it stands in."""

    span: range

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    def with_more(self, other: "Placed") -> "Placed":
        phrases = self.phrases + other.phrases if self.box.y < other.box.y + 2 else other.phrases + self.phrases
        return Placed(phrases, self.span)

    def meets(self, span: range) -> bool:
        return self.span.start < span.stop and span.start < self.span.stop


Slots = list[Placed | None]


def columns_of(boxes: Sequence[Box]) -> list[Box]:
    """The extent of each column's content, from left to right."""
    groups: list[list[Box]] = []
    right = float("-inf")
    for box in sorted(boxes, key=lambda box: box.left):
        if box.left > right:
            groups.append([])
        groups[-1].append(box)
        right = max(right, box.right)
    columns = []
    for group in groups:
        gutter = _bridged_gutter(group)
        if gutter is None:
            columns.append(around(group))
        else:
            columns += columns_of([box for box in group if not box.left < gutter < box.right])
    return columns


def _bridged_gutter(boxes: Sequence[Box]) -> float | None:
    """A gap that most rows leave, and a few spanning cells cross."""
    edges = sorted([(box.left, 1) for box in boxes] + [(box.right, -1) for box in boxes])
    depths = list(accumulate(step for _, step in edges))
    before, after = list(accumulate(depths, max)), list(accumulate(reversed(depths), max))[::-1]
    valleys = [
        (depth, edges[index][0] - edges[index + 1][0], (edges[index][0] + edges[index + 1][0]) / 2)
        for index, depth in enumerate(depths[:-1])
        if 0 < depth < 0.6 * min(before[index], after[index]) and edges[index + 1][0] - edges[index][0] > 0.5
    ]
    return min(valleys)[2] if valleys else None


def span_of(box: Box, columns: Sequence[Box]) -> range:
    """The columns that it overlaps, or the two that it stands midway between, or else the nearest."""
    shares = [box.shared_width(column) for column in columns]
    hit = [index for index, share in enumerate(shares) if share > 0.25 * min(box.width, columns[index].width)]
    for index, (left, right) in enumerate(pairwise(columns)):
        if not hit and abs(box.x - (left.x + right.x) / 2) < 0.12 * (right.x - left.x):
            return range(index, index + 2)
    hit = hit or [shares.index(max(shares))]
    return range(hit[0], hit[-1] + 1)


def placed(line: TextLine, columns: Sequence[Box]) -> list[Placed]:
    """Phrases that run over a narrow gutter are parted, and those in one column are joined."""
    cells: list[Placed] = []
    for whole in line.phrases:
        for phrase in _parted(whole, columns) if len(line.phrases) > 1 else [whole]:
            span = span_of(phrase.box, columns)
            if cells and cells[-1].meets(span):
                span = _give_way(cells, phrase, span)
            if span:
                cells.append(Placed((phrase,), span))
    return cells


def _give_way(cells: list[Placed], phrase: Phrase, span: range) -> range:
    """Settles a claim to the last cell's column. Gives the columns that are left to the phrase."""
    last = cells[-1]
    if last.span.start < span.start:
        cells[-1] = Placed(last.phrases, range(last.span.start, span.start))
        return span
    if span.stop <= last.span.stop:
        cells[-1] = Placed((Phrase(last.phrases[0].words + phrase.words),), last.span)
    return range(last.span.stop, span.stop)


def _parted(phrase: Phrase, columns: Sequence[Box]) -> list[Phrase]:
    parts = [[phrase.words[0]]]
    for last, word in pairwise(phrase.words):
        if _is_gutter(last, word, columns):
            parts.append([])
        parts[-1].append(word)
    return [Phrase(tuple(part)) for part in parts]


def _is_gutter(last: Word, word: Word, columns: Sequence[Box]) -> bool:
    """A gap as narrow as a space, with words that are each in line with a column of their own."""
    before, after = span_of(last.box, columns), span_of(word.box, columns)
    if before[-1] >= after.start:
        return False
    left, right = columns[before[-1]], columns[after.start]
    is_centred = abs(last.box.x - left.x) < 0.7 and abs(word.box.x - right.x) < 0.7
    is_flush_right = abs(last.box.right - left.right) < 0.3 and abs(word.box.right - right.right) < 0.3
    return is_centred or is_flush_right or abs(word.box.left - right.left) < 0.15
