"""CSV and JSON are written a few results at a time, and come out as if all had been held at once."""

import csv
import json
from pathlib import Path

import pytest

from kg.export import batches


@pytest.fixture
def three_sources(graph, write_rows):
    methods = ["Rook", "Auk"] * 6
    large = [{"method": name, "benchmark": f"Board {chr(65 + at)}"} for at, name in enumerate(methods)]
    large[0]["metric"] = "wobble"
    graph.ingest(
        write_rows("c.csv", {"method": "Tern"}),
        write_rows("b.csv", *large),
        write_rows("a.csv", {"method": "Wren"}, {"method": "Gull"}),
    )
    return graph


@pytest.fixture(params=[(1000, 5000), (2, 5)], ids=["one batch", "small batches"])
def sizes(request, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH", request.param[0])
    monkeypatch.setattr(batches, "_LARGE_SOURCE", request.param[1])


def test_csv_has_the_order_of_results(three_sources, sizes):
    assert three_sources.export("all.csv")[0].results == 15
    rows = csv.DictReader(Path("all.csv").read_text().splitlines())
    assert [row["id"] for row in rows] == [each.id for each in three_sources.results()]


def test_a_record_is_not_cut_where_a_batch_ends(three_sources, sizes):
    written = three_sources.export("all.json")
    records = json.loads(Path("all.json").read_text())
    assert [(each["model_info"]["name"], len(each["evaluation_results"])) for each in records] == [
        ("Wren", 1),
        ("Gull", 1),
        ("Auk", 6),
        ("Rook", 5),
        ("Tern", 1),
    ]
    assert (written[0].results, written[0].left_out) == (14, 1)
