"""Booktabs tables that fit a page. With no other package, a long table has to be cut into several."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kg.export.latex.escaping import clipped, escaped, guarded, printed_width, tex

# In characters and lines of \small type, on the page of the class `article`.
PAGE_WIDTH = 76
COLUMN_GAP = 2
_PAGE_LINES = 42
_NOTE_WIDTH = 85
# LaTeX holds back only so many floats.
_FLOATS_IN_A_ROW = 8
_LONGEST_CELL = 400
_LONGEST_WORD = 20
_NARROWEST = 9
_MOST_COLUMNS = 8
_NOTES_PRINTED = 4


@dataclass(frozen=True, slots=True)
class LatexCell:
    code: str = ""
    width: int = 0
    """About how many characters it prints."""
    notes: tuple[str, ...] = ()
    """The code of the notes that its marks point to."""


def text_cell(text: str) -> LatexCell:
    """A long word, such as an address, may break at its punctuation."""
    text = clipped(text, _LONGEST_CELL)
    pieces = (
        re.findall(r"[^/_.,=]{1,12}[/_.,=]?|.", word) if len(word) > _LONGEST_WORD else [word] for word in text.split()
    )
    code = " ".join(r"\allowbreak{}".join(map(escaped, word)) for word in pieces)
    return LatexCell(guarded(code), printed_width(text))


@dataclass(frozen=True)
class LabelledRows:
    rows: Sequence[Sequence[LatexCell]]
    label: LatexCell | None = None


@dataclass(frozen=True)
class LatexTable:
    caption: str
    header: Sequence[LatexCell]
    is_numeric: Sequence[bool]
    blocks: Sequence[LabelledRows]
    spans: Sequence[tuple[LatexCell, int]] = ()
    """Headings above the header, each with the number of columns under it."""


def _widths(table: LatexTable) -> tuple[list[int], list[int]]:
    """What each column needs, and what it gets: the widest columns of text give way."""
    rows = [table.header, *(row for block in table.blocks for row in block.rows)]
    needed = [max(cell.width for cell in column) for column in zip(*rows, strict=True)]
    last = 0
    for cell, count in table.spans:  # A heading that is wider than its columns widens the last of them.
        last += count
        needed[last - 1] += max(0, cell.width + COLUMN_GAP - sum(needed[last - count : last]))
    given = list(needed)
    for _ in range(sum(needed) + COLUMN_GAP * (len(needed) - 1) - PAGE_WIDTH):
        soft = [index for index, width in enumerate(given) if width > _NARROWEST and not table.is_numeric[index]]
        if not soft:
            break
        given[max(soft, key=given.__getitem__)] -= 1
    return needed, given


def _room_for_label(given: Sequence[int]) -> int:
    return max(sum(given) + COLUMN_GAP * (len(given) - 1), 2 * PAGE_WIDTH // 3)


def _share(width: int) -> str:
    return rf"{min(width, PAGE_WIDTH) / (PAGE_WIDTH + 2 * COLUMN_GAP):.2f}\linewidth"


def _line(cells: Sequence[LatexCell], wraps: Sequence[bool]) -> str:
    codes = (
        rf"\raggedright {cell.code}" if wrap and cell.code else cell.code
        for cell, wrap in zip(cells, wraps, strict=True)
    )
    return " & ".join(codes) + (r" \tabularnewline" if wraps[-1] else r" \\")


def _span_lines(spans: Sequence[tuple[LatexCell, int]]) -> Iterator[str]:
    yield " & ".join(rf"\multicolumn{{{count}}}{{c}}{{{cell.code}}}" for cell, count in spans) + r" \\"
    last = 0
    for cell, count in spans:
        last += count
        if cell.code:
            yield rf"\cmidrule(lr){{{last - count + 1}-{last}}}"


def _pages(table: LatexTable, given: Sequence[int]) -> Iterator[list[LabelledRows]]:
    """A block that goes on over the page has its label again."""
    page: list[LabelledRows] = []
    notes: set[str] = set()
    lines = 0
    for block in table.blocks:
        rows: list[Sequence[LatexCell]] = []
        heading = 1 + (math.ceil(block.label.width / _room_for_label(given)) if block.label else 0)
        lines += heading
        for row in block.rows:
            own = {note for cell in (*row, block.label or LatexCell()) for note in cell.notes}
            height = max(math.ceil(cell.width / (width or 1)) for cell, width in zip(row, given, strict=True))
            if lines + height + len(own - notes) > _PAGE_LINES and (page or rows):
                yield [*page, *([LabelledRows(rows, block.label)] if rows else [])]
                page, rows, notes, lines = [], [], set(), heading
            lines += max(height, 1) + sum(math.ceil(len(note) / _NOTE_WIDTH) for note in own - notes)
            notes |= own
            rows.append(row)
        page.append(LabelledRows(rows, block.label))
    yield page


def _floats(table: LatexTable, remarks: Sequence[str]) -> Iterator[str]:
    needed, given = _widths(table)
    wraps = [need > got for need, got in zip(needed, given, strict=True)]
    kinds = "".join(
        f"p{{{_share(width)}}}" if wrap else "r" if numeric else "l"
        for width, wrap, numeric in zip(given, wraps, table.is_numeric, strict=True)
    )
    room = _room_for_label(given)
    pages = list(_pages(table, given))
    for number, page in enumerate(pages, start=1):
        part = f" Part {number} of {len(pages)}." * (len(pages) > 1)
        lines = [r"\begin{table}[htbp]", r"\centering\small", r"\setlength{\tabcolsep}{4pt}"]
        lines += [rf"\caption{{{table.caption}{part}}}", r"\smallskip"] if table.caption or part else []
        lines += [rf"\begin{{tabular}}{{{kinds}}}", r"\toprule", *(_span_lines(table.spans) if table.spans else ())]
        lines.append(_line(table.header, wraps))
        for block in page:
            lines.append(r"\midrule")
            if label := block.label:
                code = (
                    label.code
                    if label.width <= room
                    else rf"\parbox[t]{{{_share(room)}}}{{\raggedright {label.code}\strut}}"
                )
                lines.append(rf"\multicolumn{{{len(given)}}}{{l}}{{{code}}} \\")
            lines += (_line(row, wraps) for row in block.rows)
        lines += [r"\bottomrule", r"\end{tabular}"]
        cells = (cell for block in page for row in ([block.label or LatexCell()], *block.rows) for cell in row)
        notes = [
            *dict.fromkeys(note for cell in cells for note in cell.notes),
            *(remarks if number == len(pages) else ()),
        ]
        if notes:
            lines += [r"\par\smallskip", r"{\footnotesize"]
            lines += [*(rf"{note}\par" for note in notes), "}"]
        yield "\n".join([*lines, r"\end{table}"])


def document(tables: Sequence[LatexTable], remarks: Iterable[str]) -> str:
    """The first remarks are printed under the last table. The rest, and all where there is no table, are comments."""
    codes = [tex(remark) for remark in remarks]
    printed = codes[:_NOTES_PRINTED] if tables else []
    parts = ["\n".join([r"% Needs \usepackage{booktabs}.", *(f"% {code}" for code in codes[len(printed) :])])]
    floats = (each for table in tables for each in _floats(table, printed if table is tables[-1] else []))
    for number, each in enumerate(floats):
        parts += [r"\clearpage", each] if number and number % _FLOATS_IN_A_ROW == 0 else [each]
    return "\n\n".join(parts) + "\n"


def _indented(text: str) -> LatexCell:
    """The branches of a tree become its indentation."""
    words = text.lstrip(" │├└─")
    cell, depth = text_cell(words), min(len(text) - len(words), _LONGEST_WORD)
    return LatexCell(rf"\hspace*{{{depth / 4:g}em}}{cell.code}", cell.width + depth) if depth > 1 else cell


def plain_tables(caption: str, columns: dict[str, bool], rows: Sequence[dict[str, str]]) -> Iterator[LatexTable]:
    """Text as it is, under columns that each say if they hold numbers. Too many go on in another table."""
    first, *others = columns
    for start in range(0, len(others) or 1, _MOST_COLUMNS - 1):
        names = [first, *others[start : start + _MOST_COLUMNS - 1]]
        body = LabelledRows([[_indented(row[name]) for name in names] for row in rows])
        yield LatexTable(tex(caption), [text_cell(name) for name in names], [columns[name] for name in names], [body])
