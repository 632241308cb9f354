"""Names beside points, where they cover nothing."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from kg.export.plots.page import Page

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Place = tuple[float, float]
# Left, bottom, right and top, in inches.
Box = tuple[float, float, float, float]

_SIZE = 7
_HEIGHT = 0.11
_DOT = 0.04
_GAP = 0.07


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


class PointLabels:
    def __init__(self, page: Page, axes: "Axes", points: Sequence[Place], steps: Sequence[Place]) -> None:
        self._page, self._axes = page, axes
        axes.set_ylim(axes.get_ylim())  # Settles the scale.
        self._to_inches = axes.transData + page.figure.transFigure.inverted()
        self._frame = axes.get_position()
        self._taken: list[Box] = [(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for x, y in map(self._inches, points)]
        corners = list(map(self._inches, steps))
        for (x, y), (next_x, next_y) in pairwise([*corners, *((self._frame.x1, y) for _, y in corners[-1:])]):
            self._taken += [(x, y, next_x, y), (next_x, min(y, next_y), next_x, max(y, next_y))]

    def _inches(self, place: Place) -> Place:
        x, y = self._to_inches.transform(place)
        return float(x), float(y)

    def add(self, text: str, place: Place, colour: str) -> None:
        """A name with no free room beside its point is left out."""
        x, y = self._inches(place)
        width = self._page.width_of(text, _SIZE)
        right, left, centred = x + _GAP, x - _GAP - width, x - width / 2
        level, above, below = y - _HEIGHT / 2, y + _DOT, y - _DOT - _HEIGHT
        for start, bottom in (
            *((right, level), (left, level), (centred, above + 0.01), (centred, below - 0.01)),
            *((left + _DOT, above), (right - _DOT, above), (right - _DOT, below), (left + _DOT, below)),
        ):
            box = (start, bottom, start + width, bottom + _HEIGHT)
            is_inside = self._frame.x0 < start and box[2] < self._frame.x1 + 0.1
            if is_inside and not any(_overlap(box, other) for other in self._taken):
                self._taken.append(box)
                # Held at the end by the point, in case the viewer's font is narrower.
                anchor, side = (box[2], "right") if box[2] < x else (start, "left")
                self._page.figure.text(anchor, bottom + 0.02, text, size=_SIZE, color=colour, ha=side)
                return
