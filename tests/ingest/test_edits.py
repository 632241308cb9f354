"""Corrections of single results, after the user has edited the file."""

from pathlib import Path

import pytest

from kg.resolve.corrections import Anchor, Withdrawal, from_json, to_json

HEADS = {
    "plain.csv": ("method,benchmark,metric,value", "{},CIFAR-10,accuracy,{}"),
    "wide.csv": ("Model,CIFAR-10 accuracy", "{},{}"),
    "page.md": ("Model,CIFAR-10 accuracy", "{},{}"),
    "unnamed.md": ("Model,Accuracy", "{},{}"),
}
ROWS = ("Wren 70.1", "Lark 72.3", "Kite 74.5")
files = pytest.mark.parametrize("name", HEADS)


@pytest.fixture
def save(graph):
    """Ingests rows such as "Wren 70.1 rerun", where the words after the value go under the further headings."""

    def save(name, *rows, more=""):
        head, pattern = HEADS[name]
        lines = [[*head.split(","), *more.split()]]
        for method, value, *rest in map(str.split, rows):
            cells = [*pattern.format(method, value.replace("_", " ")).split(","), *rest]
            lines.append(cells + [""] * (len(lines[0]) - len(cells)))
        if name.endswith(".md"):
            lines.insert(1, ["---"] * len(lines[0]))
        text = (f"| {' | '.join(line)} |" if name.endswith(".md") else ",".join(line) for line in lines)
        Path(name).write_text("\n".join(text) + "\n")
        return graph.ingest(name)[0]

    return save


def values(graph):
    return sorted(row.value for row in graph.results())


def valued(graph, value):
    return next(row.id for row in graph.results() if row.value == value)


@files
@pytest.mark.parametrize("is_removed", [False, True])
def test_a_withdrawn_row_that_is_fixed_is_said_to_be_still_withdrawn(graph, save, name, is_removed):
    save(name, *ROWS)
    (made,) = graph.withdraw(valued(graph, 72.3), reason="Leak")
    if is_removed:
        graph.remove(name)
    short = made.id.rpartition("/")[2][:8]
    outcome = save(name, "Kite 74.5", "Wren 70.1", "Lark 71.9 fixed", more="notes")
    assert outcome.notes[-1].endswith(f"'71.9' is still withdrawn (Leak). To bring it back: kg undo {short}")
    assert values(graph) == [70.1, 74.5]
    graph.undo(short)
    assert values(graph) == [70.1, 71.9, 74.5]


def test_a_fixed_spread_is_a_fix_and_an_edit_elsewhere_is_none(graph, save):
    save("plain.csv", "Wren 70.1 0.2", "Lark 72.3 30", more="stderr")
    graph.withdraw(valued(graph, 72.3))
    assert save("plain.csv", "Wren 70.2 0.2", "Lark 72.3 30", more="stderr").notes == ()
    outcome = save("plain.csv", "Wren 70.2 0.2", "Lark 72.3 0.3", more="stderr")
    assert outcome.changed == ("line 3: Lark on CIFAR-10, accuracy '72.3', which had the standard error 30",)
    assert "is still withdrawn" in outcome.notes[0]


@files
@pytest.mark.parametrize("heading", ["notes", "Comment", "Remarks", "why"])
def test_corrections_outlast_a_remark_that_is_added_changed_or_deleted(graph, save, name, heading):
    save(name, *ROWS)
    graph.correct(valued(graph, 70.1), value=71)
    graph.withdraw(valued(graph, 72.3))
    ids = [row.id for row in graph.corrections()]
    for rows in (("Wren 70.1 typo", "Lark 72.3 leaked", ROWS[2]), (ROWS[2], "Lark 72.3 old", ROWS[0])):
        save(name, *rows, more=heading)
        assert values(graph) == [71, 74.5]
    assert [(row.id, row.lapsed) for row in graph.corrections()] == [(each, None) for each in ids]


@files
def test_a_correction_outlasts_the_remark_that_its_row_had(graph, save, name):
    save(name, "Wren 70.1 first", "Wren 72.3 second", "Kite 74.5", more="notes")
    graph.correct(valued(graph, 70.1), value=71)
    save(name, "Wren 72.3 second", "Wren 70.1 checked", "Kite 74.5", more="notes")
    assert values(graph) == [71, 72.3, 74.5]


@pytest.mark.parametrize("printed", ["70.10", "70.1*", "70.1_(typo)"])
def test_a_corrected_value_outlasts_a_remark_in_its_cell(graph, save, printed):
    save("page.md", *ROWS)
    graph.correct(valued(graph, 70.1), value=71)
    save("page.md", f"Wren {printed}", *ROWS[1:])
    assert values(graph) == [71, 72.3, 74.5]


@pytest.mark.parametrize("is_later", [False, True])
def test_a_withdrawal_does_not_pass_to_another_run_when_its_row_is_deleted(graph, save, is_later):
    both = ("Wren 70.1 first", "Wren 72.3 second")
    save("plain.csv", *both[: 2 - is_later], more="notes")
    graph.withdraw(valued(graph, 70.1))
    save("plain.csv", *both, more="notes")
    outcome = save("plain.csv", both[1], more="notes")
    assert outcome.notes[0].endswith("the document no longer has that result")
    assert values(graph) == [72.3]


def test_a_withdrawn_run_is_found_beside_its_namesakes_after_a_fix(graph, save):
    save("plain.csv", "Wren 7.01", "Wren 72.3")
    graph.withdraw(valued(graph, 7.01))
    assert "'70.1' is still withdrawn" in save("plain.csv", "Wren 72.3", "Wren 70.1").notes[-1]
    assert values(graph) == [72.3]


@pytest.mark.parametrize(("heading", "now"), [("seed", "Wren 70.1 2"), ("shots", "Wren 70.1")])
def test_another_seed_or_protocol_is_another_result(graph, save, heading, now):
    save("plain.csv", "Wren 70.1 1", more=heading)
    graph.withdraw(valued(graph, 70.1))
    save("plain.csv", now, more=heading)
    assert values(graph) == [70.1]


def test_the_correction_of_a_tables_row_outlasts_a_remark(graph, save):
    save("page.md", *ROWS)
    graph.correct("page.md", table=1, row=2, method="Heron")
    save("page.md", "Wren 70.1 renamed", *ROWS[1:], more="Notes")
    assert [row.value for row in graph.results("Heron")] == [70.1]


def test_a_correction_of_the_first_format_keeps_its_text():
    decision = Withdrawal(Anchor("a.csv", "1f", "Wren|Board|accuracy|", "70.1", 0, "Wren"))
    assert "namesakes" not in to_json(decision)
    assert from_json(to_json(decision)) == decision


def test_one_of_two_equal_runs_stays_withdrawn_when_it_is_fixed(graph, save):
    save("plain.csv", "Wren 72.3 first", "Wren 72.3 second", more="notes")
    graph.withdraw(next(row.id for row in graph.results() if row.locator == "line 2"))
    save("plain.csv", "Wren 72.9 fixed", "Wren 72.3 second", more="notes")
    assert values(graph) == [72.3]
