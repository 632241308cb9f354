"""What breaks the shapes, and where does it stand?"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import DefaultGraph, Literal, NamedNode, Store

from kg.ask.engine import Engine, Solution
from kg.ask.listing import Listing, Row
from kg.ask.results import place_order
from kg.rdf.terms import LABEL, ONTOLOGY
from kg.validate.faults import VIOLATION, Fault, find_faults, load_file, pyshacl_faults
from kg.validate.shapes import load_checks


@dataclass(frozen=True, slots=True)
class Problem(Row):
    severity: str
    """`violation` or `warning`."""
    message: str
    focus: str
    about: str | None
    """The focus in words."""
    source: str | None
    locator: str | None
    quarantined: bool = False
    """True for a violation that was kept out of the graph, which is thus still valid."""


def _follow(graph: Store, start: str, *path: str) -> str | None:
    """The least value at the end of the path: a broken graph may have several."""
    try:
        nodes: list[object] = [NamedNode(start)]
    except ValueError:
        return None
    for name in path:
        predicate = NamedNode(LABEL[1:-1] if name == "label" else ONTOLOGY + name)
        subjects = [node for node in nodes if isinstance(node, NamedNode)]
        nodes = [
            quad.object for node in subjects for quad in graph.quads_for_pattern(node, predicate, None, DefaultGraph())
        ]
    return min((node.value for node in nodes if isinstance(node, Literal)), default=None)


def _problem(graph: Store, fault: Fault) -> Problem:
    names = [_follow(graph, fault.focus, part, "label") for part in ("method", "benchmark", "metric")]
    described = ", ".join(filter(None, [*names, _follow(graph, fault.focus, "value")]))
    about = described or _follow(graph, fault.focus, "label")
    source, locator = _follow(graph, fault.focus, "source", "label"), _follow(graph, fault.focus, "locator")
    return Problem(fault.severity, fault.message, fault.focus, about, source, locator)


def _problems(graph: Store, faults: Iterable[Fault], others: Iterable[Problem] = ()) -> Listing[Problem]:
    problems = [*(_problem(graph, fault) for fault in faults), *others]
    return Listing(
        sorted(problems, key=lambda each: (each.severity, each.source or "", place_order(each.locator or "")))
    )


def _quarantined(row: Solution) -> Problem:
    message = f"Quarantined: {row['text']}. {row['reason']}"
    return Problem(VIOLATION, message, row["entry"], None, row["sourceName"], row["locator"], quarantined=True)


def validate_store(engine: Engine) -> Listing[Problem]:
    graph = engine.graph.whole()
    return _problems(graph, find_faults(graph, load_checks()), map(_quarantined, engine.select("quarantine")))


def validate_file(path: Path) -> Listing[Problem]:
    graph = load_file(path)
    problems = _problems(graph, pyshacl_faults(graph))
    if not graph.query(f"ASK {{ ?node a ?class FILTER (?class IN (<{ONTOLOGY}Result>, <{ONTOLOGY}Finding>)) }}"):
        return Listing(problems, [f"{path} holds no kg:Result and no kg:Finding."])
    return problems
