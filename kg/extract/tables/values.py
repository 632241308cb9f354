"""The numbers in a cell of a table, which may hold several, and remarks beside them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from kg.extract.cells import DecimalMark, Number, is_missing, read_number, read_quantity
from kg.extract.tables.words import is_a
from kg.names.spelling import CACHE_SIZE

SIZE = re.compile(r"[0-9.]+ ?[BM]|(?i:tiny|small|base|medium|large|huge|x+l)")
_LONGEST = 160
_SCORE = re.compile(r"[0-9]{1,9}\.[0-9]{1,9}(?: ± [0-9]{1,9}\.[0-9]{1,9})?")
"""Most cells are no more than this, and are spared the other patterns."""
_DECIMALS = re.compile(r"\.[0-9]|[0-9],[0-9]{1,2}(?![0-9])|[%±]")
_DATE = re.compile(r"[0-9]{1,2}/[0-9]{1,2}/(?:19|20)[0-9]{2}|(?:19|20)[0-9]{2}/[0-9]{1,2}/[0-9]{1,2}")
_DECORATION = re.compile("[\u200b\u2060\ufe0f\ufeff\U0001f300-\U0001faff⭐]")
_SEPARATOR = re.compile(r"(?<![A-Za-z+])/(?![^()]*\))|/(?= ?[0-9])(?![^()]*\))|\|")
_NUMBER = r"[-+−–]?(?:[0-9][0-9.,]*|\.[0-9]+)(?:[eE][-+−]?[0-9]{1,3})?"
_REMARKED = re.compile(
    rf"[~≈∼↑↓]? ?(?P<number>{_NUMBER} ?%?(?: ?(?:±|\+/-|\+-) ?{_NUMBER} ?%?)?(?: ?[A-Za-z/]{{1,9}}(?= ?\())?)"
    r" ?(?P<mark>[*†‡§¶∗⋆★♠♣♦◊⋄#]{0,3}) ?"
    rf"(?:[x×]|[↑↓▲▼]|[-+−↑↓▲▼]{{1,2}} ?{_NUMBER} ?%? ?[↑↓]?|[(\[](?P<remark>.*)[)\]])?"
    r" ?(?P<late_mark>[*†‡§¶∗]{0,3})"
)
_RANGE_OR_DATE = re.compile(r"[0-9]+[-−–][0-9]+")
_POWER = re.compile(r" ?[×x·] ?10\^?([-−⁻][0-9⁰¹²³⁴-⁹]{1,2})")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_AMOUNT = re.compile(r"[~≈<>≥≤]? ?[$€£]?[0-9][0-9.,]* ?(?:[kKMBGT]|[KMGT]i?B|[bm]n?|million|billion)?\+?")


@dataclass(frozen=True, slots=True)
class Value:
    number: Number
    text: str
    remark: str | None = None
    """What stands in brackets after the number."""


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or says that it has no value."""
    if _SCORE.fullmatch(text):
        return False
    text = text.strip(" *†‡")
    return (
        not text.strip("-–—−_/\\ .")
        or is_missing(text)
        or (len(text) < 12 and is_a("no value", text) and "(" not in text)
    )


@lru_cache(CACHE_SIZE)
def values_in(text: str, mark: DecimalMark | None = ".") -> tuple[Value | None, ...]:
    """A cell's values in order, with None for a part that is missing. Empty where the cell is no number."""
    if _SCORE.fullmatch(text) and (number := read_number(text, mark)):
        return (Value(number, text),)
    if len(text) > _LONGEST or not any(map(str.isdigit, text)) or _DATE.fullmatch(text):
        return ()
    text = _DECORATION.sub("", text).strip()
    if whole := _value(" ".join(text.split()), mark) if "\n" not in text or _continues(text) else None:
        return (whole,)
    parts = [part.strip() for part in (re.split("\n|→", text) if "/" not in text else _SEPARATOR.split(text))]
    if len(parts) == 1:
        parts = [part.strip() for part in re.split(r"\||[,;] ", text)]
    found = tuple(_value(" ".join(part.split()), mark) for part in parts)
    return (
        found if any(found) and all(value or is_blank(part) for value, part in zip(found, parts, strict=True)) else ()
    )


def value_beside_badge(text: str, mark: DecimalMark | None) -> tuple[Value, ...]:
    """A number on one line and a word or two on another. Only for a column of results: a name may look the same."""
    lines = [line.strip() for line in text.strip().split("\n")]
    badges = [line for line in lines if not any(map(str.isdigit, line))]
    if len(lines) != 2 or len(badges) != 1 or len(text) > _LONGEST:
        return ()
    value = _value(lines[lines[0] == badges[0]], mark)
    return (replace(value, remark=badges[0]),) if value else ()


def has_value(text: str) -> bool:
    return bool(_SCORE.fullmatch(text) or values_in(text) or values_in(text, ","))


def is_amount(text: str) -> bool:
    """A number, or one such as "7B" or "$12" that is no score."""
    return has_value(text) or _AMOUNT.fullmatch(text) is not None


def has_decimals(text: str) -> bool:
    return _DECIMALS.search(text) is not None and has_value(text)


def _continues(text: str) -> bool:
    return text.partition("\n")[2].lstrip().startswith(("(", "[", "±", "+", "↑", "↓"))


def _value(text: str, mark: DecimalMark | None) -> Value | None:
    plain = _POWER.sub(lambda power: "e" + power[1].translate(_SUPERSCRIPTS), text)
    if plain.startswith("(") and plain.endswith(")") and plain.count("(") == 1:
        plain = plain[1:-1]
    found = None if _RANGE_OR_DATE.fullmatch(plain) else _REMARKED.fullmatch(plain)
    if number := read_quantity(plain, mark):
        return Value(number, text)
    if found and (number := read_quantity(found["number"].strip(), mark)):
        return Value(replace(number, mark=found["mark"] or found["late_mark"] or None), text, found["remark"])
    return None
