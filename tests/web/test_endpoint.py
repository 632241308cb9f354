import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import rdflib
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore

KG = rdflib.Namespace("https://w3id.org/results-kg/ontology#")
SELECT = 'SELECT ?word ?n { VALUES (?word ?n) { ("é, <b>" 1) } }'
CONSTRUCT = 'CONSTRUCT { <urn:a> <urn:b> "é" } {}'
TRIPLE = (rdflib.URIRef("urn:a"), rdflib.URIRef("urn:b"), rdflib.Literal("é"))
JSON = "application/sparql-results+json"
XML = "application/sparql-results+xml"


@pytest.fixture(scope="module")
def listener():
    """A server on this machine that notes each connection."""

    class Noting(BaseHTTPRequestHandler):
        def handle(self):
            self.server.visits.append(self.client_address)

    with HTTPServer(("127.0.0.1", 0), Noting) as server:
        server.visits = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_get_and_both_kinds_of_post_give_the_same_answer(served):
    got = served.ask(SELECT)
    form = served.client.post("/sparql", data={"query": SELECT})
    direct = served.client.post("/sparql", content=SELECT, headers={"Content-Type": "application/sparql-query"})
    assert got.json()["results"]["bindings"][0]["word"] == {"type": "literal", "value": "é, <b>"}
    assert form.content == direct.content == got.content


@pytest.mark.parametrize(
    ("accept", "media_type", "part"),
    [
        ("", JSON, '"vars":["word","n"]'),
        (XML, XML, "<literal>é, &lt;b&gt;</literal>"),
        ("text/csv", "text/csv", 'word,n\r\n"é, <b>",1\r\n'),
        ("text/tab-separated-values", "text/tab-separated-values", '?word\t?n\n"é, <b>"\t1\n'),
        (f"text/csv;q=0.5, {XML};q=0.9, */*;q=0.1", XML, "<sparql"),
        (f"*/*, {JSON};q=0", XML, "<sparql"),
        ("*/*, TEXT/CSV", "text/csv", "word,n"),
        ("text/*", "text/csv", "word,n"),
    ],
)
def test_rows_come_in_the_format_that_the_client_likes_best(served, accept, media_type, part):
    response = served.ask(SELECT, accept)
    assert response.headers["content-type"].partition(";")[0] == media_type
    assert part in response.text


@pytest.mark.parametrize("accept", ["*/*", "application/n-triples", "application/rdf+xml", "application/ld+json"])
def test_a_graph_comes_in_turtle_unless_another_format_is_asked_for(served, accept):
    response = served.ask(CONSTRUCT, accept)
    media_type = response.headers["content-type"].partition(";")[0]
    assert media_type == accept.replace("*/*", "text/turtle")
    assert list(rdflib.Graph().parse(data=response.text, format=media_type)) == [TRIPLE]


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({"method": "GET"}, 400, "Give one `query` parameter, not 0"),
        ({"method": "GET", "params": {"query": ["ASK {}", "ASK {}"]}}, 400, "Give one `query` parameter, not 2"),
        ({"method": "GET", "params": {"query": "SELECT * {\n?s ?p }"}}, 400, "SPARQL syntax error at line 2"),
        ({"method": "GET", "params": {"query": "SELECT ?service {\n?s ?p }"}}, 400, "SPARQL syntax error at line 2"),
        ({"method": "GET", "params": {"query": ""}}, 400, "the query ends too early"),
        ({"method": "GET", "params": {"query": "ASK {}"}, "headers": {"Accept": "image/png"}}, 406, JSON),
        ({"method": "GET", "params": {"query": "ASK {}", "default-graph-uri": "no iri"}}, 400, "cannot be run"),
        ({"method": "POST", "content": "ASK {}"}, 415, "application/sparql-query"),
        ({"method": "POST", "content": b"\xff", "headers": {"Content-Type": "application/sparql-query"}}, 400, "UTF-8"),
        ({"method": "PUT"}, 405, "Method Not Allowed"),
        ({"method": "POST", "data": {"update": "CLEAR ALL"}}, 400, "Updates are refused"),
        ({"method": "POST", "data": {"query": "# why\nCLEAR ALL"}}, 400, "Updates are refused (CLEAR)"),
        (
            {"method": "POST", "content": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}},
            400,
            "Updates are refused",
        ),
    ],
)
def test_a_bad_request_gets_its_cause_as_plain_text(served, request_, status, message):
    response = served.client.request(url="/sparql", **request_)
    assert (response.status_code, response.headers["content-type"]) == (status, "text/plain; charset=utf-8")
    assert message in response.text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("ASK { SERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { FILTER EXISTS { sErViCe SILENT<URL>{ ?s ?p ?o } } }", "SERVICE is refused"),
        ("SELECT * { BIND (<URL> AS ?service) SERVICE ?service { ?s ?p ?o } }", "SERVICE is refused"),
        ("SELECT * { # a comment that a carriage return ends\rSERVICE <URL> { ?s ?p ?o }\n}", "SERVICE is refused"),
        ("PREFIX : <URL> ASK { SERVICE:x { ?s ?p ?o } }", "SERVICE is refused"),
        ("PREFIX : <URL> ASK { ?s ?p trueSERVICE:x { ?s ?p ?o } }", "syntax error"),
        ("ASK { SER\\u0056ICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("SELECT * FROM <URL> { ?s ?p ?o }", "nothing is fetched"),
        ("SELECT * FROM NAMED <URL> { GRAPH ?g { ?s ?p ?o } }", "nothing is fetched"),
        ("LOAD <URL>", "Updates are refused"),
    ],
)
def test_nothing_reaches_the_network(served, listener, query, message):
    response = served.ask(query.replace("URL", f"http://127.0.0.1:{listener.server_port}/"))
    assert (response.status_code, listener.visits) == (400, [])
    assert message in response.text


def test_nothing_reaches_a_file(served, tmp_path):
    (query := tmp_path / "private.rq").write_text("ASK {}")
    (data := tmp_path / "private.nt").write_text("<urn:a> <urn:b> <urn:c> .")
    assert served.ask(str(query)).status_code == 400
    assert "nothing is fetched" in served.ask(f"ASK FROM <{data.as_uri()}> {{ ?s ?p ?o }}").text
    assert "nothing is fetched" in served.ask("ASK { ?s ?p ?o }", **{"default-graph-uri": data.as_uri()}).text


def test_keywords_within_names_strings_and_comments_are_no_keywords(served):
    query = 'SELECT ?service ?SERVICE { BIND ("SERVICE FROM <urn:x>" AS ?service) } # SERVICE FROM <urn:x>'
    assert served.ask(query, "text/csv").text == "service,SERVICE\r\nSERVICE FROM <urn:x>,\r\n"


def test_the_request_may_choose_the_graphs(served):
    def count(pattern, clause="", **parameters):
        return int(served.ask(f"SELECT (COUNT(*) AS ?n) {clause} {{ {pattern} }}", "text/csv", **parameters).text[3:])

    one, other = served.ask("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } } LIMIT 2", "text/csv").text.split()[1:]
    own = count(f"GRAPH <{one}> {{ ?s ?p ?o }}")
    assert 0 < own < count("?s ?p ?o")
    assert count("?s ?p ?o", f"FROM <{one}>") == own
    assert count("?s ?p ?o", f"FROM <{other}>", **{"default-graph-uri": one}) == own
    assert count("GRAPH ?g { ?s ?p ?o }", **{"named-graph-uri": one}) == own
    assert count("GRAPH ?g { ?s ?p ?o }", **{"default-graph-uri": one}) == 0
    assert count("?s ?p ?o", **{"named-graph-uri": one}) == 0


@pytest.mark.parametrize(
    ("method", "encoding"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning:SPARQLWrapper")
def test_sparqlwrapper_works_unchanged(served, method, encoding):
    def ask(query, return_format=None):
        client = SPARQLWrapper.SPARQLWrapper(f"{served.address}/sparql")
        client.setMethod(method)
        client.setRequestMethod(encoding)
        client.setQuery(query)
        if return_format:
            client.setReturnFormat(return_format)
        return client.queryAndConvert()

    assert ask(SELECT).getElementsByTagName("literal")[0].firstChild.data == "é, <b>"
    assert ask("ASK {}", SPARQLWrapper.JSON)["boolean"] is True
    assert ask(SELECT, SPARQLWrapper.CSV).decode() == 'word,n\r\n"é, <b>",1\r\n'
    assert ask(SELECT, SPARQLWrapper.TSV).startswith(b"?word\t?n\n")
    assert list(ask(CONSTRUCT)) == [TRIPLE]
    assert ask(CONSTRUCT, SPARQLWrapper.TURTLE).decode() == '<urn:a> <urn:b> "é" .\n'
    assert [quad[:3] for quad in ask(CONSTRUCT, SPARQLWrapper.JSONLD)] == [TRIPLE]
    with pytest.raises(SPARQLWrapper.SPARQLExceptions.QueryBadFormed, match="syntax error at line 1"):
        ask("SELECT * {")


@pytest.mark.parametrize(
    "options", [{}, {"method": "POST"}, {"method": "POST_FORM", "returnFormat": "json"}], ids=json.dumps
)
def test_rdflibs_sparql_store_works_unchanged(served, examples, options):
    graph = rdflib.Graph(SPARQLStore(f"{served.address}/sparql", **options))
    assert set(map(str, graph.subjects(rdflib.RDF.type, KG.Result))) == {row.id for row in examples.results()}
    assert [row.n.toPython() for row in graph.query(SELECT)] == [1]
    assert (None, KG.method, None) in graph
    assert len(graph) == examples.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")[0]["n"]


def test_rdflibs_sparql_store_reads_a_constructed_graph(served):
    assert list(rdflib.Graph(SPARQLStore(f"{served.address}/sparql")).query(CONSTRUCT)) == [TRIPLE]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("127.0.0.1", 200),
        ("other.example", 400),
        ("localhost.other.example", 400),
        ("127.0.0.1@other.example", 400),
    ],
)
def test_a_foreign_host_header_is_refused(served, host, status):
    assert served.client.get("/sparql?query=ASK{}", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("path", ["/", "/sparql", "/sparql?query=ASK{}", "/no/such/page"])
def test_every_response_allows_content_from_this_server_only(served, path):
    headers = served.client.get(path).headers
    sources = {source for rule in headers["content-security-policy"].split(";") for source in rule.split()[1:]}
    assert sources == {"'self'", "'none'"}
    assert headers["x-content-type-options"] == "nosniff"
    assert "access-control-allow-origin" not in headers


def test_relative_iris_have_a_base_but_name_no_graph(served):
    found = served.ask("SELECT (<method/owl> AS ?iri) {}").json()["results"]["bindings"]
    assert found == [{"iri": {"type": "uri", "value": "https://w3id.org/results-kg/id/method/owl"}}]
    assert served.ask("ASK FROM <data.ttl> {}").status_code == 400
    assert served.ask("ASK { ?s ?p }").text.endswith(": ASK { ?s ?p }\n")


def test_results_are_found_as_prov_entities(served):
    assert served.ask("ASK { ?r a/rdfs:subClassOf* prov:Entity ; kg:value ?value }").json()["boolean"] is True
