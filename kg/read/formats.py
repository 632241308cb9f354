"""Which reader a file needs, by its content."""

from collections.abc import Callable

from kg.errors import UnrecognisedDocumentError
from kg.read import csv_file, html, latex, markdown, pasted, pdf, xlsx
from kg.read.document import Document
from kg.read.limits import CELLS, COLUMNS, TEXT, LimitError, Tally, check_text
from kg.read.table import Reading


def _is_delimited(document: Document) -> bool:
    """A page that was copied with its title has tabs between its cells too, and prose that a sheet has not."""
    opening = (document.text or "").lstrip().partition("\n")[0]
    is_page = (
        "\t" in (document.text or "") and "\t" not in opening and not document.name.lower().endswith((".csv", ".tsv"))
    )
    return csv_file.recognises(document) and not (is_page and pasted.recognises(document))


FORMATS: dict[str, tuple[Callable[[Document], bool], Callable[[Document], Reading]]] = {
    "pdf": (pdf.recognises, pdf.read),
    "xlsx": (xlsx.recognises, xlsx.read),
    "html": (html.recognises, html.read),
    "latex": (latex.recognises, latex.read),
    "markdown": (markdown.recognises, markdown.read),
    "csv": (_is_delimited, csv_file.read),
    "text": (pasted.recognises, pasted.read),
}
"""The first that recognises a file reads it."""


def read(document: Document) -> Reading | None:
    """None for a file of no known format, and for plain text without a table. A damaged file raises DocumentError."""
    try:
        if not pdf.recognises(document):
            check_text(document.text or "")
        reader = next((reader for recognises, reader in FORMATS.values() if recognises(document)), None)
    except LimitError as error:
        # Nothing says that it was meant for kg: in a folder it is passed over, as any other data is.
        raise UnrecognisedDocumentError(error.cause, error.locator) from error
    return _within_limits(reader(document)) if reader else None


def _within_limits(reading: Reading) -> Reading:
    """A spanning cell counts in each of its places. Readers refuse what they can tell to be too large before this."""
    cells, characters = Tally(CELLS), Tally(TEXT)
    for row in (row for table in reading.tables for row in table.rows):
        COLUMNS.check(len(row.cells), row.locator)
        cells.add(len(row.cells), row.locator)
        characters.add(sum(len(cell.text) for cell in row.cells), row.locator)
    return reading
