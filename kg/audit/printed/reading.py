"""Reads the numbers and labels of a printed table."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import median_high

from kg.ask.results import Result
from kg.audit.numbers import decimals_in
from kg.audit.printed import Entry, PrintedTable, Series
from kg.audit.printed.blocks import mended
from kg.audit.word_lists import says
from kg.extract.tables import layout
from kg.extract.tables.columns import Column, Content, read_columns, text_of
from kg.extract.tables.labels import alternatives
from kg.extract.tables.values import Value, is_amount, is_blank, values_in
from kg.read.table import Cell, Table

_Unclaimed = Mapping[tuple[str, str], deque[Result]]

_TICKS, _CROSSES, _MARKS = set("✓✔√✅"), set("✗✘×❌"), set("*†‡∗⋆")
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
_PAIR = 2


def _gain_in(cell: Cell) -> re.Match[str] | None:
    """ "3+4" holds none."""
    text = text_of(cell)
    patterns = () if set(text).isdisjoint(".(") or len(text) > _LONGEST_CELL else _GAIN_BESIDE
    return next(filter(None, (pattern.search(text) for pattern in patterns)), None)


def _values(cell: Cell) -> tuple[Value | None, ...]:
    """A gain beside a value is no second value."""
    found = values_in(cell.text.strip()) or values_in(cell.text.strip(), ",")
    if len(found) != 1 and (gain := _gain_in(cell)):
        text = text_of(cell).replace(gain[0], "")
        found = bare if len(bare := values_in(text) or values_in(text, ",")) == 1 else found
    return found


def _entry(value: Value, cell: Cell, place: str, row: Series, column: Series, *, spans: bool) -> Entry:
    number, text, gain = value.number, value.text, None
    if (found := _gain_in(cell)) and len(_values(cell)) == 1:
        amount, text = found["amount"].replace(",", "."), text_of(cell).replace(found[0], "")
        size = -float(amount) if found["sign"][-1] in "-−–↓▼⇓" else float(amount)
        written = found[0].strip("()[] ")
        gain = Entry(size, amount, len(amount.partition(".")[2]), place, row, column, written, is_signed=True)
    is_marked = bool(cell.marks or number.mark)
    return Entry(
        float(number.value),
        f"{number.value:f}",
        decimals_in(number.value),
        place,
        row,
        column,
        re.split(r"(?<=[0-9%]) ?[±(\[]", text)[0].strip("() "),
        cell.is_bold,
        is_marked,
        None if number.spread is None else float(number.spread),
        cell=cell,
        is_aside=is_marked or spans or (text if gain else cell.text.strip()).startswith(tuple("(~≈<>")),
        is_signed=bool(_SIGNED.match(text)),
        gain=gain,
    )


def _holds_scores(column: Column, block: layout.Block, results: _Unclaimed) -> bool:
    """In a table of results, a column of numbers that gave none holds sizes, settings or gains."""
    cells = (line.row.cells[column.index] for line in block.lines)
    found = ((cell.locator, each.text) for cell in cells for each in values_in(cell.text.strip()) if each)
    return column.content is Content.SCORES and (
        not results or sum(map(results.__contains__, found)) * 3 > len(column.cells)
    )


def _holds_labels(column: Column, first_score: int) -> bool:
    """A count of operations is no part of a name, but "7B" is."""
    if column.index and says("cost", column.heading) and all(map(is_amount, column.texts)):
        return all(text.endswith("B") for text in column.texts)
    return column.content is Content.LABELS or (column.content is Content.SCORES and column.index < first_score)


def _label(cell: Cell, column: Column) -> str:
    """A tick stands for its heading."""
    text = text_of(cell)
    return column.own_heading if text in _TICKS else "" if is_blank(text) or text in _CROSSES else text


def _is_marked(cells: Iterable[Cell | None]) -> bool:
    return any(cell.marks or not _MARKS.isdisjoint(cell.text) for cell in cells if cell)


def _rows(block: layout.Block, labelling: Sequence[Column]) -> Iterator[Series]:
    """A first label that is left out is the one above it."""
    rules, above = 0, ""
    for at, line in enumerate(block.lines):
        cells = [line.row.cells[each.index] for each in labelling]
        labels = list(map(_label, cells, labelling))
        rules += line.starts_section
        if labels[1:] and any(map(str.isalpha, above[1:])) and not text_of(cells[0]) and not line.starts_section:
            labels[0] = above
        above = "".join(labels[:1])
        is_cited, is_bold = any(cell.citations for cell in cells), any(cell.is_bold for cell in cells)
        yield Series(at, tuple(labels), line.groups, rules, _is_marked(cells), is_cited, is_bold)


def _headings(column: Column, count: int) -> list[tuple[str, ...]]:
    """One for each number in its cells, as "Top-1/Top-5" gives."""
    if count == 1:
        return [column.path]
    for at, text in reversed(list(enumerate(column.path))):
        if parts := alternatives(text, count):
            return [(*column.path[:at], part, *column.path[at + 1 :]) for part in parts]
    return [(*column.path, f"({'i' * (at + 1)})") for at in range(count)]


def _of_block(block: layout.Block, source: str, results: _Unclaimed) -> PrintedTable:
    read = read_columns(block)
    scored = [each for each in read if _holds_scores(each, block, results)]
    first = scored[0].index if scored else 0
    # A column that numbers the rows may end in "Average", which is no result.
    counting = [] if results else [each for each in read if not each.index or each.content is Content.RANK]
    labelling = [each for each in read if _holds_labels(each, first) or each in counting]
    rows, columns, seen = list(_rows(block, labelling)), list[Series](), set[Cell]()
    uses = Counter(cell for line in block.lines for cell in line.row.cells)
    for column in scored:
        cells = [line.row.cells[column.index] for line in block.lines]
        values, is_marked = list(map(_values, cells)), _is_marked(column.heads)
        headings = _headings(column, median_high([len(each) for each in values if each] or [1]))
        own = [Series(at, each, is_marked=is_marked, is_row=False) for at, each in enumerate(headings, len(columns))]
        columns += own
        # Under "Score/Δ", the reference has only a score.
        if len(own) == _PAIR and says("plain gain", own[1].labels[-1]):
            values = [(*each, None) if len(each) == 1 else each for each in values]
        for row, cell, parts in zip(rows, cells, values, strict=True):
            # A number that spans several rows is a part of each one's sum, but only one result.
            is_read, place = len(parts) == len(own) and not (results and cell in seen), f"{source}, {cell.locator}"
            seen.add(cell)
            for at, series in enumerate(own):
                if is_read and (value := parts[at]) and abs(value.number.value) < _LARGEST:
                    entry = _entry(value, cell, place, row, series, spans=uses[cell] > 1)
                    if waiting := results.get((cell.locator, value.text)):
                        entry = replace(entry, is_bold=waiting[0].is_bold, result=waiting.popleft())
                    entry.enter()
                elif not is_read and any(map(str.isdigit, cell.text)):
                    series.unread.add(row.at)
    return PrintedTable(rows, columns)


def printed_tables(table: Table, source: str, results: Sequence[Result] = ()) -> Iterator[PrintedTable]:
    """One for each header that the table has. Given the results that were read from it, only their rows and columns."""
    unclaimed: dict[tuple[str, str], deque[Result]] = defaultdict(deque)
    for each in results:
        unclaimed[each.locator, each.written.value].append(each)
    shape = layout.lay_out(table)
    title = (*table.headings[-1:], *([table.caption] if table.caption else table.above[-1:]))
    around = [table.caption] if table.caption else [*table.above[-1:], *table.below[:1]]
    notes = [each for each in table.below if not each[:1].isalnum()]
    caption = " ".join((*around, *shape.titles, *shape.notes, *notes))
    for block in shape.blocks if results else mended(shape.blocks):
        if block.lines and (found := _of_block(block, source, unclaimed)).entries:
            yield replace(found, caption=caption, title=title, paragraph=table.paragraph)
