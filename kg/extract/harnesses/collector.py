"""The results of one file, and the notices on the entries that gave none."""

from dataclasses import dataclass, field
from decimal import Decimal

from kg.extract.cells import is_missing, read_number
from kg.extract.fields import number, spelled
from kg.extract.notices import quoted, refusal
from kg.records import Direction, Extraction, Notice, ResultRecord


def _is_marked_missing(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip() or is_missing(value)
    return value is None or (isinstance(value, Decimal) and not value.is_finite())


@dataclass
class ResultCollector:
    results: list[ResultRecord] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """The places of the scores that are marked as missing."""

    def refuse(self, message: str, locator: str) -> None:
        self.notices.append(refusal(message, locator))

    def score(self, value: object, locator: str) -> Decimal | None:
        """The number, or None once its absence is accounted for."""
        found = number(value)
        if found is None and _is_marked_missing(value):
            self.missing.append(locator)
        elif found is None:
            self.refuse(f"the score {quoted(spelled(value))} is not a number", locator)
        return found

    def printed_score(self, text: str, locator: str) -> Decimal | None:
        """As `score`, for a cell that may have a percent sign, or a spreadsheet's decimal comma."""
        found = None if number(text) is not None else read_number(text, "," if "," in text else ".")
        return found.value if found else self.score(text, locator)

    def extraction(self, title: str | None, date: str | None = None, context: tuple[str, ...] = ()) -> Extraction:
        notices = list(dict.fromkeys(self.notices))
        if len(self.missing) == 1:
            notices.append(Notice("1 score is marked as missing and gives no result", self.missing[0]))
        elif self.missing:
            message = f"{len(self.missing)} scores are marked as missing and give no result; this is the first"
            notices.append(Notice(message, self.missing[0]))
        elif not self.results and not any(notice.refused for notice in notices):
            notices.append(Notice("the file holds no score"))
        return Extraction(title=title, date=date, results=tuple(self.results), notices=tuple(notices), context=context)


def direction_of(is_higher: object) -> Direction | None:
    """From a `higher_is_better` field, which says nothing unless it is true or false."""
    return (Direction.HIGHER if is_higher else Direction.LOWER) if isinstance(is_higher, bool) else None


def standard_error(value: object) -> Decimal | None:
    found = number(value)
    return found if found is not None and found >= 0 else None
