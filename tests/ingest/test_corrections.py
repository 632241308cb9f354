from pathlib import Path

import pytest

import kg

ROWS = (
    {"method": "Gadget-8B", "value": "70.0"},
    {"method": "Gadget-8B-Instruct", "value": "80.0"},
    {"method": "SamNet", "metric": "Reach", "unit": "", "value": "3"},
    {"method": "SAM-Net", "metric": "Reach", "unit": "", "value": "4"},
)


def dump(graph):
    graph.export("dump.nq")
    return Path("dump.nq").read_text()


def first(graph):
    return graph.results()[0]


DECISIONS = {
    "merge": lambda graph: graph.merge("Gadget-8B", "Gadget-8B-Instruct"),
    "merge benchmark": lambda graph: graph.merge("Board", "Plank"),
    "merge metric": lambda graph: graph.merge("Reach", "perplexity"),
    "separate": lambda graph: graph.separate("SamNet", "SAM-Net"),
    "declare": lambda graph: graph.declare("Reach", direction="lower", unit="s", minimum=0),
    "derive": lambda graph: graph.derive("Gadget-8B-Instruct", "Gadget"),
    "correct": lambda graph: graph.correct(first(graph).id, value=71, settings={"shots": 5}),
    "annotate": lambda graph: graph.annotate(first(graph).id, "Odd."),
    "withdraw": lambda graph: graph.withdraw(first(graph).id, reason="Leak"),
}


@pytest.fixture
def filled(graph, add):
    add("a.csv", *ROWS)
    return graph


@pytest.mark.parametrize("decide", DECISIONS.values(), ids=DECISIONS)
def test_a_correction_survives_ingest_and_rebuild_and_can_be_undone(filled, add, decide):
    before = dump(filled)
    (made,) = decide(filled)
    after = dump(filled)
    assert after != before
    assert (filled.corrections(), filled.validate(), len(filled.sources())) == ([made], [], 1)
    add("a.csv", *ROWS)
    assert dump(filled) == after
    filled.rebuild()
    assert dump(filled) == after
    filled.remove("a.csv")
    add("a.csv", *ROWS)
    assert dump(filled) == after
    assert filled.undo(made.id) == [made]
    assert dump(filled) == before


def test_merged_names_are_one_node_found_by_either_and_later_documents_follow(filled, add):
    assert [(row.a, row.b) for row in filled.matches()] == [("Gadget-8B", "Gadget-8B-Instruct")]
    filled.merge("Gadget-8B", "Gadget-8B-Instruct")
    add("b.csv", {"method": "gadget 8b"})
    rows = filled.results(method="Gadget-8B")
    assert [(row.method, row.written.method, row.set_by_user) for row in rows] == [
        ("Gadget-8B-Instruct", "Gadget-8B", ("method",)),
        ("Gadget-8B-Instruct", "Gadget-8B-Instruct", ()),
        ("Gadget-8B-Instruct", "gadget 8b", ("method",)),
    ]
    assert filled.matches() == []


def test_separating_parts_a_rules_merge_a_users_merge_and_ends_an_offer(filled):
    filled.separate("SamNet", "SAM-Net")
    assert [row.value for name in ("SamNet", "SAM-Net") for row in filled.results(method=name)] == [3, 4]
    filled.merge("Gadget-8B", "Gadget-8B-Instruct")
    filled.separate("Gadget-8B-Instruct", "Gadget-8B")
    assert len({row.method_id for row in filled.results()}) == 4
    assert filled.matches() == []


def test_ours_is_merged_for_one_paper_only(graph, add):
    add("a.csv", {"method": "Ours", "value": 1})
    add("b.csv", {"method": "Ours", "value": 2})
    with pytest.raises(kg.AmbiguousNameError):
        graph.merge("Ours", "Gadget")
    graph.merge(first(graph).method_id, "Gadget")
    assert [row.method for row in graph.results()] == ["Gadget", "Ours"]


def test_a_slip_in_a_benchmarks_name_is_offered(graph, add):
    add(
        "a.csv",
        {"benchmark": "HellaSwag"},
        {"benchmark": "HelaSwag"},
        {"benchmark": "CIFAR-10"},
        {"benchmark": "CIFAR-100"},
    )
    assert [(row.kind, row.a, row.b) for row in graph.matches()] == [("benchmark", "HelaSwag", "HellaSwag")]


def test_a_declared_direction_settles_a_dispute_on_its_benchmark(graph, add):
    for name, direction in (("a.csv", "higher"), ("b.csv", "lower")):
        rows = [
            {"method": f"{name[0]}{n}", "metric": "ASR", "direction": direction, "value": n, "judge": "x"}
            for n in (1, 2)
        ]
        add(name, *rows, {"metric": "ASR", "benchmark": "Other"})
    graph.declare("ASR", direction="lower", benchmark="Board")
    assert graph.validate() == []
    assert [(row.rank, row.value, row.direction_basis) for row in graph.leaderboard("Board")] == [
        (1, 1, "user"),
        (1, 1, "user"),
        (3, 2, "user"),
        (3, 2, "user"),
    ]
    assert graph.results(benchmark="Other")[0].direction is None


def test_a_declaration_overrules_the_registry_and_frees_the_quarantine(graph, add):
    assert add("a.csv", {"direction": "lower"}).quarantined == 1
    graph.declare("accuracy", direction="lower")
    assert [row.direction for row in graph.results()] == ["lower"]


def test_a_declared_range_quarantines(filled):
    made = filled.declare("Reach", unit="unitless", maximum=3.5)
    assert "1 in quarantine" in made.notes[0]
    assert [(row.value, row.unit_basis) for row in filled.results(metric="Reach")] == [(3, "user")]


def test_a_stated_base_gives_a_gain_and_shows_as_the_users(filled):
    filled.derive("Gadget-8B-Instruct", "Gadget")
    (row,) = filled.lineage("Gadget-8B-Instruct")
    assert (row.name, row.source, row.set_by_user, row.gains[0].gain) == ("Gadget", "set by the user", True, 10)


def test_a_corrected_result_keeps_its_id_and_its_printed_value(filled, cli):
    before = first(filled)
    filled.correct(before.id, value="0.71", unit="fraction", split="test")
    filled.annotate(before.id, "From the erratum.")
    row = first(filled)
    assert (row.id, row.value, row.unit, row.split, row.written.value) == (before.id, 0.71, "fraction", "test", "70.0")
    assert (row.set_by_user, row.unit_basis, row.user_notes) == (
        ("split", "unit", "value"),
        "user",
        ("From the erratum.",),
    )
    assert "split, unit, value set by you; printed as 70.0; your note: From the erratum." in cli("results").out


def test_a_quarantined_result_can_be_corrected_or_withdrawn(graph, add):
    add("a.csv", {"value": "765"}, {"value": "high"})
    slip, word = graph.validate()
    graph.correct(slip.focus, value=76.5)
    graph.withdraw(word.focus)
    assert ([row.value for row in graph.results()], graph.validate()) == ([76.5], [])


def test_corrections_follow_a_result_through_an_edit_of_its_document(filled, add):
    one, two = filled.results()[:2]
    filled.correct(one.id, value=71)
    filled.withdraw(two.id)
    add("a.csv", {"method": "Newcomer"}, *ROWS)
    assert [row.value for row in filled.results(metric="accuracy")] == [50, 71]


def test_a_corrected_value_gives_way_when_the_document_prints_another(filled, add):
    filled.correct(first(filled).id, value=71)
    outcome = add("a.csv", {**ROWS[0], "value": "72.0"})
    assert outcome.notes[0].endswith("is kept, but not applied: the document now prints '72.0'")
    assert first(filled).value == 72


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (["merge", "Gadgit-8B", "X"], "Near matches: Gadget-8B"),
        (["merge", "SamNet", "sam net"], "one method already"),
        (["merge", "SamNet", "Ours"], "only within its paper"),
        (["separate", "samnet", "SAM-Net"], "SAM-Net, SamNet"),
        (["declare", "Reach"], "Give a direction"),
        (["declare", "Reach", "--direction", "sideways"], "'higher' or 'lower'"),
        (["declare", "Reach", "--max", "3"], "needs a unit"),
        (["declare", "accuracy", "--direction", "lower", "--benchmark", "Board"], "always better"),
        (["derive", "SamNet", "SAM-Net"], "from itself"),
        (["correct", "0123456789", "--value", "1"], "No result"),
        (["correct", "0123456789", "--value", "much"], "must be a number"),
        (["undo"], "no corrections"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(filled, cli, call, cause):
    ran = cli(*call)
    assert (ran.code, filled.corrections()) == (2, [])
    assert cause in ran.err


def test_every_correction_is_a_command(filled, cli):
    result = first(filled).id.rpartition("/")[2][:8]
    calls = [
        ["separate", "SamNet", "SAM-Net"],
        ["declare", "Reach", "--direction", "higher"],
        ["derive", "SamNet", "Gadget"],
        ["merge", "Gadget-8B", "Widget"],
        ["correct", result, "--set", "shots=5"],
        ["annotate", result, "Odd"],
        ["withdraw", result],
    ]
    assert all("kg undo" in cli(*call).out for call in calls)
    assert [row["action"] for row in cli("corrections", "--format", "json").rows] == [call[0] for call in calls]
    assert cli("undo").out == "Taken back: Gadget-8B on Board, accuracy '70.0' is withdrawn.\n"


@pytest.mark.parametrize(
    ("first_title", "second_title"),
    [("", ""), ("# Herons at work\n\n## Abstract\n\nBirds.\n\n", "# Cranes at work\n\n## Abstract\n\nBirds.\n\n")],
)
def test_a_merge_of_a_local_name_follows_its_document_through_an_edit(graph, first_title, second_title):
    table = "| Model | MMLU |\n| --- | --- |\n| Egret | 58.0 |\n| Baseline | {} |\n"
    Path("notes.md").write_text(first_title + table.format("66.0"))
    graph.ingest("notes.md")
    graph.merge("Baseline", "Crane")
    Path("notes.md").write_text(second_title + table.format("67.0"))
    graph.ingest("notes.md")
    assert [each.value for each in graph.results(method="Crane")] == [67.0]
    graph.rebuild()
    assert [each.value for each in graph.results(method="Crane")] == [67.0]
    graph.undo()
    assert (sorted(each.method for each in graph.results()), graph.corrections()) == (["Baseline", "Egret"], [])


def test_a_name_from_a_dump_is_not_merged_out_of_reach(filled):
    filled.export("all.ttl")
    with kg.open("second") as second:
        second.ingest("all.ttl")
        with pytest.raises(kg.KgError, match=r"Gadget-8B came in the RDF dump all\.ttl"):
            second.merge("Gadget-8B", "Gadget-8B-Instruct")
        assert [each.value for each in second.results(method="Gadget-8B")] == [70.0]
        notes = second.declare("Reach", direction="lower").notes
        assert list(notes) == ["The results from the RDF dump all.ttl stay as they are."]
        second.ingest("a.csv")
        second.merge("Gadget-8B", "Gadget-8B-Instruct")
        assert sorted(each.value for each in second.results(method="Gadget-8B")) == [70.0, 80.0]


@pytest.mark.parametrize(
    ("fields", "stderr"),
    [({"value": 61, "unit": "percent"}, 1), ({"value": 0.16}, 0.01), ({"value": 0, "unit": "fraction"}, 0.01)],
)
def test_a_value_restated_in_another_unit_takes_its_standard_error_along(graph, add, fields, stderr):
    add("a.csv", {"value": "0.61", "unit": "fraction", "stderr": "0.01"})
    graph.correct(first(graph).id, **fields)
    assert first(graph).stderr == stderr


def test_a_withdrawal_outlasts_a_new_footnote_mark(filled, add):
    filled.withdraw(first(filled).id)
    add("a.csv", {**ROWS[0], "method": "Gadget-8B†"}, ROWS[1])
    assert [row.value for row in filled.results()] == [80]


def test_a_merge_can_be_limited_to_a_source_or_a_benchmark(graph, add):
    add("a.csv", {"method": "Ours", "value": 1}, {"method": "Auk", "value": 2})
    add("b.csv", {"method": "Ours", "value": 3}, {"method": "Auk", "value": 4, "benchmark": "Plank v2"})
    graph.merge("Ours", "Crane", source="b.csv")
    graph.merge("Auk", "Rook", benchmark="Plank")
    add("b.csv", {"method": "Ours", "value": 5}, {"method": "Auk", "value": 6, "benchmark": "Plank v2"})
    add("c.csv", {"method": "auk", "value": 7, "benchmark": "Plank"})
    for _ in range(2):
        assert [row.method for row in graph.results()] == ["Ours", "Auk", "Crane", "Rook", "Rook"]
        assert [row.lapsed for row in graph.corrections()] == [None, None]
        graph.rebuild()
    assert graph.results("Crane")[0].set_by_user == ("method",)
    with pytest.raises(kg.InvalidArgumentError, match="no result there has the method Auk"):
        graph.merge("Auk", "Tern", source="c.csv")
    graph.undo()
    graph.undo()
    assert [row.value for row in graph.results("Auk")] == [2, 6, 7]


def test_a_limited_merge_keeps_the_unit_and_the_split_that_the_name_gave(graph, add):
    add("a.csv", {"benchmark": "Board test", "metric": "Wait (ms) ↓", "unit": ""})
    graph.merge("Wait", "Delay", source="a.csv")
    graph.merge("Board", "Plank", source="a.csv")
    row = first(graph)
    assert (row.benchmark, row.split, row.metric, row.unit) == ("Plank", "test", "Delay", "millisecond")
    assert row.direction == "lower"


def test_a_correction_whose_name_or_result_is_gone_is_marked_as_lapsed(filled, add, cli):
    for name in ("merge", "separate", "declare", "derive", "annotate"):
        DECISIONS[name](filled)
    assert {row.lapsed for row in filled.corrections()} == {None}
    add("a.csv", {"method": "Newcomer"})
    assert [row.lapsed for row in filled.corrections()] == [
        "no source has the method Gadget-8B",
        "no source has the method SamNet",
        "no source has the metric Reach",
        "no source has the method Gadget-8B-Instruct",
        "the document no longer has that result",
    ]
    assert "no source has the metric Reach" in cli("corrections").out
