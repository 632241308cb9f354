"""What stands on a page. Lengths are points; x runs along the text and y down the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        """Negative where one stands beside the other."""
        return min(self.right, other.right) - max(self.left, other.left)

    def distance_down(self, other: "Box") -> float:
        """Negative where the two reach the same height."""
        return max(self.top, other.top) - min(self.bottom, other.bottom)

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre is inside."""
        return self.top <= other.y <= self.bottom and self.left <= other.x <= self.right

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def turned(self, quarters: int) -> "Box":
        """As seen when text that is turned so far anticlockwise is upright."""
        box = self
        for _ in range(quarters % 4):
            box = Box(-box.bottom, box.left, -box.top, box.right)
        return box


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    text: str
    box: Box
    """Its height follows from the font's size alone, so that the words of a line stand level."""
    size: float
    is_bold: bool = False
    is_fixed_width: bool = False
    marks: tuple[str, ...] = ()
    """Superscripts that are footnote marks."""
    leads_with_mark: bool = False
    is_turned: bool = False
    is_small_capitals: bool = False
    is_joined: bool = False
    """It touches the word before it, as the "P" of O₂P does, and no space is written between them."""
    letters: tuple[tuple[float, float], ...] = ()
    """The left and right of each, if it has a capital inside and so may be two words that touch."""

    @property
    def baseline(self) -> float:
        return self.box.bottom - DESCENT * self.size

    @property
    def written(self) -> str:
        marks = ",".join(self.marks)
        return f"{marks} {self.text}" if self.leads_with_mark else self.text + marks


ASCENT, DESCENT = 0.7, 0.2


@dataclass(frozen=True, eq=False)
class Phrase:
    """Words that are read together: a line of prose, a paragraph, or the content of a cell."""

    words: tuple[Word, ...]

    @cached_property
    def box(self) -> Box:
        return self.words[0].box if len(self.words) == 1 else around(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        return "".join(word.text if word.is_joined else f" {word.text}" for word in self.words if word.text).lstrip()

    @property
    def written(self) -> str:
        """With its marks."""
        return "".join(word.written if word.is_joined else f" {word.written}" for word in self.words).lstrip()

    @property
    def is_capitals(self) -> bool:
        """Large or small."""
        return "".join(word.text.upper() if word.is_small_capitals else word.text for word in self.words).isupper()

    @cached_property
    def size(self) -> float:
        sizes = sorted(word.size for word in self.words)
        return sizes[len(sizes) * 2 // 3]

    @property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words if any(map(str.isalpha, word.text))) and any(
            word.is_bold for word in self.words
        )

    @property
    def is_turned(self) -> bool:
        return self.words[0].is_turned


@dataclass(frozen=True, eq=False)
class Phrases:
    """Phrases that stand together, as in a line or a cell."""

    phrases: tuple[Phrase, ...]

    @cached_property
    def box(self) -> Box:
        return self.phrases[0].box if len(self.phrases) == 1 else around(phrase.box for phrase in self.phrases)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for phrase in self.phrases for word in phrase.words)


@dataclass(frozen=True)
class PageView:
    """A page, held so that its text of one direction is upright."""

    number: int
    words: Sequence[Word]
    """In the order of the file, which for typeset text is the order of reading."""
    horizontals: Sequence[Box]
    verticals: Sequence[Box]
    drawings: Sequence[Box]
    """Curves, slanted lines and images."""

    @property
    def locator(self) -> str:
        return f"page {self.number}"


def turned_word(line: Phrase, quarters: int) -> Word:
    """A line that runs up or down the page, as one word of the upright text."""
    return replace(line.words[0], text=line.text, box=line.box.turned(quarters), is_turned=True)
