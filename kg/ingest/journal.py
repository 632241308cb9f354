"""What an ingest that has not ended has done so far, so that the next one need not do it again.

It is a cache, with a file for each fact: one that is missing, damaged or cannot be written only costs that work again.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from kg.errors import KgError
from kg.ingest import hints as options
from kg.ingest.documents import PendingDocument
from kg.ingest.inputs import JOURNAL, Input
from kg.ingest.rows import Ingested
from kg.store.catalogue import Location
from kg.store.folder import Folder, replacing, sha256_of

_DONE, _DOWNLOAD, _READING = ".json", ".download", ".reading"


@dataclass(frozen=True, slots=True)
class Done:
    """A document that has been dealt with."""

    source: Input
    pending: PendingDocument
    row: Ingested
    place: Location | None
    """What the store holds at its location."""
    parts: tuple[str, ...] = ()


class Journal:
    def __init__(self, folder: Folder, model: str | None = None) -> None:
        self._path, self._model = folder.path / JOURNAL, model
        self._had_folder = folder.path.exists()
        self._names: set[str] = set()
        with suppress(OSError):
            self._names = {each.name for each in self._path.iterdir()}

    @cached_property
    def _reader(self) -> str:
        from kg.ingest.cluster.worker import fingerprint

        return sha256_of(json.dumps([fingerprint(), self._model]).encode())

    def _file(self, location: str, kind: str) -> Path:
        return self._path / (sha256_of(location.encode(errors="replace"))[:32] + kind)

    def _has(self, location: str, kind: str) -> bool:
        return bool(self._names) and self._file(location, kind).name in self._names

    def _read(self, location: str, kind: str) -> bytes | None:
        with suppress(OSError):
            return self._file(location, kind).read_bytes() if self._has(location, kind) else None
        return None

    def _write(self, location: str, kind: str, content: bytes) -> None:
        path = self._file(location, kind)
        with suppress(OSError):
            self._path.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(content)
            self._names.add(path.name)

    def _delete(self, location: str, kind: str) -> None:
        if self._has(location, kind):
            path = self._file(location, kind)
            self._names.remove(path.name)
            with suppress(OSError):
                path.unlink()

    def _stamp(self, source: Input, pending: PendingDocument, place: Location | None) -> str:
        """All that decides a document's row, besides its files."""
        return repr((self._reader, options.to_json(pending.info.hints), source.named, source.shown, place))

    def record(self, steps: Iterable[Done]) -> None:
        """Only once they are in the store. A failure to get at a document may pass, so it is not recorded."""
        for done in steps:
            if done.source.arxiv_id or done.pending.seen:
                entry = {
                    "stamp": self._stamp(done.source, done.pending, done.place),
                    "files": [] if done.source.arxiv_id else list(done.pending.seen.items()),
                    "row": asdict(done.row),
                    "parts": done.parts,
                }
                self._write(done.source.location, _DONE, json.dumps(entry).encode())
                self._delete(done.source.location, _DOWNLOAD)

    def done(self, source: Input, pending: PendingDocument, place: Location | None) -> Done | None:
        """What became of it, unless it, a file that it looked for, the options, the store's copy or kg has changed."""
        with suppress(ValueError, LookupError, TypeError, KgError):
            entry = json.loads(self._read(source.location, _DONE) or b"")
            if entry["stamp"] == self._stamp(source, pending, place) and all(
                pending.digest_of(key and tuple(key)) == digest for key, digest in entry["files"]
            ):
                return Done(source, pending, _row(entry["row"]), place, tuple(entry["parts"]))
        return None

    def knows(self, location: str) -> bool:
        return self._has(location, _DONE)

    def download(self, location: str) -> bytes | None:
        digest, _, content = (self._read(location, _DOWNLOAD) or b"").partition(b"\n")
        return content if digest == sha256_of(content).encode() else None

    def keep_download(self, location: str, content: bytes) -> None:
        self._write(location, _DOWNLOAD, sha256_of(content).encode() + b"\n" + content)

    def has_fetched(self, location: str) -> bool:
        return self.knows(location) or self._has(location, _DOWNLOAD)

    @contextmanager
    def reading(self, location: str) -> Iterator[None]:
        """Leaves a mark if the process dies."""
        self._write(location, _READING, b"")
        try:
            yield
        finally:
            self._delete(location, _READING)

    def died_reading(self, location: str) -> bool:
        return self._has(location, _READING)

    def forget(self, locations: Iterable[str]) -> None:
        """For an ingest that has ended. What another one has recorded stays."""
        for location in locations if self._names else ():
            for kind in (_DONE, _DOWNLOAD, _READING):
                self._delete(location, kind)
        with suppress(OSError):
            for draft in self._path.glob("*.draft"):
                draft.unlink()
            self._path.rmdir()
            if not self._had_folder:
                self._path.parent.rmdir()


def _row(fields: Mapping[str, object]) -> Ingested:
    return Ingested(**{name: tuple(each) if isinstance(each, list) else each for name, each in fields.items()})  # type: ignore[arg-type]
