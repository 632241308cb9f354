"""`bad_aggregate` and `partial_average`: a mean or a sum that its parts do not give, or that lacks some."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import reduce

from kg.ask.formatting import counted
from kg.audit.arithmetic.candidates import NAMED, Candidates
from kg.audit.arithmetic.faults import Fault, flags, like
from kg.audit.arithmetic.formulas import Operation, Outcome, Trial
from kg.audit.arithmetic.sheets import Figure, Sheet
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag, some
from kg.audit.word_lists import is_only, says

_PARTS_NAMED = 4
_MOST_NAMED = 8
_SURE = math.log(1000)
_TELLING = math.log(7)
_FAR = 3
_LEAST_ROUGH = 5
_LONE = 4
_ROUGH = 0.02
_MOST_RIVALS = 200
# A number that is further off than this share may well be something else than its label suggests.
_WILD = 0.2


def _names(outcome: Outcome, parts: Sequence[int]) -> str:
    """Without the headings that they share with their summary."""
    series = [outcome.sheet.series[at] for at in parts]
    shared = set(outcome.sheet.series[outcome.target].labels).intersection(*(each.labels for each in series))
    names = [reduce(lambda name, label: name.replace(label, "", 1), shared, each.name) for each in series]
    names = [" ".join(name.split()) or each.name for name, each in zip(names, series, strict=True)]
    if len(names) <= _PARTS_NAMED:
        return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    kind = "rows" if outcome.sheet.is_turned else "columns"
    is_run = outcome.sheet.is_printed and parts[-1] - parts[0] < len(parts)
    return f"the {len(names)} {kind} " + (
        f"from {names[0]} to {names[-1]}" if is_run else some(names, most=_MOST_NAMED)
    )


def _cell(outcome: Outcome, trial: Trial) -> str:
    return f"{outcome.sheet.across[trial.at].name} has {outcome.sheet.series[outcome.target].name} {trial.total.text}"


def _is_proven(outcome: Outcome, trial: Trial) -> bool:
    """A mean of F1 over runs or classes may lie below the harmonic mean, but never above it."""
    operation, sheet = outcome.formula.operation, outcome.sheet
    may_be_macro = operation is Operation.HARMONIC and trial.total.value < trial.right
    is_rule = outcome.holds and len(outcome.fits) >= max(2, len(outcome.trials) * 2 / 3) and outcome.evidence >= _SURE
    is_qualified = operation is Operation.MEAN and says("weighted", sheet.caption)
    return (
        is_rule and trial.miss > _FAR and not (may_be_macro or is_qualified or trial.is_small or outcome.need.is_guess)
    )


def _wrong(outcome: Outcome, trial: Trial) -> Fault:
    operation = outcome.formula.operation
    right = like(trial.right, trial.total, finer=operation is not Operation.SUM)
    values = f" ({', '.join(each.text for each in trial.parts)})" * (len(trial.parts) <= _PARTS_NAMED)
    gaps = operation is Operation.MEAN and len(outcome.formula.parts) > len(trial.parts)
    is_zero = gaps and trial.right != outcome.formula.of([each.value for each in trial.parts])
    values += f", with a missing value {'as 0' if is_zero else 'left out'}," * bool(gaps)
    others = counted(len(outcome.fits), f"other {'column' if outcome.sheet.is_turned else 'row'}")
    support = "If it is worked out otherwise, say so in the caption."
    if outcome.holds:
        support = f"That formula holds on {others}."
    return Fault(
        trial.total,
        trial.parts,
        f"{_cell(outcome, trial)}, but the {operation} of {_names(outcome, outcome.formula.parts)}{values} is {right}.",
        support,
        f"{_cell(outcome, trial)} for {right}",
        _is_proven(outcome, trial),
        abs(trial.right - trial.total.value) * (len(trial.parts) if operation is Operation.MEAN else 1),
    )


def _is_explained(outcome: Outcome, trial: Trial) -> bool:
    """Splits may share their classes or speakers, and a mean of F1 lies below the harmonic mean."""
    operation, crossing = outcome.formula.operation, outcome.sheet.across[trial.at]
    overlaps = operation is Operation.SUM and (trial.share_missed > _WILD or says("shared by parts", crossing.name))
    is_summary = says("summary", outcome.sheet.series[outcome.target].name)
    is_averaged = operation is Operation.HARMONIC and (is_summary or trial.total.has_spread or trial.is_small)
    return trial.total.value < trial.right and (overlaps or is_averaged)


def _rival(outcome: Outcome, trial: Trial, whole: Sequence[Trial]) -> Trial | None:
    """One with all parts, unless the row is in a group of its own, as for a data set that has fewer classes."""
    across = outcome.sheet.across
    own = across[trial.at]

    def groups(at: int) -> set[tuple[int, object]]:
        return {(-1, across[at].section), *((level, label) for level, label in enumerate(across[at].labels) if label)}

    neighbours = [each for each in outcome.with_gaps if abs(each.at - trial.at) == 1]
    shared = {group for each in neighbours if len(each.parts) == len(trial.parts) for group in groups(each.at)}
    apart = (shared & groups(trial.at)).difference(*(groups(each.at) for each in whole))
    is_another_table = any(level >= 0 for level, _ in apart) or (apart and own.labels[0])
    return None if is_another_table else min(whole, key=lambda each: abs(each.at - trial.at))


def _partial(outcome: Outcome) -> Iterator[Fault]:
    sheet, parts = outcome.sheet, outcome.formula.parts
    whole = [each for each in outcome.fits if len(each.parts) == len(parts)][:_MOST_RIVALS]
    whole = [each for each in whole if not is_only("summary", sheet.across[each.at].name)]
    if not whole or says("partial average", sheet.caption):
        return
    for trial in outcome.with_gaps[:_MOST_RIVALS]:
        counts = re.findall(rf"\b{len(trial.parts)}[ -](\w+(?: \w+)?)", sheet.caption)
        is_told = trial.total.is_marked or sheet.across[trial.at].holds_gains or says("parts", " ".join(counts))
        gaps = [at for at in parts if at not in sheet.across[trial.at].figures]
        # A table of transfers has no score from a domain to itself.
        is_told |= any(set(sheet.series[at].labels) & set(sheet.across[trial.at].labels) - {""} for at in gaps)
        is_mean = trial.miss <= 1 and trial.total.value and (trial.parts[1:] or len(parts) <= _PARTS_NAMED)
        if is_mean and not is_told and (rival := _rival(outcome, trial, whole)):
            missing = _names(outcome, gaps)
            share = f"{len(trial.parts)} of {len(parts)}"
            yield Fault(
                trial.total,
                trial.parts,
                f"{_cell(outcome, trial)}, the mean of only {share} parts: it lacks {missing}.",
                f"It cannot be compared with the mean of all, as {sheet.across[rival.at].name} has it.",
                f"{_cell(outcome, trial)} from {share}",
            )


def _lone_miss(named: Sequence[Outcome]) -> Outcome | None:
    """Hidden weights or a mean over runs keep every row a little off. One that is many times as far off is suspect."""
    rough = (each for each in named if len(each.trials) >= _LEAST_ROUGH and each.formula.operation is not Operation.SUM)
    closest = min(rough, key=lambda each: each.trials[len(each.trials) // 2].share_missed, default=None)
    if not closest:
        return None
    *_, second, worst = closest.trials
    shares = [each.share_missed for each in closest.trials[:-1]]
    stands_out = worst.miss > _LONE * max(1, second.miss) and worst.share_missed > _LONE * max(shares)
    return closest if stands_out and max(shares) < _ROUGH < worst.share_missed * 2 and not worst.is_slight else None


def _taken_at_its_word(candidates: Candidates, named: Sequence[Outcome], target: int) -> Outcome | None:
    """A lone "Avg" or "Total", which no other row can bear out. Where two miss, it means something else."""
    sheet = candidates.sheet
    if not sheet.is_printed or len(sheet.series[target].figures) > 1 or says("weighted", sheet.caption):
        return None
    if any(trial.is_slight for each in named for trial in each.trials):
        return None

    def is_meant(outcome: Outcome) -> bool:
        operation, parts = outcome.formula.operation, outcome.formula.parts
        # The mean over thresholds from 0.5 to 0.95 is printed beside a few of them.
        are_steps = all(re.search(r"\.[0-9]+$", sheet.series[at].name) for at in parts)
        role = "sum" if operation is Operation.SUM else "plain mean"
        is_called = candidates.says(role, target) and candidates.is_only_a_summary(target)
        return is_called and target == parts[-1] + 1 and not are_steps

    meant = [each for each in named if each.trials and each.trials[0].share_missed < _WILD and is_meant(each)]
    return min(meant, key=lambda each: each.trials[0].miss, default=None)


def _impossible(outcome: Outcome) -> list[Trial]:
    """No mean over runs or classes lifts an F1 above the harmonic mean."""
    trials = outcome.trials if outcome.formula.operation is Operation.HARMONIC else ()
    return [
        each
        for each in trials
        if each.total.value > each.right and _ROUGH <= each.share_missed < 1 / 2 and not each.is_slight
    ]


def _widest(outcome: Outcome, holding: Sequence[Outcome]) -> Outcome:
    """A formula that merely skips the columns with gaps yields to the whole one."""
    wider = (
        each
        for each in holding
        if each.need == NAMED and set(each.formula.parts) > set(outcome.formula.parts) and each.reach >= outcome.reach
    )
    return next((each for each in wider if each.formula.operation is outcome.formula.operation), outcome)


def _in_sheet(sheet: Sheet, explained: set[Figure], coverage: Coverage) -> Iterator[tuple[Outcome, Sequence[Trial]]]:
    """Each formula that the sheet follows, with its faults. A number that any of them gives is `explained`."""
    candidates = Candidates(sheet)
    for target, series in enumerate(sheet.series):
        tried = [Outcome(sheet, target, formula, need) for formula, need in candidates.of(target).items()]
        named = [each for each in tried if each.need == NAMED]
        holding = sorted(
            (each for each in tried if each.holds), key=lambda each: each.evidence - each.roughness - each.need.evidence
        )
        # A row of totals may sum its counts and average its scores.
        best = {each.formula.operation is Operation.SUM: each for each in holding}
        best = {kind: _widest(each, holding) for kind, each in best.items()}
        explained.update(trial.total for each in (*best.values(), *named) for trial in each.fits)
        weighted = (each for each in tried if each.formula.operation is Operation.WEIGHTED and not each.need.is_guess)
        explained.update(trial.total for each in weighted for trial in each.fits if trial.evidence > _TELLING)
        if best:
            yield from ((each, each.faults) for each in best.values())
        elif taken := _taken_at_its_word(candidates, named, target) or _lone_miss(named):
            yield taken, taken.trials[-1:]
        elif above := next(filter(_impossible, named), None):
            yield above, _impossible(above)
        elif any(each.trials and len(each.fits) < len(each.trials) for each in named) and candidates.is_called(
            "plain mean", target
        ):
            place = next(iter(series.figures.values())).place
            coverage.skipped("average", "no plain mean of the table's numbers gives it", place)


def wrong_totals(sheet: Sheet, coverage: Coverage) -> Iterator[Flag]:
    explained = set[Figure]()
    found = [each for side in (sheet, sheet.turned()) for each in _in_sheet(side, explained, coverage)]
    for outcome, _ in found:
        coverage.checked("sum" if outcome.formula.operation is Operation.SUM else "average", len(outcome.trials))
    wrong = [
        _wrong(outcome, trial)
        for outcome, faults in found
        for trial in sorted(faults, key=lambda each: each.at)
        if trial.total not in explained and not _is_explained(outcome, trial)
    ]
    yield from flags("bad_aggregate", wrong)
    yield from flags("partial_average", [each for outcome, _ in found for each in _partial(outcome)])
