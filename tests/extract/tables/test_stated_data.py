"""What a document says outright of its data decides a table's benchmark."""

import pytest

from kg.extract import extract
from kg.read.document import Document
from tests.extract.tables.test_papers import RIVALS, names, paper, table

ELSEWHERE = "We pretrain on the ImageNet dataset. Much work on ImageNet reports gains on ImageNet."


def benchmark(value, *parts, **front):
    return names(paper(*parts, **front), value)[1]


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("Retrieval of calls on the MAPS dataset.", "MAPS"),
        ("Scores on the Marsh Dawn Chorus dataset.", "Marsh Dawn Chorus"),
        ("Scores on the Finnish FDC development and test set.", "Finnish FDC"),
        ("Scores on the simulated marsh dataset.", "simulated marsh"),
        ("Evaluation on proof-pile. We train on the RedPajama dataset.", "proof-pile"),
        ("Bouncing MNIST performance.", "Bouncing MNIST"),
        ("Results on CamVid's test set.", "CamVid"),
    ],
)
def test_the_caption_outweighs_the_text(caption, name):
    assert benchmark("24.9", ELSEWHERE, table(caption, *RIVALS)) == name


@pytest.mark.parametrize(
    "caption",
    [
        "Scores on the hidden test set.",
        "Scores on the whole dataset.",
        "Scores on 10 real-world datasets.",
        "Scores of Teasel-based models.",
        "Scores. We correct those of the paper in ICCV'2017.",
    ],
)
def test_a_remark_is_no_benchmark(caption):
    assert benchmark("24.9", table(caption, *RIVALS)) == "Sorrel: Hearing Birds, table 1"


def test_a_paper_is_on_the_data_set_that_it_presents():
    found = paper(
        "FenTalk has calls. FenTalk is large. We split FenTalk by site.",
        table("Retrieval. The last model is pretrained on MSCOCO.", *RIVALS),
        title="FenTalk: A Dataset of Calls",
        abstract="Birds call.",
    )
    assert {each.benchmark.name for each in found.results} == {"FenTalk"}
    assert all(each.doubts for each in found.results)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("(b) SVHN", "SVHN"),
        ("Teasel backbone on SVHN", "SVHN"),
        ("MINST", "MNIST"),
        ("TVQA", "TVQA"),
        ("T-VQA", "TextVQA"),
    ],
)
def test_a_label_gives_its_benchmark_alone(label, name):
    rows = (f"Model | CIFAR-10 | {label}", r"Teasel \cite{a} | 31.2 | 20.4", "Sorrel | 35.8 | 24.9")
    assert benchmark("24.9", "We also test on MNIST.", table("Accuracy.", *rows)) == name


def test_a_condition_among_benchmarks_is_none():
    rows = ("Model | w/o Context | Wiki | PubMed", "Teasel | 31.2 | 20.4 | 22.1", "Sorrel | 35.8 | 24.9 | 27.3")
    assert benchmark("35.8", table("Accuracy on the MedMCQA test set.", *rows)) == "MedMCQA"


def test_an_unknown_name_among_benchmarks_is_one():
    rows = ("Model | PopQA (acc) | FEN (acc)", r"Teasel \cite{a} | 31.2 | 20.4", "Sorrel | 35.8 | 24.9")
    assert benchmark("24.9", table("Overall results.", *rows)) == "FEN"


def test_the_rows_under_corpus_are_no_subsets_of_a_guess():
    rows = ("Corpus | Top 1 | Top 5", "PTB | 0.269 | 0.470", "FEN | 0.474 | 0.652", "MF | 0.519 | 0.696")
    assert benchmark("0.474", table("Right words. “Marsh Frames” is written as “MF”.", *rows)) == "FEN"


@pytest.mark.parametrize("name", ["Spider", "MAPS", "20 Newsgroups"])
def test_the_text_names_data_that_starts_with_a_number_or_is_spelt_like_a_metric(name):
    text = rf"All experiments are run on the {name} dataset. Table~\ref{{t}} has the scores."
    assert benchmark("24.9", text, table("Main results.", *RIVALS)) == name


def test_an_everyday_word_that_spells_a_benchmark_is_none():
    rows = ("Model | Single | Mutual", "Teasel | 31.2 | 20.4", "Sorrel | 35.8 | 24.9")
    assert benchmark("20.4", table("Accuracy on CIFAR-100.", *rows)) == "CIFAR-100"


def test_initials_that_fit_two_benchmarks_are_not_taken_for_the_one_that_the_paper_lacks():
    rows = ("Model | HellaSwag | TQA | NQ", "Teasel | 31.2 | 20.4 | 11.5", "Sorrel | 35.8 | 24.9 | 12.5")
    assert benchmark("20.4", "We use HellaSwag, TruthfulQA and NQ.", table("Accuracy.", *rows)) != "TriviaQA"


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("Accuracy on ImageNet-21K of models trained from scratch.", "ImageNet-21K"),
        ("Models pre-trained on ImageNet-21K.", "ImageNet"),
    ],
)
def test_the_large_imagenet_gives_way_only_where_it_is_the_training_data(caption, name):
    assert benchmark("20.4", table(caption, "Model | Top-1", "Teasel | 20.4", "Sorrel | 24.9")) == name


@pytest.mark.parametrize(
    "front",
    [
        {"title": "Sorrel: Efficient Dataset Distillation"},
        {"title": "Sorrel: A Strong Baseline for the Marsh Benchmark"},
        {"abstract": "We propose Sorrel, a method for dataset pruning."},
    ],
)
def test_a_method_that_is_about_data_is_no_data_set(front):
    assert benchmark("20.4", "Sorrel is small. Sorrel is quick.", table("Results.", *RIVALS), **front) != "Sorrel"


@pytest.mark.parametrize(
    ("text", "caption", "name"),
    [
        ("We train all models on an internal marsh song dataset.", "Main results.", "internal marsh song"),
        ("We evaluated Sorrel on a call ranking task.", "Main results.", "call ranking task"),
        ("It flies.", "Scores of each agent. Performances on the perching task", "perching task"),
    ],
)
def test_a_description_names_the_data_where_nothing_else_does(text, caption, name):
    assert benchmark("24.9", text, table(caption, *RIVALS)) == name


def test_a_funder_is_no_benchmark():
    thanks = "This work was supported by the OSIER Advanced data science fund."
    assert "OSIER" not in benchmark("24.9", table("Main results.", *RIVALS), thanks)


@pytest.mark.parametrize("header", ["test-en WER | test-zh CER", "SEED test-en WER | SEED test-zh CER"])
def test_a_split_with_a_language_is_a_part_of_the_benchmark(header):
    scores = table(
        "Results on the Seed benchmark.", f"Model | {header}", "Teasel | 2.41 | 1.52", "Sorrel | 1.93 | 1.12"
    )
    (result,) = (each for each in paper(scores).results if str(each.value) == "1.93")
    assert (result.benchmark.name, result.split, dict(result.settings)) == ("Seed-TTS-eval", "test", {"subset": "en"})


def test_where_a_page_is_published_is_no_benchmark():
    page = "# Sorrel\n\nWe put our paper on arXiv.\n\n## Results\n\n"
    page += "| Model | WER |\n|--|--|\n| Teasel | 2.41 |\n| Sorrel | 1.93 |\n"
    assert "arXiv" not in names(extract(Document("README.md", page.encode()))[1], "1.93")[1]


def test_an_ablation_is_on_the_data_that_the_text_gives_all_ablations():
    text = "We test on SQuAD and on TriviaQA."
    main, ablation = (
        table("Results on TriviaQA.", *RIVALS),
        table("Ablation of depth.", "Depth | F1", "2 | 61.3", "4 | 62.9"),
    )
    assert benchmark("61.3", text, main, "Every ablation is run on SQuAD.", ablation) == "SQuAD"


def test_the_headings_beside_a_benchmark_are_no_parts_of_it():
    over = " | ".join(rf"\multicolumn{{2}}{{c}}{{{name}}}" for name in ("Twitter", "Books", "Kitchen"))
    rows = (f"Models | {over}", " | Accuracy | Macro-F1" * 3, "Teasel" + " | 71.2 | 70.4" * 3)
    scores = table("Main results.", *rows, "Sorrel | 75.8 | 74.9 | 65.8 | 64.9 | 55.8 | 54.9")
    found = [benchmark(value, "We do well on the Twitter dataset.", scores) for value in ("74.9", "64.9", "54.9")]
    assert found == ["Twitter", "Books", "Kitchen"]
