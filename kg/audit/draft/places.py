"""Where a sentence stands in a draft's files. The readers keep no places for prose, so its words are looked up."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|[^\W\d_]+")
_NOT_PRINTED = re.compile(r"(?<!\\)%.*|\\(?:cite|ref|autoref|[cC]ref|label)[a-z]*\{[^{}]*\}|\\[A-Za-z]+")
_RUN = 2
_COMMONEST_RUN = 200
# Markup and formulas give a source more words than its sentence.
_SLACK = 12


def lines_of(files: Mapping[str, str], *, is_latex: bool) -> Iterator[tuple[str, str]]:
    """Each line with its locator. The main file has an empty path."""
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            yield f"{path} line {number}".lstrip(), _NOT_PRINTED.sub(" ", line) if is_latex else line


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class Places:
    def __init__(self, parts: Sequence[tuple[str, str]]) -> None:
        """The parts are lines or pages, each as its locator and its text."""
        self._locators = [locator for locator, _ in parts]
        self._starts: list[int] = []
        self._words: list[str] = []
        for _, text in parts:
            self._starts.append(len(self._words))
            self._words += _words(text)
        self._runs: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for at in range(len(self._words)):
            self._runs[*self._words[at : at + _RUN]].append(at)

    def of(self, sentence: str, offset: int = 0) -> str | None:
        """The locator of the sentence's word at that offset."""
        words, target = _words(sentence), len(_words(sentence[:offset]))
        # Each run of words that the source has too says where the sentence would start.
        votes = sorted(
            (found - at, at)
            for at in range(len(words))
            if len(own := self._runs.get(tuple(words[at : at + _RUN]), ())) <= _COMMONEST_RUN
            for found in own
        )
        starts = [start for start, _ in votes]
        near = (votes[first : bisect_right(starts, start + _SLACK)] for first, start in enumerate(starts))
        best = max(near, key=lambda own: (len({at for _, at in own}), -len({start for start, _ in own})), default=[])
        if not best:
            return None
        start, at = min(best, key=lambda vote: abs(vote[1] - target))
        around = range(max(start + target - _SLACK, 0), min(start + target + _SLACK, len(self._words)))
        same = [each for each in around if [self._words[each]] == words[target : target + 1]]
        found = min(same, key=lambda each: abs(each - start - target), default=start + at)
        return self._locators[bisect_right(self._starts, found) - 1]
