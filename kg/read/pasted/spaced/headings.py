"""Divides a header's words among its columns, and finds the upper heading that each column stands under."""

import re
from functools import cache

from kg.names import benchmark_name, metric_name
from kg.read.glossary import Glossary, bare, speaks_of

Names = list[str | None]
"""One for each column, with None where the words do not tell it."""

TOTAL = re.compile(r"overall|avg\.?|average|mean|total|all", re.IGNORECASE)
_LONGEST_NAME = 5
_NEVER_FIRST = ("rate", "ratio")
_ENDINGS = ("score", "acc", "acc.", "accuracy", "error", "time", "avg", "avg.", "loss", "f1", *_NEVER_FIRST)
# A task's name tends to end in such a noun: "Bug Fixing", "Code Generation".
_HEAD_NOUN_ENDINGS = ("ing", "tion", "sion", "ledge", "qa")
_INITIALS = re.compile(r"(?<=[a-z_-])[A-Z]{2,12}$")
_IMPOSSIBLE = -(10**6)


def header_words(text: str, glossary: Glossary) -> list[str]:
    """The words, with units and arrows tied to their names, and terms that the page defines kept whole."""
    words = re.findall(r"(?:\([^()]{0,40}\)| [&/] | (?=[(\[↑↓%@&/])|\S)+", text)
    merged, start = [], 0
    while start < len(words):
        phrases = {end: " ".join(words[start:end]) for end in range(min(len(words), start + _LONGEST_NAME), start, -1)}
        start = next((end for end, each in phrases.items() if glossary.get(each) or each in glossary.groups), start + 1)
        merged.append(phrases[start])
    return merged


def divided(words: list[str], count: int, glossary: Glossary) -> Names:
    """A column on which the best divisions differ has no name."""
    if len(words) <= count:
        return list(words) if len(words) == count else [None] * count
    weight = cache(lambda start, end: _weight(words[start:end], glossary))

    def ends(start: int) -> range:
        return range(start + 1, min(len(words), start + _LONGEST_NAME) + 1)

    # best[left][start] is the weight of the best division of words[start:] into `left` names.
    best = [[_IMPOSSIBLE] * len(words) + [0]]
    for _ in range(count):
        row = [max(weight(start, end) + best[-1][end] for end in ends(start)) for start in range(len(words))]
        best.append([*row, _IMPOSSIBLE])
    if best[count][0] < _IMPOSSIBLE // 2:
        return [None] * count
    names: Names = []
    starts = {0}
    for left in range(count, 0, -1):
        spans = {(s, e) for s in starts for e in ends(s) if weight(s, e) + best[left - 1][e] == best[left][s]}
        texts = {" ".join(words[start:end]) for start, end in spans}
        names.append(texts.pop() if len(texts) == 1 else None)
        starts = {end for _, end in spans}
    return names


def is_known(name: str, glossary: Glossary) -> bool:
    return glossary.get(name) is not None or metric_name(name).facts is not None


def is_one_metric(words: list[str]) -> bool:
    """ "Word Error Rate" heads several columns. "Precision Recall" is two of them."""
    return metric_name(" ".join(words)).facts is not None and (len(words) == 1 or not metric_name(words[0]).facts)


def _weight(words: list[str], glossary: Glossary) -> int:
    """The evidence that the words are one name."""
    joins, phrase = len(words) - 1, " ".join(words)
    if not joins or any(word.endswith((")", "↑", "↓")) for word in words[:-1]):
        return -10 * joins
    if metric_name(phrase).facts and not all(metric_name(word).facts for word in words):
        return 4 * joins
    if speaks_of(glossary.prose, bare(phrase)) or benchmark_name(phrase).is_registered:
        return 3 * joins
    weight = sum(2 for word in words[1:] if bare(word).isalpha() and bare(word).islower() and not words[0].islower())
    first, last = words[0].casefold(), bare(words[-1]).casefold()
    if last in _ENDINGS and (last in _NEVER_FIRST or not is_known(words[-2], glossary)):
        weight += 3 if last in _NEVER_FIRST else 2
    elif TOTAL.fullmatch(first):
        weight -= 2
    weight += last.endswith(_HEAD_NOUN_ENDINGS) and not first.endswith(_HEAD_NOUN_ENDINGS)
    weight -= 3 * (first in _NEVER_FIRST) + 2 * bool(TOTAL.fullmatch(last) and last not in _ENDINGS) + (joins - 1)
    return weight - sum(2 for word in words if glossary.get(word))


def repeats(names: Names) -> bool:
    known = list(filter(None, names))
    return len(set(known)) < len(known)


def spans(upper: list[str], names: Names, glossary: Glossary) -> Names:
    """Plain text loses them. They show in definitions, or where the lower names start over under each heading."""
    if not repeats(names):
        is_one = len(upper) == 1 or is_one_metric(upper)
        return [" ".join(upper)] * len(names) if is_one else _defined_spans(upper, names, glossary)
    runs: list[Names] = [[]]
    for name in names:
        if name and name in runs[-1]:
            runs.append([])
        runs[-1].append(name)
    # Runs that do not all open alike could be cut elsewhere.
    headings = divided(upper, len(runs), glossary) if len({run[0] for run in runs}) == 1 else [None] * len(runs)
    return [heading for heading, run in zip(headings, runs, strict=True) for _ in run]


def _defined_spans(upper: list[str], names: Names, glossary: Glossary) -> Names:
    defined = [each.group if (each := glossary.get(name or "")) and each.group in upper else None for name in names]
    found, summed = list(defined), set()
    for at, name in enumerate(names):
        # "ErrSF" sums up "Street" and "Far Field", which stand beside it.
        if not defined[at] and (initials := _INITIALS.search(bare(name or ""))):
            owners = []
            for group in set(filter(None, defined[max(at - 1, 0) : at + 2])):
                members = (each[0].upper() for each, own in zip(names, defined, strict=True) if each and own == group)
                owners += [group] * all(letter in members for letter in initials[0])
            if len(owners) == 1:
                found[at] = owners[0]
                summed.add(owners[0])
    # An outer heading "Overall" has the columns beyond the next one's, unless one of them could be that one's sum.
    for _ in range(2):
        start = next((at for at, span in enumerate(found) if span), 0)
        if start and TOTAL.fullmatch(upper[0]) and upper[1:2] == [found[start]] and upper[1] in summed:
            found[:start] = [upper[0]] * start
        upper, found = upper[::-1], found[::-1]
    return found
