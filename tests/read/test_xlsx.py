import datetime
import io
from typing import Any

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from kg.errors import DocumentError
from kg.read import limits
from kg.read.document import Document
from kg.read.formats import read
from kg.read.table import Reading
from kg.read.xlsx.workbook import shown


def workbook(*rows: list[Any]) -> Any:
    book: Any = Workbook()
    book.active.title = "Scores"
    for row in rows:
        book.active.append(row)
    return book


def saved(book: Any) -> bytes:
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def reading(book: Any) -> Reading:
    found = read(Document("no-extension", saved(book)))
    assert found is not None
    return found


def texts(found: Reading) -> list[list[list[str]]]:
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in found.tables]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.765, "0.0%", "76.5%"),
        (0.76543, "0%", "76.543%"),
        (76.5, '0.0"%"', "76.5%"),
        (18, "0.00", "18.00"),
        (1200, "#,##0", "1200"),
        (7, '0"B"', "7B"),
        (1e-7, "General", "0.0000001"),
        (datetime.datetime(2024, 5, 1), "d-mmm", "2024-05-01"),
    ],
)
def test_values_as_text(value: object, number_format: str, text: str) -> None:
    assert shown(value, number_format) == text


def test_titles_merged_cells_bold_and_superscripts() -> None:
    name = CellRichText("A", TextBlock(InlineFont(vertAlign="superscript"), "†"))
    book = workbook([], [None, "Our runs"], [None, "Model", "Dev"], [None, None, "P", "R"], [None, name, 1.5])
    for merged in ("B2:F2", "B3:B4", "C3:D3"):
        book.active.merge_cells(merged)
    book.active["C5"].font = book.active["XFD99999"].font = Font(bold=True)
    found = reading(book)
    assert texts(found) == [[["Model", "Dev", "Dev"], ["Model", "P", "R"], ["A", "1.5", ""]]]
    (table,) = found.tables
    method, value, _ = table.rows[2].cells
    assert (table.caption, table.headings) == ("Our runs", ("Scores",))
    assert (method.marks, value.is_bold, value.locator) == (("†",), True, "sheet Scores, cell C5")


def test_tables_side_by_side_and_one_below_another() -> None:
    book = workbook(["M", "P", None, "N", "R"], ["A", 1, None, "B", 2], [], ["O", "F"], ["C", 3])
    assert texts(reading(book)) == [[["M", "P"], ["A", "1"]], [["O", "F"], ["C", "3"]], [["N", "R"], ["B", "2"]]]


def test_an_empty_column_between_numbers_parts_nothing() -> None:
    assert texts(reading(workbook(["M", "P", None, "R", "F"], ["A", 1, None, 2, 3]))) == [
        [["M", "P", "R", "F"], ["A", "1", "2", "3"]]
    ]


def test_hidden_sheets_and_formulas_without_a_value_are_named() -> None:
    book = workbook(["M", "P", "Mean"], ["A", 1, "=B2"])
    hidden = book.create_sheet("Old")
    hidden.append(["M", "P"])
    hidden.sheet_state = "hidden"
    assert list(map(str, reading(book).notices)) == [
        "sheet Scores, cell C2: a formula has no stored value; open the workbook in a spreadsheet program and save it",
        "sheet Old: the sheet is hidden, and is read like the others",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(workbook(["M", 1]))[:-200], "cut off or damaged"),
        (saved(workbook(["M", 1])).replace(b"xl/workbook.xml", b"xl/workbook.xmm"), "is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "Workbook".encode("utf-16-le"), "save it as .xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ],
    ids=["cut", "part missing", "xls", "encrypted"],
)
def test_a_workbook_that_cannot_be_read_names_the_cause(content: bytes, cause: str) -> None:
    with pytest.raises(DocumentError, match=cause):
        read(Document("a.xlsx", content))


def test_the_unpacked_size_is_limited(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(limits.UNPACKED, "most", 1000)
    with pytest.raises(DocumentError, match="1,000 bytes unpacked"):
        reading(workbook(["M", 1]))
