"""A generated field of results: few benchmarks and methods get most of them, and most sources are small papers."""

import csv
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, islice
from pathlib import Path

Row = dict[str, str]

COLUMNS = ("method", "benchmark", "metric", "value", "unit", "split", "stderr", "n", "date", "paper")
SETTINGS = ("shots", "harness", "prompt", "seed", "base model")
RESULTS_PER_BENCHMARK = 100
RESULTS_PER_FAMILY = 60

# What the questions ask about. These rows are the same at every size, so the answers are too.
PROBE_BOARD, PROBE_METHOD, PROBE_RIVAL = "Probe-QA", "Sonde-Chat-7B", "Sonde-7B"

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_METRICS = (
    ("accuracy", "percent", 20, 95),
    ("F1", "", 30, 92),
    ("exact match", "percent", 10, 88),
    ("nDCG@10", "fraction", 0.1, 0.8),
    ("WER", "percent", 2, 40),
    ("BLEU", "", 8, 45),
    ("perplexity", "", 3, 60),
    ("latency", "ms", 5, 900),
)
_SIZES = ("1B", "3B", "7B", "13B", "70B")
_HARNESSES = ("lm-eval 0.4", "helm", "opencompass")
_MARKDOWN_SHARE = 0.2
_LEADERBOARD_SHARE = 0.01


def _word(number: int) -> str:
    """A different pronounceable name for each number."""
    number = number * 7919 % len(_SYLLABLES) ** 3
    return "".join(_SYLLABLES[number // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(3)).title()


@dataclass(frozen=True)
class Source:
    name: str
    rows: list[Row]


class _Field:
    def __init__(self, results: int) -> None:
        self._random = random.Random(7)
        self._benchmarks = list(accumulate(1 / rank for rank in range(1, results // RESULTS_PER_BENCHMARK + 20)))
        self._families = list(accumulate(rank**-0.8 for rank in range(1, results // RESULTS_PER_FAMILY + 200)))

    def _popular(self, weights: list[float], count: int) -> list[int]:
        return list(dict.fromkeys(self._random.choices(range(len(weights)), cum_weights=weights, k=count)))

    def _methods(self, count: int) -> list[Row]:
        methods = {}
        for family in self._popular(self._families, count):
            name = f"{_word(family)}-{self._random.choice(_SIZES)}"
            tuned = self._random.random() < 0.3
            methods[f"{name}-Instruct" if tuned else name] = name if tuned else ""
        return [{"method": name, "base model": base} for name, base in methods.items()]

    def _columns(self, count: int) -> list[Row]:
        pick = self._random
        protocol = {
            "harness": pick.choice(("", *_HARNESSES)),
            "prompt": pick.choice(("", "", "", "chain of thought", "direct")),
            "seed": pick.choice(("", "", "", "1", "42")),
        }
        return [
            {
                "benchmark": f"{_word(number + 100_000)}Bench",
                "metric": str((number + offset) % len(_METRICS)),
                "split": ("test", "validation", "")[number % 3],
                "shots": pick.choice(("", "0", "5", "5")),
                "n": str(500 + number % 40 * 250) if number % 2 else "",
                **protocol,
            }
            for number in self._popular(self._benchmarks, count)
            for offset in range(1 + number % 2)
        ]

    def _measured(self, method: Row, column: Row, with_errors: bool) -> Row:
        metric, unit, low, high = _METRICS[int(column["metric"])]
        places = 4 if high < 1 else 2
        value = f"{self._random.uniform(low, high):.{places}f}"
        stderr = f"{self._random.uniform(0.002, 0.02) * high:.{places}f}" if with_errors else ""
        return {**method, **column, "metric": metric, "unit": unit, "value": value, "stderr": stderr}

    def sources(self) -> Iterator[Source]:
        pick = self._random
        for number in range(1, 10**9):
            is_board = pick.random() < _LEADERBOARD_SHARE
            methods = self._methods(pick.randint(100, 400) if is_board else pick.randint(3, 14))
            columns, with_errors = self._columns(pick.randint(2, 8)), pick.random() < 0.3
            year, month = 18 + number % 8, 1 + number % 12
            about = {"paper": f"arXiv:{year}{month:02}.{number % 100_000:05}", "date": f"20{year}-{month:02}"}
            rows = [{**self._measured(each, column, with_errors), **about} for each in methods for column in columns]
            suffix = "md" if not is_board and pick.random() < _MARKDOWN_SHARE else "csv"
            yield Source(f"{number // 1000:03}/source-{number}.{suffix}", rows)


def _probes() -> Iterator[Source]:
    pick = random.Random(1)
    bases = {PROBE_METHOD: PROBE_RIVAL, "Sonde-Coder-7B": PROBE_METHOD}
    for number in range(10):
        methods = [PROBE_METHOD, PROBE_RIVAL, "Sonde-Coder-7B", *(f"Gauge{_word(each)}" for each in range(17))]
        shared = {"benchmark": PROBE_BOARD, "metric": "accuracy", "unit": "percent", "shots": str(number % 3)}
        rows = [
            {**shared, "method": name, "base model": bases.get(name, ""), "value": f"{pick.uniform(30, 90):.1f}"}
            for name in methods
        ]
        yield Source(f"probes/probe-{number}.csv", [{**row, "paper": f"Probe study {number}"} for row in rows])


def field(results: int) -> Iterator[Source]:
    """Sources that hold exactly that many results in all."""
    left = results
    for sources in (_probes(), _Field(results).sources()):
        for source in sources:
            if left <= 0:
                return
            yield Source(source.name, source.rows[:left])
            left -= len(source.rows)


def board(results: int, per_report: int) -> Iterator[Row]:
    """One benchmark and one metric, with a method of its own in each row."""
    pick = random.Random(3)
    for number in range(results):
        report = number // per_report
        yield {
            "method": _word(number),
            "benchmark": PROBE_BOARD,
            "metric": "accuracy",
            "unit": "percent",
            "value": f"{pick.uniform(10, 95):.2f}",
            "paper": f"Board study {report}",
            "shots": ("", "0", "5")[report % 3],
        }


def write_csv(path: Path, rows: Iterable[Row]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, (*COLUMNS, *SETTINGS))
        writer.writeheader()
        writer.writerows(rows)
    return path


def _write_markdown(path: Path, rows: list[Row]) -> None:
    """As a README has it: a row for each method, and a column for each benchmark and metric."""
    table = [list(cells) for _, cells in groupby(rows, key=lambda row: row["method"])]
    headers = [f"{row['benchmark']} ({row['metric']})" for row in table[0]]
    lines = [f"# Study {path.stem}", "", "## Results", "", "| Model | " + " | ".join(headers) + " |"]
    lines.append("| --- " * (len(headers) + 1) + "|")
    for cells in table:
        values = [row["value"] + (f" ± {row['stderr']}" if row["stderr"] else "") for row in cells]
        padded = islice([*values, *["-"] * len(headers)], len(headers))
        lines.append(f"| {cells[0]['method']} | " + " | ".join(padded) + " |")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_many(folder: Path, results: int) -> Path:
    for source in field(results):
        (_write_markdown if source.name.endswith(".md") else write_csv)(folder / source.name, source.rows)
    return folder


def write_one(path: Path, results: int) -> Path:
    return write_csv(path, (row for source in field(results) for row in source.rows))
