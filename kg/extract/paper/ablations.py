"""Ablation rows as effects: a row that adds or removes something, against its base row in the same table."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from kg.extract.paper.variants import Variant, as_printed, variants
from kg.names import metric_name, setting
from kg.read.table import Table
from kg.records import (
    Basis,
    Direction,
    Extraction,
    FindingKind,
    FindingRecord,
    Notice,
    PaperRecord,
    ResultRecord,
    SettingKind,
)

MOST_EFFECTS = 40
MOST_ROWS = 200
"""A longer table is a leaderboard."""
_AVERAGE = re.compile(r"\b(?:avg|average|overall|mean)\b(?! (?:[a-z]+ )?(?:precision|recall|error|rank|iou))", re.I)
_ONE_ON_ANOTHER = re.compile(
    r"cumulativ|incremental(?:ly)? add|progressively|successively|gradually|step.by.step", re.I
)
_ONE_AT_A_TIME = re.compile(r"separately|individually|independently|one at a time|in isolation", re.I)
_QUALITY = (None, "Proportion", "Number", "Points", "Level", "Length", "Angle")

_Row = dict[Hashable, ResultRecord]
_Pair = tuple[ResultRecord, ResultRecord]


def _column(result: ResultRecord) -> Hashable:
    """With the settings under which it was measured, but for one that the row's own label changes."""
    known = (each for pair in result.settings if (each := setting(*pair)) and each.kind is SettingKind.PROTOCOL)
    is_labelled = re.search(r"\bCoT\b|chain.of.thought", result.written.method, re.I)
    protocol = frozenset(
        (each.key, each.value.key) for each in known if each.key != "chain_of_thought" or not is_labelled
    )
    return result.benchmark.name, result.metric.name, result.split, protocol


def _row_name(result: ResultRecord) -> str:
    """Without a count of parameters from the next column, unless that tells two methods apart."""
    size = dict(result.settings).get("parameters", "")
    return result.written.method if size in result.method.name else result.written.method.removesuffix(f" {size}")


def _conditions(result: ResultRecord, base: ResultRecord) -> str:
    """Those that both rows share, such as the shots of their column."""
    shared = [
        f"{key}={value}" for key, value in result.settings if (key, value) in base.settings and key != "parameters"
    ]
    return f" ({', '.join(shared)})" if shared else ""


def _label(result: ResultRecord) -> tuple[str, str | None]:
    return result.written.method, result.method.group


def _rows(results: Sequence[ResultRecord]) -> list[_Row]:
    """One for each label, wherever its cells stand. Where a label recurs, one for each run of cells."""
    by_label = defaultdict(list)
    for result in results:
        by_label[_label(result)].append(result)
    groups = list(by_label.values())
    if any(len(set(map(_column, group))) < len(group) for group in groups):
        groups = [list(run) for _, run in groupby(results, _label)]
    rows = []
    for group in groups:
        cells = defaultdict(list)
        for result in group:
            cells[_column(result)].append(result)
        # A row keeps its place even if no cell can be paired, so that its variants go to no other base.
        rows.append({column: each[0] for column, each in cells.items() if len(each) == 1} or {object(): group[0]})
    return rows


def _direction(result: ResultRecord) -> Direction | None:
    name = metric_name(result.metric.name)
    facts = name.facts or metric_name(result.metric.measured_as or result.metric.name).facts
    return result.metric.direction or name.stated_direction or (facts.direction if facts else name.likely_direction)


def _gain(pair: _Pair) -> int:
    """1 if the second is better, -1 if it is worse, and 0 if it is the same or there is no telling."""
    before, after, direction = pair[0].value or 0, pair[1].value or 0, _direction(pair[1])
    return ((after > before) - (after < before)) * {Direction.HIGHER: 1, Direction.LOWER: -1, None: 0}[direction]


def _is_cost(result: ResultRecord) -> bool:
    facts = metric_name(result.metric.name).facts
    return facts is not None and facts.dimension not in _QUALITY


def _telling(pairs: Sequence[_Pair]) -> list[_Pair]:
    """The table's one average. Else its first measure of quality, and the first that goes the other way."""
    ranked = sorted(pairs, key=lambda pair: (_is_cost(pair[1]), _direction(pair[1]) is None))
    quality = [pair for pair in ranked if not _is_cost(pair[1])]
    averages = [pair for pair in quality if _AVERAGE.search(f"{pair[1].written.benchmark} {pair[1].written.metric}")]
    if len(averages) == 1:
        return averages
    shown = averages or quality or ranked
    shown = [pair for pair in shown if _gain(pair)] or shown
    return [*shown[:1], *[pair for pair in shown[1:] if _gain(pair) * _gain(shown[0]) < 0][:1]]


def _pairs(before: _Row, after: _Row) -> list[_Pair]:
    pairs = ((before[column], result) for column, result in after.items() if column in before)
    return [pair for pair in pairs if pair[0].value is not None and pair[1].value is not None]


def _effects(rows: Sequence[_Row], variant: Variant, caption: str, paper: PaperRecord) -> Iterator[FindingRecord]:
    base, above = variant.base, variant.previous
    if above is not None and _ONE_ON_ANOTHER.search(caption) and (variant.change.adds or above > base):
        base, above = above, None
    # "+ B" below "+ A" may or may not hold A. Removals are made one at a time, unless the caption says otherwise.
    rival = rows[above] if above is not None and variant.change.adds and not _ONE_AT_A_TIME.search(caption) else {}
    for before, after in _telling(_pairs(rows[base], rows[variant.row])):
        other = rival.get(_column(after))
        is_in_doubt = other is not None and _gain((other, after)) != _gain((before, after))
        intervention = f"{'add' if variant.change.adds else 'remove'} {variant.change.what}"
        scope = " ".join(filter(None, (after.benchmark.name, after.split))) + _conditions(after, before)
        yield FindingRecord(
            FindingKind.EFFECT,
            f"{intervention}, against the row '{_row_name(before)}'"
            + (" (it may also hold the rows between)" if other else "")
            + f", on {scope}, {after.metric.name}",
            after.locator,
            paper,
            intervention=intervention,
            subject=before.method.name,
            scope=scope,
            metric=after.metric.name,
            verdict="unclear" if is_in_doubt else None,
            before_result=before,
            after_result=after,
            basis=Basis.INFERRED,
        )


def _of_table(table: Table, results: Sequence[ResultRecord], paper: PaperRecord) -> Iterator[FindingRecord]:
    rows = _rows(results)
    if len(rows) <= MOST_ROWS:
        cells = {" ".join(cell.text.split()) for row in table.rows for cell in row.cells}
        labels = [as_printed(_row_name(next(iter(row.values()))), cells) for row in rows]
        for variant in variants(labels, paper.title or ""):
            yield from _effects(rows, variant, table.caption or "", paper)


def _is_ablation(table: Table) -> bool:
    return "ablat" in " ".join([table.caption or "", *table.headings]).casefold()


def ablations(
    extraction: Extraction, tables: Sequence[Table], paper: PaperRecord
) -> tuple[list[FindingRecord], list[Notice]]:
    """Their numbers and verdicts are filled in from the results, once the user's corrections are laid over those."""
    by_table = defaultdict(list)
    for result in extraction.results:
        if result.report and not result.report.from_collection:
            by_table[result.table].append(result)
    accounts = sorted(zip(tables, extraction.tables, strict=False), key=lambda pair: not _is_ablation(pair[0]))
    found = [effect for table, account in accounts for effect in _of_table(table, by_table[account.locator], paper)]
    more = Notice(
        f"its tables give {len(found)} effects; the first {MOST_EFFECTS} are kept as findings, and every result"
    )
    return found[:MOST_EFFECTS], [more] * (len(found) > MOST_EFFECTS)
