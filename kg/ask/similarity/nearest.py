"""Which papers are like this one, and has this idea been tried?"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from kg.ask.engine import Engine
from kg.ask.listing import Listing
from kg.ask.results import model_note, place_order
from kg.ask.similarity.embeddings import Embeddings
from kg.ask.similarity.encoder import Vectors
from kg.ask.similarity.rows import (
    NearEffect,
    PaperNearIdea,
    SimilarPaper,
    matched_on_effect,
    matched_on_text,
    near_effects,
)
from kg.ask.similarity.texts import EmbeddedText, texts_of_papers
from kg.ask.similarity.vectors import key_of
from kg.errors import InvalidArgumentError

PAPERS_SHOWN = 10
PAPERS_SHOWN_FOR_EFFECTS = 5
INTERVENTIONS_PER_PAPER = 3
# By the default model, an effect that is less similar than this has another subject.
LEAST_EFFECT_SIMILARITY = 0.3


def _fullest_texts(engine: Engine, papers: Iterable[str]) -> dict[str, EmbeddedText]:
    return dict(sorted(texts_of_papers(engine, papers), key=lambda pair: (pair[1].fullness, key_of(pair[1].whole))))


def _nearest(iris: Sequence[str], similarities: Vectors, count: int) -> dict[str, float]:
    return {iris[place]: float(similarities[place]) for place in np.argsort(-similarities, kind="stable")[:count]}


def _notes(embeddings: Embeddings, rows: Sequence[SimilarPaper], total: int) -> list[str]:
    notes = embeddings.notes
    if len(rows) < total:
        notes.append(f"Showing the nearest {len(rows)} of {total:,} papers. --limit sets how many.")
    if untitled := embeddings.text_keys.untitled:
        notes.append(f"Papers that are known only by an id are not ranked: {untitled:,}.")
    return notes + model_note(rows)


def similar(embeddings: Embeddings, paper: str, limit: int | None) -> Listing[SimilarPaper]:
    engine, papers = embeddings.engine, embeddings.text_keys.papers
    own = _fullest_texts(engine, [paper]).get(paper)
    if own is None:
        raise InvalidArgumentError(f"No source gives a title, an abstract or a summary of {paper} to compare.")
    count = PAPERS_SHOWN if limit is None else limit
    nearest = _nearest(papers, embeddings.paper_similarities(embeddings.vector_of(own.whole)), count + 1)
    others = [other for other in nearest if other != paper][:count]
    texts = _fullest_texts(engine, others)
    rows = [matched_on_text(engine, other, texts[other], nearest[other]) for other in others]
    notes = [] if len(papers) > 1 else ["The store has no other paper."]
    if not own.body:
        notes.append(f"Only the title of '{own.title}' is known, so the ranking rests on that.")
    return Listing(rows, [*notes, *_notes(embeddings, rows, len(papers) - 1)])


def _effects_by_owner(embeddings: Embeddings, vector: Vectors) -> dict[str, dict[str, float]]:
    """Each paper's near effects, the nearest first. An intervention keeps all its cases, since they may disagree."""
    text_keys, similarities = embeddings.text_keys, embeddings.effect_similarities(vector)
    near = np.argsort(-similarities, kind="stable")[: np.count_nonzero(similarities >= LEAST_EFFECT_SIMILARITY)]
    by_owner: dict[str, dict[str, float]] = defaultdict(dict)
    interventions: dict[str, set[int]] = defaultdict(set)
    for place in near:
        owner = text_keys.owners[place]
        interventions[owner].add(int(text_keys.effect_keys[place]))
        if len(interventions[owner]) <= INTERVENTIONS_PER_PAPER:
            by_owner[owner][text_keys.effects[place]] = float(similarities[place])
    return dict(by_owner)


def _effect_order(effect: NearEffect) -> tuple[object, ...]:
    return -effect.similarity, effect.intervention, effect.source, place_order(effect.locator)


def _effect_notes(embeddings: Embeddings, rows: Sequence[PaperNearIdea], has_unshown: bool) -> list[str]:
    shown = [effect for row in rows for effect in row.effects]
    if has_unshown:
        notes = ["Some of the nearest measured effects are in papers beyond the limit."]
    elif not embeddings.text_keys.effects:
        notes = ["No source in the store states a measured effect."]
    else:
        notes = [] if shown else ["No effect that the store's sources state is near the idea."]
    return notes + model_note(shown)


def idea(embeddings: Embeddings, text: str, limit: int | None) -> Listing[PaperNearIdea]:
    """A paper is as near as the nearest of its text and its effects."""
    engine, papers = embeddings.engine, embeddings.text_keys.papers
    vector = embeddings.encoder.encode(text)
    count = PAPERS_SHOWN if limit is None else limit
    by_text = _nearest(papers, embeddings.paper_similarities(vector), len(papers))
    effects_of = _effects_by_owner(embeddings, vector)
    with_nearest_effects = list(effects_of)[:PAPERS_SHOWN_FOR_EFFECTS]
    by_effect = {owner: max(own.values()) for owner, own in effects_of.items()}
    nearness = by_text | {owner: best for owner, best in by_effect.items() if best > by_text.get(owner, -1)}
    ranked = sorted(nearness, key=lambda owner: -nearness[owner])
    wanted = {*ranked[:count], *(with_nearest_effects if limit is None else ())}
    texts = _fullest_texts(engine, wanted)
    effects = near_effects(engine, {iri: near for owner in wanted for iri, near in effects_of.get(owner, {}).items()})
    rows = []
    for owner in filter(wanted.__contains__, ranked):
        own = tuple(sorted((effects[iri] for iri in effects_of.get(owner, ())), key=_effect_order))
        if nearness[owner] == by_text.get(owner):
            row = matched_on_text(engine, owner, texts[owner], nearness[owner])
        else:
            row = matched_on_effect(engine, owner, own[0])
        rows.append(PaperNearIdea(**row.to_dict(), effects=own))
    notes = _effect_notes(embeddings, rows, has_unshown=not wanted.issuperset(with_nearest_effects))
    if len(rows) > count:
        notes.append(f"Papers after the first {count} are shown for their effects.")
    return Listing(
        rows, [*([] if ranked else ["The store has no papers."]), *notes, *_notes(embeddings, rows, len(ranked))]
    )
