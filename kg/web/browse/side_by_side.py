"""Lay a leaderboard's groups side by side, so that a method's metrics share a line.

Nothing here decides what may be compared. Each column of a block is one group of the leaderboard.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from kg.ask.leaderboard import Standing, groups_of


@dataclass
class SideBySide:
    columns: list[list[Standing]] = field(default_factory=list)
    is_comparable: bool = True
    """False for the block that gathers the methods which stand alone."""
    lines: list[dict[int, Standing]] = field(default_factory=list)
    """Each holds its results by the number of their column."""


def _origin(row: Standing) -> str:
    return row.report_id or row.source_id


def _conditions(row: Standing) -> Hashable:
    return row.benchmark_id, row.split, tuple(row.protocol.items())


def _lines(columns: Sequence[Sequence[Standing]]) -> list[dict[int, Standing]]:
    """A line is one method under one set of settings in one report. A repeated result starts another."""
    lines: dict[Hashable, dict[int, Standing]] = defaultdict(dict)
    for number, column in enumerate(columns):
        seen: Counter[Hashable] = Counter()
        for row in sorted(column, key=lambda each: each.locator):
            key = row.method_id, _conditions(row), tuple(row.settings.items()), _origin(row)
            seen[key] += 1
            lines[key, seen[key]][number] = row
    return list(lines.values())


def _side_by_side(rows: Iterable[Standing]) -> list[SideBySide]:
    """A group joins a block that has its protocol and one of its reports, and lacks its metric."""
    found: list[SideBySide] = []
    last_for: dict[Hashable, SideBySide] = {}
    for column in groups_of(rows):
        keys = list(dict.fromkeys((_conditions(row), _origin(row)) for row in column))
        near = (last_for[key] for key in keys if key in last_for)
        # Groups come metric by metric, so a block that has this metric has it last.
        block = next((each for each in near if each.columns[-1][0].metric_id != column[0].metric_id), None)
        if block is None:
            found.append(block := SideBySide())
        block.columns.append(column)
        last_for.update(dict.fromkeys(keys, block))
    return found


def _order(block: SideBySide) -> tuple[bool, int]:
    return not any(column[0].rank for column in block.columns), -len(block.lines)


def blocks(rows: Iterable[Standing]) -> list[SideBySide]:
    """Those that have ranks first, the largest before the others, and last the one of all that stands alone."""
    found, alone = [], defaultdict(list)
    for block in _side_by_side(rows):
        if any(len(column) > 1 for column in block.columns):
            found.append(block)
            continue
        for (row,) in block.columns:
            alone[row.metric_id, row.unit, row.direction].append(row)
    rest = [SideBySide(sorted(alone.values(), key=len, reverse=True), is_comparable=False)] if alone else []
    for block in (*found, *rest):
        block.lines = _lines(block.columns)
    return [*sorted(found, key=_order), *rest]
