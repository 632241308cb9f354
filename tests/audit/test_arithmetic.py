import time

import pytest

from kg.audit.arithmetic.gains import wrong_gains
from kg.audit.arithmetic.totals import wrong_totals
from kg.audit.coverage import Coverage
from kg.audit.printed.reading import printed_tables
from kg.read.table import Cell, Row, Table

MEANS = ["Model|Law|Maths|Art|Avg", "Alder|61.2|40.5|77.9|59.9", "Birch|55.0|31.7|70.4|52.4", "Elm|39.8|27.4|58.8|42.0"]
F1 = ["Model|P|R|F1", "Alder|81.2|60.5|69.3", "Birch|55.1|71.7|62.3", "Elm|39.8|57.4|47.0"]
SCORES = ["Model|Law|Maths|Art|Logic", "Alder|61.2|40.5|71.9|33.3", "Birch|55.0|44.7|70.4|30.1"]
OURS = "Ours|66.5|48.1|79.2|37.9"


def flags(*lines, caption="Results."):
    rows = (
        Row(tuple(Cell(text, f"line {at}") for text in line.split("|")), f"line {at}")
        for at, line in enumerate(lines, 1)
    )
    sheets = list(printed_tables(Table(tuple(rows), "line 1", caption), "d"))
    return [each for sheet in sheets for find in (wrong_totals, wrong_gains) for each in find(sheet, Coverage())]


def found(*lines, **options):
    return [(each.code, each.severity, each.line) for each in flags(*lines, **options)]


def told(*lines):
    (flag,) = flags(*lines)
    return flag.message


def test_a_draft_is_checked_on_rows_that_are_no_results(graph, write_table):
    lines = (line.replace("|", ",") for line in (*SCORES, OURS, "Improvement,+5.3,+3.4,+9.3,+4.6"))
    assert [(each.code, each.line) for each in graph.check(write_table("d.md", *lines))] == [("wrong_gain", 8)]


def test_a_wrong_mean_is_an_error():
    assert found(*MEANS, "Fir|66.5|58.1|90.2|73.6") == [("bad_aggregate", "error", 5)]


@pytest.mark.parametrize(
    "row",
    [
        "Fir|66.52|58.13|90.21|71.65",
        "Fir|66.5|58.1|90.2|72.0",
        "Fir|66.5|58.1|90.2|73.6*",
        "Std|1.5|2.1|3.2|1.1",
        "Fir|66.5|-|-|73.6",
    ],
    ids=["a hair", "padded", "marked", "deviations", "parts not printed"],
)
def test_a_mean_that_may_differ_is_left_alone(row):
    assert found(*MEANS, row) == []


def test_an_average_row_is_checked_and_its_parts_are_its_places():
    (flag,) = flags("Language|F1|EM", "Breton|45.0|33.5", "Manx|31.2|24.0", "Welsh|52.4|38.2", "Average|42.9|28.9")
    assert flag.message == (
        "EM has Average 28.9, but the mean of Breton, Manx and Welsh (33.5, 24.0, 38.2) is 31.90. "
        "That formula holds on 1 other column."
    )
    assert (flag.severity, flag.places) == ("doubt", ("d, line 5", "d, line 2", "d, line 3", "d, line 4"))


def test_a_mean_is_of_the_columns_with_its_metric():
    head = ["|Hats|Hats|Coats|Coats|Mean|Mean", "Model|R@1|R@5|R@1|R@5|R@1|R@5"]
    rows = ["Alder|20.2|50.4|30.6|62.2|25.4|56.3", "Birch|24.0|52.8|36.4|68.0|30.2|62.4"]
    assert told(*head, *rows).startswith(
        "Birch has Mean R@5 62.4, but the mean of Hats and Coats (52.8, 68.0) is 60.40."
    )


def test_cells_with_two_values_are_two_columns():
    rows = ["Alder|20.2 / 50.4|30.6 / 62.2|25.4 / 56.3", "Birch|24.0 / 52.8|36.4 / 68.0|33.2 / 60.4"]
    assert "(24.0, 36.4) is 30.20" in told("Model|Hats|Coats|Avg", *rows)


def test_a_table_that_goes_on_below_is_one():
    assert found("Model|Law|Maths|Music", "Alder|61.2|40.5|62.4", "Model|Art|Logic|Avg", "Alder|77.9|70.0|62.4") == []


def test_a_wrong_part_is_one_finding_at_the_part():
    (flag,) = flags(*MEANS, "Fir|66.5|85.1|90.2|71.6", "Average|55.6|39.4|74.3|56.5")
    assert (flag.line, flag.message.endswith("so the fault may be in the 85.1 that they share.")) == (5, True)


def test_many_faults_are_one_finding():
    sound = [f"Oak{at}|{50 + at}.1|{20 + 3 * at}.2|80.3|{(150.6 + 4 * at) / 3:.1f}" for at in range(4)]
    wrong = [f"Yew{at}|{60 + at}.5|30.1|70.2|63.{at + 1}" for at in range(3)]
    (flag,) = flags(*MEANS, *sound, *wrong)
    assert flag.places == ("d, line 9", "d, line 10", "d, line 11")


def test_pooling_by_the_mean_is_no_average():
    assert found("Model|A|B", "Net-max|79.4|61.2", "Net-concat|70.6|65.0", "Net-avg|77.4|63.1") == []


def test_among_rough_means_only_one_far_off_is_a_doubt():
    rows = [f"Oak{at}|{50 + at}.1|20.2|80.3|{(150.6 + at) / 3 + 0.3 + at / 20:.2f}" for at in range(5)]
    assert found(MEANS[0], *rows) == []
    assert found(MEANS[0], *rows, "Yew|60.5|30.1|70.2|59.61") == [("bad_aggregate", "doubt", 7)]


def test_a_lone_mean_over_thresholds_is_not_taken_at_its_word():
    assert found("Model|0.5|0.75|0.95|Average", "Ours|48.3|31.9|7.2|31.1") == []


@pytest.mark.parametrize(("f1", "severity"), [("68.1", "error"), ("58.1", "doubt")])
def test_only_an_f1_above_the_harmonic_mean_is_impossible(f1, severity):
    assert found(*F1, f"Fir|70.3|55.2|{f1}") == [("bad_aggregate", severity, 5)]


def test_an_average_of_f1_is_no_harmonic_mean_of_averages():
    assert found(*F1, "Average|58.7|63.2|59.5") == []


def test_a_recall_at_a_cut_off_is_no_part_of_an_f1():
    rows = ["Alder|46.4|67.3|73.1", "Birch|49.1|72.6|76.9", "Elm|58.8|74.7|80.2"]
    assert found("Model|R-Prec|R@5|F1", *rows) == []


def test_f_beta_weighs_precision():
    rows = ["Alder|81.2|40.5|67.6", "Birch|55.1|21.7|42.1", "Elm|69.8|37.4|54.5"]
    assert "(69.8, 37.4) is 59.49" in told("Model|P|R|F0.5", *rows)


def test_a_sum_of_counts_is_exact():
    rows = ["Hats|12,400|1,310|13,710", "Coats|28,150|2,044|30,149"]
    assert "the sum of Train and Test (28,150, 2,044) is 30,194." in told("Set|Train|Test|Total", *rows)


def test_splits_may_share_their_speakers():
    assert found("Count|Train|Test|Total", "Clips|400|131|531", "Words|2815|244|3059", "Speakers|90|12|95") == []


def test_weights_come_from_a_column_of_counts():
    rows = ["Class|Acc|AUC|AP|Support", "Owl|91.2|88.0|71.4|300", "Wren|60.4|70.8|52.2|100"]
    assert "the weighted mean of Owl and Wren (71.4, 52.2) is 66.60" in told(*rows, "Weighted avg|83.5|83.7|68.6|400")


def test_the_accuracy_in_a_classification_report_is_no_class():
    rows = ["|Precision|Recall|F1|Support", "Owl|0.85|0.97|0.91|110", "Wren|0.97|0.85|0.91|130", "Accuracy|||0.91|240"]
    assert found(*rows, "Macro avg|0.91|0.91|0.91|240") == []
    assert found(*rows, "Macro avg|0.91|0.87|0.91|240") == [("bad_aggregate", "doubt", 5)]


def test_weights_come_from_the_headings():
    rows = ["Alder|91.2|60.4|83.5", "Birch|88.0|70.8|83.7", "Elm|71.4|52.2|68.6"]
    assert found("Model|Easy (300)|Hard (100)|Overall", *rows) == [("bad_aggregate", "error", 4)]


def test_an_average_over_fewer_parts_is_a_doubt():
    assert told(*MEANS, "Fir|66.5|-|90.1|78.3") == (
        "Fir has Avg 78.3, the mean of only 2 of 3 parts: it lacks Maths. "
        "It cannot be compared with the mean of all, as Elm has it."
    )


@pytest.mark.parametrize(
    "caption",
    [
        "Means are over the available scores.",
        "Fir was run on 2 tasks.",
        "Fir is not comparable.",
        "Maths is not run for all.",
    ],
)
def test_a_caption_may_own_up_to_a_partial_average(caption):
    assert found(*MEANS, "Fir|66.5|-|90.1|78.3", caption=caption) == []


def test_a_group_may_have_fewer_parts():
    whole = [f"Town|{line}" for line in MEANS[1:]]
    assert found(f"Data|{MEANS[0]}", *whole, "Farm|Alder|66.5|-|90.1|78.3", "Farm|Birch|60.5|-|80.1|70.3") == []


def test_a_row_of_gains_over_the_best_baseline():
    assert told(*SCORES, OURS, "Gain (%)|8.66|7.61|14.15|13.81") == (
        "Gain (%) has 14.15 under Art, but the relative change between 79.2 and 71.9 (Alder) is 10.15%. "
        "That formula gives 3 other gains."
    )


@pytest.mark.parametrize("form", ["{} (+{})", "{} ↑{}", "{} ({}↑)", "(+{1}) {0}"])
def test_gains_beside_their_values(form):
    cells = map(form.format, OURS.split("|")[1:], ("5.3", "7.6", "9.3", "4.6"))
    assert found(*SCORES[:2], "|".join(("Ours", *cells))) == [("wrong_gain", "error", 3)]


def test_a_column_of_gains_over_another_row():
    rows = ["Model|Acc|Δ", "Full|80.4|-", "No tags|75.1|-5.3", "No links|71.8|-8.6", "No text|62.2|-18.2"]
    assert found(*rows, "No maps|77.0|-4.3") == [("wrong_gain", "error", 6)]
    assert told(*rows, "No maps|77.0|+3.4").startswith("No maps has +3.4 under Δ, but 77.0 is below 80.4 (Full).")


def test_a_gain_over_the_row_above_is_no_fault():
    rows = ["Model|Acc|Δ", "Base|60.4|-", "Tags|65.7|+5.3", "Links|69.0|+8.6", "Text|78.6|+18.2"]
    assert found(*rows, "Text and maps|82.0|+3.4") == []


def test_a_lone_gain_is_taken_at_its_word():
    assert found("Model|Acc", "Base|70.3", "Ours|74.4 (+4.1)") == []
    assert found("Model|Acc", "Base|70.3", "Ours|74.4 (+5.1)") == [("wrong_gain", "doubt", 3)]


def test_of_two_gains_one_bears_out_the_rule():
    assert found("Model|Acc|F1", "Base|70.3|60.1", "Ours|74.4|62.2", "Δ|+4.1|+3.1") == [("wrong_gain", "doubt", 4)]


def test_one_column_may_give_points_and_the_next_percent():
    rows = ["Base|65.1|24.0|80.0", "Small|64.6 (-0.5%)|18.0 (-25.0%)|92.0 (+15.0%)"]
    assert found("Model|IoU|Cost|Rate", *rows, "Tiny|62.4 (-2.7%)|12.0 (-50.0%)|98.0 (+22.5%)") == []


def test_a_speed_up_is_a_ratio():
    rows = ["Alder|120|1.0x", "Birch|60|2.0x", "Elm|40|3.0x", "Fir|30|6.0x"]
    assert "the ratio between 30 and 120 (Alder) is 4.0." in told("Model|Time|Speedup", *rows)


def test_a_lone_sum_of_counts_is_taken_at_its_word():
    rows = ["Owl|91.2|300", "Wren|60.4|100", "Overall|83.5|420"]
    assert "the sum of Owl and Wren (300, 100) is 400." in told("Class|Acc|Images", *rows)


def test_an_f1_that_is_the_plain_mean_in_every_row_is_one_doubt():
    rows = ["Alder|81.2|60.6|70.9", "Birch|55.1|31.7|43.4", "Elm|39.8|57.4|48.6"]
    assert found(F1[0], *rows) == [("bad_aggregate", "doubt", 2)]


def test_hits_are_no_harmonic_mean():
    rows = ["Alder|41.2|47.5|56.1", "Birch|35.5|42.4|52.6", "Elm|2.7|29.5|44.4"]
    assert found("Model|H@1|H@3|H@10", *rows) == []


def test_a_table_of_transfers_lacks_its_diagonal():
    rows = ["Law|-|40.5|77.9|59.2", "Maths|55.0|-|70.4|62.7", "Art|39.8|27.4|-|33.6", "Pooled|66.5|58.1|90.2|71.6"]
    assert found(MEANS[0], *rows) == []


def test_swapped_digits_are_no_hair():
    rows = ["Model|Law|Art|Avg", "Alder|81.20|90.52|85.86", "Birch|75.04|91.70|83.37", "Elm|79.82|97.44|88.63"]
    assert found(*rows, "Fir|80.10|94.76|87.34") == [("bad_aggregate", "doubt", 5)]
    assert found(*rows, "Fir|80.10|94.76|87.35") == []


def test_a_row_of_each_columns_best_has_the_best_mean():
    rows = [*MEANS, "Fir|70.5|30.1|60.2|53.6"]
    assert found(*rows, "Best of all|70.5|40.5|77.9|59.9") == []
    assert found(*rows, "Oak|70.5|40.5|77.9|59.9") == [("bad_aggregate", "error", 6)]


def test_a_macro_f1_may_be_a_little_low():
    assert found(*F1, "Fir|80.0|70.0|73.9") == [("bad_aggregate", "doubt", 5)]
    assert found(*F1, "Fir|80.0|70.0|73.9", caption="Scores are macro-averaged.") == []


def test_a_measure_above_precision_and_recall_is_no_f1():
    assert found("Model|P|R|Acc&F1", "Alder|61.2|50.5|69.3", "Birch|55.1|41.7|62.3", "Elm|39.8|47.4|57.0") == []


@pytest.mark.parametrize(("name", "severity"), [("Total words", "error"), ("Forest", "doubt")])
def test_a_sum_may_bear_the_name_of_the_whole(name, severity):
    rows = ["Kind|Train|Dev|Test|Spare", "Oak|812|95|130|77", "Elm|455|61|72|240", "Fir|390|48|155|19"]
    assert found(*rows, f"{name}|1657|204|375|336") == [("bad_aggregate", severity, 5)]


def test_a_total_that_is_nowhere_near_is_something_else():
    rows = ["Kind|Train|Test|Share", "Oak|812|130|3.5", "Elm|455|72|2.4", "Total|1267|202|1469"]
    assert found(*rows) == []


def test_a_table_that_goes_on_beside_itself_is_two():
    rows = ["Clip|Alder|Birch|Elm|Clip|Alder|Birch|Elm", "Ant|10.0|20.0|35.0|Cod|12.0|31.0|50.0"]
    rows += ["Bee|30.0|50.0|15.0|Eel|18.0|11.0|20.0", "Fly|50.0|20.0|10.0|Avg|15.0|21.0|38.0"]
    assert found(*rows, "Avg|30.0|30.0|20.0|Owl|7.0|9.0|4.0") == [("bad_aggregate", "doubt", 4)]


def test_a_cell_that_is_not_read_is_no_gap():
    assert found(*MEANS, "Fir|66.5|58.1/57.0|90.2|78.4") == []


def test_of_two_gains_for_one_pair_one_may_be_something_else():
    rows = ["Set|Old|New|Reported gain|Gain", "Law|38.9|45.5|+6.6|+6.6", "Art|55.1|62.3|+7.2|+7.2"]
    assert found(*rows, "Maths|42.4|47.9|+5.5|+5.5", "Logic|44.5|53.1|+6.4|+8.6") == []


def test_a_large_table_is_checked_quickly():
    head = "|".join(("Model", *(f"T{at}" for at in range(30)), "Avg"))
    rows = [
        "|".join((f"M{row}", *(f"{(row * 37 + at * at * 11) % 97}.5 (+{at}.1)" for at in range(31))))
        for row in range(150)
    ]
    start = time.process_time()
    flags(head, *rows)
    assert time.process_time() - start < 5


@pytest.mark.parametrize(("gain", "expected"), [("+2.8", []), ("+3.8", [("wrong_gain", "doubt", 3)])])
def test_gains_without_a_percent_sign_are_differences_though_a_relative_change_comes_close(gain, expected):
    assert (
        found("Set|Base|Ours|Gain", "Law|93.1|94.6|+1.5", f"Art|71.2|74.0|{gain}", "Maths|96.0|96.4|+0.4") == expected
    )


@pytest.mark.parametrize(("ratio", "expected"), [("3.0x", []), ("4.0x", [("wrong_gain", "doubt", 4)])])
def test_a_speedup_of_one_names_the_reference(ratio, expected):
    assert found("Model|Time|Speedup", "Alder|120|1.0x", "Birch|60|2.0x", f"Ours|40|{ratio}") == expected


@pytest.mark.parametrize(("mean", "is_wrong"), [("91.53", False), ("92.30", True), ("92.50", True), ("94.50", True)])
def test_a_wrong_mean_stands_out_from_two_that_are_a_hair_off(mean, is_wrong):
    rows = "Alder|93.43|89.07|86.67|89.74", "Birch|94.29|85.47|90.66|90.12", f"Ours|95.01|88.20|91.30|{mean}"
    assert found(MEANS[0], *rows) == [("bad_aggregate", "doubt", 4)] * is_wrong


@pytest.mark.parametrize(("name", "expected"), [("Average", [("bad_aggregate", "doubt", 5)]), ("Mean fusion", [])])
def test_a_row_of_means_with_one_fit_needs_a_plain_name(name, expected):
    rows = "Early fusion|61.2|40.5", "Late fusion|55.0|31.7", "Gated fusion|39.8|27.4", f"{name}|52.0|36.2"
    assert found("Model|Law|Art", *rows) == expected


def test_a_lone_average_beside_a_maximum_is_a_way_to_pool():
    assert found("Pooling|Min|Max|Sum of squares|Avg", "Alder|51.2|58.5|55.1|60.7") == []


@pytest.mark.parametrize(("row", "lines"), [("Oak|50.2|-|60.4|55.3", []), ("Oak|70.2|-|80.4|75.3", [6])])
def test_rows_that_lack_the_same_parts_matter_only_on_top(row, lines):
    assert [line for *_, line in found(*MEANS, "Fir|40.2|-|50.6|45.4", row, "Yew|30.2|-|50.6|40.4")] == lines


def test_a_count_in_a_row_named_drop_is_no_gain():
    assert found("Set|Questions", "Law|133000", "Art|250600", "DROP|100300") == []


def test_a_partial_average_far_behind_all_misleads_nobody():
    assert found(*MEANS, "Fir|16.5|-|10.1|13.3") == []


def test_a_number_that_spans_rows_is_a_part_of_each(graph, tmp_path):
    rows = r"""Alder & 21.3 & \multirow{4}{*}{4.6} & 2.2 & 28.1 \\ Birch & 33.5 & & 7.1 & 45.2 \\
    Cedar & 12.4 & & 9.3 & 26.3 \\ Elm & 41.7 & & 3.5 & 48.9 \\"""
    table = rf"\begin{{tabular}}{{lllll}} Model & Swap & Extra & Miss & Total \\ {rows} \end{{tabular}}"
    (tmp_path / "d.tex").write_text(rf"\begin{{table}}\caption{{Error rate on MMLU.}}{table}\end{{table}}")
    assert [(each.code, each.line) for each in graph.check(tmp_path / "d.tex")] == [("bad_aggregate", 2)]


def test_gains_that_follow_from_nothing_are_noted(graph, write_table):
    lines = (line.replace("|", ",") for line in (*SCORES, OURS, "Improvement,+41.3,+83.4,+29.3,+74.6"))
    assert graph.check(write_table("d.md", *lines)).notes[-3] == (
        "Not checked: 4 printed gains (d.md, line 8): the table does not show which numbers are compared."
    )


def test_the_reference_has_no_gain_in_its_cell():
    rows = "Alder|41.24", "Birch|42.60/+1.36", "Cedar|42.27/+1.30", "Elm|42.18/+0.94", "Fir|43.10/+1.86"
    assert [(code, line) for code, _, line in found("Model|Score/Δ", *rows)] == [("wrong_gain", 4)]
