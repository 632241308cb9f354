import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from kg.web.limits import Limits
from kg.web.site import Site
from kg.web.sparql import pool
from kg.web.sparql.messages import NotAnsweredError, Question
from tests.waiting import PATIENCE, wait_until

PRODUCT = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
RUNAWAY = f"SELECT (COUNT(*) AS ?n) {PRODUCT}"
COUNT = "SELECT (COUNT(*) AS ?n) { ?r a kg:Result }"


@pytest.fixture(scope="module")
def strict(serving, examples):
    with serving(examples.path, "--max-answer", "0.01", "--max-request", "0.05") as server:
        yield server


@pytest.fixture
def site_with(examples):
    sites = []

    def make(store=examples.path, seconds=PATIENCE, **limits):
        sites.append(Site(store, Limits(seconds, **limits)))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


def test_pages_and_other_queries_are_answered_while_a_runaway_query_is_stopped(serving, examples):
    with ThreadPoolExecutor() as threads, serving(examples.path) as server:
        runaway = threads.submit(server.ask, RUNAWAY)
        # A second process is started only for a query that finds the first one busy.
        wait_until(lambda: server.ask("ASK {}").raise_for_status() and len(server.children()) == 2)
        assert "ImageNet" in server.page("/")
        assert server.ask("ASK {}").json()["boolean"] is True
        assert not runaway.done()
    with serving(examples.path, "--timeout", "0.5") as server:
        stopped = server.ask(RUNAWAY)
        assert stopped.status_code == 500
        assert stopped.text == "The query was stopped: it ran longer than the limit of 0.5 s (--timeout).\n"
        # On a busy machine any query may meet so short a limit.
        wait_until(lambda: server.ask("ASK {}").status_code == 200)


@pytest.mark.parametrize(
    ("query", "accept"), [(f"SELECT * {PRODUCT}", "text/csv"), ("CONSTRUCT WHERE { ?s ?p ?o }", "text/turtle")]
)
def test_none_of_an_answer_that_is_too_large_is_sent(strict, query, accept):
    response = strict.ask(query, accept)
    assert response.status_code == 500
    assert response.text.startswith("The answer is larger than the limit of 0.01 MB (--max-answer)")


def test_an_answer_just_over_the_limit_does_not_pass_for_whole(site_with):
    with pytest.raises(NotAnsweredError, match="larger than the limit"):
        site_with(answer_mb=0.00001).queries.run(Question("SELECT ?n { BIND (1 AS ?n) }"))


def test_a_request_that_is_too_large_is_refused(strict):
    query = "ASK {} #" + "x" * 55_000
    posted = strict.client.post("/sparql", data={"query": query})
    assert (posted.status_code, strict.ask(query).status_code) == (413, 414)
    assert posted.text == "The request is larger than the limit of 0.05 MB (--max-request).\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit of memory")
def test_a_query_that_takes_too_much_memory_is_stopped(site_with):
    doublings = " ".join(f"BIND (CONCAT(?s{n}, ?s{n}) AS ?s{n + 1})" for n in range(29))
    site = site_with(memory_mb=300)
    with pytest.raises(NotAnsweredError, match="more than the limit of 300 MB of memory"):
        site.queries.run(Question(f'SELECT (STRLEN(?s29) AS ?n) {{ BIND ("x" AS ?s0) {doublings} }}'))
    assert site.queries.run(Question("ASK { ?s ?p ?o }")).boolean


def test_a_query_that_crashes_the_engine_ends_only_its_own_process(site_with):
    site = site_with()
    with pytest.raises(NotAnsweredError, match="nested too deeply"):
        site.queries.run(Question("ASK " + "{" * 200_000 + "}" * 200_000))
    assert site.queries.run(Question("ASK {}")).boolean


def test_queries_that_get_no_turn_are_told_that_the_server_is_busy(site_with, monkeypatch):
    site, runs, ask = site_with(seconds=0.3, queries=1), [], pool._Child.ask

    def ask_once_the_others_gave_up(child, question):
        wait_until(lambda: sum(run.done() for run in runs) == 2)
        return ask(child, question)

    monkeypatch.setattr(pool._Child, "ask", ask_once_the_others_gave_up)
    with ThreadPoolExecutor(3) as threads:
        runs += [threads.submit(site.queries.run, Question(RUNAWAY)) for _ in range(3)]
    assert sorted(run.exception().status for run in runs) == [500, 503, 503]


def test_a_syntax_error_has_its_line(site_with):
    with pytest.raises(NotAnsweredError) as raised:
        site_with().queries.run(Question("SELECT *\n{ ?s ?p }"))
    assert (raised.value.status, raised.value.line) == (400, 2)


def test_a_long_malformed_query_gets_its_syntax_error_in_time(site_with):
    with pytest.raises(NotAnsweredError, match="syntax error at line 1"):
        site_with().queries.run(Question("ASK { ! " + "a-" * 400_000))


def test_a_missing_store_is_not_made_and_each_ingest_shows_on_the_next_request(serving, graph, add):
    with serving(graph.path) as server:
        assert server.ask(COUNT, "text/csv").text.split() == ["n", "0"]
        assert "kg ingest" in server.page("/")
        assert not graph.path.exists()
        for held, name in enumerate(("First", "Second"), 1):
            add(f"{name}.csv", {"benchmark": name})
            assert server.ask(COUNT, "text/csv").text.split() == ["n", str(held)]
            assert name in server.page("/")


def test_an_idle_site_lets_old_generations_be_deleted(site_with, graph, add):
    add("a.csv", {})
    (first,) = (graph.path / "generations").iterdir()
    site = site_with(graph.path)
    assert len(site.graph.results()) == len(site.queries.run(Question("SELECT * { ?r a kg:Result }")).rows) == 1
    add("b.csv", {"method": "B"})
    site.catch_up()
    methods = count()
    wait_until(lambda: add("c.csv", {"method": f"C{next(methods)}"}) and not first.exists())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda each: each.name)
def test_a_signal_ends_the_server_and_its_running_queries(serving, examples, stop):
    with serving(examples.path) as server, ThreadPoolExecutor() as threads:
        runaways = [threads.submit(server.ask, RUNAWAY) for _ in range(2)]
        wait_until(lambda: len(server.children()) == 2)
        children = server.children()
        server.process.send_signal(stop)
        assert server.process.wait(PATIENCE) == 0
        assert [each.result().text for each in runaways] == ["The server is stopping.\n"] * 2
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.getpgid(child)


def test_a_port_that_is_taken_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = cli("serve", "--port", port)
    assert ran.code == 2
    assert f"Port {port} is taken." in ran.err


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    ran = cli("serve")
    assert (ran.code, ran.err) == (2, "`kg serve` needs uvicorn: install results-kg with its extra `web`.\n")
