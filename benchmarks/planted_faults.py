"""Plant faults in copies of LaTeX papers, one at a time, and count what `kg check` finds.

    python benchmarks/planted_faults.py FOLDER [--each N] [--seed N] [--benchmark NAME] [--direction WAY]

Each .tex file in the folder is a paper, and the store holds the unchanged papers. A false alarm is a finding that the
unchanged paper does not have, and that speaks of no changed line. Findings on the unchanged papers are printed,
to be judged by reading.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import kg
from kg.ask.listing import grouped
from kg.audit.flags import line_of
from kg.audit.grid import lay_out

Column = Sequence[kg.Result]


@dataclass(frozen=True)
class Fault:
    code: str
    lines: dict[int, str]
    """The new text of each changed line, by its number."""
    method: str


def line(result: kg.Result) -> int:
    return line_of(result.locator) or 0


def rewrite(result: kg.Result, text: list[str], change) -> dict[int, str]:
    """The cell's line with its number changed, where that number stands in the line just once."""
    number = re.search(r"[\d.]+", result.written.value)[0]
    pattern = rf"\\textbf\{{{re.escape(number)}(?:\\%)?\}}|(?<![\w.]){re.escape(number)}(?![\d.])"
    new, count = re.subn(pattern, lambda found: change(found[0], number), text[line(result) - 1])
    return {line(result): new} if count == 1 else {}


def mistyped(old: str, number: str) -> str:
    digits = len(number.partition(".")[2])
    return old.replace(number, f"{float(number) - max(0.03 * float(number), 3 * 10**-digits):.{digits}f}")


def misquotations(column: Column, text: list[str]) -> Iterator[Fault]:
    for cell in column:
        if not re.search("proposed|ours", cell.method, re.IGNORECASE):
            yield Fault("value_mismatch", rewrite(cell, text, mistyped), cell.method)


def wrong_averages(column: Column, text: list[str]) -> Iterator[Fault]:
    for cell in column:
        if re.search(r"^(mean|avg|average|overall|all)\b", cell.written.metric, re.IGNORECASE):
            yield Fault("bad_aggregate", rewrite(cell, text, mistyped), cell.method)


def wrong_bolds(column: Column, text: list[str]) -> Iterator[Fault]:
    """The bold moves to a value that is neither the highest nor the lowest."""
    values = [cell.value for cell in column]
    plain = {}
    for cell in (each for each in column if each.is_bold):
        if not (changed := rewrite(cell, text, lambda _, number: number)):
            return
        plain |= changed
    for cell in (each for each in column if min(values) < each.value < max(values) and line(each) not in plain):
        if bold := rewrite(cell, text, lambda old, _: rf"\textbf{{{old}}}"):
            yield Fault("wrong_best", plain | bold, cell.method)


def omissions(column: Column, text: list[str]) -> Iterator[Fault]:
    """The best row goes, where it is no larger than the second."""
    first, second, *_ = sorted(column, key=lambda each: each.value, reverse=column[0].direction != "lower")
    is_row = line(first) != line(second) and first.method_id != second.method_id and first.value != second.value
    if is_row and 0 < (first.parameters or 0) <= (second.parameters or 0) * 1.1:
        yield Fault("missing_baseline", {line(first): "%"}, first.method)


def mixed_shots(column: Column, text: list[str]) -> Iterator[Fault]:
    """One row is marked as 0-shot, and the others as 5-shot."""
    for odd in column if len({line(each) for each in column}) == len(column) else ():
        marks = {line(each): f" ({0 if each is odd else 5}-shot) &" for each in column}
        lines = {at: re.sub(r"(?<=[^\s&])\s*&", mark, text[at - 1], count=1) for at, mark in marks.items()}
        yield Fault("mixed_protocol", lines, odd.method)


def is_a_fault(fault: Fault, lines: dict[str, set[int]]) -> bool:
    """A method that still stands in another row is not missing."""
    return bool(fault.lines) and (fault.code != "missing_baseline" or lines[fault.method] == fault.lines.keys())


def faults_for(results: Sequence[Column], paper: Path, each: int, chance: random.Random) -> Iterator[Fault]:
    text = paper.read_text().split("\n")
    columns = [list(own.values()) for table in results for own in lay_out(table).columns]
    lines = {own[0].method: set(map(line, own)) for own in grouped(chain(*results), lambda one: one.method)}
    plants = (misquotations, wrong_averages, wrong_bolds, omissions, mixed_shots)
    possible = (fault for plant in plants for own in columns if len(own) > 1 for fault in plant(own, text))
    distinct = {(fault.code, *fault.lines.items()): fault for fault in possible if is_a_fault(fault, lines)}
    for faults in grouped(distinct.values(), lambda fault: fault.code):
        yield from chance.sample(faults, min(each, len(faults)))


def is_about(flag: kg.Flag, fault: Fault) -> bool:
    return fault.method in flag.message or any(line_of(place) in fault.lines for place in flag.places)


def measure(papers: Sequence[Path], each: int, seed: int, work: Path, **hints: str | None) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    graph, chance = kg.open(work / "store"), random.Random(seed)
    graph.ingest(papers, **hints)
    for paper in papers:
        unchanged = graph.check(paper, **hints)
        for flag in unchanged:
            print(f"unchanged: {flag.code}: {flag.message}")
        tables = [table.results for table in graph.preview(paper, **hints)]
        for fault in faults_for(tables, paper, each, chance):
            copy = work / paper.name
            copy.write_text(
                "\n".join(fault.lines.get(at, old) for at, old in enumerate(paper.read_text().split("\n"), 1))
            )
            flags = [flag for flag in graph.check(copy, **hints) if flag not in unchanged]
            is_found = any(flag.code == fault.code and is_about(flag, fault) for flag in flags)
            counts[fault.code, "found" if is_found else "missed"] += 1
            if not is_found:
                print(f"missed: {fault.code}: {paper.name}, line {min(fault.lines)}, {fault.method}")
            known = {(flag.code, flag.line) for flag in unchanged}
            for flag in (one for one in flags if not is_about(one, fault) and (one.code, one.line) not in known):
                counts[flag.code, "false alarms"] += 1
                print(f"false alarm: {flag.code}: {flag.message}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=5, help="faults of each kind in each paper")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--benchmark", help="for tables that name none")
    parser.add_argument("--direction", help="for metrics whose direction is not known")
    given = parser.parse_args()
    if not (papers := sorted(given.folder.glob("*.tex"))):
        parser.error(f"{given.folder} holds no .tex file")
    with tempfile.TemporaryDirectory() as work:
        counts = measure(
            papers, given.each, given.seed, Path(work), benchmark=given.benchmark, direction=given.direction
        )
    for code in sorted({code for code, _ in counts}):
        print(f"{code}: " + ", ".join(f"{counts[code, what]} {what}" for what in ("found", "missed", "false alarms")))


if __name__ == "__main__":
    main()
