"""`mixed_protocol`: rows that are ranked in one column were measured differently."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.ask.listing import grouped
from kg.ask.results import Result
from kg.audit.coverage import Coverage
from kg.audit.draft.bold import competes
from kg.audit.draft.quotations import value_mismatches
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, cited, flag, measure, some
from kg.audit.grid import conditions
from kg.audit.numbers import agree
from kg.audit.printed import PrintedTable
from kg.audit.settings import are_other_models, value_key
from kg.audit.word_lists import listed, says
from kg.extract.tables.words import unbracketed

_ROWS_NAMED = 3


@dataclass(frozen=True, slots=True)
class _Measured:
    """A cell, the value of one setting for it, and the result that says so: itself, or the one that it quotes."""

    cell: Result
    witness: Result
    value: str

    def __str__(self) -> str:
        quoted = f", which is the number at {cited(self.witness)}" if self.witness is not self.cell else ""
        return f"{self.cell.method} {cited(self.cell)}{quoted}"


def _value(result: Result, key: str) -> str | None:
    value = conditions(result).get(key)
    return value and value_key(key, value)


def _measured(cell: Result, key: str, table: DraftTable, store: StoredResults) -> _Measured | None:
    """The store overrules the draft only where every source of the number names one other value.

    If it has a number under the draft's own value too, the cell is misquoted, which is another finding.
    """
    stored = store.of_method(cell) if table.is_quoted(cell) else []
    origins = [each for each in stored if agree(cell, each) and not are_other_models(cell, each)]
    recorded = [each for each in origins if _value(each, key)]
    values = {_value(each, key) for each in recorded}
    is_known = (own := _value(cell, key)) and any(_value(each, key) == own for each in stored)
    witness = recorded[0] if len(values) == 1 and not is_known else cell
    return _Measured(cell, witness, value) if (value := _value(witness, key)) else None


def _columns(printed: PrintedTable, key: str) -> Iterator[list[Result]]:
    """A method that stands under several values is a study of the setting, and each value is then a column."""
    for series in printed.measures:
        column = [each.result for each in series.entries.values() if each.result and competes(each.result)]
        methods = grouped(column, lambda each: unbracketed(each.method))
        is_study = any(len({_value(each, key) for each in own}) > 1 for own in methods)
        yield from grouped(column, lambda each: _value(each, key)) if is_study else [column]


def _is_ranked_apart(sides: Sequence[Sequence[_Measured]], table: DraftTable) -> bool:
    """Each protocol has its own bold, or its own heading and no bold reaches across."""
    if any(each.witness is not each.cell for side in sides for each in side):
        return False
    with_bold = sum(any(each.cell.is_bold for each in side) for side in sides)
    headings = [{table.records[each.cell.id].method.group for each in side} for side in sides]
    are_headed = sum(map(len, headings)) == len(set[str | None]().union(*headings))
    return with_bold > 1 or (are_headed and not with_bold)


def _mixtures(
    printed: PrintedTable, table: DraftTable, key: str, store: StoredResults, misquoted: set[str]
) -> Iterator[list[list[_Measured]]]:
    """Each column that mixes values, as its rows by value: the fewest first."""
    for column in _columns(printed, key):
        known = [found for cell in column if (found := _measured(cell, key, table, store))]
        known = [each for each in known if each.witness is each.cell or each.cell.id not in misquoted]
        sides = sorted(grouped(known, lambda each: each.value), key=len)
        # Subsets, or an ablation's settings, that the draft prints down a column are the names of its rows.
        is_listing = (key == "subset" or says("ablation", table.caption)) and all(
            each.witness is each.cell for each in known
        )
        if len(sides) > 1 and not is_listing and store.incomparable(sides[0][0].witness, sides[-1][0].witness):
            if not _is_ranked_apart(sides, table):
                yield sides
        elif len(column) > 1 and (
            belied := [each for each in known if _value(each.cell, key) not in (None, each.value)]
        ):
            yield [belied, [_Measured(each.cell, each.cell, "") for each in belied[:1]]]


def _mixed_in(
    printed: PrintedTable, table: DraftTable, store: StoredResults, misquoted: set[str], coverage: Coverage
) -> Iterator[Flag]:
    """One flag for each setting and each set of rows that are out of line, however many columns they stand in."""
    around = [each for cell in table.results for each in (cell, *store.of_method(cell))]
    keys = sorted(listed("decisive setting") & {key for each in around for key in conditions(each)})
    coverage.checked("protocol", len(printed.measures) * bool(keys) * (len(printed.methods) > 1))
    for key in keys:
        mixtures = _mixtures(printed, table, key, store, misquoted)
        for sides, *others in grouped(mixtures, lambda sides: frozenset(each.cell.method_id for each in sides[0])):
            told = "; ".join(
                f"{key}={conditions(side[0].witness)[key]} for {some(map(str, side), most=_ROWS_NAMED)}"
                for side in sides
            )
            also = f" The same holds for {some(measure(each[0][0].cell) for each in others)}." if others else ""
            about = [each for side in sides for row in side[:_ROWS_NAMED] for each in (row.cell, row.witness)]
            yield flag(
                "mixed_protocol", f"{measure(sides[0][0].cell)} ranks rows of different protocols: {told}.{also}", about
            )


def mixed_protocols(draft: Draft, store: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    table_of = {each.id: table for table in draft.tables for each in table.results}
    # A number that is reported as misquoted gets no second finding for the protocol of its origin.
    misquoted = {id for each in value_mismatches(draft, store, Coverage()) for id in each.results}
    for printed in draft.printed:
        if first := next((each.result for each in printed.entries if each.result), None):
            yield from _mixed_in(printed, table_of[first.id], store, misquoted, coverage)
