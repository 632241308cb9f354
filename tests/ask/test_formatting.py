import pytest

from kg.ask.formatting import as_written, brief, digits


@pytest.mark.parametrize(
    ("value", "written", "in_text", "in_a_table"),
    [
        (76.5, "**76.50**", "76.50", "76.50"),
        (76.5, "76,50", "76.50", "76.50"),
        (1234.5, "1,234.50", "1234.50", "1234.50"),
        (0.5, ".50 ± .02", "0.50", "0.50"),
        (-1.5, "−1.50", "-1.50", "-1.50"),
        (100.0, "100", "100", "100"),
        (9.0, "corrected from 8.50", "9", "9"),
        (0.7312345678901234, "0.7312345678901234", "0.7312345679", "0.7312"),
        (12345678901.5, "12345678901.5", "12345678902", "12345678902"),
        (1e-7, "1e-7", "0.0000001", "0.0000001"),
        (3.1e23, "3.1e23", "3.1e+23", "3.1e+23"),
    ],
)
def test_a_value_keeps_its_sources_decimals_as_far_as_there_is_room(value, written, in_text, in_a_table):
    assert (digits(as_written(value, written)), brief(as_written(value, written))) == (in_text, in_a_table)
