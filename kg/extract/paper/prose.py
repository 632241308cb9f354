"""A paper's prose: its sections, which are told by the look of their headings, its abstract and its limitations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from kg.read.table import Reading, Table
from kg.records import FindingKind, FindingRecord, PaperRecord, Paragraph

_LONGEST_HEADING = 90
_MOST_HEADING_WORDS = 12
_NUMBERING = re.compile(r"(?:\d{1,2}|[A-Z](?=[. ][\d A-Z])|[IVX]{1,5}(?=\.))(?P<below>(?:\.\d{1,2}){0,3})\.? +")

_WORD = r"(?:limitations?|threats to validity)"
# "Limitations of prior work" are someone else's.
_OWN = rf"(?:(?:known|current|potential|study|main) )?{_WORD}(?: of (?:the study|(?:this|our|the proposed) \w+))?"
_JOINT = re.compile(r",? (?:and|&) |, ", re.IGNORECASE)
_OWN_HEADING = re.compile(_OWN, re.IGNORECASE)
_RUN_IN = re.compile(rf"{_OWN}(?: (?:and|&) [a-z ]{{3,30}})?(?:[.:] +(?=\S)| (?=(?-i:[A-Z][a-z]* [a-z])))", re.I)
_SUMMING_UP = re.compile(r"conclu|discussion|summary|analysis|results", re.IGNORECASE)
_SHORTCOMING = re.compile(
    r"\b(?:limitations?|limited (?:to|by)|falls? short|drawbacks?|shortcomings?|weakness(?:es)?)\b", re.IGNORECASE
)
_LEAD_IN = re.compile(r"[^.]{0,120}\blimitations\b[^.]{0,60}[.:]|.{0,200}:", re.IGNORECASE)
_FEWEST_WORDS = 5


@dataclass(frozen=True, slots=True)
class _PaperSection:
    heading: str
    """Without its number."""
    number: str = ""
    paragraphs: list[Paragraph] = field(default_factory=list)


def is_heading(text: str) -> bool:
    is_short = len(text) <= _LONGEST_HEADING and len(text.split()) <= _MOST_HEADING_WORDS
    starts_well = text[:1].isalnum() and not text[:1].islower()
    return is_short and starts_well and not text.endswith((".", ",", ";", ":")) and any(map(str.isalpha, text))


def _sections(text: str) -> list[_PaperSection]:
    """The first has no heading. Each other holds its heading as its first paragraph."""
    found = [_PaperSection("")]
    for count, paragraph in enumerate(filter(None, map(str.strip, text.split("\n\n"))), 1):
        if is_heading(paragraph):
            numbering = _NUMBERING.match(paragraph)
            start = numbering.end() if numbering else 0
            found.append(_PaperSection(paragraph[start:], paragraph[:start].strip(". ")))
        under = f" ({found[-1].heading})" if found[-1].heading else ""
        found[-1].paragraphs.append(Paragraph(paragraph, f"paragraph {count}{under}"))
    return found


def with_front_matter(reading: Reading) -> Reading:
    """A titled page with an abstract and an introduction is a paper. A README may quote an abstract alone."""
    if (reading.paper and reading.paper.abstract) or "abstract" not in reading.text.casefold():
        return reading
    named = {each.heading.casefold(): each for each in reversed(_sections(reading.text))}
    abstract = " ".join(each.text for each in named["abstract"].paragraphs[1:]) if "abstract" in named else ""
    if abstract and reading.paper:
        return replace(reading, paper=replace(reading.paper, abstract=abstract))
    if abstract and reading.title and "introduction" in named and reading.title.casefold() != "abstract":
        return replace(reading, paper=PaperRecord(title=reading.title, abstract=abstract))
    return reading


def _as_text(table: Table) -> Paragraph:
    rows = (" | ".join(" ".join(cell.text.split()) for cell, _ in groupby(row.cells)) for row in table.rows)
    return Paragraph("\n".join(filter(None, [table.caption, *rows])), f"table at {table.locator}")


def full_text(reading: Reading) -> tuple[Paragraph, ...]:
    """The title and the abstract where the prose lacks them, the prose, and then the tables."""
    front = {"title": reading.paper.title, "abstract": reading.paper.abstract} if reading.paper else {}
    return (
        *(Paragraph(text, part) for part, text in front.items() if text and text not in reading.text),
        *(paragraph for section in _sections(reading.text) for paragraph in section.paragraphs),
        *map(_as_text, reading.tables),
    )


def _own_paragraphs(section: _PaperSection) -> list[Paragraph]:
    parts = _JOINT.split(section.heading)
    if not any(map(_OWN_HEADING.fullmatch, parts)):
        return [
            Paragraph(each.text[found.end() :], each.locator)
            for each in section.paragraphs[bool(section.heading) :]
            if (found := _RUN_IN.match(each.text))
        ]
    # Most of "Conclusion and Limitations" is about what went well.
    is_shared = any(map(_SUMMING_UP.search, parts))
    return [each for each in section.paragraphs[1:] if not is_shared or _SHORTCOMING.search(each.text)]


def _paragraphs(text: str) -> Iterator[Paragraph]:
    within = None
    for section in _sections(text):
        if within and section.number.startswith(f"{within}."):
            yield from section.paragraphs[1:]
        else:
            within = section.number if _OWN_HEADING.fullmatch(section.heading) else None
            yield from _own_paragraphs(section)


def limitations(text: str, paper: PaperRecord) -> list[FindingRecord]:
    """One for each paragraph or list item, but for a sentence that only announces them."""
    found = [each for each in _paragraphs(text) if len(each.text.split()) >= _FEWEST_WORDS]
    if len(found) > 1 and _LEAD_IN.fullmatch(found[0].text):
        del found[0]
    return [FindingRecord(FindingKind.LIMITATION, each.text.lstrip("•· "), each.locator, paper) for each in found]
