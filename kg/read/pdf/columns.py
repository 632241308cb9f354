"""The words of a table as lines of phrases, and its columns from the white space that runs down it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, zip_longest

from kg.read.pdf.layout import Box, Phrase, Phrases, Word, around

_NUMBER = re.compile(r"[<>~≈≤≥$+\-–]? ?\.?\d[\d.,]{0,20}(?:e-?\d{1,3})?[%KMBGTkx×]?(?![\w@-])")
_BARE_NUMBER = re.compile(r"[+\-]?\d{0,9}\.?\d{1,9}%?|[-–—]")
_DECIMAL = re.compile(r"\W?\d{0,9}\.\d")
_SECTION = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2}){0,3}\.?")
_AMOUNT = re.compile(r"\d{1,9}\.?\d{0,9}[KMBGT]")
_SIGNS = "*†‡↑↓▲▼△▽"
_TINY_SPACES = (0.41, 0.47)
"""Those of Computer Modern at 6 and 5 points."""
_OPEN = re.compile(r"\([^()]{1,30}$")
_REMARK = re.compile(r"[(\[][±+\-–↑↓]?\.?\d|[↑↓▲▼]|[*†‡%]{1,3}$")


def is_number(text: str) -> bool:
    """Whether it starts with a number that is no part of a name."""
    return bool(_NUMBER.match(text))


def is_value(text: str) -> bool:
    """A number or a dash, and not the rest of a label, such as "2014)"."""
    return bool(_BARE_NUMBER.fullmatch(text) or _AMOUNT.fullmatch(text) or (is_number(text) and _DECIMAL.match(text)))


def _are_two_values(left: str, right: str) -> bool:
    left, right = left.rstrip(_SIGNS), right.rstrip(_SIGNS)
    if left.isdigit() and right.isdigit() and len(right) == 3 and len(left) < 3:
        # Thousands, set apart by a space.
        return False
    if _AMOUNT.fullmatch(left) and "." in right and _BARE_NUMBER.fullmatch(right):
        return True
    return any(kind.fullmatch(left) and kind.fullmatch(right) for kind in (_BARE_NUMBER, _AMOUNT))


@dataclass(frozen=True, eq=False)
class TextLine(Phrases):
    @cached_property
    def y(self) -> float:
        return sorted(phrase.box.y for phrase in self.phrases)[len(self.phrases) // 2]

    @cached_property
    def size(self) -> float:
        return max(phrase.size for phrase in self.phrases)

    @property
    def has_values(self) -> bool:
        """After its label."""
        return any(is_number(phrase.text) for phrase in self.phrases[1:])

    @property
    def is_heading(self) -> bool:
        """A section's number and its name."""
        return len(self.phrases) == 2 and bool(_SECTION.fullmatch(self.phrases[0].text)) and not self.has_values

    @cached_property
    def decimals(self) -> int:
        """After its label."""
        return sum(bool(_DECIMAL.match(phrase.text)) for phrase in self.phrases[1:])

    @cached_property
    def numbers(self) -> int:
        return sum(is_number(phrase.text) for phrase in self.phrases)


def usual_space(words: Sequence[Word]) -> float:
    """Between two words of one cell, in ems. Cells are not justified, so a wider gap is likely a gutter."""
    gaps = Counter(
        round((word.box.left - last.box.right) / word.size, 2)
        for last, word in pairwise(words)
        if last.text[-1:].isalpha() and abs(last.size - word.size) < 0.1
    )
    spaces = (gap for gap in gaps if 0.2 < gap < 0.39 or (gap in _TINY_SPACES and gaps[gap] > 2))
    return min(spaces, key=lambda gap: (-gaps[gap], gap), default=0.3)


def text_lines(words: Iterable[Word], verticals: Sequence[Box], space: float = 0.38) -> list[TextLine]:
    levels: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if not levels or word.baseline - levels[-1][0].baseline > 0.33 * max(word.size, levels[-1][0].size):
            levels.append([])
        levels[-1].append(word)
    return [_line(sorted(level, key=lambda word: word.box.left), verticals, space) for level in levels]


def _line(words: Sequence[Word], verticals: Sequence[Box], space: float) -> TextLine:
    height = words[0].box.y
    walls = [rule.x for rule in verticals if rule.top < height < rule.bottom]
    phrases = [[words[0]]]
    for word, after in zip_longest(words[1:], words[2:]):
        last = phrases[-1][-1]
        is_walled_off = any(last.box.right - 1 < x < word.box.left + 1 for x in walls)
        if not is_walled_off and (_belong_together(last, word, space) or _goes_on(phrases[-1], word, after)):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return TextLine(tuple(Phrase(tuple(phrase)) for phrase in phrases))


def _goes_on(phrase: Sequence[Word], word: Word, after: Word | None) -> bool:
    """In an open bracket, or with a dash inside a name, as in "Net 2 - dropout"."""
    gap = (word.box.left - phrase[-1].box.right) / word.size
    if gap > (1.5 if phrase[-1].text == "(" else 0.75):
        return False
    if word.text in ("-", "–") and after and after.text[:1].isalpha() and phrase[0].text[:1].isalpha():
        return gap < 0.45 and after.box.left - word.box.right < 0.45 * word.size
    return bool(_OPEN.search(" ".join(each.text for each in phrase[-4:])))


def _belong_together(last: Word, word: Word, space: float) -> bool:
    gap = (word.box.left - last.box.right) / max(last.size, word.size)
    if last.text.endswith("±") or (word.text.startswith("±") and is_number(last.text)):
        return gap < 1.5
    if "/" in (last.text, word.text) or (_REMARK.match(word.text) and is_number(last.text)):
        return gap < 0.8
    if _are_two_values(last.text, word.text):
        # A minus may stand a space before its number.
        return gap < (0.3 if last.text == "-" and "." in word.text else 0.2)
    if last.is_fixed_width or word.is_fixed_width:
        return gap < 0.7
    # TeX widens the space after a full stop, and around a formula's operators and scripts, and in bold.
    is_wider = not last.text[-1:].isalnum() or not word.text[:1].isalnum() or bool(last.marks)
    is_wider = is_wider or (last.is_bold and word.is_bold)
    return gap < space * (1.5 if is_wider else 1.3)


@dataclass(frozen=True, eq=False)
class CellContent(Phrases):
    """The content of one cell, and the columns that it stands in."""

    span: range

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    def with_more(self, other: "CellContent") -> "CellContent":
        phrases = self.phrases + other.phrases if self.box.y < other.box.y + 2 else other.phrases + self.phrases
        return CellContent(phrases, self.span)

    def meets(self, span: range) -> bool:
        return self.span.start < span.stop and span.start < self.span.stop


Slots = list[CellContent | None]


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


def cell_contents(line: TextLine, columns: Sequence[Box], under: Sequence[Box] = ()) -> list[CellContent]:
    """Phrases that run over a narrow gutter are parted, and those in one column are joined.

    `under` is what stands in the header's lower lines.
    """
    cells: list[CellContent] = []
    for whole in line.phrases:
        parts = _parted(whole, columns, is_alone=len(line.phrases) == 1)
        if any(len(part.words) == 1 for part in parts) and _are_over_labels(parts, under):
            # The words of a header over two columns may happen to be centred on one each.
            parts = [whole]
        for phrase in parts:
            span = span_of(phrase.box, columns)
            if cells and cells[-1].meets(span):
                span = _give_way(cells, phrase, span)
            if span:
                cells.append(CellContent((phrase,), span))
    return cells


def _are_over_labels(parts: Sequence[Phrase], under: Sequence[Box]) -> bool:
    return sum(part.box.shared_width(box) > 0 for part in parts for box in under) > 1


def _give_way(cells: list[CellContent], phrase: Phrase, span: range) -> range:
    """Settles a claim to the last cell's column. Gives the columns that are left to the phrase."""
    last = cells[-1]
    if last.span.start < span.start:
        cells[-1] = CellContent(last.phrases, range(last.span.start, span.start))
        return span
    if span.stop <= last.span.stop:
        cells[-1] = CellContent((Phrase(last.phrases[0].words + phrase.words),), last.span)
    return range(last.span.stop, span.stop)


def _parted(phrase: Phrase, columns: Sequence[Box], is_alone: bool) -> list[Phrase]:
    words = phrase.words
    if len(words) == 1 or sum(phrase.box.shared_width(column) > 0 for column in columns) < 2:
        return [phrase]
    parts = []
    start = 0
    for cut in range(1, len(words)):
        if _are_centred(words[start:cut], words[cut:], columns) or (
            not is_alone and _is_gutter(words[cut - 1], words[cut], columns)
        ):
            parts.append(Phrase(words[start:cut]))
            start = cut
    parts.append(Phrase(words[start:]))
    # One part in line with a column is chance, where a group's label runs across the table.
    is_chance = is_alone and any(len(span_of(part.box, columns)) > 1 for part in parts)
    return [phrase] if len(parts) == 1 or is_chance else parts


def _are_centred(before: Sequence[Word], after: Sequence[Word], columns: Sequence[Box]) -> bool:
    """Whether the words before a gap, and the first few after it, are each centred on a column."""

    def column_under(first: Word, last: Word) -> int | None:
        x = (first.box.left + last.box.right) / 2
        return next((index for index, column in enumerate(columns) if abs(x - column.x) < 0.6), None)

    left = column_under(before[0], before[-1])
    if left is not None:
        return any(column_under(after[0], last) == left + 1 for last in after[:4])
    # The longest label may reach the value beside it.
    return len(after) == 1 and is_value(after[0].text) and column_under(after[0], after[0]) is not None


def _is_gutter(last: Word, word: Word, columns: Sequence[Box]) -> bool:
    """A gap as narrow as a space, with words that are each in line with a column of their own."""
    before, after = span_of(last.box, columns), span_of(word.box, columns)
    if before[-1] >= after.start:
        return False
    left, right = columns[before[-1]], columns[after.start]
    is_centred = abs(last.box.x - left.x) < 0.7 and abs(word.box.x - right.x) < 0.7
    is_flush_right = abs(last.box.right - left.right) < 0.3 and abs(word.box.right - right.right) < 0.3
    return is_centred or is_flush_right or abs(word.box.left - right.left) < 0.15
