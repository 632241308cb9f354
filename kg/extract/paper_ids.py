"""A paper as a cell, a link or the fields of a bibliography name it: by arXiv id, DOI, address or title."""

import re
from dataclasses import replace

from kg.records import PaperRecord

_ARXIV = re.compile(
    r"(?:arxiv:? ?|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/"
    r"|(?:https?://doi\.org/)?10\.48550/arxiv\.)?"
    r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,20}(?:\.[a-z]{2})?/\d{7})(?:v\d{1,3})?(?:\.pdf)?/?",
    re.IGNORECASE,
)
_DOI = re.compile(r"(?:doi:? ?|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_ARXIV_IN_PROSE = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf)/|[ :.]{1,3})|^(?:corr,? )?abs/)"
    r"(\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[a-z]{2})?/\d{7})(?!\d)",
    re.IGNORECASE,
)


def paper_named(text: str) -> PaperRecord:
    """The paper that an arXiv id, a DOI or a URL names. Any other text is a title."""
    if found := _ARXIV.fullmatch(text):
        return PaperRecord(arxiv_id=found[1])
    if found := _DOI.fullmatch(text):
        return PaperRecord(doi=found[1].lower())
    return PaperRecord(url=text) if _URL.fullmatch(text) else PaperRecord(title=text)


def with_ids_from(paper: PaperRecord, *texts: str | None) -> PaperRecord:
    """Adds the first arXiv id, DOI and address among texts such as "10.1/x" or "arXiv preprint arXiv:2001.08361"."""
    arxiv_id, doi, url = paper.arxiv_id, paper.doi, paper.url
    for text in filter(None, texts):
        named = paper_named(text)
        in_prose = None if named.arxiv_id else _ARXIV_IN_PROSE.search(text)
        arxiv_id = arxiv_id or named.arxiv_id or (in_prose[1] if in_prose else None)
        doi, url = doi or named.doi, url or named.url
    return replace(paper, arxiv_id=arxiv_id, doi=doi, url=url)


def cited(title: str | None, *links: str | None) -> PaperRecord | None:
    """The paper that a title and its links name, if they name one. A title may itself be a link."""
    paper = with_ids_from(paper_named(title) if title else PaperRecord(), *links)
    return paper if is_named(paper) else None


def is_named(paper: PaperRecord) -> bool:
    return bool(paper.title or paper.arxiv_id or paper.doi or paper.url)
