"""The pairs of cells that a sentence may compare, and how far apart they are."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.sentences import Sentence
from kg.audit.draft.text.sheets import Score
from kg.audit.draft.text.terms import has
from kg.audit.draft.text.views import View, views_of
from kg.audit.draft.text.weights import FOR_A_GAIN, holding, weigh

_MOST_SUBJECTS = 100
_MOST_PAIRS = 600
_MOST_RIVALS = 40
ABSOLUTE, RELATIVE, OF_THE_ERROR = "", " percent", " percent of the error"


class Gap(NamedTuple):
    form: str
    value: float
    margin: float
    """What the rounding of the two scores may make of it."""


@dataclass(eq=False)
class Pair:
    """Two cells of a column that a sentence may compare."""

    view: View
    score: Score
    rival: Score
    signs: set[str]

    @cached_property
    def weight(self) -> float:
        return weigh(FOR_A_GAIN, self.signs)

    @property
    def values(self) -> frozenset[float]:
        return frozenset((self.score.value, self.rival.value))

    @cached_property
    def gaps(self) -> list[Gap]:
        a, b = self.score.value, self.rival.value
        gap, margin = abs(a - b), self.score.rounding + self.rival.rounding
        is_fraction = max(a, b) <= 1
        bases = [(RELATIVE, b), (RELATIVE, a)]
        if self.view.sentence.said & {"error", "relative"}:
            bases.append((OF_THE_ERROR, (1 if is_fraction else 100) - min(a, b)))
        scales = [(ABSOLUTE, 1.0), *[(ABSOLUTE, 100.0)] * is_fraction, *((form, 100 / n) for form, n in bases if n > 0)]
        return [Gap(form, gap * scale, margin * scale) for form, scale in scales]

    def gap_for(self, figure: Figure) -> Gap | None:
        """Only a percentage can be relative."""
        gaps = (each for each in self.gaps if figure.is_percent or each.form == ABSOLUTE)
        return next((each for each in gaps if figure.gives(each.value, each.margin)), None)

    def is_exactly(self, figure: Figure) -> str | None:
        """The form in which the printed scores give the figure, with no allowance for their rounding."""
        gaps = (each for each in self.gaps if figure.is_percent or each.form == ABSOLUTE)
        return next((each.form for each in gaps if abs(each.value - figure.value) <= figure.step * 0.51), None)

    @cached_property
    def lines(self) -> tuple[object, ...]:
        """What it shares with the other gains of a list: the methods, or the subject and the measure."""
        rival = "best" if self.signs & {"best rival", "best rival meant"} else self.rival.method
        own = self.score.sheet, self.score.method
        lines = (*own, self.rival.method), (*own, rival), (*own, self.score.column)
        return *lines, (self.score.method_label, self.rival.method_label, self.score.measure_label)


def _best_rivals(score: Score) -> set[Score]:
    """Of those that it beats, the best of all and the best of its block."""
    sign, ranked = score.sheet.direction(score.measure) or 1, score.sheet.others_ranked[score.measure]
    first = bisect_right(ranked, -sign * score.value, key=lambda each: -sign * each.value)
    beaten = ranked[first : first + _MOST_RIVALS]
    return {*beaten[:1], *[each for each in beaten if each.block == score.block][:1]}


def _pairs(view: View, score: Score, given: set[Score], shared: set[str]) -> Iterator[Pair]:
    sheet, said = view.sheet, view.sentence.said
    column = sheet.by_column[score.column]
    best = _best_rivals(score)
    means_the_best = has("best rival", view.sentence.text)
    named = (each for method in sorted(view.methods)[:_MOST_RIVALS] for each in sheet.by_method[method])
    likely = (*column[:_MOST_RIVALS], *named, *sorted(best, key=lambda each: each.method))
    for rival in dict.fromkeys(each for each in likely if each.column == score.column and each is not score):
        is_named = rival.method in view.methods
        signs = {
            "rival named": is_named,
            "rival named in full": is_named and sheet.method_terms[rival.method] <= said,
            "named as the rival": rival.method in view.rivals and score.method not in view.rivals,
            "best rival meant": rival in best and means_the_best,
            "best rival": rival in best,
            "any rival": not is_named and rival not in best and rival not in given,
            "other rival named": bool(view.rivals - {score.method}) and rival.method not in view.rivals,
            "own rival": rival.is_own,
            "rival in the next row": abs(rival.method - score.method) == 1,
            "subject named as the rival": score.method in view.rivals,
            "own kin as the best rival": means_the_best and not is_named and (rival.is_own or score.is_kin_of(rival)),
            "other block": rival.measure != score.measure,
            "one score given": score in given or rival in given,
            "both scores given": score in given and rival in given,
        }
        yield Pair(view, score, rival, shared | holding(signs))


def likely_pairs(sentence: Sentence) -> list[Pair]:
    subjects = []
    for view in views_of(sentence):
        given = {each for figure, own in view.quoted.items() if not figure.is_gain for each in own}
        scores = given.union(*(view.sheet.by_method[each] for each in view.subjects))
        subjects += [(view, each, given, view.signs_of(each)) for each in view.sheet.scores if each in scores]
    subjects = nlargest(_MOST_SUBJECTS, subjects, key=lambda each: (each[1] in each[2], weigh(FOR_A_GAIN, each[3])))
    return nlargest(_MOST_PAIRS, (pair for each in subjects for pair in _pairs(*each)), key=lambda each: each.weight)
