"""Runs that differ only in an incidental setting, such as the seed, as one row with their mean."""

import statistics
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from kg.ask.engine import Engine
from kg.ask.formatting import first_few
from kg.ask.listing import by_key, grouped
from kg.ask.noise import margin_of_gaps, margin_of_mean, rounded, welch_margin
from kg.ask.results import Result, converted, gain, in_unit_of, scale_of
from kg.ask.verdicts import comparable_groups
from kg.names import setting
from kg.records import SettingKind

_SEED = "seed"


def is_incidental(key: str, value: str) -> bool:
    known = setting(key, value)
    return known is not None and known.kind is SettingKind.INCIDENTAL


def held_settings(result: Result) -> dict[str, str]:
    """Those that its repeats share."""
    return {key: value for key, value in result.settings.items() if not is_incidental(key, value)}


def is_finished(result: Result) -> bool:
    return "run_state" not in result.settings


def unfinished_note(results: Iterable[Result]) -> list[str]:
    left = [f"{each.method} ({each.settings['run_state']})" for each in results if not is_finished(each)]
    return [f"Left out, since their runs did not finish: {first_few(list(dict.fromkeys(left)))}."] * bool(left)


def _incidentals(result: Result) -> tuple[tuple[str, str], ...]:
    return tuple(item for item in result.settings.items() if is_incidental(*item))


def _is_one_run(result: Result) -> bool:
    return bool(_incidentals(result)) and result.runs is None and result.sd is None and is_finished(result)


def _experiment(result: Result) -> Hashable:
    return result.method_id, result.benchmark_id, result.metric_id, result.split, tuple(held_settings(result).items())


def _mean(listed: Sequence[Result]) -> Result:
    """It has the id and the place of its first run. A run that is listed twice counts once."""
    first = scale_of(listed)
    same = grouped(listed, lambda each: (each.settings.get(_SEED) or _incidentals(each), in_unit_of(each, first)))
    runs = [own[0] for own in same]
    if not runs[1:]:
        return first
    values = [in_unit_of(each, first) for each in runs]
    sd = float(statistics.stdev(values))
    # Runs that agree to the last digit show only that the seed does nothing.
    margin = rounded(margin_of_mean(sd, len(runs))) or first.margin
    return replace(
        first,
        value=float(statistics.mean(values)),
        sd=sd,
        runs=len(runs),
        run_ids=tuple(each.id for each in listed),
        repeats=tuple(runs),
        settings={key: own for key, own in first.settings.items() if all(e.settings.get(key) == own for e in runs)},
        written=replace(first.written, value="; ".join(each.written.value for each in runs)),
        stderr=None,
        margin=margin,
        margin_basis=f"the spread of its {len(runs)} runs" if sd else first.margin_basis,
        is_bold=False,
        origin_id=None,
        origin_source=None,
        written_by_model=any(each.written_by_model for each in runs),
        **{name: _of_all(runs, name) for name in ("doubts", "set_by_user", "user_notes", "named_by_model")},  # type: ignore[arg-type]
    )


def _of_all(runs: Sequence[Result], field: str) -> tuple[str, ...]:
    return tuple(sorted({text for each in runs for text in getattr(each, field)}))


def averaged(engine: Engine, results: Sequence[Result]) -> list[Result]:
    """In their order. Only runs that may be compared are averaged: two labs' seeds are no repeats."""
    repeated = [each for own in grouped(filter(_is_one_run, results), _experiment) if own[1:] for each in own]
    standing_for: dict[str, Result] = {}
    place = {each.id: at for at, each in enumerate(results)} if repeated else {}
    for group in comparable_groups(engine, repeated) if repeated else ():
        for runs in grouped(sorted(group.members, key=lambda each: place[each.id]), _experiment):
            if len(set(map(_incidentals, runs))) > 1:
                standing_for |= dict.fromkeys((each.id for each in runs), _mean(runs))
    return list({(own := standing_for.get(each.id, each)).id: own for each in results}.values())


class GapNoise(NamedTuple):
    margin: float
    """Half the width of the 95 percent interval of the gap between two means."""
    is_paired: bool


def _by_seed(result: Result) -> dict[str, Result]:
    """Empty unless each run has a seed of its own."""
    found = by_key(result.repeats, lambda each: each.settings.get(_SEED, ""))
    return (
        {seed: own[0] for seed, own in found.items()} if len(found) == len(result.repeats) and "" not in found else {}
    )


def noise_between(a: Result, b: Result) -> GapNoise | None:
    """In the unit of `b`, by Student's t where both have the same seeds, and else by Welch's."""
    if a.sd is None or b.sd is None or not (a.sd or b.sd) or min(a.runs or 0, b.runs or 0) < 2:
        return None
    first, second = _by_seed(a), _by_seed(b)
    if first and first.keys() == second.keys():
        gaps = [float(in_unit_of(first[seed], b) - in_unit_of(second[seed], b)) for seed in first]
        return GapNoise(rounded(margin_of_gaps(gaps)), True)
    own = float(converted(Decimal(repr(a.sd)), a, b))
    return GapNoise(rounded(welch_margin(own, a.runs or 0, b.sd, b.runs or 0)), False)


def are_within_noise(a: Result, b: Result) -> bool | None:
    """None unless both are means over runs, on scales that are known to match."""
    noise = noise_between(a, b) if (a.unit and b.unit) or a.table_id == b.table_id else None
    return None if noise is None else abs(gain(a, b)[0]) <= noise.margin
