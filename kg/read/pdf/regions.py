"""Where on a page the tables stand."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from kg.read.pdf.columns import TextLine, text_lines
from kg.read.pdf.layout import Box, PageView, Phrase, around
from kg.read.pdf.prose import PART_LABEL, TextBlock, is_prose, lines_of

_SHORTEST_RULE = 40
_BLANK_LINE = 2.4
"""In ems. Rows of values go on after one."""
MAX_RULES = 1_000
"""On one page. More are hatching, and only the longest are looked at."""


class RegionFinder:
    def __init__(self, page: PageView, paragraphs: Sequence[TextBlock]) -> None:
        self.page = page
        self.captions = [paragraph for paragraph in paragraphs if paragraph.label]
        self.found: list[Box] = []

    def ruled(self) -> list[Box]:
        """Runs of equally long rules, and the rows that go on above and below them."""
        runs = [run for stack in _stacks(self.page.horizontals) for run in self._runs(stack)]
        for run in sorted(runs, key=lambda run: (len(run) == 1, -run[0].width)):
            box = around(run)
            if self._is_taken(box):
                continue
            is_closed = len(run) > 2 and _is_heavy(run[0], run) and _is_heavy(run[-1], run)
            box = self._along_verticals(box)
            box = box if is_closed else self._grown(self._grown(box, -1, run), 1, run)
            lines = self._lines_in(box)
            if _are_rows(lines):
                self.found.append(box)
        return [part for box in self.found for part in _parts(box, self._lines_in(box))]

    def _along_verticals(self, box: Box) -> Box:
        """The rules between columns may go on past the first or last rule across them."""
        inner = [rule for rule in self.page.verticals if box.left + 3 < rule.x < box.right - 3]
        grown = box
        for rule in sorted(inner, key=lambda rule: rule.distance_down(box)):
            if rule.distance_down(grown) < 1 and not self._is_taken(rule):
                grown = around((grown, rule))
        # The grid lines of a chart do so too.
        is_captioned = any(
            caption.is_table_caption and caption.box.shared_width(grown) > 0 < caption.box.distance_down(grown) < 25
            for caption in self.captions
        )
        return grown if is_captioned and not any(map(grown.holds, self.page.drawings)) else box

    def _lines_in(self, box: Box) -> list[TextLine]:
        words = [word for word in self.page.words if box.holds(word.box) and not word.is_turned]
        return text_lines(words, self.page.verticals)

    def _is_taken(self, box: Box) -> bool:
        return any(box.shared_width(other) > 2 and box.distance_down(other) < 0.5 for other in self.found)

    def _runs(self, stack: Sequence[Box]) -> Iterator[list[Box]]:
        run = [stack[0]]
        for upper, lower in pairwise(stack):
            if not self._is_one_table(upper, lower, stack):
                yield run
                run = []
            run.append(lower)
        yield run

    def _is_one_table(self, upper: Box, lower: Box, stack: Sequence[Box]) -> bool:
        band = Box(upper.left, upper.y, upper.right, lower.y)
        if band.height < 4.5:
            return True
        words = [
            word
            for word in self.page.words
            if band.top < word.box.y < band.bottom and word.box.shared_width(band) > 0 and not word.is_turned
        ]
        if any(_crosses(caption.lines[0].box, band) for caption in self.captions):
            return False
        if not words:
            return any(word.is_turned and band.holds(word.box) for word in self.page.words)
        if sum(not band.holds(word.box) for word in words) > 2:
            return False
        lines = text_lines(words, self.page.verticals)
        edges = [band.top, *(line.y for line in lines), band.bottom]
        turned = [word.box.height for word in self.page.words if word.is_turned and band.holds(word.box)]
        if max(below - above for above, below in pairwise(edges)) > 5 * lines[0].size + max(turned, default=0):
            return False
        if all(len(line.phrases) == 1 for line in lines):
            under = self._lines_in(Box(band.left, band.bottom, band.right, band.bottom + 2 * lines[0].size))
            is_over_values = bool(under) and under[0].decimals > 0
            between_tables = _is_heavy(upper, stack) and _is_heavy(lower, stack) and not is_over_values
            if between_tables or (PART_LABEL.match(words[0].text + " ") and band.height > 2.6 * lines[0].size):
                return False
        prose = sum(is_prose(line) and _fills(line, band) for line in lines_of(words))
        return prose < 2 or prose * 3 < len(lines)

    def _grown(self, box: Box, way: int, run: Sequence[Box]) -> Box:
        """With the rows that follow on, down (1) or up (-1), where no rule closes the table."""
        edge = box.bottom if way > 0 else box.top
        words = [
            word
            for word in self.page.words
            if (word.box.y - edge) * way > 0 and word.box.shared_width(box) > 0 and not word.is_turned
        ]
        if not any(word.box.distance_down(box) < _BLANK_LINE * word.size for word in words):
            return box
        gap, pending, reached = 1.0, 0, box
        is_whole = len(run) > 2 and self._has_header(box)
        lines = text_lines(words, self.page.verticals)[::way]
        for line, following in zip_longest(lines, lines[1:]):
            limit = max(gap, _BLANK_LINE) if way > 0 and line.has_values else gap
            if line.box.distance_down(reached) > limit * line.size or self._ends_table(line, following, box):
                break
            if is_whole and way < 0 and (line.numbers or line.box.left < box.left + 0.15 * box.width):
                break
            reached, gap = around((reached, Box(box.left, line.box.top, box.right, line.box.bottom))), 1.3
            # A lone phrase is a group row only if more rows follow it.
            pending = pending + 1 if len(line.phrases) == 1 else 0
            if pending > 2:
                break
            is_stray = is_whole and way > 0 and not line.has_values and len(line.phrases) < 3
            if (way < 0 and self._is_spanning_header(line, box)) if pending else not is_stray:
                box = reached
        return box

    def _has_header(self, box: Box) -> bool:
        """Whether its first line has a label at the left, and no values."""
        lines = self._lines_in(box)
        if not lines or lines[0].box.left > box.left + 0.2 * box.width:
            return False
        return len(lines[0].phrases) > 2 and not lines[0].has_values

    def _is_spanning_header(self, line: TextLine, box: Box) -> bool:
        is_short = line.box.width < 0.6 * box.width and not PART_LABEL.match(line.phrases[0].text)
        is_placed = line.box.x > box.x + 5 or abs(line.box.x - box.x) < 1.5
        return is_short and is_placed and line.box.distance_down(box) < 0.6 * line.size and box.height > 5

    def _ends_table(self, line: TextLine, following: TextLine | None, box: Box) -> bool:
        if line.box.left < box.left - 4 or line.box.right > box.right + 4 or self._is_taken(line.box):
            return True
        if any(_crosses(line.box, caption.box) for caption in self.captions):
            return True
        whole = Phrase(line.words)
        if line.is_heading:
            return True
        is_note = whole.words[0].leads_with_mark or whole.text.startswith(("*", "†", "‡"))
        # A group's label may be a sentence, and a row's label may be lettered.
        is_in_rows = following and following.decimals > 1 and following.box.distance_down(line.box) < line.size
        is_text = is_prose(whole) and not (is_in_rows and line.box.width < 0.9 * box.width)
        is_title = bool(PART_LABEL.match(whole.text + " ")) and not line.decimals
        return (is_text and not line.decimals) or is_title or (is_note and not line.numbers)


def _are_rows(lines: Sequence[TextLine]) -> bool:
    """A box of text may have a formula or a label with a gap beside it, but few such lines."""
    parted = [line for line in lines if len(line.phrases) > 1]
    if sum(len(line.phrases) > 2 for line in parted) > max(2, len(lines) // 4):
        return True
    return len(parted) > 1 and (len(parted) * 2 > len(lines) or sum(line.numbers > 0 for line in parted) > 1)


def _parts(box: Box, lines: Sequence[TextLine]) -> list[Box]:
    """Tables (a) and (b) in one frame, each with a header and columns of its own."""
    titles = [
        line.box
        for line, header in zip_longest(lines, lines[1:])
        if len(line.phrases) == 1 and PART_LABEL.match(line.phrases[0].text) and not (header and header.decimals)
    ]
    tops, bottoms = [box.top, *(title.bottom for title in titles)], [*(title.top - 1 for title in titles), box.bottom]
    parts = [Box(box.left, top, box.right, bottom) for top, bottom in zip(tops, bottoms, strict=True)]
    parts = [part for part in parts if sum(part.top < line.y < part.bottom for line in lines) > 1]
    return parts if len(parts) > 1 else [box]


def _stacks(horizontals: Sequence[Box]) -> list[list[Box]]:
    """Rules that start and end together, from the top down."""
    longest = sorted((rule for rule in horizontals if rule.width > _SHORTEST_RULE), key=lambda rule: -rule.width)
    stacks: list[list[Box]] = []
    for rule in sorted(longest[:MAX_RULES], key=lambda rule: rule.y):
        for stack in stacks:
            if abs(stack[0].left - rule.left) < 3 and abs(stack[0].right - rule.right) < 3:
                stack.append(rule)
                break
        else:
            stacks.append([rule])
    return stacks


def _is_heavy(rule: Box, stack: Sequence[Box]) -> bool:
    """As the top and bottom rules of booktabs are."""
    return rule.height > 1.3 * min(other.height for other in stack)


def _crosses(box: Box, band: Box) -> bool:
    return band.top < box.y < band.bottom and box.shared_width(band) > 0


def _fills(line: Phrase, band: Box) -> bool:
    """Across the band, or from its left edge across one of two columns of text."""
    return line.box.width > 0.85 * band.width or (line.box.width > 0.42 * band.width and line.box.left < band.left + 3)
