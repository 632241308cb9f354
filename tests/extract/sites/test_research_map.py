from decimal import Decimal

import pytest

from kg.extract import extract
from kg.extract.sites.research_map.effects import names_one_method
from kg.extract.sites.research_map.name_lists import split_metrics, split_names
from kg.read.document import Document
from kg.records import BenchmarkRecord, Extraction, MethodRecord, Neighbour, PaperRecord, SetupLine

PAGE = """Research map / Audio / Birdsong
Reed: Listening in Marshes
AI-extracted summary.
Introduces Reed, a 300-clip, 2,410-question benchmark of marsh sounds.
Problem
Nobody listens.
Key results
- Wren-7B leads.
Measured effects reported in the paper
| What was changed | Where | Measured | Effect |
|---|---|---|---|
| add a denoiser (ablation) | Wren-7B · Reed test | accuracy: 61.0 -> 64.5* | Helped |
| add echo | Wren-7B · Reed test | accuracy: 61.0 -> 60.9 | No clear effect |
| use stereo instead of mono | Lark · Reed test | error: 9% -> 8% | Helped |
| add a denoiser | audio models · Reed | accuracy: 50 -> 52 | Helped |
| listen at night | Lark · Reed | accuracy: 40; 70 | Mixed |
| too short | Lark |
Limitations
- One marsh.
Experimental setup
Benchmarks: Reed
Baselines: Wren-7B Lark Owl 2 Pro
Builds on: Lark Moss
Closest papers by meaning
- Hedges (and Ditches) (Birds (Workshop) 2024 · similarity 0.81)
Writing a paper in this area? Buy a pen.
"""


def read(text: str = PAGE) -> Extraction:
    kind, found = extract(Document("any", text.encode()))
    assert kind == "research-map"
    return found


def test_the_profile_holds_what_the_page_says() -> None:
    (profile,) = read().profiles
    assert (profile.paper.title, profile.topics) == ("Reed: Listening in Marshes", ("Audio", "Birdsong"))
    assert (profile.problem, profile.approach) == ("Nobody listens.", None)
    assert profile.introduces == (BenchmarkRecord("Reed", size=2410),)
    assert profile.builds_on == (MethodRecord("Lark"), BenchmarkRecord("Moss"))
    assert [method.name for method in profile.baselines] == ["Wren-7B", "Lark", "Owl 2 Pro"]
    assert profile.setup_lines[1] == SetupLine("Baselines", "Wren-7B Lark Owl 2 Pro")
    assert profile.closest == (
        Neighbour(PaperRecord("Hedges (and Ditches)", venue="Birds (Workshop)", date="2024"), Decimal("0.81")),
    )


def test_only_a_page_that_says_so_is_written_by_a_model() -> None:
    assert read().written_by_model
    assert not read(PAGE.replace("AI-extracted summary.\n", "")).written_by_model


def test_a_before_and_after_of_one_method_are_results_and_a_before_is_shared() -> None:
    found = read()
    assert [(r.method.name, str(r.value), r.settings[0][1], r.locator, r.mark) for r in found.results] == [
        ("Wren-7B", "61.0", "none", "line 12", None),
        ("Wren-7B", "64.5", "add a denoiser", "line 12", "*"),
        ("Wren-7B", "60.9", "add echo", "line 13", None),
        ("Lark", "9", "before: use stereo instead of mono", "line 14", None),
        ("Lark", "8", "use stereo instead of mono", "line 14", None),
    ]
    assert found.findings[1].before_result is found.findings[2].before_result


def test_differing_befores_are_not_called_untouched() -> None:
    found = read(PAGE.replace("61.0 -> 60.9", "58.0 -> 60.9"))
    assert [r.settings[0][1] for r in found.results[:4:2]] == ["before: add a denoiser", "before: add echo"]


def test_every_finding_keeps_its_kind_verdict_and_numbers() -> None:
    found = read()
    assert [(f.kind, f.verdict, f.before, f.after_result is not None) for f in found.findings] == [
        ("key_result", None, None, False),
        ("effect", "helped", 61, True),
        ("effect", "no clear effect", 61, True),
        ("effect", "helped", 9, True),
        ("effect", "helped", 50, False),
        ("effect", "mixed", None, False),
        ("limitation", None, None, False),
    ]
    assert found.findings[5].text == "listen at night: mixed for Lark, measured on Reed (accuracy: 40; 70)."
    assert list(map(str, found.notices)) == ["line 17: the row has 2 cells where the header has 4"]


@pytest.mark.parametrize(
    ("summary", "introduced"),
    [
        ("Introduces Reed, a 3K-question benchmark.", (BenchmarkRecord("Reed"),)),
        ("Proposes Quiet Wing Tuning (QWT), a method that wins on a benchmark.", (MethodRecord("QWT"),)),
        ("Proposes a way to listen.", ()),
    ],
)
def test_the_summary_tells_what_is_introduced(summary: str, introduced: tuple[object, ...]) -> None:
    assert read("\n".join([*PAGE.split("\n")[:3], summary])).profiles[0].introduces == introduced


@pytest.mark.parametrize("subject", ["Wren and Lark", "LLMs", "Most Wren Models", "the smallest system"])
def test_a_class_of_methods_is_no_method(subject: str) -> None:
    assert not names_one_method(subject, (), ())


def test_names_with_spaces_stay_whole() -> None:
    names = ["Wren 3.5 Turbo", "Stanford Dogs", "Tiny ImageNet", "Moss v2", "beam search", "Chain of Song", "BM25"]
    assert split_names(" ".join(names), "") == names


def test_metrics_with_spaces_stay_whole() -> None:
    metrics = ["exact match", "F1", "chirp rate", "mean accuracy per quality level", "rank", "GPU memory", "pass@1"]
    assert split_metrics(" ".join(metrics)) == metrics


def read_effect(row: str) -> Extraction:
    lines = ["Research map / Audio", "Reed", "| What was changed | Where | Measured | Effect |", f"| {row} | Helped |"]
    return extract(Document("any", "\n".join(lines).encode()))[1]


@pytest.mark.parametrize(
    "row",
    [
        "use Wren instead of Lark | Wren · Reed | accuracy: 61 -> 64",
        "evaluate on Reed-Night instead of Reed | Wren · Reed-Night | accuracy: 61 -> 64",
        "add echo | Wren · average over 8 benchmarks | accuracy: 61 -> 64",
        "add echo | Best MLLM · Reed | accuracy: 61 -> 64",
        "add echo | Wren-2/Lark-3 · Reed | accuracy: 61 -> 64",
    ],
)
def test_numbers_of_two_methods_or_two_benchmarks_are_a_finding_only(row: str) -> None:
    found = read_effect(row)
    assert (found.results, found.findings[0].before, found.findings[0].after) == ((), Decimal(61), Decimal(64))


def test_several_metrics_in_one_cell_have_no_one_before() -> None:
    found = read_effect("add echo | Wren · Reed | EM: 30 -> 35; F1: 40 -> 45")
    assert (found.results, found.findings[0].before, found.findings[0].metric) == ((), None, None)
    assert "EM: 30 -> 35; F1: 40 -> 45" in found.findings[0].text


@pytest.mark.parametrize(("before", "unit"), [("61", "percent"), ("0.5", "percent"), ("0.61", None)])
def test_a_percent_sign_is_shared_unless_the_other_side_looks_like_a_fraction(before: str, unit: str | None) -> None:
    assert read_effect(f"add echo | Wren · Reed | accuracy: {before} -> 64%").results[0].metric.unit == unit
