import shutil
from pathlib import Path

import pytest

import kg
from tests.ingest.test_corrections import DECISIONS, ROWS, dump
from tests.ingest.test_table_corrections import RECIPES


@pytest.fixture
def filled(graph, add):
    add("one/a.csv", *ROWS)
    add("two/a.csv", {"method": "Ours", "benchmark": "Plank"})
    Path("one/notes.md").write_text(RECIPES)
    graph.ingest("one/notes.md")
    return graph


MORE = {
    "table": lambda graph: graph.correct("notes.md", table=3, column=2, role="method", benchmark="no: #1 'é'"),
    "ours": lambda graph: graph.merge("Ours", "Crane"),
}


@pytest.mark.parametrize("decide", {**DECISIONS, **MORE}.values(), ids=[*DECISIONS, *MORE])
def test_a_saved_file_gives_the_same_graph_in_a_fresh_store_and_twice(filled, decide):
    decide(filled)
    filled.corrections(save="all.yaml")
    for name in ("one", "two"):
        shutil.copytree(name, f"elsewhere/{name}")
    with kg.open("second") as second:
        second.ingest("elsewhere")
        second.apply("all.yaml")
        assert dump(second) == dump(filled)
        assert second.apply("all.yaml").notes == ("The store had that already.",)
        second.corrections(save="again.yaml")
    assert Path("again.yaml").read_text() == Path("all.yaml").read_text()
    assert str(Path.cwd()) not in Path("all.yaml").read_text()


def test_a_file_by_hand_is_one_write_in_which_an_entry_builds_on_another(filled, cli):
    Path("c.yaml").write_text(f"""
- {{action: correct, source: notes.md, table: 3, benchmark: Birds}}
- {{action: merge, kind: benchmark, name: Birds, into: Fowl}}
- {{action: merge, name: Reach, into: Span, source: one/a.csv}}
- {{action: correct, result: {filled.results("Gadget-8B")[0].id[-20:]}, value: 71.50, settings: {{cot: no}}}}
""")
    assert cli("apply", "c.yaml").code == 0
    assert (len(filled.results(benchmark="Fowl")), len(filled.results(metric="Span"))) == (4, 2)
    assert [(row.value, row.settings) for row in filled.results("Gadget-8B")] == [(71.5, {"chain_of_thought": "no"})]


def test_an_edited_entry_overrules_the_old_one_each_time(filled):
    filled.correct(filled.results("Gadget-8B")[0], value="71.5")
    filled.corrections(save="c.yaml")
    saved = Path("c.yaml").read_text()
    for value in (72.5, 71.5):
        Path("c.yaml").write_text(saved.replace("71.5", str(value)))
        filled.apply("c.yaml")
        assert filled.results("Gadget-8B")[0].value == value


def test_a_lapsed_correction_is_saved_as_such_and_waits_for_its_document(filled):
    filled.correct("notes.md", table=3, benchmark="Birds")
    filled.remove("notes.md")
    filled.corrections(save="c.yaml")
    with kg.open("second") as second:
        second.ingest("two")
        assert second.apply("c.yaml")[0].lapsed == "its document is not in the store"
        second.ingest("one")
        assert (second.corrections()[0].lapsed, len(second.results(benchmark="Birds"))) == (None, 4)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("- merge", "line 3: An entry needs an `action`"),
        ("- {action: merge, name: SamNet}", "line 3: merge needs `into`"),
        ("- {action: merge, name: SamNet, intoo: X}", "line 3: merge takes no `intoo`"),
        ("- {action: merge, name: [a], into: X}", "line 3: `name` must be one value"),
        ("- {action: merge, name: SamNut, into: X}", "line 3: No method, benchmark or metric matches 'SamNut'"),
        ("- {action: merge, kind: method, name: SamNut, into: X}", "line 3: It does not apply, since no source has"),
        ("- {action: declare, metric: Reach, unit: cubits}", "line 3: 'cubits' is no unit"),
        ("- {action: correct, source: a.csv, table: 1, metric: X}", "line 3: 'a.csv' could be any of"),
        ("- {action: correct, source: notes.md, table: 3, row: two, metric: X}", "line 3: The row must be a number"),
        ("- {action: correct, source: notes.md, table: 3, column: 1, metric: X}", "column 1 holds no results"),
        ("- {action: correct, value: 1}", "line 3: Give a `result`"),
        ("- {action: withdraw, source: notes.md, result: {row: x}}", "line 3: Give a `result`"),
        ("- {action: withdraw, result: abcdef12}", "line 3: No result"),
        ("- {action: [", "the YAML is broken"),
    ],
)
def test_a_bad_entry_is_named_and_nothing_is_applied(filled, cli, entry, cause):
    before = dump(filled)
    Path("c.yaml").write_text(f"- {{action: merge, name: Reach, into: Span}}\n\n{entry}\n")
    ran = cli("apply", "c.yaml")
    assert (ran.code, filled.corrections(), dump(filled)) == (2, [], before)
    assert "c.yaml" in ran.err
    assert cause in ran.err


def test_a_file_that_cannot_be_used_is_named(filled, cli):
    Path("c.yaml").write_text("action: merge")
    assert "c.yaml is no list of corrections" in cli("apply", "c.yaml").err
    assert "d.yaml: No such file" in cli("apply", "d.yaml").err
    assert "cannot be written" in cli("corrections", "--save", "nowhere/c.yaml").err
    assert "is a source of this store" in cli("corrections", "--save", "one/a.csv").err
    filled.corrections(save="c.yaml")
    assert filled.apply("c.yaml") == []
