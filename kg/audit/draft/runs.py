"""`not_from_runs`, `best_run` and `wrong_deviation`: a number in a table against the author's stored runs."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from kg.ask.listing import grouped
from kg.ask.noise import Z_95, deviation, margin_of_mean
from kg.ask.results import Result, place_of, printed
from kg.audit.coverage import Coverage
from kg.audit.draft.matching import Link
from kg.audit.draft.matching.likeness import Fit
from kg.audit.draft.matching.values import SLIP, as_in, distance, factor_onto, is_near, is_telling, shows, slack
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, flag, measure, some
from kg.audit.numbers import agree, rounding
from kg.audit.word_lists import says
from kg.extract.tables.spreads import spreads_in
from kg.names import method_name
from kg.records import RunBy

_HAIR = 0.02
_TOLD = 3
_BEST_RUN = re.compile(r"(?i)\bbest (?:(?:\w+ )?(?:of|over|across|among|from) (?:\w+ ){0,3})?(?:run|seed|trial)s?\b")
_SPREAD = re.compile(r"(?:±|\+/?-|\() ?([0-9]*\.?[0-9]+)")


@dataclass(frozen=True, slots=True)
class _Fault:
    code: str
    message: str
    link: Link
    is_proven: bool


def _is_meant(link: Link, stored: StoredResults) -> bool:
    cell, table, runs = link.at.cell, link.at.table, link.stored
    # A baseline's single number, or its stated mean, may as well be a quotation.
    is_repeated = bool(runs.repeats) or (link.agrees and (runs.runs or 0) > 1)
    if not stored.is_run(runs) or not (is_repeated or table.is_own(cell) or method_name(cell.method).is_local):
        return False
    if link.is_sure or link.agrees:
        return True
    if is_telling(cell) and any(agree(cell, each) for each in runs.repeats) and not link.measure.unlike:
        return link.method > Fit.OWN or link.measure.is_named or table.is_own(cell)
    unmatched = (at.cell for at in stored.matches.row_of(link.at) if not stored.matches.possible(at.cell))
    if any(is_telling(each) and shows(each, runs) for each in unmatched):
        return False  # It stands under a heading that was misread.
    is_stand_in = method_name(cell.method).is_local and table.is_own(cell)
    is_known = method_name(runs.method).is_local or stored.matches.likeness.is_introduced(runs.method)
    is_named = link.measure.is_named and link.is_clear
    if link.method >= Fit.WITHOUT_DETAIL or link.in_row or (is_stand_in and is_known):
        is_a_slip = link.measure.is_named and distance(cell, runs) < SLIP
        return is_near(cell, runs) or ((is_named or is_a_slip) and table.is_own(cell))
    is_likely = link.method > Fit.OWN or (is_stand_in and is_named)
    return is_likely and table.is_own(cell) and bool(runs.repeats) and is_near(cell, runs)


def runs_of(cell: Result, stored: StoredResults) -> Link | None:
    """The runs that the cell stands for. A mean is preferred to a run that is stored beside it."""
    found = [each for each in stored.matches.meant(cell) if _is_meant(each, stored)]
    return next((each for each in found if each.stored.repeats), found[0] if found else None)


def _has(link: Link, spread: str = "") -> str:
    cell = link.at.cell
    return f"{cell.written.method or cell.method} has {printed(cell)}{spread} for {measure(link.stored)}"


def _run_name(run: Result) -> str:
    return f"seed {run.settings['seed']} ({place_of(run)})" if "seed" in run.settings else place_of(run)


def _is_called_a_mean(link: Link) -> bool:
    cell = link.at.cell
    return bool(cell.runs or cell.sd or cell.stderr) or says("mean of runs", link.at.table.caption)


def _is_another_summary(link: Link, stored: StoredResults, draft: Draft) -> bool:
    """A median that is called one, a mean over all the stored settings, or a mean that was cut off and not rounded."""
    cell, runs = link.at.cell, link.stored
    factor, allowed = factor_onto(runs, cell), slack(cell, runs)
    values = [each.value * factor for each in runs.repeats or [runs]]
    if abs(median(values) - cell.value) <= allowed and says("median", f"{link.at.table.caption} {draft.cast.prose}"):
        return True
    pooled = [run for each in stored.matches.meant(cell) for run in each.stored.repeats or [each.stored]]
    is_pooled = abs(fmean(each.value * factor_onto(each, cell) for each in pooled) - cell.value) <= allowed
    is_cut = 0 <= fmean(values) - cell.value < 2 * rounding(cell)
    return is_pooled or is_cut


def _wrong_value(link: Link, stored: StoredResults, draft: Draft) -> _Fault | None:
    cell, runs = link.at.cell, link.stored
    if _is_another_summary(link, stored, draft) or (cell.run_by == RunBy.QUOTED and not link.in_row):
        return None
    right = as_in(cell, runs.value * factor_onto(runs, cell))
    if not runs.repeats:
        told = f"{_has(link)}, but your run has {right} ({place_of(runs)})."
        return _Fault("not_from_runs", told, link, is_proven=False)
    mean = f"The mean of the {runs.runs} runs is {right}"
    is_proven = link.is_sure and link.at.table.is_own(cell) and cell.runs in (None, runs.runs)
    same = next((each for each in runs.repeats if agree(cell, each)), None)
    if not same:
        values = some(printed(each) for each in runs.repeats)
        told = f"{_has(link)}, which is no run's number. {mean} ({values}; {place_of(runs)})."
        return _Fault("not_from_runs", told, link, is_proven)
    values_in_order, direction = sorted(each.value for each in runs.repeats), cell.direction or runs.direction
    if same.value != (values_in_order[0] if direction == "lower" else values_in_order[-1]):
        told = f"{_has(link)}, which is only the run at {_run_name(same)}. {mean}."
        return _Fault("not_from_runs", told, link, is_proven) if _is_called_a_mean(link) else None
    labels = f"{link.at.table.caption} {cell.written.method} {cell.note or ''} {' '.join(cell.settings.values())}"
    if says("best of runs", labels) or (not _is_called_a_mean(link) and _BEST_RUN.search(draft.cast.prose)):
        return None
    told = f"{_has(link)}, which is the {'best' if direction else 'highest'} run, {_run_name(same)}. {mean}."
    return _Fault("best_run", told, link, is_proven and _is_called_a_mean(link))


def _wrong_deviation(link: Link, spread: str, draft: Draft) -> _Fault | None:
    cell, runs = link.at.cell, link.stored
    count, factor = runs.runs or 0, factor_onto(runs, cell)
    sd = (deviation(runs.sd, runs.stderr, count) or 0) * factor
    error, population = sd / math.sqrt(count), sd * math.sqrt(1 - 1 / count)
    own = 0.5 * 10.0 ** -len(spread.partition(".")[2])

    def is_printed(value: float) -> bool:
        of_runs = (slack(cell, runs) - rounding(cell)) * value / sd
        return abs(float(spread) - value) <= own + max(of_runs, value * _HAIR)

    kinds = spreads_in(link.at.table.caption) or spreads_in(draft.cast.prose if cell.sd else "")
    kind = next(iter(kinds)) if len(kinds) == 1 else None
    width = float(kind.width) if kind else 1
    is_stated = True
    if cell.sd is not None or (kind and kind.is_deviation):
        name, right, allowed = "standard deviation", sd * width, [sd * width]
    elif kind and kind.is_interval:
        name, right, allowed = "interval", error * width, [error * width, margin_of_mean(sd, count)]
    elif kind and says("standard error", link.at.table.caption):
        name, right, allowed = "standard error", error * width, [error * width, population / math.sqrt(count) * width]
    else:
        name, right, is_stated = "standard deviation", sd, False
        allowed = [sd, population, error, error * Z_95, margin_of_mean(sd, count)]
    if any(map(is_printed, allowed)):
        return None
    others = {"population deviation": population, "standard error": error, "standard deviation": sd}
    found = next((other for other, value in others.items() if is_printed(value)), None)
    shown = f"{right:.{max(len(spread.partition('.')[2]), 1)}f}"
    told = (
        f"{_has(link, f' ± {spread}')}, but the {name} of the {count} runs is {shown} ({place_of(runs)})."
        f"{f' {spread} is their {found}.' * bool(found)}"
    )
    is_proven = link.is_sure and is_stated and found != "population deviation" and cell.runs in (None, count)
    return _Fault("wrong_deviation", told, link, is_proven)


def _printed_spread(link: Link) -> str | None:
    cell = link.at.cell
    found = _SPREAD.search(cell.written.value) if cell.sd is not None or cell.stderr is not None else None
    return found[1] if found else link.at.spread_below or (f"{cell.sd:g}" if cell.sd else None)


def _faults(table: DraftTable, stored: StoredResults, draft: Draft, coverage: Coverage) -> Iterator[_Fault | None]:
    for cell in table.results:
        if not (link := runs_of(cell, stored)):
            continue
        runs = link.stored
        if not shows(cell, runs) and (cell.runs or 1) > 1 and not runs.runs and "seed" in runs.settings:
            coverage.skipped("mean", "the store has only one of the runs", place_of(cell))
            continue
        coverage.checked("own number")
        if not link.agrees:
            yield _wrong_value(link, stored, draft)
        elif spread := _printed_spread(link):
            if (runs.runs or 0) > 1 and (runs.sd or runs.stderr):
                coverage.checked("deviation")
                yield _wrong_deviation(link, spread, draft)
            else:
                coverage.skipped("deviation", "the store gives no spread of its runs", place_of(cell))


def _flag(faults: Sequence[_Fault]) -> Flag:
    faults = sorted(faults, key=lambda each: not each.is_proven)
    more = f" {len(faults) - _TOLD} more in this table are like these." * (len(faults) > _TOLD)
    about = [*(each.link.at.cell for each in faults), *(each.link.stored for each in faults)]
    message = " ".join(each.message for each in faults[:_TOLD]) + more
    return flag(faults[0].code, message, about, is_proven=faults[0].is_proven)


def numbers_against_runs(draft: Draft, stored: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    for table in draft.tables:
        faults = filter(None, _faults(table, stored, draft, coverage))
        yield from map(_flag, grouped(faults, lambda each: each.code))
    own = [cell for table in draft.tables for cell in table.results if table.is_own(cell)]
    has_none = stored.has_store and not any(runs_of(cell, stored) for cell in own)
    for cell in own:
        if has_none:
            coverage.skipped("own number", "the store has no runs of yours that fit", place_of(cell))
        elif not runs_of(cell, stored) and any(each.stored.repeats for each in stored.matches.meant(cell)):
            coverage.skipped("own number", "stored runs differ, but may be of something else", place_of(cell))
