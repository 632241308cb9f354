"""The words of a line, and what each looks like."""

import re
from functools import lru_cache

from kg.read.inline import is_bullet
from kg.read.lines import Line
from kg.read.outline import CAPTION
from kg.read.sheet import MISSING, NUMBER

# With the spaces that stand inside one cell: "76.5 ± 0.3", "77 %", "76.5 (+1.2)", "53.6 *".
_WORD = re.compile(
    r"\S++(?: ?(?:±|\+/-) \S++| (?:±\S++|(?<=\d )/ \d\S*+|\((?![12]\d{3}\))[^()]{1,30}\)|[↑↓%†‡*](?!\S)))*+"
)
_SIZE = re.compile(r"[~≈<>]?(?:\d{1,3}[x×])?\d{1,4}(?:\.\d{1,3})?[KMBTkmb]\+?(?: ?[-/+(]A?\d{1,4}(?:\.\d)?[MB]\)?)?")
_WITH_UNIT = re.compile(r"[\d.]{1,12}(?:[mµ]?s|min|[KMG]i?B|dB)")
_DATE = re.compile(
    r"(?:\d\d?[-./]){0,2}(?:19|20)\d\d(?:[-./]\d\d?){0,2}|"
    r"(?:\d\d? )?(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z.]{0,6}[ -](?:\d\d?[a-z]{0,2},? )?(?:19|20)\d\d"
)
_MEDALS = "🥇🥈🥉🏆🏅👑🔥🆕⭐️"
_FOOTER = re.compile(r"©|(?:copyright|last updated|updated|figure|fig\.|table|page|version)\b:? ", re.IGNORECASE)
_LONGEST_ROW = 5000


def words_of(line: Line) -> list[str]:
    words = _WORD.findall(line.text)
    # A medal that opens a row stands for its rank.
    return words[:1] + [bare for word in words[1:] if (bare := word.strip(_MEDALS))]


def is_missing(word: str) -> bool:
    return word.lower() in MISSING or word.lower() in ("---", "−", "/", "?", "n.a.", "tbd")


def is_size(word: str) -> bool:
    return _SIZE.fullmatch(word) is not None


def is_number(word: str) -> bool:
    """Neither a size nor a citation is one, nor an item of a list such as "[1, 2]"."""
    is_whole = not word.startswith(("(", "[")) and not word.endswith((",", "]")) and word.count("(") == word.count(")")
    return bool(NUMBER.fullmatch(word) or _WITH_UNIT.fullmatch(word)) and is_whole and not is_size(word)


@lru_cache(4096)
def is_value(word: str) -> bool:
    return is_missing(word) or is_number(word)


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def is_rank(word: str) -> bool:
    return re.fullmatch(r"#?(?:\d{1,4}(?:\.|st|nd|rd|th|=)?|[-–—])?", word.strip(_MEDALS)) is not None


def is_version(word: str) -> bool:
    """Whether a number could end a name, as in "Wren 2" or "Wren 1.5"."""
    return re.fullmatch(r"\d(?:\.\d)?|[1-9]\d{1,3}|0\d{3}", word) is not None


def decimals(word: str) -> int:
    found = re.match(r"\D{0,2}\d*[.,](\d+)", word)
    return len(found[1]) if found else 0


def magnitudes(words: list[str]) -> list[float]:
    return [float(found[1].replace(",", ".")) for word in words if (found := re.match(r"\$?(\d+(?:[.,]\d+)?)", word))]


def stands_out(first: str, others: list[str]) -> bool:
    """Whether a row's first number looks like a version beside the row's other numbers."""
    numbers = list(filter(is_number, others)) if is_version(first) and float(first) >= 1 else []
    is_coarser = all(decimals(first) < decimals(word) for word in numbers)
    return bool(numbers) and (is_coarser or float(first) * 5 < min(magnitudes(numbers), default=0))


def value_run(words: list[str]) -> int:
    """How many values end the words. The first word is always part of a name."""
    return next((count for count, word in enumerate(reversed(words[1:])) if not is_value(word)), len(words[1:]))


def is_row(line: Line) -> bool:
    """Whether a line is a name with figures, and not prose. It may still fail to fit the header."""
    if len(line.text) > _LONGEST_ROW or CAPTION.match(line.text) or not any(map(str.isalpha, line.text)):
        return False
    words = words_of(line)
    values = sum(map(is_value, words[1:]))
    if (_FOOTER.match(line.text) and values * 2 <= len(words)) or (is_bullet(line.text) and not is_rank(words[0])):
        return False
    if line.text.endswith((".", ":", "!", ",")):
        return values * 2 > len(words)
    return bool(values) and (values * 3 >= len(words) or (len(words) <= 10 and any(map(is_value, words[-3:]))))
