"""Nodes for the things that sources share: methods, benchmarks, metrics, papers and configurations."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from kg.names import MetricName, Name, Setting, match_stem, method_name, plain_key
from kg.names.benchmarks import first_name, size_of, split_of, task_of
from kg.rdf.nodes import Node, iri_of
from kg.rdf.ontology import direction_node, individual, term_for
from kg.rdf.terms import BROADER, PREFERRED_LABEL, address, digest, facts, instance, kg, links, literal, typed
from kg.records import BenchmarkRecord, MethodRecord, PaperRecord, SettingKind
from kg.resolve.naming import Naming
from kg.resolve.papers import paper_key, with_ids

_remembered = lru_cache(maxsize=1 << 15)


def _named(kind: str, class_name: str, name: Name, key: str | None = None) -> Node:
    """A thing with its class and its name. Its IRI comes from the name's key, unless another is given."""
    iri = instance(kind, key or name.key)
    preferred = [(iri, PREFERRED_LABEL, literal(name.preferred))] if name.preferred else []
    return Node(iri, [typed(iri, class_name), *facts(iri, nameKey=name.key, spelling=name.spelling), *preferred])


def _paper_keys(paper: PaperRecord) -> set[str]:
    """A paper is asked for by any of its ids, its title, or the short name before the title's colon."""
    short_name = paper.title.partition(":")[0] if paper.title else None
    names = (paper.title, short_name, paper.arxiv_id, paper.doi, paper.external_id, paper.url)
    return {plain_key(name) for name in names if name and name.strip()}


@_remembered
def task_node(name: str) -> Node:
    return _named("task", "Task", Name(plain_key(name), name))


@_remembered
def _paper_node(record: PaperRecord, key: str) -> Node:
    paper = with_ids(record)
    iri = instance("paper", key)
    triples = [
        typed(iri, "Paper"),
        *facts(iri, title=paper.title, arxivId=paper.arxiv_id),
        *(triple for key in _paper_keys(paper) for triple in facts(iri, nameKey=key)),
        *facts(iri, doi=paper.doi, externalId=paper.external_id, venue=paper.venue, date=paper.date),
        *facts(iri, authors="; ".join(paper.authors), abstract=paper.abstract),
        *links(iri, url=address(paper.url)),
        *(triple for url in paper.code_urls for triple in links(iri, code=address(url))),
    ]
    return Node(iri, triples)


def paper_node(record: PaperRecord, known_as: Mapping[str, str]) -> Node:
    """`known_as` holds the better key of each paper that other sources know by one."""
    key = paper_key(record)
    return _paper_node(record, known_as.get(key, key))


@_remembered
def _method_node(record: MethodRecord, scope: str, naming: Naming, origin: Node | None) -> Node:
    method = naming.method(record.name, scope)
    iri = instance("method", method.name.key)
    family = _named("method", "MethodFamily", method.family) if method.family else None
    triples = [
        *_named("method", "Method", method.name).triples,
        # So that "Ours" finds each paper's own.
        *facts(iri, nameKey=method_name(record.name).name.key if method.is_local else None),
        *facts(
            iri,
            matchStem=None if method.is_local else match_stem(record.name),
            size=method.size or method.only_size,
            parameters=method.parameters,
            group=record.group,
        ),
        *facts(iri, isReference=method.is_reference or record.is_reference or None),
        *links(iri, family=iri_of(family), originPaper=iri_of(origin), weights=address(record.weights_url)),
        *facts(iri, config=record.config, description=record.description),
        *(triple for url in record.code_urls for triple in links(iri, code=address(url))),
    ]
    return Node(iri, triples, (family, origin))


def method_node(record: MethodRecord, scope: str, naming: Naming, origin: Node | None = None) -> Node:
    """`scope` is the paper, or else the source, to which a name such as "Ours" belongs."""
    return _method_node(record, scope if method_name(record.name).is_local else "", naming, origin)


@_remembered
def benchmark_node(record: BenchmarkRecord, naming: Naming) -> Node:
    benchmark = naming.benchmark(record.name)
    iri = instance("benchmark", benchmark.name.key)
    unversioned = _named("benchmark", "Benchmark", benchmark.version_of) if benchmark.version_of else None
    task_name, split = record.task or task_of(benchmark), split_of(benchmark)
    task = task_node(task_name) if task_name else None
    # `kg:items` is taken to hold for a result on the test split, which a validation split's size does not.
    size = record.size or (size_of(benchmark) if split in ("test", "full") else None)
    name = benchmark.name
    if name.preferred and name.preferred != first_name(benchmark):
        # A thing has one preferred label, so a second name is only a spelling.
        name = Name(name.key, name.preferred, None)
    triples = [
        *_named("benchmark", "Benchmark", name).triples,
        *facts(iri, version=benchmark.version, description=record.description, items=size, usualSplit=split),
        *links(iri, versionOf=iri_of(unversioned), task=iri_of(task)),
        *(triple for key in benchmark.required_settings for triple in facts(iri, requiresSetting=key)),
    ]
    return Node(iri, triples, (unversioned, task))


@_remembered
def named_metric_node(metric: MetricName) -> Node:
    node = _named("metric", "Metric", metric.name)
    if not metric.facts:
        return node
    direction = direction_node(metric.facts.direction) if metric.facts.direction else None
    dimension = individual(kg(metric.facts.dimension)) if metric.facts.dimension else None
    linked = links(node.iri, betterWhen=iri_of(direction), dimension=iri_of(dimension))
    bounds = facts(node.iri, minimum=metric.facts.minimum, maximum=metric.facts.maximum)
    return Node(node.iri, [*node.triples, *linked, *bounds], (direction, dimension))


@_remembered
def metric_node(written: str, naming: Naming, is_initials: bool = False) -> Node:
    metric = naming.metric(written)
    if is_initials and not naming.is_set_by_user("metric", written):
        metric = replace(metric, name=replace(metric.name, preferred=None))
    return named_metric_node(metric)


def topic_node(path: tuple[str, ...]) -> Node | None:
    """The last topic of the path. Two topics of one name under different parents stay apart."""
    if not path:
        return None
    topic = _named("topic", "Topic", Name(plain_key(path[-1]), path[-1]), "/".join(map(plain_key, path)))
    broader = topic_node(path[:-1])
    return Node(topic.iri, [*topic.triples, (topic.iri, BROADER, broader.iri)], (broader,)) if broader else topic


@_remembered
def _setting_node(setting: Setting) -> Node:
    iri = instance("setting", f"{setting.key}.{setting.value.key}")
    fixes_protocol = setting.kind is SettingKind.PROTOCOL and setting.fixes_protocol
    triples = [
        typed(iri, "Setting"),
        *facts(iri, settingName=setting.key, settingValue=setting.value.key, spelling=setting.value.spelling),
        *facts(iri, fixesProtocol=fixes_protocol or None, isBaseline=setting.is_baseline or None),
        *links(iri, settingKind=term_for(setting.kind)),
    ]
    return Node(iri, triples)


@_remembered
def configuration_node(settings: tuple[Setting, ...]) -> Node:
    members = [_setting_node(setting) for setting in settings]
    iri = instance("configuration", digest(*sorted(member.iri for member in members)) if members else "unrecorded")
    held = [node.iri for node, each in zip(members, settings, strict=True) if each.kind is not SettingKind.INCIDENTAL]
    key = facts(iri, repeatKey=digest(*sorted(held)) if len(held) < len(members) else None)
    return Node(
        iri, [typed(iri, "Configuration"), *key, *((iri, kg("setting"), each.iri) for each in members)], members
    )
