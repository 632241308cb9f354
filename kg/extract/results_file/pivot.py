"""What pandas writes after a pivot by seed: a row for each method, and a column for each seed."""

from dataclasses import replace
from itertools import islice

from kg.extract.results_file.headers import Header, headers_of, headings_in, rows_below
from kg.extract.results_file.run_table import Logged, RunColumn, RunTable, as_written
from kg.extract.results_file.words import are_seeds, is_a, number_repeats
from kg.read.limits import CELLS
from kg.records import Doubt, Hints, Notice, Role

_KEYS = ("method", "benchmark", "split")
_GUESSED = "headings that are only numbers are taken for seeds, and averaged"


def header_of(text: str) -> Header | None:
    """Its headings are the keys, and then a seed's number after any metric, as in "acc 42"."""
    for header in (each for each in headers_of(text) if each.line == 1):
        found = _with_levels(text, header) or header
        keys = [heading for heading in found.headings if not _seed_in(heading)]
        seeds = found.headings[len(keys) :]
        are_keys = all(key in ("", "metric") or any(is_a(role, key) for role in _KEYS) for key in keys)
        has_keys = are_keys and any(is_a("method", key) for key in keys) and all(map(_seed_in, seeds))
        if has_keys and seeds[1:] and (found is not header or _look_like_seeds(seeds)):
            return found
    return None


def _seed_in(heading: str) -> str:
    last = heading.rpartition(" ")[2]
    return last if last.isdecimal() else ""


def _look_like_seeds(headings: tuple[str, ...]) -> bool:
    """With one level of columns pandas leaves out its name. `0, 1, 5` are more likely shots, and `1, 2, 3` epochs."""
    counts_from_zero = len(headings) > 2 and headings == tuple(map(str, range(len(headings))))
    return counts_from_zero or (all(map(str.isdecimal, headings)) and any(is_a("usual seed", h) for h in headings))


def _with_levels(text: str, header: Header) -> Header | None:
    """A row of metrics, a row that begins with `seed`, and a row with the names of the index."""
    rows = list(islice(rows_below(text, header), 2))
    if [len(row.cells) for row in rows] != [len(header.headings)] * 2:
        return None
    seeds, keys = (headings_in(row.cells) for row in rows)
    level, *numbers = [cell for cell in seeds if cell] or [""]
    width = len(seeds) - len(numbers)
    is_of_seeds = are_seeds(level, numbers) or number_repeats(level, numbers)
    if not is_of_seeds or any(header.headings[:width]) or any(keys[width:]):
        return None
    columns = (f"{metric} {seed}".strip() for metric, seed in zip(header.headings[width:], numbers, strict=True))
    return replace(header, headings=(*keys[:width], *columns), last_line=rows[1].line)


def table_of(text: str, header: Header, hints: Hints) -> RunTable:
    table = as_written(text, header)
    keys = [column for column in table.columns if not _seed_in(column.heading)]
    series = {column.heading.rpartition(" ")[::2]: column.cells for column in table.columns[len(keys) :]}
    metrics, seeds = (list(dict.fromkeys(key[part] for key in series)) for part in (0, 1))
    CELLS.check(len(metrics) * len(seeds) * len(table.lines))
    blank = [""] * len(table.lines)
    table.columns = [
        *(RunColumn(column.heading, column.name, column.cells * len(seeds)) for column in keys),
        RunColumn("seed", "seed", [seed for seed in seeds for _ in blank]),
        *(
            RunColumn(name, name or "score", [c for s in seeds for c in series.get((name, s), blank)], Logged.METRIC)
            for name in metrics
        ),
    ]
    table.lines *= len(seeds)
    if header.last_line == header.line:
        table.doubts = (Doubt(f"{_GUESSED.capitalize()}."),)
        advice = "if they are something else, say so in each, as in '0-shot'"
        table.notices.append(Notice(f"{_GUESSED}; {advice}", f"line {header.line}"))
    if "" in metrics and not hints.metric and "metric" not in header.headings:
        message = "nothing names the metric of these runs: they are kept as 'score'; --metric supplies it"
        table.notices.append(Notice(message, f"line {header.line}", unnamed=Role.METRIC))
    return table
