def board(graph, *arguments, **options):
    return [(row.group, row.rank, row.method) for row in graph.leaderboard(*arguments, **options)]


def scores(metric="accuracy", **values):
    return [{"method": method, "metric": metric, "value": value} for method, value in values.items()]


def test_an_error_rate_is_ranked_lowest_first_and_ordered_before_it_is_cut(graph, add):
    add("a.csv", *scores("WER", A=9, B=12, C=3))
    assert board(graph, "Board", limit=2) == [(1, 1, "C"), (1, 2, "A")]


def test_ties_share_a_rank_and_a_reference_takes_none(graph, add):
    add("a.csv", *scores(Human=99, A=70, B=70, C=60))
    assert board(graph, "Board") == [(1, 1, "A"), (1, 1, "B"), (1, 3, "C"), (1, None, "Human")]


def test_an_unknown_direction_gives_no_rank(graph, add):
    add("a.csv", *scores("Gadget score", B=70, A=60))
    assert board(graph, "Board") == [(1, None, "A"), (1, None, "B")]
    assert "direction is not known" in graph.leaderboard("Board")[0].group_reason


def test_groups_say_what_sets_them_apart(graph, add):
    add("a.csv", *({**row, "shots": 5} for row in scores(A=70, B=60)), {"method": "C", "shots": 0, "value": 90})
    add("b.csv", {"method": "D", "shots": 5, "value": "0.65", "unit": "fraction"})
    assert board(graph, "Board") == [(1, 1, "A"), (1, 2, "D"), (1, 3, "B"), (2, None, "C")]
    first, *_, last = graph.leaderboard("Board")
    assert first.group_label.startswith("shots = 5")
    assert first.group_reason == "same protocol: shots is 5"
    assert last.group_label.startswith("shots = 0")


def test_each_metric_and_version_has_groups_of_its_own(graph, add):
    add(
        "a.csv",
        *scores(A=1, B=2),
        *scores("F1", A=2, B=1),
        *({**row, "benchmark": "Board v2.0"} for row in scores(C=3, D=4)),
    )
    assert [row.group for row in graph.leaderboard("Board")] == [1, 1, 2, 2, 3, 3]
    assert board(graph, "Board", "f1") == [(1, 1, "A"), (1, 2, "B")]


def test_two_sources_that_disagree_are_both_kept_and_shown(graph, add):
    add("a.csv", {"shots": 5, "value": 63.4})
    add("b.csv", {"shots": 5, "value": 48.8})
    rows = graph.leaderboard("Board")
    assert [row.value for row in rows] == [63.4, 48.8]
    assert "63.4 (a.csv, line 2), 48.8 (b.csv, line 2)" in rows.notes[0]


def test_a_source_with_part_of_a_board_is_named_in_answers(graph, example_folder, tmp_path, examples):
    text = (example_folder / "truthfulqa-collection.md").read_text()
    (tmp_path / "page.md").write_text(text.replace("10 of 10", "10 of 57").replace("Page 1 of 1", "Page 2 of 6"))
    graph.ingest("page.md")
    said = "page.md holds only part of the board of TruthfulQA (10 of 57 results, page 2 of 6):"
    said += " better results may be missing."
    assert graph.leaderboard("TruthfulQA").notes == graph.results().notes == (said,)
    assert graph.leaderboard("TruthfulQA")[0].partial == said
    assert examples.leaderboard("TruthfulQA").notes == ()


def test_benchmarks_with_a_longer_name_are_kept_apart_and_named(graph, add):
    add("a.csv", *({"benchmark": name} for name in ("SciFact", "SciFact-PL", "SciFacts")))
    rows = graph.leaderboard("SciFact")
    assert (len(rows), rows.notes) == (1, ("Kept apart as other benchmarks: SciFact-PL.",))
