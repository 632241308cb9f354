"""BibTeX entries. A field that no source records is left out, never guessed."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote, unquote

from kg.ask import lookup
from kg.ask.engine import Engine
from kg.ask.formatting import first_few
from kg.ask.papers import find_paper, fullest
from kg.ask.results import matching
from kg.errors import ExportError
from kg.export.latex.escaping import tex
from kg.rdf.terms import ONTOLOGY, PREFIXES

_READABLE_LENGTH = 24
_DIGEST_LENGTH = 8


def citation_key(paper_id: str) -> str:
    """From the paper's id alone, so that it is the same in every answer, whatever else the store holds."""
    own = unquote(paper_id.removeprefix(PREFIXES["paper"]))
    if arxiv := re.fullmatch(r"arxiv\W(\d{4}\.\d{4,5})", own, re.ASCII):
        return f"arxiv-{arxiv[1]}"
    words = re.findall(r"[a-z0-9]+", own.lower().removeprefix("url-"))
    digest = hashlib.sha256(paper_id.encode()).hexdigest()[:_DIGEST_LENGTH]
    return f"{'-'.join(words)[:_READABLE_LENGTH].rstrip('-') or 'paper'}-{digest}"


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SOURCES_NAMED = 10
_PREPRINT_SERVER = re.compile(r"(arxiv|corr)\b", re.IGNORECASE)


def _verbatim(text: str) -> str:
    """Only what would end the field, or stop pdflatex, is encoded."""
    return quote(text, safe="%/:?#[]@!$&'()*+,;=<>")


def _author(name: str) -> str:
    """In braces where BibTeX would take one name for two, or turn it round."""
    if name == "et al.":
        return "others"
    return f"{{{tex(name)}}}" if re.search(r",|\band\b|-$", name, re.IGNORECASE) else tex(name)


def _fields(facts: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    title, authors, venue, date, arxiv_id, doi = (
        fullest(facts.get(name, ())) for name in ("title", "authors", "venue", "date", "arxivId", "doi")
    )
    url = min(facts.get("url", ()), default=None)
    # The standard styles print `howpublished`, and none of the ids.
    where = venue or (arxiv_id and f"arXiv:{arxiv_id}") or (doi and f"doi:{doi}") or url
    braced = {
        "title": title and f"{{{tex(title)}}}",
        "author": authors and " and ".join(map(_author, authors.split("; "))),
        "howpublished": where and tex(where),
        "booktitle": tex(venue) if venue and not _PREPRINT_SERVER.match(venue) else None,
        "eprint": arxiv_id and _verbatim(arxiv_id),
        "archiveprefix": arxiv_id and "arXiv",
        "doi": doi and _verbatim(doi),
        "url": url and _verbatim(url),
        "year": date and tex(date[:4]),
    }
    yield from ((name, f"{{{value}}}") for name, value in braced.items() if value)
    if month := re.match(r"\d{4}-(0[1-9]|1[0-2])", date or ""):
        yield "month", _MONTHS[int(month[1]) - 1]


def _entries(engine: Engine, papers: set[str]) -> Iterator[str]:
    facts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in engine.select_each("paper", paper=papers):
        facts[row["paper"]][row["property"].removeprefix(ONTOLOGY)].append(str(row["value"]))
    for paper in sorted(papers, key=citation_key):
        lines = "".join(f"  {name} = {value},\n" for name, value in _fields(facts[paper]))
        yield f"@misc{{{citation_key(paper)},\n{lines}}}\n"


def bibtex(engine: Engine, names: Sequence[str], benchmarks: Sequence[str], methods: Sequence[str]) -> str:
    papers = {find_paper(engine, name) for name in names}
    uncited: list[str] = []
    if benchmarks or methods:
        results = matching(engine, methods, benchmarks, ())
        works = lookup.iris(engine, "benchmark", benchmarks) | lookup.iris(engine, "method", methods)
        papers |= {each.paper_id for each in results if each.paper_id}
        papers |= {row["paper"] for row in engine.select("introductions", work=works)}
        uncited = sorted({each.source for each in results if not each.paper_id})
    elif not names:
        papers = {row["paper"] for row in engine.select("papers")}
    note = f"No paper is recorded for results from: {first_few(uncited, _SOURCES_NAMED)}." * bool(uncited)
    if not papers:
        raise ExportError(f"Nothing to cite. {note or 'No paper is recorded.'}")
    # BibTeX starts an entry at any @, even in a comment.
    comment = [f"% {tex(note).replace('@', ' at ')}\n"] if note else []
    return "\n".join([*comment, *_entries(engine, papers)])
