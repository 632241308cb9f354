"""The rows of a table's header: which columns each label spans, and which lines are one wrapped label."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kg.read.pdf.columns import CellContent, Slots
from kg.read.pdf.layout import Box, around

_Near = Mapping[CellContent, Sequence[CellContent]]


@dataclass(frozen=True)
class Frame:
    """What is known of a table before its cells are."""

    box: Box
    columns: Sequence[Box]
    horizontals: Sequence[Box]
    verticals: Sequence[Box]
    size: float

    def is_ruled(self, top: float, bottom: float, x: float) -> bool:
        return any(top < rule.y < bottom and rule.left < x < rule.right for rule in self.horizontals)

    def between(self, left: float, right: float) -> range:
        inside = [index for index, column in enumerate(self.columns) if left < column.x < right]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def compartment(self, box: Box) -> tuple[float, float]:
        """The vertical rules on either side of it, or the table's edges."""
        walls = [rule.x for rule in self.verticals if rule.top < box.y < rule.bottom]
        left = max((x for x in walls if x < box.x), default=self.box.left)
        return left, min((x for x in walls if x > box.x), default=self.box.right)

    def is_walled(self, span: range) -> bool:
        """Whether other rows have a vertical rule in each gutter of the span."""
        gutters = pairwise(self.columns[index] for index in span)
        return all(any(left.x < rule.x < right.x for rule in self.verticals) for left, right in gutters)


def header_rows(cells: Sequence[CellContent], frame: Frame) -> list[Slots]:
    cells = sorted(_spanned(cells, frame), key=lambda cell: cell.box.y)
    starts = _level_starts(cells, frame)
    rows: list[Slots] = [[None] * len(frame.columns) for _ in range(len(starts) + 1)]
    for cell in cells:
        row = rows[sum(start < cell.box.y for start in starts)]
        above = next((row[index] for index in cell.span if row[index]), None)
        whole = above.with_more(cell) if above else cell
        for index in whole.span:
            row[index] = whole
    rows = [row for row in rows if any(row)]
    for index in range(len(frame.columns)):
        own = [label for row in rows if (label := row[index])]
        if len(own) == 1 and len(own[0].span) == 1:
            for row in rows:
                row[index] = own[0]
    return rows


def _level_starts(cells: Sequence[CellContent], frame: Frame) -> list[float]:
    """A level starts under a rule or under a label of another span. Other lines only wrap."""
    starts: list[float] = []
    for position, cell in enumerate(cells):
        above = next((other for other in reversed(cells[:position]) if other.meets(cell.span)), None)
        if not above or (starts and starts[-1] > above.box.y):
            continue
        if above.span != cell.span or frame.is_ruled(above.box.y, cell.box.y, cell.box.x):
            starts.append(cell.box.top)
    return starts


def _spanned(cells: Sequence[CellContent], frame: Frame) -> list[CellContent]:
    spans = {cell: cell.span for cell in cells}
    level = {cell: [other for other in cells if other is not cell and _is_level(cell, other)] for cell in cells}
    under = {cell: [other for other in cells if other.box.top > cell.box.y + 0.3 * frame.size] for cell in cells}
    loose = []
    for cell in cells:
        ruled = _over_rule(cell, under[cell], frame) or _between_walls(cell, under[cell], frame)
        if ruled and cell.meets(ruled) and not any(other.meets(ruled) for other in level[cell]):
            spans[cell] = ruled
        elif _is_title(cell, cells, frame):
            spans[cell] = range(len(frame.columns))
        elif _is_over_all_values(cell, cells, frame):
            spans[cell] = range(cell.span.start * 2 + 1 - len(frame.columns), len(frame.columns))
        elif under[cell]:
            loose.append(cell)
        elif len(cell.span) > 1 or _is_under_run(cell, level[cell], cells, frame):
            # A label under several others spans them as one over them does.
            under[cell] = _above(cell, cells)
            loose.append(cell)
    for cell in list(loose):
        if span := _over_repeats(cell, level[cell], under[cell], frame):
            spans[cell] = span
            loose.remove(cell)
    _grow(loose, spans, level, under, frame)
    return [CellContent(cell.phrases, spans[cell]) for cell in cells]


def _grow(
    loose: Sequence[CellContent], spans: dict[CellContent, range], level: _Near, under: _Near, frame: Frame
) -> None:
    """Labels grow in turn, so that none takes the columns of its neighbour."""
    for _ in frame.columns:
        before = dict(spans)
        for cell in loose:
            free = {index for other in under[cell] for index in other.span}
            free -= {index for other in level[cell] for index in spans[other]}
            has_wide_peer = any(len(spans[other]) > 1 for other in level[cell])
            if has_wide_peer or len(spans[cell]) > 1 or not _may_be_wrapped(cell, under[cell], frame):
                spans[cell] = _centred(cell, spans[cell], free - {0}, under[cell], frame)
        if spans == before:
            break


def _above(cell: CellContent, cells: Sequence[CellContent]) -> list[CellContent]:
    return [other for other in cells if other.box.bottom < cell.box.y and len(other.span) == 1]


def _is_under_run(cell: CellContent, level: Sequence[CellContent], cells: Sequence[CellContent], frame: Frame) -> bool:
    """Under the middle one of three or five labels that repeat, where its neighbours name the other runs."""
    run = _over_repeats(cell, level, _above(cell, cells), frame)
    return bool(run and run[len(run) // 2] == cell.span.start and len(run) % 2) and all(
        other.text != cell.text for other in level
    )


def _is_level(cell: CellContent, other: CellContent) -> bool:
    return cell.box.distance_down(other.box) < -1


def _over_rule(cell: CellContent, under: Sequence[CellContent], frame: Frame) -> range | None:
    """The extent of a short rule right under it, as \\cmidrule draws."""
    box = cell.box
    for rule in frame.horizontals:
        if box.y < rule.y < box.bottom + 1.6 * frame.size and rule.left < box.x < rule.right:
            is_next = not any(other.box.y < rule.y and other.meets(cell.span) for other in under)
            is_short = rule.width < frame.box.width - 6 and any(other.box.y > rule.y for other in under)
            is_own = abs(rule.x - box.x) < 0.3 * rule.width or box.left - rule.left < frame.size
            return frame.between(rule.left, rule.right) if is_next and is_short and is_own else None
    return None


def _between_walls(cell: CellContent, under: Sequence[CellContent], frame: Frame) -> range | None:
    left, right = frame.compartment(cell.box)
    span = frame.between(left, right)
    is_over_labels = abs((left + right) / 2 - cell.box.x) < frame.size and any(other.meets(span) for other in under)
    is_over_labels = is_over_labels or abs((left + right) / 2 - cell.box.x) < 0.5 < len(span) < len(frame.columns)
    # The header may lack a rule that the rows have.
    own = frame.columns[cell.span.start]
    is_own = len(cell.span) == 1 and span[:1] == range(1) and cell.span.start > 0 and _is_in_line(cell.box, own)
    return span if frame.verticals and (is_over_labels or (frame.is_walled(span) and not is_own)) else None


def _is_in_line(a: Box, b: Box) -> bool:
    return min(abs(a.x - b.x), abs(a.left - b.left), abs(a.right - b.right)) < 1


def _is_title(cell: CellContent, cells: Sequence[CellContent], frame: Frame) -> bool:
    """Alone at the top, in the middle of the table and not of its own column."""
    is_alone = len(cells) > 2 and all(other is cell or other.box.top > cell.box.y for other in cells)
    is_own = abs(cell.box.x - frame.columns[cell.span.start].x) < 1
    return is_alone and abs(cell.box.x - frame.box.x) < 1 and not is_own


def _is_over_all_values(cell: CellContent, cells: Sequence[CellContent], frame: Frame) -> bool:
    """Alone at the top, over the middle one of the last three, five or seven columns."""
    first = cell.span.start * 2 + 1 - len(frame.columns)
    if len(cell.span) > 1 or len(cell.phrases) > 1 or not 0 < first <= 2 or first == cell.span.start:
        return False
    others = [other for other in cells if other is not cell and other.span.stop > first]
    is_centred = abs((frame.columns[first].left + frame.columns[-1].right) / 2 - cell.box.x) < frame.size
    return is_centred and len(others) > 2 and all(other.box.top > cell.box.y for other in others)


def _over_repeats(
    cell: CellContent, level: Sequence[CellContent], under: Sequence[CellContent], frame: Frame
) -> range | None:
    """Where the labels below run "P R F1 P R F1", and each run has one label over it, however far from its middle."""
    lowest = {other.span.start: other.text for other in under if len(other.span) == 1}
    texts = [lowest.get(index) for index in range(len(frame.columns))]
    first = next((index for index, text in enumerate(texts) if text and texts.count(text) > 1), None)
    if first is None:
        return None
    starts = [index for index, text in enumerate(texts) if text == texts[first]]
    width = starts[1] - first
    runs = [range(start, start + width) for start in range(first, starts[-1] + 1, width)]
    if width < 2 or any(texts[run.start : run.stop] != texts[first : starts[1]] for run in runs):
        return None
    owners = [[other for other in (cell, *level) if other.meets(run)] for run in runs]
    if any(len(each) != 1 for each in owners) or len({each[0] for each in owners}) < len(runs):
        return None
    return next((run for run, each in zip(runs, owners, strict=True) if each[0] is cell), None)


def _may_be_wrapped(cell: CellContent, under: Sequence[CellContent], frame: Frame) -> bool:
    """In line with the one label under it, which no other column repeats."""
    below = next((other for other in under if other.span == cell.span), None)
    if below is None or frame.is_ruled(cell.box.y, below.box.y, cell.box.x):
        return False
    return _is_in_line(cell.box, below.box) and Counter(other.text for other in under)[below.text] == 1


def _centred(cell: CellContent, span: range, free: set[int], under: Sequence[CellContent], frame: Frame) -> range:
    """The next wider run of free columns that it stands over the middle of."""
    first, last = span.start, span.stop
    while first - 1 in free:
        first -= 1
    while last in free:
        last += 1
    extents = [
        around([column, *(other.box for other in under if other.span == range(index, index + 1))])
        for index, column in enumerate(frame.columns)
    ]
    x = cell.box.x
    options = [
        (stop - start, offset, start, stop)
        for start in range(first, span.start + 1)
        for stop in range(span.stop, last + 1)
        if stop - start > len(span)
        and (offset := abs((extents[start].left + extents[stop - 1].right) / 2 - x)) < 0.6 * frame.size
    ]
    return range(*min(options)[2:]) if options else span
