import pytest

XS = (100, 200, 300)
PROSE = "the model is trained on all of the data that we have"


@pytest.mark.parametrize(
    ("start", "end", "word"),
    [
        ("PON-", "DQA", "PONDQA"),
        ("fine-", "tuned", "fine-tuned"),
        ("end-", "to-end", "end-to-end"),
        ("single-", "model", "single-model"),
        ("par-", "ser", "parser"),
    ],
)
def test_a_broken_word_is_spelt_as_it_is_elsewhere(pdf, start, end, word):
    pdf.rows((100,), 100, f"We use the {start}", f"{end} here.", pitch=12)
    pdf.new_page()
    pdf.text(100, 300, "A single such model is fine-tuned on PONDQA.")
    assert pdf.read().text.split("\n\n")[0] == f"We use the {word} here."


def test_a_sentence_goes_on_past_a_footnote_a_running_head_and_a_table(pdf):
    pdf.text(100, 40, "Journal of Small Birds")
    pdf.text(100, 100, "**1 Results", size=12)
    pdf.text(100, 600, "In the end " + PROSE)
    pdf.text(100, 700, "Code is on the web.", size=8)
    pdf.new_page()
    pdf.text(100, 40, "Journal of Small Birds")
    pdf.text(100, 90, "Table 1: Scores.")
    pdf.table(XS, 100, "Model|EM|F1", "Ant|1.5|2.5")
    pdf.text(100, 200, "and it does well.")
    pdf.text(100, 240, "So we stop.")
    reading = pdf.read()
    assert reading.text.split("\n\n")[1:] == [
        "1 Results",
        f"In the end {PROSE} and it does well.",
        "Code is on the web.",
        "So we stop.",
    ]
    assert reading.tables[0].paragraph == 4


@pytest.mark.parametrize(
    ("outer", "inner", "size"),
    [("IV. RESULTS", "B. Parsing", 10), ("**4 RESULTS", "4.2. Parsing", 10), ("**RESULTS", "**Parsing", 11)],
)
def test_subsections_stand_under_their_section(pdf, outer, inner, size):
    pdf.text(100, 40, PROSE)
    pdf.text(100, 80, outer, size=12)
    pdf.text(100, 110, inner, size=size)
    pdf.table(XS, 150, "Model|EM|F1", "Ant|1.5|2.5")
    assert pdf.read().tables[0].headings == ("RESULTS", "Parsing")


def test_a_sentence_that_starts_like_a_caption_gets_no_notice(pdf):
    pdf.text(100, 90, "Table 1: Scores.")
    pdf.table(XS, 100, "Model|EM|F1", "Ant|1.5|2.5")
    pdf.text(100, 400, "Table 1. The rest follows from it.")
    assert pdf.read().notices == ()


def test_a_title_in_small_capitals_is_whole(pdf):
    pdf.text(100, 80, "SMALL PARSERS FOR", size=17)
    pdf.text(100, 100, "LONG TEXTS", size=13.6)
    pdf.text(100, 200, PROSE)
    assert pdf.read().title == "SMALL PARSERS FOR LONG TEXTS"


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("[1] A. Lee, B. Kim, and C. Park. Small parsers. In Birds, pages 2001-2009, 2020.", "Lee et al. (2020)"),
        ("[1] Ann Lee and Bo Kim. Small parsers. arXiv:1905.01234, 2019.", "Lee and Kim (2019)"),
        ("[1] A.-M. Lee et al., “Small parsers,” in Birds, 2018, pp. 1990–1999.", "Lee et al. (2018)"),
        ("1. Lee, A.B.: Small parsers. Birds 3 (2017)", "Lee (2017)"),
        ("[2] A. Lee. Another work. 2016.", "[1]"),
    ],
)
def test_a_row_with_only_a_citation_is_named_from_the_references(pdf, entry, name):
    pdf.table(XS, 100, "Model|From|F1", "[1]|-|2.5", "Bee [1]|[1]|4.5")
    pdf.text(100, 300, "**References", size=12)
    pdf.text(100, 320, entry)
    assert pdf.grids() == [["Model|From|F1", f"{name}|-|2.5", "Bee [1]|[1]|4.5"]]


def test_a_title_of_one_word_is_found(pdf):
    pdf.text(100, 80, "Wren-Parser", size=16)
    pdf.text(100, 110, "Ann Lee")
    pdf.text(100, 200, PROSE)
    assert pdf.read().title == "Wren-Parser"


@pytest.mark.parametrize(("heading", "is_paper"), [("**1 Introduction", True), ("**Prices", False)])
def test_an_abstract_needs_no_heading_before_an_introduction(pdf, heading, is_paper):
    pdf.text(100, 80, "Small parsers", size=16)
    pdf.rows((100,), 140, *[PROSE] * 4, pitch=12)
    pdf.text(100, 230, heading, size=12)
    paper = pdf.read().paper
    assert (paper and paper.abstract) == (" ".join([PROSE] * 4) if is_paper else None)


def test_an_abstract_goes_on_in_the_next_column(pdf):
    pdf.text(60, 80, "Small parsers", size=16)
    pdf.text(60, 140, "**Abstract", size=12)
    pdf.text(60, 160, f"Here {PROSE}")
    pdf.text(60, 700, "Code is on the web.", size=8)
    pdf.text(320, 140, "and then it is put to the test.")
    pdf.text(320, 400, "This is no part of it.")
    assert pdf.read().paper.abstract == f"Here {PROSE} and then it is put to the test."


def test_the_paper_is_found_behind_a_cover(pdf):
    pdf.text(100, 80, "Library of Birds", size=20)
    pdf.text(100, 200, PROSE)
    pdf.new_page()
    pdf.text(100, 80, "Small parsers", size=16)
    pdf.text(100, 140, "**Abstract", size=12)
    pdf.text(100, 160, PROSE)
    paper = pdf.read().paper
    assert (paper.title, paper.abstract) == ("Small parsers", PROSE)
