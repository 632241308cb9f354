import pytest

import kg


def summary(graph, text=None):
    return [(row.intervention, row.baseline, row.helped, row.hurt, row.mean_change) for row in graph.effects(text)]


def runs(key, **by_method):
    return [
        {"method": method, key: setting, "value": value}
        for method, values in by_method.items()
        for setting, value in values.items()
    ]


def test_a_contrast_is_read_from_the_baseline_and_counted(graph, add):
    add("a.csv", *runs("prompt", A={"Ant": 55, "Base": 50}, B={"Ant": 58, "Base": 60}, C={"Ant": 76, "Base": 70}))
    (row,) = graph.effects()
    assert summary(graph, "ant") == [("prompt = Ant", "prompt = Base", 2, 1, 3)]
    assert (row.min_change, row.max_change, row.evidence) == (-2, 6, "contrast")
    assert (row.cases[0].subject, row.cases[0].source, row.cases[0].locator) == ("C", "a.csv", "line 7; line 6")


def test_the_value_that_is_asked_about_is_the_change(graph, add):
    add("a.csv", *runs("judge", A={"Crow": 55, "Heron": 50}))
    assert summary(graph, "crow") == [("judge = Crow", "judge = Heron", 1, 0, 5)]
    assert summary(graph, "heron") == [("judge = Heron", "judge = Crow", 0, 1, -5)]


def test_a_fall_in_an_error_rate_helps(graph, add):
    add("a.csv", *({**row, "metric": "WER"} for row in runs("shots", A={10: 8, 2: 9})))
    assert summary(graph) == [("shots = 10", "shots = 2", 1, 0, -1)]


@pytest.mark.parametrize(
    "other",
    [
        {"shots": 5, "prompt": "long"},
        {"shots": 5, "prompt": "short", "split": "test"},
        {"shots": 5, "prompt": "short", "backbone": "R50"},
        {"shots": 5, "prompt": "short", "method": "B"},
        {"prompt": "short"},
        {"shots": 0, "prompt": "short", "seed": 3},
    ],
)
def test_only_one_changed_setting_makes_a_contrast(graph, add, other):
    add("a.csv", {"shots": 0, "prompt": "short"}, {"value": 60, **other})
    assert graph.effects() == []


def test_two_reports_make_a_contrast_only_with_a_shared_protocol(graph, add):
    add("a.csv", {"shots": 0})
    add("b.csv", {"shots": 5, "value": 60})
    assert graph.effects() == []
    add("a.csv", {"shots": 0, "harness": "lm-eval"})
    add("b.csv", {"shots": 5, "harness": "lm-eval", "value": "0.6", "unit": "fraction"})
    assert summary(graph) == [("shots = 5", "shots = 0", 1, 0, 10)]


def test_runs_are_paired_by_seed(graph, add):
    add("a.csv", *({"shots": shots, "seed": seed, "value": 10 * seed + shots} for shots in (0, 5) for seed in (1, 2)))
    assert summary(graph) == [("shots = 5", "shots = 0", 1, 0, 5)]


def test_stated_effects_keep_their_verdict_and_mark_and_count_once(examples):
    rows = examples.effects("CoT")
    assert [(row.benchmark, row.helped, row.hurt, row.other, row.mean_change) for row in rows] == [
        ("MultiArith", 1, 0, 1, 61),
        ("GSM8K", 1, 0, 0, 30.3),
        ("CommonsenseQA", 0, 1, 0, -4.2),
    ]
    assert all(case.written_by_model for row in rows for case in row.cases)


def test_findings_are_found_by_their_words(examples):
    assert [row.kind for row in examples.findings("COMMONSENSE question")] == ["surprise"]
    assert examples.findings("zebra").notes == ("No finding mentions 'zebra'.",)


def test_a_stated_change_is_in_one_unit(graph, example_folder):
    text = (example_folder / "zero-shot-reasoners-map.txt").read_text()
    graph.ingest(kg.Pasted(text.replace("accuracy: 10.4% -> 40.7%", "latency: 1.2 s -> 300 ms")))
    assert [(row.unit, row.mean_change) for row in graph.effects("latency")] == [("second", -0.9)]


def test_a_contrast_within_its_printed_error_is_no_clear_effect_and_is_marked_as_inferred(graph, add):
    add("a.csv", {"shots": 0, "value": 50, "stderr": 1}, {"shots": 5, "value": 51, "stderr": 1})
    (row,) = graph.effects()
    assert [(case.verdict, case.basis) for case in row.cases] == [("no clear effect", "inferred")]
    assert (row.helped, row.other) == (0, 1)


def test_a_contrast_that_two_documents_print_counts_once(graph, add):
    add("a.csv", {"shots": 0, "value": 50}, {"shots": 5, "value": 60})
    add("b.csv", {"shots": 5, "value": 60}, {"shots": 0, "value": 50})
    assert [[case.source for case in row.cases] for row in graph.effects()] == [["a.csv"]]


def test_an_ablation_is_not_also_a_contrast(graph, tmp_path):
    rows = "|Model|Accuracy|\n|-|-|\n|Lantern w/ CoT|70.2|\n|Lantern w/o CoT|66.1|\n"
    (tmp_path / "a.md").write_text(f"# Lantern\n\nAblation on BoolQ.\n\n{rows}")
    graph.ingest("a.md")
    assert [(row.evidence, row.helped, len(row.cases)) for row in graph.effects()] == [("ablation", 1, 1)]


def test_two_versions_of_a_paper_give_an_effect_once(graph, tmp_path):
    front = "# Lantern: Gated Memory\n\n## Abstract\n\nWe add a gate.\n\n## Introduction\n\nAblation on BoolQ.\n\n"
    for name in ("a.md", "b.md"):
        (tmp_path / name).write_text(f"{front}|Model|Accuracy|\n|-|-|\n|Lantern|70.2|\n|w/o gate|66.1|\n\nIn {name}.\n")
    graph.ingest("a.md", "b.md")
    assert summary(graph) == [("remove gate", None, 0, 1, -4.1)]
