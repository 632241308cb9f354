"""Each figure of docs/reference/performance.md beside its baseline. It exits 1 if a target is missed.

Every figure is of a whole command. "Large" is `--results`, and "tenth" a tenth of that.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import field
from timing import Cost, kg, medians, python

BASELINES = Path(__file__).with_name("baselines.py")
ROOT = Path(__file__).parents[2]
RELEASE = "4eefcd2"
SEEDS = ROOT.parent / "shared" / "seeds"
PYSHACL_RESULTS = 1000
SMALL_STORE_RESULTS = 1000
BOARD_RESULTS = 10_000
WRITES = 25
"""Of each kind."""
REPEATS = 5
MEMORY_MIB = 2048
COUNT = "SELECT (COUNT(*) AS ?n) { ?result a kg:Result }"


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    baseline: str = ""
    outcome: str = ""
    target: str = ""
    holds: bool = True

    def __str__(self) -> str:
        target = self.target + " **missed**" * (not self.holds)
        return f"| {self.name} | {self.measured} | {self.baseline} | {self.outcome} | {target} |"


def ratio(name: str, measured: float, baseline: float, most: float, unit: str = "s") -> Figure:
    times, places = measured / baseline, 2 if unit == "s" else 0
    shown = (f"{each:,.{places}f} {unit}" for each in (measured, baseline))
    return Figure(name, *shown, f"{times:.2f}×", f"≤ {most:g}×", times <= most)


def memory(name: str, cost: Cost) -> Figure:
    measured = f"{cost.peak_mib:,.0f} MiB, in {cost.seconds:.0f} s"
    return Figure(f"Peak memory, {name}", measured, target="≤ 2 GiB", holds=cost.peak_mib <= MEMORY_MIB)


@dataclass(frozen=True)
class Filled:
    path: Path
    cost: Cost


class Bench:
    def __init__(self, scratch: Path, results: int, seeds: Path, store: Path | None) -> None:
        self.scratch, self.results, self.seeds, self.store = scratch, results, seeds, store

    def _ingested(self, name: str, documents: Path, results: int) -> Filled:
        cost = kg("ingest", documents, "--store", store := self.scratch / f"{name}-store")
        held = kg("query", COUNT, "--format", "csv", "--store", store).output.split()[-1]
        if int(held) != results:
            sys.exit(f"The store holds {held} results, and not {results}: {cost.output[-1000:]}")
        return Filled(store, cost)

    def _field(self, name: str, results: int) -> Filled:
        return self._ingested(name, field.write_many(self.scratch / name, results), results)

    @cached_property
    def large(self) -> Filled:
        return self._field("large", self.results)

    @cached_property
    def tenth(self) -> Filled:
        return self._field("tenth", self.results // 10)

    def _exported(self, store: Filled, suffix: str) -> tuple[Path, Cost]:
        target = store.path.with_suffix(suffix)
        return target, kg("export", target, "--store", store.path)

    def ingest(self) -> Iterator[Figure]:
        whole = self.large.cost
        yield ratio("Ingest, against a tenth", whole.seconds, self.tenth.cost.seconds, 12)
        yield memory("ingest of many files", whole)
        size = sum(path.stat().st_size for path in self.large.path.rglob("*") if path.is_file())
        yield Figure("On disk", f"{size / self.results:,.0f} bytes a result")

    def bulk_load(self) -> Iterator[Figure]:
        whole = self.large.cost
        quads, export = self._exported(self.large, ".nq")
        yield memory("export as N-Quads", export)
        bare = python(BASELINES, "bulk-load", quads, self.scratch / "bare")
        yield ratio("Ingest, against a bare bulk load", whole.seconds, bare.seconds, 3)
        yield ratio("The same in processor time", whole.processor_seconds, bare.processor_seconds, 3)
        quads.unlink()
        shutil.rmtree(self.scratch / "bare")

    def pyshacl(self) -> Iterator[Figure]:
        triples, _ = self._exported(self._field("pyshacl", PYSHACL_RESULTS), ".nt")
        ours, theirs = self.results / self.large.cost.seconds, python(BASELINES, "pyshacl", triples).seconds
        times = ours / (PYSHACL_RESULTS / theirs)
        name = f"Results a second, against rdflib and pySHACL on {PYSHACL_RESULTS:,}"
        yield Figure(name, f"{ours:,.0f}", f"{PYSHACL_RESULTS / theirs:,.0f}", f"{times:.0f}×", "≥ 20×", times >= 20)

    def one_file(self) -> Iterator[Figure]:
        one = self._ingested("one", field.write_one(self.scratch / "one.csv", self.results), self.results)
        shutil.rmtree(one.path)
        yield memory("ingest of one file", one.cost)

    def export(self) -> Iterator[Figure]:
        for name, suffix in (("Turtle", ".ttl"), ("GraphML", ".graphml")):
            target, cost = self._exported(self.large, suffix)
            target.unlink()
            yield memory(f"export as {name}", cost)

    def export_rows(self) -> Iterator[Figure]:
        for name, suffix in (("CSV", ".csv"), ("JSON", ".json")):
            (target, large), (_, tenth) = (self._exported(each, suffix) for each in (self.large, self.tenth))
            target.unlink()
            yield ratio(f"Peak memory of export as {name}, against a tenth", large.peak_mib, tenth.peak_mib, 1.5, "MiB")

    def start(self) -> Iterator[Figure]:
        """In processor time. Each version asks a store that it has made, with the same libraries."""
        (release := self.scratch / "release").mkdir()
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x"], input=archive, cwd=release, check=True)
        stores = {ROOT: self.scratch / "seeds-store", release: self.scratch / "release-store"}
        rows = []
        for checkout, store in stores.items():
            kg("ingest", self.seeds, "--store", store, checkout=checkout)
            listed = json.loads(kg("results", "--format", "json", "--store", store, checkout=checkout).output)
            rows.append(Counter((row["benchmark"], row["method"]) for row in listed))
        in_both = list((rows[0] & rows[1]).elements())
        ((board, _),) = Counter(name for name, _ in in_both).most_common(1)
        a, b, *_ = dict.fromkeys(method for name, method in in_both if name == board)
        for name, *arguments in (("leaderboard", board), ("results",), ("compare", a, b), ("best", board)):
            # The release has no `best`.
            names = name, name.replace("best", "leaderboard")
            rounds = [
                [
                    kg(command, *arguments, "--store", store, checkout=checkout).processor_seconds
                    for command, (checkout, store) in zip(names, stores.items(), strict=True)
                ]
                for _ in range(REPEATS + 1)
            ]
            # The first round compiles.
            now, then = map(statistics.median, zip(*rounds[1:], strict=True))
            yield ratio(f"`{name}` on {rows[0].total()} results, against the release's `{names[1]}`", now, then, 0.6)

    def questions(self) -> Iterator[Figure]:
        for name, *arguments in (
            ("leaderboard", field.PROBE_BOARD),
            ("compare", field.PROBE_METHOD, field.PROBE_RIVAL),
            ("lineage", field.PROBE_METHOD),
            ("results --method", field.PROBE_METHOD),
        ):
            commands = [(*name.split(), *arguments, "--store", each.path) for each in (self.large, self.tenth)]
            yield ratio(f"`{name}`, against a tenth", *medians(REPEATS, *commands), 2)

    def writes(self) -> Iterator[Figure]:
        large = shutil.copytree(self.store, self.scratch / "given-store") if self.store else self.large.path
        stores = large, self._field("small", SMALL_STORE_RESULTS).path
        rows = [{**row, "value": "0.5"} for row in list(field.field(220))[-1].rows]
        document = field.write_csv(self.scratch / "one-more.csv", rows)
        times: dict[str, list[list[Cost]]] = {"ingest": [], "remove": []}
        for _ in range(WRITES):
            for command, rounds in times.items():
                rounds.append([kg(command, document, "--store", store) for store in stores])
        for command, rounds in times.items():
            means = [statistics.mean(cost.seconds for cost in each) for each in zip(*rounds, strict=True)]
            yield ratio(f"`{command}` of one document, against {SMALL_STORE_RESULTS:,} results: mean", *means, 3)
        costs = [each[0] for rounds in times.values() for each in rounds]
        for name, seconds in (
            (f"The slowest of {len(costs)} writes, against their median", [cost.seconds for cost in costs]),
            ("The same in processor time", [cost.processor_seconds for cost in costs]),
        ):
            yield ratio(name, max(seconds), statistics.median(seconds), 5)

    def board(self) -> Iterator[Figure]:
        for name, per_report in (("in one report", BOARD_RESULTS), ("in reports of 10", 10)):
            commands = []
            for size in (BOARD_RESULTS, BOARD_RESULTS // 10):
                file = field.write_csv(self.scratch / f"board-{size}-{per_report}.csv", field.board(size, per_report))
                commands.append(
                    ("leaderboard", field.PROBE_BOARD, "--store", self._ingested(file.stem, file, size).path)
                )
            yield ratio(f"`leaderboard` of {BOARD_RESULTS:,} {name}, against a tenth", *medians(1, *commands), 12)


PARTS = ("ingest", "bulk_load", "pyshacl", "export", "export_rows", "start", "questions", "writes", "board", "one_file")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=300_000)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    seeds = SEEDS if SEEDS.exists() else ROOT / "examples"
    parser.add_argument("--seeds", type=Path, default=seeds, help="a few documents, for `start`")
    parser.add_argument("--store", type=Path, help="`writes` goes to a copy of this store, and not to a generated one")
    given = parser.parse_args()
    print(f"{given.results:,} results, {os.cpu_count()} cores\n\n| Figure | Measured | Baseline | Ratio | Target |")
    print("| --- " * 5 + "|")
    missed = False
    # An installed kg is compiled once, and not at each start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(prefix="kg-bench-") as scratch:
        bench = Bench(Path(scratch), given.results, given.seeds.absolute(), given.store)
        for part in given.parts:
            for figure in getattr(bench, part)():
                print(figure, flush=True)
                missed |= not figure.holds
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
