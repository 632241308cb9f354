import pytest

ROWS = ("Plover,78.2,76.1", "Heron,80.4,79.8", "Finch (ours),83.1,81.3")


@pytest.fixture
def check(graph, write_table):
    def check(sentence, rows=ROWS):
        caption = f"# Finch\n\n{sentence}\n\n## Results\n\nTop-1 accuracy (%)."
        draft = write_table("d.md", "Method,CIFAR-100,ImageNet", *rows, caption=caption)
        return [each.message for each in graph.check(draft) if each.code in ("text_mismatch", "wrong_gain")]

    return check


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("Finch reaches {}% on ImageNet.", "81.3", "83.1"),
        ("Finch reaches {}% on ImageNet.", "81.3", "79.8"),
        ("Finch reaches {}% on ImageNet.", "81.3", "76.1"),
        ("Finch scores {} on CIFAR-100.", "83.1", "73.1"),
        ("Our method achieves {}% accuracy on ImageNet.", "81.3", "95.4"),
        ("Finch achieves {}% accuracy on ImageNet.", "81", "85"),
        ("- ImageNet: **{}%**", "81.3", "82.3"),
        ("On ImageNet, Finch gets 81.3 while Heron gets {}.", "79.8", "76.1"),
        ("Finch reaches {}% on ImageNet, outperforming Heron by 1.5 points.", "81.3", "61.3"),
    ],
)
def test_a_score_must_be_that_of_the_only_cell_meant(check, sentence, right, wrong):
    assert check(sentence.format(right)) == []
    (message,) = check(sentence.format(wrong))
    assert message.startswith(f"The text gives {wrong}, but ")
    assert f" has {right}" in message


@pytest.mark.parametrize(
    "sentence",
    [
        "Finch reaches {}% on CIFAR-100 and {}% on ImageNet.",
        "Finch reaches {} and {} on CIFAR-100 and ImageNet, respectively.",
    ],
)
def test_scores_go_with_measures_in_their_order(check, sentence):
    assert check(sentence.format(83.1, 81.3)) == []
    assert [each.partition(" (d.md")[0] for each in check(sentence.format(81.3, 83.1))] == [
        "The text gives 81.3, but Finch (ours) has 83.1 under CIFAR-100",
        "The text gives 83.1, but Finch (ours) has 81.3 under ImageNet",
    ]


@pytest.mark.parametrize("wrong", ["5.2", "5", "2.7"])
def test_a_gain_must_be_that_of_the_only_pair_meant(check, wrong):
    assert check("Finch outperforms Heron by 1.5 points on ImageNet.") == []
    (message,) = check(f"Finch outperforms Heron by {wrong} points on ImageNet.")
    assert message.endswith("has 81.3 and Heron has 79.8 under ImageNet (d.md, line 13), which makes 1.5.")


@pytest.mark.parametrize(
    "sentence",
    [
        "With 384px inputs, Finch reaches 82.6% on ImageNet.",
        "Our earlier release reached 80.6% on ImageNet.",
        "Finch reaches 60.2% on ImageNet-V2.",
        "Finch has 18.7% error on ImageNet.",
        "Finch reaches 95.4% top-5 accuracy on ImageNet.",
        "Finch reaches over 70% on ImageNet.",
        "Finch outperforms Heron by 1.9% on ImageNet.",
        "Finch outperforms Heron and Plover by 1.5 and 5.2 points on ImageNet.",
        "On ImageNet, Finch outperforms Heron (79.8%).",
    ],
)
def test_a_number_with_another_meaning_is_no_finding(check, sentence):
    assert check(sentence) == []


def test_a_table_with_two_own_rows_leaves_the_cell_open(check):
    assert check("Our model reaches 61.0% on ImageNet.", (*ROWS, "Wren (ours),64.0,61.0")) == []
