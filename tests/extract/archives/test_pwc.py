import gzip
import json
import zlib
from decimal import Decimal
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.extract.archives.pwc_evaluations import without_shots
from kg.extract.registry import extract
from kg.read.document import Document
from kg.records import Extraction, MethodRecord, PaperRecord, ReportRecord

ROW = {
    "model_name": "Heron &amp; Co (5-shot)",
    "metrics": {"Test Accuracy": "81.5 ± 0.2", "Number of params": "27M"},
    "paper_title": "Wading Networks",
    "paper_url": "https://arxiv.org/abs/2101.00001v2",
    "paper_date": "2021-01-04",
    "code_links": [{"title": "heron", "url": "https://example.org/heron"}],
    "uses_additional_data": True,
}
PAPER = {
    "paper_url": "https://example.org/paper/wading",
    "arxiv_id": "2101.00001",
    "title": "Wading\n  Networks",
    "abstract": "They wade.",
    "url_abs": "https://arxiv.org/abs/2101.00001v2",
    "proceeding": "Birds 2021",
    "authors": ["A. Egret", ""],
    "tasks": ["Fishing"],
    "date": "2021-01-04",
}
METHOD = {
    "name": "Wade",
    "full_name": "Wading Layer",
    "description": "It wades.",
    "introduced_year": 2000,
    "source_title": "Wading Networks",
    "source_url": "2101.00001",
    "collections": [{"collection": "Layers"}],
}
LINK = {"paper_title": "Wading Networks", "paper_arxiv_id": "2101.00001", "repo_url": "https://example.org/port"}


def task(*rows: object, name: str = "Fishing") -> dict[str, Any]:
    return {"datasets": [{"dataset": "Ponds", "sota": {"rows": list(rows)}}], "subtasks": [], "task": name}


def read(data: object) -> Extraction:
    return extract(Document("dump", data if isinstance(data, bytes) else json.dumps(data).encode()))[1]


def test_a_row_keeps_its_task_paper_code_date_and_settings() -> None:
    (result,) = read(gzip.compress(json.dumps([task(ROW)]).encode())).results
    assert result.method == MethodRecord("Heron & Co", code_urls=("https://example.org/heron",))
    assert (result.benchmark.name, result.benchmark.task, result.split) == ("Ponds", "Fishing", "Test")
    assert (result.metric.name, result.value, result.stderr) == ("Accuracy", Decimal("81.5"), Decimal("0.2"))
    assert dict(result.settings) == {"task": "Fishing", "shots": "5-shot", "parameters": "27M", "extra_data": "true"}
    paper = PaperRecord("Wading Networks", "2101.00001")
    assert (result.report, result.date) == (ReportRecord(paper=paper, from_collection=True), "2021-01-04")
    assert result.locator == "[0].datasets[0].sota.rows[0].metrics.Test Accuracy"


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (82.5, "82.5"),
        ("77.1%", "77.1"),
        ("**55.6**", "55.6"),
        ("39.9+", "39.9"),
        ("\ufeff93.3", "93.3"),
        ("7 (rerun)", "7"),
    ],
)
def test_a_decorated_number_is_read(cell: object, value: str) -> None:
    (result,) = read([task({"model_name": "Heron", "metrics": {"F1": cell}})]).results
    assert (result.value, result.report) == (Decimal(value), None)


def test_gaps_are_counted_and_faults_are_refused() -> None:
    cells = {"A": "--", "B": float("nan"), "C": "1.5/2.5", "D": "3"}
    found = read([task({"model_name": "Heron", "metrics": cells}, {"model_name": "", "metrics": {"A": "1"}}, 7)])
    assert [result.value for result in found.results] == [3]
    assert [(notice.message, notice.refused) for notice in found.notices] == [
        ("the entry has no fields", True),
        ("'1.5/2.5' is not one number", True),
        ("values that are missing and give no result: 2, the first here", False),
        ("rows that name no model and give no result: 1", False),
    ]


def test_a_subdataset_is_a_subset_unless_it_names_itself() -> None:
    parts = [{"subdataset": name, "sota": {"rows": [ROW]}} for name in ("Restricted", "Ponds-6")]
    found = read(
        [{"task": "All", "subtasks": [{"task": "F", "datasets": [{"dataset": "Ponds", "subdatasets": parts}]}]}]
    )
    assert [(each.benchmark.name, dict(each.settings).get("subset")) for each in found.results] == [
        ("Ponds", "Restricted"),
        ("Ponds-6", None),
    ]


def test_a_task_under_two_parents_is_read_once() -> None:
    found = read([task(ROW), task(name="Other") | {"subtasks": [task(ROW)]}])
    assert (len(found.results), len(found.notices)) == (1, 1)


@pytest.mark.parametrize(
    ("name", "shots"), [("M (few-shot, k=32)", "32"), ("M zero-shot CoT", "zero-shot"), ("M (0-shot, 5-shot)", None)]
)
def test_shots_are_taken_from_a_name_that_gives_one_count(name: str, shots: str | None) -> None:
    assert dict(without_shots(name)[1]).get("shots") == shots


def test_a_cut_off_table_gives_its_whole_rows_only() -> None:
    tables = {"task": "Fishing"} | task(ROW, {"model_name": "Cut", "metrics": {"EM": 1, "F1": 12345}})
    content = json.dumps([tables]).encode()
    found = read(content[: content.index(b"345")])
    assert [result.method.name for result in found.results] == ["Heron & Co"]
    assert [(str(notice), notice.refused) for notice in found.notices] == [
        ("[0]: the JSON is cut off; only what stands before that is read", True)
    ]


def test_a_cut_off_gzip_gives_every_paper_before_the_cut() -> None:
    packer = zlib.compressobj(wbits=31)
    found = read(packer.compress(json.dumps([PAPER] * 500).encode()[:-20]) + packer.flush(zlib.Z_SYNC_FLUSH))
    assert len(found.profiles) == 499
    assert [(notice.locator, notice.refused) for notice in found.notices] == [("[499]", True)]


def test_broken_json_gives_the_entries_before_the_fault() -> None:
    found = read(json.dumps([PAPER, PAPER]).encode()[:-1] + b", oops]")
    assert (len(found.profiles), found.notices[0].locator) == (2, "[2]")


def test_deep_nesting_names_its_limit() -> None:
    found = read(json.dumps([PAPER]).encode()[:-1] + b"," + b"[" * 500)
    assert "the limit of 100" in found.notices[0].message


def test_a_paper_keeps_its_ids_and_tasks() -> None:
    (profile,) = read([PAPER]).profiles
    assert profile.tasks == ("Fishing",)
    assert profile.paper == PaperRecord(
        "Wading Networks",
        "2101.00001",
        url="https://example.org/paper/wading",
        venue="Birds 2021",
        date="2021-01-04",
        authors=("A. Egret",),
        abstract="They wade.",
    )


def test_a_method_keeps_its_collection_and_paper() -> None:
    origin = PaperRecord("Wading Networks", "2101.00001")
    assert read([METHOD]).methods == (MethodRecord("Wade", "Layers", origin=origin, description="It wades."),)


def test_the_links_of_one_paper_are_gathered_with_the_official_one_first() -> None:
    (profile,) = read([LINK, LINK | {"repo_url": "https://example.org/own", "is_official": True}]).profiles
    assert profile.paper.code_urls == ("https://example.org/own", "https://example.org/port")


@given(st.sampled_from([task(ROW), PAPER, METHOD, LINK]), st.data())
def test_a_wrong_type_in_one_entry_spares_the_other(entry: dict[str, Any], data: st.DataObject) -> None:
    damaged = node = json.loads(json.dumps(entry))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, True, -1, 1e308, "", "x", [], [None], {}, {"a": []}]))
    sound, found = read([entry]), read([entry, damaged])
    assert found.results[:1] == sound.results
    assert found.methods[:1] == sound.methods
    assert [each.paper.title for each in found.profiles[:1]] == [each.paper.title for each in sound.profiles]


def test_a_task_without_a_list_around_it_is_read() -> None:
    assert read(task(ROW)) == read([task(ROW)])
