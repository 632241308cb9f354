"""Every question has the same answer on a server as on the store that was pushed to it."""

import shlex
from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

import kg
from kg.ask.named_queries import named_queries
from tests.ask.similarity.conftest import make_model, model  # noqa: F401
from tests.store.remote.servers import ROW_LIMIT
from tests.web.serving import served_with

# One pair for each branch of queries/compare.rq, and values that a server may bend.
RUNS = """method,benchmark,split,metric,value,unit,direction,shots,prompt,base model,paper
Wren-7B,Birds,test,accuracy,71.50,percent,,5,"Q: ""a"" \\ b",,On Wrens
Wren-13B,Birds,test,accuracy,0.123456789012,fraction,,5,"Q: ""a"" \\ b",,On Sizes
Wren-Chat-7B,Birds,test,accuracy,75,percent,,5,"Q: ""a"" \\ b",Wren,On Wrens
Žluna 🐦,Birds,test,accuracy,60,percent,,0,,Wren-Chat-7B,
Kite,Birds,,accuracy,0.5,,,,,,
Ibis,Birds,dev,accuracy,165,percent,,5,,,
Wren-7B,Birds v2,test,accuracy,1e-7,fraction,,5,,,
Wren-7B,Birds,test,reach,-12345678901.5,km,higher,,,,
Kite,Birds,test,reach,3,seconds,higher,,,,
Kite,MMLU,,accuracy,40,percent,,,,,One
Ibis,MMLU,,accuracy,41,percent,,,,,Two
"""
DISPUTE = "method,benchmark,split,metric,value,unit,direction\nIbis,Birds,test,reach,4,km,lower\n"
DRAFT = "Accuracy (%) on MMLU, 5-shot.\n\n|Model|Accuracy|\n|---|---|\n|Llama 2 7B|43.5|\n|Ours|**52.0**|\n"
QUESTIONS = """
sources
results
results --method wren --benchmark birds
results --method "Žluna 🐦"
results --method nobody
leaderboard ImageNet
leaderboard Birds
leaderboard MMLU --limit 3
leaderboard Birdz
compare Llama-3-8B Llama-1-7B
compare Wren-7B Kite
compare f33a4d9d 55f7b3bd
baselines TruthfulQA --max-size 9B
lineage "Llama 2"
lineage Wren
lineage "Žluna 🐦"
papers
paper Zero-shot-CoT
similar Zero-shot-CoT
idea "prompting reasoners"
findings
effects
effects crops
matches
corrections
validate
audit
check draft.md
bibtex
query members --param node=Wren
query "ASK { ?result kg:value 75.0 }"
query "SELECT ?name { ?m prov:wasDerivedFrom/rdfs:label 'Llama 3' ; rdfs:label ?name } ORDER BY ?name"
query "SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }"
query "SELECT ?s ?p { ?s ?p ?o } ORDER BY ?s ?p"
query "DROP ALL"
"""


@pytest.fixture(scope="module")
def local(tmp_path_factory, example_folder):
    folder = tmp_path_factory.mktemp("pushed")
    (folder / "runs.csv").write_text(RUNS, encoding="utf-8")
    (folder / "dispute.csv").write_text(DISPUTE)
    with kg.open(folder / "store") as graph:
        graph.ingest(example_folder, folder / "runs.csv", folder / "dispute.csv")
        graph.merge("Ibis", "Stork")
        graph.annotate(graph.results(method="Kite")[0].id, "Two lines:\n«this» one too")
        yield graph


@pytest.fixture(scope="module")
def url(running, local):
    running.wipe()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in running.login.items():
            patch.setenv(name, value)
        local.push(running.url)
    return running.url


def _notes(ran):
    return [line for line in ran.err.splitlines() if not line.startswith("Computing the vectors")]


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("question", QUESTIONS.strip().splitlines())
def test_a_command_prints_the_same(question, local, url, cli, tmp_path):
    (tmp_path / "draft.md").write_text(DRAFT)
    words = shlex.split(question) + ["--format", "json"] * (question != "bibtex")
    here = cli(*words, "--store", local.path)
    assert (here.code == 2) == any(word in question for word in ("nobody", "Birdz", "DROP")), here.err
    there = cli(*words, "--endpoint", url)
    assert (there.code, there.out, _notes(there)) == (here.code, here.out, _notes(here))


def _unordered(rows):
    """GROUP_CONCAT has no order."""
    return Counter(repr({**row, "results": sorted(str(row.get("results")).split())}) for row in rows)


@pytest.mark.parametrize("name", sorted(set(named_queries()) - {"compare", "reasons"}))
def test_a_named_query_gives_the_same_rows(name, local, url):
    assert _unordered(kg.open(endpoint=url).query(name)) == _unordered(local.query(name))


def test_each_pair_has_the_same_verdict(local, url):
    shared = kg.open(endpoint=url)
    ids = [row.id for row in local.results() if row.method.split("-")[0] in ("Wren", "Kite", "Stork")]
    pairs = list(zip(ids, ids[1:] + ids[:1], strict=True)) + [(ids[0], other) for other in ids[2:]]
    verdicts = [local.compare(*pair) for pair in pairs]
    assert {row.verdict for (row,) in verdicts} == {"comparable", "not_comparable", "unknown"}
    assert [shared.compare(*pair) for pair in pairs] == verdicts


@pytest.mark.parametrize("target", ["all.ttl", "all.nq", "all.csv", "all.graphml", "part.ttl"])
def test_an_export_is_the_same(target, local, url, tmp_path):
    part = {"benchmark": "Birds"} if target.startswith("part") else {}
    local.export(tmp_path / f"here-{target}", **part)
    kg.open(endpoint=url).export(tmp_path / target, **part)
    here, there = (sorted((tmp_path / name).read_text().splitlines()) for name in (f"here-{target}", target))
    assert there == here


def test_an_answer_past_the_servers_row_limit_is_whole(local, url):
    query = "SELECT ?s ?p { ?s ?p ?o }"
    rows = kg.open(endpoint=url).query(query)
    assert len(rows) > 2 * ROW_LIMIT
    assert _unordered(rows) == _unordered(local.query(query))


def test_a_trace_says_that_the_document_is_not_at_hand(local, url):
    (here,), there = local.trace("f33a4d9d"), kg.open(endpoint=url).trace("f33a4d9d")
    assert here.result == there[0].result
    assert "not at hand" in " ".join(there.notes)


def test_a_server_takes_no_change_but_a_push(url, example_folder):
    with pytest.raises(kg.KgError, match="push"):
        kg.open(endpoint=url).ingest(example_folder)


def test_the_site_shows_the_same_pages(local, url):
    paths = ["/", "/benchmark/birds", "/method/wren-7b", "/search?q=wren", "/sources"]
    with served_with("--store", local.path) as here, served_with("--endpoint", url) as there:
        for path in paths:
            pages = [LexborHTMLParser(each.page(path)) for each in (here, there)]
            assert pages[1].css_first("main").text() == pages[0].css_first("main").text(), path
        query = "SELECT ?name { ?m a kg:Method ; rdfs:label ?name } ORDER BY ?name"
        assert there.ask(query, "text/csv").text == here.ask(query, "text/csv").text
