"""`kg mcp` as a child process, asked by the SDK's own client."""

import inspect
import json
import os
import select
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client

import kg
from kg import resources
from kg.mcp.tools import TOOLS

COMMAND = ["-m", "kg", "mcp"]
ENDLESS = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"VALUES ?v{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(12)) + " }"
DRAFT = """# Ibis

We propose Ibis.

Table 1: Accuracy (%) on PondQA.

| Model | Accuracy |
| --- | --- |
| Heron-3B | 54.8 |
| Egret-7B | 61.3 |
| Ibis (ours) | 66.0 |
"""


class Assistant:
    def __init__(self, portal, client):
        self.wait, self.client = portal.call, client

    def call(self, tool, arguments):
        answer = self.wait(self.client.call_tool, tool, arguments)
        (content,) = answer.content
        assert len(content.text) < 12_000
        return answer.is_error, content.text

    def ask(self, tool, /, **arguments):
        is_error, text = self.call(tool, arguments)
        assert not is_error, text
        return json.loads(text)

    def refusal(self, tool, /, **arguments):
        is_error, text = self.call(tool, arguments)
        assert is_error, text
        return text

    def read(self, uri):
        return self.wait(self.client.read_resource, uri).contents[0].text


@contextmanager
def connected(store, *options):
    arguments = [*COMMAND, "--store", str(store), *options]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, sys.__stderr__))) as client,
    ):
        yield Assistant(portal, client)


@pytest.fixture(scope="module")
def assistant(examples):
    with connected(examples.path) as opened:
        yield opened


def columns(answer, *keys):
    return [tuple(row.get(key) for key in keys) for row in answer["rows"]]


def test_the_tools_are_marked_as_only_reading(assistant):
    tools = assistant.wait(assistant.client.list_tools).tools
    assert " ".join(tool.name for tool in tools) == "search best table compare lineage effects paper trace check query"
    assert {(tool.annotations.read_only_hint, tool.annotations.open_world_hint) for tool in tools} == {(True, False)}


@pytest.mark.parametrize("name", sorted(TOOLS.keys() - {"search"}))
def test_a_tool_takes_the_arguments_of_its_method(name):
    own = TOOLS[name].model_fields.keys() - {"limit", "offset"}
    assert own == inspect.signature(getattr(kg.Graph, name)).parameters.keys() - {"self", "limit", "encoding"}


def test_the_manual_shows_a_real_answer_and_every_argument(assistant):
    page = (resources.QUERIES.parent / "docs" / "assistants.md").read_text()
    assert json.loads(page.split("```json")[2].partition("```")[0]) == assistant.ask(
        "best", benchmark="PondQA", limit=1
    )
    for name, tool in TOOLS.items():
        arguments = ", ".join(f"`{each}`" for each in tool.model_fields if each not in ("limit", "offset"))
        assert f"| `{name}` | {arguments} |" in page


def test_the_offset_of_a_board_leads_to_it(assistant):
    second = assistant.ask("best", benchmark="pond qa")["boards"][1]
    answer = assistant.ask("best", benchmark="PondQA", offset=second["offset"], metric=None)
    assert columns(answer, "board", "method", "value") == [
        (2, "Stork-7B", 64.6),
        (2, "Heron-3B", 63.1),
        (2, "Grebe-3B", 59.5),
    ]


def test_a_table_has_the_place_and_evidence_of_each_cell(assistant):
    answer = assistant.ask("table", method=["Heron-3B", "Egret-7B"], benchmark="PondQA")
    assert columns(answer, "method", "value", "source", "locator", "evidence") == [
        ("Heron-3B", 58.4, "heron.md", "line 22", "side_by_side"),
        ("Egret-7B", 61.3, "egret.md", "line 22", "side_by_side"),
    ]


def test_the_ids_in_an_answer_can_be_compared_and_traced(assistant):
    egret, heron = (row["id"] for row in assistant.ask("best", benchmark="PondQA", limit=2)["rows"])
    compared = assistant.ask("compare", a=egret, b=heron)
    assert columns(compared, "verdict", "evidence", "better") == [("unknown", "side_by_side", None)]
    traced = assistant.ask("trace", result=heron)
    assert columns(traced, "part", "source", "value") == [
        ("result", "heron.md", 58.4),
        ("copies", "egret.md", 58.4),
        ("elsewhere", "egret.md", 58.4),
        ("elsewhere", "stork.md", 63.1),
    ]
    assert [line for line in traced["rows"][0]["lines"] if "«" in line] == ["22: | Heron-3B (ours) | «58.4» | 47.9 |"]


def test_a_gain_has_both_its_results(assistant):
    (gain, *_) = assistant.ask("lineage", name="Llama-2-Chat-7B")["rows"][0]["gains"]
    assert (gain["gain"], gain["result"]["locator"], gain["base"]["locator"]) == (23.75, "line 26", "line 32")


def test_an_effect_has_the_place_of_each_case(assistant):
    (row,) = assistant.ask("effects", text="crops", limit=1)["rows"]
    case = row["cases"][0]
    assert (row["evidence"], case["before"], case["after"], case["source"], case["locator"]) == (
        "contrast",
        23.0,
        21.4,
        "imagenet-collection.txt",
        "line 10; line 7",
    )


def test_a_paper_says_where_its_results_start_and_writes_nothing(assistant, examples):
    before = sorted(examples.path.rglob("*"))
    part = assistant.ask("paper", name="Egret")["parts"]["results"]
    answer = assistant.ask("paper", name="Egret", offset=part["offset"], limit=1)
    assert (part["rows"], columns(answer, "part", "method", "value", "locator")) == (
        2,
        [("results", "Egret-7B", 61.3, "line 22")],
    )
    assert sorted(examples.path.rglob("*")) == before


def test_search_finds_names_or_else_near_matches(assistant):
    assert assistant.ask("search", text="egret 7b", kind="method")["rows"] == [
        {"kind": "method", "id": "method:egret-7b", "name": "Egret-7B"}
    ]
    assert assistant.ask("search", text="PnodQA")["near_matches"] == ["PondQA"]


def test_a_finding_that_search_finds_has_its_place(assistant):
    answer = assistant.ask("search", text="MultiArith 78.7", kind="finding", limit=1)
    assert columns(answer, "source", "locator", "written_by_model") == [
        ("zero-shot-reasoners-map.txt", "line 10", True)
    ]


def test_a_draft_is_checked_against_the_store(assistant):
    assert columns(assistant.ask("check", draft=DRAFT), "code", "line") == [("value_mismatch", 9)]


def test_queries_of_every_form_are_answered(assistant):
    named = assistant.ask("query", query="results", parameters={"method": "Egret-7B", "benchmark": "ReedQA"})
    assert columns(named, "value") == [(52.5,)]
    assert assistant.ask("query", query="ASK { ?r a kg:Result }")["rows"] == [{"ask": True}]
    made = assistant.ask("query", query="CONSTRUCT { <urn:a> <urn:b> 1 } {}")
    assert made["rows"] == [{"subject": "urn:a", "predicate": "urn:b", "object": 1}]
    assert assistant.ask("query", query="SELECT * { ?a ?b ?c . ?d ?e ?f }", limit=10**9)["next_offset"] > 10


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("best", {"benchmark": "PnodQA"}, "No benchmark matches 'PnodQA'. Near matches: PondQA"),
        ("compare", {"a": "Llama 2", "b": "Egret-7B"}, "'Llama 2' could be any of: "),
        ("best", {"benchmark": "PondQA", "size": "7B"}, "`size`: Extra inputs are not permitted. `best` takes: bench"),
        ("best", {"benchmark": "PondQA", "offset": -1}, "`offset`: Input should be greater than or equal to 0."),
        ("check", {"draft": "x" * 1_000_001}, "`draft`: String should have at most 1000000 characters."),
        ("query", {"query": "SELECT " + "? " * 50_000}, "SPARQL syntax error at line 1"),
        ("query", {"query": "DELETE WHERE { ?s ?p ?o }"}, "Updates are refused (DELETE)"),
        ("ingest", {}, "There is no tool 'ingest'. The tools are: search, best"),
    ],
    ids=["unknown", "ambiguous", "argument", "offset", "long draft", "long error", "update", "tool"],
)
def test_a_wrong_call_is_told_its_cause(assistant, tool, arguments, message):
    assert assistant.refusal(tool, **arguments).startswith(message)


def test_no_file_that_a_call_names_is_opened(assistant, tmp_path):
    # Whoever opened it would wait for a writer, and so run into the time limit.
    os.mkfifo(pipe := tmp_path / "pipe.tex")
    (query := tmp_path / "own.rq").write_text("ASK {}")
    (draft := tmp_path / "draft.md").write_text(DRAFT)
    (table := tmp_path / "table.tex").write_text("Heron-3B & 11.1 \\\\")
    assert assistant.refusal("query", query=str(query)) == f"No named query matches '{query}'."
    assert "the draft has no table to check" in assistant.refusal("check", draft=str(draft))
    assert assistant.refusal("paper", name=str(pipe)).startswith("No paper matches")
    assert assistant.refusal("trace", result=str(pipe)).startswith("No result id matches")
    latex = rf"""\documentclass{{article}}\begin{{document}}\input{{{table}}}
        \begin{{table}}\caption{{Accuracy on PondQA.}}\begin{{tabular}}{{lr}}
        Model & Accuracy \\ Egret-7B & 61.3 \\ Ibis & 66.0 \\ \end{{tabular}}\end{{table}}\end{{document}}"""
    assert assistant.ask("check", draft=latex)["notes"][0].startswith(f"draft: line 1: '{table}' is not read")
    with pytest.raises(MCPError, match="There is no resource"):
        assistant.read(draft.as_uri())


def test_no_address_that_a_call_names_is_asked(assistant):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a"
        assert assistant.refusal("query", query=f"ASK {{ SERVICE <{url}> {{}} }}").startswith("SERVICE is refused")
        assert assistant.refusal("query", query=f"LOAD <{url}>").startswith("Updates are refused (LOAD)")
        assert assistant.refusal("query", query=f"ASK FROM <{url}> {{}}").startswith(f"The graph <{url}> is refused")
        assert assistant.refusal("paper", name=url).startswith("No paper matches")
        assert "no table to check" in assistant.refusal("check", draft=url)
        assistant.refusal("check", draft=json.dumps({"@context": url, "@id": "urn:a", "name": "A"}))
        assert select.select([listener], [], [], 0)[0] == []


def test_the_ontology_and_the_named_queries_are_resources(assistant):
    listed = [str(each.uri) for each in assistant.wait(assistant.client.list_resources).resources]
    assert all(map(assistant.read, listed))
    assert assistant.read("kg://ontology/kg.ttl") == (resources.ONTOLOGY / "kg.ttl").read_text()
    assert "- `benchmarks`: The benchmarks that have results" in assistant.read("kg://queries")
    assert assistant.ask("query", query=assistant.read("kg://queries/benchmarks"))["rows"]


def test_calls_at_once_get_their_own_answers(assistant):
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda n: assistant.ask("query", query=f"SELECT ({n} AS ?n) {{}}")["rows"], range(8))
    assert list(answers) == [[{"n": n}] for n in range(8)]


def test_a_store_is_seen_as_it_is_made_and_changed(graph, add):
    with connected(graph.path) as assistant:
        assert str(graph.path) in assistant.refusal("best", benchmark="Board")
        add("a.csv", {"method": "Wren"})
        assert columns(assistant.ask("search", text="wren"), "name") == [("Wren",)]
        add("b.csv", *({"method": f"Wren-{n}x", "shots": shots, "value": shots} for n in range(8) for shots in "05"))
        assert assistant.ask("search", text="wren", kind="method")["total"] == 9
        assert columns(assistant.ask("effects"), "cases_shown") == [("1 to 6 of 8",), ("7 to 8 of 8",)]


def test_a_call_is_stopped_at_the_time_limit_and_the_next_is_answered(examples):
    with connected(examples.path, "--timeout", "1") as assistant:
        stopped = assistant.refusal("query", query=ENDLESS)
        assert stopped == "The query was stopped: it ran longer than the limit of 1 s (--timeout)."
        assert assistant.ask("query", query="ASK {}")["rows"] == [{"ask": True}]


def test_an_older_client_gets_only_the_protocol_and_the_server_ends_with_its_input(examples):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    command = [sys.executable, *COMMAND, "--store", examples.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "kg"
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params={"name": "check", "arguments": {"draft": DRAFT}})
        assert json.loads(server.stdout.readline())["result"]["isError"] is False
        send(id=3, method="tools/call", params={"name": "query", "arguments": {"query": ENDLESS}})
        rest, _ = server.communicate(timeout=20)
    assert server.returncode == 0
    assert all(json.loads(line)["id"] == 3 for line in rest.splitlines())


def test_without_the_sdk_the_message_names_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "kg.mcp.server", raising=False)
    monkeypatch.delattr("kg.mcp.server", raising=False)
    ran = cli("mcp")
    assert (ran.code, ran.out) == (2, "")
    assert "install results-kg with its extra `mcp`" in " ".join(ran.err.split())
