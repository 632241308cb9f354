"""A research map: one paper's summary, findings, measured effects, set-up and closest papers."""

import re

from kg.errors import DocumentError
from kg.extract.notices import quoted
from kg.extract.sites.research_map.effects import effect_findings, read_effects
from kg.extract.sites.research_map.profile import read_profile
from kg.extract.sites.research_map.sections import (
    CLOSEST,
    EFFECTS,
    KEY_RESULTS,
    LIMITATIONS,
    SURPRISES,
    Sections,
    heading_of,
    read_sections,
)
from kg.read.document import Document
from kg.read.inline import is_bullet
from kg.read.lines import Line, filled_lines
from kg.records import BenchmarkRecord, Extraction, FindingKind, FindingRecord, MethodRecord, Notice, PaperRecord

_PATH = re.compile(r"Research map(?: ?/|$)", re.IGNORECASE)
_BY_MODEL = re.compile(
    r"AI[- ](?:extracted|generated|written)\b|(?:Written|Generated) by (?:an? )?(?:AI|language model)"
)
_BUTTONS = ("Read the paper", "Check your idea")
_LISTS = {KEY_RESULTS: FindingKind.KEY_RESULT, SURPRISES: FindingKind.SURPRISE, LIMITATIONS: FindingKind.LIMITATION}
_SEARCHED = 50_000


def recognises(document: Document) -> bool:
    lines = filled_lines((document.text or "")[:_SEARCHED])
    if any(line.text.startswith("```") for line in lines):
        return False
    headings = {heading_of(line) for line in lines} - {None}
    signs = (
        any(_PATH.match(line.text) for line in lines[:5]),
        any(_BY_MODEL.match(line.text) for line in lines[:10]),
        any(line.text.startswith(_BUTTONS) for line in lines[:10]),
        any(line.text.startswith("| What was changed |") for line in lines),
        CLOSEST in headings,
        len(headings) >= 2,
    )
    return sum(signs) >= 2 and any(signs[:4])


def extract(document: Document) -> Extraction:
    sections = read_sections(filled_lines(document.text or ""))
    topics, title, summary = _opening(sections.opening)
    paper = PaperRecord(title=title)
    notices = _strays(sections)
    effects = read_effects(sections.lines(EFFECTS), notices)
    profile = read_profile(paper, topics, summary, sections, effects)
    named = (*profile.introduces, *profile.baselines, *profile.datasets, *profile.benchmarks)
    methods = {record.name for record in named if isinstance(record, MethodRecord)}
    benchmarks = {record.name for record in named if isinstance(record, BenchmarkRecord)}
    findings, results = effect_findings(effects, paper, methods, benchmarks)
    for heading, kind in _LISTS.items():
        findings.extend(FindingRecord(kind, item.text, item.locator, paper) for item in sections.items(heading))
    return Extraction(
        title=title,
        written_by_model=any(_BY_MODEL.match(line.text) for line in sections.opening),
        results=tuple(results),
        findings=tuple(sorted(findings, key=lambda finding: int(finding.locator.split()[-1]))),
        profiles=(profile,),
        notices=tuple(notices),
    )


def _opening(lines: list[Line]) -> tuple[tuple[str, ...], str, str | None]:
    """The topic path, the title and the summary."""
    start = next((index for index, line in enumerate(lines) if _PATH.match(line.text)), None)
    topics = tuple(filter(None, map(str.strip, lines[start].text.split(" / ")[1:]))) if start is not None else ()
    rest = [line.text for line in lines[0 if start is None else start + 1 :]]
    if not rest or _is_furniture(rest[0]):
        raise DocumentError("the research map has no title, so its paper is not known")
    return topics, rest[0].lstrip("# "), " ".join(text for text in rest[1:] if not _is_furniture(text)) or None


def _is_furniture(text: str) -> bool:
    return text.startswith(_BUTTONS) or _BY_MODEL.match(text) is not None


def _strays(sections: Sections) -> list[Notice]:
    """Text that belongs to no list and no table, such as a heading that the format does not have."""
    strays = [line for line in sections.lines(EFFECTS) if not line.text.startswith("|")]
    for heading in (*_LISTS, CLOSEST):
        taken = "\n".join(item.text for item in sections.items(heading))
        strays.extend(line for line in sections.lines(heading) if not is_bullet(line.text) and line.text not in taken)
    return [Notice(f"{quoted(line.text)} belongs to no list and is not read", line.locator) for line in strays]
