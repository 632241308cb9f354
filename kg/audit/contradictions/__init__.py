"""Rows and tables of one document that contradict each other."""

from collections.abc import Iterator, Sequence

from kg.audit.contradictions.copies import copied_rows
from kg.audit.contradictions.orders import impossible_orders
from kg.audit.contradictions.two_values import two_values
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag
from kg.audit.printed import PrintedTable

__all__ = ["contradictions", "impossible_orders"]


def contradictions(tables: Sequence[PrintedTable], coverage: Coverage) -> Iterator[Flag]:
    for table in tables:
        yield from impossible_orders(table, coverage)
    with_results = [each for each in tables if each.has_results]
    yield from copied_rows(with_results, coverage)
    yield from two_values(with_results, coverage)
