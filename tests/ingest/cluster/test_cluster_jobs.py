"""`--jobs`, which starts a LocalCluster and must leave nothing of it behind."""

import fcntl
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import kg
from tests.waiting import PATIENCE, wait_until

ROW = "method,benchmark,metric,value\nM{0},Board,accuracy,{0}.5\n".format


@pytest.fixture
def scratch(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield Path(folder)


@pytest.mark.external
def test_a_script_with_no_guard_gets_the_serial_graph_and_no_noise(documents, graph, quads, scratch):
    Path("script.py").write_text(
        "import os, sys, kg\n"
        "environment = dict(os.environ)\n"
        f"print(list(kg.open('jobs').ingest({str(documents)!r}, jobs=2)))\n"
        "assert 'dask' not in sys.modules and os.environ == environment\n"
    )
    ran = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=PATIENCE)
    assert (ran.stderr, ran.stdout) == ("", f"{list(graph.ingest(documents))}\n")
    with kg.open("jobs") as parallel:
        assert quads(parallel) == quads(graph)
    assert list(scratch.iterdir()) == []


@pytest.mark.external
def test_a_document_that_kills_every_worker_fails_alone(cli, write, tmp_path):
    folder = write({**{f"{n:02}.csv": ROW(n) for n in range(40)}, "02.txt": f"TRAP kill {tmp_path / 'deaths'}"})
    ran = cli("ingest", folder, "--jobs", 2, "--format", "json")
    assert [row["status"] for row in ran.rows] == ["added"] * 3 + ["failed"] + ["added"] * 37
    assert ran.rows[3]["problems"][0].startswith("each worker that was given it died")
    assert ran.code == 1


@pytest.mark.external
def test_a_document_that_stalls_a_worker_fails_alone_after_one_wait(cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("KG_READ_TIMEOUT", "3")
    folder = write({**{f"{n}.csv": ROW(n) for n in range(3)}, "1.txt": f"TRAP stall {tmp_path / 'stalls'}"})
    rows = cli("ingest", folder, "--jobs", 2, "--format", "json").rows
    assert [row["status"] for row in rows] == ["added", "added", "failed", "added"]
    assert rows[2]["problems"] == ["reading it took over 3 seconds; KG_READ_TIMEOUT raises that limit"]
    assert len((tmp_path / "stalls").read_text().split()) == 1


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.external
@pytest.mark.parametrize(("ending", "code"), [("ctrl-c", 130), ("kill", -signal.SIGKILL), ("kill the child", 2)])
def test_nothing_outlives_the_command(ending, code, graph, quads, scratch, tmp_path):
    stalled = tmp_path / "stalled"
    graph.ingest(kg.Pasted(f"TRAP stall {stalled}"))
    before, lock = quads(graph), graph.path / "kg-writer.lock"
    command = [sys.executable, "-m", "kg", "rebuild", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as client:
        try:
            wait_until(lambda: stalled.exists() and stalled.read_text())
            child, *_ = family = psutil.Process(client.pid).children(recursive=True)
            assert int(stalled.read_text()) in [each.pid for each in family]
            sockets = [socket for each in family for socket in each.net_connections()]
            assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
            assert str(lock) not in [file.path for each in family for file in each.open_files()]
            assert list(scratch.iterdir())
            if ending == "ctrl-c":
                os.killpg(client.pid, signal.SIGINT)
            else:
                (client if ending == "kill" else child).kill()
            said = client.communicate(timeout=PATIENCE)[1]
        finally:
            client.kill()
    assert client.returncode == code
    assert said.startswith("The process that runs Dask has ended") if code == 2 else not said.strip()
    if ending == "kill":
        wait_until(lambda: not any(map(is_running, family)))
    assert list(scratch.iterdir()) == []
    wait_until(lambda: not any(map(is_running, family)))
    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert quads(graph) == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--jobs", "0"), "--jobs must be a whole number from 1 up, not 0."),
        (("--scheduler", " "), "--scheduler must be an address"),
        (("--jobs", "2", "--scheduler", "tcp://127.0.0.1:1"), "not both"),
        (("--jobs", "2", "--preview"), "a preview is read in one process"),
        (("--jobs", "2"), "install results-kg with its extra `cluster`"),
    ],
)
def test_what_cannot_be_done_is_refused_at_once(flags, message, cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = cli("ingest", write({"a.csv": ROW(1)}), *flags)
    assert ran.code == 2
    assert message in " ".join(ran.err.replace("│", " ").split())
    assert not Path(".kg").exists()


def test_one_job_needs_no_dask(graph, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert graph.ingest(kg.Pasted(ROW(1)), jobs=1)[0].results == 1
