"""What a caption or a header says of the metric is put together once, and with nothing else."""

import pytest

from tests.extract.tables.test_papers import names, paper, table

ROWS = ("Teasel | 31.2 | 20.4", "Sorrel | 35.8 | 24.9")
CASES = {
    "a sweep in the header": (
        [
            table(
                "Results on Cora.",
                r" | \multicolumn{2}{c}{AUC at different noise levels}",
                r"Model | 10\% | 30\%",
                *ROWS,
            )
        ],
        "AUC",
    ),
    "a variable over a sweep": (
        [table("AUC on Cora for each ratio r.", r" | \multicolumn{2}{c}{r}", r"Model | 10\% | 30\%", *ROWS)],
        "AUC",
    ),
    "a label that is cut short": (
        [table("We report the optimality gap on TSPLIB.", "Model | Obj. | Opt. gap", *ROWS)],
        "Opt. gap",
    ),
    "another summary than the caption's": (
        [
            table(
                "Minimum and average return on one episode of the perching task.", r"Model | avg $\pm$ std | min", *ROWS
            )
        ],
        "min return",
    ),
    "the corner over cells with two values": (
        [
            table(
                "Results on PASCAL3D+.",
                "AP/AVP | car | bus",
                "Teasel | 31.2 / 20.4 | 41.0 / 30.1",
                "Sorrel | 35.8 / 24.9 | 44.2 / 33.3",
            )
        ],
        "AVP",
    ),
    "the paper's own metric, for some columns": (
        [
            "We introduce the Useful Song Rate (USR). Accuracy is our other metric, and accuracy stays high.",
            table(
                "Tuning helps. We report USR on AdvBench. We also give accuracy on MMLU.",
                "Model | MMLU | AdvBench",
                *ROWS,
            ),
        ],
        "USR",
    ),
}


@pytest.mark.parametrize(("parts", "metric"), CASES.values(), ids=CASES)
def test_the_metric(parts, metric):
    assert names(paper(*parts), "24.9")[2] == metric


def test_a_loss_that_an_ablation_varies_is_not_its_metric():
    rows = table(
        "Ablation of the ranking loss on Market-1501.",
        "Model | Single | Multi",
        "Teasel | 71.4 | 74.0",
        r"Sorrel | \textbf{78.2} | \textbf{80.9}",
    )
    found = paper("We report mAP. Our mAP is the highest.", rows)
    assert {each.metric.name for each in found.results} == {"mAP"}
