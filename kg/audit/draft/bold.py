"""`wrong_best`: a bold cell that a plain one beats."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from statistics import median_low

from kg.ask.listing import grouped
from kg.ask.results import Result
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, cited, flag, measure
from kg.audit.grid import conditions
from kg.audit.numbers import on_scale_of
from kg.audit.word_lists import is_only, listed, says
from kg.extract.tables.words import words_in
from kg.names import method_name

Grouping = Callable[[Result], Hashable]
Fault = tuple[Result, Result]
"""A bold cell, and the best cell that beats it."""

_LEAST_OF_A_PATTERN = 2


def lead(result: Result, over: Result) -> float:
    """How much better the result is, on the other's scale."""
    value = result.value if result.unit == over.unit else on_scale_of(result, over)
    return 0 if value is None else round(value - over.value, 9) * (-1 if over.direction == "lower" else 1)


def competes(result: Result) -> bool:
    is_summary = is_only("summary", result.method)
    return not (result.is_reference or result.mixed_scales or is_summary or says("reference row", result.method))


def _is_set_apart(bold: Result, rival: Result) -> bool:
    """Shots do. A variant's number of layers takes no row out of the contest."""
    own, other = conditions(bold), conditions(rival)
    return any(own[key] != other[key] for key in own.keys() & other.keys() & listed("decisive setting"))


def _faults(column: Sequence[Result], grouping: Grouping, store: StoredResults | None = None) -> Iterator[Fault]:
    """Bold for the best two, or for all that tie, is no fault."""
    for group in grouped(column, grouping):
        plain = sorted((each for each in group if not each.is_bold), key=lambda each: -lead(each, group[0]))
        for bold in (each for each in group if each.is_bold):
            for rival in plain:
                if lead(rival, bold) <= 0:
                    break
                if not (store and _is_set_apart(bold, rival) and store.incomparable(bold, rival)):
                    yield bold, rival
                    break


def _groupings(table: DraftTable, draft: Draft) -> Iterator[Grouping]:
    yield lambda each: table.records[each.id].method.group
    yield lambda each: tuple(each.protocol.items())
    for key in sorted({key for each in table.results for key in conditions(each)}):
        yield lambda each, key=key: conditions(each).get(key)  # type: ignore[misc]
    yield lambda each: method_name(each.method).size
    yield lambda each: words_in(each.written.method)[:1]
    yield lambda each: words_in(each.written.method)[:2]
    yield lambda each: draft.blocks.get((each.locator, each.written.value), draft.blocks.get((each.locator, "")))


def _is_followed(grouping: Grouping, columns: Sequence[Sequence[Result]], table: DraftTable) -> bool:
    """Either several groups have their own bold, or one group has it all and the others are shown for reference.

    A rule above the authors' own rows makes no group of them.
    """
    contests = [
        [group for group in grouped(column, grouping) if len(group) > 1 and any(each.is_bold for each in group)]
        for column in columns
    ]
    with_bold = [{grouping(each) for each in column if each.is_bold} for column in columns]
    if sum(len(groups) > 1 and bool(own) for groups, own in zip(with_bold, contests, strict=True)) > len(columns) / 2:
        return True
    beaten = sum(any(_faults(column, lambda _: None)) for column in columns)
    has_baselines = all(own and not all(map(table.is_own, own[0])) for own in contests)
    is_stated = says("bold among some", table.caption)
    is_pattern = beaten >= max(_LEAST_OF_A_PATTERN, len(columns) / 2)
    return len(set[Hashable]().union(*with_bold)) == 1 and has_baselines and (is_stated or is_pattern)


def _marks_the_best_of_a_row(table: DraftTable) -> bool:
    rows = [list(row.values()) for row in table.grid.turned().columns]
    with_bold = [row for row in rows if any(each.is_bold for each in row)]
    one_metric = (
        len({each.written.metric for each in table.results}) == 1
        or len({each.benchmark_id for each in table.results}) == 1
    )
    return (
        one_metric
        and len(with_bold) > max(1, len(rows) * 0.8)
        and all(not all(each.is_bold for each in row) and not any(_faults(row, lambda _: None)) for row in with_bold)
    )


def _is_a_guess_against_the_bold(column: Sequence[Result]) -> bool:
    """A direction that only the metric's name suggests yields to bold on the other extreme."""
    worst = min(column, key=lambda each: lead(each, column[0]))
    return column[0].direction_basis == "inferred" and worst.is_bold and len(column) > _LEAST_OF_A_PATTERN


def _bold_values(column: Sequence[Result]) -> int:
    return len({each.value for each in column if each.is_bold})


def _with_unknown_groups(faults: list[Fault], columns: Sequence[Sequence[Result]]) -> list[Fault]:
    """Several bold values in most columns are groups that nothing names. The column's best must still be one."""
    if median_low(map(_bold_values, columns)) == 1 or len(columns) < _LEAST_OF_A_PATTERN:
        return faults
    tops = {max(column, key=lambda each: (lead(each, column[0]), each.is_bold)).id for column in columns}
    return [(bold, best) for bold, best in faults if best.id in tops]


def _is_emphasis(faults: Sequence[Fault], columns: Sequence[Sequence[Result]]) -> bool:
    """A model zoo sets all its new rows in bold, and claims nothing by it."""
    counts = list(map(_bold_values, columns))
    return median_low(counts) > _LEAST_OF_A_PATTERN and len(faults) > sum(counts) / 2


def wrong_bests(table: DraftTable, draft: Draft, store: StoredResults) -> tuple[list[Flag], list[Result]]:
    """The faults, and a cell of each column whose bold cannot be judged for want of a direction."""
    if says("bold", table.caption) and not says("best", table.caption):
        return [], []
    columns = [list(filter(competes, column.values())) for column in table.grid.columns]
    columns = [column for column in columns if _bold_values(column)]
    undirected = [column[0] for column in columns if not column[0].direction]
    columns = [column for column in columns if column[0].direction and not _is_a_guess_against_the_bold(column)]

    def faults(grouping: Grouping) -> list[Fault]:
        return [fault for column in columns for fault in _faults(column, grouping, store)]

    overall = faults(lambda _: None)
    if not overall or _marks_the_best_of_a_row(table):
        return [], undirected
    by_group = [faults(each) for each in _groupings(table, draft) if _is_followed(each, columns, table)]
    found = min(by_group, key=len) if by_group else _with_unknown_groups(overall, columns)
    return [] if _is_emphasis(found, columns) else [_flag(bold, best) for bold, best in found], undirected


def _flag(bold: Result, best: Result) -> Flag:
    message = (
        f"{bold.method} is bold with {cited(bold)} for {measure(bold)}, but {best.method} has {cited(best)}, "
        f"and {bold.direction} is better."
    )
    return flag("wrong_best", message, [bold, best])
