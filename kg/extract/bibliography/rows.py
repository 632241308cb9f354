"""JSON Lines and CSV with one paper on each row."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from kg.errors import DocumentError
from kg.extract import results_file
from kg.extract.archives.fields import Account
from kg.extract.archives.json_list import chunks_of
from kg.extract.bibliography.paper_fields import describes_paper, profiles_of
from kg.read.data import head, load_json, whole_text
from kg.read.delimited import delimited_rows, delimiters_of
from kg.read.document import Document
from kg.read.limits import ENTRY
from kg.records import Extraction

Records = Iterator[tuple[str, dict[str, Any]]]

_LINES_TRIED = 5
_KEY = re.compile(r'"([\w -]{1,30})" ?:')


def recognises(document: Document) -> bool:
    start = head(document).lstrip()
    if start.startswith("{"):
        return any(map(_is_paper_line, start.split("\n", _LINES_TRIED)[:_LINES_TRIED]))
    return _delimiter(start) is not None and not results_file.recognises(document)


def extract(document: Document) -> Extraction:
    account = Account()
    delimiter = None if (start := head(document).lstrip()).startswith("{") else _delimiter(start)
    records = _csv_records(whole_text(document), delimiter, account) if delimiter else _json_records(document, account)
    profiles = profiles_of(records, account)
    return Extraction(profiles=profiles, notices=account.notices())


def _is_paper_line(line: str) -> bool:
    if not line.startswith("{") or not describes_paper(_KEY.findall(line)):
        return False
    try:
        return describes_paper(load_json(line))
    except DocumentError:
        # A cut-off line is known by its own fields, not by those of something nested in it.
        return describes_paper(_KEY.findall(line[1:].partition("{")[0]))


def _delimiter(start: str) -> str | None:
    for delimiter in delimiters_of(start):
        if any(describes_paper(header.cells) for header in islice(delimited_rows(start, delimiter), 1)):
            return delimiter
    return None


def _csv_records(text: str, delimiter: str, account: Account) -> Records:
    rows = delimited_rows(text, delimiter)
    header = next(rows).cells
    for row in rows:
        if row.fault or any(row.cells[len(header) :]):
            account.refuse(
                row.fault or f"the row has {len(row.cells)} cells, and the header {len(header)}", f"line {row.line}"
            )
        elif row.cells != header:
            yield f"line {row.line}", dict(zip(header, row.cells, strict=False))


def _lines(document: Document, account: Account) -> Iterator[bytes]:
    held, count = bytearray(), 0
    try:
        for chunk in chunks_of(document):
            first, *others = chunk.split(b"\n")
            held += first
            for line in others:
                yield bytes(held)
                held, count = bytearray(line), count + 1
            ENTRY.check(len(held))
    except DocumentError as error:
        account.stop(error.cause, f"line {count + 1}")
    else:
        yield bytes(held)


def _json_records(document: Document, account: Account) -> Records:
    for number, line in enumerate(_lines(document, account), 1):
        if not line.strip():
            continue
        try:
            record = load_json(line.decode(errors="replace"))
        except DocumentError as error:
            account.refuse(error.cause, f"line {number}")
            continue
        if isinstance(record, dict):
            yield f"line {number}", record
        else:
            account.refuse("the entry has no fields", f"line {number}")
