"""Where results stand. A cell costs a fraction of a result, so questions choose among cells before they load."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg.ask.engine import Engine
from kg.names import benchmark_name

Board = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Cell:
    id: str
    method_id: str
    benchmark_id: str
    benchmark: str
    metric_id: str


def cells_of(engine: Engine, **iris: Iterable[str]) -> Iterator[Cell]:
    """Those of the methods, or of the benchmarks, with these IRIs."""
    for row in engine.select_each("cells", **iris):
        yield Cell(row["result"], row["method"], row["benchmark"], row["benchmarkName"], row["metric"])


def board(benchmark: str, metric_id: str) -> Board:
    """Versions of a benchmark count as one: the verdict then says what stands between them."""
    named = benchmark_name(benchmark)
    return (named.version_of or named.name).key, metric_id


def ids_by_board(engine: Engine, methods: Iterable[str]) -> dict[str, dict[Board, list[str]]]:
    """For each method, the ids of its results on each board."""
    found: dict[str, dict[Board, list[str]]] = {method: defaultdict(list) for method in methods}
    for cell in cells_of(engine, method=found):
        found[cell.method_id][board(cell.benchmark, cell.metric_id)].append(cell.id)
    return found
