"""JSON and YAML, perhaps gzipped, with errors that name the place."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from typing import IO, Any

from kg.errors import DocumentError
from kg.read.document import Document
from kg.read.text import decode

LARGEST_UNPACKED = 256 << 20
"""For a file that is loaded whole. Larger dumps are streamed."""
MOST_YAML_NODES = 2_000_000
_HEAD_BYTES = 1 << 16
_GZIP = b"\x1f\x8b"


@contextmanager
def unpacked(document: Document) -> Iterator[IO[bytes]]:
    """The content as a stream, through gzip if it is packed."""
    raw = io.BytesIO(document.content)
    try:
        yield io.BufferedReader(gzip.GzipFile(fileobj=raw)) if document.content.startswith(_GZIP) else raw
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise DocumentError(f"the gzip data is cut off or damaged ({error})") from error


def head(document: Document) -> str:
    """The start of the text, by which a format is known even if the file is huge or cut off. Empty if binary."""
    return _head(document.content[:_HEAD_BYTES])


@lru_cache(maxsize=1)
def _head(start: bytes) -> str:
    if start.startswith(_GZIP):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, _HEAD_BYTES)
        except zlib.error:
            return ""
    return decode(start) or ""


def whole_text(document: Document) -> str:
    if not document.content.startswith(_GZIP):
        return document.text or ""
    with unpacked(document) as stream:
        content = stream.read(LARGEST_UNPACKED + 1)
    if len(content) > LARGEST_UNPACKED:
        raise DocumentError(f"it unpacks to more than the limit of {LARGEST_UNPACKED:,} bytes")
    return decode(content) or ""


def load_json(text: str) -> Any:
    """Numbers with a fraction are `Decimal`, so that they keep their digits. So are NaN and Infinity."""
    try:
        return json.loads(text, parse_float=Decimal, parse_constant=Decimal)
    except json.JSONDecodeError as error:
        cause = (
            "is cut off"
            if error.pos >= len(text.rstrip()) or "Unterminated" in error.msg
            else f"is broken: {error.msg}"
        )
        raise DocumentError(f"the JSON {cause}", f"line {error.lineno}") from error
    except (RecursionError, ValueError, ArithmeticError) as error:
        raise DocumentError("the JSON is nested too deeply, or holds too long a number") from error


def _count_nodes(data: Any) -> None:
    """Aliases let a small file stand for a huge one, or for one that holds itself."""
    waiting, count = [data], 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict | list):
            waiting += node.values() if isinstance(node, dict) else node
            count += len(node)
        if count > MOST_YAML_NODES:
            raise DocumentError(f"the YAML expands to more than the limit of {MOST_YAML_NODES:,} values")


def load_yaml(text: str, first_line: int = 1) -> Any:
    """Every scalar stays a string, just as written: `no`, `1e-4`, `0.50` and `null` too. No tag runs any code."""
    import yaml

    try:
        data = yaml.load(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise DocumentError(
            f"the YAML is broken: {error.problem}", f"line {mark.line + first_line}" if mark else None
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise DocumentError("the YAML is nested too deeply, or holds a character that YAML forbids") from error
    _count_nodes(data)
    return data
