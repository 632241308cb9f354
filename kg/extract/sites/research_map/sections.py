"""The parts of a research map, by its fixed headings."""

import re
from dataclasses import dataclass, field

from kg.read.inline import is_bullet, plain, without_bullet
from kg.read.lines import Line

PROBLEM, APPROACH, KEY_RESULTS, EFFECTS = "problem", "approach", "key results", "measured effects"
SURPRISES, LIMITATIONS, SETUP, CLOSEST = "surprising findings", "limitations", "experimental setup", "closest papers"
_HEADINGS = {name: name for name in (PROBLEM, APPROACH, KEY_RESULTS, EFFECTS, SURPRISES, LIMITATIONS, SETUP, CLOSEST)}
_HEADINGS |= {"measured effects reported in the paper": EFFECTS, "closest papers by meaning": CLOSEST}
_SETUP_LINE = re.compile(r"(?:Datasets|Benchmarks|Metrics|Baselines|Builds on):")
_ADVERTISEMENT = re.compile(r"Writing a paper\b")


@dataclass(slots=True)
class Sections:
    opening: list[Line] = field(default_factory=list)
    named: dict[str, list[Line]] = field(default_factory=dict)

    def lines(self, heading: str) -> list[Line]:
        return self.named.get(heading, [])

    def paragraph(self, heading: str) -> str | None:
        return " ".join(line.text for line in self.lines(heading)) or None

    def items(self, heading: str) -> list[Line]:
        """A list's items without their markers. A line with no marker goes on with an unfinished item."""
        items: list[Line] = []
        has_markers = any(is_bullet(line.text) for line in self.lines(heading))
        for line in self.lines(heading):
            if has_markers and items and not is_bullet(line.text) and not items[-1].text.endswith((".", ")")):
                items[-1] = Line(items[-1].number, f"{items[-1].text} {line.text}", items[-1].raw)
            elif line.text != "-" and (is_bullet(line.text) or not has_markers or line.raw[:1].isspace()):
                items.append(Line(line.number, without_bullet(line.text), line.raw))
        return items


def heading_of(line: Line) -> str | None:
    return _HEADINGS.get(plain(line.text).strip("#: ").casefold()) if len(line.text) < 60 else None


def read_sections(lines: list[Line]) -> Sections:
    sections = Sections()
    current = sections.opening
    for line in lines:
        if _ADVERTISEMENT.match(line.text):
            current = []
        elif heading := heading_of(line):
            current = sections.named.setdefault(heading, [])
        elif _SETUP_LINE.match(line.text):
            # These lines, and the table's rows, are known without their headings.
            current = sections.named.setdefault(SETUP, [])
            current.append(line)
        elif line.text.startswith("|"):
            sections.named.setdefault(EFFECTS, []).append(line)
        else:
            current.append(line)
    return sections
