"""Answers go to standard output, in one of five formats. All else goes to standard error."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kg.ask.listing import Listing, limited

if TYPE_CHECKING:
    from kg.export.latex.floats import LatexTable

T = TypeVar("T")

_UNLIMITED = 10_000
# Rich measures every cell several times, which takes minutes on a whole store.
_MOST_RICH_ROWS = 1000
_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]\d+)?%?( [\w/]{1,12})?( ± [\d.]+)?( \[\d+\])*|[-–]?")
# A longer word may be broken, so that one address or file name does not cost the table its shape.
_LONGEST_WORD = 28
_GAP = 2
# Control characters but for tab and line feed, and Unicode's bidirectional controls and line separators.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


@dataclass(frozen=True)
class Section:
    """A table for people to read, with the lines above it. Columns that are empty throughout are left out."""

    rows: Sequence[dict[str, str]] = ()
    title: str | None = None
    lines: Sequence[str] = ()
    bold: frozenset[tuple[int, str]] = frozenset()
    """Cells, by their row and column."""

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.rows[0] if self.rows else ()) if any(row[name] for row in self.rows)]

    def is_numeric(self, column: str) -> bool:
        return column != "id" and all(_NUMBER.fullmatch(row[column]) for row in self.rows)


def console(*, stderr: bool = False) -> Console:
    """Output is folded to fit a terminal, and left whole for a pipe."""
    stream = sys.stderr if stderr else sys.stdout
    fits_terminal = stream.isatty() or "COLUMNS" in os.environ
    return Console(file=stream, width=None if fits_terminal else _UNLIMITED, highlight=False, markup=False, emoji=False)


def escaped(text: str) -> str:
    """Shows what could steer a terminal or reorder a line. JSON and Turtle read these escapes back as they were."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def one_line(text: str) -> str:
    return escaped(re.sub(r"[\t\r\n]", " ", text))


def write(text: str) -> None:
    """Every answer that is no table goes through here, to a pipe as well, which may end in a terminal."""
    sys.stdout.write(escaped(text))


def say(message: str, style: str = "") -> None:
    """One line on standard error."""
    console(stderr=True).print(Text(one_line(message), style), soft_wrap=True)


def _escaped_section(section: Section) -> Section:
    rows = [{escaped(name): escaped(text) for name, text in row.items()} for row in section.rows]
    bold = frozenset((at, escaped(name)) for at, name in section.bold)
    return Section(rows, section.title and escaped(section.title), [escaped(line) for line in section.lines], bold)


def _print_plainly(section: Section) -> None:
    widths = {name: max(cell_len(name), *(cell_len(row[name]) for row in section.rows)) for name in section.columns}
    for row in ({name: name for name in widths}, *section.rows):
        print("  ".join(row[name] + " " * (width - cell_len(row[name])) for name, width in widths.items()).rstrip())


def _widths(section: Section, room: int) -> dict[str, int] | None:
    """Column widths that fit the room, taken from the widest columns first. None if whole words cannot fit."""
    widths, least = {}, {}
    for name in section.columns:
        texts = [name, *(row[name] for row in section.rows)]
        widths[name] = max(map(cell_len, texts))
        longest_word = max(cell_len(word) for text in texts for word in text.split() or [""])
        least[name] = widths[name] if section.is_numeric(name) else min(longest_word, _LONGEST_WORD)
    room -= _GAP * len(widths) - 1
    if sum(least.values()) > room:
        return None
    for _ in range(sum(widths.values()) - room):
        widths[max((name for name in widths if widths[name] > least[name]), key=widths.__getitem__)] -= 1
    return widths


def _print_table(out: Console, section: Section) -> None:
    """In a terminal that is too narrow for the table, each row stands as a short list."""
    widths = _widths(section, out.width)
    if widths is None:
        for row in section.rows:
            out.print()
            for name in filter(row.get, section.columns):
                out.print(Text.assemble((f"{name}: ", "dim"), row[name]))
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for name, width in widths.items():
        table.add_column(
            Text(name), justify="right" if section.is_numeric(name) else "left", overflow="fold", width=width
        )
    for at, row in enumerate(section.rows):
        table.add_row(*(Text(row[name], "bold" * ((at, name) in section.bold)) for name in widths))
    with out.capture() as captured:
        out.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _print_sections(sections: Sequence[Section]) -> None:
    out = console()
    is_long = sum(len(section.rows) for section in sections) > _MOST_RICH_ROWS
    for number, section in enumerate(sections):
        if number:
            out.print()
        if section.title:
            out.print(Text(section.title, "bold"))
        for line in section.lines:
            out.print(Text(line))
        if section.rows and is_long:
            _print_plainly(section)
        elif section.rows:
            _print_table(out, section)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*|<\[\]]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text).replace("\n", " ")


def _print_markdown(sections: Iterable[Section]) -> None:
    for section in sections:
        if section.title:
            print(f"**{_markdown(section.title)}**\n")
        if section.lines:
            print("\n".join(f"- {_markdown(line)}" for line in section.lines), end="\n\n")
        if columns := section.columns:
            print("| " + " | ".join(map(_markdown, columns)) + " |")
            print("| " + " | ".join("---:" if section.is_numeric(name) else "---" for name in columns) + " |")
            for at, row in enumerate(section.rows):
                cells = (
                    ("**{}**" if (at, name) in section.bold else "{}").format(_markdown(row[name])) for name in columns
                )
                print("| " + " | ".join(cells) + " |")
            print()


def _latex_tables(sections: Iterable[Section]) -> Iterator[LatexTable]:
    """A title that stands alone joins the next caption. Lines with no table under them are the table."""
    from kg.export.latex.floats import plain_tables

    above: list[str] = []
    for section in sections:
        above += [section.title] if section.title else []
        if section.columns:
            columns = {name: section.is_numeric(name) for name in section.columns}
            yield from plain_tables(
                ". ".join(each.rstrip(".") for each in (*above, *section.lines)), columns, section.rows
            )
        elif section.lines:
            heading = ". ".join(above)
            yield from plain_tables("", {heading: False}, [{heading: line} for line in section.lines])
        else:
            continue
        above = []


class Answer:
    """What a command returns to have it printed. Such a command gets `--format`."""

    def __init__(
        self,
        listing: Listing[T],
        view: Callable[[Listing[T]], Iterable[Section]],
        latex: Callable[[Listing[T]], str] | None = None,
        exit_code: int = 0,
        csv_rows: Sequence[Mapping[str, object]] | None = None,
    ) -> None:
        self._csv_rows = csv_rows
        self.listing, self.view, self.latex, self.exit_code = listing, view, latex, exit_code

    def print(self, output_format: Format, limit: int | None = None) -> None:
        """JSON and CSV hold every field, with the notes on standard error. The others hold what `view` picks."""
        listing = limited(self.listing, limit)
        if output_format is Format.JSON:
            write(json.dumps(listing.to_dicts(), indent=2, ensure_ascii=False) + "\n")
        elif output_format is Format.CSV:
            from kg.export.csv_file import csv_lines

            for line in csv_lines(self._csv_rows or listing.to_dicts()):
                write(line)
        elif output_format is Format.LATEX:
            from kg.export.latex.floats import document

            tables = [] if self.latex or not listing else list(_latex_tables(self.view(listing)))
            write(self.latex(listing) if self.latex else document(tables, listing.notes))
            if listing:
                return
        else:
            sections = [*(self.view(listing) if listing else ()), *[Section(lines=listing.notes)] * bool(listing.notes)]
            (_print_sections if output_format is Format.TABLE else _print_markdown)([*map(_escaped_section, sections)])
            return
        for note in listing.notes:
            say(note, "yellow")


class Rows(Answer):
    """An answer that may be long. Its command gets `--limit` too, which does not change the exit code."""
