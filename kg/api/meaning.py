"""The methods of `Graph` that rank by meaning. They need the extra `embeddings`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kg.api.opened import Opened, StrPath, question
from kg.ask.engine import Engine
from kg.ask.listing import Listing, limited
from kg.ask.papers import find_paper
from kg.errors import InvalidArgumentError
from kg.ingest.outcome import Progress, no_progress
from kg.meaning.model_files import find_model, require_extra
from kg.meaning.rows import PaperNearIdea, SimilarPaper

if TYPE_CHECKING:
    from kg.meaning.space import Space


class Meaning(Opened):
    @question
    def similar(
        self,
        paper: str,
        *,
        limit: int | None = None,
        embedding_model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> Listing[SimilarPaper]:
        """The other papers that are nearest in meaning to this one: ten, unless a limit is given."""
        engine = self._engine()
        iri = find_paper(engine, paper)
        space = self._space(engine, limit, embedding_model, progress)
        from kg.meaning.nearest import similar

        return similar(space, iri, limit).of(SimilarPaper)

    @question
    def idea(
        self,
        text: str,
        *,
        limit: int | None = None,
        embedding_model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> Listing[PaperNearIdea]:
        """The papers that are nearest in meaning to the text, each with its measured effects that are near it."""
        if not text.strip():
            raise InvalidArgumentError("The idea is empty. Describe it in a sentence or two.")
        space = self._space(self._engine(), limit, embedding_model, progress)
        from kg.meaning.nearest import idea

        return idea(space, text, limit).of(PaperNearIdea)

    def _space(self, engine: Engine, limit: int | None, model: StrPath | None, progress: Progress) -> Space:
        limited(Listing(), limit)  # A wrong limit is refused before any download.
        require_extra()
        from kg.meaning.contents import contents_of
        from kg.meaning.encoder import Encoder
        from kg.meaning.space import Space

        folder = self.path / "meaning"
        encoder = Encoder(find_model(model, lambda doing: progress(doing, 0, 0)))
        return Space(engine, contents_of(engine, folder, engine.generation), encoder, folder, progress)
