"""The lineage that the words around a name state: "Y as the backbone", "a frozen Y encoder", "a Y-based model"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile

from kg.extract.lineage.clauses import (
    ARTICLES,
    JOINTS,
    LONGEST_DESCRIPTION,
    LONGEST_LIST,
    OTHER_CLAUSE,
    OWN,
    STOPS,
    Sentence,
    Statement,
    may_derive,
)
from kg.extract.lineage.cues import parts, roles
from kg.extract.lineage.sentences import NAME, Sureness, Word, is_of_a_family
from kg.extract.lineage.words import listed
from kg.records import DerivationKind


def said_around(sentence: Sentence, at: int) -> Iterator[Statement]:
    word = sentence.words[at]
    if word.sureness < Sureness.COINED or sentence.is_denied(at) or sentence.text(at + 1) in listed("no model"):
        return
    role = _role(sentence, at)
    if word.sureness < Sureness.CITED and not role:
        return
    start = sentence.noun_start(at)
    before = sentence.text(start - 1)
    children: list[Word] = []
    kind = DerivationKind.HAS_COMPONENT
    if word.is_attribute:
        if sentence.text(start) in ARTICLES and (
            before in listed("be") or before == "," or before in listed("presents")
        ):
            children = sentence.described(at)
        children = children or sentence.named_after(at, is_plural=sentence.text(at + 1) in listed("whole"))
        kind = DerivationKind.EXTENDS
    elif heirs := _heirs(sentence, at):
        kind, children = DerivationKind.EXTENDS, heirs
    elif sentence.is_aside(at):
        return
    elif relatives := _relatives(sentence, at):
        kind, children = DerivationKind.EXTENDS, relatives
    elif _is_tuned(sentence, at) and (before in listed("be") or before == ":" or (before == "," and start == 2)):
        kind = DerivationKind.FINE_TUNED_FROM  # "X is a Y model fine-tuned on songs", or "X, a fine-tuned Y".
        children = sentence.label() if before == ":" else sentence.subject_of(start - 1)
    elif sentence.is_teacher(at):
        kind, children = DerivationKind.DISTILLED_FROM, sentence.subject(or_authors=sentence.is_on_own_work)
    elif role:
        kind = DerivationKind.EXTENDS if sentence.text(role) in listed("origin") else kind
        children = _served(sentence, at, start, role)
    else:
        children = _holders(sentence, at, start) or (_assembler(sentence, at) if _is_a_part(sentence, at) else [])
    yield from (Statement(child, word, kind) for child in children if may_derive(child, kind))


def _relatives(sentence: Sentence, at: int) -> list[Word]:
    """X, in "Y and its variants, such as X"."""
    if sentence.texts[at + 1 : at + 3] == ["and", "its"] and sentence.text(at + 3) in listed("descendant"):
        start = at + 4 + (sentence.text(at + 4) == ",")
        named = [sentence.words[each] for each in sentence.parents(start)] if sentence.text(start) == NAME else []
        return named or sentence.named_after(at + 2, is_plural=True)
    return []


def _heirs(sentence: Sentence, at: int) -> list[Word]:
    """X, in "unlike its predecessor Y, X sings" and "X beats its base model, Y"."""
    end = at - (sentence.text(at - 1) == ",")
    start = end - 2 - (sentence.text(end - 1) != "predecessor")
    owner = sentence.text(start) if " ".join(sentence.texts[start + 1 : end]) in listed("forebear") else ""
    if owner == "its":
        return sentence.agent(start) or (sentence.subject_after(at) if start < 4 else [])
    return [OWN] if owner == "our" else []


def _role(sentence: Sentence, at: int) -> int:
    """The place of "backbone" in "Y, pre-trained on Z, as our song backbone" or "Y is the backbone of X", or 0."""
    after = " ".join(sentence.texts[at + 1 : at + LONGEST_DESCRIPTION])
    found = _role_pattern().match(after)
    return at + 1 + after.count(" ", 0, found.start("role")) if found else 0


def _served(sentence: Sentence, at: int, start: int, role: int) -> list[Word]:
    """The methods in which the name here has that role. Its noun opens at `start`."""
    end = role + 1 + (sentence.text(role + 1) in listed("whole"))
    if sentence.text(end) in ("of", "for", "in"):
        owner = end + 1 + (sentence.text(end + 1) in ("the", "our"))
        if sentence.text(owner) == NAME and sentence.words[owner].sureness >= Sureness.CITED:
            return [sentence.words[owner]]
    if {"as", "to"}.isdisjoint(sentence.texts[at:role]):
        return [OWN] if "our" in sentence.texts[at:role] else []
    if "our" in sentence.texts[at:role]:
        return [OWN]
    if sentence.text(start - 1) == "with" and sentence.text(start - 2) == NAME:
        return [sentence.words[start - 2]]
    if sentence.text(start - 1) in ("with", "using", "taking") and sentence.opens_clause(start - 1):
        return sentence.subject_after(role)
    return sentence.agent(start) or _assembler(sentence, at)


def _holders(sentence: Sentence, at: int, start: int) -> list[Word]:
    """The methods that the name here is a part of, where the part is named first or right after it."""
    before, after = sentence.text(start - 1), sentence.texts[at + 1 : at + 4]
    if before in listed("be") and is_of_a_family(sentence.words[at].name):
        # "Our backbone is Y", or "The base model that we use is Y".
        is_part = sentence.text(sentence.text(0) in ("the", "our")) in roles()
        if is_part and start < LONGEST_LIST and {",", "is"}.isdisjoint(sentence.texts[: start - 1]):
            owners = [word for word in sentence.words[:start] if word.sureness >= Sureness.COINED]
            return owners if len(owners) == 1 else sentence.agent(start) or [OWN] * sentence.is_on_own_model()
        if sentence.text(start - 2) not in parts() and sentence.texts[start - 3 : start - 1] != ["language", "model"]:
            return []
        # "The encoder is Z and the decoder is Y."
        is_second = sentence.text(sentence.noun_start(start - 1) - 1) == "and" and "is" in sentence.texts[: start - 1]
        return sentence.noun_before(sentence.texts.index("is") if is_second else start - 1)
    if before == "with" and not parts().isdisjoint(after):
        # "X with a Y backbone", "the X network with a Y backbone", or "we train a singer with a Y backbone"
        owner = start - 2 - (sentence.text(start - 2) in ("network", "model", "architecture"))
        if sentence.text(verb := owner - 1 - (sentence.text(owner - 1) in ARTICLES)) in listed("adds to"):
            return sentence.subject_of(verb)  # "X equips Z with a Y encoder"
        return [sentence.words[owner]] if sentence.text(owner) == NAME else sentence.agent(start)
    if len(after) > 2 and after[0] in parts() and after[1] in ("in", "of") and after[2] == NAME:
        return [sentence.words[at + 3]]  # "the Y encoder in X"
    return []


def _is_a_part(sentence: Sentence, at: int) -> bool:
    """As in "a Y encoder", "a frozen Y", "an encoder (Y)" or "a decoder based on Y"."""
    before, after = sentence.texts[max(at - 4, 0) : at], sentence.texts[at + 1 : at + 4]
    while before and before[-1] in listed("ties to a part"):
        before.pop()
    noun = list(takewhile(lambda text: text not in STOPS + JOINTS and text not in listed("ends a noun"), after))
    near = {*before[-1:], *noun, " ".join(before[-2:]), " ".join(noun[-2:])}
    is_said = not (parts().isdisjoint(near) and listed("of a part").isdisjoint(near))
    is_said = is_said and not (sentence.text(at - 1) == "," and sentence.text(0) in ("while", "whereas", "although"))
    return is_said and sentence.words[at].sureness is Sureness.KNOWN and listed("no model").isdisjoint(noun)


def _assembler(sentence: Sentence, part: int) -> list[Word]:
    """The subject of the verb that puts the parts together, as in "X joins a Y encoder to a frozen Z"."""
    for at in range(part - 1, 0, -1):
        if sentence.text(at) in listed("assembles") and not sentence.is_denied(at):
            subject = sentence.subject_of(at - (sentence.text(at - 1) in listed("be")))
            if subject:
                return subject if sentence.is_on_own_work or subject != [OWN] else []
        if sentence.text(at) in OTHER_CLAUSE or sentence.text(at) in listed("other clause"):
            break
    return []


def _is_tuned(sentence: Sentence, at: int) -> bool:
    after = [text for text in sentence.texts[at + 1 : at + 6] if text not in ("model", "that", "is", "was", "further")]
    if sentence.text(at - 1) in listed("tuning") and sentence.text(at - 2) in ("a", "an"):
        return True
    is_tuned = len(after) > 1 and after[0] in listed("tuning") and after[1] in ("on", "for", "with", "to", "using")
    return is_tuned or sentence.text(at + 1) in listed("offspring")


@cache
def _role_pattern() -> re.Pattern[str]:
    """What follows a name, up to the word for its role."""
    noun = r"(?:(?!(?:and|or|with|as|to|in|on|of|for|by|is|are|knowledge) )[\w-]+ ){0,2}"
    trained = r"(?:(?:, )?(?:pre-?)?trained on (?:[^ ,]+ ){1,4}?(?:, )?)?"
    verb = r"(?:(?:, which )?(?:(?:is|are|was|were) (?:\w+ly )?(?:\w+ed|chosen|taken)|serves?) )?"
    link = r"(?:as (?:the |our |an? |its )?|(?:, which )?is (?:the|our) |: (?:the |our )?)"
    any_role = "|".join(sorted(roles()))
    own = rf"as our {noun}(?=(?:model|module|network|architecture|detector)\b)"
    role = rf"{link}{noun}(?=(?:{any_role})\b)|{own}|(?<=ed )to (?=extract|encode)"
    return re.compile(rf"(?:(?:, {NAME} )*(?:and|or) {NAME} )?{noun}{trained}{verb}(?:{role})(?P<role>)")
