"""The tables of one page with their captions and notes, and the prose that is left."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product

from kg.errors import DocumentError
from kg.read.pdf.columns import is_number, is_value
from kg.read.pdf.grid import Rows, grids_of
from kg.read.pdf.layout import Box, PageView, Word, around
from kg.read.pdf.prose import PART_LABEL, TextBlock, paragraphs_of
from kg.read.pdf.regions import RegionFinder
from kg.read.pdf.unruled import unruled_regions
from kg.read.table import Row
from kg.records import Notice

_REACH = 45
_NEXT_NOTE = re.compile(r"(?<=[.;]) ?(?=[*†‡§¶⋆]{1,3} ?\w)")
_NOTE = re.compile(r"[*†‡§¶⋆]|Notes?\b")


def _captions_of(regions: Sequence[Box], paragraphs: Sequence[TextBlock]) -> dict[Box, TextBlock]:
    """A figure's caption is given too, so that a chart can be told from a table."""
    captions = [paragraph for paragraph in paragraphs if paragraph.label]
    pairs = [(region, caption) for region, caption in product(regions, captions) if caption.is_table_caption]
    owners = {region: caption for region, caption in pairs if _is_at_side(caption.box, region, regions)}
    pairs = [
        (region, caption)
        for region, caption in pairs
        if region not in owners and caption not in owners.values() and _are_neighbours(region, caption.box, regions)
    ]
    titled = {region: _part_title(region, regions, paragraphs) for region, _ in pairs}
    extents = {region: around((region, title.box)) if title else region for region, title in titled.items()}
    while pairs:
        region, caption = min(pairs, key=lambda pair: _rank(extents[pair[0]], pair[1], pairs))
        owners[region] = caption
        pairs = [pair for pair in pairs if pair[0] != region and pair[1] is not caption]
    _share_with_parts(regions, captions, owners)
    return owners


def _is_at_side(caption: Box, region: Box, regions: Sequence[Box]) -> bool:
    """It stands level with the table, and has no table of its own above or below."""
    is_level = min(abs(caption.top - region.top), abs(caption.y - region.y), abs(caption.bottom - region.bottom)) < 10
    if not (-caption.width / 3 < caption.shared_width(region) <= 0 and is_level):
        return False
    is_stacked = any(
        other.shared_width(caption) > caption.width / 3 and other.distance_down(caption) < _REACH for other in regions
    )
    return not is_stacked and caption.height > region.height / 2


def _rank(region: Box, caption: TextBlock, pairs: Sequence[tuple[Box, TextBlock]]) -> tuple[bool, float]:
    """In a stack, the caption at one end has only one table to go to, and that settles the others."""
    return sum(other is caption for _, other in pairs) > 1, region.distance_down(caption.box)


def _are_neighbours(region: Box, other: Box, regions: Sequence[Box], reach: float = _REACH) -> bool:
    if region.shared_width(other) <= 0 or region.distance_down(other) > reach:
        return False
    top, bottom = sorted((region.y, other.y))
    return not any(
        top < third.y < bottom
        and min(third.shared_width(region), third.shared_width(other)) > 0
        and third.distance_down(region) > 0
        for third in regions
        if third not in (region, other)
    )


def _share_with_parts(regions: Sequence[Box], captions: Sequence[TextBlock], owners: dict[Box, TextBlock]) -> None:
    """Tables (a), (b) and (c) have one caption."""
    for _ in regions:
        before = len(owners)
        for region in regions:
            if region in owners:
                continue
            near = [(c.box, c) for c in captions if _may_name(c, region, owners)]
            near += [(box, caption) for box, caption in owners.items() if caption.is_table_caption]
            options = [
                (region.distance_down(box), index)
                for index, (box, caption) in enumerate(near)
                if _are_neighbours(region, box, regions, 60) or _is_beside(region, box, caption)
            ]
            if options:
                owners[region] = near[min(options)[1]][1]
        if len(owners) == before:
            return


def _may_name(caption: TextBlock, region: Box, owners: dict[Box, TextBlock]) -> bool:
    """A figure's caption stands under it. A table's has all its parts on one side."""
    is_under = caption.box.y > region.y
    if not caption.is_table_caption:
        return is_under or "Fig" not in caption.text[:4]
    return all((caption.box.y > part.y) == is_under for part, owner in owners.items() if owner is caption)


def _is_beside(region: Box, box: Box, caption: TextBlock) -> bool:
    is_level = region.distance_down(box) < 0
    return is_level and box is not caption.box and caption.box.shared_width(around((region, box))) > box.width + 20


def _part_title(region: Box, regions: Sequence[Box], paragraphs: Sequence[TextBlock]) -> TextBlock | None:
    """Such as "(a) Decoder depth"."""
    titles = [
        paragraph
        for paragraph in paragraphs
        if PART_LABEL.match(paragraph.text) and _are_neighbours(region, paragraph.box, regions, 20)
    ]
    firsts = [paragraph.box for paragraph in paragraphs if paragraph.text.startswith("(a) ")]
    # The first part's title shows on which side the titles stand.
    is_under = any(
        0 < box.top - other.bottom < 20 and box.shared_width(other) > 0 for box in firsts for other in regions
    )
    return next((title for title in titles if (title.box.y > region.y) == is_under), None)


def _notes_under(region: Box, paragraphs: Sequence[TextBlock], body_size: float) -> list[str]:
    """The footnotes right under it, or under its caption."""
    notes: list[str] = []
    bottom = region.bottom
    for paragraph in sorted(paragraphs, key=lambda paragraph: paragraph.box.top):
        if paragraph.box.y < bottom or paragraph.box.shared_width(region) <= 0:
            continue
        is_marked = bool(_NOTE.match(paragraph.text)) or paragraph.lines[0].words[0].leads_with_mark
        is_small = paragraph.size < 0.92 * body_size and len(paragraph.lines[0].words) > 3
        if paragraph.box.top - bottom > 1.8 * body_size or not (is_marked or is_small or paragraph.label):
            break
        if not paragraph.label and not PART_LABEL.match(paragraph.text):
            notes += _NEXT_NOTE.split(paragraph.text)
        bottom = paragraph.box.bottom
    return notes


@dataclass(frozen=True)
class PageTable:
    rows: tuple[Row, ...]
    caption: str | None
    notes: tuple[str, ...]
    label: str | None
    starts_page: bool
    ends_page: bool


@dataclass
class PageContents:
    items: list[TextBlock | PageTable] = field(default_factory=list)
    """In the order of reading."""
    notices: list[Notice] = field(default_factory=list)
    lone_captions: dict[Notice, tuple[str, str]] = field(default_factory=dict)
    """The label and the text of each caption that has no table, by its notice."""


def contents_of(page: PageView, body_size: float, goes_on: bool) -> PageContents:
    """`goes_on` says that the page before ends with a table."""
    paragraphs = paragraphs_of(page.words, page.horizontals)
    regions, captions = _regions(page, paragraphs, goes_on)
    outside = [paragraph for paragraph in paragraphs if not any(box.holds(paragraph.box) for box in regions)]
    contents = PageContents()
    tables: dict[Box, list[PageTable]] = {}
    for region in regions:
        caption = captions.get(region)
        starts, ends = _is_at_edges(region, outside, regions, body_size)
        try:
            grids = _grids(region, caption, page, goes_on and starts)
        except DocumentError as error:
            if caption or not _is_over_figure_caption(region, paragraphs):
                name = caption.label if caption else "a table"
                contents.notices.append(Notice(f"{name} is not read: {error.cause}", page.locator, refused=True))
            continue
        title = " ".join(each.text for each in (caption, _part_title(region, regions, outside)) if each) or None
        notes = tuple(_notes_under(region, outside, body_size))
        label = caption.label if caption else None
        tables[region] = [PageTable(rows, title, notes, label, starts, ends) for rows in grids]
    _share_row_labels(tables)
    used = {captions.get(region) for region, found in tables.items() if found}
    for paragraph in paragraphs:
        home = next((region for region in regions if region.holds(paragraph.lines[0].box)), None)
        if home in tables:
            contents.items += tables.pop(home)
        elif home is None and paragraph not in used:
            contents.items.append(paragraph)
        if paragraph.is_table_caption and paragraph not in captions.values():
            contents.notices.append(notice := _no_table(paragraph, page))
            contents.lone_captions[notice] = (paragraph.label or "", paragraph.text)
    contents.items += [table for found in tables.values() for table in found]
    return contents


def _is_at_edges(
    region: Box, paragraphs: Sequence[TextBlock], regions: Sequence[Box], body_size: float
) -> tuple[bool, bool]:
    """Whether it starts the page, and whether it ends it. A running head, a page number or a footnote may be there."""

    def is_clear(way: int) -> bool:
        def is_beyond(box: Box) -> bool:
            return (box.y - region.y) * way > 0 and box.shared_width(region) > 0

        texts = [each for each in paragraphs if is_beyond(each.box) and not each.is_table_caption]
        lines = [line for each in texts if way < 0 or each.size > 0.93 * body_size for line in each.lines]
        return len({round(line.box.y) for line in lines}) < 3 and not any(map(is_beyond, regions))

    return is_clear(-1), is_clear(1)


def has_values(row: Row) -> bool:
    values = sum(is_value(cell.text) for cell in row.cells[1:])
    return values > 0 and values * 2 >= sum(bool(cell.text) for cell in row.cells[1:])


def _share_row_labels(tables: dict[Box, list[PageTable]]) -> None:
    """Part (b) may have only values, level with the rows of part (a)."""
    single = sorted((box for box, found in tables.items() if len(found) == 1), key=lambda box: box.left)
    for left, right in combinations(single, 2):
        (first,), (second,) = tables[left], tables[right]
        is_level = abs(left.top - right.top) + abs(left.bottom - right.bottom) < 2 and first.label == second.label
        starts = [row.cells[0].text for row in second.rows if not row.is_header]
        is_unnamed = all(is_value(text) and "." in text for text in starts) and len(first.rows) == len(second.rows)
        if is_level and is_unnamed and not is_number(first.rows[-1].cells[0].text):
            pairs = zip(first.rows, second.rows, strict=True)
            rows = tuple(replace(row, cells=named.cells[:1] + row.cells) for named, row in pairs)
            tables[right] = [replace(second, rows=rows)]


def _grids(region: Box, caption: TextBlock | None, page: PageView, goes_on: bool) -> list[Rows]:
    """None of them if it is a chart or an algorithm. Both have rules and numbers too."""
    if caption and caption.is_table_caption:
        return grids_of(page, region)
    if _is_drawn_in(region, page):
        return []
    if caption is None:
        if not any(region.holds(word.box) and is_number(word.text) for word in page.words):
            return []
        grids = grids_of(page, region)
        if goes_on and sum(map(has_values, grids[0])) * 2 >= len(grids[0]):
            return grids
        return [rows for rows in grids if (rows[0].is_header or len(rows) > 2) and _is_filled(rows, 0.6)]
    try:
        grids = grids_of(page, region) if "fig" in (caption.label or "").lower() else []
    except DocumentError:
        return []
    return [rows for rows in grids if rows[0].is_header and _is_filled(rows, 0.85)]


def _regions(page: PageView, paragraphs: Sequence[TextBlock], goes_on: bool) -> tuple[list[Box], dict[Box, TextBlock]]:
    regions = [region for region in RegionFinder(page, paragraphs).ruled() if not _is_chart(region, page)]
    captions = _captions_of(regions, paragraphs)
    unruled = unruled_regions(page, paragraphs, regions)
    rest = [paragraph for paragraph in paragraphs if paragraph not in captions.values()]
    owners = _captions_of([box for box in unruled if not _is_drawn_in(box, page)], rest)
    top = min(word.box.top for word in page.words)
    for box, is_plain in unruled.items():
        if box in owners and owners[box].is_table_caption:
            captions[box] = owners[box]
        elif not (is_plain or (goes_on and box.top < top + _REACH)) or _is_over_figure_caption(box, paragraphs):
            continue
        regions.append(box)
    return regions, captions


def _is_drawn_in(region: Box, page: PageView) -> bool:
    return any(region.holds(drawing) for drawing in page.drawings)


def _is_over_figure_caption(region: Box, paragraphs: Sequence[TextBlock]) -> bool:
    """The grid lines of a bar chart may end far above its caption."""
    under = [p for p in paragraphs if p.label and p.box.y > region.y and p.box.shared_width(region) > 0]
    return bool(under) and not min(under, key=lambda caption: caption.box.y).is_table_caption


def _is_chart(region: Box, page: PageView) -> bool:
    """A table may hold small drawings, such as ticks and logos, but no curve across it."""
    return any(
        region.holds(drawing) and drawing.width > 0.4 * region.width and drawing.height > 0.3 * region.height
        for drawing in page.drawings
        if drawing.width < region.width + 2
    )


def _is_filled(rows: Sequence[Row], share: float) -> bool:
    """With a header of words, and numbers under it."""
    cells = [cell for row in rows for cell in row.cells]
    is_full = sum(bool(cell.text) for cell in cells) > share * len(cells)
    has_header = any(any(map(str.isalpha, cell.text)) for row in rows[:2] for cell in row.cells)
    return is_full and has_header and any(is_number(cell.text) for row in rows[1:] for cell in row.cells[1:])


def _are_values(words: Sequence[Word]) -> bool:
    numbers = sum(is_number(word.text) for word in words)
    return numbers > 5 and numbers * 3 > len(words)


def _no_table(caption: TextBlock, page: PageView) -> Notice:
    def is_near(box: Box) -> bool:
        return box.shared_width(caption.box) > 0 and box.distance_down(caption.box) < 30 and box.width > 100

    def says(cause: str, refused: bool = True) -> Notice:
        return Notice(f"{caption.label} is not read: {cause}", page.locator, refused)

    pictures = list(filter(is_near, page.drawings))
    if pictures and not any(box.holds(word.box) for box in pictures for word in page.words):
        return says("it is a picture or a drawing, which needs OCR")
    near = [
        word
        for word in page.words
        if word.box.shared_width(caption.box) > 0 and 0 < word.box.distance_down(caption.box) < 80
    ]
    # A box of text, such as a prompt, is often called a table. It holds no results to lose.
    if (pictures or any(map(is_near, page.horizontals))) and not _are_values(near):
        return says("it is set as text, not in rows and columns", refused=False)
    return says("no rows and columns are found beside it")
