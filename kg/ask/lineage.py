"""Where does this come from, and what came of it?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from pyoxigraph import Literal, NamedNode

from kg.ask import lookup
from kg.ask.engine import VALUES_PER_QUERY, Engine, Solution, is_by_model
from kg.ask.formatting import gap_text
from kg.ask.listing import Listing, Row
from kg.ask.pairs import ids_by_board, shared_pairs
from kg.ask.results import Result, gain, model_note, optional_float
from kg.ask.verdicts import COMPARABLE, NOT_COMPARABLE, Verdict, verdicts_on
from kg.names.settings import BASE_MODEL
from kg.rdf.ontology import word_for
from kg.rdf.terms import ONTOLOGY, instance
from kg.records import Basis, DerivationKind

_KINDS = ("method", "benchmark", "paper")
_RELATIONS = ("ancestor", "descendant")


@dataclass(frozen=True, slots=True)
class Gain(Row):
    """A derived method's result beside its base's."""

    result: Result
    base: Result
    verdict: str
    gain: float | None
    """In the base's unit, positive if better. None unless the two are comparable and the direction is known."""
    reasons: tuple[str, ...]


def gain_of(each: Gain) -> str:
    return gap_text(each.gain, bool(each.result.repeats or each.base.repeats))


@dataclass(frozen=True, slots=True)
class Relative(Row):
    name: str
    relation: str
    """`ancestor` or `descendant`."""
    depth: int
    id: str
    kind: str
    of: str
    """The name of the relative one step nearer to the start."""
    of_id: str
    gains: tuple[Gain, ...]
    """Of the derived one of the two over its base. Pairs that are known not to be comparable are left out."""
    source: str
    locator: str | None
    written_by_model: bool
    set_by_user: bool
    cycle: str | None
    """Set where a further step from here leads back to where it came from."""
    how: str | None = None
    """The derived one is `fine-tuned from` its base, `distilled from` it, `extends` it or `has as a component`."""
    sentence: str | None = None
    inferred: bool = False
    """True where only the names suggest the step."""


@dataclass
class _Step:
    node: str
    name: str
    link: Solution | None = None
    parent: "_Step | None" = None
    steps: list["_Step"] = field(default_factory=list)
    cycle: str | None = None
    gains: tuple[Gain, ...] = ()


def _may_stand_on(engine: Engine, result: Result, link: Solution) -> bool:
    """A recipe may be tried on several bases under one name. Each result then says which it used."""
    if BASE_MODEL not in result.settings:
        return True
    return instance("method", engine.naming.key("method", result.settings[BASE_MODEL]))[1:-1] in (
        link["parent"],
        link["base"],
    )


def _gain(result: Result, base: Result, verdict: Verdict) -> Gain:
    result, base = verdict.directed(result), verdict.directed(base)
    lead = gain(result, base)[1] if verdict.outcome == COMPARABLE else None
    return Gain(result, base, verdict.outcome, optional_float(lead), verdict.sentences)


def _measure_gains(engine: Engine, steps: Sequence[_Step]) -> None:
    """For all steps at once: a base is loaded once, however many derive from it."""
    links = [
        (step, link) for step in steps if (link := step.link) and link["base"] and link["class"] == ONTOLOGY + "Method"
    ]
    sides = ids_by_board(engine, {link[end] for _, link in links for end in ("child", "base")})
    shared = shared_pairs(engine, [(sides[link["child"]], sides[link["base"]]) for _, link in links])
    measured = [
        (step, [(a, b) for a, b in pairing.pairs if _may_stand_on(engine, a, link)])
        for (step, link), pairing in zip(links, shared, strict=True)
    ]
    verdicts = verdicts_on(engine, (pair for _, pairs in measured for pair in pairs))
    for step, pairs in measured:
        gains = (_gain(a, b, verdicts[a.id, b.id]) for a, b in pairs)
        step.gains = tuple(each for each in gains if each.verdict != NOT_COMPARABLE)


def _sets_out_from(step: _Step, relation: str) -> set[str]:
    """Upwards, the way also goes on from the base of the same size."""
    base = step.link["base"] if step.link and relation == "ancestor" else None
    return {step.node, base or step.node}


def _weakness(link: Solution) -> tuple[bool, ...]:
    """Of several sources' word on one step, that which says most is shown."""
    is_vague = word_for(link["kind"]) == DerivationKind.EXTENDS
    return is_by_model(link), word_for(link["basis"]) == Basis.INFERRED, is_vague, link["sentence"] is None


def _links(engine: Engine, level: Sequence[_Step], relation: str) -> Iterator[tuple[_Step, Solution]]:
    """One link from each step to each of its relatives."""
    nodes = [NamedNode(node) for node in {node for step in level for node in _sets_out_from(step, relation)}]
    by_node = defaultdict(list)
    for start in range(0, len(nodes), VALUES_PER_QUERY):
        some = nodes[start : start + VALUES_PER_QUERY]
        for row in engine.select_terms("lineage", node=some, relation=[Literal(relation)]):
            by_node[row["node"]].append(row)
    for step in level:
        starts = _sets_out_from(step, relation)
        # Where the base's size is known, the ancestors of its family's other sizes are none of the child's.
        rows = [row for node in starts for row in by_node[node] if len(starts) == 1 or row["child"] in starts]
        rows.sort(key=lambda row: (row["name"].casefold(), *_weakness(row), str(row)))
        first: dict[str, Solution] = {}
        for row in rows:
            first.setdefault(row["other"], row)
        yield from ((step, link) for link in first.values())


def _way(onward: dict[str, list[_Step]], start: _Step, goal: _Step) -> list[_Step] | None:
    """The steps from `start` to `goal`, if links lead there."""
    came_from: dict[str, _Step | None] = {start.node: None}
    waiting = [start]
    for step in waiting:
        if step is goal:
            way = [goal]
            while earlier := came_from[way[-1].node]:
                way.append(earlier)
            return way[::-1]
        for other in onward[step.node]:
            if other.node not in came_from:
                came_from[other.node] = step
                waiting.append(other)
    return None


def _has_cycle(onward: dict[str, list[_Step]]) -> bool:
    try:
        TopologicalSorter({node: [step.node for step in steps] for node, steps in onward.items()}).prepare()
    except CycleError:
        return True
    return False


def _walk(engine: Engine, root: _Step, relation: str) -> list[_Step]:
    """Breadth first, so that each relative stands once, at its least depth."""
    reached = {root.node: root}
    onward: dict[str, list[_Step]] = defaultdict(list)
    repeats = []
    level = [root]
    while level:
        for step, link in _links(engine, level, relation):
            if link["other"] in reached:
                repeats.append((step, reached[link["other"]]))
            else:
                reached[link["other"]] = _Step(link["other"], link["name"], link, step)
                step.steps.append(reached[link["other"]])
            onward[step.node].append(reached[link["other"]])
        level = [each for step in level for each in step.steps]
    # Merged models have many parents, and a search for each would cost the square of the tree.
    for step, again in repeats if _has_cycle(onward) else ():
        if way := _way(onward, again, step):
            names = [each.name for each in (*way, again)]
            step.cycle = " derives from ".join(names if relation == "ancestor" else names[::-1])
    return list(reached.values())


def _relatives(root: _Step, relation: str) -> Iterator[Relative]:
    waiting = [(step, 1) for step in reversed(root.steps)]
    while waiting:
        step, depth = waiting.pop()
        assert step.link is not None
        assert step.parent is not None
        yield Relative(
            name=step.name,
            relation=relation,
            depth=depth,
            id=step.node,
            kind=step.link["class"].removeprefix(ONTOLOGY).lower(),
            of=step.parent.name,
            of_id=step.parent.node,
            gains=step.gains,
            source=step.link["sourceName"],
            locator=step.link["locator"],
            written_by_model=is_by_model(step.link),
            set_by_user=word_for(step.link["basis"]) == Basis.USER,
            cycle=step.cycle,
            how=word_for(step.link["kind"]),
            sentence=step.link["sentence"],
            inferred=word_for(step.link["basis"]) == Basis.INFERRED,
        )
        waiting += ((each, depth + 1) for each in reversed(step.steps))


def _family_tree(engine: Engine, starts: list[lookup.Match]) -> list[Relative]:
    roots = [(_Step(start.iri, start.name), relation) for start in starts for relation in _RELATIONS]
    _measure_gains(engine, [step for root in roots for step in _walk(engine, *root)])
    return [relative for root in roots for relative in _relatives(*root)]


def lineage(engine: Engine, name: str) -> Listing[Relative]:
    """A name may be a method's, a benchmark's and a paper's: the first that has a lineage is meant."""
    found = [matches for kind in _KINDS if (matches := lookup.exact(engine, kind, name))]
    if not found:
        raise lookup.unknown_name(engine, name, *_KINDS)
    trees = (_family_tree(engine, starts) for matches in found for starts in (matches, lookup.members(engine, matches)))
    rows = next(filter(None, trees), [])
    notes = [f"The lineage has a cycle, which is not followed: {row.cycle}." for row in rows if row.cycle]
    notes += model_note(rows)
    return Listing(
        rows, notes if rows else [f"No source says what {found[0][0].name} derives from, or what derives from it."]
    )
