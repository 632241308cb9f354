"""The store's folder: its layout, its format version, and the lock that lets writers take turns."""

import fcntl
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kg.errors import StoreError, StoreNotFoundError

FORMAT = 2
"""The newest. A store stays at 1, which the first release reads, until it holds what only 2 has."""


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def sync(path: Path) -> None:
    """Have a file, or a folder's list of names, outlast a loss of power."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that is there already is replaced only once the new one is whole."""
    draft = path.parent / f"{path.name}.{os.getpid()}.draft"
    file = draft.open("wb")
    try:
        with file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """After a crash the file is either whole or absent."""
    with replacing(path) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    sync(path.parent)


def lock(file: IO[str], on_wait: Callable[[], None]) -> None:
    """The lock ends when the file is closed."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        on_wait()
        fcntl.flock(file, fcntl.LOCK_EX)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.marker = path / "kg-store.json"
        self.catalogue = path / "catalogue.sqlite"
        self.generations = path / "generations"
        self.originals = path / "originals"
        self.unfinished = path / "kg-unfinished"
        """It is there while a writer works, and so after one was killed."""

    def original(self, sha256: str) -> Path:
        return self.originals / sha256[:2] / sha256

    def not_found(self) -> StoreNotFoundError:
        return StoreNotFoundError(f"There is no store at {self.path}. `kg ingest PATH` makes one.")

    def check_format(self) -> int:
        try:
            version = int(json.loads(self.marker.read_bytes())["format"])
        except (FileNotFoundError, NotADirectoryError):
            raise self.not_found() from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{self.marker} cannot be read: {error}") from error
        if version > FORMAT:
            raise StoreError(
                f"The store at {self.path} has format {version}, and this kg reads up to {FORMAT}. Upgrade kg."
            )
        return version

    def require_format(self, version: int) -> None:
        """So that an older kg refuses the store, and does not misread it."""
        if self.check_format() < version:
            self._mark(version)

    def _claim(self) -> None:
        # Old generations and originals get deleted, so such folders must be the store's own.
        taken = [path.name for path in (self.generations, self.originals, self.catalogue) if path.exists()]
        if taken and not self.marker.exists():
            raise StoreError(f"{self.path} holds '{taken[0]}' but no {self.marker.name}. Choose another folder.")
        self.path.mkdir(parents=True, exist_ok=True)

    def _mark(self, version: int = 1) -> None:
        for draft in self.path.glob(f"{self.marker.name}.*.draft"):
            draft.unlink()
        write_whole(self.marker, json.dumps({"format": version}).encode() + b"\n")

    @contextmanager
    def locked(self, on_wait: Callable[[], None]) -> Iterator[None]:
        """Make the store if there is none, and keep other writers out. The lock ends with the process."""
        if self.marker.exists():
            self.check_format()
        else:
            self._claim()
        with (self.path / "kg-writer.lock").open("a") as file:
            lock(file, on_wait)
            if not self.marker.exists():
                self._mark()
            # The writer that was waited for may have been a newer kg.
            self.check_format()
            yield
