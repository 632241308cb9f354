"""The pages of a PDF, put together as one reading."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from kg.errors import DocumentError
from kg.read.pdf.front_matter import front_matter, has_abstract
from kg.read.pdf.layout import PageView
from kg.read.pdf.pages import PdfPage, is_cut_off, pages_of
from kg.read.pdf.prose import TextBlock
from kg.read.pdf.references import References
from kg.read.pdf.running_text import Place, RunningText
from kg.read.pdf.tables import PageTable, contents_of, has_values
from kg.read.references import CitingReading
from kg.read.table import Reading, Row, Table
from kg.records import Notice, PaperRecord

_CONTINUED = re.compile(r".{0,30}\b(?:continued|cont\.|cont['’]d)", re.IGNORECASE)


def reading_of(content: bytes) -> Reading:
    reader = _Reader()
    for pdf_page in pages_of(content):
        reader.add(pdf_page)
    if not reader.sizes:
        if is_cut_off(content):
            raise DocumentError("the PDF is cut off before its end, and no page can be read: get the file again")
        cause = reader.faults[0] if reader.faults else "its pages are empty, with no text layer"
        raise DocumentError(f"the PDF cannot be read: {cause}")
    if is_cut_off(content):
        reader.notices.append(Notice("the PDF is cut off before its end, so a part may be missing", refused=True))
    return reader.reading()


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row.cells]


def _joined(first: PageTable, rest: PageTable) -> PageTable | None:
    """The two as one table, if the second has the same columns, and the same header or none."""
    if len(first.rows[0].cells) != len(rest.rows[0].cells):
        return None
    if first.label and rest.label and (first.label != rest.label or not _CONTINUED.match(rest.caption or "")):
        return None
    repeated = 0
    for old, new in zip(first.rows, rest.rows, strict=False):
        if _texts(old) != _texts(new):
            break
        repeated += 1
    is_named = bool(first.label and rest.label)
    if not (is_named or _has_no_header(rest) or (repeated and not rest.label)):
        return None
    rows = first.rows + tuple(replace(row, is_header=False) for row in rest.rows[repeated:])
    named = first if first.label else rest
    return replace(named, rows=rows, notes=first.notes + rest.notes, ends_page=rest.ends_page)


def _has_no_header(table: PageTable) -> bool:
    return has_values(next((row for row in table.rows if len(set(_texts(row)) - {""}) > 1), table.rows[0]))


@dataclass
class _Reader:
    tables: list[tuple[PageTable, str, Place]] = field(default_factory=list)
    """Each with its locator."""
    text: RunningText = field(default_factory=RunningText)
    pages: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    references: References = field(default_factory=References)
    notices: list[Notice] = field(default_factory=list)
    lone_captions: dict[Notice, tuple[str, str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    sizes: Counter[float] = field(default_factory=Counter)
    body_size: float = 10.0
    title: str | None = None
    paper: PaperRecord | None = None
    open_until: int = 0
    """The page on which the last table may go on."""

    def add(self, pdf_page: PdfPage) -> None:
        if pdf_page.fault:
            self.faults.append(pdf_page.fault)
            self.notices.append(
                Notice(f"the page is not read: {pdf_page.fault}", f"page {pdf_page.number}", refused=True)
            )
        if not pdf_page.views:
            return
        main = pdf_page.views[0]
        self.sizes.update(round(word.size, 1) for word in main.words if word.text.islower() or not self.sizes)
        self.body_size = self.sizes.most_common(1)[0][0]
        if pdf_page.number == 1:
            self.title, self.paper = front_matter(main, self.body_size)
        elif pdf_page.number == 2 and not self.paper and has_abstract(main):
            # A library or a website has put its own cover before the paper.
            title, self.paper = front_matter(main, self.body_size)
            self.title = title or self.title
        self.text.start_page(main)
        first = len(self.tables)
        for page in pdf_page.views:
            contents = contents_of(page, self.body_size, page is main and self.open_until == page.number)
            self.notices += contents.notices
            self.lone_captions |= contents.lone_captions
            for item in contents.items:
                if isinstance(item, PageTable):
                    self._add_table(item, page, len(self.tables) - first + 1)
                elif page is main:
                    self._add_paragraph(item)
                    self.pages[page.locator].append(item.text)

    def _add_paragraph(self, paragraph: TextBlock) -> None:
        for line in paragraph.lines:
            self.references.add(line.text)
        self.text.add(paragraph, self.body_size, is_title=bool(self.paper) and paragraph.text == self.title)

    def _add_table(self, table: PageTable, page: PageView, count: int) -> None:
        last = self.tables[-1][0] if table.starts_page and self.open_until == page.number else None
        self.open_until = page.number + 1 if table.ends_page else 0
        if last and (whole := _joined(last, table)):
            self.tables[-1] = (whole, *self.tables[-1][1:])
            return
        if last and not table.caption and _has_no_header(table):
            message = f"{last.label or 'a table'} seems to go on here in other columns, and these rows have no header"
            self.notices.append(Notice(message, page.locator))
        if last and table.label == last.label and _CONTINUED.match(table.caption or ""):
            table = replace(table, caption=last.caption)
        self.tables.append((table, f"{page.locator}, table {count}", self.text.place))

    def reading(self) -> Reading:
        mended = self.text.mended
        tables = tuple(
            Table(
                self.references.named(table.rows),
                locator,
                table.caption and mended(table.caption),
                tuple(map(mended, self.text.headings_of(table.label, place))),
                () if table.caption else tuple(map(mended, self.text.paragraphs[: place.paragraph][-1:])),
                tuple(map(mended, table.notes)),
                paragraph=place.paragraph,
            )
            for table, locator, place in self.tables
        )
        title = self.title and mended(self.title)
        paper = self.paper and replace(self.paper, title=title, abstract=mended(self.paper.abstract or "") or None)
        text = mended("\n\n".join(self.text.paragraphs))
        notices = tuple(filter(self._stands, self.notices))
        pages = tuple((locator, " ".join(own)) for locator, own in self.pages.items())
        references = self.references.listed(mended)
        return CitingReading("pdf", tables, title, paper, text, notices, pages=pages, references=references)

    def _stands(self, notice: Notice) -> bool:
        """A line of prose may start with "Table 1.", where the true caption starts with "Table 1:"."""
        label, text = self.lone_captions.get(notice, ("", ""))
        return not any(
            table.label == label and not (table.caption or "").startswith(text[: len(label) + 1])
            for table, _, _ in self.tables
        )
