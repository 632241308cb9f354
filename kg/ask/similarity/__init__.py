"""Papers and effects that are close in meaning. The modules that need the extra `embeddings` are imported on use."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kg.ask.engine import Engine, instances
from kg.ask.listing import Listing
from kg.ask.paper import ClosePaper, PaperMap
from kg.ask.similarity.model_files import find_model, require_extra
from kg.errors import KgError
from kg.progress import Progress

if TYPE_CHECKING:
    from kg.ask.similarity.embeddings import Embeddings

_CACHE = "meaning"
_CLOSEST_SHOWN = 6
_MOST_VECTORS_COMPUTED = 50


def open_embeddings(engine: Engine, store: Path, model: str | None, progress: Progress) -> Embeddings:
    require_extra()
    from kg.ask.similarity.embeddings import Embeddings
    from kg.ask.similarity.encoder import Encoder
    from kg.ask.similarity.text_keys import text_keys_of

    encoder = Encoder(find_model(model, lambda doing: progress(doing, 0, 0)))
    return Embeddings(
        engine, text_keys_of(engine, store / _CACHE, engine.graph.version), encoder, store / _CACHE, progress
    )


def _refuse_long_work(doing: str, done: int, total: int) -> None:
    """A download, or a wait for another process, has no total."""
    if not 0 < total <= _MOST_VECTORS_COMPUTED:
        raise KgError(doing)


def _closest_at_hand(engine: Engine, store: Path, paper: str) -> tuple[ClosePaper, ...] | None:
    """None where that would take a download, or more than a moment."""
    count = len(list(islice(instances(engine.graph, "Paper"), _MOST_VECTORS_COMPUTED + 1)))
    if count == 1:
        return ()
    if count > _MOST_VECTORS_COMPUTED and not any((store / _CACHE).glob("*.vectors")):
        return None
    try:
        embeddings = open_embeddings(engine, store, None, _refuse_long_work)
        from kg.ask.similarity.nearest import similar

        rows = similar(embeddings, paper, _CLOSEST_SHOWN)
    except KgError:
        return None
    return tuple(
        ClosePaper(row.paper_id, row.title, row.venue, row.date, row.similarity, None, written_by_model=False)
        for row in rows
        if row.paper_id
    )


def with_closest_papers(engine: Engine, store: Path, mapped: Listing[PaperMap]) -> Listing[PaperMap]:
    """For a paper whose closest papers no source lists."""
    if mapped[0].closest:
        return mapped
    closest = _closest_at_hand(engine, store, mapped[0].id)
    if closest is None:
        return Listing(mapped, [*mapped.notes, "No source lists its closest papers; `kg similar` finds them."])
    return Listing([replace(mapped[0], closest=closest)], mapped.notes)
