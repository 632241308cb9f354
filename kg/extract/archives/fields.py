"""The fields of an archive's entry, any of which may be missing or of the wrong type."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from kg.extract.cells import is_missing
from kg.extract.notices import refusal
from kg.extract.tables.labels import is_metric
from kg.extract.tables.words import mentions
from kg.names.splits import known_split
from kg.read.lines import squeeze
from kg.records import Notice

MOST_REFUSALS_LISTED = 1000


class Account:
    """What a file's entries did not give: faults one by one, and the source's own gaps by their count."""

    def __init__(self) -> None:
        self._refusals: list[Notice] = []
        self._counts: defaultdict[tuple[str, bool], int] = defaultdict(int)
        self._first_places: dict[str, str] = {}

    def refuse(self, cause: str, place: str) -> None:
        if len(self._refusals) < MOST_REFUSALS_LISTED:
            self._refusals.append(refusal(cause, place))
        else:
            self.count(f"further faults, past the limit of {MOST_REFUSALS_LISTED:,} that are listed", place, True)

    def stop(self, cause: str, place: str) -> None:
        """Notes the fault at which reading ends."""
        self._refusals.insert(0, refusal(f"{cause}; only what stands before that is read", place))

    def count(self, what: str, place: str, refused: bool = False) -> None:
        self._counts[what, refused] += 1
        self._first_places.setdefault(what, place)

    def mappings(self, entries: object, place: str) -> list[tuple[str, dict[str, Any]]]:
        """The mappings in a list, each with its path. Anything else there is refused."""
        if not isinstance(entries, list):
            if isinstance(entries, dict) or text_of(entries):
                self.refuse("a list of entries should stand here", place)
            return []
        found = []
        for index, entry in enumerate(entries):
            if isinstance(entry, dict):
                found.append((f"{place}[{index}]", entry))
            else:
                self.refuse("the entry has no fields", f"{place}[{index}]")
        return found

    def notices(self) -> tuple[Notice, ...]:
        counted = (
            Notice(f"{what}: {count:,}" + (", the first here" * (count > 1)), self._first_places[what], refused)
            for (what, refused), count in self._counts.items()
        )
        return (*self._refusals, *counted)


def text_of(value: object) -> str | None:
    """A string or a number on one line. None for anything else, and for text such as "null"."""
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        return None
    text = squeeze(str(value))
    return text if text and text != "~" and not (len(text) < 20 and is_missing(text)) else None


def texts_of(value: object, field: str = "name") -> tuple[str, ...]:
    """The distinct texts of a list or of a lone value. An item that is a mapping gives its `field`."""
    items = value if isinstance(value, list) else [value]
    texts = (text_of(item.get(field) if isinstance(item, dict) else item) for item in items)
    return tuple(dict.fromkeys(filter(None, texts)))


def mapping_of(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def metric_and_split(name: str) -> tuple[str, str | None]:
    """Parts "Test Accuracy", "TEST-EM" and "Accuracy (testA)". "Train time" is measured on no split."""
    metric, bracket, inside = name.rpartition("(")
    if bracket and metric.strip() and inside.endswith(")") and known_split(inside[:-1]):
        return metric.strip(), inside[:-1]
    unit = " (%)" if name.startswith("%") else ""
    for separator in " -_":
        split, _, metric = name.lstrip("% ").partition(separator)
        if metric and known_split(split) and is_metric(metric) and not mentions("time", metric):
            return metric + unit, split
    return name, None
