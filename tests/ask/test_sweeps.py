"""A sweep is one effect, and like values are paired."""

import pytest
import rdflib

from kg.ask.named_queries import bind


def sweep(method, key, values):
    return [{"method": method, key: at, "value": value} for at, value in values.items()]


def test_a_sweep_is_one_effect_with_a_curve_for_each_method(graph, add):
    add("log.csv", *sweep("Auk", "step", {1000: 60, 0: 10, 200: 40}), *sweep("Rook", "step", {0: 9, 200: 8, 1000: 5}))
    (effect,) = graph.effects("step")
    assert (effect.intervention, effect.setting, effect.helped, effect.hurt) == ("step from 0 to 1000", "step", 1, 1)
    assert [(each.at, each.value, each.is_best) for each in effect.cases[0].curve] == [
        (0, 10, False),
        (200, 40, False),
        (1000, 60, True),
    ]


def test_the_ends_of_a_curve_with_a_peak_give_no_verdict(graph, add, cli):
    rates = {"1e-4": 60, "0.001": 80, "0.01": 61}
    add("lr.csv", *({**row, "seed": n, "value": row["value"] + n} for row in sweep("Auk", "lr", rates) for n in (0, 2)))
    ((case,),) = (each.cases for each in graph.effects())
    assert (case.verdict, [(each.value, each.runs) for each in case.curve]) == ("unclear", [(61, 2), (81, 2), (62, 2)])
    assert "▁█▁" in cli("effects").out
    assert b"learning_rate from 0.0001 to 0.01" in graph.plot("effect", "learning")


def test_two_reports_sweeps_are_two_curves(graph, add):
    add("a.csv", *sweep("Auk", "step", {1: 10, 2: 20, 3: 30}))
    add("b.csv", *sweep("Auk", "step", {1: 11, 2: 22, 3: 33}))
    (effect,) = graph.effects()
    assert [[each.value for each in case.curve] for case in effect.cases] == [[11, 22, 33], [10, 20, 30]]


def test_many_values_that_are_no_numbers_are_each_set_against_the_first(graph, add):
    add("a.csv", *sweep("Auk", "prompt", {f"wording {letter}": 50 + at for at, letter in enumerate("abcdefgh")}))
    assert [each.baseline for each in graph.effects()] == ["prompt = wording a"] * 7


def test_like_values_are_paired_and_the_rest_is_counted(graph, add):
    add("log.csv", *sweep("Auk", "step", {1: 10, 2: 20, 3: 30}), *sweep("Rook", "step", {2: 19, 3: 31, 4: 40}))
    rows = graph.compare("Auk", "Rook")
    assert [(row.a.settings, row.b.settings, row.better) for row in rows] == [
        ({"step": "2"}, {"step": "2"}, "a"),
        ({"step": "3"}, {"step": "3"}, "b"),
    ]
    assert rows.notes[1:] == (
        "Paired where their values of step are equal.",
        "Not listed: 7 pairs with unlike settings.",
    )


@pytest.mark.parametrize(("points", "pairs"), [(3, 9), (21, 1)])
def test_long_sweeps_with_no_like_values_are_compared_at_their_best(graph, add, points, pairs):
    odd, even = ({2 * at + first: 50 - at - first for at in range(points)} for first in (1, 0))
    add("log.csv", *sweep("Auk", "step", odd), *sweep("Rook", "step", even))
    rows = graph.compare("Auk", "Rook")
    assert (len(rows), rows[0].a.value, rows[0].b.value) == (pairs, 49, 50)
    assert any("only the best of each" in note for note in rows.notes) == (pairs == 1)


def test_steps_may_be_written_in_thousands_and_gains_name_theirs(graph, add, cli):
    tuned = ({**row, "base_model": "Auk"} for row in sweep("Rook", "step", {"500": 11, "10k": 22, "1M": 33}))
    add("log.csv", *sweep("Auk", "step", {"1M": 30, "500": 10, "10k": 20}), *tuned)
    assert [each.at for each in graph.effects()[0].cases[0].curve] == [500, 1e4, 1e6]
    assert "+2 over Auk on Board, accuracy, step=10k" in cli("lineage", "Rook").out


def test_the_query_for_gains_pairs_equal_steps_and_no_crashed_runs(graph, add):
    tuned = [{**row, "base_model": "Auk"} for row in sweep("Rook", "step", {2: 22, 3: 33, 4: 44})]
    crashed = [{"method": name, "step": 9, "state": "crashed"} for name in ("Auk", "Rook")]
    add("log.csv", *sweep("Auk", "step", {2: 20, 3: 30}), *tuned, *crashed)
    assert sorted(row["gain"] for row in graph.query("gains")) == [2, 3]
    assert [each.gain for each in graph.lineage("Rook")[0].gains] == [2, 3]


def test_the_query_for_gains_answers_alike_in_rdflib(graph, add, tmp_path):
    def runs(method, steps, lead, **more):
        rows = sweep(method, "step", {step: 10 * step + lead * step for step in steps})
        return [{**row, **more, "seed": seed, "value": row["value"] + seed} for row in rows for seed in (0, 1)]

    tuned = *runs("Rook", (1, 3), 1, base_model="Auk"), *runs("Wren", (3,), 2, base_model="Rook")
    add("log.csv", *runs("Auk", (1, 2), 0, optimizer="sgd"), *tuned)
    graph.export(tmp_path / "dump.ttl")
    theirs = rdflib.Graph().parse(tmp_path / "dump.ttl").query(bind("gains", {}))
    ours = sorted((row["before"], row["after"]) for row in graph.query("gains"))
    # Steps 2 and 3 have no equal on the other side, and Rook over Auk is in the lineage of Wren too.
    expected = [(10.5, 11.5), (10.5, 11.5), (20.5, 33.5), (20.5, 33.5), (33.5, 36.5)]
    assert ours == sorted((float(row.before), float(row.after)) for row in theirs) == expected
