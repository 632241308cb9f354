"""What a paper is known by, and which mentions across sources are one paper.

Two mentions are one paper if they share an id, or a title that no id contradicts.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from kg.names import plain_key
from kg.records import Extraction, MethodRecord, PaperRecord, ResultRecord

_ARXIV = re.compile(
    r"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv[:.]\s*|^)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?:\.pdf)?/?$",
    re.IGNORECASE,
)
_DOI = re.compile(r"(?:doi\.org/|doi:\s*|^)(10\.\d{4,9}/\S+)$", re.IGNORECASE)


def _first_match(pattern: re.Pattern[str], *texts: str | None) -> str | None:
    return next((found[1].lower() for text in texts if text and (found := pattern.search(text.strip()))), None)


@lru_cache(maxsize=4096)
def with_ids(paper: PaperRecord) -> PaperRecord:
    """The paper with its ids in one form, also those that only its URL holds."""
    return replace(
        paper,
        arxiv_id=_first_match(_ARXIV, paper.arxiv_id, paper.url, paper.doi),
        doi=_first_match(_DOI, paper.doi, paper.url),
    )


def _id_keys(paper: PaperRecord) -> list[str]:
    """The paper's ids, the best first. arXiv's own DOI and address only repeat its id."""
    paper = with_ids(paper)
    doi = paper.doi if not _first_match(_ARXIV, paper.doi) else None
    url = paper.url if not (_first_match(_ARXIV, paper.url) or _first_match(_DOI, paper.url)) else None
    site = url and re.sub(r"^https?://(www\.)?|(\.pdf)?/*$", "", url.strip())
    return [f"{kind}-{value}" for kind, value in (("arxiv", paper.arxiv_id), ("doi", doi), ("url", site)) if value]


@lru_cache(maxsize=4096)
def paper_key(paper: PaperRecord) -> str:
    """What the mention alone says the paper is. Other sources may know it by a better key."""
    return next(iter(_id_keys(paper)), plain_key(paper.title) if paper.title else f"id-{paper.external_id}")


def scope_of(record: ResultRecord, source_iri: str) -> str:
    """What a name such as "Ours" belongs to."""
    return paper_key(record.report.paper) if record.report and record.report.paper else source_iri


_TITLE = "title:"
# Under this many letters a title such as "Preface" says too little to join papers that each have an id.
_TELLING_TITLE = 20
_BEST_FIRST = ("arxiv-", "doi-", "url-")


def keys_of(paper: PaperRecord) -> set[str]:
    """All that the mention is known by."""
    return {*_id_keys(paper), *([_TITLE + plain_key(paper.title)] if paper.title else [])} or {paper_key(paper)}


def _register(key: str) -> str:
    """The body that gave the id. It gives one paper just one."""
    return key.partition("/")[0] if key.startswith("url-") else key.partition("-")[0]


def _contradict(groups: Iterable[set[str]]) -> bool:
    holders: dict[str, int] = defaultdict(int)
    for keys in groups:
        for register in {_register(key) for key in keys if not key.startswith(_TITLE)}:
            holders[register] += 1
    return any(count > 1 for count in holders.values())


def _rank(key: str) -> tuple[int, str]:
    return next((rank for rank, start in enumerate(_BEST_FIRST) if key.startswith(start)), len(_BEST_FIRST)), key


def identify(mentions: Mapping[str, set[str]]) -> dict[str, str]:
    """For each mention's own key, the best key of the paper. The order of the mentions does not matter."""
    leader = {mention: mention for mention in mentions}
    held = {mention: set(keys) for mention, keys in mentions.items()}
    sharing: dict[str, list[str]] = defaultdict(list)
    for mention, keys in mentions.items():
        for key in keys:
            sharing[key].append(mention)

    def leader_of(mention: str) -> str:
        while leader[mention] != mention:
            mention = leader[mention]
        return mention

    for key in sorted(sharing, key=lambda key: (key.startswith(_TITLE), key)):
        best, *others = groups = sorted({leader_of(mention) for mention in sharing[key]}, key=_rank)
        if key.startswith(_TITLE):
            with_ids = sum(_rank(group)[0] < len(_BEST_FIRST) for group in groups)
            if _contradict(held[group] for group in groups) or (
                with_ids > 1 and len(key) - len(_TITLE) < _TELLING_TITLE
            ):
                continue
        for other in others:
            leader[other] = best
            held[best] |= held[other]
    return {mention: leader_of(mention) for mention in mentions}


def _methods(extraction: Extraction) -> Iterator[MethodRecord]:
    yield from extraction.methods
    yield from (result.method for result in extraction.results)
    works = (work for each in extraction.profiles for work in (*each.introduces, *each.builds_on, *each.baselines))
    yield from (work for work in works if isinstance(work, MethodRecord))


def papers_in(extraction: Extraction) -> Iterator[PaperRecord]:
    yield from (method.origin for method in _methods(extraction) if method.origin)
    yield from (each.report.paper for each in extraction.results if each.report and each.report.paper)
    yield from (each.paper for each in extraction.findings if each.paper)
    for profile in extraction.profiles:
        yield profile.paper
        yield from (neighbour.paper for neighbour in profile.closest)
