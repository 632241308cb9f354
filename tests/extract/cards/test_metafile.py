from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import DocumentError
from kg.extract.cards import metafile
from kg.extract.fields import metric_and_split
from kg.extract.registry import extract
from kg.read.document import Document
from kg.records import Extraction, MethodRecord, PaperRecord

METAFILE = """\
Collections:
  - Name: Heron
    Metadata: {Training Data: Ponds, Batch Size: 16}
    Paper: {Title: Wading Networks, URL: "https://arxiv.org/abs/2101.00001"}
    Code: {URL: "https://example.org/heron"}
Models:
  - Name: heron-s_384px
    In Collection: Heron
    Config: configs/heron/s.py
    Weights: https://example.org/s.pth
    Metadata: {Parameters: 1200}
    Results:
      Task: Segmentation
      Dataset: Ponds
      Metrics: {mIoU: 44.10, mIoU(ms+flip): 45.2, Total Iters: 1000}
  - Name: egret-l
    In Collection: Egret
    Results:
      - Dataset: Lakes
        Metrics:
          PSNR/SSIM (Y): {PSNR: 30.1, SSIM: 0.9}
          FID: high
          IS: null
  - Name: heron-pretrained
    In Collection: Heron
    Results: null
"""


def read(text: str) -> Extraction:
    return extract(Document("index", text.encode()))[1]


def test_a_model_inherits_from_its_collection() -> None:
    plain, tested = read(METAFILE).results[:2]
    assert plain.method == MethodRecord(
        "heron-s_384px",
        "Heron",
        origin=PaperRecord("Wading Networks", "2101.00001"),
        code_urls=("https://example.org/heron",),
        weights_url="https://example.org/s.pth",
        config="configs/heron/s.py",
    )
    assert (plain.written.value, plain.locator) == ("44.10", "Models[0].Results.Metrics.mIoU")
    settings = {"resolution": "384", "training_data": "Ponds", "parameters": "1200", "task": "Segmentation"}
    assert (dict(plain.settings), dict(tested.settings)) == (settings, settings | {"multi_scale": "true"})


def test_a_collection_in_another_file_gives_only_its_name() -> None:
    assert read(METAFILE).methods[2] == MethodRecord("egret-l", "Egret")


def test_a_label_of_two_metrics_gives_both() -> None:
    assert [(each.metric.name, each.value) for each in read(METAFILE).results[2:]] == [
        ("PSNR (Y)", Decimal("30.1")),
        ("SSIM (Y)", Decimal("0.9")),
    ]


def test_whatever_gives_no_result_is_told() -> None:
    assert [(notice.locator, notice.refused) for notice in read(METAFILE).notices] == [
        ("Models[1].Results[0].Metrics.FID", True),
        ("Models[0].Results.Metrics.Total Iters", False),
        ("Models[1]", False),
        ("Models[1].Results[0].Metrics.IS", False),
        ("Models[2]", False),
    ]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Accuracy (testA)", ("Accuracy", "testA")),
        ("TEST-EM", ("EM", "TEST")),
        ("% Test Accuracy", ("Accuracy (%)", "Test")),
        ("Train time", ("Train time", None)),
    ],
)
def test_a_split_leaves_the_name_of_a_metric(name: str, parts: tuple[str, str | None]) -> None:
    assert metric_and_split(name) == parts


@pytest.mark.parametrize("text", ["Import:\n  - configs/a/metafile.yml\n", "# Zoo\n\nModels:\n- small\n- large\n"])
def test_other_lists_are_no_metafiles(text: str) -> None:
    assert not metafile.recognises(Document("index", text.encode()))


def test_a_cut_off_file_gets_its_cause() -> None:
    with pytest.raises(DocumentError, match="line 15: the YAML is broken"):
        read(METAFILE[: METAFILE.index("45.2")])


@given(
    st.sampled_from([2, 3, 4, 7, 8, 9, 10, 12, 13, 14, 23, 24, 25]),
    st.sampled_from(["", "x", "[[]]", "{a: {}}", "[a]"]),
)
def test_a_wrong_type_spares_the_other_models(line: int, value: str) -> None:
    lines = METAFILE.split("\n")
    lines[line] = f"{lines[line].partition(':')[0]}: {value}"
    assert [each.method.name for each in read("\n".join(lines)).results[-2:]] == ["egret-l"] * 2
