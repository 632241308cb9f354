"""Dates as people write them, in ISO 8601."""

import calendar
import datetime
import re
from collections.abc import Iterable

from kg.names.registry import words_of
from kg.names.spelling import compact

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, len(name))}
_FOREIGN_MONTH = re.compile(r"(?<![^\W\d])[^\W\d]{3,10}\.?")
_TIME = re.compile(r"[T ]\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,9})?)? ?(?:[AP]M)? ?(?:Z|UTC|GMT|[-+]\d\d:?\d\d)?$", re.I)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./](\d{1,2})(?:[-./](\d{1,2}))?)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_MONTH_AND_YEAR = re.compile(r"(\d{1,2})[-./](\d{4})")
_YEAR_LAST = re.compile(r"(\d{1,2})([-./])(\d{1,2})\2(\d{4})")
_SHORT_YEAR_LAST = re.compile(r"(\d{1,2}([./])\d{1,2}\2)(\d\d)")
_SHORT_YEAR_AFTER_NAME = re.compile(r"(\d{1,2}[-/ .]{1,2}[a-z]{3,9}[-/ .]{1,2}|[a-z]{3,9}-)(\d\d)", re.I)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? ", re.I)
_WITH_CHARACTERS = re.compile(r"(\d{4})年(\d{1,2})月(?:(\d{1,2})日)?")
_SERIAL = re.compile(r"([345]\d{4})(?:[.,]\d+)?")
_SERIAL_ZERO = datetime.date(1899, 12, 30)
_LAST_SHORT_YEAR = 68
_LONGEST = 60


def read_date(text: str, day_first: bool | None = None) -> str | None:
    """A year, a month or a day, or None. `01/02/2024` is read only where `day_first` decides it."""
    if len(text) > _LONGEST:
        return None
    text = _TIME.sub("", text.strip())
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _iso(*(int(part) for part in found.groups() if part))
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return _iso(int(found[2]), int(found[1]))
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if first > 12 or first == second or (second <= 12 and (day_first or found[2] == ".")):
            return _iso(year, second, first)
        return _iso(year, first, second) if second > 12 or day_first is False else None
    return _with_month_name(text)


def spelled_out(text: str) -> str:
    """A spreadsheet's date in a form that `read_date` knows. Only for a cell that is known to hold a date.

    >>> spelled_out("5-Mar-24"), spelled_out("45356")
    ('5-march-2024', '2024-03-05')
    """
    if len(text) > _LONGEST:
        return text
    text = _WEEKDAY.sub("", _TIME.sub("", text.strip())).rstrip(",")
    text = _FOREIGN_MONTH.sub(lambda word: _in_english(word[0]), text)
    if found := _SHORT_YEAR_LAST.fullmatch(text) or _SHORT_YEAR_AFTER_NAME.fullmatch(text):
        return f"{found[1]}{20 if int(text[-2:]) <= _LAST_SHORT_YEAR else 19}{text[-2:]}"
    if found := _SERIAL.fullmatch(text):
        return (_SERIAL_ZERO + datetime.timedelta(int(found[1]))).isoformat()
    if found := _WITH_CHARACTERS.fullmatch(text):
        return "-".join(filter(None, found.groups()))
    # pandas writes a column of years with gaps as floats.
    return text.removesuffix(".0")


def _in_english(word: str) -> str:
    return next((name for name in _MONTH_NAMES.split() if compact(word) in words_of(name, "column_words")), word)


def day_comes_first(column: Iterable[str]) -> bool | None:
    """The order that a column's clear dates agree on."""
    dates = [found for text in set(column) if (found := _YEAR_LAST.match(text))]
    orders = {int(found[1]) > 12 for found in dates if max(int(found[1]), int(found[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def _with_month_name(text: str) -> str | None:
    parts = re.findall(r"[a-z]+|[0-9]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text.lower()))
    months = [_MONTHS[part] for part in parts if part in _MONTHS]
    years = [int(part) for part in parts if part.isdigit() and len(part) == 4]
    days = [int(part) for part in parts if part.isdigit() and len(part) <= 2]
    if len(months) != 1 or len(years) != 1 or len(days) > 1 or len(parts) != 2 + len(days):
        return None
    return _iso(years[0], months[0], *days)


def _iso(year: int, month: int | None = None, day: int | None = None) -> str | None:
    if not 1900 <= year <= 2199 or (month is not None and not 1 <= month <= 12):
        return None
    if month is None:
        return str(year)
    if day is None:
        return f"{year}-{month:02}"
    return datetime.date(year, month, day).isoformat() if 1 <= day <= calendar.monthrange(year, month)[1] else None
