"""The means, sums and gains in a draft's tables."""

from collections.abc import Iterator

from kg.audit.arithmetic.gains import wrong_gains
from kg.audit.arithmetic.printed import printed_sheets
from kg.audit.arithmetic.sheets import stored_sheet
from kg.audit.arithmetic.totals import wrong_totals
from kg.audit.coverage import Coverage
from kg.audit.draft.reading import Draft
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag


def wrong_arithmetic(draft: Draft, _: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    """On the tables as printed, if there are any, since gains, counts and some averages are no results."""
    sheets = [sheet for table in draft.reading.tables for sheet in printed_sheets(table, draft.name)]
    for sheet in sheets or [stored_sheet(table.results) for table in draft.tables]:
        yield from wrong_totals(sheet, coverage)
        yield from wrong_gains(sheet, coverage)
