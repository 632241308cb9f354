"""A question starts quickly, since it loads little."""

import ast
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import kg

NOT_FOR_A_QUESTION = (
    *("kg.extract", "kg.fetch", "kg.ingest", "kg.export", "kg.audit", "kg.validate", "kg.web"),
    *("kg.read.document", "kg.read.formats", "kg.store.change", "kg.store.remote"),
    *("rdflib", "networkx"),
)
CALLS = [
    ["sources"],
    ["results"],
    ["leaderboard", "ImageNet"],
    ["best", "PondQA"],
    ["table", "--method", "Heron-3B", "--method", "Egret-7B", "--benchmark", "PondQA"],
    ["compare", "ResNet-50", "ResNet-101"],
    ["lineage", "Llama 2"],
    ["findings"],
    ["effects"],
]


def test_a_question_loads_no_reader_extractor_exporter_or_check(examples):
    script = f"""
import sys, kg.cli
for call in {CALLS}:
    try:
        kg.cli.run(["--store", sys.argv[1], *call])
    except SystemExit as ended:
        assert ended.code == 0, call
print(*sys.modules)
"""
    ran = subprocess.run(
        [sys.executable, "-c", script, examples.path],
        env={"PYTHONPATH": ":".join(sys.path)},
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = ran.stdout.splitlines()[-1].split()
    assert "kg.ask.effects" in loaded
    assert [name for name in loaded if name.startswith(NOT_FOR_A_QUESTION)] == []


def test_each_public_name_is_the_one_that_a_type_checker_sees():
    tree = ast.parse(Path(kg.__file__).read_text())
    imports = [each for each in ast.walk(tree) if isinstance(each, ast.ImportFrom) and each.module.startswith("kg.")]
    seen = {name.name: each.module for each in imports for name in each.names}
    assert {name: getattr(kg, name).__module__ for name in kg.__all__} == seen
    assert set(kg.__all__) <= set(dir(kg))
    assert not hasattr(kg, "Grahp")


def test_a_methods_types_can_be_looked_up():
    assert get_type_hints(kg.Graph.leaderboard)["return"] == kg.Listing[kg.Standing]
    assert kg.Pasted in get_type_hints(kg.Graph.ingest)["paths"].__args__
