"""The method that a README or a model card is about, and so means by "we" and "our model"."""

import re
from collections import Counter

from kg.extract.lineage.sentences import NAME, Sureness, Vocabulary, is_coined
from kg.extract.lineage.words import is_listed, listed
from kg.extract.paper.page_title import page_title
from kg.names import method_name
from kg.names.usage import usage_key
from kg.read.table import Reading

_OPENING = 4000
_MOST_TITLE_WORDS = 4
_IMPLEMENTED = re.compile(rf"official (?:\w+ )?implementation of (?:the (?:\w+ )?(?:paper|report) )?{NAME} [;:]$")
_CHECKPOINT = re.compile(r"[\w-]{2,40}/\w+-[\w.-]{1,60}|(?:[A-Z][\w.-]{0,20} ){2,5}\d+(?:\.\d)?B")


def subject_of(reading: Reading, vocabulary: Vocabulary) -> str | None:
    """The name that opens its title, or else the one that its opening presents, or names far more than any other."""
    head = re.sub(r"[^\w .+/-]", "", re.split(r"[:(]", page_title(reading))[0]).strip()
    if " " not in head and is_coined(head) and vocabulary.opens_a_method(head):
        return head
    if _CHECKPOINT.fullmatch(head) and re.search(r"\d", head):
        return head
    titled = [word for word in vocabulary.words(f"the {head}") if word.name]
    if len(titled) == 1 and len(head.split()) <= _MOST_TITLE_WORDS and head.startswith(titled[0].name):
        name = titled[0].name
        if titled[0].sureness >= Sureness.COINED or re.search(
            rf"[a-z,] {re.escape(name)}|{re.escape(name)} is ", reading.text
        ):
            return name
    tail = (reading.title or "").rpartition(": ")[2]
    if tail != reading.title and " " not in tail and vocabulary.lists(tail):
        return tail
    words = vocabulary.words(reading.text[:_OPENING].replace("\n\n", "; "))
    names = [
        (at, word.name)
        for at, word in enumerate(words)
        if word.sureness >= Sureness.COINED and not is_listed(word.name, "architecture")
    ]
    sizes = Counter(family.spelling for name in {name for _, name in names} if (family := method_name(name).family))
    # A page on several sizes of a model is about their family.
    names = [
        (
            at,
            next(
                (each for each in sizes if sizes[each] > 1 and name.startswith(each) and method_name(name).size), name
            ),
        )
        for at, name in names
    ]
    stems = Counter(usage_key(name) for _, name in names)
    presented = [
        name
        for at, name in names
        if (at > 1 and words[at - 2].text == "we" and words[at - 1].text in listed("presents"))
        or _IMPLEMENTED.search(" ".join(each.text for each in words[max(at - 8, 0) : at + 2]))
        or ((at == 0 or words[at - 1].text == ";") and _is_defined([each.text for each in words[at + 1 : at + 4]]))
    ]
    if names and names[0][0] == 0 and vocabulary.lists(names[0][1]):
        presented.append(names[0][1])
    if presented:
        return max(presented, key=lambda name: stems[usage_key(name)])
    # "Wren-Chat" and "Wren-7B" both speak of Wren.
    counts = Counter({name: sum(each.startswith(name) for _, each in names) for _, name in names})
    first, most = next(iter(counts.most_common(1)), ("", 0))
    second = max((count for name, count in counts.items() if not name.startswith(first)), default=0)
    # A card may name its base, or the way it was trained, more often than its own model.
    before = next((words[at - 1].text for at, name in names if name.startswith(first)), "")
    is_source = is_listed(first, "technique") or before in ("from", "on", "upon", "by") or len(first) < 3
    return first if most >= 3 and most > 1.5 * second and not is_source else None


def _is_defined(after: list[str]) -> bool:
    return after[:2] in (["is", "a"], ["is", "an"]) or (after[:1] == ["is"] and not listed("tuning").isdisjoint(after))
