"""The caption, the headings and the prose around a table, and the conditions that they state for all of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kg.extract.tables.conditions import Settings
from kg.extract.tables.footnotes import Footnotes
from kg.extract.tables.prose import direction_in, first_sentence, last_sentence, settings_in, split_in, without_filler
from kg.read.table import Reading, Table
from kg.records import Direction

_LONGEST_PASSAGE = 1200
_LONGEST_LABEL = 100
_MOST_WORDS_IN_A_NAME = 8
_NUMBERING = re.compile(
    r"^\W*(?:(?:Table|TABLE|Tab\.) ?[A-Z]?[0-9IVX.]+\s*[:.|]?|[0-9]{1,2}(?:\.[0-9]{1,2})*\.?(?= ))?\s*"
)


@dataclass(frozen=True, slots=True)
class Surroundings:
    caption: str
    lead: str
    """The paragraph above a table that has no caption."""
    headings: tuple[str, ...]
    above: tuple[str, ...]
    """Both the nearest first."""
    below: tuple[str, ...]
    before: tuple[str, ...]
    split: str | None
    settings: Settings
    direction: Direction | None
    footnotes: Footnotes
    label: str
    """The few words that the table stands under."""
    names: tuple[str, ...]
    """What the caption and the nearest headings call the table's data, in their own words."""

    @property
    def introduction(self) -> str:
        return self.caption or " ".join([*self.headings[:1], last_sentence(self.lead)])

    @property
    def passages(self) -> tuple[str, ...]:
        return self.caption, *self.above, *self.below, *self.headings[:1]


def read_surroundings(table: Table, titles: Sequence[str], notes: Sequence[str], reading: Reading) -> Surroundings:
    """`titles` and `notes` stand in the table's own first and last rows."""
    caption = _NUMBERING.sub("", " ".join(" ".join([table.caption or "", *titles]).split()))[:_LONGEST_PASSAGE]
    headings = tuple(_NUMBERING.sub("", heading)[:_LONGEST_PASSAGE] for heading in reversed(table.headings))
    above = tuple(paragraph[-_LONGEST_PASSAGE:] for paragraph in reversed(table.above))
    lead = above[0] if above and not caption else ""
    close = [first_sentence(caption), caption, last_sentence(lead), *headings[:1]]
    said = caption or (lead if len(lead) < 200 else "")
    near = [] if caption and reading.format in ("latex", "pdf") else [*reversed(headings[:2]), lead]
    short = [text for text in (*near, first_sentence(caption)) if len(text.split()) <= _MOST_WORDS_IN_A_NAME]
    return Surroundings(
        caption=caption,
        lead=lead,
        headings=headings,
        above=above,
        below=tuple(text[:_LONGEST_PASSAGE] for text in (*notes, *table.below)),
        before=tuple(text[:_LONGEST_PASSAGE] for text in table.before),
        split=next(filter(None, map(split_in, close)), None),
        settings=settings_in(first_sentence(said)) or settings_in("".join(headings[:1])),
        direction=direction_in(caption or lead),
        footnotes=Footnotes([*notes, *table.below, table.caption or "", *reversed(table.above)]),
        label=short_label(table),
        names=tuple(filter(None, (without_filler(text.rstrip(".:")) for text in short if text != reading.title))),
    )


def short_label(table: Table) -> str:
    lead = table.above[-1] if table.above and len(table.above[-1]) <= _LONGEST_LABEL else ""
    text = first_sentence(_NUMBERING.sub("", table.caption or "")) or lead or " > ".join(table.headings[-2:])
    return " ".join(text.split())[:_LONGEST_LABEL].rstrip(":")
