"""May these two numbers be compared?"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kg.ask import lookup
from kg.ask.engine import Engine
from kg.ask.evidence import Column, Evidence
from kg.ask.formatting import counted, gap_text
from kg.ask.linked_tables import boards_around, measure_of
from kg.ask.listing import Listing, Row, by_key
from kg.ask.noise import rounded
from kg.ask.pairs import Pairing, Side, board, ids_by_board, shared_pairs
from kg.ask.repeats import FOLD, averaged, folds_of, held_settings, is_finished, noise_between, unfinished_note
from kg.ask.results import Result, caveats, gain, margin_in_unit_of, place_order, results_by_id, results_of
from kg.ask.verdicts import COMPARABLE, NOT_COMPARABLE, UNKNOWN, Code, Verdict, verdicts_on

_TRAINING_DATA = ("training_data", "pretrain", "extra_data")


@dataclass(frozen=True, slots=True)
class SharedBaseline(Row):
    """A method that two reports both measured. How far they agree is evidence, and never changes a verdict."""

    method: str
    a: Result
    b: Result
    difference: float | None
    """`a` less `b`, in the unit of `b`. None unless both units are known, or the numbers are equal."""


@dataclass(frozen=True, slots=True)
class Comparison(Row):
    a: Result
    b: Result
    verdict: str
    """`comparable`, `not_comparable` or `unknown`."""
    reasons: tuple[str, ...]
    to_settle: tuple[str, ...]
    """For `unknown`, what would settle it."""
    warnings: tuple[str, ...]
    difference: float | None
    """`a` less `b`, in the unit of `b`, if they are comparable."""
    better: str | None
    """`a`, `b` or `tie`, if they are comparable and the direction is known."""
    margin: float | None
    """The difference that chance alone would rarely pass: at 95 percent, by `test` or for independent scores."""
    within_noise: bool | None
    """None where they are not comparable, or nothing tells."""
    shared_baselines: tuple[SharedBaseline, ...] = ()
    """For `unknown` between two reports, the methods that both measured."""
    evidence: str = Evidence.NONE.value
    """How far to trust it: `same_report`, `same_protocol`, `side_by_side`, `conflicting`, `linked` or `none`."""
    interval: tuple[float, float] | None = None
    """The difference, less and plus the margin."""
    test: str | None = None
    """Between two means over runs, what the margin is from: `paired` where their runs match, and else `welch`."""
    paired_by: tuple[str, ...] = ()
    """`seed`, `fold` or both."""


def gap_of(row: Comparison, signed: bool = False) -> str:
    gap = row.difference if signed or row.difference is None else abs(row.difference)
    return gap_text(gap, bool(row.test or row.a.repeats or row.b.repeats), signed)


def _warnings(a: Result, b: Result, verdict: Verdict, lacks_direction: bool) -> Iterator[str]:
    if a.written_by_model or b.written_by_model:
        which = "both numbers were" if a.written_by_model and b.written_by_model else "one number was"
        yield f"{which} written by a model: check the paper"
    for key in _TRAINING_DATA:
        if a.settings.get(key) != b.settings.get(key):
            own, other = (each.settings.get(key, "not recorded") for each in (a, b))
            yield f"different training data ({key}): {own} against {other}"
    stages = a.settings.get("training_stage"), b.settings.get("training_stage")
    if all(stages) and stages[0] != stages[1]:
        yield f"different stages of training: {stages[0]} against {stages[1]}"
    if verdict.outcome == COMPARABLE and lacks_direction:
        yield (
            f"that {a.direction} is better is taken from another source on this benchmark"
            if a.direction
            else "the direction is not known, so neither is called better"
        )
    if verdict.outcome == NOT_COMPARABLE and a.method_id == b.method_id and a.protocol != b.protocol:
        yield "one method under two protocols is a contrast, not a ranking: see `kg effects`"
    for side in (a, b):
        if side.named_by_model:
            yield f"chosen by a model for {side.method}: {', '.join(side.named_by_model)}"
        if side.set_by_user:
            yield f"set by the user for {side.method}: {', '.join(side.set_by_user)}"
    for side in (side for side in (a, b) if not is_finished(side)):
        yield f"the run of {side.method} did not finish"
    if a.is_reference or b.is_reference:
        yield f"{(a if a.is_reference else b).method} is a reference, not a rival"


def _noise(a: Result, b: Result, difference: float) -> tuple[float | None, bool | None]:
    """With one margin alone, a gap can be shown to be within noise, but not beyond it."""
    own = margin_in_unit_of(a, b)
    if own is not None and b.margin is not None:
        margin = rounded(math.hypot(own, b.margin))
        return margin, abs(difference) <= margin
    known = own if own is not None else b.margin
    return None, True if known is not None and abs(difference) <= known else None


def _comparison(a: Result, b: Result, verdict: Verdict) -> Comparison:
    lacks_direction = None in (a.direction, b.direction)
    a, b = verdict.directed(a), verdict.directed(b)
    warnings = tuple(_warnings(a, b, verdict, lacks_direction))
    if verdict.outcome != COMPARABLE:
        return Comparison(a, b, verdict.outcome, verdict.sentences, verdict.to_settle, warnings, None, None, None, None)
    difference, lead = gain(a, b)
    gap, by_runs = float(difference), noise_between(a, b)
    margin, within_noise = (by_runs.margin, abs(gap) <= by_runs.margin) if by_runs else _noise(a, b, gap)
    warnings += ("they were not scored on the same folds",) * (folds_of(a) != folds_of(b))
    warnings += ("the gap is within noise",) * bool(within_noise)
    if by_runs and not within_noise and FOLD in by_runs.paired_by:
        warnings += ("folds share most of their training data, so the interval is too narrow",)
    elif by_runs and not within_noise and a.repeats and b.repeats and _noise(a.repeats[0], b.repeats[0], gap)[1]:
        warnings += ("the gap is beyond the spread of the runs, but other test items could close it",)
    better = None if lead is None else "a" if lead > 0 else "b" if lead < 0 else "tie"
    ground = Evidence.SAME_PROTOCOL if verdict.reasons[0].code is Code.SAME_PROTOCOL else Evidence.SAME_REPORT
    return Comparison(
        *(a, b, COMPARABLE, verdict.sentences, (), warnings, gap, better, margin, within_noise),
        evidence=ground.value,
        interval=None if margin is None else (rounded(gap - margin), rounded(gap + margin)),
        test=("paired" if by_runs.paired_by else "welch") if by_runs else None,
        paired_by=by_runs.paired_by if by_runs else (),
    )


def _shared_baselines(first: Column, second: Column) -> Iterator[SharedBaseline]:
    """The methods that stand once in each."""
    for x, *repeats in sorted(first.by_method.values(), key=lambda own: place_order(own[0].locator)):
        others = second.by_method.get(x.method_id, ())
        if len(others) == 1 and not repeats:
            y = others[0]
            is_known = (x.unit and y.unit) or x.value == y.value
            yield SharedBaseline(x.method, x, y, float(gain(x, y)[0]) if is_known else None)


def _with_evidence(engine: Engine, rows: list[Comparison]) -> Iterator[Comparison]:
    open_rows = [row for row in rows if row.verdict == UNKNOWN and measure_of(row.a) == measure_of(row.b)]
    around = boards_around(engine, [side for row in open_rows for side in (row.a, row.b)])
    for row in rows:
        if row.verdict != UNKNOWN or measure_of(row.a) != measure_of(row.b):
            yield row
            continue
        boards = around[measure_of(row.a)]
        columns = boards.column_of(row.a), boards.column_of(row.b)
        found = tuple(_shared_baselines(*columns)) if row.a.table_id != row.b.table_id else ()
        gaps = [abs(each.difference) for each in found if each.difference]
        warning = f"the two reports score {len(gaps)} of {len(found)} shared baselines differently"
        warning += f", by up to {max(gaps, default=0):g}"
        warnings = row.warnings + (warning,) * bool(gaps)
        yield replace(row, shared_baselines=found, warnings=warnings, evidence=boards.between(row.a, row.b).value)


def _head_to_head(rows: Sequence[Comparison]) -> Iterator[str]:
    """A tally for each benchmark. They are not added up: nine columns of one table do not outweigh one of another."""
    for benchmark, own in by_key(rows, lambda row: row.a.benchmark).items():
        outcomes = Counter(row.better or row.verdict for row in own)
        said = {
            "a": "wins",
            "b": "loses",
            "tie": "ties",
            COMPARABLE: "has no direction on",
            UNKNOWN: "unknown on",
            NOT_COMPARABLE: "cannot be compared on",
        }
        parts = [f"{words} {outcomes[outcome]}" for outcome, words in said.items() if outcomes[outcome]]
        by = f", by {gap_of(own[0])}" if len(own) == 1 and own[0].better and own[0].difference else ""
        noisy = sum(bool(row.within_noise) for row in own)
        yield (
            f"{benchmark}: {own[0].a.method} {', '.join(parts)} of {len(own)}{by}"
            + f" ({noisy} within noise)" * bool(noisy)
            + "."
        )


def _wins(rows: Sequence[Comparison]) -> Iterator[str]:
    """Over several benchmarks, how many of each side's wins are beyond noise."""
    decided = [row for row in rows if row.better]
    benchmarks = {row.a.benchmark_id for row in decided}
    if len(benchmarks) < 2 or all(row.within_noise is None for row in decided):
        return
    for side, name in (("a", rows[0].a.method), ("b", rows[0].b.method)):
        if noise := Counter(row.within_noise for row in decided if row.better == side):
            rest = f", {noise[True]} within it" * bool(noise[True])
            rest += f", {noise[None]} whose noise is not known" * bool(noise[None])
            among = f"{noise.total()} of {len(decided)} comparisons on {len(benchmarks)} benchmarks"
            yield f"{name} wins {among}: {noise[False]} beyond noise{rest}."


def _not_listed(pairing: Pairing) -> Iterator[str]:
    if pairing.swept:
        yield f"Paired where their values of {' and '.join(sorted(pairing.swept))} are equal."
    if pairing.is_of_the_best:
        yield "Of two sweeps with no like values, only the best of each are paired, which favours the longer sweep."
    if pairing.unlike:
        yield f"Not listed: {counted(pairing.unlike, 'pair')} with unlike settings."
    yield from unfinished_note(pairing.unfinished)


def comparisons(engine: Engine, pairs: Sequence[tuple[Result, Result]]) -> list[Comparison]:
    verdicts = verdicts_on(engine, pairs)
    return list(_with_evidence(engine, [_comparison(a, b, verdicts[a.id, b.id]) for a, b in pairs]))


def _side(engine: Engine, text: str, iri: str | None) -> tuple[Side, Result | None]:
    """What an id or a method's name stands for, and the result itself if it was an id. A run brings its repeats."""
    if not iri:
        method = lookup.find_one(engine, "method", text).iri
        return ids_by_board(engine, [method])[method], None
    result = results_by_id(engine, [iri])[iri]
    own = board(result.benchmark, result.metric_id)
    if held_settings(result) != result.settings:
        others = results_of(engine, result=ids_by_board(engine, [result.method_id])[result.method_id][own])
        result = next((each for each in averaged(engine, others) if iri in each.run_ids), result)
    return {own: result.run_ids or [iri]}, result


def compare(engine: Engine, a: str, b: str) -> Listing[Comparison]:
    ids = list(lookup.result_ids(engine, (a, b)))
    (first, a_result), (second, b_result) = (_side(engine, text, iri) for text, iri in zip((a, b), ids, strict=True))
    if a_result and b_result and a_result.id == b_result.id:  # Two runs of one experiment.
        runs = results_by_id(engine, filter(None, ids))
        a_result, b_result = (runs[iri] for iri in ids if iri)
    pairing = (
        Pairing([(a_result, b_result)]) if a_result and b_result else next(shared_pairs(engine, [(first, second)]))
    )
    pairs, order = pairing.pairs, (COMPARABLE, UNKNOWN, NOT_COMPARABLE)
    rows = sorted(comparisons(engine, pairs), key=lambda row: (row.a.benchmark, row.a.metric, order.index(row.verdict)))
    notes = [] if (a_result and b_result) or not rows else [*_head_to_head(rows), *_wins(rows)]
    notes += _not_listed(pairing)
    if pairs and pairs[0][0].method_id != pairs[0][1].method_id and not (a_result and b_result):
        for side, other, result in zip((first, second), (second, first), pairs[0], strict=True):
            if alone := sum(len(own) for key, own in side.items() if key not in other):
                notes.append(f"{result.method} has {alone} more, on which the other has no result.")
    notes += caveats(engine, list({result.id: result for pair in pairs for result in pair}.values()))
    if not rows and not pairing.unfinished:
        notes.append(f"{a} and {b} share no benchmark and metric, so nothing can be compared.")
    return Listing(rows, notes)
