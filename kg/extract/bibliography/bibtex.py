"""BibTeX and BibLaTeX files. A field's pieces are joined, its macros filled in and its LaTeX printed."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from kg.errors import DocumentError
from kg.extract.dates import read_date
from kg.extract.notices import CappedLog, quoted
from kg.extract.paper_ids import is_named, with_ids_from
from kg.read.data import head, whole_text
from kg.read.document import Document
from kg.read.limits import BIBTEX_VALUE, UNPACKED, Tally
from kg.read.lines import squeeze
from kg.records import Extraction, PaperProfile, PaperRecord

_Fields = dict[str, str]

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

_STRUCTURE = re.compile(r'\\.|[{}"#]', re.DOTALL)
_BARE_SIGN = re.compile(r"(?<!\\)([%&#])")
_BRACES = str.maketrans("", "", "{}")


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
    log = CappedLog()
    expanded = Tally(UNPACKED)
    entries = list(_entries(whole_text(document), log, expanded))
    by_key = {key.casefold(): fields for _, key, fields in entries}
    inherited = [_inherited(by_key.get(fields.get("crossref", "").casefold())) for _, _, fields in entries]
    expanded.add(sum(len(value) for fields in inherited for value in fields.values()))
    profiles = []
    for (place, key, fields), shared in zip(entries, inherited, strict=True):
        paper = _paper(shared | fields)
        if is_named(paper):
            profiles.append(PaperProfile(paper))
        else:
            log.refuse(f"the entry {quoted(key)} has no title, id or address", place)
    return Extraction(profiles=tuple(profiles), notices=log.notices())


def _blocks(text: str) -> list[Any]:
    from bibtexparser.entrypoint import parse_string

    blocks = parse_string(_COMMENT_LINE.sub("", text), parse_stack=[]).blocks
    # A repeated key or field leaves the entry readable.
    return [getattr(block, "ignore_error_block", None) or block for block in blocks]


def _entries(text: str, log: CappedLog, expanded: Tally) -> Iterator[tuple[str, str, _Fields]]:
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    macros: _Fields = {}

    def value_of(written: str) -> str:
        value = _joined(written, macros)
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
            log.refuse(f"the entry {quoted(start)} cannot be read: {error.cause}", place)


def _inherited(parent: _Fields | None) -> _Fields:
    if parent is None:
        return {}
    return {"booktitle": parent.get("title", "")} | {name: parent[name] for name in _INHERITED if name in parent}


def _paper(fields: _Fields) -> PaperRecord:
    def text(name: str) -> str | None:
        return _printed(fields.get(name, "")) or None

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
        code_urls=tuple(url for url in [_verbatim(fields.get("code", ""))] if url.startswith("http")),
    )
    ids = [_verbatim(fields[name]) for name in _IDS if name in fields]
    note = _verbatim(fields.get("note", ""))
    # A note may also speak of another paper.
    return with_ids_from(paper, *ids, note if note.casefold().startswith("arxiv") else None)


def _authors(written: str) -> tuple[str, ...]:
    from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

    names = []
    for name in split_multiple_persons_names(written):
        if "," in name:
            parts = parse_single_name_into_parts(name, strict=False)
            name = " ".join([*parts.first, *parts.von, *parts.last, *parts.jr])
        names.append(_printed(name))
    return tuple("et al." if name == "others" else name for name in names if name)


def _pieces(written: str) -> Iterator[str]:
    depth, start, is_quoted = 0, 0, False
    for mark in _STRUCTURE.finditer(written):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[0] == '"' and not depth:
            is_quoted = not is_quoted
        elif mark[0] == "#" and not depth and not is_quoted:
            yield written[start : mark.start()].strip()
            start = mark.end()
    yield written[start:].strip()


def _is_one_group(piece: str) -> bool:
    """False for `{A} year = {2020}`, which a missing comma leaves."""
    depth = 0
    for mark in _STRUCTURE.finditer(piece):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        closes = mark[0] == ("}" if piece[0] == "{" else '"') and mark.start() > 0
        if closes and not depth:
            return mark.end() == len(piece)
    return True


def _joined(written: str, macros: Mapping[str, str]) -> str:
    """A macro that is not defined stands for its own name."""
    parts, length = [], 0
    for piece in _pieces(written):
        is_enclosed = piece.startswith(("{", '"'))
        if not _is_one_group(piece) if is_enclosed else "=" in piece:
            raise DocumentError("a comma is missing between two fields")
        parts.append(piece[1:-1] if is_enclosed else macros.get(piece.casefold(), piece))
        length += len(parts[-1])
        BIBTEX_VALUE.check(length)
    return "".join(parts)


@cache
def _printer() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    context = get_default_latex_context_db()
    logos = [MacroTextSpec(name, name) for name in ("TeX", "LaTeX", "BibTeX")]
    context.add_context_category("logos", macros=logos, prepend=True)
    return LatexNodes2Text(context, keep_braced_groups=False)


def _printed(latex: str) -> str:
    if "\\" not in latex and "$" not in latex:
        text = latex.translate(_BRACES).replace("---", "—").replace("--", "–").replace("~", " ")
        return squeeze(text.replace("``", "“").replace("''", "”"))
    try:
        # In a bibliography a bare percent sign is meant as one, not as a comment.
        text = _printer().latex_to_text(_BARE_SIGN.sub(r"\\\1", latex))
    except Exception:  # pylatexenc raises errors of many kinds at a macro that lacks its arguments.
        text = latex.translate(_BRACES)
    return squeeze(unicodedata.normalize("NFC", text))


def _verbatim(latex: str) -> str:
    """An address or an id, in which `~`, `_` and `%` mean themselves."""
    return squeeze(latex.replace("\\url", "").replace("\\", "").translate(_BRACES))
