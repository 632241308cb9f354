"""Rows with more or fewer cells than their header."""

from collections.abc import Sequence
from dataclasses import replace

from kg.extract.notices import refusal
from kg.extract.tables.columns import Column, Content
from kg.extract.tables.layout import Block, Line
from kg.extract.tables.values import has_value, is_amount, is_blank
from kg.read.table import Cell
from kg.records import Notice


def admit_misfits(block: Block, columns: Sequence[Column]) -> list[Notice]:
    """Takes in the rows that differ only after the last column of results, and refuses the others."""
    notices = []
    for line in block.misfits:
        if _fits(line, columns):
            blank = Cell("", line.row.locator)
            cells = (*line.row.cells, *[blank] * block.width)[: block.width]
            block.lines.append(replace(line, row=replace(line.row, cells=cells)))
        elif any(is_amount(cell.text.strip()) for cell in line.row.cells):
            message = f"the row has {len(line.row.cells)} cells where the header has {block.width}, and is not read"
            notices.append(refusal(message, line.row.locator))
    block.lines.sort(key=lambda line: line.position)
    return notices


def _fits(line: Line, columns: Sequence[Column]) -> bool:
    texts = [cell.text.strip() for cell in line.row.cells]
    extra = texts[len(columns) :]
    if any(map(is_amount, extra)) or (any(extra) and columns[-1].content is Content.SCORES):
        return False
    if any(
        column.content not in (Content.LINK, Content.PAPER, Content.LABELS, Content.EMPTY)
        for column in columns[len(texts) :]
    ):
        return False
    return all(
        is_blank(text)
        or (
            has_value(text)
            if column.content is Content.SCORES
            else column.content not in (Content.LINK, Content.PAPER) or not has_value(text)
        )
        for column, text in zip(columns, texts, strict=False)
    )
