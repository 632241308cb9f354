"""A README's or a model card's title in the form of a paper's: the name, and perhaps a colon and what it is."""

import re

_LONGEST = 300
_PICTURES = re.compile("[\ufe0f\u200d\u2600-\u27bf\u2b50\U0001f000-\U0001faff]|(?<!\\S):[a-z_]{2,30}:")
_VENUE = re.compile(r"[(\[【][^()\[\]【】]{0,30}[A-Za-z]{2} ?(?:20|['’])[0-9]{2}\b[^()\[\]【】]{0,30}[)\]】]")
_BEFORE = re.compile(
    r"(?i)(?:(?:the )?(?:official )?(?:pytorch )?(?:model card|implementation|code|repo(?:sitory)?) (?:for|of)"
    r"(?: the paper)?|introducing|welcome to) "
)
_AFTER = re.compile(r"(?i)(?:the (?=\S+ project$))?(.+?)(?: (?:model card|family|series|project))?")
_SEPARATOR = re.compile(r" ?(?:：|:(?= |$)| [-–—|] ) ?")


def plain_title(title: str) -> str:
    """Without pictures, a venue, and words such as "Model Card for".

    >>> plain_title("[CVPR 2024] Wren — Singing Well")
    'Wren: Singing Well'
    """
    text = " ".join(_VENUE.sub(" ", _PICTURES.sub("", title[:_LONGEST])).split())
    if before := _BEFORE.match(text):
        text = text[before.end() :].strip('"“”!')
    head, *rest = _SEPARATOR.split(text, maxsplit=1)
    return ": ".join([found[1] if (found := _AFTER.fullmatch(head)) else head, *rest])
