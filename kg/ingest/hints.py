"""What the user says at ingest: checked, and kept as JSON."""

import json
from dataclasses import asdict

from kg.errors import InvalidArgumentError
from kg.names import direction_named, unit_named
from kg.read.text import encoding_named
from kg.records import Direction, Hints

_MODEL_MAP = "model_map"


def checked_direction(text: str | None) -> Direction | None:
    direction = direction_named(text) if text else None
    if text and direction is None:
        raise InvalidArgumentError(f"The direction must be 'higher' or 'lower', not '{text}'.")
    return direction


def checked_unit(text: str | None) -> str | None:
    unit = unit_named(text) if text else None
    if text and unit is None:
        raise InvalidArgumentError(f"'{text}' is no unit of ontology/units.ttl, such as percent, fraction or ms.")
    return unit.label if unit else None


def checked_encoding(text: str | None) -> str | None:
    encoding = encoding_named(text) if text else None
    if text and encoding is None:
        raise InvalidArgumentError(f"'{text}' is no encoding of text files, such as utf-8, cp1251 or shift_jis.")
    return encoding


def to_json(hints: Hints, model_map: str | None = None) -> str:
    """`model_map` is the digest of what a model wrote of the document."""
    given = {**asdict(hints), _MODEL_MAP: model_map}
    return json.dumps({name: value for name, value in given.items() if value}, sort_keys=True)


def map_of(text: str) -> str | None:
    digest: str | None = json.loads(text).get(_MODEL_MAP)
    return digest


def from_json(text: str) -> Hints:
    given = json.loads(text)
    given.pop(_MODEL_MAP, None)
    settings = tuple((key, value) for key, value in given.pop("settings", ()))
    return Hints(**{**given, "direction": checked_direction(given.get("direction")), "settings": settings})
