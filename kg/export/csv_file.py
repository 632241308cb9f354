"""Rows as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kg.ask.listing import flat

# Some spreadsheets pass over white space first, and some take the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|\s*+[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-](?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?\d++)?")


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, so an apostrophe goes before it."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = "; ".join(value)
    elif isinstance(value, Mapping | list | bool):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def _line(cells: Iterable[object]) -> str:
    """Written with both line ends, since only then is a cell with a lone carriage return sure to be quoted."""
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, cells))
    return line.getvalue().removesuffix("\r\n") + "\n"


def csv_lines(rows: Iterable[Mapping[str, Any]], columns_if_empty: Sequence[str] = ()) -> Iterator[str]:
    header: list[str] = []
    for row in rows:
        cells = dict(flat(row))
        if not header:
            header = list(cells)
            yield _line(header)
        yield _line(map(cells.get, header))
    if not header and columns_if_empty:
        yield _line(columns_if_empty)
