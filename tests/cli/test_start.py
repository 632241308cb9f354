"""A question starts quickly: it loads little, and the short ways to its answer agree with the full ones."""

import ast
import subprocess
import sys
from inspect import signature
from pathlib import Path
from typing import get_type_hints

import pytest
import typer
from typer.main import get_command

import kg
from kg.cli import output
from kg.cli.app import QUESTIONS, app, command_named
from kg.cli.plain_call import NotPlainError, plain_values

NOT_FOR_A_QUESTION = (
    *("kg.extract", "kg.fetch", "kg.ingest", "kg.export", "kg.audit", "kg.validate", "kg.web"),
    *("kg.read.document", "kg.read.formats", "kg.store.change", "kg.store.remote"),
    *("pydantic", "rdflib", "networkx", "rich.console"),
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


def by_typer(name, words):
    """What the command's function is called with."""
    found = {}

    def record(context, **values):
        found.update(values)

    record.__signature__ = signature(command_named(name))
    record.__annotations__ = {each.name: each.annotation for each in record.__signature__.parameters.values()}
    alone = typer.Typer(add_completion=False)
    alone.command()(record)
    alone(words, standalone_mode=False)
    return found


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_plain_call_is_read_as_typer_reads_it(name):
    parameters = get_command(app).commands[name].params
    least, most = [], []
    for each in parameters:
        value = {"format": "json", "limit": "3"}.get(each.name, "7")
        if not each.opts[0].startswith("-"):
            words = ["a b"]
        elif each.is_flag:
            words = each.opts[:1]
        else:
            words = [f"{each.opts[0]}={value}", each.opts[-1], value.replace("7", "8")]
        most += words
        least += words * each.required
    for words in (least, most):
        plain, full = plain_values(command_named(name), words), by_typer(name, words)
        assert repr(sorted(plain.items())) == repr(sorted(full.items()))


@pytest.mark.parametrize(
    "words",
    [
        "",
        "A B",
        "A -h",
        "A --limit",
        "A --limit -1",
        "A --limit ٣",
        "A -f JSON",
        "A -fjson",
        "A --all=no",
        "-- A",
        "A --lim 3",
    ],
)
def test_any_other_call_is_left_to_typer(words):
    with pytest.raises(NotPlainError):
        plain_values(command_named("best"), words.split())


def test_a_pipe_gets_the_same_lines_with_and_without_rich(cli, examples, add, graph, monkeypatch):
    add("wide.csv", {"method": "鷺 Heron"}, {"method": "Egret 🪶"}, {"method": "Stork", "prompt": "a\tb"})
    calls = [*([*call, "--store", examples.path] for call in CALLS), ["results", "--store", graph.path]]
    without = [cli(*call) for call in calls]
    monkeypatch.setattr(output, "_is_plain", lambda stream: False)
    assert [cli(*call) for call in calls] == without
