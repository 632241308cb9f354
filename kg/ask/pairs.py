"""The results of two methods that stand on one benchmark and metric."""

from collections.abc import Iterator, Mapping, Sequence

from kg.ask.engine import Engine
from kg.ask.result_keys import Board
from kg.ask.results import Result, results_of

Side = Mapping[Board, Sequence[str]]
"""The ids of a method's results, or of just one result, by board."""
Pair = tuple[Result, Result]


def _on_shared_boards(first: Side, second: Side) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    # A base may have thousands of boards and thousands of descendants, so the smaller side leads.
    for each in min(first, second, key=len):
        if each in first and each in second:
            yield first[each], second[each]


def shared_pairs(engine: Engine, sides: Sequence[tuple[Side, Side]]) -> Iterator[list[Pair]]:
    """For each two sides, each pair on one board, once, in the order of the sources. No other result is loaded."""
    shared = [list(_on_shared_boards(*each)) for each in sides]
    loaded = results_of(engine, result={iri for boards in shared for both in boards for ids in both for iri in ids})
    place = {result.id: number for number, result in enumerate(loaded)}
    for boards in shared:
        places = sorted((place[a], place[b]) for first, second in boards for a in first for b in second if a != b)
        pairs: dict[frozenset[int], Pair] = {}
        for a, b in places:
            pairs.setdefault(frozenset((a, b)), (loaded[a], loaded[b]))
        yield list(pairs.values())
