"""A table's benchmarks and metrics get the names that the field has for them."""

from collections.abc import Callable

import pytest

from kg.extract import extract
from kg.names import benchmark_name, metric_name
from kg.read.document import Document
from kg.records import Direction, Extraction
from kg.resolve.naming import Naming
from kg.resolve.results import resolve

Read = Callable[..., Extraction]
Named = Callable[..., list[str]]


@pytest.fixture
def named(read: Read) -> Named:
    """What each of the headings measures, as "benchmark; metric" with the split and the settings after that."""

    def named(*headings: str, above: str = "## Results", below: str = "", **hints: str) -> list[str]:
        rows = [
            " | ".join([method, *(f"{start + at}.{at % 9 + 1}" for at in range(len(headings)))])
            for method, start in (("Wren-7B", 41), ("Finch-7B", 52), ("Tern-7B", 63))
        ]
        results = read(" | ".join(["Model", *headings]), *rows, above=above, below=below, **hints).results
        return [
            "; ".join(
                [
                    benchmark_name(each.benchmark.name).name.preferred or each.benchmark.name,
                    metric_name(each.metric.name).name.preferred or each.metric.name,
                    *filter(None, [each.split]),
                    *(f"{key}={value}" for key, value in each.settings),
                ]
            )
            for each in results[: len(headings)]
        ]

    return named


@pytest.mark.parametrize(
    ("benchmark", "headings", "expected"),
    [
        ("ImageNet", ["Top-1", "Acc.", "top-1 acc (%)"], "ImageNet; Top-1 accuracy"),
        ("CIFAR-100", ["Top-1", "Top-1 accuracy"], "CIFAR-100; accuracy"),
        ("COCO", ["AP", "mAP", "APb", "mAP@0.5:0.95", "AP box"], "COCO; box AP"),
        ("Market-1501", ["Rank-1", "R@1", "Top-1", "R1"], "Market-1501; Rank-1"),
        ("DiDeMo", ["R1", "R@1"], "DiDeMo; Recall@1"),
        ("Gigaword", ["R-1", "R1", "RG-1 (F)"], "Gigaword; ROUGE-1"),
        ("WN18RR", ["MR", "mean rank"], "WN18RR; mean rank"),
        ("GSM8K", ["EM", "pass@1", "Score"], "GSM8K; accuracy"),
        ("HumanEval", ["Acc", "Score"], "HumanEval; pass@1"),
        ("MMLU", ["Average", "Avg. accuracy"], "MMLU; accuracy"),
        ("MSR-VTT", ["Accuracy"], "MSRVTT-QA; accuracy"),
        ("PondSet", ["Top-1"], "PondSet; Top-1"),
    ],
)
def test_a_measure_has_one_name_on_its_benchmark(
    benchmark: str, headings: list[str], expected: str, named: Named
) -> None:
    above = f"Table 1: Results on the {benchmark} dataset."
    assert [named(heading, above=above) for heading in headings] == [[expected]] * len(headings)


@pytest.mark.parametrize(
    ("task", "metric"),
    [
        ("Object detection", "box AP"),
        ("Instance segmentation", "mask AP"),
        ("Keypoint results", "keypoint AP"),
        ("Detection and segmentation", "AP"),
    ],
)
def test_the_caption_chooses_among_a_name_s_meanings(task: str, metric: str, named: Named) -> None:
    assert named("AP", above=f"Table 1: {task} on COCO.") == [f"COCO; {metric}"]


def test_what_a_table_keeps_apart_stays_apart(named: Named) -> None:
    assert named("APb", "AP", above="Table 1: Results on COCO.") == ["COCO; box AP", "COCO; AP"]
    assert named("Acc", "EM", above="Table 1: Results on GSM8K.") == ["GSM8K; accuracy", "GSM8K; exact match"]


def test_no_direction_is_turned_round(named: Named, read: Read) -> None:
    above = "Table 1: Results on ImageNet."
    assert named("Top-1 ↓", above=above) == ["ImageNet; Top-1 error"]
    found = read("Model | Top-1", "Wren | **21.5**", "Finch | 24.5", "Tern | 26.1", above=above)
    assert {each.direction for each in resolve(found, Naming()).results} == {None}


def test_a_mean_is_the_bare_metric_only_where_it_is_the_headline(named: Named) -> None:
    assert named("Art", "Sketch", "Avg.", above="Table 1: Accuracy on PACS.")[2] == "PACS; accuracy"
    noisy = named("Blur", "Snow", "Avg.", above="Table 1: Accuracy on CIFAR-10.")[2]
    assert noisy not in ("CIFAR-10; accuracy", "PACS; accuracy")


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("S3DIS Area 5 mIoU", "S3DIS; mIoU; subset=Area 5"),
        ("WMT14 English-to-German BLEU", "WMT 2014; BLEU; language_pair=en-de"),
        ("ADE20K mIoU (MS)", "ADE20K; mIoU; table_label=MS"),
        ("COCO 2017 val AP50", "COCO; AP50; val2017"),
        ("CIFAR-10-Pond accuracy", "CIFAR-10-Pond; accuracy"),
    ],
)
def test_what_is_glued_to_a_name_goes_to_its_own_field(heading: str, expected: str, named: Named) -> None:
    assert named(heading, "MMLU", "GSM8K")[0] == expected


def test_short_headings_are_the_benchmarks_with_their_metrics_and_directions(named: Named, read: Read) -> None:
    headings = [
        "VQAv2",
        "GQA",
        "SQA<sup>I</sup>",
        "VQA<sup>T</sup>",
        "POPE",
        "MMB",
        "MMB<sup>CN</sup>",
        "SEED",
        "MM-Vet",
    ]
    assert named(*headings) == [
        "VQA 2.0; accuracy",
        "GQA; accuracy",
        "ScienceQA-IMG; accuracy",
        "TextVQA; accuracy",
        "POPE; F1",
        "MMBench; accuracy",
        "MMBench-CN; accuracy",
        "SEED-Bench; accuracy",
        "MM-Vet; score",
    ]
    found = read("Model | GQA | MME | MM-Vet", "Wren-7B | 61.5 | 1502.5 | 31.5", "Finch-7B | 62.5 | 1533.5 | 35.5")
    assert {each.direction for each in resolve(found, Naming()).results} == {Direction.HIGHER}


def test_an_everyday_short_name_needs_a_benchmark_of_its_task_beside_it(named: Named) -> None:
    assert named("SEED Acc", "DEAP Acc")[0] == "SEED; accuracy"


def test_the_document_says_what_a_short_name_stands_for(named: Named) -> None:
    above = "Table 1: mAP after adaptation."
    headings = ("Sim10k", "Foggy", "KITTI")
    assert (
        named(*headings, above=above, below="We adapt to the Foggy Cityscapes dataset.")[1] == "Foggy Cityscapes; mAP"
    )
    assert named(*headings, above=above, below="We use Foggy Cityscapes and Foggy Zurich.")[1] == "Foggy; mAP"


def test_a_bare_name_is_the_only_version_that_the_document_names(named: Named) -> None:
    assert named("SQuAD F1", "DROP F1", below="We use SQuAD 2.0 throughout.")[0] == "SQuAD 2.0; F1"
    both = named("SQuAD F1", "SQuAD 2.0 F1", below="We also use SQuAD 2.0.")
    assert both == ["SQuAD; F1", "SQuAD 2.0; F1"]


def test_a_registered_subset_is_a_benchmark_of_its_own(named: Named) -> None:
    found = named("Action", "Transition", "FrameQA", above="Table 1: Accuracy on TGIF-QA.")
    assert found == [f"TGIF-QA {part}; accuracy" for part in ("Action", "Transition", "FrameQA")]


def test_the_user_s_names_stay(named: Named) -> None:
    assert named("Acc", benchmark="ImageNet") == ["ImageNet; accuracy"]


def test_a_mean_over_samples_is_the_usual_metric_with_a_setting(named: Named) -> None:
    assert named("AIME24 (Avg@32)", "HumanEval (mean@4)", "AIME25 (pass@8)") == [
        "AIME 2024; accuracy; samples=32",
        "HumanEval; pass@1; samples=4",
        "AIME 2025; pass@8",
    ]


def test_apm_is_of_masks_beside_boxes_and_of_medium_objects_beside_sizes(named: Named) -> None:
    above = "Table 1: Results on COCO."
    assert named("APb", "APm", above=above)[1] == "COCO; mask AP"
    assert named("APb", "APs", "APm", "APl", above=above)[2] == "COCO; APm"


def test_models_that_were_trained_on_the_larger_imagenet_are_scored_on_the_usual_one(named: Named) -> None:
    assert named("acc@1", above="## ImageNet-22K trained models") == ["ImageNet; Top-1 accuracy"]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        (r" & \multicolumn{2}{c}{MMBench} \\ Model & EN & CN", "61.5 & 64.5", ["MMBench", "MMBench-CN"]),
        (r"Model & MMB$^{en/cn}$ & GQA", "61.5/58.5 & 64.5", ["MMBench", "MMBench-CN"]),
        (r"Model & MMB$_{en/cn}$ & GQA", "61.5/58.5 & 64.5", ["MMBench", "MMBench-CN"]),
    ],
)
def test_a_part_has_the_name_that_it_has_alone(header: str, cells: str, expected: list[str]) -> None:
    rows = rf"Wren & {cells} \\ Lark & {cells.replace('.5', '.7')}"
    table = rf"\begin{{tabular}}{{lcc}}{header} \\ \midrule {rows}\end{{tabular}}"
    found = extract(Document("a.tex", table.encode()))[1].results[:2]
    assert [benchmark_name(each.benchmark.name).name.preferred for each in found] == expected


def test_among_unknown_benchmarks_a_known_one_and_its_part_keep_their_metric(read: Read) -> None:
    header = "Model | PondArena | ReedBench | MarshX | FenSet | MMLU Anatomy | MedMCQA"
    found = read(header, "Wren-7B | 1.5 | 2.5 | 3.5 | 4.5 | 51.5 | 52.5", "Lark-7B | 2.5 | 3.5 | 4.5 | 5.5 | 6.5 | 7.5")
    assert [each.metric.name for each in found.results[3:6]] == ["score", "accuracy", "accuracy"]
