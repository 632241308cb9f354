import pytest

XS = (100, 200, 300)


def test_an_accent_that_is_drawn_after_its_line_goes_on_its_letter(pdf):
    pdf.table(XS, 100, "Model|EM|F1", "Kovacs loss|1.5|2.5")
    pdf.text(118.3, 130, "´")
    assert pdf.grids()[0][1] == "Kovács loss|1.5|2.5"


def test_a_backtick_over_no_letter_stays(pdf):
    pdf.table(XS, 100, "Model|EM|F1", "`ant`|1.5|2.5")
    assert pdf.grids()[0][1] == "`ant`|1.5|2.5"


def small_capitals(pdf, x, y, *parts):
    """Large and small in turn."""
    shown = (f"/F0 {8 if index % 2 else 10} Tf ({part}) Tj" for index, part in enumerate(parts))
    pdf.draw(f"BT {x} {792 - y} Td {' '.join(shown)} ET")


def test_small_capitals_are_small_letters_and_still_make_a_heading(pdf):
    pdf.text(100, 30, "the model is trained on all of the data")
    small_capitals(pdf, 100, 70, "4 R", "ESULTS OF", " P", "ARSING")
    pdf.table(XS, 100, "Model|EM|F1", "|1.5|2.5")
    small_capitals(pdf, 100, 130, "W", "REN", "QA")
    assert pdf.read().tables[0].headings == ("Results of Parsing",)
    assert pdf.grids()[0][1] == "WrenQA|1.5|2.5"


@pytest.mark.parametrize(
    ("written", "text", "marks"),
    [
        ("Wren_large", "Wren large", ()),
        ("W2_11B", "W2 11B", ()),
        ("Wren^+", "Wren+", ()),
        ("1e^-4", "1e-4", ()),
        ("AP^50", "AP50", ()),
        ("PONDQA^2", "PONDQA²", ()),
        ("d < 1.25^3", "d < 1.25³", ()),
        ("Wren^2", "Wren", ("2",)),
        ("76.5^AB", "76.5", ("AB",)),
    ],
)
def test_a_script_is_a_part_of_the_name_or_a_mark(pdf, written, text, marks):
    pdf.table(XS, 100, "Model|EM|F1", f"Ant|{written}|2.5")
    cell = pdf.read().tables[0].rows[1].cells[1]
    assert (cell.text, cell.marks) == (text, marks)


def test_a_raised_two_is_a_mark_where_the_page_has_that_footnote(pdf):
    pdf.table(XS, 100, "Model|EM|F1", "ANT^2|1.5|2.5")
    pdf.text(100, 697, "2", size=6)
    pdf.text(103.4, 700, "We trained it again.", size=8)
    assert pdf.grids()[0][1] == "ANT|1.5|2.5"


def test_a_mark_that_is_raised_high_stays_with_its_word(pdf):
    pdf.table(XS, 100, "Model|EM|F1", "")
    pdf.text(100, 130, "Ant")
    pdf.text(115.2, 123, "1", size=6)
    pdf.rows(XS, 130, "|1.5|2.5")
    cell = pdf.read().tables[0].rows[1].cells[0]
    assert (cell.text, cell.marks) == ("Ant", ("1",))


def test_a_capital_after_a_subscript_gets_no_space(pdf):
    pdf.table(XS, 100, "Model|EM|F1", "|1.5|2.5")
    pdf.text(100, 130, "H_2")
    pdf.text(111.2, 130, "Net")
    assert pdf.grids()[0][1] == "H2Net|1.5|2.5"


def test_the_triangles_of_a_symbol_font_are_not_letters(pdf):
    pdf.table(XS, 100, "Model|EM|F1", "Ant|1.5|2.5")
    pdf.text(214, 130, "N", font=3)
    assert pdf.grids()[0][1] == "Ant|1.5▲|2.5"


def test_the_line_numbers_of_a_draft_are_left_out(pdf):
    line = "the model is trained on all of the data"
    pdf.rows((75, 100), 100, *(f"{number:03}|{line}" for number in range(1, 21)), pitch=12)
    assert pdf.read().text == " ".join([line] * 20)


def test_the_pieces_of_a_slash_are_no_letters(pdf):
    pdf.table(XS, 100, "Model|EM|F1", "Ant|1.5|2.5")
    pdf.text(130, 112, "XXX", font=4)
    assert pdf.grids()[0][0] == "Model|EM|F1"
