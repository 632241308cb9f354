"""Each case is a table's rows, and the results in it. A benchmark that nothing names shows as "?"."""

import pytest

from kg.extract import extract
from kg.read.document import Document

SHAPES = {
    "methods in rows": (
        ["Model | MMLU (5-shot) | DROP F1", "Wren | 61.5 | 70.1"],
        ["Wren; MMLU; accuracy; 61.5; shots=5", "Wren; DROP; F1; 70.1"],
    ),
    "methods in columns, with a row of sizes and a column of shots": (
        ["Benchmark (Metric) | Shots | Wren | Finch", "# Params | - | 7B | 9B", "Birds (EM) | 3 | 1.5 | 2.5"],
        ["Wren 7B; Birds; EM; 1.5; parameters=7B; shots=3", "Finch 9B; Birds; EM; 2.5; parameters=9B; shots=3"],
    ),
    "an unmarked second header under blank spans": (
        ["Model | Cora | | PPI | ", " | Acc | F1 | Acc | F1", "Wren | 1.5 | 2.5 | 3.5 | -"],
        ["Wren; Cora; Acc; 1.5", "Wren; Cora; F1; 2.5", "Wren; PPI; Acc; 3.5"],
    ),
    "a new header in mid-table": (
        ["Model | BLEU", "Wren | 1.5", "Model | WER", "Wren | 2.5"],
        ["Wren; ?; BLEU; 1.5", "Wren; ?; WER; 2.5"],
    ),
    "a blank cell continues the row above": (
        ["Dataset | Model | WER", "Songs | Wren | 1.5", " | Finch | 2.5"],
        ["Wren; Songs; WER; 1.5", "Finch; Songs; WER; 2.5"],
    ),
    "group rows of settings": (
        ["Model | Acc", "Zero-shot | ", "Wren | 1.5", "5-shot | ", "Wren | 2.5"],
        ["Wren; ?; Acc; 1.5; shots=zero", "Wren; ?; Acc; 2.5; shots=5"],
    ),
    "group rows of benchmarks": (
        ["Model | Acc", "CIFAR-10 | ", "Wren | 1.5", "Birds | ", "Wren | 2.5"],
        ["Wren; CIFAR-10; Acc; 1.5", "Wren; Birds; Acc; 2.5"],
    ),
    "group rows of models": (
        ["Method | Acc", "BERT | ", "Pruned | 1.5", "GPT-2 | ", "Pruned | 2.5"],
        ["Pruned (BERT); ?; Acc; 1.5", "Pruned (GPT-2); ?; Acc; 2.5"],
    ),
    "a long table": (
        ["System | Data set | Measure | Score", "Wren | Songs | Melody | 1.5"],
        ["Wren; Songs; Melody; 1.5"],
    ),
    "two halves": (
        ["Model | Acc | Model | Acc", "Wren | 1.5 | Finch | 2.5"],
        ["Wren; ?; Acc; 1.5", "Finch; ?; Acc; 2.5"],
    ),
    "methods over metrics, with a horizon": (
        ["Models | | Wren | | Finch | ", "Metric | | MSE | MAE | MSE | MAE", "ETTh1 | 96 | 0.1 | - | - | 0.4"],
        ["Wren; ETTh1; MSE; 0.1; table_label=96", "Finch; ETTh1; MAE; 0.4; table_label=96"],
    ),
    "a method and a metric in one heading": (
        ["Dataset | BERT F1 | F1 (SVM)", "Songs | 1.5 | 2.5"],
        ["BERT; Songs; F1; 1.5", "SVM; Songs; F1; 2.5"],
    ),
    "the metric in the corner": (
        ["nDCG@10 | FiQA | SciFact", "Wren | 1.5 | 2.5"],
        ["Wren; FiQA; nDCG@10; 1.5", "Wren; SciFact; nDCG@10; 2.5"],
    ),
    "two values under two metrics": (
        ["Model | SQuAD (EM/F1)", "Wren | 80.4/85.9"],
        ["Wren; SQuAD; EM; 80.4", "Wren; SQuAD; F1; 85.9"],
    ),
    "two values that nothing names": (
        ["Model | Acc", "Wren | 1.5/2.5"],
        ["Wren; ?; Acc; 1.5; value in cell=1", "Wren; ?; Acc; 2.5; value in cell=2"],
    ),
    "an addition to the row above": (
        ["Model | Acc", "Wren | 1.5", "+ distillation | 2.5", "Gain | +1.0"],
        ["Wren; ?; Acc; 1.5", "Wren + distillation; ?; Acc; 2.5"],
    ),
    "ticks": (
        ["Mixup | EMA | Acc", " | | 1.5", "✓ | ✓ | 2.5"],
        ["This work; ?; Acc; 1.5", "This work + Mixup + EMA; ?; Acc; 2.5"],
    ),
    "a size that tells rows apart": (
        ["Model | Size | Acc", "Wren | 3B | 1.5", "Wren | 7B | 2.5"],
        ["Wren 3B; ?; Acc; 1.5; size=3B", "Wren 7B; ?; Acc; 2.5; size=7B"],
    ),
    "columns that are no results": (
        ["# | Model | Backbone | Params (M) | Input size | Test AP | Δ", "1 | Wren | R50 | 25.5 | 640 | 40.5 | 1.2"],
        ["Wren; ?; AP; 40.5; Test; backbone=R50; parameters=25.5M; resolution=640"],
    ),
    "settings in a name": (
        ["Model | Acc", "Wren (8-shot, CoT) | 1.5", "Auto-CoT | 2.5"],
        ["Wren; ?; Acc; 1.5; chain_of_thought=yes; shots=8", "Auto-CoT; ?; Acc; 2.5"],
    ),
    "initials of metrics": (
        ["Model | P | R", "Wren | 1.5 | 2.5"],
        ["Wren; ?; precision; 1.5", "Wren; ?; recall; 2.5"],
    ),
    "a data set that is spelt like a metric": (
        ["Model | MR | SST-2 | Songs | Calls", "Wren | 1.5 | 2.5 | - | 3.5"],
        ["Wren; MR; score; 1.5", "Wren; SST-2; accuracy; 2.5", "Wren; Calls; score; 3.5"],
    ),
    "a subtask that is spelt like a measure": (
        ["Model | Colour | Shape | Count | Distance", "Wren | 1.5 | - | 3.5 | 4.5"],
        ["Wren; ?; Colour; 1.5", "Wren; ?; Count; 3.5", "Wren; ?; score; 4.5; subset=Distance"],
    ),
    "minus one for a missing value": (["Model | WER", "Wren | 5.5", "Finch | -1"], ["Wren; ?; WER; 5.5"]),
    "decimal commas": (["Model | Acc", "Wren | 71,5"], ["Wren; ?; Acc; 71.5"]),
    "rows with an average are tasks": (
        [" | Wren | Finch", "Songs | 1.5 | -", "Average | - | 2.5"],
        ["Wren; ?; Songs; 1.5", "Finch; ?; Average; 2.5"],
    ),
    "a type that is spelt like a difference": (
        ["Model | Type | FID", "Wren | Diff. | 1.5"],
        ["Wren; ?; FID; 1.5; model_type=Diff."],
    ),
    "shots joined on from a subscript": (["Model | MMLU5-shot", "Wren | 1.5"], ["Wren; MMLU; accuracy; 1.5; shots=5"]),
    "headings in the middle of their columns": (
        ["Model | | Cora | | | PPI | ", " | P | R | F1 | P | R | F1", "Wren | 1.5 | - | - | 2.5 | - | -"],
        ["Wren; Cora; precision; 1.5", "Wren; PPI; precision; 2.5"],
    ),
    "a method that is spelt like a difference": (
        ["Method | RMSE", "GAIN | 0.054", "MICE | 0.064"],
        ["GAIN; ?; RMSE; 0.054", "MICE; ?; RMSE; 0.064"],
    ),
    "a method that is spelt like a hyperparameter": (
        ["Dataset | LR | SVM | RF", "Adult | 85.1 | 84.2 | -", "Credit | - | - | 82.1"],
        ["LR; Adult; score; 85.1", "SVM; Adult; score; 84.2", "RF; Credit; score; 82.1"],
    ),
    "a metric that is spelt like a spread": (
        ["Model | Acc | Se", "Wren | 95.3 | 78.2"],
        ["Wren; ?; Acc; 95.3", "Wren; ?; sensitivity; 78.2"],
    ),
    "the bounds of an interval": (["Model | Acc | lower | upper", "Wren | 61.2 | 59.1 | 63.0"], ["Wren; ?; Acc; 61.2"]),
    "a row that names no method": (
        ["Model | F1", "Wren | 1.5", "- | 2.5 (Kite)"],
        ["Wren; ?; F1; 1.5", "Kite; ?; F1; 2.5"],
    ),
    "two columns under one heading": (
        ["Model | Acc | Acc", "Wren | 1.5 | 2.5"],
        ["Wren; ?; Acc; 1.5; table_label=column 2", "Wren; ?; Acc; 2.5; table_label=column 3"],
    ),
    "methods that are named like classes": (
        ["Model | Acc", "Frog | 61.0", "Horse | 66.4", "Truck | 70.1"],
        ["Frog; ?; Acc; 61.0", "Horse; ?; Acc; 66.4", "Truck; ?; Acc; 70.1"],
    ),
    "data sets before their metrics": (
        ["Model | Marsh Accuracy | Woods AUROC", "Wren | 0.61 | 0.82"],
        ["Wren; Marsh; Accuracy; 0.61", "Wren; Woods; AUROC; 0.82"],
    ),
    "games": (
        ["Game | DQN | Wren", "Pong | 20 | -", "Boxing | 71 | -", "Seaquest | - | 5286"],
        [
            "DQN; Atari 2600 Pong; score; 20",
            "DQN; Atari 2600 Boxing; score; 71",
            "Wren; Atari 2600 Seaquest; score; 5286",
        ],
    ),
    "subsets that are named like bounds": (
        ["Model | Whole | Lower | Upper", "Wren | 51.5 | 31.5 | 71.5"],
        ["Wren; ?; Whole; 51.5", "Wren; ?; Lower; 31.5", "Wren; ?; Upper; 71.5"],
    ),
    "thousands": (["Model | Elo", "Wren | 1,234"], ["Wren; ?; Elo; 1234"]),
}
NO_RESULTS = {
    "it reads as statistics": ["Dataset | Train | Test | Metric", "SST-2 | 6,000 | 800 | F1"],
    "it lists hyperparameters": ["Setting | BERT | GPT-2", "Learning rate | 0.1 | 0.2", "Dropout | 0.3 | 0.1"],
    "no column holds scores": ["Model | Layers | Params | Context length", "Wren | 12 | 1.5B | 2048"],
    "it reads as statistics or settings": ["Corpus | # Users | # Items | Density", "Songs | 120 | 300 | 0.5%"],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_table_is_read_whatever_its_shape(shape, cells):
    rows, expected = SHAPES[shape]
    assert cells(*rows) == expected


@pytest.mark.parametrize("reason", NO_RESULTS)
def test_a_table_without_results_is_passed_over_with_its_reason(reason, read):
    found = read(*NO_RESULTS[reason], above="## Details")
    assert (found.results, found.notices, found.tables[0].results) == ((), (), 0)
    assert found.tables[0].explanation[0].startswith(f"Passed over: {reason}")


def test_spans_give_each_cell_all_its_headings():
    page = """<html><table><tr><th rowspan=2>Model<th colspan=2>Word error rate<tr><th>dev<th>test
        <tr><td>Wren<td>1.5<td>2.5</table></html>"""
    results = extract(Document("page.html", page.encode()))[1].results
    assert [(each.split, each.written.metric) for each in results] == [
        ("dev", "Word error rate dev"),
        ("test", "Word error rate test"),
    ]


def test_a_row_with_a_score_too_many_is_refused_and_never_shifted(read):
    found = read("Model | Acc | F1", "Wren | 1.5 | 2.5", "Finch | 3.5 | 4.5 | 5.5")
    assert [each.method.name for each in found.results] == ["Wren", "Wren"]
    assert [(str(each), each.refused) for each in found.notices if each.refused] == [
        ("line 6: the row has 4 cells where the header has 3, and is not read", True)
    ]


def test_a_row_that_lacks_only_its_link_is_read(cells):
    assert (
        cells("Model | Acc | Code", "Wren | 1.5 | [code](https://example.org)", "Finch | 3.5")[1]
        == "Finch; ?; Acc; 3.5"
    )


def test_a_method_named_like_a_hyperparameter_keeps_its_row(cells):
    assert cells("Method | Accuracy", "Alpha | 1.5", "Beta | 41.0", above="## Results on PondQA") == [
        "Alpha; PondQA; Accuracy; 1.5",
        "Beta; PondQA; Accuracy; 41.0",
    ]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("TIMIT noisy", "Wren; TIMIT; accuracy; 71.5; subset=noisy"),
        ("Reddit, r=0.1%", "Wren; Reddit; accuracy; 71.5; table_label=r=0.1%"),
        ("DocVQAtest", "Wren; DocVQA test; accuracy; 71.5"),
    ],
)
def test_what_follows_a_known_benchmark_goes_to_a_field_of_its_own(cells, heading, expected):
    assert expected in cells(
        f"Model | PIQA | {heading}", "Finch | 60.1 | 70.2", "Wren | 61.0 | 71.5", metric="accuracy"
    )


def test_ids_name_the_rows_where_nothing_else_does(cells):
    found = cells(
        "ID | XGBoost | CatBoost", "C01 | 90.3 | 90.5", "C02 | 97.4 | 98.3", above="## AUROC for each data set"
    )
    assert ["C02" in each for each in found] == [False, False, True, True]


def test_a_factor_before_an_arrow_is_no_part_of_the_metric(cells):
    found = cells("Model | LPIPS×10^3 ↓", "Finch | 105.7", "Wren | 98.2", above="## Results on DIV2K")
    assert found[1] == "Wren; DIV2K; LPIPS; 98.2; scale_factor=×10^3"


def test_rows_that_are_typed_as_one_are_parted(cells):
    found = cells("Bench | Wren | Lark", "GSM8K<br>MMLU | 71.5<br>61.5 | 70.5<br>60.5", "GQA | 51.5 | 50.5")
    assert found[:4] == [
        "Wren; GSM8K; accuracy; 71.5",
        "Lark; GSM8K; accuracy; 70.5",
        "Wren; MMLU; accuracy; 61.5",
        "Lark; MMLU; accuracy; 60.5",
    ]


@pytest.mark.parametrize(("name", "second"), [("Wren<br>Net", "0.4"), ("Wren<br>(large)", "60.5")])
def test_a_wrapped_name_beside_two_numbers_is_one_row(read, name, second):
    found = read("Model | GQA | MMLU", f"{name} | 71.5<br>{second} | 70.5<br>{second}", "Lark | 51.5 | 50.5").results
    assert len({each.method.name for each in found}) == 2


def test_a_row_of_shots_and_a_row_of_metrics_belong_to_the_header(cells):
    rows = ("Shot | 5 | 0", "Metric | acc | Pass@1", "Wren-7B | 46.5 | 12.5", "Lark-7B | 47.5 | 15.5")
    assert cells("Model | MMLU | HumanEval", *rows)[:2] == [
        "Wren-7B; MMLU; acc; 46.5; shots=5",
        "Wren-7B; HumanEval; Pass@1; 12.5; shots=0",
    ]
