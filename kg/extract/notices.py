"""The notices that several extractors give, and the log that gathers those of one file."""

from collections import Counter
from collections.abc import Mapping, Sequence

from kg.records import Notice
from kg.wording import first_few

_LONGEST_QUOTE = 60
_PLACES_SHOWN = 10
_MOST_REFUSALS_LISTED = 1000


def refusal(message: str, locator: str) -> Notice:
    return Notice(message, locator, refused=True)


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _LONGEST_QUOTE else f"'{text[:_LONGEST_QUOTE]}…'"


def missing_values(lines: Sequence[int]) -> list[Notice]:
    """One notice for all the cells that are marked as having no value, given the line of each."""
    if not lines:
        return []
    if len(lines) == 1:
        return [Notice("1 cell is marked as missing and gives no result", f"line {lines[0]}")]
    return [Notice(f"{len(lines)} cells are marked as missing and give no result{on_lines(lines)}", f"line {lines[0]}")]


def unfinished_runs(states: Mapping[int, str]) -> list[Notice]:
    """One notice for each state, given the state on each line."""
    by_state = {state: [line for line in states if states[line] == state] for state in dict.fromkeys(states.values())}
    return [
        Notice(f"a run whose state is {quoted(state)} is marked and not ranked{on_lines(lines)}", f"line {lines[0]}")
        for state, lines in by_state.items()
    ]


def listed(names: Sequence[str]) -> str:
    return first_few(list(map(quoted, names)), _PLACES_SHOWN)


def on_lines(lines: Sequence[int]) -> str:
    """The end of a notice that stands at the first of several lines."""
    places = list(dict.fromkeys(lines))
    shown = ", ".join(map(str, places[:_PLACES_SHOWN])) + (", …" if len(places) > _PLACES_SHOWN else "")
    return f" (lines {shown})" if len(places) > 1 else ""


class NoticeLog:
    """What a file's entries did not give: faults one by one, and the source's own gaps by their count."""

    def __init__(self) -> None:
        self.listed: list[Notice] = []
        self._counts: Counter[tuple[str, bool]] = Counter()
        self._first_places: dict[str, str] = {}

    def refuse(self, cause: str, place: str) -> None:
        self.listed.append(refusal(cause, place))

    def count(self, what: str, place: str, refused: bool = False) -> None:
        self._counts[what, refused] += 1
        self._first_places.setdefault(what, place)

    def _amount(self, count: int) -> str:
        return str(count)

    def notices(self) -> tuple[Notice, ...]:
        counted = (
            Notice(f"{what}: {self._amount(count)}", self._first_places[what], refused)
            for (what, refused), count in self._counts.items()
        )
        return (*self.listed, *counted)


class CappedLog(NoticeLog):
    """For a file that may hold millions of entries, and may be cut off."""

    def refuse(self, cause: str, place: str) -> None:
        if len(self.listed) < _MOST_REFUSALS_LISTED:
            super().refuse(cause, place)
        else:
            self.count(f"further faults, past the limit of {_MOST_REFUSALS_LISTED:,} that are listed", place, True)

    def stop(self, cause: str, place: str) -> None:
        """Notes the fault at which reading ends."""
        self.listed.insert(0, refusal(f"{cause}; only what stands before that is read", place))

    def _amount(self, count: int) -> str:
        return f"{count:,}" + ", the first here" * (count > 1)
