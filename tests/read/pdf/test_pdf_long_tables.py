import pytest

XS = (100, 160, 220)
HEADER = "Model|EM|F1"
PROSE = "the model is trained on all of the data that we have"


def start_table(pdf):
    pdf.text(100, 690, "Table 1: Scores.")
    pdf.rows(XS, 712, HEADER, "Ant|1.5|2.5", "Bee|3.5|4.5")
    pdf.text(300, 775, "1")
    pdf.new_page()


@pytest.mark.parametrize("rest", [["Cat|5.5|6.5"], ["Cat|5.5|6.5", "Doe|7.5|8.5"]])
@pytest.mark.parametrize("header", [[], [HEADER]])
@pytest.mark.parametrize("caption", ["", "Table 1 (continued)"])
def test_a_table_goes_on_over_the_page(pdf, rest, header, caption):
    start_table(pdf)
    pdf.text(100, 50, caption)
    pdf.rows(XS, 70, *header, *rest)
    pdf.rows((100,), 160, PROSE, PROSE)
    reading = pdf.read()
    assert pdf.grids() == [[HEADER, "Ant|1.5|2.5", "Bee|3.5|4.5", *rest]]
    assert (reading.tables[0].caption, reading.notices) == ("Table 1: Scores.", ())
    assert [row.locator for row in reading.tables[0].rows[2:4]] == ["page 1", "page 2"]


def test_the_next_page_may_start_with_another_table(pdf):
    start_table(pdf)
    pdf.text(100, 50, "Table 2: More scores.")
    pdf.table(XS, 60, HEADER, "Cat|5.5|6.5")
    assert [table.caption for table in pdf.read().tables] == ["Table 1: Scores.", "Table 2: More scores."]


def test_rows_that_go_on_in_other_columns_are_reported(pdf):
    start_table(pdf)
    pdf.rows(XS, 70, "Cat|5.5", "Doe|7.5")
    assert list(map(str, pdf.read().notices)) == [
        "page 2: Table 1 seems to go on here in other columns, and these rows have no header"
    ]


def test_a_second_header_keeps_its_spans(pdf):
    columns = (100, 200, 250, 300, 350)
    for y, sets, values in ((100, "Dev|Test", "11.5|12.5|13.5|14.5"), (152, "Easy|Hard", "21.5|22.5|23.5|24.5")):
        pdf.rows((225, 325), y + 12, sets)
        pdf.rows(columns, y + 26, "Model|EM|F1|EM|F1", f"Ant|{values}", pitch=18)
        pdf.rules(95, 380, y, y + 31)
    pdf.rules(95, 380, 204)
    assert pdf.grids()[0][3:] == ["Model|Easy|Easy|Hard|Hard", "Model|EM|F1|EM|F1", "Ant|21.5|22.5|23.5|24.5"]


def test_a_second_header_with_other_columns_starts_a_table(pdf):
    pdf.text(100, 90, "Table 1: Scores.")
    pdf.table((100, 160, 220, 280), 100, "Model|A|B|C", "Ant|1.5|2.5|3.5")
    pdf.rows((100, 190, 250), 148, "Model|Dev|Test", "Ant|4.5|5.5", pitch=18)
    pdf.rules(95, 330, 153, 172)
    assert pdf.grids() == [["Model|A|B|C", "Ant|1.5|2.5|3.5"], ["Model|Dev|Test", "Ant|4.5|5.5"]]
    assert {table.caption for table in pdf.read().tables} == {"Table 1: Scores."}


@pytest.mark.parametrize("row", ["(d) with the rest of it|3.5|4.5", "all of the models that we tried"])
def test_a_row_that_looks_like_text_does_not_end_an_open_table(pdf, row):
    rows = ["Model|EM|F1", "Ant|1.5|2.5", row, "Cat|5.5|6.5"]
    pdf.rows((100, 260, 320), 112, *rows)
    pdf.rules(95, 360, 116)
    assert [line.split("|")[0] for line in pdf.grids()[0]] == [line.split("|")[0] for line in rows]


def test_a_group_row_between_heavy_rules_does_not_cut_the_table(pdf):
    pdf.rows(XS, 112, HEADER, "Ant|1.5|2.5", "Tuned", "Bee|3.5|4.5", pitch=18)
    pdf.rules(95, 270, 117)
    for y in (100, 135, 153, 171):
        pdf.line(95, y, 270, y, width=1)
    assert pdf.grids() == [[HEADER, "Ant|1.5|2.5", "Tuned||", "Bee|3.5|4.5"]]
