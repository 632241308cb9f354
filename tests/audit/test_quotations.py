import pytest

import kg


def told(graph, draft):
    return [(each.code, each.severity, each.message.rpartition(". ")[2]) for each in graph.check(draft)]


@pytest.fixture
def store(add):
    def store(*rows, benchmark="MMLU"):
        keys = ("method", "value", "split")
        add("s.csv", *(dict(zip(keys, row.split(","), strict=False)) | {"benchmark": benchmark} for row in rows))

    return store


@pytest.fixture
def draft(write_table):
    return lambda *rows, **more: write_table("d.md", "Model,Accuracy", *rows, "Elm,44.0", "Ours,90.0", **more)


def test_the_number_of_another_split(graph, store, draft):
    store("Alder,61.2,test", "Alder,63.4,val")
    why = "63.4 is its number on val (s.csv, line 3)."
    assert told(graph, draft("Alder,63.4", caption="Accuracy on MMLU (test).")) == [("value_mismatch", "error", why)]
    assert told(graph, draft("Alder,63.4")) == [("value_mismatch", "doubt", why)]
    assert told(graph, draft("Alder,63.4", caption="Accuracy on MMLU (val).")) == []


def test_the_rest_of_the_column_tells_an_unnamed_split(graph, store, draft):
    store("Alder,61.2,test", "Alder,63.4,val", "Birch,51.2,test", "Birch,53.4,val")
    assert told(graph, draft("Alder,63.4", "Birch,53.4")) == []


def test_the_number_of_another_size(graph, store, draft):
    store("Alder-7B,61.2", "Alder-13B,66.8")
    why = "66.8 is the number of another size, Alder-13B (s.csv, line 3)."
    assert told(graph, draft("Alder-7B,66.8")) == [("value_mismatch", "error", why)]


def test_the_text_tells_the_size_of_a_bare_name(graph, store, draft):
    store("Alder-base,61.2", "Alder-large,66.8")
    assert told(graph, draft("Alder,66.8")) == []
    caption = "All our experiments use Alder-base.\n\n# Results\n\nAccuracy (%) on MMLU."
    why = "66.8 is the number of another size, Alder-large (s.csv, line 3)."
    assert told(graph, draft("Alder,66.8", caption=caption)) == [("value_mismatch", "doubt", why)]


def test_the_number_of_another_method(graph, store, draft):
    store("Alder,61.2", "Birch,58.3", "Elm,44.0")
    why = "58.3 is the number of another method, Birch (s.csv, line 3)."
    assert told(graph, draft("Alder,58.3")) == [("value_mismatch", "error", why)]


@pytest.mark.parametrize("value", ["0.612", "6.12"])
def test_a_number_on_another_scale(graph, store, draft, value):
    store("Alder,61.2")
    flags = [each for each in graph.check(draft(f"Alder,{value}")) if each.code == "value_mismatch"]
    assert [each.message.partition("). ")[2] for each in flags] == [
        "It is on another scale than its column, where it would be 61.2."
    ]


def test_a_low_score_and_a_whole_column_of_percentages_are_on_no_other_scale(graph, store, add, draft):
    store("Birch,0.5")
    add("t.csv", {"method": "Alder", "benchmark": "MMLU", "value": "0.612", "unit": "fraction"})
    assert told(graph, draft("Alder,61.2", "Birch,0.5")) == []


def test_a_longer_name_is_another_method(graph, store, draft):
    store("Alder,61.2")
    assert told(graph, draft("Alder + gate,62.0")) == []


def test_a_benchmark_with_its_subset_in_the_stored_name(graph, store, write_table):
    store("Alder,61.2", benchmark="MMLU Law")
    draft = write_table("d.md", "Model,Art,Law", "Alder,61.0,62.1", "Ours,90.0,91.0")
    (flag,) = graph.check(draft)
    assert flag.message.startswith("Alder has 62.1 for accuracy on MMLU Law (d.md, line 5), but the store has 61.2")


def test_another_version_of_a_benchmark_accuses_nobody(graph, store, draft):
    store("Alder,61.2", benchmark="Board-v1")
    assert told(graph, draft("Alder,62.0", caption="Top 1 accuracy on Board-v2.")) == []


@pytest.mark.parametrize(("row", "lines"), [("61.2,30.5,77.1", [5]), ("63.0,32.0,77.1", [])])
def test_a_paper_is_a_source_only_for_a_row_that_was_copied_from_it(graph, write_table, row, lines):
    paper = (
        "\\documentclass{article}\\title{Alders}\\begin{document}\\begin{table}\\caption{Accuracy (\\%).}\n"
        "\\begin{tabular}{lccc}Model & MMLU & GSM8K & PIQA \\\\ \\hline\nAlder & 61.2 & 30.5 & 71.7 \\\\\n"
        "Birch & 51.2 & 20.5 & 61.7 \\\\\n\\end{tabular}\\end{table}\\end{document}"
    )
    graph.ingest(kg.Pasted(paper, "paper.tex"))
    draft = write_table("d.md", "Model,MMLU,GSM8K,PIQA", f"Alder,{row}", "Ours,90.0,91.0,92.0", caption="Accuracy (%).")
    assert [each.line for each in graph.check(draft)] == lines


@pytest.mark.parametrize(("value", "codes"), [("61.2", ["missing_baseline"]), ("41.2", [])])
def test_a_paper_shows_a_missing_baseline_only_if_its_table_shares_a_number(graph, write_table, value, codes):
    paper = (
        "\\documentclass{article}\\title{Alders}\\begin{document}\\begin{table}\\caption{Accuracy (\\%) on MMLU.}\n"
        "\\begin{tabular}{lc}Model & Accuracy \\\\ \\hline\nAlder-7B & 61.2 \\\\\nBirch-7B & 68.3 \\\\\n"
        "\\end{tabular}\\end{table}\\end{document}"
    )
    graph.ingest(kg.Pasted(paper, "paper.tex"))
    draft = write_table("d.md", "Model,Accuracy", f"Alder-7B,{value}", "Ours-7B,63.0")
    assert [each.code for each in graph.check(draft)] == codes


def test_a_baseline_under_another_name_is_not_missing(graph, store, write_table):
    store("Birch-7B,68.3")
    assert graph.check(write_table("d.md", "Model,Accuracy", "Smith et al.,68.3", "Ours-7B,63.0")) == []


def test_a_number_that_the_store_has_only_on_another_split(graph, store, draft):
    store("Alder,61.2,test")
    why = "That is its number on test, and the table says val."
    assert told(graph, draft("Alder,61.2", caption="Accuracy on MMLU (val).")) == [("value_mismatch", "doubt", why)]
    assert told(graph, draft("Alder,61.2")) == []


def test_a_draft_that_speaks_only_of_validation_is_not_taken_to_be_on_test(graph, store, draft):
    store("Alder,61.2,test", "Alder,63.4,val")
    caption = "There are 900 validation questions.\n\n# Results\n\nAccuracy (%) on MMLU."
    assert told(graph, draft("Alder,63.4", caption=caption)) == []


def test_a_heading_names_a_split_of_any_name(graph, store, write_table):
    store("Alder,61.2,north", "Alder,63.4,south")
    path = write_table("d.md", "Model,North,South", "Alder,63.4,63.4", "Ours,90.0,91.0")
    assert [each[2] for each in told(graph, path)] == ["63.4 is its number on south (s.csv, line 3)."]


def test_the_right_number_is_that_of_the_split_that_is_meant(graph, store, draft):
    store("Alder-7B,61.2,test", "Alder-7B,64.8,dev", "Alder-13B,68.9,test")
    (flag,) = graph.check(draft("Alder-7B,68.9"))
    assert "the store has 61.2" in flag.message
    (flag,) = graph.check(draft("Alder-7B,68.9", caption="Accuracy on MMLU (dev)."))
    assert "the store has 64.8" in flag.message


def test_a_citation_key_is_its_author_and_year(graph, store, draft):
    store("Wren and Oak (2017),61.2,test", "Wren and Oak (2017),63.4,val")
    why = "63.4 is its number on val (s.csv, line 3)."
    assert told(graph, draft("wren2017birds,63.4")) == [("value_mismatch", "doubt", why)]
    assert told(graph, draft("wren2019birds,63.4")) == []


def test_another_splits_number_is_found_though_a_second_table_is_right(graph, store, draft):
    store("Alder,61.2,test", "Alder,63.4,val")
    text = "\n".join(draft(f"Alder,{each}", caption="Accuracy on MMLU (test).").read_text() for each in (61.2, 63.4))
    assert ("value_mismatch", 13) in [(each.code, each.line) for each in graph.check(kg.Pasted(text, "d.md"))]
