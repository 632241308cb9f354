"""Ablation rows as effects: a row that adds or removes something, against its base row in the same table."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kg.names import metric_name, plain_key, setting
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

_MOST_EFFECTS = 40
_MOST_ROWS = 200
"""A longer table is a leaderboard."""
_AVERAGE = re.compile(r"\b(?:avg|average|overall|mean)\b(?! (?:[a-z]+ )?(?:precision|recall|error|rank|iou))", re.I)
_ONE_ON_ANOTHER = re.compile(
    r"cumulativ|incremental(?:ly)? add|progressively|successively|gradually|step.by.step", re.I
)
_ONE_AT_A_TIME = re.compile(r"separately|individually|independently|one at a time|in isolation", re.I)
_QUALITY = (None, "Proportion", "Number", "Points", "Level", "Length", "Angle")

_Row = dict[Hashable, ResultRecord]
_Pair = tuple[ResultRecord, ResultRecord]

_MARK = re.compile(r"(?<!\w)(?:w/o|w\.o\.|without|w/|with)(?=[ .])|\+(?!\+)|(?<!\S)[-−–](?= ?[^\W\d_])", re.IGNORECASE)
_ADDING = ("+", "w/", "with")
_WHOLE = re.compile(r"\b(?:ours?|full|complete|proposed)\b", re.IGNORECASE)
_REMARK = re.compile(r" ?[(\[](?:ours?|full|full model|base|baseline|proposed)[)\]]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Modification:
    stem: str
    """The name before the mark. A row such as "w/o X" has none."""
    adds: bool
    what: str


@dataclass(frozen=True, slots=True)
class _Variant:
    row: int
    base: int
    change: _Modification
    previous: int | None = None
    """The row above, where this one may build on that in place of the base."""


def ablations(
    extraction: Extraction, tables: Sequence[Table], paper: PaperRecord
) -> tuple[list[FindingRecord], list[Notice]]:
    """Their numbers and verdicts are filled in from the results, once the user's corrections are laid over those."""
    by_table = defaultdict(list)
    for result in extraction.results:
        if result.report and not result.report.from_collection:
            by_table[result.table].append(result)
    paired = sorted(zip(tables, extraction.tables, strict=False), key=lambda pair: not _is_ablation(pair[0]))
    found = [effect for table, record in paired for effect in _of_table(table, by_table[record.locator], paper)]
    more = Notice(
        f"its tables give {len(found)} effects; the first {_MOST_EFFECTS} are kept as findings, and every result"
    )
    return found[:_MOST_EFFECTS], [more] * (len(found) > _MOST_EFFECTS)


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
    """1 if the second is better, -1 if it is worse, and 0 if it is the same or that is not known."""
    before, after, direction = pair[0].value or 0, pair[1].value or 0, _direction(pair[1])
    return ((after > before) - (after < before)) * {Direction.HIGHER: 1, Direction.LOWER: -1, None: 0}[direction]


def _is_cost(result: ResultRecord) -> bool:
    facts = metric_name(result.metric.name).facts
    return facts is not None and facts.dimension not in _QUALITY


def _representative(pairs: Sequence[_Pair]) -> list[_Pair]:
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


def _effects(rows: Sequence[_Row], variant: _Variant, caption: str, paper: PaperRecord) -> Iterator[FindingRecord]:
    base, above = variant.base, variant.previous
    if above is not None and _ONE_ON_ANOTHER.search(caption) and (variant.change.adds or above > base):
        base, above = above, None
    # "+ B" below "+ A" may or may not hold A. Removals are made one at a time, unless the caption says otherwise.
    rival = rows[above] if above is not None and variant.change.adds and not _ONE_AT_A_TIME.search(caption) else {}
    for before, after in _representative(_pairs(rows[base], rows[variant.row])):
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
    if len(rows) <= _MOST_ROWS:
        cells = {" ".join(cell.text.split()) for row in table.rows for cell in row.cells}
        labels = [_as_printed(_row_name(next(iter(row.values()))), cells) for row in rows]
        for variant in variants(labels, paper.title or ""):
            yield from _effects(rows, variant, table.caption or "", paper)


def _is_ablation(table: Table) -> bool:
    return "ablat" in " ".join([table.caption or "", *table.headings]).casefold()


def _changes(label: str) -> Iterator[_Modification]:
    """Each way to read the label as a name and a change, the longest name first."""
    for mark in reversed(list(_MARK.finditer(label))):
        stem, what = label[: mark.start()], label[mark.end() :].strip(" .")
        what = what.removesuffix(")") if stem.rstrip().endswith("(") else what
        if any(map(str.isalpha, what)) and not stem.endswith("+"):
            yield _Modification(stem.rstrip(" (,"), mark[0].lower() in _ADDING, _REMARK.sub("", what) or what)


def _as_printed(name: str, cells: Collection[str]) -> str:
    """A row such as "+ X" is read with the name above it put in front. This takes that off again."""
    endings = (name[mark.start() :] for mark in _MARK.finditer(name))
    return name if name in cells else next((ending for ending in endings if ending in cells), name)


def _key(label: str) -> str:
    return plain_key(_REMARK.sub("", label) or label)


class _VariantFinder:
    """Which rows of a table vary another row, and which row that is."""

    def __init__(self, labels: Sequence[str], title: str) -> None:
        self._labels = labels
        self._keys = [_key(label) for label in labels]
        self._short_title = plain_key(title.partition(":")[0]) if ":" in title else None
        self._changes = [list(_changes(label)) for label in labels]
        self._bare = [next((each for each in changes if not each.stem), None) for changes in self._changes]
        self._named = [row for row, bare in enumerate(self._bare) if bare is None]

    def _is_whole(self, row: int) -> bool:
        is_cut_down = any(not change.adds for change in self._changes[row])
        return not is_cut_down and (bool(_WHOLE.search(self._labels[row])) or self._keys[row] == self._short_title)

    def _nearest(self, rows: Sequence[int], row: int) -> int | None:
        """The last one above, or else the first one below."""
        return max((each for each in rows if each < row), default=min(rows, default=None))

    def _opposite(self, row: int, change: _Modification) -> int | None:
        wanted = _Modification(change.stem, not change.adds, change.what)
        neighbours = (each for each in (row - 1, row + 1) if 0 <= each < len(self._labels))
        return next((each for each in neighbours if wanted in self._changes[each]), None)

    def _whole_for(self, row: int) -> int | None:
        """Removals stand below the full model, or above it. Between two other methods they could be either's."""
        above = max((each for each in range(row) if not (bare := self._bare[each]) or bare.adds), default=None)
        below = next((each for each in self._named if each > row), None)
        below_has_own = below is not None and any(self._bare[below + 1 : below + 2])
        if above is not None and self._is_whole(above):
            return above
        if below is not None and not below_has_own and (self._is_whole(below) or self._named == [below]):
            return below
        return (
            self._head_of_block(row, above, is_last=below is None)
            if above is not None and above in self._named
            else None
        )

    def _head_of_block(self, row: int, above: int, *, is_last: bool) -> int | None:
        """The name above a removal may be just another variant, such as "2 layers", of the model further up."""
        heads = [each for each in self._named if any(self._bare[each + 1 : each + 2])]
        if self._bare.count(self._bare[row]) > 1 or (len(heads) > 1 and above == heads[0]):
            return above
        wholes = [each for each in self._named if self._is_whole(each)]
        if len(wholes) == 1 and wholes[0] < row and "full" in self._labels[wholes[0]].casefold():
            return wholes[0]
        return above if is_last and len(heads) == 1 and not wholes else None

    def _of_bare(self, row: int, change: _Modification) -> _Variant | None:
        base = max((each for each in self._named if each < row), default=None) if change.adds else self._whole_for(row)
        if base is None:
            return None
        above = self._bare[row - 1] if row else None
        return _Variant(row, base, change, row - 1 if above and above.adds == change.adds else None)

    def _of_named(self, row: int, change: _Modification) -> _Variant | None:
        rows = [each for each in self._named if each != row and self._keys[each] == _key(change.stem)]
        if not rows and _key(change.stem) in ("ours", self._short_title) and not change.adds:
            rows = [each for each in self._named if self._is_whole(each)]
            rows = rows if len(rows) == 1 else []
        base = self._nearest(rows, row)
        return None if base is None else _Variant(row, base, change)

    def variant(self, row: int) -> _Variant | None:
        bare = self._bare[row]
        for change in [bare] if bare else self._changes[row]:
            if (opposite := self._opposite(row, change)) is not None:
                return _Variant(row, opposite, change) if change.adds else None
            if found := self._of_bare(row, change) if bare else self._of_named(row, change):
                return found
        return None


def variants(labels: Sequence[str], title: str) -> list[_Variant]:
    """`title` is the paper's, whose short name may be that of the full model."""
    rows = _VariantFinder(labels, title)
    return [found for row in range(len(labels)) if (found := rows.variant(row))]
