import csv
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import kg
from kg.ask.verdicts import verdicts_on
from kg.extract.sites import markdown_twin
from kg.read.document import Document
from kg.web.markdown_twin import benchmark_markdown

MARKUP = st.text(alphabet="\\`*_[]()#~$&<>|;=!-:. \n\tamp10é", max_size=12)
ROWS = st.fixed_dictionaries(
    {
        "metric": st.sampled_from(["accuracy", "zest"]),
        "value": st.sampled_from(["0.25", "0.720", "1", "68.0", "71.5"]),
        "unit": st.sampled_from(["", "", "percent", "widgets"]),
        "split": st.sampled_from(["", "", "test"]),
        "shots": st.sampled_from(["", "5", "5", "0"]),
        "prompt": st.sampled_from(["", "", "", "Q: a, b = c | d"]),
        "paper": st.sampled_from(["", "", "One paper", "2101.00001"]),
    }
)


def facts(rows):
    return Counter(
        (r.method, r.benchmark, r.metric, r.value, r.unit, r.direction, r.split, *r.settings.items(), r.is_reference)
        for r in rows
    )


def read_back(rows, folder):
    (path := folder / "page.md").write_text(benchmark_markdown(rows), encoding="utf-8")
    copy = kg.open(folder / "copy")
    return copy, copy.ingest(path)[0]


def extracted(text):
    return markdown_twin.extract(Document("page.md", text.encode()))


def test_groups_stand_apart_and_every_number_has_its_source(graph, add):
    add("a.csv", {"value": "76.50", "shots": "5"}, {"method": "B", "shots": "5"}, {"method": "C", "size": "7B"})
    assert benchmark_markdown(graph.leaderboard("Board")).split("\n\n")[3:] == [
        "## accuracy",
        "### Group 1",
        "- Benchmark: Board\n- Metric: accuracy\n- Better: higher\n- Protocol: shots = 5\n"
        "- Comparability: same report: one table prints both",
        "| Rank | Method | Value | Unit | Report | Source | Place |\n| ---: | --- | ---: | --- | ---: | --- | --- |\n"
        "| 1 | A | 76.50 | percent | 1 | a.csv | line 2 |\n| 2 | B | 50 | percent | 1 | a.csv | line 3 |",
        "### Group 2",
        "- Benchmark: Board\n- Metric: accuracy\n- Better: higher\n"
        "- Comparability: not ranked: no other result is known to be comparable",
        "| Method | Value | Unit | Settings | Report | Source | Place |\n"
        "| --- | ---: | --- | --- | ---: | --- | --- |\n"
        "| C | 50 | percent | size = 7B | 1 | a.csv | line 4 |\n",
    ]


@pytest.mark.parametrize("benchmark", ["ImageNet", "MMLU", "TruthfulQA"])
def test_an_example_board_is_read_back_with_the_same_facts_and_ranks(examples, tmp_path, benchmark):
    rows = examples.leaderboard(benchmark)
    copy, outcome = read_back(rows, tmp_path)
    back = copy.leaderboard(benchmark)
    assert (outcome.format, outcome.problems) == ("benchmark-page", ())
    assert facts(back) == facts(rows)
    assert Counter((r.method, r.value, r.rank, r.stderr, r.n) for r in back) == Counter(
        (r.method, r.value, r.rank, r.stderr, r.n) for r in rows
    )


# Each example makes two stores, so shrinking would take minutes.
@settings(max_examples=12, phases=[Phase.generate])
@given(st.lists(st.lists(ROWS, min_size=1, max_size=4), min_size=2, max_size=3))
def test_reading_back_keeps_the_facts_and_makes_nothing_comparable(tmp_path_factory, files):
    folder = tmp_path_factory.mktemp("twin")
    for number, rows in enumerate(files):
        with (folder / f"{number}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, ["method", "benchmark", *rows[0]])
            writer.writeheader()
            writer.writerows({"method": f"M{number}x{n}", "benchmark": "Board", **row} for n, row in enumerate(rows))
    original = kg.open(folder / "original")
    original.ingest(sorted(folder.glob("*.csv")))
    copy, _ = read_back(original.leaderboard("Board"), folder)

    def comparable(graph):
        pairs = combinations(sorted(graph.results(), key=lambda row: row.method), 2)
        same_metric = [(a, b) for a, b in pairs if a.metric == b.metric]
        verdicts = verdicts_on(graph._engine(), same_metric)
        return {(a.method, b.method) for a, b in same_metric if verdicts[a.id, b.id].outcome == "comparable"}

    assert facts(copy.results()) == facts(original.results())
    assert comparable(copy) == comparable(original)


@given(MARKUP.filter(str.strip))
def test_text_stays_text_in_a_cell(text):
    page = MarkdownIt().enable(["table", "strikethrough"]).render(f"| x |\n| --- |\n| {markdown_twin.escaped(text)} |")
    (cell,) = LexborHTMLParser(page).css("td")
    assert (cell.text(), list(cell.iter())) == (text, [])
    assert markdown_twin.unescaped(markdown_twin.escaped(text)) == text


@given(st.dictionaries(MARKUP.filter(bool), MARKUP.filter(bool), max_size=3))
def test_any_settings_are_read_back(written):
    facts = "- Benchmark: B\n- Metric: m\n- Better: higher\n"
    table = f"| Method | Value | Settings |\n| A | 1 | {markdown_twin.settings_text(written)} |"
    assert dict(extracted(facts + table).results[0].settings) == written


def test_two_sources_own_methods_stay_apart(graph, add, tmp_path):
    add("a.csv", {"method": "Ours"})
    add("b.csv", {"method": "Ours", "value": "60"})
    copy, _ = read_back(graph.leaderboard("Board"), tmp_path)
    assert len({row.method_id for row in copy.results()}) == 2


def test_results_whose_direction_is_disputed_are_refused(graph, add, tmp_path):
    add("a.csv", {"metric": "zest", "direction": "higher"}, {})
    add("b.csv", {"metric": "zest", "direction": "lower"})
    found = extracted(benchmark_markdown(graph.leaderboard("Board")))
    assert [result.metric.name for result in found.results] == ["accuracy"]
    assert [(each.refused, each.message[:29]) for each in found.notices] == [(True, markdown_twin.DISPUTED)] * 2


def test_a_model_written_mark_is_never_lost(graph, add, tmp_path):
    add("a.csv", {}, {"method": "B"})
    rows = graph.leaderboard("Board")
    assert not extracted(benchmark_markdown(rows)).written_by_model
    marked = kg.Listing(replace(row, written_by_model=True) for row in rows)
    assert [row.written_by_model for row in read_back(marked, tmp_path)[0].results()] == [True, True]
    mixed = extracted(benchmark_markdown(kg.Listing([rows[0], marked[1]])))
    assert not mixed.written_by_model
    assert sorted(record.written_by_model for record in mixed.results) == [False, True]


def test_a_partial_board_stays_partial(graph, add, tmp_path):
    add("a.csv", {})
    partial = (
        "a.csv holds only part of the board of Board (1 of 57 results, page 1 of 3): better results may be missing."
    )
    copy, _ = read_back(kg.Listing([replace(graph.leaderboard("Board")[0], partial=partial)]), tmp_path)
    assert copy.leaderboard("Board")[0].partial == partial.replace("a.csv", "page.md")


def test_a_damaged_row_and_a_missing_end_are_reported_and_the_rest_is_read(graph, add):
    add("a.csv", *({"method": name, "value": str(90 - n)} for n, name in enumerate("ABCD")))
    text = benchmark_markdown(graph.leaderboard("Board")).replace("| 89 |", "| many |")
    found = extracted(text[: text.index("| C |") + 8])
    assert [result.method.name for result in found.results] == ["A"]
    assert list(map(str, found.notices)) == [
        "line 19: the value 'many' is no number",
        "line 20: the row has 3 cells where the header has 7",
        "line 3: the page is cut off or shortened: it holds 3 of its 4 results",
    ]
