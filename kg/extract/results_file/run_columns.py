"""What each column in a table of runs holds. The runs tables of both trackers do not say."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto

from kg.extract.results_file.plain_columns import is_row_index
from kg.extract.results_file.run_metrics import measure_in
from kg.extract.results_file.run_table import Logged, RunColumn, RunTable
from kg.extract.results_file.words import (
    are_seeds,
    are_states,
    has_a,
    is_a,
    number_repeats,
    parts_of,
    place_in,
    statistic_in,
    statistic_named,
)
from kg.names import benchmark_name, setting_key
from kg.names.declared import declared_kind

_MEASURED = re.compile(r"-?(?:[0-9]*[1-9][0-9]*[.,][0-9]{4,}|0?[.,]0*[1-9][0-9]{4,})(?:e-?[0-9]+)?")
_FRACTION = re.compile(r"[.,][0-9]*[1-9]")
_DECLARED_RESULT = " (result)"


class Part(Enum):
    NAME = auto()
    ID = auto()
    STATE = auto()
    START = auto()
    REMARK = auto()
    METHOD = auto()
    BENCHMARK = auto()
    METRIC = auto()
    """The names of metrics, beside a column of values."""
    SPLIT = auto()
    SEED = auto()
    REPEAT = auto()
    """The number of a repeat."""
    RESULT = auto()
    SETTING = auto()
    LABEL = auto()
    """It may differ between repeats, as a group or the last epoch does, and may be all that tells two runs apart."""
    BOOKKEEPING = auto()


@dataclass
class Layout:
    columns: dict[Part, list[RunColumn]] = field(default_factory=lambda: defaultdict(list))
    statistics: dict[RunColumn, list[tuple[str, RunColumn]]] = field(default_factory=lambda: defaultdict(list))
    """For a column of means, those of its spread and count, each after its role."""

    def cell(self, part: Part, row: int) -> str:
        """From the first such column that has one."""
        return next((each.cells[row] for each in self.columns[part] if each.has(row)), "")


def leaf_of(name: str) -> str:
    return re.split(r"[./]", name)[-1]


def layout_of(table: RunTable) -> Layout:
    layout = Layout()
    beside = _take_statistics(table, layout)
    follows_result = False
    for column in table.columns:
        if column not in beside and any(column.cells):
            is_mean = column in layout.statistics
            part = _of_run(column) or _of_experiment(column) or _of_number(column, is_mean, follows_result)
            follows_result = follows_result or part is Part.RESULT
            layout.columns[part].append(column)
    # The runs of two methods are paired by the first seed, so it is one that varies.
    layout.columns[Part.SEED].sort(key=lambda column: len(set(column.filled)) < 2)
    _choose(layout, Part.METHOD, "method")
    _choose(layout, Part.BENCHMARK, "benchmark")
    return layout


def _take_statistics(table: RunTable, layout: Layout) -> set[RunColumn]:
    """Pairs `acc_std` with `acc_mean` or `acc`, and `std_score` with `mean_score`. A mean loses that word."""
    for column in table.columns if table.header.is_grouped else ():
        if statistic_named(column.name) in ("mean", "sd", "stderr", "bound", "statistic"):
            column.name = f"value {column.name}"
    by_name = {column.name.casefold(): column for column in table.columns}
    split = {column: found for column in table.columns if (found := statistic_in(column.name))}
    means = {stem.casefold(): column for column, (stem, role) in split.items() if role == "mean"}
    for column, (stem, role) in split.items():
        mean = means.get(stem.casefold()) or by_name.get(stem.casefold())
        is_measured = mean and mean.logged is not Logged.PARAMETER and mean.is_numeric
        if role != "mean" and mean and (table.header.is_grouped or (is_measured and _is_result(stem, mean))):
            layout.statistics[mean].append((role, column))
    for stem, mean in ((split[column][0], column) for column in means.values()):
        if table.header.is_grouped or mean in layout.statistics:
            mean.name = stem
            layout.statistics.setdefault(mean, [])
        elif mean.name.startswith(stem) and _is_result(stem, mean):
            mean.name = stem
    for column in table.columns if table.header.is_grouped else ():
        if statistic_named(column.name) == "runs" or column.name == "n":
            for beside in layout.statistics.values():
                beside.append(("statistic" if column.name == "n" else "runs", column))
    return {column for beside in layout.statistics.values() for _, column in beside}


def _is_result(name: str, column: RunColumn) -> bool:
    measure = measure_in(name)
    return column.logged is Logged.METRIC or measure.is_known or bool(measure.split) or is_a("value", name)


def _of_run(column: RunColumn) -> Part | None:
    """What the tracker or the training script notes of any run."""
    name, parts = column.name, parts_of(column.name)
    if declared_kind(name)[1]:
        return Part.SETTING
    if name.endswith(_DECLARED_RESULT):
        column.name = name.removesuffix(_DECLARED_RESULT)
        return Part.RESULT
    if not parts or column.logged is Logged.MEDIA or (is_row_index(name, column.filled) and column.logged is None):
        return Part.BOOKKEEPING
    if is_a("state", name) and (column.logged is None and (name[0].isupper() or are_states(column.filled))):
        return Part.STATE
    if is_a("run name", name) and (column.logged is None or len(parts) > 1):
        return Part.NAME
    for role, part in (("run id", Part.ID), ("start", Part.START), ("remark", Part.REMARK)):
        if is_a(role, name) and not name.startswith("_"):
            return part
    is_progress = is_a("progress", leaf_of(name)) or is_a("outcome of a run", leaf_of(name))
    if is_a("label of runs", name) or (is_progress and column.logged is not Logged.PARAMETER):
        return Part.LABEL
    if is_a("method", name) or is_a("data", name):
        return None
    is_output = len(parts) > 1 and is_a("place word", parts[-1]) and has_a("output word", " ".join(parts[:-1]))
    is_own = is_a("about a run", name) or (is_a("about a tracked run", name) and not _is_hyperparameter(column))
    return Part.BOOKKEEPING if is_own or is_output or name[0] == "_" or has_a("bookkeeping word", name) else None


def _is_hyperparameter(column: RunColumn) -> bool:
    """A config may have its own `name`, `duration` or `path`."""
    return column.logged is Logged.PARAMETER and column.name in ("name", "duration", "path", "models", "runtime")


def _of_experiment(column: RunColumn) -> Part | None:
    name = column.name
    is_count = statistic_named(name) == "runs" or column.heading.endswith((" mean", "_mean"))
    if is_count and has_a("seed word", name) and column.is_numeric:
        return Part.BOOKKEEPING
    if are_seeds(name, column.filled):
        return Part.SEED
    if number_repeats(leaf_of(name), column.filled):
        return Part.REPEAT
    if column.is_numeric:
        return None
    if is_a("method", name) and not all(is_a("no method", cell) or cell[0] in "{[" for cell in column.filled):
        return Part.METHOD
    is_data = is_a("benchmark if alone", name) and all(benchmark_name(c).is_registered for c in set(column.filled))
    if is_a("benchmark", name) or is_data:
        return Part.BENCHMARK
    if is_a("split", name):
        return Part.SPLIT
    if name.casefold() == "metric" and column.logged is None:
        return Part.METRIC
    if column.logged is Logged.METRIC:
        return Part.BOOKKEEPING
    is_input = is_a("input word", parts_of(name)[-1]) or is_a("input word", parts_of(name)[0])
    is_label = column.logged is Logged.TAG or (is_input and not is_a("data", name))
    return Part.LABEL if is_label and not (setting_key(name) or has_a("evaluation word", name)) else Part.SETTING


def _of_number(column: RunColumn, is_mean: bool, follows_result: bool) -> Part:
    if column.logged in (Logged.PARAMETER, Logged.TAG):
        return Part.SETTING
    name, measure = column.name, measure_in(column.name)
    is_logged = column.logged is Logged.METRIC or "/" in name
    if is_logged and is_a("logged for the system", parts_of(name)[0]):
        return Part.BOOKKEEPING
    parts = parts_of(name)
    is_of_trainer = any(is_a("logged by the trainer", " ".join(parts[at:])) for at in range(len(parts)))
    if is_of_trainer and (is_logged or not has_a("training word", name)):
        return Part.BOOKKEEPING if measure.split or column.logged or name.startswith("eval") else Part.LABEL
    has_fractions = any(map(_FRACTION.search, column.filled))
    # `precision` is a metric, unless it is 16 or 32.
    is_setting = setting_key(name) and not (measure.is_known and has_fractions)
    if column.logged is Logged.METRIC or (measure.is_known and not is_setting and not _ends_as_setting(name)):
        return Part.RESULT
    if is_setting or has_a("training word", name) or _ends_as_setting(name):
        return Part.SETTING
    is_measured = is_logged or any(map(_MEASURED.fullmatch, column.filled)) or (follows_result and has_fractions)
    is_on_split = measure.split and (has_fractions or follows_result)
    return Part.RESULT if is_mean or is_measured or is_on_split or is_a("value", name) else Part.SETTING


def _ends_as_setting(name: str) -> bool:
    """`loss_weight` and `test_size` are no results, and `dropout_acc` is."""
    parts = parts_of(name)
    is_coefficient = len(parts) > 1 and is_a("coefficient word", parts[0])
    return is_coefficient or is_a("training word", parts[-1]) or is_a("amount word", parts[-1])


def _choose(layout: Layout, part: Part, role: str) -> None:
    """The first column that varies names it. Those that only fill its gaps follow, and the others are settings."""

    def order(column: RunColumn) -> tuple[bool, int]:
        is_alone = len(set(column.filled)) == 1 and part is Part.METHOD
        return is_alone, place_in(role, column.name) if is_a(role, column.name) else 1 << 10

    chosen: list[RunColumn] = []
    for column in sorted(layout.columns[part], key=order):
        rows = [row for row in range(len(column.cells)) if column.has(row)]
        if not all(any(each.has(row) for each in chosen) for row in rows):
            chosen.append(column)
        if any(
            each is not column and each.has(row) and each.cells[row] != column.cells[row]
            for each in chosen
            for row in rows
        ):
            layout.columns[Part.SETTING].append(column)
    layout.columns[part] = chosen
