import pytest

import kg

MEAN = "Accuracy (%) on MMLU, mean of three seeds."


def found(graph, draft):
    return [(each.code, each.severity, each.line) for each in graph.check(draft)]


@pytest.fixture
def add_runs(add):
    def add_runs(method, *values, benchmark="MMLU", **more):
        row = {"method": method, "benchmark": benchmark, "metric": "accuracy", **more}
        name = "-".join((method, benchmark, *more.values()))
        add(f"{name}.csv", *(row | {"value": value, "seed": str(seed)} for seed, value in enumerate(values)))

    return add_runs


@pytest.fixture
def wren(add_runs):
    """The mean is 61.0, the deviation 2.65, that of a population 2.16 and the standard error 1.53."""
    add_runs("Wren", "59.0", "60.0", "64.0")


@pytest.fixture
def draft(write_table):
    return lambda *rows, caption=MEAN: write_table("d.md", "Model,Accuracy", "Alder,40.0", *rows, caption=caption)


def test_the_mean_of_the_runs_passes(graph, wren, draft):
    flags = graph.check(draft("Wren (ours),61.0 ± 2.6"))
    assert flags == []
    assert "1 own number, 1 deviation, 1 run count" in flags.notes[-1]


def test_a_number_of_no_run_gets_the_mean(graph, wren, draft):
    (flag,) = graph.check(draft("Wren (ours),66.0"))
    assert (flag.code, flag.severity, flag.line) == ("not_from_runs", "error", 6)
    assert flag.message == (
        "Wren (ours) has 66.0 for accuracy on MMLU, which is no run's number. "
        "The mean of the 3 runs is 61.0 (59.0, 60.0, 64.0; Wren-MMLU.csv, line 2)."
    )


@pytest.mark.parametrize(
    ("value", "caption", "expected"),
    [
        ("64.0", MEAN, [("best_run", "error", 6)]),
        ("64.0", "Accuracy (%) on MMLU.", [("best_run", "doubt", 6)]),
        ("64.0", "Accuracy (%) on MMLU, best of three seeds.", []),
        ("60.0", MEAN, [("not_from_runs", "error", 6)]),
        ("60.0", "Accuracy (%) on MMLU.", []),
        ("60.0 ± 2.6", "Accuracy (%) on MMLU, median of three seeds.", []),
    ],
)
def test_one_run_is_judged_by_what_the_caption_calls_it(graph, wren, draft, value, caption, expected):
    assert found(graph, draft(f"Wren (ours),{value}", caption=caption)) == expected


def test_the_best_error_is_the_lowest(graph, add_runs, write_table):
    add_runs("Wren", "5.0", "6.0", "6.4", benchmark="LibriSpeech", metric="WER")
    draft = write_table("d.md", "Model,WER", "Alder,9.0", "Wren (ours),5.0", caption="WER on LibriSpeech.")
    assert found(graph, draft) == [("best_run", "doubt", 6)]


def test_a_mean_that_was_cut_off_passes(graph, add_runs, draft):
    add_runs("Wren", "59.001", "60.001", "64.281")
    assert found(graph, draft("Wren (ours),61.0")) == []


def test_fractions_are_held_against_percentages(graph, add_runs, draft):
    add_runs("Wren", "0.590", "0.600", "0.640", unit="fraction")
    assert found(graph, draft("Wren (ours),61.0 ± 2.6")) == []
    assert found(graph, draft("Wren (ours),64.0")) == [("best_run", "error", 6)]


def test_a_row_called_ours_is_held_against_runs_that_no_other_row_has(graph, wren, add_runs, draft):
    add_runs("Alder", "39.0", "40.0", "41.0")
    assert found(graph, draft("Ours,62.1")) == [("not_from_runs", "doubt", 6)]


def test_runs_of_an_unknown_method_far_from_ours_are_not_ours(graph, wren, draft):
    flags = graph.check(draft("Ours,88.0"))
    assert flags == []
    assert "the store has no runs of yours that fit" in " ".join(flags.notes)


def test_the_rest_of_a_row_tells_whose_runs_they_are(graph, add_runs, write_table):
    for benchmark, values in {"MMLU": "59.0 61.2", "GSM8K": "30.0 32.2", "PIQA": "70.0 72.2"}.items():
        add_runs("exp_final", *values.split(), benchmark=benchmark)
    rows = ["Alder,40.0,20.0,50.0", "Wren (ours),60.1,31.1,81.1"]
    draft = write_table("d.md", "Model,MMLU,GSM8K,PIQA", *rows, caption="Accuracy (%).")
    assert found(graph, draft) == [("not_from_runs", "error", 6)]


def test_runs_on_another_benchmark_accuse_nobody(graph, add_runs, draft):
    add_runs("Wren", "59.0", "60.0", "64.0", benchmark="PIQA")
    assert found(graph, draft("Wren (ours),62.1")) == []


def test_one_setting_of_a_sweep_is_enough(graph, add_runs, draft):
    add_runs("Wren", "59.0", "60.0", "64.0", lr="0.1")
    add_runs("Wren", "50.0", "51.0", "52.0", lr="0.2")
    assert found(graph, draft("Wren (ours),61.0", "Wren w/o gate,52.5")) == []


def test_a_published_number_of_the_own_method_is_no_run(graph, add, draft):
    add("a.csv", {"method": "Wren", "benchmark": "MMLU", "value": "61.0", "paper": "Wrens at work"})
    assert found(graph, draft("Wren (ours),66.0")) == []


def test_one_stored_run_does_not_refute_a_mean(graph, add_runs, draft):
    add_runs("Wren", "59.0")
    assert found(graph, draft("Wren (ours),61.0")) == []
    assert found(graph, draft("Wren (ours),61.0", caption="Accuracy (%) on MMLU.")) == [("not_from_runs", "doubt", 6)]


def test_the_output_of_a_harness_is_a_run(graph, draft):
    run = '{"results": {"mmlu": {"acc,none": 0.612}}, "config": {"model":"hf","model_args": "pretrained=lab/Wren-8B"}}'
    graph.ingest(kg.Pasted(run, "run.json"))
    assert found(graph, draft("Wren-8B (ours),61.2", caption="Accuracy (%) on MMLU.")) == []
    assert found(graph, draft("Wren-8B (ours),62.1", caption="Accuracy (%) on MMLU.")) == [
        ("not_from_runs", "doubt", 6)
    ]


def test_a_crashed_run_of_a_tracker_is_left_out(graph, draft):
    rows = [
        "dry-sun-1,finished,9,Wren,0,0.59",
        "calm-oak-2,finished,9,Wren,1,0.60",
        "warm-fog-3,finished,9,Wren,2,0.64",
    ]
    export = "\n".join(["Name,State,Runtime,model,seed,test/acc", *rows, "pale-elm-4,crashed,1,Wren,3,0.10"])
    graph.ingest(kg.Pasted(export, "wandb.csv"), benchmark="MMLU")
    assert found(graph, draft("Wren (ours),61.0")) == []
    assert found(graph, draft("Wren (ours),64.0")) == [("best_run", "error", 6)]


def test_a_baseline_that_was_run_is_held_against_its_runs(graph, wren, draft):
    assert found(graph, draft("Wren,57.0", "Ours,88.0")) == [("not_from_runs", "doubt", 6)]


def test_a_baseline_that_was_run_may_still_be_quoted(graph, wren, add, draft):
    add("a.csv", {"method": "Wren", "benchmark": "MMLU", "value": "57.0", "paper": "Wrens at work"})
    assert found(graph, draft("Wren,57.0", "Ours,88.0")) == []


def test_a_wrong_count_in_the_caption(graph, wren, draft):
    (flag,) = graph.check(draft("Wren (ours),61.0", caption="Accuracy (%) on MMLU, mean of five seeds."))
    assert (flag.code, flag.severity, flag.line) == ("wrong_run_count", "error", 1)
    assert flag.message == (
        "The draft says 5 runs, but the number of Wren (ours) for accuracy on MMLU (d.md, line 6) "
        "is that of 3 stored runs (Wren-MMLU.csv, line 2)."
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We report the mean of 10 runs.", [("wrong_run_count", "doubt", 3)]),
        ("We report the mean of 3 runs. A pilot was averaged over 10 runs.", []),
        ("We report the mean of 3 runs. Figure 2 reports the mean of 10 runs.", []),
    ],
)
def test_a_count_in_the_text(graph, wren, draft, text, expected):
    caption = f"# Set-up\n\n{text}\n\n# Results\n\nAccuracy (%) on MMLU."
    assert found(graph, draft("Wren (ours),61.0", caption=caption)) == expected


@pytest.mark.parametrize(
    ("spread", "said", "severity", "ending"),
    [
        ("0.50", "standard deviation", "error", "is 2.65 (Wren-MMLU.csv, line 2)."),
        ("1.53", "standard deviation", "error", "1.53 is their standard error."),
        ("2.16", "standard deviation", "doubt", "2.16 is their population deviation."),
        ("2.65", "standard error", "error", "2.65 is their standard deviation."),
        ("0.50", "spread", "doubt", "is 2.65 (Wren-MMLU.csv, line 2)."),
    ],
)
def test_a_wrong_deviation(graph, wren, draft, spread, said, severity, ending):
    (flag,) = graph.check(draft(f"Wren (ours),61.00 ± {spread}", caption=f"Accuracy (%) on MMLU, mean ± {said}."))
    assert (flag.code, flag.severity, flag.message[-len(ending) :]) == ("wrong_deviation", severity, ending)


@pytest.mark.parametrize(
    ("spread", "said"),
    [("1.53", "standard error"), ("1.53", "spread"), ("2.16", "spread"), ("6.57", "95% confidence interval")],
)
def test_a_spread_of_the_stated_kind_or_of_no_stated_kind_passes(graph, wren, draft, spread, said):
    assert found(graph, draft(f"Wren (ours),61.00 ± {spread}", caption=f"Accuracy (%) on MMLU, mean ± {said}.")) == []


def test_a_win_within_the_noise_of_the_runs(graph, wren, add_runs, draft):
    add_runs("Birch", "62.0", "60.0", "58.0")
    (flag,) = graph.check(draft("Birch,60.0", "Wren (ours),**61.0**"))
    assert (flag.code, flag.severity, flag.line) == ("within_noise", "doubt", 7)
    assert flag.message == (
        "Wren (ours) leads Birch with 61.0 against 60.0 for accuracy on MMLU, which is within noise. "
        "By the stored runs (Wren-MMLU.csv, line 2), the gap is 1.0 ± 11.4 at 95 percent."
    )


def test_a_small_win_with_every_seed_rests_on_their_pairing(graph, wren, add_runs, draft):
    add_runs("Birch", "58.0", "59.1", "62.9")
    rows = "Birch,60.0 ± 2.6", "Wren (ours),**61.0** ± 2.6"
    (flag,) = graph.check(draft(*rows))
    assert flag.message.endswith(
        "1.0 ± 5.9 at 95 percent. It holds only if the runs with one seed are paired; if they are, report that test."
    )
    assert found(graph, draft(*rows, caption=f"{MEAN} We use a paired t-test.")) == []


def test_a_small_win_with_each_of_six_seeds_is_beyond_noise(graph, add_runs, draft):
    add_runs("Wren", "59.0", "60.0", "64.0", "58.0", "62.0", "63.0")
    add_runs("Birch", "58.0", "59.1", "62.9", "57.1", "60.9", "62.0")
    assert found(graph, draft("Birch,60.0", "Wren (ours),**61.0**", caption="Accuracy (%) on MMLU.")) == []


@pytest.mark.parametrize("rival", ["Cedar", "Birch (ours)"])
def test_a_rival_may_have_another_name_or_be_a_variant(graph, wren, add_runs, draft, rival):
    add_runs("Birch", "62.0", "60.0", "58.0")
    assert found(graph, draft(f"{rival},60.0", "Wren (ours),**61.0**")) == [("within_noise", "doubt", 7)]


def test_what_the_runs_cannot_settle_is_noted(graph, wren, draft):
    assert graph.check(draft("Wren (ours),**61.0**", caption="Accuracy (%) on MMLU.")).notes[1:-1] == (
        "Not checked: 1 run count (d.md, line 6): no sentence on the table was found to give one.",
        "Not checked: 1 win (d.md, line 6): the store has no repeated runs of a rival that it beats.",
    )


def test_a_bold_row_of_another_name_that_has_the_best_run(graph, wren, draft):
    assert found(graph, draft("Tuned twice,**64.0**")) == [("best_run", "doubt", 6)]


@pytest.mark.parametrize(("said", "count"), [("twenty seeds.", 1), ("ten seeds, except on MMLU.", 0)])
def test_a_count_may_except_the_benchmark(graph, wren, draft, said, count):
    caption = f"# Set-up\n\nWe report the mean of {said}\n\n# Results\n\nAccuracy (%) on MMLU."
    assert found(graph, draft("Wren (ours),61.0", caption=caption)) == [("wrong_run_count", "doubt", 3)] * count


@pytest.mark.parametrize(
    ("rival", "caption", "expected"),
    [
        ("60.0 ± 2.0", MEAN, [("within_noise", "doubt", 7)]),
        ("50.0 ± 2.0", MEAN, []),
        ("**60.0 ± 2.0**", MEAN, []),
        ("60.0 ± 2.0", "Accuracy (%) on MMLU.", []),
        ("60.0 ± 2.0", f"{MEAN} Our gains are significant by a paired t-test.", []),
    ],
)
def test_printed_deviations_need_no_store(graph, draft, rival, caption, expected):
    assert found(graph, draft(f"Birch,{rival}", "Ours,**61.0 ± 2.6**", caption=caption)) == expected


def test_rows_of_the_own_method_without_a_seed_are_runs(graph, add, draft):
    add("a.csv", *({"method": "Wren", "benchmark": "MMLU", "value": each} for each in ("59.0", "60.0", "64.0")))
    assert found(graph, draft("Wren (ours),61.0")) == []
    assert found(graph, draft("Wren (ours),64.0")) == [("best_run", "error", 6)]


def test_a_table_that_names_no_benchmark(graph, wren, draft):
    assert found(graph, draft("Wren (ours),64.0", caption="Mean of three seeds.")) == [("best_run", "doubt", 6)]


def test_a_row_that_two_tables_print_is_checked_in_both(graph, wren, write_table, tmp_path):
    header, rows = "Model,MMLU,GSM8K,PIQA", ("Wren (ours),61.0,31.1,71.1", "Wren (ours),62.3,31.1,71.1")
    tables = (
        write_table("d.md", header, "Alder,40.0,20.0,50.0", row, caption="Accuracy (%).").read_text() for row in rows
    )
    assert ("not_from_runs", "doubt", 13) in found(graph, kg.Pasted("\n".join(tables), "d.md"))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Our model outperforms all baselines.", 1),
        ("It gives the scores.", 0),
        ("Our model outperforms almost all baselines.", 0),
        ("Our model outperforms the baselines. Birch is similar.", 0),
    ],
)
def test_a_printed_spread_matters_where_the_text_claims_the_win(graph, draft, text, count):
    path = draft("Birch,60.0 ± 2.0", "Ours,**61.0 ± 2.6**", caption=f"See Table 1. {text}\n\nTable 1: {MEAN}")
    assert [each.code for each in graph.check(path)] == ["within_noise"] * count


def test_one_close_column_of_three_is_no_finding(graph, write_table):
    rows = "Birch,60.0 ± 2.0,20.0 ± 0.2,30.0 ± 0.2", "Ours,**61.0 ± 2.6**,**40.0 ± 0.3**,**50.0 ± 0.3**"
    path = write_table("d.md", "Model,MMLU,GSM8K,PIQA", *rows, caption="Accuracy (%), mean of three seeds.")
    assert found(graph, path) == []


def test_a_count_in_the_section_on_another_table(graph, wren, draft):
    other = "Table 1: Accuracy (%) on PIQA.\n\n| Model | Accuracy |\n| --- | --- |\n| Elm | 70.0 |\n| Oak | 72.0 |"
    caption = f"# Pilot\n\nSee Table 1. We report the mean of 10 runs.\n\n{other}\n\n# Results\n\nAccuracy (%) on MMLU."
    assert found(graph, draft("Wren (ours),61.0", caption=caption)) == []


def test_a_mean_of_best_checkpoints_counts_its_runs(graph, wren, draft):
    caption = "Accuracy (%) on MMLU, mean of the best test accuracies over 5 runs."
    assert found(graph, draft("Wren (ours),61.0", caption=caption)) == [("wrong_run_count", "error", 1)]


def test_runs_belong_to_the_bold_one_of_two_variants(graph, wren, draft):
    path = draft("Wren (ours) with tags,60.4", "Wren (ours) with words,**62.5**")
    assert found(graph, path) == [("not_from_runs", "doubt", 7)]


def test_a_close_lead_without_bold_needs_a_claim(graph, wren, add_runs, draft):
    add_runs("Birch", "62.0", "60.0", "58.0")
    rows = "Birch,60.0", "Wren (ours),61.0"
    assert found(graph, draft(*rows)) == []
    assert found(graph, draft(*rows, caption=f"{MEAN} Wren outperforms Birch.")) == [("within_noise", "doubt", 7)]


def _two_tables(tmp_path, *values):
    path = tmp_path / "two.md"
    text = MEAN + "\n\n| Model | Accuracy |\n|---|---|\n| Alder | 40.0 |\n| Wren (ours) | {} |\n\n"
    path.write_text("".join(map(text.format, values)), encoding="utf-8")
    return path


def test_the_best_run_is_found_though_another_table_has_the_mean(graph, wren, tmp_path):
    assert found(graph, _two_tables(tmp_path, "61.0", "64.0")).count(("best_run", "doubt", 13)) == 1
