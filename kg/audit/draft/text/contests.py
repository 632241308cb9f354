"""A claim held against one table: which cells it sets against which."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from kg.audit.draft.bold import competes
from kg.audit.draft.text.claims import Claim
from kg.audit.draft.text.pairs import Pair
from kg.audit.draft.text.sheets import Score, Sheet
from kg.audit.draft.text.terms import AVERAGE, Terms, any_of, has, names_among, phrases, terms_of, terms_said
from kg.audit.draft.text.views import View, views_of
from kg.audit.word_lists import listed
from kg.extract.tables.words import mentions

_MOST_LEADS = 200
_HAIR = 0.001
_OTHER_SCALE = 2.5
_FEWEST_TO_RANK = 3
_HALVES = frozenset({"precision", "recall"})


class Bout(NamedTuple):
    score: Score
    rival: Score

    @property
    def is_lost(self) -> bool:
        """By more than rounding, unless the bold too has it the wrong way round, and on one scale."""
        score, rival = self
        lead = score.sheet.direction(score.measure) * (rival.value - score.value)
        is_on_one_scale = max(abs(score.value), abs(rival.value)) < _OTHER_SCALE * min(
            abs(score.value), abs(rival.value)
        )
        least = 1.5 * score.rounding if score.is_bold and not rival.is_bold else 2.5 * score.rounding
        return is_on_one_scale and lead > max(_HAIR * abs(score.value), least)

    @property
    def is_under_stale_bold(self) -> bool:
        return self.is_lost and self.score.is_bold and not self.rival.is_bold


def is_scored(sheet: Sheet, measure: Hashable) -> bool:
    """Its direction is known and the bold does not gainsay it, and it is no cost."""
    scores, sign = sheet.by_measure[measure], sheet.direction(measure)
    if not sign or any(mentions(role, scores[0].measure_label) for role in ("cost metric", "time", "cost", "change")):
        return False
    ranked = sorted(scores, key=lambda each: sign * each.value)
    if len(ranked) < _FEWEST_TO_RANK or ranked[-1].is_bold or not ranked[0].is_bold:
        return True
    # The same column on another benchmark may bear the direction out.
    alike = (own for own in sheet.by_measure.values() if own[0].column == scores[0].column)
    return any(max(own, key=lambda each: sign * each.value).is_bold for own in alike)


@dataclass(eq=False)
class Contest:
    claim: Claim
    view: View

    @property
    def sheet(self) -> Sheet:
        return self.view.sheet

    @property
    def is_tied(self) -> bool:
        return bool(self.view.signs & {"table referred to", "table referred to before", "only table"})

    def _named(self, text: str) -> set[int]:
        """Of "Alder" and "Alder + Birch", only the second is named by "Alder + Birch"."""
        said, terms = terms_said(text), self.sheet.method_terms
        found = self.sheet.methods_in(said, names_among(text))
        found |= {each for each in terms if self._is_joined(each, text)}
        return {each for each in found if not any(terms[each] < terms[other] <= said for other in found)}

    def _is_joined(self, method: int, text: str) -> bool:
        """As "AC reg" is in "ACreg"."""
        joined = terms_of(self._label(method).replace(" ", ""))
        return len(joined) == 1 and joined <= names_among(text)

    @cached_property
    def _kin(self) -> set[int]:
        """The own rows, and those with the own method's name in them. Failing both, the row with most bold."""
        names = self.claim.sentence.whole.own_names
        found = self.sheet.own | {key for key, own in self.sheet.method_terms.items() if own & names}
        return found or (self.sheet.mostly_bold if self.is_tied else set())

    @cached_property
    def named_rivals(self) -> set[int]:
        """A row that adds to the rival, or to the own method, is not the rival."""
        if not self.claim.is_comparative:
            return set()
        words = self.claim.rivals
        found, said = self._named(words) - self._named(self.claim.doer), terms_said(words)
        baselines = {key for key, own in self.sheet.method_terms.items() if "baseline" in own} - self._kin
        if not found and baselines and re.match(r" ?(?:the |our )?(?:\S+ )?baseline\b(?! \w+s\b)", words):
            return baselines
        # "The methods without Birch" are not those with it.
        found &= self._named(re.sub(r"\b(?:without|w/o) \S+", "", words)) | {
            each for each in found if "without" in self.sheet.method_terms[each]
        }
        names, terms = names_among(words), self.sheet.method_terms
        # What a row shares with the subject's, such as a backbone, need not be said again.
        said = said.union(*(terms[each] for each in self._named(self.claim.doer) & self._kin))
        is_whole = {each: terms[each] <= said and (each not in self._kin or terms[each] & names) for each in found}
        # A rival with the very name of a row that is the subject cannot be told from it.
        found -= {each for each in found if each in self._kin and terms[each] & names <= names_among(self.claim.doer)}
        return {each for each in found if is_whole[each] or not (each in self._kin or self._adds(each, said))}

    def _adds(self, method: int, said: Terms) -> bool:
        """Its label is a sum with a part that is not said."""
        parts = self._label(method).split("+")
        return len(parts) > 1 and not all(terms_of(each) & said for each in parts)

    def _label(self, method: int) -> str:
        return self.sheet.by_method[method][0].method_label

    @cached_property
    def subjects(self) -> set[int]:
        named, said = self._named(self.claim.doer), terms_said(self.claim.doer)
        whole = {each for each in named if self.sheet.method_terms[each] <= said}
        if not self.claim.is_own:
            if whole:
                return whole if len({self.sheet.method_terms[each] for each in whole}) == 1 else set()
            # "Finch" is the row "Finch-large". A subject that names no row may be the draft's method in other words.
            stems = tuple(names_among(self.claim.doer))
            terms = self.sheet.method_terms
            found = named & self._kin or {each for each in self._kin if any(n.startswith(stems) for n in terms[each])}
            return (found or (self._kin if self.is_tied and not named else set())) - self.named_rivals
        given = (own for figure, own in self.view.quoted.items() if figure.end < self.claim.start)
        if quoted := {each.method for own in given for each in own} & self._kin:
            return quoted
        if (exact := whole & self._kin) and self.named_rivals:
            plain = {each for each in self._kin if "+" not in self._label(each)} - self.named_rivals
            return exact | (plain if all(len(self.sheet.method_terms[each]) == 1 for each in exact) else set())
        return self._kin - self.named_rivals

    @cached_property
    def rivals(self) -> set[int]:
        claim = self.claim
        if self.named_rivals or not (self.are_rivals_known or self.is_tied):
            return self.named_rivals
        is_own = claim.is_own or self.subjects <= self._kin
        if not (is_own or claim.sentence.whole.is_short or claim.is_on_every_measure):
            return set()
        # A row that adds to the subject is no rival, but one with the backbone of a row called "Ours" is.
        named = (each for each in self.subjects if not has("own voice", self._label(each).partition(" ")[0]))
        own = [terms for each in named if (terms := self.sheet.method_terms[each])]
        others = (key for key, terms in self.sheet.method_terms.items() if not any(terms >= each for each in own))
        labels = {key: self._label(key) for key in others if key not in self.subjects and key not in self._kin}
        firsts = [self.sheet.by_method[each][0] for each in self.subjects]
        family = {key for key in labels if any(map(self.sheet.by_method[key][0].is_kin_of, firsts))}
        # A benchmark that opens the labels makes no family.
        if not all(terms_of(labels[key].partition(" ")[0]) & self.sheet.topic_names for key in family):
            labels = {key: label for key, label in labels.items() if key not in family}
        return {
            key
            for key, label in labels.items()
            if not (label.startswith(("+", "-", "−")) or has("variant", label) or mentions("change", label))
        }

    @property
    def is_subject_known(self) -> bool:
        return self.claim.is_own or bool(self._named(self.claim.doer) & self.subjects)

    @property
    def are_rivals_known(self) -> bool:
        return bool(self.named_rivals) or self.claim.is_against_all or self.claim.is_against_a_kind

    @property
    def is_understood(self) -> bool:
        return self.is_subject_known and self.are_rivals_known

    @cached_property
    def said(self) -> Terms:
        # In "on every measure, gaining 2 points of recall", recall narrows nothing.
        clause = self.claim.clause
        if self.claim.is_on_every_measure:
            clause = f"{self.claim.subject} {self.claim.words} " + re.split(r", [a-z]+ing ", self.claim.rest)[0]
        said = terms_said(clause)
        return said - {AVERAGE} if self.claim.is_universal or self.claim.subject.startswith("Overall") else said

    @cached_property
    def unread(self) -> Terms:
        """Words of the claim that are neither usual in claims nor in the table, and so may narrow it."""
        rest = re.split(r", (?!and |[A-Z0-9])| by | with | and (?=[a-z]+s )| \((?=[a-z0-9])", self.claim.rest)[0]
        if self.named_rivals:
            # What stands before a rival's name only describes it.
            rest = " ".join(dropwhile(lambda word: not self._named(word), rest.split())) or rest
        words = re.sub(any_of("state of the art"), "", f"{self.claim.words} {rest}", flags=re.IGNORECASE)
        for role in ("plain claim", "beats", "attains", "the best", "all rivals", "rivals", "measures", "always"):
            words = phrases(role).sub(" ", words)
        said = {each for each in terms_of(words) - self.sheet.terms - listed("any metric") if not each.isdigit()}
        # The text and the table may spell a name differently, and a list of rivals may go on in another table.
        return frozenset(said - {AVERAGE} - names_among(rest))

    @property
    def is_on_something_else(self) -> bool:
        """It gives scores, and the table has none of them. Or it gives the score of a rival that it does beat."""
        after = (
            own for figure, own in self.view.quoted.items() if figure.start > self.claim.start and not figure.is_gain
        )
        meant = {each for own in after for each in own}
        if not self.claim.is_on_every_measure and any(each.rival in meant and not each.is_lost for each in self.bouts):
            return True
        given = [own for figure, own in self.view.quoted.items() if not figure.is_gain and figure.digits > 1]
        return bool(given) and not any(given) and not self.claim.sentence.whole.is_short

    @cached_property
    def named_measures(self) -> set[Hashable]:
        """What follows the words counts for more than the scores that the subject is said to have."""
        found = self.sheet.measures_in(self.said)
        after = self.sheet.measures_in(self.said & terms_said(self.claim.rest))
        return found & after or found

    def _is_meant(self, measure: Hashable) -> bool:
        """Precision and recall yield to their F1, unless the claim is on them."""
        if self.named_measures and measure not in self.named_measures:
            return False
        halves = self.sheet.measure_terms[measure] & _HALVES - self.said
        is_half = bool(halves) and "f1" in self.sheet.terms and not has("metrics", self.claim.clause)
        return not is_half and is_scored(self.sheet, measure)

    @cached_property
    def bouts(self) -> list[Bout]:
        found = []
        for measure, scores in self.sheet.by_measure.items() if self.subjects and self.rivals else ():
            if not self._is_meant(measure):
                continue
            sign = self.sheet.direction(measure)
            own = sorted((each for each in scores if each.method in self.subjects), key=lambda each: sign * each.value)
            rivals = (each for each in scores if each.method in self.rivals and not each.is_for_reference)
            rivals = (each for each in rivals if each.result and competes(each.result))
            found += [Bout(self._opponent(own, each), each) for each in rivals if own]
        left_out = self.claim.left_out
        methods, measures = self.sheet.methods_in(left_out, left_out), self.sheet.measures_in(left_out)
        found = [each for each in found if each.rival.method not in methods and each.rival.measure not in measures]
        return [each for each in found if not self._is_another_comparison(each)]

    @cached_property
    def columns_given(self) -> set[int]:
        """Those of which the claim gives the subject's score, or its lead. It is then on no other."""
        if self.claim.is_universal:
            return set()
        quoted = (each for figure, own in self.view.quoted.items() if not figure.is_gain for each in own)
        pairs = [Pair(self.view, *each, set()) for each in self.bouts[:_MOST_LEADS]]
        gains = (each for each in self.claim.sentence.figures if each.is_gain and each.digits > 1)
        leads = [{each.score.column for each in pairs if each.is_exactly(gain) is not None} for gain in gains]
        return {each.column for each in quoted if each.method in self.subjects}.union(*(leads if all(leads) else ()))

    def _opponent(self, own: list[Score], rival: Score) -> Score:
        """The subject's best row, or in a claim on all, the bold one that is most like the rival in name and block."""
        terms = self.sheet.method_terms
        rows = (own[-1], *(each for each in reversed(own) if each.is_bold and self.claim.is_universal))
        return max(rows, key=lambda each: (len(terms[each.method] & terms[rival.method]), each.block == rival.block))

    def _is_another_comparison(self, bout: Bout) -> bool:
        """A variant of the named rival that is bold beside the bold subject has won a comparison of its own."""
        score, rival = bout
        is_a_variant = bool(self.named_rivals) and not self.sheet.method_terms[rival.method] <= self.said
        return is_a_variant and score.is_bold and rival.is_bold and score.block == rival.block

    @cached_property
    def losses(self) -> list[Bout]:
        return [each for each in self.bouts if each.is_lost]


def contests(claim: Claim) -> list[Contest]:
    """On the tables that the sentence refers to, else on all that it may mean."""
    sentence = claim.sentence
    views = [
        each
        for each in views_of(sentence)
        if not each.signs & {"other benchmark named", "other table referred to"} or each.sheet in sentence.last_table
    ]
    found = [contest for each in views if (contest := Contest(claim, each)).bouts]
    if not sentence.tables:
        found = [each for each in found if each.sheet in sentence.tables_before] or found
    if sentence.whole.is_short:
        found = [each for each in found if each.named_measures] or found
    return [each for each in found if each.named_rivals] or found
