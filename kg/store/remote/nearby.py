"""The part of a server's graph that a query can reach from its arguments.

Virtuoso cannot compile `compare`, and answers `lineage` wrongly without an error. So for these two a server is asked
only for triples, and the query runs on them here. A verdict then never depends on a server's planner.
"""

from collections.abc import Callable, Iterable, Iterator

from pyoxigraph import NamedNode, Quad, Store

from kg.rdf.terms import ONTOLOGY

# Rounds of links. Each round is followed from all that is reached so far; `^` follows a link backwards.
REACH = {
    "compare": ("benchmark metric unit configuration", "setting ^declaredFor"),
    "lineage": ("family ^family introduces", "^child ^parent", "child parent statedIn", "introduces ^family"),
}


def nearby(
    query: str,
    starts: Iterable[NamedNode],
    about: Callable[[Iterable[NamedNode]], Iterator[Quad]],
    pointing_at: Callable[[NamedNode, Iterable[NamedNode]], Iterator[NamedNode]],
) -> Store:
    part, reached = Store(), set(starts)
    part.extend(about(reached))
    for links in REACH[query]:
        found: set[NamedNode] = set()
        for link in links.split():
            predicate = NamedNode(ONTOLOGY + link.removeprefix("^"))
            if link.startswith("^"):
                found.update(pointing_at(predicate, reached))
            else:
                targets = (quad.object for quad in part.quads_for_pattern(None, predicate, None))
                found.update(each for each in targets if isinstance(each, NamedNode))
        part.extend(about(found - reached))
        reached |= found
    return part
