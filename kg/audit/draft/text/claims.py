"""What a sentence claims: that a method beats named rivals, or all, or is the state of the art."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from kg.audit.draft.text.sentences import COMPARED, IT, Sentence, Text
from kg.audit.draft.text.terms import Terms, any_of, has, names_among, phrases, terms_said
from kg.extract.paper.cast import CITED

_REACH, _LOOK_BACK = 25, 150


@dataclass(eq=False)
class Claim:
    sentence: Sentence
    start: int
    words: str
    """As in "outperforms"."""
    subject: str
    rest: str
    """What follows the words, to the end of their clause."""
    is_comparative: bool

    @cached_property
    def clause(self) -> str:
        return f"{self.subject} {self.words} {self.rest}"

    @cached_property
    def doer(self) -> str:
        """In "Alder gains on Birch and outperforms Cedar", Birch is no subject."""
        opening = COMPARED.match(self.subject)
        last = re.split(r"(?:\band|,) (?=our|the proposed)", self.subject[opening.end() if opening else 0 :])[-1]
        first, *others = _patterns()["against"].split(last, maxsplit=1)
        return first if others and names_among(first[1:]) | {*phrases("own voice").findall(first)} else last

    @cached_property
    def is_own(self) -> bool:
        """As is one with no subject in a README's news."""
        is_it = IT.fullmatch(self.doer.strip()) and self.sentence.is_on_own_work
        if is_it or (self.sentence.whole.is_short and not self.doer.strip()):
            return True
        return has("own voice", self.doer) or bool(terms_said(self.doer) & self.sentence.whole.own_names)

    @property
    def is_of_the_art(self) -> bool:
        return has("state of the art", f"{self.words} {self.rest}")

    @property
    def is_hedged(self) -> bool:
        clause = self.words + phrases("exception").split(self.rest)[0].partition(", and ")[0]
        # "Alder on five tasks and Birch on two tasks" counts its wins too.
        count = r"\b(?:[0-9]+|two|three|four|five|six|seven|eight|nine|ten)"
        is_a_share = re.search(rf"{count} of |(?:on|for|in) {count} (\w+s) .*{count} \1\b", clause) is not None
        words = f"{self.subject[-_REACH:]} {clause}"
        return is_a_share or has("hedge", words) or (self.sentence.whole.is_short and has("loose", words))

    @cached_property
    def rivals(self) -> str:
        """The words that name them: what follows, or else what "it" or an opening "compared to" stands for."""
        before = self.sentence.text[: self.start]
        if _patterns()["pronoun"].match(self.rest):
            is_named_here = names_among(before[1:]) - names_among(self.doer)
            return f"{'' if is_named_here else self.sentence.before[-_LOOK_BACK:]} {before} {self.rest}"
        opening = COMPARED.match(before)
        return opening[1] if opening and not re.search(r"(?:than|to|with|over)$", self.words) else self.rest

    @cached_property
    def has_exceptions(self) -> bool:
        """Neither a "but" that leads up to the claim is one, nor "while using less"."""
        before, after = self.sentence.text[: self.start], self.sentence.text[self.start :]
        return has("exception", re.sub(r"^[^,]* is [^,]*, but ", "", before) + re.sub(r"while \w+ing\b", "", after))

    @cached_property
    def left_out(self) -> Terms:
        """What follows "except"."""
        parts = phrases("leaves out").split(self.sentence.text)[1:]
        return terms_said(" ".join(re.split(r"[,;] (?![A-Z])", each)[0] for each in parts))

    @cached_property
    def is_on_every_measure(self) -> bool:
        return _patterns()["everywhere"].search(self.clause) is not None

    @cached_property
    def is_universal(self) -> bool:
        """On every measure, or said to be consistent."""
        return self.is_on_every_measure or has("always", self.subject[-_REACH:] + self.rest)

    @cached_property
    def is_against_all(self) -> bool:
        return not self.is_comparative or _patterns()["all rivals"].match(self.rivals) is not None

    @property
    def is_against_a_kind(self) -> bool:
        """As "outperforms the classical methods on all benchmarks" is."""
        return not self.is_against_all and self.is_on_every_measure and has("rivals", self.rest)

    @cached_property
    def is_narrowed(self) -> bool:
        """To rivals of some kind, which a table seldom marks."""
        words = _patterns()["among all"].sub("", self.rest)
        is_said = has("some rivals", f"{self.words} {words}") or has(
            "some rivals first", _patterns()["among all"].sub("", self.subject)
        )
        return is_said or self.is_against_a_kind or re.search(r"\w-(?:based|free|only|level)\b", self.rest) is not None

    @property
    def place(self) -> str:
        return self.sentence.place(self.start)


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    words, art = r"(?:[\w@-]+,? )", any_of("state of the art")
    every, measures = "(?:all|every|each|both)", any_of("measures")
    better = rf"(?:better|higher|superior|stronger|more (?:accurate|effective)|lower (?:\w+ )?{any_of('an error')})"
    patterns = {
        "comparative": (rf"{any_of('beats')}|\b{better} {words}{{0,3}}?(?:than|compared (?:to|with)|over)\b"),
        "after an opening": rf"{any_of('attains')} {words}{{0,3}}?{better}\b(?!.*\b(?:than|compared)\b)",
        "superlative": (
            rf"{any_of('attains')} (?:(?!of |for |to ){words}){{0,3}}?(?:{art}|{any_of('the best')})"
            rf"|\bnew {art}|\branks first|\b(?:wins|leads)(?= (?:on|across) )|^{art}(?= on )"
        ),
        "all rivals": rf" ?(?:the |both |of )*{words}{{0,2}}?(?:{art}|{any_of('all rivals')})",
        "everywhere": (
            rf"across the board|\b(?:on|in|across|for|under|at) (?:the )?{every} {words}{{0,4}}?{measures}"
            r"|\b(?:on|in|across) all(?: of them| \w+)?[.,]"
        ),
        "among all": rf"\bamong(?:st)? (?:all|these|those|the) (?:the |other )*{any_of('rivals')}(?! that| with)",
        "pronoun": r" (?:it|them|their \w+|(?:this|that|these|those|the above) (?:methods?|models?))\b",
        "against": f"{any_of('against')}|{any_of('beats')}",
        "clause": rf"[;:] |\. (?=\()|{any_of('new clause')}",
        "other claim": rf",? and (?:(?:its|their) \w+ \w+ed |(?:\S+ ){{0,3}}?{any_of('rival on a par')})",
    }
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in patterns.items()}


def _claims(sentence: Sentence) -> Iterator[Claim]:
    text, patterns = sentence.text, _patterns()
    found = [(each, kind) for kind in ("comparative", "superlative") for each in patterns[kind].finditer(text)]
    if not found and COMPARED.match(text):
        found = [(each, "comparative") for each in patterns["after an opening"].finditer(text)]
    for each, kind in found:
        subject = patterns["clause"].split(text[: each.start()])[-1]
        if not subject.strip(" ,") or re.match(r"\W*it\b", subject):
            subject = text[: each.start()]
        stop = min((other.start() for other, _ in found if other.start() >= each.end()), default=len(text))
        rest = patterns["clause"].split(text[each.end() : stop])[0]
        if each.end() + len(rest) == stop < len(text):
            rest = re.sub(r"(?:, (?:and )?| and )(?:[\w+-]+ ){0,2}$", "", rest)
        rest = patterns["other claim"].split(rest)[0]
        is_passive = re.search(r"\b(?:is|are|was|were|be|been|being) (?:\w+ ){0,2}$", subject) and each[0][-2:] == "ed"
        is_on_others = re.search(rf"(?:s that|{CITED},? which|s which) $", subject)
        if (
            not (is_passive or is_on_others)
            and not phrases("no claim").search(subject)
            and not text.endswith(("?", ":"))
        ):
            yield Claim(sentence, each.start(), each[0], subject, rest, kind == "comparative")


def claims_in(text: Text) -> list[Claim]:
    return [claim for sentence in text.sentences for claim in _claims(sentence)]
