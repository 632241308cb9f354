"""Tables with no rules: what the file has between two pieces of prose, if it falls into rows of values."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from kg.read.pdf.columns import TextLine, columns_of, is_number, text_lines
from kg.read.pdf.layout import Box, PageView, Word, around
from kg.read.pdf.prose import PART_LABEL, TextBlock, is_prose

_WIDEST_GUTTER = 250


def unruled_regions(page: PageView, paragraphs: Sequence[TextBlock], taken: Sequence[Box]) -> dict[Box, bool]:
    """Each with whether it is plainly a table even if it has no caption."""
    regions = {}
    for words in _stretches(paragraphs, taken):
        if sum(is_number(word.text) for word in words) < 2:
            continue
        lines = _trimmed(text_lines(words, page.verticals))
        rows = [line for line in lines if line.has_values]
        if not rows or sum(len(line.phrases) > 1 for line in lines) * 3 < len(lines):
            continue
        box = around(line.box for line in lines)
        if not any(box.shared_width(other) > 0 > box.distance_down(other) for other in taken):
            columns = columns_of([phrase.box for row in rows for phrase in row.phrases])
            is_aligned = len(columns) == max(len(row.phrases) for row in rows)
            is_named = all(any(map(str.isalpha, line.phrases[0].text)) for line in (lines[0], rows[-1]))
            has_values = sum(row.decimals for row in rows) > max(3, len(lines) // 2) and len(rows) > 1
            regions[Box(box.left - 1, box.top - 3, box.right + 1, box.bottom + 1)] = (
                is_aligned and is_named and has_values
            )
    return regions


def _stretches(paragraphs: Sequence[TextBlock], taken: Sequence[Box]) -> Iterator[list[Word]]:
    stretches: list[tuple[Box, list[Word]]] = []
    for paragraph, after in zip_longest(paragraphs, paragraphs[1:]):
        if _is_text(paragraph, after) or any(other.holds(paragraph.box) for other in taken):
            yield from (words for _, words in stretches)
            stretches = []
            continue
        box, words = paragraph.box, [word for line in paragraph.lines for word in line.words]
        # A label that spans rows is far from the rest until its rows come.
        while near := [
            back for back, each in enumerate(stretches[:-4:-1], 1) if _is_near(each[0], box, paragraph.size)
        ]:
            other, earlier = stretches.pop(-near[0])
            earlier += words
            box, words = around((other, box)), earlier
        stretches.append((box, words))
    yield from (words for _, words in stretches)


def _is_text(paragraph: TextBlock, after: TextBlock | None) -> bool:
    is_row = after and after.lines[0].box.distance_down(paragraph.box) < 0 and not PART_LABEL.match(after.text)
    is_title = PART_LABEL.match(paragraph.text) and not is_row
    return bool(paragraph.label or is_title) or sum(map(is_prose, paragraph.lines[:4])) > 1


def _is_near(box: Box, other: Box, size: float) -> bool:
    down, across = box.distance_down(other), -box.shared_width(other)
    return down < 2 * size and across < (_WIDEST_GUTTER if down < 0 else 8 * size)


def _trimmed(lines: Sequence[TextLine]) -> Sequence[TextLine]:
    """Without the headings and sentences at either end. A spanning header stands close, and not at the left."""
    parted = [index for index, line in enumerate(lines) if len(line.phrases) > 1 and not line.is_heading]
    if not parted:
        return []
    first, last = parted[0], parted[-1]
    left = min(line.box.left for line in lines[first : last + 1])
    while first and lines[first - 1].box.distance_down(lines[first].box) < lines[first].size:
        line = lines[first - 1]
        if line.box.left < left + line.size and line.box.distance_down(lines[first].box) > 0:
            break
        first -= 1
    while lines[last + 1 :] and lines[last + 1].box.distance_down(lines[last].box) < 0:
        last += 1
    return lines[first : last + 1]
