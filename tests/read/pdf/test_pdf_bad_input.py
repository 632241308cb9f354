import pytest

from kg.errors import DocumentError
from kg.read.document import Document
from kg.read.limits import PDF_PAGES
from kg.read.pdf import pages, read, recognises

TABLE = ((100, 160, 220), 100, "Model|EM|F1", "Ant|1.5|2.5", "Bee|3.5|4.5")


def notices(reading):
    return [(str(notice), notice.refused) for notice in reading.notices]


def test_a_pdf_is_known_by_its_content(pdf):
    assert recognises(Document("download", pdf.content()))
    assert recognises(Document("download", b"\r\n" + pdf.content()))
    assert not recognises(Document("paper.pdf", b"A PDF starts with %PDF-1.4 and goes on."))


def test_a_scan_names_its_cause(pdf):
    pdf.image(0, 0, 612, 792)
    with pytest.raises(DocumentError, match="no text layer, and needs OCR"):
        pdf.read()


def test_a_scanned_page_is_refused_and_the_rest_lands(pdf):
    pdf.image(0, 0, 612, 792)
    pdf.new_page()
    pdf.table(*TABLE)
    reading = pdf.read()
    assert [table.locator for table in reading.tables] == ["page 2, table 1"]
    assert notices(reading) == [(f"page 1: the page is not read: {pages.SCANNED}", True)]


def test_text_in_codes_of_its_own_is_refused(pdf):
    pdf.text(100, 100, "èçï åæì éøù")
    with pytest.raises(DocumentError, match="fonts do not say which characters"):
        pdf.read()


def test_a_table_that_is_a_picture_is_reported(pdf):
    pdf.text(100, 90, "Table 3: Scores.")
    pdf.image(100, 100, 200, 80)
    assert notices(pdf.read()) == [("page 1: Table 3 is not read: it is a picture or a drawing, which needs OCR", True)]


def test_a_box_of_text_is_reported_and_not_refused(pdf):
    pdf.rows((100,), 112, "Answer the question.", "Be brief.")
    pdf.rules(95, 300, 100, 132)
    pdf.text(100, 150, "Table 3: The prompt.")
    assert notices(pdf.read()) == [("page 1: Table 3 is not read: it is set as text, not in rows and columns", False)]


def test_the_whole_pages_of_a_cut_off_file_land(pdf):
    pdf.table(*TABLE)
    pdf.new_page()
    content = pdf.content()
    reading = read(Document("paper.pdf", content[: content.index(b"5 0 obj")]))
    assert len(reading.tables) == 1
    assert notices(reading) == [
        ("page 2: the page is not read: it is damaged or missing", True),
        ("the PDF is cut off before its end, so a part may be missing", True),
    ]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"%PDF-1.4\n1 0 obj\n<<", "cut off"), (b"%PDF-1.4\nnothing\n%%EOF\n", "damaged")]
)
def test_a_file_that_cannot_be_opened_names_its_cause(content, cause):
    with pytest.raises(DocumentError, match=cause):
        read(Document("paper.pdf", content))


def test_an_encrypted_file_names_its_cause(pdf):
    key = "ab" * 32
    content = pdf.content(f"/ID [<00> <00>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}>>>")
    with pytest.raises(DocumentError, match="encrypted"):
        read(Document("paper.pdf", content))


def test_too_many_pages_are_refused_with_the_limit(pdf):
    pdf.pages = [[]] * (PDF_PAGES.most + 1)
    with pytest.raises(DocumentError, match="the limit of 2,000 pages"):
        pdf.read()


def test_text_that_has_no_finite_place_is_left_out(pdf):
    pdf.table((100, 200, 300), 100, "Model|EM|F1", "Ant|1.5|2.5")
    huge = "2000000000 0 0 2000000000 0 0 cm " * 5
    pdf.draw(f"q {huge} BT /F0 10 Tf 1 1 Td (a b) Tj ET Q")
    assert pdf.grids() == [["Model|EM|F1", "Ant|1.5|2.5"]]
