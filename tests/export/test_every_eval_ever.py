import json
from pathlib import Path

import pytest

import kg


def test_a_record_holds_the_number_its_settings_and_its_place(graph, add):
    settings = {"shots": 5, "harness": "lighteval"}
    add("a.csv", {"metric": "WER", "value": "0.25", "unit": "fraction", "split": "test", "stderr": "0.01", **settings})
    graph.export("out.json")
    (record,) = json.loads(Path("out.json").read_text())
    (result,) = record["evaluation_results"]
    assert (record["model_info"]["name"], record["eval_library"]) == ("A", {"name": "lighteval", "version": "unknown"})
    assert record["source_metadata"]["evaluator_relationship"] == "other"
    assert result["metric_config"] == {"metric_name": "WER", "metric_unit": "proportion", "lower_is_better": True}
    assert result["generation_config"] == {"additional_details": {"harness": "lighteval", "shots": "5"}}
    assert result["source_data"]["additional_details"] == {"split": "test"}
    score = result["score_details"]
    assert (score["score"], score["uncertainty"]) == (0.25, {"standard_error": {"value": 0.01}})
    assert (score["details"]["source"], score["details"]["locator"]) == ("a.csv", "line 2")


def test_an_array_lines_and_a_folder_hold_the_same_records(graph, add):
    add("a.csv", {"value": "0"}, {"benchmark": "Other"}, {"method": "../B"})
    add("b.csv", {"value": "60"})
    for name in ("out.json", "out.jsonl", "folder", "folder"):
        graph.export(name, "eee")
    forms = (
        json.loads(Path("out.json").read_text()),
        map(json.loads, Path("out.jsonl").read_text().splitlines()),
        (json.loads(path.read_text()) for path in Path("folder").iterdir()),
    )
    for records in forms:
        scores = [[each["score_details"]["score"] for each in record["evaluation_results"]] for record in records]
        assert sorted(scores) == [[0, 50], [50], [60]]


def test_a_direction_is_never_made_up(graph, add, cli):
    add("a.csv", {}, {"method": "B", "metric": "Zorb", "unit": ""})
    ran = cli("export", "out.jsonl")
    assert ran.code == 1
    assert ran.err.splitlines() == [
        "Wrote 1 result to out.jsonl.",
        "Left out: 1 result with no known direction, which the schema demands (Zorb). `kg declare` sets one.",
    ]
    with pytest.raises(kg.ExportError, match=r"no result to write.*Zorb"):
        graph.export("none", "eee", method="B")
    assert not Path("none").exists()
