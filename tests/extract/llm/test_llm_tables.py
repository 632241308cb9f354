import json
from pathlib import Path

import pytest

NOTES = """Marshes are wet, and Reedbed is one.

## Second run

| Model | Top-1 Acc. |
| --- | --- |
| ResNet-50 | 70.1 |
| ResNet-101 | 72.3 |
"""
PAPER = "# Herons at work\n\n## Abstract\n\n" + NOTES


@pytest.fixture
def ask(chat, cli):
    def ingest(text=PAPER, path="a.md", **choices):
        Path("a.md").write_text(text)
        answer = json.dumps({"holds_results": True, "labels": [], "benchmark": "", "metric": "", **choices})
        chat.answer = lambda request: answer if "holds_results" in str(request) else chat.as_asked(request)
        return cli("ingest", path, *chat.flags)

    return ingest


def test_a_models_choice_is_marked_saved_and_overruled_by_the_user(ask, chat, graph, cli):
    ran = ask(benchmark="reedbed", metric="Marshes", value=99)
    assert "choices by tiny on doubtful tables: 1 kept, 0 dropped" in ran.err
    assert "Nothing names the benchmark." in chat.requests[-1]["messages"][1]["content"]
    asked = len(chat.requests)
    for again in (graph.rebuild, lambda: graph.ingest("a.md")):
        again()
        assert [(row.benchmark, row.metric, row.value, row.named_by_model) for row in graph.results()] == [
            ("Reedbed", "Top-1 accuracy", value, ("benchmark",)) for value in (70.1, 72.3)
        ]
        assert "Nothing names the benchmark." not in graph.results()[0].doubts
    assert len(chat.requests) == asked
    assert "benchmark chosen by a model" in cli("results").out
    assert "Chosen by a model: benchmark." in graph.trace(graph.results()[0])[0].how_known
    assert "Chosen by a model: benchmark." in graph.preview("a.md")[1].explanation
    graph.correct("a.md", table=1, benchmark="Birds")
    assert {(row.benchmark, row.named_by_model, row.set_by_user) for row in graph.results()} == {
        ("Birds", (), ("benchmark",))
    }


@pytest.mark.parametrize(
    "choices",
    [
        {"benchmark": "ImageNet"},
        {"benchmark": "70.1"},
        {"benchmark": "ResNet-50"},
        {"benchmark": ["Reedbed"]},
        {"benchmark": "Reedbed", "holds_results": False},
        {"labels": [{"line": "column", "number": 7, "role": "method"}, {"line": "row", "number": -1, "role": "split"}]},
        {"labels": [{"line": "column", "number": 2, "role": "method"}, {"line": "row", "number": 1, "role": "method"}]},
        {"labels": [{"line": "column", "number": 1, "role": "boss"}, "column 1", None]},
    ],
    ids=str,
)
def test_a_choice_that_the_document_does_not_bear_out_changes_nothing(ask, graph, choices):
    Path("a.md").write_text(PAPER)
    graph.ingest("a.md")
    before = graph.results()
    ran = ask(**choices)
    assert (ran.code, graph.results()) == (0, before)
    assert "doubtful tables: 0 kept" in ran.err


def test_a_model_settles_a_role_that_is_in_doubt(ask, graph, monkeypatch):
    monkeypatch.setattr("kg.extract.tables.doubts.LIKELY", 2)
    ask(labels=[{"line": "column", "number": 1, "role": "benchmark"}])
    assert [(row.benchmark, row.named_by_model) for row in graph.results()] == [
        (name, ("role of column 1",)) for name in ("ResNet-50", "ResNet-101")
    ]


def test_a_file_that_is_no_paper_is_sent_only_if_it_is_named(ask, chat, graph):
    ask(NOTES, ".")
    assert chat.requests == []
    ask(NOTES.replace("Second run", "Second run, at Reedbed"), benchmark="Reedbed")
    assert len(chat.requests) == 1
    graph.rebuild()
    assert {row.benchmark for row in graph.results()} == {"Reedbed"}


def test_a_failed_question_keeps_the_earlier_choices_and_says_so(ask, chat, graph, cli):
    ask(benchmark="Reedbed")
    chat.answer = lambda request: "no" if "holds_results" in str(request) else chat.as_asked(request)
    ran = cli("ingest", "a.md", *chat.flags)
    assert (ran.code, {row.benchmark for row in graph.results()}) == (1, {"Reedbed"})
    assert "tiny left doubts open: table 1: the model's answer is not the JSON asked for" in ran.err
