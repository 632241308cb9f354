"""Which formula each summary of a table follows, and where it does not."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.audit.arithmetic.candidates import NAMED, Candidates
from kg.audit.arithmetic.formulas import WILD, Operation, Outcome, Trial
from kg.audit.coverage import Coverage
from kg.audit.printed import Entry, Sheet
from kg.audit.word_lists import says
from kg.extract.tables.words import sample

_TELLING = math.log(7)
_SAMPLE = 20
# Rows that are all within this share of a formula follow it roughly. A lone miss is this many times further off.
ROUGH, _LONE = 0.02, 4
_LEAST_ROUGH, _LEAST_CLOSE = 5, 3


def _tried(candidates: Candidates, target: int) -> list[Outcome]:
    """In a long table, a formula must first come close on some rows of a sample."""
    sheet = candidates.sheet
    found = [Outcome(sheet, target, formula, need) for formula, need in candidates.of(target).items()]
    rows = list(sheet.series[target].entries)
    if len(rows) <= 2 * _SAMPLE:
        return found
    some = sample(rows, _SAMPLE)
    return [each for each in found if any(trial.is_slight for trial in replace(each, rows=some).trials)]


def _lone_miss(named: Sequence[Outcome]) -> Outcome | None:
    """Hidden weights or a mean over runs keep every row a little off. One that is many times as far off is suspect."""

    def is_close(outcome: Outcome) -> bool:
        is_mean = outcome.formula.operation is Operation.MEAN and len(outcome.trials) >= _LEAST_CLOSE
        return is_mean and all(each.is_slight and each.evidence > _TELLING for each in outcome.trials[:-1])

    rough = (each for each in named if len(each.trials) >= _LEAST_ROUGH or is_close(each))
    rough = (each for each in rough if each.formula.operation is not Operation.SUM)
    closest = min(rough, key=lambda each: each.trials[len(each.trials) // 2].share_missed, default=None)
    if not closest:
        return None
    *_, second, worst = closest.trials
    shares = [each.share_missed for each in closest.trials[:-1]]
    stands_out = worst.miss > _LONE * max(1, second.miss) and worst.share_missed > _LONE * max(shares)
    is_far = not worst.is_small if is_close(closest) else max(shares) < ROUGH < worst.share_missed * 2
    return closest if stands_out and is_far and not worst.is_slight else None


def _taken_at_its_word(candidates: Candidates, named: Sequence[Outcome], target: int) -> Outcome | None:
    """A lone mean or sum, which no other row can bear out. Where two miss, the label means something else."""
    sheet = candidates.sheet

    def is_meant(outcome: Outcome) -> bool:
        parts, trial = outcome.formula.parts, outcome.trials[0]
        if len(outcome.trials) > 1 or target != parts[-1] + 1 or trial.share_missed > WILD:
            return False
        if outcome.formula.operation is Operation.SUM:
            return trial.is_count or candidates.says("sum", target)
        # The mean over thresholds from 0.5 to 0.95 is printed beside a few of them.
        are_steps = all(re.search(r"\.[0-9]+$", sheet.series[at].called) for at in parts)
        is_plain = outcome.formula.operation is Operation.MEAN and not says("weighted", sheet.caption)
        are_poolings = any(candidates.is_called("pooling", at) for at in parts)
        return is_plain and len(sheet.series[target].entries) == 1 and not (are_steps or are_poolings)

    if not (sheet.is_printed and candidates.is_only_a_summary(target)):
        return None
    close = {trial.total for each in named for trial in each.trials if trial.is_slight}
    meant = [each for each in named if each.trials and each.trials[0].total not in close and is_meant(each)]
    return min(meant, key=lambda each: each.trials[0].miss, default=None)


def _impossible(outcome: Outcome) -> list[Trial]:
    """No mean over runs or classes lifts an F1 above the harmonic mean. One mostly above both parts is no F1."""
    trials = outcome.trials if outcome.formula.operation is Operation.HARMONIC else ()
    if sum(each.total.value > max(part.value for part in each.parts) for each in trials) > max(1, len(trials) / 2):
        return []
    return [
        each
        for each in trials
        if each.total.value > each.right and ROUGH <= each.share_missed < 1 / 2 and not each.is_slight
    ]


def _widest(outcome: Outcome, holding: Sequence[Outcome]) -> Outcome:
    """A formula that merely skips the columns with gaps yields to the whole one."""
    wider = (
        each
        for each in holding
        if each.need == NAMED and set(each.formula.parts) > set(outcome.formula.parts) and each.reach >= outcome.reach
    )
    return next((each for each in wider if each.formula.operation is outcome.formula.operation), outcome)


def _is_borne_out(candidates: Candidates, outcome: Outcome) -> bool:
    """One fit is often chance. It shows a mean only under a plain name, and in a row only right below its parts."""
    if outcome.fits[1:] or outcome.formula.operation is not Operation.MEAN or not outcome.sheet.is_turned:
        return True
    return candidates.is_only_a_summary(outcome.target) and outcome.target == outcome.formula.parts[-1] + 1


def _best(tried: Sequence[Outcome]) -> list[Outcome]:
    """A row of totals may sum its counts and average its scores, so there may be one of each."""
    holding = [each for each in tried if each.holds]
    holding.sort(key=lambda each: each.evidence - each.roughness - each.need.evidence)
    best = {each.formula.operation is Operation.SUM: each for each in holding}
    return [_widest(each, holding) for each in best.values()]


def _explained(tried: Sequence[Outcome], best: Sequence[Outcome]) -> Iterator[Entry]:
    """The numbers that follow the best formula, another that holds twice, or another likely operation."""
    used = {each.formula.operation for each in best}
    yield from (trial.total for each in best for trial in each.fits)
    rivals = (
        each for each in tried if (each.fits[1:] if each.need == NAMED else each.holds and not each.need.is_guess)
    )
    yield from (trial.total for each in rivals for trial in each.fits)
    for each in (each for each in tried if each.formula.operation not in used and not each.need.is_guess):
        is_weighted = each.formula.operation is Operation.WEIGHTED
        yield from (
            trial.total for trial in each.fits if each.need == NAMED or (is_weighted and trial.evidence > _TELLING)
        )


def _thing_called(candidates: Candidates, target: int, named: Sequence[Outcome]) -> str | None:
    """What a series is by its label, if the table has parts for it."""
    operations = {each.formula.operation for each in named if each.trials}
    if operations and candidates.is_called("plain mean", target):
        return "average"
    if Operation.SUM in operations and candidates.is_called("sum", target):
        return "sum"
    return "harmonic mean" if operations == {Operation.HARMONIC} else None


def learn(sheet: Sheet, explained: set[Entry], coverage: Coverage) -> Iterator[tuple[Outcome, Sequence[Trial]]]:
    """Each formula that the sheet's series follow, with its faults. Adds to `explained` what they give."""
    candidates = Candidates(sheet)
    for target, series in enumerate(sheet.series):
        tried = _tried(candidates, target)
        named, best = [each for each in tried if each.need == NAMED], _best(tried)
        explained.update(_explained(tried, best))
        yield from ((each, each.faults) for each in best if _is_borne_out(candidates, each))
        if taken := _taken_at_its_word(candidates, named, target):
            is_sum = taken.formula.operation is Operation.SUM
            if all((each.formula.operation is Operation.SUM) != is_sum for each in best):
                yield taken, taken.trials
        elif best:
            continue
        elif rough := _lone_miss(named):
            yield rough, rough.trials[-1:]
        elif above := next(filter(_impossible, named), None):
            yield above, _impossible(above)
        elif thing := _thing_called(candidates, target, named):
            place = next(iter(series.entries.values())).place
            coverage.skipped(thing, "no usual formula gives it from the table's numbers", place)
