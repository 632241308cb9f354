import pytest

from kg.extract import extract
from kg.read.document import Document

ROWS = ("Model | Accuracy", "Wren | 91.2 ± 0.49", "Lark | 90.1 ± 0.98")
UNSAID, DEVIATION, INTERVAL = (0.49, None), (None, 0.49), (0.25, None)


def spreads(extraction):
    return [(each.stderr and float(each.stderr), each.sd and float(each.sd)) for each in extraction.results]


def paper(text, caption):
    source = rf"""\documentclass{{article}}\begin{{document}}\section{{Experiments}} {text}

\begin{{table}}\caption{{{caption}}}\label{{tab:main}}\begin{{tabular}}{{lc}} Model & Accuracy \\
Lark~\cite{{lark}} & $90.1 \pm 0.98$ \\ Wren (ours) & $91.2 \pm 0.49$ \end{{tabular}}\end{{table}}\end{{document}}"""
    return extract(Document("paper.tex", source.encode()))[1]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Mean and standard deviation.", DEVIATION),
        ("Mean ± s.d.", DEVIATION),
        ("Accuracy ± std. dev.", DEVIATION),
        ("Mean ± 2σ.", (None, 0.245)),
        ("Mean ± std. error.", UNSAID),
        ("With 95% confidence intervals.", INTERVAL),
        ("With a 0.95 confidence interval.", INTERVAL),
        ("With confidence intervals.", UNSAID),
        ("Standard deviation for Wren and standard error for Lark.", UNSAID),
        ("Lark has a higher standard deviation.", UNSAID),
        ("SD and SE-Net on test-std.", UNSAID),
    ],
)
@pytest.mark.parametrize("place", ["above", "below"])
def test_a_spread_is_what_the_text_beside_the_table_says(read, said, expected, place):
    assert spreads(read(*ROWS, **{place: said}))[0] == expected


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("Accuracy ± std", "91.2 ± 0.49", DEVIATION),
        ("Accuracy (mean +/- SD)", "91.2 ± 0.49", DEVIATION),
        ("Accuracy (std)", "91.2 (0.49)", DEVIATION),
        ("Accuracy (95% CI)", "91.2 [90.71, 91.69]", INTERVAL),
        ("Accuracy", "91.2 (0.49)", (None, None)),
        ("Accuracy | std", "91.2 | 0.49", DEVIATION),
        ("Accuracy | Std. Error", "91.2 | 0.49", UNSAID),
        ("Accuracy | ± 95% CI", "91.2 | 0.49", INTERVAL),
    ],
)
def test_a_heading_overrules_the_caption(read, heading, cell, expected):
    found = read(f"Model | {heading}", f"Wren | {cell}", f"Lark | {cell}", above="Results with 99% confidence.")
    assert spreads(found) == [expected] * 2


def test_brackets_hold_a_spread_where_the_caption_says_so(read):
    found = read(ROWS[0], "Wren | 91.2 (0.49)", "Lark | 90.1 (+1.1)", above="Standard deviations in parentheses.")
    assert spreads(found) == [DEVIATION, (None, None)]


def test_a_column_of_spreads_goes_to_the_scores_that_it_is_named_after(read):
    found = read("model | acc_mean | f1_mean | acc_std | f1_sem", "Wren | 91.2 | 80.1 | 0.2 | 0.5")
    assert spreads(found) == [(None, 0.2), (0.5, None)]


def test_the_lead_of_the_next_table_says_nothing_of_this_one(read):
    below = "Mean and standard deviation:\n\n| Model | F1 |\n|-|-|\n| Wren | 80.1 ± 0.49 |"
    assert spreads(read(*ROWS, below=below))[::2] == [UNSAID, DEVIATION]


def test_a_spread_is_no_part_of_a_methods_name(read):
    found = read("Dataset | Wren (mean ± std) | Lark ± std", "MNIST | 91.2 ± 0.2 | 91.1 ± 0.1", "SVHN | 9.2 | 9.1")
    assert [each.method.name for each in found.results[:2]] == ["Wren", "Lark"]


@pytest.mark.parametrize(
    ("text", "caption", "expected", "runs"),
    [
        (r"Table~\ref{tab:main} gives the mean and standard deviation of 5 runs.", "Results.", DEVIATION, [5, 5]),
        ("We report the mean and standard deviation of 5 runs.", "Results.", DEVIATION, [None, 5]),
        ("We report the mean and standard deviation.", "Results with standard errors.", UNSAID, [None, None]),
        ("All images are normalized by their mean and standard deviation.", "Results.", UNSAID, [None, None]),
        ("", "Our results are means of three seeds.", UNSAID, [None, 3]),
    ],
)
def test_a_papers_text_speaks_where_its_caption_does_not(text, caption, expected, runs):
    found = paper(text, caption)
    assert (spreads(found)[1], [each.runs for each in found.results]) == (expected, runs)


@pytest.mark.parametrize(
    ("said", "runs"),
    [
        ("Results over 5 runs.", 5),
        ("Results with three different random seeds.", 3),
        ("Each experiment is repeated ten times.", 10),
        ("Mean of 4 trials. The best is in bold.", 4),
        ("Success over 50 trials.", None),
        ("Best of 5 runs.", None),
        ("Median of 5 runs.", None),
        ("Wren runs 3 times faster.", None),
        ("Results of CIFAR-10 runs.", None),
        ("Wren has 3 runs and Lark 5 runs.", None),
    ],
)
def test_the_number_of_runs_is_that_of_a_mean(read, said, runs):
    assert [each.runs for each in read(*ROWS, "Kite | 88.0", above=said).results] == [runs, runs, None]


@pytest.mark.parametrize("heading", ["Runs", "# seeds", "n_runs", "Seeds"])
def test_a_column_may_count_the_runs(read, heading):
    found = read(f"Model | {heading} | Accuracy", "Wren | 3 | 91.2", "Lark | 5 | 90.1")
    assert [(each.runs, each.settings) for each in found.results] == [(3, ()), (5, ())]
