"""Repeats in a plain results file that no column marks as such."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kg.extract.notices import listed, on_lines
from kg.extract.results_file.run_names import repeat_in
from kg.extract.results_file.words import is_a
from kg.names import setting_key
from kg.records import MethodRecord, Notice, ResultRecord


def without_seeds_in_names(results: list[ResultRecord]) -> tuple[list[ResultRecord], list[Notice]]:
    """`Wren_seed1` and `Wren_seed2` are runs of Wren. A single `Seed 2` may be a model."""
    repeats = {name: found for name in {each.method.name for each in results} if (found := repeat_in(name))}
    numbers = defaultdict(set)
    for stem, (key, number) in repeats.values():
        numbers[stem, key].add(number)
    keys = {key for (_, key), own in numbers.items() if len(own) > 1}
    taken = {name: (MethodRecord(stem), pair) for name, (stem, pair) in repeats.items() if pair[0] in keys}
    if not taken:
        return results, []

    def renamed(result: ResultRecord) -> ResultRecord:
        method, pair = taken[result.method.name]
        return replace(result, method=method, settings=(*result.settings, pair))

    first = next(each for each in results if each.method.name in taken)
    methods = listed(sorted({method.name for method, _ in taken.values()}))
    notice = Notice(f"names such as '{first.method.name}' are read as repeats of {methods}", first.locator)
    return [renamed(each) if each.method.name in taken else each for each in results], [notice]


def with_incidental_outcomes(results: list[ResultRecord]) -> tuple[list[ResultRecord], list[Notice]]:
    """Each seed stops at its own epoch, and takes its own time. Where one seed has several, they are conditions."""
    distinct = {each.settings for each in results}
    names = {name for settings in distinct for name, _ in settings}
    outcomes = sorted(name for name in names if is_a("outcome of a run", name) or is_a("time of a run", name))
    if not outcomes or not any(setting_key(name) in ("seed", "run") for name in names):
        return results, []
    rest = {settings: tuple(pair for pair in settings if pair[0] not in outcomes) for settings in distinct}
    if len({(e.method, e.benchmark, e.metric, e.split, e.report, rest[e.settings]) for e in results}) < len(results):
        return results, []
    declared = {
        settings: tuple((f"{name} (incidental)" if name in outcomes else name, cell) for name, cell in settings)
        for settings in distinct
    }
    message = f"runs that differ in {listed(outcomes)} count as repeats; end a heading in (protocol) if they are none"
    return [replace(each, settings=declared[each.settings]) for each in results], [Notice(message, results[0].locator)]


def rows_said_again(results: Sequence[ResultRecord]) -> list[Notice]:
    firsts: dict[int, ResultRecord] = {}
    locators: set[str] = set()
    for each in results:
        # Keys as tuples would add much to the memory of a long file.
        key = hash((each.method.name, each.benchmark.name, each.metric.name, each.split, each.settings, each.report))
        first = firsts.setdefault(key, each)
        if first.value != each.value and None not in (first.value, each.value):
            locators.update((first.locator, each.locator))
    if not locators:
        return []
    lines = sorted(int(locator.removeprefix("line ")) for locator in locators)
    message = (
        f"some rows agree in method, benchmark, metric and all settings, but not in value{on_lines(lines)}; "
        "if they are repeats, number them in a column 'seed' or 'run', and they are averaged"
    )
    return [Notice(message, f"line {lines[0]}")]
