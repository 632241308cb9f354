"""JSON and YAML, perhaps gzipped, with errors that name the place."""

import json
import re
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate
from typing import IO, Any

from kg.errors import DocumentError
from kg.read.compression import GZIP, gunzipping
from kg.read.document import Document
from kg.read.limits import JSON_VALUES, NESTING, STREAM, UNPACKED
from kg.read.text import decode

_HEAD_BYTES = 1 << 16
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NO_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))


def unpacked(document: Document) -> AbstractContextManager[IO[bytes]]:
    """The content as a stream, through gzip if it is packed."""
    return gunzipping(document.content, STREAM)


def head(document: Document) -> str:
    """The start of the text, by which a format is known even if the file is huge or cut off. Empty if binary."""
    return _head(document.content[:_HEAD_BYTES], document.hints.encoding)


@lru_cache(maxsize=1)
def _head(start: bytes, encoding: str | None) -> str:
    if start.startswith(GZIP):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, _HEAD_BYTES)
        except zlib.error:
            return ""
    if len(start) == _HEAD_BYTES:
        # No encoding is in the middle of a character after two ASCII bytes at a multiple of four.
        start = start[: next((end for end in range(_HEAD_BYTES, 0, -4) if start[end - 2 : end].isascii()), 0)]
    return decoded.text if (decoded := decode(start, encoding)) else ""


def whole_text(document: Document) -> str:
    if not document.content.startswith(GZIP):
        return document.text or ""
    with gunzipping(document.content, UNPACKED) as stream:
        return document.decode(stream.read()) or ""


def load_json(text: str) -> Any:
    """Numbers with a fraction are `Decimal`, so that they keep their digits. So are NaN and Infinity."""
    if len(text) > JSON_VALUES.most and _value_marks(text) > JSON_VALUES.most:
        JSON_VALUES.check(_value_marks(_STRING.sub("", text)))
    try:
        data = json.loads(text, parse_float=Decimal, parse_constant=Decimal)
    except json.JSONDecodeError as error:
        cause = (
            "is cut off"
            if error.pos >= len(text.rstrip()) or "Unterminated" in error.msg
            else f"is broken: {error.msg}"
        )
        raise DocumentError(f"the JSON {cause}", f"line {error.lineno}") from error
    except RecursionError as error:
        raise NESTING.error() from error
    except (ValueError, ArithmeticError) as error:
        raise DocumentError("the JSON holds too long a number") from error
    if text.count("[") + text.count("{") > NESTING.most:
        _check_nesting(data)
    return data


def _value_marks(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


def _check_nesting(data: Any) -> None:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(NESTING.most):
        values = (value for each in level for value in (each.values() if type(each) is dict else each))
        if not (level := [value for value in values if type(value) in (dict, list)]):
            return
    raise NESTING.error()


def check_json_nesting(chunks: Iterable[bytes]) -> None:
    """For JSON that another parser reads as a stream. It need not be sound."""
    depth, in_string, backslash = 0, False, b""
    for chunk in chunks:
        text = (backslash + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
        backslash = b"\\" * text.endswith(b"\\")
        pieces = text.translate(None, _NO_STRUCTURE).split(b'"')
        steps = map(_STEPS.__getitem__, b"".join(pieces[in_string::2]))
        depths = list(accumulate(steps, initial=depth))
        NESTING.check(max(depths))
        depth, in_string = depths[-1], in_string ^ (len(pieces) % 2 == 0)


def load_yaml(text: str, first_line: int = 1) -> Any:
    """Every scalar stays a string, just as written: `no`, `1e-4`, `0.50` and `null` too. No tag runs any code."""
    from kg.read.yaml_values import load

    return load(text, first_line)
