"""Does the paper bear out what an LLM wrote?"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from kg.records import Paragraph

# Fewer letters than this stand in any paper, and show nothing.
SHORTEST_QUOTATION = 20
_ALIKE = str.maketrans("‘’`“”", "'''\"\"", "-‐‑‒–—−\u00ad\u200b")
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
_NUMBER = re.compile(rf"(?P<minus>(?<![\w%)])[-−–])?(?P<digits>{_DIGITS})")
_NAME = re.compile(r"(?<![\w.])[^\W\d_]\w*+(?:[-@/]\w++|(?<=\d)\.\d\w*+)*+")
_LONGEST_WORD = 60


def _word_rest(text: str) -> int:
    return len(re.split(r"\s", text[:_LONGEST_WORD])[0])


def _letters(character: str) -> str:
    return "".join(unicodedata.normalize("NFKD", character).translate(_ALIKE).casefold().split())


def _squeezed(text: str) -> str:
    """Without what typesetting changes: white space, hyphens, ligatures, case and the style of quotes."""
    return "".join(map(_letters, text))


def signed_numbers(text: str) -> list[Decimal]:
    found = _NUMBER.finditer(text)
    return [Decimal(("-" if each["minus"] else "") + each["digits"].replace(",", "")) for each in found]


def _numbers(text: str) -> set[Decimal]:
    """A fall of 3.2 and -3.2 are one number."""
    return {number.copy_abs() for number in signed_numbers(text)}


def without_names(text: str) -> str:
    """The 4 of GPT-4 is no measurement."""
    return _NAME.sub(" ", text)


class PaperText:
    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self.text = "\n".join(each.text for each in paragraphs)
        self._starts = list(accumulate((len(each.text) + 1 for each in paragraphs), initial=0))
        letters = [_letters(character) for character in self.text]
        self._squeezed = "".join(letters)
        self._origins = [index for index, each in enumerate(letters) for _ in each]
        self._names = {_squeezed(name) for name in _NAME.findall(self.text)}

    def quoted(self, quotation: str) -> Paragraph | None:
        """The paper's own words for it, and their place. Cut words are made whole: 73.8 must not pass as 3.8."""
        wanted = _squeezed(quotation).strip("\"'.")
        at = self._squeezed.find(wanted) if len(wanted) >= SHORTEST_QUOTATION else -1
        if at < 0:
            return None
        start, end = self._origins[at], self._origins[at + len(wanted) - 1] + 1
        words = self.text[start - _word_rest(self.text[:start][::-1]) : end + _word_rest(self.text[end:])].split()
        return Paragraph(" ".join(words), self._paragraphs[bisect_right(self._starts, start) - 1].locator)

    def spelling(self, name: str) -> str | None:
        """A name as the paper spells it, where it stands as whole words."""
        if not any(map(str.isalpha, name)):
            return None
        words = r"\s+".join(map(re.escape, name.split()))
        pattern = rf"(?<![\w-]){words}(?![\w+]|[.-]\d)"
        found = re.search(pattern, self.text) or re.search(pattern, self.text, re.IGNORECASE)
        return " ".join(found[0].split()) if found else None

    def holds_numbers(self, claim: str, passage: str) -> bool:
        """Digits within a name that the paper uses, such as CIFAR-10, need not stand in the passage."""
        bare = _NAME.sub(lambda name: " " if _squeezed(name[0]) in self._names else name[0], claim)
        return _numbers(bare) <= _numbers(without_names(passage))
