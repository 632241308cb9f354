"""The papers that the cells of some papers' baselines cite, the most used first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pyoxigraph import DefaultGraph, Literal, NamedNode

from kg.ask.engine import objects, subjects
from kg.ask.formatting import counted
from kg.extract.notices import quoted
from kg.ingest.fetch_plan import Library
from kg.ingest.paper_lists import Wanted
from kg.names import plain_key
from kg.rdf.terms import LABEL, ONTOLOGY
from kg.store.protocols import Quads
from kg.wording import first_few


@dataclass(frozen=True, slots=True)
class Baseline:
    source: str
    method: str
    results: int
    title: str | None
    """That of the paper that its cell cites, if it cites one."""
    arxiv_id: str | None


def _label(graph: Quads, iri: str) -> str:
    quads = graph.quads_for_pattern(NamedNode(iri), NamedNode(LABEL[1:-1]), None, DefaultGraph())
    return min((quad.object.value for quad in quads if isinstance(quad.object, Literal)), default=iri)


def baselines_in(graph: Quads, source: str) -> Iterator[Baseline]:
    """Only what this source cites counts: another may mean another method by the name."""

    def stated(subject: str | None, name: str) -> list[str]:
        node = NamedNode(subject) if subject else None
        quads = graph.quads_for_pattern(node, NamedNode(ONTOLOGY + name), None, NamedNode(source))
        return sorted({str(quad.object)[1:-1] for quad in quads})

    origins = {method: stated(method, "originPaper") for method in stated(None, "usesBaseline")}
    entries = subjects(graph, "source", source) if any(origins.values()) else ()
    results = Counter(method for entry in entries for method in objects(graph, entry, "method"))
    for method, papers in origins.items():
        paper = papers[0] if len(papers) == 1 else None
        title, ids = (_label(graph, paper), objects(graph, paper, "arxivId")) if paper else (None, [])
        yield Baseline(source, _label(graph, method), results[method], title, ids[0] if len(ids) == 1 else None)


def most_used_first(baselines: Iterable[Baseline], library: Library) -> list[Wanted]:
    """By the number of papers that compare with it, and then by that of their results."""
    papers: dict[tuple[str, str], list[Baseline]] = defaultdict(list)
    for each in baselines:
        if each.title:
            arxiv_id = each.arxiv_id or library.id_of(each.title)
            papers[(arxiv_id, "") if arxiv_id else ("", plain_key(each.title))].append(each)

    def use(key: tuple[str, str]) -> tuple[int, int]:
        return len({each.source for each in papers[key]}), sum(each.results for each in papers[key])

    def wanted(key: tuple[str, str]) -> Wanted:
        methods, title = sorted({each.method for each in papers[key]}), min(each.title or "" for each in papers[key])
        name = f"{first_few(methods, 3)}, a baseline in {counted(use(key)[0], 'paper')}"
        fault = None if key[0] else f"the reference to {quoted(title)} gives no arXiv id"
        return Wanted(name, key[0] or None, title, fault)

    return [wanted(key) for key in sorted(sorted(papers), key=use, reverse=True)]
