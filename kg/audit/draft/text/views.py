"""What a sentence says of one table: the methods and measures that it names, and the numbers that it gives."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.sentences import Sentence
from kg.audit.draft.text.sheets import Score, Sheet
from kg.audit.draft.text.terms import AVERAGE, names_among, phrases, terms_of, terms_said
from kg.audit.word_lists import listed
from kg.records import Role

_LARGE_TABLE = 100


@dataclass(eq=False)
class View:
    """What a sentence says of one table."""

    sentence: Sentence
    sheet: Sheet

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
        is_referred_to = self.sheet in self.sentence.tables
        return self.methods | given | (self.sheet.own if self.sentence.is_on_own_work or is_referred_to else set())

    def is_elsewhere(self, role: Role) -> bool:
        """The sentence names benchmarks, or metrics, and the table has none of them."""
        named = [own for own in self.sentence.named[role] if not own <= listed("any metric")]
        return bool(named) and not any(own & self.sheet.terms for own in named)

    @cached_property
    def signs(self) -> set[str]:
        """For and against the sentence's being on this table."""
        sentence, sheet = self.sentence, self.sheet
        benchmarks = sentence.whole.benchmarks.union(*sentence.named[Role.BENCHMARK]) & sentence.said
        signs = {
            "table referred to": sheet in sentence.tables,
            "table referred to before": not sentence.tables and sheet in sentence.tables_before,
            "other table referred to": bool(sentence.tables) and sheet not in sentence.tables,
            "only table": len(sentence.whole.sheets) == 1,
            "benchmark named": bool(benchmarks & sheet.terms),
            "other benchmark named": bool(benchmarks) and not benchmarks & sheet.terms,
            "other metric named": self.is_elsewhere(Role.METRIC),
            "a variant": bool(terms_of(" ".join(phrases("changed method").findall(sentence.text))) - sheet.terms),
            "stranger named": bool(sentence.names - sheet.terms),
            "large table": len(sheet.scores) > _LARGE_TABLE,
        }
        return {name for name, holds in signs.items() if holds}

    def signs_of(self, score: Score) -> set[str]:
        """For and against the sentence's being on this cell, its numbers aside."""
        sentence, is_few = self.sentence, len(self.measures) <= len(self.sentence.figures)
        is_named = score.method in self.methods or (score.is_own and sentence.is_on_own_work)
        signs = {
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
        return {name for name, holds in signs.items() if holds} | self.signs


@lru_cache(1)
def views_of(sentence: Sentence) -> list[View]:
    """The checks ask for one sentence many times, and then for the next."""
    return [View(sentence, sheet) for sheet in sentence.whole.sheets]
