"""Fits ontology/weights/text.tsv on a folder of papers, by planting slips in the numbers that their tables bear out.

    python training/text.py PAPERS

Each number of the text means a cell that it misses, a cell that it agrees with, or none. The papers' own numbers are
taken to miss none. The search starts from the present weights, since these choose the candidates.
"""

import sys
from collections.abc import Iterable, Iterator, Set
from heapq import nlargest
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from kg.audit.draft.reading import Draft, read_drafts
from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.gains import Gains
from kg.audit.draft.text.scores import agreeing, near_misses
from kg.audit.draft.text.sentences import Sentence, Text
from kg.audit.draft.text.weights import FOR_A_GAIN, FOR_A_SCORE, weigh
from kg.errors import KgError
from kg.extract.weights import FOLDER
from kg.records import Hints

_CANDIDATES = 16
_PENALTY = 4
_STEPS = 200
_CREDIT = "# Fitted by training/text.py: the log odds that a number of the text means a cell, or the gap between two."
_random = Random(0)


class Example(NamedTuple):
    kind: str
    is_planted: bool
    misses: list[tuple[Set[str], bool]]
    """The signs of each, and whether it is the one that was meant."""
    agreeing: list[Set[str]]


def _slip(figure: Figure) -> str | None:
    """Swapped digits, one wrong digit, or a stale number."""
    least, most = (0.08, 0.7) if figure.is_gain else (0.003, 0.06)
    for _ in range(30):
        digits, how = list(figure.text), _random.random()
        places = [at for at, each in enumerate(digits) if each != "."]
        at = _random.randrange(len(places))
        if how < 0.25 and figure.digits > 2:
            digits[places[at - 1]], digits[places[at]] = digits[places[at]], digits[places[at - 1]]
        elif how < 0.5:
            digits[places[at]] = _random.choice("0123456789")
        else:
            stale = figure.value * (1 + _random.choice((1, 1, -1)) * _random.uniform(least, most))
            digits = list(f"{stale:.{figure.decimals}f}")
        text = "".join(digits)
        if (
            len(text) == len(figure.text)
            and 2.5 * figure.step < abs(float(text) - figure.value) < 1.5 * most * figure.value
        ):
            return text
    return None


def _planted(sentence: Sentence, figure: Figure) -> Iterator[tuple[Sentence, Figure]]:
    """While the caller looks at it, the prose has the slip in the number's place."""
    if slip := _slip(figure):
        changed = Sentence(
            sentence.whole, sentence.text[: figure.start] + slip + sentence.text[figure.end :], sentence.start
        )
        changed.signs = sentence.signs
        numbers, at = sentence.whole.cast.numbers, sentence.start + figure.start
        before = {each: numbers.get(each, []) for each in (figure.text, slip)}
        numbers |= {figure.text: [each for each in before[figure.text] if each != at], slip: [*before[slip], at]}
        yield from ((changed, each) for each in changed.figures if each.start == figure.start)
        numbers |= before


def _on_a_score(sentence: Sentence, figure: Figure, meant: str | None = None) -> Example:
    misses = nlargest(_CANDIDATES, near_misses(sentence, figure), key=lambda each: each.weight)
    equal: list[Set[str]] = [each.signs for each in agreeing(sentence, figure)]
    return Example(FOR_A_SCORE, bool(meant), [(each.signs, each.score.text == meant) for each in misses], equal)


def _on_a_gain(gains: Gains, figure: Figure, meant: Set[object] = frozenset()) -> Example:
    misses = nlargest(_CANDIDATES, gains.misses(figure), key=lambda each: each.weight)
    found = [(each.signs, (each.pair.score, each.pair.rival) in meant) for each in misses]
    return Example(FOR_A_GAIN, bool(meant), [*found], [*gains.explanations(figure)])


def examples_in(draft: Draft) -> Iterator[Example]:
    against = {"any rival", "other measure named", "other table referred to", "other benchmark named"}
    for sentence in Text(draft).sentences:
        for figure in (each for each in sentence.figures if not (each.is_gain or each.is_rough)):
            yield _on_a_score(sentence, figure)
            equal = [each.signs for each in agreeing(sentence, figure) if each.score.text == figure.text]
            if figure.digits > 2 and any("method named" in each or _random.random() < 0.3 for each in equal):
                yield from (_on_a_score(*each, figure.text) for each in _planted(sentence, figure))
        gains = Gains(sentence)
        for figure in gains.figures:
            yield _on_a_gain(gains, figure)
            likely = (each for each in gains.exact[figure] if each.signs & {"method named", "one score given"})
            if figure.digits > 1 and (
                meant := {(each.score, each.rival) for each in likely if not each.signs & against}
            ):
                yield from (_on_a_gain(Gains(changed), slip, meant) for changed, slip in _planted(sentence, figure))


def fitted(kind: str, examples: Iterable[Example]) -> dict[str, float]:
    """By the likelihood of the right choices among each number's candidates."""
    choices = [
        [
            *((signs | {"a miss"}, is_meant) for signs, is_meant in each.misses),
            *((signs | {"agrees"}, not each.is_planted) for signs in each.agreeing[:_CANDIDATES]),
            (frozenset(), not each.is_planted),
        ]
        for each in examples
        if each.kind == kind and each.misses and (not each.is_planted or any(is_meant for _, is_meant in each.misses))
    ]
    names = sorted({name for own in choices for signs, _ in own for name in signs})
    has = np.array([[name in signs for name in names] for own in choices for signs, _ in own], "f4")
    is_right = np.array([is_meant for own in choices for _, is_meant in own], "f4")
    sizes = [len(own) for own in choices]
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    weights = np.array([weigh(kind, [name]) - 4 * (name == "a miss") for name in names], "f4")
    penalty = np.array([_PENALTY * (name not in ("a miss", "agrees")) for name in names])
    speed, scale = np.zeros(len(names)), np.zeros(len(names))
    for _ in range(_STEPS):
        odds = np.exp((has @ weights).astype("f8"))
        right = odds * is_right
        errors = odds / np.add.reduceat(odds, starts)[group] - right / np.add.reduceat(right, starts)[group]
        slope = errors.astype("f4") @ has + penalty * weights
        speed, scale = 0.9 * speed + 0.1 * slope, 0.99 * scale + 0.01 * slope**2
        weights = (weights - 0.04 * speed / (np.sqrt(scale) + 1e-6)).astype("f4")
    return {name: round(float(each), 1) + 0.0 for name, each, own in zip(names, weights, penalty, strict=True) if own}


def write(examples: list[Example]) -> None:
    score, gain = (fitted(kind, examples) for kind in (FOR_A_SCORE, FOR_A_GAIN))
    rows = (f"{name}\t{score.get(name, 0):g}\t{gain.get(name, 0):g}" for name in sorted(score | gain))
    (FOLDER / "text.tsv").write_text("\n".join([_CREDIT, f"sign\t{FOR_A_SCORE}\t{FOR_A_GAIN}", *rows, ""]))


def _drafts(folder: Path) -> Iterator[Draft]:
    for path in sorted(folder.iterdir()):
        try:
            yield from read_drafts([str(path)], Hints(), None)[0]
        except KgError:
            continue


if __name__ == "__main__":
    write([each for draft in _drafts(Path(sys.argv[1])) for each in examples_in(draft)])
