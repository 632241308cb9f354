"""Results as tables for a paper."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from string import ascii_lowercase

from kg.ask.compare import Comparison
from kg.ask.engine import Engine
from kg.ask.formatting import ARROWS, first_few, short_id
from kg.ask.leaderboard import groups_of, standings
from kg.ask.listing import Listing, by_key, flat
from kg.ask.results import Result, board_of, without_model_note
from kg.export.bibtex import citation_key
from kg.export.latex.escaping import clipped, tex
from kg.export.latex.floats import (
    COLUMN_GAP,
    PAGE_WIDTH,
    LabelledRows,
    LatexCell,
    LatexTable,
    document,
    plain_tables,
    text_cell,
)
from kg.export.latex.grid import Line, MetricColumn, RowGroup, Score, first_of, lay_out, row_settings
from kg.export.numbers import unit_text

_ROOM_FOR_METHODS = 26
_HEADER_WIDTH = 12
_LONGEST_SETTING = 90
_LONGEST_SPAN = 30
_MODEL = LatexCell(
    r"$^\dagger$", 1, (r"$^\dagger$Model-written: from a language model's summary, not from the paper's table.",)
)
_CORRECTED = LatexCell(r"$^\ddagger$", 1, (r"$^\ddagger$Corrected: the source prints another value.",))
_ALONE = "Not known to be comparable with each other"


def joined(*cells: LatexCell) -> LatexCell:
    notes = tuple(note for cell in cells for note in cell.notes)
    return LatexCell("".join(cell.code for cell in cells), sum(cell.width for cell in cells), notes)


def styled(command: str, cell: LatexCell) -> LatexCell:
    return LatexCell(rf"\{command}{{{cell.code}}}", cell.width, cell.notes)


def _settings_text(settings: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{key.replace('_', ' ')}: {clipped(value, _LONGEST_SETTING)}" for key, value in settings)


class Credits:
    """A citation of a number's paper, or else a letter that points to its source."""

    def __init__(self, results: Iterable[Result]) -> None:
        self._namesakes = Counter({each.source_id: each.source for each in results}.values())
        self._letters: dict[str, str] = {}

    def of(self, result: Result) -> LatexCell:
        if result.paper_id:
            cell = LatexCell(rf"~\cite{{{citation_key(result.paper_id)}}}", 4)
        else:
            lap, place = divmod(len(self._letters), len(ascii_lowercase))
            letter = self._letters.setdefault(result.source_id, f"{ascii_lowercase[place]}{lap or ''}")
            mark = rf"\textsuperscript{{{letter}}}"
            which = f" ({short_id(result.source_id)})" * (self._namesakes[result.source] > 1)
            cell = LatexCell(mark, 1, (f"{mark}From {tex(result.source + which)}.",))
        return joined(cell, _MODEL) if result.written_by_model else cell


def with_spread(cell: LatexCell, spread: str | None) -> LatexCell:
    return joined(cell, LatexCell(rf"\,{{\scriptsize$\pm${spread}}}", len(spread) + 1)) if spread else cell


def _value(entry: Score | None) -> LatexCell:
    if entry is None:
        return LatexCell("--", 1)
    cell = LatexCell(entry.value.replace("-", "$-$"), len(entry.value))
    cell = styled("textbf", cell) if entry.is_best else cell
    cell = with_spread(cell, entry.spread)
    return joined(cell, _CORRECTED) if "value" in entry.result.set_by_user else cell


def _header_lines(column: MetricColumn) -> list[str]:
    """Words are stacked, since a header is wider than its numbers."""
    words = [*column.part.split(), *column.metric.split(), unit_text(column.unit)]
    lines: list[str] = []
    for word in filter(None, words):
        if lines and len(lines[-1]) + len(word) < (_HEADER_WIDTH if word[0] != "(" else _HEADER_WIDTH // 2):
            lines[-1] += f" {word}"
        else:
            lines.append(clipped(word, 2 * _HEADER_WIDTH))
    return [*lines[:-1][:5], f"{lines[-1] if lines else ''} {ARROWS.get(column.direction or '', '')}".strip()]


def _header(column: MetricColumn) -> LatexCell:
    return stacked(_header_lines(column))


def stacked(lines: Sequence[str]) -> LatexCell:
    code = r"\\".join(map(tex, lines))
    box = rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{code}\end{{tabular}}"
    return LatexCell(box if len(lines) > 1 else code, max(map(len, lines)))


def _method_cells(lines: Sequence[Line], row_group: RowGroup) -> Iterator[LatexCell]:
    """Each with the settings that its row group's label leaves out, and that tell it from a row of the same name."""
    results = [first_of(line) for line in lines]
    names = Counter(each.method for each in results)
    shared = Counter((each.method, setting) for each in results for setting in row_settings(each))
    for result in results:
        own = [
            setting
            for setting in row_settings(result)
            if (row_group.protocol is None and setting[0] in result.protocol)
            or shared[result.method, setting] < names[result.method]
        ]
        remarks = "; ".join(filter(None, ("reference" * result.is_reference, _settings_text(own))))
        yield text_cell(f"{result.method} ({remarks})" if remarks else result.method)


def _block(
    row_group: RowGroup, lines: Sequence[Line], columns: Sequence[MetricColumn], name: str, credits: Credits
) -> LabelledRows:
    """A citation that all rows share stands once, in the label."""
    cited = [credits.of(first_of(line)) for line in lines]
    is_shared = len(set(cited)) == 1 and row_group.protocol is not None
    rows = [
        [method if is_shared else joined(method, credit), *(_value(line.get(column)) for column in columns)]
        for method, credit, line in zip(_method_cells(lines, row_group), cited, lines, strict=True)
    ]
    if row_group.protocol is None:
        return LabelledRows(rows, styled("textit", text_cell(name)) if name else None)
    said = _settings_text(row_group.protocol) or ("As reported in one source" if is_shared else "Comparable results")
    label = styled("textit", text_cell(f"{name}{said[0].upper()}{said[1:]}"))
    return LabelledRows(rows, joined(label, cited[0]) if is_shared else label)


def _table(columns: Sequence[MetricColumn], row_groups: Sequence[RowGroup], credits: Credits) -> LatexTable:
    filled = [(row_group, lines) for row_group in row_groups if (lines := row_group.within(columns))]
    blocks = []
    for number, (row_group, lines) in enumerate(filled, start=1):
        if row_group.protocol is None:
            name = "Not known to be comparable with any other row" if len(filled) > 1 else _ALONE * (len(lines) > 1)
        else:
            name = f"Group {number}. " * (len(filled) > 1)
        blocks.append(_block(row_group, lines, columns, name, credits))
    boards = [(name, len(list(own))) for name, own in groupby(column.board for column in columns)]
    named = {each.board: f" ({_settings_text(each.protocol)})" * bool(each.protocol) for each in columns}
    caption = f"Results on {', '.join(name + protocol for name, protocol in named.items())}."
    if any(entry.is_best for _, lines in filled for line in lines for entry in line.values()):
        caption += " Bold: the best in its column" + (" within its group." if len(filled) > 1 else ".")
    if len(filled) > 1:
        caption += " Groups are not known to be comparable with each other."
    spans = [(LatexCell(), 1), *((text_cell(clipped(name, _LONGEST_SPAN)), count) for name, count in boards)]
    header = [text_cell("Method"), *map(_header, columns)]
    return LatexTable(tex(caption), header, [False] + [True] * len(columns), blocks, spans if len(boards) > 1 else ())


def _side_by_side(columns: Sequence[MetricColumn], row_groups: Sequence[RowGroup]) -> Iterator[list[MetricColumn]]:
    """As many columns as fit the page. A column that shares no row with those before it starts a new table."""
    widths = {column: _header(column).width for column in columns}
    rows: dict[MetricColumn, set[int]] = defaultdict(set)
    for line in (line for row_group in row_groups for same in row_group.lines.values() for line in same):
        for column, entry in line.items():
            widths[column] = max(widths[column], _value(entry).width)
            rows[column].add(id(line))

    def width(chosen: Sequence[MetricColumn]) -> int:
        under = {
            name: sum(widths[each] + COLUMN_GAP for each in own)
            for name, own in groupby(chosen, lambda each: each.board)
        }
        return sum(max(need, min(len(name), _LONGEST_SPAN) * (len(under) > 1)) for name, need in under.items())

    chosen: list[MetricColumn] = []
    for column in columns:
        is_related = any(not rows[column].isdisjoint(rows[each]) for each in chosen)
        if chosen and (not is_related or width([*chosen, column]) > PAGE_WIDTH - _ROOM_FOR_METHODS):
            yield chosen
            chosen = []
        chosen.append(column)
    if chosen:
        yield chosen


def _noise_notes(rows: Iterable[object]) -> list[str]:
    noisy = [f"{board_of(row.a)} {row.a.metric}" for row in rows if isinstance(row, Comparison) and row.within_noise]
    return [f"The gap is within noise, at 95 percent, on: {', '.join(dict.fromkeys(noisy))}."] if noisy else []


def _deviation_notes(results: Iterable[Result]) -> list[str]:
    """A ± is otherwise a standard error."""
    by_runs = by_key((each for each in results if each.sd is not None), lambda each: each.runs)
    return [
        "Mean ± standard deviation"
        + f" of {runs} runs" * bool(runs)
        + f": {first_few(list(dict.fromkeys(each.method for each in own)))}."
        for runs, own in by_runs.items()
    ]


def _plain(listing: Listing[object]) -> list[LatexTable]:
    """Each field that holds a word or a number, without the ids."""
    rows = [
        {
            name: "" if value is None else "; ".join(value) if isinstance(value, list) else str(value)
            for name, value in flat(row)
            if not isinstance(value, list) or all(isinstance(each, str) for each in value)
        }
        for row in listing.to_dicts()
    ]
    names = [
        name for name in rows[0] if name != "id" and not name.endswith("_id") and any(row.get(name) for row in rows)
    ]
    cells = [{name: row.get(name, "") for name in names or rows[0]} for row in rows]
    return list(plain_tables("", dict.fromkeys(cells[0], False), cells))


def latex(engine: Engine, listing: Listing[object]) -> str:
    sides = [side for row in listing for side in ((row.a, row.b) if isinstance(row, Comparison) else (row,))]
    results = {each.id: each for each in sides if isinstance(each, Result)}
    if listing and not results:
        return document(_plain(listing), listing.notes)
    place = {iri: number for number, iri in enumerate(results)}
    groups = groups_of(standings(engine, list(results.values())))
    ordered = [sorted(group, key=lambda each: place[each.id]) for group in groups]
    columns, row_groups = lay_out(sorted(ordered, key=lambda group: place[group[0].id]))
    credits = Credits(results.values())
    tables = [_table(chosen, row_groups, credits) for chosen in _side_by_side(columns, row_groups)]
    means = _deviation_notes(each for group in groups for each in group)
    return document(tables, [*means, *_noise_notes(listing), *without_model_note(listing.notes)])
