"""How a store lies on a server.

The graph itself is the server's default graph. A server whose default graph is the union of all others has none to
write to, and there it is the graph `MAIN`. All else is kept in graphs of its own under masked predicates, so that no
pattern in the ontology's terms matches it, even in such a union.
"""

from pyoxigraph import NamedNode

FORMAT = 1
OWN = "urn:results-kg:"
MAIN = f"{OWN}graph"
LEDGER = f"<{OWN}ledger>"
"""The graph that says what was pushed. It is also the subject of what holds for the whole."""
MASK = f"{OWN}said:"
SAID = f"{OWN}source:"
"""Starts the name of each graph that holds what one source says of shared things."""

HOLDING, MADE, PLACE, DECISION = (f"<{OWN}{name}>" for name in ("holding", "made", "place", "decision"))


def masked(predicate: str) -> str:
    return f"<{MASK}{predicate[1:]}"


def unmasked(predicate: object) -> NamedNode:
    assert isinstance(predicate, NamedNode)
    return NamedNode(predicate.value.removeprefix(MASK))


def within(graph: str | None, pattern: str) -> str:
    """None is the default graph."""
    return f"GRAPH <{graph}> {{ {pattern} }}" if graph else pattern
