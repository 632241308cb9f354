import threading

import pytest

import kg
from kg.errors import KgError
from kg.web.pages.addresses import address

PAGES = ["/index", "/search", "/benchmarks", "/compare", "/papers", "/idea", "/effects", "/audit", "/sources", "/query"]


@pytest.mark.parametrize("path", PAGES)
def test_a_page_has_twins_and_no_inline_style_or_script(shelf, path):
    page = shelf.page(path.removesuffix("index"))
    assert page.css("style, [style], script:not([src])") == []
    assert f"# {page.css_first('h1').text()}\n" in shelf.get(f"{path}.md").text
    assert f"{shelf.get(f'{path}.json').json()['title']} · kg" == page.css_first("title").text()


def test_a_missing_or_empty_store_says_what_to_do_first(reader, graph, add):
    command = [f"kg ingest PATH --store {graph.path}"]
    assert reader.texts("/", "pre") == reader.texts("/benchmark/board", "pre", 404) == command
    add("a.csv", {})
    graph.remove("a.csv")
    assert reader.texts("/", "pre") == command


def test_home_counts_what_the_store_holds_and_what_needs_attention(reader, add):
    add("a.csv", {"task": "Riddles"}, {"method": "B", "value": "150"})
    assert reader.texts("/", ".counts li")[:2] == ["1 result", "1 benchmark"]
    assert reader.texts("/", ".attention li") == ["1 entry in quarantine", "The audit finds nothing wrong"]
    assert reader.texts("/audit", "tbody td:first-child", show="quarantine") == ["violation"]


def test_llms_txt_indexes_the_benchmarks(reader, add):
    add("a.csv", {}, {"method": "B"})
    assert "- [Board](/benchmark/board.md): 2 results, 2 methods\n" in reader.get("/llms.txt").text


def test_search_takes_any_spelling_and_puts_the_very_name_first(reader, add):
    add("a.csv", {"method": "Owl-2.5-VL-Chat"}, {"method": "Owl-2.5-VL"}, {"benchmark": "Owl 2.5 VL tests"})
    assert reader.texts("/search", "main li", q="owl 2.5 vl") == ["Owl-2.5-VL", "Owl-2.5-VL-Chat", "Owl 2.5 VL tests"]


def test_a_result_marks_its_cell_in_the_source(reader, graph, add):
    add("a.csv", {"value": "61.50"})
    path = address(graph.results()[0].id)
    assert reader.texts(path, ".lines .own, mark") == ["2> A,Board,accuracy,61.50,percent", "61.50"]
    assert reader.get(path[:16]).url.path == path


def test_compare_gives_the_verdict_and_then_the_settings(reader, graph, add):
    add("a.csv", {"shots": 5}, {"method": "B", "value": "40", "shots": 5}, {"method": "B", "shots": 0})
    a, b, other = (each.id for each in graph.results())
    assert reader.texts("/compare", ".verdict :is(h2, strong)", pick=[a, b]) == [
        "Comparable",
        "A is better by 10 points",
    ]
    assert reader.texts("/compare", ".verdict h2, .differs td", a=a, b=other) == ["Not comparable", "5", "0"]
    assert reader.texts("/compare", ".verdict :is(h2, strong)", a="B", b="A") == [
        "Comparable on 1 of 2 pairs of results",
        "B wins 0 and loses 1.",
    ]
    assert reader.texts("/compare", "[role=alert]", pick=a) == ["Pick two to compare, not 1."]


def test_a_lineage_is_drawn_with_links_and_gains(reader, add):
    add("a.csv", {"method": "Egg"}, {"method": "Chick", "value": "62.5", "base_model": "Egg"})
    box = reader.page("/method/egg").css_first("svg.lineage a")
    assert (box.attributes["href"], box.css_first(".caption").text()) == ("/method/chick", "+12.5 in accuracy")
    assert reader.texts("/method/chick", "[aria-label=Gains] td") == ["Board", "accuracy ↑", "+12.5", "50%", "62.5%"]


def test_a_paper_stands_under_its_topics_with_a_models_words_marked(shelf, examples):
    paper = examples.papers()[0]
    assert shelf.texts("/papers", "section li > a", topic=list(paper.topic)) == [paper.title]
    assert shelf.texts("/papers", ".topics a", topic=list(paper.topic)) == list(paper.topic)
    summary = examples.paper(paper.id)[0].summary.text
    assert f"{summary} model-written" in shelf.texts(address(paper.id), "p")


def test_effects_count_what_helped(reader, add):
    add("a.csv", {"shots": 0}, {"shots": 5, "value": "56"})
    assert reader.texts("/effects", "td.number", q="shots 5") == ["1", "–", "–", "+6", ""]


def test_an_idea_waits_in_the_background_and_tells_why_it_failed(reader, add, monkeypatch):
    add("a.csv", {})
    asked, may_end = [], threading.Event()

    def without_a_model(self, text):
        asked.append(text)
        may_end.wait()
        raise KgError("There is no model.")

    monkeypatch.setattr(kg.Graph, "idea", without_a_model)
    reader.page("/idea")
    assert reader.get("/idea?text=elsewhere", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200
    with monkeypatch.context() as impatient:
        impatient.setattr("kg.web.pages.visit._PATIENCE_SECONDS", 0)
        waiting = reader.get("/idea?text=owls")
    assert (waiting.status_code, waiting.headers["refresh"]) == (202, "2")
    may_end.set()
    assert reader.texts("/idea", "[role=alert]", 503, text="owls") == ["There is no model."]
    assert asked == ["owls"]


def test_the_query_page_runs_marks_errors_and_downloads(shelf):
    query = 'SELECT ?n ?text { BIND (2 AS ?n) BIND ("=A1" AS ?text) }'
    assert shelf.texts("/query", "tbody td", query=query) == ["2", "=A1"]
    assert shelf.get("/query.csv", params={"query": query}).text == "n,text\n2,'=A1\n"
    assert shelf.get("/query.ttl", params={"query": query}).status_code == 400
    assert shelf.texts("/query", "mark", 400, query="SELECT ?s {\r\n?s ?p }") == ["?s ?p }"]
    assert shelf.texts("/query", ".figure", query="ASK {}") == ["true"]
    assert shelf.texts("/query", "textarea", example="counts")[0].startswith("#+ summary: How many results")
    assert {"counts", "labels"} & set(shelf.texts("/query", ".examples a")) == {"counts"}


def test_every_link_of_a_missing_stores_home_page_answers(reader):
    links = {node.attributes["href"] for node in reader.page("/").css("a[href^='/']")}
    assert {"/benchmarks", "/llms.txt"} <= links
    assert {reader.get(link).status_code for link in links} == {200}


def test_a_results_page_says_what_is_in_doubt(doubted, reader):
    address = f"/result/{doubted.results()[0].id.rpartition('/')[2]}"
    assert reader.texts(address, ".figure .tag") == ["in doubt"]
    assert "Doubt: It may be <b>'Plank'</b>." in reader.texts(address, "li")


def test_repeats_are_one_line_with_their_deviation_and_a_sweep_s_pairs_name_their_value(reader, add):
    runs = [(method, rate, seed) for method in ("A", "B") for rate in (0.1, 0.2) for seed in (0, 1)]
    add("a.csv", *({"method": method, "lr": rate, "seed": seed, "value": 50 + seed} for method, rate, seed in runs))
    assert [" ".join(text.split()) for text in reader.texts("/benchmark/board", "td.number")].count(
        "50.5 ± 0.7 (2 runs)"
    ) == 4
    assert reader.texts("/compare?a=A&b=B", "td small.under") == ["learning rate: 0.1", "learning rate: 0.2"]
