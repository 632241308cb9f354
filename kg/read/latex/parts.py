"""The other files that a paper brings in."""

import posixpath
from collections.abc import Callable

from kg.read.document import Document
from kg.read.latex.stream import Stream
from kg.read.latex.tokens import Source, Token, spelled, tokenise
from kg.read.limits import LATEX_FILES, LATEX_TEXT, NESTING, Limit
from kg.records import Notice

_PLAIN = frozenset({"\\input", "\\include", "\\subfile", "\\@@input", "\\expandableinput", "\\InputIfFileExists"})
_WITH_FOLDER = frozenset({"\\import", "\\subimport", "\\inputfrom", "\\subinputfrom", "\\includefrom"})
_PACKAGES = frozenset({"\\usepackage", "\\RequirePackage"})
INCLUDING = _PLAIN | _WITH_FOLDER | _PACKAGES
_PART_OF_TEX = frozenset({"glyphtounicode", "epsf", "xy", "pdfcolor"})


class Parts:
    def __init__(self, main: Source, document: Document, notices: list[Notice]) -> None:
        self._document = document
        self._notices = notices
        self._chains: dict[Source, tuple[str, ...]] = {main: (document.name,)}
        self._packages: set[str] = set()
        self.characters = len(main.text)
        """Of all the files together, counted each time that they are brought in."""

    def bring_in(self, command: Token, stream: Stream, spell: Callable[[list[Token]], str]) -> list[Token]:
        """The tokens of the files that `command` names."""
        if command.text in _PACKAGES:
            names = [name.strip() for name in spelled(stream.arguments("om")[1]).split(",")]
            return [token for name in names for token in self._package(command, name)]
        folder = spell(stream.arguments("sm")[1]) if command.text in _WITH_FOLDER else ""
        name = posixpath.join(folder, spell(_file_name(stream)).strip('"'))
        if command.source.path.endswith(".sty") or name.removesuffix(".tex") in _PART_OF_TEX:
            return self._first_of(command, [name + ".tex", name]) or []
        spellings = [name] if name.endswith(".tex") else [name + ".tex", name]
        beside = posixpath.dirname(command.source.path)
        folders = (beside, "") if command.text.startswith("\\sub") else ("", beside)
        tokens = self._first_of(command, [posixpath.join(f, s) for f in folders for s in spellings])
        if tokens is None:
            self._refuse(command, f"'{name[:200]}' is not read: it is missing, or lies outside the paper's folder")
        return tokens or []

    def _package(self, command: Token, name: str) -> list[Token]:
        if name in self._packages or len(self._packages) > LATEX_FILES.most:
            return []
        self._packages.add(name)
        return self._first_of(command, [name + ".sty"]) or []

    def _first_of(self, command: Token, paths: list[str]) -> list[Token] | None:
        for path in dict.fromkeys(map(posixpath.normpath, paths)):
            if path in self._chains[command.source]:
                return self._refuse(command, f"'{path}' includes itself, and is read once")
            if limit := self._limit_reached(command):
                return self._refuse(command, f"'{path}' is not read: the paper is past {limit}")
            if "\0" not in path and len(path) < 250 and (content := self._document.include(path)) is not None:
                return self._read(command, path, content)
        return None

    def _limit_reached(self, command: Token) -> Limit | None:
        depth = len(self._chains[command.source])
        amounts = ((LATEX_FILES, len(self._chains)), (LATEX_TEXT, self.characters), (NESTING, depth))
        return next((limit for limit, amount in amounts if amount > limit.most), None)

    def _read(self, command: Token, path: str, content: bytes) -> list[Token]:
        self.characters += len(content)
        if self.characters > LATEX_TEXT.most:
            return self._refuse(command, f"'{path}' is not read: the paper is past {LATEX_TEXT}")
        if (text := self._document.decode(content, path) if content.strip() else "") is None:
            return self._refuse(command, f"'{path}' is not read: it is not text")
        source = Source(text, path)
        self._chains[source] = (*self._chains[command.source], path)
        return tokenise(source)

    def _refuse(self, command: Token, message: str) -> list[Token]:
        self._notices.append(Notice(message, command.locator, refused=True))
        return []


def _file_name(stream: Stream) -> list[Token]:
    """In braces, or bare as in `\\input file`."""
    stream.skip_spaces()
    if stream.peek() == "{":
        return stream.argument()
    name: list[Token] = []
    while stream.peek() not in ("", " ", "}") and not stream.peek().startswith("\\"):
        name.append(next(iter(stream)))
    return name
