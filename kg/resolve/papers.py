"""What a paper is known by."""

import re
from dataclasses import replace
from functools import lru_cache

from kg.names import plain_key
from kg.records import PaperRecord

_ARXIV = re.compile(
    r"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv[:.]\s*|^)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?:\.pdf)?/?$",
    re.IGNORECASE,
)
_DOI = re.compile(r"(?:doi\.org/|doi:\s*|^)(10\.\d{4,9}/\S+)$", re.IGNORECASE)


def _first_match(pattern: re.Pattern[str], *texts: str | None) -> str | None:
    return next((found[1].lower() for text in texts if text and (found := pattern.search(text.strip()))), None)


@lru_cache(maxsize=4096)
def with_ids(paper: PaperRecord) -> PaperRecord:
    """The paper with its ids in one form, also those that only its URL holds."""
    return replace(
        paper,
        arxiv_id=_first_match(_ARXIV, paper.arxiv_id, paper.url, paper.doi),
        doi=_first_match(_DOI, paper.doi, paper.url),
    )


def id_keys(paper: PaperRecord) -> list[str]:
    """The paper's ids, the best first. arXiv's own DOI and address only repeat its id."""
    paper = with_ids(paper)
    doi = paper.doi if not _first_match(_ARXIV, paper.doi) else None
    url = paper.url if not (_first_match(_ARXIV, paper.url) or _first_match(_DOI, paper.url)) else None
    site = url and re.sub(r"^https?://(www\.)?|(\.pdf)?/*$", "", url.strip())
    return [f"{kind}-{value}" for kind, value in (("arxiv", paper.arxiv_id), ("doi", doi), ("url", site)) if value]


@lru_cache(maxsize=4096)
def paper_key(paper: PaperRecord) -> str:
    """What the mention alone says the paper is. Other sources may know it by a better key."""
    return next(iter(id_keys(paper)), plain_key(paper.title) if paper.title else f"id-{paper.external_id}")
