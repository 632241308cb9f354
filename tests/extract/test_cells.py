from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.extract.cells import DecimalMark, Number, decimal_mark_of, is_missing, read_number, read_quantity
from kg.extract.dates import read_date
from kg.extract.paper_ids import paper_named
from kg.extract.sites.titles import BoardTitle, split_title
from kg.records import PaperRecord


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("76.5", Number(Decimal("76.5"))),
        ("77 %", Number(Decimal(77), unit="percent")),
        ("53.6*", Number(Decimal("53.6"), mark="*")),
        ("71,5", Number(Decimal("71.5"))),
        ("0,125", Number(Decimal("0.125"))),
        ("1,234.5", Number(Decimal("1234.5"))),
        ("1.234,5", Number(Decimal("1234.5"))),
        ("1\u202f234", Number(Decimal(1234))),
        ("−3", Number(Decimal(-3))),
        ("７１．５", Number(Decimal("71.5"))),
        ("1e-3", Number(Decimal("0.001"))),
        ("76.5 ± 0.3", Number(Decimal("76.5"), Decimal("0.3"))),
        ("76.5 (+1.2)", Number(Decimal("76.5"))),
        ("12 ms", Number(Decimal(12), unit="ms")),
    ],
)
def test_a_cell_gives_its_number(text: str, number: Number) -> None:
    assert read_quantity(text) == number


@pytest.mark.parametrize("text", ["", "NaN", "inf", "1e999", "7B", "1.2.3", "80.4/85.9", "1_000", "<5", "1,234"])
def test_other_text_gives_no_number(text: str) -> None:
    assert read_quantity(text) is None


@pytest.mark.parametrize(("other", "mark", "value"), [("71.5", ".", "1234"), ("71,5", ",", "1.234")])
def test_the_column_decides_what_a_comma_means(other: str, mark: DecimalMark, value: str) -> None:
    assert decimal_mark_of(["1,234", other]) == mark
    assert read_number("1,234", mark) == Number(Decimal(value))


def test_missing_marks_are_not_zero_or_empty() -> None:
    assert [is_missing(text) for text in ("—", "N/A", "nan", "0", "")] == [True, True, True, False, False]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("0123456789.,e-+±% *'", max_size=12), st.sampled_from([None, ".", ","]))
def test_a_number_is_always_finite(text: str, mark: DecimalMark | None) -> None:
    number = read_number(text, mark)
    assert number is None or number.value.is_finite()


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2025-03-04T10:00:00.5Z", "2025-03-04"),
        ("2025.03", "2025-03"),
        ("March 4th, 2025", "2025-03-04"),
        ("25/03/2025", "2025-03-25"),
        ("04.03.2025", "2025-03-04"),
        ("04/03/2025", None),
        ("2025-02-30", None),
    ],
)
def test_a_date_is_read_only_where_it_is_clear(text: str, date: str | None) -> None:
    assert read_date(text) == date


@pytest.mark.parametrize(
    ("text", "paper"),
    [
        ("https://arxiv.org/pdf/2401.01234v2.pdf", PaperRecord(arxiv_id="2401.01234")),
        ("doi:10.1234/AB.5", PaperRecord(doi="10.1234/ab.5")),
        ("https://example.org/p", PaperRecord(url="https://example.org/p")),
        ("On Wrens", PaperRecord(title="On Wrens")),
    ],
)
def test_a_paper_is_known_by_id_address_or_title(text: str, paper: PaperRecord) -> None:
    assert paper_named(text) == paper


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("Parsing on Reed (trained on Moss)", BoardTitle("Parsing", "Reed (trained on Moss)")),
        ("Parsing on noisy text on Reed", BoardTitle("Parsing on noisy text", "Reed")),
        ("Reasoning on Graphs on Reed", BoardTitle("Reasoning on Graphs", "Reed", is_certain=False)),
        ("Reed", BoardTitle(None, "Reed")),
    ],
)
def test_a_title_gives_task_and_benchmark(title: str, subject: BoardTitle) -> None:
    assert split_title(title) == subject
