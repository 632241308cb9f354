"""What an LLM writes of a paper and chooses in doubtful tables: asked for once, and then kept in the store."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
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
        self,
        extracted: ExtractedDocument,
        earlier: Location | None,
        tell: Callable[[str], None] = lambda _: None,
        *,
        is_named: bool = False,
    ) -> ExtractedDocument:
        """Of a folder's files only the papers are sent. Another file is, if the user names it and it is in doubt."""
        is_doubtful = any(each.doubts for each in extracted.extraction.tables)
        server = self._server if extracted.extraction.full_text or (is_named and is_doubtful) else None
        if self._server and is_named and not server:
            extracted = extracted.with_notice("it is not the full text of a paper, so the model was not asked")
        if not (extracted.extraction.full_text or is_doubtful):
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
            if kept is None and server is None and earlier and options.map_of(earlier.options):
                return extracted.with_notice("it has changed, so what a model wrote of it is gone; --model asks again")
        if server is None:
            return extracted.with_map(kept)
        self._new[extracted.place.source] = asked = _asked(server, extracted, kept, tell)
        return asked

    def share(self, change: Change) -> None:
        """Copies of a paper are one source, so each must hold the same map."""
        for source, extracted in self._new.items():
            if extracted.generated_map and GeneratedMap.from_json(extracted.generated_map).tables:
                change.format = 2
            for copy in change.catalogue.of_source(source):
                change.place(replace(copy, options=extracted.place.options), extracted.content, extracted.companions)


def _asked(
    server: "ChatServer", extracted: ExtractedDocument, kept: bytes | None, tell: Callable[[str], None]
) -> ExtractedDocument:
    from kg.extract.llm.mapping import map_paper
    from kg.ingest.llm_tables import ask_about_tables

    before = made = GeneratedMap.from_json(kept) if kept else None
    if extracted.extraction.full_text:
        mapped = map_paper(server, extracted.extraction.full_text, tell)
        causes = "; ".join(mapped.faults)
        if mapped.map is None or (causes and before):
            stays = f", and what {before.model} wrote before stays" if before else ""
            message = f"no findings from {server.model}: {causes}. The tables have landed{stays}"
            return extracted.with_map(kept).with_notice(message, refused=True)
        made, extracted = mapped.map, extracted.with_notice(mapped.tally)
        if causes:
            message = f"{server.model} mapped only part of the paper: {causes}. The tables have landed"
            extracted = extracted.with_notice(message, refused=True)
    choices = ask_about_tables(server, extracted, tell)
    tables = (before.tables if before and choices.faults else ()) or [asdict(each) for each in choices.kept]
    if choices.faults:
        extracted = extracted.with_notice(f"{server.model} left doubts open: {'; '.join(choices.faults)}", refused=True)
    elif choices.answered:
        counts = f"{len(choices.kept)} kept, {choices.dropped} dropped that the document does not bear out"
        extracted = extracted.with_notice(f"choices by {server.model} on doubtful tables: {counts}")
    if not (made or tables):
        return extracted
    return extracted.with_map(replace(made or GeneratedMap(server.model), tables=tables).to_json())
