"""Methods by benchmarks, one number a cell: the table that goes into a paper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kg.ask import lookup
from kg.ask.best import Entry, Ranking, by_headline, why_apart
from kg.ask.engine import Engine
from kg.ask.evidence import Board, Evidence, differ, recorded
from kg.ask.formatting import ARROWS, first_few, number, roughly
from kg.ask.linked_tables import measure_of
from kg.ask.listing import Listing, by_key, grouped
from kg.ask.repeats import finished_and_averaged, unfinished_note
from kg.ask.results import (
    Result,
    caveats,
    in_unit_of,
    matching,
    number_of,
    printed,
    printed_briefly,
    printed_spread,
    result_fields,
)

if TYPE_CHECKING:
    import pandas

_VALUES_NAMED = 4
_DOUBTED = "It was read with a doubt: check it in its source."
_LINKED = "No table prints it beside the column's best; their tables are linked by shared baselines."


@dataclass(frozen=True, slots=True)
class TableCell(Result):
    """One method's number on one benchmark, from where it was first reported."""

    row: str
    column: str
    evidence: str
    """For its comparison with the best of the column's board, and for the best with the second."""
    score: float
    """The value on the scale of the column's board, if it is on that board. Beside percentages it is one too."""
    is_best: bool
    footnotes: tuple[str, ...]


class ResultsTable(Listing[TableCell]):
    """A row for each cell, method by method."""

    def wide(self) -> list[dict[str, object]]:
        """A row for each method. Each footnote names its column."""
        columns = [*columns_in(self), *_deviations(self)]
        return [
            {
                "method": own[0].row,
                **dict.fromkeys(columns),
                **{cell.column: cell.score for cell in own},
                **_deviations(own),
                "sources": "; ".join(dict.fromkeys(cell.source for cell in own)),
                "footnotes": " ".join(f"{cell.column}: {note}" for cell in own for note in cell.footnotes),
            }
            for own in grouped(self, lambda cell: cell.row)
        ]

    def to_pandas(self) -> "pandas.DataFrame":
        """Methods by benchmarks. `kg.Listing(table).to_pandas()` has a row for each cell."""
        frame = Listing(self.wide(), self.notes).of(["method"]).to_pandas()
        return frame.set_index("method")


def columns_in(cells: Sequence[TableCell]) -> list[str]:
    """In the order that each row has, though the first may lack some."""
    columns: list[str] = []
    for own in grouped(cells, lambda cell: cell.row):
        at = len(columns)
        for cell in reversed(own):
            if cell.column in columns:
                at = columns.index(cell.column)
            else:
                columns.insert(at, cell.column)
    return columns


def footnote_numbers(cells: Sequence[TableCell]) -> dict[str, int]:
    return {note: at for at, note in enumerate(dict.fromkeys(note for cell in cells for note in cell.footnotes), 1)}


def _scale(cell: TableCell) -> Result | None:
    """With the unit in which its score is, if that is known."""
    if cell.score == cell.value:
        return cell
    return replace(cell, unit="percent") if cell.unit == "fraction" and cell.score == _percent(cell) else None


def _percent(cell: TableCell) -> float:
    return float(in_unit_of(cell, replace(cell, unit="percent")))


def _in_one_unit(cells: dict[str, TableCell]) -> dict[str, TableCell]:
    """A harness's fractions stand as percentages beside published ones."""
    is_mixed = {each.unit for each in cells.values()} == {"fraction", "percent"}
    return {method: replace(cell, score=_percent(cell)) for method, cell in cells.items()} if is_mixed else cells


def shown_value(cell: TableCell) -> str:
    if scale := _scale(cell):
        return printed_briefly(cell, scale)
    return roughly(cell.score, 4) if cell.repeats else number(cell.score)


def _over_runs(cell: Result) -> float | None:
    """A harness's error over items is no spread that a paper's table shows."""
    return cell.stderr if cell.sd is None and cell.runs else cell.sd


def _deviation(cell: TableCell) -> float | None:
    spread = _over_runs(cell)
    return spread and (spread if cell.score == cell.value else spread * cell.score / cell.value)


def shown_deviation(cell: TableCell) -> str | None:
    if _over_runs(cell) is None:
        return None
    return printed_spread(cell, scale) if (scale := _scale(cell)) else roughly(_deviation(cell), 2)


def _deviations(cells: Sequence[TableCell]) -> dict[str, object]:
    return {
        f"{cell.column} {name}": value
        for cell in cells
        if _over_runs(cell) is not None
        for name, value in (("stderr" if cell.sd is None else "sd", _deviation(cell)), ("runs", cell.runs))
    }


def _of_runs(cell: Result) -> list[str]:
    runs = f" of {cell.runs} runs" * bool(cell.runs)
    return [f"Mean ± standard {'error' if cell.sd is None else 'deviation'}{runs}."] * (_over_runs(cell) is not None)


def _disagreement(shown: Result, others: Sequence[Result]) -> Iterator[str]:
    """Other sources' numbers for the method, where nothing that both record differs."""
    own = recorded(shown)
    rivals = [
        each
        for each in others
        if each.source_id != shown.source_id
        and all(own.get(key, value) == value for key, value in recorded(each).items())
        and differ(shown, each)
    ]
    if values := [f"{printed(same[0])} ({same[0].source})" for same in grouped(rivals, number_of)]:
        yield f"Other sources give {first_few(values, _VALUES_NAMED)}."


def _other_protocols(shown: Result, others: Sequence[Result]) -> Iterator[str]:
    """Its own table's, as for the other folds or steps, since the choice among those is arbitrary."""
    near = [
        each for each in others if each.table_id == shown.table_id and each.protocol.keys() == shown.protocol.keys()
    ]
    for key, value in shown.protocol.items() if shown.table_id else ():
        if key != "subset" and (values := list(dict.fromkeys(each.protocol[key] for each in near)))[1:]:
            yield f"Its table also has {key} = {first_few([each for each in values if each != value], _VALUES_NAMED)}."


def _order(found: tuple[Ranking, Board, list[Entry]]) -> tuple[object, ...]:
    ranking, board, asked = found
    return board.is_on_a_subset, -len(asked), -len(ranking.entries[board]), asked[0].shown.id


def _heading(board: Board) -> str:
    """With the split, and the protocol but for the notes that only tell one paper's tables apart."""
    first = board.results[0]
    said = ", ".join(
        value if key in ("split", "subset") else f"{key} = {value}"
        for key, value in board.usual.items()
        if key != "notes"
    )
    return (
        f"{first.benchmark}{f' ({said})' * bool(said)}: {first.metric} {ARROWS.get(board.direction or '', '')}".strip()
    )


def _column(engine: Engine, results: Sequence[Result], methods: dict[str, str]) -> Iterator[tuple[str, TableCell]]:
    """On the board that has most of the methods. Any other stands on its own largest, and says so."""
    boards: list[tuple[Ranking, Board, list[Entry]]] = []
    for own in by_key(results, measure_of).values():
        ranking = Ranking(engine, own)
        for board, entries in ranking.entries.items():
            if asked := [each for each in entries if not each.method_ids.isdisjoint(methods)]:
                boards.append((ranking, board, asked))
    boards.sort(key=_order)
    main, waiting = boards[0][1], set(methods)
    by_method = by_key(results, lambda each: each.method_id)
    for ranking, board, entries in boards:
        for entry, placing in zip(entries, ranking.placings(board, entries, 0, ""), strict=True):
            for method in sorted(entry.method_ids & waiting):
                waiting.remove(method)
                evidence, reason = (Evidence(placing.evidence), "") if board is main else why_apart(board, main)
                footnotes = (
                    *_of_runs(placing),
                    *_other_protocols(placing, by_method[method]),
                    *[f"It is {placing.picked}."] * bool(placing.picked),
                    *[f"Not known to be comparable with the rest of the column: {reason}."] * bool(reason),
                    *[_LINKED] * (evidence is Evidence.LINKED and placing.rank != 1),
                    *["Within noise of the best."] * (board is main and placing.within_noise_of == 1),
                    *[f"It is for the subset {board.usual.get('subset')}."] * (board.is_on_a_subset and bool(reason)),
                    *_disagreement(placing, by_method[method]),
                    *(placing.doubts if placing.repeats else [_DOUBTED] * bool(placing.doubts)),
                )
                yield (
                    method,
                    TableCell(
                        **result_fields(placing),
                        row=methods[method],
                        column=_heading(main),
                        evidence=evidence.value,
                        score=placing.score if board is main else placing.value,
                        is_best=board is main and placing.rank == 1,
                        footnotes=footnotes,
                    ),
                )


def table(engine: Engine, methods: Sequence[str], benchmarks: Sequence[str], metrics: Sequence[str]) -> ResultsTable:
    names = {each.iri: each.name for text in methods for each in lookup.find(engine, "method", text)}
    cells: dict[str, dict[str, TableCell]] = {method: {} for method in names}
    notes = []
    for benchmark in benchmarks:
        found = matching(engine, (), [benchmark], metrics)
        notes += unfinished_note(each for each in found if each.method_id in names)
        on_metrics = by_headline(finished_and_averaged(engine, found))
        having = [len({each.method_id for each in own} & names.keys()) for own in on_metrics]
        # Unless metrics are named, the one that most of the methods have.
        wanted = [at for at, count in enumerate(having) if count and (metrics or at == having.index(max(having)))]
        notes += [f"None of these methods has a result on {benchmark}."] * (not wanted)
        for at in wanted:
            for method, cell in _in_one_unit(dict(_column(engine, on_metrics[at], names))).items():
                cells[method][cell.column] = cell
    rows = [cell for own in cells.values() for cell in own.values()]
    notes += [f"{names[method]} has no result on any of these." for method, own in cells.items() if not own and rows]
    return ResultsTable(rows, [*notes, *caveats(engine, rows)])
