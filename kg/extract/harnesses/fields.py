"""Loaded JSON, in which any field may have any type."""

import datetime
import hashlib
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from kg.extract.dates import read_date

Fields = Mapping[str, Any]
Settings = dict[str, str]

LONGEST_NAME = 300
LONGEST_SETTING = 120
"""A longer value is cut, and ends in a digest of the whole."""
DEEPEST_SETTING = 6
LARGEST_EXPONENT = 400
_NUMBER = re.compile(r"[-+]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,3})?", re.ASCII)
_EPOCH_SECONDS = (10**9, 4 * 10**9)


def mapping(value: object, *path: str) -> Fields:
    """The mapping at the path, or an empty one."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def name(value: object) -> str:
    """A string on one line, or "" for anything else."""
    return shortened(value, LONGEST_NAME) if isinstance(value, str) else ""


def number(value: object) -> Decimal | None:
    """A finite number, even one in quotes."""
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = Decimal(value)
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return None
    found = Decimal(value)
    return found if found.is_finite() and abs(found.adjusted()) <= LARGEST_EXPONENT else None


def count(value: object) -> int | None:
    found = number(value)
    return int(found) if found is not None and 0 <= found < 10**12 and found == int(found) else None


def day(value: object) -> str | None:
    """From seconds since 1970, or from a written date."""
    seconds = number(value)
    if seconds is not None and _EPOCH_SECONDS[0] < seconds < _EPOCH_SECONDS[1]:
        return datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).date().isoformat()
    return read_date(name(value))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def shortened(text: str, longest: int = LONGEST_SETTING) -> str:
    # JSON can hold half of a surrogate pair, which no store can.
    content = " ".join(text.split()).encode(errors="replace")
    text = content.decode()
    return text if len(text) <= longest else f"{text[: longest - 10]}… {digest(content)}"


def spelled(value: object, depth: int = 0) -> str:
    """Any value as a setting's text: "" where it says nothing."""
    if value is None or depth > DEEPEST_SETTING:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        pairs = ((key, spelled(each, depth + 1)) for key, each in sorted(value.items()))
        return shortened(", ".join(f"{key}={text}" for key, text in pairs if text))
    if isinstance(value, list):
        return shortened(", ".join(dict.fromkeys(filter(None, (spelled(each, depth + 1) for each in value)))))
    return shortened(str(value))


def settings_of(values: Fields, keys: Iterable[str] | None = None) -> Settings:
    """The values that say something, perhaps only those under some keys."""
    pairs = ((name(key), spelled(values.get(key))) for key in (values if keys is None else keys))
    return {key: text for key, text in pairs if key and text}
