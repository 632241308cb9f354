"""One region of a page, as rows of cells."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from kg.errors import DocumentError
from kg.read.limits import PDF_COLUMNS
from kg.read.pdf.body import body_rows
from kg.read.pdf.columns import (
    CellContent,
    Slots,
    TextLine,
    cell_contents,
    columns_of,
    is_number,
    span_of,
    text_lines,
    usual_space,
)
from kg.read.pdf.header import Frame, header_rows
from kg.read.pdf.layout import Box, PageView, Phrase
from kg.read.pdf.prose import unwrapped
from kg.read.table import Cell, Row

_MAX_HEADER_LINES = 8
_TWO_VALUES = re.compile(r"-?\d{1,9}\.\d{1,9}%? -?\d{1,9}\.\d{1,9}%?(?: |$)")


def rows_of(page: PageView, box: Box) -> tuple[Row, ...]:
    """Raises DocumentError where the columns cannot be told apart."""
    words = [word for word in page.words if box.holds(word.box)]
    verticals = [rule for rule in page.verticals if rule.shared_width(box) > -2 and rule.distance_down(box) < 0]
    horizontals = [rule for rule in page.horizontals if box.holds(rule) and not _is_underline(rule, page)]
    lines = text_lines((word for word in words if not word.is_turned), verticals, usual_space(words))
    if len(lines) < 2:
        raise DocumentError("it has no rows under its header", page.locator)
    turned = [Phrase((word,)) for word in words if word.is_turned]
    size = median(line.size for line in lines)
    count, is_clear = _header_lines(lines, turned, [rule for rule in horizontals if rule.width > 0.93 * box.width])
    start = lines[count].box.top
    columns = _columns(lines[:count], lines[count:], [label for label in turned if label.box.y > start], size)
    PDF_COLUMNS.check(len(columns), page.locator)
    if len(columns) < 2:
        raise DocumentError("it does not fall into columns", page.locator)
    frame = Frame(box, columns, horizontals, verticals, size)
    cells = [cell_contents(line, columns) for line in lines]
    labels = [CellContent((label,), span_of(label.box, columns)) for label in turned]
    top = [cell for line in cells[:count] for cell in line] + [label for label in labels if label.box.y <= start]
    head = header_rows(top, frame)
    body = body_rows(cells[count:], [label for label in labels if label.box.y > start], frame)
    if sum(any(_TWO_VALUES.match(cell.text) for cell in row.cells) for row in body) * 4 > len(body):
        raise DocumentError("its columns cannot be told apart", page.locator)
    made: dict[CellContent, Cell] = {}
    rows = [Row(_cells(slots, made, page.locator, True), page.locator, is_clear) for slots in head]
    heights = [lines[count - 1].y if count else box.top - 1, *(row.y for row in body)]
    for row, (above, y) in zip(body, pairwise(heights), strict=True):
        is_ruled = any(above < rule.y < y and rule.width > box.width / 2 for rule in horizontals)
        rows.append(Row(_cells(row.slots, made, page.locator, False), page.locator, rule_above=is_ruled))
    return tuple(rows)


def _is_underline(rule: Box, page: PageView) -> bool:
    if rule.width > 150:
        return False
    over = [word.box for word in page.words if 0 < rule.y - word.baseline < 0.35 * word.size]
    return any(abs(box.left - rule.left) < 1 for box in over) and any(box.right > rule.right - 1 for box in over)


def _header_lines(lines: Sequence[TextLine], turned: Sequence[Phrase], rules: Sequence[Box]) -> tuple[int, bool]:
    """How many lines the header has, and whether a rule says so."""
    first = min([lines[0].y, *(label.box.y for label in turned)])
    counts = [sum(line.y < rule.y for line in lines) for rule in rules if first < rule.y < lines[-1].y]
    values = next((index for index, line in enumerate(lines) if _holds_values(line)), None)
    if counts and counts[0] <= _MAX_HEADER_LINES and sum(map(_holds_values, lines[: counts[0]])) < 2:
        # A grid also has a rule between the levels of its header.
        levels = [
            count
            for above, count in pairwise(counts)
            if count == values and count <= 4 and len(lines[above].phrases) > max(len(lines[0].phrases), 1)
        ]
        return (levels[0] if levels else counts[0]), values != 0 or len(lines) > 2
    count = values if values is not None and values <= _MAX_HEADER_LINES else 1
    while count > 1 and len(lines[count - 1].phrases) == 1:
        count -= 1
    return count, False


def _holds_values(line: TextLine) -> bool:
    has_decimal = any(re.match(r"\W?\d{0,9}\.\d", phrase.text) for phrase in line.phrases[1:])
    return (has_decimal and line.numbers > 0) or line.numbers * 2 >= len(line.phrases) > 1


def _columns(head: Sequence[TextLine], body: Sequence[TextLine], turned: Sequence[Phrase], size: float) -> list[Box]:
    boxes = [phrase.box for line in body if len(line.phrases) > 1 for phrase in line.phrases]
    columns = columns_of(boxes)
    # A group row must not make a column, but a label between two rows may be alone in its own.
    between = [
        line.box
        for pair in pairwise(body)
        for line in pair
        if len(line.phrases) == 1 and pair[1].y - pair[0].y < 0.88 * size
    ]
    lone = [*between, *(label.box for label in turned)]
    columns = columns_of(boxes + [box for box in lone if sum(box.shared_width(other) > 0 for other in columns) < 2])
    if not head:
        return columns
    columns = [column for index, column in enumerate(columns) if not _is_gutter(index, columns, head, body)]
    return sorted(columns + _empty_columns(head, columns), key=lambda box: box.left)


def _is_gutter(index: int, columns: Sequence[Box], head: Sequence[TextLine], body: Sequence[TextLine]) -> bool:
    """What stands there has no header and no neighbours: it is centred on the two columns beside it."""

    def fills(line: TextLine, column: Box) -> bool:
        return any(column.left <= phrase.box.x <= column.right for phrase in line.phrases)

    if not 1 < index < len(columns) - 1 or fills(head[-1], columns[index]):
        return False
    own = [line for line in body if fills(line, columns[index])]
    return not any(fills(line, columns[index + side]) for line in own for side in (-1, 1))


def _empty_columns(head: Sequence[TextLine], columns: Sequence[Box]) -> list[Box]:
    """Labels over nothing, whose neighbouring columns have labels of their own."""
    if not columns:
        return []
    labels = [phrase.box for line in head for phrase in line.phrases]
    lowest = [phrase.box for phrase in head[-1].phrases]
    empty = [
        box
        for box in labels
        if (box in lowest or box.right < columns[0].left)
        and all(box.shared_width(column) <= 0 for column in columns)
        and any(other.shared_width(columns[span_of(box, columns).start]) > 0 for other in labels)
    ]
    return columns_of(empty)


def _cells(slots: Slots, made: dict[CellContent, Cell], locator: str, is_header: bool) -> tuple[Cell, ...]:
    for content in slots:
        if content and content not in made:
            made[content] = _cell(content, locator, is_header)
    return tuple(made[content] if content else Cell("", locator) for content in slots)


def _cell(content: CellContent, locator: str, is_header: bool) -> Cell:
    words = [word for phrase in content.phrases for word in phrase.words]
    lines = [phrase.text for phrase in content.phrases]
    text = "\n".join(lines).replace("-\n", "-") if is_header else unwrapped(lines)
    text = re.sub(r"(?<=\d)± ", " ± ", text)
    is_bold = words[0].is_bold if is_number(text) else Phrase(tuple(words)).is_bold
    marks = tuple(mark for word in words for mark in word.marks)
    return Cell(text, locator, " ".join(word.written for word in words), is_bold, marks)
