"""The lineage that tables show: in a column or a row such as "Base model"."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from kg.extract.lineage.sentences import HUB, is_coined, is_of_a_family, is_shared, may_be_a_method
from kg.extract.lineage.words import is_listed
from kg.extract.tables.methods import clean_name
from kg.names import states_size
from kg.names.registry import words_of
from kg.names.settings import setting_key
from kg.names.spelling import CACHE_SIZE
from kg.names.usage import known_role, usage_key
from kg.read.table import Cell, Table
from kg.records import DerivationKind, DerivationRecord, MethodRecord, Paragraph, ResultRecord

_SETTINGS = {
    "base_model": DerivationKind.EXTENDS,
    "backbone": DerivationKind.HAS_COMPONENT,
    "llm": DerivationKind.HAS_COMPONENT,
    "vision_encoder": DerivationKind.HAS_COMPONENT,
}
LONGEST_NAME = 60
_LONGEST_HEADING = 30
_REMARK = re.compile(r" ?[(\[].*")
_BETWEEN_NAMES = re.compile(r", (?![^(]*\))| [+&/] | and ")


@lru_cache(CACHE_SIZE)
def _kind_under(heading: str) -> DerivationKind | None:
    """A heading may be the phrase of a sentence, as "Trained from" is, or end with a part, as "Audio encoder" does."""
    if len(heading := _REMARK.sub("", heading)) > _LONGEST_HEADING:
        return None
    for kind in DerivationKind:
        if is_listed(heading, f"column: {kind}", f"{kind}: predicate"):
            return kind
    words = re.findall(r"[^\W_]+", heading)
    if any(is_listed(word, "of another's model") for word in words):
        return None
    is_part = words and is_listed(words[-1], "column of a part") and not re.search(r"#|\bw/|\d", heading)
    is_part = is_part or is_listed(heading, "column of networks")
    return _SETTINGS.get(setting_key(heading) or "") or (DerivationKind.HAS_COMPONENT if is_part else None)


def is_name(text: str) -> bool:
    is_word = 0 < len(text) <= LONGEST_NAME and text[0].isalpha() and may_be_a_method(text) and is_shared(text)
    return is_word and not known_role(usage_key(text)) and (is_of_a_family(text) or is_coined(text))


def _step(child: str, heading: str, cell: str, locator: str) -> Iterator[DerivationRecord]:
    kind = _kind_under(heading)
    if not kind or not is_shared(child):
        return
    for name in _BETWEEN_NAMES.split(clean_name(HUB.sub("", cell)).name):
        parent = name if states_size(name) and " " not in name.partition("(")[2] else _REMARK.sub("", name)
        # Beside the method Wren, the backbone "Wren-W32" is its size.
        is_size = kind is DerivationKind.HAS_COMPONENT and usage_key(parent).startswith(
            usage_key(child.partition(" (")[0])
        )
        if is_name(parent) and not is_size and (is_of_a_family(parent) or not is_listed(heading, "column of networks")):
            yield DerivationRecord(MethodRecord(child), MethodRecord(parent), kind, f"{heading}: {cell}", locator)


def in_settings(results: Sequence[ResultRecord]) -> Iterator[DerivationRecord]:
    places = {(each.method.name, *pair): each.locator for each in reversed(results) for pair in each.settings}
    for (child, heading, cell), locator in reversed(places.items()):
        # A column that is no known setting is kept under another name, as "Teacher: Rook".
        inner, colon, value = cell.partition(": ")
        yield from _step(child, inner, value, locator) if colon else _step(child, heading, cell, locator)


def _about_models(table: Table, is_wanted: Callable[[str], object]) -> Iterator[tuple[str, str, Cell]]:
    """Each cell under a wanted heading, after its row's model and that heading."""
    headings = [cell.text for cell in table.rows[0].cells] if table.rows else []
    models = words_of("method heading", "table_words")
    column = next(
        (at for at, text in enumerate(headings) if usage_key(text) in models or is_listed(text, "model column")), None
    )
    wanted = [at for at, text in enumerate(headings) if at != column and is_wanted(text)]
    if column is None or not wanted:
        return
    for row in (row for row in table.rows[1:] if len(row.cells) == len(headings)):
        if is_name(child := clean_name(row.cells[column].text).name):
            yield from ((child, headings[at], row.cells[at]) for at in wanted)


def in_list_of_models(table: Table, own: str | None) -> Iterator[DerivationRecord]:
    """A table with no scores: a README's downloads, a column for each model, or the facts of the document's own."""
    for child, heading, cell in _about_models(table, _kind_under):
        yield from _step(child, heading, cell.text, cell.locator)
    for row in table.rows[1:]:
        heading = row.cells[0].text if len(row.cells) == len(table.rows[0].cells) > 1 else ""
        if _kind_under(heading):
            for top, cell in zip(table.rows[0].cells[1:], row.cells[1:], strict=True):
                name = clean_name(top.text).name
                if model := name if is_name(name) else own if len(row.cells) == 2 else None:
                    yield from _step(model, heading, cell.text, cell.locator)


def in_list_of_facts(paragraphs: Sequence[Paragraph], own: str) -> Iterator[DerivationRecord]:
    """A card's items, such as "Base model: Rook"."""
    for paragraph in paragraphs:
        heading, _, value = paragraph.text.partition(": ")
        names = _BETWEEN_NAMES.split(_REMARK.sub("", value)) if 0 < len(value) <= 3 * LONGEST_NAME else []
        if names and all(name.count(" ") < (6 if len(names) == 1 else 3) for name in names):
            yield from _step(own, heading, value.rstrip("."), paragraph.locator)


def descriptions(table: Table) -> Iterator[Paragraph]:
    """What a column such as "Description" says of each model, as the item of a list would."""
    for child, _, cell in _about_models(table, lambda heading: is_listed(heading, "description column")):
        yield Paragraph(f"{child}: {cell.text}", cell.locator)
