"""A method's name, as it is left when citations, medals, marks and settings are taken out of its cell."""

import re
from dataclasses import dataclass
from functools import lru_cache

from kg.extract.paper_ids import paper_named
from kg.extract.tables.conditions import Settings, take_settings
from kg.extract.tables.footnotes import take_mark
from kg.extract.tables.labels import is_proper_name, looks_like_method
from kg.extract.tables.words import listed, tidy
from kg.names import method_name
from kg.names.spelling import CACHE_SIZE
from kg.records import PaperRecord

_LONGEST = 500
_PICTURES = re.compile("[\ufe0f\u200d\ufeff\U0001f000-\U0001faff⭐✨]")
_CITATION = re.compile(
    r" ?[(\[](?:[A-Z][^()\[\]]{0,80}[ ,;](?:19|20)[0-9]{2}[a-z]?|[0-9]{1,3}(?:, ?[0-9]{1,3})*(?=\]))[)\]]"
)
_OURS = re.compile(r" ?[(\[](?:ours?|proposed|this (?:work|paper))[)\]]", re.IGNORECASE)
_IN_PAPER = re.compile(r"(.+?) (?:model in|in(?= .{14})) \\?['\"“](.+?)\\?['\"”]")
_PAPER_LINK = re.compile(r"arxiv\.org|doi\.org|aclanthology|aclweb|openreview|proceedings|openaccess|papers\.n|\.pdf$")
_CODE_LINK = re.compile(r"https?://(?:www\.)?(?:github|gitlab|bitbucket)\.(?:com|org)/[^/]+/[^/]+(?:/tree/.*|/)?")


@dataclass(frozen=True, slots=True)
class CleanName:
    name: str
    settings: Settings = ()
    mark: str | None = None
    is_own: bool = False
    paper: PaperRecord | None = None


@lru_cache(CACHE_SIZE)
def clean_name(written: str) -> CleanName:
    text = " ".join(_PICTURES.sub("", written[:_LONGEST]).split())
    paper = None
    for remark in listed("remark on a name"):
        text = text.removesuffix(f" {remark}")
    if found := _IN_PAPER.fullmatch(text):
        text, paper = found[1], PaperRecord(title=found[2])
    text = (
        _CITATION.sub("", text)
        if not re.search(r"et al\.? ?[(\[]", text) or re.search(r"\([A-Z][^()]*et al", text)
        else text
    )
    text, mark = take_mark(text or written)
    bare = _OURS.sub("", text)
    rest, settings = take_settings(bare)
    # "Zero-shot CoT" is all the name there is, and "Auto-CoT" is one word.
    is_detached = re.search(r"\w-CoT|CoT-\w", bare) is None and any(map(str.isalpha, rest))
    name = tidy(rest).rstrip("+ ") if settings and is_detached else bare
    return CleanName(name or text, settings if is_detached or not rest else (), mark, bare != text, paper)


def is_distinctive(name: str) -> bool:
    """Whether "X (ours)" can stand as the method X: "BERT (ours)" is only the authors' run of another's."""
    return is_proper_name(name) and not looks_like_method(name) and not method_name(name).is_local


def paper_among(links: tuple[str, ...], title: str | None = None) -> PaperRecord | None:
    link = next((link for link in links if _PAPER_LINK.search(link)), None)
    if link is None:
        return None
    named = paper_named(link)
    return PaperRecord(title=title, arxiv_id=named.arxiv_id, doi=named.doi, url=named.url) if not named.title else None


def code_among(links: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(link for link in links if _CODE_LINK.fullmatch(link)))
