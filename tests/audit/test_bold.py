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
