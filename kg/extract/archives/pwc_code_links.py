"""Papers with Code's links between papers and code: one entry for each pair."""

from dataclasses import replace

from kg.extract.fields import text_of
from kg.extract.json_stream import entries_of, first_entry
from kg.extract.notices import CappedLog
from kg.extract.paper_ids import cited
from kg.read.document import Document
from kg.records import Extraction, PaperProfile, PaperRecord

_LINKS = ("paper_arxiv_id", "paper_url_abs", "paper_url")


def recognises(document: Document) -> bool:
    fields = first_entry(document).keys()
    return "repo_url" in fields and not fields.isdisjoint({"paper_url_abs", "paper_arxiv_id", "mentioned_in_paper"})


def extract(document: Document) -> Extraction:
    log = CappedLog()
    is_official: dict[PaperRecord, dict[str, bool]] = {}
    for place, entry in entries_of(document, log):
        paper = cited(text_of(entry.get("paper_title")), *(text_of(entry.get(key)) for key in _LINKS))
        repository = text_of(entry.get("repo_url"))
        if paper and repository:
            is_official.setdefault(paper, {})[repository] = entry.get("is_official") is True
        else:
            log.count("links that lack their paper or their repository", place)
    profiles = (PaperProfile(replace(paper, code_urls=_official_first(urls))) for paper, urls in is_official.items())
    return Extraction(profiles=tuple(profiles), notices=log.notices())


def _official_first(is_official: dict[str, bool]) -> tuple[str, ...]:
    return tuple(sorted(is_official, key=lambda url: not is_official[url]))
