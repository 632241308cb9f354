import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

XS = (100, 160, 220)
ROWS = ["Model|EM|F1", "Ant|1.5|2.5", "Bee|3.5|4.5"]
PROSE = "the model is trained on all of the data that we have"


def test_a_grid_of_thin_rectangles_for_each_cell(pdf):
    pdf.rows(XS, 112, *ROWS, pitch=16)
    for x in (95, 155, 215, 275):
        for y in (692, 676, 660, 644):
            pdf.draw(f"{x} {y} 60 0.5 re f" if x < 275 else "")
            pdf.draw(f"{x} {y} 0.5 16 re f" if y < 692 else "")
    assert pdf.grids() == [ROWS]


@pytest.mark.parametrize("rules", [(), (116,)])
def test_a_captioned_table_with_one_rule_or_none(pdf, rules):
    pdf.text(100, 92, "Table 1: Scores.")
    pdf.rows(XS, 112, *ROWS)
    pdf.rules(95, 270, *rules)
    pdf.text(95, 162, PROSE)
    assert pdf.grids() == [ROWS]


def test_shading_is_no_rule(pdf):
    pdf.draw("q 0.9 g 95 658 175 14 re f Q")
    pdf.table(XS, 100, *ROWS)
    assert pdf.grids() == [ROWS]


@pytest.mark.parametrize("offset", [-10, 68])
def test_stacked_and_neighbouring_tables_get_their_own_captions(pdf, offset):
    for number, (x, y) in enumerate([(60, 100), (60, 182), (330, 100)], 1):
        pdf.table((x, x + 60, x + 120), y, "Model|EM|F1", f"Ant|{number}.5|2.5", "Bee|3.5|4.5")
        pdf.text(x, y + offset, f"Table {number}: Scores.")
    assert [(table.caption, table.rows[1].cells[1].text) for table in pdf.read().tables] == [
        (f"Table {number}: Scores.", f"{number}.5") for number in (1, 2, 3)
    ]


def test_parts_in_one_frame_are_tables_of_their_own(pdf):
    pdf.text(100, 90, "Table 1: Scores.")
    pdf.rows(XS, 112, "(a) Small", *ROWS, "(b) Large")
    pdf.rows((100, 190), 182, "Model|BLEU", "Cat|7.5")
    pdf.rules(95, 270, 100, 130, 158, 186, 202)
    assert pdf.grids() == [ROWS, ["Model|BLEU", "Cat|7.5"]]
    assert pdf.read().tables[1].caption == "Table 1: Scores. (b) Large"


def test_a_landscape_table(pdf):
    pdf.text(300, 760, "7")
    pdf.draw("q 0 1 -1 0 792 0 cm")
    pdf.table(XS, 100, *ROWS)
    pdf.draw("Q")
    assert pdf.grids() == [ROWS]


def test_a_chart_and_an_algorithm_are_no_tables(pdf):
    pdf.table(XS, 100, *ROWS)
    pdf.line(100, 148, 260, 104)
    pdf.text(100, 312, "Algorithm 1 Training")
    pdf.rows((100, 130), 332, "1:|draw", "2:|3 steps")
    pdf.rules(95, 270, 300, 318, 352)
    reading = pdf.read()
    assert (reading.tables, reading.notices) == ((), ())


def test_a_table_has_its_notes_and_the_heading_of_the_text_that_cites_it(pdf):
    pdf.text(95, 40, "**3 Parsing", size=12)
    pdf.text(95, 60, "as we show in Tables 2 and 1, " + PROSE)
    pdf.new_page()
    pdf.text(95, 40, "**4 Tagging", size=12)
    pdf.text(100, 90, "Table 1: Scores.")
    pdf.table(XS, 100, *ROWS)
    pdf.text(100, 162, "† From another paper. ‡ Tuned.", size=8)
    (table,) = pdf.read().tables
    assert (table.headings, table.below) == (("Parsing",), ("† From another paper.", "‡ Tuned."))


def test_the_first_page_gives_the_paper(pdf):
    pdf.text(150, 80, "**Small Parsers", size=17)
    pdf.text(150, 100, "**for Long Texts", size=17)
    pdf.rows((150, 300), 130, "First Name^1|Second Name^2", "Some University")
    pdf.text(150, 180, "**Abstract", size=12)
    pdf.rows((100,), 200, "We study how small a par-", "ser can be made.", pitch=12)
    pdf.text(100, 250, "**1 Introduction", size=12)
    pdf.text(100, 270, "our data is at doi:10.1234/other and " + PROSE)
    pdf.text(100, 700, "https://doi.org/10.1234/own", size=8)
    pdf.text(30, 500, "arXiv:2401.01234v2 [cs.CL] 3 Jan 2024", size=20, degrees=90)
    paper = pdf.read().paper
    assert (paper.title, paper.authors) == ("Small Parsers for Long Texts", ("First Name", "Second Name"))
    assert (paper.arxiv_id, paper.doi) == ("2401.01234", "10.1234/own")
    assert paper.abstract == "We study how small a parser can be made."


def test_prose_runs_on_from_column_to_column_without_the_tables(pdf):
    pdf.rows((60,), 60, "Here is the left column", "and its second line")
    pdf.table(XS, 200, *ROWS)
    pdf.rows((330,), 60, "and then the right one.")
    reading = pdf.read()
    assert (reading.text, reading.paper) == (
        "Here is the left column and its second line and then the right one.",
        None,
    )


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    st.lists(
        st.tuples(
            st.integers(0, 8),
            st.integers(0, 12),
            st.sampled_from(["1.5", "Ant", "a long label", "^†", "±", "(a) Part", "Table 2: x"]),
            st.sampled_from([0, 0, 0, 0, 90]),
        ),
        min_size=8,
        max_size=40,
    ),
    st.lists(st.integers(0, 12), max_size=4),
)
def test_any_scatter_of_words_gives_even_rows_or_a_notice(pdf, words, rules):
    pdf.pages = [[]]
    pdf.text(100, 90, "Table 1: Scores.")
    for column, row, text, degrees in words:
        pdf.text(100 + 22 * column, 112 + 6 * row, text, degrees=degrees)
    pdf.rules(95, 340, 100, 190, *(103 + 6 * row for row in rules))
    reading = pdf.read()
    assert all(len({len(row.cells) for row in table.rows}) == 1 for table in reading.tables)
    assert reading.tables or reading.notices


def test_rows_of_values_under_a_header_need_neither_rules_nor_a_caption(pdf):
    pdf.rows((95,), 70, PROSE, PROSE)
    pdf.rows(XS, 112, *ROWS)
    pdf.rows((95,), 170, PROSE, PROSE)
    assert pdf.grids() == [ROWS]


def test_a_header_in_small_letters_over_the_only_rule_is_no_prose(pdf):
    rows = ["size|dev|test|dev|test", "Ant|1.5|2.5|3.5|4.5", "Bee|5.5|6.5|7.5|8.5"]
    pdf.rows((100, 140, 180, 220, 260), 112, *rows)
    pdf.rules(95, 290, 116)
    assert pdf.grids() == [rows]


def test_parts_side_by_side_have_their_own_titles_and_share_row_labels(pdf):
    pdf.table(XS, 100, *ROWS)
    pdf.text(130, 162, "(a) Short run")
    pdf.table((300, 360), 100, "EM|F1", "5.5|6.5", "7.5|8.5")
    pdf.text(310, 162, "(b) Long run")
    pdf.text(100, 182, "Table 1: Scores of all the models that we have trained, after both of the runs.")
    assert pdf.grids() == [ROWS, ["Model|EM|F1", "Ant|5.5|6.5", "Bee|7.5|8.5"]]
    assert [table.caption.partition("runs. ")[2] for table in pdf.read().tables] == ["(a) Short run", "(b) Long run"]


def test_a_caption_may_stand_at_the_side_of_its_table(pdf):
    pdf.table(XS, 100, *ROWS)
    pdf.rows((280,), 110, "Table 1: Scores", "of the ants and", "of the bees.", pitch=12)
    assert pdf.read().tables[0].caption == "Table 1: Scores of the ants and of the bees."


def test_text_that_a_cropped_figure_cuts_off_is_not_read_into_a_table(pdf):
    pdf.table(XS, 100, *ROWS)
    pdf.figure = "BT /F0 10 Tf 180 662 Td (0.25) Tj 0 -300 Td (The rest is shown.) Tj ET"
    pdf.draw("q 0 0 612 500 re W n /Figure Do Q")
    assert (pdf.grids(), pdf.read().text) == ([ROWS], "The rest is shown.")


def test_a_caption_may_be_centred_beside_its_table(pdf):
    pdf.table((100, 150, 200), 100, "Model|EM|F1", "Ant|1.5|2.5", "Bee|3.5|4.5")
    pdf.rows((270,), 90, "Table 1: Scores of the", *["models on the test set"] * 6, pitch=12)
    assert pdf.read().tables[0].caption.startswith("Table 1: Scores of the models")


def test_the_titles_of_parts_do_not_part_them_from_their_caption(pdf):
    for top, number in ((100, 1), (195, 2)):
        for left, part in ((60, "a"), (320, "b")):
            pdf.table((left, left + 80, left + 160), top, "Model|EM|F1", "Ant|1.5|2.5", "Bee|3.5|4.5")
            pdf.text(left + 60, top + 64, f"({part}) Part")
        pdf.text(60, top + 82, f"Table {number}: The scores " + "of all the models that we have trained so far, " * 2)
    assert [table.caption[:7] for table in pdf.read().tables] == ["Table 1", "Table 1", "Table 2", "Table 2"]


def test_a_header_right_under_its_caption_is_no_part_of_it(pdf):
    pdf.text(100, 100, "Table 1: The scores of all the models that we have trained.")
    pdf.rows((100, 200, 300), 112, "Model|EM|F1", "Ant|1.5|2.5", "Bee|3.5|4.5", pitch=16)
    pdf.rules(95, 350, 117, 150)
    assert pdf.grids() == [["Model|EM|F1", "Ant|1.5|2.5", "Bee|3.5|4.5"]]
    assert pdf.read().tables[0].caption.endswith("trained.")
