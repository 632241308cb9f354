import json
from pathlib import Path

import pytest

import kg

RECIPES = """Table 3: Accuracy.

| Model | Recipe | Top-1 Acc. | Reach |
| --- | --- | --- | --- |
| ResNet-50 | plain | 70.1 | 3.5 |
| ResNet-101 | folded | 72.3 | 4.5 |
"""
OTHER = "Table {}: {}\n\n| Model | MMLU accuracy |\n| --- | --- |\n| GPT-4 | 86.4 |\n| Llama 2 7B | 45.3 |\n\n"


@pytest.fixture
def write(graph):
    def written(text=RECIPES):
        Path("a.md").write_text(text)
        return graph.ingest("a.md")[0]

    written()
    return written


def named(graph, *parts):
    return [tuple(getattr(row, part) for part in parts) for row in sorted(graph.results(), key=lambda row: row.value)]


def test_ingest_counts_the_doubtful_tables_and_the_preview_shows_them(cli):
    Path("my notes.md").write_text(OTHER.format(2, "Accuracy on MMLU.") + RECIPES)
    assert "1 table read with doubts. To see why: kg ingest --preview 'my notes.md'" in cli("ingest", "my notes.md").err
    _, sure, doubtful = cli("ingest", "--preview", "my notes.md", "--format", "json").rows
    assert (sure["number"], sure["doubts"], doubtful["number"]) == ("2", [], "3")
    shown = cli("ingest", "--preview", "my notes.md").out
    assert "Columns: 1 Model; 2 Recipe; 3 Top-1 Acc.; 4 Reach." in shown
    assert f"Doubt: {doubtful['doubts'][0]}" in shown


def test_one_correction_moves_the_methods_names_the_benchmark_and_lasts(graph, write, cli):
    before = graph.results()
    ran = cli("correct", "a.md", "--table", "3", "--column", "2", "--role", "method", "--benchmark", "Birds")
    assert ran.out.startswith("Set: table 3 in a.md: column 2 holds methods, benchmark is Birds.")
    for again in (write, graph.rebuild, write):
        again()
        assert [(row.method.split()[0], row.benchmark) for row in graph.results(metric="Reach")] == [
            ("plain", "Birds"),
            ("folded", "Birds"),
        ]
    assert {(row.set_by_user, row.doubts) for row in graph.results()} == {(("benchmark", "role of column 2"), ())}
    assert (write().doubtful_tables, write().notes, graph.validate()) == (0, (), [])
    assert "Set by you: benchmark, role of column 2." in graph.preview("a.md")[1].explanation
    assert graph.results()[0].source_id == before[0].source_id
    graph.undo()
    assert graph.results() == before


def test_a_column_or_a_row_is_named_alone_and_the_later_correction_wins(graph, write):
    graph.correct("a.md", table=3, benchmark="Birds")
    graph.correct(Path("a.md"), table="Table III", column=4, metric="latency", unit="ms", benchmark="Flights")
    graph.correct("a.md", table=3, row=3, method="Heron", settings={"shots": 5})
    assert named(graph, "benchmark", "unit") == [("Flights", "millisecond")] * 2 + [("Birds", "percent")] * 2
    assert [(row.value, row.settings["shots"]) for row in graph.results(method="Heron")] == [(72.3, "5"), (4.5, "5")]


def test_a_correction_of_one_result_settles_its_doubt_and_outlasts_one_of_its_table(graph, write):
    graph.correct(graph.results(metric="Reach")[0], benchmark="Flights", value=3)
    assert ["Nothing names the benchmark." in doubts for (doubts,) in named(graph, "doubts")] == [0, 1, 1, 1]
    graph.correct("a.md", table=3, column=2, role="method", benchmark="Birds")
    assert named(graph, "benchmark", "value")[:2] == [("Flights", 3), ("Birds", 4.5)]


def test_it_follows_its_table_and_column_through_an_edit_and_lapses_without_them(graph, write):
    graph.correct("a.md", table=3, column=4, metric="Span")
    rows = [line.split("|") for line in RECIPES.splitlines()[2:]]
    swapped = "Table 4: Accuracy.\n\n" + "".join("|".join([*row[:3], row[4], row[3], ""]) + "\n" for row in rows)
    write(RECIPES.replace("Accuracy.", "Another run.").replace(".5", ".6") + "\n" + swapped)
    assert [row.value for row in graph.results(metric="Span")] == [3.5, 4.5]
    for text, lapse in (
        (RECIPES.replace("Reach", "Depth"), "the table no longer has that column"),
        (RECIPES.replace("Accuracy.", "Another run."), "the document no longer has that table"),
        (RECIPES, None),
    ):
        write(text)
        assert graph.corrections()[0].lapsed == lapse
        assert any(row.metric == "Span" for row in graph.results()) == (lapse is None)
    graph.remove("a.md")
    assert graph.corrections()[0].lapsed == "its document is not in the store"


def test_tables_go_by_the_numbers_that_the_paper_prints(graph):
    tabular = r"\begin{tabular}{lc} Model & Accuracy \\ BERT & %s \\ GPT-2 & 61.5 \\ \end{tabular}" + "\n"
    floats = (tabular % "70.1" + tabular % "70.2", tabular % "70.3")
    body = "".join(f"\\begin{{table}}\\caption{{Run {at}.}}\n{each}\\end{{table}}\n" for at, each in enumerate(floats))
    Path("p.tex").write_text(
        "\\documentclass{article}\\begin{document}\n" + tabular % "70.0" + body + r"\end{document}"
    )
    graph.ingest("p.tex")
    assert [row.number for row in graph.preview("p.tex")] == [None, "u1", "1a", "1b", "2"]
    with pytest.raises(kg.AmbiguousNameError, match=r"1a \(line 4\), 1b \(line 5\)"):
        graph.correct("p.tex", table=1, benchmark="Birds")
    for number, board in (("2", "Birds"), ("1(b)", "Fish")):
        graph.correct("p.tex", table=number, benchmark=board)
    assert [graph.results("BERT", board)[0].value for board in ("Birds", "Fish")] == [70.3, 70.2]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("a.md --table 1 --metric x", "a.md has no table 1, but 3."),
        ("b.md --table 3 --metric x", "No source matches"),
        ("runs.csv --table 1 --metric x", "not read table by table"),
        ("a.md --table 3 --column 5 --metric x", "no column 5: it has 1 to 4"),
        ("a.md --table 3 --row 0 --metric x", "a number from 1"),
        ("a.md --table 3 --column 1 --metric x", "column 1 holds no results"),
        ("a.md --table 3 --row 2 --role metric", "row 2 holds no labels"),
        ("a.md --table 3 --role method", "one row or one column"),
        ("a.md --table 3 --row 1 --role boss", "one of method, variant"),
        ("a.md --table 3 --value 1", "by its result's id"),
        ("a.md --table 3", "Give what is to be corrected"),
        ("a.md --column 3 --metric x", "goes with a source and its table"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(graph, write, add, cli, call, cause):
    add("runs.csv", {})
    ran = cli("correct", *call.split())
    assert (ran.code, graph.corrections()) == (2, [])
    assert cause in ran.err


def test_a_store_leaves_format_1_only_for_what_that_cannot_hold(graph, write):
    graph.merge("Reach", "Span")
    assert json.loads((graph.path / "kg-store.json").read_text()) == {"format": 1}
    graph.correct("a.md", table=3, benchmark="Birds")
    assert json.loads((graph.path / "kg-store.json").read_text()) == {"format": 2}


def test_a_dump_of_a_corrected_store_reads_back(graph, write):
    graph.correct("a.md", table=3, benchmark="Birds")
    graph.export("all.ttl")
    with kg.open("second") as second:
        assert second.ingest("all.ttl")[0].problems == ()
        assert (second.results(), second.validate()) == (graph.results(), [])
