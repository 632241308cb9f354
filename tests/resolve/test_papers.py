from itertools import permutations
from pathlib import Path

import pytest

import kg
from kg.records import PaperRecord
from kg.resolve.papers import identify, keys_of, paper_key

TITLE = "A Long Enough Title about Gadgets"


def papers(*records):
    return len(set(identify({paper_key(record): keys_of(record) for record in records}).values()))


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([PaperRecord(TITLE.upper()), PaperRecord(TITLE, doi="10.1000/a")], 1),
        ([PaperRecord(TITLE, arxiv_id="2401.00001"), PaperRecord(TITLE, doi="10.1000/a")], 1),
        (
            [
                PaperRecord("Old", arxiv_id="2401.00001", doi="10.1000/a"),
                PaperRecord("New", url="https://doi.org/10.1000/A"),
            ],
            1,
        ),
        ([PaperRecord(TITLE, doi="10.1000/a"), PaperRecord(TITLE, doi="10.1000/b"), PaperRecord(TITLE)], 3),
        ([PaperRecord(TITLE, url="https://example.org/1"), PaperRecord(TITLE, url="https://example.org/2")], 2),
        ([PaperRecord("Preface", arxiv_id="2401.00001"), PaperRecord("Preface", doi="10.1000/a")], 2),
    ],
)
def test_mentions_are_one_paper_by_an_id_or_by_a_title_that_no_id_contradicts(records, expected):
    assert papers(*records) == expected


def test_one_paper_in_three_files_is_one_node_in_any_order_until_the_link_goes(write_rows, tmp_path):
    write_rows("by-title.csv", {"paper": TITLE})
    write_rows("by-id.csv", {"paper": "arXiv:2401.00001"})
    (tmp_path / "link.bib").write_text(
        f"@article{{key, title = {{{TITLE}}}, eprint = {{2401.00001}}, archiveprefix = {{arXiv}}}}"
    )
    dumps = set()
    for number, order in enumerate(permutations(["by-title.csv", "by-id.csv", "link.bib"])):
        graph = kg.open(f"store-{number}")
        for paths in [order] if number % 2 else order:
            graph.ingest(paths)
        graph.export("dump.nq")
        dumps.add(Path("dump.nq").read_text())
    assert len(dumps) == 1
    assert {(row.paper, row.paper_id.rpartition("/")[2]) for row in graph.results()} == {(TITLE, "arxiv-2401.00001")}
    graph.remove("link.bib")
    assert len({row.paper_id for row in graph.results()}) == 2
