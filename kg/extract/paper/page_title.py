"""A README's or a model card's title in the form of a paper's: the name, and perhaps a colon and what it is."""

import re

from kg.read.inline import PICTURES
from kg.read.table import Reading

_LONGEST = 300
_PICTURES = re.compile(rf"{PICTURES.pattern}|(?<!\S):[a-z_]{{2,30}}:")
_VENUE = re.compile(
    r"[(\[【][^()\[\]【】]{0,30}[A-Za-z]{2}(?: ?20| ?['’]|(?<=[A-Z]{3}) )[0-9]{2}\b[^()\[\]【】]{0,30}[)\]】]"
)
_BEFORE = re.compile(
    r"(?i)(?:(?:the )?(?:official )?(?:pytorch )?(?:model card|implementation|code|repo(?:sitory)?) (?:for|of)"
    r"(?: the paper)?|introducing|welcome to) "
)
_AFTER = re.compile(r"(?i)(?:the (?=\S+ project$))?(.+?)(?: (?:model card|family|series|project))?")
_SEPARATOR = re.compile(r" ?(?:：|:(?= |$)| [-–—|] ) ?")
_NAME_AND_TAGLINE = re.compile(r"(?!Tab|Fig|Note)(\S+(?: \S+)?): [A-Z]\S*(?: \S+){2,24}(?<![.:])")


def page_title(reading: Reading) -> str:
    """A page may set its title as a lesser heading. That counts if it opens with a name which the page uses again."""
    if reading.title:
        return _plain(reading.title)
    first = _plain(reading.text[:_LONGEST].partition("\n\n")[0])
    found = _NAME_AND_TAGLINE.fullmatch(first)
    cells = (cell.text for table in reading.tables for row in table.rows for cell in row.cells)
    return first if found and (reading.text.count(found[1]) > 2 or any(found[1] in text for text in cells)) else ""


def _plain(title: str) -> str:
    """Without pictures, a venue, and words such as "Model Card for"."""
    text = " ".join(_VENUE.sub(" ", _PICTURES.sub("", title[:_LONGEST])).split())
    if before := _BEFORE.match(text):
        text = text[before.end() :].strip('"“”!')
    head, *rest = _SEPARATOR.split(text, maxsplit=1)
    return ": ".join([found[1] if (found := _AFTER.fullmatch(head)) else head, *rest])
