"""A model's size, as people write it and as it stands in a name: a count such as "7B", or a word such as "large"."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache

from kg.errors import InvalidArgumentError
from kg.names.registry import rows, spellings_of

COUNT = re.compile(r"(?<![0-9.])((?:[0-9]+[x×])?)([0-9]+(?:\.[0-9]+)?)([bm])(?![a-z0-9])", re.IGNORECASE)
# A smaller bare number is in millions or billions, and does not say which.
LEAST_BARE_COUNT = 100_000

_WRITTEN = re.compile(
    r"~?\s*(?:([1-9]\d{0,2}(?:,\d{2,3}){0,5},\d{3}(?:\.\d{1,9})?)|(\d{1,21}(?:[.,]\d{1,9})?))"
    r"\s*(k|m|b|bn|g|t|million|billion|trillion)?",
    re.IGNORECASE,
)
_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9, "t": 10**12}
_NO_SIZE_AFTER = re.compile(r"(?:(?<![a-z])[aem]|v|(?<![a-z])(?:laion|cc|yfcc|jft|lvd|datacomp|ig|merged)[-_ ]?)$")
_CITED_YEAR = re.compile(r"(?:19|20)[0-9]{2}b")
# Below these, an "m" is the medium size of a numbered model (YOLO11m) or a context length (1M).
_LEAST_MILLIONS = 14
_LEAST_MILLIONS_UNSEPARATED = 30


def take_count(folded: str) -> tuple[str, str | None]:
    """The name without its parameter count, and the count. Of several counts, none is known to be the size."""
    counts = [found for found in COUNT.finditer(folded) if _is_size(found)]
    if len(counts) != 1:
        return folded, None
    experts, number, multiple = counts[0].groups()
    rest = f"{folded[: counts[0].start()]} {folded[counts[0].end() :]}"
    return rest, f"{experts}{number.removesuffix('.0')}{multiple}"


def _is_size(found: re.Match[str]) -> bool:
    before = found.string[: found.start()]
    if _NO_SIZE_AFTER.search(before) or _CITED_YEAR.fullmatch(found[0]):
        return False
    if found[3] == "m":
        return float(found[2]) >= (_LEAST_MILLIONS_UNSEPARATED if before[-1:].isalpha() else _LEAST_MILLIONS)
    return True


def read_count(text: str) -> int:
    """A number of parameters. A comma before three digits separates thousands, and any other is a decimal point."""
    found = _WRITTEN.fullmatch(text.strip())
    if not found:  # Such as a word, or "8x7B", whose experts share weights.
        raise InvalidArgumentError(f"A size is written like 9B or 350M, not '{text}'.")
    grouped, plain, multiple = found.groups()
    factor = _MULTIPLES[multiple[0].lower()] if multiple else 1
    if grouped and factor >= _MULTIPLES["b"] and grouped[-4] == "," and grouped.count(",") == 1:
        readings = " or ".join(grouped.replace(",", mark) + multiple for mark in (".", ""))
        raise InvalidArgumentError(f"The comma in '{text}' may mark decimals or thousands: write {readings}.")
    count = int(Decimal(grouped.replace(",", "") if grouped else plain.replace(",", ".")) * factor)
    if not multiple and count < LEAST_BARE_COUNT:
        raise InvalidArgumentError(f"A size is written like 9B or 350M: '{text}' may be in millions or billions.")
    return count


def parameter_count(text: str) -> int | None:
    """As `read_count`, with None for what is no count or an ambiguous one."""
    with suppress(InvalidArgumentError):
        return read_count(text)
    return None


@cache
def _size_word() -> re.Pattern[str]:
    sizes = "|".join(row["size"] for row in rows("size_words"))
    followers = "|".join(spellings_of("after a size"))
    # A word that only seems to hold a size is matched first, and so passed over.
    others = "|".join(spellings_of("not a size"))
    return re.compile(rf"{others}|(?<=..)({sizes})(?=[^a-z]|$|{followers})")


def take_word(key: str) -> tuple[str, str, str] | None:
    """What stands before a size word, the word, and what follows. It reads the key, so "BERTbase" has one too."""
    found = [one for one in _size_word().finditer(key) if one[1]]
    return (key[: found[0].start()], found[0][1], key[found[0].end() :]) if len(found) == 1 else None
