"""RDF that kg did not write: its IRIs may clash, and it may say less than kg's own dumps do."""

from pathlib import Path

import networkx
import pytest

from kg.store import loader

START = """
@prefix kg: <https://w3id.org/results-kg/ontology#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix : <urn:lab:> .
:A a kg:Method ; rdfs:label "A" . :Z a kg:Method ; rdfs:label "Z" . :board a kg:Benchmark ; rdfs:label "Board" .
:notes a kg:Source . :report a kg:Report . :plain a kg:Configuration . :score a kg:Metric ; rdfs:label "score" .
"""


def result(name="one", value=70, **changed):
    usual = {"method": ":A", "benchmark": ":board", "metric": ":score", "configuration": ":plain", "report": ":report"}
    links = {**usual, "unit": "kg:Percent", "direction": "kg:HigherIsBetter", "source": ":notes", **changed}
    return f":{name} a kg:Result ; kg:value {value}.0 ; " + " ; ".join(f"kg:{p} {o}" for p, o in links.items()) + " ."


def shots(count, kind="; kg:settingKind kg:ProtocolSetting"):
    setting = f'a kg:Setting ; kg:settingName "shots" ; kg:settingValue "{count}" {kind}'
    return f"[ a kg:Configuration ; kg:setting [ {setting} ] ]"


def written(name, *statements):
    Path(name).write_text(START + "\n".join(statements))
    return name


def values(graph):
    return [(row.method, row.value) for row in graph.results()]


@pytest.mark.parametrize("together", [True, False])
def test_an_iri_that_another_source_has_used_is_quarantined(graph, together):
    files = written("a.ttl", result()), written("b.ttl", result(value=20, method=":Z"))
    first, second = graph.ingest(files) if together else [graph.ingest(each)[0] for each in files]
    assert (first.results, second.results, second.quarantined) == (1, 0, 1)
    assert "<urn:lab:one>. Another source has an entry with this IRI" in second.problems[0]
    assert graph.ingest("a.ttl")[0].results == 1
    assert values(graph) == [("A", 70)]
    graph.remove("b.ttl")
    assert values(graph) == [("A", 70)]


@pytest.mark.parametrize("chunk_bytes", [100, loader.CHUNK_BYTES])
def test_an_edited_file_keeps_its_iris(graph, monkeypatch, chunk_bytes):
    monkeypatch.setattr(loader, "CHUNK_BYTES", chunk_bytes)
    graph.ingest(written("a.ttl", result(), result("two", 5)))
    assert graph.ingest(written("a.ttl", result(value=71)))[0].status == "replaced"
    assert values(graph) == [("A", 71)]
    assert graph.validate() == []


def test_settings_without_labels_keep_results_apart(graph):
    graph.ingest(written("a.ttl", result(configuration=shots(5)), result("two", method=":Z", configuration=shots(0))))
    (pair,) = graph.compare("A", "Z")
    assert (pair.verdict, pair.reasons) == ("not_comparable", ("the setting shots differs: 5 against 0",))


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"configuration": shots(5, kind="")}, "A setting is of exactly one kind"),
        ({"unit": "[ a kg:Unit ]"}, "The unit is none of those in the ontology"),
        ({"metric": "<https://w3id.org/results-kg/id/metric/accuracy>", "value": 250}, "250 is out of range"),
    ],
)
def test_what_a_result_points_to_can_put_it_in_quarantine(graph, changed, cause):
    accuracy = '<https://w3id.org/results-kg/id/metric/accuracy> a kg:Metric ; rdfs:label "accuracy" .'
    (outcome,) = graph.ingest(written("a.ttl", accuracy, result(), result("two", **changed)))
    assert cause in outcome.problems[0]
    assert values(graph) == [("A", 70)]


def test_graphml_holds_things_of_any_iri_and_class(graph):
    graph.ingest(written("a.ttl", result(), ':aside rdfs:label "An aside" .'))
    graph.export("a.graphml")
    network = networkx.read_graphml("a.graphml")
    assert network.nodes["urn:lab:one"]["value"] == 70
    assert network.has_edge("urn:lab:one", "urn:lab:A")
    assert network.nodes["urn:lab:aside"]["type"] == "Thing"
