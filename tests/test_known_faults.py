"""Faults that users have met in other tools, where they span several stages. The others are tested with their stage."""

import json

import kg

CARD = """---
model-index:
- name: Heron
  results:
  - task: {type: text-classification}
    dataset: {name: Birds, type: birds}
    metrics:
    - {type: accuracy, value: 0.91, verified: true}
    - {type: f1, value: much}
    - {type: recall, value: 0.82}
---
"""


def harness_run(model, results):
    return kg.Pasted(json.dumps({"results": results, "config": {"model": "hf", "model_args": f"pretrained={model}"}}))


def test_one_verified_score_is_the_only_one_and_one_bad_entry_the_only_loss(graph):
    (outcome,) = graph.ingest(kg.Pasted(CARD))
    assert [(row.value, bool(row.verified)) for row in graph.results()] == [(0.91, True), (0.82, False)]
    assert ["metrics[1]" in problem for problem in outcome.problems] == [True]


def test_strict_and_flexible_extraction_are_not_comparable(graph):
    graph.ingest(
        harness_run("Heron", {"gsm8k": {"exact_match,strict-match": 0.41, "exact_match,flexible-extract": 0.52}})
    )
    assert [row.verdict for row in graph.compare("Heron", "Heron")] == ["not_comparable"]


def test_top_1_and_top_5_are_not_comparable(graph, add):
    add("a.csv", {"metric": "Top-1 Acc."}, {"metric": "Top-5 Acc."})
    assert graph.compare(*(row.id for row in graph.results()))[0].verdict == "not_comparable"


def test_two_revisions_of_a_data_set_are_not_pooled(graph, add):
    add("a.csv", {"revision": "1a2b"}, {"method": "B", "revision": "3c4d"})
    assert [(row.group, row.rank) for row in graph.leaderboard("Board")] == [(1, None), (2, None)]


def test_a_mostly_empty_column_is_kept_and_a_short_row_is_read_as_shown_and_reported(graph):
    rows = [
        "| Heron | 61.0 | | 71.0 |",
        "| Crow | 62.0 | | 72.0 |",
        "| Rook | 63.0 | 0.5 | 73.0 |",
        "| Wren | 64.0 |",
    ]
    table = "\n".join(["| Model | Accuracy | Brier score | F1 |", "|---|---|---|---|", *rows])
    (outcome,) = graph.ingest(kg.Pasted(table), benchmark="Birds")
    assert [(row.method, row.value) for row in graph.results(metric="Brier score")] == [("Rook", 0.5)]
    assert [row.value for row in graph.results(method="Wren")] == [64.0]
    assert [note for note in outcome.notes if note.startswith("line 6: the row has 2 cells")]
