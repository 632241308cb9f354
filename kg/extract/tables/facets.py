"""What a row or a column adds to the numbers in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kg.extract.tables.columns import Column
from kg.extract.tables.labels import Label, is_metric, looks_like_method, read_label
from kg.extract.tables.layout import Line
from kg.extract.tables.methods import code_among, paper_among
from kg.extract.tables.roles import NAMING_ROLES, Role, role_of_numbers, share
from kg.extract.tables.values import SIZE, has_value, is_amount, is_blank
from kg.extract.tables.words import is_a, mentioned_setting, mentions, tidy, unbracketed
from kg.names import setting_key
from kg.read.table import Cell
from kg.records import Direction, PaperRecord

_LONGEST_DETAIL = 200


@dataclass(slots=True)
class Facets:
    """What one row, or one column, says of its numbers."""

    name: list[str] = field(default_factory=list)
    written_name: list[str] = field(default_factory=list)
    labels: tuple[Label, ...] = ()
    settings: list[tuple[str, str]] = field(default_factory=list)
    marks: tuple[str, ...] = ()
    group: str | None = None
    date: str | None = None
    paper: PaperRecord | None = None
    origin: PaperRecord | None = None
    code_urls: tuple[str, ...] = ()
    direction: Direction | None = None
    is_negated: bool = False
    """Some collections store a lower-is-better value with a minus sign, and say so in a column."""


def continued(lines: Sequence[Line], columns: Sequence[Column]) -> list[list[Cell]]:
    """Each row's cells, where a blank label continues the one above, or the only one between two rules."""
    grid = [list(line.row.cells) for line in lines]
    starts = [at for at, line in enumerate(lines) if at == 0 or line.starts_section]
    first_value = next((column.index for column in columns if column.role is Role.VALUE), 0)
    last_name = max((column.index for column in columns[:first_value] if column.role in NAMING_ROLES), default=0)
    for column in columns[:first_value]:
        if column.role not in NAMING_ROLES and not (column.role is Role.SETTING and column.index <= last_name):
            continue
        if (
            column.role is Role.TEXT
            and column.index == last_name
            and column.index > 0
            and any(other.role is Role.METHOD for other in columns[:last_name])
        ):
            continue
        above: Cell | None = None
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            filled = [row[column.index] for row in grid[start:end] if text_of(row[column.index])]
            above = filled[0] if len(set(filled)) == 1 and len(starts) > 1 else above
            for row in grid[start:end]:
                if text_of(row[column.index]) not in ("", '"', "〃"):
                    above = row[column.index]
                elif above:
                    row[column.index] = above
    return grid


def text_of(cell: Cell) -> str:
    return " ".join(cell.text.split()) or " ".join(cell.citations)


def parted_headings(values: Sequence[Column]) -> list[Column]:
    """One heading may hold a method and a metric, as "SVM F1" and "Recall (SVM)" do. They become two levels."""
    labels = [read_label(column.own_heading) for column in values]
    names = sorted({label.rest for label in labels if label.rest and label.metric}, key=len, reverse=True)
    if len(names) < 2 or sum(bool(label.rest and label.metric) for label in labels) * 4 < len(labels):
        return _parted_at_brackets(values)
    parted = []
    for column in values:
        name = next((name for name in names if name in column.own_heading), None)
        metric = tidy(column.own_heading.replace(name, " ", 1)) if name else ""
        parted.append(replace(column, path=(*column.path[:-1], name), metric=metric) if name and metric else column)
    return parted


def _parted_at_brackets(values: Sequence[Column]) -> list[Column]:
    """As in "A (day), B (day), A (night), B (night)". A size in brackets belongs to the name."""
    found = [re.fullmatch(r"([^()]+?) ?\(([^\W\d][^()\d/+]*)\)", column.own_heading) for column in values]
    pairs = [(each[1], each[2]) for each in found if each and not SIZE.fullmatch(each[2])]
    names, conditions = {name for name, _ in pairs}, {condition for _, condition in pairs}
    if min(len(names), len(conditions)) < 2 or not len(set(pairs)) == len(values) == len(names) * len(conditions):
        return list(values)
    return [
        replace(column, path=(*column.path[:-1], name), condition=condition)
        for column, (name, condition) in zip(values, pairs, strict=True)
    ]


def column_facets(column: Column, holds_method: bool, corner: str) -> Facets:
    facets = Facets(marks=tuple(mark for cell in column.heads for mark in cell.marks))
    labels = []
    for part in column.path:
        label = read_label(part)
        is_measure = (
            not label.rest and not label.is_doubtful and (not label.metric or is_metric(label.metric) or label.unit)
        )
        if not holds_method or (is_measure and not looks_like_method(part) and (len(column.path) > 1 or label.metric)):
            labels.append(label)
        elif not is_a("method heading", part):
            facets.written_name.append(part)
            labels += [Label(part)] if len(column.path) > 1 and not looks_like_method(part) else []
    if column.metric:
        label = read_label(column.metric)
        labels.append(label if label.metric else replace(label, metric=label.rest, rest=None))
    facets.labels = (*labels, read_label(column.condition)) if column.condition else tuple(labels)
    facets.name = list(facets.written_name)
    if len(facets.name) == 1 and is_amount(facets.name[0]):
        facets.name = [f"w/ {corner} = {facets.name[0]}" if corner else f"w/ {facets.name[0]}"]
    if len(facets.name) > 1 and (mentions("variant", facets.name[0]) or is_a("method group", facets.name[0])):
        facets.group = facets.name.pop(0)
    if holds_method:
        links = tuple(link for cell in column.heads for link in cell.links)
        facets.origin, facets.code_urls = paper_among(links), code_among(links)
    return facets


def role_of_row(cells: Sequence[Cell], columns: Sequence[Column], methods_across: bool) -> tuple[Role, str | None, str]:
    """A row may hold no results either: the methods' sizes, or their gains over a baseline."""
    naming = [column for column in columns if column.role in NAMING_ROLES]
    headed = [column for column in naming if column.role is Role.METHOD and not methods_across]
    first_value = next((at for at, column in enumerate(columns) if column.role is Role.VALUE), len(columns))
    leading = [column for column in naming if column.index <= first_value]
    names = [text_of(cells[column.index]) for column in headed[:1] or leading or naming]
    label = next(filter(None, reversed(names)), "")
    texts = [
        text
        for column in columns
        if column.role is Role.VALUE and not is_blank(text := cells[column.index].text.strip())
    ]
    if not texts:
        return Role.EMPTY, None, label
    if not methods_across:
        is_signed = share(lambda text: text.lstrip("(").startswith(("+", "↑", "↓")), texts) > 0.5
        first = unbracketed(label).split(" ")[0]
        if (
            is_signed
            or is_a("change", label)
            or (is_a("change", first) and first.lower() not in ("diff", "imp", "delta"))
        ):
            return Role.CHANGE, None, label
        return (Role.SETTING, "shots", label) if is_a("setting shots", label.strip("# ")) else (Role.VALUE, None, label)
    role, key = role_of_numbers([label], texts)
    if role is Role.VALUE and share(has_value, texts) < 0.3:
        return Role.SETTING, setting_key(label) or mentioned_setting(label), label
    return role, key, label


def setting_of(heading: str, key: str | None, text: str) -> tuple[str, str]:
    """A registered setting, with the heading's multiplier as in "Params (M)", or else a descriptive detail."""
    text = " ".join(text.split())[:_LONGEST_DETAIL]
    if key is None:
        return "details", f"{heading}: {text}" if heading else text
    multiplier = re.search(r"[(/] ?([KMBG]|[KMG]B)\)?$|^([GMT])(?:FLOP|MAC)", heading)
    if (
        key == "size"
        and re.fullmatch(r"[0-9]{3,4}(?:[x×][0-9]{3,4})?", text)
        and not multiplier
        and re.search(r"(?i)pix|px|x|×", heading + text)
    ):
        key = "resolution"
    return key, text + (multiplier[1] or multiplier[2]) if multiplier and has_value(text) else text
