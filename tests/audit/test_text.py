import pytest

from kg.audit.draft.text.figures import figures_in

CODES = ("text_mismatch", "wrong_gain", "false_claim", "not_state_of_the_art")
ROWS = ("Plover,62.5,48.3,71.2", "Heron,60.1,49.6,70.4", "Finch (ours),**66.4**,**52.7**,**73.9**")
BEHIND_ONCE = ("Plover,62.5,48.3,71.2", "Heron,60.1,**54.6**,70.4", "Finch (ours),**66.4**,52.7,**73.9**")


@pytest.fixture
def check(graph, write_table):
    """The sentence is on line 3, and the table's rows start on line 9."""

    def check(sentence, rows=ROWS, header="Model,GQA,TextVQA,POPE", caption="Accuracy (%)."):
        draft = write_table("d.md", header, *rows, caption=f"# Finch\n\n{sentence}\n\n{caption}")
        return [each for each in graph.check(draft) if each.code in CODES]

    return check


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It reaches 66.4% and gains by 3.9 points.", [("66.4", False), ("3.9", True)]),
        ("It wins by 1.2% on GQA, 3.4% on POPE and 5%.", [("1.2", True), ("3.4", True), ("5", True)]),
        ("These are 0.6% and 1.4% relative improvements.", [("0.6", True), ("1.4", True)]),
        (
            "It improves 2.3% on GQA, a 1.5% (66.4 vs. 64.9) gain.",
            [("2.3", True), ("1.5", True), ("66.4", False), ("64.9", False)],
        ),
        ("It reduces the parameters by 98.9%.", []),
        ("We get 22.5 BLEU points on WMT.", [("22.5", False)]),
        ("It brings a 2.4%p improvement, or Δ=1.5.", [("2.4", True), ("1.5", True)]),
        ("It goes from 62.5 to 66.4 points.", [("62.5", False), ("66.4", False)]),
        ("Wren-2.5 has 1.5B parameters, 12 layers and a 2.3× speedup (Section 4.2).", []),
        ("Let 0.1 < a < 0.5 and b = 2.5.", []),
    ],
)
def test_scores_and_gains_are_told_apart(text, expected):
    assert [(each.text, each.is_gain) for each in figures_in(text)] == expected


def test_a_score_that_misses_its_cell_gets_the_right_value(check):
    (flag,) = check("Finch reaches 69.9 on GQA.")
    assert (flag.code, flag.places) == ("text_mismatch", ("d.md, line 3", "d.md, line 11"))
    assert flag.message == "The text gives 69.9, but Finch (ours) has 66.4 under GQA (d.md, line 11)."


def test_a_slip_among_right_numbers_is_an_error(check):
    (flag,) = check("Our model achieves 66.4, 57.2 and 73.9 on GQA, TextVQA and POPE.")
    assert (flag.severity, flag.message[:46]) == ("error", "The text gives 57.2, but Finch (ours) has 52.7")


def test_a_repeated_slip_is_one_finding(check):
    (flag,) = check("Finch reaches 64.6 on GQA.\n\nIn short, our model has 64.6 on GQA.")
    assert flag.places == ("d.md, line 3", "d.md, line 5", "d.md, line 13")


def test_a_size_beside_the_name_and_a_mean_do_not_hide_the_cell(check):
    rows = ("Plover-2B,2B,62.5,48.3,55.4", "Finch-2B,2B,66.4,52.6,59.5")
    (flag,) = check("Finch-2B is 5.3 points ahead of Plover-2B on GQA.", rows, "Model,Params,GQA,TextVQA,Avg")
    assert flag.message == (
        "The text gives a difference of 5.3, but Finch-2B has 66.4 and Plover-2B has 62.5 under GQA (d.md, line 10), "
        "which makes 3.9."
    )


def test_methods_may_stand_in_columns(check):
    rows = ("GQA,62.5,**66.4**", "TextVQA,48.3,**52.7**", "POPE,71.2,**73.9**")
    (flag,) = check("Finch reaches 75.1 on POPE.", rows, "Benchmark,Plover,Finch (ours)")
    assert flag.message == "The text gives 75.1, but Finch (ours) has 73.9 under POPE (d.md, line 11)."


@pytest.mark.parametrize(
    ("sentence", "right"),
    [
        ("Finch outperforms Plover by 4.9 points on GQA.", "3.9"),
        ("Finch outperforms the previous best by 2.1 points on TextVQA.", "3.1"),
        ("Finch gives a relative improvement of 8.2% over Plover on GQA.", "6.2 percent"),
        ("Finch improves the accuracy from 62.5 to 66.4, a gain of 5.2 points.", "3.9"),
        ("Compared to Heron, Finch improves GQA accuracy by 3.9 points.", "6.3"),
        ("Finch beats the best baseline on POPE by 9 points.", "2.7"),
        ("Finch beats Heron by 6.3, 3.1 and 5.3 points on the three benchmarks.", "3.5"),
    ],
)
def test_a_wrong_gain_gets_the_right_one(check, sentence, right):
    (flag,) = check(sentence)
    assert (flag.code, flag.line, flag.message.rpartition("which makes ")[2]) == ("wrong_gain", 3, f"{right}.")


@pytest.mark.parametrize(
    "sentence",
    [
        "Finch reaches 66.4 on GQA, and Plover 62.5.",
        "Finch reaches 66% on GQA.",
        "Finch reaches 0.664 on GQA.",
        "Finch reaches 66.5 on GQA.",
        "Finch reaches about 65.0 on GQA.",
        "Finch has a mean of 64.3 over GQA, TextVQA and POPE.",
        "Finch reaches 68.1 on MMLU.",
        "The quantized Finch reaches 65.1 on GQA.",
        "On GQA, Finch comes close to Kite (67.2).",
        "When we replace the encoder, the score on GQA drops to 64.9.",
        "Finch outperforms Plover by 3.9 points on GQA.",
        "Finch outperforms Plover by 6.2% on GQA.",
        "Finch reduces the error of Plover on GQA by 10.4%.",
        "Finch outperforms Plover by more than 3.5 points on GQA.",
        "Finch outperforms Plover by 3.7 points on average.",
        "Finch is the best on all benchmarks, and sets a new state of the art.",
    ],
)
def test_what_the_table_explains_is_no_finding(check, sentence):
    assert check(sentence) == []


def test_one_loss_refutes_best_on_all(check):
    (flag,) = check("Finch achieves the best results on all benchmarks.", BEHIND_ONCE)
    assert (flag.code, flag.severity) == ("false_claim", "doubt")
    assert flag.message == (
        'The text says "achieves the best results on all benchmarks", but Finch (ours) has 52.7 and Heron has 54.6 '
        "under TextVQA (d.md, line 10)."
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Finch outperforms Heron on TextVQA.",
        "Finch is the state of the art on TextVQA.",
        "Our model is better than all other methods on every benchmark.",
        "Plover outperforms Finch on GQA.",
        "Compared with Heron, Finch achieves higher accuracy on TextVQA.",
        "Heron is a strong baseline, but Finch outperforms it on all datasets.",
        "Finch is more accurate than Heron on TextVQA.",
        "Finch wins on all three benchmarks.",
        "Finch outperforms existing methods on all benchmarks while using fewer parameters.",
    ],
)
def test_a_claim_falls_on_the_measure_that_it_names(check, sentence):
    assert [each.code for each in check(sentence, BEHIND_ONCE)] == ["false_claim"]


def test_a_named_rival_that_wins_everywhere_is_an_error(check):
    (flag,) = check("Heron outperforms Finch.")
    assert (flag.code, flag.severity) == ("false_claim", "error")


def test_a_plain_claim_falls_where_the_losing_cell_is_still_bold(check):
    rows = (ROWS[0], "Heron,60.1,54.6,70.4", ROWS[2])
    assert [each.places for each in check("Finch outperforms Heron.", rows)] == [
        ("d.md, line 3", "d.md, line 10", "d.md, line 11")
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Finch outperforms Heron.",
        "Finch outperforms Heron on GQA.",
        "Finch achieves the best results on almost all benchmarks.",
        "Finch achieves the best results on all benchmarks except TextVQA.",
        "Finch achieves the best results on all benchmarks. However, Heron leads on one.",
        "Finch achieves the best results on all benchmarks among open-source models.",
        "Finch outperforms Heron on TextVQA for long questions.",
        "Finch is outperformed by Heron on TextVQA.",
        "Finch is still largely outperformed by Heron on TextVQA.",
        "Finch outperforms Heron on TextVQA for two types and Plover for three types.",
        "Finch reaches 66.4, and outperforms Heron.",
        "Finch outperforms both Plover and Kite on TextVQA.",
        "We ask whether Finch outperforms Heron on TextVQA.",
    ],
)
def test_a_claim_that_allows_for_the_loss_stands(check, sentence):
    assert check(sentence, BEHIND_ONCE) == []


@pytest.mark.parametrize("rival", ["Human", "Heron (ensemble)", "Real data"])
def test_a_row_for_reference_is_no_rival(check, rival):
    assert check("Finch achieves the best results on all benchmarks.", (*ROWS, f"{rival},89.3,85.0,95.1")) == []


def test_a_baseline_that_was_run_again_is_not_the_own_method(check):
    assert (
        check("Our method outperforms Heron on GQA.", ("Heron,60.1,49.6,70.4", "Kite (our run),55.0,44.1,66.3")) == []
    )


def test_precision_yields_to_f1_unless_the_claim_is_on_all_metrics(check):
    rows, header = ("Heron,**80.0**,60.0,68.6", "Finch (ours),75.0,**75.0**,**75.0**"), "Model,Precision,Recall,F1"
    assert check("Finch outperforms Heron in all cases.", rows, header, "On CoNLL-2003.") == []
    assert len(check("Finch outperforms Heron on all metrics.", rows, header, "On CoNLL-2003.")) == 1


@pytest.mark.parametrize(("plover", "count"), [("48.3", 1), ("53.9", 0)])
def test_a_long_paper_does_not_overlook_several_rivals(graph, tmp_path, plover, count):
    rows = f"Plover&62.5&{plover}&71.2\\\\Heron&60.1&54.6&70.4\\\\Finch (ours)&66.4&52.7&73.9"
    (draft := tmp_path / "d.tex").write_text(
        "\\documentclass{article}\\begin{document}\\section{Results}\n"
        + "Birds are hard to tell apart.\n\n" * 200
        + "Our model achieves the best results on all benchmarks.\n\n\\begin{table}\\caption{Accuracy.}"
        + f"\\begin{{tabular}}{{lccc}}Model&GQA&TextVQA&POPE\\\\\\hline {rows}"
        + "\\end{tabular}\\end{table}\\end{document}"
    )
    assert sum(each.code == "false_claim" for each in graph.check(draft)) == count


def test_lower_is_better_for_an_error(check):
    rows, header = ("Plover,5.2", "Finch (ours),4.1"), "Model,WER"
    assert check("Finch outperforms Plover.", rows, header, "On LibriSpeech.") == []
    assert len(check("Plover outperforms Finch.", rows, header, "On LibriSpeech.")) == 1


@pytest.fixture
def publish(add):
    def publish(*rows, **shared):
        base = {"benchmark": "GQA", "metric": "accuracy", "date": "2021-05-01", "paper": "Kites See Far"} | shared
        add("published.csv", *(base | {"method": method, "value": value} for method, value in rows))

    return publish


def test_a_better_stored_result_puts_the_state_of_the_art_in_doubt(check, publish):
    publish(("Kite", "68.0"))
    (flag,) = check("Finch sets a new state of the art on GQA.")
    assert (flag.code, flag.severity, flag.line) == ("not_state_of_the_art", "doubt", 3)
    assert flag.message == (
        "The text claims the state of the art, but Kite has 68.0 (published.csv, line 2; Kites See Far) for accuracy "
        "on GQA, against 66.4 for Finch (ours)."
    )


def test_shared_baselines_tie_a_stored_table_that_has_another_name_for_the_metric(check, publish):
    publish(("Kite", "68.0"), ("Plover", "62.5"), ("Heron", "60.1"), metric="balanced score")
    assert [each.code for each in check("Finch sets a new state of the art.")] == ["not_state_of_the_art"]


def test_a_leaderboard_is_one_table_though_its_rows_name_their_papers(check, add):
    shared = {"benchmark": "GQA", "metric": "balanced score"}
    rows = ("Kite", "68.0", "Kites See Far"), ("Plover", "62.5", "Plovers Wade")
    add("board.csv", *(shared | {"method": name, "value": value, "paper": paper} for name, value, paper in rows))
    assert [each.code for each in check("Our model is new. In fact, it sets a new state of the art.")] == [CODES[3]]


@pytest.mark.parametrize(
    ("sentence", "rows"),
    [
        ("Finch sets a new state of the art on POPE.", [("Kite", "68.0")]),
        ("Finch sets a new state of the art among open-source models.", [("Kite", "68.0")]),
        ("Finch is competitive with the state of the art.", [("Kite", "68.0")]),
        ("Finch sets a new state of the art.", [("Kite", "65.0"), ("Human", "89.3"), ("Finch", "67.0")]),
        ("Finch sets a new state of the art.", [("Kite", "78.0"), ("Plover", "72.5"), ("Heron", "70.1")]),
    ],
)
def test_the_state_of_the_art_stands_against_what_it_does_not_mean(check, publish, sentence, rows):
    publish(*rows)
    assert check(sentence) == []


def test_an_incomparable_result_is_no_rival(check, publish):
    publish(("Kite", "68.0"), shots="32")
    assert check("Finch sets a new state of the art on GQA.", caption="0-shot accuracy (%).") == []


@pytest.mark.parametrize(("date", "count"), [("2020-01-01", 0), ("2022-01-01", 1)])
def test_only_results_up_to_the_drafts_date_count(graph, publish, write_table, date, count):
    publish(("Kite", "68.0"))
    front = f"---\ndate: {date}\n---\n\nFinch sets a new state of the art."
    draft = write_table("d.md", "Model,GQA,TextVQA,POPE", *ROWS, caption=f"{front}\n\nAccuracy (%).")
    assert sum(each.code == "not_state_of_the_art" for each in graph.check(draft)) == count


STALE = ("Plover,62.5,48.3,71.2", "{},60.1,54.6,70.4", "{},**66.4**,**52.7**,**73.9**")


@pytest.mark.parametrize(
    ("sentence", "rival", "own"),
    [
        ("Finch outperforms HRbig.", "HR big", "Finch (ours)"),
        ("Finch outperforms Heron.", "Heron-7B", "Finch (ours)"),
        ("Finch outperforms HR+KT on TextVQA.", "HR+KT Large", "Finch (ours)"),
        ("Our model outperforms the baseline.", "Baseline Heron", "Finch (ours)"),
        ("Our model outperforms all other methods.", "Heron", "Tuned twice"),
        ("Our model achieves the best results among these models.", "Heron", "Finch (ours)"),
        ("Finch beats Heron on every measure, gaining 6 points on GQA.", "Heron", "Finch (ours)"),
    ],
)
def test_a_claim_finds_its_rows_however_they_are_named(check, sentence, rival, own):
    (flag,) = check(sentence, (STALE[0], STALE[1].format(rival), STALE[2].format(own)))
    assert flag.code == "false_claim"
    assert "has 52.7 and" in flag.message


@pytest.mark.parametrize(
    "ending",
    ["and is competitive with Heron", "and Finch++ is quite close to Heron", "and its score approached that of Heron"],
)
def test_a_rival_in_another_claim_is_not_said_to_be_beaten(check, ending):
    assert check(f"Finch outperforms Plover on TextVQA {ending}.", BEHIND_ONCE) == []


@pytest.mark.parametrize(("rival", "count"), [("Heron", 1), ("Heron (transfer)", 0)])
def test_a_bold_variant_of_the_rival_has_won_another_comparison(check, rival, count):
    rows = (STALE[0], f"{rival},60.1,**54.6**,70.4", STALE[2].format("Finch (ours)"))
    assert len(check("Finch outperforms Heron on all benchmarks.", rows)) == count


@pytest.fixture
def check_paper(graph, tmp_path):
    """A long one, with a second table."""

    def check_paper(sentence, heron="49.6"):
        own = "Finch (ours)&\\textbf{66.4}&\\textbf{52.7}&\\textbf{73.9}"
        tables = (
            ("main", "GQA&TextVQA&POPE", f"Plover&62.5&48.3&71.2\\\\Heron&60.1&{heron}&70.4\\\\{own}"),
            ("more", "MMLU&ARC&PIQA", "Kite&31.0&42.2&55.5\\\\Finch (ours)&35.2&44.8&59.0"),
        )
        (draft := tmp_path / "d.tex").write_text(
            "\\documentclass{article}\\begin{document}\\section{Results}\n"
            + "Birds are hard to tell apart.\n\n" * 200
            + f"Table~\\ref{{main}} has the results. {sentence}\n\n"
            + "".join(
                f"\\begin{{table}}\\caption{{Accuracy.}}\\label{{{label}}}\\begin{{tabular}}{{lccc}}"
                f"Model&{header}\\\\\\hline {rows}\\end{{tabular}}\\end{{table}}\n"
                for label, header, rows in tables
            )
            + "\\end{document}"
        )
        return [each.code for each in graph.check(draft) if each.code in CODES]

    return check_paper


@pytest.mark.parametrize(
    ("sentence", "codes"),
    [
        ("Our model clearly outperforms Heron.", ["false_claim"]),
        ("Our model outperforms all baselines on all three datasets.", ["false_claim"]),
        ("Our model outperforms all baselines on all datasets, except for Heron.", []),
        ("Our model outperforms Heron by 6.3 points.", []),
        ("Our model achieves the highest throughput.", []),
    ],
)
def test_a_paper_s_claim_falls_on_a_raised_cell_that_it_means(check_paper, sentence, codes):
    assert check_paper(sentence) == []
    assert check_paper(sentence, heron="54.6") == codes


def test_a_paper_s_gains_go_with_the_measures_in_their_turn(check_paper):
    sentence = "Thanks to its gates, our model surpasses Plover by {} and 2.7 points on TextVQA and POPE, respectively."
    assert (check_paper(sentence.format(4.4)), check_paper(sentence.format(5.4))) == ([], ["wrong_gain"])
