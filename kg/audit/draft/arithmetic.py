"""The means, sums and gains in a draft's tables."""

from collections.abc import Iterator

from kg.audit.arithmetic.gains import wrong_gains
from kg.audit.arithmetic.totals import wrong_totals
from kg.audit.coverage import Coverage
from kg.audit.draft.reading import Draft
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag
from kg.audit.printed.reading import printed_tables
from kg.audit.printed.stored import as_printed


def wrong_arithmetic(draft: Draft, _: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    """On the tables as printed, if there are any, since gains, counts and some averages are no results."""
    printed = [each for table in draft.reading.tables for each in printed_tables(table, draft.name)]
    for each in printed or [as_printed(table.results, is_alone=True) for table in draft.tables]:
        yield from wrong_totals(each, coverage)
        yield from wrong_gains(each, coverage)
