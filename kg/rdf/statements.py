"""Nodes for what one source says about shared things: declarations, lineage, coverage and paper profiles."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from kg.names import unit_named
from kg.rdf.entities import (
    benchmark_node,
    method_node,
    metric_node,
    named_metric_node,
    paper_node,
    task_node,
    topic_node,
)
from kg.rdf.nodes import Node, iri_of
from kg.rdf.ontology import direction_node, term_for, unit_node
from kg.rdf.terms import DERIVED_FROM, digest, facts, instance, kg, links, typed
from kg.records import Basis, BenchmarkRecord, CoverageRecord, MethodRecord, PaperProfile, PaperRecord
from kg.resolve import Declaration, paper_key
from kg.resolve.naming import Naming

TOPIC_SEPARATOR = " / "


@dataclass(frozen=True, slots=True)
class Speaker:
    """The source whose word a statement is, how that source knows, and what its names mean."""

    source: str
    basis: Basis
    naming: Naming
    papers: Mapping[str, str] = field(default_factory=dict)

    def paper(self, record: PaperRecord | None) -> Node | None:
        return paper_node(record, self.papers) if record else None

    def method(self, record: MethodRecord, scope: str) -> Node:
        return method_node(record, scope, self.naming, self.paper(record.origin))


def _statement(kind: str, speaker: Speaker, about: dict[str, Node | None], *key: object) -> Node:
    """A node of the class `kind` that points to the things that it is about."""
    ends = {name: iri_of(node) for name, node in about.items()}
    iri = instance(kind.lower(), digest(speaker.source, *ends.values(), *key))
    return Node(iri, [typed(iri, kind), *links(iri, statedIn=speaker.source, **ends)], list(about.values()))


def declaration_node(declaration: Declaration, speaker: Speaker) -> Node:
    about = {
        "declaredFor": benchmark_node(declaration.benchmark, speaker.naming),
        "declaredMetric": metric_node(declaration.records[0].name, speaker.naming),
        "measuredAs": named_metric_node(declaration.measured_as) if declaration.measured_as else None,
    }
    node = _statement("Declaration", speaker, about, declaration.party)
    directions = [direction_node(direction) for direction in declaration.directions]
    units = [unit_node(unit.name) for each in declaration.records if each.unit and (unit := unit_named(each.unit))]
    triples = [
        *node.triples,
        *links(node.iri, basis=term_for(declaration.basis)),
        *((node.iri, kg("declaredDirection"), direction.iri) for direction in directions),
        *((node.iri, kg("declaredUnit"), unit.iri) for unit in units),
        *(
            fact
            for each in declaration.records
            for fact in facts(
                node.iri,
                description=each.definition,
                group=each.group,
                declaredMinimum=each.minimum,
                declaredMaximum=each.maximum,
            )
        ),
    ]
    return Node(node.iri, triples, [*node.needs, *directions, *units])


def derivation_node(child: Node, parent: Node, speaker: Speaker, locator: str | None, link: str = DERIVED_FROM) -> Node:
    # A paper's table and a model that reads the paper may say the same, and only one of them is marked.
    mark = [speaker.basis] if speaker.basis is Basis.MODEL else []
    node = _statement("Derivation", speaker, {"child": child, "parent": parent}, *mark)
    how = [*links(node.iri, basis=term_for(speaker.basis)), *facts(node.iri, locator=locator)]
    return Node(node.iri, [*node.triples, *how, (child.iri, link, parent.iri)], node.needs)


def coverage_node(record: CoverageRecord, speaker: Speaker) -> Node:
    metric = metric_node(record.metric.name, speaker.naming) if record.metric else None
    node = _statement(
        "Coverage",
        speaker,
        {"coveredBenchmark": benchmark_node(record.benchmark, speaker.naming), "coveredMetric": metric},
    )
    counts = facts(node.iri, held=record.held, total=record.total, page=record.page, pages=record.pages)
    return Node(node.iri, [*node.triples, *counts], node.needs)


def _work_node(record: MethodRecord | BenchmarkRecord, profile: PaperProfile, speaker: Speaker) -> Node:
    return (
        speaker.method(record, paper_key(profile.paper))
        if isinstance(record, MethodRecord)
        else benchmark_node(record, speaker.naming)
    )


def _lineage(profile: PaperProfile, speaker: Speaker) -> Iterator[Node]:
    """The paper builds on each thing, and what it introduces derives from those of its own kind."""
    place = profile.builds_on_locator
    for base in profile.builds_on:
        parent = _work_node(base, profile, speaker)
        yield derivation_node(paper_node(profile.paper, speaker.papers), parent, speaker, place, kg("buildsOn"))
        for work in profile.introduces:
            child = _work_node(work, profile, speaker)
            if type(work) is type(base) and child.iri != parent.iri:
                yield derivation_node(child, parent, speaker, place)


def _descriptions(profile: PaperProfile, paper: Node, speaker: Speaker) -> Iterator[Node]:
    """The paper's own node pools all sources. These keep who says each part, and how they know."""
    aspects: dict[str, list[str | None]] = {
        "topic": [TOPIC_SEPARATOR.join(profile.topics)],
        "summary": [profile.summary],
        "problem": [profile.problem],
        "approach": [profile.approach],
        "setup": [f"{line.heading}: {line.text}" for line in profile.setup_lines],
        "introduces": [work.name for work in profile.introduces],
        "builds_on": [work.name for work in profile.builds_on],
    }
    for aspect, texts in aspects.items():
        for text in filter(None, texts):
            node = _statement("Description", speaker, {"describes": paper}, aspect, text, speaker.basis)
            said = [*facts(node.iri, aspect=aspect, text=text), *links(node.iri, basis=term_for(speaker.basis))]
            yield Node(node.iri, [*node.triples, *said], node.needs)


def profile_nodes(profile: PaperProfile, speaker: Speaker) -> Iterator[Node]:
    speaker = replace(speaker, basis=profile.basis) if profile.basis else speaker
    paper = paper_node(profile.paper, speaker.papers)
    yield from _descriptions(profile, paper, speaker)
    prose = facts(paper.iri, summary=profile.summary, problem=profile.problem, approach=profile.approach)
    lines = [
        fact for line in profile.setup_lines for fact in facts(paper.iri, setupLine=f"{line.heading}: {line.text}")
    ]
    yield Node(paper.iri, [*prose, *lines, *links(paper.iri, describedIn=speaker.source)], (paper,))
    related = {
        "topic": list(filter(None, [topic_node(profile.topics)])),
        "addresses": [task_node(name) for name in profile.tasks],
        "introduces": [_work_node(work, profile, speaker) for work in profile.introduces],
        "usesDataset": [benchmark_node(record, speaker.naming) for record in profile.datasets],
        "usesBenchmark": [benchmark_node(record, speaker.naming) for record in profile.benchmarks],
        "usesMetric": [metric_node(record.name, speaker.naming) for record in profile.metrics],
        "usesBaseline": [_work_node(record, profile, speaker) for record in profile.baselines],
    }
    for name, nodes in related.items():
        if nodes:
            yield Node(paper.iri, [(paper.iri, kg(name), node.iri) for node in nodes], nodes)
    yield from _lineage(profile, speaker)
    for neighbour in profile.closest:
        node = _statement(
            "Similarity", speaker, {"similarFrom": paper, "similarTo": paper_node(neighbour.paper, speaker.papers)}
        )
        yield Node(node.iri, [*node.triples, *facts(node.iri, similarity=neighbour.similarity)], node.needs)
