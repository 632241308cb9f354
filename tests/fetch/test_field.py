"""`--fetch` and `--follow`, against the test's own arXiv."""

import os
from pathlib import Path

import pytest

import kg
from kg.ingest import downloads

BIB = """@article{a, title={Auk: A Diver}, journal={arXiv preprint arXiv:2101.00001}, year={2021}}
@misc{b, title={Brant: A Goose}, eprint={2101.00002v2}, archivePrefix={arXiv}}
@inproceedings{c, title={Crake: A Rail}, doi={10.1000/crake}}
@misc{again, title={Auk: A Diver}, url={https://arxiv.org/abs/2101.00001}}
"""
WORKS = {"Auk": "2101.00001", "Brant": "2101.00002", "Crake": None, "Dunlin": "2101.00004", "Eider": "2101.00005"}


def paper(own, *baselines):
    rows = "".join(rf"{name} \cite{{{name}}} & {50 + at}.5 \\ " for at, name in enumerate(baselines))
    items = "".join(
        rf"\bibitem{{{name}}} A. Author. \newblock {name}: a bird that scores. \newblock "
        + (f"arXiv preprint arXiv:{WORKS[name]}, 2021.\n" if WORKS[name] else "In CVPR, 2021.\n")
        for name in baselines
    )
    return (
        rf"\documentclass{{article}}\title{{{own}: a bird that scores}}\begin{{document}}\maketitle"
        rf"\begin{{abstract}}We propose {own}, a new model.\end{{abstract}}\section{{Results}}"
        r"\begin{table}\caption{Results on BoolQ}\begin{tabular}{lc}Method & Accuracy \\ \hline "
        rf"{rows}{own} (ours) & 70.5 \\ \end{{tabular}}\end{{table}}"
        rf"\begin{{thebibliography}}{{9}}{items}\end{{thebibliography}}\end{{document}}"
    ).encode()


@pytest.fixture(autouse=True)
def _papers(server):
    for name, number in WORKS.items():
        server.on(f"/e-print/{number}", (200, paper(name, *["Eider"] * (name != "Eider"))))


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def asked(server):
    return [path.removeprefix("/e-print/") for path in server.paths]


def test_a_bibliography_is_announced_fetched_at_the_rate_and_not_fetched_again(cli, server, waits):
    ran = cli("ingest", saved("refs.bib", BIB), "--fetch", "--format", "json")
    assert ran.err.splitlines()[:2] == [
        "Listed: 2 papers to fetch from arXiv (2101.00001, 2101.00002). At one request every 3 seconds, that takes "
        "about 6 seconds. Cannot be fetched: 1.",
        "refs.bib: 'Crake: A Rail': the entry gives no arXiv id, only the DOI 10.1000/crake",
    ]
    assert ran.err.count("Crake") == 1
    assert [(row["location"], row["status"], row["results"]) for row in ran.rows] == [
        ("refs.bib", "added", 0),
        ("arxiv:/2101.00001", "added", 2),
        ("arxiv:/2101.00002", "added", 2),
        ("refs.bib: 'Crake: A Rail'", "failed", 0),
    ]
    assert (ran.code, waits) == (1, [3])
    again = cli("ingest", saved("ids.txt", "2101.00001v3\n2101.00002\n"), "--fetch")
    assert (again.code, again.err) == (0, "Listed: nothing to fetch. In the store already: 2.\n")
    assert asked(server) == ["2101.00001", "2101.00002"]
    assert "kg-journal" not in os.listdir(".kg")  # noqa: PTH208


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_is_read_as_people_type_it_and_a_preview_asks_for_nothing(graph, server, encoding):
    lines = [
        "arxiv_id",
        "# To read",
        "  2101.00001  ",
        "- arXiv: 2101.00002v2 [cs.CL]",
        "3. [Auk](https://arxiv.org/pdf/2101.00003v1.pdf), 1234.56 points",
        "",
        "arxiv.org/abs/2101.00004?context=cs # not 2101.00009",
        "https://doi.org/10.48550/arXiv.2101.00005",
        "https://huggingface.co/papers/2101.00006, https://www.alphaxiv.org/abs/2101.00007",
        '"math.GT/0309136";',
        "2101.00002v1",
        "2101.0001",
        "https://example.org/pdf/2101.00008",
        "10.1145/3292.33307",
        "The one about birds",
    ]
    rows = graph.preview(saved("ids.txt", "\r\n".join(lines).encode(encoding)), fetch=True)
    assert [row.location.removeprefix("arxiv:/") for row in rows if row.explanation] == [
        *("2101.00001", "2101.00002v2", "2101.00003v1", "2101.00004", "2101.00005", "2101.00006", "2101.00007"),
        "math/0309136",
    ]
    assert [f"{row.location}: {row.problems[0]}" for row in rows if row.problems] == [
        "ids.txt: line 12: 2101.0001 is no arXiv id, which has a year, a month and five digits, or four to 2014",
        "ids.txt: line 13: 'https://example.org/pdf/2101.00008' is no address of a paper on arXiv",
        "ids.txt: line 14: '10.1145/3292.33307' is no address of a paper on arXiv",
        "ids.txt: line 15: 'The one about birds' holds no arXiv id",
    ]
    assert "about 24 seconds" in rows.notes[0]
    assert (server.paths, graph.path.exists()) == ([], False)


def test_the_flag_needs_a_list_and_a_list_the_flag(cli, write_rows, server):
    ran = cli("ingest", write_rows("a.csv", {}), "--fetch")
    assert (ran.code, ran.err[:28]) == (2, "--fetch needs a BibTeX file,")
    ran = cli("ingest", saved("ids.txt", "2101.00001\n2101.00002\n"))
    assert (ran.code, ran.err) == (2, "ids.txt: it is a list of arXiv ids; --fetch gets their papers\n")
    assert cli("ingest", "--fetch", "2101.00001").code == 0
    assert asked(server) == ["2101.00001"]


def test_a_paper_that_was_read_from_a_file_is_not_fetched(graph, server):
    graph.ingest(saved("2101.00001v1.tex", paper("Auk")), saved("b.tex", paper("Brant")))
    bib = (
        "@misc{a, title={Other}, eprint={2101.00001}}\n@misc{b, title={Brant: A Bird That Scores}, eprint={2101.00002}}"
    )
    assert [row.status for row in graph.ingest(kg.Pasted(bib), fetch=True)] == ["added", "skipped", "skipped"]
    assert server.paths == []


def test_a_paper_that_is_missing_or_damaged_costs_only_itself(graph, server):
    server.on("/e-print/2101.00002", (200, b"%PDF-1.4 cut"))
    rows = graph.ingest(kg.Pasted("2101.00009\n2101.00002\n2101.00001"), fetch=True)
    assert [row.status for row in rows] == ["failed", "failed", "added"]
    assert rows[0].problems == ("arXiv has no such paper or version, or it is withdrawn",)


def test_nothing_more_is_asked_of_a_server_that_wants_a_long_wait(graph, server):
    server.on("/e-print/2101.00002", (429, b"", {"Retry-After": 3600}))
    rows = graph.ingest(kg.Pasted("2101.00001\n2101.00002\n2101.00004"), fetch=True)
    assert rows[2].problems == ("not asked for, since arXiv has asked for a long wait: try later",)
    assert asked(server) == ["2101.00001", "2101.00002"]


def test_the_most_used_baselines_are_followed_one_step(graph, server):
    given = (
        saved("x.tex", paper("Xenops", "Auk", "Crake", "Dunlin")),
        saved("y.tex", paper("Yuhina", "Crake", "Dunlin", "Brant")),
    )
    graph.ingest(saved("2101.00001.tex", paper("Auk")))
    planned = graph.preview(given, follow=1)
    assert [(row.location, *row.explanation, *row.problems) for row in planned] == [
        ("arxiv:/2101.00004", "Would be fetched: Dunlin, a baseline in 2 papers"),
        ("arxiv:/2101.00001", "In the store already"),
        ("Crake, a baseline in 2 papers", "the reference to 'Crake: a bird that scores' gives no arXiv id"),
    ]
    assert server.paths == []
    told = []
    rows = graph.ingest(given, follow=1, progress=lambda *said: told.append((said[0], len(server.paths))))
    assert (planned.notes[0], 0) in told
    assert [row.status for row in rows] == ["added", "added", "added", "skipped"]
    graph.ingest(given, follow=5)
    assert asked(server) == ["2101.00004", "2101.00002"]
    assert len(list((graph.path / "generations").iterdir())) == 1


@pytest.mark.parametrize("stop_at", ["2101.00002", "2101.00004", "2101.00005"])
def test_an_interrupted_fetch_goes_on_and_ends_as_any_other(graph, server, monkeypatch, stop_at):
    monkeypatch.setattr(downloads, "PAPERS_PER_ROUND", 1 + (stop_at == "2101.00002"))
    server.on("/e-print/2101.00001", (200, paper("Auk", "Dunlin", "Eider")))
    ids = saved("ids.txt", "2101.00001\n2101.00002\n")

    def interrupt(doing, done, total):
        if doing == f"Fetching arxiv:/{stop_at}":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graph.ingest(ids, fetch=True, follow=2, progress=interrupt)
    rows = graph.ingest(ids, fetch=True, follow=2)
    assert sorted(asked(server)) == ["2101.00001", "2101.00002", "2101.00004", "2101.00005"]
    assert [row.status for row in rows] == ["added"] * 4
    assert not (graph.path / "kg-journal").exists()
