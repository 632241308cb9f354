"""What an LLM writes of a paper: asked for once, and from then on kept beside the paper in the store."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from kg.errors import DocumentError, StoreNotFoundError
from kg.extract.llm.generated_map import GeneratedMap
from kg.ingest import hints as options
from kg.ingest.documents import ExtractedDocument, saved_map
from kg.store.catalogue import Location, read_catalogue
from kg.store.change import Change
from kg.store.folder import Folder

if TYPE_CHECKING:
    from kg.extract.llm.server import ChatServer


def _kept(folder: Folder, extracted: ExtractedDocument, earlier: Location | None) -> bytes | None:
    """The map of this very text: at this place, whatever its options were, or with a copy elsewhere."""
    with suppress(StoreNotFoundError), read_catalogue(folder) as catalogue:
        places = catalogue.of_source(extracted.place.source)
        if earlier and extracted.has_files(earlier.sha256, catalogue.companions(earlier.location)):
            places.append(earlier)
        return next(filter(None, (saved_map(folder, place) for place in places)), None)
    return None


class GeneratedMaps:
    """Those of one ingest. With no server, nothing is sent anywhere."""

    def __init__(self, folder: Folder, server: "ChatServer | None") -> None:
        self._folder = folder
        self._server = server
        self._new: dict[str, ExtractedDocument] = {}

    def added_to(
        self, extracted: ExtractedDocument, earlier: Location | None, tell: Callable[[str], None]
    ) -> ExtractedDocument:
        if not extracted.extraction.full_text:
            return extracted
        if twin := self._new.get(extracted.place.source):
            return extracted.with_map(twin.generated_map)
        try:
            kept = _kept(self._folder, extracted, earlier)
        except DocumentError:
            kept, extracted = (
                None,
                extracted.with_notice("what a model wrote of it is damaged in the store, and is gone"),
            )
        else:
            if kept is None and self._server is None and earlier and options.map_of(earlier.options):
                return extracted.with_notice("it has changed, so what a model wrote of it is gone; --model asks again")
        if self._server is None:
            return extracted.with_map(kept)
        self._new[extracted.place.source] = asked = _asked(self._server, extracted, kept, tell)
        return asked

    def share(self, change: Change) -> None:
        """Copies of a paper are one source, so each must hold the same map."""
        for source, extracted in self._new.items():
            for copy in change.catalogue.of_source(source):
                change.place(replace(copy, options=extracted.place.options), extracted.content, extracted.companions)


def _asked(
    server: "ChatServer", extracted: ExtractedDocument, kept: bytes | None, tell: Callable[[str], None]
) -> ExtractedDocument:
    from kg.extract.llm.mapping import map_paper

    mapped = map_paper(server, extracted.extraction.full_text, tell)
    causes = "; ".join(mapped.faults)
    if mapped.map is None or (causes and kept):
        stays = f", and what {GeneratedMap.from_json(kept).model} wrote before stays" if kept else ""
        message = f"no findings from {server.model}: {causes}. The tables have landed{stays}"
        return extracted.with_map(kept).with_notice(message, refused=True)
    extracted = extracted.with_map(mapped.map.to_json()).with_notice(mapped.tally)
    message = f"{server.model} mapped only part of the paper: {causes}. The tables have landed"
    return extracted.with_notice(message, refused=True) if causes else extracted
