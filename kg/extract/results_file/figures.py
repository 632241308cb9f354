"""The decimal mark of a file, and the spreads and counts that stand beside a value."""

import re
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal

from kg.extract.cells import (
    DecimalMark,
    ambiguity,
    could_be_thousands,
    decimal_marks_in,
    is_missing,
    read_number,
    read_quantity,
)
from kg.extract.notices import quoted
from kg.extract.results_file.words import has_a
from kg.records import Notice

Fault = str | None
"""Why a cell is left out of its result."""

_GROUPED_COUNT = re.compile(r"[1-9][0-9]{0,2}(?:[,. '][0-9]{3}){1,5}")
_GROUPED_BY_POINTS = re.compile(r"-?[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?")
_WITH_COMMA = re.compile(r"-?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_AT_95 = re.compile(r"(?<![0-9.])95(?![0-9])")
_BETWEEN_BOUNDS = re.compile(r"; ?|, | to | ?– ?|(?<=[0-9%]) ?- ?")
_ERRORS_AT_95 = Decimal("1.96")


class DecimalMarks:
    """A column whose own cells do not show its mark has that of the file."""

    def __init__(self, figures: Iterable[Iterable[str]], settings: Iterable[Iterable[str]], delimiter: str) -> None:
        self._delimiter = delimiter
        # Between commas or tabs, a setting such as `1,2` is as likely a list.
        telling = (cell for column in settings for cell in column if delimiter == ";" or cell.startswith("0,"))
        self._marks = set().union(*map(decimal_marks_in, figures)) or decimal_marks_in(telling)

    def of(self, column: Collection[str]) -> DecimalMark | None:
        if "," not in self._marks:
            return "." if self._marks else None
        marks = decimal_marks_in(column) or self._marks
        if len(marks) == 1:
            return next(iter(marks))
        # Where both marks are in use, no cell that could be thousands is read.
        return "," if any("." in cell and could_be_thousands(cell) for cell in column) else None

    def setting_reader(self, column: Collection[str]) -> Callable[[str], str]:
        """It writes a number with a decimal point, and without the points that group thousands."""
        has_commas = self._marks == {","} or ("," in self._marks and self._delimiter == ";")
        groups = has_commas and "." not in decimal_marks_in(column)

        def read(cell: str) -> str:
            if groups and _GROUPED_BY_POINTS.fullmatch(cell):
                return cell.replace(".", "").replace(",", ".")
            return cell.replace(",", ".") if has_commas and _WITH_COMMA.fullmatch(cell) else cell

        return read

    def notices(self, values: Iterable[str], line: int) -> list[Notice]:
        """Semicolons suggest decimal commas, but prove none."""
        if self._marks or self._delimiter != ";":
            return []
        doubtful = min((cell for cell in values if "." in cell and could_be_thousands(cell)), default=None)
        advice = "is read with a decimal point; if the point groups thousands, take it out"
        return [Notice(f"a value such as {quoted(doubtful)} {advice}", f"line {line}")] if doubtful else []


def spread_in(text: str, name: str, mark: DecimalMark | None) -> tuple[Decimal | None, Fault]:
    if not text or is_missing(text):
        return None, None
    number = read_quantity(text.removeprefix("±").strip(), mark)
    if number is None or number.value < 0:
        return None, f"the {name} {ambiguity(text, mark) or f'{quoted(text)} is not a number of 0 or more'}"
    return number.value, None


def error_from_interval(value: Decimal, figures: Iterable[tuple[str, str]], mark: DecimalMark | None) -> Decimal | None:
    """From the cells under headings that state 95 percent: two bounds around the value, or one half width."""
    stated = [(name, cell) for name, cell in figures if _AT_95.search(name)]
    texts = [text for _, cell in stated for text in _BETWEEN_BOUNDS.split(cell.strip("[]()± "))]
    texts = texts[0].split(",") if len(texts) == 1 and mark != "," else texts
    ends = sorted(number.value for text in texts if (number := read_quantity(text, mark)))
    if len(ends) != len(texts) or len(ends) not in (1, 2):
        return None
    if len(ends) == 1:
        is_sound = not has_a("end word", stated[0][0]) and 0 < ends[0] * 2 < abs(value)
    else:
        rounding = max(Decimal(2).scaleb(int(each.as_tuple().exponent)) for each in (value, *ends))
        width = ends[1] - ends[0]
        is_sound = ends[0] < value < ends[1] and abs(sum(ends) - 2 * value) <= min(
            max(rounding, width / 100), width / 5
        )
    half = (ends[1] - ends[0]) / 2 if ends[1:] else ends[0]
    return Decimal(f"{half / _ERRORS_AT_95:.3g}") if is_sound else None


def sample_size_in(text: str) -> tuple[int | None, Fault]:
    # A count has no decimals, so a separator before three digits groups thousands.
    return _count_in(re.sub(r"\D", "", text) if _GROUPED_COUNT.fullmatch(text) else text, "n")


def runs_in(text: str) -> tuple[int | None, Fault]:
    """pandas may write three runs as `3.000`."""
    return _count_in(re.sub(r"[.,]0+$", "", text), "the number of runs")


def _count_in(text: str, name: str) -> tuple[int | None, Fault]:
    if not text or is_missing(text):
        return None, None
    number = read_number(text)
    if number is None or number.unit or number.value < 1 or number.value != number.value.to_integral_value():
        return None, f"{name} {quoted(text)} is not a whole number above 0"
    return int(number.value), None
