"""Finds the runs of rows that stand under a header."""

import re
from dataclasses import dataclass

from kg.names import metric_name
from kg.read.inline import is_bullet
from kg.read.lines import Line
from kg.read.outline import CAPTION
from kg.read.pasted.drawn import is_border
from kg.read.pasted.spaced.words import decimals, is_row, is_value, value_run, words_of

NAME_HEADING = re.compile(
    r"(?:(?P<rank>Rank(?:ing)?|#|No\.?|Pos\.?|Place) )?"
    r"(?P<name>(?:Model|Method|System|Agent|Approach|Architecture|Algorithm|Submission|Team|Entry|Name|Data ?set|"
    r"Benchmark|Task)(?:e?s)?(?: Name| ?/ ?\w+)?) ",
    re.IGNORECASE,
)
_PROSE_WORDS = frozenset(["are", "is", "the", "that", "were", "we", "and", "for", "with", "of", "on"])
_HEADER_DEPTH = 4


@dataclass(frozen=True, slots=True)
class Block:
    above: Line | None
    """A heading, or the upper level of the header."""
    head: list[Line]
    """From the header down to the first row: its lower level and a group row may be among them."""
    body: list[Line]


def find_blocks(lines: list[Line]) -> list[Block]:
    lines = [line for line in lines if not is_border(line)]
    rows = [is_row(line) and not _is_header(line) for line in lines]
    blocks: list[Block] = []
    floor = index = 0
    while index < len(lines):
        top = _header_above(lines, rows, floor, index) if rows[index] else None
        if top is None:
            index += 1
            continue
        end = _end_of_body(lines, rows, index, lines[top].text)
        body, said = lines[index:end], [line.text for line in blocks[-1].head] if blocks and top == floor else []
        if lines[top].text in said:
            # A header that is repeated with nothing above it goes on with the same table.
            blocks[-1].body.extend(line for line in lines[top:end] if line.text not in said)
        elif (len(body) > 1 or any(map(decimals, words_of(body[0])[1:]))) and not is_progress(body):
            blocks.append(Block(lines[top - 1] if top > floor else None, lines[top:index], body))
        floor = index = end
    return blocks


def is_progress(lines: list[Line]) -> bool:
    """As in "epoch 1 loss 0.52": the lines differ only in their numbers, and words stand between those."""
    forms = {re.sub(r"[\d.]+", "0", line.text) for line in lines}
    return len(lines) > 1 and len(forms) == 1 and re.search(r" 0\S* [a-z]", forms.pop()) is not None


def _is_label(line: Line) -> bool:
    """Whether a line could be a header or a group row, and not a sentence."""
    is_sentence = line.text.endswith((".", "!", "?")) and len(line.text.split()[-1]) > 5
    return not (is_sentence or is_bullet(line.text) or CAPTION.match(line.text)) and len(line.text) < 2000


def _is_header(line: Line) -> bool:
    found = NAME_HEADING.match(line.text)
    if found is None or not _is_label(line) or line.text.endswith(":"):
        return False
    words = line.text[found.end() :].split()
    is_prose = sum(word in _PROSE_WORDS for word in words) > 1
    return not is_prose and not is_value(words[-1]) and sum(map(is_value, words)) * 3 < len(words)


def _header_above(lines: list[Line], rows: list[bool], floor: int, first_row: int) -> int | None:
    above: list[int] = []
    for index in range(first_row - 1, max(floor, first_row - _HEADER_DEPTH) - 1, -1):
        if rows[index] or not _is_label(lines[index]):
            break
        above.append(index)
    if headers := [index for index in above if _is_header(lines[index])]:
        # A group row such as "Models with tools" can look like a header, but is the shorter.
        return max(headers, key=lambda index: len(lines[index].text.split()))
    # With another word than "Model" over the names, or with none, only the regular rows below tell a header.
    runs = [value_run(words_of(lines[at])) for at in range(first_row, min(first_row + 4, len(lines))) if rows[at]]
    is_regular = min(runs) > 0 and runs.count(min(runs)) > 1
    return next((index for index in above if is_regular and _could_head(lines[index], min(runs))), None)


def _could_head(line: Line, width: int) -> bool:
    words = words_of(line)
    is_prose = line.text.endswith((".", ":")) or not _PROSE_WORDS.isdisjoint(words)
    return not is_prose and len(words) >= max(width, 2) and (width > 1 or metric_name(words[-1]).facts is not None)


def _end_of_body(lines: list[Line], rows: list[bool], start: int, header: str) -> int:
    """The table goes on over group rows, as long as a row follows them."""
    end = start
    for index in range(start, len(lines)):
        line = lines[index]
        if rows[index]:
            if index == end or value_run(words := words_of(line)) or sum(map(is_value, words)) > 1:
                end = index + 1
        elif index - end >= 2 or not _is_label(line) or line.text == header or _opens_table(line):
            break
    return end


def _opens_table(line: Line) -> bool:
    return _is_header(line) and not re.search(r"(?i)\b(?:with|without|under|over|from|using)\b", line.text)
