"""Findings as lines that editors and GitHub can follow to their place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from kg.ask.listing import Listing, limited
from kg.cli.output import Format, Rows, Section, one_line, say, write

if TYPE_CHECKING:
    from kg.audit.flags import Flag


FlagFormat = StrEnum("FlagFormat", {each.name: each.value for each in Format} | {"GITHUB": "github"})  # type: ignore[misc]
FlagFormatOption = Annotated[
    FlagFormat, typer.Option("--format", "-f", case_sensitive=False, help="How to print the answer.")
]


def _where(flag: Flag) -> str:
    return f"{flag.file}:{flag.line}" if flag.file and flag.line else flag.places[0]


def _lines(flags: Sequence[Flag]) -> Iterator[Section]:
    return (Section(title=f"{_where(each)}: {each.severity}: {each.code}", lines=[each.message]) for each in flags)


def _escaped(text: str, also: str = "") -> str:
    """As GitHub's workflow commands want it, so that a draft's text starts no command of its own."""
    return "".join(f"%{ord(each):02X}" if each in f"%{also}" else each for each in one_line(text))


def _annotation(flag: Flag) -> str:
    from kg.audit.flags import Severity

    named = {"file": flag.file, "line": flag.file and flag.line, "title": f"kg {flag.code}"}
    properties = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in named.items() if value)
    return f"::{'error' if flag.severity == Severity.ERROR else 'warning'} {properties}::{_escaped(flag.message)}\n"


class Findings(Rows):
    def __init__(self, flags: Listing[Flag], *, fails: bool) -> None:
        super().__init__(flags, _lines, exit_code=int(fails))
        self._flags = flags

    def print(self, output_format: StrEnum, limit: int | None = None) -> None:
        if output_format != "github":
            super().print(Format(output_format), limit)
            return
        flags = limited(self._flags, limit)
        write("".join(map(_annotation, flags)))
        for note in flags.notes:
            say(f"kg: {note}", "yellow")
