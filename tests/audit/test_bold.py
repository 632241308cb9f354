import pytest

HEADER = "Model,MMLU,GSM8K,ARC,PIQA"
ALDER = "Alder,**61.3**,38.5,58.1,77.2"


@pytest.fixture
def check(graph, write_table):
    return lambda *rows, header=HEADER, caption="Accuracy (%).": graph.check(
        write_table("d.md", header, *rows, caption=caption)
    )


def found(flags):
    return [(each.code, each.severity, each.line) for each in flags]


def test_bold_that_breaks_the_tables_own_rule_is_an_error(check):
    flags = check(ALDER, "Ours,60.2,**41.0**,**57.4**,**80.6**")
    assert found(flags) == [("wrong_best", "error", 6)]
    assert (
        flags[0].message == "Ours is bold with 57.4 for ARC, but Alder has 58.1 (d.md, line 5), and higher is better."
    )
    assert "4 bold cells" in flags.notes[-1]


@pytest.mark.parametrize(("said", "severity"), [("", "doubt"), (" The best is in bold.", "error")])
def test_a_rival_that_is_never_bold_may_be_out_of_the_contest(check, said, severity):
    rows = ["Alder,59.3,38.5,58.1,77.2", "Ours,**60.2**,**41.0**,**57.4**,**80.6**"]
    assert found(check(*rows, caption=f"Accuracy (%).{said}")) == [("wrong_best", severity, 6)]


@pytest.mark.parametrize("rival", ["Damson,70.0,55.1,66.2,79.0", "Damson†,50.0,45.1,46.2,69.0"])
def test_a_far_stronger_or_marked_rival_is_there_for_reference(check, rival):
    assert check(ALDER, "Ours,60.2,**41.0**,**59.4**,**80.6**", rival) == []


def test_bold_may_mark_each_methods_best_setting(check):
    rows = ["Alder,41.2,**44.0**,43.1", "Birch,**52.7**,51.9,50.3", "Cedar,60.4,61.8,**63.5**"]
    assert check(*rows, header="Model,k=1,k=2,k=4", caption="Accuracy (%) on MMLU.") == []


def test_the_other_columns_give_the_direction(graph, write_table):
    rows = ["Alder,**1.3**,3.5,5.1,7.2", "Ours,2.2,**3.0**,**5.4**,**6.6**", "Birch,2.9,4.1,6.3,8.8"]
    header = "Model,MMLU,GSM8K,ARC,PIQA"
    assert found(graph.check(write_table("d.md", header, *rows, caption="Results on Board."), metric="Zest")) == [
        ("wrong_best", "doubt", 6)
    ]


def test_either_number_of_a_bold_cell_may_be_the_best(check):
    rows = ["Alder,**61.3/38.5**,58.1/77.2", "Ours,60.2/41.0,**59.4/80.6**"]
    assert check(*rows, header="Model,MMLU (dev/test),ARC (dev/test)") == []


def test_a_small_block_without_bold_is_there_for_reference(graph, tmp_path):
    rows = r"Giant & 81.0 \\ \midrule Alder & 41.0 \\ Birch & 52.3 \\ Ours & \textbf{65.0} \\"
    table = rf"\begin{{tabular}}{{ll}} Model & Accuracy \\ \midrule {rows} \end{{tabular}}"
    (tmp_path / "d.tex").write_text(rf"\begin{{table}}\caption{{Results on MMLU.}}{table}\end{{table}}")
    assert graph.check(tmp_path / "d.tex") == []


BEATEN_TWICE = [
    ["Alder,61.3,48.5", "Ours,**60.2**,**41.0**"],
    ["Alder,51.3,38.5", "Birch,61.3,48.5", "Ours,**60.2**,**41.0**"],
    ["Alder,61.3,38.5", "Birch,51.3,48.5", "Ours,**60.2**,**41.0**"],
]


@pytest.mark.parametrize("rows", BEATEN_TWICE)
def test_bold_that_is_not_held_to_be_the_best_is_not_counted_as_checked(check, rows):
    flags = check(*rows, header="Model,MMLU,GSM8K")
    assert flags == []
    assert any(note.startswith("Not checked: 2 bold cells") for note in flags.notes)
    assert "bold" not in flags.notes[-1]


@pytest.mark.parametrize("rows", BEATEN_TWICE)
def test_a_caption_that_promises_the_best_in_bold_is_held_to_it(check, rows):
    flags = check(*rows, header="Model,MMLU,GSM8K", caption="Accuracy (%). The best is in bold.")
    assert found(flags) == [("wrong_best", "doubt", 4 + len(rows))]
    assert "2 bold cells" in flags.notes[-1]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Model,MMLU", ["Alder,61.3", "**Ours**,**60.2**"]),
        ("Model,MMLU,ARC,PIQA", ["Alder,61.3,50.1,70.4", "Ours,**60.2**,52.0,71.9"]),
        ("Model,MMLU,ARC,PIQA", ["Alder,11.3,20.1,10.4", "Ours,**60.2**,**32.0**,**71.9**", "Tie,28.5,47.9,17.7"]),
    ],
    ids=["a bold name", "a lone bold cell", "ties"],
)
def test_bold_is_not_blamed_on_thin_evidence(check, header, rows):
    assert check(*rows, header=header) == []


def test_a_lone_bold_average_is_checked(check):
    rows = ["Alder,61.0,51.0,56.0", "Ours,60.0,50.0,**55.0**", "Birch,48.0,42.0,45.0"]
    flags = check(*rows, header="Model,MMLU,ARC,Average")
    assert found(flags) == [("wrong_best", "doubt", 6)]


def test_several_whole_bold_rows_are_chosen_settings(check):
    rows = ["Alder 0.2,51.0,41.0,31.0,21.5", "Alder 0.5,**52.1**,**42.2**,**32.3**,**21.4**"]
    rows += ["Birch 0.2,**62.4**,**52.6**,**42.7**,**32.8**", "Birch 0.5,61.1,51.3,41.6,31.9"]
    assert check(*rows) == []


@pytest.mark.parametrize("said", ["The best and the worst are in bold.", "The best among open models is in bold."])
def test_a_caption_may_give_bold_to_more_or_fewer_than_the_best(check, said):
    assert check("Alder,59.3,38.5,58.1,77.2", "Ours,**60.2**,**41.0**,**57.4**,**80.6**", caption=said) == []


def test_wrong_bold_is_found_in_a_block_that_lacks_the_columns_best(graph, tmp_path):
    rows = r"""Alder & 41.0 & 38.2 \\ Small (ours) & \textbf{45.3} & \textbf{37.1} \\ \midrule
    Cedar & 60.4 & 51.9 \\ Large (ours) & \textbf{65.7} & \textbf{55.6} \\"""
    table = rf"\begin{{tabular}}{{lll}} Model & MMLU & ARC \\ \midrule {rows} \end{{tabular}}"
    (tmp_path / "d.tex").write_text(rf"\begin{{table}}\caption{{Accuracy.}}{table}\end{{table}}")
    assert found(graph.check(tmp_path / "d.tex")) == [("wrong_best", "doubt", 1)]


def test_one_method_under_several_settings_mixes_no_protocols(check):
    rows = ["Alder (plain),0,41.2", "Alder (primed),5,**48.3**"]
    assert check(*rows, header="Model,Shots,Accuracy", caption="Results on MMLU.") == []


def test_a_number_of_another_split_is_reported_once(graph, add, check):
    row = {"benchmark": "MMLU", "metric": "accuracy"}
    stored = [("Alder-7B", "val", "61.37"), ("Alder-7B", "test", "58.42"), ("Birch-7B", "test", "55.16")]
    add("source.csv", *(row | {"method": name, "split": split, "value": value} for name, split, value in stored))
    rows = ["Alder-7B,61.37", "Birch-7B,55.16", "Ours-7B,**67.05**"]
    flags = check(*rows, header="Model,Accuracy", caption="Results on MMLU.")
    assert found(flags) == [("value_mismatch", "doubt", 5)]


def test_a_whole_bold_row_with_a_bold_name_is_emphasis(check):
    rows = ["Alder,59.3,38.5,58.1,77.2", "**Ours**,**60.2**,**41.0**,**57.4**,**80.6**"]
    assert check(*rows) == []
    assert found(check(*rows, caption="Accuracy (%). The best is in bold.")) == [("wrong_best", "error", 6)]


def test_a_caption_may_set_a_rival_apart(check):
    rows = ["Alder,59.3,38.5,58.1,77.2", "Ours,**60.2**,**41.0**,**57.4**,**80.6**"]
    assert check(*rows, caption="Accuracy (%). Alder is not strictly comparable.") == []


def test_an_ablation_may_compare_settings(check):
    rows, header = ["Alder,0,41.2", "Birch,5,**48.3**"], "Model,Shots,Accuracy"
    assert found(check(*rows, header=header, caption="Results on MMLU.")) == [("mixed_protocol", "doubt", 5)]
    assert check(*rows, header=header, caption="Ablation on MMLU.") == []


def test_a_row_without_a_difference_is_no_row_of_gains(check):
    flags = check(ALDER, "Ours,60.2,**41.0**,59.4,**80.6**", "Ours w/o difference,60.0,40.1,**57.4**,79.3")
    assert found(flags) == [("wrong_best", "doubt", 7)]
