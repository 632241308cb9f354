"""What one sentence says of lineage: a phrase such as "builds on", with its subject and the names after it."""

from collections.abc import Iterator

from kg.extract.lineage.clauses import JOINTS, LONGEST_NOUN, OWN, STOPS, TRAINED, Sentence, Statement, may_derive
from kg.extract.lineage.cues import Cue, cues_at, parts
from kg.extract.lineage.roles import said_around
from kg.extract.lineage.sentences import NAME, Sureness, Word, is_initials, is_of_a_family
from kg.extract.lineage.words import is_listed, listed
from kg.names import method_name, states_size
from kg.records import DerivationKind

_AFTER_A_MODEL = ("model", "base", "with", "using", "and", "for", "on")


def statements(sentence: Sentence) -> Iterator[Statement]:
    done = 0
    texts = [word.name.lower() if word.name.lower() in listed("technique") else word.text for word in sentence.words]
    for at, word in enumerate(sentence.words):
        if word.name:
            yield from said_around(sentence, at)
        for cue in cues_at(texts, at) if at >= done else ():
            end = at + len(cue.words)
            if found := list(_stated(sentence, cue, at, end)):
                yield from found
                done = end
                break


def _stated(sentence: Sentence, cue: Cue, start: int, end: int) -> Iterator[Statement]:
    if sentence.is_denied(start):
        return
    objects: list[Word] = []
    if cue.form == "before an object":
        objects, end = _object(sentence, end, cue.kind)
    places = sentence.parents(end) if end else []
    if places and cue.kind is DerivationKind.HAS_COMPONENT and cue.words[0] in listed("adds to"):
        places += sentence.parents(places[-1] + 2) if sentence.text(places[-1] + 1) in ("to", "with") else []
    if not places:
        yield from _acknowledged(sentence, cue, start, end)
    elif cue.form == "fronted":
        yield from _inspired(sentence, cue, start, places)
    elif _is_complete(sentence, cue, end, places[-1]):
        children = _children(sentence, cue, start, places)
        if children == [OWN]:
            children = objects or (_outcome(sentence, places[-1]) if cue.kind in TRAINED else []) or children
        is_paired = len(children) == len(places) and "respectively" in sentence.texts
        for count, at in enumerate(places):
            yield from _steps(sentence, cue, start, at, [children[count]] if is_paired else children)


def _children(sentence: Sentence, cue: Cue, start: int, places: list[int]) -> list[Word]:
    if sentence.text(sentence.before_asides(start) - 1) == ":" and (labelled := sentence.label()):
        return labelled if cue.form == "predicate" else []
    if _is_fragment(sentence, cue, start, places[-1]):
        return [OWN]
    if sentence.opens_clause(start) and cue.form != "before an object":
        needs_proposal = cue.words[0] == "based"
        return sentence.subject_after(places[-1], needs_proposal=needs_proposal) if cue.form == "predicate" else []
    if cue.form.startswith("predicate"):
        is_noun = cue.words[-1] in ("of", "to")
        if cue.form == "predicate of a checkpoint" and cue.words[0].endswith("ing") and start == 1:
            return []  # "Full-size training on Y"
        return (
            sentence.described(start, is_noun=is_noun and cue.words[0] != "on")
            or (_trained(sentence, start) if cue.kind in TRAINED else [])
            or sentence.named_after(places[-1], is_plural=is_noun)
            or _maker(sentence, start, places[0], cue)
        )
    if cue.words[0] in ("extracted", "encoded"):
        return sentence.agent(start)
    subject = sentence.described(start) if cue.words[0].endswith("ing") else sentence.subject_of(start)
    return subject or _maker(sentence, start, places[0], cue)


def _is_fragment(sentence: Sentence, cue: Cue, start: int, parent: int) -> bool:
    """As a card's "Built on Y" and "A small model fine-tuned from Y" are."""
    before = sentence.texts[3 if sentence.texts[:3] == ["model", "type", ":"] else 0 : start]
    is_noun = before[:1] in (["a"], ["an"]) and (len(before) == 1 or before[-1] in ("model", "llm"))
    has_clause = not {",", ":", "we", *listed("be")}.isdisjoint(before + sentence.texts[parent:]) or NAME in before
    is_bare = cue.words[0] in listed("opens a fragment") and (is_noun or not before) and not has_clause
    return is_bare and sentence.words[parent].sureness is Sureness.KNOWN and sentence.is_on_own_model()


def _steps(sentence: Sentence, cue: Cue, start: int, at: int, children: list[Word]) -> Iterator[Statement]:
    parent = sentence.words[at]
    if _is_fit(sentence, at, cue, children):
        kind = DerivationKind.HAS_COMPONENT if _is_part(sentence, start, at, cue) else cue.kind
        kind = DerivationKind.DISTILLED_FROM if sentence.is_teacher(at) else kind
        is_edition = cue.words[0] in ("version", "variant") and parent.sureness is Sureness.KNOWN
        fit = (child for child in children if may_derive(child, cue.kind, is_plainly_said=is_edition))
        yield from (Statement(child, parent, kind) for child in fit)
    elif children == [OWN] and _is_plain_use(sentence, at, cue):
        yield Statement(OWN, parent, cue.kind, is_mere_use=True)


def _inspired(sentence: Sentence, cue: Cue, start: int, places: list[int]) -> Iterator[Statement]:
    """An inspiration is the method's where it leads to a proposal, and else only the paper's."""
    is_fronted = sentence.opens_clause(start)
    comma = sentence.comma_after(places[-1])
    is_proposal = is_fronted and comma is not None and sentence.text(comma + 2) in listed("presents")
    children = sentence.subject_after(places[-1]) if is_fronted else sentence.agent(start)
    for at in places:
        if is_proposal:
            yield from _steps(sentence, cue, start, at, children)
        elif children == [OWN] and sentence.is_on_own_work and sentence.words[at].sureness >= Sureness.CITED:
            yield Statement(OWN, sentence.words[at], cue.kind, is_mere_use=True)


def _is_complete(sentence: Sentence, cue: Cue, end: int, parent: int) -> bool:
    """As "X improves Y by adding a gate" is, and "X improves Y by 2 points" is not."""
    if cue.form == "verb with an architecture":
        start = end - len(cue.words)
        return "architecture" in sentence.texts[max(start - 4, 0) : parent + 3] or sentence.text(start - 1) == "model"
    if cue.form == "verb with a means":
        after = parent + 1 + (sentence.text(parent + 1) in listed("whole"))
        after += sentence.text(after) in listed("no model")
        is_gain = not listed("of a gain").isdisjoint(sentence.texts[after : after + 4])
        is_means = sentence.text(after) in listed("means") and not (is_gain or sentence.text(after + 1)[0].isdigit())
        return is_means or (sentence.text(after) == "by" and sentence.text(after + 1).endswith("ing"))
    if cue.form == "predicate of a checkpoint":
        is_ended = sentence.text(parent + 1) in STOPS + _AFTER_A_MODEL and sentence.text(parent + 2) != NAME
        return is_ended and is_of_a_family(name := sentence.words[parent].name) and states_size(name)
    if cue.form == "verb" and cue.kind in TRAINED:
        return sentence.texts[parent + 1 : parent + 3] != ["from", NAME]  # "we fine-tune X from Y"
    return cue.form != "verb with an outcome" or bool(_outcome(sentence, parent))


def _trained(sentence: Sentence, start: int) -> list[Word]:
    """The model in "X models with six layers distilled from Y", or in an item such as "X: trained … from Y"."""
    at = sentence.before_asides(start)
    near = sentence.texts[max(at - 5, 0) : at]
    at -= len(near) - near.index("with") if "with" in near and NAME not in near[near.index("with") :] else 0
    is_named = sentence.text(at - 1) in ("model", "models") and sentence.text(at - 2) == NAME
    return sentence.label() or (
        [sentence.words[at - 2]] if is_named and not sentence.words[at - 2].is_attribute else []
    )


def _acknowledged(sentence: Sentence, cue: Cue, start: int, end: int) -> Iterator[Statement]:
    """As in "Y: the codebase that we built upon"."""
    is_stranded = cue.words[-1] in ("on", "upon") and sentence.text(end) in (";", ",", "and")
    if is_stranded and sentence.text(sentence.before_asides(start) - 1) == "we":
        yield from (Statement(OWN, parent, cue.kind) for parent in sentence.label())


def _is_fit(sentence: Sentence, at: int, cue: Cue, children: list[Word]) -> bool:
    parent = sentence.words[at]
    if children == [OWN] and sentence.text(at - 1) in ("our", "proposed") and sentence.text(at - 2) != "recently":
        return False
    if cue.form == "use":
        has_part = _has_part(sentence)
        if sentence.is_aside(at) or _is_only_run(sentence, at):
            return False
        if is_listed(parent.name, "architecture"):
            return has_part
        is_own = children == [OWN] and is_of_a_family(parent.name) and _is_plain_use(sentence, at, cue)
        return is_own or (parent.sureness >= Sureness.CITED and has_part)
    if cue.kind in TRAINED:
        return parent.sureness >= (Sureness.CAPITALISED if cue.form == "predicate" else Sureness.CITED)
    is_of_known = all(child.sureness is Sureness.KNOWN for child in children) and not is_initials(parent.name)
    # In "based on BERT and SKT" the first name vouches for the second.
    is_last = sentence.text(at - 1) == "and" and sentence.text(at + 1) in STOPS
    is_of_known |= is_last and sentence.words[at - 2].sureness >= Sureness.CITED
    return parent.sureness >= (Sureness.COINED if is_of_known and cue.form == "predicate" else Sureness.CITED)


def _is_only_run(sentence: Sentence, at: int) -> bool:
    """A way to train, a model behind an API, or a large one with a chore, as in "we use Y to sort the songs"."""
    name, after = sentence.words[at].name, at + 1 + (sentence.text(at + 1) == "model")
    has_chore = sentence.text(after) == "to" and sentence.text(after + 1) not in listed("work of a part")
    is_part = not listed("part").isdisjoint(sentence.texts[max(at - 3, 0) : at])
    is_small = is_of_a_family(name) and not method_name(name).parameters
    is_closed = name.lower().startswith(tuple(listed("closed model")))
    return (has_chore and not (is_part or is_small)) or is_closed or is_listed(name, "technique")


def _is_plain_use(sentence: Sentence, at: int, cue: Cue) -> bool:
    is_aside = sentence.is_aside(at) or not listed("no plain use").isdisjoint(sentence.texts)
    is_use = cue.words[0] in listed("plain use") and sentence.words[at].sureness >= Sureness.CITED
    return is_use and sentence.is_on_own_work and not is_aside


def _has_part(sentence: Sentence) -> bool:
    pairs = map(" ".join, zip(sentence.texts, sentence.texts[1:], strict=False))
    return not (listed("part").isdisjoint(sentence.texts) and listed("part").isdisjoint(pairs))


def _is_part(sentence: Sentence, start: int, parent: int, cue: Cue) -> bool:
    """As in "its encoder is initialized from Y", or "built on a Y backbone"."""
    near = sentence.texts[max(start - 3, 0) : start] + sentence.texts[start + len(cue.words) : parent + 4]
    return cue.kind is not DerivationKind.DISTILLED_FROM and not parts().isdisjoint(near)


def _object(sentence: Sentence, at: int, kind: DerivationKind) -> tuple[list[Word], int]:
    """Of "initialize X with": the method, if it is named, and the place after the preposition, or 0."""
    prepositions: tuple[str, ...] = ("from", "with", "using") if kind in TRAINED else ("on", "upon")
    prepositions = ("with",) if kind is DerivationKind.HAS_COMPONENT else prepositions
    if sentence.text(at - 1) in listed("only from"):
        prepositions = ("from",) if sentence.text(at) == NAME and sentence.text(at + 1) == "from" else ()
    if is_put := sentence.text(at - 1) in listed("puts into"):
        prepositions = ("into", "to") if sentence.text(at) == "our" or sentence.text(at - 1) == "adds" else ("into",)
    for index in range(at, at + LONGEST_NOUN + 2):
        if sentence.text(index) in prepositions:
            texts = sentence.texts[at:index]
            if is_put:
                return [], index + 1 if texts and texts[-1] not in listed("no module") else 0
            names = [word for word in sentence.words[at:index] if word.sureness >= Sureness.COINED]
            if names and is_listed(names[0].name, "of a model"):
                return [], index + 1  # "we initialize the U-Net from Y"
            models = {"it", "knowledge", *listed("own part"), *listed("whole")}
            is_model = not texts or names or not models.isdisjoint(texts)
            return names[:1], index + 1 if is_model and listed("aside").isdisjoint(texts) else 0
        if sentence.text(index) in STOPS:
            break
    return [], 0


def _outcome(sentence: Sentence, parent: int) -> list[Word]:
    """As in "we tune Y on songs, resulting in X"."""
    for at in range(parent, len(sentence.texts) - 2):
        phrases = (f"{sentence.text(at)} {sentence.text(at + 1)}", sentence.text(at + 1))
        if not listed("outcome").isdisjoint(phrases) and sentence.text(at + 2) == NAME:
            # "Y embeddings" and "Y-level accuracy" are no Y.
            after = sentence.text(at + 3)
            is_whole = after in STOPS + JOINTS or after in listed("whole") | listed("ends a noun")
            return [sentence.words[at + 2]] if is_whole else []
    return []


def _maker(sentence: Sentence, start: int, parent: int, cue: Cue) -> list[Word]:
    """The subject of a whole clause that is done so, as in "X widens the context by fine-tuning Y"."""
    texts = sentence.texts[:start]
    is_purpose = cue.form != "verb" or sentence.text(start - 1) in ("to", "by")
    is_manner = cue.words[0] in listed("manner") or (cue.kind in TRAINED and is_purpose)
    is_noun = sentence.text(start - 1) == "the" and cue.words[0] not in ("same", "result")  # "the generalization of Y"
    is_simple = (listed("aside") | listed("no model") - listed("training")).isdisjoint(texts)
    is_known = sentence.words[parent].sureness is Sureness.KNOWN
    is_other = is_noun or "supports" in texts[-4:] or _is_of_data(sentence, start, cue)
    return sentence.agent(start) if is_manner and is_simple and is_known and not is_other else []


def _is_of_data(sentence: Sentence, start: int, cue: Cue) -> bool:
    """As in "our data is based on Y", "we collect samples by distilling Y" and "tuned on data distilled from Y"."""
    places = [at for at in range(start) if sentence.text(at) in listed("data")]
    is_made = cue.kind is DerivationKind.DISTILLED_FROM or not listed("makes data").isdisjoint(sentence.texts[:start])
    return any(sentence.text(at + 1) in listed("be") or (is_made and start - at < 4) for at in places)
