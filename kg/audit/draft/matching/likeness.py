"""How well the names of a stored result fit a cell of the draft."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

from kg.ask.results import Result
from kg.audit.draft.matching.labels import Labelled, Terms, terms_of
from kg.audit.draft.reading import Draft
from kg.audit.settings import part_of, sized_name
from kg.audit.word_lists import listed
from kg.extract.tables.measured import UNNAMED_METRIC
from kg.extract.tables.words import Words, unbracketed, words_in
from kg.names import benchmark_name, method_name, metric_name
from kg.names.spelling import CACHE_SIZE
from kg.records import Role

_NEAR, _IN_CAPTION, _IN_TEXT = 1.0, 0.7, 0.3
"""What a word of a name counts for, by where the draft has it."""
_HALF = 0.5
_SHORTEST_STEM = 3
_OWNER = re.compile(r"^[\w.-]{2,}/(?=[A-Za-z][\w.-]{3})")
"""As in a model's name on a hub."""
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_PLUS = re.compile(r"\+(?=\+|\s*$|\s*\()")


class Fit(IntEnum):
    """Of a stored method's name to a row's."""

    NONE = 0
    OWN = 1
    """The row is the author's, and the name may be."""
    PART = 2
    """One name is a part of the other."""
    DETAIL_IN_TEXT = 3
    """The stored name has more, such as a backbone, and the text has that."""
    NAME_IN_TEXT = 4
    WITHOUT_DETAIL = 5
    """The row has more, in brackets or as its size."""
    SAME = 6


@dataclass(frozen=True, slots=True)
class MeasureFit:
    """Of a stored benchmark, metric and subset to a column."""

    score: float
    is_named: bool
    """The labels or the caption name all of them, and nothing narrower."""
    unlike: tuple[tuple[str, str], ...]
    """Each stored name that the draft lacks, with what the draft has in its place."""


@lru_cache(CACHE_SIZE)
def name_words(name: str) -> Words:
    words = words_in(_PLUS.sub(" plus ", name))
    return tuple(word for word in words if word not in listed("no part of a name")) or words


def _are_within(words: Words, terms: Terms) -> bool:
    return "".join(words) in terms or terms.issuperset(words)


@lru_cache(CACHE_SIZE)
def _terms(text: str) -> Terms:
    return terms_of([" ".join(name_words(text))])


def _differ_in_a_number(name: str, other: str) -> bool:
    """As "Board-v1" and "Board-v2" do, whatever digits stand near."""
    own, others = words_in(name), words_in(other)
    changed = [a + b for a, b in zip(own, others, strict=False) if a != b]
    return len(own) == len(others) and bool(changed) and all(map(str.isdigit, changed))


def _is_one_citation(words: Words, other: Words) -> bool:
    """As "Wren and Oak (2017)" and the key "wren2017birds"."""
    return words[:1] == other[:1] and any(_YEAR.fullmatch(each) and each in other for each in words[1:])


class Likeness:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    @cached_property
    def _text(self) -> str:
        cast = self._draft.cast
        return f" {' '.join(words_in(f'{cast.title} {cast.abstract} {cast.prose} {cast.captions}'))} "

    @cached_property
    def _words(self) -> Terms:
        return frozenset(self._text.split())

    def in_text(self, words: Words) -> bool:
        return "".join(words) in self._words or (self._words.issuperset(words) and f" {' '.join(words)} " in self._text)

    def is_introduced(self, name: str) -> bool:
        cast = self._draft.cast
        return _are_within(name_words(name), _terms(f"{cast.title} {cast.abstract}"))

    def of_method(self, stored: Result, at: Labelled) -> Fit:
        cell, name = at.cell, _OWNER.sub("", sized_name(stored))
        size, own_size = method_name(name).size, method_name(sized_name(cell)).size
        if size and own_size and size != own_size:
            return Fit.NONE
        words, own = name_words(name), name_words(cell.method)
        spellings = {"".join(name_words(each)) for each in (cell.method, cell.written.method, sized_name(cell))}
        is_same = stored.method_id == cell.method_id and (size == own_size or not size)
        if is_same or "".join(words) in spellings or set(words) == set(own):
            return Fit.SAME
        bare = name_words(unbracketed(cell.method))
        if _are_within(words, _terms(sized_name(cell))):
            family = method_name(cell.method).family
            is_bare = "".join(words) == "".join(bare) or (family and family.key == method_name(name).name.key)
            return Fit.WITHOUT_DETAIL if is_bare else Fit.PART
        if not bare or not _are_within(bare, _terms(name)):
            has_the_stem = _are_within(name_words(unbracketed(name)), _terms(cell.method))
            is_near = (has_the_stem or len(words) > 1) and _are_within(words, at.near)
            return Fit.PART if is_near or _is_one_citation(words, own) else Fit.NONE
        more = tuple(word for word in words if word not in own)
        if _are_within(more, at.near):
            return Fit.SAME if _are_within(own, _terms(name)) else Fit.WITHOUT_DETAIL
        if _are_within(more, at.caption) or self.in_text(words):
            return Fit.NAME_IN_TEXT
        return Fit.DETAIL_IN_TEXT if self.in_text(more) else Fit.PART

    def _share(self, name: str, at: Labelled, read: Terms) -> float:
        """How much of the name the draft has, and how near. `read` is what the reader took the cell for."""
        words = words_in(name)

        def weight(word: str) -> float:
            is_stem = len(word) >= _SHORTEST_STEM and word.isalpha()
            is_cut = is_stem and any(word[:end] in at.near for end in range(_SHORTEST_STEM, len(word)))
            if word in at.near or word in read or is_cut:
                return _NEAR
            return _IN_CAPTION if word in at.caption else _IN_TEXT * (word in self._words and not word.isdigit())

        return max(weight("".join(words)), sum(map(weight, words)) / len(words)) if words else 0

    @cached_property
    def _benchmarks(self) -> set[Terms]:
        return {frozenset(words_in(each.benchmark)) for each in self._draft.results}

    def _is_a_sequel(self, stored: Result, at: Labelled) -> bool:
        """The stored name adds a number to the cell's, and the draft has that benchmark too."""
        words, own = set(words_in(stored.benchmark)), set(words_in(at.cell.benchmark))
        numbers = set(filter(str.isdigit, words - own - at.near - at.caption))
        return bool(numbers) and own < words and any(own | numbers <= each for each in self._benchmarks)

    def _of_benchmark(self, stored: Result, at: Labelled, *, is_same: bool) -> float:
        cell = at.cell
        if is_same:
            return _NEAR
        if _differ_in_a_number(stored.benchmark, cell.benchmark) or self._is_a_sequel(stored, at):
            return 0
        read = terms_of([cell.benchmark, cell.written.benchmark])
        share = max(self._share(name, at, read) for name in (stored.benchmark, stored.written.benchmark))
        if any(each.is_unnamed and each.part is Role.BENCHMARK for each in at.table.records[cell.id].doubts):
            return max(share, _HALF)
        is_in_labels = _are_within(words_in(cell.written.benchmark), at.near)
        if all(benchmark_name(each.benchmark).is_registered for each in (stored, cell)):
            # ImageNet is not ImageNet-R, though all its words stand there.
            return 0 if is_in_labels or share < _IN_CAPTION else share * _IN_CAPTION
        # A caption names the benchmarks of the other columns too.
        return min(share, _HALF) if is_in_labels and share <= _IN_CAPTION else share

    def _of_metric(self, stored: Result, at: Labelled) -> float:
        cell = at.cell
        # A bare "r" is read as recall, and may as well be the end of "Pearson r".
        letter = cell.written.metric.lower()
        if stored.metric_id == cell.metric_id or (
            len(letter) == 1 and words_in(stored.written.metric)[-1:] == (letter,)
        ):
            return _NEAR
        if stored.metric == UNNAMED_METRIC:
            return _IN_TEXT
        if _differ_in_a_number(stored.metric, cell.metric):
            return 0
        read = terms_of([cell.metric, cell.written.metric])
        share = max(self._share(name, at, read) for name in (stored.metric, stored.written.metric))
        if cell.metric == UNNAMED_METRIC:
            return max(share, _IN_TEXT)
        are_known = all(metric_name(each.metric).facts for each in (stored, cell))
        if are_known and _are_within(words_in(cell.written.metric), at.near):
            return _IN_TEXT * (share == _NEAR)
        return share

    def of_measure(self, stored: Result, at: Labelled, *, on_same_benchmark: bool) -> MeasureFit:
        # A harness's notes say what it did not record, and a paper's may say anything.
        cell, parts = at.cell, [stored.protocol[key] for key, _ in part_of(stored) if key != "notes" or stored.paper_id]
        benchmark, metric = self._of_benchmark(stored, at, is_same=on_same_benchmark), self._of_metric(stored, at)
        of_parts = [self._share(each, at, terms_of([cell.metric, cell.benchmark])) for each in parts]
        said = terms_of([stored.written.benchmark, stored.benchmark, stored.written.metric, *parts])
        is_narrower = any(not said.issuperset(words_in(cell.protocol[key])) for key, _ in part_of(cell))
        # What the text mentions somewhere is not what a column's own heading names.
        least = _HALF if _are_within(words_in(cell.written.benchmark), at.near | at.caption) else _IN_TEXT
        unlike = [
            *[(stored.benchmark_id, cell.benchmark_id)] * (benchmark < least),
            *[(stored.metric_id, cell.metric_id)] * (metric < _IN_TEXT),
            *[(str(parts), str(sorted(part_of(cell))))] * any(each < _HALF for each in of_parts),
        ]
        same_ids = (stored.benchmark_id == cell.benchmark_id) + (stored.metric_id == cell.metric_id)
        score = benchmark + metric + sum(of_parts) + _IN_TEXT * (same_ids - is_narrower) / 2
        is_named = min(benchmark, metric, *of_parts) >= _IN_CAPTION and not is_narrower
        return MeasureFit(round(score, 6), is_named, tuple(unlike))
