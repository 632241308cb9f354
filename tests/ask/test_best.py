"""Boards, origins and the evidence between tables."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kg


def report(text, **more):
    """Such as "A 51.2, B 53.4"."""
    return [{"method": name, "value": value, **more} for name, value in map(str.split, text.split(", "))]


def boards(rows):
    return [" ".join(row.method for row in rows if row.board == at) for at in range(1, rows[-1].board + 1)]


def evidence(graph, a, b):
    return {row.evidence for row in graph.compare(a, b)}


def test_papers_that_share_baselines_make_one_board_and_a_rerun_stands_apart(examples):
    rows = examples.best("PondQA")
    assert [(row.board, row.rank, row.method, row.value, row.source, row.evidence) for row in rows] == [
        (1, 1, "Egret-7B", 61.3, "egret.md", "side_by_side"),
        (1, 2, "Heron-3B", 58.4, "heron.md", "side_by_side"),
        (1, 3, "Grebe-3B", 53.7, "heron.md", "side_by_side"),
        (1, 4, "Coot-1B", 48.2, "heron.md", "linked"),
        (2, 1, "Stork-7B", 64.6, "stork.md", "same_report"),
        (2, 2, "Heron-3B", 63.1, "stork.md", "same_report"),
        (2, 3, "Grebe-3B", 59.5, "stork.md", "same_report"),
    ]
    assert rows[-1].board_reason == (
        "it scores shared baselines differently: Grebe-3B 59.5 against 53.7, Heron-3B 63.1 against 58.4"
    )


def test_limits_narrow_the_methods_and_keep_the_links(examples):
    assert boards(examples.best("PondQA", until="2023")) == ["Heron-3B Grebe-3B Coot-1B"]
    assert [row.rank for row in examples.best("PondQA", max_size="3B")] == [1, 2, 3, 1, 2]
    assert examples.best("PondQA", split="test").notes[0] == "Left out, since their split is not test: 2 boards."


def test_a_copy_knows_its_origin_and_the_origin_its_copies(examples):
    copy, origin, rerun = examples.results("Heron-3B", "PondQA")
    assert (copy.run_by, copy.origin_id, copy.origin_source) == ("quoted", origin.id, "heron.md")
    assert (origin.run_by, origin.origin_id, rerun.run_by, rerun.origin_id) == ("authors", None, "independent", None)
    assert (examples.trace(copy)[0].origin, examples.trace(origin)[0].copies) == (origin, (copy,))
    assert examples.query("origins", origin=origin.id) == [{"copy": copy.id, "origin": origin.id}]


def test_the_earlier_of_two_that_claim_a_number_is_its_origin_and_an_unclaimed_one_has_none(graph, tmp_path):
    for name, date in (("a", "2021-05-01"), ("b", "2020-05-01"), ("c", "")):
        front = f"---\ndate: {date}\n---\n" * bool(date)
        paper = f"{front}# Study {name}\n\n## Abstract\n\nWe propose Lark, a model.\n\n## Introduction\n\nHello.\n\n"
        (tmp_path / f"{name}.md").write_text(paper + "| Model | GQA |\n|-|-|\n| Lark (ours) | 51.2 |\n| Tit | 40.3 |\n")
        graph.ingest(tmp_path / f"{name}.md")
    assert [row.origin_source for row in graph.results("Lark")] == ["b.md", None, "b.md"]
    assert [row.origin_source for row in graph.results("Tit")] == [None, None, None]


def test_a_chain_links_reports_that_share_nothing(graph, add):
    add("a.csv", *report("A 51.2, B 53.4, C 55.6"))
    add("b.csv", *report("B 53.4, C 55.6, D 57.8, E 59.1"))
    add("c.csv", *report("D 0.578, E 0.591, F 0.613", unit="fraction"))
    rows = graph.best("Board")
    assert [(row.method, row.score) for row in rows][::5] == [("F", 0.613), ("A", 0.512)]
    assert (boards(rows), evidence(graph, "A", "F")) == (["F E D C B A"], {"linked"})
    assert {row.verdict for row in graph.compare("A", "F")} == {"unknown"}
    assert [(row["alike"], row["shared"]) for row in graph.query("links", benchmark="Board")] == [(2, 2), (2, 2)]


@pytest.mark.parametrize(
    ("second", "more", "expected"),
    [
        ("A 51.2, B 53.4", {}, "linked"),
        ("A 51.2", {}, "none"),
        ("A 51.23, B 53.41", {}, "none"),
        ("A 47.0, B 49.0", {}, "conflicting"),
        ("A 51.2, B 49.0", {}, "conflicting"),
        ("A 47.0, B 49.0", {"stderr": 3}, "none"),
        ("Human 90.1, Random 25.0", {}, "none"),
        ("A 51.2, B 53.4", {"shots": 0}, "none"),
    ],
)
def test_evidence_rests_on_shared_baselines_and_what_is_recorded(graph, add, second, more, expected):
    add("a.csv", *report("A 51.2, B 53.4, Human 90.1, Random 25.0, X 60.5", shots=5))
    add("b.csv", *report(f"{second}, Y 61.5", **more))
    assert evidence(graph, "X", "Y") == {expected}


def test_a_table_with_no_split_does_not_join_two_splits(graph, add):
    add("a.csv", *report("A 51.2, B 53.4, C 54.4, X 60.5", split="test"))
    add("b.csv", *report("A 51.2, B 53.4, C 54.4, D 55.6, E 57.8"))
    add("c.csv", *report("D 55.6, E 57.8, Y 61.5", split="val"))
    rows = graph.best("Board")
    assert (boards(rows), rows[-1].board_reason) == (["X E D C B A", "Y E D"], "its split is val, not test")
    assert boards(graph.best("Board val")) == ["Y E D"]


def test_a_table_that_gives_its_methods_two_numbers_each_is_linked_to_none(graph, add):
    add("a.csv", *report("A 51.2, B 53.4, X 60.5, A 71.2, B 73.4, X 80.5"))
    add("b.csv", *report("A 51.2, B 53.4, Y 61.5"))
    assert evidence(graph, "X", "Y") == {"none"}


def test_one_protocol_makes_a_board_and_lower_may_be_better(graph, add):
    add("a.csv", *report("A 5.2", metric="WER", shots=5))
    add("b.csv", *report("B 4.1", metric="WER", shots=5))
    assert [(row.rank, row.method, row.evidence) for row in graph.best("Board")] == [
        (1, "B", "same_protocol"),
        (2, "A", "same_protocol"),
    ]


def test_nothing_is_ranked_without_a_direction(graph, add):
    add("a.csv", *report("A 5.2, B 4.1", metric="zorp"))
    assert [row.rank for row in graph.best("Board")] == [None, None]


@pytest.mark.parametrize("question", ["best", "leaderboard"])
def test_ranks_within_noise_are_said(graph, add, question):
    add("a.csv", *report("A 71.2, B 70.8, C 52.0, D 51.0", stderr=1.9))
    assert [row.within_noise_of for row in getattr(graph, question)("Board")] == [None, 1, None, 3]


def test_the_registry_s_metric_is_the_headline(graph, add):
    add("a.csv", *report("A 51.2", benchmark="MMLU"), *report("A 1.5, B 2.5", benchmark="MMLU", metric="loss"))
    rows = graph.best("MMLU")
    assert ([row.metric for row in rows], rows.notes) == (["accuracy"], ("Other metrics: loss.",))


def test_one_screen_says_what_it_leaves_out(add, cli):
    add("a.csv", *({"method": f"M{at}", "value": 50 + at} for at in range(20)))
    assert "Showing 12 of 20 rows on 1 board: --all shows all." in cli("best", "Board").out
    assert "At least 4 methods on Board" in cli("best", "Board", "--limit", "4").out
    assert " M0 " in cli("best", "Board", "--all").out
    assert len(cli("best", "Board", "-f", "json").rows) == 20


def test_a_leaderboard_lists_a_repeated_row_once_and_sums_up_its_notes(graph, add):
    add("a.csv", *report("A 51.2, A 51.2, B 1.5, B 2.5, C 3.5, C 4.5"))
    rows = graph.leaderboard("Board")
    assert [row.method for row in rows] == ["A", "C", "C", "B", "B"]
    assert [note.rpartition(". ")[2] for note in rows.notes] == [
        "So has C.",
        "Listed once: 1 row that a source repeats.",
    ]


def test_another_stage_of_training_is_a_warning(graph, add):
    add("a.csv", {"training stage": "pre-training"}, {"method": "B", "training stage": "post-training"})
    assert graph.compare("A", "B")[0].warnings == ("different stages of training: pre-training against post-training",)


TABLES = st.lists(
    st.dictionaries(st.sampled_from("ABCDE"), st.sampled_from([0, 0, 0, 7]), min_size=2), min_size=3, max_size=4
)


@settings(max_examples=5)
@given(TABLES)
def test_order_changes_nothing_and_compare_agrees_with_the_boards(tmp_path_factory, tables):
    texts = [
        "method,benchmark,metric,value,unit\n"
        + "".join(f"{name},Board,accuracy,{ord(name) - 20.5 + shift},%\n" for name, shift in table.items())
        + f"Own{at},Board,accuracy,{70.5 + at},%\n"
        for at, table in enumerate(tables)
    ]
    answers = []
    for order in (1, -1):
        with kg.open(tmp_path_factory.mktemp("store")) as graph:
            for at, text in list(enumerate(texts))[::order]:
                graph.ingest(kg.Pasted(text, f"{at}.csv"))
            answers.append(graph.best("Board").to_dicts())
            board = {row["method"]: row["board"] for row in answers[-1]}
            (said,) = evidence(graph, "Own0", "Own1")
            assert said == "conflicting" or (said == "linked") == (board["Own0"] == board["Own1"])
    assert answers[0] == answers[1]


def test_of_two_undated_pages_that_claim_a_number_neither_is_its_origin(graph):
    page = "# {0}\n\nWe introduce {0}, a model.\n\n| Model | GQA |\n|-|-|\n| Lark-7B | 51.2 |\n| {0}-2B | {1} |\n"
    graph.ingest(kg.Pasted(page.format("Lark", 40.3), "a.md"), kg.Pasted(page.format("Wren", 41.3), "c.md"))
    assert [row.origin_source for row in graph.results("Lark-7B")] == [None, "a.md"]
    graph.ingest(kg.Pasted(page.format("Lark", 42.3), "b.md"))
    assert [row.origin_source for row in graph.results("Lark-7B")] == [None, None, None]


@pytest.mark.parametrize(
    ("said", "rows", "origins"),
    [
        ("5-shot accuracy (%)", "Lark | 61.3", ["a.md"]),
        ("Accuracy (%)", "Lark (full model) | 61.3", ["a.md"]),
        ("5-shot accuracy (%)", "Lark | 6.13", [None]),
        ("0-shot accuracy (%)", "Lark | 61.3", [None]),
        ("Accuracy (%)", "Lark | 58.0 |\n| Lark-Large | 61.3", [None, None]),
    ],
)
def test_equal_digits_are_no_copy_on_another_scale_protocol_or_method(graph, said, rows, origins):
    page = (
        "# {0}\n\nWe introduce {0}, a model.\n\n{1} on GQA.\n\n| Model | Accuracy |\n|-|-|\n| {2} |\n| {3} | 40.5 |\n"
    )
    graph.ingest(kg.Pasted(page.format("Lark", "5-shot accuracy (%)", "Lark | 61.3", "Tit"), "a.md"))
    graph.ingest(kg.Pasted(page.format("Wren", said, rows, "Wren"), "b.md"))
    assert [row.origin_source for row in graph.results() if row.source == "b.md"][:-1] == origins


def test_a_chain_does_not_join_two_tables_that_conflict(graph, add):
    add("a.csv", *report("A 51.2, B 53.4, C 54.4, X 30.1"))
    add("b.csv", *report("A 51.2, B 53.4, C 54.4, D 55.6, E 57.8"))
    add("c.csv", *report("D 55.6, E 57.8, X 45.9"))
    assert boards(graph.best("Board")) == ["E D C B A X", "E D X"]


def test_a_limit_is_applied_before_a_method_s_number_is_chosen(graph, add):
    add("a.csv", *report("A 60.1, B 55.0", date="2020"), *report("A 70.1", date="2024"))
    assert [(row.method, row.value) for row in graph.best("Board", until=2021)] == [("A", 60.1), ("B", 55.0)]


def test_a_best_score_of_zero_keeps_the_board_s_scale(graph, add):
    add("a.csv", *report("A 0.0, B 12.5", metric="error rate"))
    assert [row.score for row in graph.best("Board")] == [0, 12.5]


@pytest.mark.parametrize(
    ("first", "second", "origin"),
    [
        ("GPQA Diamond |\n|-|-|\n| Lark-7B | 61.3", "GPQA |\n|-|-|\n| Lark-7B | 61.3", "a.md"),
        ("GPQA Diamond |\n|-|-|\n| Lark-7B | 61", "GPQA |\n|-|-|\n| Lark-7B | 61", None),
        ("GPQA Diamond |\n|-|-|\n| Lark-7B | 61.3", "GPQA |\n|-|-|\n| Lark-7B + RL | 61.3", None),
        ("GPQA Diamond | GPQA |\n|-|-|-|\n| Lark-7B | 61.3 | 64.2", "GPQA |\n|-|-|\n| Lark-7B | 61.3", None),
        ("AIME 2024 |\n|-|-|\n| Lark-7B | 61.3", "AIME 2025 |\n|-|-|\n| Lark-7B | 61.3", None),
        *(
            (f"{first} |\n|-|-|\n| Lark-7B | 61.3", f"{second} |\n|-|-|\n| Lark-7B | 61.3", origin)
            for first, second, origin in (
                ("MATH", "MATH-500", "a.md"),
                ("MMLU", "MMLU-Pro", None),
                ("MATH", "MathVista", None),
                ("SQuAD F1", "SQuAD EM", None),
                ("CIFAR-100 accuracy", "CIFAR-10 accuracy", None),
                ("CIFAR-10 accuracy", "CIFAR-10 error rate", None),
            )
        ),
    ],
)
def test_a_copy_may_name_its_benchmark_more_briefly_if_nothing_else_speaks_against_it(graph, first, second, origin):
    page = "# {0}\n\nWe introduce {0}, a model.\n\n| Model | {1} |\n"
    graph.ingest(kg.Pasted(page.format("Lark", first), "a.md"), kg.Pasted(page.format("Wren", second), "b.md"))
    assert [row.origin_source for row in graph.results() if row.source == "b.md"] == [origin]


def test_a_baseline_is_not_credited_to_the_paper_that_only_prints_it(graph, cli):
    page = "# Wren\n\nWe introduce Wren, a model.\n\n| Model | GQA |\n|-|-|\n| Lark | 51.2 |\n| Wren | 52.3 |\n"
    graph.ingest(kg.Pasted(page, "wren.md"))
    graph.close()
    assert [" in wren.md" in line for line in cli("best", "GQA").out.splitlines() if "wren.md  " in line] == [
        False,
        True,
    ]


def test_imagenet_1k_is_imagenet_and_keeps_its_name_until_a_source_uses_the_other(graph, add):
    add("a.csv", *report("A 71.2", benchmark="IN-1K"))
    assert [row.benchmark for row in graph.results()] == ["ImageNet-1K"]
    add("b.csv", *report("B 72.2", benchmark="ImageNet"))
    assert [row.benchmark for row in graph.results(benchmark="ImageNet-1K")] == ["ImageNet", "ImageNet"]
