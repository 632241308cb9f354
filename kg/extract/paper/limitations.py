"""The limitations that a paper owns to, in its own words."""

import re
from collections.abc import Iterator

from kg.extract.paper.sections import Section, sections
from kg.records import FindingKind, FindingRecord, PaperRecord, Paragraph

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


def _own_paragraphs(section: Section) -> list[Paragraph]:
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
    for section in sections(text):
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
