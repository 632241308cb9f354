"""The grammar of a sentence, as far as lineage needs it: the names after a phrase, and whom a clause is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kg.extract.lineage.cues import parts
from kg.extract.lineage.sentences import NAME, Sureness, Word
from kg.extract.lineage.words import is_listed, listed
from kg.records import DerivationKind

OWN = Word("<own>", sureness=Sureness.KNOWN)
"""The document's own method, where the sentence does not name it."""

ARTICLES = ("a", "an", "the")
JOINTS = (",", "and", "or", "&")
STOPS = (",", ";", ":", "(", ")")
OTHER_CLAUSE = frozenset(("that", "which", "who", "where", "than", "while", "whereas", "they", "their", "al", ";"))
LONGEST_NOUN = 7
LONGEST_LIST = 12
LONGEST_DESCRIPTION = 22
TRAINED = (DerivationKind.FINE_TUNED_FROM, DerivationKind.DISTILLED_FROM)


@dataclass(frozen=True, slots=True)
class Statement:
    child: Word
    parent: Word
    kind: DerivationKind
    is_mere_use: bool = False
    """The paper builds on the parent, but its method need not derive from it."""


class Sentence:
    def __init__(self, words: Sequence[Word], *, is_on_own_work: bool, topic: Callable[[], list[Word]]) -> None:
        """`topic` is what "it" means: the subject of the sentence before."""
        self.words, self.texts = words, [word.text for word in words]
        self.is_on_own_work, self._topic = is_on_own_work, topic

    def text(self, at: int) -> str:
        return self.texts[at] if 0 <= at < len(self.texts) else ";"

    def is_aside(self, at: int) -> bool:
        """Whether the sentence tells of a comparison or a tool, before it goes on with another clause."""
        for end in range(at, len(self.texts)):
            is_joint = self.text(end) == "," and self.text(end + 1) in listed("new clause")
            if is_joint and NAME not in self.texts[end : end + 4]:
                return not listed("aside").isdisjoint(self.texts[:end])
        return not listed("aside").isdisjoint(self.texts)

    def is_on_own_model(self) -> bool:
        return self._topic() == [OWN]

    def is_teacher(self, at: int) -> bool:
        return bool(re.match(r"(?:model )?(?:is used )?as (?:\w+ )?teacher", " ".join(self.texts[at + 1 : at + 7])))

    def label(self) -> list[Word]:
        """The name that opens an item such as "X: a small model"."""
        return [self.words[0]] if self.text(1) == ":" and self.words[0].sureness >= Sureness.COINED else []

    def is_denied(self, at: int) -> bool:
        clause = self.texts[max(at - 12, 0) : at]
        start = max((index for index, text in enumerate(clause) if text in STOPS), default=-1)
        return not listed("denial").isdisjoint(clause[start + 1 :]) or self.texts[0] == "if"

    def opens_clause(self, at: int) -> bool:
        return self.text(at - 1) in (";", ":") or (at <= 2 and self.text(at - 1) == "," and not self.words[0].name)

    # The names after a phrase

    def _noun(self, start: int) -> tuple[int | None, int]:
        """The name in the noun that starts here, as in "the weights of a pre-trained Y", and where that noun ends."""
        name, at = None, start
        while at < start + LONGEST_NOUN + 3:
            text = self.text(at)
            is_of = text in ("of", "from") and self.text(at - 1) in listed("of a model")
            if is_of and self.text(at - 1) in ("variant", "version") and self.text(at + 1) == NAME:
                # "the ViT-L variant of Y" is Y, and "the Y-large variant of Y" is Y-large.
                is_own = name is not None and self.words[name].name.lower().startswith(self.words[at + 1].name.lower())
                name = name if is_own else None
            is_of = name is None and (is_of or self._leads_on(at))
            if not is_of and (text in STOPS + JOINTS or text in listed("ends a noun") or text in listed("names")):
                break
            is_near = name is None or at <= name + 2
            if (is_near and text in listed("no model")) or text in listed("software") or text == "et":
                return None, start
            is_open = name is None or self.words[name].sureness < Sureness.CITED
            if text == NAME and is_open and not self.words[at].is_attribute:
                name = at if name is None or self.words[name].sureness < self.words[at].sureness else name
            at += 1
        return name, at

    def _leads_on(self, at: int) -> bool:
        """Whether the name is still to come, as in "the prior work Y", "models such as Y" and "our encoder, Y"."""
        before, text, after = self.text(at - 1), self.text(at), self.text(at + 1)
        if text == ",":
            return (before in parts() or before in ("work", "model")) and after == NAME and self.text(at + 2) in STOPS
        if text in ("such", "like", "prior", "previous", "existing"):
            return NAME in self.texts[at : at + 4]
        return not {f"{before} {text}", f"{text} {after}"}.isdisjoint(("such as", "those of", "that of"))

    def parents(self, at: int) -> list[int]:
        """One name, or those of a list such as "Y for motion, a projector and Z for appearance"."""
        found: list[int] = []
        sure, link = 0, self.text(at - 1)
        name, end = self._noun(at)
        if name is None and self.text(end) in (":", "following") and ":" in self.texts[end : end + LONGEST_NOUN]:
            at = self.texts.index(":", end) + 1  # "three parts: Y, Z and a head"
        for count in range(LONGEST_LIST):
            name, end = self._noun(at)
            is_last = self.text(at - 1) in JOINTS[1:]
            # "W is based on Y, and X on Z"
            is_clause = self.text(at - 2) == "," and count == 1 and self.texts[end : end + 2] == [link, NAME]
            if end == at or is_clause or (count and not self._is_item(at, name, end)):
                break
            found += [] if name is None else [name]
            sure = len(found) if is_last or not count else sure
            if self.text(end) in ("for", "as"):
                end = self._noun(end + 1)[1]
            if self.text(end) not in JOINTS or (is_last and count):
                break
            at = end + 1 + (self.text(end + 1) in JOINTS)
        return found[:sure]

    def _is_item(self, start: int, name: int | None, end: int) -> bool:
        """Whether a list goes on here, and no new clause starts."""
        if name is None:
            return self.text(start) in ARTICLES and self.text(end) in JOINTS
        opens_noun = start == name or self.text(start) in ARTICLES or self.text(start) in listed("part")
        after = self.text(name + 1)
        is_verb = after.endswith("s") and not (after == "as" or after in listed("part") | listed("of a model"))
        is_described = self.text(start - 2) == "," != self.text(start - 4) and self.text(end) == "which"
        return opens_noun and not (is_verb or is_described) and self.text(end) not in listed("be")

    # The subject

    def before_asides(self, at: int) -> int:
        while self.text(at - 1) in listed("aside word"):
            at -= 1
        return at

    def subject_of(self, verb: int) -> list[Word]:
        """Of the verb that stands here."""
        end = self.before_asides(verb)
        last = self.text(end - 1)
        if last in ("we", "i"):
            return [OWN]
        if last == "it" or (last == "this" and self.is_on_own_model()):
            return self._opening(end - 1) or self._topic()
        if last == "and":
            return self._opening(end - 1)
        if last in ("which", "that"):
            return self.described(end - 1, is_relative=True)
        if last == ",":
            # "X, on the other hand, extends"
            comma = next((at for at in range(end - 2, max(end - 16, 0), -1) if self.text(at) == ","), None)
            return self.noun_before(comma) if comma and self.noun_start(comma) == 0 else []
        return self.noun_before(end)

    def noun_start(self, end: int) -> int:
        at = end
        while at > 0 and end - at < LONGEST_NOUN + 2:
            text = self.text(at - 1)
            is_list = text in JOINTS and self.text(at - 2) == NAME and (text != "," or "and" in self.texts[at:end])
            is_list = is_list and self.text(end) not in ("is", "was")
            if not is_list and (text in STOPS or text in JOINTS or text in listed("ends a noun")):
                break
            at -= 1
            if text in (*ARTICLES, "our", "this"):
                break
        return at

    def noun_before(self, end: int) -> list[Word]:
        """The methods that the noun which ends here means."""
        start = self.noun_start(end)
        words, texts, before = self.words[start:end], self.texts[start:end], self.text(start - 1)
        if not texts or not (texts[-1] == NAME or texts[-1] in listed("whole") or texts[-1] in listed("own part")):
            return []
        if not listed("aside").isdisjoint(texts):
            return []
        # In "the results of X use Y" it is not X that does.
        is_governed = before in ("of", "in", "on", "for", "with", "to", "from", "by", "than", "as", "between")
        is_of_a_part = self.text(start - 2) in parts() | listed("all of") or self.text(start - 3) == "language"
        if is_governed and (start, before) != (1, "as") and not (before in ("of", "in") and is_of_a_part):
            return []
        if names := [word for word in words if word.name and not word.is_attribute]:
            is_any = texts[0] in ("a", "an") and listed("names").isdisjoint(texts)
            is_no_method = is_any or (texts[-1] in parts() and texts[0] in ("our", "the"))
            return [] if is_no_method else names
        if not listed("own").isdisjoint(texts):
            is_others = texts[0] == "this" and texts[-1] not in ("paper", *listed("own code"))
            if is_others and self._follows_a_name():
                return self._topic()
            return [OWN] if self.is_on_own_work or not is_others else []
        is_part = texts[0] in ("the", "both") and (
            texts[-1] in parts() or not listed("own code").isdisjoint(texts[-2:])
        )
        if is_part and before in ("and", "while") and "is" in self.texts[: start - 1]:
            first = self.texts.index("is")  # "The encoder is based on Y, and the decoder is based on Z."
            return self.noun_before(first) if not parts().isdisjoint(self.texts[:first]) else []
        if NAME in self.texts[:start] or not (is_part or " ".join(texts) in listed("own whole")):
            return []
        if self._follows_a_name():
            return [] if is_part else self._topic()
        return [OWN] if self.is_on_own_work else []

    def _follows_a_name(self) -> bool:
        return any(word.name for word in self._topic())

    def _opening(self, before: int) -> list[Word]:
        """The subject with which the sentence opens, if no other stands between that and here."""
        found = self.subject(or_authors=True)
        others = [at for at, text in enumerate(self.texts[:before]) if text in ("which", "that", "while", "whereas")]
        return [] if others or not before else found

    def subject(self, *, or_authors: bool = False) -> list[Word]:
        """The method that the sentence opens with, or presents."""
        start = next(
            (at + 1 for at, text in enumerate(self.texts[:5]) if text == "," and NAME not in self.texts[:at]), 0
        )
        if self.text(start) == "we":
            if self.text(start + 1) not in listed("presents"):
                return [OWN] if or_authors else []
            start += 2 + (self.text(start + 2) == "the")
            return [self.words[start]] if self.text(start) == NAME else [OWN]
        if self.text(start) == "it" or self.texts[start : start + 2] in (["the", "model"], ["this", "model"]):
            return self._topic()
        start += self.text(start) == "the"
        if self.text(start) == NAME and self.words[start].sureness >= Sureness.COINED:
            return [self.words[start]]
        return [OWN] if self.text(start) == "our" and self.text(start + 1) in listed("whole") else []

    def described(self, end: int, *, is_relative: bool = False, is_noun: bool = False) -> list[Word]:
        """What a phrase such as "based on" describes: "X is a small model", "X, a model" or "we propose a model"."""
        end = self.before_asides(end)
        start = end - (self.text(end - 1) == ",")
        if self.text(end - 1) == "and" and self.text(0) == NAME and self.text(1) in listed("be") and not is_noun:
            return self._opening(end - 1)  # "X is trained on songs and based on Y"
        if is_relative and self.text(start - 1) in ("model", "architecture") and self.text(start - 2) == NAME:
            start -= 1
        last = self.words[start - 1]
        is_adjective = is_noun and start == end and last.sureness is Sureness.CAPITALISED
        is_adjective |= self.text(start - 2) in ARTICLES and is_listed(last.name, "technique") and not is_relative
        if self.text(start - 1) == NAME and not (self.words[start - 1].is_attribute or is_adjective):
            is_list = start < end and self.text(start - 2) in JOINTS and self.text(end) != "which"
            is_governed = self.text(start - 2) in ("of", "with", "on", "from") and not is_relative
            # "The X version of Y" does not say that X is one.
            return [] if is_list or is_governed or (is_noun and start == end) else [self.words[start - 1]]
        for at in range(start - 1, max(start - LONGEST_DESCRIPTION, -1), -1):
            text = self.texts[at]
            has_article = self.text(at + 1) in ARTICLES
            is_near = has_article or start - at <= 3
            if text in listed("be"):
                return self.subject_of(at) if is_near and self._is_model(at + 1, start) else []
            if text in (",", ":") and self.text(at - 1) == NAME and (has_article or (at == 1 and text == ":")):
                is_list = self.text(at - 2) in JOINTS
                return [self.words[at - 1]] if self._is_model(at + 1, start) and not is_list else []
            if text in listed("presents") and has_article and self.text(self.before_asides(at) - 1) == "we":
                is_named = not listed("names").isdisjoint(self.texts[end : end + LONGEST_NOUN + 2])
                return [OWN] if self._is_model(at + 1, start, needs_noun=True) and not is_named else []
            word = self.words[at]
            is_other = word.sureness >= Sureness.CITED and not is_listed(word.name, "architecture", "technique")
            if is_other or text in (";", "we", "that", "which", "than", "to", "while"):
                break
        return self.noun_before(start) if self.text(self.noun_start(start)) == "our" else []

    def _is_model(self, start: int, end: int, *, needs_noun: bool = False) -> bool:
        texts = self.texts[start:end]
        if not (listed("no model").isdisjoint(texts[:4] + texts[-1:]) and listed("aside").isdisjoint(texts)):
            return False
        return not needs_noun or len(texts) <= 4 or not listed("whole").isdisjoint(texts)

    def named_after(self, parent: int, *, is_plural: bool) -> list[Word]:
        """As in "a version of Y, called X", and "extensions of Y such as W and X"."""
        for at in range(parent + 1, parent + LONGEST_NOUN):
            is_example = is_plural and self.text(at) in listed("examples") and at < parent + 5
            if self.text(at) in listed("names") or (
                is_example and (self.text(at) != "as" or self.text(at - 1) == "such")
            ):
                start = at + 1 + (self.text(at + 1) in (",", "as"))
                return [self.words[each] for each in self.parents(start)] if self.text(start) == NAME else []
            if self.text(at) == NAME:
                break
        return []

    def agent(self, end: int) -> list[Word]:
        """Whom the clause that reaches here is about, if it names no other method on the way."""
        names: list[Word] = []
        at = end
        while at > 0 and self.text(at - 1) not in OTHER_CLAUSE and self.text(at) not in ("we", "our"):
            at -= 1
            word = self.words[at]
            is_kind = word.is_attribute or is_listed(word.name, "architecture", "technique")
            if word.sureness >= Sureness.COINED and not is_kind:
                names.append(word)
        if self.text(at) in ("we", "our"):
            subject = self._between(at).subject(or_authors=True) or [OWN]
            return subject if _are_editions(names, subject[0]) and (self.is_on_own_work or names) else []
        if at:
            return []
        if ":" in self.texts[1:4] and self.texts[self.texts.index(":") - 1] in parts():
            return [OWN] if self.is_on_own_work and not names else []  # "Song decoder: a small model based on Y"
        if subject := self._between(0, end).subject():
            return subject if _are_editions(names, subject[0]) else []
        # "The features are extracted by Y", or "Y is used as the backbone".
        is_passive = not listed("be").isdisjoint(self.texts[: end + LONGEST_LIST])
        is_unnamed = (
            not names
            and listed("others' work").isdisjoint(self.texts[:end])
            and listed("in general").isdisjoint(self.texts[: end + 4])
            and (self.text(0) in ("the", "features", "in", "for") or (end < 3 and NAME in self.texts[: end + 2]))
        )
        return [OWN] if is_passive and is_unnamed and self.is_on_own_work and not self._follows_a_name() else []

    def _between(self, start: int, end: int | None = None) -> "Sentence":
        return Sentence(self.words[start:end], is_on_own_work=self.is_on_own_work, topic=self._topic)

    def comma_after(self, at: int) -> int | None:
        return next((index for index in range(at, at + LONGEST_NOUN) if self.text(index) == ","), None)

    def subject_after(self, parent: int, *, needs_proposal: bool = False) -> list[Word]:
        """As in "Built on Y, X does well". After "Based on Y" the authors may go on to do anything."""
        comma = self.comma_after(parent)
        if comma is None:
            return []
        verb = self.text(comma + 2 + (self.text(comma + 2) in listed("aside word")))
        is_idle = needs_proposal and self.text(comma + 1) == "we" and verb not in listed("presents")
        return [] if is_idle else self._between(comma + 1).subject(or_authors=True)


def _are_editions(names: list[Word], method: Word) -> bool:
    return all(method.name and word.name.startswith(method.name) for word in names)


def may_derive(child: Word, kind: DerivationKind, *, is_plainly_said: bool = False) -> bool:
    least = Sureness.CAPITALISED if kind in TRAINED or is_plainly_said else Sureness.COINED
    has_no_weights = kind in TRAINED and is_listed(child.name, "technique")
    return child.sureness >= least and not (has_no_weights or is_listed(child.name, "architecture"))
