"""Read one document, from the user's disk or from the store's own copy."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from kg.errors import DocumentError, KgError, UnrecognisedDocumentError
from kg.extract.llm.generated_map import GeneratedMap
from kg.ingest import hints as options
from kg.ingest.inputs import Input
from kg.ingest.time_limit import seconds_for, time_limit
from kg.rdf.dump import Dump, read_dump
from kg.rdf.terms import digest
from kg.read.document import Document, is_listing, listing_of
from kg.read.text import self_describing
from kg.records import Extraction, Hints, Notice, TableHint
from kg.store.catalogue import Catalogue, Location
from kg.store.folder import Folder, sha256_of

_NEAREST_FOLDERS = 4
# A companion by a path that no document can include.
_GENERATED_MAP = "/model map"

CompanionKey = tuple[str, int]
"""A companion's path, and how many folders above the document's own it may lie."""


@dataclass(frozen=True, slots=True)
class ExtractedDocument:
    shown: str
    place: Location
    content: bytes
    companions: Mapping[str, bytes]
    kind: str
    extraction: Extraction
    hints: Hints
    dump: Dump | None = None
    """An RDF dump has been through the extractors already, and its extraction is empty."""
    parts: tuple[str, ...] = ()
    """The locations of the files that it includes."""
    notices: tuple[Notice, ...] = ()
    """Those of the extraction's that no extractor gave."""

    @property
    def generated_map(self) -> bytes | None:
        return self.companions.get(_GENERATED_MAP)

    def with_notice(self, message: str, *, refused: bool = False) -> "ExtractedDocument":
        notice = Notice(message, refused=refused)
        extraction = replace(self.extraction, notices=(*self.extraction.notices, notice))
        return replace(self, extraction=extraction, notices=(*self.notices, notice))

    def document(self, tables: Sequence[TableHint] = ()) -> Document:
        info = _info(self.place.location, replace(self.hints, tables=tuple(tables)))

        def beside(path: str, levels_up: int) -> bytes | None:
            if levels_up and is_listing(path):
                return listing_of(path, self.companions)
            return None if path == _GENERATED_MAP else self.companions.get(path)

        return info.document(self.content, beside)

    def read_with(self, tables: Sequence[TableHint]) -> Extraction:
        """Its source's id stays that of the reading without them."""
        _, found = run_extractor(self.document(tables))
        found = replace(found, notices=(*found.notices, *self.notices))
        return GeneratedMap.from_json(self.generated_map).added_to(found) if self.generated_map else found

    def with_map(self, saved: bytes | None) -> "ExtractedDocument":
        """With what an LLM wrote of it. The source's id, and so each result's, stays as it is."""
        if saved is None:
            return self
        return replace(
            self,
            place=replace(self.place, options=options.to_json(self.hints, sha256_of(saved))),
            companions={**self.companions, _GENERATED_MAP: saved},
            extraction=GeneratedMap.from_json(saved).added_to(self.extraction),
        )

    def has_files(self, sha256: str, companions: Mapping[str, str]) -> bool:
        """Whether it was read from the file and the companions with these digests."""
        own = {path: sha256_of(content) for path, content in self.companions.items()}
        theirs = {path: each for path, each in companions.items() if path != _GENERATED_MAP}
        return (sha256, theirs) == (self.place.sha256, own)


def fault_in_kg(error: Exception) -> str:
    return f"kg failed on it, which is a fault in kg ({type(error).__name__}: {error})"


def run_extractor(document: Document) -> tuple[str, Extraction]:
    from kg.extract import extract  # A question needs none of the extractors.

    try:
        with time_limit(seconds_for(len(document.content))):
            kind, found = extract(document)
    except KgError:
        raise
    except Exception as error:  # A fault in a reader, or in a library under it, must not cost the other documents.
        raise DocumentError(fault_in_kg(error)) from error
    return kind, replace(found, notices=(*document.encoding_notices(), *found.notices))


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    """All that an extractor is told of a document, besides bytes."""

    name: str
    hints: Hints
    folders: tuple[str, ...]

    def document(self, content: bytes, beside: Callable[[str, int], bytes | None]) -> Document:
        return Document(
            self.name, content, self.hints, self.folders, lambda path: beside(path, 0), lambda path: beside(path, 1)
        )


@dataclass(frozen=True, slots=True)
class PendingDocument:
    """A document and the way to its files. `extract` takes every step here; a cluster runs the extractor elsewhere."""

    location: str
    shown: str
    info: DocumentInfo
    _read: Callable[[], bytes]
    _beside: Callable[[str, int], tuple[str, bytes] | None]
    _files_in: Callable[[str], Iterable[str]]
    seen: dict[CompanionKey | None, str | None] = field(default_factory=dict)
    """The digest of each file that was looked for, or None if it is missing. Its own has the key None."""

    def read(self) -> bytes:
        content = self._read()
        self.seen[None] = sha256_of(content)
        return content

    def companion(self, path: str, levels_up: int) -> tuple[str, bytes] | None:
        """Its location and bytes."""
        if levels_up and is_listing(path):
            found = (path, listing) if (listing := listing_of(path, self._files_in(path))) else None
        else:
            found = None if path == _GENERATED_MAP else self._beside(path, levels_up)
        self.seen[path, levels_up] = sha256_of(found[1]) if found else None
        return found

    def digest_of(self, key: CompanionKey | None) -> str | None:
        """As that file is now."""
        self.companion(*key) if key else self.read()
        return self.seen[key]

    def as_dump(self, content: bytes) -> ExtractedDocument | None:
        name, sha256 = self.info.name, self.seen[None] or sha256_of(content)
        if not (dump := read_dump(Document(name, content), digest(sha256))):
            return None
        place = Location(self.location, name, digest(sha256), sha256)
        whole = ExtractedDocument(self.shown, place, content, {}, "rdf", Extraction(), Hints(), dump)
        if self.info.hints == Hints():
            return whole
        return whole.with_notice("a dump is taken as it is: your options were not used")

    def as_extracted(
        self, content: bytes, kind: str, extraction: Extraction, used: Mapping[CompanionKey, tuple[str, bytes]]
    ) -> ExtractedDocument:
        hints, sha256 = self.info.hints, self.seen[None] or sha256_of(content)
        companions = {path: other for (path, _), (_, other) in used.items() if not is_listing(path)}
        parts = tuple(location for (path, up), (location, _) in used.items() if not up or _is_excerpted(path))
        others = [f"{path}={sha256_of(other)}" for path, other in sorted(companions.items())]
        said = options.to_json(hints)
        source = digest(sha256, *others, *extraction.context, *([said] if hints != Hints() else []))
        place = Location(self.location, self.info.name, source, sha256, said)
        return ExtractedDocument(self.shown, place, content, companions, kind, extraction, hints, parts=parts)

    def extract(self) -> ExtractedDocument:
        content = self.read()
        used: dict[CompanionKey, tuple[str, bytes]] = {}

        def beside(path: str, levels_up: int) -> bytes | None:
            if (found := self.companion(path, levels_up)) is None:
                return None
            used[path, levels_up] = found
            return found[1]

        return self.as_dump(content) or self.as_extracted(
            content, *run_extractor(self.info.document(content, beside)), used
        )


def _info(location: str, hints: Hints) -> DocumentInfo:
    *folders, name = PurePosixPath(location).parts
    return DocumentInfo(name, hints, tuple(folders[1:][-_NEAREST_FOLDERS:]))


def _is_excerpted(path: str) -> bool:
    """A run's configuration holds keys. They are taken out before an extractor, a cluster or the store sees it."""
    from kg.extract.harnesses.opencompass_config import is_dump

    return is_dump(path)


def pending_input(source: Input, hints: Hints) -> PendingDocument:
    def read() -> bytes:
        return self_describing(source.read(), None if hints.encoding else source.charset)

    def beside(path: str, levels_up: int) -> tuple[str, bytes] | None:
        from kg.extract.harnesses.opencompass_config import excerpt

        found = source.companion(path, levels_up)
        return (found[0], excerpt(found[1])) if found and _is_excerpted(path) else found

    return PendingDocument(source.location, source.shown, _info(source.location, hints), read, beside, source.files_in)


def _original(folder: Folder, sha256: str) -> bytes:
    path = folder.original(sha256)
    content = path.read_bytes() if path.exists() else b""
    if sha256_of(content) != sha256:
        raise DocumentError("the store's copy is missing or damaged; ingest the file again")
    return content


def saved_map(folder: Folder, place: Location) -> bytes | None:
    return _original(folder, sha256) if (sha256 := options.map_of(place.options)) else None


def pending_copy(folder: Folder, catalogue: Catalogue, place: Location) -> PendingDocument:
    kept = catalogue.companions(place.location)
    return PendingDocument(
        place.location,
        place.location,
        _info(place.location, options.from_json(place.options)),
        lambda: _original(folder, place.sha256),
        lambda path, _: (path, _original(folder, kept[path])) if path in kept else None,
        lambda _: kept,
    )


def from_store(folder: Folder, catalogue: Catalogue, place: Location) -> ExtractedDocument:
    return pending_copy(folder, catalogue, place).extract().with_map(saved_map(folder, place))


def require_content(extracted: ExtractedDocument) -> None:
    """A page whose tables were all passed over is not worth a place in the store."""
    found = extracted.extraction
    if found.results or found.findings or found.profiles or found.methods or found.declarations or extracted.dump:
        return
    if refused := [str(notice) for notice in found.notices if notice.refused]:
        raise DocumentError("no result could be read: " + "; ".join(refused[:3]) + "; ..." * (len(refused) > 3))
    passed = f"{len(found.tables)} passed over; `kg ingest --preview` says why" if found.tables else "it has no table"
    raise UnrecognisedDocumentError("no table of results", details="; ".join([passed, *map(str, found.notices[:2])]))
