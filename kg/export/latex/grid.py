"""Lay results out with methods in rows and metrics in columns, so that no column of a block mixes two groups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from kg.ask.results import Result, board_of, printed_briefly, printed_spread, scale_of
from kg.export.numbers import best_of

Settings = tuple[tuple[str, str], ...]
# A part of a benchmark is a column in a paper, though it is protocol.
_PART = "subset"


@dataclass(frozen=True, slots=True)
class MetricColumn:
    board: str
    part: str
    metric: str
    unit: str | None
    direction: str | None
    protocol: Settings
    """What every result on the board shares, where the table has several boards."""


@dataclass(frozen=True, slots=True)
class Score:
    result: Result
    value: str
    spread: str | None
    is_best: bool


Line = dict[MetricColumn, Score]


@dataclass
class RowGroup:
    """Rows under one label. The row group of results that stand alone has no protocol."""

    protocol: Settings | None
    columns: set[MetricColumn] = field(default_factory=set)
    lines: dict[tuple[object, ...], list[Line]] = field(default_factory=dict)

    def add(self, column: MetricColumn, entry: Score) -> None:
        """Two values for one cell are both kept, each in a row."""
        self.columns.add(column)
        lines = self.lines.setdefault(_line_key(entry.result), [])
        if not lines or column in lines[-1]:
            lines.append({})
        next(line for line in lines if column not in line)[column] = entry

    def within(self, columns: Sequence[MetricColumn]) -> list[Line]:
        """The rows that have something in those columns, with the references last."""
        if self.columns.isdisjoint(columns):
            return []
        cut = ({each: line[each] for each in columns if each in line} for same in self.lines.values() for line in same)
        lines = list(filter(None, cut))
        if self.protocol is None:  # In the order of their values they would read as a ranking.
            lines.sort(key=lambda line: first_of(line).method.casefold())
        return sorted(lines, key=lambda line: first_of(line).is_reference)


def first_of(line: Line) -> Result:
    return next(iter(line.values())).result


def row_settings(result: Result) -> Settings:
    return tuple((key, value) for key, value in result.settings.items() if key != _PART)


def _line_key(result: Result) -> tuple[object, ...]:
    return result.method_id, row_settings(result), result.paper_id, result.source_id, result.written_by_model


def _board_protocols(groups: Sequence[Sequence[Result]]) -> dict[str, Settings]:
    """So that five shots on one benchmark and none on another still leave a method in one row."""
    shared: dict[str, Settings] = {}
    for first, *_ in groups:
        own = tuple(each for each in first.protocol.items() if each[0] != _PART)
        shared[board_of(first)] = tuple(each for each in shared.get(board_of(first), own) if each in own)
    everywhere = set.intersection(*map(set, shared.values())) if shared else set()
    return {name: tuple(each for each in own if each not in everywhere) for name, own in shared.items()}


def _without(result: Result, settings: Settings) -> Result:
    def rest(given: Mapping[str, str]) -> dict[str, str]:
        return dict(each for each in given.items() if each not in settings)

    return replace(result, settings=rest(result.settings), protocol=rest(result.protocol))


def _column(group: Sequence[Result], protocols: Mapping[str, Settings]) -> MetricColumn:
    scale = scale_of(group)
    part = scale.settings.get(_PART, "")
    return MetricColumn(board_of(scale), part, scale.metric, scale.unit, scale.direction, protocols[board_of(scale)])


def _entries(group: Sequence[Result]) -> Iterator[Score]:
    scale, best = scale_of(group), best_of(group)
    return (Score(each, printed_briefly(each, scale), printed_spread(each, scale), each.id in best) for each in group)


def lay_out(groups: Sequence[Sequence[Result]]) -> tuple[list[MetricColumn], list[RowGroup]]:
    """A group joins a row group that has one of its rows already, and nothing yet in its column."""
    protocols = _board_protocols(groups)
    groups = [[_without(each, protocols[board_of(each)]) for each in group] for group in groups]
    row_groups: list[RowGroup] = []
    alone = RowGroup(None)
    holding: dict[tuple[object, ...], list[RowGroup]] = defaultdict(list)
    for group in sorted(groups, key=lambda group: len(group) == 1):
        column = _column(group, protocols)
        row_group = next(
            (row_group for each in group for row_group in holding[_line_key(each)] if column not in row_group.columns),
            None,
        )
        if row_group is None and len(group) > 1:
            row_groups.append(
                row_group := RowGroup(tuple(each for each in group[0].protocol.items() if each[0] != _PART))
            )
        for entry in _entries(group):
            if row_group and _line_key(entry.result) not in row_group.lines:
                holding[_line_key(entry.result)].append(row_group)
            (row_group or alone).add(column, entry)
    columns = list(dict.fromkeys(_column(group, protocols) for group in groups))
    boards = {name: place for place, name in enumerate(dict.fromkeys(column.board for column in columns))}
    return sorted(columns, key=lambda column: boards[column.board]), [*row_groups, alone]
