"""`wrong_gain`: the text gives a gain, and the two cells of which it speaks are apart by another."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from statistics import fmean
from typing import NamedTuple

from kg.ask.listing import grouped
from kg.audit.coverage import Coverage
from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.pairs import ABSOLUTE, RELATIVE, Gap, Pair, likely_pairs
from kg.audit.draft.text.plain import plainly_meant
from kg.audit.draft.text.sentences import Sentence, Text, finding
from kg.audit.draft.text.terms import AVERAGE, has
from kg.audit.draft.text.weights import FOR_A_GAIN, surplus, weigh
from kg.audit.flags import Flag, some

_LEAST, _SURE = 7.0, 10.0
_LIKELY, _LEAD, _WIDE_LEAD = 3.0, 4.0, 6.0
_CLEAR_LEAD = 1.5
_FEW_READINGS = 2
_NEAR, _FAR = 1.5, 3


class Miss(NamedTuple):
    figure: Figure
    pair: Pair
    gap: Gap
    signs: frozenset[str]

    @property
    def weight(self) -> float:
        return weigh(FOR_A_GAIN, self.signs)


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
    yield from ["few digits"] * (figure.digits < 2 and figure.decimals < pair.score.decimals) + ["many digits"] * (
        figure.digits > 2
    )
    text = pair.view.sentence.text
    if has("best rival", text) and "named as the rival" not in pair.signs and pair.score.is_kin_of(pair.rival):
        yield "own kin as the best rival"
    if gap.form != ABSOLUTE and figure.decimals and not (has("relative", text) or has("reduction", text)):
        yield "relative unsaid"
    if gap.form == ABSOLUTE and figure.decimals != pair.score.decimals - 2 * (gap.margin > pair.score.rounding * 50):
        yield "other precision"


class Gains:
    """Those of one sentence."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.figures = figures = [each for each in sentence.figures if each.is_gain and not each.is_rough]
        self.pairs = likely_pairs(sentence) if figures else []
        self.exact = {
            one: {each: form for each in self.pairs if (form := each.is_exactly(one)) is not None} for one in figures
        }
        self._lines = {
            one: {
                line: form
                for pair, form in reversed(own.items())
                if "any rival" not in pair.signs
                for line in pair.lines
            }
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
        taken = {
            frozenset((each.score, each.rival))
            for other, own in self.exact.items()
            if other is not figure
            for each in own
        }
        for pair in self.pairs:
            is_free = frozenset((pair.score, pair.rival)) not in taken and pair.score.value != pair.rival.value
            if is_free and pair.score.result and pair.rival.result and not pair.gap_for(figure):
                gap = _gap_meant(figure, pair, set(self._in_line(figure, pair)))
                yield Miss(
                    figure, pair, gap, frozenset((*self._signs(figure, pair), *_signs_of_a_slip(figure, pair, gap)))
                )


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
    if not pair.score.is_a_mean and len(ours) > 1:
        return True
    return figure.gives(fmean(each.score.value - each.rival.value for each in shared), pair.gaps[0].margin)


class Fault(NamedTuple):
    miss: Miss
    is_proven: bool


def _likely_fault(gains: Gains, figure: Figure, text: Text, coverage: Coverage) -> Fault | None:
    explained = [weigh(FOR_A_GAIN, each) for each in gains.explanations(figure)]
    misses = sorted(gains.misses(figure), key=lambda each: -each.weight)
    weight = surplus(FOR_A_GAIN, misses[0].signs, is_short_draft=text.is_short) if misses else 0
    # Where the column is only guessed, any likely pair that gives the figure is a better guess.
    lead = _LEAD if misses and misses[0].signs & {"measure named", "average"} else _WIDE_LEAD
    if weight < _LEAST or any(misses[0].weight < each + lead for each in explained):
        coverage.checked("gain in the text", max(explained, default=0) > (0 if text.is_short else _LIKELY))
        return None
    coverage.checked("gain in the text")
    best = misses[0]
    likely = [each for each in misses if each.weight > best.weight - _CLEAR_LEAD]
    if _is_derived(figure, best.pair) or any(abs(each.gap.value - figure.value) < 1.5 * figure.step for each in likely):
        return None
    readings = len({frozenset((each.pair.score.value, each.pair.rival.value)) for each in likely})
    if readings > _FEW_READINGS and weight < _LEAST + _CLEAR_LEAD and figure.digits < 3:
        return None
    is_clear = readings == 1 and bool(best.signs & {"rival named in full", "both scores given"})
    return Fault(best, is_clear and weight >= _SURE and all(best.weight >= each + _WIDE_LEAD for each in explained))


def _fault(gains: Gains, figure: Figure, text: Text, coverage: Coverage) -> Fault | None:
    """Where just one pair can be meant, it matters neither how far off the gain is nor which other pair gives it."""
    meant = plainly_meant(gains.sentence).get(figure)
    if not meant or not meant.rival:
        return _likely_fault(gains, figure, text, coverage)
    pair = Pair(meant.view, meant.score, meant.rival, meant.view.signs_of(meant.score))
    if pair.gap_for(figure):
        coverage.checked("gain in the text")
        return None
    gap = _gap_meant(figure, pair, set())
    if abs(gap.value - figure.value) < 1.5 * figure.step:
        return None
    coverage.checked("gain in the text")
    likely = _likely_fault(gains, figure, text, Coverage())
    if likely and {likely.miss.pair.score, likely.miss.pair.rival} == {pair.score, pair.rival}:
        return likely
    return Fault(Miss(figure, pair, gap, frozenset(pair.signs)), is_proven=False)


def wrong_gains(text: Text, coverage: Coverage) -> Iterator[Fault]:
    for gains in map(Gains, text.sentences):
        yield from filter(None, (_fault(gains, each, text, coverage) for each in gains.figures))


def _right(figure: Figure, pair: Pair, gap: Gap) -> str:
    """In percent too, where the text's number is nearer to that."""
    relative = (each for each in pair.gaps if each.form == RELATIVE and figure.is_percent and gap.form == ABSOLUTE)
    nearest = min((gap, *islice(relative, 1)), key=lambda each: abs(each.value - figure.value))
    return ", or ".join(
        f"{each.value:.{max(figure.decimals, 1)}f}{each.form}" for each in dict.fromkeys((gap, nearest))
    )


def told(found: Iterable[Fault]) -> Iterator[Flag]:
    """A wrong gain that the text repeats is one finding, and so are the wrong gains of one sentence."""
    repeated = [
        sorted(own, key=lambda each: -each.miss.weight) for own in grouped(found, lambda each: each.miss.figure.text)
    ]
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
