"""`--scheduler`, on a real cluster whose workers cannot open the documents."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import kg
from kg.ingest.cluster import ClusterError, RemoteWorkers, batching, runner_for
from kg.ingest.cluster.dask_process import DaskProcess
from kg.ingest.documents import pending_input
from kg.ingest.inputs import find_inputs
from kg.records import Hints
from tests.waiting import PATIENCE

ROW = "method,benchmark,metric,value\nM{0},Board,accuracy,{0}.5\n".format


@pytest.fixture(scope="module")
def address(start_cluster):
    with start_cluster(2) as cluster:
        yield cluster.address


@pytest.mark.external
def test_a_worker_is_killed_midway_and_all_is_as_in_one_process(address, documents, write, graph, quads, tmp_path):
    deaths = tmp_path / "deaths"
    write({"mteb/trap.txt": f"TRAP kill-once {deaths}"})
    with kg.open(tmp_path / "other") as other:
        other.ingest(kg.Pasted(ROW(7)))
        other.export(documents / "dump.ttl")
    given = (documents, documents / "absent.csv", kg.Pasted(ROW(8), "pasted.csv"))
    with kg.open(tmp_path / "serial") as serial:
        for each in (serial, graph):
            each.ingest(documents / "pdf/60.pdf", split="dev")
        expected = serial.ingest(*given)
        assert not deaths.exists()
        assert list(graph.ingest(*given, scheduler=address)) == list(expected)
        assert len(set(deaths.read_text().split())) == 2
        assert quads(graph) == quads(serial)

        rows = {row.location.removeprefix(f"{documents}/"): row for row in expected}
        assert [rows[name].results for name in ("paper/main.tex", "pdf/65.pdf", "dump.ttl")] == [80, 2, 1]
        assert rows["paper/parts/deep.tex"].notes == ("read as part of main.tex",)
        assert rows["thesis/z.tex"].notes == ("read as part of a.tex",)
        assert rows["bad/own.txt"].problems == ("line 3: a trap's own error",)
        assert rows["pdf/60.pdf"].notes[-1] == 'read with the options of its last ingest: {"split": "dev"}'
        assert len(graph.results(method="acme/embed")) == 8

        lost = (documents / "paper/parts/deep.tex").read_bytes()
        shutil.rmtree(documents)
        for copy in (*serial.path.glob("originals/*/*"), *graph.path.glob("originals/*/*")):
            if copy.read_bytes() == lost:
                copy.unlink()
        expected = serial.rebuild()
        assert [Path(row.location).name for row in expected if not row.landed] == ["main.tex"]
        assert list(graph.rebuild(scheduler=address)) == list(expected)
        assert len(deaths.read_text().split()) == 3
        assert quads(graph) == quads(serial)


@pytest.mark.external
def test_the_work_is_batched_and_bounded(address, write, paper, embeddings, monkeypatch):
    batches, send = [], DaskProcess.send
    monkeypatch.setattr(
        DaskProcess, "send", lambda dask, batch: (batches.append(len(batch.requests)), send(dask, batch))
    )

    with runner_for(RemoteWorkers(address, PATIENCE)) as runner:

        def furthest_ahead(*paths):
            """Read them, and say how many were held at once."""
            inputs, taken, held = find_inputs(map(str, paths)), [], []
            batches.clear()
            unread = (taken.append(each) or pending_input(each, Hints()) for each in inputs)
            for done, extract in enumerate(runner(unread, len(inputs))):
                assert extract().shown == inputs[done].shown
                held.append(len(taken) - done)
            return max(held)

        furthest_ahead(paper)
        assert batches == [1, 1, 1]  # Alone, with its parts, and with their part.

        assert furthest_ahead(write({f"small/{n}.csv": ROW(n) for n in range(1000)}) / "small") <= 512
        assert sum(batches) == 1000
        assert len(batches) <= 20

        monkeypatch.setattr(batching, "BYTES_PER_WORKER", 1)
        assert furthest_ahead(*embeddings.glob("*/Task*")) == 1
        assert sum(batches) == 8 + 1  # Only the first has to ask for its model_meta.json.


def test_a_scheduler_that_says_nothing_is_given_up(cli, write, monkeypatch):
    monkeypatch.setenv("KG_CLUSTER_TIMEOUT", "0.2")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        ran = cli("ingest", write({"a.csv": ROW(1)}), "--scheduler", address)
    assert ran.code == 2
    assert " ".join(ran.err.split()) == f"No Dask scheduler answers at {address} within 0.2 s. The store is as it was."
    assert not Path(".kg").exists()


@contextmanager
def worker_with(folder, address):
    """One whose `kg` is the one in that folder."""
    code = (
        "import asyncio, distributed\nasync def run():\n"
        f" worker = await distributed.Worker({address!r}, host='127.0.0.1', local_directory={str(folder)!r})\n"
        " print(flush=True); await worker.finished()\nasyncio.run(run())"
    )
    path = os.pathsep.join([str(folder), os.environ["PYTHONPATH"]])
    command = [sys.executable, "-P", "-c", code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "PYTHONPATH": path}) as process:
        try:
            process.stdout.readline()
            yield
        finally:
            process.kill()


@pytest.mark.external
def test_a_cluster_that_is_unfit_or_lost_leaves_the_store_as_it_was(
    start_cluster, graph, write, quads, tmp_path, monkeypatch
):
    graph.ingest(kg.Pasted(ROW(0)))
    before, folder, package = quads(graph), write({f"{n}.csv": ROW(n) for n in range(600)}), Path(kg.__file__).parent
    (tmp_path / "without/kg").mkdir(parents=True)
    (tmp_path / "without/kg/__init__.py").touch()
    shutil.copytree(package, tmp_path / "edited/kg")
    (tmp_path / "edited/ontology").symlink_to(kg.resources.ONTOLOGY)
    with (tmp_path / "edited/kg/extract/cells.py").open("a") as file:
        file.write("CHANGED = True\n")

    with start_cluster(0) as cluster:
        # The one limit is also that on connecting, for which a busy machine may need more.
        for seconds in (1, 10, PATIENCE):
            with monkeypatch.context() as patch:
                patch.setenv("KG_CLUSTER_TIMEOUT", str(seconds))
                with pytest.raises(ClusterError) as raised:
                    graph.rebuild(scheduler=cluster.address)
            if not str(raised.value).startswith("No Dask scheduler answers"):
                break
        raised.match(rf"has had no workers for {seconds} s\.")
        for name, message in (("without", "lacks kg"), ("edited", r"different kg \(kg's code: \w+ there, \w+ here\)")):
            with worker_with(tmp_path / name, cluster.address), pytest.raises(ClusterError, match=message):
                graph.ingest(folder, scheduler=cluster.address)

        def end_the_scheduler(doing, done, total):
            if done == 250:
                cluster.kill()
                cluster.wait()

        with worker_with(tmp_path, cluster.address), pytest.raises(ClusterError, match="has stopped answering"):
            graph.ingest(folder, scheduler=cluster.address, progress=end_the_scheduler)
    assert quads(graph) == before
    assert len(graph.sources()) == 1
