import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import kg
from kg.extract import registry
from tests.waiting import PATIENCE

HERE = Path(__file__).parent
TABLE = r"""\begin{table}\caption{Results on %s}\begin{tabular}{lc}
Method & Accuracy \\ \hline Alpha & %d.5 \\ Beta & 41.0 \\ \end{tabular}\end{table}
"""


@pytest.fixture(scope="session")
def plug_in_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plug-in")
    shutil.copy(HERE / "trap.py", folder)
    (about := folder / "trap-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: trap\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[kg.extractors]\ntrap = trap:EXTRACTOR\n")
    return folder


def _search_path(plug_in_folder):
    return os.pathsep.join([str(plug_in_folder), str(Path(kg.__file__).parents[1])])


@pytest.fixture(autouse=True)
def _with_the_plug_in(plug_in_folder, monkeypatch):
    monkeypatch.syspath_prepend(plug_in_folder)
    monkeypatch.setenv("PYTHONPATH", _search_path(plug_in_folder))
    monkeypatch.setenv("KG_CLUSTER_TIMEOUT", str(PATIENCE))
    registry.plug_ins.cache_clear()
    yield
    registry.plug_ins.cache_clear()


@pytest.fixture(scope="session")
def start_cluster(plug_in_folder, tmp_path_factory):
    @contextmanager
    def start(workers):
        scratch = tmp_path_factory.mktemp("dask")
        with subprocess.Popen(
            [sys.executable, "-P", HERE / "blind_cluster.py", str(workers), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=scratch,
            env={**os.environ, "PYTHONPATH": _search_path(plug_in_folder)},
        ) as process:
            process.address = process.stdout.readline().strip()
            yield process

    return start


@pytest.fixture
def quads():
    def of(graph):
        return sorted(repr(row) for row in graph.query("SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"))

    return of


def _pdf(score):
    rows = [("Table 1: Results on BoolQ.", ""), ("Method", "Accuracy"), ("Alpha", f"{score}.5"), ("Beta", "41.0")]
    drawn = [f"95 {y} m 300 {y} l S" for y in (692, 674, 634)] + [
        f"BT /F 10 Tf {x} {700 - 20 * line} Td ({text}) Tj ET"
        for line, row in enumerate(rows)
        for x, text in zip((100, 220), row, strict=True)
    ]
    stream, font = "\n".join(drawn), "<</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>"
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        "<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources {font} /Contents 4 0 R>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n"


def _mteb(number):
    scores = {"test": [{"hf_subset": "default", "languages": ["eng-Latn"], "main_score": 0.5, "accuracy": 0.5}]}
    return json.dumps({"task_name": f"Task{number}", "mteb_version": "1.20.0", "scores": scores})


@pytest.fixture
def write(tmp_path):
    """Write files by their paths into the folder that the workers must not open, and return that."""

    def files(contents):
        for name, content in contents.items():
            (path := tmp_path / "client-only" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        return tmp_path / "client-only"

    return files


@pytest.fixture
def paper(write):
    """A main file with forty parts, of which one has a part of its own, and one is missing."""
    inputs = "".join(f"\\input{{parts/{number}}}\n" for number in range(41))
    write({f"paper/parts/{number}.tex": TABLE % (f"Board{number}", number) for number in range(1, 40)})
    write({"paper/parts/0.tex": r"\input{deep}", "paper/parts/deep.tex": TABLE % ("MMLU", 70)})
    main = f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{inputs}\\end{{document}}"
    return write({"paper/main.tex": main}) / "paper/main.tex"


@pytest.fixture
def embeddings(write):
    write({f"mteb/model/Task{number}.json": _mteb(number) for number in range(8)})
    return write({"mteb/model/model_meta.json": '{"name": "acme/embed", "revision": "r1"}'}) / "mteb"


@pytest.fixture
def documents(write, paper, embeddings, example_folder):
    """Some of every way in which a document can fare."""
    shutil.copytree(example_folder, write({}) / "examples")
    body = "\\documentclass{{article}}\\begin{{document}}\n{}\n\\end{{document}}".format
    return write(
        {
            **{f"pdf/{score}.pdf": _pdf(score) for score in range(60, 66)},
            "thesis/a.tex": body(r"\subfile{z} \input{../paper/parts/1}"),
            "thesis/z.tex": body(TABLE % ("GSM8K", 30)),
            "bad/cut.pdf": "%PDF-1.4\n",
            "bad/empty.csv": "",
            "bad/own.txt": "TRAP refuse -",
        }
    )
