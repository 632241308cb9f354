import re

import pytest

from kg.export.latex.escaping import tex

WER = {"metric": "WER"}


def body(code):
    """The rows and labels under the header."""
    lines = "".join(re.findall(r"\\midrule\n(.*?)\\bottomrule", code, re.DOTALL)).splitlines()
    return [re.sub(r"^\\multicolumn\{\d+\}\{l\}| \\\\$", "", line) for line in lines if line != r"\midrule"]


def bold(code):
    return re.findall(r"\\textbf\{(.*?)\}", code)


def test_methods_are_rows_and_metrics_are_columns_and_the_lowest_error_is_bold(graph, add):
    add(
        "r.csv",
        {"value": "70.0"},
        {"method": "B", "value": "60.25"},
        {**WER, "value": "9"},
        {"method": "B", **WER, "value": "8"},
    )
    code = graph.latex(graph.leaderboard("Board"))
    assert body(code) == [
        r"{\textit{As reported in one source}\textsuperscript{a}}",
        r"A & \textbf{70.0} & 9",
        r"B & 60.25 & \textbf{8}",
    ]
    assert re.findall(r"\(\\%\) \$\\(\w+)\$", code) == ["uparrow", "downarrow"]
    assert r"\textsuperscript{a}From r.csv." in code


def test_each_comparable_group_has_its_label_and_its_own_best(graph, add):
    rows = [("A", 0, 40), ("B", 0, 45), ("A", 5, 60), ("B", 5, 55), ("C", 25, 99)]
    add("r.csv", *({"method": method, "shots": shots, "value": value} for method, shots, value in rows))
    assert body(graph.latex(graph.leaderboard("Board"))) == [
        r"{\textit{Group 1. Shots: 0}\textsuperscript{a}}",
        r"B & \textbf{45}",
        "A & 40",
        r"{\textit{Group 2. Shots: 5}\textsuperscript{a}}",
        r"A & \textbf{60}",
        "B & 55",
        r"{\textit{Not known to be comparable with any other row}}",
        r"C (shots: 25)\textsuperscript{a} & 99",
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([{}], []),
        ([{}, {"method": "Human", "value": "90"}], []),
        ([{}, {"method": "B", "value": "40"}, {"method": "Human", "value": "90"}], ["50"]),
        ([{"metric": "Zork"}, {"method": "B", "metric": "Zork", "value": "40"}], []),
        ([{}, {"method": "B"}, {"method": "C", "value": "1"}], ["50", "50"]),
    ],
    ids=["alone", "only a reference", "reference", "no direction", "tie"],
)
def test_bold_needs_a_rival_and_a_direction(graph, add, rows, expected):
    add("r.csv", *rows)
    assert bold(graph.latex(graph.results())) == expected


def test_a_fraction_is_put_on_its_groups_scale_with_its_spread(graph, add):
    fraction = {"method": "C", "value": "0.6410 ± 0.012", "unit": "fraction"}
    add("r.csv", {"value": "60"}, {"method": "B", "value": "55.50"}, fraction)
    assert body(graph.latex(graph.leaderboard("Board")))[1:] == [
        r"C & \textbf{64.10}\,{\scriptsize$\pm$1.2}",
        "A & 60",
        "B & 55.50",
    ]


def test_a_protocol_that_belongs_to_a_benchmark_leaves_a_method_in_one_row(graph, add):
    other = {"benchmark": "Other", "shots": "0"}
    add(
        "r.csv",
        {"shots": "5"},
        {"method": "B", "shots": "5", "value": "40"},
        other,
        {"method": "B", **other, "value": "70"},
    )
    code = graph.latex(graph.compare("A", "B"))
    assert body(code)[1:] == [r"A & \textbf{50} & 50", r"B & 40 & \textbf{70}"]
    assert "Results on Board (shots: 5), Other (shots: 0)." in code


def test_two_values_for_one_cell_are_both_kept(graph, add):
    add("r.csv", {"value": "50"}, {"value": "52"}, {"method": "B", "value": "40"})
    assert body(graph.latex(graph.leaderboard("Board")))[1:] == [r"A & \textbf{52}", "A & 50", "B & 40"]


def test_results_that_are_not_known_to_be_comparable_are_not_bold(graph, add):
    add("one.csv", {})
    add("two.csv", {"method": "B", "value": "60"})
    assert body(graph.latex(graph.compare("B", "A"))) == [
        r"{\textit{Not known to be comparable with each other}}",
        r"A\textsuperscript{a} & 50",
        r"B\textsuperscript{b} & 60",
    ]


def test_what_a_model_wrote_is_marked(examples):
    code = examples.latex(examples.leaderboard("GSM8K"))
    assert [r"$^\dagger$" in line for line in body(code)[1:]] == [True, True]
    assert r"$^\dagger$Model-written" in code


def test_the_command_prints_what_python_gives(examples, cli):
    ran = cli("baselines", "TruthfulQA", "--max-size", "13B", "--limit", "2", "-f", "latex", "--store", examples.path)
    assert ran.out == examples.latex(examples.baselines("TruthfulQA", max_size="13B", limit=2))
    assert "Showing 2 of 6 rows." in ran.out


def test_an_empty_answer_says_why_and_has_no_table(examples, cli):
    ran = cli("findings", "zebra", "-f", "latex", "--store", examples.path)
    assert [line[0] for line in ran.out.splitlines()] == ["%", "%"]
    assert "zebra" in ran.err


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a_b & 5%", r"a\_b \& 5\%"),
        ("[x]", "{}[x]"),
        ("β-VAE", r"$\beta$-VAE"),
        ("Gaël", r"Ga{\"{e}}l"),
        ("a--b\n\nc", "a-{}-b c"),
        ("千🤗", "{}[U+5343][U+1F917]"),
    ],
)
def test_text_is_escaped(text, code):
    assert tex(text) == code


@pytest.mark.external
def test_tables_compile_whatever_the_names_hold(graph, add, cli, awkward_names, typeset):
    rows = [
        {"method": method, "benchmark": f"On {name}", "metric": f"By {name}", "prompt": name, "value": f"-{value}"}
        for name in awkward_names
        for value, method in enumerate(awkward_names, start=1)
    ]
    assert add("a_b&c%.csv", *({**row, "unit": ""} for row in rows)).results == len(rows)
    every_character = [tex(chr(point)) for point in (*range(0x500), *range(0x1E00, 0x2800))]
    plain = [cli(*command, "-f", "latex").out for command in (["sources"], ["query", "results", "--limit", "6"])]
    log = typeset("\n".join([graph.latex(graph.results()), graph.latex(graph.sources()), *plain, *every_character]))
    assert "Missing character" not in log


@pytest.mark.external
def test_a_long_table_is_cut_into_parts_that_fit_the_page(graph, add, typeset):
    add("r.csv", *({"method": f"Net {number}x", "value": f"{number / 10}"} for number in range(400)))
    code = graph.latex(graph.leaderboard("Board"))
    assert len(re.findall(r"^Net \d+x &", code, re.MULTILINE)) == 400
    assert bold(code) == ["39.9"]
    assert not re.findall("Float too large|Overfull", typeset(code * 6))


@pytest.mark.external
def test_other_answers_compile_as_plain_tables(examples, cli, typeset):
    commands = (["effects"], ["findings"], ["lineage", "Llama-2"], ["papers"], ["validate"], ["sources"])
    codes = [cli(*command, "-f", "latex", "--store", examples.path).out for command in commands]
    assert "ResNet-50 & 24.7 & 22.9 & -1.8 & helped" in codes[0]
    assert "[U+" not in "".join(codes)
    assert "Float too large" not in typeset("\\clearpage\n".join(codes))
