"""The rules and drawings of a page."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kg.read.pdf.layout import Box, around

MAX_SHAPES = 50_000
"""In one embedded figure. A scatter plot can have more; the rest of the plot is passed over."""
MAX_NESTING = 12
_MAX_RULE_SEGMENTS = 2_000
_THICKEST_RULE = 2.6
_EVERYWHERE = Box(-inf, -inf, inf, inf)

Point = tuple[float, float]


@dataclass
class Shapes:
    rules: list[Box] = field(default_factory=list)
    drawings: list[Box] = field(default_factory=list)
    images: list[Box] = field(default_factory=list)
    hidden: set[bytes] = field(default_factory=set)
    """The text that a cropped figure cuts off. It would otherwise seem to stand in whatever is beside the figure."""


def shapes_of(page: Any) -> Shapes:
    shapes = Shapes()
    count = raw.FPDFPage_CountObjects(page)
    items = [raw.FPDFPage_GetObject(page, index) for index in range(count)]
    for item, outer, crop in _leaves(items, pdfium.PdfMatrix(), None, 0):
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(shapes, item, outer, crop)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = _bounds(item, outer)
            # dvips draws a rule as a stretched pixel.
            (shapes.rules if _is_thin(box) else shapes.images).append(box)
        elif crop and _is_cropped(_bounds(item, outer), _crop(item, outer, crop)):
            shapes.hidden.add(bytes(item))
    return shapes


def _leaves(items: Sequence[Any], outer: Any, crop: Box | None, depth: int) -> Iterator[tuple[Any, Any, Box | None]]:
    """Each with its figure's matrix and the part of the page that the figure may draw on."""
    for item in items:
        if raw.FPDFPageObj_GetType(item) != raw.FPDF_PAGEOBJ_FORM:
            yield item, outer, crop
        elif depth < MAX_NESTING:
            count = min(raw.FPDFFormObj_CountObjects(item), MAX_SHAPES)
            parts = [raw.FPDFFormObj_GetObject(item, index) for index in range(count)]
            inner = _crop(item, outer, crop or _EVERYWHERE)
            yield from _leaves(parts, _matrix(item).multiply(outer), inner, depth + 1)


def _crop(item: Any, outer: Any, crop: Box) -> Box:
    """What is left of it within the item's own clipping rectangles."""
    clip = raw.FPDFPageObj_GetClipPath(item)
    across, up = ctypes.c_float(), ctypes.c_float()
    for path in range(min(raw.FPDFClipPath_CountPaths(clip), MAX_NESTING)):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        corners = []
        for index in range(count if count <= 5 else 0):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), across, up)
            x, y = outer.on_point(across.value, up.value)
            corners.append(Box(x, -y, x, -y))
        if corners:
            crop = crop.within(around(corners))
    return crop


def _is_cropped(box: Box, crop: Box) -> bool:
    return box.shared_width(crop) < -1 or box.distance_down(crop) > 1


def _matrix(item: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(item: Any, outer: Any) -> Box:
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(item, *edges)
    left, bottom, right, top = outer.on_rect(*(edge.value for edge in edges))
    return Box(left, -top, right, -bottom)


def _is_thin(box: Box) -> bool:
    is_underscore = box.height < 0.6 and box.width > 1.5
    return is_underscore or min(box.width, box.height) <= _THICKEST_RULE < max(box.width, box.height)


def _add_path(shapes: Shapes, item: Any, outer: Any, crop: Box | None) -> None:
    matrix = _matrix(item).multiply(outer)
    outlines = _square_outlines(item, matrix)
    if outlines is None:
        shapes.drawings.append(_bounds(item, outer))
        return
    fill, stroke, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(item, fill, stroke)
    raw.FPDFPageObj_GetStrokeWidth(item, width)
    half = width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5 / 2
    rules: list[Box] = []
    for outline in outlines:
        if stroke.value:
            boxes = [_stroke(start, end, half) for start, end in pairwise(outline)]
        else:
            boxes = [around(Box(x, y, x, y) for x, y in outline)] if fill.value else []
        rules += filter(_is_thin, boxes)
    shown = _crop(item, outer, crop) if crop and rules else _EVERYWHERE
    shapes.rules += [rule for rule in rules if not _is_cropped(rule, shown)]


def _stroke(start: Point, end: Point, half: float) -> Box:
    (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    if right - left > bottom - top:
        return Box(left, top - half, right, bottom + half)
    return Box(left - half, top, right + half, bottom)


def _square_outlines(item: Any, matrix: Any) -> list[list[Point]] | None:
    """None if the path has a curve or a slanted line."""
    count = raw.FPDFPath_CountSegments(item)
    if count > _MAX_RULE_SEGMENTS:
        return None
    outlines: list[list[Point]] = []
    across, up = ctypes.c_float(), ctypes.c_float()
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(item, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        raw.FPDFPathSegment_GetPoint(segment, across, up)
        x, y = matrix.on_point(across.value, up.value)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        elif kind == raw.FPDF_SEGMENT_BEZIERTO or min(abs(x - outlines[-1][-1][0]), abs(y + outlines[-1][-1][1])) > 1:
            return None
        outlines[-1].append((x, -y))
    return outlines


def joined_horizontals(rules: Sequence[Box]) -> list[Box]:
    """The horizontal rules from the top down, with the segments that each cell draws made one."""
    levels: list[list[Box]] = []
    for rule in sorted((rule for rule in rules if rule.width > rule.height), key=lambda rule: rule.y):
        if not levels or rule.y - levels[-1][0].y > 0.7:
            levels.append([])
        levels[-1].append(rule)
    joined: list[Box] = []
    verticals = [rule for rule in rules if rule.height > rule.width][:_MAX_RULE_SEGMENTS]
    for level in levels:
        first, *others = sorted(level, key=lambda rule: rule.left)
        joined.append(first)
        for rule in others:
            if rule.left - joined[-1].right < 1.2 or _is_at_border(joined[-1], rule, verticals):
                joined[-1] = around((joined[-1], rule))
            else:
                joined.append(rule)
    return joined


def _is_at_border(left: Box, right: Box, verticals: Sequence[Box]) -> bool:
    """Word processors break a rule where a thick or double one crosses it."""
    gap = right.left - left.right
    if gap > _THICKEST_RULE + 1 or min(left.width, right.width) < 10:
        return False
    return any(left.right < rule.x < right.left and rule.distance_down(left) < _THICKEST_RULE for rule in verticals)
