"""What is shown of a paper or an effect that is near in meaning, and who says it."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyoxigraph import DefaultGraph, Literal, NamedNode

from kg.ask.engine import Engine
from kg.ask.listing import Row
from kg.ask.papers import fullest, is_by_model
from kg.ask.results import in_unit_of, optional_float, results_by_id
from kg.ask.similarity.texts import PaperText
from kg.rdf.ontology import word_for
from kg.rdf.terms import LABEL, ONTOLOGY

_PLACES = 4


@dataclass(frozen=True, slots=True)
class NearEffect(Row):
    id: str
    intervention: str
    """What was tried."""
    similarity: float
    verdict: str | None
    """The source's own: `helped`, `hurt`, `no clear effect`, `mixed`."""
    subject: str | None
    scope: str | None
    metric: str | None
    before: float | None
    after: float | None
    source: str
    locator: str
    written_by_model: bool
    basis: str
    """`stated` by its source, `inferred` from the rows of a table, or written by a `model`."""


@dataclass(frozen=True, slots=True)
class SimilarPaper(Row):
    paper_id: str | None
    """None where a document states effects and names no paper. The title is then the document's name."""
    title: str
    similarity: float
    """A cosine, up to 1. Those of two embedding models cannot be compared."""
    matched_on: str
    """`abstract`, `summary`, `title` or `effect`."""
    venue: str | None
    date: str | None
    source: str
    """The documents that give the text that was matched."""
    written_by_model: bool
    """Whether a language model wrote that text."""


@dataclass(frozen=True, slots=True)
class PaperNearIdea(SimilarPaper):
    effects: tuple[NearEffect, ...]


def rounded(similarity: float) -> float:
    return round(float(similarity), _PLACES)


def near_effects(engine: Engine, similarities: Mapping[str, float]) -> dict[str, NearEffect]:
    rows = list(engine.select_each("effect_texts", finding=similarities))
    results = results_by_id(engine, filter(None, (row[end] for row in rows for end in ("beforeResult", "afterResult"))))
    effects = {}
    for row in rows:
        before, after = optional_float(row["before"]), optional_float(row["after"])
        if (old := results.get(row["beforeResult"])) and (new := results.get(row["afterResult"])):
            before, after = old.value, float(in_unit_of(new, old))  # These hold the user's corrections.
        effects[row["finding"]] = NearEffect(
            id=row["finding"],
            intervention=row["intervention"] or row["text"],
            similarity=rounded(similarities[row["finding"]]),
            verdict=row["verdict"],
            subject=row["subject"],
            scope=row["scope"],
            metric=row["measure"],
            before=before,
            after=after,
            source=row["sourceName"],
            locator=row["locator"],
            written_by_model=is_by_model(row),
            basis=word_for(row["basis"]) or "",
        )
    return effects


def _sources_of(engine: Engine, paper: str, text: PaperText) -> str:
    """No triple says who gives a paper's text, but each source has a graph."""
    said = Literal(text.body) if text.body else None
    quads = engine.graph.quads_for_pattern(NamedNode(paper), NamedNode(ONTOLOGY + text.part), said, None)
    names = {
        label.object.value
        for quad in quads
        if isinstance(quad.graph_name, NamedNode)
        for label in engine.graph.quads_for_pattern(quad.graph_name, NamedNode(LABEL[1:-1]), None, DefaultGraph())
        if isinstance(label.object, Literal)
    }
    return "; ".join(sorted(names))


def _is_written_by_model(engine: Engine, paper: str, text: PaperText) -> bool:
    descriptions = engine.select("descriptions", paper=[paper]) if text.part == "summary" else []
    return any(is_by_model(row) for row in descriptions if row["text"] == text.body)


def _venue_and_date(engine: Engine, paper: str) -> tuple[str | None, str | None]:
    rows = engine.select("papers", paper=[paper])
    return fullest(row["venue"] for row in rows), fullest(row["date"] for row in rows)


def matched_on_text(engine: Engine, paper: str, text: PaperText, similarity: float) -> SimilarPaper:
    origin = _sources_of(engine, paper, text), _is_written_by_model(engine, paper, text)
    return SimilarPaper(paper, text.title, rounded(similarity), text.part, *_venue_and_date(engine, paper), *origin)


def matched_on_effect(engine: Engine, owner: str, effect: NearEffect) -> SimilarPaper:
    title = next((row["title"] for row in engine.select("papers", paper=[owner])), None)
    return SimilarPaper(
        owner if title else None,
        title or effect.source,
        effect.similarity,
        "effect",
        *_venue_and_date(engine, owner),
        effect.source,
        effect.written_by_model,
    )
