"""What the order of the file says of a table's cells.

Typesetters write a table cell by cell and row by row. So the lines of a wrapped cell follow each other, and a label
that spans rows comes with the first of them, wherever it is drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kg.read.pdf.columns import TextLine, is_value
from kg.read.pdf.layout import Box, Phrase, Phrases, Word


@dataclass(frozen=True, eq=False)
class TallCell(Phrases):
    """It has several lines, or is drawn lower than its row."""

    row_y: float


def tall_cells(lines: Sequence[TextLine], words: Sequence[Word], rules: Sequence[Box], size: float) -> list[TallCell]:
    """None of them if the file goes down the columns. `words` are in its order."""
    places = {word: place for place, word in enumerate(words)}
    phrases = sorted((phrase for line in lines for phrase in line.phrases), key=lambda phrase: places[phrase.words[0]])
    if sum(_is_under(a, b, size) and is_value(a.text) and is_value(b.text) for a, b in pairwise(phrases)) > 1:
        return []
    rows: list[list[Phrases]] = []
    for cell in _cells(phrases, rules, size):
        if not rows or not _is_right_of(rows[-1][-1].box, cell.box):
            rows.append([])
        rows[-1].append(cell)
    return [cell for row in rows if len(row) > 1 for cell in _tall_in(row, size)]


def _is_under(above: Phrase, phrase: Phrase, size: float) -> bool:
    return 0.6 * size < phrase.box.y - above.box.y < 1.55 * size and phrase.box.shared_width(above.box) > 0


def _is_right_of(left: Box, box: Box) -> bool:
    return box.left > left.right - 1


def _cells(phrases: Sequence[Phrase], rules: Sequence[Box], size: float) -> list[Phrases]:
    stacks: list[list[Phrase]] = []
    for phrase in phrases:
        if stacks and _may_go_on(stacks[-1][-1], phrase, rules, size):
            stacks[-1].append(phrase)
        else:
            stacks.append([phrase])
    cells: list[Phrases] = []
    for stack, after in zip(stacks, [*(stack[0].box for stack in stacks[1:]), None], strict=False):
        # What stands over a cell may be a group's label, or the end of the row before.
        while len(stack) > 1 and not _is_one_cell(Phrases(tuple(stack)), cells[-1:], after, size):
            cells.append(Phrases((stack.pop(0),)))
        cells.append(Phrases(tuple(stack)))
    return cells


def _may_go_on(above: Phrase, phrase: Phrase, rules: Sequence[Box], size: float) -> bool:
    if not _is_under(above, phrase, size) or (is_value(above.text) and is_value(phrase.text)):
        return False
    return not any(above.box.y < rule.y < phrase.box.y and rule.left < phrase.box.x < rule.right for rule in rules)


def _is_one_cell(stack: Phrases, before: Sequence[Phrases], after: Box | None, size: float) -> bool:
    """The row goes back up after it, or ends with it."""
    box = stack.box
    if after and _is_right_of(stack.phrases[-1].box, after):
        return after.y < box.y + 0.3 * size
    return any(_is_right_of(cell.box, box) and cell.box.distance_down(box) < 0 for cell in before)


def _tall_in(row: Sequence[Phrases], size: float) -> list[TallCell]:
    plain = [cell.box.y for cell in row if len(cell.phrases) == 1]
    # The last cells of a row are values, which seldom span rows.
    y = min(plain[-2:] if len(row) > 2 else plain, default=min(cell.phrases[0].box.y for cell in row))
    last = max((index for index, cell in enumerate(row) if cell.box.top < y < cell.box.bottom), default=0)
    return [
        TallCell(cell.phrases, y)
        for index, cell in enumerate(row)
        if (index < last and cell.box.y > y + 0.3 * size)
        or (len(cell.phrases) > 1 and cell.box.top < y < cell.box.bottom)
    ]
