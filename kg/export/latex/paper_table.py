"""The table of methods by benchmarks as booktabs, with a citation for each number."""

from collections.abc import Sequence

from kg.ask.listing import grouped
from kg.ask.results import without_model_note
from kg.ask.table import TableCell, columns_in, footnote_numbers, shown_deviation, shown_value
from kg.export.latex.escaping import tex
from kg.export.latex.floats import LabelledRows, LatexCell, LatexTable, document, text_cell
from kg.export.latex.results import Credits, joined, stacked, styled, with_spread

_MOST_COLUMNS = 6


def _cell(cell: TableCell, numbers: dict[str, int]) -> LatexCell:
    value = shown_value(cell)
    code = LatexCell(value.replace("-", "$-$"), len(value))
    marks = ",".join(str(numbers[note]) for note in cell.footnotes)
    notes = tuple(rf"\textsuperscript{{({numbers[note]})}}{tex(note)}" for note in cell.footnotes)
    mark = LatexCell(rf"\textsuperscript{{({marks})}}" * bool(marks), len(marks), notes)
    return joined(with_spread(styled("textbf", code) if cell.is_best else code, shown_deviation(cell)), mark)


def paper_table(cells: Sequence[TableCell], notes: Sequence[str]) -> str:
    """A citation that a row's numbers share stands once, at its method."""
    credits, numbers, columns = Credits(cells), footnote_numbers(cells), columns_in(cells)
    caption = "Each number is from where it was first reported."
    caption += " Bold: the best of those in its column that the evidence holds together." * any(
        cell.is_best for cell in cells
    )
    tables = []
    for start in range(0, len(columns), _MOST_COLUMNS):
        chosen, rows = columns[start : start + _MOST_COLUMNS], []
        for own in grouped((cell for cell in cells if cell.column in chosen), lambda cell: cell.row):
            cited = {cell.column: credits.of(cell) for cell in own}
            shared = list(cited.values())[:1] if len(set(cited.values())) == 1 else []
            values = {cell.column: joined(_cell(cell, numbers), *[cited[cell.column]] * (not shared)) for cell in own}
            rows.append(
                [joined(text_cell(own[0].row), *shared), *(values.get(each, LatexCell("--", 1)) for each in chosen)]
            )
        header = [text_cell("Method"), *(stacked(column.rsplit(": ", 1)) for column in chosen)]
        tables.append(LatexTable(tex(caption), header, [False, *[True] * len(chosen)], [LabelledRows(rows)]))
    return document(tables, without_model_note(notes))
