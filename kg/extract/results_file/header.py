"""The header of a plain results file."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from kg.read.delimited import delimited_rows, delimiters_of
from kg.read.lines import squeeze

REQUIRED = ("method", "benchmark", "metric", "value")
OPTIONAL = ("split", "unit", "direction", "stderr", "n", "date", "paper")
_SEARCHED_CHARACTERS = 65536
_SEARCHED_LINES = 30


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    delimiter: str
    names: tuple[str, ...]
    """The format's own columns in lower case, and the settings as written."""

    @property
    def lacking(self) -> list[str]:
        return [name for name in REQUIRED if name not in self.names]


def column_name(cell: str) -> str:
    name = squeeze(cell)
    return name.casefold() if name.casefold() in REQUIRED + OPTIONAL else name


def closest_header(text: str) -> Header | None:
    """Of the first rows, the one that names most of the required columns."""
    return _closest(text[:_SEARCHED_CHARACTERS])


@lru_cache(maxsize=1)
def _closest(start: str) -> Header | None:
    return min(_candidates(start), key=lambda header: (len(header.lacking), header.line), default=None)


def _candidates(start: str) -> Iterator[Header]:
    for delimiter in delimiters_of(start):
        for count, row in enumerate(delimited_rows(start, delimiter)):
            # Below a code fence, a header is a README's example of the format.
            if count >= _SEARCHED_LINES or (row.cells and row.cells[0].startswith(("```", "~~~"))):
                break
            if len(row.cells) > 1:
                header = Header(row.line, delimiter, tuple(map(column_name, row.cells)))
                yield header
                if not header.lacking:
                    if row.line == 1:
                        return
                    break
