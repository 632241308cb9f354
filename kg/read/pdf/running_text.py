"""A paper's prose across its columns and pages, and the sections that it falls into."""

import re
from collections import Counter
from typing import NamedTuple

from kg.read.pdf.layout import PageView
from kg.read.pdf.prose import PART_LABEL, TextBlock, heading_of, is_prose, joined, mended

_NUMBER = re.compile(r"(?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3})?|\b[IVXL]{1,7}\b")
_MENTION = re.compile(rf"\b(?:[Tt]ables?|TABLE|Tab\.) ?((?:(?:{_NUMBER.pattern})(?:, and |, | and )?){{1,6}})")
_ROMAN = re.compile(r"[IVX]{1,5}\. ")
_LETTERED = re.compile(r"[A-H]\. (?=[A-Z])")
_LONGEST_PARAGRAPH = 5_000


class Place(NamedTuple):
    paragraph: int
    """How many paragraphs stand before it."""
    headings: tuple[str, ...]


class _Heading(NamedTuple):
    depth: int
    name: str
    size: float
    is_roman: bool


class RunningText:
    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self._headings: list[_Heading] = []
        self._mentions: dict[str, list[Place]] = {}
        self._words: Counter[str] = Counter()
        self._margins: set[tuple[str, int]] = set()
        self._edges = (0.0, 0.0)
        self._open: int | None = None
        """The paragraph that a float, a footnote or the end of a column has broken off."""

    @property
    def place(self) -> Place:
        return Place(len(self.paragraphs), tuple(heading.name for heading in self._headings))

    def start_page(self, page: PageView) -> None:
        self._words.update(word.text.strip(".,;:()").lower() for word in page.words)
        heights = [word.box.top for word in page.words if not word.is_turned]
        self._edges = min(heights) + 5, max(heights) - 5

    def add(self, paragraph: TextBlock, body_size: float, is_title: bool = False) -> None:
        text = paragraph.text
        if self._is_running_head(paragraph):
            return
        if not is_title and (heading := self._heading(paragraph, body_size)):
            self._headings = [*(outer for outer in self._headings if outer.depth < heading.depth), heading]
            self.paragraphs.append(text)
            self._open = None
            return
        if not is_title and _is_stray(paragraph, body_size):
            return
        for number in () if paragraph.label else _NUMBER.findall(" ".join(_MENTION.findall(text))):
            self._mentions.setdefault(number, []).append(self.place)
        is_aside = paragraph.label or paragraph.size < 0.93 * body_size or paragraph.lines[0].words[0].leads_with_mark
        if is_aside or is_title or PART_LABEL.match(text):
            self.paragraphs.append(text)
            return
        if self._open is not None and _goes_on(self.paragraphs[self._open], paragraph):
            self.paragraphs[self._open] = joined((self.paragraphs[self._open], text))
        else:
            self._open = len(self.paragraphs)
            self.paragraphs.append(text)

    def _is_running_head(self, paragraph: TextBlock) -> bool:
        """It is a page's first or last line, and an earlier page has the same."""
        if len(paragraph.lines) > 1 or self._edges[0] < paragraph.box.top < self._edges[1]:
            return False
        key = re.sub(r"\d", "", paragraph.text), round(paragraph.box.top)
        is_known = key in self._margins
        self._margins.add(key)
        return is_known

    def _heading(self, paragraph: TextBlock, body_size: float) -> _Heading | None:
        text, size = paragraph.text, paragraph.size
        if self._headings and self._headings[0].is_roman and (letter := _LETTERED.match(text)):
            is_short = len(paragraph.lines) < 3 and len(text) < 80 and not text.endswith((".", ","))
            return _Heading(2, text[letter.end() :], size, False) if is_short else None
        found = heading_of(paragraph, body_size)
        if found is None:
            return None
        depth, name = found
        if name == text:
            # With no number, only its size shows its depth.
            depth += sum(outer.size > size + 0.5 for outer in self._headings)
        return _Heading(depth, name, size, bool(_ROMAN.match(text)))

    def headings_of(self, label: str | None, place: Place) -> tuple[str, ...]:
        """A captioned table floats, often into the next section. Its headings are those of the text that cites it."""
        number = _MENTION.search(label or "")
        cited = self._mentions.get(number[1], []) if number else []
        if not cited or any(other.headings == place.headings for other in cited):
            return place.headings
        return min(cited, key=lambda other: abs(other.paragraph - place.paragraph)).headings

    def mended(self, text: str) -> str:
        return mended(text, self._words)


def _is_stray(paragraph: TextBlock, body_size: float) -> bool:
    """Page numbers, formulas and the labels of charts."""
    text = paragraph.text
    if paragraph.label or (text.endswith(".") and text[:1].isalpha()):
        return False
    if len(text.split()) < 3 or sum(map(str.isalpha, text)) * 2 < len(text):
        return True
    is_short = len(text.split()) < 4 * len(paragraph.lines)
    return is_short and paragraph.size < 0.93 * body_size and not any(map(is_prose, paragraph.lines))


def _goes_on(before: str, paragraph: TextBlock) -> bool:
    if before.endswith((".", ":", "?")) or len(before) > _LONGEST_PARAGRAPH:
        return False
    is_cut = len(before) > 80 and (before[-1].islower() or before[-1] in ",-") and is_prose(paragraph.lines[0])
    return paragraph.text[:1].islower() or (is_cut and not paragraph.lines[0].words[0].is_bold)
