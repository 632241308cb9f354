"""`text_mismatch`: the text gives a score, and the cell of which it speaks has another."""

import re
from collections.abc import Iterable, Iterator
from heapq import nlargest
from statistics import fmean
from typing import NamedTuple

from kg.ask.listing import grouped
from kg.audit.coverage import Coverage
from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.plain import plainly_meant
from kg.audit.draft.text.sentences import Sentence, Text, finding
from kg.audit.draft.text.sheets import Score
from kg.audit.draft.text.terms import AVERAGE, has, names_among, terms_of, terms_said
from kg.audit.draft.text.views import View, views_of
from kg.audit.draft.text.weights import A_MISS, FOR_A_SCORE, holding, judge, signs_of_agreement, weigh
from kg.audit.flags import Flag
from kg.extract.paper.cast import CITED

_BEFORE_A_RIVALS = re.compile(r"\b(?:from|vs\.?|v\.s\.|versus|against|compared (?:to|with)) $")
_NAME_AND_BRACKET = re.compile(r"((?:[A-Z][\w.+-]* ){1,3})\($")
_OPENING_CONDITION = re.compile(r"(?:With|Without|Using|After|At|Under|Given) ([^,]{1,60}),")
_LONGEST_NAME = 50
_NEAR, _FAR = 0.03, 0.12
_LIKELY = 1.5
_TELLING_DIGITS = 4
_MOST_WEIGHED = 40


class Match(NamedTuple):
    """A cell that a number of the text may mean."""

    sentence: Sentence
    figure: Figure
    score: Score
    signs: frozenset[str]

    @property
    def weight(self) -> float:
        return weigh(FOR_A_SCORE, self.signs)


class Fault(NamedTuple):
    match: Match
    is_proven: bool


def _on_scale(score: Score, figure: Figure) -> float:
    """A table may have a fraction where the text has a percentage, or the reverse."""
    value = abs(score.value)
    return value * 100 if value <= 1 < figure.value else value / 100 if figure.value <= 1 < value else value


def _agrees(figure: Figure, score: Score) -> bool:
    value = _on_scale(score, figure)
    rounding = score.rounding * (value / abs(score.value) if score.value else 1)
    return figure.gives(value, rounding if rounding > figure.step else 0)


def _around(view: View, figure: Figure, share: float) -> list[Score]:
    """The cells within that share of the figure, on any scale."""
    scales = (1, 0.01) if figure.value > 1 else (1, 100)
    spans = (
        ((figure.value * (1 - share) - figure.step) * n, (figure.value * (1 + share) + figure.step) * n) for n in scales
    )
    return [each for span in spans for each in view.sheet.between(*span)]


def _signs(view: View, figure: Figure, score: Score) -> Iterator[str]:
    """With what the sentence's other numbers say."""
    yield from (*view.sentence.signs, *view.signs_of(score), *view.signs_beside(figure, score))
    others = [own for other, own in view.quoted.items() if other.text != figure.text and not other.is_gain]
    in_row = sum(any(each.method == score.method for each in own) for own in others)
    in_column = any(each.column == score.column for own in others for each in own)
    yield from ("number in row", "two numbers in row")[:in_row]
    yield from ["number in column"] * in_column
    if not all(others):
        yield "other numbers not in table"
    gains = [each for each in view.sentence.figures if each.is_gain and each.digits > 1]
    column = view.sheet.by_column[score.column]
    for name, value in (("gain follows from cell", score.value), ("gain follows from text", figure.value)):
        if any(abs(abs(value - each.value) - gain.value) < gain.step / 2 for gain in gains for each in column):
            yield name


def _signs_of_a_slip(view: View, figure: Figure, score: Score) -> set[str]:
    sentence, value = view.sentence, _on_scale(score, figure)
    beside, slip = sentence.beside(figure), figure.slip_from(value)
    said, sheet = terms_said(beside), view.sheet
    named = _NAME_AND_BRACKET.search(sentence.text[max(figure.start - _LONGEST_NAME, 0) : figure.start])
    own_terms = sheet.method_terms[score.method] | sheet.measure_terms[score.measure] | sheet.topic
    is_apart = not (sheet.method_terms[score.method] & said or (score.is_own and has("own voice", beside)))
    condition = _OPENING_CONDITION.match(sentence.text) if sentence.whole.is_short else None
    signs = {
        "a variant": condition is not None and bool(terms_of(condition[1]) - sheet.terms),
        slip or "no slip of the pen": True,
        "four digits swapped": slip == "swapped digits" and figure.digits >= _TELLING_DIGITS,
        "far": abs(value - figure.value) > _NEAR * value,
        "other precision": figure.decimals != score.decimals or value != abs(score.value),
        "few digits": figure.digits < _TELLING_DIGITS - 1,
        "cell given nearby": sentence.whole.times_given(score.text, sentence.paragraph) > 0,
        "cell given in the section": sentence.whole.times_given(score.text, sentence.whole.cast.section(sentence.start))
        > 0,
        "cell given elsewhere": sentence.whole.times_given(score.text) > 0,
        "a rival's number": score.is_own and _BEFORE_A_RIVALS.search(sentence.text, 0, figure.start) is not None,
        "in brackets after a stranger": named is not None and not names_among(named[1]) & own_terms,
        "of another kind": abs(value - figure.value) > _NEAR * value and not slip and "a loss" in sentence.signs,
        "number repeated": sentence.whole.times_given(figure.text) > 1,
        "other name beside": is_apart and (CITED in beside or bool(sentence.names & said)),
    }
    return holding(signs)


def _sources(figure: Figure, score: Score, sentence: Sentence) -> set[str]:
    """Where else the number may come from."""
    lines = score.sheet.by_method[score.method], score.sheet.by_measure[score.measure]
    is_mean = AVERAGE in sentence.said and any(figure.gives(fmean(each.value for each in own)) for own in lines)
    return holding({"mean of the cells": is_mean, "number printed": figure.text in sentence.whole.asides})


def near_misses(sentence: Sentence, figure: Figure) -> list[Match]:
    """The likeliest first."""
    found, matches = [], []
    for view in views_of(sentence):
        given = [each for other, own in view.quoted.items() if other is not figure for each in own]
        columns, methods = {each.column for each in given}, view.subjects | view.sheet.own
        is_tied = view.sheet in sentence.tables
        near = (
            each
            for each in _around(view, figure, _FAR)
            if each.method in methods or each.column in columns or (is_tied and figure.slip_from(each.value))
        )
        found += [(view, each) for each in near if each.result and each not in given and not _agrees(figure, each)]
    for view, score in nlargest(_MOST_WEIGHED, found, key=lambda each: weigh(FOR_A_SCORE, each[0].signs_of(each[1]))):
        signs = (A_MISS, *_signs(view, figure, score), *_signs_of_a_slip(view, figure, score))
        matches.append(Match(sentence, figure, score, frozenset((*signs, *_sources(figure, score, sentence)))))
    return sorted(matches, key=lambda each: -each.weight)


def agreeing(sentence: Sentence, figure: Figure) -> Iterator[Match]:
    for view in views_of(sentence):
        equal = (each for each in _around(view, figure, 0) if _agrees(figure, each))
        for score in sorted(equal, key=lambda each: each.method not in view.subjects)[:_MOST_WEIGHED]:
            rounded = ["only by rounding"] * (score.value != figure.value)
            signs = (*_signs(view, figure, score), *signs_of_agreement(figure), *rounded)
            yield Match(sentence, figure, score, frozenset(signs))


def _likely_fault(sentence: Sentence, figure: Figure, coverage: Coverage) -> Fault | None:
    equal, misses = [each.signs for each in agreeing(sentence, figure)], near_misses(sentence, figure)
    readings = [(each.signs, each.score.value) for each in misses]
    verdict = judge(FOR_A_SCORE, readings, equal, is_short_draft=sentence.whole.is_short)
    is_its_own = any(not each & {"other method named", "other measure named"} for each in equal)
    coverage.checked("score in the text", verdict.is_wrong or (is_its_own and figure.decimals > 0))
    if not verdict.is_wrong or abs(_on_scale(misses[0].score, figure) - figure.value) < 1.5 * figure.step:
        return None
    is_plain = sentence.whole.is_short or bool(misses[0].signs & {"swapped digits", "two numbers in row"})
    return Fault(misses[0], is_plain and not equal and verdict.is_sure)


def _fault(sentence: Sentence, figure: Figure, coverage: Coverage) -> Fault | None:
    """Where just one cell can be meant, it matters neither how far off the number is nor which other cell has it."""
    if not (meant := plainly_meant(sentence).get(figure)):
        return _likely_fault(sentence, figure, coverage)
    view, score, _ = meant
    if _agrees(figure, score):
        coverage.checked("score in the text")
        return None
    match = Match(sentence, figure, score, frozenset(view.signs_of(score)))
    # In a paper, "our model" may be a row that is not known as its own.
    is_elsewhere = any(
        each.weight >= _LIKELY if each.score.sheet is not score.sheet else score.method not in view.methods
        for each in agreeing(sentence, figure)
    )
    if abs(_on_scale(score, figure) - figure.value) < 1.5 * figure.step or (
        is_elsewhere and not sentence.whole.is_short
    ):
        return None
    coverage.checked("score in the text")
    likely = _likely_fault(sentence, figure, Coverage())
    return likely if likely and likely.match.score is score else Fault(match, is_proven=False)


def mismatches(text: Text, coverage: Coverage) -> list[Fault]:
    figures = ((one, each) for one in text.sentences for each in one.figures if not (each.is_gain or each.is_rough))
    found = (fault for sentence, figure in figures if (fault := _fault(sentence, figure, coverage)))
    # Two numbers of a sentence cannot both mean one cell.
    rivals = grouped(found, lambda each: (each.match.sentence, each.match.score))
    return [max(own, key=lambda each: each.match.weight) for own in rivals]


def told(found: Iterable[Fault]) -> Iterator[Flag]:
    """A wrong number that the text repeats is one finding."""
    for same in grouped(found, lambda each: each.match.figure.text):
        (_, figure, score, _), is_proven = max(same, key=lambda each: each.match.weight)
        message = f"The text gives {figure.text}, but {score.name} has {score.text}{score.under} ({score.place})."
        places = same[0].match.sentence.whole.places_of(figure, [each.match.sentence for each in same])
        yield finding("text_mismatch", message, places, [score], is_proven=is_proven)
