"""Runs that differ only in an incidental setting, such as the seed, as one row with their mean."""

import statistics
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Context, Decimal
from typing import NamedTuple

from kg.ask.engine import Engine
from kg.ask.formatting import first_few
from kg.ask.listing import grouped
from kg.ask.noise import deviation, margin_of_gaps, margin_of_mean, rounded, welch_margin
from kg.ask.results import Result, converted, gain, in_unit_of, number_of, scale_of
from kg.ask.verdicts import comparable_groups
from kg.names import setting
from kg.names.registry import words_of
from kg.names.spelling import words
from kg.records import SettingKind

_SEED = "seed"
FOLD = "fold"
_MOST_BETWEEN_RUNS = 10
_MOST_DIGITS = 10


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
    """Under one seed, a count of runs is that of its episodes or the like."""
    is_single = result.runs in (None, 1) or result.settings.get(_SEED, "").isdecimal()
    return bool(_incidentals(result)) and is_single and is_finished(result)


def _draws(result: Result) -> tuple[tuple[str, str], ...]:
    """The seeds and the fold that a run may share with a run of another method. A run's number is none."""
    found = [(_SEED, result.settings[_SEED])] if _SEED in result.settings else []
    # What was declared incidental stands in `run`, as in "fold: 2; node: a".
    for name, _, value in (part.partition(": ") for part in result.settings.get("run", "").split("; ")):
        roles = (role for role in (FOLD, _SEED) if not words_of(f"{role} word", "column_words").isdisjoint(words(name)))
        if value and value.casefold() not in words_of("no run") and (role := next(roles, None)):
            found.append((role, value))
    return tuple(found)


def _experiment(result: Result) -> Hashable:
    """A run on all the data is no further fold."""
    measure = result.benchmark_id, result.metric_id, result.split
    return result.method_id, measure, tuple(held_settings(result).items()), bool(folds_of(result)), result.runs or 1


def folds_of(result: Result) -> set[str]:
    return {value for run in result.repeats or (result,) for role, value in _draws(run) if role == FOLD}


def _mean(listed: Sequence[Result]) -> Result:
    """It has the id and the place of its first run. A run that is listed twice counts once."""
    first = scale_of(listed)
    same = grouped(listed, lambda each: (_draws(each) or _incidentals(each), in_unit_of(each, first)))
    runs = [own[0] for own in same]
    if not runs[1:]:
        return replace(first, run_ids=tuple(each.id for each in listed))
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


def _are_one_file_each(runs: Sequence[Result]) -> bool:
    """As one lab saves them. Two labs would name a paper, use the same seeds, or perhaps another scale."""
    sizes = [abs(each.value) for each in runs]
    is_one_scale = all(each.unit for each in runs) or max(sizes) <= _MOST_BETWEEN_RUNS * min(sizes)
    return (
        is_one_scale
        and len({each.unit for each in runs}) == 1
        and len(set(map(_incidentals, runs))) == len(runs)
        and not any(each.paper_id or each.mixed_scales or each.run_by == "quoted" for each in runs)
    )


def _repeats(engine: Engine, results: Sequence[Result]) -> Iterator[Result]:
    experiments = [own for own in grouped(filter(_is_one_run, results), _experiment) if own[1:]]
    groups = comparable_groups(engine, [each for own in experiments for each in own]) if experiments else []
    group_of = {each.id: at for at, group in enumerate(groups) for each in group.members}
    for own in experiments:
        parts = grouped(own, lambda each: group_of[each.id])
        if parts[1:] and _are_one_file_each(own):
            mean, sources = _mean(own), first_few(list(dict.fromkeys(each.source for each in own)))
            doubt = f"Its runs are from {sources}, which record too little to show that they measured alike."
            yield replace(mean, doubts=(*mean.doubts, doubt))
        else:
            yield from (_mean(runs) for runs in parts if len(set(map(_incidentals, runs))) > 1)


def averaged(engine: Engine, results: Sequence[Result]) -> list[Result]:
    """In their order."""
    standing_for = {iri: mean for mean in _repeats(engine, results) for iri in mean.run_ids}
    return list({(own := standing_for.get(each.id, each)).id: own for each in results}.values())


def beside_their_mean(results: Sequence[Result]) -> set[str]:
    """The ids of rows, such as a best seed or one without a number, whose table also has a mean over such runs."""

    def setup(result: Result) -> Hashable:
        return result.table_id, *(item for item in held_settings(result).items() if item[0] not in (_SEED, "run"))

    means = {setup(each) for each in results if each.repeats}
    return {each.id for each in results if means and not each.runs and setup(each) in means}


def finished_and_averaged(engine: Engine, results: Iterable[Result]) -> list[Result]:
    """What an answer may recommend or draw a conclusion from."""
    return averaged(engine, list(filter(is_finished, results)))


class GapNoise(NamedTuple):
    margin: float
    """Half the width of the 95 percent interval of the gap between two means."""
    paired_by: tuple[str, ...] = ()


def _by_draws(result: Result, roles: Sequence[str]) -> dict[Hashable, Result]:
    """Empty unless each run has a seed or a fold of its own."""
    found: dict[Hashable, Result] = {
        tuple(draw for draw in _draws(each) if draw[0] in roles): each for each in result.repeats
    }
    return found if len(found) == len(result.repeats) and () not in found else {}


def _rounding(result: Result, scale: Result) -> float:
    """Half the last digit of its runs. A file may drop a last zero, or show a float's error as digits."""
    numbers = (Context(_MOST_DIGITS).plus(number_of(each)) for each in result.repeats)
    last = min(0, *(int(each.as_tuple().exponent) for each in numbers))
    return float(converted(Decimal(1).scaleb(last), result, scale)) / 2


def noise_between(a: Result, b: Result) -> GapNoise | None:
    """In the unit of `b`, by Student's t where both have the same folds or seeds, and else by Welch's."""
    own, other = (deviation(each.sd, each.stderr, each.runs) if (each.runs or 0) > 1 else None for each in (a, b))
    if own is None or other is None or not (own or other):
        return None
    for roles in ((FOLD,), (_SEED,), (_SEED, FOLD)):
        first, second = _by_draws(a, roles), _by_draws(b, roles)
        if first and first.keys() == second.keys():
            gaps = [float(in_unit_of(first[draws], b) - in_unit_of(second[draws], b)) for draws in first]
            return GapNoise(rounded(margin_of_gaps(gaps, _rounding(a, b) + _rounding(b, b))), roles)
    own = float(converted(Decimal(repr(own)), a, b))
    return GapNoise(rounded(welch_margin(own, a.runs or 0, other, b.runs or 0)))


def are_within_noise(a: Result, b: Result) -> bool | None:
    """None unless both are means over runs, on scales that are known to match."""
    noise = noise_between(a, b) if (a.unit and b.unit) or a.table_id == b.table_id else None
    return None if noise is None else abs(gain(a, b)[0]) <= noise.margin
