"""Comments such as `% kg: ignore wrong_best`, by which an author accepts a finding."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.ask.formatting import counted
from kg.audit.flags import Flag

_COMMENT = re.compile(
    r"(?:(?<!\\)%|<!--) *kg: *ignore\b(?: +(?P<code>[a-z]+(?:_[a-z]+)+))?(?: +(?P<number>[0-9]+(?:\.[0-9]+)?)\b)?"
)


@dataclass(frozen=True, slots=True)
class _Comment:
    place: str
    about: str
    """The place of its own line or, if it stands alone, of the next."""
    code: str | None
    number: str | None

    def silences(self, flag: Flag) -> bool:
        has_number = not self.number or self.number in re.findall(r"[0-9]+(?:\.[0-9]+)?", flag.message)
        return flag.places[0] == self.about and self.code in (None, flag.code) and has_number


def _comments(source: str, files: Mapping[str, str]) -> Iterator[_Comment]:
    for path, text in files.items():
        lines = text.split("\n") if "kg:" in text else []
        file = f"{source}, {path}".rstrip()
        for number, line in enumerate(lines, 1):
            about = number
            while about < len(lines) and _COMMENT.match(lines[about - 1].lstrip()):
                about += 1
            for found in _COMMENT.finditer(line):
                yield _Comment(f"{file} line {number}", f"{file} line {about}", found["code"], found["number"])


def without_silenced(found: Sequence[Flag], source: str, files: Mapping[str, str]) -> tuple[list[Flag], list[str]]:
    """The other findings, and notes. A comment silences one, so that a new fault on its line is still told."""
    left, notes = list(found), []
    for comment in sorted(_comments(source, files), key=lambda each: (not each.number, not each.code)):
        if silenced := next(filter(comment.silences, left), None):
            left.remove(silenced)
        else:
            notes.append(f"{comment.place}: this comment silences nothing.")
    if count := len(found) - len(left):
        notes.append(f"{source}: comments silence {counted(count, 'finding')}.")
    return left, notes
