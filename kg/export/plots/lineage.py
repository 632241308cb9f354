"""A lineage as a graph: arrows lead from a base to what derives from it, with the gains on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from kg.ask.formatting import brief, unit_sign
from kg.ask.lineage import Gain, Relative
from kg.ask.listing import Listing
from kg.ask.results import board_of, without_model_note
from kg.export.plots.canvas import BLUE, GREY, INK, MUTED, ORANGE, WIDTH, Canvas
from kg.export.plots.panels import MODEL_LEGEND, MODEL_MARK

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GAINS_SHOWN = 3
_GAIN_SIZE = 7
# In inches.
_LINE = 0.13
_BOX_HEIGHT = 0.3
_PADDING = 0.07
_ELBOW = 0.16
_ARROW = 0.3


@dataclass
class _Node:
    name: str
    column: int
    """Ancestors stand to the left of the start, which is at 0."""
    gains: list[tuple[str, str]] = field(default_factory=list)
    """The lines of text on the link to the node one step nearer to the start, each with its colour."""
    nearer: "_Node | None" = None
    y: float = 0.0

    @property
    def above(self) -> float:
        return max(_BOX_HEIGHT / 2, _LINE * len(self.gains) + 0.06)


def _gain_lines(canvas: Canvas, row: Relative) -> Iterator[tuple[str, str]]:
    """In the order of the sources: the largest first would flatter."""
    known: list[Gain] = [each for each in row.gains if each.gain is not None]
    base = row.name if row.relation == "ancestor" else row.of
    for each in known[:_GAINS_SHOWN]:
        gain = Decimal(repr(each.gain))
        unit = " points" if each.base.unit == "percent" else unit_sign(each.base.unit)
        outcome = "better" if gain > 0 else "worse"
        amount = f"{brief(abs(gain))}{unit} {outcome}" if gain else "no change"
        over = f" than {canvas.label(each.base.method, 24)}" * (each.base.method != base)
        mark = MODEL_MARK * (each.result.written_by_model or each.base.written_by_model)
        where = canvas.label(f"{board_of(each.result)}, {each.result.metric}", 36)
        yield f"{where}: {amount}{over}{mark}", BLUE if gain > 0 else ORANGE if gain < 0 else MUTED
    if rest := known[_GAINS_SHOWN:]:
        better, worse = (sum(sign * (each.gain or 0) > 0 for each in rest) for sign in (1, -1))
        yield f"and {len(rest)} more: {better} better, {worse} worse", MUTED
    if row.gains and not known:
        yield "gain not known", MUTED


def _trees(canvas: Canvas, rows: Sequence[Relative]) -> list[list[_Node]]:
    """One for each start, which is its first node. Rows come in the order of a tree."""
    trees: dict[str, list[_Node]] = {}
    path: list[_Node] = []
    tree: list[_Node] = []
    for row in rows:
        if row.depth == 1:
            tree = trees.setdefault(row.of_id, [_Node(canvas.label(row.of, 32), 0)])
            path = tree[:1]
        name = canvas.label(row.name, 32) + MODEL_MARK * row.written_by_model
        column = -row.depth if row.relation == "ancestor" else row.depth
        tree.append(_Node(name, column, list(_gain_lines(canvas, row)), path[row.depth - 1]))
        path[row.depth :] = tree[-1:]
    return list(trees.values())


def _stack(tree: list[_Node], top: float) -> float:
    """A node's first relative stands level with it, and the others below. Gives where the tree ends."""
    sides: list[list[list[_Node]]] = []
    for sign in (-1, 1):
        lines = [tree[:1]]
        for node in (each for each in tree if each.column * sign > 0):
            if node.nearer is lines[-1][-1]:
                lines[-1].append(node)
            else:
                lines.append([node])
        sides.append(lines)
    first = top + max(node.above for lines in sides for node in lines[0])
    for lines in sides:
        y = first
        for line in lines:
            y += 0 if line is lines[0] else _BOX_HEIGHT / 2 + 0.04 + max(node.above for node in line)
            for node in line:
                node.y = y
    return max(node.y for node in tree) + _BOX_HEIGHT


def _columns(canvas: Canvas, nodes: Sequence[_Node]) -> dict[int, tuple[float, float]]:
    """Where each column of boxes starts and ends. The gains lie between a column and the one nearer to the start."""
    edges, x = {}, 0.02
    for column in sorted({node.column for node in nodes}):
        own = [node for node in nodes if node.column == column]
        gap = (
            _ELBOW
            + _ARROW
            + max((canvas.width_of(text, _GAIN_SIZE) for node in own for text, _ in node.gains), default=0)
        )
        x += gap * (column > 0)
        edges[column] = (x, x + max(canvas.width_of(node.name) for node in own) + 2 * _PADDING)
        x = edges[column][1] + gap * (column < 0)
    return edges


def _link(axes: "Axes", node: _Node, nearer: _Node, edges: dict[int, tuple[float, float]]) -> None:
    base, derived = (node, nearer) if node.column < 0 else (nearer, node)
    start, end = edges[base.column][1], edges[derived.column][0]
    turn = end - _ELBOW if node.column < 0 else start + _ELBOW
    axes.plot([start, turn, turn, end - 0.05], [base.y, base.y, derived.y, derived.y], color=GREY, linewidth=1)
    axes.plot(end - 0.05, derived.y, ">", color=GREY, markersize=5)
    for number, (text, colour) in enumerate(reversed(node.gains)):
        x = (start if node.column < 0 else turn) + 0.08
        axes.text(x, node.y - 0.05 - number * _LINE, text, size=_GAIN_SIZE, color=colour)


def _box(axes: "Axes", node: _Node, left: float, right: float) -> None:
    from matplotlib.patches import FancyBboxPatch

    is_start = node.column == 0
    corner, style = (left, node.y - 0.12), "round,pad=0,rounding_size=0.05"
    face, edge = (BLUE, BLUE) if is_start else ("#eef3f9", GREY)
    axes.add_patch(FancyBboxPatch(corner, right - left, 0.24, style, facecolor=face, edgecolor=edge, linewidth=0.8))
    axes.text(
        (left + right) / 2, node.y, node.name, ha="center", va="center_baseline", color="white" if is_start else INK
    )


def draw(canvas: Canvas, listing: Listing[Relative], name: str, limit: int) -> None:
    # The nearest relatives come first, so that each one's way to the start is there too.
    nearest = sorted(range(len(listing)), key=lambda index: listing[index].depth)[:limit]
    rows = [listing[index] for index in sorted(nearest)]
    trees = _trees(canvas, rows)
    nodes = [node for tree in trees for node in tree]
    height = 0.0
    for tree in trees:
        height = _stack(tree, height)
    edges = _columns(canvas, nodes)
    width = max(2, *(right + 0.02 for _, right in edges.values()))
    canvas.title(f"Lineage of {trees[0][0].name if len(trees) == 1 else name}")
    axes = canvas.axes(height, left=0, right=WIDTH - width, below=0.05)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for node in nodes:
        _box(axes, node, *edges[node.column])
        if node.nearer:
            _link(axes, node, node.nearer, edges)
    measured = [side for row in rows for each in row.gains for side in (each.result, each.base)]
    notes = [
        "Arrows lead from a base to what derives from it. A gain is given only between comparable results.",
        f"Showing the nearest {len(rows)} of {len(listing)} relatives." * (len(rows) < len(listing)),
        MODEL_LEGEND * any(each.written_by_model for part in (rows, measured) for each in part),
        *without_model_note(listing.notes),
    ]
    canvas.footer([*(row.source for row in rows), *(each.source for each in measured)], notes)
