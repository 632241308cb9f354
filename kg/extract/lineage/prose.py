"""The lineage that a document's sentences state."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import takewhile

from kg.extract.lineage.clauses import OWN, Sentence, Statement
from kg.extract.lineage.cues import may_be_a_name, may_state_lineage
from kg.extract.lineage.labels import descriptions
from kg.extract.lineage.namesakes import is_well_known
from kg.extract.lineage.sentences import Sureness, Vocabulary, Word, is_of_a_family, is_shared, is_used_as_a_method
from kg.extract.lineage.statements import statements
from kg.extract.lineage.words import listed
from kg.extract.paper.cast import SENTENCE_END
from kg.extract.paper.prose import full_text
from kg.names.spelling import CACHE_SIZE
from kg.names.usage import usage_key
from kg.read.table import Reading
from kg.records import Basis, DerivationKind, DerivationRecord, MethodRecord, PaperRecord, Paragraph

_LONGEST_SENTENCE = 700
_REACH = 2
_OPENING = 60
_LONGEST_LIST = 12
_ITEM = re.compile(r"[^\W\d][\w.+-]{0,30}(?: [\w.+-]{1,20}){0,2}")
_AUTHORS = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work))\b")
_DATA = re.compile(r" (?:dataset|corpus)")
_CITATION = re.compile(r" \[1\]")


def _is_under(paragraph: Paragraph, role: str) -> bool:
    return _is_heading_of(paragraph.locator.partition("(")[2], role)


@lru_cache(CACHE_SIZE)
def _is_heading_of(heading: str, role: str) -> bool:
    return not listed(role).isdisjoint(heading.lower().replace("(", " ").rstrip(")").split())


def _is_about(paragraph: Paragraph, title: str | None) -> bool:
    """Whether it stands under the title, or under a heading such as "Model details" that names no other model."""
    heading = paragraph.locator.partition("(")[2].removesuffix(")")
    return heading == title or listed("own heading").issuperset(heading.lower().split())


def paragraphs_of(reading: Reading) -> Iterator[Paragraph]:
    """A list of bare names goes on with the sentence that announces it. Tables add their descriptions."""
    found = full_text(replace(reading, text=reading.typeset or reading.text, tables=()))
    for at, paragraph in enumerate(found):
        following = (each.text for each in found[at + 1 : at + _LONGEST_LIST]) if paragraph.text.endswith(":") else ()
        items = list(takewhile(_ITEM.fullmatch, following))
        if reading.paper is None and len(items) > 1:
            yield replace(paragraph, text=f"{paragraph.text} {', '.join(items[:-1])} and {items[-1]}")
        elif reading.paper is None or not _is_under(paragraph, "no prose"):
            yield paragraph
    for table in reading.tables:
        yield from descriptions(table)


def stated_in(
    reading: Reading, paragraphs: Iterable[Paragraph], vocabulary: Vocabulary, own: str | None
) -> Iterator[tuple[Statement, Paragraph]]:
    """Each with its sentence and that sentence's place."""
    data = cache(partial(_data_sets, reading.text))
    for paragraph in paragraphs:
        texts = SENTENCE_END.split(paragraph.text)
        for at, text in enumerate(texts):
            if len(text) > _LONGEST_SENTENCE or not may_state_lineage(text):
                continue
            is_opening = at <= _REACH and own and not reading.paper and _is_about(paragraph, reading.title)
            topic = partial(_topic, texts[max(at - _REACH, 0) : at], vocabulary, own, [OWN] if is_opening else [])
            is_on_own_work = not _is_under(paragraph, "others' work")
            for statement in statements(Sentence(vocabulary.words(text), is_on_own_work=is_on_own_work, topic=topic)):
                is_own = statement.child is OWN and not statement.is_mere_use
                if is_own and any(map(text.lower().__contains__, listed("side work"))):
                    continue
                if statement.is_mere_use and not vocabulary.is_topic(statement.parent.name):
                    continue
                names = [word.name for word in (statement.child, statement.parent) if word.name]
                if all(is_shared(name) and (is_of_a_family(name) or name not in data()) for name in names):
                    # LaTeX is read without its bibliography, so that every citation is "[1]".
                    yield statement, Paragraph(_CITATION.sub("", text) if reading.typeset else text, paragraph.locator)


def in_abstract(paper: PaperRecord, vocabulary: Vocabulary, own: str | None) -> Iterator[DerivationRecord]:
    """A paper builds on a method that its title names, or its abstract where it tells what the authors did."""
    told = [(text, "abstract") for text in SENTENCE_END.split(paper.abstract or "") if _AUTHORS.search(text)]
    for text, place in ((paper.title or "", "title"), *told):
        if not all(listed(role).isdisjoint(text.lower().split()) for role in ("aside", "denial", "claim")):
            continue
        if not any(may_be_a_name(word) for word in text.split() if not (own and own in word)):
            continue
        words = vocabulary.words(text)
        for at, word in enumerate(words):
            if word.sureness < Sureness.KNOWN or (own and usage_key(own) in usage_key(word.name)):
                continue
            is_new = any(each.text in listed("presents") | listed("names") for each in words[max(at - 2, 0) : at])
            is_new = is_new or (at == 0 and ":" in text)
            is_others = is_well_known(word.name) or (own and place == "abstract" and is_used_as_a_method(word.name))
            if is_others and not is_new and vocabulary.is_topic(word.name) and is_shared(word.name):
                parent = MethodRecord(word.name)
                yield DerivationRecord(paper, parent, DerivationKind.EXTENDS, text, place, Basis.INFERRED)


def _data_sets(text: str) -> set[str]:
    """The words that the text calls so."""
    return {text[max(each.start() - 40, 0) : each.start()].rpartition(" ")[2] for each in _DATA.finditer(text)}


def _topic(earlier: list[str], vocabulary: Vocabulary, own: str | None, found: list[Word]) -> list[Word]:
    """The subject of the sentence before, or what that one in turn means by "it"."""
    for text in earlier:
        found = Sentence(vocabulary.words(text[:_OPENING]), is_on_own_work=False, topic=found.copy).subject()
    return [OWN if own and usage_key(word.name) == usage_key(own) else word for word in found]
