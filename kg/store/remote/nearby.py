"""The part of a server's graph that a query can reach from its arguments.

Virtuoso cannot compile `compare`, and answers `lineage` wrongly without an error. So for these a server is asked
only for triples, and the query runs on them here. A verdict then never depends on a server's planner.
"""

from collections.abc import Callable, Iterable, Iterator

from pyoxigraph import NamedNode, Quad, QuerySolutions, Store

from kg.rdf.terms import ONTOLOGY
from kg.store.quads import batches

# Rounds of links. Each round is followed from all that is reached so far; `^` follows a link backwards.
REACH = {
    **dict.fromkeys(("compare", "reasons"), ("benchmark metric unit configuration", "setting ^declaredFor")),
    "lineage": ("family ^family introduces", "^child ^parent", "child parent statedIn", "introduces ^family"),
}


def _one_result_of_each_direction(part: Store, select: Callable[[str], Iterator[NamedNode]]) -> Iterator[NamedNode]:
    """A verdict reads the directions of a whole board, which may be too large to fetch."""
    prefix, board = f"PREFIX kg: <{ONTOLOGY}>", "?result kg:benchmark ?benchmark ; kg:metric ?metric"
    boards = part.query(
        f"{prefix} SELECT DISTINCT ?benchmark ?metric {{ {board} MINUS {{ ?metric kg:betterWhen ?way }} }}"
    )
    assert isinstance(boards, QuerySolutions)
    for batch in batches([f"({benchmark} {metric})" for benchmark, metric in boards]):
        pattern = f"VALUES (?benchmark ?metric) {{ {batch} }} {board} ; kg:direction ?way"
        yield from select(f"{prefix} SELECT (SAMPLE(?result) AS ?s) {{ {pattern} }} GROUP BY ?benchmark ?metric ?way")


def nearby(
    query: str,
    starts: Iterable[NamedNode],
    about: Callable[[Iterable[NamedNode]], Iterator[Quad]],
    select: Callable[[str], Iterator[NamedNode]],
) -> Store:
    part, reached = Store(), set(starts)
    part.extend(about(reached))
    for links in REACH[query]:
        found: set[NamedNode] = set()
        for link in links.split():
            predicate = NamedNode(ONTOLOGY + link.removeprefix("^"))
            if link.startswith("^"):
                for batch in batches(reached):
                    found.update(select(f"SELECT DISTINCT ?s {{ VALUES ?o {{ {batch} }} ?s {predicate} ?o }}"))
            else:
                targets = (quad.object for quad in part.quads_for_pattern(None, predicate, None))
                found.update(each for each in targets if isinstance(each, NamedNode))
        part.extend(about(found - reached))
        reached |= found
    if query != "lineage":
        part.extend(about(set(_one_result_of_each_direction(part, select)) - reached))
    return part
