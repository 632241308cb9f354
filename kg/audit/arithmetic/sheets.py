"""A table as bare numbers with labels on both sides, so that rows and columns can be treated alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from statistics import median_low
from textwrap import shorten

from kg.ask.results import Result, place_of, printed
from kg.audit.grid import lay_out
from kg.audit.numbers import decimals
from kg.audit.word_lists import is_only, says
from kg.extract.tables import layout
from kg.extract.tables.values import is_blank, values_in
from kg.extract.tables.words import unbracketed, words_in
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
_OF_A_TABLE = re.compile(r", table [0-9]+(?: \(#\w+\))?$")
_LONGEST_CELL = 80
_LONGEST_NAME = 60
_LARGEST = 1e15


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """One printed number."""

    value: float
    decimals: int
    text: str
    place: str
    is_marked: bool = False
    """A footnote, brackets or a span sets it apart from its neighbours."""
    is_signed: bool = False
    is_underlined: bool = False
    has_spread: bool = False
    gain: "Figure | None" = None
    """The one printed beside it."""
    result: Result | None = None

    @property
    def rounding(self) -> float:
        """Digits past the fifth are often the noise of floating point."""
        return max(0.5 * 10.0**-self.decimals, abs(self.value) * 1e-5) * 1.00001


@dataclass(frozen=True, eq=False)
class Series:
    """A row or a column."""

    labels: tuple[str, ...]
    """One for each level, the outermost first."""
    name: str
    section: int = 0
    """How many rules stand above a row."""
    figures: dict[int, Figure] = field(default_factory=dict)
    """By the position of the series that crosses it there."""

    @cached_property
    def size(self) -> float:
        return median_low([abs(each.value) for each in self.figures.values()] or [0])

    @cached_property
    def holds_gains(self) -> bool:
        is_signed = sum(each.is_signed for each in self.figures.values()) * 2 > len(self.figures)
        # "Accuracy (Δ)" heads values that have their gains beside them.
        has_gains = any(each.gain for each in self.figures.values())
        return is_signed or any(_names_a_gain(unbracketed(label) if has_gains else label) for label in self.labels)


@dataclass(frozen=True)
class Sheet:
    series: Sequence[Series]
    across: Sequence[Series]
    caption: str = ""
    is_printed: bool = True
    """Stored results have lost their order and their caption."""
    is_turned: bool = False
    """Whether `series` are the rows."""

    def turned(self) -> "Sheet":
        return Sheet(self.across, self.series, self.caption, self.is_printed, not self.is_turned)


def _names_a_gain(label: str) -> bool:
    """As "Rel. improv." and "F1 gain", but not the threshold "δ < 1.25"."""
    words = words_in(label.replace("δ", ""))
    return any(is_only("gain", word) for word in (*words[:1], *words[-1:])) or says("plain gain", " ".join(words))


def _name(labels: Sequence[str]) -> str:
    own = [label for label in dict.fromkeys(labels) if label]
    whole = [label for label in own if not any(f" {label} " in f" {other} " for other in own if other != label)]
    return shorten(" ".join(whole), _LONGEST_NAME, placeholder="…")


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
            max(0, -int(Decimal(each.number.value).as_tuple().exponent)),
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
        yield _name(own[:count])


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
            column = Series(tuple(labels), _name(labels) or f"Column {at + 1}")
            for row, cell in enumerate(cells[at]):
                if len(read[cell]) == count and (figure := read[cell][part]):
                    column.figures[row] = rows[row].figures[len(columns)] = figure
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


def printed_sheets(table: Table, source: str) -> Iterator[Sheet]:
    shape = layout.lay_out(table)
    notes = [each for each in table.below if not each[:1].isalnum()]
    around = [table.caption] if table.caption else [*table.above[-1:], *table.below[:1]]
    caption = " ".join((*around, *shape.titles, *shape.notes, *notes))
    return (
        _printed(block, source, caption) for block in _joined(list(map(_with_short_rows, shape.blocks))) if block.lines
    )


def stored_sheet(results: Sequence[Result]) -> Sheet:
    grid = lay_out(results).columns
    firsts = [next(iter(column.values())) for column in grid]
    said = [
        (each.benchmark, each.protocol.get("subset", ""), each.split or "", each.written.metric or each.metric)
        for each in firsts
    ]
    # What all columns share tells nothing, and nor does a benchmark that is named after its table.
    shared = set(said[0]).intersection(*said)
    columns, rows = list[Series](), dict[int, Series]()
    for at, (own, cells) in enumerate(zip(said, grid, strict=True)):
        labels = tuple("" if label in shared or _OF_A_TABLE.search(label) else label for label in own)
        columns.append(Series(labels, _name(labels) or firsts[at].metric))
        for row, each in cells.items():
            figure = Figure(each.value, decimals(each), printed(each), place_of(each), bool(each.mark), result=each)
            columns[at].figures[row] = rows.setdefault(row, Series((each.method,), each.method)).figures[at] = figure
    return Sheet(columns, [rows[at] for at in range(len(rows))], is_printed=False)
