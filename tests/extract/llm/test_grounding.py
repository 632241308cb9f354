import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.extract.llm.mapping import PIECE_CHARACTERS, GroundingText, grounded, pieces
from kg.records import FindingRecord, Paragraph

FIRST = "The ﬁnal classi- ﬁer scores 73.8% on 1,434 questions of CIFAR-10, up from 60.0."
SECOND = "Against GPT-4 its score changes by −1.2 points on the “hard” part."
PAPER = GroundingText([Paragraph(FIRST, "paragraph 1"), Paragraph(SECOND, "paragraph 2")])


def check(text, quotation, **effect):
    return grounded({"kind": "effect", "text": text, "quotation": quotation, "effect": effect}, PAPER)


def test_typesetting_aside_the_papers_own_words_are_kept():
    found = check("It scores 73.8.", "the final\nclassifier  scores 73.8")
    assert (found.quotation, found.locator) == ("The ﬁnal classi- ﬁer scores 73.8%", "paragraph 1")
    assert check("Worse.", 'by -1.2 points on the "hard" part').locator == "paragraph 2"


@pytest.mark.parametrize("text", ["From 60 to 73.80 on 1434 questions.", "It beats GPT-4 with 73.8."])
def test_a_number_may_be_written_otherwise_and_a_name_is_no_number(text):
    assert check(text, FIRST).text == text


@pytest.mark.parametrize(
    ("text", "quotation", "effect"),
    [
        ("It gains 13.8 points.", FIRST, {}),
        ("It scores 3.8.", "3.8% on 1,434 questions of CIFAR-10", {}),
        ("It scores 73.", "The final classifier scores 73", {}),
        ("It gains 10 points.", FIRST, {}),
        ("It beats GPT-5.", SECOND, {}),
        ("It rises.", FIRST, {"before": "61.0", "after": "73.8"}),
        ("It changes.", SECOND, {"after": "1.2"}),
        ("It rises.", FIRST, {"intervention": "add 5 examples"}),
    ],
)
def test_a_number_that_the_quotation_lacks_drops_the_finding(text, quotation, effect):
    assert check(text, quotation, **effect) == "with a number that the quotation does not hold"


@pytest.mark.parametrize("quotation", ["", "scores 73.8%", "The final classifier ... up from 60.0", None])
def test_a_quotation_that_is_short_or_stitched_drops_the_finding(quotation):
    assert check("Good.", quotation) == "with no quotation that stands in the paper"


def test_a_name_must_stand_as_whole_words():
    assert [PAPER.spelling(name) for name in ("gpt-4", "CIFAR", "GPT-4o", "73.8")] == ["GPT-4", None, None, None]


ANY = st.recursive(st.none() | st.floats() | st.text(), lambda inner: st.lists(inner, max_size=2), max_leaves=3)
ITEM = st.fixed_dictionaries(
    {
        "kind": st.just("effect") | ANY,
        "text": ANY,
        "quotation": st.just(FIRST) | ANY,
        "effect": ANY | st.dictionaries(st.sampled_from(["before", "verdict", "metric"]), ANY),
    }
)


@given(ITEM | ANY)
def test_nonsense_is_dropped_or_quoted(item):
    found = grounded(item, PAPER)
    assert not isinstance(found, FindingRecord) or found.quotation == FIRST


def test_pieces_are_bounded_and_lose_no_word():
    texts = ["short one", "word " * 4000, "last"]
    parts = pieces([Paragraph(text, "") for text in texts])
    assert max(map(len, parts)) <= PIECE_CHARACTERS
    assert " ".join(parts).split() == " ".join(texts).split()
