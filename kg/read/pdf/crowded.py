"""Headers that stand a space apart or touch, parted by how they line up with their columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from kg.read.pdf.columns import TextLine, span_of
from kg.read.pdf.layout import Box, Phrase, Word

_ALIGNMENTS: tuple[Callable[[Box], float], ...] = (lambda box: box.x, lambda box: box.left, lambda box: box.right)
_MOST_PIECES = 100


def uncrowded(line: TextLine, columns: Sequence[Box], under: Sequence[Box], space: float) -> TextLine:
    """`under` is what stands in the header's lower lines, and `space` is the usual one in ems."""
    return TextLine(tuple(part for phrase in line.phrases for part in _labels(phrase, columns, under, space)))


def _labels(phrase: Phrase, columns: Sequence[Box], under: Sequence[Box], space: float) -> list[Phrase]:
    own = [columns[index] for index in span_of(phrase.box, columns)]
    is_lowest = not any(phrase.box.shared_width(box) > 0 for box in under)
    # The two halves of a label over two others are often centred on them by chance.
    if len(own) < (2 if is_lowest else 3):
        return [phrase]
    pieces = [piece for word in phrase.words for piece in (_pieces(word) if is_lowest else [word])]
    for place_of in _ALIGNMENTS if len(pieces) <= _MOST_PIECES else ():
        parts = _lined_up(pieces, own, place_of, (0.3 if is_lowest else 0.07) * phrase.size)
        gaps = [(right[0].box.left - left[-1].box.right) / phrase.size for left, right in pairwise(parts)]
        if len(gaps) > 1 or (gaps and not max(space - 0.04, 0.21) < gaps[0] < space + 0.04):
            return [Phrase(tuple(part)) for part in parts]
    return [phrase]


def _pieces(word: Word) -> list[Word]:
    """Cut before each capital that does not follow on as the letters of one word do."""
    if not word.letters:
        return [word]
    seams = (
        place
        for place, (last, letter) in enumerate(pairwise(word.letters), 1)
        if word.text[place].isupper() and not -0.15 < (letter[0] - last[1]) / word.size < 0.02
    )
    cuts = [0, *seams, len(word.text)]
    return [
        replace(
            word,
            text=word.text[start:stop],
            box=replace(word.box, left=word.letters[start][0], right=word.letters[stop - 1][1]),
            is_joined=start > 0,
        )
        for start, stop in pairwise(cuts)
    ]


def _lined_up(
    pieces: Sequence[Word], columns: Sequence[Box], place_of: Callable[[Box], float], tolerance: float
) -> list[Sequence[Word]]:
    """One run of the pieces for each column, or nothing."""
    best: dict[int, tuple[float, list[Sequence[Word]]]] = {0: (0.0, [])}
    for column in columns:
        reached: dict[int, tuple[float, list[Sequence[Word]]]] = {}
        for start, (total, parts) in best.items():
            for stop in range(start + 1, len(pieces) + 1):
                box = replace(pieces[start].box, right=pieces[stop - 1].box.right)
                offset = abs(place_of(box) - place_of(column))
                if offset < tolerance and (stop not in reached or total + offset < reached[stop][0]):
                    reached[stop] = total + offset, [*parts, pieces[start:stop]]
        best = reached
    return best.get(len(pieces), (0.0, []))[1]
