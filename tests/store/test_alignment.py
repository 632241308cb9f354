"""Queries in other vocabularies, on a new store and on one that an earlier release wrote."""

import gc
import re
import tarfile
import tempfile
from pathlib import Path

import pytest
import rdflib

import kg
from kg.store.alignment import is_aligned
from kg.store.folder import Folder
from kg.store.generations import open_current

FORMAT_1 = Path(__file__).with_name("saved") / "format-1.tar.xz"
ENTITIES = "SELECT ?r { ?r a/rdfs:subClassOf* prov:Entity ; kg:value ?value }"
STEPS = """SELECT ?child ?parent { ?method prov:qualifiedDerivation ?step ; rdfs:label ?child .
                                   ?step a prov:Derivation ; prov:entity/rdfs:label ?parent }"""
ALL = "SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
FINE_TUNE = {"method": "Heron", "base model": "Crow"}


@pytest.fixture
def saved(tmp_path):
    with tarfile.open(FORMAT_1) as archive:
        archive.extractall(tmp_path, filter="data")
    return kg.open(tmp_path / "store")


def ids(graph):
    return sorted(row.id for row in graph.results())


def entities(graph):
    rows = graph.query(ENTITIES)
    return sorted(str(row["r"]) for row in rows)


def quads(graph):
    return sorted(map(repr, graph.query(ALL)))


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_results_are_found_as_entities_in_the_store_and_in_its_copies(examples, cli, tmp_path):
    examples.export(tmp_path / "dump.ttl")
    for graph in (examples, examples.to_rdflib(), rdflib.Graph().parse(tmp_path / "dump.ttl")):
        assert entities(graph) == ids(examples)
    assert len(cli("query", ENTITIES, "--store", examples.path, "--format", "json").rows) == len(ids(examples))


def test_an_export_of_one_method_is_aligned_too(saved, tmp_path):
    saved.export(tmp_path / "part.ttl", method="Heron-7B")
    part = rdflib.Graph().parse(tmp_path / "part.ttl")
    assert entities(part) == [saved.results(method="Heron-7B")[0].id]
    assert [tuple(map(str, row)) for row in part.query(STEPS)] == [("Heron-7B", "Crow")]


def test_a_property_is_found_by_the_one_that_it_refines(graph, add):
    add("a.csv", {"value": "61.5"})
    assert graph.query("SELECT ?value { ?p rdfs:subPropertyOf mls:hasValue . ?r ?p ?value }") == [{"value": 61.5}]


def test_the_qualified_form_comes_and_goes_with_its_source(graph, add):
    add("a.csv", {"method": "Heron"})
    before = quads(graph)
    add("b.csv", FINE_TUNE)
    assert graph.query(STEPS) == [{"child": "Heron", "parent": "Crow"}]
    graph.remove("b.csv")
    assert quads(graph) == before


def test_the_axioms_leave_with_the_last_source(graph, add):
    add("a.csv", FINE_TUNE)
    graph.remove("a.csv")
    assert quads(graph) == []


def test_a_dump_keeps_each_derivation_with_its_own_source(graph, add, tmp_path):
    add("a.csv", {"method": "Heron", "benchmark": "Other"})
    add("b.csv", FINE_TUNE)
    graph.export(tmp_path / "dump.ttl")
    restored = kg.open(tmp_path / "restored")
    restored.ingest(tmp_path / "dump.ttl")
    holders = "SELECT ?name { GRAPH ?g { ?m prov:qualifiedDerivation ?step } ?g rdfs:label ?name }"
    assert restored.query(holders) == [{"name": "b.csv"}]


def test_networkx_has_each_edge_of_a_derivation_once(graph, add):
    add("a.csv", FINE_TUNE)
    network = graph.to_networkx()
    (step,) = (node for node, kind in network.nodes(data="type") if kind == "Derivation")
    assert sorted(key for *_, key in network.out_edges(step, keys=True)) == ["child", "parent", "statedIn"]
    assert network.in_degree(step) == 0


def test_a_store_of_format_1_is_aligned_at_once_and_left_as_it_is(saved, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = files(saved.path)
    assert entities(saved) == ids(saved)
    assert saved.query(STEPS) == [{"child": "Heron-7B", "parent": "Crow"}]
    assert files(saved.path) == before
    saved.close()
    gc.collect()
    assert list(scratch.iterdir()) == []


def test_the_next_write_aligns_a_store_of_format_1_for_good(saved, write_rows):
    def is_aligned_on_disk():
        snapshot = open_current(Folder(saved.path))
        return is_aligned(snapshot._graph)

    assert not is_aligned_on_disk()
    saved.ingest(write_rows("new.csv", {}))
    assert is_aligned_on_disk()
    written = quads(saved)
    saved.rebuild()
    # Reading a source anew also records fingerprints, kinds of lineage, and which corrections of names apply.
    assert [
        each
        for each in quads(saved)
        if each in written or not re.search("#appliesTo|#fingerprint|#repeatKey|#writtenOn|#derivationKind", each)
    ] == written
