RUNS = b"method,benchmark,metric,value,unit\nHeron,Board,accuracy,%d,percent\n"


def test_a_url_is_ingested_replaced_rebuilt_without_the_network_and_removed(graph, server):
    url = server.on("/runs.csv", (200, RUNS % 60), (200, RUNS % 70))
    assert [graph.ingest(url)[0].status for _ in range(2)] == ["added", "replaced"]
    graph.rebuild()
    assert [(row.source, row.value) for row in graph.results()] == [("runs.csv", 70)]
    assert len(server.paths) == 2
    assert graph.remove(url)[0].location == url


def test_a_url_that_fails_costs_only_itself(cli, server, write_rows):
    ran = cli("ingest", f"{server.url}/gone.csv", write_rows("a.csv", {}))
    assert ran.code == 1
    assert ran.err.startswith(f"{server.url}/gone.csv: ")
    assert len(cli("results", "--format", "json").rows) == 1


def test_the_charset_of_a_header_is_kept_for_a_rebuild_and_can_be_overruled(graph, server):
    rows = (RUNS % 60).decode().replace("Heron", "цапля")
    url = server.on("/runs.csv", (200, rows.encode("koi8-r"), {"Content-Type": "text/csv; charset=KOI8-R"}))
    graph.ingest(url)
    graph.rebuild()
    assert graph.results()[0].method == "цапля"
    graph.ingest(url, encoding="cp1251")
    assert graph.results()[0].method == "ГБРМС"
