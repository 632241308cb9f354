import csv
import json
import signal
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import kg
from kg.cli import run
from kg.ingest import documents
from kg.records import Doubt, Role

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent


@pytest.fixture
def tmp_path(tmp_path):
    """pytest gives the path of a test that passed to the next, which would find what kg has cached under it."""
    return Path(tempfile.mkdtemp(dir=tmp_path))


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KG_STORE", raising=False)
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture
def graph(tmp_path):
    with kg.open(tmp_path / ".kg") as opened:
        yield opened


@pytest.fixture
def write_rows(tmp_path):
    """Write a plain results file. A row is its differences from one accuracy of method A on benchmark Board."""

    def write(name, *rows):
        defaults = {"method": "A", "benchmark": "Board", "metric": "accuracy", "value": "50", "unit": "percent"}
        full = [{**defaults, **row} for row in rows]
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in full for key in row)))
            writer.writeheader()
            writer.writerows(full)
        return path

    return write


@pytest.fixture
def add(graph, write_rows):
    return lambda name, *rows: graph.ingest(write_rows(name, *rows))[0]


@pytest.fixture(scope="session")
def example_folder():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def examples(tmp_path_factory, example_folder):
    """A store of the examples, only to be read."""
    with kg.open(tmp_path_factory.mktemp("examples") / "store") as opened:
        opened.ingest(example_folder)
        yield opened


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as ended:
            run([str(each) for each in arguments])
        return Ran(ended.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def doubted(graph, add, monkeypatch):
    """A graph of two results, of which the first was read with two doubts."""
    read = documents.run_extractor

    def with_doubts(document):
        kind, found = read(document)
        doubts = Doubt("Nothing names the metric.", Role.METRIC, is_unnamed=True), Doubt("It may be <b>'Plank'</b>.")
        first = replace(found.results[0], doubts=doubts)
        return kind, replace(found, results=(first, *found.results[1:]))

    monkeypatch.setattr(documents, "run_extractor", with_doubts)
    add("a.csv", {"method": "Auk"}, {"method": "Rook"})
    return graph
