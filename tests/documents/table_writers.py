"""One table, as rows of texts with the header first, written in each format that kg reads."""

import csv
import html
import io
import re
import zipfile
from functools import partial

from openpyxl.utils import get_column_letter

from tests.documents.pdf_writer import Pdf

_OFFICE = "http://schemas.openxmlformats.org"
SPREADSHEET = f"{_OFFICE}/spreadsheetml/2006/main"
_ROWS_ON_A_PAGE = 45


def markdown(grid):
    rows = [[re.sub(r"[\\|*_`\[\]<>&$~]", r"\\\g<0>", text) for text in row] for row in grid]
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]).encode()


def html_table(grid):
    rows = ("<tr>" + "".join(f"<td>{html.escape(text)}</td>" for text in row) + "</tr>\n" for row in grid)
    return f"<table>\n{''.join(rows)}</table>\n".encode()


def delimited(delimiter, grid):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(grid)
    return text.getvalue().encode()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def workbook_parts(*sheets, strings=""):
    """From the XML inside each `<worksheet>`, and inside the list of shared strings."""
    numbers, kind = range(1, len(sheets) + 1), "application/vnd.openxmlformats-officedocument.spreadsheetml"
    links = f"{_OFFICE}/officeDocument/2006/relationships"
    return {
        "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/>'
        f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}.sharedStrings+xml"/></Types>',
        "xl/workbook.xml": f'<workbook xmlns="{SPREADSHEET}" xmlns:r="{links}"><sheets>'
        + "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="s{n}"/>' for n in numbers)
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        + "".join(f'<Relationship Id="s{n}" Type="{links}/worksheet" Target="worksheets/s{n}.xml"/>' for n in numbers)
        + "</Relationships>",
        "xl/sharedStrings.xml": f'<sst xmlns="{SPREADSHEET}">{strings}</sst>',
        **{f"xl/worksheets/s{n}.xml": f'<worksheet xmlns="{SPREADSHEET}">{sheets[n - 1]}</worksheet>' for n in numbers},
    }


def sheet_cell(column, row, text):
    return f'<c r="{get_column_letter(column)}{row}" t="inlineStr"><is><t>{html.escape(text)}</t></is></c>'


def sheet_data(grid):
    rows = (
        f'<row r="{number}">{"".join(sheet_cell(at, number, text) for at, text in enumerate(row, 1) if text)}</row>'
        for number, row in enumerate(grid, 1)
    )
    return f"<sheetData>{''.join(rows)}</sheetData>"


def xlsx(grid):
    return zipped(workbook_parts(sheet_data(grid)))


def latex(grid):
    rows = (" & ".join(re.sub(r"[&%$#_{}]", r"\\\g<0>", text) for text in row) + " \\\\\n" for row in grid)
    return f"\\begin{{tabular}}{{{'l' * len(grid[0])}}}\n{''.join(rows)}\\end{{tabular}}\n".encode()


def _widths(grid):
    return [max(map(len, column)) + 2 for column in zip(*grid, strict=True)]


def aligned(grid):
    widths = _widths(grid)
    return "".join("".join(map(str.ljust, row, widths)) + "\n" for row in grid).encode()


def drawn(grid):
    widths = _widths(grid)
    rule = "+" + "".join("-" * (width + 1) + "+" for width in widths) + "\n"
    return (rule + "".join("| " + "| ".join(map(str.ljust, row, widths)) + "|\n" + rule for row in grid)).encode()


def pdf(grid):
    """A long table goes on under the same header on the next page."""
    lefts = [40]
    for width in _widths(grid)[:-1]:
        lefts.append(lefts[-1] + 7 * width + 10)
    file = Pdf()
    file.pages = []
    for start in range(1, len(grid), _ROWS_ON_A_PAGE):
        rows = grid[start : start + _ROWS_ON_A_PAGE]
        file.new_page()
        file.rows(lefts, 72, "|".join(grid[0]))
        file.rows(lefts, 90, *map("|".join, rows))
        file.rules(35, lefts[-1] + 7 * _widths([grid[0], *rows])[-1], 60, 77, 82 + 14 * len(rows))
    return file.content()


WRITERS = {
    "Markdown": markdown,
    "HTML": html_table,
    "CSV": partial(delimited, ","),
    "CSV with semicolons": partial(delimited, ";"),
    "TSV": partial(delimited, "\t"),
    "XLSX": xlsx,
    "LaTeX": latex,
    "aligned text": aligned,
    "drawn text": drawn,
    "PDF": pdf,
}
