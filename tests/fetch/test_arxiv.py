import gzip

import pytest

from kg.fetch import Fetched, fetch

TEX = rb"\documentclass{article}\begin{document}\section{Results}\end{document}"
PDF = b"%PDF-1.5 a paper"


@pytest.mark.parametrize(
    ("text", "paper"),
    [
        ("arxiv:2205.11916", "2205.11916"),
        ("arXiv:cs.CL/0112017v2", "cs/0112017v2"),
        ("https://arxiv.org/abs/0704.0001v1", "0704.0001v1"),
    ],
)
def test_the_source_comes_first(server, text, paper):
    server.on(f"/e-print/{paper}", (200, gzip.compress(TEX), {"Content-Encoding": "x-gzip"}))
    assert fetch(text) == [Fetched(f"arxiv:/{paper}", TEX)]


@pytest.mark.parametrize("content", [PDF, gzip.compress(TEX, mtime=0)])
def test_a_source_is_kept_as_it_is_served(server, content):
    server.on("/e-print/2205.11916", (200, content))
    assert fetch("arxiv:2205.11916")[0].content == content


@pytest.mark.parametrize(
    "answer", [(403,), (404,), (200, gzip.compress(b"%!PS-Adobe")), (200, rb"\documentclass{article}\includepdf{a}")]
)
def test_without_a_latex_source_the_pdf_is_read(server, answer):
    server.on("/e-print/2205.11916", answer)
    server.on("/pdf/2205.11916", (200, PDF))
    assert fetch("arxiv:2205.11916") == [Fetched("arxiv:/2205.11916", PDF)]


def test_requests_are_three_seconds_apart_across_redirects_retries_and_papers(server, waits):
    server.on("/e-print/2205.11916", (301, b"", {"Location": "/src/2205.11916"}))
    server.on("/src/2205.11916", (503,), (200, TEX))
    server.on("/e-print/2205.11917", (200, TEX))
    fetch("arxiv:2205.11916")
    fetch("arxiv:2205.11917")
    assert len(server.paths) == 4
    assert sum(waits) == 9


def test_failures_have_a_plain_cause(server, cause):
    assert cause("arxiv:../help").startswith("not an arXiv id")
    assert server.paths == []
    assert cause("arxiv:2205.11916v9") == "arXiv has no such paper or version, or it is withdrawn"
    server.on("/pdf/2205.11916", (200, b"<html>The PDF is being made.</html>"))
    assert cause("arxiv:2205.11916") == "arXiv gives no LaTeX source, and a page in place of the PDF: try later"
