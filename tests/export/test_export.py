import csv
from pathlib import Path

import networkx
import pytest
import rdflib

import kg


def by_value(graph):
    return {
        (s, p, o.toPython() if isinstance(o, rdflib.Literal) else o) for s, p, o in graph.triples((None, None, None))
    }


@pytest.mark.parametrize("extension", ["ttl", "nt", "nq", "trig", "jsonld"])
def test_a_dump_holds_the_whole_graph(examples, extension):
    examples.export(f"dump.{extension}")
    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(f"dump.{extension}")
    assert by_value(dataset) == by_value(examples.to_rdflib())


def test_turtle_has_a_block_for_each_subject_with_prefixes(graph, add):
    add("a.csv", {"method": "Net", "value": "76.5"})
    graph.export("dump.ttl")
    text = Path("dump.ttl").read_text()
    assert '\n\nmethod:net a kg:Method ;\n\trdfs:label "Net" ;' in text
    assert "\tkg:value 76.5 ;" in text


def test_networkx_has_labelled_nodes_and_typed_edges(examples):
    network = examples.to_networkx()
    (result,) = examples.results(method="VGG-16")
    assert isinstance(network, networkx.MultiDiGraph)
    assert all(node["label"] and node["type"] for node in network.nodes.values())
    assert network.nodes[result.id]["value"] == 28.5
    assert network.edges[result.id, result.method_id, "method"] == {"type": "method"}


def test_graphml_reads_back(examples):
    examples.export("graph.graphml")
    read, network = networkx.read_graphml("graph.graphml"), examples.to_networkx()
    assert dict(read.nodes(data=True)) == dict(network.nodes(data=True))
    assert sorted(read.edges(data="type")) == sorted(network.edges(data="type"))


def test_csv_has_each_result_with_its_source_and_no_formula(graph, add):
    add("a.csv", {"method": "=1+1", "metric": "Shift", "value": "-3.5", "shots": 5})
    graph.export("out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text().splitlines())
    kept = [row[name] for name in ("method", "value", "written_value", "settings", "source", "locator")]
    assert kept == ["'=1+1", "-3.5", "-3.5", '{"shots": "5"}', "a.csv", "line 2"]


@pytest.mark.parametrize(("name", "cause"), [("dump.xyz", "extension must be"), ("no/folder.ttl", "cannot be written")])
def test_an_export_that_cannot_be_made_says_why_and_leaves_nothing(examples, tmp_path, name, cause):
    with pytest.raises(kg.ExportError, match=cause):
        examples.export(name)
    assert list(tmp_path.iterdir()) == []


def test_an_export_does_not_overwrite_a_source(graph, add):
    add("runs.csv", {})
    before = Path("runs.csv").read_bytes()
    with pytest.raises(kg.KgError, match=r"runs\.csv is a source of this store"):
        graph.export("runs.csv")
    assert Path("runs.csv").read_bytes() == before
