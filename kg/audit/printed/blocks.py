"""The blocks of a table, mended where the page has cut them."""

from collections.abc import Sequence
from dataclasses import replace

from kg.extract.tables import layout
from kg.extract.tables.columns import text_of
from kg.read.table import Cell, Row


def _with_short_rows(block: layout.Block) -> layout.Block:
    """LaTeX lets a row end early."""
    short = [
        replace(line, row=replace(row, cells=row.cells + (Cell("", row.locator),) * (block.width - len(row.cells))))
        for line in block.misfits
        if len((row := line.row).cells) < block.width
    ]
    return replace(block, lines=sorted((*block.lines, *short), key=lambda line: line.position))


def _joined(blocks: Sequence[layout.Block]) -> list[layout.Block]:
    """A table that is too wide for the page goes on below, with the same rows under other headings."""

    def texts(rows: Sequence[Row], cells: slice) -> list[list[str]]:
        return [[text_of(cell) for cell in row.cells[cells]] for row in rows]

    def beside(left: Row, right: Row) -> Row:
        return replace(left, cells=left.cells + right.cells[1:])

    found = list(blocks[:1])
    for block in blocks[1:]:
        last = found[-1]
        left, right = ([*each.header, *(line.row for line in each.lines)] for each in (last, block))
        is_new = texts(last.header, slice(1, None)) != texts(block.header, slice(1, None))
        if is_new and len(last.header) == len(block.header) and texts(left, slice(1)) == texts(right, slice(1)):
            rows, depth = list(map(beside, left, right)), len(last.header)
            lines = [replace(line, row=row) for line, row in zip(last.lines, rows[depth:], strict=True)]
            found[-1] = layout.Block(rows[:depth], lines, width=last.width + block.width - 1)
        else:
            found.append(block)
    return found


def _halves(block: layout.Block) -> list[layout.Block]:
    """A table that is too long for the page goes on beside itself, with other rows under the same headings."""
    half, heads = block.width // 2, [text_of(cell) for row in block.header[:1] for cell in row.cells]
    if not (
        half > 1
        and heads[:half] == heads[half:]
        and any(text_of(line.row.cells[half])[:1].isalpha() for line in block.lines)
    ):
        return [block]
    return [
        layout.Block(
            [replace(row, cells=row.cells[side]) for row in block.header],
            [replace(line, row=replace(line.row, cells=line.row.cells[side])) for line in block.lines],
            width=half,
        )
        for side in (slice(half), slice(half, None))
    ]


def mended(blocks: Sequence[layout.Block]) -> list[layout.Block]:
    return [half for block in _joined(list(map(_with_short_rows, blocks))) for half in _halves(block)]
