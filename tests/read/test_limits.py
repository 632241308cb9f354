import gzip
import json
import re
import resource
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from kg.errors import DocumentError
from kg.read import limits
from kg.read.python_data import assigned_values
from tests.documents import table_writers as write
from tests.documents.growing import GROWING, JSON_LD, RDF_XML, board, pwc_task, tarred
from tests.documents.pdf_writer import Pdf
from tests.documents.reading import extracted

LIMITS = {name: each for name, each in vars(limits).items() if isinstance(each, limits.Limit)}
TABULAR = write.latex(board(3)).decode()


def said_of(content, name="document"):
    """Why the document, or any part of it, is refused."""
    try:
        return [str(notice) for notice in extracted(content, name)[1].notices if notice.refused]
    except DocumentError as error:
        return [str(error)]


def paper(body):
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{TABULAR}{body}\n\\end{{document}}\n"


def nested(opening, closing, depth, inner=""):
    return opening * depth + inner + closing * depth


def with_field(content, value):
    """A JSON object with one more field."""
    return content[:-1] + b', "more": %b}' % value.encode()


def grown(kind, way, n):
    return pytest.param(lambda: GROWING[kind][way](n), id=f"{kind}, {way}")


def made(label, make):
    return pytest.param(make, id=label)


def chain_of_inputs(depth):
    parts = {f"part{at}.tex": f"\\input{{part{at + 1}}}" for at in range(depth)}
    return tarred({"main.tex": paper("\\input{part0}"), **parts, f"part{depth}.tex": "The end."})


def gzipped(kind, way, n):
    return made(f"{kind}, gzipped", lambda: gzip.compress(GROWING[kind][way](n)))


def table_in(kind, rows, columns):
    return made(kind, lambda: write.WRITERS[kind](board(rows, columns)))


_LIST = nested("[", "]", 20)
_CARD = "---\nbase_model: lab/wren\nmore: {}\n---\n" + write.markdown(board(3)).decode()
_XML_RESULT = '<kg:Result rdf:about="urn:a">{}</kg:Result></rdf:RDF>'
_LARGE_ENTRY = json.dumps([pwc_task(0, 1), {**pwc_task(1, 1), "more": ["word"] * 40_000}]).encode()

# For each limit, a value to lower it to, and documents that are past that and within the real one.
LOWERED = {
    "TEXT": (
        500,
        *(table_in(kind, 40, 3) for kind in ("Markdown", "HTML", "CSV", "XLSX", "aligned text")),
        grown("model card", "metrics", 20),
        grown("benchmark page", "rows", 50),
        grown("joined board", "rows", 20),
    ),
    "LINES": (30, grown("Markdown", "prose", 20), grown("text board", "rows", 40)),
    "RESULT_ROWS": (10, grown("results file", "rows", 11)),
    "UNPACKED": (
        1000,
        table_in("XLSX", 3, 3),
        grown("LaTeX", "files in a tar", 5),
        grown("LaTeX", "files in a zip", 5),
        gzipped("BibTeX", "entries", 20),
        gzipped("Anthology XML", "papers", 40),
    ),
    "STREAM": (1000, gzipped("Papers with Code", "rows", 10), gzipped("RDF", "Turtle results", 40)),
    "MEMBERS": (4, table_in("XLSX", 3, 3), grown("LaTeX", "files in a tar", 4), grown("LaTeX", "files in a zip", 4)),
    "LOG_MEMBERS": (4, grown("Inspect", "samples in a zip", 4)),
    "LOG_HEADER": (100, grown("Inspect", "samples in a zip", 1)),
    "CELLS": (30, *(table_in(kind, 10, 3) for kind in write.WRITERS)),
    "COLUMNS": (5, *(table_in(kind, 3, 5) for kind in ("Markdown", "HTML", "XLSX", "LaTeX", "aligned text"))),
    "NESTING": (
        10,
        made("JSON", lambda: with_field(GROWING["lm-eval"]["tasks"](1), _LIST)),
        made("streamed JSON", lambda: json.dumps([pwc_task(0, 1), {"more": json.loads(_LIST)}]).encode()),
        made("YAML", lambda: _CARD.format(_LIST).encode()),
        made("JSON-LD", lambda: f'{JSON_LD}, {{"more": {_LIST}}}]}}'.encode()),
        made(
            "RDF/XML",
            lambda: (RDF_XML + _XML_RESULT.format(nested('<kg:a rdf:parseType="Resource">', "</kg:a>", 20))).encode(),
        ),
        made("XML", lambda: GROWING["Anthology XML"]["papers"](1).replace(b"On", nested("<i>", "</i>", 20).encode())),
        made(
            "XLSX", lambda: write.zipped(write.workbook_parts(write.sheet_data(board(3)) + nested("<a>", "</a>", 20)))
        ),
        made("LaTeX inputs", lambda: chain_of_inputs(20)),
    ),
    "HTML_NESTING": (10, made("HTML", lambda: b"<html>" + b"<div>" * 20 + write.html_table(board(3)))),
    "MARKDOWN_NESTING": (3, made("Markdown", lambda: write.markdown(board(3)) + b"\n> > > > > Deep.\n")),
    "ELEMENTS": (20, table_in("XLSX", 3, 3), grown("Anthology XML", "papers", 20)),
    "JSON_VALUES": (50, grown("lm-eval", "tasks", 20), grown("MTEB", "subsets", 20)),
    "ENTRY": (100_000, made("Papers with Code", lambda: _LARGE_ENTRY)),
    "ENTRY_VALUES": (10_000, made("Papers with Code", lambda: _LARGE_ENTRY)),
    "YAML_VALUES": (50, grown("model card", "aliases", 60), grown("metafile", "models", 10)),
    "BIBTEX_VALUE": (100, grown("BibTeX", "one long line", 10)),
    "STATEMENTS": (10, grown("RDF", "Turtle results", 4)),
    "TERMS": (300, grown("RDF", "Turtle results", 10)),
    "IRI": (30, grown("RDF", "Turtle results", 1)),
    "LATEX_TEXT": (1000, grown("LaTeX", "prose", 20), grown("LaTeX", "files in a zip", 5)),
    "LATEX_FILES": (3, grown("LaTeX", "files in a tar", 5)),
    "LATEX_NESTING": (10, made("LaTeX", lambda: paper(nested("{", "}", 11)).encode())),
    "LATEX_COLUMNS": (5, table_in("LaTeX", 3, 6)),
    "MACRO_CALL": (50, made("LaTeX", lambda: paper("\\def\\a{x y z }\\def\\b{\\a\\a\\a\\a\\a}\\b").encode())),
    "MACRO_TOKENS": (100, made("LaTeX", lambda: paper("\\def\\a{" + "1 " * 100 + "}" + "\\a" * 100).encode())),
    "BRANCH_TOKENS": (5, made("LaTeX", lambda: paper("\\ifblank{}{1 2 3 4 5 6}{}").encode())),
    "PDF_PAGES": (1, grown("PDF", "prose", 1)),
    "PDF_PAGE_TEXT": (100, grown("PDF", "prose", 3)),
    "PDF_COLUMNS": (3, table_in("PDF", 3, 3)),
}


@pytest.mark.parametrize(
    ("name", "most", "make"),
    [
        pytest.param(name, most, *case.values, id=f"{name}: {case.id}")
        for name, (most, *cases) in LOWERED.items()
        for case in cases
    ],
)
def test_a_refusal_names_the_limit(name, most, make, monkeypatch):
    content = make()
    assert said_of(content) == []
    monkeypatch.setattr(LIMITS[name], "most", most)
    assert f"the limit of {most:,} {LIMITS[name].counted}" in " ".join(said_of(content))


def test_an_archive_in_an_archive_is_refused():
    inner = tarred({"main.tex": paper("")})
    assert said_of(inner) == []
    assert said_of(write.zipped({"paper.tar.gz": inner})) == ["it is past the limit of 1 level of archives"]


def test_a_long_python_file_is_refused(monkeypatch):
    monkeypatch.setattr(limits.PYTHON_TEXT, "most", 5)
    with pytest.raises(limits.LimitError, match="past the limit of 5 characters of Python"):
        assigned_values("models = []")


def packed_page(operators):
    """A PDF whose one page is a packed stream."""
    file = Pdf()
    file.draw(zlib.compress(operators, 1).hex() + ">")
    return file.content().replace(b"<</Length", b"<</Filter [/ASCIIHexDecode /FlateDecode] /Length")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_a_pdf_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(limits.PDF_MEMORY, "most", 100_000_000)
    assert said_of(packed_page(b" " * 100_000_000)) == [
        "page 1: it is damaged, or past the limit of 100,000,000 bytes of memory to unpack a PDF"
    ]


def test_a_pdf_page_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits.PDF_PAGE_SECONDS, "most", 0)
    # Each form draws the next one ten times, and the last holds much that takes time and no memory.
    forms = [*[b"/Next Do " * 10] * 5, b"q Q " * 100_000]
    objects = b"".join(
        b"%d 0 obj\n<</Subtype /Form /BBox [0 0 9 9] /Resources <</XObject <</Next %d 0 R>>>> /Length %d>>\n"
        b"stream\n%b\nendstream\nendobj\n" % (number, number + 1, len(form), form)
        for number, form in enumerate(forms, 10)
    )
    file = Pdf()
    file.draw("/Next Do")
    content = file.content().replace(b"/Resources <<", b"/Resources <</XObject <</Next 10 0 R>> ")
    assert said_of(content.replace(b"xref\n", objects + b"xref\n", 1)) == [
        "page 1: it is past the limit of 0 seconds of processor time to unpack a page"
    ]


def test_each_limit_has_a_test():
    on_their_own = {"FILE", "ARCHIVE_NESTING", "PDF_MEMORY", "PDF_PAGE_SECONDS", "PYTHON_TEXT"}
    assert {*LOWERED, *on_their_own} == set(LIMITS)


def _swelling(start, mebibytes):
    """Members of a gzip file follow one another, so one is packed and then repeated."""
    return gzip.compress(start) + gzip.compress(b" " * (1 << 20)) * mebibytes


_DEEP = nested("[", "]", 20_000)
_DOUBLING = "".join(f"\\def\\{'m' * at}x{{\\{'m' * (at + 1)}x\\{'m' * (at + 1)}x}}" for at in range(40))
_ALIASES = "[&a0 [x, x]" + "".join(f", &a{at + 1} [*a{at}, *a{at}]" for at in range(40)) + "]"
_MERGED = '<mergeCells><mergeCell ref="E1:XFD1048576"/></mergeCells>'
PAST_THE_REAL = {
    "swelling.tex.gz": ("UNPACKED", lambda: _swelling(paper("").encode(), 301)),
    "deep.json": ("NESTING", lambda: with_field(GROWING["lm-eval"]["tasks"](1), _DEEP)),
    "deep.jsonld": ("NESTING", lambda: f"{JSON_LD}, {_DEEP}]}}".encode()),
    "deep-card.md": ("NESTING", lambda: _CARD.format(_DEEP).encode()),
    "deep.html": ("HTML_NESTING", lambda: b"<html>" + b"<div>" * 20_000 + write.html_table(board(3))),
    "deep.md": ("MARKDOWN_NESTING", lambda: write.markdown(board(3)) + b"\n" + b"> " * 100_000 + b"Deep.\n"),
    "deep.tex": ("LATEX_NESTING", lambda: paper(nested("{", "}", 10_000)).encode()),
    "cells.csv": ("CELLS", lambda: write.WRITERS["CSV"](board(0, 999)) + (b"Wren" + b",1" * 999 + b"\n") * 2000),
    "cells.html": ("CELLS", lambda: b"<table><tr>" + b"<td colspan=1000 rowspan=0>1" * 10 + b"<tr><td>2" * 300),
    "cells.xlsx": ("CELLS", lambda: write.zipped(write.workbook_parts(write.sheet_data(board(3)) + _MERGED))),
    "endless.tex": ("MACRO_CALL", lambda: paper("\\def\\again{x\\again}\\again").encode()),
    "doubling.tex": ("MACRO_CALL", lambda: paper(_DOUBLING + "\\x").encode()),
    "doubling-card.md": ("YAML_VALUES", lambda: _CARD.format(_ALIASES).encode()),
}


def _capped():
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def test_the_real_limits_refuse_within_a_cap_on_memory_and_time(tmp_path):
    for name, (_, make) in PAST_THE_REAL.items():
        (tmp_path / name).write_bytes(make())
    with (tmp_path / "large.csv").open("wb") as sparse:
        sparse.truncate(limits.FILE.most + 1)
    command = [sys.executable, "-m", "kg", "ingest", "--preview", "--format", "json", "large.csv", *PAST_THE_REAL]
    ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=_capped, check=False)
    assert (ran.returncode, ran.stderr) == (1, "")
    problems = {row["location"]: row["problems"] for row in json.loads(ran.stdout) if row["problems"]}
    assert f"{limits.FILE.most:,}" in problems.pop("large.csv")[0]
    assert {name: [each.partition("past ")[2] for each in said] for name, said in problems.items()} == {
        name: [str(LIMITS[limit])] for name, (limit, _) in PAST_THE_REAL.items()
    }


def test_the_docs_state_each_limit():
    page = (Path(__file__).parents[2] / "docs/reference/limits.md").read_text(encoding="utf-8")
    table = page.partition("## Documents")[2].partition("\n## ")[0]
    stated = re.findall(r"^\| ([0-9,]+)(?: (MiB|GiB))? \| ([^|]+) \|", table, re.MULTILINE)
    units = {"": 1, "MiB": 1 << 20, "GiB": 1 << 30}
    assert [(int(digits.replace(",", "")) * units[unit], counted) for digits, unit, counted in stated] == [
        (each.most, each.counted) for each in LIMITS.values()
    ]
