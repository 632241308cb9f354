"""The results of two methods that stand on one benchmark and metric, paired like with like."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from kg.ask.engine import Engine
from kg.ask.listing import by_key, grouped
from kg.ask.repeats import averaged, held_settings, is_finished
from kg.ask.results import Result, in_unit_of, results_of
from kg.names import benchmark_name

Board = tuple[str, str]
Side = Mapping[Board, Sequence[str]]
"""The ids of a method's results, or of just one result, by board."""
Pair = tuple[Result, Result]

_FEWEST_SWEPT_PROTOCOLS = 3
"""Two protocols are few enough to show each pair with its verdict."""
_MOST_UNLIKE_PAIRS = 400


@dataclass(slots=True)
class Pairing:
    pairs: list[Pair] = field(default_factory=list)
    unlike: int = 0
    """The pairs that are not listed."""
    swept: set[str] = field(default_factory=set)
    """The settings by whose values the listed ones are paired."""
    is_of_the_best: bool = False
    """Two large sweeps shared no value, so only the best of each are paired."""
    unfinished: list[Result] = field(default_factory=list)


def board(benchmark: str, metric_id: str) -> Board:
    """Versions of a benchmark count as one: the verdict then says what stands between them."""
    return benchmark_name(benchmark).unversioned_key, metric_id


def ids_by_board(engine: Engine, methods: Iterable[str]) -> dict[str, dict[Board, list[str]]]:
    """An id costs a fraction of a result, so questions choose among ids before they load."""
    found: dict[str, dict[Board, list[str]]] = {method: defaultdict(list) for method in methods}
    for cell in engine.select_each("cells", method=found):
        found[cell["method"]][board(cell["benchmarkName"], cell["metric"])].append(cell["result"])
    return found


def _on_shared_boards(first: Side, second: Side) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    # A base may have thousands of boards and thousands of descendants, so the smaller side leads.
    for each in min(first, second, key=len):
        if each in first and each in second:
            yield first[each], second[each]


def _swept(results: Sequence[Result]) -> set[str]:
    values = by_key((item for each in results for item in held_settings(each).items()), lambda item: item[0])
    protocol = {key for each in results for key in each.protocol}
    return {key for key, own in values.items() if len(set(own)) >= (_FEWEST_SWEPT_PROTOCOLS if key in protocol else 2)}


def telling_settings(pairs: Iterable[Pair]) -> list[str]:
    """Those, such as the step, that the two sides share and that differ between the pairs on one measure."""
    values = defaultdict(set)
    for a, b in pairs:
        for key, value in a.settings.items() & b.settings.items():
            values[key, a.benchmark_id, a.metric_id].add(value)
    return sorted({key for (key, *_), own in values.items() if len(own) > 1})


def _best(results: Sequence[Result]) -> Result:
    """Or the last, where the direction is not known."""
    sign = {"higher": 1, "lower": -1}.get(results[0].direction or "", 0)
    return max(reversed(results), key=lambda each: sign * in_unit_of(each, results[0]))


def _like_with_like(first: Sequence[Result], second: Sequence[Result], pairing: Pairing) -> list[Pair]:
    """Each side is from one source."""
    keys = sorted(_swept(first) & _swept(second)) if first[0].method_id != second[0].method_id else []
    own, others = (by_key(side, lambda each: tuple(map(each.settings.get, keys))) for side in (first, second))
    alike = [(own[values], others[values]) for values in own if values in others]
    pairing.swept.update(keys if alike else ())
    found: list[Pair] = []
    for a, b in alike or [(list(first), list(second))]:
        is_many = min(len(a), len(b)) > 1 and len(a) * len(b) > _MOST_UNLIKE_PAIRS
        pairing.is_of_the_best |= is_many
        found += [(_best(a), _best(b))] if is_many else product(a, b)
    pairing.unlike += len(first) * len(second) - len(found)
    return found


def shared_pairs(engine: Engine, sides: Sequence[tuple[Side, Side]]) -> Iterator[Pairing]:
    """For each two sides, each pair on one board, once, in the order of the sources. No other result is loaded."""
    shared = [list(_on_shared_boards(*each)) for each in sides]
    loaded = results_of(engine, result={iri for boards in shared for both in boards for ids in both for iri in ids})
    rows = averaged(engine, loaded)
    place = {iri: number for number, row in enumerate(rows) for iri in row.run_ids or (row.id,)}
    for boards in shared:
        pairing, pairs = Pairing(), []
        for both in boards:
            own = [[rows[at] for at in sorted({place[iri] for iri in ids})] for ids in both]
            pairing.unfinished += [each for side in own for each in side if not is_finished(each)]
            first, second = (grouped(filter(is_finished, side), lambda each: each.source_id) for side in own)
            pairs += [pair for a, b in product(first, second) for pair in _like_with_like(a, b, pairing)]
        places = sorted((place[a.id], place[b.id]) for a, b in pairs if a.id != b.id)
        once: dict[frozenset[int], Pair] = {}
        for a, b in places:
            once.setdefault(frozenset((a, b)), (rows[a], rows[b]))
        pairing.pairs = list(once.values())
        yield pairing
