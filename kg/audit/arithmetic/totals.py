"""`bad_aggregate` and `partial_average`: a mean or a sum that its parts do not give, or that lacks some."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from kg.ask.formatting import counted
from kg.audit.arithmetic.candidates import NAMED
from kg.audit.arithmetic.faults import Fault, flags, like
from kg.audit.arithmetic.formulas import WILD, Operation, Outcome, Trial
from kg.audit.arithmetic.learning import ROUGH, learn
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag, some
from kg.audit.printed import Entry, PrintedTable, Sheet
from kg.audit.word_lists import is_only, says

_PARTS_NAMED = 4
_MOST_NAMED = 8
_MOST_RIVALS = 200
_PAST_GUESSING = 12
# An error needs this much evidence for its formula, and a miss of this many tolerances.
_SURE, _FAR = math.log(1000), 3
# Sources often weigh a long list of classes by their sizes and say nothing, which shifts the mean by about this share.
_UNSAID_WEIGHTS = 0.02
# No slip of one digit puts a sum this far off.
_FOREIGN = 0.95
# A mean that the labels do not spell out, and that misses by this share, is likelier the wrong formula.
_ASTRAY = 0.15
_BEHIND = 2


def _names(outcome: Outcome, parts: Sequence[int]) -> str:
    """Without the headings that they share with their summary."""
    series = [outcome.sheet.series[at] for at in parts]
    shared = set(outcome.sheet.series[outcome.target].headings).intersection(*(each.headings for each in series))
    names = [reduce(lambda name, label: name.replace(label, "", 1), shared, each.called) for each in series]
    names = [" ".join(name.split()) or each.called for name, each in zip(names, series, strict=True)]
    if len(names) <= _PARTS_NAMED:
        return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    kind = ("rows" if outcome.sheet.is_turned else "columns") if outcome.sheet.is_printed else "parts"
    is_run = outcome.sheet.is_printed and parts[-1] - parts[0] < len(parts)
    return f"the {len(names)} {kind} " + (
        f"from {names[0]} to {names[-1]}" if is_run else some(names, most=_MOST_NAMED)
    )


def _cell(outcome: Outcome, trial: Trial) -> str:
    sheet = outcome.sheet
    return f"{sheet.across[trial.at].called} has {sheet.series[outcome.target].called} {trial.total.written}"


def _is_proven(outcome: Outcome, trial: Trial) -> bool:
    """A mean of F1 over runs or classes may lie below the harmonic mean, but never above it."""
    operation, sheet = outcome.formula.operation, outcome.sheet
    may_be_macro = operation is Operation.HARMONIC and trial.total.value < trial.right
    is_rule = outcome.holds and len(outcome.fits) >= max(2, len(outcome.trials) * 2 / 3) and outcome.evidence >= _SURE
    may_be_weighted = len(trial.parts) > _MOST_NAMED and trial.share_missed < _UNSAID_WEIGHTS
    is_qualified = operation is Operation.MEAN and (may_be_weighted or says("weighted", sheet.caption))
    is_guess = outcome.need.is_guess and len(outcome.fits) < _PAST_GUESSING
    return is_rule and trial.miss > _FAR and not (may_be_macro or is_qualified or trial.is_small or is_guess)


def _wrong(outcome: Outcome, trial: Trial) -> Fault:
    operation = outcome.formula.operation
    right = like(trial.right, trial.total, finer=operation is not Operation.SUM)
    values = f" ({', '.join(each.written for each in trial.parts)})" * (len(trial.parts) <= _PARTS_NAMED)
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


def _is_foreign(outcome: Outcome, trial: Trial) -> bool:
    if outcome.formula.operation is Operation.SUM:
        return trial.share_missed > _FOREIGN
    return outcome.need != NAMED and len(outcome.fits) < _PAST_GUESSING and trial.share_missed > _ASTRAY


def _is_explained(outcome: Outcome, trial: Trial) -> bool:
    """Splits may share their classes or speakers, and a mean of F1 lies below the harmonic mean."""
    operation, crossing = outcome.formula.operation, outcome.sheet.across[trial.at]
    # A row of each column's best has the best mean, and not the mean of the best.
    is_picked = says("picked", crossing.called) and any(each.total.value == trial.total.value for each in outcome.fits)
    if is_picked or (outcome.need != NAMED and trial.miss <= _FAR and not trial.is_count):
        return True
    overlaps = operation is Operation.SUM and (trial.share_missed > WILD or says("shared by parts", crossing.called))
    is_summary = says("summary", outcome.sheet.series[outcome.target].called)
    is_macro = says("macro", outcome.sheet.caption) and (trial.share_missed < ROUGH or not outcome.holds)
    is_averaged = operation is Operation.HARMONIC and (
        is_summary or is_macro or trial.total.spread is not None or trial.is_small
    )
    return trial.total.value < trial.right and (overlaps or is_averaged)


def _rival(outcome: Outcome, trial: Trial, whole: Sequence[Trial]) -> Trial | None:
    """One with all parts, unless the row is in a group of its own, as for a data set that has fewer classes."""
    across = outcome.sheet.across
    own = across[trial.at]

    def groups(at: int) -> set[tuple[int, object]]:
        return {(-1, across[at].block), *((level, label) for level, label in enumerate(across[at].headings) if label)}

    neighbours = [
        each
        for each in outcome.with_gaps[:_MOST_RIVALS]
        if abs(each.at - trial.at) == 1 or (outcome.sheet.is_turned and each.at != trial.at)
    ]
    shared = {group for each in neighbours if len(each.parts) == len(trial.parts) for group in groups(each.at)}
    apart = (shared & groups(trial.at)).difference(*(groups(each.at) for each in whole))
    is_another_table = any(level >= 0 for level, _ in apart) or (apart and own.headings[0])
    return None if is_another_table else min(whole, key=lambda each: abs(each.at - trial.at))


def _is_far_behind(trial: Trial, whole: Sequence[Trial]) -> bool:
    """No missing part would bring it near a rival."""
    return trial.total.value * _BEHIND < min(each.total.value for each in whole)


def _partial(outcome: Outcome, table: PrintedTable) -> Iterator[Fault]:
    sheet, parts = outcome.sheet, outcome.formula.parts
    whole = [each for each in outcome.fits if len(each.parts) == len(parts)][:_MOST_RIVALS]
    whole = [each for each in whole if not any(is_only("summary", own) for own in sheet.across[each.at].labels)]
    sentences = (each for each in sheet.caption.split(". ") if says("averaging", each))
    if not whole or any(says("partial average", each) for each in sentences):
        return
    lacking = {
        each.at: tuple(at for at in parts if at not in sheet.across[each.at].entries)
        for each in outcome.with_gaps[:_MOST_RIVALS]
    }
    alike, top = Counter(lacking.values()), max(each.total.value for each in whole)
    for trial in outcome.with_gaps[:_MOST_RIVALS]:
        counts = re.findall(rf"\b{len(trial.parts)}[ -](\w+(?: \w+)?)", sheet.caption)
        is_told = trial.total.is_aside or sheet.across[trial.at].holds_gains or says("parts", " ".join(counts))
        gaps = lacking[trial.at]
        # A printed group that lacks the same parts is plain to see, and misleads only if it comes out on top.
        is_apart = all(sheet.across[each.at].block != sheet.across[trial.at].block for each in whole)
        is_told |= sheet.is_printed and alike[gaps] > (1 if is_apart else 2) and trial.total.value < top
        is_told |= any(trial.at in sheet.series[at].unread or at in sheet.across[trial.at].unread for at in gaps)
        # A table of transfers has no score from a domain to itself.
        is_told |= any(set(sheet.series[at].headings) & set(sheet.across[trial.at].headings) - {""} for at in gaps)
        is_told |= table.caption_says("left out", sheet.across[trial.at])
        is_told |= table.caption_says("left out", *(sheet.series[at] for at in gaps))
        is_mean = trial.miss <= 1 and trial.total.value and (trial.parts[1:] or len(parts) <= _PARTS_NAMED)
        if is_mean and not (is_told or _is_far_behind(trial, whole)) and (rival := _rival(outcome, trial, whole)):
            missing = _names(outcome, gaps)
            share = f"{len(trial.parts)} of {len(parts)}"
            yield Fault(
                trial.total,
                trial.parts,
                f"{_cell(outcome, trial)}, the mean of only {share} parts: it lacks {missing}.",
                f"It cannot be compared with the mean of all, as {sheet.across[rival.at].called} has it.",
                f"{_cell(outcome, trial)} from {share}",
            )


def wrong_totals(table: PrintedTable, coverage: Coverage) -> Iterator[Flag]:
    sheet, explained = Sheet.of(table), set[Entry]()
    found = [each for side in (sheet, sheet.turned()) for each in learn(side, explained, coverage)]
    wrong: list[Fault] = []
    for outcome, faults in found:
        thing = "sum" if outcome.formula.operation is Operation.SUM else "average"
        missing = [each for each in sorted(faults, key=lambda each: each.at) if each.total not in explained]
        foreign = [each for each in missing if _is_foreign(outcome, each)]
        coverage.checked(thing, len(outcome.trials) - len(foreign))
        for each in foreign:
            coverage.skipped(thing, "it is so far from its parts that it may be of others", each.total.place)
        wrong += (_wrong(outcome, each) for each in missing if each not in foreign and not _is_explained(outcome, each))
    yield from flags("bad_aggregate", wrong)
    yield from flags("partial_average", [each for outcome, _ in found for each in _partial(outcome, table)])
