"""A document's cast: the names that its prose uses, where it uses them, and among which words."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from kg.extract.paper.page_title import page_title
from kg.extract.paper.prose import is_heading
from kg.extract.weights import Features, graded
from kg.names import benchmark_name, metric_name
from kg.names.registry import words_of
from kg.names.spelling import CACHE_SIZE
from kg.names.usage import known_role, starts_a_name, usage_key, usage_of
from kg.read.table import Reading, Table
from kg.records import Role

_LONGEST_PROSE = 300_000
_LONGEST_NAME = 5
_MENTIONS_WEIGHED = 30
_OPENING = 1500
_MOST_PARTS = 12
_SHORTEST_WORD_IN_CAPITALS = 6
"""A shorter one, such as "MAPS", is a name and no plural."""
_RUN_IN = re.compile(r"(?:[\w&-]+ ){0,3}[\w-]+[.:] ")
_WORD = re.compile(r"\w(?:[\w+@²'’&]|[-–.](?=\w)|/(?=[0-9]))*")
_CITATION = re.compile(
    r"\[[0-9][0-9, –-]{0,40}\]|[(\[](?:[^\W\d][^()\[\]]{0,120}?[ ,])?(?:19|20)[0-9]{2}[a-z]?(?:[;,][^()]{0,200})?[)\]]"
)
CITED = "¶"
_DATA = ("dataset", "benchmark", "test", "validation")
_VERSION = re.compile(r"[vV]?[0-9](?:\.[0-9])?|(?:19|20)[0-9]{2}|[01][0-9]")
_NEIGHBOUR = re.compile(r"[^\W\d_]+|[0-9]+|[^\w\s]")
SENTENCE_END = re.compile(r" (?<=[.!?] )(?=[A-Z])(?<!\bTab\. )(?<!\bFig\. )(?<!\bal\. )(?<!\bvs\. )(?<!\.[ge]\. )|\n\n")
_REFERENCE = re.compile(
    r"\b(?:[Tt]ables?|[Tt]abs?\.?|TABLES?) ?((?:(?:[A-Z]\.?)?[0-9]{1,3}|[IVX]{1,5}\b)(?:(?:,| and| &) [0-9]{1,2}\b)*)"
)
_INITIAL = re.compile(r"\b(?=([A-Z]))(\w[\w-]+) \((\1)[↑↓]?\)")
_DEFINED = re.compile(
    r"\b([A-Z][\w@-]{0,7})[”’\"']? ?(?::|=|denotes|stands for|means|refers to|for) (?:the )?(?=([^\n]{2,50}))"
)
_ABBREVIATION = re.compile(r"\( ?([^\W\d_][\w+-]{1,14})(?: ¶)? ?[),;]")


@dataclass(eq=False)
class Mention:
    text: str
    start: int
    role: Role | None
    """What the registries or the field take it for."""
    passage: str

    @cached_property
    def before(self) -> tuple[str, ...]:
        """The words before it in lower case, the nearest first, less articles."""
        words = _NEIGHBOUR.findall(self.passage[max(self.start - 32, 0) : self.start].rpartition("\n")[2].lower())
        return *(word for word in reversed(words) if word not in ("the", "a", "an")), "^", "^"

    @cached_property
    def after(self) -> tuple[str, ...]:
        end = self.start + len(self.text)
        return *_NEIGHBOUR.findall(self.passage[end : end + 24].partition("\n")[0].lower()), "$", "$"


class _Word(NamedTuple):
    key: str
    is_name: bool
    """Spelt with a capital or a digit, and no word that merely opens a sentence."""
    may_start_known: bool
    is_plural_metric: bool
    is_version: bool
    is_method: bool


def singular(word: str) -> str:
    return re.sub("ies$", "y", word).removesuffix("s")


def _has_direction(metric: str) -> bool:
    """Unlike "frame", whose plural counts things."""
    named = metric_name(metric)
    return bool(named.facts or named.likely_direction)


@lru_cache(CACHE_SIZE)
def _word(text: str) -> _Word:
    key = usage_key(text)
    is_opener = key in words_of("opens a sentence", "table_words")
    is_plain = text.islower() and text.replace("-", "").isalpha()
    single = key if text.isupper() and len(key) < _SHORTEST_WORD_IN_CAPITALS else singular(key)
    return _Word(
        key,
        not is_plain and not is_opener and any(map(str.isalpha, text)),
        (not is_opener or text.isupper()) and starts_a_name(key),
        len(key) > 3 and single != key and known_role(single, is_plain) is Role.METRIC and _has_direction(single),
        _VERSION.fullmatch(text) is not None,
        (usage := usage_of(key)) is not None
        and len(key) > 3
        and usage.share(Role.METHOD) + usage.share(Role.VARIANT) > 0.7,
    )


class _Words:
    def __init__(self, text: str) -> None:
        self._text, self.found = text, list(_WORD.finditer(text))
        self.words = [_word(each[0]) for each in self.found]

    def _gap(self, at: int) -> str:
        """What stands before a word."""
        return self._text[self.found[at - 1].end() : self.found[at].start()] if at < len(self.found) else "."

    def _is_data(self, at: int) -> bool:
        """Though a metric has its letters, as "SPIDEr" has those of "Spider"."""
        text = self.found[at][0]
        is_called_data = text.isupper() and self._gap(at + 1) == " " and self.words[at + 1].key == "dataset"
        return is_called_data or (self.words[at].is_name and benchmark_name(text).name.preferred == text)

    def known_at(self, at: int) -> tuple[int, Role | None]:
        """The end of the longest known name that starts here."""
        key, end, role = "", at, None
        for last in range(at, at + _LONGEST_NAME if self.words[at].may_start_known else at):
            key += self.words[last].key
            own = known_role(key, self.found[last][0].islower() and last == at)
            if last > at and not own and key.endswith("s") and known_role(key[:-1]) is Role.METRIC:
                own = Role.METRIC
            text = self.found[at][0]
            is_coined = (
                own and last == at and "-" in text and (benchmark_name(text).name.preferred or "").lower() == text
            )
            # "C is" and "A P" only happen to spell a name.
            own = None if key.isdigit() or (last > at and key.isalpha() and len(key) < 4) else own
            own = Role.BENCHMARK if own is Role.METRIC and last == at and self._is_data(at) else own
            if own is Role.METRIC or (own and (is_coined or any(word.is_name for word in self.words[at : last + 1]))):
                end, role = last + 1, own
            if not starts_a_name(key) or self._gap(last + 1) not in (" ", "/", " @ ", " & ", "! "):
                break
        return (at + 1, Role.METRIC) if not role and self.words[at].is_plural_metric else (end, role)

    def goes_on(self, at: int, role: Role | None) -> bool:
        """A version goes on with any name. Another name does unless it is known by itself."""
        if self._gap(at) != " ":
            return False
        word = self.words[at]
        is_next = (
            not word.is_name or self.known_at(at)[1] or (role and (self.found[at][0][1:].islower() or word.is_method))
        )
        is_size = role and word.key.isdigit() and self._gap(at + 1) == " " and self.words[at + 1].key in _DATA
        is_edition = not role and word.key in ("small", "large")
        return word.is_version or bool(is_size) or is_edition or not is_next


def names_in(text: str) -> Iterator[Mention]:
    """From left to right: the benchmarks and metrics that are known, and each run of words spelt like a name."""
    words, end = _Words(text), 0
    for at, word in enumerate(words.words):
        if at >= end and (word.is_name or word.may_start_known or word.is_plural_metric):
            end, role = words.known_at(at)
            if role is not Role.METRIC and (role or word.is_name):
                end = max(end, at + 1)
                while end < at + _LONGEST_NAME and words.goes_on(end, role):
                    end += 1
            if end > at:
                start, stop = words.found[at].start(), words.found[end - 1].end()
                yield Mention(text[start:stop], start, role, text)


def with_plain_citations(text: str) -> str:
    return _CITATION.sub(CITED, text)


class Cast:
    def __init__(self, reading: Reading) -> None:
        self.is_paper = reading.paper is not None or reading.format in ("latex", "pdf")
        title = reading.title or (reading.paper.title if reading.paper else None) or ""
        self.title = title if self.is_paper else page_title(reading)
        paragraphs = with_plain_citations((reading.typeset or reading.text)[:_LONGEST_PROSE]).split("\n\n")
        self.prose = "\n\n".join(paragraphs)
        abstract = reading.paper.abstract if reading.paper else None
        self.abstract = with_plain_citations(abstract or "")[: 2 * _OPENING] or self.prose[:_OPENING]
        self._paragraphs = [0, *accumulate(len(each) + 2 for each in paragraphs)]
        self._sections = [0, *(at for at, each in zip(self._paragraphs, paragraphs, strict=False) if is_heading(each))]
        self.captions = "\n".join(
            with_plain_citations(table.caption or "")[:_OPENING] for table in reading.tables[:100]
        )
        self.tables = reading.tables
        self._company: dict[str, Features] = {}

    @cached_property
    def _sentences(self) -> list[int]:
        return [0, *(found.end() for found in SENTENCE_END.finditer(self.prose))]

    def _around(self, starts: list[int], at: int) -> range:
        index = bisect_right(starts, at)
        return range(starts[index - 1], starts[index] if index < len(starts) else len(self.prose))

    def sentence(self, at: int) -> range:
        return self._around(self._sentences, at)

    def paragraph(self, at: int) -> range:
        return self._around(self._paragraphs, at)

    def section(self, at: int) -> range:
        return self._around(self._sections, at)

    def parts_headed(self, heading: re.Pattern[str]) -> list[range]:
        """The sections under such a heading, and the paragraphs that have it run in."""
        found = []
        for start, end in pairwise(self._paragraphs):
            text = self.prose[start : min(end - 2, start + 100)]
            if is_heading(text):
                found += [self.section(start)] if heading.search(text) else []
            elif (run_in := _RUN_IN.match(text)) and heading.search(run_in[0]):
                found.append(range(start, end))
        return found[:_MOST_PARTS]

    def text_of(self, span: range) -> str:
        return self.prose[span.start : span.stop]

    def place_of(self, table: Table) -> int:
        return max(self._paragraphs[min(table.paragraph, len(self._paragraphs) - 1)] - 1, 0)

    @cached_property
    def _references(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for found in _REFERENCE.finditer(self.prose):
            for number in re.split(r", | and | & ", found[1]):
                places[number].append(found.start())
        return places

    def references_to(self, table: Table, most: int | None = 6) -> list[int]:
        """Where the prose speaks of it."""
        found = _REFERENCE.match(table.caption or "")
        return self._references.get(table.number or (found[1] if found else ""), [])[:most]

    @cached_property
    def mentions(self) -> list[Mention]:
        """In their order."""
        return list(names_in(self.prose))

    @cached_property
    def _starts(self) -> list[int]:
        return [each.start for each in self.mentions]

    def mentions_in(self, span: range) -> list[Mention]:
        return self.mentions[bisect_right(self._starts, span.start - 1) : bisect_right(self._starts, span.stop - 1)]

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        """What each stands for, where the text says so as in "mean miss rate (MMR)"."""
        text = f"{self.title}\n{self.abstract}\n{self.prose}\n{self.captions}"
        found: dict[str, str] = {}
        for each in _ABBREVIATION.finditer(text):
            if not each[1].islower() and (full := spelt_out(each[1], text[max(each.start() - 120, 0) : each.start()])):
                found.setdefault(each[1], full)
        for each in _INITIAL.finditer(self.captions):
            if full := next((form for form in (each[2], singular(each[2])) if known_role(usage_key(form))), None):
                found.setdefault(each[1], full)
        for each in _DEFINED.finditer(self.captions):
            named = next(names_in(each[2]), None)
            if named and named.role and named.start == 0 and named.text[0].lower() == each[1][0].lower():
                found.setdefault(each[1], named.text)
        return found

    @cached_property
    def by_initials(self) -> dict[str, set[str]]:
        """The known benchmarks of several words in the prose."""
        found = defaultdict(set)
        for text in {usage_key(each.text): each.text for each in self.mentions if each.role is Role.BENCHMARK}.values():
            if len(initials := re.findall(r"(?<![A-Za-z])[A-Za-z]|(?<=[a-z])[A-Z]", text)) > 1:
                found["".join(initials).upper()].add(text)
        return dict(found)

    @cached_property
    def stems_of_cut_offs(self) -> set[str]:
        """Such as "pass" of "pass@1"."""
        return {stem.lower() for stem in re.findall(r"\b([A-Za-z]{3,12})@", f"{self.captions}\n{self.prose}")}

    @cached_property
    def numbers(self) -> dict[str, list[int]]:
        """Where the prose has each number with decimals."""
        found = defaultdict(list)
        for each in re.finditer(r"[0-9]+\.[0-9]+", self.prose):
            found[each[0]].append(each.start())
        return dict(found)

    def uses_of(self, name: str) -> list[Mention]:
        """Where the prose or a caption has just this spelling."""
        found: list[Mention] = []
        for text in (self.captions, self.prose) if len(name) > 1 else ():
            at, tries = text.find(name), 0
            while at >= 0 and len(found) < _MENTIONS_WEIGHED and tries < 10 * _MENTIONS_WEIGHED:
                end, tries = at + len(name), tries + 1
                if not (text[at - 1 : at].isalnum() or text[end : end + 1].isalnum()):
                    found.append(Mention(name, at, None, text))
                at = text.find(name, end)
        return found

    def only_opens_sentences(self, name: str) -> bool:
        """So that its capital is no sign of a name."""
        return all(each.before[0] in "^.:" for each in self.uses_of(name))

    def company(self, name: str) -> Features:
        if name not in self._company:
            self._company[name] = company_of(self.uses_of(name))
        return self._company[name]


def company_of(mentions: list[Mention]) -> Features:
    """The words that stand beside a name, as "on" and "dataset" do beside a benchmark."""
    counts: Counter[str] = Counter()
    for each in mentions[:_MENTIONS_WEIGHED]:
        after = [word for word in each.after if word not in (CITED, ")")] or ["$"]
        counts.update((f"after {each.before[0]}", f"after {each.before[1]} {each.before[0]}", f"before {after[0]}"))
        counts["before a citation"] += each.after[0] == CITED
    weighed = min(len(mentions), _MENTIONS_WEIGHED)
    shares = {name: (count / weighed) ** 0.5 for name, count in counts.items()}
    return shares | graded("mentions", len(mentions), 1, 2, 4, 10, 25)


def spelt_out(short: str, before: str) -> str | None:
    """The shortest run of last words that starts with its first letter and holds the others in order."""
    words = re.split(r"[.,;:()\n]", before.rstrip(f" {CITED}"))[-1].split()
    letters = [letter for letter in short.lower() if letter.isalpha()]
    for count in range(2, min(len(words), len(letters) + 3) + 1):
        full = " ".join(words[-count:])
        rest = iter(full.lower())
        if full[0].lower() == letters[0] and all(letter in rest for letter in letters):
            return full
    return None
