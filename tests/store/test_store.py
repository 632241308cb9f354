import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kg
from kg.store import loader


def dump(graph, extension="nq"):
    graph.export(f"dump.{extension}")
    return Path(f"dump.{extension}").read_bytes()


def test_order_repeats_and_place_of_ingest_change_nothing(graph, examples, example_folder, tmp_path):
    for path in sorted(shutil.copytree(example_folder, tmp_path / "copy").iterdir(), reverse=True):
        graph.ingest(path)
    assert {outcome.status for outcome in graph.ingest("copy")} == {"unchanged"}
    assert dump(graph) == dump(examples)


def test_removing_a_source_leaves_the_graph_of_the_others(graph, example_folder, tmp_path):
    paths = sorted(example_folder.iterdir())
    graph.ingest(paths)
    for gone in paths:
        graph.remove(gone)
        without = kg.open(tmp_path / gone.stem)
        without.ingest(path for path in paths if path != gone)
        assert dump(graph) == dump(without)
        graph.ingest(gone)
    graph.remove(example_folder)
    assert dump(graph) == b""
    assert [path for path in (graph.path / "originals").rglob("*") if path.is_file()] == []


def test_a_label_goes_with_the_source_that_gave_it(graph, add):
    add("a.csv", {"method": "gadget_net"})
    add("b.csv", {"method": "Gadget-Net"})
    graph.remove("b.csv")
    assert graph.results()[0].method == "gadget_net"


def test_the_default_graph_is_a_set(graph, add):
    for number in range(3):
        add(f"{number}.csv", {"value": 10 + number})
    total = graph.query("SELECT (COUNT(*) AS ?n) (SUM(?v) AS ?sum) { ?r kg:value ?v ; kg:method ?m . ?m a kg:Method }")
    assert total == [{"n": 3, "sum": 33}]


def test_the_same_location_again_replaces_its_content(graph, add):
    add("a.csv", {"method": "Old"})
    assert add("a.csv", {"method": "New"}).status == "replaced"
    assert [result.method for result in graph.results()] == ["New"]
    assert len(graph.sources()) == 1


def test_two_files_may_swap_their_content(graph, add, write_rows):
    add("a.csv", {"method": "One"})
    add("b.csv", {"method": "Two"})
    graph.ingest(write_rows("a.csv", {"method": "Two"}), write_rows("b.csv", {"method": "One"}))
    assert [(result.source, result.method) for result in graph.results()] == [("a.csv", "Two"), ("b.csv", "One")]


def test_a_copy_counts_once_and_outlives_the_original(graph, add):
    add("a.csv", {})
    assert "count once" in add("b.csv", {}).notes[0]
    assert len(graph.results()) == 1
    assert Path(graph.remove("a.csv")[0].still_at[0]).name == "b.csv"
    assert [result.source for result in graph.results()] == ["b.csv"]


def test_a_source_is_removed_by_id_or_by_the_path_of_a_deleted_file(graph, add, tmp_path):
    first = add("a.csv", {"value": 1})
    add("b.csv", {"value": 2})
    (tmp_path / "b.csv").unlink()
    graph.remove(first.source_id.rpartition("/")[2][:8], tmp_path / "b.csv")
    assert graph.sources() == []


def test_an_unclear_removal_removes_nothing(graph, add):
    add("one/runs.csv", {"value": 1})
    add("two/runs.csv", {"value": 2})
    with pytest.raises(kg.AmbiguousNameError):
        graph.remove("runs.csv")
    with pytest.raises(kg.UnknownNameError, match=r"runs\.csv"):
        graph.remove("one/runs.csv", "rnus.csv")
    assert len(graph.sources()) == 2


def test_a_reader_keeps_its_generation_and_then_sees_the_new_one(graph, add):
    add("a.csv", {"value": 1})
    reader = kg.open(graph.path)
    held = reader._engine()
    add("b.csv", {"value": 2})
    add("c.csv", {"value": 3})
    assert len(held.select("results")) == 1
    assert len(reader.results()) == 3
    del held
    reader.close()
    add("d.csv", {"value": 4})
    assert len(list((graph.path / "generations").iterdir())) == 1


def test_a_write_that_fails_leaves_the_old_state(graph, add, monkeypatch):
    add("a.csv", {})
    before = dump(graph)

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(loader, "choose_labels", full)
        with pytest.raises(kg.StoreError, match="No space left"):
            add("a.csv", {"value": 2})
    assert dump(graph) == before
    assert graph.rebuild()[0].results == 1


def test_writers_take_turns(graph, write_rows):
    commands = [[sys.executable, "-m", "kg", "ingest", write_rows(f"{n}.csv", {"value": n})] for n in range(3)]
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert [result.value for result in graph.results()] == [0, 1, 2]


def test_a_damaged_graph_is_rebuilt_from_the_originals(graph, add, tmp_path):
    add("a.csv", {})
    before = dump(graph)
    graph.close()
    (tmp_path / "a.csv").unlink()
    next((graph.path / "generations").glob("*/CURRENT")).write_text("nonsense")
    with pytest.raises(kg.StoreError, match="kg rebuild"):
        graph.results()
    graph.rebuild()
    assert dump(graph) == before


def test_a_moved_store_answers(graph, add, tmp_path):
    add("a.csv", {})
    shutil.move(graph.path, tmp_path / "elsewhere")
    assert len(kg.open("elsewhere").results()) == 1


def test_a_store_of_a_newer_format_is_refused_untouched(graph, add):
    add("a.csv", {})
    marker = graph.path / "kg-store.json"
    assert json.loads(marker.read_text()) == {"format": 1}
    marker.write_text('{"format": 3}')
    before = {path: path.stat().st_mtime_ns for path in graph.path.rglob("*")}
    for call in (graph.results, graph.rebuild, lambda: add("b.csv", {"value": 1}), lambda: graph.remove("a.csv")):
        with pytest.raises(kg.StoreError, match="format 3"):
            call()
    assert {path: path.stat().st_mtime_ns for path in graph.path.rglob("*")} == before


def test_a_folder_with_other_peoples_originals_is_not_made_a_store(write_rows, tmp_path):
    (tmp_path / "originals").mkdir()
    with pytest.raises(kg.StoreError, match="another folder"):
        kg.open(tmp_path).ingest(write_rows("a.csv", {}))
