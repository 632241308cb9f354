"""A sentence as a row of words, in which each method's name is one word and citations and brackets are gone."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

from kg.extract.lineage.words import is_listed, listed
from kg.extract.paper.cast import CITED, names_in, spelt_out, with_plain_citations
from kg.names import method_name
from kg.names.registry import spellings_of, words_of
from kg.names.spelling import CACHE_SIZE
from kg.names.usage import known_role, usage_key, usage_of
from kg.records import Role

NAME = "<name>"
HUB = re.compile(r"https://huggingface\.co/(?!(?:datasets|spaces|papers|blog|docs|collections)/)(?=[\w-]+/)")
"""What stands before a model's id in its address."""
_TOKEN = re.compile(rf"n['’]t\b|\w+(?:[-.]\w+)*|[,;:()&{CITED}]")
_OWNER = re.compile(r"(?<![\w./-])[\w-]{2,40}/$")
_SIZE = re.compile(r"(?:\d+x)?\d+(?:\.\d+)?[BMb]\b")
_VERSION = re.compile(r"[- ]?v?\d+(?:\.\d+)*$", re.IGNORECASE)
_REPOSITORY = re.compile(r"(?:https?://)?github\.com/[\w./#-]*\w")
_LOWER_CASE_ID = re.compile(r"(?<![\w./-])[a-z][a-z\d]{1,30}(?:[-.][a-z\d]{1,20}){1,7}(?![\w/(]|[-.]\w)")
_CITATION = re.compile(r"\)? ?(?:(?:model|network|architecture) )?(?:\[\d|\([A-Z][^()]{0,60}(?:19|20)\d\d)")
_SPELT_OUT = re.compile(r" ?\(([A-Za-z][\w+-]{1,14})\)")
_BEYOND_A_NAME = re.compile(r"(?<=-based) | (?:large|small) language")
_LONGEST_BRACKET = 40
_MENTIONS_SEARCHED = 12
_MENTIONS_OF_A_TOPIC = 3


class Sureness(IntEnum):
    """That a name is a method's."""

    NONE = 0
    CAPITALISED = 1
    COINED = 2
    CITED = 3
    KNOWN = 4


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """In lower case, or `NAME`."""
    name: str = ""
    sureness: Sureness = Sureness.NONE
    is_attribute: bool = False
    """As in "BERT-based"."""


_plain = lru_cache(CACHE_SIZE)(Word)


@cache
def _families() -> re.Pattern[str]:
    families = words_of("model family", "table_words") - {"ours", "proposed", "baseline", "human", "sota"}
    endings = "|".join(spellings_of("model ending", "table_words"))
    starts = "|".join(sorted(families, key=len, reverse=True))
    return re.compile(rf"(?:^|[ /-])(?i:{starts})(?:v?\d|s?\b|[A-Z_])|\w(?:{endings})s?(?![a-z])")


@lru_cache(CACHE_SIZE)
def is_of_a_family(name: str) -> bool:
    return any(map(_families().search, (name, name.replace(" ", "", 1))))


@lru_cache(CACHE_SIZE)
def is_coined(name: str) -> bool:
    """Spelt as no ordinary word is."""
    return any(word[1:] != word[1:].lower() or re.search(r"[^\W\d]-?\d", word) for word in name.split())


def is_used_as_a_method(name: str) -> bool:
    """In the field's tables."""
    usage = usage_of(usage_key(name))
    return usage is not None and usage.share(Role.METHOD) + usage.share(Role.VARIANT) > 0.6


def is_initials(name: str) -> bool:
    """So short that it may stand for anything, even where a table has such a row."""
    return len(name) <= 3 and name.isupper() and not is_of_a_family(name)


def is_shared(name: str) -> bool:
    """Unlike "Baseline" and "Human", it names the same system in every document."""
    meaning = method_name(name)
    return not (meaning.is_local or meaning.is_reference)


@lru_cache(CACHE_SIZE)
def may_be_a_method(name: str) -> bool:
    is_thing = is_listed(name, "too general", "tool") or is_listed(_VERSION.sub("", name), "tool", "too general")
    is_thing = is_thing or all(is_listed(word, "too general") for word in name.split()) or name.endswith(" LLMs")
    is_hardware = usage_key(name.partition(" ")[0]) in words_of("hardware", "table_words")
    is_word = len(usage_key(name)) > 1 and re.search(r"[^\W\d_]{2}|[A-Z]\d", name) and not _SIZE.fullmatch(name)
    return bool(is_word) and not (is_thing or is_hardware)


class Vocabulary:
    """The names that a document's tables, and the field, give to methods."""

    def __init__(self, methods: Collection[str], others: Iterable[str], text: str) -> None:
        self._text = text
        self._stems = stems = {stem for name in methods if (stem := re.split(r" ?[(\[,*†‡]| \+| w/", name)[0])}
        families = (family.spelling for name in methods if (family := method_name(name).family))
        self._methods = {*map(usage_key, stems), *map(usage_key, families)}
        self._others = set(map(usage_key, others)) - self._methods
        self._sureness: dict[str, Sureness] = {}

    def lists(self, name: str) -> bool:
        return usage_key(name) in self._methods

    def opens_a_method(self, name: str) -> bool:
        key = usage_key(name)
        return not known_role(key) and any(each.startswith(key) for each in self._methods)

    def sureness(self, name: str) -> Sureness:
        if name not in self._sureness:
            self._sureness[name] = self._judge(name)
        return self._sureness[name]

    def _judge(self, name: str) -> Sureness:
        key = usage_key(name)
        if not may_be_a_method(name):
            return Sureness.NONE
        if key in self._methods:
            return Sureness.KNOWN
        first = usage_key(re.split(r"[ -]", name)[0])
        is_family = is_of_a_family(name)
        is_on_data = known_role(first) is Role.BENCHMARK and not self.opens_a_method(name)
        if known_role(key) or (not is_family and (key in self._others or is_on_data)):
            return Sureness.NONE
        if re.match(r"\d+(?![\dD])", name):
            return Sureness.NONE
        if name.islower() and not (is_family or re.search(r"[a-z]\d[a-z]|-\d", name)):
            return Sureness.NONE
        if is_family or (is_coined(name) and is_used_as_a_method(name)):
            return Sureness.KNOWN
        if not is_coined(name):
            is_stem = len(name) > 3 and any(stem.startswith(f"{name}-") for stem in self._stems)
            return Sureness.COINED if is_stem else Sureness.CAPITALISED
        return Sureness.CITED if method_name(name).parameters or self._is_cited(name) else Sureness.COINED

    def _is_cited(self, name: str) -> bool:
        """Anywhere in the document, for most papers cite a method only once."""
        at = self._text.find(name)
        for _ in range(_MENTIONS_SEARCHED):
            if at < 0 or (not self._text[at - 1].isalnum() and _CITATION.match(self._text, at + len(name))):
                return at >= 0
            at = self._text.find(name, at + 1)
        return False

    def _in_full(self, name: str) -> str:
        """A README calls its "Wren-V2-Chat" just "V2-Chat"."""
        ends = (
            {stem for stem in self._stems if stem.endswith((f"-{name}", f" {name}"))}
            if re.match(r"[A-Z]\d", name)
            else ()
        )
        return next(iter(ends)) if len(ends) == 1 and not self.lists(name) else name

    def is_topic(self, name: str) -> bool:
        return self._text.count(name) >= _MENTIONS_OF_A_TOPIC

    def words(self, sentence: str) -> list[Word]:
        text = with_plain_citations(HUB.sub("", sentence)).replace("’ve ", " have ").replace("'ve ", " have ")
        text = self._abbreviated(_REPOSITORY.sub("there", text))
        found: list[Word] = []
        at = 0
        for start, end in _spans(text):
            found += map(_plain, ["or"] if text[at:start] == "/" else _TOKEN.findall(text[at:start].lower()))
            found += self._named(text[start:end], is_first=not found, is_cited=CITED in text[end : end + 3])
            at = end
        found += map(_plain, _TOKEN.findall(text[at:].lower()))
        return _without_brackets([word for word in found if word.text != CITED])

    def _abbreviated(self, text: str) -> str:
        """A name that is spelt out before its abbreviation stands once: as the tables have it, or else short."""
        for found in reversed(list(_SPELT_OUT.finditer(text))):
            before = text[: found.start()].rstrip(f" {CITED}")
            if not found[1].islower() and (full := spelt_out(found[1], before)) and before.endswith(full):
                name = full if self.lists(full) and not self.lists(found[1]) else found[1]
                text = f"{before.removesuffix(full)}{name}{text[len(before) : found.start()]}{text[found.end() :]}"
        return text

    def _named(self, text: str, *, is_first: bool, is_cited: bool) -> list[Word]:
        stem, _, suffix = text.rpartition("-")
        if stem and suffix in listed("likeness"):
            return [Word(text.lower())]
        is_attribute = bool(stem) and suffix in listed("attribute")
        name = stem if is_attribute else re.sub(r"['’]s?$", "", text)
        opener, _, rest = name.partition(" ")
        if rest and (opener.endswith(("'s", "’s", "trained")) or opener.lower() in listed("before a name")):
            return self._named(text[len(opener) + 1 :], is_first=False, is_cited=is_cited)
        if is_first and rest and not is_coined(opener) and self._is_opener(opener, name):
            return [Word(opener.lower()), *self._named(text[len(opener) + 1 :], is_first=False, is_cited=is_cited)]
        sureness = self.sureness(name := self._in_full(name))
        if is_cited and sureness is Sureness.COINED:
            sureness = Sureness.CITED
        elif not is_cited and is_initials(name):
            sureness = min(sureness, Sureness.CITED if self._is_cited(name) else Sureness.COINED)
        is_plain = not is_coined(name) and not (self.lists(name) and (is_cited or not is_first))
        last = name.lower().rpartition(" ")[2]
        if not sureness or (
            is_plain and (last in _grammar() or (is_first and " " not in name and _is_inflected(last)))
        ):
            return [Word(each) for each in _TOKEN.findall(text.lower())]
        if is_cited and sureness is Sureness.CAPITALISED and " " in name and not name.endswith(" et al"):
            sureness = Sureness.COINED
        return [Word(NAME, name, sureness, is_attribute)]

    def _is_opener(self, word: str, name: str) -> bool:
        """The first word of a sentence has a capital, whether or not it belongs to the name after it."""
        is_known = usage_of(usage_key(name)) or usage_key(name) in words_of("model family", "table_words")
        return not (self.lists(name) or is_known or is_of_a_family(word) or self.lists(word))


@cache
def _grammar() -> frozenset[str]:
    roles = ("ends a noun", "aside word", "denial", "own", "part", "whole")
    return frozenset(word for role in roles for word in listed(role))


def _is_inflected(word: str) -> bool:
    return word.endswith(("ed", "ing", "ly")) or word == "built"


@cache
def _tail() -> re.Pattern[str]:
    editions = "|".join(listed("edition"))
    return re.compile(rf"(?:/\d{{1,2}}\b|\+{{1,2}}(?!\w)| {_SIZE.pattern}| (?i:{editions})\b(?!-))*")


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Of the names, each with its owner, its size and its edition."""
    done = 0
    spans = [(each.start, each.start + len(each.text)) for each in names_in(text)]
    spans += [each.span() for each in _LOWER_CASE_ID.finditer(text) if _is_checkpoint(each[0])]
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start < done or (text[end : end + 1] == "/" and _is_hub_id(text, start, end)):
            continue
        if (owner := _OWNER.search(text, max(start - 41, done), start)) and _is_hub_id(text, owner.start(), start - 1):
            start = owner.start()
        tail = _tail().match(text, end)
        # In "a BERT base model" the edition is BERT's, and in "the Wren 7B base model" it is none.
        done = tail.end() if tail else end
        if text[start:done].endswith(" base") and re.search(r"\d", text[start:done]):
            done -= len(" base")
        if beyond := _BEYOND_A_NAME.search(text, start, done + len(" language")):
            done = min(beyond.start(), done)
        yield start, done


def _is_checkpoint(word: str) -> bool:
    """As "bert-base-cased" is, and "bert-like" is not."""
    return not listed("edition").isdisjoint(re.split(r"[-.]", word)) and is_of_a_family(word)


def _is_hub_id(text: str, start: int, slash: int) -> bool:
    """As "lab/wren-7b" is, and the pair "Wren/Rook" is not."""
    owner, model = text[start:slash], re.split(r"[^\w.-]", text[slash + 1 : slash + 80])[0].replace("_", "-")
    is_lab = model[:1].islower() or (not is_of_a_family(owner) and (owner[0].islower() or model.count("-") > 1))
    return "-" in model and (is_lab or owner.islower() or (owner.isalpha() and model.startswith(owner)))


def _without_brackets(words: list[Word]) -> list[Word]:
    """A name in brackets tells what the words before it mean. Most other brackets are remarks."""
    kept: list[Word] = []
    at = 0
    while at < len(words):
        texts = [word.text for word in words[at : at + _LONGEST_BRACKET]] if words[at].text == "(" else []
        if ")" not in texts:
            kept.append(words[at])
            at += 1
            continue
        inside = words[at + 1 : at + texts.index(")")]
        at += len(inside) + 2
        named = inside[2:3] if len(inside) > 2 and inside[0].text in listed("that is") else inside
        is_noun = kept and kept[-1].text in listed("whole") | listed("part") | listed("forebear")
        if len(named) == 1 and named[0].name and is_noun:
            kept.append(named[0])
        elif (
            len(inside) > 2
            and kept
            and kept[-1].name
            and inside[0].text in listed("opens a bracket")
            and inside[2].name
        ):
            kept += (*inside, Word(")"))  # "Wren (based on Rook)"
    return kept
