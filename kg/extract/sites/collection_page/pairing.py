"""Joins each row of the table with the section that tells of the same result."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import replace

from kg.extract.cells import read_number
from kg.extract.notices import quoted, refusal
from kg.extract.sites.collection_page.entries import Entry
from kg.read.inline import plain
from kg.records import Notice


def paper_id(reference: str) -> str:
    """The collection's id of a paper, from the id itself or from the address of the paper's page."""
    return reference.partition("?")[0].rstrip("/").rpartition("/")[2].removesuffix(".md")


def paired(rows: list[Entry], sections: list[Entry], notices: list[Notice]) -> list[Entry]:
    """One entry for each result. A method may stand many times, so its value and then its order tell which."""
    partners: dict[int, int] = {}
    keys: tuple[Callable[[Entry], Hashable], ...] = (
        lambda entry: (entry.method, _value(entry), paper_id(entry.paper or "")),
        lambda entry: (entry.method, _value(entry)),
        lambda entry: entry.method,
    )
    for key in keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index in sorted(set(range(len(sections))) - set(partners.values())):
            waiting[key(sections[index])].append(index)
        for index, row in enumerate(rows):
            if index not in partners and waiting[key(row)]:
                partners[index] = waiting[key(row)].popleft()
    entries = [_joined(row, sections[partners[i]], notices) if i in partners else row for i, row in enumerate(rows)]
    if sections and (alone := [row for index, row in enumerate(rows) if index not in partners]):
        message = f"{len(alone)} of the table's rows have no section, so their configuration is not known"
        notices.append(Notice(message, alone[0].line.locator))
    for index in sorted(set(range(len(sections))) - set(partners.values())):
        section = sections[index]
        if not section.metric or not section.method:
            notices.append(refusal(f"the section {quoted(section.method)} gives no result", section.line.locator))
            continue
        if rows:
            notices.append(Notice(f"{quoted(section.method)} has a section, but no row", section.line.locator))
        entries.append(section)
    return entries


def _value(entry: Entry) -> Hashable:
    number = read_number(plain(entry.value), ".")
    return number.value if number else entry.value


def _joined(row: Entry, section: Entry, notices: list[Notice]) -> Entry:
    disputes = []
    if section.metric and _value(row) != _value(section):
        disputes.append(("value", row.value, section.value))
    if section.metric and row.metric.casefold() != section.metric.casefold():
        disputes.append(("metric", row.metric, section.metric))
    if row.paper and section.paper and paper_id(row.paper) != paper_id(section.paper):
        disputes.append(("paper", row.paper, paper_id(section.paper)))
    for what, in_row, in_section in disputes:
        message = (
            f"the {what} of {quoted(row.method)} is {quoted(in_row)} in the table and {quoted(in_section)} "
            f"in its section ({section.line.locator}); the table's is kept"
        )
        notices.append(refusal(message, row.line.locator))
    return replace(
        section,
        line=row.line,
        written_method=row.written_method,
        metric=row.metric,
        value=row.value,
        date=row.date or section.date,
        paper=row.paper or section.paper,
    )
