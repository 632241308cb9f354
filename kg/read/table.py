"""What every file format is read into: tables with their surroundings."""

from dataclasses import dataclass

from kg.records import Notice, PaperRecord


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A cell that spans rows or columns is the same object in each of its places."""

    text: str
    """Plain Unicode: no markup, "±" for \\pm, "↑" for \\uparrow, "\\n" for a line break."""
    locator: str
    """Such as "line 22", "tables/main.tex line 9", "page 4" or "sheet Results, cell C7"."""
    written: str = ""
    """As the file has it, with its markup."""
    is_bold: bool = False
    marks: tuple[str, ...] = ()
    """Footnote marks that the format sets apart, as superscripts are. They are not in `text`."""
    links: tuple[str, ...] = ()
    citations: tuple[str, ...] = ()
    """The keys of citations, which are not in `text`."""


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Cell, ...]
    """One for each column. A row that has more or fewer in the file is not cut, and only Markdown pads it."""
    locator: str
    is_header: bool = False
    """Set only where the format says so. Further header rows may follow unmarked."""
    rule_above: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[Row, ...]
    locator: str
    caption: str | None = None
    headings: tuple[str, ...] = ()
    """Those that it stands under, the outermost first. A sheet's name, or a tab's, is one."""
    above: tuple[str, ...] = ()
    """The last few paragraphs since the heading or the table before it, the nearest last."""
    below: tuple[str, ...] = ()
    """Its footnotes, and the first few paragraphs or list items after it. A footnote starts with its mark."""
    before: tuple[str, ...] = ()
    """The heading and the first paragraph of the section before its own, if that section has no table."""
    paragraph: int = 0
    """How many paragraphs of the document's text stand before it."""
    number: str | None = None
    """What the text calls it, where its caption does not say: "3" for Table 3."""
    anchors: tuple[str, ...] = ()
    """The names by which the source refers to it, such as "tab:coco_ablation"."""


@dataclass(frozen=True, slots=True)
class Reading:
    """One document, read."""

    format: str
    """markdown, html, latex, pdf, csv, xlsx or text."""
    tables: tuple[Table, ...] = ()
    title: str | None = None
    paper: PaperRecord | None = None
    """Only where the document is itself a paper, or a paper's page, and says so by its front matter."""
    text: str = ""
    """Its prose, paragraph by paragraph."""
    notices: tuple[Notice, ...] = ()
    """What could not be read, such as a scanned page or a table that is cut off."""
    typeset: str | None = None
    """The same paragraphs with their references to tables and their citations, where `text` lacks those."""
    pages: tuple[tuple[str, str], ...] = ()
    """Of a format that has pages and no lines, each page's locator and prose."""
