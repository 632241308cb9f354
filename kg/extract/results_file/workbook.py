"""A workbook whose one table is a results file or a table of runs, read as its CSV is."""

import csv
import io
from dataclasses import replace

from kg.extract.notices import quoted
from kg.read.lines import squeeze
from kg.read.table import Reading, Row, Table
from kg.records import Extraction, Notice, ResultRecord


def _number(row: Row) -> int:
    return int(row.locator.rpartition(" ")[2])


def as_csv(table: Table) -> str:
    """Each row stands on the line of its number."""
    text, line = io.StringIO(), 1
    writer = csv.writer(text, lineterminator="\n")
    for row in table.rows:
        text.write("\n" * (_number(row) - line))
        writer.writerow(squeeze(cell.text) for cell in row.cells)
        line = _number(row) + 1
    return text.getvalue()


def with_cells(found: Extraction, reading: Reading) -> Extraction:
    """With the places of the sheet for those of its CSV, and a notice for the text around the table."""
    (table,) = reading.tables
    rows = {f"line {_number(row)}": row for row in table.rows}
    around = (text for text in (table.caption, *table.above, *table.below) if text)
    notices = (
        *reading.notices,
        *(
            Notice(f"{quoted(squeeze(text))} stands outside the table and is not read", table.locator)
            for text in around
        ),
        *(replace(each, locator=rows.get(each.locator or "", table).locator) for each in found.notices),
    )
    results = (_in_its_cell(each, rows[each.locator], table.rows[0]) for each in found.results)
    return replace(found, results=tuple(results), notices=notices)


def _in_its_cell(result: ResultRecord, row: Row, header: Row) -> ResultRecord:
    """In its row, where several cells may hold the value."""
    alike = [pair for pair in zip(header.cells, row.cells, strict=False) if pair[1].text == result.written.value]
    headed = [pair for pair in alike if pair[0].text.casefold() in (result.written.metric.casefold(), "value")]
    cells = headed or alike
    if len(cells) != 1:
        return replace(result, locator=row.locator)
    heading, cell = cells[0]
    written = result.written
    # Ids rest on the written metric, and in a workbook it has always ended in this heading.
    if heading.text.casefold() == "value" != written.metric.casefold():
        written = replace(written, metric=f"{written.metric} {heading.text}")
    return replace(result, locator=cell.locator, written=written)
