"""Which of a table's lines are its header, and where a second header starts."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from kg.read.pdf.columns import TextLine, is_number
from kg.read.pdf.layout import Box, Phrase

_MAX_HEADER_LINES = 8
_MAX_LEVELS = 4
_COUNTED = re.compile(r"\d{1,6}[kK%]? [A-Za-z]{4,20}")
_WORD = re.compile(r"[^\W\d_]")


def header_lines(lines: Sequence[TextLine], turned: Sequence[Phrase], rules: Sequence[Box]) -> tuple[int, bool]:
    """How many lines the header has, and whether a rule says so."""
    first = min([lines[0].y, *(label.box.y for label in turned)])
    counts = [sum(line.y < rule.y for line in lines) for rule in rules if first < rule.y < lines[-1].y]
    values = next((index for index, line in enumerate(lines) if holds_values(line)), None)
    if counts and counts[0] <= _MAX_HEADER_LINES and not any(_is_row(lines, index) for index in range(counts[0])):
        count = counts[0]
        # A grid also has a rule between the levels of its header.
        for above, below in pairwise(dict.fromkeys(counts)):
            if below > _MAX_LEVELS or not _is_lower_level(lines, above, below):
                break
            count = below
        count += _is_label_line(lines, count)
        return count, values != 0 or len(lines) > 2
    count = values if values is not None and values <= _MAX_HEADER_LINES else min(1, len(lines) - 1)
    while count > 1 and len(lines[count - 1].phrases) == 1:
        count -= 1
    return count, False


def holds_values(line: TextLine) -> bool:
    """Labels such as "40 labels" are none."""
    bare = sum(is_number(phrase.text) and not _COUNTED.fullmatch(phrase.text) for phrase in line.phrases)
    return (line.decimals > 0 and line.numbers > 0) or bare * 2 >= len(line.phrases) > 1


def _is_label_line(lines: Sequence[TextLine], index: int) -> bool:
    """Words over the values and none over their names: the header goes on under its rule."""
    if index + 1 >= len(lines) or len(lines[index].phrases) < 2 or lines[index].numbers:
        return False
    line, row = lines[index], lines[index + 1]
    if not row.decimals or not all(_WORD.search(phrase.text) for phrase in line.phrases):
        return False
    first = next(place for place, phrase in enumerate(row.phrases) if place and "." in phrase.text)
    names = [phrase for phrase in row.phrases[:first] if not is_number(phrase.text) and _WORD.search(phrase.text)]
    return bool(names) and line.box.left > names[-1].box.right and line.box.distance_down(row.box) > 0


def _widest(lines: Sequence[TextLine]) -> int:
    return max((len(line.phrases) for line in lines), default=0)


def _is_row(lines: Sequence[TextLine], index: int) -> bool:
    """A name and values, under a line that has a label for each. Numbers under a wider label are labels too."""
    line = lines[index]
    if not index or not holds_values(line) or _widest(lines[:index]) < len(line.phrases) - 1:
        return False
    return holds_values(lines[index - 1]) or (line.decimals > 0 and not is_number(line.phrases[0].text))


def _is_lower_level(lines: Sequence[TextLine], start: int, stop: int) -> bool:
    level = lines[start:stop]
    if start == len(level) == _widest(lines[:start]) == 1:
        # A title alone labels no column.
        is_centred = abs(lines[0].box.x - level[0].box.x) < lines[0].size
        return is_centred and _widest(level) > 2 and stop + 1 < len(lines)
    if not start or any(line.decimals for line in level) or _widest(level) <= _widest(lines[:start]):
        return False
    after = lines[stop : stop + 2]
    if any(map(holds_values, level)):
        is_labels = len(level) == 1 or not holds_values(level[0])
        return is_labels and _widest(level) > _widest(lines[:start]) + 1 and any(line.decimals for line in after)
    return any(map(holds_values, after))


def later_headers(head: Sequence[TextLine], body: Sequence[TextLine], rules: Sequence[Box]) -> list[float]:
    """The height at which each starts: labels stand where the rows above and below have values."""
    runs = [list(run) for _, run in groupby(body, key=lambda line: line.decimals > 0)]
    known = {phrase.text for line in head for phrase in line.phrases}
    tops = []
    for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
        if run[0].decimals:
            continue
        ruled = [rule.y for rule in rules if before[-1].y < rule.y < after[0].y]
        start = next(phrase.box.left for phrase in after[0].phrases[1:] if is_number(phrase.text) or "." in phrase.text)
        for index, line in enumerate(run):
            labels = [phrase for phrase in line.phrases if phrase.box.right > start and _WORD.search(phrase.text)]
            if not labels or line.box.left < start < line.box.right == line.phrases[0].box.right:
                continue
            rest = run[index:]
            texts = [phrase.text for each in rest for phrase in each.phrases if phrase.box.right > start]
            names = [text for text in texts if _WORD.search(text) and not is_number(text)]
            is_set_off = any(y < line.y for y in ruled) and any(y > line.y for y in ruled)
            is_repeated = sum(phrase.text in known for each in rest for phrase in each.phrases) > 1 or (
                rest[-1].phrases[0].text == head[-1].phrases[0].text if head else False
            )
            is_full = len(set(names)) > 1 and len(names) * 2 > after[0].decimals and _widest(rest) > 1
            if is_full and len(rest) <= _MAX_LEVELS + 1 and (is_set_off or is_repeated):
                tops.append(line.box.top)
                break
    return tops
