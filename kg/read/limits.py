"""How much a document may hold. docs/reference/limits.md states each limit, and a test holds the two together."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from xml.parsers import expat

from kg.errors import DocumentError

_MIB, _GIB = 1 << 20, 1 << 30


class LimitError(DocumentError):
    """A document, or a part of one, is past a limit."""


@dataclass(slots=True)
class Limit:
    most: int
    counted: str

    def __str__(self) -> str:
        return f"the limit of {self.most:,} {self.counted}"

    def error(self, locator: str | None = None) -> LimitError:
        return LimitError(f"it is past {self}", locator)

    def check(self, amount: int, locator: str | None = None) -> None:
        if amount > self.most:
            raise self.error(locator)


@dataclass(slots=True)
class Tally:
    """What the parts of one document have used of a limit so far."""

    limit: Limit
    used: int = 0

    def add(self, amount: int, locator: str | None = None) -> None:
        self.used += amount
        self.limit.check(self.used, locator)


FILE = Limit(_GIB, "bytes in a file")
TEXT = Limit(128 * _MIB, "characters of text")
LINES = Limit(5_000_000, "lines of text")
RESULT_ROWS = Limit(10_000_000, "lines in a results file")

UNPACKED = Limit(300 * _MIB, "bytes unpacked")
STREAM = Limit(8 * _GIB, "bytes unpacked as a stream")
MEMBERS = Limit(20_000, "members in an archive")
ARCHIVE_NESTING = Limit(1, "level of archives")
LOG_MEMBERS = Limit(500_000, "members in an Inspect log")
LOG_HEADER = Limit(64 * _MIB, "bytes in the header of an Inspect log")

CELLS = Limit(2_000_000, "table cells")
COLUMNS = Limit(16_384, "columns in a table")

NESTING = Limit(100, "levels of nesting")
HTML_NESTING = Limit(2_000, "levels of HTML elements")
MARKDOWN_NESTING = Limit(40, "levels of quotes and lists")
ELEMENTS = Limit(10_000_000, "HTML or XML elements")

JSON_VALUES = Limit(30_000_000, "JSON values")
ENTRY = Limit(256 * _MIB, "bytes in one entry")
ENTRY_VALUES = Limit(10_000_000, "values in one entry")
YAML_VALUES = Limit(2_000_000, "YAML values")
PYTHON_TEXT = Limit(16 * _MIB, "characters of Python")
BIBTEX_VALUE = Limit(500_000, "characters in a BibTeX value")

STATEMENTS = Limit(100_000_000, "RDF statements")
TERMS = Limit(512 * _MIB, "characters in distinct RDF terms")
IRI = Limit(65_536, "characters in an IRI")

LATEX_TEXT = Limit(10_000_000, "characters of LaTeX")
LATEX_FILES = Limit(2_000, "files in a paper")
LATEX_NESTING = Limit(500, "levels of braces")
LATEX_COLUMNS = Limit(500, "columns in a tabular")
MACRO_CALL = Limit(100_000, "tokens from one macro call")
MACRO_TOKENS = Limit(2_000_000, "tokens from all macros")
BRANCH_TOKENS = Limit(2_000_000, "tokens in conditional branches")

PDF_PAGES = Limit(2_000, "pages")
PDF_PAGE_TEXT = Limit(100_000, "characters on a page")
PDF_COLUMNS = Limit(100, "columns in a PDF table")
PDF_MEMORY = Limit(_GIB, "bytes of memory to unpack a PDF")
PDF_PAGE_SECONDS = Limit(20, "seconds of processor time to unpack a page")


def check_text(text: str) -> None:
    """For a text that is held as a whole, line by line."""
    TEXT.check(len(text))
    if len(text) > LINES.most:
        LINES.check(text.count("\n"))


def check_xml(
    chunks: Iterable[bytes], elements: Tally | None = None, visit: Callable[[str, dict[str, str]], None] | None = None
) -> None:
    """A pass that builds nothing. Broken XML passes as far as it is sound: its reader says what is wrong with it."""
    parser = expat.ParserCreate()
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > NESTING.most:
            raise NESTING.error(f"line {parser.CurrentLineNumber}")
        if visit and attributes:
            visit(name, attributes)

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    def declare(*_: object) -> None:
        raise DocumentError("the XML declares entities, which are not expanded")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, declare
    with suppress(expat.ExpatError, LookupError, ValueError):
        for chunk in chunks:
            if elements:
                elements.add(chunk.count(b"<") - chunk.count(b"</"))
            parser.Parse(chunk)
