"""Rows that sum up the runs beside them, and would else be ranked or averaged as further runs."""

import statistics
from collections import defaultdict
from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import lru_cache

from kg.extract.notices import on_lines
from kg.extract.results_file.words import has_a, sums_up
from kg.names import setting, setting_key
from kg.names.declared import declared_kind
from kg.names.spelling import CACHE_SIZE
from kg.records import Notice, ResultRecord, SettingKind

_Settings = tuple[tuple[str, str], ...]
_SPREADS = {"sd", "stderr", "statistic"}
_NOISE_OF_FLOATS = Decimal("1e-6")


@lru_cache(CACHE_SIZE)
def _is_incidental(name: str) -> bool:
    known = setting(name, "1")
    return (declared_kind(name)[1] or (known and known.kind)) is SettingKind.INCIDENTAL


def _parted(settings: _Settings) -> tuple[_Settings, list[str]]:
    """What repeats share, and the cells that may number them."""
    held = tuple(pair for pair in settings if not _is_incidental(pair[0]))
    return held, [
        cell
        for name, cell in settings
        if _is_incidental(name) and (has_a("fold word", name) or setting_key(name) in ("seed", "run"))
    ]


def _is_mean(row: ResultRecord, runs: Sequence[ResultRecord]) -> bool:
    """To its last digit."""
    values = [each.value for each in runs if each.value is not None]
    if row.value is None or len(values) < 2:
        return False
    rounding = Decimal("0.5").scaleb(int(row.value.as_tuple().exponent))
    return abs(row.value - statistics.mean(values)) <= max(rounding, abs(row.value) * _NOISE_OF_FLOATS)


def without_summaries(results: list[ResultRecord]) -> tuple[list[ResultRecord], list[Notice]]:
    """As under the seed `std`, or as the parent run that holds the mean of its folds."""
    parted = {settings: _parted(settings) for settings in {each.settings for each in results}}
    numbered = {key for key, (_, cells) in parted.items() if any(cell.removesuffix(".0").isdecimal() for cell in cells)}
    if len(numbered) in (0, len(parted)):
        return results, []
    spreads = {key for key in parted.keys() - numbered if not _SPREADS.isdisjoint(map(sums_up, parted[key][1]))}

    def experiment(each: ResultRecord) -> Hashable:
        return each.method, each.benchmark, each.metric, each.split, each.report, parted[each.settings][0]

    runs = defaultdict(list)
    for each in results:
        if each.settings in numbered:
            runs[experiment(each)].append(each)
    kept, lines = [], []
    for each in results:
        own = runs.get(experiment(each), [])
        if own and (each.settings in spreads or (each.settings not in numbered and _is_mean(each, own))):
            lines.append(int(each.locator.removeprefix("line ")))
        else:
            kept.append(each)
    message = f"a mean or a spread of the runs beside it is not read, but worked out from them{on_lines(lines)}"
    return kept, [Notice(message, f"line {line}") for line in lines[:1]]
