"""The sheets of a table as it is printed, with the gains, counts and averages that are no results."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import median_low

from kg.audit.arithmetic.sheets import Figure, Series, Sheet, name_of
from kg.audit.numbers import decimals_in
from kg.extract.tables import layout
from kg.extract.tables.values import is_blank, values_in
from kg.read.table import Cell, Row, Table

_AMOUNT = r"(?P<amount>[0-9]{0,9}(?:\.|,(?![0-9]{3}))?[0-9]{1,9}) ?%?"
_SIGN = "[-+−–↑↓▲▼⇑⇓]"
_GAIN_BESIDE = [
    re.compile(pattern)
    for pattern in (
        rf"(?<=[0-9%*†‡)A-Za-z]) ?[(\[] ?(?P<sign>{_SIGN}{{1,2}}) ?{_AMOUNT} ?(?:pp|pts?)? ?[↑↓]?[)\]]$",
        rf"(?<=[0-9%*†‡)]) ?[(\[] ?{_AMOUNT} ?(?P<sign>[↑↓])[)\]]$",
        rf"(?<=[0-9%*†‡]) ?(?P<sign>[+↑↓▲▼]{_SIGN}?|(?<=\.[0-9]) ?[-−]|(?<=\.[0-9]{{2}}) ?[-−]) ?{_AMOUNT}$",
        rf"^\((?P<sign>{_SIGN}) ?{_AMOUNT}\) ?(?=[0-9])",
    )
]
_SIGNED = re.compile(r"\(? ?[+↑↓▲▼]|[^↑↓]*[0-9%] ?[↑↓]\)$|\([0-9.]+ ?%\)$")
_LONGEST_CELL = 80
_LARGEST = 1e15


def _text(cell: Cell) -> str:
    return " ".join(cell.text.split())


def _figures(cell: Cell, source: str, *, spans: bool) -> list[Figure | None]:
    text, place, gain = cell.text.strip(), f"{source}, {cell.locator}", None
    if len(text) > _LONGEST_CELL:
        return []
    # "3+4" holds no gain.
    patterns = () if set(text).isdisjoint(".(") else _GAIN_BESIDE
    if found := next(filter(None, (pattern.search(_text(cell)) for pattern in patterns)), None):
        amount, text = found["amount"].replace(",", "."), _text(cell).replace(found[0], "")
        value = -float(amount) if found["sign"][-1] in "-−–↓▼⇓" else float(amount)
        gain = Figure(value, len(amount.partition(".")[2]), found[0].strip("()[] "), place, is_signed=True)
    values = values_in(text) or values_in(text, ",")
    return [
        Figure(
            float(each.number.value),
            decimals_in(each.number.value),
            re.split(r"(?<=[0-9%]) ?[±(\[]", each.text)[0].strip("() "),
            place,
            bool(spans or cell.marks or each.number.mark or text[0] in "(~≈<>"),
            bool(_SIGNED.match(each.text)),
            "\\underline" in cell.written or "<u>" in cell.written,
            "±" in text,
            gain if len(values) == 1 else None,
        )
        if each and abs(each.number.value) < _LARGEST
        else None
        for each in values
    ]


def _names(texts: Sequence[Sequence[str]]) -> Iterator[str]:
    """Each row's first labels, as many as tell it from the others."""
    uses = Counter(tuple(own[:count]) for own in texts for count in range(1, len(own) + 1))
    for own in texts:
        count = next((count for count in range(1, len(own)) if uses[tuple(own[:count])] == 1), len(own))
        yield name_of(own[:count])


def _rows(block: layout.Block, worded: Sequence[int], first_score: int) -> list[Series]:
    """A label that is printed once for several rows is carried down to the next rule."""
    labels, texts = list[list[str]](), list[list[str]]()
    for line in block.lines:
        own = [_text(line.row.cells[at]) for at in worded]
        if own[1:] and labels and not own[0] and not line.starts_section:
            own[0] = labels[-1][0]
        labels.append(own)
        cited = (
            text or " ".join(line.row.cells[at].citations)
            for at, text in zip(worded, own, strict=True)
            if at < first_score
        )
        texts.append([text for text in cited if any(map(str.isalpha, text))] or [f"Row {own[0] or len(labels)}"])
    sections = accumulate(int(line.starts_section) for line in block.lines)
    return [
        Series(("".join(line.groups[-1:]), *own), name, section)
        for line, own, name, section in zip(block.lines, labels, _names(texts), sections, strict=True)
    ]


def _printed(block: layout.Block, source: str, caption: str) -> Sheet:
    uses = Counter(cell for line in block.lines for cell in line.row.cells)
    read = {cell: _figures(cell, source, spans=count > 1) for cell, count in uses.items()}
    cells = [[line.row.cells[at] for line in block.lines] for at in range(block.width)]
    numeric = [
        at
        for at, own in enumerate(cells)
        if sum(bool(read[cell]) for cell in own) * 2 >= max(1, sum(not is_blank(cell.text.strip()) for cell in own))
    ]
    worded = [at for at in range(block.width) if not at or at not in numeric]
    rows = _rows(block, worded, min(filter(None, numeric), default=1))
    columns = list[Series]()
    for at in numeric:
        heads = [_text(row.cells[at]) if at < len(row.cells) else "" for row in block.header]
        # A cell such as "61.2 / 70.4" holds two columns.
        count = median_low(len(read[cell]) for cell in cells[at] if read[cell])
        for part in range(count):
            labels = [each.split("/")[part].strip() if each.count("/") + 1 == count else each for each in heads]
            labels.append(f"(value {part + 1})" if count > 1 and labels == heads else "")
            column = Series(tuple(labels), name_of(labels) or f"Column {at + 1}")
            for row, cell in enumerate(cells[at]):
                if len(read[cell]) == count and (figure := read[cell][part]):
                    column.figures[row] = rows[row].figures[len(columns)] = figure
                elif len(read[cell]) != count and any(map(str.isdigit, cell.text)):
                    column.unread.add(row)
            columns.append(column)
    return Sheet(columns, rows, caption)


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
        return [[_text(cell) for cell in row.cells[cells]] for row in rows]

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
    half, heads = block.width // 2, [_text(cell) for row in block.header[:1] for cell in row.cells]
    if not (
        half > 1
        and heads[:half] == heads[half:]
        and any(_text(line.row.cells[half])[:1].isalpha() for line in block.lines)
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


def printed_sheets(table: Table, source: str) -> Iterator[Sheet]:
    shape = layout.lay_out(table)
    notes = [each for each in table.below if not each[:1].isalnum()]
    around = [table.caption] if table.caption else [*table.above[-1:], *table.below[:1]]
    caption = " ".join((*around, *shape.titles, *shape.notes, *notes))
    blocks = _joined(list(map(_with_short_rows, shape.blocks)))
    return (_printed(half, source, caption) for block in blocks if block.lines for half in _halves(block))
