"""The CSV files of Weights & Biases: the runs table, a chart, and what scripts write from its API."""

import ast
import re
from collections.abc import Iterator, Set

from kg.extract.notices import refusal
from kg.extract.results_file.run_table import Logged, RunColumn, RunTable, take_prefixes
from kg.read.limits import CELLS, COLUMNS
from kg.read.lines import squeeze

_PACKED = {"config": Logged.PARAMETER, "summary": Logged.METRIC, "summary_metrics": Logged.METRIC}
_PREFIXES = {name + joint: logged for name, logged in reversed(_PACKED.items()) for joint in "./:"}
_OWN_COLUMNS = {"created", "runtime", "sweep", "end time", "updated", "hostname", "job type", "state"}
_SERIES = re.compile(r"(?:[\w.]+: )?(.+) - (.+)")


def recognises(names: Set[str]) -> bool:
    own = names & _OWN_COLUMNS
    return (
        ("name" in names and len(own) > 1 and ("created" in own or "sweep" in own))
        or not names.isdisjoint(("_runtime", "_step", "_timestamp", "_wandb"))
        or {"config", "summary", "name"} <= names
        or any(name.startswith(("summary.", "summary/", "summary:", "summary_metrics.")) for name in names)
        or all(any(name.startswith(prefix) for name in names) for prefix in ("config_", "summary_"))
        or any(" - " in name and name.endswith("__min") for name in names)
    )


def tidy(table: RunTable) -> None:
    if any(column.heading.endswith("__MIN") for column in table.columns):
        _one_row_for_each_series(table)
    table.columns = [new for column in table.columns for new in _unpacked(column, table)]
    take_prefixes(table, _PREFIXES)
    if any(column.name.startswith("summary_") for column in table.columns):
        take_prefixes(table, {"config_": Logged.PARAMETER, "summary_": Logged.METRIC})
    # A logged image or table comes apart into its `_type`, `size`, `width` and so on.
    media = tuple(each.name.removesuffix("_type") for each in table.columns if each.name.endswith(("._type", "__type")))
    for column in table.columns:
        column.logged = Logged.MEDIA if column.name.startswith(media) else column.logged


def _one_row_for_each_series(table: RunTable) -> None:
    """A chart has the step in its first column, and then a column `RUN - METRIC` for each line."""
    step, *others = table.columns
    series = {
        (found[1], found[2]): column.cells
        for column in others
        if (found := _SERIES.fullmatch(column.heading)) and not column.heading.endswith(("__MIN", "__MAX"))
    }
    runs, metrics = (list(dict.fromkeys(key[part] for key in series)) for part in (0, 1))
    CELLS.check(len(runs) * len(metrics) * len(table.lines))
    blank = [""] * len(table.lines)
    table.columns = [
        RunColumn("Name", "Name", [run for run in runs for _ in blank]),
        RunColumn(step.heading, step.name, step.cells * len(runs), Logged.PARAMETER),
        *(
            RunColumn(name, name, [cell for run in runs for cell in series.get((run, name), blank)], Logged.METRIC)
            for name in metrics
        ),
    ]
    table.lines *= len(runs)


def _unpacked(column: RunColumn, table: RunTable) -> list[RunColumn]:
    """The script in the tool's own guide writes all of a run's config, and of its summary, into one cell."""
    logged = _PACKED.get(column.name.casefold())
    if logged is None or not any(cell.startswith("{") for cell in column.cells):
        return [column]
    runs = []
    for line, cell in zip(table.lines, column.cells, strict=True):
        try:
            runs.append(dict(_entries(ast.parse(cell or "{}", mode="eval").body)))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            table.notices.append(refusal(f"the run's {column.heading} is no dictionary, or is cut off", f"line {line}"))
            table.unread_lines.add(line)
            runs.append({})
    names = list(dict.fromkeys(name for run in runs for name in run))
    COLUMNS.check(len(names))
    CELLS.check(len(names) * len(runs))
    return [RunColumn(name, name, [run.get(name, "") for run in runs], logged) for name in names]


def _entries(node: ast.expr, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nothing is evaluated, so `nan` and JSON's `true` are read too."""
    if not isinstance(node, ast.Dict):
        raise ValueError
    for key, value in zip(node.keys, node.values, strict=True):
        name = prefix + (_text(key) if key else "")
        if not isinstance(value, ast.Dict):
            yield name, _text(value)
        elif any(each and _text(each) == "_type" for each in value.keys):
            yield name, "a table or an image"
        else:
            yield from _entries(value, f"{name}.")


def _text(node: ast.expr) -> str:
    return squeeze(str(node.value) if isinstance(node, ast.Constant) else ast.unparse(node))
