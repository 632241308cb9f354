"""A block's columns with their headings, and those that only keep the books: ranks, dates, links and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby, pairwise

from kg.extract.dates import read_date
from kg.extract.tables.labels import alternatives, read_label
from kg.extract.tables.layout import Block
from kg.extract.tables.values import has_decimals, has_value, is_amount, is_blank
from kg.extract.tables.words import is_a, mentions, sample, share
from kg.names import setting_key, unit_named
from kg.names.metrics import is_metric
from kg.read.table import Cell

_SAMPLED_ROWS = 400
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
_SET = re.compile(r"(?:\{|(?<=@)[(\[]?)([0-9.]+(?:, ?[0-9.]+)+)[})\]]?")
_OPEN_END = re.compile(r"\w(?:-| ?→)$| (?:of|to|for|on|per)$")
_ONLY_CITES = re.compile(r"\[[0-9]{1,3}\]|\(?\S+ (?:et al\.|(?:and|&) \S+),? \(?[12][0-9]{3}[a-z]?\)")
FILE_SIZE = re.compile(r"[0-9.,]+ ?[KMG]i?B?")


class Content(Enum):
    """What a column or a row holds."""

    SCORES = "scores"
    LABELS = "labels"
    UNIT = "units"
    DIRECTION = "directions"
    DATE = "dates"
    PAPER = "papers"
    LINK = "links"
    SPREAD = "the spread of the scores before it"
    RUNS = "the numbers of runs"
    RANK = "ranks, which are not kept"
    CHANGE = "differences or bounds, which are not kept"
    EMPTY = "nothing"


@dataclass(slots=True)
class Column:
    index: int
    heads: tuple[Cell | None, ...]
    """One for each row of the header."""
    cells: Sequence[Cell]
    """A sample of those that are not blank."""
    content: Content = Content.LABELS

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text_of(cell) for cell in self.heads if cell))

    @property
    def heading(self) -> str:
        return " ".join(self.path)

    @property
    def own_heading(self) -> str:
        return "".join(self.path[-1:])

    @property
    def texts(self) -> list[str]:
        return [cell.text.strip() or text_of(cell) for cell in self.cells]


def text_of(cell: Cell | None) -> str:
    if cell is None:
        return ""
    text = _BROKEN_WORD.sub("", cell.text) if "-\n" in cell.text else cell.text
    return " ".join(text.split()) or " ".join(cell.citations)


def read_columns(block: Block) -> list[Column]:
    """Any column of numbers is said to hold scores, until it is weighed."""
    columns = []
    lines = sample(block.lines, _SAMPLED_ROWS)
    for index, heads in enumerate(_headings(block)):
        cells = [line.row.cells[index] for line in lines]
        if not any(cell.text for cell in cells):
            cells = [line.row.cells[index] for line in block.lines]
        column = Column(index, heads, [cell for cell in cells if not is_blank(text_of(cell))])
        is_repeat = index > 0 and all(line.row.cells[index] is line.row.cells[index - 1] for line in lines)
        column.content = Content.EMPTY if is_repeat else _content(column, cells)
        columns.append(column)
    # Ids such as "C01" are the rows' names where nothing else is.
    first = columns[0] if columns and all(each.content is not Content.LABELS for each in columns) else None
    if first and first.content is Content.RANK and share(lambda text: text[:1].isalpha(), first.texts) > 0.5:
        first.content = Content.LABELS
    return columns


def _headings(block: Block) -> list[tuple[Cell | None, ...]]:
    levels: list[list[Cell | None]] = []
    for row in block.header:
        cells = [cell if text_of(cell) else None for cell in row.cells]
        levels.append(cells + [None] * (block.width - len(cells)))
    for level, below in reversed(list(pairwise(levels))):
        _join_wrapped(level, below)
    has_spans = any(len(set(row.cells)) < len(row.cells) for row in block.header)
    for level, below in reversed(list(pairwise(levels))):
        if not _spread_over_repeats(level, below) and not has_spans:
            for at in range(2, block.width):
                if level[at] is None and below[at] and below[at - 1]:
                    level[at] = level[at - 1]
    if len(levels) > 1 and not any(text_of(cell).islower() or "(" in text_of(cell) for cell in levels[-1]):
        _spread_over_repeats(levels[-1], levels[-2])
    if levels and block.lines:
        _deal_out(levels, block.lines[-1].row.cells)
    return [tuple(level[at] for level in levels) for at in range(block.width)]


def _join_wrapped(upper: list[Cell | None], lower: list[Cell | None]) -> None:
    """A heading may be typed over two rows, as "No. of" over "layers", or a method over its citation."""
    tops, bottoms = list(map(text_of, upper)), list(map(text_of, lower))
    is_full = share(bool, tops[1:]) > 0.5
    # It goes to the row that has the headings of one line.
    goes_up = tops[1:].count("") <= bottoms[1:].count("")
    places, uses = Counter([*upper, *lower]), Counter([*tops, *bottoms])
    for at in range(1, len(upper)):
        first, second, top, bottom = upper[at], lower[at], tops[at], bottoms[at]
        if not (first and second and places[first] == places[second] == 1):
            continue
        if (second.citations and not second.text) or _ONLY_CITES.fullmatch(bottom):
            upper[at], lower[at] = replace(first, citations=(*first.citations, *(second.citations or [bottom]))), None
            continue
        runs_on = is_full and bottom.islower() and "ours" not in bottom and uses[top] == uses[bottom] == 1
        if _OPEN_END.search(top) or (runs_on and not _is_known(top) and not _is_known(bottom)):
            joint = "" if top.endswith("→") or (top.endswith("-") and not bottom[0].islower()) else "\n"
            lower[at] = replace(first, text=top + joint + bottom, marks=first.marks + second.marks)
            upper[at] = lower[at] if goes_up else None


def _is_known(heading: str) -> bool:
    label = read_label(heading)
    return bool(label.metric or label.benchmark or label.split or label.settings or label.unit)


def _deal_out(levels: list[list[Cell | None]], below: Sequence[Cell]) -> None:
    """ "ROUGE-1/2/L" or "F1@{10, 25, 50}" over three columns gives each its own heading."""
    lowest = [next(filter(None, reversed(heads)), None) for heads in zip(*levels, strict=True)]
    for cell, run in groupby(range(len(lowest)), lowest.__getitem__):
        places = list(run)
        if not cell or not places[0] or not 1 < len(places) == len({below[at] for at in places}):
            continue
        text = _SET.sub(lambda found: found[1].replace(" ", "").replace(",", "/"), text_of(cell))
        is_rate = is_metric(text) or unit_named(text.rpartition("/")[2].strip(" ↑↓")) is not None
        for at, part in zip(places, () if is_rate else alternatives(text, len(places)) or (), strict=False):
            own = replace(cell, text=part)
            for level in levels:
                level[at] = own if level[at] is cell else level[at]


def _spread_over_repeats(level: list[Cell | None], below: Sequence[Cell | None]) -> bool:
    """Where the other row's headings start over, each run has one heading, be it set to the left or in the middle."""
    texts = list(map(text_of, below))
    first = next((text for at, text in enumerate(texts) if at and text and text in texts[at + 1 :]), None)
    starts = [at for at, text in enumerate(texts) if text == first]
    runs = [
        range(start, min(start + starts[1] - starts[0], len(level)))
        for start in starts[: len(starts) * (len(starts) > 1)]
    ]
    owners = [{level[at] for at in run} - {None} for run in runs]
    is_regular = all(texts[run.start : run.stop] == texts[starts[0] : starts[1]] for run in runs)
    if not runs or not is_regular or any(len(owner) != 1 for owner in owners):
        return False
    for run, owner in zip(runs, owners, strict=True):
        level[run.start : run.stop] = [*owner] * len(run)
    return True


def _content(column: Column, cells: Sequence[Cell]) -> Content:
    heading, texts = column.own_heading, column.texts
    if not texts:
        return _link_content(heading) if any(cell.links for cell in cells) else Content.EMPTY
    if _holds_ranks(column):
        return Content.RANK
    is_dated = is_a("date heading", heading) and share(lambda text: has_decimals(text) and len(text) < 6, texts) < 0.5
    if is_dated or share(lambda text: not has_value(text) and read_date(text), texts) > 0.6:
        return Content.LABELS if setting_key(heading) else Content.DATE
    if is_a("link heading", heading) and share(FILE_SIZE.fullmatch, texts) >= 0.5:
        return Content.LABELS
    is_measured = any(read_label(part).names_measure for part in column.path)
    if share(has_value, texts) >= (0.2 if is_measured else 0.5) or share(has_decimals, texts) >= 0.3:
        return Content.SCORES
    if _holds_links(column, cells):
        return _link_content(heading)
    if set(texts) <= {"↑", "↓"} or is_a("direction heading", heading):
        return Content.DIRECTION
    return Content.EMPTY if set(texts) == {"±"} else Content.UNIT if is_a("unit heading", heading) else Content.LABELS


def _holds_ranks(column: Column) -> bool:
    texts = column.texts
    if column.index == 0 and len(texts) > 1 and not column.path:
        return [text.strip("().") for text in texts] in (
            [str(n + first) for n in range(len(texts))] for first in (0, 1)
        )
    are_places = (
        share(lambda text: len(text) < 5 or text[0].isdigit(), texts) > 0.5 and share(has_decimals, texts) < 0.5
    )
    is_small = share(lambda text: not is_amount(text) or not text.isdigit() or int(text) <= 50 * len(texts), texts) == 1
    return is_a("rank heading", column.own_heading) and are_places and is_small and len(column.path) == 1


def _link_content(heading: str) -> Content:
    return Content.PAPER if mentions("paper heading", heading) and not is_a("method group", heading) else Content.LINK


def _holds_links(column: Column, cells: Sequence[Cell]) -> bool:
    def is_link(text: str) -> bool:
        return text.startswith("http") or is_a("link heading", text) or is_a("method heading", text)

    heading = column.own_heading
    if share(is_link, column.texts) > 0.6 or (column.index > 0 and is_a("paper heading", heading)):
        return True
    is_headed = mentions("link heading", heading) or mentions("paper heading", heading)
    has_links = any(cell.links or cell.citations for cell in cells)
    return column.index > 0 and has_links and is_headed and not is_a("method heading", heading.split("/")[0])
