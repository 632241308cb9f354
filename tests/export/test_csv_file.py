import csv

import pytest

from kg.export.csv_file import csv_lines


def read_back(text):
    (_, (cell, number)) = csv.reader(csv_lines([{"text": text, "n": -1}]))
    assert number == "-1"
    return cell


@pytest.mark.parametrize("text", ["=5", "=A1", "@5", "+ CoT", "-1+2", " =1", "\t5", "\n=1", "＝1"])
def test_text_that_starts_like_a_formula_stays_text(text):
    assert read_back(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-3.5", "+2", "-1e-05", "a=b", "a\r=1"])
def test_numbers_and_other_text_are_left_alone(text):
    assert read_back(text) == text
