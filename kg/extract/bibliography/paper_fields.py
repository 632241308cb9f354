"""A paper from a record with named fields, as archives and reference managers export it."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from kg.extract.archives.fields import Account, mapping_of, text_of, texts_of
from kg.extract.dates import read_date
from kg.extract.paper_ids import with_ids_from
from kg.records import BenchmarkRecord, PaperProfile, PaperRecord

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


@lru_cache(maxsize=1024)
def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def describes_paper(names: Iterable[str]) -> bool:
    folded = set(map(_folded, names))
    return not folded.isdisjoint(_TITLE) and not folded.isdisjoint(_ABSTRACT)


def profiles_of(records: Iterable[tuple[str, dict[str, Any]]], account: Account) -> tuple[PaperProfile, ...]:
    profiles = []
    for place, record in records:
        if profile := _profile({_folded(name): value for name, value in record.items()}):
            profiles.append(profile)
        else:
            account.refuse("the paper has no title, id or address", place)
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
    external = mapping_of(fields.get("externalids"))
    paper = with_ids_from(
        paper, *texts(_LINKS), text_of(external.get("ArXiv")), text_of(external.get("DOI")), *texts(_OWN_ID), venue
    )
    if not (paper.title or paper.arxiv_id or paper.doi or paper.url):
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
