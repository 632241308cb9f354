import random

import pytest

PARTS = [
    (61.2, 40.5, 77.9),
    (55.0, 31.7, 70.4),
    (48.3, 52.9, 66.1),
    (70.6, 45.2, 81.3),
    (39.8, 27.4, 58.8),
    (66.5, 58.1, 90.2),
    (52.7, 36.6, 74.0),
]
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse"]


def rows(total, wrong="Cedar"):
    return [
        f"{name},{','.join(map(str, parts))},{total(parts) + 3 * (name == wrong):.1f}"
        for name, parts in zip(NAMES, PARTS, strict=True)
    ]


def mean(parts):
    return sum(parts) / len(parts)


def found(graph):
    return [(each.code, each.line) for each in graph.audit()]


def test_a_wrong_average_is_told_with_its_parts_and_its_place(graph, write_table):
    graph.ingest(write_table("t.md", "Model,Law,Maths,Art,Avg", *rows(mean)))
    (flag,) = graph.audit()
    assert flag.message == (
        "Cedar has Avg 58.8, but the mean of Law, Maths and Art (48.3, 52.9, 66.1) is 55.77. "
        "That formula holds on 6 other rows."
    )
    assert (flag.code, flag.places, len(flag.results)) == ("bad_aggregate", ("t.md, line 7",), 4)


def test_an_aggregate_needs_no_telling_name_and_may_cover_some_columns(graph, write_table):
    graph.ingest(write_table("t.md", "Model,Law,Maths,Art,Core", *rows(lambda parts: mean(parts[1:]))))
    assert found(graph) == [("bad_aggregate", 7)]


@pytest.mark.parametrize(("gap_counts", "said"), [(1, "as 0"), (0, "left out")])
def test_what_a_table_does_with_a_gap_is_learnt(graph, write_table, gap_counts, said):
    gaps = [
        f"{name}-mini,{a},{b},-,{(a + b) / (2 + gap_counts) + 4 * (name == 'Alder'):.1f}"
        for name, (a, b, _) in zip(NAMES[:4], PARTS, strict=False)
    ]
    graph.ingest(write_table("t.md", "Model,Law,Maths,Art,Avg", *rows(mean, wrong=None), *gaps))
    flag, *partial = graph.audit()
    assert [each.code for each in partial] == ["partial_average"] * (not gap_counts)
    assert flag.message.startswith("Alder-mini")
    assert f"with a missing value {said}" in flag.message


def test_rows_that_give_only_their_mean_hide_no_fault_in_the_others(graph, write_table):
    lines = [*rows(mean), "Wren,-,-,-,61.2", "Finch,-,-,-,58.4"]
    graph.ingest(write_table("t.md", "Model,Easy,Medium,Hard,Mean", *lines, caption="Table 1: AP on KITTI."))
    assert {each.settings.get("subset") for each in graph.results()} >= {"Easy", "Medium", "Hard"}
    assert found(graph) == [("bad_aggregate", 7)]


def test_methods_may_stand_in_the_columns(graph, write_table):
    cells = list(zip(*(row.split(",") for row in rows(mean)), strict=True))
    labels = ["Benchmark", "MMLU", "GSM8K", "HellaSwag", "Average"]
    lines = [",".join((label, *own)) for label, own in zip(labels, cells, strict=True)]
    graph.ingest(write_table("t.md", *lines, caption="Accuracy (%)."))
    assert [(each.line, each.message.split()[0]) for each in graph.audit()] == [(8, "Cedar")]


def test_a_weighted_mean_is_no_fault(graph, write_table):
    weighted = rows(lambda parts: 0.34 * parts[0] + 0.32 * parts[1] + 0.34 * parts[2], wrong=None)
    graph.ingest(write_table("t.md", "Model,Law,Maths,Art,Avg", *weighted))
    assert found(graph) == []


def test_f1_is_not_taken_for_the_mean_of_precision_and_recall(graph, write_table):
    pairs = [(90.1, 93.3), (71.4, 74.2), (85.0, 81.9), (66.2, 69.5), (78.8, 75.6), (59.3, 62.0), (95.0, 40.0)]
    lines = [f"{name},{p},{r},{2 * p * r / (p + r):.2f}" for name, (p, r) in zip(NAMES, pairs, strict=True)]
    graph.ingest(write_table("t.md", "Model,Precision,Recall,F1", *lines, caption="Results on CoNLL-2003."))
    assert found(graph) == []


def test_small_tables_of_chance_numbers_hold_no_formula(graph, write_table):
    chance = random.Random(0)
    for number in range(4):
        lines = [f"{name}{number}," + ",".join(f"{chance.uniform(60, 70):.1f}" for _ in range(9)) for name in NAMES[:4]]
        graph.ingest(
            write_table(f"{number}.md", "Model,Law,Maths,Art,Logic,Music,Botany,Ethics,Optics,Overall", *lines)
        )
    assert found(graph) == []


def test_three_sources_that_disagree_are_one_finding(graph, add):
    for name, value in (("a.csv", "50.0"), ("b.csv", "53.5"), ("c.csv", "58.1")):
        add(name, {"method": "Alder", "value": value})
    (flag,) = graph.audit()
    assert (flag.code, flag.places) == ("sources_disagree", ("a.csv, line 2", "b.csv, line 2", "c.csv, line 2"))
    assert "Alder: accuracy on Board is 50.0 (a.csv, line 2) against 53.5 (b.csv, line 2) against 58.1" in flag.message


@pytest.mark.parametrize(
    "other",
    [
        {"value": "71.44"},
        {"value": "0.714", "unit": "fraction"},
        {"value": "60", "shots": "0"},
        {"value": "60", "split": "dev"},
        {"value": "60", "backbone": "ResNet-101"},
    ],
)
def test_rounding_units_and_recorded_settings_explain_a_difference(graph, add, other):
    row = {"method": "Alder", "value": "71.4", "shots": "5", "split": "test", "backbone": "ResNet-50"}
    add("a.csv", row)
    add("b.csv", row | other)
    assert found(graph) == []


def test_two_runs_that_differ_in_far_digits_do_not_disagree(graph, add):
    add("a.csv", {"value": "41.127086"})
    add("b.csv", {"value": "41.205512"})
    assert found(graph) == []


def test_two_submissions_of_one_name_to_one_board_do_not_disagree(graph, add):
    add(
        "a.csv",
        {"paper": "1901.00001", "date": "2019-01-05"},
        {"paper": "1906.00002", "date": "2019-06-01", "value": "60"},
    )
    assert found(graph) == []


def test_a_fraction_among_percentages_is_named(graph, add):
    values = {"Alder": "68.0", "Birch": "0.72", "Cedar": "70.5"}
    add("a.csv", *({"method": name, "value": value, "unit": ""} for name, value in values.items()))
    (flag,) = graph.audit()
    assert (flag.code, flag.line) == ("mixed_scales", 3)
    assert "Birch 0.72 (a.csv, line 3) beside Alder 68.0 (a.csv, line 2)" in flag.message


def test_one_number_on_two_scales_under_one_unit_is_a_mixed_scale(graph, add):
    add("a.csv", {"value": "71.4"})
    add("b.csv", {"value": "0.714"})
    assert found(graph) == [("mixed_scales", 2)]


def test_a_disputed_direction_names_both_sides(graph, add):
    add("a.csv", {"method": "Alder", "metric": "Zest", "direction": "higher"})
    add("b.csv", {"method": "Birch", "metric": "Zest", "direction": "lower"})
    (flag,) = graph.audit()
    assert flag.code == "direction_conflict"
    assert "higher for Alder 50 (a.csv, line 2); lower for Birch 50 (b.csv, line 2)" in flag.message


def test_a_direction_against_the_registry_is_told_from_the_quarantine(graph, add):
    add("a.csv", {"method": "Alder"}, {"method": "Birch", "direction": "lower"})
    assert found(graph) == [("direction_conflict", 3)]


def test_the_command_exits_1_on_a_finding_whatever_the_limit(cli, add):
    add("a.csv", {})
    assert cli("audit").code == 0
    add("b.csv", {"value": "60"})
    assert cli("audit", "--limit", "0").code == 1
    assert list(cli("audit", "-f", "json").rows[0]) == [
        "code",
        "message",
        "line",
        "places",
        "results",
        "severity",
        "file",
    ]


@pytest.mark.parametrize(("row", "codes"), [("61.3 & 48.5 & 72.9", ["sources_disagree"]), ("63.0 & 44.1 & 72.9", [])])
def test_two_papers_disagree_where_the_rest_of_the_row_agrees(graph, tmp_path, row, codes):
    def table(header, *rows):
        body = r" \\ ".join((f"Model & {header}", *rows))
        return rf"\begin{{table}}\caption{{Accuracy.}}\begin{{tabular}}{{llll}}{body}\end{{tabular}}\end{{table}}"

    for name, own in (("Elm", "61.3 & 48.5 & 77.2"), ("Oak", row)):
        tables = (
            table("MMLU & GSM8K & PIQA", f"Alder & {own}", f"{name} & 51.7 & 32.2 & 66.4"),
            table("BoolQ & HellaSwag & WinoGrande", f"{name} & 71.7 & 62.2 & 56.4", f"{name}-B & 70.1 & 60.9 & 55.0"),
        )
        (path := tmp_path / f"{name}.tex").write_text("\n".join(tables))
        graph.ingest(path)
    flags = graph.audit()
    assert [each.code for each in flags] == codes
    assert ("Alder has 61.3 (Elm.tex, line 1) and 63.0 (Oak.tex, line 1)" in flags.notes[0]) == (not codes)
