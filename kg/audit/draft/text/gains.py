"""`wrong_gain`: the text gives a gain, and the two cells of which it speaks are apart by another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import combinations, islice
from statistics import fmean
from typing import NamedTuple

from kg.ask.listing import grouped
from kg.audit.coverage import Coverage
from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.sentences import Sentence, Text, View, finding
from kg.audit.draft.text.sheets import Score
from kg.audit.draft.text.terms import AVERAGE, has, names_among
from kg.audit.draft.text.weights import FOR_A_GAIN, surplus, weigh
from kg.audit.flags import Flag, some
from kg.extract.paper.cast import CITED

_LEAST, _SURE, _LEAD = 6.8, 10.0, 3.0
_CLEAR_LEAD = 1.5
_NEAR, _FAR = 1.5, 3
_MOST_SUBJECTS = 150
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

    @property
    def lines(self) -> tuple[object, ...]:
        """What it shares with the other gains of a list: the methods, or the subject and the measure."""
        rival = "best" if self.signs & {"best rival", "best rival meant"} else self.rival.method
        own = self.score.sheet, self.score.method
        lines = (*own, self.rival.method), (*own, rival), (*own, self.score.column)
        return *lines, (self.score.method_label, self.rival.method_label, self.score.measure_label)


class Miss(NamedTuple):
    figure: Figure
    pair: Pair
    gap: Gap
    signs: frozenset[str]

    @property
    def weight(self) -> float:
        return weigh(FOR_A_GAIN, self.signs)


def _best_rivals(score: Score, column: Sequence[Score]) -> set[Score]:
    """Of those that it beats, the best of all and the best of its block."""
    sign = score.sheet.direction(score.measure) or 1
    rivals = [each for each in column if not each.is_own and each.measure == score.measure]
    beaten = [each for each in rivals if sign * each.value < sign * score.value]
    groups = beaten, [each for each in beaten if each.block == score.block]
    return {max(own, key=lambda each: sign * each.value) for own in groups if own}


def _pairs(view: View, score: Score, given: set[Score], shared: set[str]) -> Iterator[Pair]:
    sheet, said = view.sheet, view.sentence.said
    column = sheet.by_column[score.column]
    best, sign = _best_rivals(score, column), sheet.direction(score.measure)
    means_the_best = has("best rival", view.sentence.text)
    is_on_a_stranger = bool(view.sentence.names & names_among(view.sentence.against) - sheet.terms)
    for at, rival in enumerate(column):
        is_named = rival.method in view.methods
        if rival is score or not (at < _MOST_RIVALS or is_named or rival in best):
            continue
        signs = {
            "rival named": is_named,
            "rival named in full": is_named and sheet.method_terms[rival.method] <= said,
            "named as the rival": rival.method in view.rivals and score.method not in view.rivals,
            "best rival meant": rival in best and means_the_best,
            "best rival": rival in best,
            "any rival": not is_named and rival not in best and rival not in given,
            "other rival named": bool(view.rivals - {score.method}) and rival.method not in view.rivals,
            "rival cited": CITED in view.sentence.against and not view.rivals,
            "stranger as the rival": is_on_a_stranger,
            "one of many rivals named": is_named and len(view.rivals or view.methods) > len(view.sentence.figures) + 1,
            "own rival": rival.is_own,
            "rival ahead": sign * (rival.value - score.value) > 0,
            "other block": rival.measure != score.measure,
            "one score given": score in given or rival in given,
            "both scores given": score in given and rival in given,
        }
        yield Pair(view, score, rival, shared | {name for name, holds in signs.items() if holds})


def _likely_pairs(sentence: Sentence) -> list[Pair]:
    subjects = []
    for view in sentence.views:
        given = {each for figure, own in view.quoted.items() if not figure.is_gain for each in own}
        scores = given.union(*(view.sheet.by_method[each] for each in view.subjects))
        subjects += [(view, each, given, view.signs_of(each)) for each in view.sheet.scores if each in scores]
    subjects = nlargest(_MOST_SUBJECTS, subjects, key=lambda each: (each[1] in each[2], weigh(FOR_A_GAIN, each[3])))
    return nlargest(_MOST_PAIRS, (pair for each in subjects for pair in _pairs(*each)), key=lambda each: each.weight)


def _gap_meant(figure: Figure, pair: Pair, forms: set[str]) -> Gap:
    """In the form of the sentence's other gains, or of its words. Else the nearest."""
    text = pair.view.sentence.text
    if not forms:
        is_relative = figure.is_percent and has("relative", text) and not has("absolute", text)
        is_open = figure.is_percent and not has("absolute", text) and has("reduction", text)
        forms = {RELATIVE} if is_relative else {ABSOLUTE, RELATIVE} if is_open else {ABSOLUTE}
    gaps = [each for each in pair.gaps if each.form in forms] or pair.gaps
    is_scaled = max(pair.score.value, pair.rival.value) <= 1 and (figure.is_percent or figure.value > 1)
    first = {each.form: each for each in reversed(gaps[is_scaled and gaps[0].form == ABSOLUTE :])}
    return min(first.values(), key=lambda each: abs(each.value - figure.value))


def _signs_of_a_slip(figure: Figure, pair: Pair, gap: Gap) -> Iterator[str]:
    yield from filter(None, [figure.slip_from(gap.value)])
    ratio = max(gap.value, figure.value) / max(min(gap.value, figure.value), figure.step)
    yield from ["far"] * (ratio > _NEAR) + ["very far"] * (ratio > _FAR)
    yield from ["few digits"] * (figure.digits < 2 and figure.decimals < pair.score.decimals) + ["many digits"] * (figure.digits > 2)
    if gap.form == ABSOLUTE and figure.decimals != pair.score.decimals - 2 * (gap.margin > pair.score.rounding * 50):
        yield "other precision"


class Gains:
    """Those of one sentence."""

    def __init__(self, sentence: Sentence) -> None:
        self.figures = figures = [each for each in sentence.figures if each.is_gain and not each.is_rough]
        self.pairs = _likely_pairs(sentence) if figures else []
        self.exact = {one: {each: form for each in self.pairs if (form := each.is_exactly(one)) is not None} for one in figures}
        self._lines = {
            one: {line: form for pair, form in reversed(own.items()) if "any rival" not in pair.signs for line in pair.lines}
            for one, own in self.exact.items()
        }

    def _in_line(self, figure: Figure, pair: Pair) -> list[str]:
        """The form of each other gain that stands in line with the pair."""
        others = (own for other, own in self._lines.items() if other is not figure)
        found = (next((own[line] for line in pair.lines if line in own), None) for own in others)
        return [each for each in found if each is not None]

    def _signs(self, figure: Figure, pair: Pair) -> set[str]:
        count, others = len(self._in_line(figure, pair)), len(self._lines) - 1
        signs = {"gain in line": count, "two gains in line": count > 1, "other gains do not follow": count < others / 2}
        signs["no gain follows"] = others and not count and "one score given" not in pair.signs
        return pair.signs | pair.view.sentence.signs | {name for name, holds in signs.items() if holds}

    def _how_it_follows(self, figure: Figure, pair: Pair, gap: Gap) -> set[str]:
        is_said = gap.form == _gap_meant(figure, pair, set(self._in_line(figure, pair))).form
        signs = {"only by rounding": pair not in self.exact[figure], "in a form not said": not is_said}
        return self._signs(figure, pair) | {name for name, holds in signs.items() if holds}

    def explanations(self, figure: Figure) -> list[set[str]]:
        """The signs of each pair that gives the figure."""
        return [self._how_it_follows(figure, each, gap) for each in self.pairs if (gap := each.gap_for(figure))]

    def misses(self, figure: Figure) -> Iterator[Miss]:
        taken = {frozenset((each.score, each.rival)) for other, own in self.exact.items() if other is not figure for each in own}
        for pair in self.pairs:
            is_free = frozenset((pair.score, pair.rival)) not in taken and pair.score.value != pair.rival.value
            if is_free and pair.score.result and pair.rival.result and not pair.gap_for(figure):
                gap = _gap_meant(figure, pair, set(self._in_line(figure, pair)))
                yield Miss(figure, pair, gap, frozenset((*self._signs(figure, pair), *_signs_of_a_slip(figure, pair, gap))))


def _is_derived(figure: Figure, pair: Pair) -> bool:
    """From numbers in the sentence, within a row, or as a mean over columns."""
    sentence, sheet = pair.view.sentence, pair.score.sheet
    ours, theirs = ({each.column: each for each in sheet.by_method[one.method]} for one in (pair.score, pair.rival))
    values = [each.value for each in sentence.figures if each is not figure]
    if any(figure.gives(a - b) for a, b in combinations(values, 2)):
        return True
    if figure.decimals and sheet.between(figure.value, figure.value):
        return True
    if AVERAGE not in sentence.said:
        return False
    shared = [Pair(pair.view, each, theirs[at], set()) for at, each in ours.items() if at in theirs]
    if AVERAGE not in sheet.measure_terms[pair.score.measure]:
        return True
    return figure.gives(fmean(each.score.value - each.rival.value for each in shared), pair.gaps[0].margin)


class Fault(NamedTuple):
    miss: Miss
    is_proven: bool


def _fault(gains: Gains, figure: Figure, text: Text, coverage: Coverage) -> Fault | None:
    explained = [weigh(FOR_A_GAIN, each) for each in gains.explanations(figure)]
    misses = sorted(gains.misses(figure), key=lambda each: -each.weight)
    weight = surplus(FOR_A_GAIN, misses[0].signs, is_short_draft=text.is_short) if misses else 0
    if weight < _LEAST or any(misses[0].weight < each + _LEAD for each in explained):
        coverage.checked("gain in the text", max(explained, default=0) > (0 if text.is_short else _LEAD))
        return None
    coverage.checked("gain in the text")
    best = misses[0]
    likely = [each for each in misses if each.weight > best.weight - _CLEAR_LEAD]
    if _is_derived(figure, best.pair) or any(abs(each.gap.value - figure.value) < 1.5 * figure.step for each in likely):
        return None
    is_clear = len({frozenset((each.pair.score.value, each.pair.rival.value)) for each in likely}) == 1
    return Fault(best, is_clear and weight >= _SURE and all(best.weight >= each + 2 * _LEAD for each in explained))


def wrong_gains(text: Text, coverage: Coverage) -> Iterator[Fault]:
    for gains in map(Gains, text.sentences):
        yield from filter(None, (_fault(gains, each, text, coverage) for each in gains.figures))


def _right(figure: Figure, pair: Pair, gap: Gap) -> str:
    """In percent too, where the text's number is nearer to that."""
    relative = (each for each in pair.gaps if each.form == RELATIVE and figure.is_percent and gap.form == ABSOLUTE)
    nearest = min((gap, *islice(relative, 1)), key=lambda each: abs(each.value - figure.value))
    return ", or ".join(f"{each.value:.{max(figure.decimals, 1)}f}{each.form}" for each in dict.fromkeys((gap, nearest)))


def told(found: Iterable[Fault]) -> Iterator[Flag]:
    """A wrong gain that the text repeats is one finding, and so are the wrong gains of one sentence."""
    repeated = [sorted(own, key=lambda each: -each.miss.weight) for own in grouped(found, lambda each: each.miss.figure.text)]
    for together in grouped(repeated, lambda own: own[0].miss.pair.view.sentence):
        ((figure, pair, gap, _), is_proven), *_ = same = max(together, key=lambda own: own[0].miss.weight)
        score, rival = pair.score, pair.rival
        others = some(own[0].miss.figure.text for own in together if own is not same)
        message = (
            f"The text gives a difference of {figure.text}, but {score.name} has {score.text} and {rival.name} has "
            f"{rival.text}{score.under} ({score.place}), which makes {_right(figure, pair, gap)}."
        ) + f" Check {others} too." * bool(others)
        places = pair.view.sentence.whole.places_of(figure, [each.miss.pair.view.sentence for each in same])
        yield finding("wrong_gain", message, places, [score, rival], is_proven=is_proven)
