"""Letters as the author typed them: accents back on their letters, and small capitals as small letters."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘¯˚¸˙˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0304\u030a\u0327\u0307\u030b", strict=True)
)
_LONGEST_LINE = 150


class Font(NamedTuple):
    size: float
    is_bold: bool
    is_fixed_width: bool
    is_small_capitals: bool = False


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    font: Font
    follows_space: bool = False
    """In PDFium's view, which knows that an "f" leans over the space after it."""


def with_accents(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """TeX draws an accent apart from its letter, and PDFium may give it only at the end of the line."""
    whole = list(glyphs)
    for place in reversed([place for place, glyph in enumerate(glyphs) if glyph.text in _ACCENTS]):
        accent = whole[place]
        near = (*range(place + 1, min(place + 3, len(whole))), *range(place - 1, max(place - _LONGEST_LINE, -1), -1))
        owner = next((index for index in near if _bears(whole[index], accent)), None)
        if owner is not None:
            text = whole[owner].text.replace("ı", "i") + _ACCENTS[accent.text]
            whole[owner] = whole[owner]._replace(text=unicodedata.normalize("NFC", text))
        if owner is not None or accent.text != "`":
            del whole[place]
    return whole


def _bears(letter: Glyph, accent: Glyph) -> bool:
    is_under = letter.left < (accent.left + accent.right) / 2 < letter.right
    is_level = abs(letter.baseline - accent.baseline) < 0.5 * letter.font.size
    return is_under and is_level and letter.text.isalpha() and letter.text not in _ACCENTS


def with_small_letters(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Most fonts have no small capitals, and draw capitals at four fifths of the size. "LoRA" would read as "LORA"."""
    typed: list[Glyph] = []
    fonts: tuple[Font, Font] | None = None
    for font, group in groupby(glyphs, attrgetter("font")):
        run = list(group)
        if typed and _is_smaller_capital(typed[-1], run[0]):
            fonts = typed[-1].font, font
        if fonts and (font not in fonts or any(glyph.text.islower() for glyph in run)):
            fonts = None
        if fonts and font == fonts[1]:
            full = fonts[0]._replace(is_small_capitals=True)
            run = [glyph._replace(text=glyph.text.lower(), font=full) for glyph in run]
        typed += run
    return typed


def _is_smaller_capital(last: Glyph, glyph: Glyph) -> bool:
    size = last.font.size
    if not (last.text.isupper() and glyph.text.isupper() and 0.69 * size < glyph.font.size < 0.86 * size):
        return False
    return abs(last.baseline - glyph.baseline) < 0.02 * size and abs(glyph.left - last.right) < 0.2 * size
