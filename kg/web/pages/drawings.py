"""Where the parts of a chart and of a lineage stand."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.ask.lineage import Relative, gain_of
from kg.web.browse.table import BoardCell

_BOX_WIDTH, _BOX_HEIGHT = 208, 46
_COLUMN, _ROW = 256, 58
_MOST_RELATIVES = 40


@dataclass(frozen=True)
class Bar:
    """In percent of the chart's width."""

    cell: BoardCell
    start: float
    width: float
    interval: tuple[float, float] | None


def bars(cells: Sequence[BoardCell]) -> list[Bar]:
    """From zero, so that a bar's length is its number."""
    ends = [0, *(cell.value + side * (cell.margin or 0) for cell in cells for side in (-1, 1))]
    least, span = min(ends), (max(ends) - min(ends)) or 1

    def at(value: float) -> float:
        return round(100 * (value - least) / span, 2)

    return [
        Bar(
            cell,
            at(min(cell.value, 0)),
            round(abs(at(cell.value) - at(0)), 2),
            (at(cell.value - cell.margin), at(cell.value + cell.margin)) if cell.margin else None,
        )
        for cell in cells
    ]


@dataclass
class Box:
    name: str
    relative: Relative | None
    """None for the thing whose lineage it is."""
    caption: str
    x: float
    y: float = 0


@dataclass(frozen=True)
class Tree:
    boxes: list[Box]
    arrows: list[str]
    """Paths, each from a base to what derives from it."""
    width: float
    height: float
    left_out: int
    box_width: int = _BOX_WIDTH
    box_height: int = _BOX_HEIGHT


def _caption(relative: Relative) -> str:
    """The gain is the derived method's, so an ancestor is the one that is beaten."""
    is_base = relative.relation == "ancestor"
    known = [each for each in relative.gains if each.gain is not None]
    if len(known) == 1:
        return f"{'base of a ' * is_base}{gain_of(known[0])} in {known[0].result.metric}"
    if known:
        return f"{'beaten' if is_base else 'better'} on {sum((each.gain or 0) > 0 for each in known)} of {len(known)}"
    return "model-written link" if relative.written_by_model else "no comparable results"


def _side(root: Box, relatives: Sequence[Relative], way: int) -> list[tuple[Box, Box]]:
    """Each box with the one that is a step nearer to the root. A box stands level with the first beyond it."""
    links: list[tuple[Box, Box]] = []
    trail, row = [root], 0
    for relative in relatives:
        row += relative.depth < len(trail)
        box = Box(relative.name, relative, _caption(relative), way * relative.depth * _COLUMN, row * _ROW)
        links.append((trail[relative.depth - 1], box))
        trail[relative.depth :] = [box]
    return links


def _arrow(base: Box, derived: Box) -> str:
    start, end = base.x + _BOX_WIDTH, derived.x - 2
    middle, (y1, y2) = (start + end) / 2, (box.y + _BOX_HEIGHT / 2 for box in (base, derived))
    return f"M{start},{y1} H{middle} V{y2} H{end}"


def tree(name: str, relatives: Sequence[Relative]) -> Tree:
    """Ancestors to the left and descendants to the right."""
    root = Box(name, None, "", 0)
    above, below = (
        _side(root, [each for each in relatives if each.relation == relation][:_MOST_RELATIVES], way)
        for relation, way in (("ancestor", -1), ("descendant", 1))
    )
    boxes = [root, *(box for _, box in (*above, *below))]
    left = min(box.x for box in boxes)
    for box in boxes:
        box.x, box.y = box.x - left + 2, box.y + 2
    arrows = [*(_arrow(box, nearer) for nearer, box in above), *(_arrow(*link) for link in below)]
    width, height = max(box.x for box in boxes) + _BOX_WIDTH + 2, max(box.y for box in boxes) + _BOX_HEIGHT + 2
    return Tree(boxes, arrows, width, height, len(relatives) + 1 - len(boxes))
