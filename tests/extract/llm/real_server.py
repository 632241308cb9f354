"""Against llama.cpp's server, by `make test-model`. Its tiny model invents, so this tests protocol and grounding."""

import re
import secrets
import socket
import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

PAPER = Path(__file__).with_name("paper.tex")
BUILT = Path(__file__).parents[3] / "build" / "model"
SECONDS_TO_START = 120


def is_ready(port):
    with suppress(OSError):
        connection = HTTPConnection("127.0.0.1", port, timeout=5)
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


@pytest.fixture
def llama(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("KG_MODEL_API_KEY", key := secrets.token_hex())
    monkeypatch.setenv("KG_MODEL_TIMEOUT", "900")
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 4096 --parallel 1 --api-key {key}".split()
    command = [BUILT / "llama/bin/llama-server", "--model", BUILT / "smollm2.gguf", *options]
    log = BUILT / "server.log"
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not is_ready(port):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_a_real_server_maps_a_paper_and_only_quoted_findings_stay(llama, graph, cli):
    graph.ingest(PAPER)
    results = graph.results()
    ran = cli("ingest", PAPER, "--model", "smollm2", "--model-url", llama)
    shown = cli("paper", "Lantern")
    print(ran.err, shown.out, sep="\n")
    assert ran.code == 0, ran.err

    (found,) = graph.paper("Lantern")
    findings = (*found.key_results, *found.effects, *found.surprises, *found.limitations)
    written = [each for each in findings if each.written_by_model]
    assert re.search(rf"findings by smollm2: {len(written)} kept, \d+ dropped", ran.err)
    words = set(re.findall(r"\w+", PAPER.read_text()))
    assert [each for each in written if not set(re.findall(r"\w+", each.quotation)) <= words] == []
    parts = (found.summary, found.problem, found.approach, *found.setup, *found.builds_on)
    assert {part.written_by_model for part in parts if part} == {True}
    assert [each.value for each in graph.results()] == [each.value for each in results]

    graph.rebuild()
    assert graph.paper("Lantern") == [found]


def test_a_real_server_is_asked_about_a_doubtful_table_and_supplies_no_value(llama, graph, cli):
    text = "We test on Reedbed.\n\n## Run\n\nSee below.\n\n|Model|Yield|\n|-|-|\n|ResNet-50|70.1|\n|ResNet-101|72.3|\n"
    Path("notes.md").write_text(text)
    ran = cli("ingest", "notes.md", "--model", "smollm2", "--model-url", llama)
    print(ran.err, cli("results").out, sep="\n")
    assert re.search(r"choices by smollm2 on doubtful tables: \d+ kept", ran.err)
    results = graph.results()
    assert [each.value for each in results] == [70.1, 72.3]
    assert all(each.benchmark in text for each in results if "benchmark" in each.named_by_model)
    graph.rebuild()
    assert graph.results() == results
