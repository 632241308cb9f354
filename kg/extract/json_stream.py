"""A JSON list that may be too large to load, entry by entry."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from kg.errors import DocumentError
from kg.extract.fields import only_mappings
from kg.extract.notices import CappedLog
from kg.read.data import head, unpacked, whole_text
from kg.read.document import Document
from kg.read.limits import ENTRY, ENTRY_VALUES, NESTING

_CHUNK = 1 << 16
_NOT_A_NUMBER = re.compile(rb'(?<!\\)": ?(?:NaN|-?Infinity)')


class _ListBuilder:
    """Builds the list from a parser's events, so that whatever precedes a fault is at hand."""

    def __init__(self) -> None:
        self.entries: list[Any] = []
        self.open: list[Any] = []
        self.is_lone = False
        """Whether the file is one entry without a list around it."""
        self.values_in_entry = 0
        """Those of the unfinished entry, to within one chunk."""
        self._key = ""

    def add(self, events: Iterable[tuple[str, Any]]) -> None:
        stack = self.open
        for event, value in events:
            if event == "map_key":
                self._key = value
            elif event in ("end_map", "end_array"):
                stack.pop()
            elif not stack:
                self._begin(event)
            else:
                parent = stack[-1]
                self.values_in_entry += 1
                if event in ("start_map", "start_array"):
                    value = {} if event == "start_map" else []
                    stack.append(value)
                    if len(stack) > NESTING.most:
                        raise NESTING.error()
                if isinstance(parent, dict):
                    parent[self._key] = value
                else:
                    parent.append(value)

    def _begin(self, event: str) -> None:
        self.open.append(self.entries)
        if event == "start_map":
            self.is_lone = True
            self.entries.append({})
            self.open.append(self.entries[0])

    def take_finished(self) -> list[Any]:
        count = len(self.entries) - (len(self.open) > 1)
        finished = self.entries[:count]
        del self.entries[:count]
        if finished:
            self.values_in_entry = 0
        return finished

    def without_open_item(self, list_key: str) -> list[Any]:
        """The unfinished entry, less the half-read item of a list under `list_key`."""
        for parent, child, _ in zip(self.open, self.open[1:], self.open[2:], strict=False):
            if isinstance(parent, dict) and parent.get(list_key) is child and isinstance(child, list):
                child.pop()
        return self.entries


def chunks_of(document: Document) -> Iterator[bytes]:
    """The content in UTF-8, up to the very place where it is cut off. JSON in gzip is not held whole."""
    if text := whole_text(document) if document.hints.encoding else document.text:
        yield from (text[start : start + _CHUNK].encode() for start in range(0, len(text), _CHUNK))
        return
    is_first = True
    with unpacked(document) as stream:
        # A buffered `read` would drop what it had gathered when it meets the cut.
        source: Any = getattr(stream, "raw", stream)
        while chunk := source.read1(_CHUNK):
            yield chunk.removeprefix(codecs.BOM_UTF8) if is_first else chunk
            is_first = False


def _strict(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Python writes a missing number as NaN, which JSON forbids."""
    held = b""
    for chunk in chunks:
        text = held + chunk
        end = text.rfind(b",") + 1 or len(text)
        held = text[end:]
        yield _NOT_A_NUMBER.sub(b'": null', text[:end])
    if held:
        yield _NOT_A_NUMBER.sub(b'": null', held)


def _parsed(chunks: Iterable[bytes], builder: _ListBuilder) -> Iterator[int]:
    """Feeds the builder, and gives the size of each chunk."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    pieces, held = _strict(chunks), 0
    for piece in pieces:
        # The parser scans an unfinished string again with each chunk, so the chunks grow for as long as one lasts.
        chunk = piece + b"".join(islice(pieces, min(held, ENTRY.most - held) // _CHUNK))
        try:
            parser.send(chunk)
            held = 0 if events else held + len(chunk)
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            cause = re.split(r"\n|\\n", str(error))[0].removeprefix("b'").rstrip(". ")
            raise DocumentError(f"the JSON is broken ({cause})") from error
        finally:
            builder.add(events)
            events.clear()
        yield len(chunk)
    if len(builder.open) > builder.is_lone:
        raise DocumentError("the JSON is cut off")


@lru_cache(maxsize=1)
def _first_entry(start: str) -> dict[str, Any]:
    builder = _ListBuilder()
    with suppress(DocumentError):
        list(_parsed([start.encode(errors="replace")], builder))
    return next((entry for entry in builder.entries if isinstance(entry, dict) and entry), {})


def first_entry(document: Document, lone_mark: str | None = None) -> dict[str, Any]:
    """As much of the list's first entry as the head of the file holds. Empty if the file is no JSON list.

    An object that holds the text `lone_mark` counts as a list of one.
    """
    start = head(document).lstrip()
    is_lone = lone_mark is not None and start.startswith("{") and lone_mark in start
    return _first_entry(start) if is_lone or start.startswith("[") else {}


def entries_of(document: Document, log: CappedLog, rows_key: str | None = None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each entry with its path, up to the first fault. With `rows_key`, a cut-off entry gives its whole rows too."""
    return only_mappings(_entries(document, log, rows_key), "", log)


def _entries(document: Document, log: CappedLog, rows_key: str | None) -> Iterator[Any]:
    builder, count, entry_size = _ListBuilder(), 0, 0
    try:
        for size in _parsed(chunks_of(document), builder):
            finished = builder.take_finished()
            count += len(finished)
            yield from finished
            entry_size = 0 if finished else entry_size + size
            ENTRY.check(entry_size)
            ENTRY_VALUES.check(builder.values_in_entry)
    except DocumentError as error:
        finished = builder.take_finished()
        place = f"[{count + len(finished)}]"
        if rows_key and builder.values_in_entry <= ENTRY_VALUES.most:
            finished += builder.without_open_item(rows_key)
        if not count and not finished:
            raise DocumentError(error.cause, place) from error
        log.stop(error.cause, place)
        yield from finished
