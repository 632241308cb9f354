"""The store's copies of the documents, each under its digest."""

import hashlib
from collections.abc import Iterable

from kg.store.catalogue import Catalogue
from kg.store.folder import Folder, sync


class Originals:
    """Those that one change adds or lets go. A new one counts only once the catalogue that names it is committed."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._written: set[str] = set()
        self._let_go: set[str] = set()

    def keep(self, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        original = self._folder.original(sha256)
        if not original.exists() or original.read_bytes() != content:
            original.parent.mkdir(parents=True, exist_ok=True)
            self._written.add(sha256)
            original.write_bytes(content)
        return sha256

    def let_go(self, digests: Iterable[str]) -> None:
        self._let_go.update(digests)

    def sync(self) -> None:
        files = [self._folder.original(sha256) for sha256 in self._written]
        for path in (*files, *{file.parent for file in files}, *{file.parent.parent for file in files}):
            sync(path)

    def delete_unneeded(self, catalogue: Catalogue) -> None:
        for sha256 in self._written | self._let_go:
            if not catalogue.needs_original(sha256):
                self._folder.original(sha256).unlink(missing_ok=True)


def delete_orphans(folder: Folder, catalogue: Catalogue) -> None:
    """What a writer that was killed had copied. This looks at every original."""
    for path in folder.originals.glob("??/*"):
        if not catalogue.needs_original(path.name):
            path.unlink()
