"""What is shown of a paper or an effect that is near in meaning, and who says it."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyoxigraph import Literal

from kg.ask.effects import cited_results, stated_cases
from kg.ask.engine import Engine, is_by_model
from kg.ask.findings import findings_by_id
from kg.ask.listing import Row
from kg.ask.papers import fullest, sources_stating
from kg.ask.similarity.texts import EmbeddedText
from kg.rdf.terms import ONTOLOGY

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
    findings = findings_by_id(engine, similarities)
    return {
        each.id: NearEffect(
            id=each.id,
            intervention=each.intervention or each.text,
            similarity=rounded(similarities[each.id]),
            verdict=each.verdict,
            subject=each.subject,
            scope=each.scope,
            metric=each.metric,
            before=case.before,
            after=case.after,
            source=each.source,
            locator=each.locator,
            written_by_model=each.written_by_model,
            basis=each.basis,
        )
        for each, case in zip(findings, stated_cases(findings, cited_results(engine, findings)), strict=True)
    }


def _sources_of(engine: Engine, paper: str, text: EmbeddedText) -> str:
    sources = sources_stating(engine, paper, ONTOLOGY + text.part, Literal(text.body) if text.body else None)
    return "; ".join(dict.fromkeys(name for name, _ in sources))


def _is_written_by_model(engine: Engine, paper: str, text: EmbeddedText) -> bool:
    descriptions = engine.select("descriptions", paper=[paper]) if text.part == "summary" else []
    return any(is_by_model(row) for row in descriptions if row["text"] == text.body)


def _venue_and_date(engine: Engine, paper: str) -> tuple[str | None, str | None]:
    rows = engine.select("papers", paper=[paper])
    return fullest(row["venue"] for row in rows), fullest(row["date"] for row in rows)


def matched_on_text(engine: Engine, paper: str, text: EmbeddedText, similarity: float) -> SimilarPaper:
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
