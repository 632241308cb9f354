import pytest

from kg.errors import DocumentError
from kg.extract import extract
from kg.extract.sites.joined_board import CellSplitter, MethodCell
from kg.read.document import Document
from kg.records import BenchmarkRecord, Extraction, MethodRecord


def read(headline: str, *rows: str) -> Extraction:
    lines = ["Detection on Reed", headline, "Evaluation results", "| Method | Links | |", "|---|---|---|", *rows]
    kind, found = extract(Document("any", "\n".join(lines).encode()))
    assert kind == "joined-board"
    return found


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Wren 22025.03", MethodCell("Wren 2", (), "2025-03")),
        ("Wren-7B#Params=7BShots=52025.03", MethodCell("Wren-7B", (("#Params", "7B"), ("Shots", "5")), "2025-03")),
        ("DeepWren CoderWarmup Steps=100", MethodCell("DeepWren Coder", (("Warmup Steps", "100"),))),
        (
            "WrenPerch=High, Song Length=very lo...",
            MethodCell("Wren", (("Perch", "High"), ("Song Length", "very lo..."))),
        ),
        ("WrenNetLoRA rank=8", MethodCell("WrenNet", (("LoRA rank", "8"),))),
        ("Wren-VLLLM=Lark", MethodCell("Wren-VL", (("LLM", "Lark"),))),
        ("WRENmode=auto", MethodCell("WREN", (("mode", "auto"),))),
        ("kNN (k=5)", MethodCell("kNN (k=5)")),
        ("WRENQZX=3", None),
    ],
)
def test_a_cell_is_split_only_with_evidence(cell: str, expected: MethodCell | None) -> None:
    assert CellSplitter([cell]).split(cell) == expected


def test_a_name_seen_elsewhere_explains_an_unclear_cell() -> None:
    assert CellSplitter(["WREN2025.01", "WRENQZX=3"]).split("WRENQZX=3") == MethodCell("WREN", (("QZX", "3"),))


@pytest.mark.parametrize("metric", ["mAP@0.5", "3D IoU", "Top-1 Acc (%)", "5-shot Accuracy"])
def test_the_line_above_gives_the_metric(metric: str) -> None:
    (result,) = read(f"61.5{metric}Wren-2", "| Wren-22025.03 | 61.5 | |").results
    assert (result.metric.name, result.benchmark, result.report) == (metric, BenchmarkRecord("Reed", "Detection"), None)


def test_the_metric_is_found_where_the_best_method_is_on_another_page() -> None:
    assert read("99.1AccuracyBigLark", "| Wren2025.03 | 61.5 | |").results[0].metric.name == "Accuracy"


def test_training_makes_a_variant() -> None:
    (result,) = read("2mAPWren", "| WrenTraining=+ RL (small)2025.03 | 2 | |").results
    assert result.method == MethodRecord("Wren + RL (small)", derived_from=("Wren",))
    assert result.settings == (("Training", "+ RL (small)"),)


def test_a_column_without_a_metric_and_an_unclear_cell_are_reported() -> None:
    found = read("7mAPWren", "| Wren2025.03 | 1 | 7 | |", "| LARKQZX=32025.03 | 2 | 6 | |", "| Owl2025.03 | 3 | - | |")
    assert [(r.method.name, str(r.value)) for r in found.results] == [("Wren", "7")]
    assert [(notice.locator, notice.refused) for notice in found.notices] == [
        ("line 7", True),
        ("line 4", True),
        ("line 8", False),
    ]


def test_a_page_without_its_metric_is_unusable() -> None:
    with pytest.raises(DocumentError, match="which metric a column holds"):
        read("", "| Wren2025.03 | 1 | |")


@pytest.mark.parametrize("training", ["Training-free", "✗", "✓", "Yes", "w/o training", "5-shot"])
def test_a_tick_or_no_training_makes_no_variant(training: str) -> None:
    found = read("8.1AccuracyWren", f"| WrenTraining={training}2025.03 | 8.1 | |")
    assert found.results[0].method == MethodRecord("Wren")


def test_a_shortened_setting_is_pointed_out() -> None:
    found = read("8.1AccuracyWren", "| WrenPrompt=Think and...2025.03 | 8.1 | |")
    assert [notice.message for notice in found.notices] == [
        "the page cuts 'Think and...' short; rows that share it may differ"
    ]
