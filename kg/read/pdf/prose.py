"""Words to lines, paragraphs, captions and headings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest

from kg.read.pdf.layout import Box, Phrase, Word, around

_LABEL = re.compile(
    r"(?:(?:Supplementary|Extended Data|Appendix) )?(?P<kind>(?i:Table|Tab\.|Figure|Fig\.|Algorithm|Listing)) ?"
    r"(?:(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,3})?[a-z]?|[IVXL]{1,7})(?= ?[:|—–]|\.(?: |$)|$| -| [A-Z(])"
)
PART_LABEL = re.compile(r"\([a-z]\) ")
BREAK = "\xad"
"""Stands for a hyphen at the end of a line, until the whole paper can show whether it belongs to the word."""
_BROKEN = re.compile(rf"(?<![\w-])([\w-]{{0,60}}){BREAK}([\w-]{{0,60}})")
REFERENCES = re.compile(r"(?:[\dIVX]{1,4}\.? )?(?:References|Bibliography|Literature Cited)", re.IGNORECASE)
_ENTRY = re.compile(r"\[\w{1,8}\] ")
_SECTION_NUMBER = re.compile(r"((?:\d{1,2}|[A-Z]|[IVX]{1,5})(?:\.\d{1,2}){0,3})\.? (?=[A-Z0-9])")


@dataclass(frozen=True, eq=False)
class TextBlock:
    lines: tuple[Phrase, ...]

    @cached_property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    @cached_property
    def text(self) -> str:
        """With BREAK where a hyphen ends a line."""
        return joined(line.written for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size

    @cached_property
    def label(self) -> str | None:
        """Such as "Table 3", if it is a caption."""
        found = _LABEL.match(self.lines[0].text)
        return found[0] if found else None

    @property
    def is_table_caption(self) -> bool:
        return "tab" in (self.label or "").lower()


def joined(lines: Iterable[str]) -> str:
    parts: list[str] = []
    for line in lines:
        if parts and parts[-1].endswith("-") and len(parts[-1]) > 1:
            parts[-1] = parts[-1][:-1] + BREAK
        elif parts:
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def mended(text: str, counts: Mapping[str, int]) -> str:
    """Each broken word as the paper spells it elsewhere. `counts` has its words in small letters."""

    def whole(found: re.Match[str]) -> str:
        start, end = found.groups()
        solid, parted = start + end, f"{start}-{end}"
        lead = counts.get(solid.lower(), 0) - counts.get(parted.lower(), 0)
        if lead:
            return solid if lead > 0 else parted
        # The end was counted here too. TeX breaks a compound only at its own hyphens.
        are_words = min(len(start), len(end)) > 3 and counts.get(start.lower()) and counts.get(end.lower(), 0) > 1
        return solid if start[-1:].islower() and end[:1].islower() and "-" not in solid and not are_words else parted

    return _BROKEN.sub(whole, text).replace(BREAK, "-") if BREAK in text else text


def unwrapped(lines: Iterable[str]) -> str:
    return mended(joined(lines), {})


def lines_of(words: Iterable[Word], reach: float = 1.25) -> list[Phrase]:
    """Runs of words on one baseline, at most `reach` ems apart."""
    lines: list[list[Word]] = []
    for word in words:
        last = lines[-1][-1] if lines else word
        size = max(word.size, last.size)
        is_level = abs(word.baseline - last.baseline) < 0.5 * size
        if lines and is_level and -size < word.box.left - last.box.right < reach * size:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [Phrase(tuple(line)) for line in lines]


def is_prose(line: Phrase) -> bool:
    """Mostly small words, evenly spaced."""
    if len(line.words) < 5:
        return False
    gaps = sorted(word.box.left - last.box.right for last, word in pairwise(line.words))
    small = sum(word.text[:1].islower() for word in line.words)
    space = gaps[len(gaps) // 3]
    return small * 5 >= len(line.words) * 2 and space < 0.8 * line.size and gaps[-2] < space + 0.35 * line.size


def paragraphs_of(words: Iterable[Word], rules: Sequence[Box]) -> list[TextBlock]:
    paragraphs: list[list[Phrase]] = []
    lines = lines_of(word for word in words if not word.is_turned)
    for line, after in zip_longest(lines, lines[1:]):
        goes_on = paragraphs and _continues(paragraphs[-1], line) and not _starts_header(paragraphs[-1], line, after)
        if goes_on and not _is_ruled_off(paragraphs[-1][-1], line, rules):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [TextBlock(tuple(lines)) for lines in paragraphs]


def _continues(lines: Sequence[Phrase], line: Phrase) -> bool:
    last = lines[-1]
    size = max(last.size, line.size)
    drop = line.box.y - last.box.y
    is_label_alone = len(lines) == 1 and len(last.words) <= 3 and bool(_LABEL.fullmatch(last.text.rstrip(".:")))
    if is_label_alone and abs(drop) < 0.5 * size:
        return 0 < line.box.left - last.box.right < 4 * size
    if not 0.5 * size < drop < (2 if is_label_alone else 1.5) * size or (
        line.box.shared_width(last.box) <= 0 and line.box.shared_width(lines[0].box) <= 0
    ):
        return False
    if is_label_alone:
        return len(line.words) > 1
    if _LABEL.match(lines[0].text) and _has_gutters(line):
        return False
    if min(last.size, line.size) < 0.78 * size or (line.words[0].leads_with_mark and not last.text.endswith(",")):
        return False
    if (_LABEL.match(line.text) or PART_LABEL.match(line.text)) and not is_prose(last):
        return False
    if PART_LABEL.match(last.text) and len(last.words) < 5 and len(line.words) < 3:
        return False
    if last.is_bold and not line.is_bold and _SECTION_NUMBER.match(lines[0].text):
        return False
    if _ENTRY.match(lines[0].text):
        # The entries of a list of references have hanging indents.
        return not _ENTRY.match(line.text) and drop < 1.4 * size
    is_heading = len(lines) == 1 and last.is_bold and line.is_bold and _SECTION_NUMBER.match(last.text)
    if is_heading and not _SECTION_NUMBER.match(line.text):
        return abs(last.size - line.size) < 0.3 and last.box.width > max(line.box.width - size, 12 * size)
    return _is_aligned(lines, line, size)


def _starts_header(lines: Sequence[Phrase], line: Phrase, after: Phrase | None) -> bool:
    """The first cell of a table that has no rule between it and its caption."""
    if not after or len(line.words) > 3 or abs(after.box.y - line.box.y) > 0.2 * line.size:
        return False
    is_row = line.box.right < after.box.left < lines[0].box.right and line.box.distance_down(lines[-1].box) > 0
    return is_row and not line.text.endswith(".") and bool(_LABEL.match(lines[0].text)) and not _LABEL.match(after.text)


def _has_gutters(line: Phrase) -> bool:
    """As a header has that stands right under its caption."""
    gaps = [word.box.left - last.box.right for last, word in pairwise(line.words) if last.text[-1:].isalnum()]
    return bool(gaps) and max(gaps) > line.size and (min(gaps) > line.size or max(gaps) > 3 * min(gaps))


def _is_aligned(lines: Sequence[Phrase], line: Phrase, size: float) -> bool:
    last = lines[-1]
    if abs(line.box.x - last.box.x) < 0.3 * size:
        return True
    # A caption's first line may be broken by the wide space after its label.
    starts = [each.box.left for each in lines[-2:] if each.box.distance_down(last.box) < -0.3 * size]
    indent = line.box.left - min(starts, default=last.box.left)
    is_flush = -2.5 * size < indent < 0.5 * size or (len(lines) == 1 and bool(_LABEL.match(last.text)))
    return is_flush and last.box.right > line.box.right - 6 * size


def _is_ruled_off(last: Phrase, line: Phrase, rules: Sequence[Box]) -> bool:
    return any(
        last.box.y < rule.y < line.box.y and rule.shared_width(box) > 0.8 * box.width and rule.width > 40
        for rule in rules
        for box in (last.box, line.box)
    )


def heading_of(paragraph: TextBlock, body_size: float) -> tuple[int, str] | None:
    """Its depth and its text without the number, if it is a section's heading."""
    text = paragraph.text
    if REFERENCES.fullmatch(text) and text[0].isupper():
        return 1, text
    if len(paragraph.lines) > 2 or len(text) > 100 or paragraph.label or paragraph.size < 0.9 * body_size:
        return None
    if text.endswith((".", ",")) or sum(map(str.isalpha, text)) < 3:
        return None
    is_bold, is_large = all(line.is_bold for line in paragraph.lines), paragraph.size > 1.08 * body_size
    if number := _SECTION_NUMBER.match(text):
        name, depth = text[number.end() :], number[1].count(".") + 1
        # Journals set their subsections in plain italics.
        is_plain = depth > 1 and len(paragraph.lines) == 1 and name[0].isalpha() and not text.startswith("0")
        is_capitals = all(line.is_capitals for line in paragraph.lines)
        if is_bold or is_large or is_capitals or (is_plain and len(name) < 60 and paragraph.size > 0.97 * body_size):
            return depth, name
    return (1, text) if is_bold and is_large and text[0].isupper() else None
