import pytest

from kg.records import PaperRecord
from kg.resolve.papers import paper_key


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"metric": "accuracy"}, ("higher", "registry")),
        ({"metric": "Gadget score ↓"}, ("lower", "stated")),
        ({"metric": "Gadget error"}, ("lower", "inferred")),
        ({"metric": "Gadget error", "direction": "higher"}, ("higher", "stated")),
        ({"metric": "Gadget score"}, (None, None)),
    ],
)
def test_a_direction_says_how_it_is_known(graph, add, row, expected):
    add("a.csv", row)
    assert [(result.direction, result.direction_basis) for result in graph.results()] == [expected]


def test_a_direction_in_one_row_holds_for_its_column(graph, add):
    add("a.csv", {"metric": "Gadget score", "direction": "lower"}, {"method": "B", "metric": "Gadget score"})
    assert [result.direction for result in graph.results()] == ["lower", "lower"]


@pytest.mark.parametrize(
    "paper",
    [
        PaperRecord(arxiv_id="2205.11916v4"),
        PaperRecord(url="https://arxiv.org/pdf/2205.11916v2.pdf"),
        PaperRecord(doi="10.48550/arXiv.2205.11916", title="Any title"),
    ],
)
def test_a_paper_is_known_by_its_arxiv_id_wherever_that_stands(paper):
    assert paper_key(paper) == "arxiv-2205.11916"


def test_spellings_of_a_method_are_one_node_with_the_plainest_label(graph, add):
    add("a.csv", {"method": "gadget_net 7b"})
    add("b.csv", {"method": "GadgetNet-7B"})
    assert len({result.method_id for result in graph.results()}) == 1
    assert {result.method for result in graph.results(method="GADGETNET 7B")} == {"GadgetNet-7B"}


def test_ours_belongs_to_its_paper(graph, add):
    add("a.csv", {"method": "Ours"}, {"method": "Ours", "benchmark": "Other"})
    add("b.csv", {"method": "Ours", "value": "60"})
    first, second, third = (result.method_id for result in graph.results(method="ours"))
    assert first == second != third


def test_a_plus_keeps_benchmarks_apart_in_iris_too(graph, add):
    add("a.csv", {"benchmark": "RefCOCO"}, {"benchmark": "RefCOCO+"})
    assert [result.benchmark_id.rpartition("/")[2] for result in graph.results()] == ["refcoco", "refcoco%2B"]


def test_a_split_is_taken_from_the_name_or_the_column(graph, add):
    add("a.csv", {"benchmark": "Board (validation)"}, {"split": "val"}, {"split": "test"})
    assert [result.split for result in graph.results(benchmark="Board val")] == ["val", "val"]


def test_two_values_under_one_setting_are_both_kept(graph, add):
    add("a.csv", {"shots": "5", "num_fewshot": "0"})
    assert graph.results()[0].settings == {"shots": "0; 5"}


def test_a_name_that_is_not_certainly_the_same_is_offered(graph, add):
    add("a.csv", *({"method": name} for name in ("Gadget-8B", "Gadget-8B-Instruct", "Gadget-70B")))
    rows = graph.results(method="Gadget-8B")
    assert len(rows) == 1
    assert rows.notes == ("Kept apart from Gadget-8B, but a possible match: Gadget-8B-Instruct.",)


def test_a_setting_with_a_semicolon_stays_as_it_is(graph, add):
    add("a.csv", {"prompt": "Q: one; two"})
    assert graph.results()[0].settings == {"prompt": "Q: one; two"}
