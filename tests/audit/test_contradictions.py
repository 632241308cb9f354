import pytest

import kg

CODES = ("impossible_order", "copied_row", "two_values")


def table(caption, header, *rows):
    lines = [header, ",".join("---" for _ in header.split(",")), *rows]
    return f"{caption}\n\n" + "".join(f"| {line.replace(',', ' | ')} |\n" for line in lines) + "\n"


@pytest.fixture
def check(graph):
    return lambda *tables: [each for each in graph.check(kg.Pasted("".join(tables), "d.md")) if each.code in CODES]


def found(flags):
    return [(each.code, each.severity, each.line) for each in flags]


def test_top_1_above_top_5_is_told_with_both_numbers(check):
    (flag,) = check(table("Accuracy (%) on ImageNet.", "Model,Top-1,Top-5", "Alder,76.1,92.9", "Birch,94.2,78.3"))
    assert flag.message == "Birch has 94.2 for Top-1 but 78.3 for Top-5. The first cannot be the larger."
    assert (flag.severity, flag.line) == ("error", 6)


@pytest.mark.parametrize(
    ("headings", "is_wrong"),
    [
        ("R@1,R@5", True),
        ("Hits@3,Hits@10", True),
        ("Rank-1,Rank-5", True),
        ("AP75,AP50", True),
        ("mAP@0.7,mAP@0.5", True),
        ("Top-5 error,Top-1 error", True),
        ("Hits@1,MRR", True),
        ("δ<1.25,δ<1.25²", True),
        ("P@5,P@1", False),
        ("nDCG@5,nDCG@10", False),
        ("COCO R@1,Flickr R@5", False),
    ],
)
def test_the_kin_of_top_k(check, headings, is_wrong):
    rows = ["Alder,41.2,60.5", "Birch,44.7,63.9", "Cedar,66.1,48.3", "Damson,39.0,58.2"]
    flags = check(table("Results on Board.", f"Model,{headings}", *rows))
    assert found(flags) == [("impossible_order", "error", 7)] * is_wrong


def test_metrics_may_stand_in_the_rows_or_share_a_cell(check):
    assert len(check(table("Results on COCO.", "Metric,Alder,Birch", "R@1,41.2,66.1", "R@5,60.5,48.3"))) == 1
    assert len(check(table("Results on COCO.", "Model,R@1/R@5", "Alder,41.2/60.5", "Birch,66.1/48.3"))) == 1


@pytest.mark.parametrize(("header", "count"), [("Top-5 error,Top-1 error", 1), ("Top-1,Top-5", 0)])
def test_only_headings_that_say_which_way_they_go_can_be_swapped(check, header, count):
    flags = check(table("Results on ImageNet.", f"Model,{header}", "Alder,23.9,7.1", "Birch,21.7,5.8"))
    assert [each.message.endswith("the headings may be swapped.") for each in flags] == [True] * count


def test_a_row_of_gains_keeps_no_order(check):
    rows = ["Alder,41.2,60.5", "Ours,44.7,61.9", "Improvement,3.5,1.4"]
    assert check(table("Results on COCO.", "Model,R@1,R@5", *rows)) == []


HEADER = "Model,MMLU,GSM8K,ARC,HellaSwag,PIQA"
ALDER, BIRCH, CEDAR = "61.37,38.52,58.14,75.93,80.26", "52.20,24.06,51.88,70.41,77.15", "66.85,47.31,63.02,79.64,82.73"
MAIN = table("Accuracy (%).", HEADER, f"Alder-7B,{ALDER}", f"Birch-7B,{BIRCH}", f"Cedar-7B,{CEDAR}")


def test_a_copied_row_is_told_with_its_original(check):
    (flag,) = check(table("Accuracy (%).", HEADER, f"Alder,{ALDER}", f"Birch,{BIRCH}", f"Cedar,{ALDER}"))
    assert flag.message == (
        "Cedar repeats all 5 numbers of Alder (d.md, line 5): 61.37, 38.52, 58.14, 75.93 and 1 more. One may be a copy."
    )
    assert (flag.severity, flag.places) == ("doubt", ("d.md, line 7", "d.md, line 5"))


@pytest.mark.parametrize(("name", "count"), [("Alder-13B", 1), ("Birch-7B", 1), ("Full model", 0), ("Alder", 0)])
def test_a_copy_in_another_table_needs_a_name_that_means_another_system(check, name, count):
    other = table("Accuracy (%) of further models.", HEADER, f"{name},{ALDER}", "Elm,40.11,12.92,44.57,61.38,70.09")
    assert found(check(MAIN, other)) == [("copied_row", "doubt", 13)] * count


def test_rows_at_one_limit_are_no_copies(check):
    assert check(table("Accuracy (%).", HEADER, *(f"{name},{ALDER}" for name in ("Alder", "Birch", "Cedar")))) == []
    assert check(table("Accuracy (%).", HEADER, "Alder,100,100,99.9,100,0.0", "Birch,100,100,99.9,100,0.0")) == []


def test_each_block_of_an_ablation_may_repeat_the_default(check):
    rows = ["**Depth**,,,,,", f"depth=2,{ALDER}", f"depth=4,{BIRCH}", "**Width**,,,,,", f"width=8,{CEDAR}"]
    assert check(table("Accuracy (%).", HEADER, *rows, f"width=16,{ALDER}")) == []


def ablation(row, header=HEADER):
    return table("Accuracy (%) without each part.", header, row, "w/o gate,59.02,35.17,55.43,74.28,79.51")


def test_one_result_with_two_values_is_told_with_both_places(check):
    (flag,) = check(MAIN, ablation("Alder-7B,61.37,38.25,58.14,75.93,80.26"))
    assert flag.message == (
        "Alder-7B has 38.25 for GSM8K, but 38.52 (d.md, line 5). The two places agree in 4 other numbers."
    )
    assert (flag.severity, flag.places) == ("doubt", ("d.md, line 13", "d.md, line 5"))


def test_its_other_numbers_show_that_a_row_of_another_name_is_the_same(check):
    assert found(check(MAIN, ablation("Full model,61.37,38.25,58.14,75.93,80.26"))) == [("two_values", "doubt", 13)]


@pytest.mark.parametrize(
    "row",
    [
        "Alder-7B,61.37,38.53,58.14,75.93,80.26",
        "Alder-7B,61.37,38.54,58.14,75.93,80.26",
        "Alder-7B,61.37,38.5,58.14,75.93,80.26",
        "Alder-7B,61.37,36.10†,58.14,75.93,80.26",
        "Alder-7B,60.12,37.48,57.66,75.93,81.05",
    ],
)
def test_rounding_marks_and_other_experiments_are_no_second_values(check, row):
    assert check(MAIN, ablation(row)) == []


def test_an_average_may_be_of_fewer_parts(check):
    main = table("Accuracy (%).", f"{HEADER},Avg", f"Alder-7B,{ALDER},62.84", f"Birch-7B,{BIRCH},55.14")
    assert (
        check(main, table("Accuracy (%) in part.", "Model,MMLU,GSM8K,ARC,Avg", "Alder-7B,61.37,38.52,58.14,52.68"))
        == []
    )


def test_the_other_methods_show_that_two_columns_are_the_same(check):
    other = table("Accuracy (%) in brief.", "Model,MMLU", "Alder-7B,63.17", "Birch-7B,52.20", "Cedar-7B,66.85")
    assert found(check(MAIN, other)) == [("two_values", "doubt", 13)]


@pytest.mark.parametrize(("heading", "count"), [("Latest results", 1), ("With tools", 0)])
def test_tables_with_one_caption_need_no_other_numbers(check, heading, count):
    first = table(f"## {heading}\n\nAccuracy (%) on MMLU.", "Model,Accuracy", "Alder,55.8")
    second = table("## Results\n\nAccuracy (%) on MMLU.", "Model,Accuracy", "Alder,34.1", "Birch,18.0")
    assert len(check(first, second)) == count


def audited(graph, **texts):
    for name, text in texts.items():
        graph.ingest(kg.Pasted(text, f"{name}.md"))
    return graph.audit()


def test_the_audit_finds_what_a_stored_document_says_against_itself(graph):
    ranks = table("Results on COCO.", "Model,R@1,R@5", "Elm,41.2,60.5", "Fir,66.1,48.3")
    flags = audited(graph, paper=MAIN + ablation("Alder-7B,61.37,38.25,58.14,75.93,80.26") + ranks)
    assert found(flags) == [("impossible_order", "error", 21), ("two_values", "doubt", 13)]


def test_two_tables_of_one_document_are_no_sources_that_disagree(graph):
    first = table("Accuracy (%) on MMLU, briefly trained.", "Model,Accuracy", "Alder,55.8", "Birch,41.0")
    second = table("Accuracy (%) on MMLU, fully trained.", "Model,Accuracy", "Alder,64.1", "Cedar,60.3")
    assert audited(graph, paper=first + second) == []


def test_scores_a_factor_of_ten_apart_are_one_finding(graph):
    (flag,) = audited(
        graph,
        paper=table("Score on EssayBoard.", "Model,Score", "Alder,6.35", "Birch,7.12"),
        board=table("Score on EssayBoard.", "Model,Score", "Alder,63.5", "Birch,71.2"),
    )
    assert (flag.code, flag.severity, len(flag.results)) == ("mixed_scales", "error", 4)
    assert "one score on two scales, a factor of 10 apart" in flag.message


def test_variants_of_one_system_may_share_some_numbers(check):
    rows = [f"Alder,{ALDER}", f"Birch,{BIRCH}"]
    part = f"{ALDER.rpartition(',')[0]},71.44"
    assert check(table("Accuracy (%).", HEADER, *rows, f"Alder tuned,{part}")) == []
    assert found(check(table("Accuracy (%).", HEADER, *rows, f"Cedar,{part}"))) == [("copied_row", "doubt", 7)]


def test_a_column_that_runs_smoothly_past_1_mixes_no_scales(graph):
    rows = ["Alder,0.84", "Birch,0.93", "Cedar,1.34", "Damson,11.52"]
    assert audited(graph, paper=table("Results on KITTI.", "Model,Error", *rows)) == []


def test_a_number_that_is_cut_off_does_not_disagree(graph, add):
    add("a.csv", {"value": "60.96"})
    add("b.csv", {"value": "60.9"})
    assert graph.audit() == []


def test_headings_that_recur_pair_off_in_turn(check):
    rows = ["Alder,4.1,16.4,15.2,35.8", "Birch,7.9,15.3,27.6,39.1"]
    assert check(table("Accuracy (%) on ImageNet.", "Model,Top-1,Top-1,Top-5,Top-5", *rows)) == []


@pytest.mark.parametrize(
    ("headings", "rows", "expected"),
    [
        ("pass@1,pass@10", ["Cedar,31.0,29.5"], ["doubt"]),
        ("R@1,R@5", ["Cedar,3.8,1.7", "Damson,7.8,7.1"], ["doubt"]),
        ("R@1,R@5", ["Birch over Alder,8.5,5.6"], []),
    ],
)
def test_an_order_that_may_have_a_reason_is_no_error(check, headings, rows, expected):
    flags = check(table("Results on COCO.", f"Model,{headings}", "Alder,41.2,60.5", "Birch,44.7,63.9", *rows))
    assert [each.severity for each in flags] == expected


def test_several_twins_in_one_table_are_no_copies(check):
    rows = [f"Alder,{ALDER}", f"Alder-O,{ALDER}", f"Birch,{BIRCH}", f"Birch-O,{BIRCH}"]
    assert check(table("Accuracy (%).", HEADER, *rows)) == []


@pytest.mark.parametrize(("before", "count"), [("61.17,38.31,57.92,75.70,80.01", 0), (BIRCH, 1)])
def test_a_sweep_may_settle(check, before, count):
    assert len(check(table("Accuracy (%).", HEADER, f"k=8,{before}", f"k=16,{ALDER}", f"k=32,{ALDER}"))) == count


SHORT = "Model,MMLU,GSM8K,ARC,PIQA"
BRIEF = table(
    "Accuracy (%).", SHORT, "Alder,61.3,38.5,58.1,80.2", "Birch,52.2,24.0,51.8,77.1", "Elm,66.8,47.3,63.0,82.7"
)


@pytest.mark.parametrize(("others", "count"), [(["Birch,53.9,26.1,50.2,78.4", "Elm,65.1,49.9,64.4,81.3"], 0), ([], 1)])
def test_tables_whose_other_rows_differ_are_two_experiments(check, others, count):
    assert len(check(BRIEF, table("Accuracy (%), tuned.", SHORT, "Alder,61.3,39.7,58.1,80.2", *others))) == count


@pytest.mark.parametrize(("value", "count"), [("38.5", 0), ("33.0", 1)])
def test_a_row_may_gather_the_best_of_several_settings(check, value, count):
    rows = ["Alder wide,61.3,36.2,58.1,80.2", f"Alder deep,57.0,{value},54.4,76.6"]
    assert len(check(BRIEF, table("Accuracy (%) by shape.", SHORT, *rows))) == count


def test_methods_in_one_order_need_not_have_the_same_names(check):
    values = ["64.56,86.10", "53.59,74.60", "43.38,63.27", "31.09,51.67", "28.35,47.72"]
    first = table(
        "Accuracy (%).", "Model,MMLU,ARC", *map(",".join, zip(["Aa", "Bb", "Cc", "Dd", "Ee"], values, strict=True))
    )
    values[2] = "43.83,63.27"
    second = table(
        "Accuracy (%) again.",
        "Model,Exams,Science",
        *map(",".join, zip(["Ff", "Gg", "Hh", "Ii", "Jj"], values, strict=True)),
    )
    assert found(check(first, second)) == [("two_values", "doubt", 17)]


def test_parts_of_one_float_are_two_experiments(graph):
    def part(value):
        return rf"""\begin{{tabular}}{{lcccc}}
Model & MMLU & GSM8K & ARC & PIQA \\
Alder & 61.3 & {value} & 58.1 & 80.2 \\
\end{{tabular}}"""

    def count(between):
        text = rf"\begin{{table}}\caption{{Accuracy.}}{part(38.5)}{between}{part(36.2)}\end{{table}}"
        return sum(each.code == "two_values" for each in graph.check(kg.Pasted(text, "d.tex")))

    assert (count("\n"), count("\\end{table}\n\n\\begin{table}\\caption{Accuracy, again.}")) == (0, 1)


@pytest.mark.parametrize(
    ("caption", "rows", "expected"),
    [
        ("", ["Alder,94.1,78.2"], ["doubt"]),
        ("Results on ImageNet.", ["Alder,0.941,0.782", "Birch,0.956,0.814"], ["doubt"]),
        ("Accuracy (%) on ImageNet.", ["Alder,94.1,78.2"], ["error"]),
        ("Accuracy (%) on ImageNet.", ["Alder,23.9,7.1"], []),
        ("Error (%) on ImageNet.", ["Alder,94.1,78.2"], []),
        ("", ["Alder,78.2,94.1"], []),
    ],
)
def test_a_high_top_5_counts_hits(check, caption, rows, expected):
    assert [each.severity for each in check(table(caption, "Model,Top-1,Top-5", *rows))] == expected


@pytest.mark.parametrize(("headings", "count"), [("H1,H10", 1), ("H1,H3", 0), ("MAE,RMSE", 1), ("RMSE,MAE", 0)])
def test_an_order_needs_usual_cut_offs_or_a_bound_that_most_rows_keep(check, headings, count):
    rows = ["Alder,41.2,60.5", "Birch,44.7,63.9", "Cedar,66.1,48.3", "Damson,39.0,58.2"]
    assert len(check(table("Results on Board.", f"Model,{headings}", *rows))) == count


@pytest.mark.parametrize(("birch", "count"), [("Birch,51.7,11.6", 1), ("Cedar,32.5,4.6", 0)])
def test_tables_without_captions_need_one_number_that_agrees(check, birch, count):
    first = table("## Results", "Model,GSM8K", "Alder,61.2", "Birch,51.7")
    assert len(check(first, table("## Results", "Model,GSM8K,MATH", "Alder,58.4,22.0", birch))) == count


@pytest.mark.parametrize(("name", "count"), [("Cedar", 1), ("Alder tuned", 0)])
def test_three_numbers_are_a_copy_only_under_unrelated_names(check, name, count):
    rows = ["Alder,61.37,38.52,58.14", f"{name},61.37,38.52,58.14", "Birch,52.20,24.06,51.88"]
    assert len(check(table("Accuracy (%).", "Model,MMLU,GSM8K,ARC", *rows))) == count


def test_a_later_ablation_may_reuse_the_name_of_the_default(check):
    other = table("Accuracy (%) by scaling.", HEADER, f"Elm,{ALDER}", "Alder-7B,40.11,12.92,44.57,61.38,70.09")
    assert check(MAIN, other) == []


def test_a_score_without_a_unit_may_be_on_another_scale(graph):
    (flag,) = audited(
        graph,
        paper=table("CIDEr on COCO.", "Model,CIDEr", "Alder,1.214", "Birch,1.387"),
        board=table("Results on COCO.", "Model,CIDEr", "Alder,121.4", "Birch,138.7"),
    )
    assert (flag.code, flag.severity, len(flag.results)) == ("mixed_scales", "doubt", 4)


def test_accuracy_at_k_may_have_a_meaning_of_its_own(check):
    rows = "Alder,76.1,42.9", "Birch,64.2,38.3"
    assert check(table("Results on MMLU.", "Model,Acc@1,Acc@3", *rows)) == []
    assert found(check(table("Results on MMLU.", "Model,Acc@1,Acc@3", rows[0], "Birch,38.3,64.2"))) == [
        ("impossible_order", "doubt", 5)
    ]


def test_a_column_that_is_far_off_in_three_rows_is_another_measure(check):
    rows = "Alder,61.37,38.52,58.14,75.93", "Birch,52.81,27.46,49.72,68.25", "Cedar,44.19,19.63,41.58,60.87"

    def with_last(caption, *values):
        return table(caption, "Model,MMLU,GSM8K,ARC,PIQA,BoolQ", *map(",".join, zip(rows, values, strict=True)))

    first = with_last("Accuracy (%).", "80.26", "77.41", "71.35")
    assert check(first, with_last("Accuracy (%) again.", "50.13", "47.92", "42.68")) == []
    assert found(check(first, with_last("Accuracy (%) again.", "50.13", "77.41", "71.35"))) == [
        ("two_values", "doubt", 13)
    ]


@pytest.mark.parametrize(("value", "count"), [("38.60", 1), ("38.71", 0)])
def test_swapped_digits_stand_out_among_other_differences(check, value, count):
    same = "Birch,21.43", "Cedar,54.37", "Elm,67.92"
    first = table("Accuracy (%).", "Model,MMLU", "Alder,36.80", *same, "Fir,45.18")
    second = table("Accuracy (%) again.", "Model,MMLU", f"Alder,{value}", *same, "Fir,47.63")
    assert found(check(first, second)) == [("two_values", "doubt", 15)] * count


def test_a_doubt_that_three_tables_raise_is_told_once(check):
    def twins(name, start):
        same = ",".join(f"{start + at * 3}.{at + 1}7" for at in range(5))
        other = ",".join(f"{start + at * 2 - 9}.{at + 3}1" for at in range(5))
        return table(
            f"Accuracy on {name}.", "Model,MMLU,GQA,ARC-C,PIQA,BoolQ", f"Elm,{other}", f"Alder,{same}", f"Birch,{same}"
        )

    tables = [twins("small", 41), twins("middling", 52), twins("large", 63)]
    assert [each.line for each in check(*tables[:2])] == [7, 15]
    (flag,) = check(*tables)
    assert flag.message.endswith("2 more tables raise the same doubt: d.md, line 15; d.md, line 23.")
    assert "d.md, line 23" in flag.places


def test_a_number_in_a_method_s_name_is_no_cut_off(check):
    rows = ("Prune-S@65,61.2,50.5", "Prune-S@90,62.7,51.9", "Prune-S@99,63.1,49.3")
    assert (
        check(
            table("Accuracy.", "Method,MMLU,GQA,PIQA,BoolQ", *(f"{row},7{at}.1,8{at}.2" for at, row in enumerate(rows)))
        )
        == []
    )
