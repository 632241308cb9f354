"""Repeats are one row, and their statistics are SciPy's."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from kg.ask.noise import t_95

LUCKY, STEADY = (71.1, 74.9, 70.2), (72.5, 72.0, 72.4)


def runs(method, values, seeds=(0, 1, 2), **more):
    return [{"method": method, "value": value, "seed": seed, **more} for seed, value in zip(seeds, values, strict=True)]


@pytest.fixture
def seeded(graph, add):
    add("runs.csv", *runs("Auk", LUCKY), *runs("Rook", STEADY))
    return graph


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.floats(1, 1e5))
def test_the_percentile_is_scipy_s(freedom):
    assert t_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)


@pytest.mark.parametrize("question", ["leaderboard", "baselines", "best"])
def test_a_method_is_ranked_by_its_mean_and_not_by_its_luckiest_seed(seeded, question):
    rows = getattr(seeded, question)("Board")
    assert [(row.method, row.rank, row.runs, row.within_noise_of, row.settings) for row in rows] == [
        ("Rook", 1, 3, None, {}),
        ("Auk", 2, 3, 1, {}),
    ]
    assert (rows[1].value, rows[1].sd) == pytest.approx((stats.tmean(LUCKY), stats.tstd(LUCKY)))
    assert rows[1].margin == pytest.approx(stats.t.ppf(0.975, 2) * stats.sem(LUCKY), rel=1e-5)
    assert rows[1].run_ids == tuple(each.id for each in seeded.results(method="Auk"))


def test_tables_give_the_mean_its_deviation_and_the_bold_type(seeded, cli):
    table = seeded.table(["Auk", "Rook"], ["Board"])
    for listing in (table, seeded.leaderboard("Board"), seeded.results()):
        code = seeded.latex(listing)
        assert r"\textbf{72.30}\,{\scriptsize$\pm$0.26}" in code
        assert r"72.07\,{\scriptsize$\pm$2.49}" in code
        assert "standard deviation of 3 runs" in code
    assert table.wide()[1]["Board: accuracy ↑ runs"] == 3
    assert "72.30% ± 0.26 (3 runs)" in cli("leaderboard", "Board").out


def test_matching_seeds_are_paired(seeded):
    (row,) = seeded.compare("Auk", "Rook")
    expected = stats.ttest_rel(LUCKY, STEADY).confidence_interval()
    assert (row.test, row.within_noise, row.better) == ("paired", True, "b")
    assert row.interval == pytest.approx(tuple(expected), rel=1e-4)


def test_pairing_finds_a_steady_lead_in_the_ranking_too(graph, add):
    add("runs.csv", *runs("Auk", (60.0, 70.0, 80.0)), *runs("Rook", (81.1, 71.0, 60.9), seeds=(2, 1, 0)))
    assert graph.compare("Rook", "Auk")[0].within_noise is False
    assert [row.within_noise_of for row in graph.leaderboard("Board")] == [None, None]


def test_other_seeds_get_welch_s_interval(graph, add):
    others = (0.62, 0.615, 0.64, 0.601)
    add("runs.csv", *runs("Auk", LUCKY), *runs("Rook", others, seeds=(0, 1, 7, 8), unit="fraction"))
    (row,) = graph.compare("Auk", "Rook")
    expected = stats.ttest_ind([each / 100 for each in LUCKY], others, equal_var=False).confidence_interval()
    assert (row.test, row.within_noise) == ("welch", False)
    assert row.interval == pytest.approx(tuple(expected), rel=1e-4)


def test_a_run_s_id_stands_for_its_repeats_unless_both_are_of_one_experiment(seeded):
    first, second, _, other, *_ = seeded.results()
    assert [(row.a.runs, row.b.runs) for row in seeded.compare(second.id, other.id)] == [(3, 3)]
    assert [(row.a.value, row.b.value) for row in seeded.compare(first.id, second.id)] == [(71.1, 74.9)]


def test_wins_over_several_benchmarks_are_counted_against_noise(graph, add):
    clear = [*runs("Auk", (50.1, 50.3, 50.2), benchmark="Plank"), *runs("Rook", (60.1, 60.6, 60.2), benchmark="Plank")]
    add("runs.csv", *runs("Auk", LUCKY), *runs("Rook", STEADY), *clear)
    assert "Rook wins 2 of 2 comparisons on 2 benchmarks: 1 beyond noise, 1 within it." in (
        graph.compare("Auk", "Rook").notes
    )


@pytest.mark.parametrize(
    ("more", "seeds", "rows"),
    [
        ({"shots": 5}, ((0, 1), (2, 3)), [(4, False)]),
        ({}, ((0, 1), (2, 3)), [(4, True)]),
        ({}, ((0, 1), (0, 1)), [(2, False), (2, False)]),
        ({"paper": "On Auks"}, ((0, 1), (2, 3)), [(2, False), (2, False)]),
    ],
)
def test_runs_in_two_files_are_repeats_unless_they_may_be_two_labs(graph, add, more, seeds, rows):
    for at, own in enumerate(seeds):
        add(f"{at}.csv", *runs("Auk", (70 + at, 75 + at), own, **more))
    assert [(row.runs, bool(row.doubts)) for row in graph.leaderboard("Board")] == rows


def test_a_standard_error_over_runs_gets_welch_s_interval(graph, add):
    add("a.csv", *({"method": name, "value": value, "se": 0.5, "runs": 3} for name, value in (("A", 91), ("B", 92.6))))
    expected = stats.ttest_ind_from_stats(91, 0.5 * 3**0.5, 3, 92.6, 0.5 * 3**0.5, 3, equal_var=False)
    (row,) = graph.compare("A", "B")
    assert row.within_noise is True
    assert 2 * stats.t.sf(1.6 / row.margin * t_95(4), 4) == pytest.approx(expected.pvalue, rel=1e-4)
    assert graph.table(["A"], ["Board"])[0].footnotes[0] == "Mean ± standard error of 3 runs."


def test_a_table_says_what_else_it_could_have_taken(graph, add):
    add("a.csv", {"value": 50, "fold": 1}, {"value": 52, "fold": 1}, {"value": 51, "fold": 2})
    add("b.csv", {"method": "B", "value": 50}, {"method": "B", "value": 52})
    first, second = graph.table(["A"], ["Board"])[0], graph.table(["B"], ["Board"])[0]
    assert f"Its table also has fold = {3 - int(first.settings['fold'])}." in first.footnotes
    assert second.footnotes == ("It is one of 2 values that its table gives.",)


def test_a_run_in_two_files_counts_once_and_an_average_is_no_run(graph, add):
    add("all.csv", *runs("Auk", (70, 72, 72), (0, 1, "best"), shots=5))
    add("again.csv", *runs("Auk", [70], [0], shots=5))
    assert {(row.runs, row.value) for row in graph.leaderboard("Board")} == {(2, 71), (None, 72)}


def test_another_learning_rate_is_no_repeat_and_the_table_says_which_it_took(graph, add):
    add("runs.csv", *runs("Auk", LUCKY, lr=0.1), *runs("Auk", STEADY, lr=0.01), *runs("Rook", (1, 2, 3), lr=0.1))
    assert [row.runs for row in graph.leaderboard("Board")] == [3, 3, 3]
    assert "It is one of 2 settings: learning_rate = 0.01." in graph.table(["Auk"], ["Board"])[0].footnotes


def test_a_run_that_did_not_finish_is_listed_and_neither_averaged_nor_ranked(graph, add):
    crashed = [*runs("Auk", [99], [3], run_state="crashed"), *runs("Rook", [98], [3], run_state="crashed")]
    add("runs.csv", *runs("Auk", LUCKY), *runs("Rook", STEADY), *crashed)
    rows = graph.leaderboard("Board")
    assert [(row.runs, row.rank) for row in rows] == [(3, 1), (3, 2), (None, None), (None, None)]
    assert rows[2].group_reason == "not ranked: the run did not finish"
    assert r"\textbf{99" not in graph.latex(rows)
    for answer in (graph.best("Board"), graph.baselines("Board"), graph.table(["Auk", "Rook"], ["Board"])):
        assert [row.runs for row in answer] == [3, 3]
        assert "Left out, since their runs did not finish: Auk (crashed), Rook (crashed)." in answer.notes
    assert len(graph.compare("Auk", "Rook")) == 1
    graph.export("card.yaml", "model-index", method="Auk")
    assert "crashed" not in Path("card.yaml").read_text()


def test_a_gain_is_between_means(graph, add):
    add("runs.csv", *runs("Auk", LUCKY), *runs("Rook", STEADY, base_model="Auk"))
    (gain,) = graph.lineage("Rook")[0].gains
    assert gain.gain == pytest.approx(stats.tmean(STEADY) - stats.tmean(LUCKY))
    assert [float(row["gain"]) for row in graph.query("gains")] == [pytest.approx(gain.gain)]


def test_a_change_within_the_noise_of_the_runs_is_no_clear_effect(graph, add):
    add("runs.csv", *runs("Auk", LUCKY, shots=0), *runs("Auk", STEADY, shots=5))
    ((case,),) = (each.cases for each in graph.effects())
    assert (case.verdict, case.after, case.after_runs) == ("no clear effect", 72.3, 3)


def test_fractions_stand_as_percentages_beside_published_ones(graph, add):
    add("mine.csv", *runs("Auk", (0.811, 0.825, 0.818), shots=5, unit="fraction"))
    add("published.csv", {"method": "Rook", "value": "75.0", "shots": 5})
    table = graph.table(["Auk", "Rook"], ["Board"])
    assert [cell.score for cell in table] == [81.8, 75]
    assert r"\textbf{81.80}\,{\scriptsize$\pm$0.70}" in graph.latex(table)


def folds(method, values, **more):
    return [{"method": method, "value": value, "fold (incidental)": at, **more} for at, value in enumerate(values)]


def test_folds_that_are_declared_incidental_are_paired_and_two_equal_ones_both_count(graph, add, cli):
    auk, rook = (70.0, 70.0, 80.0), (71.0, 71.2, 81.1)
    add("cv.csv", *folds("Auk", auk, seed=1), *folds("Rook", rook, seed=2))
    (row,) = graph.compare("Auk", "Rook")
    assert (row.a.runs, row.test, row.paired_by) == (3, "paired", ("fold",))
    assert row.interval == pytest.approx(tuple(stats.ttest_rel(auk, rook).confidence_interval()), rel=1e-4)
    assert row.warnings == ("folds share most of their training data, so the interval is too narrow",)
    assert "paired by fold" in cli("compare", "Auk", "Rook").out


def test_repeated_cross_validation_is_paired_by_seed_and_fold(graph, add):
    values = {"Auk": ((70, 80), (72, 79)), "Rook": ((71, 82), (72, 83))}
    add("cv.csv", *(row for name, own in values.items() for at in (0, 1) for row in folds(name, own[at], seed=at)))
    assert [(row.a.runs, row.paired_by) for row in graph.compare("Auk", "Rook")] == [(4, ("seed", "fold"))]


def test_a_missing_fold_is_said_and_a_run_on_all_the_data_is_no_fold(graph, add):
    add("cv.csv", *folds("Auk", LUCKY), *folds("Rook", STEADY[:2]), {"method": "Rook", "value": 90, "run": "refit"})
    row = graph.compare("Auk", "Rook")[0]
    assert (row.b.runs, row.test, row.warnings[0]) == (2, "welch", "they were not scored on the same folds")


@pytest.mark.parametrize("more", [{"std": 4}, {"std": 4, "runs": 10}, {"runs": 1}])
def test_seeds_with_a_spread_of_their_own_are_averaged(graph, add, more):
    add("runs.csv", *runs("Auk", LUCKY, **more), *runs("Rook", STEADY, **more))
    assert [(row.method, row.runs, round(row.sd, 2)) for row in graph.best("Board")] == [
        ("Rook", 3, 0.26),
        ("Auk", 3, 2.49),
    ]


@pytest.mark.parametrize("seed", ["", "best"])
def test_a_lone_row_does_not_count_beside_the_mean_of_such_runs(graph, add, seed):
    add("runs.csv", *runs("Auk", LUCKY), {"method": "Auk", "value": 74.9, "seed": seed}, *runs("Rook", STEADY))
    assert [(row.method, row.runs, row.picked) for row in graph.best("Board")] == [("Rook", 3, ""), ("Auk", 3, "")]


def test_a_single_run_that_is_picked_over_means_is_called_so(graph, add):
    add("runs.csv", *runs("Auk", LUCKY, step=1), *runs("Auk", [75], [0], step=2))
    assert graph.best("Board")[0].picked == "one of 2 settings: step = 2, in a single run"


def test_a_mean_with_endless_decimals_is_cut_where_its_deviation_is(graph, add, cli):
    add("means.csv", {"value": 72.17666666666666, "std": 0.8601356482167, "runs": 3})
    assert "72.18% ± 0.86 (3 runs)" in cli("leaderboard", "Board").out


def test_a_curve_s_band_ends_before_a_single_run(graph, add, cli, monkeypatch, tmp_path):
    bands = []
    monkeypatch.setattr("matplotlib.axes.Axes.fill_between", lambda *_, where, **__: bands.append(where))
    add("runs.csv", *runs("Auk", LUCKY, step=1), *runs("Auk", STEADY, step=2), *runs("Auk", [75], [0], step=3))
    cli("plot", "effect", "step", tmp_path / "curve.svg")
    assert bands == [[True, True, False]]


@pytest.mark.parametrize(
    ("values", "interval"),
    [(("70.1", "71.1", "72.1"), (-0.001414, 0.201414)), (("70.50", "71.50", "72.50"), (0.444222, 0.555778))],
)
def test_equal_gaps_are_only_as_sure_as_their_digits(graph, add, values, interval):
    sides = {"Auk": values, "Rook": ("70.0", "71.0", "72.0")}
    add("runs.csv", *({"method": m, "seed": at, "value": v} for m, own in sides.items() for at, v in enumerate(own)))
    assert graph.compare("Auk", "Rook")[0].interval == pytest.approx(interval, abs=1e-5)
