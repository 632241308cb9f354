import gzip
import json
import zipfile
from pathlib import Path

import pytest

import kg

ROWS = "method,benchmark,metric,value\nЦапля,SQuAD,F1,88.5\n"
NOTICE = "it is not UTF-8, and was read as cp1252; if that is wrong, name another with --encoding"
MAIN = r"\documentclass{article}\begin{document}Über \input{part}\end{document}"
PART = r"""\begin{table}\caption{Results on SQuAD}\begin{tabular}{lr}
Model & F1 \\ Цапля & 88.5 \\ Wren & 80.1 \\ \end{tabular}\end{table}"""


def methods(graph):
    return sorted(row.method for row in graph.results())


def test_a_file_that_is_not_unicode_gets_a_notice(graph):
    assert NOTICE in graph.ingest(kg.Pasted(ROWS.encode("cp1251")))[0].notes


def test_the_named_encoding_holds_for_a_rebuild_a_correction_and_a_trace(cli, graph):
    Path("runs.csv").write_bytes(ROWS.encode("cp1251"))
    ran = cli("ingest", "runs.csv", "--encoding", "Windows-1251")
    assert (ran.code, "--encoding" in ran.out + ran.err) == (0, False)
    graph.rebuild()
    graph.correct(graph.results()[0], unit="percent")
    assert methods(graph) == ["Цапля"]
    assert graph.trace(graph.results()[0])[0].lines[1].before == "Цапля,SQuAD,F1,"


def test_a_preview_and_a_check_take_the_encoding(cli, graph):
    Path("part.tex").write_bytes(PART.encode("cp1251"))
    assert graph.preview("part.tex", encoding="cp1251")[1].results[0].method == "Цапля"
    assert NOTICE in cli("check", "part.tex").out
    ran = cli("check", "part.tex", "--encoding", "cp1251")
    assert (ran.code, "--encoding" in ran.out) == (0, False)


@pytest.mark.parametrize("name", ["main.tex", "paper.zip"])
def test_an_included_file_has_its_own_notice_and_error(graph, name):
    Path("main.tex").write_bytes(MAIN.encode())
    Path("part.tex").write_bytes(PART.encode("cp1251"))
    with zipfile.ZipFile("paper.zip", "w") as archive:
        archive.write("main.tex")
        archive.write("part.tex")
    assert [note for note in graph.ingest(name)[0].notes if "--encoding" in note] == [f"part.tex: {NOTICE}"]
    assert graph.ingest(name, encoding="utf-8")[0].problems[0].startswith("part.tex line 2: the byte 0xD6 does not fit")
    graph.ingest(name, encoding="cp1251")
    assert methods(graph) == ["Wren", "Цапля"]


@pytest.mark.parametrize(("encoding", "pack"), [("utf-16", bytes), ("cp1251", bytes), ("cp1251", gzip.compress)])
def test_a_list_that_is_read_entry_by_entry_is_decoded_as_any_file(graph, encoding, pack):
    entry = json.dumps({"title": "Цапля at Dawn", "abstract": "We wade.", "year": 2020}, ensure_ascii=False)
    graph.ingest(kg.Pasted(pack(entry.encode(encoding)), "papers.jsonl"), encoding="cp1251")
    assert [row.title for row in graph.papers()] == ["Цапля at Dawn"]


@pytest.mark.parametrize("name", ["klingon", "hex", "rot13", "unicode_escape", "undefined", "a\0"])
def test_what_is_no_encoding_of_text_is_refused(graph, name):
    with pytest.raises(kg.KgError, match="is no encoding of text files"):
        graph.ingest(kg.Pasted(ROWS), encoding=name)


def test_a_query_file_may_be_any_unicode(graph):
    graph.ingest(kg.Pasted(ROWS))
    query = 'SELECT ("é" AS ?letter) {}'
    Path("wide.rq").write_bytes(query.encode("utf-16"))
    Path("narrow.rq").write_bytes(query.encode("cp1252"))
    assert graph.query("wide.rq")[0]["letter"] == "é"
    with pytest.raises(kg.KgError, match="not Unicode"):
        graph.query("narrow.rq")
