"""BibTeX and BibLaTeX files."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from kg.errors import DocumentError
from kg.extract.archives.fields import Account
from kg.extract.bibliography.bibtex_values import joined, printed, verbatim
from kg.extract.dates import read_date
from kg.extract.notices import quoted
from kg.extract.paper_ids import with_ids_from
from kg.read.data import head, whole_text
from kg.read.document import Document
from kg.read.limits import UNPACKED, Tally
from kg.records import Extraction, PaperProfile, PaperRecord

Fields = dict[str, str]

_BLOCK = re.compile(
    r"^[ \t]*@(?:(?:string|preamble|comment) ?[{(]|[a-z]{2,20} ?[{(]\s{0,9}[^\s,{}()=]{0,200} ?,)", re.I | re.M
)
_OTHER_MARKUP = re.compile(r"^[ \t]*(?:```|~~~|<[a-z!]|\\(?:documentclass|begin|section)|\|)", re.I | re.M)
_COMMENT_LINE = re.compile(r"^[ \t]*%.*", re.M)
_VENUES = ("booktitle", "journal", "journaltitle", "school", "institution")
_IDS = (
    "arxiv",
    "arxivid",
    "eprint",
    "doi",
    "url",
    "ee",
    "howpublished",
    "journal",
    "journaltitle",
    "booktitle",
    "volume",
)
_INHERITED = ("booktitle", "year", "month", "date")

# Each of their complaints becomes a notice, or concerns only how a formula is printed.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def recognises(document: Document) -> bool:
    """A README that ends in a citation is no bibliography, so only a `.bib` file may open with prose."""
    start = head(document)
    if "@" not in start:
        return False
    start = _COMMENT_LINE.sub("", start)
    block = _BLOCK.search(start)
    if block is None:
        return False
    before = start[: block.start()]
    is_named = document.name.casefold().removesuffix(".gz").endswith((".bib", ".bibtex"))
    return not before.strip() or (is_named and not _OTHER_MARKUP.search(before))


def extract(document: Document) -> Extraction:
    account = Account()
    expanded = Tally(UNPACKED)
    entries = list(_entries(whole_text(document), account, expanded))
    by_key = {key.casefold(): fields for _, key, fields in entries}
    inherited = [_inherited(by_key.get(fields.get("crossref", "").casefold())) for _, _, fields in entries]
    expanded.add(sum(len(value) for fields in inherited for value in fields.values()))
    profiles = []
    for (place, key, fields), shared in zip(entries, inherited, strict=True):
        paper = _paper(shared | fields)
        if paper.title or paper.arxiv_id or paper.doi or paper.url:
            profiles.append(PaperProfile(paper))
        else:
            account.refuse(f"the entry {quoted(key)} has no title, id or address", place)
    return Extraction(profiles=tuple(profiles), notices=account.notices())


def _blocks(text: str) -> list[Any]:
    from bibtexparser.entrypoint import parse_string

    blocks = parse_string(_COMMENT_LINE.sub("", text), parse_stack=[]).blocks
    # A repeated key or field leaves the entry readable.
    return [getattr(block, "ignore_error_block", None) or block for block in blocks]


def _entries(text: str, account: Account, expanded: Tally) -> Iterator[tuple[str, str, Fields]]:
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    macros: Fields = {}

    def value_of(written: str) -> str:
        value = joined(written, macros)
        expanded.add(len(value))
        return value

    for block in _blocks(text):
        place = f"line {block.start_line + 1}"
        try:
            if isinstance(block, String):
                macros[block.key.casefold()] = value_of(block.value)
            elif isinstance(block, Entry):
                # As in BibTeX, the first of a repeated field counts.
                yield place, block.key, {each.key.casefold(): value_of(each.value) for each in block.fields[::-1]}
            elif isinstance(block, ParsingFailedBlock):
                raise DocumentError(" ".join(str(getattr(block.error, "abort_reason", block.error)).split())[:200])
        except DocumentError as error:
            expanded.add(0, place)
            start = (block.raw or "").partition("\n")[0].partition(",")[0]
            account.refuse(f"the entry {quoted(start)} cannot be read: {error.cause}", place)


def _inherited(parent: Fields | None) -> Fields:
    if parent is None:
        return {}
    return {"booktitle": parent.get("title", "")} | {name: parent[name] for name in _INHERITED if name in parent}


def _paper(fields: Fields) -> PaperRecord:
    def text(name: str) -> str | None:
        return printed(fields.get(name, "")) or None

    year, month = text("year") or "", text("month")
    paper = PaperRecord(
        title=text("title"),
        venue=next(filter(None, map(text, _VENUES)), None),
        date=read_date(text("date") or "")
        or read_date(f"{month} {year}")
        or read_date(f"{year}-{month}")
        or read_date(year),
        authors=_authors(fields.get("author", "")),
        abstract=text("abstract"),
        code_urls=tuple(url for url in [verbatim(fields.get("code", ""))] if url.startswith("http")),
    )
    ids = [verbatim(fields[name]) for name in _IDS if name in fields]
    note = verbatim(fields.get("note", ""))
    # A note may also speak of another paper.
    return with_ids_from(paper, *ids, note if note.casefold().startswith("arxiv") else None)


def _authors(written: str) -> tuple[str, ...]:
    from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

    names = []
    for name in split_multiple_persons_names(written):
        if "," in name:
            parts = parse_single_name_into_parts(name, strict=False)
            name = " ".join([*parts.first, *parts.von, *parts.last, *parts.jr])
        names.append(printed(name))
    return tuple("et al." if name == "others" else name for name in names if name)
