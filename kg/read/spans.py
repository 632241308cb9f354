"""Styled text made plain: which superscripts are footnote marks, and which are part of a name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from kg.read.lines import squeeze

Script = Literal["", "sup", "sub", "mark"]
"""A "mark" is a superscript that the format itself calls a footnote mark."""

_MARK = re.compile(r"[*†‡§¶‖#+⋆★☆◇◆♢♦⋄△▲♠♣♡♥♭♮♯∘°]{1,4}|\d{1,2}|[a-zα-ω]")
_CITATION = re.compile(r"\[([\d,; –-]{1,40})\]")
_POWER_OF_TEN = re.compile(r"(?:^|[×x·* ])10$")
_SHORT_SYMBOL = re.compile(r"(?:^|[\s(])(?:[A-Za-zχ]|m?A[PR])$")
_SIDE_LENGTH = re.compile(r"(?<![\w.,-])\d{3,4}$")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_]/[^\W\d_]|^ ?(?:\d+(?:\.\d+)?[BM]|XL) ?$")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    is_bold: bool = False
    script: Script = ""


@dataclass(frozen=True, slots=True)
class PlainText:
    text: str
    is_bold: bool
    marks: tuple[str, ...]
    citations: tuple[str, ...]


def tidy(text: str) -> str:
    """One space between words, and one line break between lines that are not blank."""
    if "\n" not in text:
        return squeeze(text)
    return "\n".join(filter(None, map(squeeze, text.split("\n"))))


def is_word(subscript: str) -> bool:
    """A word, a name or a size stays apart from what it is set under: "BERT BASE", but "AP50" and "APS"."""
    return _WORD.search(subscript) is not None


def cell_text(spans: Sequence[Span]) -> PlainText:
    """The text of a cell, with its footnote marks and citations set apart."""
    runs = _runs(spans)
    parts: list[str] = []
    marks: list[str] = []
    citations: list[str] = []
    for index, (script, text) in enumerate(runs):
        before = parts[-1][-20:] if parts else ""
        after = runs[index + 1][1] if index + 1 < len(runs) else ""
        if not script:
            parts.append(text)
        elif script == "mark":
            marks += text.split()
        elif script == "sub":
            parts.append(f" {text}" if is_word(text) else _subscript(before, text))
        elif cited := _CITATION.fullmatch(text.strip()):
            citations += re.findall(r"\d+", cited[1])
        elif raised := _part_of_a_name(before, text.strip(), after):
            parts.append(raised)
        elif found := _marks_in(text):
            marks += found
        else:
            parts.append(f" {text} ")
    is_bold = next((span.is_bold for span in spans if any(map(str.isalnum, span.text))), False)
    return PlainText(tidy("".join(parts)), is_bold, tuple(marks), tuple(citations))


def prose_text(spans: Sequence[Span]) -> str:
    """The text of a paragraph. Its marks stay, since a footnote starts with one."""
    parts: list[str] = []
    for script, text in _runs(spans):
        before = parts[-1][-20:] if parts else ""
        if script == "sub":
            parts.append(_subscript(before, text))
        elif script:
            parts.append(_part_of_a_name(before, text.strip(), "") or f" {text} ")
        else:
            parts.append(text)
    return tidy("".join(parts))


def _runs(spans: Sequence[Span]) -> list[tuple[Script, str]]:
    scripts = {span.script for span in spans if span.text.strip()}
    # Authors put a whole cell in <sub> or <sup> to make it small.
    if scripts in ({"sup"}, {"sub"}):
        return [("", "".join(span.text for span in spans))]
    return [(script, "".join(span.text for span in run)) for script, run in groupby(spans, lambda span: span.script)]


def _subscript(before: str, text: str) -> str:
    """Joined on, but never so that two numbers become one."""
    if before[-1:].isdigit() and (text[:1].isdigit() or text[:1] in (".", "+", "-", "−")):
        return f" ({text.strip()})"
    return text


def _part_of_a_name(before: str, text: str, after: str) -> str | None:
    """As in 10^-3, R², AP^50, 224² and U²-Net."""
    if _POWER_OF_TEN.search(before) and re.fullmatch(r"[-−]?\d{1,2}", text) and (before != "10" or text[0] in "-−"):
        return f"^{text}"
    is_inside_word = before[-1:].isalpha() and re.match(r"-?[A-Za-z]", after)
    if text in ("2", "3") and (is_inside_word or _SHORT_SYMBOL.search(before) or _SIDE_LENGTH.search(before)):
        return text.translate(_RAISED)
    if _SHORT_SYMBOL.search(before) and re.fullmatch(r"\d\d|[a-z]", text):
        return text if text.isdigit() else f" {text} "
    if before[-1:].isdigit() and text in ("st", "nd", "rd", "th"):
        return text
    return None


def _marks_in(text: str) -> list[str]:
    pieces = [piece.strip("()") for piece in text.replace("∗", "*").replace(",", " ").split()]
    if not all(_MARK.fullmatch(piece) for piece in pieces):
        return []
    # "*†" is two marks, and "**" is one.
    return [mark[0] for piece in pieces for mark in re.finditer(r"\w+|(.)\1*", piece)]
