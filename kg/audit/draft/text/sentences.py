"""A draft's sentences, and the tables, methods and measures of which each speaks."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kg.audit.draft.reading import Draft
from kg.audit.draft.text.figures import Figure, figures_in
from kg.audit.draft.text.sheets import Score, Sheet, own_names, sheets_of
from kg.audit.draft.text.terms import AVERAGE, Terms, any_of, has, names_among, phrases, terms_of, terms_said
from kg.audit.draft.text.weights import holding
from kg.audit.flags import Flag, flag
from kg.extract.paper.cast import CITED, SENTENCE_END, names_in
from kg.records import Role

IT = re.compile(r"(?:(?:\w+ )?\w+, it|It)(?: also)?\b")
COMPARED = re.compile(
    r"(?:\w+, )?(?:[Ww]hen )?(?:[Cc]ompared|[Ii]n comparison) (?:to|with) ((?:[^,]+, (?=\S+(?: ¶)?(?:,| and )))*[^,]+),"
)
_LONGEST_SENTENCE = 900
_LONGEST_LOOK_BACK = 2500
_LONGEST_OBJECT = 90
_CONTEXT = 350
_IN_A_LIST = 6
_SHORT_DRAFT = 4000


class Text:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.cast = draft, draft.cast
        self.sheets = sheets_of(draft)
        self.own_names = own_names(self.sheets, self.cast.title)

    @cached_property
    def sentences(self) -> list["Sentence"]:
        prose, abstract = self.cast.prose, self.cast.abstract
        found = [] if abstract[:80] in prose else [Sentence(self, each, 0) for each in SENTENCE_END.split(abstract)]
        start = 0
        for end, following in (*(each.span() for each in SENTENCE_END.finditer(prose)), (len(prose), 0)):
            found.append(Sentence(self, prose[start:end], start))
            start = following
        return [each for each in found if len(each.text) <= _LONGEST_SENTENCE]

    @cached_property
    def _references(self) -> list[tuple[int, Sheet]]:
        found = ((at, one) for one in self.sheets if one.table for at in self.cast.references_to(one.table, most=None))
        return sorted(found, key=lambda each: each[0])

    def referred_to(self, start: int, stop: int) -> set[Sheet]:
        first, last = (bisect_left(self._references, at, key=lambda each: each[0]) for at in (start, stop))
        return {sheet for _, sheet in self._references[first:last]}

    @cached_property
    def printed(self) -> set[str]:
        """Every number with decimals in the tables and their captions."""
        cells = (cell.text for table in self.draft.reading.tables for row in table.rows for cell in row.cells)
        return set(re.findall(r"[0-9]+\.[0-9]+", " ".join((*cells, self.cast.captions))))

    @cached_property
    def asides(self) -> set[str]:
        """Those that are no scores, such as sizes, printed gains and numbers in brackets."""
        return self.printed - {each.text.lstrip("-") for sheet in self.sheets for each in sheet.scores}

    @property
    def is_short(self) -> bool:
        return len(self.cast.prose) < _SHORT_DRAFT or not self.cast.is_paper

    def places_of(self, figure: Figure, among: Sequence["Sentence"]) -> list[str]:
        """In those sentences, and then wherever else the text gives a number of so many digits."""
        sentences = (*among, *(self.sentences if figure.digits > 2 else ()))
        found = ((one, each) for one in sentences for each in one.figures)
        return [
            one.place(each.start) for one, each in found if (each.text, each.is_gain) == (figure.text, figure.is_gain)
        ]

    def times_given(self, number: str, within: range | None = None) -> int:
        return sum(within is None or at in within for at in self.cast.numbers.get(number, ()))

    @cached_property
    def benchmarks(self) -> Terms:
        """Those of the tables, as the reader names them."""
        names = {
            each.benchmark
            for each in self.draft.results
            if not self.cast.title or self.cast.title not in each.benchmark
        }
        return frozenset().union(*map(names_among, names)) - self.own_names


@dataclass(eq=False)
class Sentence:
    whole: Text
    text: str
    start: int

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_in(self.text)

    @cached_property
    def said(self) -> Terms:
        return terms_said(self.text.removeprefix("Overall,"))

    @cached_property
    def paragraph(self) -> range:
        return self.whole.cast.paragraph(self.start)

    @cached_property
    def before(self) -> str:
        """The end of what its paragraph has said so far, or else of the heading or paragraph above."""
        start = self.paragraph.start if self.paragraph.start < self.start else 0
        return self.whole.cast.prose[max(start, self.start - _CONTEXT) : self.start]

    @cached_property
    def numbers_nearby(self) -> set[float]:
        """Those of three digits or more in the sentences around it."""
        end = self.start + len(self.text)
        after = self.whole.cast.prose[end : min(self.paragraph.stop, end + _CONTEXT)]
        return {float(each) for each in re.findall(r"[0-9]+\.[0-9]+", f"{self.before} {after}") if len(each) > 3}

    @cached_property
    def order(self) -> dict[str, int]:
        """With which word each term is first said."""
        words = self.text.split()
        ends = reversed(range(len(words)))
        return {term: at for at in ends for term in terms_said(" ".join(words[max(at - 2, 0) : at + 1]))}

    @cached_property
    def is_on_own_work(self) -> bool:
        """A sentence that opens with "It" has the subject of the one before."""
        text = self.text
        if (it := IT.match(text)) and not text.startswith((" is", " can", " should"), it.end()):
            text += self.whole.cast.text_of(self.whole.cast.sentence(max(self.start - 2, 0)))[:_LONGEST_OBJECT]
        return has("own voice", text) or bool(terms_said(text) & self.whole.own_names)

    @cached_property
    def tables(self) -> set[Sheet]:
        """Those that it refers to, or else its paragraph does."""
        end, referred = self.start + len(self.text), self.whole.referred_to
        return referred(self.start, end) or referred(self.paragraph.start, end) or referred(end, self.paragraph.stop)

    @cached_property
    def last_table(self) -> set[Sheet]:
        """Those that it refers to, or else the sentences just before it do."""
        end, referred = self.start + len(self.text), self.whole.referred_to
        return referred(self.start, end) or referred(self.start - len(self.before), end)

    @cached_property
    def tables_before(self) -> set[Sheet]:
        """Those that its section has just referred to."""
        start = max(self.whole.cast.section(self.start).start, self.start - _LONGEST_LOOK_BACK)
        return self.whole.referred_to(start, self.start)

    @cached_property
    def named(self) -> dict[Role, list[Terms]]:
        """The benchmarks and the metrics that it names."""
        found = list(names_in(self.text))
        return {
            role: [
                terms_of(each.text) | {*terms_of(each.text.replace(" ", "-"))} for each in found if each.role is role
            ]
            for role in (Role.BENCHMARK, Role.METRIC)
        }

    @cached_property
    def names(self) -> Terms:
        """Of methods, as far as their spelling tells: "ResNet" and "T5" are, and "Table" is not."""
        found = (each.text for each in names_in(self.text) if not each.role)
        words = (word for each in found for word in each.split() if re.search(r"[A-Za-z].*[A-Z0-9]", word))
        return terms_of(" ".join(words)) - self.whole.own_names

    @cached_property
    def conditions(self) -> Terms:
        """Words such as "without", after which a number may be of a run that no table has."""
        return terms_of(" ".join(phrases("other condition").findall(self.text)))

    @cached_property
    def signs(self) -> set[str]:
        """For and against its numbers' being those of any table."""
        whole, paragraph = self.whole, self.whole.cast.text_of(self.paragraph)
        beside = {each for each in re.findall(r"[0-9]+\.[0-9]+", paragraph) if each not in self.text and len(each) > 3}
        found = len(beside & whole.printed)
        signs = {
            "own voice": self.is_on_own_work,
            "on others' work": CITED in self.text and not self.is_on_own_work,
            "figure referred to": not self.tables and has("figure", paragraph[:_LONGEST_LOOK_BACK]),
            "in the abstract": self.text in whole.cast.abstract,
            "a trial": has("trial", self.text),
            "a loss": has("loss", self.text),
            "reported by others": has("reported by others", self.text),
            "a setting": re.search(r"[^\W\d][0-9]? ?= ?[0-9]", self.text) is not None,
            "a win": has("beats", self.text) or has("state of the art", self.text) or has("the best", self.text),
            "a mean": AVERAGE in self.said,
            "numbers nearby in tables": found > len(beside) / 2,
            "numbers nearby not in tables": found < len(beside) / 2,
        }
        return holding(signs)

    @cached_property
    def against(self) -> str:
        """What follows words such as "than"."""
        if opening := COMPARED.match(self.text):
            return opening[1]
        ends = (each.end() for each in re.finditer(f"{any_of('against')}|{any_of('beats')}", self.text, re.IGNORECASE))
        return "; ".join(re.split(r"\bby\b|\bour\b|[;:]", self.text[at : at + _LONGEST_OBJECT])[0] for at in ends)

    def beside(self, figure: Figure) -> str:
        """The words between the numbers before and after it. Those of a list share theirs."""
        start = max((each.end for each in self.figures if each.end + _IN_A_LIST < figure.start), default=0)
        stop = min((each.start for each in self.figures if each.start > figure.end + _IN_A_LIST), default=None)
        return self.text[start:stop]

    def place(self, offset: int = 0) -> str:
        return self.whole.draft.place_in_text(self.text, offset)


def finding(code: str, message: str, places: Sequence[str], scores: Sequence[Score], *, is_proven: bool) -> Flag:
    """The places in the text come first. A printed number may be none of the results."""
    found = flag(code, message, [each.result for each in scores if each.result], is_proven=is_proven, at=places[0])
    return replace(found, places=tuple(dict.fromkeys((*places, *(each.place for each in scores)))))
