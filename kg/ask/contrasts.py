"""Controlled contrasts: one method, measured twice or over a sweep, with just one setting changed."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from kg.ask.engine import Engine
from kg.ask.listing import by_key, grouped
from kg.ask.repeats import finished_and_averaged, held_settings, is_incidental
from kg.ask.results import Result, place_order, results_without_origins
from kg.ask.search import Search
from kg.ask.verdicts import Verdict, verdicts_on
from kg.names import setting
from kg.records import SettingKind

_FEWEST_IN_A_SWEEP = 3
_MOST_VALUES_PAIRED = 6
"""More are each set against the first alone."""
_NUMBER = re.compile(r"(-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:e[-+]?[0-9]{1,2})?) ?([kKMB]?)")
_MULTIPLES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}


@dataclass(frozen=True, slots=True)
class Contrast:
    setting: str
    before: Result
    after: Result
    curve: tuple[Result, ...] = ()
    """For a sweep, the result at each value, from `before` to `after`."""


def position_of(value: str) -> float:
    """Where a setting's value lies on a curve. What is no number comes last."""
    found = _NUMBER.fullmatch(value)
    return float(found[1]) * _MULTIPLES[found[2]] if found else math.inf


def _is_a_change(result: Result, key: str) -> bool:
    """Another subset or revision is other data, not another way of doing the same."""
    known = setting(key, result.settings[key])
    return known is not None and (
        known.kind is SettingKind.DESCRIPTIVE or (key in result.protocol and known.fixes_protocol)
    )


def _reading_order(key: str, value: str) -> tuple[object, ...]:
    """A contrast is read from the baseline, or else from the smaller value."""
    known = setting(key, value)
    return not (known and known.is_baseline), position_of(value), place_order(value.casefold())


def _table(result: Result) -> Hashable:
    return result.source_id, result.report_id


def _matched(before: Sequence[Result], after: Sequence[Result]) -> Iterator[tuple[Result, Result]]:
    """Of several results, those of one table belong together."""
    if len(before) == len(after) == 1:
        yield before[0], after[0]
        return
    tables = by_key(after, _table)
    for key, results in by_key(before, _table).items():
        yield from product(results, tables[key])


def _cells(results: Sequence[Result]) -> Iterator[tuple[str, dict[str, list[Result]]]]:
    """Each setting with the results that differ in it alone, by its value."""
    cells: dict[tuple[str, Hashable], dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        held = held_settings(result)
        for key in (key for key in held if _is_a_change(result, key)):
            rest = tuple(item for item in held.items() if item[0] != key)
            cells[key, (result.method_id, result.benchmark_id, result.metric_id, result.split, rest)][held[key]].append(
                result
            )
    return ((key, by_value) for (key, _), by_value in cells.items() if len(by_value) > 1)


def _is_sweep(by_value: Mapping[str, object]) -> bool:
    return len(by_value) >= _FEWEST_IN_A_SWEEP and all(map(_NUMBER.fullmatch, by_value))


def _pairs(key: str, by_value: Mapping[str, list[Result]]) -> Iterator[Contrast]:
    values = sorted(by_value, key=lambda value: _reading_order(key, value))
    few = len(values) <= _MOST_VALUES_PAIRED
    for first, second in combinations(values, 2) if few else product(values[:1], values[1:]):
        yield from (Contrast(key, *pair) for pair in _matched(by_value[first], by_value[second]))


def _along(key: str, results: Sequence[Result]) -> Contrast:
    return Contrast(key, results[0], results[-1], tuple(results) if len(results) >= _FEWEST_IN_A_SWEEP else ())


def _is_controlled(contrast: Contrast, verdict: Verdict) -> bool:
    """Nothing but the setting stands between the two, and something shows that they were measured alike."""
    a, b = contrast.before, contrast.after
    one_batch = (a.source_id, a.date) == (b.source_id, b.date) and a.report_id is None and b.report_id is None
    return len(verdict.obstacles) == int(contrast.setting in a.protocol) and (
        verdict.is_comparable_but_for_obstacles or one_batch
    )


def _sweeps(engine: Engine, piles: list[tuple[str, list[Result]]]) -> Iterator[Contrast]:
    """Each pile is in the order of its values. Its first result takes one of each further value, with one verdict each.

    What is left, such as another paper's sweep, waits for the next round.
    """
    while piles := [(key, pile) for key, pile in piles if pile[0].settings[key] != pile[-1].settings[key]]:
        verdicts = verdicts_on(engine, ((pile[0], each) for _, pile in piles for each in pile[1:]))
        left = []
        for key, (first, *others) in piles:
            fitting = [
                each for each in others if _is_controlled(Contrast(key, first, each), verdicts[first.id, each.id])
            ]
            fitting = [each for each in fitting if _table(each) == _table(first)] or fitting
            points = [own[0] for own in grouped([first, *fitting], lambda each: each.settings[key])]  # noqa: B023
            if points[1:]:
                yield _along(key, points)
            taken = {each.id for each in points}
            left.append((key, [each for each in others if each.id not in taken]))
        piles = [(key, pile) for key, pile in left if pile]


def _one_step_apart(held: Mapping[str, Mapping[str, str]]) -> set[str]:
    """Of results with their settings, those that differ from another in the value of just one."""
    cells: dict[Hashable, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for iri, settings in held.items():
        for key, value in settings.items():
            cells[key, frozenset(settings.items() - {(key, value)})][value].append(iri)
    return {iri for by_value in cells.values() if len(by_value) > 1 for ids in by_value.values() for iri in ids}


def _worth_loading(engine: Engine, search: Search) -> Iterator[str]:
    """Most results of one method on one board differ in several settings, which shows before they are loaded."""
    boards = {
        (row["method"], row["benchmark"], row["metric"]): row["results"].split() for row in engine.select("contrasts")
    }
    rows = engine.select_each("configurations", result=[iri for ids in boards.values() for iri in ids])
    configurations = {row["result"]: row["configuration"] for row in rows}
    held: dict[str, dict[str, str]] = defaultdict(dict)
    for row in engine.select_each("settings", configuration=set(configurations.values())):
        if not is_incidental(row["name"], row["value"]):
            held[row["configuration"]][row["name"]] = row["value"]
    labels = {row["node"]: row["name"] for row in engine.select("labels")}
    for names, ids in boards.items():
        settings = {iri: held[configurations[iri]] for iri in ids}
        said = {text for own in settings.values() for pair in own.items() for text in pair}
        if search.finds(*map(labels.get, names), *said):
            yield from _one_step_apart(settings)


def _measurement(contrast: Contrast) -> Hashable:
    """The same for a pair that another table prints again. `notes` only say which table that is."""
    before, after = contrast.before, contrast.after
    held = frozenset(item for each in (before, after) for item in each.settings.items() if item[0] != "notes")
    return after.method_id, after.benchmark_id, after.metric_id, after.split, held, before.value, after.value


def _place(contrast: Contrast) -> tuple[object, ...]:
    after = contrast.after
    return after.source, place_order(after.locator), after.id, contrast.before.id


def contrasts(engine: Engine, search: Search, is_wanted: Callable[[Contrast], bool]) -> list[Contrast]:
    """Only where the names and the settings hold the words that are searched for."""
    results = results_without_origins(engine, result=set(_worth_loading(engine, search)))
    found: list[Contrast] = []
    piles = []
    for key, by_value in _cells(finished_and_averaged(engine, results)):
        if not _is_sweep(by_value):
            found += filter(is_wanted, _pairs(key, by_value))
        elif is_wanted(
            _along(key, pile := [each for value in sorted(by_value, key=position_of) for each in by_value[value]])
        ):
            piles.append((key, pile))
    verdicts = verdicts_on(engine, ((each.before, each.after) for each in found))
    controlled = [each for each in found if _is_controlled(each, verdicts[each.before.id, each.after.id])]
    controlled += filter(is_wanted, _sweeps(engine, piles))
    return [min(copies, key=_place) for copies in by_key(controlled, _measurement).values()]
