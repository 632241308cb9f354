"""Finds benchmarks, metrics, splits, settings and directions in running text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from kg.extract.tables.conditions import Settings, take_settings
from kg.extract.tables.labels import (
    alternatives,
    is_benchmark,
    is_metric,
    is_proper_name,
    looks_like_method,
    read_label,
)
from kg.extract.tables.words import is_a, mentions, only, tidy
from kg.names import benchmark_name, metric_name
from kg.names.benchmarks import known_split
from kg.records import Direction

_LONGEST_NAME = 4
TOKEN = re.compile(r"[^\s,;:()\[\]\"“”!?\u3000-\u9fff\uff00-\uffef]+")
NAME = r"[A-Z0-9][\w'’+.-]*[\w+](?: (?:[A-Z][\w'’+-]*|v?[0-9][\w.]*\w|[0-9]))*"
_INTRODUCED = re.compile(
    rf"\b(?:[Oo]n|from|for) (?:the )?(?P<after>{NAME})"
    rf"|(?P<before>{NAME}) "
    r"(?i:data ?set|benchmark|corpus|leaderboard|challenge|(?:test|dev|validation|val) (?:set|split))\b"
)
_CALLED_DATA = re.compile(r" (?:data ?set|benchmark|corpus|(?:test|dev|validation|val) (?:set|split))\b")
_PRESENTED = re.compile(
    r"\b(?:[Ww]e (?:propose|present|introduce)|(?:model|method|system|approach|framework),? (?:called|named|dubbed)"
    r"|refer to (?:the|our) (?:[\w-]+ )?(?:model|method|system) as"
    r"|(?:[Oo]fficial|[Uu]nofficial|[Tt]his is an?) (?:\w+ )?(?:re-?)?implementation of"
    r"(?: the)?(?: [a-z]+)?) (?P<name>[A-Z][\w+-]*\w)"
    r"|\b[Oo]ur (?:\w+ )?(?:model|method|system),? \(?(?P<own>[A-Z][\w+-]*\w)"
)
_BETTER = re.compile(
    r"\b(?:(higher|larger|greater)|lower|smaller)(?:[ ,]+[\w-]+){0,3}? (?:is|are|the|means|indicates?) better", re.I
)
_LISTED = re.compile(rf"(?:, ({NAME}))?(?:, ({NAME}))?,? and ({NAME})")
_SPLIT = re.compile(
    r"\b([\w-]+) (?:set|split|subset)\b|\b(test-?(?:dev|mini|std)|minival|(?:val|test) ?20[0-9]{2})\b", re.I
)


def direction_in(text: str) -> Direction | None:
    """As in "lower error values are better". Where both ways are said, neither is the table's."""
    said = {bool(found[1]) for found in _BETTER.finditer(text)}
    return None if len(said) != 1 or re.search("[↑↓]", text) else Direction.HIGHER if True in said else Direction.LOWER


@lru_cache(16)
def labels_of_parts(passages: tuple[str, ...], count: int) -> list[str] | None:
    """What the text says that a cell's several values are: "ADE/FDE", or just so many metrics."""
    for at, passage in enumerate(passages):
        for said in re.finditer(
            rf"(?<![\w@./-])[\w@.-]{{1,40}}(?: ?/ ?[\w@.-]{{0,40}}\w){{{count - 1}}}(?![\w/])", passage
        ):
            parts = alternatives(said[0], count)
            if parts and (at == 0 or all(read_label(part).names_measure or read_label(part).split for part in parts)):
                return parts
    metrics = metrics_in(passages[0])
    return metrics if len(metrics) == count else None


@lru_cache(4)
def presented_method(text: str) -> str | None:
    """The one name that a document presents as its own, as in "we propose X"."""
    names = {found["name"] or found["own"] for found in _PRESENTED.finditer(text)}
    names = {name for name in names if is_proper_name(name) and not is_benchmark(name) and "bench" not in name.lower()}
    return names.pop() if len(names) == 1 else None


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[a-z0-9)%A-Z][.!])(?<!vs\.)(?<!al\.) (?=[A-Z])", text, maxsplit=1)[0]


def last_sentence(text: str) -> str:
    return re.split(r"(?<=[.!]) (?=[A-Z])", text)[-1]


def _spans(text: str, test: Callable[[str], bool]) -> Iterator[str]:
    """The longest runs of words that pass the test, from left to right."""
    tokens = list(TOKEN.finditer(text))
    at = 0
    while at < len(tokens):
        for end in range(min(len(tokens), at + _LONGEST_NAME), at, -1):
            phrase = text[tokens[at].start() : tokens[end - 1].end()].rstrip(".")
            if not re.search(r"[,;:()\[\]]|\. ", phrase) and phrase[:1].isalnum() and test(phrase):
                yield phrase
                at = end - 1
                break
        at += 1


def metrics_in(text: str) -> list[str]:
    def counts(phrase: str) -> bool:
        is_plain = is_a("everyday metric", phrase) and not (phrase.isupper() and len(phrase) > 3)
        opens = text.startswith(phrase) and len(phrase) > 3 and phrase.isalpha()
        return is_metric(phrase) and (not is_plain or opens) and not is_benchmark(phrase)

    text = re.sub(r"(ccurac|erplexit)ies\b", r"\1y", text)
    text = re.sub(
        r"\b([A-Za-z]{3,12})s\b",
        lambda word: word[1] if is_metric(word[1]) and not is_metric(word[0]) else word[0],
        text,
    )
    found = {metric_name(phrase).name.key: phrase for phrase in _spans(text.replace("/", " , "), counts)}
    return list(found.values())


def benchmarks_in(text: str) -> list[str]:
    """The registered ones, and unknown names that the wording introduces: "on X", "the X dataset"."""
    found = {benchmark_name(phrase).name.key: phrase for phrase in _spans(text, partial(_is_tested_on, text))}
    for match in _INTRODUCED.finditer(text):
        name = without_filler(match["after"] or match["before"])
        is_new = not any(known in name or name in known for known in found.values())
        is_weak = match[0].startswith(("for", "from")) and found
        if name and is_new and not is_weak and _is_introduced(name, match):
            more = _LISTED.match(text, match.end()) if match["after"] else None
            others = [other for other in (more.groups() if more else ()) if other and not looks_like_method(other)]
            for each in (name, *(other for other in others if is_proper_name(other) or other.isupper())):
                found.setdefault(benchmark_name(each).name.key, each)
    return list(found.values())


def _is_tested_on(text: str, phrase: str) -> bool:
    stem = re.sub(r"-[A-Za-z0-9]+$", "", phrase)
    is_variant = " " not in phrase and is_proper_name(stem) and is_benchmark(stem)
    if not is_benchmark(phrase) and (not is_variant or phrase.endswith(("trained", "based", "style", "like"))):
        return False
    after = rf" (?:the )?{re.escape(phrase)}"
    if is_a("everyday benchmark", phrase) and phrase[1:].islower() and not re.search(rf"\bon{after}", text):
        return False
    return not re.search(rf"(?i:trained|training|tuned|tuning) (?:on|with){after}", text)


def _is_introduced(name: str, match: re.Match[str]) -> bool:
    before = match.string[: match.start()]
    is_acronym = re.match(r"[A-Z]{2,3}\b", name) and not match[0].startswith(("for", "from"))
    is_called_data = _CALLED_DATA.match(match.string, match.end()) and match[0].startswith("on ") and len(name) > 3
    is_named = (
        is_proper_name(name)
        or is_acronym
        or is_called_data
        or (match["before"] and before.endswith(" the ") and len(name) > 2)
    )
    is_other = looks_like_method(name) or is_metric(name) or mentions("no benchmark", name) or known_split(name)
    return bool(is_named) and not is_other and not before.endswith(("trained ", "tuned ", "based "))


def settings_in(text: str) -> Settings:
    """Those that hold for a whole table. "Zero-shot and fine-tuned results" gives none."""
    rest, settings = take_settings(text)
    if mentions("protocol group", rest) or re.search(r"(?i)shot (?:and|or|vs)|(?:and|or|vs\.?) \w+-shot", text):
        return ()
    is_used = (
        re.search(r"(?i)(?:with|using|without|w/o?|shot,?|\() ?(?:CoT|chain)", text) and " and without" not in text
    )
    return tuple(pair for pair in settings if pair[0] != "chain_of_thought" or is_used)


def without_filler(text: str) -> str:
    words = text.split()
    while words and only("says nothing", words[0]) and not words[0][0].isdigit():
        words.pop(0)
    while words and only("says nothing", words[-1]) and not re.search("[0-9]", words[-1]):
        words.pop()
    return "" if only("says nothing", " ".join(words)) else tidy(" ".join(words))


def split_in(text: str) -> str | None:
    named = {split for found in _SPLIT.findall(text) if (split := known_split(found[0] or found[1]))}
    named -= {"train", "full"}
    return (
        named.pop()
        if len(named) == 1 and not re.search(r"(?i)(?:dev|val|validation|test)(?: and | ?/ ?)(?:dev|val|test)", text)
        else None
    )
