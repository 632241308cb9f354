"""The phrases that state lineage, and a quick test for them that spares most sentences the search for names."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from kg.extract.lineage.sentences import may_be_a_method
from kg.extract.lineage.words import is_listed, listed
from kg.names.spelling import CACHE_SIZE
from kg.names.usage import known_role, usage_key
from kg.records import DerivationKind

_FORMS = (
    "predicate",
    "predicate of a checkpoint",
    "verb",
    "verb with a means",
    "verb with an architecture",
    "verb with an outcome",
    "use",
    "before an object",
    "fronted",
)
_TELLING = (" as our ", "ed to extract", "ed to encode", " teacher", " and its ", "its predecessor", " base model")
_REACH = 9
_BEYOND_A_NOUN = frozenset(("in", "on", "at", "to", "by", "that", "we", "is"))
_SPELT_AS_A_NAME = re.compile(r"[A-Z][\w-]|[a-z]-?\d|[a-z][-.](?:base|large|small)\b")
_NAME_WITHOUT_A_CAPITAL = re.compile(r"^\S+(?::| is | was )|2[a-z]|-(?:\d|base\b|large\b|small\b)")
_BILLIONS = re.compile(r"\d[bB]\b")
_ATTRIBUTE = re.compile(r" an? (?:[\w-]{1,30} ){0,3}[A-Z][\w.-]{0,30}-based")


@dataclass(frozen=True, slots=True)
class Cue:
    words: tuple[str, ...]
    kind: DerivationKind
    form: str


@cache
def _cues() -> dict[str, dict[str, list[Cue]]]:
    """By first and second word, the longest first. Those of one word stand under each second word, and under ""."""
    found = defaultdict(list)
    for form in _FORMS:
        for kind in DerivationKind:
            for words in sorted(tuple(phrase.split()) for phrase in listed(f"{kind}: {form}")):
                found[words[0]].append(Cue(words, kind, form))
    for technique, link in product(sorted(listed("technique")), ("on", "to")):
        words = (*technique.split(), link)
        found[words[0]].append(Cue(words, DerivationKind.FINE_TUNED_FROM, "predicate of a checkpoint"))
    return {
        first: {
            second: sorted((cue for cue in cues if cue.words[1:2] in ((), (second,))), key=lambda cue: -len(cue.words))
            for second in {"", *(word for cue in cues for word in cue.words[1:2])}
        }
        for first, cues in found.items()
    }


def cues_at(words: list[str], at: int) -> list[Cue]:
    if (by_second := _cues().get(words[at])) is None:
        return []
    cues = by_second.get(words[at + 1] if at + 1 < len(words) else "", by_second[""])
    return cues and [cue for cue in cues if tuple(words[at : at + len(cue.words)]) == cue.words]


@cache
def parts() -> frozenset[str]:
    """Such as "encoder"."""
    return listed("own part") & listed("part") - {"architecture"}


@cache
def roles() -> frozenset[str]:
    """What one model may be to another: a part, or its base."""
    return parts() | listed("origin")


@cache
def _words_of_parts() -> frozenset[str]:
    return frozenset(
        next(word for word in part.split() if word not in listed("ends a noun")) for part in listed("part")
    )


@lru_cache(CACHE_SIZE)
def may_be_a_name(word: str) -> bool:
    name = word.strip("()[].:;")
    is_spelt_so = _SPELT_AS_A_NAME.search(name) and not is_listed(name, "part of a document")
    return bool(is_spelt_so) and may_be_a_method(name) and not known_role(usage_key(name))


def _name_after(written: list[str], at: int, *, within_noun: bool = True) -> str:
    for word in written[at : at + _REACH]:
        if may_be_a_name(word) or word == "following":
            return word
        if within_noun and word in _BEYOND_A_NOUN:
            break
    return ""


def _leads_to_a_name(cue: Cue, written: list[str], words: list[str], at: int) -> bool:
    end = at + len(cue.words)
    if cue.form == "verb with an architecture" and not (
        "architecture" in words[max(at - 5, 0) : end + _REACH] or words[at - 1] == "model"
    ):
        return False
    if cue.form == "verb with a means" and "by" not in words[end:] and listed("means").isdisjoint(words[end:]):
        return False
    if cue.form == "before an object" and words[at] in listed("only from") and "from" not in words[end : end + 4]:
        return False
    name = _name_after(written, end, within_noun=cue.form != "before an object")
    if cue.form == "predicate of a checkpoint":
        return any(map(_BILLIONS.search, written[end : end + 4]))
    if cue.form == "verb with an outcome":
        return bool(name) and any(map(" ".join(words[end:]).__contains__, listed("outcome")))
    if cue.form != "use":
        return bool(name) or (end == len(words) and "we" in words)
    if not listed("aside").isdisjoint(words[: end + _REACH]):
        return False
    is_plain = cue.words[0] in listed("plain use") and "we" in words[max(at - 3, 0) : at]
    return bool(name) and (is_plain or not _words_of_parts().isdisjoint(words))


def _may_name_a_part(written: list[str], words: list[str], at: int) -> bool:
    """Whether a name stands near this word for a part, with a word that could tie the two to a method."""
    if words[at] in roles() and "as" in words[max(at - 4, 0) : at]:
        return any(map(may_be_a_name, written[max(at - 2 * _REACH, 0) : at]))
    is_tied = not (
        listed("assembles").isdisjoint(words[:at]) and {"with", "in", "of"}.isdisjoint(words[at - 4 : at + 2])
    )
    is_tied = (
        is_tied
        or words[at + 1 : at + 2] == ["is"]
        or (at < 4 and (written[0].endswith(":") or not listed("be").isdisjoint(words[: at + _REACH])))
    )
    return is_tied and any(
        map(may_be_a_name, written[max(at - 2, 0 if written[0].endswith(":") else 1) : at + (_REACH if at < 4 else 6)])
    )


def may_state_lineage(sentence: str) -> bool:
    if sentence[1:].islower() and not _NAME_WITHOUT_A_CAPITAL.search(sentence):
        return False
    if "-based" in sentence and (" such as " in sentence or _ATTRIBUTE.search(sentence)):
        return True
    if any(map(sentence.__contains__, _TELLING)):
        return True
    plain = sentence.rstrip(".").replace(",", "").replace("(", "")
    words, written = plain.lower().split(), plain.split()
    if not (listed("tuning").isdisjoint(words) and listed("offspring").isdisjoint(words)):
        return True
    firsts, of_parts = _cues(), _telling_parts()
    for at, word in enumerate(words):
        if word in firsts:
            for cue in cues_at(words, at):
                if _leads_to_a_name(cue, written, words, at):
                    return True
        if word in of_parts and listed("aside").isdisjoint(words[:at]) and _may_name_a_part(written, words, at):
            return True
    return False


@cache
def _telling_parts() -> frozenset[str]:
    return roles() | listed("of a part")
