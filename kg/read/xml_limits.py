"""A pass through XML that builds nothing, so that what is past a limit never reaches a parser that does."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from xml.parsers import expat

from kg.errors import DocumentError
from kg.read.limits import NESTING, Tally

Visit = Callable[[str, dict[str, str]], None]


def check_xml(chunks: Iterable[bytes], elements: Tally | None = None, visit: Visit | None = None) -> None:
    """Broken XML passes as far as it is sound: its reader says what is wrong with it."""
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
