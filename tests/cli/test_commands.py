import csv
import subprocess
import sys

import pytest
from typer.main import get_command

import kg
from kg import resources
from kg.cli.app import app

COMMANDS = list(get_command(app).commands)
LISTINGS = [
    ["sources"],
    ["results"],
    ["leaderboard", "ImageNet"],
    ["compare", "ResNet-50", "ResNet-101"],
    ["baselines", "TruthfulQA", "--max-size", "13B"],
    ["lineage", "Llama 2"],
    ["findings"],
    ["effects"],
    ["query"],
    ["query", "benchmarks"],
]


@pytest.fixture
def ask(cli, examples):
    return lambda *arguments: cli(*arguments, "--store", examples.path)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_help_with_an_example_a_method_and_a_place_in_the_manual(cli, command):
    assert f"Example: kg {command}" in " ".join(cli(command, "--help").out.split())
    assert command in ("serve", "mcp") or callable(getattr(kg.Graph, command))  # The servers lie above `Graph`.
    assert any(f"kg {command}" in page.read_text() for page in (resources.QUERIES.parent / "docs").rglob("*.md"))


@pytest.mark.parametrize("listing", LISTINGS, ids=" ".join)
def test_every_listing_takes_every_format_and_a_limit(ask, listing):
    rows = ask(*listing, "--format", "json").rows
    assert len(rows) > 1
    assert len(list(csv.DictReader(ask(*listing, "--format", "csv").out.splitlines()))) == len(rows)
    assert ask(*listing, "--format", "json", "--limit", "1").rows == rows[:1]
    shown = [row for row in rows if not row.get("is_internal")]
    assert f"Showing 1 of {len(shown)} rows." in ask(*listing, "--limit", "1").out
    assert ask(*listing, "--format", "markdown").out.startswith(("|", "**"))


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize("listing", LISTINGS, ids=" ".join)
def test_tables_fit_the_terminal_and_cut_nothing_off(ask, listing, width, monkeypatch):
    def letters(text):
        return {character: text.count(character) for character in "0123456789"}

    wide = ask(*listing).out
    monkeypatch.setenv("COLUMNS", str(width))
    narrow = ask(*listing).out
    assert max(map(len, narrow.splitlines())) <= width
    assert letters(narrow) == letters(wide)


def test_a_result_row_has_the_fixed_keys(cli, write_rows):
    cli(
        "ingest",
        write_rows("runs.csv", {"method": "GPT-4o", "metric": "Acc. (%)", "value": "75.70", "unit": "", "CoT": "true"}),
    )
    (row,) = cli("results", "--format", "json").rows
    expected = {
        "method": "GPT-4o",
        "benchmark": "Board",
        "split": None,
        "metric": "accuracy",
        "value": 75.7,
        "unit": "percent",
        "direction": "higher",
        "settings": {"chain_of_thought": "yes"},
        "source": "runs.csv",
        "locator": "line 2",
        "written": {"method": "GPT-4o", "benchmark": "Board", "metric": "Acc. (%)", "value": "75.70"},
    }
    assert {key: row[key] for key in expected} == expected
    assert all(
        row[key].startswith("https://w3id.org/results-kg/id/")
        for key in ("id", "method_id", "benchmark_id", "metric_id")
    )


@pytest.mark.parametrize(
    "call",
    [*LISTINGS[:-2], ["query", "ASK {}"], ["validate"], ["export", "a.ttl"], ["remove", "a"], ["rebuild"]],
    ids=" ".join,
)
def test_asking_a_store_that_does_not_exist_says_so_and_creates_nothing(cli, tmp_path, call):
    ran = cli(*call)
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith("There is no store at")
    assert list(tmp_path.iterdir()) == []


def test_the_store_is_the_flag_else_the_environment(cli, examples, monkeypatch):
    monkeypatch.setenv("KG_STORE", str(examples.path))
    assert cli("sources").code == 0
    assert cli("--store", "nowhere", "sources").code == cli("sources", "--store", "nowhere").code == 2


def test_a_quarantine_exits_1_and_warnings_alone_0(cli, write_rows):
    assert cli("ingest", write_rows("a.csv", {"value": "0.72", "unit": ""}, {"value": "68.0", "unit": ""})).code == 0
    assert cli("validate").code == 0
    assert cli("ingest", write_rows("b.csv", {"value": "165"})).code == 1
    ran = cli("validate")
    assert ran.code == 1
    assert "b.csv, line 2" in ran.out


def test_a_name_that_matches_nothing_gets_near_matches(ask):
    ran = ask("leaderboard", "ImagNet")
    assert (ran.code, ran.out) == (2, "")
    assert "Near matches: ImageNet" in ran.err


def test_names_stay_text_in_tables(cli, write_rows):
    cli("ingest", write_rows("a.csv", {"method": "[bold]Net|x[/i]<y>"}))
    assert "[bold]Net|x[/i]<y>" in cli("results").out
    assert "\\[bold\\]Net\\|x\\[/i\\]\\<y>" in cli("results", "--format", "markdown").out


def test_lineage_is_a_tree_with_gains(ask):
    lines = ask("lineage", "Llama-2-Chat-7B").out.splitlines()
    assert lines[1].startswith("└── Llama-2")
    assert lines[2].strip().startswith("+23.75 over Llama-2-7B on TruthfulQA")


def test_ask_and_construct_print_their_answers(ask):
    assert ask("query", "ASK { ?r a kg:Finding }").out == "true\n"
    assert ask("query", "ASK { ?r kg:value 1000 }", "--format", "json").rows == [{"ask": False}]
    assert "metric:accuracy a kg:Metric" in ask("query", "DESCRIBE metric:accuracy").out


def test_a_question_imports_no_heavy_library(examples):
    script = "import sys, kg; kg.open(sys.argv[1]).leaderboard('MMLU');"
    script += "print({'rdflib', 'pyshacl', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script, examples.path], text=True) == "set()\n"


def test_internal_queries_are_listed_for_programs_alone(ask):
    assert "ancestors" in ask("query").out
    assert "benchmark_names" not in ask("query").out
    assert "benchmark_names" in {row["name"] for row in ask("query", "--format", "json").rows}
