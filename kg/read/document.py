"""A file as it reaches an extractor."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from kg.errors import DocumentError
from kg.read.text import decode
from kg.records import Hints, Notice


def _alone(path: str) -> bytes | None:
    return None


def is_listing(path: str) -> bool:
    return path.endswith("/")


def listing_of(folder: str, paths: Iterable[str]) -> bytes | None:
    """What `consult` gives for a folder, whose path ends in "/", among the files at these paths."""
    names = (path.removeprefix(folder) for path in paths if path.startswith(folder))
    return "\0".join(name for name in names if "/" not in name).encode() or None


@dataclass(frozen=True)
class Document:
    name: str
    """The file's name, without its folder."""
    content: bytes
    hints: Hints = field(default_factory=Hints)
    folders: tuple[str, ...] = ()
    """The names of the folders that hold it, the nearest last."""
    include: Callable[[str], bytes | None] = _alone
    """A part of this document, by its path from the document's folder: None if it is missing or lies outside that
    folder. The store keeps it, and does not read it as a document of its own."""
    consult: Callable[[str], bytes | None] = _alone
    """As `include`, for a file that only tells about this document. It may also lie one folder up.
    A path that ends in "/" gives what `listing` reads."""
    _assumed: dict[str, str] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def text(self) -> str | None:
        """The content with "\\n" line ends and no byte-order mark, or None if it is not text."""
        return self.decode(self.content)

    def decode(self, content: bytes, path: str = "") -> str | None:
        """As `text`, for the unpacked content, or for the part or companion at `path`."""
        try:
            decoded = decode(content, self.hints.encoding)
        except DocumentError as error:
            raise DocumentError(error.cause, f"{path} {error.locator}".lstrip()) from error
        if decoded and decoded.assumed:
            self._assumed[path] = decoded.assumed
        return decoded.text if decoded else None

    def listing(self, folder: str) -> list[str]:
        """The names of the files that can be consulted in a folder. The store keeps no listing: when it reads the
        document again, the folder holds only the files that were consulted or included."""
        return sorted(filter(None, (self.consult(f"{folder}/") or b"").decode().split("\0")))

    def encoding_notices(self) -> tuple[Notice, ...]:
        """One for each file decoded so far that is not Unicode."""
        return tuple(
            Notice(
                f"it is not UTF-8, and was read as {name}; if that is wrong, name another with --encoding", path or None
            )
            for path, name in self._assumed.items()
        )
