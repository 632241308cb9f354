"""Tells a table of runs from any other table."""

import re
from dataclasses import replace
from itertools import islice

from kg.extract.results_file import mlflow, wandb
from kg.extract.results_file.headers import Header, headers_of, rows_below, sampled_columns
from kg.extract.results_file.run_metrics import measure_in
from kg.extract.results_file.run_names import are_generated
from kg.extract.results_file.run_table import RunTable, as_written
from kg.extract.results_file.words import (
    are_seeds,
    are_states,
    is_a,
    number_repeats,
    statistic_in,
    statistic_named,
    sums_up,
)
from kg.names import setting_key
from kg.names.declared import declared_kind

_TRACKERS = (mlflow, wandb)
_KEYS_OF_GROUPS = ("method", "benchmark", "split")
_TIME_OF_DAY = re.compile(r"[T ][0-9]{2}:[0-9]{2}")
_STATES = {"state", "status"}
_NAMES = {"name", "run_name", "run name", "run", "run_id", "run id"}


def header_of(text: str) -> Header | None:
    for header in headers_of(text):
        if _heads_runs(text, header):
            return header
        if header.line == 1 and _heads_summary(header.headings):
            return replace(header, is_grouped=True)
        if header.line == 1 and _heads_own_log(text, header):
            return header
    return None


def table_of(text: str, header: Header) -> RunTable:
    table = as_written(text, header)
    (mlflow if mlflow.recognises(_names(header)) else wandb).tidy(table)
    return table


def _names(header: Header) -> set[str]:
    return {heading.casefold() for heading in header.headings}


def _heads_runs(text: str, header: Header) -> bool:
    if header.is_grouped:
        return any(is_a("method", heading) for heading in header.headings)
    names = _names(header)
    if not (is_export := any(tracker.recognises(names) for tracker in _TRACKERS)) and names.isdisjoint(
        _NAMES | _STATES
    ):
        return False
    # Code and prose may hold the same words between commas.
    widths = [len(row.cells) for row in islice(rows_below(text, header), 3)]
    if len(header.headings) not in widths and (widths or header.line > 1):
        return False
    return is_export or _names_runs(header, sampled_columns(text, header))


def _heads_summary(headings: tuple[str, ...]) -> bool:
    """As `method,dataset,acc_mean,acc_std`. With any other column it is a table like those in papers."""
    if not any(heading.endswith(("_mean", "_std")) or heading == "mean" for heading in headings):
        return False
    figures = {
        heading: found[1] if (found := statistic_in(heading)) else statistic_named(heading) for heading in headings
    }
    others = [heading for heading in headings if heading not in ("", "n") and not figures[heading]]
    return (
        "mean" in figures.values()
        and not {"sd", "stderr"}.isdisjoint(figures.values())
        and any(is_a("method", heading) for heading in others)
        and all(setting_key(each) or any(is_a(role, each) for role in _KEYS_OF_GROUPS) for each in others)
    )


def _heads_own_log(text: str, header: Header) -> bool:
    """A script's row for each run, with a column that no paper's table has. With a plain `seed` it is such a table."""
    headings = header.headings
    if not any(measure_in(heading).is_known for heading in headings if heading):
        return False
    has_method = any(is_a("method", heading) for heading in headings)
    if not has_method and not is_a("start", headings[0]):
        return False
    columns = dict(zip(headings, sampled_columns(text, header), strict=True))
    first = columns[headings[0]]
    is_timed = is_a("start", headings[0]) and bool(first) and all(map(_TIME_OF_DAY.search, first))
    if is_timed or not has_method:
        return is_timed
    repeats = [name for name, cells in columns.items() if are_seeds(name, cells) or number_repeats(name, cells)]
    if any(declared_kind(name)[1] for name in headings) or not all(map(setting_key, repeats)):
        return True
    return bool(repeats) and (
        any(is_a("outcome of a run", name) for name in headings)
        or any(sums_up(cell) for name in repeats for cell in columns[name])
        or any(_ends_with_the_run(columns[repeats[0]], columns[name]) for name in headings if is_a("progress", name))
    )


def _ends_with_the_run(seeds: list[str], epochs: list[str]) -> bool:
    """After early stopping most epochs are those of one seed. In a log, the seeds share theirs."""
    return len(set(seeds)) > 1 and len(set(zip(seeds, epochs, strict=False))) < len(set(epochs)) * 1.5


def _names_runs(header: Header, samples: list[list[str]]) -> bool:
    """Any column of an export can be hidden. A name is a run's if it has a state, or a method stands beside it."""
    columns = dict(zip(map(str.casefold, header.headings), samples, strict=True))
    if any(are_states(columns.get(heading, [])) for heading in _STATES):
        return not _NAMES.isdisjoint(columns) or any(is_a("method", heading) for heading in columns)
    if not any(is_a("method", heading.removeprefix("config.")) for heading in columns):
        return header.headings[0] == "Name" and len(columns["name"]) > 1 and are_generated(columns["name"])
    is_logged = any(
        heading == "seed" or heading.startswith(("config.", "eval/", "val/", "test/")) for heading in columns
    )
    names = columns.get("name", [])
    is_unique = len(set(names)) == len(names)
    is_as_exported = header.headings[0] == "Name" and "model" in header.headings
    return bool(names) and is_unique and (is_logged or is_as_exported or are_generated(names))
