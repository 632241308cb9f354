"""`within_noise`: a bold number leads by less than its runs vary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kg.ask.repeats import noise_between
from kg.ask.results import Result, place_of, printed
from kg.audit.coverage import Coverage
from kg.audit.draft.bold import competes, lead
from kg.audit.draft.matching import stored_column
from kg.audit.draft.matching.labels import references_to, terms_of
from kg.audit.draft.matching.likeness import name_words
from kg.audit.draft.matching.values import as_in, factor_onto, is_telling, shows
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.runs import runs_of
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, flag, measure
from kg.audit.word_lists import says
from kg.extract.paper.cast import SENTENCE_END

# So few may all fall on one side by chance, more often than once in twenty.
_FEW_SEEDS = 5


@dataclass(frozen=True, slots=True)
class _Win:
    cell: Result
    rival: Result
    gap: float
    margin: float
    """Half the width of the gap's 95 percent interval."""
    runs: tuple[Result, ...] = ()
    """Empty where the margin is from the printed deviations."""
    holds_if_paired: bool = False


def _runs_behind(rival: Result, own: Result, stored: StoredResults) -> Result | None:
    """Those of its name, or else those beside the winner's that give its very number."""
    if link := runs_of(rival, stored):
        return link.stored if link.agrees else None
    beside = (each for each in stored.candidates if each.repeats and stored_column(each) == stored_column(own))
    return next((each for each in beside if is_telling(rival) and shows(rival, each)), None)


def _by_runs(cell: Result, rival: Result, stored: StoredResults, draft: Draft) -> _Win | None:
    """Two methods need share nothing but a seed's number. So a lead below their deviation rests on that pairing."""
    link = runs_of(cell, stored)
    if not (link and link.agrees and (other := _runs_behind(rival, own := link.stored, stored))) or own.id == other.id:
        return None
    noise = noise_between(own, other) if own.unit == other.unit or (own.unit and other.unit) else None
    if not noise:
        return None
    factor = factor_onto(other, rival)
    gap = abs(own.value * factor_onto(own, cell) - other.value * factor)
    is_assumed = noise.paired_by == ("seed",) and len(own.repeats) <= _FEW_SEEDS and gap >= noise.margin * factor
    is_told = is_assumed and says("paired test", f"{draft.cast.captions} {draft.cast.prose}")
    apart = noise_between(replace(own, repeats=()), other) if is_assumed and not is_told else None
    if apart and gap < max((own.sd or 0) * factor_onto(own, cell), (other.sd or 0) * factor):
        return _Win(cell, rival, gap, apart.margin * factor, (own, other), holds_if_paired=True)
    return _Win(cell, rival, gap, noise.margin * factor, (own, other))


def _by_print(cell: Result, rival: Result, table: DraftTable) -> _Win | None:
    """A ± of which nothing is said is taken for a deviation, which leaves the least noise."""
    is_error = says("standard error", table.caption)
    own, other = (
        replace(each, runs=each.runs or cell.runs, sd=each.sd or (None if is_error else each.stderr))
        for each in (cell, rival)
    )
    noise = noise_between(own, other) if cell.is_bold and table.is_own(cell) else None
    return _Win(cell, rival, abs(cell.value - rival.value), noise.margin) if noise else None


def _wins(column: Sequence[Result], table: DraftTable, stored: StoredResults, draft: Draft) -> Iterator[_Win]:
    """Each bold number against the nearest plain baseline below it that has a known spread, or else an own variant."""
    has_bold = any(each.is_bold for each in table.results)
    best = max(column, key=lambda each: lead(each, column[0]))
    for cell in [each for each in column if each.is_bold] if has_bold else filter(table.is_own, [best]):
        beaten = [each for each in column if not each.is_bold and lead(cell, each) > 0]
        beaten.sort(key=lambda each: (table.is_own(each), lead(cell, each)))
        win = next(filter(None, (_by_runs(cell, each, stored, draft) for each in beaten)), None)
        if not win and beaten and cell is best and not table.is_own(beaten[0]):
            win = _by_print(cell, beaten[0], table)
        if win:
            yield win


def _directed(column: Sequence[Result]) -> list[Result]:
    """Where no direction is known, bold on the lowest number gives it."""
    is_lower = min(column, key=lambda each: each.value).is_bold
    return [replace(each, direction=each.direction or ("lower" if is_lower else "higher")) for each in column]


def _claims_a_win(table: DraftTable, draft: Draft) -> bool:
    return any(says("beats", each) for each in (table.caption, draft.cast.abstract, draft.cast.prose))


def _claimed(wins: Sequence[_Win], table: DraftTable, draft: Draft) -> list[_Win]:
    """A reader sees a printed spread, so it misleads only where the text claims a win and admits no tie."""
    cast = draft.cast
    if says("own test", table.caption) or says("ablation", table.caption):
        return []
    if not any(map(cast.references_to, cast.tables)):
        return list(wins)
    spans = (range(cast.sentence(at).start, cast.paragraph(at).stop) for at in references_to(table, draft))
    sentences = [each for text in (*map(cast.text_of, spans), table.caption) for each in SENTENCE_END.split(text)]
    claim = next((each for each in sentences if says("beats", each)), None)
    if not claim or says("hedge", claim) or says("exception", claim):
        return []
    tied = terms_of(each for each in sentences if says("tie", each))
    return [each for each in wins if "".join(name_words(each.rival.written.method)) not in tied]


def _flag(close: Sequence[_Win], wins: int) -> Flag:
    first = min(close, key=lambda each: (not each.runs, each.holds_if_paired, each.gap / each.margin))
    cell, rival = first.cell, first.rival
    basis = f"the stored runs ({place_of(first.runs[0])})" if first.runs else f"the printed spread of {cell.runs} runs"
    paired = " It holds only if the runs with one seed are paired; if they are, report that test."
    message = (
        f"{cell.written.method or cell.method} leads {rival.written.method or rival.method} with {printed(cell)} "
        f"against {printed(rival)} for {measure((*first.runs, cell)[0])}, which is within noise. "
        f"By {basis}, the gap is "
        f"{as_in(cell, first.gap)} ± {as_in(cell, first.margin)} at 95 percent.{paired * first.holds_if_paired}"
        f"{f' That holds for {len(close)} of the {wins} wins that could be tested in this table.' * (len(close) > 1)}"
    )
    about = [result for each in (first, *close) for result in (each.cell, each.rival, *each.runs)]
    return flag("within_noise", message, about)


def wins_within_noise(draft: Draft, stored: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    for table in draft.tables:
        columns = [own for column in table.grid.columns if (own := list(filter(competes, column.values())))]
        wins = [win for column in columns for win in _wins(_directed(column), table, stored, draft)]
        by_print = [each for each in wins if not each.runs]
        claimed = _claimed(by_print, table, draft) if by_print else []
        wins = [*(each for each in wins if each.runs and (each.cell.is_bold or _claims_a_win(table, draft))), *claimed]
        coverage.checked("win", len(wins))
        tested = {each.cell.id for each in (*wins, *by_print)}
        for cell in (each for column in columns if column[1:] for each in column if each.is_bold):
            if cell.id not in tested and (link := runs_of(cell, stored)) and link.agrees and link.stored.repeats:
                coverage.skipped("win", "the store has no repeated runs of a rival that it beats", place_of(cell))
        close = [each for each in wins if each.gap < each.margin]
        # A few close columns do not undo a claim on the whole table.
        if any(each.runs for each in close) or (close and 2 * len(close) >= len(claimed)):
            yield _flag(close, len(wins))
