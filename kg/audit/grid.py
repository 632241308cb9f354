"""Results laid out again as a table: a row for each method, whichever way the source printed it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from kg.ask.results import Result
from kg.names import setting, setting_key

Column = dict[int, Result]
"""A column's cells, by the number of their row."""

SPLIT = "split"


def conditions(result: Result) -> dict[str, str]:
    """The settings, with the split as one of them."""
    return {**result.settings, SPLIT: result.split} if result.split else dict(result.settings)


@dataclass(frozen=True, slots=True)
class ResultGrid:
    columns: Sequence[Column]


def _keys(results: Sequence[Result], said: Sequence[dict[str, str]], down: set[str]) -> list[tuple[Hashable, Hashable]]:
    return [
        (
            (result.method_id, *(pair for pair in own.items() if pair[0] in down)),
            (result.benchmark_id, result.metric_id, *(pair for pair in own.items() if pair[0] not in down)),
        )
        for result, own in zip(results, said, strict=True)
    ]


def _area(keys: Sequence[tuple[Hashable, Hashable]]) -> int:
    return len({row for row, _ in keys}) * len({column for _, column in keys})


def _names_a_part(key: str) -> bool:
    """Subsets and splits are what an average is taken over. Shots and backbones are not."""
    named = setting(key, "1")
    return key == SPLIT or not setting_key(key) or (named is not None and not named.fixes_protocol)


def _side_by_side(key: str, results: Sequence[Result], said: Sequence[dict[str, str]]) -> bool:
    """Some line of the source gives one method several values of the setting."""
    values = {(result.method_id, result.locator, own.get(key)) for result, own in zip(results, said, strict=True)}
    return len(values) > len({value[:2] for value in values})


def lay_out(results: Sequence[Result]) -> ResultGrid:
    """A setting belongs to the rows or to the columns, whichever leaves fewer cells empty."""
    said = [conditions(result) for result in results]
    varying = sorted(key for key in set[str]().union(*said) if len({own.get(key) for own in said}) > 1)
    down = {key for key in varying if not _names_a_part(key)}
    keys = _keys(results, said, down)
    # Parts that were printed as columns stay columns, though one long column would have no gaps at all.
    free = [key for key in varying if key in down or not _side_by_side(key, results, said)]
    for change in [*({key} for key in free), set(free) - down, set(down)] if free else ():
        if _area(other := _keys(results, said, down ^ change)) < _area(keys):
            keys, down = other, down ^ change
    rows: dict[Hashable, int] = {}
    columns: dict[Hashable, Column] = defaultdict(dict)
    in_line: Counter[Hashable] = Counter()
    in_column: Counter[Hashable] = Counter()
    for result, (row, column) in zip(results, keys, strict=True):
        # A repeat within one line is another column of that name, and one in another line is another row.
        in_line[row, column, result.locator] += 1
        own_column = column, in_line[row, column, result.locator]
        in_column[row, own_column] += 1
        columns[own_column][rows.setdefault((row, in_column[row, own_column]), len(rows))] = result
    return ResultGrid(list(columns.values()))
