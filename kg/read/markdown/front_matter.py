"""The title and abstract of a paper that was converted from PDF, where the converter did not make them headings."""

import re
from dataclasses import replace

from kg.read.table import Reading
from kg.records import PaperRecord

_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|A B S T R A C T)(?:[.:]?$| ?[.:—–-]{1,3} ?| (?=[A-Z]))(?P<run_in>.*)")
_INTRODUCTION = re.compile(r"(?:[1I]\.? )?introduction$", re.IGNORECASE)
_FRONT_PARAGRAPHS = 60
_LONGEST_TITLE = 250


def with_title_and_abstract(reading: Reading) -> Reading:
    """A README may quote an abstract, so an introduction must follow."""
    front = reading.text.split("\n\n", _FRONT_PARAGRAPHS)[:_FRONT_PARAGRAPHS]
    at, abstract = next(((at, found) for at, each in enumerate(front) if (found := _ABSTRACT.match(each))), (0, None))
    if not at or not abstract or not any(map(_INTRODUCTION.match, front[at:])):
        return reading
    title = reading.title if reading.title in front[:at] else front[0]
    if not title or len(title) > _LONGEST_TITLE:
        return reading
    if title.endswith((":", ",")) and front.index(title) + 1 < at:
        title += " " + front[front.index(title) + 1]
    return replace(reading, title=title, paper=PaperRecord(title=title, abstract=abstract["run_in"] or None))
