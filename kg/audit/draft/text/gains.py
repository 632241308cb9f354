"""`wrong_gain`: the text gives a gain, and the two cells of which it speaks are apart by another."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import islice, permutations
from typing import NamedTuple

from kg.ask.listing import grouped
from kg.audit.coverage import Coverage
from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.pairs import ABSOLUTE, RELATIVE, Gap, Pair, likely_pairs
from kg.audit.draft.text.plain import plainly_meant
from kg.audit.draft.text.sentences import Sentence, Text, finding
from kg.audit.draft.text.terms import AVERAGE, has
from kg.audit.draft.text.weights import A_MISS, FOR_A_GAIN, holding, judge, signs_of_agreement, weigh
from kg.audit.flags import Flag, some

_FAR, _VERY_FAR = 1.5, 3
_MOST_WEIGHED, _LIKELIEST = 30, 3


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


def _signs_of_a_slip(figure: Figure, pair: Pair, gap: Gap) -> set[str]:
    sentence, right = pair.view.sentence, f"{gap.value:.{figure.decimals}f}"
    text, is_long = sentence.text, len(right.replace(".", "").lstrip("0")) > 1
    ratio = max(gap.value, figure.value) / max(min(gap.value, figure.value), figure.step)
    is_scaled = gap.margin > pair.score.rounding * 50
    signs = {
        figure.slip_from(gap.value) or "no slip of the pen": True,
        "far": ratio > _FAR,
        "very far": ratio > _VERY_FAR,
        "few digits": figure.digits < 2,
        "relative unsaid": gap.form != ABSOLUTE and not (has("relative", text) or has("reduction", text)),
        "other precision": gap.form == ABSOLUTE and figure.decimals != pair.score.decimals - 2 * is_scaled,
        "cell given elsewhere": is_long and sentence.whole.times_given(right) > 0,
        "gap printed": is_long and right in sentence.whole.asides,
        "mean of no column": AVERAGE in sentence.said
        and not pair.score.is_a_mean
        and len(pair.score.sheet.by_column) > 1,
    }
    return holding(signs)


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
        self._known: dict[tuple[Figure, Pair], set[str]] = {}

    def _in_line(self, figure: Figure, pair: Pair) -> list[str]:
        """The form of each other gain that stands in line with the pair."""
        others = (own for other, own in self._lines.items() if other is not figure)
        found = (next((own[line] for line in pair.lines if line in own), None) for own in others)
        return [each for each in found if each is not None]

    def _signs(self, figure: Figure, pair: Pair) -> set[str]:
        if (figure, pair) not in self._known:
            count, others = len(self._in_line(figure, pair)), len(self._lines) - 1
            signs = {
                "gain in line": count,
                "two gains in line": count > 1,
                "all other gains in line": count == others > 0,
                "other gains do not follow": count < others / 2,
                "no gain follows": others and not count and "one score given" not in pair.signs,
            }
            beside = pair.view.signs_beside(figure, pair.rival, "rival")
            self._known[figure, pair] = pair.signs | self.sentence.signs | beside | holding(signs)
        return self._known[figure, pair]

    def explanations(self, figure: Figure) -> list[set[str]]:
        """The signs of each pair that gives the figure."""
        found = []
        for pair, gap in ((each, gap) for each in self.pairs if (gap := each.gap_for(figure))):
            is_said = gap.form == _gap_meant(figure, pair, set(self._in_line(figure, pair))).form
            signs = {"only by rounding": pair.is_exactly(figure) is None, "in a form not said": not is_said}
            found.append(self._signs(figure, pair) | holding(signs) | signs_of_agreement(figure))
        return found

    def _sources(self, figure: Figure, likeliest: Sequence[Pair]) -> set[str]:
        """Where else the number may come from."""
        sentence, is_long = self.sentence, figure.digits > 1
        own = [each.value for each in sentence.figures if each is not figure]
        nearby = sorted(sentence.numbers_nearby)[:_MOST_WEIGHED]
        return holding(
            {
                "number repeated": is_long and sentence.whole.times_given(figure.text) > 1,
                "number printed": is_long and figure.text in sentence.whole.printed,
                "number in the table": any(each.score.sheet.between(figure.value, figure.value) for each in likeliest),
                "gap in the sentence": is_long and _is_a_gap(figure, own),
                "gap in the paragraph": _is_a_gap(figure, [*own, *nearby]),
            }
        )

    def misses(self, figure: Figure) -> list[Miss]:
        """The likeliest first."""
        pairs = (each for each in self.pairs if each.score.result and each.rival.result and each.gaps[0].value)
        taken = {each.values for one, own in self.exact.items() if one is not figure for each in own}
        pairs = (each for each in pairs if not each.gap_for(figure) and each.values not in taken)
        likely = nlargest(_MOST_WEIGHED, pairs, key=lambda each: weigh(FOR_A_GAIN, self._signs(figure, each)))
        sources, found = self._sources(figure, likely[:_LIKELIEST]), []
        for pair in likely:
            gap = _gap_meant(figure, pair, set(self._in_line(figure, pair)))
            signs = (A_MISS, *self._signs(figure, pair), *sources, *_signs_of_a_slip(figure, pair, gap))
            found.append(Miss(figure, pair, gap, frozenset(signs)))
        return sorted(found, key=lambda each: -each.weight)


def _is_a_gap(figure: Figure, values: Sequence[float]) -> bool:
    gaps = (own for a, b in permutations(values, 2) if b for own in (a - b, (a - b) / b * 100 * figure.is_percent))
    return any(abs(each - figure.value) < figure.step * 0.6 for each in gaps)


class Fault(NamedTuple):
    miss: Miss
    is_proven: bool


def _likely_fault(gains: Gains, figure: Figure, text: Text, coverage: Coverage) -> Fault | None:
    explained, misses = gains.explanations(figure), gains.misses(figure)
    readings = [(each.signs, round(each.gap.value / figure.step)) for each in misses]
    verdict = judge(FOR_A_GAIN, readings, explained, is_short_draft=text.is_short)
    coverage.checked("gain in the text", verdict.is_wrong or verdict.is_borne_out)
    if not verdict.is_wrong or abs(misses[0].gap.value - figure.value) < 1.5 * figure.step:
        return None
    return Fault(misses[0], verdict.is_sure and bool(misses[0].signs & {"rival named in full", "both scores given"}))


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
