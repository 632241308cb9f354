"""Generations of the graph. None changes once it is current, so that a reader never waits for a writer."""

import fcntl
import os
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from pyoxigraph import Store

from kg.errors import QueryError, StoreError
from kg.store.alignment import align, is_aligned
from kg.store.catalogue import read_catalogue
from kg.store.folder import Folder
from kg.store.protocols import Answer, Term

CURRENT = "generation"


class LocalGraph:
    """A graph in this process, on disk or in memory."""

    def __init__(self, graph: Store, version: str = "") -> None:
        self._graph, self.version = graph, version
        self.quads_for_pattern = graph.quads_for_pattern

    def whole(self) -> Store:
        return self._graph

    def named_query(self, name: str, text: str, arguments: Mapping[str, Sequence[Term]]) -> Answer:
        return self._graph.query(text)

    def users_query(self, text: str, prefixes: Mapping[str, str], bound: Mapping[str, Term]) -> Answer | None:
        return None


class Snapshot(LocalGraph):
    """A generation that is open for reading. While this object lives, no writer deletes it."""

    _lease = -1

    def __init__(self, path: Path) -> None:
        self._path, self._lease = path, os.open(path, os.O_RDONLY)
        fcntl.flock(self._lease, fcntl.LOCK_SH)
        super().__init__(Store.read_only(str(path)), path.name)

    def whole(self) -> Store:
        return self._aligned

    @cached_property
    def _aligned(self) -> Store:
        """A reader never writes to the store. So until the next write, an older kg's graph is aligned in a clone."""
        if is_aligned(self._graph):
            return self._graph
        clone = Path(tempfile.mkdtemp(prefix="kg-aligned-"))
        weakref.finalize(self, shutil.rmtree, clone, ignore_errors=True)
        _clone(self._path.absolute(), clone, Path.symlink_to)
        graph = Store(clone)
        align(graph)
        graph.flush()
        # While it is open for writing, the engine compacts it in the background.
        del graph
        return Store.read_only(str(clone))

    def __del__(self) -> None:
        if self._lease >= 0:
            os.close(self._lease)


def _current(folder: Folder) -> str:
    with read_catalogue(folder) as catalogue:
        name = catalogue.state(CURRENT)
    if name is None:
        raise folder.not_found()
    return name


def damaged(folder: Folder, cause: Exception) -> StoreError:
    return StoreError(
        f"The graph in {folder.path} is damaged ({cause}). `kg rebuild` makes it again from the originals."
    )


@contextmanager
def reporting_damage(folder: Folder) -> Iterator[None]:
    """Damage inside a table file shows only when that part is read."""
    try:
        yield
    except (OSError, RuntimeError, QueryError) as error:
        if "Corruption:" not in str(error):
            raise
        raise damaged(folder, error) from error


def open_current(folder: Folder, held: Snapshot | None = None) -> Snapshot:
    """The current generation: `held`, if that is still it."""
    name = _current(folder)
    while held is None or held.version != name:
        try:
            held = Snapshot(folder.generations / name)
        except (OSError, RuntimeError) as error:
            if _current(folder) == name:
                raise damaged(folder, error) from error
        # A writer may have moved on, and deleted the generation before the lease was taken.
        name = _current(folder)
    return held


def _clone(generation: Path, clone: Path, link: Callable[[Path, Path], None]) -> None:
    """Table files never change, so a clone shares them where the file system allows."""
    for file in generation.iterdir():
        if file.suffix == ".sst":
            with suppress(OSError):
                link(clone / file.name, file)
                continue
        if not file.name.startswith("LOG"):
            shutil.copyfile(file, clone / file.name)


def new_generation(folder: Folder, clone_of: str | None) -> Path:
    path = folder.generations / secrets.token_hex(8)
    path.mkdir(parents=True)
    if clone_of:
        if not (folder.generations / clone_of / "CURRENT").exists():
            raise damaged(folder, FileNotFoundError("its CURRENT file is gone"))
        _clone(folder.generations / clone_of, path, Path.hardlink_to)
    return path


def delete_unused(folder: Folder, current: str | None) -> None:
    """Delete what earlier writes left, but for generations that are being read. Only a writer may call this."""
    for path in folder.generations.glob("*"):
        if path.name == current:
            continue
        lease = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(path, ignore_errors=True)
        except BlockingIOError:
            pass
        finally:
            os.close(lease)
