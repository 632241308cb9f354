"""The methods of `Graph` that list papers and map one."""

from dataclasses import replace
from itertools import islice

from pyoxigraph import DefaultGraph, NamedNode

from kg.api.meaning import Meaning
from kg.api.opened import question
from kg.ask.listing import Listing
from kg.ask.paper import ClosePaper, PaperMap, paper
from kg.ask.papers import Paper, papers
from kg.errors import KgError
from kg.rdf.terms import ONTOLOGY, TYPE

_CLOSEST_SHOWN = 6
_MOST_VECTORS_COMPUTED = 50


def _refuse_long_work(doing: str, done: int, total: int) -> None:
    """A download, or a wait for another process, has no total."""
    if not 0 < total <= _MOST_VECTORS_COMPUTED:
        raise KgError(doing)


class Papers(Meaning):
    @question
    def papers(self, text: str | None = None, topic: str | None = None, limit: int | None = None) -> Listing[Paper]:
        """The papers whose title, venue or ids hold every word of the text. Those that have a topic come first."""
        return papers(self._engine(), text, topic, limit)

    @question
    def paper(self, name: str) -> Listing[PaperMap]:
        """The map of one paper, by its title, its short name, an id, or a method or benchmark that it introduces."""
        mapped = paper(self._engine(), name)
        if mapped[0].closest:
            return mapped
        closest = self._closest_at_hand(mapped[0].id)
        if closest is None:
            return Listing(mapped, [*mapped.notes, "No source lists its closest papers; `kg similar` finds them."])
        return Listing([replace(mapped[0], closest=closest)], mapped.notes)

    def _closest_at_hand(self, iri: str) -> tuple[ClosePaper, ...] | None:
        """None where that would take a download, or more than a moment."""
        pattern = None, NamedNode(TYPE[1:-1]), NamedNode(f"{ONTOLOGY}Paper"), DefaultGraph()
        count = len(list(islice(self._engine().graph.quads_for_pattern(*pattern), _MOST_VECTORS_COMPUTED + 1)))
        if count == 1:
            return ()
        if count > _MOST_VECTORS_COMPUTED and not any((self.path / "meaning").glob("*.vectors")):
            return None
        try:
            rows = self.similar(iri, limit=_CLOSEST_SHOWN, progress=_refuse_long_work)
        except KgError:
            return None
        return tuple(
            ClosePaper(row.paper_id, row.title, row.venue, row.date, row.similarity, None, written_by_model=False)
            for row in rows
            if row.paper_id
        )
