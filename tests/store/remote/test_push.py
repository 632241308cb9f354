import threading
from itertools import count
from types import SimpleNamespace

import pytest

import kg
from kg.store.remote import push, staging
from kg.store.remote.client import Client
from kg.store.remote.server import Server

ALL = "SELECT ?s ?p ?o { ?s ?p ?o }"
PER_SOURCE = "SELECT ?name (COUNT(?r) AS ?n) { ?r kg:source ?s ; kg:value ?v . ?s kg:format ?f ; ?label ?name"
PER_SOURCE += " FILTER (?label = <http://www.w3.org/2000/01/rdf-schema#label>) } GROUP BY ?name"


def rows(n, **more):
    return [{"method": f"Wren-{at}", "value": str(at % 100), **more} for at in range(n)]


def counts(pushed):
    (row,) = pushed
    return row.added, row.replaced, row.removed, row.unchanged


def held(server):
    """As any other client sees it."""
    return {row["name"]: int(row["n"]) for row in server.select(PER_SOURCE)}


def assert_same(graph, server):
    assert sorted(map(repr, kg.open(endpoint=server.url).query(ALL))) == sorted(map(repr, graph.query(ALL)))


@pytest.fixture
def updates(monkeypatch):
    """The updates that were sent. `before` may hold a function to call ahead of each."""

    class Sent(list):
        before = None

    def update(client, text):
        if sent.before:
            sent.before(text)
        sent.append(text)
        send(client, text)

    sent, send = Sent(), Client.update
    monkeypatch.setattr(Client, "update", update)
    return sent


def test_a_later_push_sends_only_what_changed(graph, add, server, updates):
    add("a.csv", {"method": "Heron"})
    add("b.csv", {"method": "Ibis"})
    assert counts(graph.push(server.url)) == (2, 0, 0, 0)
    assert counts(graph.push(server.url)) == (0, 0, 0, 2)
    updates.clear()
    add("c.csv", {"method": "Kite"})
    assert counts(graph.push(server.url)) == (1, 0, 0, 2)
    assert [name in " ".join(updates) for name in ("Kite", "Heron", "Ibis")] == [True, False, False]
    assert_same(graph, server)


def test_the_server_follows_each_kind_of_change(graph, add, server):
    add("a.csv", {"method": "resnet50", "shots": "5"}, {"method": "Heron", "base model": "resnet50"})
    steps = [
        lambda: add("b.csv", {"method": "ResNet-50", "shots": "5"}, {"method": "Ibis", "value": "165"}),
        lambda: graph.merge("Heron", "Stork"),
        lambda: graph.correct(graph.results(method="Stork")[0].id, value="51"),
        lambda: add("b.csv", {"method": "Kite"}),
        graph.undo,
        lambda: graph.remove("a.csv"),
        graph.rebuild,
        lambda: graph.remove("b.csv"),
    ]
    for step in steps:
        step()
        graph.push(server.url)
        assert_same(graph, server)
        assert kg.open(endpoint=server.url).corrections() == graph.corrections()


def test_a_source_past_the_row_limit_comes_and_goes_whole(graph, add, server):
    add("small.csv", {})
    add("large.csv", *rows(1100))
    graph.push(server.url)
    assert held(server) == {"small.csv": 1, "large.csv": 1100}
    assert kg.open(endpoint=server.url).results() == graph.results()
    graph.remove("large.csv")
    graph.push(server.url)
    assert_same(graph, server)


def test_between_any_two_requests_each_source_is_whole(graph, add, server, updates, monkeypatch):
    monkeypatch.setattr(staging, "_TRIPLES_PER_REQUEST", 100)
    monkeypatch.setattr(push, "TRIPLES_PER_SWITCH", 1)
    add("a.csv", *rows(20))
    graph.push(server.url)
    add("b.csv", *rows(15, benchmark="Other"))
    graph.remove("a.csv")
    seen = []
    updates.before = lambda _: seen.append(held(server))
    graph.push(server.url)
    states = [each for at, each in enumerate(seen) if each not in seen[:at]]
    assert states == [{"a.csv": 20}, {"a.csv": 20, "b.csv": 15}, {"b.csv": 15}]


def test_a_question_during_pushes_sees_a_whole_state(graph, add, server):
    add("a.csv", *rows(30))
    graph.push(server.url)
    done, seen = threading.Event(), []

    def ask():
        while not done.is_set():
            try:
                seen.append(len(kg.open(endpoint=server.url).results()))
            except kg.KgError as error:
                seen.append(error)

    reader = threading.Thread(target=ask)
    reader.start()
    try:
        for size in (40, 30, 40):
            add("a.csv", *rows(size))
            graph.push(server.url)
    finally:
        done.set()
        reader.join()
    assert {30, 40, 70} >= set(seen) != set()


def test_a_push_that_breaks_off_at_any_request_is_finished_by_the_next(graph, add, server, updates):
    add("a.csv", *rows(2))
    graph.push(server.url)
    for last in count():
        add("a.csv", *rows(3 + last))
        updates.clear()

        def break_off(_, last=last):
            if len(updates) == last:
                raise KeyboardInterrupt

        updates.before = break_off
        try:
            graph.push(server.url)
        except KeyboardInterrupt:
            assert held(server)["a.csv"] in (2 + last, 3 + last)
        else:
            break
        updates.before = None
        graph.push(server.url)
    assert last > 5
    assert_same(graph, server)
    filled = server.select("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), 'urn:results-kg:s') }")
    assert len(filled) == len(["a.csv", "the axioms"])


def test_a_switch_that_was_half_applied_is_not_read_and_is_finished(graph, add, server, updates, monkeypatch):
    add("a.csv", *rows(2))
    graph.push(server.url)
    add("a.csv", *rows(3))

    def half(text):
        if "switching" in text:
            server.update(" ;\n".join(text.split(" ;\n")[:2]))
            raise KeyboardInterrupt

    updates.before = half
    with pytest.raises(KeyboardInterrupt):
        graph.push(server.url)
    with monkeypatch.context() as patch:
        hurried = SimpleNamespace(monotonic=count(step=10).__next__, sleep=lambda _: None)
        patch.setattr("kg.store.remote.store.time", hurried)
        with pytest.raises(kg.EndpointError, match="`kg push` finishes it"):
            kg.open(endpoint=server.url).results()
    updates.before = None
    graph.push(server.url)
    assert_same(graph, server)


def test_of_two_pushes_the_later_wins(graph, add, server, updates):
    add("a.csv", *rows(2))

    def overtake(text):
        if "switching" in text:
            updates.before = None
            add("a.csv", *rows(3))
            graph.push(server.url)

    updates.before = overtake
    with pytest.raises(kg.EndpointError, match="Another push"):
        graph.push(server.url)
    assert_same(graph, server)


def test_an_overtaken_push_leaves_the_later_ones_stage_alone(graph, add, server, monkeypatch):
    add("a.csv", *rows(2))
    remote, clear = Server(Client(server.url)), push.clear_leftovers

    def overtaken(*arguments):
        monkeypatch.setattr(push, "clear_leftovers", clear)
        later = staging.StagedChange(remote, push._take_over(remote), "later")
        later.complete("owner")
        clear(*arguments)

    monkeypatch.setattr(push, "clear_leftovers", overtaken)
    with pytest.raises(kg.EndpointError, match="Another push"):
        graph.push(server.url)
    assert remote.ask("ASK { GRAPH <urn:results-kg:stage:later:holdings> { ?s ?p ?o } }")


def test_a_number_in_a_users_query_stays_a_number_whatever_its_name(graph, add, server):
    add("a.csv", {"method": "Human"})
    graph.push(server.url)
    query = "SELECT ?flag (COUNT(*) AS ?hasResults) { ?r kg:method ?m . ?m kg:isReference ?flag } GROUP BY ?flag"
    assert repr(list(kg.open(endpoint=server.url).query(query))) == "[{'flag': True, 'hasResults': 1}]"


def test_another_store_removes_sources_only_if_told(graph, add, server, write_rows, tmp_path):
    add("a.csv", {})
    graph.push(server.url)
    other = kg.open(tmp_path / "other")
    other.ingest(write_rows("b.csv", {"method": "B"}))
    with pytest.raises(kg.EndpointError, match="--replace"):
        other.push(server.url)
    assert held(server) == {"a.csv": 1}
    assert counts(other.push(server.url, replace=True)) == (1, 0, 1, 0)


def test_other_data_on_the_server_stays(graph, add, server):
    server.update("INSERT DATA { GRAPH <urn:lab> { <urn:a> <urn:b> <urn:c> } }")
    add("a.csv", {})
    graph.push(server.url)
    graph.remove("a.csv")
    graph.push(server.url)
    assert server.select("SELECT ?o { GRAPH <urn:lab> { ?s ?p ?o } }") == [{"o": "urn:c"}]


def test_the_command_takes_the_root_or_the_query_address(add, server, cli):
    add("a.csv", {})
    assert "No store has been pushed" in cli("sources", "--endpoint", server.url).err
    assert cli("push", server.url).out == f"Sources at {server.url}: 1 added, 0 replaced, 0 removed, 0 unchanged.\n"
    assert cli("push", server.url + server.query_path, "--format", "json").rows[0]["unchanged"] == 1


def test_a_wrong_login_is_named_and_not_shown(add, server, cli, monkeypatch):
    if not server.login:
        pytest.skip("Oxigraph has no logins")
    add("a.csv", {})
    monkeypatch.setenv("KG_ENDPOINT_PASSWORD", "hunter-two")
    ran = cli("push", server.url)
    assert (ran.code, "refused the login" in ran.err, "hunter" in ran.err) == (2, True, False)


def test_a_server_finds_results_as_entities_and_keeps_no_axiom_without_a_source(graph, add, server):
    add("a.csv", {"method": "Heron", "base model": "Crow"})
    graph.push(server.url)
    remote = kg.open(endpoint=server.url)
    assert {"r": graph.results()[0].id} in remote.query("SELECT ?r { ?r a/rdfs:subClassOf* prov:Entity }")
    assert remote.query("SELECT ?name { ?m prov:qualifiedDerivation/prov:entity/rdfs:label ?name }") == [
        {"name": "Crow"}
    ]
    graph.remove("a.csv")
    assert counts(graph.push(server.url)) == (0, 0, 1, 0)
    assert remote.query("ASK { ?class rdfs:subClassOf prov:Entity }") is False


def test_doubts_reach_the_server(doubted, server):
    doubted.push(server.url)
    assert [len(row.doubts) for row in kg.open(endpoint=server.url).results()] == [2, 0]


def test_a_server_lists_the_corrections_that_apply_and_those_that_have_lapsed(graph, add, server):
    add("a.csv", {"method": "Auk"}, {"method": "Rook"})
    graph.merge("Auk", "Tern", source="a.csv")
    graph.merge("Rook", "Crow")
    graph.annotate(graph.results("Crow"), "Odd")
    add("a.csv", {"method": "Auk"})
    graph.push(server.url)
    listed = kg.open(endpoint=server.url).corrections()
    assert (listed, [bool(row.lapsed) for row in listed]) == (graph.corrections(), [False, True, True])
