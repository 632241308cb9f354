"""Which choices were close calls, in sentences."""

from kg.extract.notices import quoted
from kg.extract.tables.grid import Grid, Level
from kg.records import Role

SURE = 0.7
"""A choice with less chance than this is said to be in doubt."""
_NAMING = (Role.METHOD, Role.BENCHMARK, Role.METRIC)


def called(level: Level) -> str:
    """A level by its first labels."""
    return ", ".join(map(quoted, level.labels[:2])) + (", …" if level.labels[2:] else "")


def doubts_on_grid(grid: Grid, chance_of_results: float) -> tuple[str, ...]:
    """A level is in doubt only where the other reading would change a method, a benchmark or a metric."""
    doubts = ["The table may hold no results."] if chance_of_results < SURE else []
    for level in grid.levels:
        alike = (
            [Role.METHOD, Role.VARIANT]
            if level.role is Role.METHOD
            else [level.role]
            if level.role in _NAMING
            else [role for role in Role if role not in _NAMING]
        )
        if sum(level.chances[role] for role in alike) < SURE:
            rival = max((role for role in Role if role not in alike), key=level.chances.__getitem__)
            doubts.append(f"{called(level)}: read as {level.role}, but may be {rival}.")
    return tuple(doubts)
