"""A document's control and bidirectional characters are shown as escapes, in every format."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest
import rdflib

CHARACTERS = "\x1b\x7f\x9b\u061c\u200f\u202e\u2066"
RAW = re.compile(f"[{CHARACTERS}\r]")
MARK = f"x{CHARACTERS}]0;y"
QUESTIONS = (
    "sources",
    "results",
    "leaderboard Board",
    "baselines Board",
    "compare A B",
    "lineage A",
    "papers",
    "effects",
    "corrections",
    "query results",
    "query CONSTRUCT{?s?p?o}{?s?p?o}",
)


@pytest.fixture
def marked(graph, add):
    shared = {"paper": f"Title {MARK}", f"key{MARK}": MARK, "split": MARK}
    rows = [{"method": "A", "shots": 0}, {"method": "A", "shots": 5}, {"method": "B", "shots": 0}, {"method": MARK}]
    add(f"runs{MARK}.csv", *({**shared, "value": 50 + at, **row} for at, row in enumerate(rows)))
    graph.derive("A", f"Base {MARK}")
    graph.annotate(graph.results("B"), MARK)
    return graph


@pytest.mark.parametrize("output_format", ["table", "markdown", "csv", "json", "latex"])
def test_no_answer_holds_them_raw(marked, cli, output_format):
    for question in (*QUESTIONS, f"trace {marked.results('B')[0].id}", f"paper {marked.papers()[0].id}"):
        ran = cli(*question.split(), "--format", output_format)
        assert ran.code == 0, ran.err
        assert not RAW.findall(ran.out + ran.err), question
    assert "\\u202e" in cli("results", "--format", output_format).out or output_format == "latex"


def test_json_and_turtle_lose_nothing(marked, cli):
    assert cli("results", "-f", "json").rows == json.loads(json.dumps(marked.results().to_dicts()))
    assert "\x1b" in marked.results("B")[0].source + marked.results("B")[0].user_notes[0]
    query = "CONSTRUCT { ?s ?p ?o } { ?s ?p ?o FILTER (!isNumeric(?o)) }"
    assert set(rdflib.Graph().parse(data=cli("query", query).out)) == set(marked.query(query))


def test_nor_do_messages(marked, cli, write_rows):
    bad = write_rows(f"bad{MARK}.csv", {"value": MARK}, {"unit": MARK}, {"method": MARK})
    calls = [("ingest", bad), ("ingest", "--preview", bad), ("check", bad), ("bibtex",), ("lineage", "x0y"), ("undo",)]
    for call in calls:
        ran = cli(*call)
        assert ran.out + ran.err
        assert not RAW.findall(ran.out + ran.err), call


def test_nor_the_progress_bar_or_a_librarys_warning(write_rows):
    script = "from kg.cli import main; import logging, atexit; "
    script += "atexit.register(logging.getLogger('parser').warning, 'saw \\u202e'); main()"
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", script, "ingest", write_rows("a\u202e\x9b.csv", {})]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert "saw \\u202e" in shown.decode()
    assert not re.findall("[\u202e\x9b]", shown.decode())
