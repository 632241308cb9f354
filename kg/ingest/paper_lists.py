"""The papers that a BibTeX file or a list of arXiv ids names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kg.errors import DocumentError
from kg.extract.notices import quoted
from kg.fetch import arxiv
from kg.ingest.documents import run_extractor
from kg.ingest.inputs import Input
from kg.read.document import Document
from kg.records import Hints

# The digits of a DOI, a date or another site's address can look like an id.
_ID = re.compile(
    r"(?:(?<![\w./=-])|(?<=arxiv[.-])|(?<=abs/)|(?<=pdf/)|(?<=html/)|(?<=e-print/)|(?<=src/)|(?<=\.co/papers/))"
    r"(\d{4}\.\d{3,6}|[a-z-]{2,20}(?:\.[a-z]{2})?/\d{7})(v\d{1,3})?(?!\w|\.\d)",
    re.IGNORECASE | re.ASCII,
)
_NEW_STYLE = re.compile(r"(?:0[7-9]|1[0-4])(?:0[1-9]|1[0-2])\.\d{4}|(?:1[5-9]|[2-8]\d)(?:0[1-9]|1[0-2])\.\d{5}")
_ADDRESS = re.compile(r"https?://[^\s)>\]]+|\b10\.\d{4,9}/\S+", re.IGNORECASE)
_ARXIV_ADDRESS = re.compile(r"arxiv|ar5iv|alphaxiv|huggingface\.co/papers/|hf\.co/papers/", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)(?:#|%|//(?=\s|$)).*")
_HEADING = re.compile(r"\W*(?:arxiv|paper)?[ _]?(?:id|url|link)?s?(?:[,;\t].*|\W*)", re.IGNORECASE)
_LONGEST_LINE = 2000


@dataclass(frozen=True, slots=True)
class Wanted:
    """A paper that is asked for."""

    name: str
    """What tells the user which: its place in a list, or the baseline that leads to it."""
    arxiv_id: str | None = None
    title: str | None = None
    fault: str | None = None
    """Why it cannot be fetched, unless the store knows an id for its title."""


def _in_line(name: str, line: str) -> list[Wanted]:
    line = _ADDRESS.sub(lambda found: found[0] if _ARXIV_ADDRESS.search(found[0]) else " ", line)
    return [
        Wanted(name, arxiv.paper_named(arxiv.SCHEME + number + version))
        if "/" in number or _NEW_STYLE.fullmatch(number)
        else Wanted(name, fault=f"{number} is no arXiv id, which has a year, a month and five digits, or four to 2014")
        for number, version in _ID.findall(line)
    ]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = _COMMENT.sub("", line).strip()
        if line and not (number == 1 and _HEADING.fullmatch(line) and not _ID.search(line)):
            yield number, line


def _listed(shown: str, text: str) -> list[Wanted] | None:
    """It is a list if a line has an id, and no more than two in three have neither an id nor an address."""
    wanted: list[Wanted] = []
    lines = entries = 0
    has_id = False
    for number, line in _lines(text):
        lines += 1
        name, start = f"{shown}: line {number}", line[:_LONGEST_LINE]
        found, is_address = _in_line(name, line), bool(_ADDRESS.search(start))
        has_id, entries = has_id or any(each.arxiv_id for each in found), entries + bool(found or is_address)
        # Beside an id, another number with a point is a remark.
        found = [each for each in found if each.arxiv_id] or found[:1]
        cause = "is no address of a paper on arXiv" if is_address else "holds no arXiv id"
        wanted += found or [Wanted(name, fault=f"{quoted(start)} {cause}")]
    return wanted if has_id and 3 * entries >= lines else None


def _cited(shown: str, document: Document) -> Iterator[Wanted]:
    for paper in (each.paper for each in run_extractor(document)[1].profiles):
        name = f"{shown}: {quoted(paper.title or paper.arxiv_id or paper.doi or paper.url or '')}"
        has = f"only the DOI {paper.doi}" if paper.doi else f"only the address {paper.url}" if paper.url else None
        fault = ", ".join(filter(None, ["the entry gives no arXiv id", has]))
        arxiv_id = paper.arxiv_id and arxiv.paper_named(arxiv.SCHEME + paper.arxiv_id)
        yield Wanted(name, arxiv_id, paper.title, None if arxiv_id else fault)


def papers_listed(source: Input, hints: Hints) -> tuple[list[Wanted], bool] | None:
    """Its papers, and whether it is a document too, as a bibliography is. None for a file that is no list."""
    from kg.extract.bibliography import bibtex  # With workers, the caller needs none of the extractors.

    try:
        document = Document(source.location.rpartition("/")[2], source.read(), hints)
        if bibtex.recognises(document):
            return list(_cited(source.shown, document)), True
    except DocumentError as error:
        return [Wanted(source.shown, fault=str(error))], False
    wanted = _listed(source.shown, document.text or "")
    return None if wanted is None else (wanted, False)


def is_list_of_ids(source: Input, hints: Hints) -> bool:
    papers, is_document = papers_listed(source, hints) or ([], True)
    return not is_document and any(each.arxiv_id for each in papers)


def paper_typed(text: str) -> Wanted | None:
    """An id or an address of arXiv's, in the place of a path."""
    found = _in_line(text, text) if _ID.fullmatch(text) or _ADDRESS.fullmatch(text) or _is_prefixed(text) else []
    return found[0] if len(found) == 1 else None


def _is_prefixed(text: str) -> bool:
    return text.lower().startswith((arxiv.SCHEME, "arxiv.org/"))
