"""From the paths that the user names to the files that they stand for."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kg import fetch
from kg.errors import DocumentError, UnrecognisedDocumentError
from kg.fetch import arxiv
from kg.store.folder import sha256_of

LARGEST_FILE = 1 << 30
JOURNAL = "kg-journal"
"""The folder in a store where an ingest notes what it has done."""
_RUN_SUMMARY = re.compile(r"summary_\d{8}_\d{6}.*\.(?:csv|md|txt)")
_TOOL_FOLDERS = {".git", ".hg", ".svn", ".venv", ".ipynb_checkpoints", "__pycache__", "node_modules", JOURNAL}


def printable(text: str) -> str:
    """A file's name may hold bytes that are no UTF-8."""
    return os.fsencode(text).decode(errors="backslashreplace")


def location_of(path: Path) -> str:
    return printable(os.path.realpath(path))


@dataclass(frozen=True, slots=True)
class Pasted:
    """A document that is no file. One with a name replaces the last of that name."""

    content: str | bytes
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Input:
    location: str
    shown: str
    """As the user named it."""
    path: Path | None = None
    content: bytes | None = None
    named: bool = True
    """False for a file that was only found in a folder."""
    unreadable: str | None = None
    fetched: Mapping[str, bytes] = field(default_factory=dict)
    """The companions that came with a document from the network."""
    charset: str | None = None
    """The encoding that its server names."""
    arxiv_id: str | None = None
    """Of a paper that the ingest fetches when its turn comes."""

    def read(self) -> bytes:
        if self.unreadable:
            raise DocumentError(self.unreadable)
        if self.path is None:
            return self.content or b""
        try:
            if (size := self.path.stat().st_size) > LARGEST_FILE:
                details = f"it has {size:,} bytes, and the limit is {LARGEST_FILE:,}"
                if self.named:
                    raise DocumentError(f"too large: {details}")
                raise UnrecognisedDocumentError("too large", details=details)
            return self.path.read_bytes()
        except OSError as error:
            raise DocumentError(str(error.strerror or error).lower()) from error

    def companion(self, relative: str, levels_up: int) -> tuple[str, bytes] | None:
        """Another file's location and bytes, unless it lies outside this one's folder, even through a link."""
        if self.path is None:
            return (relative, self.fetched[relative]) if relative in self.fetched else None
        try:
            folder = self.path.resolve().parent
            path = (folder / relative).resolve()
            if path.is_relative_to(folder.parent if levels_up else folder) and path.is_file():
                return location_of(path), _file(path).read()
        except (OSError, ValueError, RuntimeError, DocumentError):
            pass  # The reader that asked reports the file as missing, with the place that names it.
        return None

    def files_in(self, relative: str) -> list[str]:
        """The paths of the files in a folder that may be consulted."""
        if self.path is None:
            return list(self.fetched)
        with suppress(OSError, ValueError, RuntimeError):
            own = self.path.resolve().parent
            if (folder := (own / relative).resolve()).is_relative_to(own.parent):
                return [relative + printable(each.name) for each in folder.iterdir() if each.is_file()]
        return []


def _file(path: Path, *, named: bool = True, unreadable: str | None = None) -> Input:
    return Input(location_of(path), printable(str(path)), path, named=named, unreadable=unreadable)


def _pasted(pasted: Pasted) -> Input:
    content = pasted.content.encode(errors="replace") if isinstance(pasted.content, str) else pasted.content
    name = printable(pasted.name or f"pasted-{sha256_of(content)[:8]}")
    return Input(f"pasted:/{name}", name, content=content)


def may_include_others(each: Input) -> bool:
    """A paper's main file or a run's summary is read before its parts, so that they are not taken for documents."""
    if each.path and _RUN_SUMMARY.fullmatch(each.path.name):
        return each.path.suffix == ".csv" or not os.path.exists(each.path.with_suffix(".csv"))  # noqa: PTH110 (raises less)
    try:
        return each.location.lower().endswith(".tex") and b"\\documentclass" in each.read()
    except DocumentError:
        return False


def _why_unread(path: Path, folder: Path) -> str | None:
    if not path.is_file():
        return "not a regular file"
    # What `\input` may not read must not become a document of its own. Other links are usual, as in a model cache.
    if path.suffix.lower() == ".tex" and not path.resolve().is_relative_to(folder.resolve()):
        return "it is a link that leads outside the folder; name its target to read it"
    return None


def _in_folder(folder: Path) -> Iterator[Input]:
    errors: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        here = Path(parent)
        if "kg-store.json" in files:
            folders[:] = [name for name in folders if name not in ("generations", "originals")]
            files = [name for name in files if name not in ("kg-store.json", "kg-writer.lock", "catalogue.sqlite")]
        folders[:] = sorted(set(folders) - _TOOL_FOLDERS)
        for path in (here / name for name in sorted(files)):
            yield _file(path, named=False, unreadable=_why_unread(path, folder))
    for error in errors:
        yield _file(Path(error.filename), unreadable=str(error.strerror).lower())


def on_arxiv(paper: str) -> Input:
    return Input(arxiv.location_of(paper), arxiv.location_of(paper), arxiv_id=paper)


def _fetched(address: str, *, later: bool) -> list[Input]:
    if later and (paper := arxiv.paper_named(address)):
        return [on_arxiv(paper)]
    try:
        found = fetch.fetch(address)
    except DocumentError as error:
        return [Input(fetch.location_of(address), fetch.location_of(address), unreadable=str(error))]
    return [
        Input(
            each.location,
            each.location,
            content=each.content,
            named=len(found) == 1,
            fetched=each.companions,
            charset=each.charset,
        )
        for each in found
    ]


def find_inputs(given: Iterable[str | Pasted], *, arxiv_later: bool = False) -> list[Input]:
    """Each document once, however many paths lead to it. What is on the network is fetched here, by default all."""
    found: dict[str, Input] = {}
    for each in dict.fromkeys(given):
        if isinstance(each, Pasted) or fetch.is_remote(each):
            inputs = [_pasted(each)] if isinstance(each, Pasted) else _fetched(each, later=arxiv_later)
            found.update((one.location, one) for one in inputs)
            continue
        path = Path(os.path.expanduser(each))  # noqa: PTH111 (Path raises for an unknown user)
        if each and os.path.isdir(path):  # noqa: PTH112 (Path raises for too long a name)
            for inside in list(_in_folder(path)) or [_file(path, unreadable="the folder holds no files")]:
                found.setdefault(inside.location, inside)
        else:
            found[location_of(path)] = _file(path)
    return sorted(found.values(), key=lambda each: not may_include_others(each))
