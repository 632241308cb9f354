import io

import pytest

import kg


def found(graph, draft, **hints):
    return [(each.code, each.line) for each in graph.check(draft, **hints)]


@pytest.fixture
def stored(add):
    rows = [
        ("Alder-7B", "61.2", "5"),
        ("Alder-7B", "55.4", "0"),
        ("Birch-7B", "58.3", "5"),
        ("Cedar-8B", "66.0", "5"),
        ("Damson-70B", "79.5", "5"),
    ]
    add("source.csv", *({"method": m, "benchmark": "MMLU", "value": v, "shots": s} for m, v, s in rows))


@pytest.fixture
def write_latex(tmp_path):
    def write(*rows, header="Model & Accuracy", caption="Results on MMLU."):
        body = "\n".join(row if row == r"\midrule" else rf"{row} \\" for row in rows)
        columns = "l" * (header.count("&") + 1)
        path = tmp_path / "draft.tex"
        path.write_text(
            f"\\begin{{table}}\\caption{{{caption}}}\n\\begin{{tabular}}{{{columns}}}\n{header} \\\\ \\midrule\n"
            f"{body}\n\\end{{tabular}}\\end{{table}}\n"
        )
        return path

    return write


def test_a_sound_draft_passes_and_nothing_is_stored(graph, stored, write_table):
    draft = write_table("d.md", "Model,Accuracy", "Alder-7B,61", "Birch-7B,58.30", "Ours-7B,**67.0**")
    flags = graph.check(draft)
    assert flags == []
    assert "2 quoted numbers" in flags.notes[-1]
    assert len(graph.sources()) == 1


def test_a_misquoted_baseline_gets_the_value_and_place_of_its_source(graph, stored, write_table):
    (flag,) = graph.check(write_table("d.md", "Model,Accuracy", "Birch-7B,53.8", "Ours-7B,67.0"))
    assert flag.message == (
        "Birch-7B has 53.8 for accuracy on MMLU (d.md, line 5), "
        "but the store has 58.3 (source.csv, line 4) with shots=5."
    )
    assert (flag.code, flag.line, flag.results) == ("value_mismatch", 5, (graph.results("Birch-7B")[0].id,))


def test_the_store_is_found_with_the_size_apart_and_no_version_and_gives_the_direction(graph, add, write_table):
    row = {"benchmark": "Board v1.0", "metric": "Zest", "direction": "higher"}
    add("source.csv", row | {"method": "Alder-7B", "value": "57.6"}, row | {"method": "Alder-72B", "value": "66.7"})
    rows = ["Alder,7B,56.7", "Alder,72B,66.7", "Ours,7B,**60.0**"]
    draft = write_table("d.md", "Model,Size,Zest", *rows, caption="Results on Board.")
    assert found(graph, draft, benchmark="Board") == [("value_mismatch", 5), ("wrong_best", 7)]


def test_a_source_under_other_settings_accuses_nobody(graph, stored, write_table):
    draft = write_table("d.md", "Model,Accuracy", "Birch-7B,53.8", "Ours-7B,57.0")
    assert found(graph, draft, settings={"shots": 0}) == []


def test_a_baseline_that_was_run_again_is_no_quotation(graph, stored, write_table):
    assert found(graph, write_table("d.md", "Model,Accuracy", "Birch-7B (reproduced),53.8", "Ours-7B,67.0")) == []


def test_the_draft_in_the_store_neither_hides_nor_causes_a_finding(graph, stored, write_table):
    draft = write_table("d.md", "Model,Accuracy", "Birch-7B,53.8", "Elm-7B,40.0", "Ours-7B,67.0")
    graph.ingest(draft)
    assert found(graph, draft) == [("value_mismatch", 5)]
    write_table("d.md", "Model,Accuracy", "Birch-7B,53.8", "Elm-7B,45.0", "Ours-7B,67.0")
    assert found(graph, draft) == [("value_mismatch", 5)]


def test_a_stronger_method_of_like_size_is_missed_and_a_far_larger_one_is_not(graph, stored, write_table):
    (flag,) = graph.check(write_table("d.md", "Model,Accuracy", "Alder-7B,61.2", "Ours-7B,**63.0**"))
    assert (flag.code, flag.line) == ("missing_baseline", 6)
    assert flag.message.startswith("Cedar-8B is of like size and left out: it has 66.0 (source.csv, line 5)")


def test_a_low_percentage_is_no_strong_fraction(graph, add, write_table):
    add("source.csv", {"method": "Alder-7B", "metric": "Zest", "value": "1.52", "direction": "higher"})
    draft = write_table("d.md", "Model,Zest", "Birch-7B,41.0", "Ours-7B,50.0", caption="Results on Board.")
    assert found(graph, draft, benchmark="Board") == []


def test_the_store_shows_that_a_quoted_number_is_of_another_protocol(graph, stored, write_table):
    draft = write_table("d.md", "Model,Accuracy", "Alder-7B,55.4", "Birch-7B,58.3", "Ours-7B,**67.0**")
    (flag,) = graph.check(draft)
    assert (flag.code, flag.line) == ("mixed_protocol", 5)
    assert "shots=0 for Alder-7B 55.4 (d.md, line 5), which is the number at 55.4 (source.csv, line 3)" in flag.message


def test_a_column_of_mixed_shots_needs_no_store(graph, write_table):
    flags = graph.check(write_table("d.md", "Model,Shots,Accuracy", "Alder,5,61.2", "Birch,0,58.3", "Ours,5,**67.0**"))
    assert [(each.code, each.line) for each in flags] == [("mixed_protocol", 6)]
    assert flags.notes[-2].startswith("Not checked: quoted numbers, your runs")
    assert not graph.path.exists()


def test_protocols_that_are_ranked_apart_are_not_mixed(graph, write_table):
    rows = ["Alder,0,41.2", "Birch,0,**48.3**", "Cedar,5,55.0", "Ours,5,**67.0**"]
    assert found(graph, write_table("d.md", "Model,Shots,Accuracy", *rows)) == []


@pytest.mark.parametrize(
    ("metric", "cells", "lines"),
    [
        ("Accuracy", "71.0 60.0 **70.0**", [7]),
        ("Accuracy", "70.0 60.0 **70.0**", []),
        ("Accuracy", "**70.2** 60.0 **70.0**", []),
        ("WER", "7.1 6.5 **6.0**", []),
        ("WER", "**7.1** 6.5 6.0", [5]),
        ("Zest", "71.0 60.0 **70.0**", []),
        ("Zest ↑", "71.0 60.0 **70.0**", [7]),
    ],
)
def test_bold_is_judged_by_the_direction(graph, write_table, metric, cells, lines):
    rows = [f"{name},{cell}" for name, cell in zip(("Alder", "Birch", "Ours"), cells.split(), strict=True)]
    draft = write_table("d.md", f"Model,{metric}", *rows, caption="Results on Board.")
    assert found(graph, draft) == [("wrong_best", line) for line in lines]


def test_a_reference_takes_no_bold(graph, write_table):
    assert found(graph, write_table("d.md", "Model,Accuracy", "Human,89.8", "Alder,60.0", "Ours,**70.0**")) == []


def test_bold_is_judged_along_a_row_where_methods_are_in_the_columns(graph, write_table):
    rows = ["MMLU,45.3,62.5,**64.0**", "GSM8K,14.6,52.1,**50.0**"]
    draft = write_table("d.md", "Benchmark,Llama-2-7B,Mistral-7B,Ours", *rows, caption="Accuracy (%).")
    assert found(graph, draft) == [("wrong_best", 6)]


def test_each_block_between_rules_may_have_its_own_bold(graph, write_latex):
    rows = ["Alder & 41.0", r"Birch & \textbf{45.0}", r"\midrule", "Cedar & 60.0", r"Damson & \textbf{65.0}"]
    assert found(graph, write_latex(*rows)) == []


def test_a_rule_above_the_own_row_does_not_excuse_its_bold(graph, write_latex):
    draft = write_latex("Alder & 41.0", "Birch & 66.0", r"\midrule", r"Ours & \textbf{65.0}")
    assert found(graph, draft) == [("wrong_best", 7)]


def test_names_that_begin_alike_may_have_their_own_bold(graph, write_table):
    rows = ["Alder tuned,41.0", "Alder frozen,**45.0**", "Birch tuned,**65.0**", "Birch frozen,60.0"]
    assert found(graph, write_table("d.md", "Model,Accuracy", *rows)) == []


def test_bold_on_many_rows_is_only_emphasis(graph, write_table):
    rows = ["Alder,70.0", "Birch,**45.0**", "Cedar,**55.0**", "Damson,**60.0**"]
    assert found(graph, write_table("d.md", "Model,Accuracy", *rows)) == []


def test_bold_that_the_caption_gives_another_meaning_is_left_alone(graph, write_latex):
    caption = "Results on MMLU. The default is in bold."
    assert found(graph, write_latex("Alder & 66.0", r"Birch & \textbf{65.0}", caption=caption)) == []


@pytest.mark.parametrize("others", [[], ["Alder,50.0,30.0,70.0,50.0"]])
def test_the_average_of_a_small_table_is_checked(graph, write_table, others):
    draft = write_table("d.md", "Model,Law,Maths,Art,Avg", "Ours,60.0,40.0,80.0,63.0", *others)
    assert found(graph, draft) == [("bad_aggregate", 5)]


def test_an_average_that_is_said_to_be_weighted_is_left_with_a_note(graph, write_table):
    caption = "Accuracy (%) on MMLU, with the weighted mean."
    flags = graph.check(write_table("d.md", "Model,Law,Maths,Art,Avg", "Ours,60.0,40.0,80.0,63.0", caption=caption))
    assert flags == []
    assert any("no usual formula" in note for note in flags.notes)


def test_a_latex_folder_gives_the_line_in_the_included_file(graph, write_latex, tmp_path):
    (tmp_path / "paper").mkdir()
    write_latex("Alder & 66.0", r"Ours & \textbf{65.0}").rename(tmp_path / "paper/table.tex")
    (tmp_path / "paper/main.tex").write_text(
        "\\documentclass{article}\n\\begin{document}\n\\input{table}\n\\end{document}"
    )
    assert [(each.line, each.places[0]) for each in graph.check("paper")] == [(5, "main.tex, table.tex line 5")]


def test_standard_input_takes_the_hints(cli, stored, monkeypatch):
    table = b"| Model | Score |\n|---|---|\n| Birch-7B | 53.8 |\n| Ours | 70.1 |\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(table)))
    ran = cli("check", "-", "--benchmark", "MMLU", "--metric", "accuracy", "-f", "json")
    assert (ran.code, [(row["code"], row["line"]) for row in ran.rows]) == (1, [("value_mismatch", 3)])


@pytest.mark.parametrize(
    "text", ["", "# Notes\n\nOnly words.\n", "\\documentclass{article}\\title{T}\\begin{document}Hi\\end{document}"]
)
def test_a_draft_with_no_table_says_so(cli, tmp_path, text):
    (tmp_path / "draft").write_text(text)
    ran = cli("check", "draft")
    assert ran.code == 2
    assert ran.err.startswith("draft: the draft has no table to check")


def test_a_missing_draft_is_an_error(graph):
    with pytest.raises(kg.DocumentError, match=r"nowhere\.tex: no such file"):
        graph.check("nowhere.tex")


def test_a_benchmark_that_only_the_store_knows_is_found_in_the_caption(graph, add):
    add("a.csv", {"method": "Heron-7B", "benchmark": "IV-Bench", "split": "test", "value": "72.6"})
    draft = "For IV-Bench test, see below.\n\n| Model | Accuracy |\n|---|---|\n| Heron-7B | 76.2 |\n| Ours | 77.0 |\n"
    assert [(flag.code, flag.line) for flag in graph.check(kg.Pasted(draft))] == [("value_mismatch", 5)]


@pytest.mark.parametrize(("other", "lines"), [("61.2", [7]), ("60.4", [])])
def test_a_slip_is_found_where_the_rest_of_the_column_copies_a_paper(graph, write_table, write_latex, other, lines):
    graph.ingest(write_latex("Alder & 61.2", "Birch & 58.3", "Cedar & 66.4", "Damson & 55.1"))
    draft = write_table(
        "d.md", "Model,Accuracy", f"Alder,{other}", "Birch,58.3", "Cedar,64.6", "Damson,55.1", "Ours,70.2"
    )
    assert [each.line for each in graph.check(draft) if each.code == "value_mismatch"] == lines
