"""The number in a table's cell."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from kg.names import unit_named

DecimalMark = Literal[".", ","]

_MISSING = frozenset(
    {"-", "--", "---", "–", "—", "−", "‐", "‑", "/", "?", "n/a", "n.a.", "n.a", "na", "n/r", "#n/a", "<na>"}
    | {"nan", "none", "null", "not recorded", "not reported", "not available", "tbd", "tba"}
)
_LONGEST = 80
_LARGEST_EXPONENT = 300
_DIGITS = r"(?:[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_MARK = r"[*†‡§¶∗]{1,3}"
_CELL = re.compile(
    rf"(?P<sign>[-+]?)(?P<digits>{_DIGITS}) ?(?P<percent>%?)(?P<early_mark>{_MARK})?"
    rf"(?: ?\(?(?:±|\+/-|\+-) ?(?P<spread>{_DIGITS}) ?(?P<late_percent>%?)\)?)?"
    rf"(?: ?\([-+↑↓] ?{_DIGITS}%?\))? ?(?P<mark>{_MARK})?"
)
_PLAIN = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_PLAIN_WITH_SPREAD = re.compile(r"([0-9]{1,9}\.[0-9]{1,9}) ± ([0-9]{1,9}\.[0-9]{1,9})")
_ONE_GROUP = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = {
    ".": re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?"),
    ",": re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?"),
}
_WITH_UNIT = re.compile(r"(.*[0-9]) ?([^\W\d_][\w/ ]{0,20})")
_SIGNS = str.maketrans("−–‐‑－％．０１２３４５６７８９", "-----%.0123456789")


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal
    spread: Decimal | None = None
    """What follows a plus-minus sign."""
    unit: str | None = None
    """Only where the cell itself states one."""
    mark: str | None = None


def is_missing(text: str) -> bool:
    """Whether a cell says that it has no value. An empty cell says nothing."""
    return text.strip().casefold() in _MISSING


def read_number(text: str, decimal_mark: DecimalMark | None = None) -> Number | None:
    """The cell's one finite number, or None. `1,234` is read only where `decimal_mark` decides it."""
    if decimal_mark != "," and _PLAIN.fullmatch(text):
        return Number(Decimal(text))
    if decimal_mark != "," and (plain := _PLAIN_WITH_SPREAD.fullmatch(text)):
        return Number(Decimal(plain[1]), Decimal(plain[2]))
    found = _match(text)
    value = _decimal(found["digits"], decimal_mark) if found else None
    if found is None or value is None:
        return None
    spread = _decimal(found["spread"], decimal_mark) if found["spread"] else None
    if found["spread"] and spread is None:
        return None
    return Number(
        value.copy_negate() if found["sign"] == "-" and value else value,
        spread,
        "percent" if found["percent"] else _percent_after_spread(found),
        found["mark"] or found["early_mark"],
    )


def read_quantity(text: str, decimal_mark: DecimalMark | None = None) -> Number | None:
    """As `read_number`, and also a number with a registered unit, as in `12 ms`."""
    if number := read_number(text, decimal_mark):
        return number
    found = _WITH_UNIT.fullmatch(text) if len(text) <= _LONGEST else None
    # A lone capital is a multiplier or a size, as in `7B`.
    if found is None or (len(found[2]) == 1 and found[2] != "s") or unit_named(found[2]) is None:
        return None
    number = read_number(found[1], decimal_mark)
    return replace(number, unit=found[2]) if number else None


def ambiguity(text: str, decimal_mark: DecimalMark | None) -> str | None:
    """What to tell the user where a cell is a number, but its column does not tell which."""
    found = _match(text)
    if found is None or not _ONE_GROUP.fullmatch(digits := found["digits"]) or read_number(text, decimal_mark):
        return None
    whole, part = re.split("[.,]", digits)
    return f"'{text}' could be {whole}{part} or {whole}{decimal_mark or '.'}{part}; write it as one of these"


def decimal_mark_of(column: Iterable[str]) -> DecimalMark | None:
    """The mark that a column's clear cells agree on."""
    marks = decimal_marks_in(column)
    return marks.pop() if len(marks) == 1 else None


def decimal_marks_in(column: Iterable[str]) -> set[DecimalMark]:
    """Those of the cells that can be read in one way only."""
    marks: set[DecimalMark] = set()
    for text in set(column):
        if "," not in text and "." in marks and (_PLAIN.fullmatch(text) or _PLAIN_WITH_SPREAD.fullmatch(text)):
            continue
        found = _match(text)
        if found and not _ONE_GROUP.fullmatch(found["digits"]) and (mark := _own_mark(found["digits"])):
            marks.add(mark)
        if found and found["spread"] and "," in found["spread"] and not _ONE_GROUP.fullmatch(found["spread"]):
            marks.add(_own_mark(found["spread"]) or ".")
    return marks


def could_be_thousands(text: str) -> bool:
    return _ONE_GROUP.fullmatch(text) is not None


def _match(text: str) -> re.Match[str] | None:
    return _CELL.fullmatch(" ".join(text.translate(_SIGNS).split())) if len(text) <= _LONGEST else None


def _percent_after_spread(found: re.Match[str]) -> str | None:
    return "percent" if found["late_percent"] else None


def _own_mark(digits: str) -> DecimalMark | None:
    """The last separator is the decimal mark, unless it repeats: then it groups thousands."""
    if "." not in digits and "," not in digits:
        return None
    last: DecimalMark = "." if digits.rfind(".") > digits.rfind(",") else ","
    other: DecimalMark = "," if last == "." else "."
    return last if digits.count(last) == 1 else other


def _decimal(digits: str, column_mark: DecimalMark | None) -> Decimal | None:
    mark = _own_mark(digits) or "."
    if _ONE_GROUP.fullmatch(digits):
        # `1.234` among decimal commas is as likely pasted from elsewhere as it is a thousand.
        if (mark, column_mark) in ((",", None), (".", ",")):
            return None
        mark = column_mark or "."
    grouping = "," if mark == "." else "."
    if grouping in digits and not _GROUPED[mark].fullmatch(digits):
        return None
    value = Decimal(re.sub(f"[ '’{grouping}]", "", digits).replace(",", "."))
    return value if abs(value.adjusted()) <= _LARGEST_EXPONENT else None
