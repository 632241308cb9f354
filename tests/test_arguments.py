"""`Graph` takes what a person would pass, and refuses all else with a `KgError`."""

import datetime
import inspect
import shutil
from pathlib import Path

import numpy
import pytest

import kg


@pytest.fixture
def copied(examples, tmp_path):
    shutil.copytree(examples.path, tmp_path / "copy")
    with kg.open(tmp_path / "copy") as graph:
        yield graph


def test_a_row_stands_for_its_id(examples):
    first, second, *_ = board = examples.leaderboard("ImageNet")
    expected = examples.compare(first.id, second.id)
    frame = board.to_pandas()
    assert expected[0].verdict == "comparable"
    assert examples.compare(first, second) == expected
    assert examples.compare(*board.to_dicts()[:2]) == expected
    assert examples.compare(frame.iloc[0], list(frame.itertuples())[1]) == expected
    assert examples.trace(first) == examples.trace(first.id)
    assert examples.trace(examples.results("VGG-16"))[0].result.method == "VGG-16"
    assert examples.query("compare", a=first, b=second)[0]["verdict"] == "comparable"


def test_a_row_stands_for_its_method_benchmark_or_paper(examples):
    (row,) = examples.results("Llama-2-Chat-7B", "TruthfulQA")
    assert examples.results(method=row) == examples.results(method="Llama-2-Chat-7B")
    assert examples.leaderboard(row, row) == examples.leaderboard("TruthfulQA", row.metric)
    (parent,) = examples.lineage(row)
    assert "Llama-2-Chat-7B" in [each.name for each in examples.lineage(parent)]
    paper = examples.papers()[0]
    assert examples.bibtex(paper) == examples.bibtex([paper.title]) == examples.bibtex(paper.id)


def test_rows_are_taken_by_what_changes_the_store(copied):
    (row,) = copied.results("VGG-16")
    made = copied.correct(row, value=28.1)
    assert copied.results("VGG-16")[0].value == 28.1
    copied.undo(made)
    copied.withdraw(row)
    assert row.id not in [each.id for each in copied.results()]
    copied.remove([each for each in copied.sources() if each.name.endswith(".md")], row)
    assert {each.name for each in copied.sources()}.isdisjoint({row.source, "truthfulqa-collection.md"})


def test_a_list_of_names_means_any_of_them(examples):
    both = examples.results(method=["vgg 16", "ResNet-50"])
    assert {row.id for row in both} == {row.id for name in ("VGG-16", "ResNet-50") for row in examples.results(name)}
    assert examples.results(method=(name for name in ("VGG-16", "ResNet-50"))) == both
    assert {row.benchmark for row in examples.leaderboard(["MMLU", "ImageNet"])} == {"MMLU", "ImageNet"}
    assert examples.export("two.csv", method=["VGG-16", "ResNet-50"])[0].results == len(both)
    with pytest.raises(kg.UnknownNameError, match="VGG-61"):
        examples.results(method=["VGG-16", "VGG-61"])
    with pytest.raises(kg.InvalidArgumentError, match="The list of methods is empty"):
        examples.results(method=[])


def test_a_split_in_one_name_narrows_that_benchmark_alone(graph, add):
    rows = [{"benchmark": name, "split": split} for name in ("MMLU", "SQuAD") for split in ("test", "dev")]
    add("runs.csv", *rows)
    found = graph.results(benchmark=["MMLU test", "SQuAD"])
    assert sorted(row.benchmark for row in found) == ["MMLU", "SQuAD", "SQuAD"]


def test_a_year_or_a_size_may_be_a_number(graph, add):
    add("runs.csv", {"method": "Wren-7B", "date": "2023-05"}, {"method": "Wren-70B", "date": "2024-02"})
    for limit in ({"until": 2023}, {"until": datetime.date(2023, 12, 31)}, {"max_size": 7e9}, {"max_size": 10**10}):
        assert [row.method for row in graph.baselines("Board", **limit)] == ["Wren-7B"], limit
    assert len(graph.baselines("Board", until=numpy.int64(2024), limit=numpy.int64(1))) == 1
    with pytest.raises(kg.InvalidArgumentError, match=r"such as 1\.5e9, not 1\.5"):
        graph.baselines("Board", max_size=1.5)


def test_the_error_names_the_argument_and_what_was_given(examples):
    with pytest.raises(kg.InvalidArgumentError, match=r"`result` must be .* of one result, not a Source row"):
        examples.trace(examples.sources()[0])


WRONG = (None, object(), 1.5, float("nan"), b"x", [], [[None]], {1: 2}, {"id": 3}, -1, True, kg.Pasted(3), Path("\0"))
METHODS = [name for name, _ in inspect.getmembers(kg.Graph, inspect.isfunction) if not name.startswith("_")]


@pytest.mark.parametrize("name", METHODS)
def test_a_wrong_argument_raises_nothing_but_a_kg_error(name, copied, monkeypatch):
    monkeypatch.setenv("KG_EMBEDDING_MODEL", "no-such-folder")
    result, method = copied.results("VGG-16")[0].id, getattr(copied, name)
    sound = {
        **dict.fromkeys(("result", "a", "b"), result),
        **dict.fromkeys(("method", "name"), "VGG-16"),
        **dict.fromkeys(("base", "into", "other"), "ResNet-50"),
        **dict.fromkeys(("paths", "draft", "sources"), "absent.md"),
        **dict.fromkeys(("paper", "papers"), copied.papers()[0].id),
        "benchmark": "ImageNet",
        "metric": "top-1 error",
        "text": "crops",
        "query": "ASK {}",
        "rows": [],
        "file": "out.csv",
        "kind": "no kind",
        "url": "no address",
        "parameters": 1,
    }
    parameters = inspect.signature(method).parameters.values()
    for wrong_one in parameters:
        for value in WRONG:
            given = {each: sound[each.name] for each in parameters if each.default is each.empty} | {wrong_one: value}
            by_place = [each for each in given if each.kind in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL)]
            by_name = {each.name: given[each] for each in given if each not in by_place}
            try:
                method(*map(given.get, by_place), **by_name)
            except kg.KgError:
                continue
            except Exception as error:
                pytest.fail(f"{name}({wrong_one.name}={value!r}) raised {error!r}")


@pytest.mark.parametrize("value", [3, b"store", ["store"], "a\0b"])
def test_so_does_open(value):
    with pytest.raises(kg.InvalidArgumentError, match="`store` must be a path"):
        kg.open(value)


def test_true_is_no_count(graph, add, tmp_path):
    add("a.csv", {})
    with pytest.raises(kg.InvalidArgumentError, match="whole number"):
        graph.results(limit=True)
    with pytest.raises(kg.InvalidArgumentError, match="whole number"):
        graph.ingest(tmp_path / "a.csv", jobs=True)
