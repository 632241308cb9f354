import pytest

from kg.read.document import Document
from kg.read.formats import read
from kg.read.table import Reading, Table


def reading(source: str, name: str = "README.md") -> Reading:
    found = read(Document(name, source.encode()))
    assert found is not None
    return found


def texts(table: Table) -> list[list[str]]:
    return [[cell.text for cell in row.cells] for row in table.rows]


TABLE = "| Model | Acc |\n|---|---|\n| A | 1.5 |\n"
CELLS = [["Model", "Acc"], ["A", "1.5"]]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (TABLE, 3),
        ("Model | Acc\n--|--\nA | 1.5", 3),
        ("Results:\n" + TABLE + "The end.", 4),
        ("- item\n  | Model | Acc |\n  |---|---|\n  | A | 1.5 |\n- next", 4),
        ("> | Model | Acc |\n> |---|---|\n> | A | 1.5 |", 3),
        ("<details><summary>More</summary>\n" + TABLE + "</details>", 4),
        ("      | Model | Acc |\n      |---|---|\n      | A | 1.5 |", 3),
        ("---\ntitle: a | b\n---\n" + TABLE, 6),
        ("| Model | Acc |\n\n|---|---|\n\n| A | 1.5 |\n", 5),
        ("# T\n\n```\n" + TABLE + "```\n", 6),
        ("# T\n+-------+-----+\n| Model | Acc |\n+=======+=====+\n| A     | 1.5 |\n+-------+-----+", 5),
        ("# T\n<table>\n\n    <tr><th>Model<th>Acc\n\n    <tr><td>[A](http://a.b)<td>**1.5**</tr>\n</table>", 6),
        ("<table><tr><td>\n\n" + TABLE + "\n</td><td>text</td></tr></table>", 5),
        ("<!--\n| X | Y |\n|-|-|\n-->\nUse a <title> tag.\n" + TABLE, 8),
    ],
)
def test_a_table_is_found_wherever_it_stands(source: str, line: int) -> None:
    (table,) = reading(source).tables
    assert texts(table) == CELLS
    assert table.rows[1].cells[1].locator == f"line {line}"


@pytest.mark.parametrize(
    ("written", "text", "marks"),
    [
        (r"a \| b", "a | b", ()),
        ("76.5<sup>*</sup>/77.1<sup>*</sup>", "76.5/77.1", ("*", "*")),
        ("76.5<sup>†,a</sup>", "76.5", ("†", "a")),
        ("76.5*", "76.5*", ()),
        ("76.5<sub>0.3</sub>", "76.5 (0.3)", ()),
        ("<sub>76.5</sub>", "76.5", ()),
        ("mAP<sup>val<br>50-95", "mAP val\n50-95", ()),
        ("R<sup>2</sup>", "R²", ()),
        ("U<sup>2</sup>-Net", "U²-Net", ()),
        ("3×10<sup>-4</sup>", "3×10^-4", ()),
        ("AP<sub>50</sub>", "AP50", ()),
        ("Pond<sub>val</sub>", "Pond val", ()),
        ("Wren$_{7B}$ Acc$_p$", "Wren 7B Accp", ()),
        (r"$\mathbf { 8 1 . 4 } { \scriptstyle \pm 0 . 2 }$", "81.4±0.2", ()),
        (r"$8 1 . 4$", "81.4", ()),
        (r"$\mathrm { A P } _ { 5 0 } ^ { \dagger }$", "AP50", ("†",)),
        (r"$\mathrm { W r e n } _ { \text { no tail } }$", "Wren no tail", ()),
        (r"81.4\({}^{\dagger}\)", "81.4", ("†",)),
        (r"Wren \(small\)", "Wren (small)", ()),
        (r"FID $\downarrow$", "FID ↓", ()),
        (r"1.5$\pm$0.2", "1.5±0.2", ()),
        (r"$\textbf{1.5}_{\pm 0.2}^\dagger$", "1.5± 0.2", ("†",)),
        (r"$12\%$", "12%", ()),
        ("$5 / $10", "$5 / $10", ()),
        ("A&nbsp;&amp; B", "A & B", ()),
        ("A ![badge](b.svg)", "A", ()),
        ("~~70.1~~ 71.2", "71.2", ()),
        ("resnet_50_v2", "resnet_50_v2", ()),
    ],
)
def test_a_cell_is_plain_text_with_its_marks_apart(written: str, text: str, marks: tuple[str, ...]) -> None:
    cell = reading(f"| M | N |\n|-|-|\n| {written} | 1 |\n").tables[0].rows[1].cells[0]
    assert (cell.text, cell.marks, cell.written) == (text, marks, written)


def test_a_short_row_is_padded_and_a_long_one_keeps_its_cells() -> None:
    found = reading("| M | P | R |\n|-|-|-|\n| Small |\n| B | 1 |\n| C | 1 | 2 | 3 |\n")
    assert texts(found.tables[0])[1:] == [["Small", "", ""], ["B", "1", ""], ["C", "1", "2", "3"]]
    assert [(notice.locator, notice.refused) for notice in found.notices] == [("line 4", False)]


def test_a_row_that_is_cut_off_is_left_out_and_named() -> None:
    found = reading(TABLE + "| B | 7")
    assert texts(found.tables[0]) == CELLS
    assert list(map(str, found.notices)) == ["line 4: the row is cut off"]


def test_links_bold_and_footnotes() -> None:
    source = TABLE + "| [B][b][^n] | **2** |\n\n* Our run\n\n# End\n[b]: http://b.c\n[^n]: From the paper.\n"
    (table,) = reading(source).tables
    name, value = table.rows[2].cells
    assert (name.text, name.links, name.marks, value.is_bold) == ("B", ("http://b.c",), ("n",), True)
    assert table.below == ("n From the paper.", "* Our run")


def test_a_summary_is_a_heading_until_its_details_end() -> None:
    source = f"Top\n===\n<h2>Sub</h2>\n\n<details>\n<summary>Dev</summary>\n\n{TABLE}\n</details>\n\n{TABLE}"
    assert [table.headings for table in reading(source).tables] == [("Top", "Sub", "Dev"), ("Top", "Sub")]


@pytest.mark.parametrize(
    ("layout", "captions"),
    [
        ("Table 1: a\n\n{0}\nTable 2: b\n\n{0}", ["Table 1: a", "Table 2: b"]),
        ("{0}\n*Table 1: a*\n\n{0}\nTable 2. b", ["Table 1: a", "Table 2. b"]),
        ("{0}\nTable 2: b\n\n{0}", [None, "Table 2: b"]),
        ("TABLE II SONGS BY DAY\n\n{0}", ["TABLE II SONGS BY DAY"]),
        ("Table 1 shows it.\n\n{0}", [None]),
    ],
)
def test_captions_stand_above_or_below(layout: str, captions: list[str | None]) -> None:
    assert [table.caption for table in reading(layout.format(TABLE)).tables] == captions


def test_a_lead_in_belongs_to_the_next_table_only() -> None:
    first, second = reading(f"{TABLE}\n† one\n‡ two\n\nOn the dev set:\n\n{TABLE}").tables
    assert (first.below, second.above[-1]) == (("† one", "‡ two"), "On the dev set:")


def test_code_is_no_table() -> None:
    assert reading("# T\n```python\nrate   = 1\nsteps  = 2\nsize   = 3\nx = a | b\n```\n").tables == ()


def test_a_forgotten_end_tag_is_named_and_spares_the_next_section() -> None:
    found = reading(f"<table><tr><th>Model<th>Acc</tr><tr><td>A<td>1.5</td></tr>\n\n## Next\n{TABLE}")
    assert [texts(table) for table in found.tables] == [CELLS, CELLS]


def test_a_rule_at_the_top_is_no_front_matter() -> None:
    assert texts(reading(f"---\n# Results\n\n{TABLE}\n---\n").tables[0]) == CELLS


def test_columns_typed_outside_a_fence_are_a_table() -> None:
    (table,) = reading("# T\n\nModel   Acc\nA       1.5\nB       2.5\n").tables
    assert (texts(table), table.locator) == ([*CELLS, ["B", "2.5"]], "line 3")


TABULAR = "\\begin{tabular}{lc} \\hline\n**Model** & Acc \\\\ \\hline _A_ & **1.5** \\\\ \\end{tabular}"
FLOAT = f"\\begin{{table}}\n{TABULAR}\n\\end{{table}}"


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (f"# T\nTable 1: Songs.\n\n$$\n{TABULAR}\n$$\n", "paper.md"),
        (f"# T\n\nText.\n{FLOAT}\nTable 1: Songs.\n", "pasted"),
        (f"Text.\n\n\n{FLOAT} Table 1: Songs.\n", "paper.mmd"),
    ],
)
def test_a_latex_table_in_markdown(source: str, name: str) -> None:
    found = reading(source, name)
    (table,) = found.tables
    value = table.rows[1].cells[1]
    assert (found.format, texts(table), table.caption) == ("markdown", CELLS, "Table 1: Songs.")
    assert (value.locator, value.is_bold) == ("line 6", True)
    assert "tabular" not in found.text


def test_a_caption_after_a_latex_table_is_not_that_of_the_next() -> None:
    found = reading(f"{FLOAT}\nTable 1: Songs.\n\n{FLOAT}\n", "paper.mmd")
    assert [table.caption for table in found.tables] == ["Table 1: Songs.", None]


def test_signs_in_a_converted_table_mean_themselves_outside_formulas() -> None:
    row = r"top_p & 5% & 6\% & F\({}_{1}\) & **7*** \\"
    (table,) = reading(f"\\begin{{tabular}}{{lcccc}} {row} \\end{{tabular}}", "paper.mmd").tables
    assert texts(table) == [["top_p", "5%", "6%", "F1", "7*"]]


def test_a_latex_table_with_no_end_is_named_and_spares_the_next_section() -> None:
    found = reading(f"\\begin{{tabular}}{{lc}} A & 1\n\n## Next\n{TABLE}", "paper.mmd")
    assert [texts(table) for table in found.tables] == [CELLS]
    assert [(notice.locator, notice.refused) for notice in found.notices] == [("line 1", True)]


@pytest.mark.parametrize("title", ["# Wrens: Song", "## Wrens: Song", "**Wrens: Song**", "# Wrens:\n\nSong"])
def test_a_converted_paper_has_its_title_and_abstract(title: str) -> None:
    paper = reading(f"{title}\n\nAda Lee\n\n*Abstract*—They sing.\n\n# I. INTRODUCTION\n\n{TABLE}").paper
    assert paper is not None
    assert (paper.title, paper.abstract) == ("Wrens: Song", "They sing.")


def test_a_readme_that_quotes_an_abstract_is_no_paper() -> None:
    assert reading(f"# Wrens\n\nAbstract: They sing.\n\n## Install\n\n{TABLE}").paper is None
