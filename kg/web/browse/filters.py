"""Narrow a board by metric, split, setting, size and who ran it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.ask.baselines import within_limits
from kg.ask.listing import Listing, Row
from kg.ask.results import Result

NOT_RECORDED = "not recorded"
_SETTINGS_OFFERED = 5
_VALUES_OFFERED = 200
# A description with more values, such as a price, is no way to choose among methods.
_MOST_DESCRIPTIONS = 20


@dataclass(frozen=True, slots=True)
class Filters(Row):
    metric: str | None = None
    split: str | None = None
    run_by: str | None = None
    max_size: str | None = None
    settings: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Facet(Row):
    """What a filter may be set to: the values that the most results have."""

    name: str
    is_setting: bool
    values: tuple[str, ...]


def filtered(results: Iterable[Result], filters: Filters) -> Listing[Result]:
    kept = [
        each
        for each in results
        if filters.metric in (None, each.metric)
        and filters.split in (None, each.split or NOT_RECORDED)
        and filters.run_by in (None, each.run_by or NOT_RECORDED)
        and all(each.settings.get(key, NOT_RECORDED) == value for key, value in filters.settings)
    ]
    return Listing(*within_limits(kept, filters.max_size, None))


def _facet(name: str, values: Iterable[str | None], chosen: str | None, *, is_setting: bool = False) -> Facet:
    offered = {value for value, _ in Counter(each or NOT_RECORDED for each in values).most_common(_VALUES_OFFERED)}
    offered.update(filter(None, [chosen]))
    in_order = sorted(offered, key=lambda each: (each == NOT_RECORDED, len(each) * each.isdecimal(), each.casefold()))
    return Facet(name, is_setting, tuple(in_order))


def facets(results: Sequence[Result], filters: Filters) -> tuple[Facet, ...]:
    """Those that tell results apart, with protocol before the settings that only describe a method."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        for key, value in result.settings.items():
            values[key][value] += 1
    protocol, chosen = {key for each in results for key in each.protocol}, dict(filters.settings)
    telling = [key for key, own in values.items() if max(own.values()) < len(results)]
    telling = [key for key in telling if key in protocol or len(values[key]) <= _MOST_DESCRIPTIONS]
    telling.sort(key=lambda key: (key not in protocol, -values[key].total(), key))
    own = (
        _facet(name, (getattr(each, name) for each in results), getattr(filters, name))
        for name in ("metric", "split", "run_by")
    )
    settings = (
        _facet(key, (each.settings.get(key) for each in results), chosen.get(key), is_setting=True)
        for key in dict.fromkeys([*telling[:_SETTINGS_OFFERED], *chosen])
    )
    kept = (each for each in own if len(each.values) > 1 or each.name == "run_by" or getattr(filters, each.name))
    return (*kept, *settings)
