"""The numbers of a grid, each with its row, its column and what their labels say was measured."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from kg.extract.cells import DecimalMark, ambiguity, decimal_mark_of
from kg.extract.notices import quoted, refusal
from kg.extract.tables.columns import Column, Content
from kg.extract.tables.facets import Facets, facets_along
from kg.extract.tables.grid import Axis, Grid
from kg.extract.tables.header import names_column
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.labels import alternatives, read_label
from kg.extract.tables.prose import labels_of_parts
from kg.extract.tables.spreads import spread_of
from kg.extract.tables.subjects import Subject, Tag, subject_of
from kg.extract.tables.values import Value, is_blank, value_beside_badge, values_in
from kg.extract.tables.words import BRACKETS, is_a, unbracketed, words_in
from kg.names.metrics import is_metric
from kg.read.table import Cell
from kg.records import Notice, Role

_ROLES_OF_PARTS = (Role.METRIC, Role.SPLIT, Role.BENCHMARK, Role.SUBSET, Role.CONDITION)


class Score(NamedTuple):
    cell: Cell
    value: Value
    row: Facets
    column: Facets
    subject: Subject
    spread: Decimal | None
    """From a column of its own."""
    headings: tuple[str, ...]
    """Those that may say what its spread is, the nearest first."""
    sureness: float
    """That its column holds scores."""


@dataclass(slots=True)
class Scores:
    found: list[Score] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    missing: int = 0


def read_scores(grid: Grid, judge: LabelJudge, passages: tuple[str, ...], usual_mark: DecimalMark | None) -> Scores:
    """`usual_mark` is the decimal mark where neither a column nor the table shows it."""
    rows, columns = facets_along(grid, Axis.ROW), facets_along(grid, Axis.COLUMN)
    whole = decimal_mark_of(text for column in grid.columns for text in column.texts) or usual_mark
    marks = [decimal_mark_of(column.texts) or whole for column in grid.columns]
    sentinels = [("-1", "-1.0") * _uses_minus_one_for_missing(column) for column in grid.columns]
    owners = {each.index: _named_after(each, grid) for each in grid.all_columns if each.content is Content.SPREAD}
    spreads = [_spread_beside(grid, column, owners) for column in grid.columns]
    headings = [
        (*(beside.path[-1:] if beside else ()), *reversed(column.path))
        for column, beside in zip(grid.columns, spreads, strict=True)
    ]
    subject = cache(lambda tags: subject_of(tags, judge))
    corner = _parted_corner(grid)
    scores = Scores()
    unread, negated = [], []
    for line, row in zip(grid.lines, rows, strict=True):
        cells = line.row.cells
        labels = tuple(tag.text for tag in row.tags)
        for column, head, mark, sentinel, beside, above in zip(
            grid.columns, columns, marks, sentinels, spreads, headings, strict=True
        ):
            cell = cells[column.index]
            text = cell.text.strip()
            if is_blank(text) or text in sentinel:
                scores.missing += bool(text)
            elif column.index and cell is cells[column.index - 1]:
                continue
            elif row.is_negated and text.startswith("-"):
                negated.append(cell)
            elif values := values_in(text, mark) or value_beside_badge(text, mark):
                spread = values_in(cells[beside.index].text.strip("± "), mark) if beside else ()
                deviation = abs(spread[0].number.value) if spread and spread[0] else None
                scores.missing += values.count(None)
                for value, (tags, own, over) in zip(
                    values, _parts(row, head, len(values), corner, passages, judge), strict=True
                ):
                    if value:
                        sureness = grid.sureness[column.cells[0]]
                        scores.found.append(
                            Score(cell, value, own, over, subject(tags), deviation, above + labels, sureness)
                        )
            elif doubt := ambiguity(text, mark):
                scores.notices.append(refusal(f"the value {doubt}", cell.locator))
            else:
                unread.append(cell)
    if negated:
        message = f"{len(negated)} values seem to have had their sign reversed, and are not read"
        scores.notices.append(refusal(message, negated[0].locator))
    if unread:
        count = f"{len(unread)} cells hold no number and give" if unread[1:] else "1 cell holds no number and gives"
        scores.notices.append(
            Notice(f"{count} no result, such as {quoted(' '.join(unread[0].text.split()))}", unread[0].locator)
        )
    return scores


def _spread_beside(grid: Grid, column: Column, owners: dict[int, Column | None]) -> Column | None:
    """That which is named after it, as "acc_std" is after "acc_mean", or else the next, if it is no other's."""
    if own := [index for index, owner in owners.items() if owner is column]:
        return grid.all_columns[own[0]]
    following = grid.all_columns[column.index + 1 : column.index + 3]
    after = next((each for each in following if each.content is not Content.EMPTY), None)
    return after if after and after.content is Content.SPREAD and not owners[after.index] else None


def _named_after(spread: Column, grid: Grid) -> Column | None:
    name = words_in(spread_of(spread.own_heading) or "")
    for column in reversed(grid.columns if name else ()):
        words = tuple(word for word in words_in(column.own_heading) if not is_a("average", word))
        if column.index < spread.index and words == name:
            return column
    return None


def _uses_minus_one_for_missing(column: Column) -> bool:
    texts = column.texts
    negative = {text for text in texts if text.startswith("-")}
    return negative <= {"-1", "-1.0"} and any(text[0].isdigit() and not text.startswith(("0", "1.0")) for text in texts)


def _parted_corner(grid: Grid) -> str:
    """The "AP/AOS" of a heading over the rows' labels such as "Method (AP/AOS)", but not "Method/Dataset"."""
    for column in grid.all_columns[: grid.columns[0].index]:
        for text in (*BRACKETS.findall(column.own_heading), column.own_heading):
            labels = [read_label(part.strip()) for part in text.split("/")]
            if (
                labels[1:]
                and any(each.metric or each.split for each in labels)
                and not any(names_column(each.written) for each in labels)
            ):
                return text
    return ""


def _parts(
    row: Facets, column: Facets, count: int, corner: str, passages: tuple[str, ...], judge: LabelJudge
) -> Sequence[tuple[tuple[Tag, ...], Facets, Facets]]:
    """The labels, row and column of each of a cell's values. A label, the text around or the method parts them."""
    tags = column.tags + row.tags if column.name else row.tags + column.tags
    if count == 1:
        return [(tags, row, column)]
    for at in reversed(range(len(tags))):
        if parts := alternatives(tags[at].text, count):
            return [((*tags[:at], *_part_of(tags[at], part, judge), *tags[at + 1 :]), row, column) for part in parts]
    if parts := alternatives(corner, count) or labels_of_parts(passages, count):
        # In "AP/AVP" the known metric shows what the other is.
        roles = [Role.METRIC if is_metric(parts[0]) else _likeliest_role(part, judge) for part in parts]
        return [((*tags, Tag(role, part)), row, column) for role, part in zip(roles, parts, strict=True)]
    name = " ".join(row.name)
    if names := alternatives(name, count) or ([name.partition(" +")[0], name] if count == 2 and " +" in name else None):
        return [
            (tags, replace(row, name=[own], settings=[_own_share(pair, at, count) for pair in row.settings]), column)
            for at, own in enumerate(names)
        ]
    return [
        (tags, row, replace(column, settings=[*column.settings, ("value in cell", str(at + 1))])) for at in range(count)
    ]


def _likeliest_role(text: str, judge: LabelJudge) -> Role:
    return max(_ROLES_OF_PARTS, key=judge.chances(text).__getitem__)


def _part_of(whole: Tag, text: str, judge: LabelJudge) -> list[Tag]:
    """In "SQuAD EM/F1" the benchmark belongs to each part."""
    benchmark = read_label(whole.text).benchmark
    if benchmark and not read_label(text).benchmark:
        return [Tag(Role.BENCHMARK, unbracketed(benchmark)), Tag(_likeliest_role(text, judge), text)]
    return [whole._replace(text=text, role=_likeliest_role(text, judge) if whole.role is Role.NOTHING else whole.role)]


def _own_share(setting: tuple[str, str], at: int, count: int) -> tuple[str, str]:
    """A row that holds two methods may hold two resolutions as well."""
    parts = re.split(r" ?/ ?| ", setting[1])
    return (setting[0], parts[at]) if len(parts) == count and parts[0][-1:].isdigit() else setting
