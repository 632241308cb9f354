"""What every answer is made of."""

import html
import reprlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_type_hints

from kg.ask.formatting import short_id
from kg.errors import InvalidArgumentError

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")
K = TypeVar("K")

# Their keys are data, not columns.
_KEPT_WHOLE = ("settings", "protocol", "parameters")
_DTYPES: dict[object, str] = {
    float: "float64",
    float | None: "float64",
    int: "int64",
    int | None: "Int64",
    bool: "bool",
}
_ROWS_SHOWN = 50
_LONGEST_CELL = 300
# A notebook's table leads with what a number may be compared with, and leaves the bookkeeping to `to_pandas`.
_SHOWN_FIRST = ("group", "rank", "verdict", "reasons", "better", "difference")
_NOT_SHOWN = ("_id", "_basis", "protocol", "is_bold", "group_reason")
_AS_WRITTEN = ("written_method", "written_benchmark", "written_metric", "written_value")


def by_key(things: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    """Those with one key together, in the order in which they come."""
    parts: defaultdict[K, list[T]] = defaultdict(list)
    for thing in things:
        parts[key(thing)].append(thing)
    return parts


def grouped(things: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    return list(by_key(things, key).values())


def _plain(value: object) -> Any:
    if isinstance(value, Row):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return value


@dataclass(frozen=True, slots=True)
class Row:
    """One row of an answer. Its attributes are the keys of its JSON, except those that its `repr` leaves out."""

    def to_dict(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in fields_of(self).items()}


def fields_of(row: Row) -> dict[str, Any]:
    return {field.name: getattr(row, field.name) for field in fields(row) if field.repr}


def flat(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A row within a row gives columns such as `written_value`."""
    for name, value in row.items():
        if isinstance(value, Mapping) and name not in _KEPT_WHOLE:
            yield from flat(value, f"{prefix}{name}_")
        else:
            yield f"{prefix}{name}", value


def columns_of(row_type: type[Row], prefix: str = "") -> dict[str, object]:
    """The columns that `flat` gives for such a row, with their types."""
    columns: dict[str, object] = {}
    hints = get_type_hints(row_type)
    for name, hint in ((field.name, hints[field.name]) for field in fields(row_type) if field.repr):
        is_row = isinstance(hint, type) and issubclass(hint, Row)
        columns |= columns_of(hint, f"{prefix}{name}_") if is_row else {prefix + name: hint}
    return columns


def _joined(value: object) -> object:
    """As text, which can be grouped by. A list of rows stays a list."""
    if isinstance(value, Mapping):
        return "; ".join(f"{key}={each}" for key, each in value.items())
    return "; ".join(value) if isinstance(value, list) and all(isinstance(each, str) for each in value) else value


def _frame_cells(row: Mapping[str, Any], columns: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for name, value in flat(row):
        yield name, _joined(value) if value != [] or columns.get(name) == tuple[str, ...] else value
        if name.endswith("settings") and isinstance(value, Mapping):
            yield from ((f"{name}_{key}", each) for key, each in value.items())


def _shown_cells(row: object) -> dict[str, object]:
    cells = {name: _joined(value) for name, value in flat(_plain(row))}
    if not isinstance(row, Row):
        return cells
    if "/result/" in str(cells.get("id")):
        cells["id"] = short_id(str(cells["id"]))
    names = [*(name for name in _SHOWN_FIRST if name in cells), *cells]
    shown = {name: cells[name] for name in names if not name.endswith(_NOT_SHOWN + _AS_WRITTEN)}
    return {name: None if value is False else value for name, value in shown.items()}


def _html_cell(value: object) -> str:
    text = "" if value is None else str(len(value) if isinstance(value, list) else value)
    text = text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
    side = "right" if isinstance(value, int | float) else "left"
    return f'<td style="text-align: {side}">{html.escape(text)}</td>'


def _html_table(rows: Sequence[Mapping[str, object]]) -> str:
    names = [name for name in rows[0] if any(row.get(name) not in (None, "") for row in rows)]
    head = "".join(f'<th style="text-align: left">{html.escape(name)}</th>' for name in names)
    body = "".join(f"<tr>{''.join(_html_cell(row.get(name)) for name in names)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


class Listing(list[T]):
    """A list of rows, with what must be said about them as a whole."""

    def __init__(self, rows: Iterable[T] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(rows)
        self.notes: tuple[str, ...] = tuple(dict.fromkeys(notes))
        self._shape: type[Row] | Sequence[str] = ()

    def of(self, shape: type[Row] | Sequence[str]) -> Self:
        """Give the type of the rows, or their keys, so that an empty listing still has its columns."""
        self._shape = shape
        return self

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows as `--format json` gives them."""
        return [_plain(row) for row in self]

    def to_pandas(self) -> "pandas.DataFrame":
        """A flat table, with a column such as `settings_shots` for each setting. The notes are in `attrs["notes"]`."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_pandas() needs pandas: install results-kg with its extra `pandas`.") from error
        shape = type(self[0]) if self and isinstance(self[0], Row) else self._shape
        columns = columns_of(shape) if isinstance(shape, type) else dict.fromkeys(shape)
        rows = [dict(_frame_cells(_plain(row), columns)) for row in self]
        names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
        dtypes = {name: _DTYPES[hint] for name, hint in columns.items() if hint in _DTYPES}
        frame = pandas.DataFrame(rows, columns=names).astype(dtypes)
        frame.attrs["notes"] = list(self.notes)
        return frame

    def _repr_html_(self) -> str:
        """The table in a notebook. The classes keep MathJax from reading a document's dollar signs as formulas."""
        rows = [_shown_cells(row) for row in self[:_ROWS_SHOWN]]
        cut = [f"Showing the first {len(rows)} of {len(self)} rows."] if len(rows) < len(self) else []
        lines = [*cut, *self.notes] or ([] if rows else ["No rows."])
        body = (_html_table(rows) if rows else "") + "".join(f"<p>{html.escape(line)}</p>" for line in lines)
        return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">{body}</div>'


def checked_count(parameter: str, value: object) -> int | None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0):
        raise InvalidArgumentError(f"The {parameter} must be a whole number, 0 or more, not {reprlib.repr(value)}.")
    return None if value is None else int(value)


class LimitNote(str):
    """The note that a limit cut the rows, for a caller that shows them in pages of its own."""

    total: int | None = None


def limited(listing: Listing[T], limit: int | None) -> Listing[T]:
    """The first rows, with a note that says so."""
    limit = checked_count("limit", limit)
    if limit is None or len(listing) <= limit:
        return listing
    note = LimitNote(f"Showing {limit} of {len(listing)} rows.")
    note.total = len(listing)
    return Listing(listing[:limit], [*listing.notes, note])
