"""What a person passes to `Graph`, as the stages take it. Anything else raises `InvalidArgumentError`."""

from __future__ import annotations

import datetime
import math
import os
import reprlib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from kg.ask.listing import Listing, Row
from kg.ask.named_queries import Argument, NamedQuery
from kg.errors import InvalidArgumentError
from kg.progress import Progress
from kg.rdf.terms import INSTANCES, PREFIXES
from kg.records import Hints

if TYPE_CHECKING:
    from kg.ingest.inputs import Pasted

StrPath = str | os.PathLike[str]
Name = str | Row | Mapping[str, object]
"""A name, an id, or a row of an answer, also as a dict or from pandas."""
Names = Name | Iterable[Name]

_IDS = ("id", "focus")


def _refusal(parameter: str, wanted: str, value: object) -> InvalidArgumentError:
    shown = f"a {type(value).__name__} row" if isinstance(value, Row) else reprlib.repr(value)
    return InvalidArgumentError(f"`{parameter}` must be {wanted}, not {shown}.")


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def text(parameter: str, value: object, wanted: str = "text") -> str:
    """A whole number, such as a year, counts as its digits."""
    if isinstance(value, str | Integral) and not isinstance(value, bool):
        return str(value)
    raise _refusal(parameter, wanted, value)


def optional_text(parameter: str, value: object) -> str | None:
    return None if value is None else text(parameter, value)


def _id_in_row(value: object, kinds: tuple[str, ...]) -> str | None:
    """The row's own id if it is of a wanted kind, else that of its method, its benchmark or the like."""

    def field(name: str) -> str:
        found = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
        return found if isinstance(found, str) else ""

    for own in filter(None, map(field, _IDS)):
        # A correction's id is no IRI, and a result from someone else's RDF has any.
        if own.startswith(tuple(PREFIXES[kind] for kind in kinds if kind in PREFIXES)) or (
            kinds[0] in ("result", "correction") and not own.startswith(INSTANCES)
        ):
            return own
    return next(filter(None, (field(f"{kind}_id") for kind in kinds)), None)


def name(parameter: str, value: object, *kinds: str) -> str:
    """One thing of those kinds, by default the kind that the parameter is called. An answer of one row is that row."""
    kinds = kinds or (parameter,)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return _id_in_row(value, kinds) or text(parameter, value, f"the name, id or row of one {' or '.join(kinds)}")


def names(kind: str, value: object) -> tuple[str, ...]:
    """One name or several. None gives none, which narrows nothing, and so an empty list is refused."""
    if value is None:
        return ()
    if not _is_list(value) or _id_in_row(value, (kind,)):
        return (name(kind, value),)
    if not (found := tuple(dict.fromkeys(name(kind, each) for each in _flattened([value])))):
        raise InvalidArgumentError(f"The list of {kind}s is empty.")
    return found


def some_names(kind: str, value: object) -> tuple[str, ...]:
    return names(kind, value) or (name(kind, value),)


def _flattened(values: Iterable[object]) -> list[object]:
    """Several arguments, any of which may be a list."""
    return [each for value in values for each in (value if _is_list(value) else [value])]


def path(parameter: str, value: object, wanted: str = "a path") -> str:
    found = os.fspath(value) if isinstance(value, str | os.PathLike) else None
    if not isinstance(found, str) or "\0" in found:
        raise _refusal(parameter, wanted, value)
    return found


def optional_path(parameter: str, value: object) -> str | None:
    return None if value is None else path(parameter, value)


def _document(value: object) -> str | Pasted:
    from kg.ingest.inputs import Pasted

    if isinstance(value, Pasted) and isinstance(value.content, str | bytes) and isinstance(value.name, str | None):
        return value
    return path("document", value, "a path, an address, or kg.Pasted with text or bytes")


def documents(values: Iterable[object]) -> list[str | Pasted]:
    return [_document(each) for each in _flattened(values)]


def source(value: object) -> str:
    """A row of `ingest` stands for its own place, and one of `sources` or `results` for all copies of the document."""
    from kg.ingest.rows import Ingested

    if isinstance(value, Ingested):
        return value.location
    return _id_in_row(value, ("source",)) or path("source", value, "a path, a name, an id or a row")


def sources(values: Iterable[object]) -> list[str]:
    return [source(each) for each in _flattened(values)]


def query(value: object) -> StrPath:
    if isinstance(value, str | NamedQuery):
        return value if isinstance(value, str) else value.name
    return Path(path("query", value, "SPARQL, a path, or the name of a query"))


def query_argument(parameter: str, value: object) -> Argument:
    if isinstance(value, str | bool):
        return value
    if isinstance(value, Real | Decimal) and math.isfinite(value):
        return int(value) if isinstance(value, Integral) else float(value)
    kinds = (parameter,) if parameter in PREFIXES else ("result", "method", "benchmark", "paper", "finding", "source")
    return name(parameter, value, *kinds)


def rows(value: object) -> Listing[object]:
    listing = value if isinstance(value, Listing) else Listing(_flattened([value]))
    for row in listing:
        if not isinstance(row, Row | Mapping):
            raise _refusal("rows", "rows of an answer", row)
    return listing


def size(parameter: str, value: object) -> str | int | None:
    """A number counts parameters, as 7e9 does."""
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, Real) or not math.isfinite(value) or float(value) % 1:
        raise _refusal(parameter, "a size such as '1.5B', or a number of parameters such as 1.5e9", value)
    return int(float(value))


def date(parameter: str, value: object) -> str | None:
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return None if value is None else text(parameter, value, "a year, a date, or text such as '2025-06'")


def settings(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping | None):
        raise _refusal("settings", "a dict such as {'shots': 5}", value)
    return {text("settings", key, "a dict with names as keys"): each for key, each in (value or {}).items()}


def hints(
    benchmark: object, metric: object, split: object, unit: object, direction: object, given: object, encoding: object
) -> Hints:
    from kg.ingest.hints import checked_direction, checked_encoding, checked_unit

    pairs = tuple(sorted((key.strip(), str(value).strip()) for key, value in settings(given).items()))
    if not all(key for key, _ in pairs):
        raise InvalidArgumentError("A setting needs a name, as in shots=5.")
    return Hints(
        _stripped("benchmark", benchmark),
        _stripped("metric", metric),
        _stripped("split", split),
        checked_unit(optional_text("unit", unit)),
        checked_direction(optional_text("direction", direction)),
        pairs,
        checked_encoding(optional_text("encoding", encoding)),
    )


def _stripped(parameter: str, value: object) -> str | None:
    return (optional_text(parameter, value) or "").strip() or None


def progress(value: Progress) -> Progress:
    if not callable(value):
        raise _refusal("progress", "a function", value)
    return value
