"""What a whole paper adds to its tables: its own method, its data sets and its metrics."""

import pytest

from kg.extract import extract
from kg.extract.tables.agreement import kinship
from kg.extract.tables.interpreter import Interpreter
from kg.extract.weights import fitted
from kg.read import formats
from kg.read.document import Document
from kg.records import RunBy


def table(caption, *rows, label="t"):
    body = " \\\\\n".join(row.replace("|", "&") for row in rows)
    tabular = rf"\begin{{tabular}}{{lcccc}}{body}\end{{tabular}}"
    return rf"\begin{{table}}\caption{{{caption}}}\label{{{label}}}{tabular}\end{{table}}"


def source(*parts, title="Sorrel: Hearing Birds", abstract="We propose Sorrel, a small model that hears birds."):
    body = "\n\n".join(parts)
    text = rf"""\documentclass{{article}}\title{{{title}}}\begin{{document}}\maketitle
        \begin{{abstract}}{abstract}\end{{abstract}}\section{{Experiments}} {body} \end{{document}}"""
    return Document("main.tex", text.encode())


def paper(*parts, **front):
    return extract(source(*parts, **front))[1]


def names(found, value):
    (result,) = (each for each in found.results if str(each.value) == value)
    return result.method.name, result.benchmark.name, result.metric.name


RIVALS = ("Model | Recall@5 | MRR", r"Teasel \cite{a} | 31.2 | 20.4", "Sorrel | 35.8 | 24.9")
CASES = {
    "data sets that only the header names": (
        [
            "We use two logs of sightings, Marsh and Woods.",
            table(
                "Sorrel against earlier work.",
                r" | \multicolumn{2}{c}{Marsh} | \multicolumn{2}{c}{Woods}",
                "Model | HR@5 | MRR | HR@5 | MRR",
                r"Teasel \cite{a} | 0.312 | 0.204 | 0.287 | 0.176",
                "Sorrel | 0.358 | 0.249 | 0.301 | 0.193",
            ),
        ],
        ("0.301", "Sorrel", "Woods", "HR@5"),
    ),
    "a data set in the caption's brackets": (
        [table("Dawn chorus retrieval (DawnSet) results.", *RIVALS)],
        ("20.4", "Teasel", "DawnSet", "MRR"),
    ),
    "a data set that only the text names": (
        [
            r"All experiments are run on the DuskCalls dataset. Table~\ref{t} has the scores.",
            table("Main results.", *RIVALS),
        ],
        ("24.9", "Sorrel", "DuskCalls", "MRR"),
    ),
    "a metric that only the set-up names": (
        [
            "We report the word error rate.",
            table("Main results.", "Model | TIMIT | WSJ", "Teasel | 9.1 | 7.2", "Sorrel | 8.3 | 6.4"),
        ],
        ("6.4", "Sorrel", "WSJ", "word error rate"),
    ),
    "an ablation that repeats a number of the main table": (
        [
            table("Results on the DuskCalls dataset.", *RIVALS),
            table(
                "Results on the DawnSet dataset.",
                "Model | Recall@5 | MRR",
                "Teasel | 71.2 | 60.4",
                "Sorrel | 75.8 | 64.9",
                label="u",
            ),
            r"\section{Analysis}",
            table(
                "Ablation of the window.", "Window | Recall@5 | MRR", "4 | 34.1 | 23.3", "8 | 35.8 | 24.9", label="v"
            ),
        ],
        ("23.3", "Sorrel", "DuskCalls", "MRR"),
    ),
    "a cut-off below its metric": (
        [
            table(
                "Results on Flickr30K.",
                r"Model | \multicolumn{2}{c}{Recall@K}",
                " | 1 | 5",
                "Teasel | 31.2 | 61.3",
                "Sorrel | 35.8 | 66.4",
            )
        ],
        ("66.4", "Sorrel", "Flickr30K", "Recall@5"),
    ),
    "scores under splits, beside sizes": (
        [
            table(
                "Results on enwik8. We report bpc.",
                r"Model | \#layers | \#Params | dev / test",
                "Teasel | 12 | 44M | - / 1.21",
                "Sorrel | 12 | 38M | 1.15 / 1.13",
            )
        ],
        ("1.13", "Sorrel", "enwik8", "bits per character"),
    ),
    "initials that the caption explains": (
        [
            table(
                "Captions on Flickr30K. M: METEOR, C: CIDEr.",
                "Model | M | C",
                "Teasel | 21.2 | 61.3",
                "Sorrel | 25.8 | 66.4",
            )
        ],
        ("66.4", "Sorrel", "Flickr30K", "CIDEr"),
    ),
    "a data set that is cut short": (
        [
            "We use Cora and Citeseer.",
            table("Accuracy.", "Model | Cora | Cite.", "Teasel | 81.2 | 70.3", "Sorrel | 83.8 | 72.4"),
        ],
        ("72.4", "Sorrel", "Citeseer", "Accuracy"),
    ),
    "a benchmark's own metric": (
        [
            "We care for accuracy.",
            table("Ablations.", "Model | RTE | CoLA", "Teasel | 61.2 | 50.3", "Sorrel | 63.8 | 52.4"),
        ],
        ("52.4", "Sorrel", "CoLA", "MCC"),
    ),
    "a metric for each data set in the caption": (
        [
            table(
                "WER on FenTalk and BLEU on MireMT.",
                "Model | FenTalk | MireMT",
                "Teasel | 9.2 | 30.3",
                "Sorrel | 8.8 | 32.4",
            )
        ],
        ("32.4", "Sorrel", "MireMT", "BLEU"),
    ),
    "the caption's errors beside another table's accuracies": (
        [
            table("Accuracy.", "Model | CIFAR-10 | CIFAR-100", "Teasel | 91.2 | 60.3", "Sorrel | 93.8 | 62.4"),
            table(
                "Test errors under noise.",
                "Model | CIFAR-10 | CIFAR-100",
                "Teasel | 31.2 | 61.3",
                "Sorrel | 23.8 | 59.4",
                label="u",
            ),
        ],
        ("59.4", "Sorrel", "CIFAR-100", "error rate"),
    ),
    "methods beside their backbones": (
        [
            table(
                "Results on PIQA.",
                "Backbone | Method | Accuracy",
                "LLaMA-7B | Prefix | 71.2",
                "LLaMA-7B | Norra | 73.4",
                "LLaMA-13B | Norra | 75.6",
            )
        ],
        ("73.4", "Norra", "PIQA", "Accuracy"),
    ),
    "a blank in the prose": (
        ["It fills in the blank (___).", table("Results on SQuAD.", *RIVALS)],
        ("24.9", "Sorrel", "SQuAD", "MRR"),
    ),
    "a power in a metric": (
        [table("Results on KITTI.", r"Model | $\delta<1.25$ | $\delta<1.25^2$", "Sorrel | 0.912 | 0.984")],
        ("0.984", "Sorrel", "KITTI", "δ<1.25²"),
    ),
    "the target of a transfer": (
        [
            "We adapt from GTA5, as GTA5 is large.",
            table("Results on GTA5 → Cityscapes.", "Model | mIoU", "Teasel | 41.2", "Sorrel | 45.8"),
        ],
        ("45.8", "Sorrel", "Cityscapes", "mIoU"),
    ),
    "data sets that stand before their metric in the caption": (
        [
            table(
                "Cora and Citeseer use F1, and Pubmed uses AUC.",
                "Model | Cora | Citeseer | Pubmed",
                "Teasel | 79.2 | 71.5 | 80.3",
                "Sorrel | 81.8 | 73.4 | 82.4",
            )
        ],
        ("81.8", "Sorrel", "Cora", "F1"),
    ),
    "a metric of several words in the plural": (
        [table("Mean absolute errors on QM9.", "Model | small | large", "Teasel | 3.2 | 4.3", "Sorrel | 2.8 | 3.4")],
        ("3.4", "Sorrel", "QM9", "Mean absolute error"),
    ),
    "a data set whose name holds another's": (
        [
            "We use the Rotating MNIST dataset. Rotating MNIST is small, and each digit in Rotating MNIST is turned.",
            table("Results on the Rotating MNIST dataset.", *RIVALS),
        ],
        ("24.9", "Sorrel", "Rotating MNIST", "MRR"),
    ),
    "hardware in the caption": (
        ["All experiments are on the DuskCalls dataset.", table("Results on TPUs.", *RIVALS)],
        ("24.9", "Sorrel", "DuskCalls", "MRR"),
    ),
    "a data set that only the section on data names": (
        [
            r"\subsection{Dataset} We use the dusk archive of marsh birds (DAMB). The calls in DAMB are short.",
            r"\subsection{Results} Table~\ref{t} has the scores for DAMB.",
            table("Main results.", *RIVALS),
        ],
        ("24.9", "Sorrel", "DAMB", "MRR"),
    ),
    "a data set in lower case": (
        ["We use OGB.", table("Results for ogbn-arxiv.", *RIVALS)],
        ("24.9", "Sorrel", "ogbn-arxiv", "MRR"),
    ),
    "models over the columns": (
        [
            "All experiments are on the DuskCalls dataset.",
            table(
                "Accuracy.", "Method | GLM | Qwen | Kimi", "Teasel | 61.2 | 50.3 | 41.0", "Sorrel | 63.8 | 52.4 | 44.9"
            ),
        ],
        ("52.4", "Sorrel", "DuskCalls", "Accuracy"),
    ),
    "an initial before a cut-off": (
        [
            "We report pass@1 and pass@10.",
            table("Results on MBPP.", "Model | P@1 | P@10", "Teasel | 31.2 | 50.3", "Sorrel | 33.8 | 52.4"),
        ],
        ("52.4", "Sorrel", "MBPP", "pass@10"),
    ),
    "initials of a data set that the text names": (
        [
            "We use Stanford Cars and Stanford Dogs.",
            table("Accuracy.", "Dataset | Teasel | Sorrel", "SC | 81.2 | 83.8", "SD | 70.3 | 72.4"),
        ],
        ("72.4", "Sorrel", "Stanford Dogs", "Accuracy"),
    ),
    "a new data set in the caption, in a paper that also uses a known one": (
        ["We use SQuAD and DuskQA.", table("Results on the test split of DuskQA.", *RIVALS)],
        ("24.9", "Sorrel", "DuskQA", "MRR"),
    ),
    "a data set in the possessive": (
        [table("Results on DuskQA's test set.", *RIVALS)],
        ("24.9", "Sorrel", "DuskQA", "MRR"),
    ),
    "a data set whose name is a possessive": (
        [table("Results on the Parkinson's dataset.", *RIVALS)],
        ("24.9", "Sorrel", "Parkinson's", "MRR"),
    ),
    "a fuller metric in the caption than in the text": (
        [
            "We report F1. Our F1 is higher, and F1 rises with size.",
            table(
                "Results on DuskCalls. We give micro-F1.",
                "Model | dev | test",
                "Teasel | 61.2 | 60.3",
                "Sorrel | 63.8 | 62.4",
            ),
        ],
        ("62.4", "Sorrel", "DuskCalls", "micro-F1"),
    ),
    "precision beside a word on pass@1": (
        [
            "We report precision for retrieval, and pass@1 for code.",
            table("Results on MS MARCO.", "Model | P@1 | P@10", "Teasel | 31.2 | 20.3", "Sorrel | 33.8 | 22.4"),
        ],
        ("22.4", "Sorrel", "MS MARCO", "P@10"),
    ),
    "a metric that is also a model": (
        [table("Results on COCO.", "Model | CLIP | FID", "Teasel | 0.31 | 12.2", "Sorrel | 0.33 | 9.4")],
        ("0.33", "Sorrel", "COCO", "CLIP"),
    ),
    "a row of words under spanning benchmarks": (
        [
            table(
                "Main results.",
                r"Method | \multicolumn{2}{c}{CIFAR-10} | \multicolumn{2}{c}{CIFAR-100}",
                " | F1 | AUC | F1 | AUC",
                "Teasel | 91.2 | 99.3 | 70.1 | 90.4",
                r"Finch | \multicolumn{2}{c}{fails} | \multicolumn{2}{c}{stalls}",
                "Sorrel | 93.8 | 99.5 | 72.6 | 92.7",
            )
        ],
        ("72.6", "Sorrel", "CIFAR-100", "F1"),
    ),
    "cut-offs in a third row of the header": (
        [
            table(
                "Link prediction.",
                r" | \multicolumn{4}{c}{WN18}",
                r" | \multicolumn{2}{c}{MRR} | \multicolumn{2}{c}{Hits@}",
                "Model | Filter | Raw | 1 | 10",
                "Teasel | 0.81 | 0.52 | 0.72 | 0.93",
                "Sorrel | 0.94 | 0.58 | 0.91 | 0.95",
            )
        ],
        ("0.95", "Sorrel", "WN18", "Hits@10"),
    ),
    "a kind of metrics over the metrics": (
        [
            table(
                "Results on DIV2K.",
                r"Model | \multicolumn{2}{c}{Visual Quality}",
                " | PSNR | SSIM",
                "Teasel | 31.2 | 0.81",
                "Sorrel | 33.8 | 0.86",
            )
        ],
        ("0.86", "Sorrel", "DIV2K", "SSIM"),
    ),
    "a task before a known metric": (
        [
            table(
                "Node classification accuracy.",
                "Model | Cora | Citeseer",
                "Teasel | 81.2 | 70.3",
                "Sorrel | 83.8 | 72.4",
            )
        ],
        ("72.4", "Sorrel", "Citeseer", "accuracy"),
    ),
    "metrics that are spelt like data sets": (
        [
            table(
                "Results on the FenTools dataset.",
                "Model | ToolAcc | ArgAcc",
                "Teasel | 81.2 | 70.3",
                "Sorrel | 83.8 | 72.4",
            )
        ],
        ("72.4", "Sorrel", "FenTools", "ArgAcc"),
    ),
    "a spread in a heading, under a caption that names no data": (
        [
            table(
                "Results (AUC) on public datasets.",
                r"Model | Cora (mean $\pm$ std) | Pubmed (mean $\pm$ std)",
                r"Teasel | 0.743 $\pm$ 0.001 | 0.768 $\pm$ 0.002",
                r"Sorrel | 0.779 $\pm$ 0.002 | 0.845 $\pm$ 0.004",
            )
        ],
        ("0.845", "Sorrel", "Pubmed", "AUC"),
    ),
    "a data set in two sizes": (
        [table("Results on the FEN small dataset.", *RIVALS)],
        ("24.9", "Sorrel", "FEN small", "MRR"),
    ),
    "ours": (
        [table("Results on SQuAD.", "System | EM", "Teasel | 61.2", "Ours | 65.8")],
        ("65.8", "Sorrel", "SQuAD", "EM"),
    ),
    "the method in the caption, and kinds in the header": (
        [
            table(
                "MRR of Sorrel for each kind of call.",
                "Dataset | short | long | mixed",
                "WN18RR | 41.2 | 12.3 | 66.1",
                "FB15k | 52.2 | 19.3 | 74.1",
            )
        ],
        ("19.3", "Sorrel", "FB15k", "MRR"),
    ),
    "the paper's own name is no benchmark": (
        [
            table(
                "The effect of depth on Sorrel.", "Model | depth | FID", "Sorrel-S | 4 | 31.2", "Sorrel-S | 8 | 34.9"
            ),
            table(
                "Sorrel and earlier models on the DuskCalls test set.",
                "Model | FID",
                "Teasel | 44.1",
                "Sorrel-L | 25.6",
                label="u",
            ),
        ],
        ("34.9", "Sorrel-S", "DuskCalls", "FID"),
    ),
    "training data over groups of rows": (
        [
            table(
                "Cityscapes validation results.",
                "Model | mIoU",
                r"\multicolumn{2}{c}{ImageNet-1K pre-trained}",
                "Teasel | 43.1",
                r"\multicolumn{2}{c}{ImageNet-22K pre-trained}",
                "Sorrel | 51.8",
            )
        ],
        ("51.8", "Sorrel", "Cityscapes", "mIoU"),
    ),
    "cells that the caption parts": (
        [
            table(
                "PSNR / training time (mm:ss) / size (MB) on the Hedge dataset.",
                "Method | small | large",
                "Sorrel-A | 26.41/08:12/0.61 | 27.62/13:05/1.52",
                "Sorrel-B | 29.17/10:31/7.2 | 30.55/17:26/48.3",
            )
        ],
        ("30.55", "Sorrel-B", "Hedge", "PSNR"),
    ),
}


@pytest.mark.parametrize(("parts", "expected"), CASES.values(), ids=CASES)
def test_each_number_gets_its_names(parts, expected):
    value, method, *measure = expected
    own, *found = names(paper(*parts), value)
    assert (own.partition(" (")[0], found) == (method, measure)


def test_the_own_method_is_introduced_and_run_by_the_authors():
    found = paper(
        table("Results on SQuAD.", "System | F1", r"Teasel \cite{a} | 61.2", "Ours | 65.8", "w/o gate | 64.1")
    )
    assert [work.name for profile in found.profiles for work in profile.introduces] == ["Sorrel"]
    assert [(each.method.name, each.run_by, bool(each.method.origin)) for each in found.results] == [
        ("Teasel", None, False),
        ("Sorrel", RunBy.AUTHORS, True),
        ("Sorrel w/o gate", RunBy.AUTHORS, False),
    ]


def test_ours_is_not_the_rival_that_the_title_names():
    rows = "System | F1", "Teasel | 61.2", "Ours | 65.8"
    found = paper(
        table("Results on SQuAD.", *rows), title="Teasel: A Critique", abstract="We present Sorrel, a reader."
    )
    assert [each.method.name for each in found.results] == ["Teasel", "Sorrel"]


def test_classes_are_subsets_and_have_what_the_mean_is_the_mean_of():
    rows = (
        "Method | road | sky | car | bus | mIoU",
        "Teasel | 91.1 | 82.2 | 73.3 | 64.4 | 77.8",
        "Sorrel | 92.1 | 83.2 | 74.3 | 65.4 | 78.8",
    )
    found = paper(table("Per-class results on Cityscapes.", *rows))
    assert [(each.metric.name, each.settings) for each in found.results[3:5]] == [
        ("IoU", (("subset", "bus"),)),
        ("mIoU", ()),
    ]


def test_letters_that_spell_a_unit_of_something_else_are_a_label():
    rows = "Method | mIoU | mIoU", " | (SS) | (MS)", "Sorrel | 46.5 | 47.5"
    second = paper(table("Results on ADE20K.", *rows)).results[1]
    assert (second.metric.unit, [value for _, value in second.settings]) == (None, ["MS"])


def test_a_scale_factor_is_a_setting():
    (result,) = paper(table("Results on ShapeNet.", r"Method | CD ($\times 10^3$)", "Sorrel | 6.51")).results
    assert (result.metric.name, result.settings) == ("CD", (("scale_factor", "×10^3"),))


def test_a_clear_table_has_no_doubts_and_a_guess_has_one():
    clear = table("Results on SQuAD.", "Model | F1", r"Teasel \cite{a} | 61.2", "Sorrel | 65.8")
    vague = table("More results.", "Model | F1", r"Teasel \cite{a} | 11.2", "Sorrel | 15.8", label="u")
    found = paper("We use the CoQA dataset and the QuAC dataset.", clear, vague)
    assert found.tables[0].doubts == ()
    assert [(doubt.part, doubt.is_unnamed) for doubt in found.tables[1].doubts] == [("benchmark", False)]


def test_bold_type_against_a_likely_direction_leaves_it_unknown(graph, tmp_path):
    (tmp_path / "a.md").write_text(
        "## Results on MNIST\n\n| Attack | Cost |\n|-|-|\n| Teasel | 1.5 |\n| Sorrel | **32.5** |\n"
    )
    graph.ingest(tmp_path / "a.md")
    assert [each.direction for each in graph.results()] == [None, None]


def test_initials_label_a_metric_until_a_source_spells_it_out(graph, tmp_path):
    (tmp_path / "a.md").write_text("## Results on SQuAD\n\n| Model | EM |\n|-|-|\n| Teasel | 61.5 |\n")
    (tmp_path / "b.csv").write_text("method,benchmark,metric,value\nSorrel,SQuAD,exact_match,62.5\n")
    graph.ingest(tmp_path / "a.md")
    assert [each.metric for each in graph.results(metric="exact match")] == ["EM"]
    graph.ingest(tmp_path / "b.csv")
    assert [each.metric for each in graph.results(metric="EM")] == ["exact match"] * 2


def test_a_sweep_in_the_header_gives_no_results():
    rows = (
        r" | \multicolumn{3}{c}{CIFAR-10} | \multicolumn{3}{c}{CIFAR-100}",
        "Noise p | 0.0 | 0.2 | 0.4 | 0.0 | 0.2 | 0.4",
        "Teasel | 92.81 | 76.83 | 70.77 | 70.52 | 50.86 | 43.01",
    )
    found = paper(table("Accuracy.", *rows))
    assert sorted(str(each.value) for each in found.results) == ["43.01", "50.86", "70.52", "70.77", "76.83", "92.81"]
    assert len({(each.benchmark.name, each.settings) for each in found.results}) == 6


def test_a_second_header_may_rename_only_the_middle_row():
    first, second = (
        rf" | \multicolumn{{2}}{{c}}{{{a}}} | \multicolumn{{2}}{{c}}{{{b}}}"
        for a, b in (("CUB", "EuroSAT"), ("Omniglot", "Fungi"))
    )
    rows = ("Method | 1-shot | 5-shot | 1-shot | 5-shot", first, "Sorrel | 41.2 | 56.3 | 61.0 | 75.5", second)
    found = paper(table("Accuracy.", *rows, "Sorrel | 81.2 | 96.3 | 31.0 | 45.5"))
    assert names(found, "96.3") == ("Sorrel", "Omniglot", "Accuracy")
    assert [each.settings for each in found.results if str(each.value) == "96.3"] == [(("shots", "5"),)]


def test_a_row_of_the_own_name_beside_ours_does_not_hide_the_name():
    rows = ("Model | MRR", r"Teasel \cite{a} | 20.4", "Sorrel | 23.1", "Ours | 24.9")
    found = paper("Sorrel hears well. We propose Sorrel for dusk.", table("Results of Sorrel on SQuAD.", *rows))
    assert [method.name for each in found.profiles for method in each.introduces] == ["Sorrel"]


def test_an_attack_may_want_a_high_cost():
    def is_doubted(abstract):
        rows = ("Method | Mean cost", "Teasel | 10.7", "Sorrel | 28.8")
        return paper(table("Results on MMLU.", *rows), abstract=abstract).results[0].metric.is_against_usage

    assert is_doubted("We propose Sorrel, an attack on agents.")
    assert not is_doubted("We propose Sorrel, an agent.")


@pytest.mark.parametrize(
    "rows",
    [
        ("Model | EM | F1 | EM | F1", "Teasel | 78 | 80 | 85 | 88", "Sorrel | 79.1 | 86.2 | 81.3 | 89.0"),
        (r"Model | \multicolumn{4}{c}{F1}", "BERT | 78 | 80 | 85 | 88", "Sorrel | 79.1 | 86.2 | 81.3 | 89.0"),
    ],
)
def test_round_scores_in_the_first_row_are_no_sweep(rows):
    assert len(paper(table("Results on SQuAD.", *rows)).results) == 8


@pytest.mark.parametrize(("head", "method"), [("Position", "Ours"), ("DuskNet", "DuskNet")])
def test_only_a_coined_word_before_the_titles_colon_is_the_method(head, method):
    rows = table("Results on SQuAD.", "Model | F1", "Teasel | 61.2", "Ours | 65.8")
    found = paper(rows, title=f"{head}: Reading Needs Better Models", abstract="We study reading.")
    assert names(found, "65.8")[0].split()[0] == method


@pytest.mark.parametrize(
    ("caption", "in_prose", "metric"),
    [
        ("Results on CIFAR-10 (test error).", "accuracy", "error rate"),
        ("Loss on CIFAR-10.", "accuracy", "Loss"),
        ("TER on WMT14.", "BLEU", "TER"),
        ("Different loss terms on CIFAR-10.", "accuracy", "accuracy"),
    ],
)
def test_the_prose_turns_round_only_a_metric_that_the_caption_has_in_passing(caption, in_prose, metric):
    prose = r"We report X as our metric. In all experiments we report X. Table \ref{t} shows the X of each model."
    rows = table(caption, "Model | dev | test", "Teasel | 21.2 | 20.3", "Sorrel | 18.8 | 17.4")
    assert names(paper(prose.replace("X", in_prose), rows), "17.4")[2] == metric


def test_plain_headings_are_no_rivals_of_the_method_that_the_caption_names():
    rows = ("Dataset | short | mid-length | long", "SQuAD | 41.2 | 22.9 | 61.3", "TriviaQA | 50.8 | 29.4 | 70.6")
    method, *measure = names(paper(table("F1 of Sorrel for each kind of question.", *rows)), "70.6")
    assert (method.split()[0], measure) == ("Sorrel", ["TriviaQA", "F1"])


def chance_of_dusk_calls(*parts):
    document = source("We use the DuskCalls dataset and the DawnSongs dataset.", *parts)
    interpreter = Interpreter(formats.read(document), document, fitted())
    interpreter.extraction()
    choice = interpreter.outcomes[0].blocks[0].benchmark
    return choice.chance if choice.name == "DuskCalls" else 1 - choice.chance


def test_the_name_of_a_tables_anchor_speaks_for_a_data_set():
    named, other = (table("Main results.", *RIVALS, label=label) for label in ("tab:duskcalls", "tab:dawnsongs"))
    assert chance_of_dusk_calls(named) > chance_of_dusk_calls(other) + 0.1


def test_a_number_of_the_table_speaks_for_the_data_set_beside_it_in_the_text():
    said = "Sorrel reaches {} on DuskCalls. It reaches {} on DawnSongs."
    named, other = (said.format(*values) for values in (("35.8", "41.7"), ("41.7", "35.8")))
    rows = table("Main results.", *RIVALS)
    assert chance_of_dusk_calls(named, rows) > chance_of_dusk_calls(other, rows) + 0.1


def test_the_field_tells_which_benchmark_a_metric_suits():
    assert kinship("COCO", ["box AP"])["kin is usual"] > 0.5
    assert kinship("CIFAR-10", ["box AP"])["kin is usual"] == 0


@pytest.mark.parametrize(("caption", "name"), [("", "NYUv2"), ("Table 1: Results on SUN RGB-D.", "SUN RGB-D")])
def test_a_heading_that_is_a_benchmark_outweighs_the_text_but_not_the_caption(read, caption, name):
    above = f"# Wren\n\nWe evaluate on SUN RGB-D. SUN RGB-D is hard.\n\n## Results\n\n### NYUv2\n\n{caption}"
    assert read("Model | RMSE", "Wren | 0.31", "Lark | 0.35", above=above).results[0].benchmark.name == name


def test_a_rate_over_two_columns_is_not_two_headings():
    rows = (r"Model | \multicolumn{2}{c}{Images/sec}", "Teasel | 0.45 | (1×)", "Sorrel | 7.56 | (16.8×)")
    assert names(paper(table("Speed on MNIST.", *rows)), "7.56")[2] == "Images/sec"
