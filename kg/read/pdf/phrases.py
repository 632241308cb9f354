"""The words of a table, as lines of phrases that each belong in one cell."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from kg.read.pdf.layout import Box, Phrase, Phrases, Word

_NUMBER = re.compile(r"[<>~≈≤≥$+\-–]? ?\.?\d[\d.,]{0,20}(?:e-?\d{1,3})?[%KMBGTkx×]?(?![\w@-])")
_BARE_NUMBER = re.compile(r"[+\-]?\d{0,9}\.?\d{1,9}%?|[-–—]")
_AMOUNT = re.compile(r"\d{1,9}\.?\d{0,9}[KMBGT]")
_REMARK = re.compile(r"[(\[][±+\-–↑↓]?\.?\d|[↑↓▲▼]|[*†‡%]{1,3}$")


def is_number(text: str) -> bool:
    """Whether it starts with a number that is no part of a name."""
    return bool(_NUMBER.match(text))


def _are_two_values(left: str, right: str) -> bool:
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
    return min((gap for gap in gaps if 0.2 < gap < 0.39), key=lambda gap: (-gaps[gap], gap), default=0.3)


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
    for word in words[1:]:
        last = phrases[-1][-1]
        is_walled_off = any(last.box.right - 1 < x < word.box.left + 1 for x in walls)
        if _belong_together(last, word, space) and not is_walled_off:
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return TextLine(tuple(Phrase(tuple(phrase)) for phrase in phrases))


def _belong_together(last: Word, word: Word, space: float) -> bool:
    gap = (word.box.left - last.box.right) / max(last.size, word.size)
    if last.text.endswith("±") or (word.text.startswith("±") and is_number(last.text)):
        return gap < 1.5
    if "/" in (last.text, word.text) or (_REMARK.match(word.text) and is_number(last.text)):
        return gap < 0.8
    if _are_two_values(last.text, word.text):
        return gap < 0.2
    if last.is_fixed_width or word.is_fixed_width:
        return gap < 0.7
    # TeX widens the space after a full stop, and around a formula's operators and scripts.
    is_wider = not last.text[-1:].isalnum() or not word.text[:1].isalnum() or bool(last.marks)
    return gap < space * (1.5 if is_wider else 1.3)
