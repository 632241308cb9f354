"""The plain results file: one result in each row, under the columns method, benchmark, metric and value."""

from collections.abc import Iterator

from kg.errors import DocumentError, UnrecognisedDocumentError
from kg.extract.notices import quoted
from kg.extract.results_file.header import REQUIRED, Header, closest_header, column_name
from kg.extract.results_file.rows import RowReader
from kg.read.delimited import DelimitedRow, delimited_rows
from kg.read.document import Document
from kg.read.limits import RESULT_ROWS
from kg.read.lines import squeeze
from kg.records import Extraction, Notice

_LONGEST_HELD = 1 << 20
_LISTING_COLUMNS = {"method_id", "source_id", "locator", "written_value"}


def recognises(document: Document) -> bool:
    header = closest_header(document.text or "")
    return header is not None and set(header.lacking) <= _supplied(document).keys()


def _supplied(document: Document) -> dict[str, str]:
    """The columns that the user gives one value for."""
    given = {"benchmark": document.hints.benchmark, "metric": document.hints.metric}
    return {name: value for name, value in given.items() if value}


def near_miss(text: str) -> str | None:
    """What a delimited file lacks to be a results file, where it comes close."""
    header = closest_header(text)
    if header is None or len(header.lacking) > len(REQUIRED) - 2:
        return None
    lacking = " and ".join(f"'{name}'" for name in header.lacking)
    noun = "column" if len(header.lacking) == 1 else "columns"
    return f"the header on line {header.line} lacks the {noun} {lacking} (a results file needs {', '.join(REQUIRED)})"


def extract(document: Document) -> Extraction:
    text = document.text or ""
    header = closest_header(text)
    if header is None or not recognises(document):
        raise DocumentError(f"no row names the columns {', '.join(REQUIRED)}")
    if set(header.names) >= _LISTING_COLUMNS:
        # As one report, with its ids for settings, it would say what its rows' own sources do not.
        raise UnrecognisedDocumentError("a listing that kg wrote; to move results between stores, export them as .ttl")
    RESULT_ROWS.check(text.count("\n"))
    above: list[DelimitedRow] = []
    for row in delimited_rows(text, header.delimiter):
        if row.line >= header.line:
            break
        above.append(row)
    # The rows of a long file are read twice, as holding them all would double its memory.
    held = list(_body(text, header)) if len(text) <= _LONGEST_HELD else None
    reader = RowReader(header, held or _body(text, header), _supplied(document))
    results = tuple(filter(None, map(reader.read, held or _body(text, header))))
    notices = (*map(_passed_over, above), *reader.notices())
    if not results and not notices:
        raise DocumentError("the file has a header and no rows", f"line {header.line}")
    return Extraction(results=results, notices=notices)


def _body(text: str, header: Header) -> Iterator[DelimitedRow]:
    """The rows below the header, less its repeats in files that were joined together."""
    first = header.names.index("method")
    for row in delimited_rows(text, header.delimiter):
        may_repeat = len(row.cells) > first and row.cells[first].strip().casefold() == "method"
        if row.line > header.line and not (may_repeat and tuple(map(column_name, row.cells)) == header.names):
            yield row


def _passed_over(row: DelimitedRow) -> Notice:
    text = squeeze(" ".join(row.cells))
    return Notice(f"{quoted(text)} stands above the header and is not read", f"line {row.line}")
