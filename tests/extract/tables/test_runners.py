"""Who ran a number, by the document's own word."""

import pytest

from kg.extract import extract
from kg.read.document import Document


def runners(caption="", text="", rows=("Lark", "Tit", "Wren (ours)")):
    table = "".join(f"| {name} | 5{at}.5 |\n" for at, name in enumerate(rows))
    paper = (
        f"# Wren: Songs\n\n## Abstract\n\nWe propose Wren, a model.\n\n## Introduction\n\n{text}\n\n## Experiments\n\n"
        f"Table 1: Accuracy on GQA. {caption}\n\n| Model | Accuracy |\n|-|-|\n{table}"
    )
    found = extract(Document("wren.md", paper.encode()))[1].results
    return " ".join(f"{each.method.name}:{each.run_by or '?'}" for each in found if each.method.name != "Wren")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("The numbers of the baselines are taken from their papers.", "Lark:quoted Tit:quoted"),
        ("Scores of other methods are as reported in the original papers.", "Lark:quoted Tit:quoted"),
        ("We directly copy the results of prior methods from [3].", "Lark:quoted Tit:quoted"),
        ("We re-ran every baseline with our own code.", "Lark:independent Tit:independent"),
        ("The results of Lark are from [3].", "Lark:quoted Tit:?"),
        ("Results of all methods other than Tit are taken from the Lark paper.", "Lark:quoted Tit:?"),
        ("We reimplemented Tit, and the other results are from [3].", "Lark:quoted Tit:independent"),
        ("For the other models, we report the numbers from their papers.", "Lark:quoted Tit:quoted"),
        ("For Lark, we use the officially reported scores.", "Lark:quoted Tit:?"),
        ("The scores of the baselines are collected from the OpenCompass leaderboard.", "Lark:quoted Tit:quoted"),
        ("Numbers for competing models are self-reported.", "Lark:quoted Tit:quoted"),
        ("The data of the other models come from their websites.", "Lark:quoted Tit:quoted"),
        ("The training data of the baselines come from their websites.", "Lark:? Tit:?"),
        ("We evaluate all models with lm-eval.", "Lark:independent Tit:independent"),
        ("We evaluate Tit using its official checkpoint.", "Lark:? Tit:independent"),
        ("We evaluate all models with a single crop.", "Lark:? Tit:?"),
        ("Lark and Tit are as reported by Lee et al.", "Lark:quoted Tit:quoted"),
        ("For a fair comparison with Lark, we retrain our model.", "Lark:? Tit:?"),
        ("We never re-ran any baselines.", "Lark:? Tit:?"),
        ("None of the baselines were reproduced by us.", "Lark:? Tit:?"),
        ("Some baseline results are taken from their papers.", "Lark:? Tit:?"),
        ("The baseline results are copied from [3] or reproduced by us.", "Lark:? Tit:?"),
        ("The gain in performance over the baselines comes from Routing.", "Lark:? Tit:?"),
        ("The results of the baselines are reported in Top-1 accuracy.", "Lark:? Tit:?"),
        ("The baseline results on MMMU are taken from their papers.", "Lark:? Tit:?"),
    ],
)
@pytest.mark.parametrize("place", ["caption", "text"])
def test_a_caption_or_the_text_says_who_ran_the_baselines(place, said, expected):
    assert runners(**{place: said}) == expected


def test_a_sentence_on_another_table_says_nothing_of_this_one():
    assert runners(text="In Table 2, the baseline results are taken from [3].") == "Lark:? Tit:?"


def test_the_caption_overrules_the_text():
    said = runners("We reproduced all baselines.", "The baseline results are taken from [3].")
    assert said == "Lark:independent Tit:independent"


def test_with_citations_the_text_speaks_only_of_the_cited_rows():
    rows = ("Lark [3]", "Plain", "Wren (ours)")
    assert runners(text="The baseline results are taken from [3].", rows=rows) == "Lark:quoted Plain:?"


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Results with † are from [3], ♠ from [4].", "Lark:quoted Tit:quoted"),
        ("†: our implementation. Other results are from [4].", "Lark:independent Tit:quoted"),
        ("† As reported in the Lark paper. ♠: Evaluated by us.", "Lark:quoted Tit:independent"),
        ("† Official numbers. ♠: self-reported.", "Lark:quoted Tit:quoted"),
        ("† denotes results that we tested; the others are from their papers.", "Lark:independent Tit:quoted"),
        ("† denotes a larger input; the others are from their papers.", "Lark:? Tit:quoted"),
        ("Unless marked with †, numbers are taken from the original papers.", "Lark:? Tit:quoted"),
        ("Scores without † are from the official reports.", "Lark:? Tit:quoted"),
        ("† not reproduced, since there is no code. ♠: we could not reproduce it.", "Lark:? Tit:?"),
        ("† denotes features extracted from ResNet. ♠: initialized from CLIP.", "Lark:? Tit:?"),
    ],
)
def test_marks_say_it_row_by_row_and_are_no_part_of_a_name(caption, expected):
    assert runners(caption, rows=("Lark†", "Tit [♠]", "Wren (ours)")) == expected


def test_a_remark_on_a_name_says_it():
    assert runners(rows=("Lark (reproduced)", "Tit (reported)", "Wren (ours)")) == "Lark:independent Tit:quoted"


@pytest.mark.parametrize(
    ("said", "rows", "expected"),
    [
        ("The results of Lark1.5 are taken from its technical report.", ("Lark1.5", "Tit"), "Lark1.5:quoted Tit:?"),
        ("For Lark we give the performance based on official reports.", ("Lark", "Tit"), "Lark:quoted Tit:?"),
        ("Data points marked with † are directly from the model's blog.", ("Lark†", "Tit"), "Lark:quoted Tit:?"),
    ],
)
def test_the_wording_of_model_reports(said, rows, expected):
    assert runners(said, rows=(*rows, "Wren (ours)")) == expected


@pytest.mark.parametrize(("theirs", "ours"), [("Reported", "Reproduced"), ("Lark reported", "Repro")])
def test_a_column_may_say_who_ran_it_and_is_then_no_metric(read, theirs, ours):
    found = read(f"Model | GSM8K ({theirs}) | GSM8K ({ours})", "Lark-7B | 51.5 | 50.5", "Tit-7B | 41.5 | 40.5").results
    assert [(each.metric.name, each.run_by) for each in found[:2]] == [
        ("accuracy", "quoted"),
        ("accuracy", "independent"),
    ]


@pytest.mark.parametrize("heading", ["Acc (orig)", "Acc (report)", "Acc (paper)", "Retrained", "Patient-reported"])
def test_a_heading_that_may_name_data_or_a_stage_says_nothing_of_who_ran_it(read, heading):
    found = read(f"Model | {heading} | Acc (other)", "Lark-7B | 51.5 | 50.5", "Tit-7B | 41.5 | 40.5").results
    assert [each.run_by for each in found] == [None] * 4


def test_a_harness_or_the_paper_in_a_column_s_brackets_is_no_metric(read):
    found = read("Model | GSM8K (paper) | GSM8K (LightEval)", "Wren-7B | 51.5 | 50.5", "Lark-7B | 41.5 | 40.5").results
    assert [(each.metric.name, each.run_by, each.settings) for each in found[:2]] == [
        ("accuracy", "quoted", ()),
        ("accuracy", None, (("harness", "lighteval"),)),
    ]
