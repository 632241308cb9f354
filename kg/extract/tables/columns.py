"""What each column is for, by its heading and by what it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kg.extract.dates import read_date
from kg.extract.tables.labels import is_benchmark, is_metric, looks_like_method, may_be_method, read_label
from kg.extract.tables.layout import Block
from kg.extract.tables.roles import Role, role_of_numbers, share
from kg.extract.tables.values import has_decimals, has_value, is_amount, is_blank
from kg.extract.tables.words import is_a, mentioned_setting, mentions, unbracketed, words_in
from kg.names import setting_key
from kg.names.benchmarks import known_split
from kg.read.table import Cell

TICKS = frozenset("✓✔✅☑√●•")
_FLAGS = TICKS | frozenset("✗✘❌×✕○")
_SAMPLED_ROWS = 400
_MOST_LEADING = 12


_BY_HEADING = {
    "method heading": Role.METHOD,
    "benchmark heading": Role.BENCHMARK,
    "metric heading": Role.METRIC,
    "task heading": Role.TASK,
    "category heading": Role.CATEGORY,
    "split heading": Role.SPLIT,
    "unit heading": Role.UNIT,
    "direction heading": Role.DIRECTION,
}


@dataclass(slots=True)
class Column:
    index: int
    path: tuple[str, ...]
    """Its headings, the outermost first."""
    heads: tuple[Cell, ...]
    texts: list[str]
    """A sample of its cells that are not blank."""
    role: Role = Role.TEXT
    key: str | None = None
    """The registered setting that it holds."""
    metric: str | None = None
    """Where it shared a heading with the method's name."""
    condition: str | None = None
    """What follows the method's name in brackets, where every method has it."""

    @property
    def heading(self) -> str:
        return " ".join(self.path)

    @property
    def own_heading(self) -> str:
        return self.path[-1] if self.path else ""


def read_columns(block: Block) -> list[Column]:
    columns = []
    lines = block.lines[:: len(block.lines) // _SAMPLED_ROWS + 1]
    for index, heads in enumerate(_headings(block)):
        cells = [line.row.cells[index] for line in lines]
        if not any(cell.text for cell in cells):
            cells = [line.row.cells[index] for line in block.lines]
        path = tuple(dict.fromkeys(" ".join(cell.text.split()) or " ".join(cell.citations) for cell in heads))
        texts = [cell.text.strip() or " ".join(cell.citations) for cell in cells]
        column = Column(index, path, heads, [text for text in texts if not is_blank(text)])
        is_repeat = index > 0 and all(line.row.cells[index] is line.row.cells[index - 1] for line in lines)
        column.role, column.key = (Role.EMPTY, None) if is_repeat else _role(column, cells)
        columns.append(column)
    _settle_leading_numbers(columns)
    _settle_ratios(columns)
    return columns


def _headings(block: Block) -> list[tuple[Cell, ...]]:
    """Where a format has no spans, a heading also covers the blank cells to its right."""
    levels: list[list[Cell | None]] = []
    for row in block.header:
        cells: list[Cell | None] = [cell if cell.text.strip() or cell.citations else None for cell in row.cells]
        levels.append(cells + [None] * (block.width - len(cells)))
    has_spans = any(len(set(row.cells)) < len(row.cells) for row in block.header)
    for level, below in pairwise(levels):
        for at in range(2, 0 if has_spans else block.width):
            if level[at] is None and below[at] and below[at - 1]:
                level[at] = level[at - 1]
    return [tuple(dict.fromkeys(cell for level in levels if (cell := level[at]))) for at in range(block.width)]


def _role(column: Column, cells: Sequence[Cell]) -> tuple[Role, str | None]:
    heading, texts = column.own_heading, column.texts
    if not texts:
        return (_link_role(heading) if any(cell.links for cell in cells) else Role.EMPTY), None
    if (
        is_a("rank heading", heading)
        and (share(lambda text: len(text) < 5 or text[0].isdigit(), texts) > 0.5)
        and share(has_decimals, texts) < 0.5
    ):
        return Role.RANK, None
    if is_a("date heading", heading) or share(lambda text: not has_value(text) and read_date(text), texts) > 0.6:
        return (Role.SETTING, key) if (key := setting_key(heading)) else (Role.DATE, None)
    if share(lambda text: text.strip("\ufe0f") in _FLAGS, texts) > 0.8:
        return (Role.SETTING, key) if (key := setting_key(heading)) else (Role.FLAG, None)
    is_measured = any(read_label(part).names_measure for part in column.path)
    numeric = share(has_value, texts)
    if share(is_amount, texts) >= 0.5 or (is_measured and numeric >= 0.2) or share(has_decimals, texts) >= 0.3:
        role, key = role_of_numbers(column.path, texts)
        if role is not Role.VALUE or numeric >= 0.2:
            return role, key
    return _role_of_text(column, cells)


def _link_role(heading: str) -> Role:
    return Role.PAPER if mentions("paper heading", heading) and not is_a("method group", heading) else Role.LINK


def _role_of_text(column: Column, cells: Sequence[Cell]) -> tuple[Role, str | None]:
    heading, distinct = column.own_heading, list(dict.fromkeys(column.texts))
    if _holds_links(column, cells):
        return _link_role(heading), None
    if distinct == ["±"]:
        return Role.EMPTY, None
    if set(distinct) <= {"↑", "↓"}:
        return Role.DIRECTION, None
    if role := _role_by_heading(column, distinct):
        return (Role.TASK if role is Role.CATEGORY and _is_averaged(distinct) else role), None
    if column.index == 0 and share(_names_only_metric, distinct) > 0.8:
        return Role.METRIC, None
    if key := setting_key(heading) or setting_key(unbracketed(heading).strip("# ")) or mentioned_setting(heading):
        return Role.SETTING, key
    return _role_by_content(heading, distinct), None


def _holds_links(column: Column, cells: Sequence[Cell]) -> bool:
    def is_link(text: str) -> bool:
        return text.startswith("http") or is_a("link heading", text) or is_a("method heading", text)

    heading = column.own_heading
    if share(is_link, column.texts) > 0.6 or (column.index > 0 and is_a("paper heading", heading)):
        return True
    is_headed = mentions("link heading", heading) or mentions("paper heading", heading)
    has_links = any(cell.links or cell.citations for cell in cells)
    return column.index > 0 and has_links and is_headed and not is_a("method heading", heading.split("/")[0])


def _role_by_heading(column: Column, distinct: Sequence[str]) -> Role | None:
    heading = column.own_heading
    # A heading in the corner may name the header's row, as "Metric" does over a column of data sets.
    if is_a("metric heading", heading) and share(lambda text: read_label(text).benchmark, distinct) >= 0.3:
        return Role.BENCHMARK
    if column.index == 0 and is_a("benchmark heading", heading) and _are_bare_metrics(distinct):
        return Role.METRIC
    parts = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading), re.split(r" ?[/\\&] ?", heading)[0], *column.path[:-1])
    return next((role for part in parts for words, role in _BY_HEADING.items() if is_a(words, part)), None)


def _role_by_content(heading: str, distinct: Sequence[str]) -> Role:
    plain = [label for label in map(read_label, distinct) if not label.rest]
    if share(known_split, distinct) > 0.7:
        return Role.SPLIT
    if sum(not label.benchmark and is_metric(label.metric or "") for label in plain) > 0.6 * len(distinct):
        return Role.METRIC
    enough = 0.4 if any(map(may_be_method, distinct)) else 0.2
    if sum(bool(label.benchmark) for label in plain) >= enough * len(distinct) and not mentions("training", heading):
        return Role.BENCHMARK
    if _is_averaged(distinct):
        return Role.TASK
    return Role.METHOD if is_a("method heading", "".join(words_in(unbracketed(heading))[-1:])) else Role.TEXT


def _is_averaged(distinct: Sequence[str]) -> bool:
    """Tasks and classes are averaged, and methods are not."""
    return any(is_a("average", text) for text in distinct[1:][-2:]) and not any(map(looks_like_method, distinct))


def _are_bare_metrics(distinct: Sequence[str]) -> bool:
    """Not "MR" among data sets, nor "Songs (EM)"."""
    bare = [label for label in map(read_label, distinct) if label.metric and not label.rest and not label.benchmark]
    return len(bare) == len(distinct) or sum(label.is_surely_measure for label in bare) * 2 >= len(distinct)


def _names_only_metric(text: str) -> bool:
    label = read_label(text)
    return label.is_surely_measure and label.metric is not None and not label.benchmark


def _settle_leading_numbers(columns: Sequence[Column]) -> None:
    """Numbers with no heading count the rows or name a condition, and so do those to the left of the names."""
    names = next((column.index for column in columns if column.role is Role.METHOD), 0)
    has_names = any(column.role not in (Role.VALUE, Role.EMPTY, Role.CHANGE, Role.SPREAD) for column in columns)
    for column in columns[:_MOST_LEADING]:
        if column.role is not Role.VALUE or any(read_label(part).names_measure for part in column.path):
            continue
        are_whole = share(has_decimals, column.texts) < 0.5
        is_counting = len(column.texts) > 1 and column.texts == [str(n) for n in range(1, len(column.texts) + 1)]
        is_only_name = column.index == 0 and not has_names and len(columns) > 1 and len(column.texts) > 1
        is_condition = are_whole and (column.index < names or _is_condition(column, columns))
        if column.index == 0 and (is_counting or (are_whole and not column.path)):
            column.role = Role.RANK if has_names else Role.TEXT
        elif is_a("method heading", column.own_heading) and len(column.path) == 1:
            column.role = Role.METHOD
        elif is_only_name or is_condition or _is_knob(column, columns):
            column.role = Role.TEXT


def _is_knob(column: Column, columns: Sequence[Column]) -> bool:
    """A hyperparameter such as "λ", to the left of the columns that name measures."""
    measured = [other.index for other in columns if any(read_label(part).names_measure for part in other.path)]
    return bool(measured) and column.index < measured[0] and mentions("knob", column.own_heading)


def _is_condition(column: Column, columns: Sequence[Column]) -> bool:
    """Whole numbers that recur, before the first column of scores: a horizon, or a number of labels."""
    is_first = not any(other.role is Role.VALUE for other in columns[: column.index])
    later = [other for other in columns[column.index + 1 :] if other.role is Role.VALUE]
    are_scores = bool(later) and all(share(has_decimals, other.texts) > 0.5 for other in later[:2])
    recurs = len(set(column.texts)) * 1.5 <= len(column.texts)
    return is_first and are_scores and (recurs or len(column.own_heading) <= 2) and not is_benchmark(column.own_heading)


def _settle_ratios(columns: Sequence[Column]) -> None:
    """A speed-up beside the times that it is worked out from adds nothing."""
    has_times = any(mentions("time", column.heading) and not is_a("ratio", column.own_heading) for column in columns)
    for column in columns:
        if has_times and column.role is Role.VALUE and is_a("ratio", column.own_heading):
            column.role = Role.CHANGE
