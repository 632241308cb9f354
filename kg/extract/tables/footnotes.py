"""Footnote marks, and what the text around a table says that they mean."""

import re
from collections import defaultdict
from collections.abc import Sequence

SYMBOLS = "*†‡§¶∗⋆★♠♣♦♢♥♡♤♧◊◆◇⋄▽♯♮"
_TRAILING = re.compile(
    rf"(?<=[^\s{SYMBOLS}(\[]) ?([{SYMBOLS}]{{1,3}})(?=$| ?[(\[])|^([{SYMBOLS}]{{1,3}}) ?(?=\w)"
    rf"|(?<=\S) ?[(\[]([{SYMBOLS}]{{1,3}})[)\]]"
)
_END_OF_MARK = re.compile(r"[)\]:. ]")
_OTHER_PROTOCOL = re.compile(
    r"(?i)\b(?:(?:evaluated|tested|measured|scored|run|decoded) (?:only )?(?:on|with|without|using|under|in)|"
    r"subset|\w+-shot|chain-of-thought|CoT|prompt\w*|tools?)\b"
)
_LONGEST_NOTE = 400


class Footnotes:
    def __init__(self, passages: Sequence[str]) -> None:
        self._passages = [" ".join(passage.replace("∗", "*").split()) for passage in passages if passage]
        self._known: dict[str, str | None] = {}
        self._by_first_word: dict[str, list[str]] = defaultdict(list)
        for passage in self._passages:
            self._by_first_word[_END_OF_MARK.split(passage.lstrip("([^"), maxsplit=1)[0]].append(passage)

    def note(self, mark: str) -> str | None:
        if mark not in self._known:
            plain = mark.replace("∗", "*")
            passages = self._by_first_word[plain] if plain.isalnum() else self._passages
            notes = (_explained(plain, text) for text in passages if plain in text)
            self._known[mark] = next(filter(None, notes), None)
        return self._known[mark]


def take_mark(name: str) -> tuple[str, str | None]:
    found = _TRAILING.search(name)
    return (
        (f"{name[: found.start()]}{name[found.end() :]}".strip(), found[found.lastindex or 0])
        if found
        else (name, None)
    )


def changes_protocol(note: str) -> bool:
    return _OTHER_PROTOCOL.search(note) is not None


def _explained(mark: str, passage: str) -> str | None:
    """A letter or a number is a mark only at the start of a note; a symbol also inside a caption."""
    escaped = re.escape(mark)
    if mark.isalnum():
        found = re.match(rf"[(\[^]{{0,2}}{escaped}[)\]:. ]+(?=\S)" if mark != "A" else r"A[):.] ", passage)
        return passage[found.end() :][:_LONGEST_NOTE] if found else None
    found = re.search(rf"(?<![\w{SYMBOLS}]){escaped}(?![{SYMBOLS}])", passage)
    if found is None:
        return None
    after = re.split(
        rf"(?<!al)\.(?: |$)|[;,] ?(?:and )?(?=[{SYMBOLS}])| (?=[{SYMBOLS}])", passage[found.end() :], maxsplit=1
    )[0]
    before = re.split(r"(?<!al)[.;:] ", passage[: found.start()])[-1]
    is_inside = re.search(r"(?:with|without|by) (?:an? )?[\"“'(]?$", before) is not None
    note = f"{before}{mark}{after}" if is_inside else after.lstrip(" :=)\"”'’-–")
    return note.strip()[:_LONGEST_NOTE] or None
