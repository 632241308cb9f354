"""JSON Lines and CSV with one paper on each row, in the fields that archives and reference managers export."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from kg.errors import DocumentError
from kg.extract import results_file
from kg.extract.dates import read_date
from kg.extract.fields import mapping, text_of, texts_of
from kg.extract.json_stream import chunks_of
from kg.extract.notices import CappedLog
from kg.extract.paper_ids import is_named, with_ids_from
from kg.read.data import head, load_json, whole_text
from kg.read.delimited import delimited_rows, delimiters_of
from kg.read.document import Document
from kg.read.limits import ENTRY
from kg.records import BenchmarkRecord, Extraction, PaperProfile, PaperRecord

_Records = Iterator[tuple[str, dict[str, Any]]]

_LINES_TRIED = 5
_KEY = re.compile(r'"([\w -]{1,30})" ?:')

# Names are folded by `_folded`. The first that is filled counts.
_TITLE = ("title", "papertitle", "articletitle", "documenttitle")
_ABSTRACT = ("abstract", "abstractnote", "paperabstract")
_AUTHORS = ("authors", "author", "authornames")
_VENUE = ("venue", "proceeding", "conference", "booktitle", "journal", "publicationtitle", "sourcetitle", "journalref")
_DATE = ("date", "published", "publicationdate", "publisheddate", "year", "publicationyear")
_LINKS = ("arxivid", "arxiv", "eprint", "doi", "urlabs", "url", "link", "paperurl", "pdfurl", "urlpdf")
_OWN_ID = ("id", "paperid", "entryid", "key")
_CODE = ("code", "codeurl", "codeurls", "repourl", "github")
_QUOTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def recognises(document: Document) -> bool:
    start = head(document).lstrip()
    if start.startswith("{"):
        return any(map(_is_paper_line, start.split("\n", _LINES_TRIED)[:_LINES_TRIED]))
    return _delimiter(start) is not None and not results_file.recognises(document)


def extract(document: Document) -> Extraction:
    log = CappedLog()
    delimiter = None if (start := head(document).lstrip()).startswith("{") else _delimiter(start)
    records = _csv_records(whole_text(document), delimiter, log) if delimiter else _json_records(document, log)
    profiles = profiles_of(records, log)
    return Extraction(profiles=profiles, notices=log.notices())


def _is_paper_line(line: str) -> bool:
    if not line.startswith("{") or not describes_paper(_KEY.findall(line)):
        return False
    try:
        return describes_paper(load_json(line))
    except DocumentError:
        # A cut-off line is known by its own fields, not by those of something nested in it.
        return describes_paper(_KEY.findall(line[1:].partition("{")[0]))


def _delimiter(start: str) -> str | None:
    for delimiter in delimiters_of(start):
        if any(describes_paper(header.cells) for header in islice(delimited_rows(start, delimiter), 1)):
            return delimiter
    return None


def _csv_records(text: str, delimiter: str, log: CappedLog) -> _Records:
    rows = delimited_rows(text, delimiter)
    header = next(rows).cells
    for row in rows:
        if row.fault or any(row.cells[len(header) :]):
            log.refuse(
                row.fault or f"the row has {len(row.cells)} cells, and the header {len(header)}", f"line {row.line}"
            )
        elif row.cells != header:
            yield f"line {row.line}", dict(zip(header, row.cells, strict=False))


def _lines(document: Document, log: CappedLog) -> Iterator[bytes]:
    held, count = bytearray(), 0
    try:
        for chunk in chunks_of(document):
            first, *others = chunk.split(b"\n")
            held += first
            for line in others:
                yield bytes(held)
                held, count = bytearray(line), count + 1
            ENTRY.check(len(held))
    except DocumentError as error:
        log.stop(error.cause, f"line {count + 1}")
    else:
        yield bytes(held)


def _json_records(document: Document, log: CappedLog) -> _Records:
    for number, line in enumerate(_lines(document, log), 1):
        if not line.strip():
            continue
        try:
            record = load_json(line.decode(errors="replace"))
        except DocumentError as error:
            log.refuse(error.cause, f"line {number}")
            continue
        if isinstance(record, dict):
            yield f"line {number}", record
        else:
            log.refuse("the entry has no fields", f"line {number}")


@lru_cache(maxsize=1024)
def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def describes_paper(names: Iterable[str]) -> bool:
    folded = set(map(_folded, names))
    return not folded.isdisjoint(_TITLE) and not folded.isdisjoint(_ABSTRACT)


def profiles_of(records: Iterable[tuple[str, dict[str, Any]]], log: CappedLog) -> tuple[PaperProfile, ...]:
    profiles = []
    for place, record in records:
        if profile := _profile({_folded(name): value for name, value in record.items()}):
            profiles.append(profile)
        else:
            log.refuse("the paper has no title, id or address", place)
    return tuple(profiles)


def _profile(fields: dict[str, Any]) -> PaperProfile | None:
    def texts(names: tuple[str, ...]) -> list[str]:
        return [text for name in names if name in fields for text in texts_of(fields[name])]

    def first(names: tuple[str, ...]) -> str | None:
        return next(iter(texts(names)), None)

    date, venue = next(filter(None, (read_date(text.removesuffix(".0")) for text in texts(_DATE))), None), first(_VENUE)
    paper = PaperRecord(
        title=first(_TITLE),
        # Venues, dates, names and tasks recur throughout a large dump.
        venue=venue and sys.intern(venue),
        date=date and sys.intern(date),
        authors=next(filter(None, (_authors(fields.get(name)) for name in _AUTHORS)), ()),
        abstract=first(_ABSTRACT),
        code_urls=tuple(url for name in _CODE for url in _items(fields.get(name)) if url.startswith("http")),
    )
    external = mapping(fields.get("externalids"))
    paper = with_ids_from(
        paper, *texts(_LINKS), text_of(external.get("ArXiv")), text_of(external.get("DOI")), *texts(_OWN_ID), venue
    )
    if not is_named(paper):
        return None
    if (own_id := first(_OWN_ID)) and not own_id.isdigit():
        paper = replace(paper, external_id=own_id)
    datasets = tuple(map(BenchmarkRecord, _items(fields.get("datasets"))))
    return PaperProfile(paper, tasks=_items(fields.get("tasks")), datasets=datasets)


def _items(value: object) -> tuple[str, ...]:
    """A list, or a cell that holds one: as Python prints it, or with semicolons."""
    if isinstance(value, str):
        printed = _QUOTED_ITEM.findall(value) if value.startswith(("['", '["', "[]")) else None
        value = re.split(r"[;|]", value) if printed is None else [single or double for single, double in printed]
    return tuple(map(sys.intern, texts_of(value))) if value else ()


def _authors(value: object) -> tuple[str, ...]:
    names = _items(value)
    if isinstance(value, str) and len(names) == 1:
        names = tuple(name for part in names[0].split(" and ") for name in _parted_at_commas(part))
    return tuple(map(_given_name_first, names))


def _parted_at_commas(text: str) -> list[str]:
    """ "Ada Byron, Alan Turing" is two people, and "Byron, Ada" is one."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    return parts if len(parts) > 2 or all(" " in part for part in parts) else [text]


def _given_name_first(name: str) -> str:
    family, _, given = name.partition(", ")
    return f"{given} {family}" if given and "," not in given and given.rstrip(".") not in ("Jr", "Sr") else name
