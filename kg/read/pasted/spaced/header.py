"""The columns that a header of one or two levels has, by its words and by the rows below it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum

from kg.names import metric_name
from kg.read.glossary import Glossary, bare
from kg.read.lines import Line, squeeze
from kg.read.pasted.spaced.blocks import NAME_HEADING, Block
from kg.read.pasted.spaced.headings import TOTAL, Names, divided, header_words, is_known, is_one_metric, repeats, spans
from kg.read.pasted.spaced.words import is_date, is_row, is_size, is_value, is_version, stands_out, value_run, words_of


class Shape(Enum):
    """What a column's cells look like. The value matches the headings that tell it."""

    SIZE = r"(?:model |llm )?size|(?:#|llm|model)? ?param(?:eter)?s?\.?|scale"
    DATE = r"(?:release |submission |eval )?date|year|released|submitted|updated"
    COUNT = r"rank(?:ing)?|#? ?(?:shots?|frames|resolution)"
    TEXT = (
        r"organi[sz]ation|org\.?|institution|affiliation|creator|provider|developer|company|licen[cs]e|type|method|"
        r"source|links?|paper|url|venue|backbone|llm|open[- ]?(?:source|weights?)\??|benchmark|data ?set|metric|split"
    )
    VALUE = r"(?!)"


@dataclass(frozen=True, slots=True)
class Column:
    name: str | None
    shape: Shape = Shape.VALUE
    over: str | None = None


@dataclass(frozen=True, slots=True)
class Header:
    line: Line
    stub: list[str]
    """The headings of the ranks, if there are any, and of the names."""
    left: list[Column]
    middle: list[Column]
    """Those of numbers, with the others on either side."""
    right: list[Column]
    upper: list[str]
    body: list[Line]
    first_line: int

    @property
    def has_rank(self) -> bool:
        return len(self.stub) > 1

    @property
    def columns(self) -> list[Column]:
        return [*self.left, *self.middle, *self.right]


_DOUBTFUL_VOTE = 0.7
"""What a row adds to one column fewer, where its first number may be the end of its name."""
_GROUP_ROW = re.compile(r"\b(?:[A-Z]*LMs|(?i:models?|methods|baselines|systems|agents|source|proprietary|weights))\b")


def read_header(block: Block, glossary: Glossary) -> Header:
    top, *below = block.head
    rows = [words_of(line) for line in block.body if is_row(line)]
    stub, words = _stub(top, min(map(value_run, rows[:4])), glossary)
    left: list[Column] = []
    while column := _named_column(words, at_end=False):
        left.append(column)
    right: list[Column] = []
    while words and words[-1].casefold() not in ("scale", "type") and (column := _named_column(words, at_end=True)):
        right.insert(0, column)
    lower = (_tabbed(below[0]) or header_words(below[0].text, glossary)) if below else []
    count = _value_count([row[len(stub) - 1 :] for row in rows], left, right, {len(words), len(lower)})
    upper, first = [], top
    if below and _is_lower_level(words, lower, count, glossary, has_line_below=len(below) > 1):
        middle, upper, below = _two_levels(words, lower, count, glossary), words, below[1:]
    elif repeats(names := divided(words, count, glossary)) and block.above:
        upper, first = header_words(block.above.text, glossary), block.above
        middle = _under(upper, names, glossary)
    else:
        # Among the results, "Scale" or "Type" names a task.
        middle = [
            Column(name, Shape.SIZE if re.match(r"(?i)#|param|model size", name or "") else Shape.VALUE)
            for name in names
        ]
    return Header(top, stub, left, middle, right, upper, [*below, *block.body], first.number)


def _stub(top: Line, width: int, glossary: Glossary) -> tuple[list[str], list[str]]:
    """The headings up to that of the names, which may have none, and the other words."""
    tabbed = _tabbed(top)
    if found := NAME_HEADING.match(top.text):
        stub = list(filter(None, found.groups()))
        return stub, tabbed[len(stub) :] or header_words(top.text[found.end() :], glossary)
    words = tabbed or header_words(top.text, glossary)
    if len(words) <= width or metric_name(words[0]).facts:
        return [""], words
    length = 1 + (words[0].casefold() in ("rank", "#"))
    return words[:length], words[length:]


def _tabbed(line: Line) -> list[str]:
    """The headings, where tabs or wide gaps stand between them and plain spaces within them."""
    cells = [squeeze(cell) for cell in re.split(r"\t| {2,}", line.raw) if cell.strip()]
    return cells if len(cells) > 2 and any(" " in cell for cell in cells) else []


def _named_column(words: list[str], at_end: bool) -> Column | None:
    """Takes the heading of a column that holds no results off one end of `words`."""
    for length in (2, 1):
        part = slice(-length, None) if at_end else slice(length)
        name = " ".join(words[part])
        shape = next((each for each in Shape if re.fullmatch(each.value, bare(name), re.IGNORECASE)), None)
        if shape and len(words) > length:
            del words[part]
            return Column(name, shape)
    return None


def _value_count(rows: list[list[str]], left: list[Column], right: list[Column], heading_counts: set[int]) -> int:
    """The number of cells between the other columns, by the vote of the rows."""
    trimmed = [without_right(words, right)[0] for words in rows]
    if anchored := Counter(count for words in trimmed if (count := _count_after_anchor(words, left))):
        return max(anchored, key=lambda count: (anchored[count], count in heading_counts, count))
    absorbed = next((at for at, column in enumerate(reversed(left)) if column.shape is Shape.TEXT), len(left))
    votes: dict[int, float] = defaultdict(float)
    for words in trimmed:
        run = _cell_run(words)
        votes[run - absorbed] += 1
        if run > 1 and stands_out(words[-run], words[1 - run :]):
            votes[run - absorbed - 1] += _DOUBTFUL_VOTE
    count = max(votes, key=lambda count: (votes[count], count in heading_counts, count), default=0)
    firsts = [words[-count - absorbed] for words in trimmed if count > 0 and _cell_run(words) - absorbed == count]
    # Where most names end in a number, the rows vote for one column too many.
    if count not in heading_counts and count - 1 in heading_counts - {0} and all(map(is_version, firsts)):
        return count - 1
    return max(count, 0)


def _cell_run(words: list[str]) -> int:
    """As `value_run`, but over a size that stands between two results."""
    run = value_run(words)
    rest = words[: len(words) - run]
    if run and len(rest) > 2 and is_size(rest[-1]) and is_value(rest[-2]) and not is_version(rest[-2]):
        return run + 1 + value_run(rest[:-1])
    return run


def _count_after_anchor(words: list[str], left: list[Column]) -> int | None:
    """A size or a date cannot be taken for a result, so the results are counted from it."""
    run = value_run(words)
    anchor = words[-run - 1] if run else ""
    shape = Shape.SIZE if is_size(anchor) else Shape.DATE if is_date(anchor) else None
    shapes = [column.shape for column in reversed(left)]
    return run - shapes.index(shape) if shape in shapes and run > shapes.index(shape) else None


def without_right(words: list[str], right: list[Column]) -> tuple[list[str], list[str]]:
    """The words less the cells of the columns after the results, and those cells."""
    words, cells = list(words), []
    for column in reversed(right):
        if column.shape is Shape.TEXT:
            length = next((n for n, word in enumerate(reversed(words)) if is_value(word) or is_date(word)), 0)
            length = length or int(len(words) > 1 and not any(map(str.isdigit, words[-1])))
        else:
            length = cell_length(words, column)
        cells.append(take(words, length if length < len(words) else 0))
    return words, cells[::-1]


def take(words: list[str], length: int) -> str:
    """Removes the last words, and gives them as one cell."""
    return " ".join(reversed([words.pop() for _ in range(length)]))


def cell_length(words: list[str], column: Column) -> int:
    """How many of the last words are the column's cell; 0 if they cannot be."""
    last = words[-1] if len(words) > 1 else ""
    if column.shape is Shape.DATE:
        lengths = (n for n in (3, 2, 1) if len(words) > n and is_date(" ".join(words[-n:])))
        return next(lengths, int(is_value(last) and not any(map(str.isdigit, last))))
    if column.shape is Shape.COUNT and len(words) > 2 and last.casefold() in ("fps", "px"):
        return 2
    return int(is_value(last) or is_size(last) or last.casefold() in ("unknown", "unk", "unk.", "undisclosed"))


def _is_lower_level(upper: list[str], lower: list[str], count: int, glossary: Glossary, has_line_below: bool) -> bool:
    """The line under the header is its lower level, or else the first group row."""
    if len(upper) < count:
        return True
    if len(lower) < count or _GROUP_ROW.search(" ".join(lower)):
        return False
    if (has_line_below and len(lower) == count != len(upper)) or (count > 1 and is_one_metric(upper)):
        return True
    known_upper, known_lower = (sum(is_known(word, glossary) for word in words) for words in (upper, lower))
    if known_upper != known_lower:
        return known_lower > known_upper
    return has_line_below or (len(lower) == count != len(upper))


def _two_levels(upper: list[str], lower: list[str], count: int, glossary: Glossary) -> list[Column]:
    """A heading such as "Overall" may span both levels, and then has no word in the lower."""
    start, end = 0, len(upper)
    if len(lower) < count:
        groups = glossary.groups
        spanning = [
            at for at, word in enumerate(upper) if word in groups or not (groups or TOTAL.fullmatch(bare(word)))
        ]
        start, end = (spanning[0], spanning[-1] + 1) if spanning else (start, end)
        if start + len(lower) + len(upper) - end != count:
            return [Column(None)] * count
    names = divided(lower, count - start - len(upper) + end, glossary)
    return [*map(Column, upper[:start]), *_under(upper[start:end], names, glossary), *map(Column, upper[end:])]


def _under(upper: list[str], names: Names, glossary: Glossary) -> list[Column]:
    """A name that recurs tells nothing without the heading over it."""
    pairs = zip(names, spans(upper, names, glossary), strict=True)
    return [Column(name if over or names.count(name) == 1 else None, over=over) for name, over in pairs]
