"""`bad_aggregate`: an average that its parts do not give."""

from collections.abc import Iterator, Sequence

from kg.ask.results import Result, board_of, place_of, printed
from kg.audit.aggregates.candidates import Heading, headings, natural_parts
from kg.audit.aggregates.formulas import Formula, Trial, apply, learn
from kg.audit.flags import Flag, flag, some
from kg.audit.grid import Column, ResultGrid, lay_out
from kg.audit.numbers import decimals

__all__ = ["bad_aggregates"]

# In a wider table only the columns that are called an average are tried.
MOST_COLUMNS_SEARCHED = 40
# Up to this many rows, a draft's "Avg" is taken at its word even if no row bears it out.
_SMALL_TABLE = 3
_LEAST_COLUMNS = 3
_PARTS_NAMED = 12


def _flag(trial: Trial, formula: Formula, head: Heading, names: Sequence[str]) -> Flag:
    total, others = trial.total, len(formula.fits)
    gaps = f", with a missing value {'as 0' if formula.gaps_are_zero else 'left out'}" if trial.gaps else ""
    support = (
        f"That formula holds on {others} other row{'s' * (others > 1)}."
        if others
        else "No row bears that out: if the mean is weighted or has other parts, say so in the caption."
    )
    values = ", ".join(map(printed, trial.parts[:_PARTS_NAMED])) + ", …" * (len(trial.parts) > _PARTS_NAMED)
    message = (
        f"{total.method} has {head.text} {printed(total)} on {board_of(total)} ({place_of(total)}), but the mean of "
        f"{some(names, most=_PARTS_NAMED)} is {trial.mean:.{min(decimals(total), 5) + 1}f} "
        f"(from {values}{gaps}). {support}"
    )
    return flag("bad_aggregate", message, [total, *trial.parts])


def _taken_at_its_word(target: int, columns: Sequence[Column], heads: Sequence[Heading]) -> Formula | None:
    """Only where the average lies near its parts, since else they are hardly what it is an average of."""
    formulas = [apply(columns[target], columns, parts) for parts in natural_parts(target, heads)]
    if len(columns[target]) > _SMALL_TABLE or not formulas or any(not each.faults for each in formulas):
        return None
    closest = min(formulas, key=lambda each: (len(each.faults), sum(trial.miss for trial in each.faults)))
    is_near = all(abs(each.mean - each.total.value) <= abs(each.mean) / 2 for each in closest.faults)
    return closest if is_near else None


def _in_grid(grid: ResultGrid, *, of_methods: bool, trusts_names: bool, unexplained: list[Result]) -> Iterator[Flag]:
    columns = grid.columns
    if len(columns) < _LEAST_COLUMNS:
        return
    heads = headings(columns, of_methods=of_methods)
    may_search = not of_methods and len(columns) <= MOST_COLUMNS_SEARCHED
    for target, head in enumerate(heads):
        if not head.is_summary and not (may_search and len(columns[target]) > _SMALL_TABLE):
            continue
        formula = learn(target, columns, heads, search=len(columns[target]) > 1 and (may_search or not of_methods))
        if formula is None and head.is_plain_mean and not of_methods:
            formula = _taken_at_its_word(target, columns, heads) if trusts_names else None
            unexplained += [] if formula else [head.first]
        for trial in formula.faults if formula else ():
            assert formula
            yield _flag(trial, formula, head, [heads[at].text for at in formula.parts])


def bad_aggregates(table: Sequence[Result], *, trusts_names: bool = False) -> tuple[list[Flag], list[Result]]:
    """The faults, and a cell of each column that is called an average but follows no formula."""
    grid, unexplained = lay_out(table), list[Result]()
    found = [
        *_in_grid(grid, of_methods=False, trusts_names=trusts_names, unexplained=unexplained),
        *_in_grid(grid.turned(), of_methods=True, trusts_names=False, unexplained=unexplained),
    ]
    return found, unexplained
