"""Papers with Code's methods, each with the paper that introduced it."""

from typing import Any

from kg.extract.fields import mapping, text_of, texts_of
from kg.extract.json_stream import entries_of, first_entry
from kg.extract.notices import CappedLog
from kg.extract.paper_ids import cited
from kg.read.document import Document
from kg.records import Extraction, MethodRecord


def recognises(document: Document) -> bool:
    fields = first_entry(document).keys()
    return {"name", "full_name"} <= fields and not fields.isdisjoint(
        {"introduced_year", "code_snippet_url", "source_title"}
    )


def extract(document: Document) -> Extraction:
    log = CappedLog()
    methods = []
    for place, entry in entries_of(document, log):
        if name := text_of(entry.get("name")) or text_of(entry.get("full_name")):
            methods.append(_method(name, entry))
        else:
            log.count("entries that name no method", place)
    return Extraction(methods=tuple(methods), notices=log.notices())


def _method(name: str, entry: dict[str, Any]) -> MethodRecord:
    """`introduced_year` is left out: the site writes 2000 where it knows none."""
    paper = mapping(entry.get("paper"))
    title = text_of(entry.get("source_title")) or text_of(paper.get("title"))
    return MethodRecord(
        name,
        group=next(iter(texts_of(entry.get("collections"), "collection")), None),
        origin=cited(title, text_of(entry.get("source_url")), text_of(paper.get("url"))),
        code_urls=texts_of(entry.get("code_snippet_url")),
        description=text_of(entry.get("description")) or text_of(entry.get("full_name")),
    )
