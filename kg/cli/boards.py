"""Commands that answer across documents, and what people see of their answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

import typer

from kg.ask.best import Placing
from kg.ask.formatting import ARROWS, counted, number, short_id
from kg.ask.listing import LimitNote, Listing, grouped
from kg.ask.table import TableCell, columns_in, footnote_numbers, shown_deviation, shown_value
from kg.cli.app import MetricOption
from kg.cli.output import Answer, Rows, Section
from kg.cli.questions import BenchmarkArgument, MaxSizeOption, UntilOption
from kg.cli.views import marked, value_of
from kg.graph import Graph

_ROWS_OF_BOARDS = (12, 5, 5)
"""What fits one screen."""
_LONGEST_TITLE = 40


def _paper(row: Placing) -> str:
    """A paper that only prints a baseline must not seem to be the baseline's own."""
    title = "in " * (row.run_by != "authors") + (row.paper or row.source)
    return marked(title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…", row.written_by_model)


def _line(row: Placing, variants: int) -> dict[str, str]:
    notes = (
        f"within noise of rank {row.within_noise_of}" * bool(row.within_noise_of),
        "reference" * row.is_reference,
        "quoted" * (row.run_by == "quoted"),
        "run by others" * (row.run_by == "independent"),
        f"printed as {row.written.value}" * (row.score != row.value),
        f"in {row.sources} sources" * (row.sources > 1),
        row.picked or counted(len(row.other_values), "other value") * bool(row.other_values),
        counted(variants, "more variant") * bool(variants),
        "in doubt" * bool(row.doubts),
    )
    return {
        "rank": str(row.rank or "–"),
        "method": row.method,
        "value": value_of(row) if row.score == row.value else number(row.score),
        "paper": _paper(row),
        "date": (row.date or row.paper_date or "")[:7],
        "evidence": row.evidence.replace("_", " "),
        "note": "; ".join(filter(None, notes)),
        "id": short_id(row.id),
    }


def _lines(board: Sequence[Placing], most: int | None) -> list[dict[str, str]]:
    """On one screen, the best of a paper's own variants stands for those that nobody else prints."""
    if most is None or len(board) <= most:
        return [_line(row, 0) for row in board]
    firsts = {row.source_id: row for row in reversed(board) if row.run_by == "authors"}
    folded = {row.id for row in board if row.run_by == "authors" and row.sources == 1 and row != firsts[row.source_id]}
    variants = Counter(firsts[row.source_id].id for row in board if row.id in folded)
    return [_line(row, variants[row.id]) for row in board if row.id not in folded][:most]


def _boards(rows: Sequence[Placing], *, is_whole: bool) -> Iterator[Section]:
    boards, shown = grouped(rows, lambda row: row.board), 0
    is_cut = isinstance(rows, Listing) and any(isinstance(note, LimitNote) for note in rows.notes)
    for board, most in zip(boards, [None] * len(boards) if is_whole else _ROWS_OF_BOARDS, strict=False):
        first, lines = board[0], _lines(board, most)
        shown += len(lines)
        metric = f"{first.metric} {ARROWS.get(first.direction or '', '(direction not known)')}"
        said = [
            f"{'At least ' * (is_cut and board is boards[-1])}{counted(len(board), 'method')} on {first.board_label}."
        ]
        said += [f"Apart from board 1: {first.board_reason}."] * bool(first.board_reason)
        said += ["No error is known, so near ranks may be noise."] * (
            first.board == 1 and len(board) > 1 and all(row.margin is None for row in board)
        )
        yield Section(lines, f"Board {first.board}: {metric}", said)
    closing = ["Nothing is best across boards."] * (len(boards) > 1)
    closing += [f"Showing {shown} of {len(rows)} rows on {counted(len(boards), 'board')}: --all shows all."] * (
        shown < len(rows)
    )
    if closing:
        yield Section(lines=closing)


def best(
    graph: Graph,
    benchmark: BenchmarkArgument,
    metric: MetricOption = None,
    split: Annotated[str | None, typer.Option(help="Only the boards on this split.")] = None,
    max_size: MaxSizeOption = None,
    until: UntilOption = None,
    is_whole: Annotated[bool, typer.Option("--all", help="Show every board and method, as JSON and CSV do.")] = False,
) -> Rows:
    """Say who is best: each method once, from its origin, on the boards that the evidence holds together.

    Example: `kg best TruthfulQA --max-size 13B`
    """
    rows = graph.best(benchmark, metric, split=split, max_size=max_size, until=until)
    return Rows(rows, partial(_boards, is_whole=is_whole))


def _wide(cells: Sequence[TableCell]) -> Iterator[Section]:
    numbers, columns = footnote_numbers(cells), columns_in(cells)
    rows, bold = [], set()
    for at, own in enumerate(grouped(cells, lambda cell: cell.row)):
        values = {
            cell.column: " ± ".join(filter(None, (shown_value(cell), shown_deviation(cell))))
            + "".join(f" [{numbers[note]}]" for note in cell.footnotes)
            for cell in own
        }
        papers = "; ".join(dict.fromkeys(marked(cell.source, cell.written_by_model) for cell in own))
        rows.append({"method": own[0].row, **dict.fromkeys(columns, "–"), **values, "from": papers})
        bold |= {(at, cell.column) for cell in own if cell.is_best}
    yield Section(rows, bold=frozenset(bold))
    if numbers:
        yield Section(lines=[f"[{at}] {note}" for note, at in numbers.items()])


def table(
    graph: Graph,
    method: Annotated[list[str], typer.Option(help="A row. Repeat it for each.")],
    benchmark: Annotated[list[str], typer.Option(help="A column. Repeat it for each.")],
    metric: Annotated[list[str] | None, typer.Option(help="A column for each of these, not the headline's.")] = None,
) -> Answer:
    """Make the table of methods by benchmarks for a paper, with footnotes where the evidence is weak.

    Example: `kg table --method Llama-2-7B --method Llama-2-13B --benchmark MMLU --benchmark TruthfulQA`
    """
    cells = graph.table(method, benchmark, metric or None)
    return Answer(cells, _wide, graph.latex, csv_rows=cells.wide())
