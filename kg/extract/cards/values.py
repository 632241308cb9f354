"""The `value` of an entry, and an account of the entries that give no result."""

from dataclasses import dataclass, field

from kg.extract.cells import Number, ambiguity, is_missing, read_quantity
from kg.extract.notices import quoted, refusal
from kg.records import Notice


@dataclass(slots=True)
class Account:
    refused: list[Notice] = field(default_factory=list)
    counted: dict[str, list[str]] = field(default_factory=dict)

    def refuse(self, message: str, place: str) -> None:
        self.refused.append(refusal(message, place))

    def count(self, message: str, place: str) -> None:
        """All places with one message share one notice."""
        self.counted.setdefault(message, []).append(place)

    def notices(self) -> list[Notice]:
        return [*self.refused, *(Notice(f"{text}: {len(places)}", places[0]) for text, places in self.counted.items())]

    def mappings(self, given: object, place: str) -> list[tuple[dict[str, object], str]]:
        """A list's entries with their places. Cards often leave out the dash before a single one."""
        if isinstance(given, dict):
            return [(given, place)]
        if not isinstance(given, list):
            if given and not _is_nothing(given):
                self.refuse("a list should stand here", place)
            return []
        entries = [(entry, f"{place}[{index}]") for index, entry in enumerate(given)]
        self.refused += [
            refusal("the entry is not a mapping", at) for each, at in entries if not isinstance(each, dict)
        ]
        return [(entry, at) for entry, at in entries if isinstance(entry, dict)]

    def number(self, entry: dict[str, object], place: str) -> tuple[Number, str] | None:
        """The entry's number, and its text."""
        value = entry.get("value", "")
        # `evaluate` returns {"f1": 0.8}, and some cards paste that in whole.
        if isinstance(value, dict | list) and len(value) == 1:
            (value,) = value.values() if isinstance(value, dict) else value
        if not value or _is_nothing(value):
            self.count("values that are missing give no result", place)
        elif not isinstance(value, str):
            self.refuse("the value holds several entries, and should be one number", place)
        elif number := read_quantity(value.strip()):
            return number, value.strip()
        else:
            self.refuse(ambiguity(value, None) or f"the value {quoted(value)} is not a number", place)
        return None


def _is_nothing(value: object) -> bool:
    return isinstance(value, str) and (is_missing(value) or value.strip().casefold() in ("", "~", ".nan"))
