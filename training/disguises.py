"""Altered copies of a labelled document, so that the weights also hold for a fragment and for unknown names."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

from documents import Labelled, TableLabels

from kg.extract.paper.cast import Cast
from kg.extract.tables.hints import places_in
from kg.extract.tables.values import has_value
from kg.extract.tables.words import is_a
from kg.names import benchmark_name
from kg.read.table import Cell, Reading, Row, Table
from kg.records import Role

_ENDINGS = {"M": ("", "", "", "-7B", " 2", "Net", "-L"), "B": ("", "", "QA", "-10", "Set", "-Bench")}
_TELLING = re.compile(r"(?i)\W|.*\b(?:ours?|baseline)\b|w/")


def _one_table(document: Labelled, reading: Reading, random: Random) -> tuple[Table, TableLabels] | None:
    first = {table.locator: table for table in reversed(reading.tables) if table.locator in document.tables}
    table = random.choice(list(first.values())) if first else None
    return (table, document.tables[table.locator]) if table else None


def fragment(document: Labelled, reading: Reading, random: Random) -> tuple[Labelled, Reading] | None:
    """One table with a few of the paragraphs that share most words with it."""
    if not (chosen := _one_table(document, reading, random)):
        return None
    table = chosen[0]
    words = set(
        re.findall(r"\w{3,}", " ".join([table.caption or "", *(cell.text for row in table.rows for cell in row.cells)]))
    )
    paragraphs = (reading.typeset or reading.text).split("\n\n")
    nearest = sorted(paragraphs, key=lambda text: -len(words.intersection(text.split())) - 2 * random.random())[:8]
    text = "\n\n".join(each for each in paragraphs if each in nearest)
    return document, Reading(reading.format, (replace(table, headings=(), paragraph=len(nearest)),), text=text)


def _made_up(letter: str, random: Random) -> str:
    syllables = (random.choice("bdfghklmnprstvw") + random.choice("aeiou") for _ in range(random.randint(1, 3)))
    return ("".join(syllables) + random.choice("klnrstw")).title() + random.choice(_ENDINGS[letter])


def _renamer(names: dict[str, str]) -> Callable[[str], str]:
    pattern = re.compile("|".join(rf"\b{re.escape(name)}\b" for name in sorted(names, key=len, reverse=True)) or "(?!)")
    return partial(pattern.sub, lambda found: names[found[0]])


def _with_names(labels: TableLabels, rename: Callable[[str], str]) -> TableLabels:
    return TableLabels(labels.letters, {key: list(map(rename, spellings)) for key, spellings in labels.names.items()})


def renamed(document: Labelled, reading: Reading, random: Random) -> tuple[Labelled, Reading] | None:
    """A few rows of one table, with no prose, and with made-up names for its methods and perhaps its benchmarks."""
    if not (chosen := _one_table(document, reading, random)):
        return None
    table, labels = chosen
    letters, names = labels.letters, {}
    disguised = random.choice(["M", "MB"])
    if "B" in disguised:
        names = dict.fromkeys(labels.names.get("b", []), _made_up("B", random))
    cells = {}
    for cell, (row, column) in places_in(table).items():
        across, down = letters.get(f"r{row - 1}"), letters.get(f"c{column - 1}")
        letter = letters.get(f"r{row - 1}c{column - 1}") or (None if across and down else across or down)
        if (
            letter in tuple(disguised)
            and cell.text
            and not _TELLING.match(cell.text)
            and not is_a("summary", cell.text)
        ):
            assert letter
            cells[cell] = Cell(names.setdefault(cell.text, _made_up(letter, random)), cell.locator)
        else:
            cells[cell] = Cell(cell.text, cell.locator)
    body = [
        at
        for at, row in enumerate(table.rows)
        if f"r{at}" not in letters and any(has_value(cell.text) for cell in row.cells)
    ]
    dropped = body[random.randint(1 if letters else 2, 4) :]
    # An emptied row keeps the places of the others, to which the labels refer.
    rows = tuple(
        Row(() if at in dropped else tuple(map(cells.__getitem__, row.cells)), row.locator)
        for at, row in enumerate(table.rows)
    )
    caption = _renamer(names)((table.caption or "".join(table.headings[-1:])).split(". ")[0])
    bare = random.choice(
        [
            Table(rows, table.locator, caption),
            Table(rows, table.locator, above=(caption,)),
            Table(rows, table.locator, headings=(random.choice([caption, "Results" if letters else "Details"]),)),
        ]
    )
    own = TableLabels(
        letters, {key: [names.get(name, name) for name in spellings] for key, spellings in labels.names.items()}
    )
    return Labelled(document.source, [], {table.locator: own}), Reading("markdown", (bare,))


def outline(document: Labelled, reading: Reading, random: Random) -> tuple[Labelled, Reading] | None:
    """A short paper: a few tables and a few sentences that name their data and metrics, with made-up benchmarks."""
    tables = [table for table in reading.tables if (own := document.tables.get(table.locator)) and own.letters][:4]
    if len(tables) < 2 or random.random() < 0.5:
        return None
    labels = {table.locator: document.tables[table.locator] for table in tables}
    names: dict[str, str] = {}
    for spellings in (each.names.get("b", []) for each in labels.values()):
        names = dict.fromkeys(spellings, _made_up("B", random)) | names
    rename = _renamer(names)
    sentences = re.split(r"(?<=[a-z]\.) (?=[A-Z])|\n\n", reading.typeset or reading.text)
    wanted = sorted({name for each in labels.values() for spellings in each.names.values() for name in spellings[:1]})
    kept = {random.choice(found) for name in wanted if (found := [text for text in sentences if name in text])}
    text = "\n\n".join(rename(each) for each in sentences if each in kept)
    short = [
        replace(
            table,
            caption=rename((table.caption or "").split(". ")[0]),
            headings=table.headings[:1],
            above=(),
            paragraph=len(kept),
        )
        for table in tables
    ]
    own = {place: _with_names(each, rename) for place, each in labels.items()}
    abstract = (
        reading.paper
        and " ".join(each for each in (reading.paper.abstract or "").split(". ") if " we " in f" {each.lower()}")[:300]
    )
    paper = reading.paper and replace(reading.paper, abstract=rename(abstract or ""))
    return Labelled(document.source, document.own, own), Reading(
        reading.format, tuple(short), reading.title, paper, text
    )


def unfamiliar(document: Labelled, reading: Reading, random: Random) -> tuple[Labelled, Reading] | None:
    """The whole paper with made-up names for some or all of its benchmarks, as next year's papers will have them."""
    if random.random() < 0.35 or not any(each.letters for each in document.tables.values()):
        return None
    named = [each.names.get("b", []) for each in document.tables.values()]
    mentioned = dict.fromkeys(each.text for each in Cast(reading).mentions if each.role is Role.BENCHMARK)
    by_key: dict[str, str] = {}
    names = {}
    for spellings in (*named, *([text] for text in mentioned)):
        keys = [benchmark_name(text).name.key for text in spellings]
        new = next((by_key[key] for key in keys if key in by_key), None) or _made_up("B", random)
        new = new.upper() if keys and keys[0] not in by_key and random.random() < 0.4 else new
        for key, text in zip(keys, spellings, strict=True):
            names[text] = by_key.setdefault(key, new)
    share_kept = random.choice([0, 0.5, 0.5])
    kept = {new for new in by_key.values() if random.random() < share_kept}
    rename = _renamer(
        {old: new for old, new in names.items() if len(old) > 2 and not old.islower() and new not in kept}
    )
    cells: dict[Cell, Cell] = {}

    def renamed_row(row: Row) -> Row:
        return replace(
            row, cells=tuple(cells.setdefault(one, replace(one, text=rename(one.text))) for one in row.cells)
        )

    tables = tuple(
        replace(
            table,
            rows=tuple(map(renamed_row, table.rows)),
            caption=table.caption and rename(table.caption),
            **{part: tuple(map(rename, getattr(table, part))) for part in ("headings", "above", "below", "before")},
        )
        for table in reading.tables
    )
    paper = reading.paper and replace(
        reading.paper, title=rename(reading.paper.title or ""), abstract=rename(reading.paper.abstract or "")
    )
    texts = {part: text and rename(text) for part in ("title", "text", "typeset") for text in [getattr(reading, part)]}
    labels = {place: _with_names(each, rename) for place, each in document.tables.items()}
    return Labelled(document.source, document.own, labels), replace(reading, tables=tables, paper=paper, **texts)


DISGUISES = (fragment, renamed, outline, unfamiliar)
