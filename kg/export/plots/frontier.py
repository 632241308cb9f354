"""Score against size or against date, with the results that nothing smaller or earlier equals."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from kg.ask.formatting import size
from kg.ask.leaderboard import Standing, groups_of
from kg.ask.listing import Listing
from kg.ask.results import in_unit_of, margin_in_unit_of, names_of, printed_briefly, scale_of
from kg.errors import ExportError
from kg.export.numbers import unit_text
from kg.export.plots import panels
from kg.export.plots.canvas import BLUE, GREY, INK, MUTED, PALE_BLUE, SMALL, Canvas, some

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TRY_A_BOARD = "--board 1 draws the largest board of `kg best`, which may hold several papers."
_MOST_TICKS = 8
_MOST_REFERENCES = 2
_MOST_ERROR_BARS = 40
_Place = tuple[float, float]
# Left, bottom, right and top, in inches.
_Bounds = tuple[float, float, float, float]

_LABEL_SIZE = 7
_LABEL_HEIGHT = 0.11
_DOT = 0.04
_GAP = 0.07


def _year(row: Standing) -> float | None:
    """A year or a month alone stands at its middle."""
    found = re.match(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", row.date or row.paper_date or "")
    if not found:
        return None
    year, month, day = found.groups()
    return int(year) + ((int(month) - 1 + ((int(day) - 1) / 31 if day else 0.5)) / 12 if month else 0.5)


def _date_ticks(low: float, high: float) -> dict[float, str]:
    months = range(math.ceil(low * 12), math.floor(high * 12) + 1)
    step = next((each for each in (1, 2, 3, 6, 12, 24, 60, 120) if len(months) <= each * _MOST_TICKS), 12_000)
    return {each / 12: f"{_MONTHS[each % 12]} " * (step < 12) + str(each // 12) for each in months if each % step == 0}


def _size_ticks(low: float, high: float) -> dict[float, str]:
    powers = range(math.floor(low), math.ceil(high))
    for steps in ((1, 1.5, 2, 3, 4, 5, 6, 7, 8), (1, 2, 5), (1, 3), (1,)):
        counts = [step * 10.0**power for power in powers for step in steps if low <= power + math.log10(step) <= high]
        if len(counts) <= _MOST_TICKS:
            break
    return {math.log10(count): size(count) for count in counts}


@dataclass(frozen=True, slots=True)
class Axis:
    what: str
    label: str
    place: Callable[[Standing], float | None]
    ticks: Callable[[float, float], dict[float, str]]


AXES = {
    "size": Axis(
        "size",
        "parameters (log scale)",
        lambda row: math.log10(row.parameters) if row.parameters else None,
        _size_ticks,
    ),
    "date": Axis("date", "date of the result, or else of its paper", _year, _date_ticks),
}


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    row: Standing


def points_of(group: Sequence[Standing], axis: Axis) -> list[Point]:
    scale = scale_of(group)
    placed = ((axis.place(row), row) for row in group if not row.is_reference)
    return [Point(x, float(in_unit_of(row, scale)), row) for x, row in placed if x is not None]


def frontier(points: Sequence[Point]) -> list[Point]:
    """Of one comparable group. There is none without a direction."""
    sign = {"higher": 1, "lower": -1}.get(points[0].row.direction or "", 0)
    found: list[Point] = []
    for point in sorted(points, key=lambda each: (each.x, -sign * each.y)) if sign else ():
        if not found or sign * (point.y - found[-1].y) > 0 or (point.x, point.y) == (found[-1].x, found[-1].y):
            found.append(point)
    return found


def _overlap(one: _Bounds, other: _Bounds) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


class _PointLabels:
    """Names beside points, where they cover nothing."""

    def __init__(self, canvas: Canvas, axes: "Axes", points: Sequence[_Place], steps: Sequence[_Place]) -> None:
        self._canvas, self._axes = canvas, axes
        axes.set_ylim(axes.get_ylim())  # Settles the scale.
        self._to_inches = axes.transData + canvas.figure.transFigure.inverted()
        self._frame = axes.get_position()
        self._taken: list[_Bounds] = [(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for x, y in map(self._inches, points)]
        corners = list(map(self._inches, steps))
        for (x, y), (next_x, next_y) in pairwise([*corners, *((self._frame.x1, y) for _, y in corners[-1:])]):
            self._taken += [(x, y, next_x, y), (next_x, min(y, next_y), next_x, max(y, next_y))]

    def _inches(self, place: _Place) -> _Place:
        x, y = self._to_inches.transform(place)
        return float(x), float(y)

    def add(self, text: str, place: _Place, colour: str) -> None:
        """A name with no free room beside its point is left out."""
        x, y = self._inches(place)
        width = self._canvas.width_of(text, _LABEL_SIZE)
        right, left, centred = x + _GAP, x - _GAP - width, x - width / 2
        level, above, below = y - _LABEL_HEIGHT / 2, y + _DOT, y - _DOT - _LABEL_HEIGHT
        for start, bottom in (
            *((right, level), (left, level), (centred, above + 0.01), (centred, below - 0.01)),
            *((left + _DOT, above), (right - _DOT, above), (right - _DOT, below), (left + _DOT, below)),
        ):
            box = (start, bottom, start + width, bottom + _LABEL_HEIGHT)
            is_inside = self._frame.x0 < start and box[2] < self._frame.x1 + 0.1
            if is_inside and not any(_overlap(box, other) for other in self._taken):
                self._taken.append(box)
                # Held at the end by the point, in case the viewer's font is narrower.
                anchor, side = (box[2], "right") if box[2] < x else (start, "left")
                self._canvas.figure.text(anchor, bottom + 0.02, text, size=_LABEL_SIZE, color=colour, ha=side)
                return


def _references(canvas: Canvas, axes: "Axes", group: Sequence[Standing]) -> None:
    scale = scale_of(group)
    for row in [row for row in group if row.is_reference][:_MOST_REFERENCES]:
        value = float(in_unit_of(row, scale))
        axes.axhline(value, color=GREY, linestyle="--", linewidth=0.9)
        text = (
            f"{canvas.label(row.method, 20)}{panels.MODEL_MARK * row.written_by_model}\n{printed_briefly(row, scale)}"
        )
        axes.text(1.01, value, text, transform=axes.get_yaxis_transform(), va="center", size=SMALL, color=MUTED)


def _panel(canvas: Canvas, group: Sequence[Standing], axis: Axis, limit: int) -> None:
    points, scale = points_of(group, axis), scale_of(group)
    best = frontier(points)
    axes = canvas.axes(3.3 if len(points) > 6 else 2.2, left=0.7, below=0.6)
    low, high = min(each.x for each in points), max(each.x for each in points)
    pad = max(0.1 * (high - low), 0.06)
    for each in points if len(points) <= _MOST_ERROR_BARS else best:
        if margin := margin_in_unit_of(each.row, scale):
            axes.errorbar(each.x, each.y, yerr=margin, color=GREY, linewidth=0.7, capsize=2)
    axes.plot([each.x for each in points], [each.y for each in points], "o", color=PALE_BLUE, markersize=5)
    if best:
        xs, ys = [each.x for each in best], [each.y for each in best]
        axes.step([*xs, high + pad], [*ys, ys[-1]], where="post", color=BLUE, linewidth=1.2)
        axes.plot(xs, ys, "o", color=BLUE, markersize=6)
    _references(canvas, axes, group)
    ticks = axis.ticks(low - pad, high + pad)
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlim(low - pad, high + pad)
    axes.margins(y=0.14)
    axes.set_xlabel(axis.label)
    # The label is turned, and an arrow in it would point sideways.
    better = f"\n{scale.direction} is better" * bool(scale.direction)
    axes.set_ylabel(f"{canvas.label(scale.metric, 28)} {unit_text(scale.unit)}".strip() + better)
    axes.grid()
    labels = _PointLabels(canvas, axes, [(each.x, each.y) for each in points], [(each.x, each.y) for each in best])
    names = dict(zip((row.id for row in group), names_of(group), strict=True))
    on_frontier = {each.row.id for each in best}
    for each in [*reversed(best), *(each for each in points if each.row.id not in on_frontier)][:limit]:
        name = canvas.label(names[each.row.id], 40) + panels.MODEL_MARK * each.row.written_by_model
        labels.add(name, (each.x, each.y), INK if each.row.id in on_frontier else MUTED)


def _why_not(rows: Sequence[Standing], axis: Axis) -> str:
    known = sum(axis.place(row) is not None for row in rows if not row.is_reference)
    about = f"results by {rows[0].metric} on {rows[0].benchmark}"
    if not known:
        return f"Nothing to plot. No {axis.what} is recorded for any of the {about}."
    return f"Nothing to plot. Of the {about}, {known} have a {axis.what}, but no two comparable ones differ in it."


def draw(canvas: Canvas, listing: Listing[Standing], axis: Axis, limit: int) -> None:
    rows, notes = panels.on_one_metric(listing)
    usable = [group for group in groups_of(rows) if len({each.x for each in points_of(group, axis)}) > 1]
    if not usable:
        raise ExportError(" ".join([_why_not(rows, axis), *notes, *[_TRY_A_BOARD] * (rows[0].group != rows[-1].group)]))
    groups = usable[: panels.MOST_PANELS]
    canvas.title(f"{rows[0].benchmark}: {rows[0].metric} against {axis.what}")
    for group in groups:
        panels.group_heading(canvas, group, is_numbered=len(groups) > 1)
        _panel(canvas, group, axis, limit)
    shown = [row for group in groups for row in group]
    unplaced = [row.method for row in shown if axis.place(row) is None and not row.is_reference]
    said = [
        f"Line: the best score up to each {axis.what}." * any(row.direction for row in shown),
        "No frontier where the direction is not known." * any(row.direction is None for row in shown),
        "Error bars: 95 percent intervals." * any(row.margin for row in shown),
        panels.GROUPS_APART * (len(groups) > 1),
        f"Left out, since their {axis.what} is not recorded: {some(unplaced)}." * bool(unplaced),
        f"Results in other groups, not shown: {len(rows) - len(shown)}." * (len(shown) < len(rows)),
    ]
    panels.close(canvas, shown, [*said, *notes], listing.notes)
