import os
from types import SimpleNamespace

import pytest

from kg.store import compaction, loader


@pytest.fixture
def waited(tmp_path, monkeypatch):
    """How many milliseconds a write waits for an engine that changes those files at those times."""

    def wait(changes):
        now = 0

        def sleep(seconds):
            nonlocal now
            now += round(seconds * 1000)
            for at in sorted(at for at in changes if at <= now):
                (file := tmp_path / changes.pop(at)).touch()
                os.utime(file, ns=(at + 10, at + 10))

        sleep(0)
        monkeypatch.setattr(compaction, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: now / 1000))
        monkeypatch.setattr(compaction, "_SECONDS_BETWEEN_MERGES", 0.019)
        monkeypatch.setattr(compaction, "_SECONDS_STUCK", 1.999)
        compaction.wait_for_merges(tmp_path)
        return now

    return wait


@pytest.mark.parametrize(
    ("changes", "milliseconds"),
    [
        pytest.param({-1: "1.sst", 0: "MANIFEST-1"}, 20, id="no merge"),
        pytest.param({0: "1.sst", 50: "MANIFEST-1", 60: "2.sst", 100: "MANIFEST-1"}, 120, id="two short ones"),
        pytest.param({0: "1.sst", 900: "MANIFEST-1", 905: "2.sst"}, 900, id="only the first long one"),
        pytest.param({0: "1.sst"}, 2000, id="one that never ends"),
    ],
)
def test_a_write_waits_for_the_engines_merges(waited, changes, milliseconds):
    assert waited(changes) == milliseconds


def test_a_write_that_waits_leaves_the_graph_whole(graph, add, monkeypatch):
    monkeypatch.setattr(loader, "_MERGED_IN_TIME_BYTES", 0)
    for name in ("Auk", "Rook", "Tern"):
        add(f"{name}.csv", {"method": name})
    graph.remove("Rook.csv")
    assert [each.method for each in graph.results()] == ["Auk", "Tern"]
