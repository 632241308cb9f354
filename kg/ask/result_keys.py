"""Where results stand. A key costs a fraction of a result, so questions choose among keys before they load."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg.ask.engine import Engine
from kg.names import benchmark_name

Board = tuple[str, str]


@dataclass(frozen=True, slots=True)
class ResultKey:
    id: str
    method_id: str
    benchmark_id: str
    benchmark: str
    metric_id: str


def keys_of(engine: Engine, **iris: Iterable[str]) -> Iterator[ResultKey]:
    """Those of the methods, or of the benchmarks, with these IRIs."""
    for row in engine.select_each("cells", **iris):
        yield ResultKey(row["result"], row["method"], row["benchmark"], row["benchmarkName"], row["metric"])


def board(benchmark: str, metric_id: str) -> Board:
    """Versions of a benchmark count as one: the verdict then says what stands between them."""
    named = benchmark_name(benchmark)
    return (named.version_of or named.name).key, metric_id


def ids_by_board(engine: Engine, methods: Iterable[str]) -> dict[str, dict[Board, list[str]]]:
    """For each method, the ids of its results on each board."""
    found: dict[str, dict[Board, list[str]]] = {method: defaultdict(list) for method in methods}
    for key in keys_of(engine, method=found):
        found[key.method_id][board(key.benchmark, key.metric_id)].append(key.id)
    return found
