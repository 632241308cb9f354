"""What a sentence says of one table: the methods and measures that it names, and the numbers that it gives."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.sentences import Sentence
from kg.audit.draft.text.sheets import Score, Sheet
from kg.audit.draft.text.terms import AVERAGE, Key, Terms, best_matched, names_among, phrases, terms_of, terms_said
from kg.audit.draft.text.weights import holding
from kg.audit.word_lists import listed
from kg.records import Role

_LARGE_TABLE = 100
_BESIDE, _MOST_LABELS = 45, 24


@dataclass(eq=False)
class View:
    """What a sentence says of one table."""

    sentence: Sentence
    sheet: Sheet
    _beside: dict[tuple[Figure, str], tuple[dict[int, set[str]], dict[Hashable, set[str]]]] = field(
        default_factory=dict
    )

    @cached_property
    def methods(self) -> set[int]:
        return self.sheet.methods_in(self.sentence.said, names_among(self.sentence.text))

    @cached_property
    def rivals(self) -> set[int]:
        against = self.sentence.against
        return self.sheet.methods_in(terms_said(against), names_among(against))

    @cached_property
    def measures(self) -> set[Hashable]:
        return self.sheet.measures_in(self.sentence.said)

    @cached_property
    def quoted(self) -> dict[Figure, list[Score]]:
        """The cells that each of the sentence's scores equals."""
        figures = (each for each in self.sentence.figures if each.decimals)
        return {one: self.sheet.between(one.value, one.value) for one in figures}

    @cached_property
    def subjects(self) -> set[int]:
        """The methods of which it may give a number: named and own ones, and those of its other numbers."""
        given = {each.method for figure, own in self.quoted.items() if figure.digits > 2 for each in own}
        is_tied = self.sheet in self.sentence.tables or self.sheet in self.sentence.tables_before
        own = self.sheet.own | self.sheet.mostly_bold if self.sentence.is_on_own_work or is_tied else set()
        return self.methods | given | own

    @cached_property
    def _before(self) -> tuple[set[int], set[Hashable]]:
        """The methods and the measures that the sentences before it name."""
        text = self.sentence.before
        return self.sheet.methods_in(terms_said(text), names_among(text)), self.sheet.measures_in(terms_said(text))

    @cached_property
    def nearby(self) -> set[Score]:
        return {each for value in self.sentence.numbers_nearby for each in self.sheet.between(value, value)}

    def is_elsewhere(self, role: Role) -> bool:
        """The sentence names benchmarks, or metrics, and the table has none of them."""
        named = [own for own in self.sentence.named[role] if not own <= listed("any metric")]
        return bool(named) and not any(own & self.sheet.terms for own in named)

    @cached_property
    def signs(self) -> set[str]:
        """For and against the sentence's being on this table."""
        sentence, sheet = self.sentence, self.sheet
        benchmarks = sentence.whole.benchmarks.union(*sentence.named[Role.BENCHMARK]) & sentence.said
        earlier = sentence.whole.benchmarks & terms_said(sentence.before)
        signs = {
            "table referred to": sheet in sentence.tables,
            "table referred to before": not sentence.tables and sheet in sentence.tables_before,
            "other table referred to": bool(sentence.tables) and sheet not in sentence.tables,
            "table just referred to": sheet in sentence.last_table,
            "one of several tables referred to": sheet in sentence.tables and len(sentence.tables) > 1,
            "other benchmark named before": not benchmarks and bool(earlier) and not earlier & sheet.terms,
            "only table": len(sentence.whole.sheets) == 1,
            "benchmark named": bool(benchmarks & sheet.terms),
            "other benchmark named": bool(benchmarks) and not benchmarks & sheet.terms,
            "other metric named": self.is_elsewhere(Role.METRIC),
            "a variant": bool(terms_of(" ".join(phrases("changed method").findall(sentence.text))) - sheet.terms),
            "stranger named": bool(sentence.names - sheet.terms),
            "large table": len(sheet.scores) > _LARGE_TABLE,
        }
        return holding(signs)

    def signs_of(self, score: Score) -> set[str]:
        """For and against the sentence's being on this cell, its numbers aside."""
        sentence, is_few = self.sentence, len(self.measures) <= len(self.sentence.figures)
        is_named = score.method in self.methods or (score.is_own and sentence.is_on_own_work)
        methods_before, measures_before = self._before
        is_open = not (is_few and self.measures) and bool(measures_before)
        telling = self.sheet.telling_terms[score.measure]
        signs = {
            "measure named before": is_open and score.measure in measures_before,
            "other measure named before": is_open and score.measure not in measures_before,
            "measure named in full": bool(telling) and telling <= sentence.said,
            "method named before": not is_named and score.method in methods_before,
            "column quoted nearby": any(each.column == score.column for each in self.nearby),
            "measure named": score.measure in self.measures and is_few,
            "measure among those named": score.measure in self.measures and not is_few,
            "other measure named": bool(self.measures) and score.measure not in self.measures,
            "only measure": not self.measures and len(self.sheet.by_column) == 1,
            "average": (not self.measures or score.measure in self.measures)
            and AVERAGE in self.sheet.measure_terms[score.measure],
            "method named": is_named,
            "method named in full": is_named and self.sheet.method_terms[score.method] <= sentence.said,
            "other method named": not is_named and (bool(self.methods) or sentence.is_on_own_work),
            "own method": score.is_own,
            "best of its own": score.is_own and sentence.is_on_own_work and score in self.sheet.best_own,
            "one of many named": is_named and len(self.methods if score.method in self.methods else self.sheet.own) > 3,
            "bold": score.is_bold,
            "other condition": bool(sentence.conditions - self.sheet.terms),
        }
        return holding(signs) | self.signs

    def signs_beside(self, figure: Figure, score: Score, whose: str = "method") -> set[str]:
        """Whether the labels next to the number, or in its turn in a list, are those of the cell."""
        sheet = self.sheet
        methods = self.rivals if whose == "rival" else self.methods
        if (figure, whose) not in self._beside:
            labels = {each: sheet.method_terms[each] for each in methods}
            measures = {each: sheet.telling_terms[each] for each in self.measures}
            self._beside[figure, whose] = (
                _placed(self.sentence, figure, labels, whose),
                _placed(self.sentence, figure, measures, "measure"),
            )
        by_method, by_measure = self._beside[figure, whose]
        return {*by_method.get(score.method, ()), *by_measure.get(score.measure, ())}


def _placed(sentence: Sentence, figure: Figure, labels: Mapping[Key, Terms], what: str) -> dict[Key, set[str]]:
    """The signs of each of the labels that a sentence names, where it names several."""
    said = {key: own & sentence.said for key, own in labels.items()}
    kinds = set(said.values())
    if not 1 < len(kinds) <= _MOST_LABELS:
        return {}
    shared = frozenset.intersection(*kinds)
    alike = [each for each in sentence.figures if each.is_gain == figure.is_gain]
    start = max([figure.start - _BESIDE, 0, *(each.end for each in alike if each.end < figure.start)])
    stop = min([figure.end + _BESIDE, *(each.start for each in alike if each.start > figure.end)])
    after = re.split(r", | and (?!.*\))", sentence.text[figure.end : stop])[0]
    sides = {"before": sentence.text[start : figure.start], "after": after}
    found: dict[Terms, set[str]] = {own: set() for own in kinds}
    for side, text in sides.items():
        near = best_matched({own: own - shared for own in kinds}, terms_said(text))
        for own in kinds if near else ():
            found[own].add(f"{'other ' * (own not in near)}{what} just {side}")
    terms = sorted(frozenset().union(*kinds) - shared, key=lambda each: (sentence.order.get(each, 0), each))
    count, turn = len(alike), alike.index(figure)
    for term in terms:
        # Terms that share no label are one list, as the benchmarks are, and the metrics another.
        others = [each for each in terms if each == term or not any({each, term} <= own for own in kinds)]
        if len(others) > 1 and count % len(others) == 0:
            is_in_turn = others.index(term) in (turn % len(others), turn * len(others) // count)
            for own in (each for each in kinds if term in each):
                found[own].add(f"{what} {'in' if is_in_turn else 'out of'} turn")
    return {key: found[own] for key, own in said.items()}


@lru_cache(1)
def views_of(sentence: Sentence) -> list[View]:
    """The checks ask for one sentence many times, and then for the next."""
    return [View(sentence, sheet) for sheet in sentence.whole.sheets]
