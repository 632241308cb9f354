"""Methods that two reports both measured. How far they agree is evidence, and never changes a verdict."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from kg.ask.engine import Engine
from kg.ask.listing import Row
from kg.ask.results import Result, gain, results_by_id


@dataclass(frozen=True, slots=True)
class SharedBaseline(Row):
    method: str
    a: Result
    b: Result
    difference: float | None
    """`a` less `b`, in the unit of `b`. None unless both units are known, or the numbers are equal."""


def _table_column(result: Result) -> tuple[str, ...]:
    return result.report_id or "", result.benchmark_id, result.metric_id


def _column(result: Result) -> tuple[object, ...]:
    return *_table_column(result), result.split, tuple(result.protocol.items())


def _ids_of_shared_methods(engine: Engine, pairs: Sequence[tuple[Result, Result]]) -> set[str]:
    """The results that may be shared baselines of the pairs. The rest of a large table is never loaded."""
    apart = {(_table_column(a), _table_column(b)) for a, b in pairs if a.report_id and b.report_id}
    apart = {(first, second) for first, second in apart if first[0] != second[0]}
    columns: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in engine.select_each("tables", report={column[0] for pair in apart for column in pair}):
        columns[row["report"], row["benchmark"], row["metric"]][row["method"]].append(row["result"])
    return {
        iri
        for first, second in apart
        for method in columns[first].keys() & columns[second].keys()
        for iri in (*columns[first][method], *columns[second][method])
    }


class SharedBaselines:
    def __init__(self, engine: Engine, pairs: Sequence[tuple[Result, Result]]) -> None:
        self._columns: dict[tuple[object, ...], dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
        for result in results_by_id(engine, _ids_of_shared_methods(engine, pairs)).values():
            self._columns[_column(result)][result.method_id].append(result)

    def between(self, a: Result, b: Result) -> tuple[SharedBaseline, ...]:
        """Those that stand once in the column of `a`, and once in that of `b`."""
        if a.report_id == b.report_id:
            return ()
        first, second = self._columns[_column(a)], self._columns[_column(b)]
        pairs = [
            (first[method][0], second[method][0])
            for method in first
            if len(first[method]) == len(second.get(method, ())) == 1
        ]
        return tuple(
            SharedBaseline(x.method, x, y, float(gain(x, y)[0]) if (x.unit and y.unit) or x.value == y.value else None)
            for x, y in pairs
        )
