"""A draft's tables as it prints them, and what they say against each other."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from kg.audit.contradictions import contradictions
from kg.audit.coverage import Coverage
from kg.audit.draft.reading import Draft
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag
from kg.audit.printed import PrintedTable, as_printed, printed_tables


def tables_of(draft: Draft) -> list[PrintedTable]:
    """Results that stand in no printed table, as those of a harness do, are laid out as one."""
    read, seen, found = {each.locator: each for each in draft.tables}, Counter[str](), list[PrintedTable]()
    for table in draft.reading.tables:
        seen[table.locator] += 1
        locator = table.locator if seen[table.locator] == 1 else f"{table.locator} ({seen[table.locator]})"
        own = read.get(locator)
        caption = own.caption if own else table.caption or ""
        blocks = list(printed_tables(table, draft.name, own.results if own else ()))
        if any(each.has_results for each in blocks):
            del read[locator]
        found += (replace(each, caption=caption) for each in blocks if each.has_results or not own)
    return found + [replace(as_printed(each.results), caption=each.caption) for each in read.values()]


def contradicting_rows(draft: Draft, _: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    return contradictions(tables_of(draft), coverage)
