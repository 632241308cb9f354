"""An ingest in steps: it goes on where it stopped, and one bad document costs only itself."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import kg
import kg.extract
from kg.cli import progress
from kg.ingest import steps, storing
from kg.store.loader import Loader
from tests.store.writes import OWN_FILES, state
from tests.waiting import PATIENCE

TABLE = r"""\begin{table}\caption{Results on BoolQ}
\begin{tabular}{lc}Method & Accuracy \\ %s & 41.0 \\ \end{tabular}\end{table}"""
CRASHING = """
import os, signal, kg.extract
read = kg.extract.extract
kg.extract.extract = lambda each: os.kill(os.getpid(), signal.SIGKILL) if each.name == "2.csv" else read(each)
"""


@pytest.fixture
def folder(write_rows, tmp_path):
    for n in range(4):
        write_rows(f"in/{n}.csv", {"method": f"Net{n}"})
    return tmp_path / "in"


@pytest.fixture
def a_step_each(monkeypatch):
    monkeypatch.setattr(steps, "LONGEST_STEP_SECONDS", 0)
    monkeypatch.setattr(steps, "SHORTEST_STEP_SECONDS", 0)


@pytest.fixture
def reader(monkeypatch):
    """Notes the names that are read, and first calls what `on` holds for a name, once."""
    read = kg.extract.extract

    def extract(document):
        extract.names.append(document.name)
        extract.on.pop(document.name, lambda: None)()
        return read(document)

    extract.names, extract.on = [], {}
    monkeypatch.setattr(kg.extract, "extract", extract)
    return extract


def ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)


def interrupt(graph, reader, folder, at):
    reader.on[at] = ctrl_c
    with pytest.raises(KeyboardInterrupt):
        graph.ingest(folder)
    reader.names.clear()


def test_the_same_command_goes_on_and_ends_as_if_in_one_change(graph, folder, reader, request, tmp_path):
    expected = kg.open(tmp_path / "whole").ingest(folder)
    request.getfixturevalue("a_step_each")
    interrupt(graph, reader, folder, "2.csv")
    assert [each.name for each in graph.sources()] == ["0.csv", "1.csv"]
    rows = graph.ingest(folder)
    assert (rows, reader.names) == (expected, ["2.csv", "3.csv"])
    assert rows.notes == ("An interrupted ingest had done 2 documents, and this one went on.",)
    assert state(graph.path) == state(tmp_path / "whole")
    assert {path.name for path in graph.path.iterdir()} == OWN_FILES


@pytest.mark.usefixtures("a_step_each")
def test_what_has_changed_since_is_read_again(graph, folder, reader, write_rows):
    for name in "ab":
        body = rf"\documentclass{{article}}\begin{{document}}{TABLE % name} \input{{{name}-part}}\end{{document}}"
        (folder / f"{name}.tex").write_text(body)
    (folder / "b-part.tex").write_text(TABLE % "Part")
    interrupt(graph, reader, folder, "3.csv")
    (folder / "a-part.tex").write_text(TABLE % "Late")
    write_rows("in/0.csv", {"value": "60"})
    graph.remove("1.csv")
    rows = graph.ingest(folder)
    assert set(reader.names) == {"a.tex", "0.csv", "1.csv", "3.csv"}
    assert [row.status for row in rows] == ["replaced", "added", "replaced", *["added"] * 3, "skipped", "skipped"]


def test_ctrl_c_keeps_what_a_long_ingest_has_read_and_nothing_of_a_short_one(graph, folder, reader, monkeypatch):
    interrupt(graph, reader, folder, "3.csv")
    with pytest.raises(kg.StoreNotFoundError):
        graph.sources()
    monkeypatch.setattr(steps, "SHORTEST_STEP_SECONDS", 0)
    monkeypatch.setattr(steps, "_STEP_PER_COMMIT", 1e9)
    interrupt(graph, reader, folder, "3.csv")
    assert [each.name for each in graph.sources()] == ["0.csv", "1.csv", "2.csv"]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.usefixtures("a_step_each")
def test_the_last_step_compacts_the_graph_even_if_it_stores_nothing(graph, folder, monkeypatch):
    finish, asked = Loader.finish, []
    monkeypatch.setattr(Loader, "finish", lambda *own, compact: asked.append(compact) or finish(*own, compact=compact))
    (folder / "3.csv").write_text("")
    graph.ingest(folder)
    assert asked == [False, False, False, True]


@pytest.mark.usefixtures("a_step_each")
def test_an_error_says_that_earlier_steps_are_stored(graph, folder, reader):
    def fail():
        raise kg.StoreError("The disk is full. The store is as it was.")

    reader.on["2.csv"] = fail
    with pytest.raises(kg.StoreError, match="Earlier steps have dealt with 2 of 4 documents, though"):
        graph.ingest(folder)


def test_a_reader_that_hangs_costs_only_its_document(graph, folder, reader, monkeypatch):
    graph.preview(folder)  # The readers' imports are not to count.
    monkeypatch.setenv("KG_READ_TIMEOUT", "1")
    reader.on["1.csv"] = lambda: time.sleep(PATIENCE)
    rows = graph.ingest(folder)
    assert [row.status for row in rows] == ["added", "failed", "added", "added"]
    assert rows[1].problems == ("reading it took over 1 seconds; KG_READ_TIMEOUT raises that limit",)


def test_a_fault_after_reading_costs_only_its_document(graph, folder, monkeypatch):
    entries = storing.SourceDescription.entries

    def faulty(description):
        for entry in entries(description):
            yield entry if "Net2" not in entry.summary else 1 / 0

    monkeypatch.setattr(storing.SourceDescription, "entries", faulty)
    rows = graph.ingest(folder)
    assert rows[2].problems == ("kg failed on it, which is a fault in kg (ZeroDivisionError: division by zero)",)
    assert [each.method for each in graph.results()] == ["Net0", "Net1", "Net3"]


def test_a_document_that_ended_the_process_is_tried_in_another(graph, folder, tmp_path, monkeypatch, write_rows):
    for n in range(4, 10):
        write_rows(f"in/{n}.csv", {"method": f"Net{n}"})
    Path("sitecustomize.py").write_text(CRASHING)
    monkeypatch.syspath_prepend(tmp_path)
    environment = {**os.environ, "PYTHONPATH": f"{tmp_path}{os.pathsep}{Path(kg.__file__).parents[1]}"}
    assert subprocess.run([sys.executable, "-m", "kg", "ingest", folder], env=environment).returncode == -signal.SIGKILL
    rows = graph.ingest(folder)
    assert [row.status for row in rows] == ["added"] * 2 + ["failed"] + ["added"] * 7
    assert rows[2].problems[0].startswith("it ends the process that reads it")
    assert {path.name for path in graph.path.iterdir()} == OWN_FILES


def test_a_long_ingest_writes_its_progress_to_a_log(cli, folder, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    assert cli("ingest", folder).err.splitlines()[-2:] == ["Reading 3.csv: 3 of 4", "Writing the graph: 4 of 4"]
