import pytest

from kg.errors import DocumentError
from kg.read.document import Document
from kg.read.formats import read
from kg.read.table import Reading, Table
from kg.records import PaperRecord


def reading(source: str, name: str = "page.html") -> Reading:
    found = read(Document(name, source.encode()))
    assert found is not None
    return found


def texts(table: Table) -> list[list[str]]:
    return [[cell.text for cell in row.cells] for row in table.rows]


TABLE = "<table><tr><th>Model</th><th>Acc</th></tr>\n<tr><td>A</td>\n<td>1.5</td></tr></table>"
CELLS = [["Model", "Acc"], ["A", "1.5"]]


def test_a_spanning_cell_is_in_each_of_its_places() -> None:
    (table,) = reading(
        "<table><caption>Scores</caption><thead><tr><td rowspan=2>Model<td colspan=2>Set<tr><td>P<td>R</thead>"
        "<tr><td colspan='100%'>Small<tr><td>A<td style='font-weight: 700'>1<td>2<tr><td>B<td>3</table>"
    ).tables
    assert texts(table) == [["Model", "Set", "Set"], ["Model", "P", "R"], ["Small"] * 3, ["A", "1", "2"], ["B", "3"]]
    assert table.rows[0].cells[0] is table.rows[1].cells[0]
    assert [row.is_header for row in table.rows] == [True, True, False, False, False]
    assert [cell.is_bold for cell in table.rows[3].cells] == [False, True, False]
    assert table.caption == "Scores"


def test_comments_scripts_and_layout_tables_give_nothing_but_count_as_lines() -> None:
    source = f"<html><!--{TABLE}--><script>'{TABLE}'</script><table><tr><td>Menu<td>{TABLE}</table>"
    (table,) = reading(source).tables
    assert texts(table) == CELLS
    assert [cell.locator for cell in table.rows[1].cells] == ["line 6", "line 7"]


def test_icons_and_sort_keys_are_not_text() -> None:
    (table,) = reading(
        "<table><tr><th><button>Model ⇅</button><th>Acc ↑<i class='material-icons'>sort</i>"
        "<tr><td>A<svg><title>new</title></svg><td><span style='display:none'>0015</span>1.5</table>"
    ).tables
    assert texts(table) == [["Model", "Acc ↑"], ["A", "1.5"]]


def test_hidden_tabs_keep_their_names() -> None:
    source = (
        "<h2>Board</h2><button onclick=\"show('a')\">Dev</button><button aria-controls=b>Test</button>"
        f"<div id=a>{TABLE}</div><div id=b hidden><h3>All</h3>{TABLE}</div>{TABLE}"
    )
    assert [table.headings for table in reading(source).tables] == [
        ("Board", "Dev"),
        ("Board", "Test", "All"),
        ("Board",),
    ]


def test_an_arxiv_page_gives_its_paper_formulas_and_citations() -> None:
    found = reading(
        "<html><div id=watermark-tr>arXiv:2401.00001v2 [cs.CL]</div><h1 class=ltx_title_document>Nets</h1>"
        "<div class=ltx_authors><span class=ltx_personname>First Author<sup>1</sup>, Second Author</span></div>"
        "<div class=ltx_abstract><h6>Abstract</h6><p>We test.</p></div><figure><table><tr><td>Model<td>FID"
        r"<math alttext='\downarrow'><mo>x</mo></math><tr><td>A <cite>[<a href='#bib3'>3</a>]</cite><td>1.5</table>"
        "<figcaption>Table 1: Scores</figcaption></figure>"
    )
    assert found.paper == PaperRecord(
        "Nets", "2401.00001", authors=("First Author", "Second Author"), abstract="We test."
    )
    (table,) = found.tables
    assert texts(table) == [["Model", "FID↓"], ["A", "1.5"]]
    assert (table.caption, table.rows[1].cells[0].citations) == ("Table 1: Scores", ("bib3",))


def test_citation_tags_give_the_paper() -> None:
    tags = {"title": "Nets", "author": "Author, First", "date": "2024/1/5", "doi": "10.1000/X"}
    source = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items())
    assert reading(source).paper == PaperRecord("Nets", doi="10.1000/x", date="2024-01-05", authors=("First Author",))


def test_a_declared_charset_is_used() -> None:
    found = read(Document("a", ("<meta charset=gbk>" + TABLE.replace("Model", "模型")).encode("gbk")))
    assert found is not None
    assert texts(found.tables[0])[0] == ["模型", "Acc"]


@pytest.mark.parametrize("ending", ["<tr><td>B<td>7", "<tr><td>B</td><t", "<tr><td>B</td>", ""])
def test_a_table_that_is_cut_off_keeps_its_whole_rows(ending: str) -> None:
    found = reading(TABLE.removesuffix("</table>") + ending)
    assert texts(found.tables[0]) == CELLS
    assert [notice.message[:20] for notice in found.notices] == ["the table is cut off"]


@pytest.mark.parametrize(
    "empty", ["<table id=t></table>", "<table><tr><th>A<th>B</table>", "<div id=leaderboard></div>"]
)
def test_a_table_that_a_script_fills_is_named(empty: str) -> None:
    (notice,) = reading(f"<html><script src=a.js></script>{empty}").notices
    assert notice.message.startswith("a script fills this table")


def test_deep_nesting_is_refused() -> None:
    with pytest.raises(DocumentError, match="2,000 levels of HTML elements"):
        reading("<html>" + "<div>" * 3000)


def test_a_table_of_spans_as_arxiv_writes_it() -> None:
    def row(*cells: tuple[str, str]) -> str:
        inner = "".join(f'<span id="c" class="ltx_td {kind}"><span>{text}</span></span>' for kind, text in cells)
        return f'<span class="ltx_tr">{inner}</span>\n'

    rows = (
        row(("ltx_th ltx_rowspan ltx_rowspan_2", "Model"), ("ltx_th ltx_colspan ltx_colspan_2", "Pond"))
        + row(("ltx_th", "P"), ("ltx_th", "R"))
        + row(("", "A"), ("", "1.5"), ("", "2.5"))
    )
    (table,) = reading(
        f'<!DOCTYPE html><figure><div><span><p><span class="ltx_tabular">{rows}</span></p></span></div>'
        "<figcaption>Table 1: Songs.</figcaption></figure>"
    ).tables
    assert texts(table) == [["Model", "Pond", "Pond"], ["Model", "P", "R"], ["A", "1.5", "2.5"]]
    assert (table.caption, table.rows[1].is_header, table.rows[2].locator) == ("Table 1: Songs.", True, "line 3")
