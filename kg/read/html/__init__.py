"""Web pages."""

import re
from dataclasses import replace

from kg.read.document import Document
from kg.read.lines import squeeze
from kg.read.table import Reading

_PAGE = re.compile(
    r"\s*+(?:(?:<\?xml[^>]{0,200}>|<!--.{0,5000}?-->|---\n.{0,2000}?\n---)\s*+){0,20}+"
    r"<(?:!doctype html|html|head|body|meta)\b",
    re.IGNORECASE | re.DOTALL,
)
_ROW = re.compile(r'<tr[\s>]|class="ltx_tr[ "]', re.IGNORECASE)
_MARKDOWN = re.compile(r"^#{1,6} |^[ |:]*+-[-: ]*+\||\*\*\w|\]\(", re.MULTILINE)


def recognises(document: Document) -> bool:
    """A whole page, or a piece of one that has a table and no sign of Markdown."""
    text = document.text or ""
    if _PAGE.match(text):
        return True
    if not text.lstrip().startswith("<") or not _ROW.search(text):
        return False
    name = document.name.lower()
    return name.endswith((".html", ".htm")) or not (name.endswith(".md") or _MARKDOWN.search(text))


def read(document: Document) -> Reading:
    from kg.read.html.front_matter import paper_of
    from kg.read.html.page import outline_of, parse
    from kg.read.html.source import check_counts, with_lines, with_table_tags

    text = with_table_tags(document.text or "")
    check_counts(text)
    tree = parse(with_lines(text))
    reading = outline_of(tree).reading("html")
    paper = paper_of(tree)
    tab_title = tree.css_first("head > title")
    title = (paper and paper.title) or reading.title or (squeeze(tab_title.text()) if tab_title else None)
    return replace(reading, title=title or None, paper=paper)
