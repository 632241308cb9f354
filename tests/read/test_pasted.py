import pytest

from kg.read.document import Document
from kg.read.formats import read
from kg.read.table import Reading, Table


def reading(source: str, name: str = "-") -> Reading:
    found = read(Document(name, source.encode()))
    assert found is not None
    return found


def texts(table: Table) -> list[list[str]]:
    return [[cell.text for cell in row.cells] for row in table.rows]


CELLS = [["Model", "Top-1", "Top-5"], ["Big net", "1.5", "2.5"], ["B", "3.5", "4.5"]]


@pytest.mark.parametrize(
    "source",
    [
        "Model    Top-1  Top-5\nBig net    1.5    2.5\nB          3.5    4.5",
        "Model  Top-1  Top-5\nBig net  1.5  2.5\n\nB  3.5  4.5",
        "=======  =====  =====\nModel    Top-1  Top-5\n=======  =====  =====\nBig net  1.5    2.5\n"
        "B        3.5    4.5\n=======  =====  =====",
        "┏━━━━━━━━━┳━━━━━━━┳━━━━━━━┓\n┃ Model ┃ Top-1 ┃ Top-5 ┃\n┡━━━╇━━━╇━━━┩\n"
        "│ Big net │ 1.5 │ 2.5 │\n│ B │ 3.5 │ 4.5 │\n└───┴───┴───┘",
        " Model | Top-1 | Top-5\n-------+-------+------\n Big net | 1.5 | 2.5\n B | 3.5 | 4.5",
        "======= ===== =====\nModel   Top-1 Top-5\n======= ===== =====\nBig net 1.5   2.5\nB       3.5   4.5",
        "Model Top-1 Top-5\nBig net 1.5 2.5\nB 3.5 4.5",
        "Model\tTop-1\tTop-5\nBig net\t1.5\t2.5\nB\t3.5\t4.5",
        "Model\t\tTop-1\tTop-5\nBig net\t1.5\t2.5\nB\t\t\t3.5\t4.5",
    ],
)
@pytest.mark.parametrize("above", ["", "We ran it twice.\n" * 9 + "\n"])
def test_each_layout_gives_the_same_cells(source: str, above: str) -> None:
    (table,) = reading(f"{above}Table 1: Scores\n{source}\n* our run\n").tables
    assert (texts(table), table.caption, table.below) == (CELLS, "Table 1: Scores", ("* our run",))


def test_a_gap_in_aligned_columns_is_an_empty_cell() -> None:
    (table,) = reading("Model    P    R\nA      1.5  2.5\nB           4.5\nLonger 3.5  5.5\nC      1.0  2.0").tables
    assert texts(table)[2:4] == [["B", "", "4.5"], ["Longer", "3.5", "5.5"]]


def test_a_gap_in_columns_that_do_not_line_up_leaves_the_row_short() -> None:
    assert texts(reading("Model  P  R\nLong name  1.5  2.5\nB  4.5\nC  1.5  2.5").tables[0])[2] == ["B", "4.5"]


def test_an_upper_header_spans_its_columns() -> None:
    source = "          Dev       Test\nModel    P    R    P    R\nA      1.5  2.5  3.5  4.5\nB      1.5  2.5  3.5  4.5"
    assert texts(reading(source).tables[0])[0] == ["", "Dev", "Dev", "Test", "Test"]


def test_a_grid_has_spans_and_cells_of_several_lines() -> None:
    rule = "+-----+-----+-----+\n"
    lines = [
        "|     | Dev       |\n",
        "|     | P   | R   |\n",
        "| Big | 1.5 | 2.5 |\n| net |     |     |\n",
        "| B   | 3.5 | 4.5 |\n",
    ]
    (table,) = reading(rule + rule.join(lines) + rule).tables
    assert texts(table) == [["", "Dev", "Dev"], ["", "P", "R"], ["Big\nnet", "1.5", "2.5"], ["B", "3.5", "4.5"]]


def test_a_header_may_be_whole_numbers() -> None:
    assert texts(reading("Model  1    5\nA      1.5  2.5\nB      3.5  4.5").tables[0])[0] == ["Model", "1", "5"]


def test_a_long_group_name_fills_its_row() -> None:
    (table,) = reading("Model  P    R\nA      1.5  2.5\nLarge nets\nB      3.5  4.5").tables
    assert texts(table)[2] == ["Large nets"] * 3


def test_a_row_that_is_too_long_is_named_and_the_table_goes_on() -> None:
    source = f"Model    Acc\nA    1.5\n{'B' * 10_001}    2.5\nC    3.5\n"
    found = read(Document("notes.txt", source.encode()))
    assert found is not None
    assert [row.cells[0].text for row in found.tables[0].rows] == ["Model", "A", "C"]
    assert [(notice.locator, "10,000" in notice.message) for notice in found.notices] == [("line 3", True)]
