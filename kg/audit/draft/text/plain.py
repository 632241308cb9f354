"""Sentences that say nothing but whose numbers they give and on what, so that each number can mean just one cell."""

import re
from collections.abc import Hashable, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from kg.audit.draft.text.figures import Figure
from kg.audit.draft.text.sentences import COMPARED, Sentence
from kg.audit.draft.text.sheets import Score
from kg.audit.draft.text.terms import Key, Terms, has, names_among, phrases, terms_of
from kg.audit.draft.text.views import View, views_of
from kg.audit.word_lists import listed

_NUMBER_OR_TABLE = re.compile(r"(?<![\w.@-])[0-9]+(?:\.[0-9]+)?(?= ?(?:%|p))|\bTab(?:le|\.) ?\w*")
_OF_ANOTHER_RUN = re.compile(r"\b(?:from|best|this|(?<!compared )to)\b", re.IGNORECASE)
_PLAIN = ("plain word", "gives a score", "beats", "word for a gain", "more or less")


class Meant(NamedTuple):
    view: View
    score: Score
    rival: Score | None


@cache
def _plain_terms() -> Terms:
    return terms_of(" ".join(each for role in _PLAIN for each in listed(role)))


def _bare(sentence: Sentence) -> str:
    """In a short draft, "the best baseline" is as good as a name."""
    return phrases("the best baseline").sub("", sentence.text) if sentence.whole.is_short else sentence.text


def _is_plain(view: View) -> bool:
    """Any word besides the table's own and the plainest may tell of a run that the table does not have."""
    sentence, sheet = view.sentence, view.sheet
    words = terms_of(_NUMBER_OR_TABLE.sub(" ", _bare(sentence))) - sentence.whole.own_names
    labels = (
        *(sheet.method_terms[each] for each in view.methods),
        *(sheet.measure_terms[each] for each in view.measures),
    )
    topic = sheet.topic & names_among(sentence.text).union(*(each for own in sentence.named.values() for each in own))
    return not words.difference(topic, sheet.topic & listed("any metric"), _plain_terms(), *labels)


def _in_order(labels: Mapping[Key, Terms], text: str) -> list[tuple[int, Key]]:
    """By where the text first tells each from the others. None, if it does not."""
    words = [(each.start(), terms_of(each[0])) for each in re.finditer(r"\S+", text)]
    found = {}
    for key, own in labels.items():
        telling = own.difference(*(terms for other, terms in labels.items() if other != key))
        found[next((at for at, terms in words if terms & telling), -1)] = key
    return sorted(found.items()) if len(found) == len(labels) and -1 not in found else []


def _methods(view: View) -> list[tuple[int, int]]:
    """Those named in full, after the draft's own if it speaks of that by no row's name."""
    sentence, sheet = view.sentence, view.sheet
    named = _in_order({each: sheet.method_terms[each] for each in view.methods}, sentence.text)
    if len(named) < len(view.methods) or any(not sheet.method_terms[each] <= sentence.said for _, each in named):
        return []
    if COMPARED.match(sentence.text):
        named.sort(key=lambda each: each[1] in view.rivals)
    is_listed = not (view.methods or sentence.whole.cast.is_paper) and ": " in sentence.text
    if (sentence.is_on_own_work or is_listed) and not view.methods & sheet.own:
        return [(0, min(sheet.own)), *named] if len(sheet.own) == 1 and view.methods <= view.rivals else []
    return named


def _cells(view: View, method: int) -> list[Score]:
    row = view.sheet.by_method[method]
    if not view.measures:
        return row if len(view.sheet.by_column) == 1 and names_among(view.sentence.text) & view.sheet.topic else []
    named: dict[Hashable, Score] = {each.measure: each for each in row if each.measure in view.measures}
    labels = {each: view.sheet.telling_terms[each] for each in named}
    return [named[each] for _, each in _in_order(labels, view.sentence.text)] if named.keys() == view.measures else []


def _meant_in(view: View) -> Iterator[tuple[Figure, Meant]]:
    """Numbers go with methods, or with measures, in the order in which both are given."""
    methods = _methods(view)
    rows = [_cells(view, each) for _, each in methods]
    if not rows or not all(rows) or not all(each.result for row in rows for each in row):
        return
    (first, *others), figures = rows, view.sentence.figures
    scores, gains = ([each for each in figures if each.is_gain is kind] for kind in (False, True))
    if len(others) > 1 < len(first) or methods[0][1] in view.rivals:
        return
    is_alone = not others or (bool(scores) and scores[-1].start < methods[1][0] and methods[1][1] in view.rivals)
    is_in_turn = all(at < each.start for (at, _), each in zip(methods, scores, strict=False)) and all(
        each.start < at for (at, _), each in zip(methods[1:], scores, strict=False)
    )
    if is_alone and len(scores) == len(first):
        yield from ((figure, Meant(view, each, None)) for figure, each in zip(scores, first, strict=True))
    elif len(first) == 1 and len(scores) == len(rows) and (is_in_turn or "respectively" in view.sentence.text):
        yield from ((figure, Meant(view, row[0], None)) for figure, row in zip(scores, rows, strict=True))
    pairs = [Meant(view, *each) for row in others for each in zip(first, row, strict=True)]
    if not others and _bare(view.sentence) != view.sentence.text and first[0].is_own:
        pairs = [Meant(view, each, best) for each in first for best in view.sheet.others_ranked[each.measure][:1]]
    if len(gains) == len(pairs) and {each for _, each in methods[1:]} <= view.rivals:
        yield from zip(gains, pairs, strict=True)


@lru_cache(1)
def plainly_meant(sentence: Sentence) -> dict[Figure, Meant]:
    """The cell of each score and the two of each gain, where all tables that fit the sentence have the same."""
    text = _bare(sentence) if sentence.figures else ""
    if not text or _OF_ANOTHER_RUN.search(text) or has("other condition", text):
        return {}
    views = [each for each in views_of(sentence) if (each.methods or each.sheet.own) and _is_plain(each)]
    readings = [dict(_meant_in(each)) for each in views]
    found = {}
    for figure in sentence.figures:
        meant = [each[figure] for each in readings if figure in each]
        values = {(each.score.value, each.rival and each.rival.value) for each in meant}
        is_open = any(
            figure not in own and view.measures and view.subjects for view, own in zip(views, readings, strict=True)
        )
        if (
            len(values) == 1
            and not is_open
            and (not sentence.tables or any(each.view.sheet in sentence.tables for each in meant))
        ):
            found[figure] = meant[0]
    return found
