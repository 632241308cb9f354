"""What a document says outright of its data, as candidates for the choice of a benchmark."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile

from kg.extract.paper.cast import CITED, Cast, with_plain_citations
from kg.extract.paper.phrases import words_before
from kg.extract.tables.abbreviations import is_known_data
from kg.extract.tables.candidates import TRAINED_ON, Candidate, related
from kg.extract.tables.conditions import take_settings
from kg.extract.tables.doubts import LIKELY, SURE
from kg.extract.tables.glued import bare_benchmark
from kg.extract.tables.grid import Level
from kg.extract.tables.labels import is_benchmark, looks_like_method
from kg.extract.tables.measures import Choice
from kg.extract.tables.prose import first_sentence
from kg.extract.tables.words import is_a, mentions, only
from kg.names import benchmark_name
from kg.names.metrics import is_metric
from kg.names.usage import known_role, usage_key
from kg.records import Role

_SPLIT = r"(?:test(?:ing)?|dev(?:elopment)?|val(?:idation)?|eval(?:uation)?)"
_DATA = r"(?:data ?set|benchmark|corpus|database|treebank)"
_ONE_DATA_SET = re.compile(rf"(?i)\b(?:(?:{_SPLIT} (?:and )?)*{_DATA}|(?:{_SPLIT} (?:and )?)+(?:set|split|data))\b")
_SCORED_ON = re.compile(r"(?i)(?<!trained )(?<!tuned )(?<!training )\b(?:on|for|in|over) (?:the |our )?$")
_OUR_DATA = re.compile(rf"(?i)\bon (?:our|the (?:proposed|new|collected)) (?:\w+ )?{_DATA}\b")
_NAME = r"([A-Z0-9a-z][\w+.-]*(?: [A-Z0-9][\w+.-]*){0,2}?)"
# The word must head its phrase, unlike in "a baseline for the Marsh benchmark" and "dataset distillation".
_A_DATA_SET = (
    rf"(?i:(?:(?!(?:for|on|of|via|with|in|to|by|from|using) )[^\s:]+ ){{0,9}}?(?:\w+-)*(?:{_DATA}|resource(?= of))\b"
    r"(?! (?!(?:containing|consisting|covering|comprising|spanning|featuring|evaluating|testing)\b)"
    r"\w+(?:tion|ing)\b))"
)
_TITLED = re.compile(rf"(?:The )?{_NAME}(?: Dataset)?(?: ?:| [-–—]) {_A_DATA_SET}")
_PRESENTED = re.compile(
    rf"\b[Ww]e (?:\w+ )?(?:introduce|present|propose|release|construct|build|create|collect) "
    rf"(?:{_NAME}, (?:an?|the) {_A_DATA_SET}"
    rf"|an? (?:[\w,-]+ ){{0,6}}?{_DATA},? (?:called|named|dubbed|termed) ([\w+-]+(?: [A-Z0-9][\w+-]*){{0,2}}))"
)
_DESCRIBED = r"on (?:an?|the|our) ((?:[\w-]+ ){1,6}?)"
_USED = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:evaluated?|test(?:ed)?|validated?|train(?:ed)?(?= all)|(?:conduct|perform|ran|run|carr)\w*"
    rf"(?= (?:\w+ ){{1,2}}experiments| experiments)) (?:[\w-]+ ){{0,5}}?{_DESCRIBED}(?:{_DATA}|task)\b"
)
_ON_TASK = re.compile(rf"\b{_DESCRIBED}(?:task|environment)\b")
_SHOWN_AS_DATA = ("called data", "a label in another table", "in some caption", "in the set-up")
_OF_ABLATIONS = ("an ablation, said of ablations", "registered")
_LONGEST_NAME = 4
_CAPTION = "the caption"
_CALLED, _AFTER_ON = "the caption's one data set", "the one known name after on"
_HEADING, _IS_PRESENTED = "all of a page's heading", "presented by the paper"


def is_no_data(candidate: Candidate, own: str | None) -> bool:
    """Hardware, a metric, a task, a venue or a remark such as "hidden", whatever the words around it."""
    name = candidate.name
    if mentions("hardware", name) or is_a("says nothing", name):
        return True
    if is_a("venue", name) and not any(map(candidate.evidence.get, _SHOWN_AS_DATA)):
        return True  # Though "arXiv" also names data, a page mostly says where it is published.
    if known_role(usage_key(name)) is Role.METRIC:
        return "before dataset" not in candidate.evidence and benchmark_name(name).name.preferred != name
    if is_known_data(name) or _IS_PRESENTED in candidate.evidence:
        return False
    is_other = name == own or is_metric(name) or is_a("venue", re.sub("[0-9]+", "", name))
    return (is_other and "called data" not in candidate.evidence) or _names_no_data(name)


def _names_no_data(name: str) -> bool:
    words = name.split()
    return (
        name.endswith("-based")
        or mentions("hardware", name)
        or any(is_a(role, name) for role in ("says nothing", "no benchmark", "task name"))
        or is_a("said of any data", name)
        or all(is_a("said of any data", word) or only("says nothing", word) for word in words)
        or (len(words) > 1 and (is_a("count of data sets", words[0]) or (words[0].isdigit() and name.islower())))
        or is_a("count of data sets", name)
    )


@lru_cache(1)
def _presented_by(cast: Cast) -> str | None:
    """The data set that the title or the abstract presents, as "Wren: A Corpus of Calls" does."""
    found = [_TITLED.match(cast.title), *_PRESENTED.finditer(cast.abstract)] if cast.is_paper else []
    names = (name.rstrip(".") for each in found if each for name in each.groups() if name and not name.islower())
    return next((name for name in names if len(cast.uses_of(name)) > 2 and not _names_no_data(name)), None)


@lru_cache(1)
def _used_by(cast: Cast) -> str | None:
    """The one data set or task that a paper says its experiments are on, be it only "a marsh birds dataset"."""
    text = f"{cast.abstract}\n{cast.prose}".replace(f" {CITED}", "") if cast.is_paper else ""
    return _only_description(_USED, text)


def _only_description(pattern: re.Pattern[str], text: str) -> str | None:
    names = {}
    for found in pattern.finditer(text):
        words = words_before(text, found.end(1))
        # "Internal" stays, so that the data are not taken for a public set of that kind.
        name = " ".join(dropwhile(lambda word: word != "internal" and is_a("said of any data", word), words))
        if name and not _names_no_data(name):
            names[usage_key(name)] = f"{name} task" if found[0].endswith("task") and not is_known_data(name) else name
    name = names.popitem()[1] if len(names) == 1 else ""
    return name if name and not looks_like_method(name) and not take_settings(name)[1] else None


def stated_data(caption: str, headings: Sequence[str], cast: Cast) -> Iterator[Candidate]:
    """The data that the caption, a heading or the whole paper is said to be on, the nearest first."""
    heading = None if cast.is_paper else next((each for each in headings[:2] if is_benchmark(each)), None)
    for name, place, feature in (
        (_called_data_in(first_sentence(caption)), _CAPTION, _CALLED),
        (_only_description(_ON_TASK, caption), _CAPTION, "the caption's one task"),
        (heading, "a heading", _HEADING),
        (_presented_by(cast), "the title or abstract", _IS_PRESENTED),
        (_used_by(cast), "the text", "said to be what the experiments are on"),
    ):
        if name:
            is_ours = feature == _IS_PRESENTED and _OUR_DATA.search(caption) is not None
            yield Candidate(name, place, {feature: 1, "stated": 1, "presented, and the caption says ours": is_ours})


def weigh_statements(candidates: dict[str, Candidate]) -> None:
    """What is stated of one name counts against the others."""
    after_on = [
        each
        for each in candidates.values()
        if each.evidence.get("follows on directly")
        and TRAINED_ON.isdisjoint(each.evidence)
        and is_benchmark(bare_benchmark(each.name).name)
    ]
    if len(after_on) == 1:
        after_on[0].evidence[_AFTER_ON] = 1
    for said in (_CALLED, _AFTER_ON, _IS_PRESENTED):
        if any(each.evidence.get(said) for each in candidates.values()):
            for each in candidates.values():
                each.evidence[f"another is {said}"] = not each.evidence.get(said)


def or_stated(chosen: Choice | None, candidates: Collection[Candidate]) -> Choice | None:
    """A description is better than a weak guess, and on a page, where no table floats, a heading outweighs the text.

    The labelled papers have too few of either for the weights to learn that.
    """
    of_ablations = [each for each in candidates if all(map(each.evidence.get, _OF_ABLATIONS))]
    stated = next((each for each in candidates if "stated" in each.evidence or [each] == of_ablations), None)
    if not stated or not chosen:
        return Choice(stated.name, stated.place, LIKELY) if stated else chosen
    if related([usage_key(stated.name)], usage_key(chosen.name)):
        return chosen
    if _HEADING in stated.evidence and chosen.place == "the text":
        return Choice(stated.name, stated.place, SURE, chosen.name)
    is_trained_on = any(each.name == chosen.name and not TRAINED_ON.isdisjoint(each.evidence) for each in candidates)
    is_weak = is_trained_on or (chosen.chance < LIKELY and chosen.place != _CAPTION)
    return Choice(stated.name, stated.place, LIKELY, chosen.name) if is_weak else chosen


def _called_data_in(opening: str) -> str | None:
    """The words that a caption calls its one data set, as in "Scores on the Dusk Calls test set"."""
    text, names = with_plain_citations(opening).replace(f" {CITED}", ""), set()
    for found in _ONE_DATA_SET.finditer(text):
        words = words_before(text, found.start())
        if words and _SCORED_ON.search(text[: text.rfind(" ".join(words), 0, found.start())]):
            names.add(_without_remarks(words))
    name = names.pop() if len(names) == 1 else ""
    if not name or len(name.split()) > _LONGEST_NAME or take_settings(name)[1]:
        return None
    return name if is_benchmark(name) or not (_names_no_data(name) or looks_like_method(name)) else None


def _without_remarks(words: list[str]) -> str:
    """ "Raw Wren" is Wren, and "new bird song" is bird song."""
    has_name = not " ".join(words).islower()
    return " ".join(
        dropwhile(
            lambda word: is_a("said of any data", word) or (has_name and word.isalpha() and word.islower()), words
        )
    )


def lists_data_sets(level: Level, chosen: Choice | None) -> bool:
    """Labels under "Corpus", or beside a known benchmark, are no subsets of what the text only may mean."""
    if chosen and chosen.chance >= SURE:
        return False
    is_guess = chosen is not None and chosen.chance < LIKELY
    return (
        (level.kind == "column" and is_a("benchmark heading", level.heading))
        or any(map(is_benchmark, level.labels[:20]))
        or (is_guess and level.role is Role.BENCHMARK)
    )


def with_variant(name: str, caption: str) -> str:
    """A caption's "Bouncing MNIST" is no MNIST."""
    opening = first_sentence(caption)
    before = ["".join(words_before(opening, each.start())[-1:]) for each in re.finditer(re.escape(name), opening)]
    return f"{before[0]} {name}" if len({*before}) == 1 and is_a("variant of data", before[0]) else name
