"""What each column of a plain results file holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from kg.extract.cells import read_quantity
from kg.extract.results_file.headers import Header
from kg.extract.results_file.words import (
    are_seeds,
    are_states,
    has_a,
    is_a,
    number_repeats,
    parts_of,
    statistic_in,
    statistic_named,
)
from kg.names import setting_key, unit_named
from kg.names.declared import declared_kind

REQUIRED = ("method", "benchmark", "metric", "value")
_OPTIONAL = ("split", "unit", "direction", "stderr", "n", "date", "paper")
OWN = (*REQUIRED, *_OPTIONAL, "sd", "runs")
_WITH_UNIT = re.compile(r"(.{1,40}?) ?[(\[]([^()\[\]]{1,20})[)\]]")
_INTERVAL = re.compile(r"[\[(±]? ?[-+]?[0-9.][-–+±0-9.,;%e ]*(?:to[-0-9.,% ]+)?[\])]?")


class Holds(Enum):
    OWN = auto()
    SETTING = auto()
    STATE = auto()
    REMARK = auto()
    STATISTIC = auto()
    """Such as an interval's bound, for which a result has no field."""
    NOTHING = auto()


@dataclass(frozen=True, slots=True)
class Column:
    holds: Holds
    name: str
    """One of `OWN`, or else the heading."""
    unit: str = ""


def _without_unit(heading: str) -> tuple[str, str]:
    found = _WITH_UNIT.fullmatch(heading)
    return (found[1], found[2]) if found and unit_named(found[2]) else (heading, "")


def _statistic(heading: str) -> str | None:
    """`std`, and also `value_std`."""
    name = _without_unit(heading)[0]
    if name in ("±", "+/-"):
        return "stderr"
    parts = parts_of(name)
    own = [part for part in parts if not is_a("value", part)]
    found = statistic_named(" ".join(own))
    is_bound = own and all(statistic_named(part) == "bound" or part.isdigit() for part in own) and has_a("bound", name)
    return found or ("bound" if is_bound else None)


def _value_column(headings: Sequence[str]) -> int | None:
    """Failing `value`, the mean in a summary of repeats."""
    names = [heading.casefold() for heading in headings]
    if "value" in names:
        return names.index("value")
    if "method" not in names:
        return None
    stated = next((at for at, name in enumerate(headings) if _without_unit(name)[0].casefold() == "value"), None)
    figures = list(map(_statistic, headings))
    if stated is None and "mean" in figures and {"sd", "stderr", "runs"} & set(figures):
        return figures.index("mean")
    return stated


def lacking(header: Header) -> list[str]:
    names = {heading.casefold() for heading in header.headings}
    return [n for n in REQUIRED if (_value_column(header.headings) is None if n == "value" else n not in names)]


def _are_numbers(cells: list[str]) -> bool:
    """A column named `SE` or `lower` may be a switch."""
    numbers = sum(
        read_quantity(cell.lstrip("± "), ".") is not None or bool(_INTERVAL.fullmatch(cell)) for cell in cells
    )
    return numbers * 2 >= len(cells)


def is_row_index(heading: str, cells: Sequence[str]) -> bool:
    if not (heading == "#" or is_a("row index", heading)) or not all(cell.isdecimal() for cell in cells):
        return False
    # Frames that were joined count from 0 again, but `x` and `no` must count the rows to be no setting.
    return (
        len(heading) > 2
        or list(cells) == [str(number) for number in range(1, len(cells) + 1)]
        or (heading.casefold() in ("id", "#") and len(set(cells)) == len(cells))
    )


def columns_of(header: Header, samples: Sequence[list[str]]) -> list[Column]:
    headings = header.headings
    value = _value_column(headings)
    figures = [_statistic(h) if _are_numbers(cells) else None for h, cells in zip(headings, samples, strict=True)]
    has_spread = bool({"sd", "stderr"} & set(figures))
    is_summary = has_spread or "mean" in figures
    has_state = any(is_a("state", h) and are_states(cells) for h, cells in zip(headings, samples, strict=True))

    def column(at: int, heading: str, cells: list[str]) -> Column:
        figure = figures[at]
        if at == value:
            return Column(Holds.OWN, "value", _without_unit(heading)[1])
        if heading.casefold() in REQUIRED + _OPTIONAL:
            return Column(Holds.OWN, heading.casefold())
        if not heading or is_row_index(heading, cells):
            return Column(Holds.NOTHING, heading)
        if is_a("runs beside a mean", heading) and (setting_key(heading) or not is_summary):
            figure = None
        if has_spread and is_a("runs beside a spread", heading) and all(cell.isdecimal() for cell in cells):
            figure = "runs" if "0" not in cells else None
        if figure in OWN:
            return Column(Holds.OWN, figure, _without_unit(heading)[1])
        if figure or (header.is_grouped and statistic_in(heading)):
            return Column(Holds.STATISTIC, heading)
        if is_a("remark", heading):
            return Column(Holds.REMARK, heading)
        if is_a("state", heading) and are_states(cells):
            return Column(Holds.STATE, heading)
        is_of_run = is_a("about a run", heading) or (has_state and is_a("about a tracked run", heading))
        return Column(Holds.SETTING, f"{heading} (incidental)" if is_of_run and not setting_key(heading) else heading)

    columns = [column(at, heading, cells) for at, (heading, cells) in enumerate(zip(headings, samples, strict=True))]
    return list(_with_incidental_repeats(columns, samples))


def _with_incidental_repeats(columns: Sequence[Column], samples: Sequence[list[str]]) -> Iterator[Column]:
    """Only the first seed takes that name, by which the runs of two methods are paired."""
    taken = {setting_key(column.name) for column in columns}
    for column, cells in zip(columns, samples, strict=True):
        name = column.name
        is_unknown = column.holds is Holds.SETTING and not (setting_key(name) or declared_kind(name)[1])
        if is_unknown and (are_seeds(name, cells) or number_repeats(name, cells)):
            key = "seed" if are_seeds(name, cells) else "run"
            name = f"{name} (incidental)" if key in taken else key
            taken.add(key)
        yield replace(column, name=name)


def tells_of_runs(columns: Sequence[Column]) -> bool:
    """Whether a column holds a seed, a spread, a state or the like."""
    return any(
        column.holds in (Holds.STATE, Holds.STATISTIC)
        or column.name in ("sd", "stderr", "runs")
        or setting_key(column.name) in ("seed", "run", "fold")
        or declared_kind(column.name)[1]
        for column in columns
    )
