"""A delimited file of the user's own numbers: the plain results file, or a table with one run in each row."""

from dataclasses import replace

from kg.errors import DocumentError
from kg.extract.results_file import pivot, plain, trackers, workbook
from kg.extract.results_file.headers import Header, headers_of, sampled_columns, surroundings
from kg.extract.results_file.plain_columns import REQUIRED, columns_of, lacking, tells_of_runs
from kg.extract.results_file.runs import read_runs
from kg.extract.results_file.separation import separating_columns
from kg.extract.results_file.summaries import without_summaries
from kg.extract.usual_names import with_usual_names
from kg.read.document import Document
from kg.read.limits import RESULT_ROWS
from kg.read.table import Reading
from kg.records import Extraction

__all__ = ["REQUIRED", "extract", "from_workbook", "near_miss", "recognises"]


def recognises(document: Document) -> bool:
    text = document.text or ""
    return (_plain_header(document) or trackers.header_of(text) or pivot.header_of(text)) is not None


def from_workbook(reading: Reading, document: Document) -> Extraction | None:
    """None for a workbook that is read table by table, which the user's hints on a table ask for too."""
    if reading.format != "xlsx" or len(reading.tables) != 1 or document.hints.tables:
        return None
    text = workbook.as_csv(reading.tables[0])
    sheet = Document(document.name, text.encode(errors="replace"), replace(document.hints, encoding=None))
    header = _plain_header(sheet)
    # Any other plain sheet is read rightly as a table.
    if not (tells_of_runs(columns_of(header, sampled_columns(text, header))) if header else recognises(sheet)):
        return None
    return workbook.with_cells(extract(sheet), reading)


def near_miss(text: str) -> str | None:
    """What a delimited file lacks to be a results file, where it comes close."""
    header = _closest_header(text)
    if header is None or len(absent := lacking(header)) > len(REQUIRED) - 2:
        return None
    names = " and ".join(f"'{name}'" for name in absent)
    noun = "column" if len(absent) == 1 else "columns"
    return f"the header on line {header.line} lacks the {noun} {names} (a results file needs {', '.join(REQUIRED)})"


def extract(document: Document) -> Extraction:
    text = document.text or ""
    RESULT_ROWS.check(text.count("\n"))
    if header := _plain_header(document):
        results, notices = plain.read_rows(text, header, document.hints)
    elif header := trackers.header_of(text):
        results, notices = read_runs(trackers.table_of(text, header), document.hints)
    elif header := pivot.header_of(text):
        results, notices = read_runs(pivot.table_of(text, header, document.hints), document.hints)
    else:
        raise DocumentError(f"no row names the columns {', '.join(REQUIRED)}")
    results, on_summaries = without_summaries(results)
    notices = [*surroundings(text, header), *notices, *on_summaries]
    if not results and not notices:
        raise DocumentError("the file has a header and no rows", f"line {header.line}")
    notices += (replace(each, locator=f"line {header.line}") for each in separating_columns(results))
    return Extraction(results=with_usual_names(results), notices=tuple(notices))


def _closest_header(text: str) -> Header | None:
    """Of the first rows, the one that names most of the required columns."""
    return min(headers_of(text), key=lambda header: (len(lacking(header)), header.line), default=None)


def _plain_header(document: Document) -> Header | None:
    header = _closest_header(document.text or "")
    supplied = {name for name in ("benchmark", "metric") if getattr(document.hints, name)}
    return header if header and set(lacking(header)) <= supplied else None
