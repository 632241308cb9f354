"""What a whole paper adds to its tables: its own method, its data sets and its metrics."""

import pytest

from kg.extract import extract
from kg.read.document import Document
from kg.records import RunBy


def table(caption, *rows, label="t"):
    body = " \\\\\n".join(row.replace("|", "&") for row in rows)
    tabular = rf"\begin{{tabular}}{{lcccc}}{body}\end{{tabular}}"
    return rf"\begin{{table}}\caption{{{caption}}}\label{{{label}}}{tabular}\end{{table}}"


def paper(*parts, title="Sorrel: Hearing Birds", abstract="We propose Sorrel, a small model that hears birds."):
    body = "\n\n".join(parts)
    source = rf"""\documentclass{{article}}\title{{{title}}}\begin{{document}}\maketitle
        \begin{{abstract}}{abstract}\end{{abstract}}\section{{Experiments}} {body} \end{{document}}"""
    return extract(Document("main.tex", source.encode()))[1]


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
        ("59.4", "Sorrel", "CIFAR-100", "error"),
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
    assert [doubt.partition(" '")[0] for doubt in found.tables[1].doubts] == ["The benchmark"]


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
