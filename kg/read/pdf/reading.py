"""The pages of a PDF, put together as one reading."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import takewhile

from kg.errors import DocumentError
from kg.read.pdf.front_matter import front_matter
from kg.read.pdf.layout import PageView
from kg.read.pdf.pages import PdfPage, is_cut_off, pages_of
from kg.read.pdf.prose import TextBlock, heading_of, unwrapped
from kg.read.pdf.tables import PageTable, contents_of
from kg.read.table import Reading, Table
from kg.records import Notice, PaperRecord

_NUMBER = re.compile(r"[A-Z]?\d{1,3}(?:\.\d{1,3})?|\b[IVXL]{1,7}\b")
_MENTION = re.compile(rf"\b(?:Tables?|TABLE|Tab\.) ?((?:(?:{_NUMBER.pattern})(?:, and |, | and )?){{1,6}})")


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
    text = "\n\n".join(reader.prose)
    return Reading("pdf", tuple(reader.placed_tables()), reader.title, reader.paper, text, tuple(reader.notices))


def _is_stray(text: str) -> bool:
    """Page numbers, formulas and the labels of charts."""
    ends_sentence = text.endswith(".") and text[:1].isalpha()
    return not ends_sentence and (len(text.split()) < 3 or sum(map(str.isalpha, text)) * 2 < len(text))


def _shared_start(paths: list[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, zip(*paths, strict=False)))


@dataclass
class _Reader:
    tables: list[tuple[Table, str | None]] = field(default_factory=list)
    """Each with its label."""
    mentions: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)
    """For each table's number, the headings over each paragraph that refers to it."""
    prose: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    headings: dict[int, str] = field(default_factory=dict)
    sizes: Counter[float] = field(default_factory=Counter)
    body_size: float = 10.0
    title: str | None = None
    paper: PaperRecord | None = None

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
        count = 0
        for page in pdf_page.views:
            contents = contents_of(page, self.body_size)
            self.notices += contents.notices
            for item in contents.items:
                if isinstance(item, PageTable):
                    count += 1
                    self._add_table(item, page, count)
                elif page is main:
                    self._add_paragraph(item)

    def placed_tables(self) -> list[Table]:
        """A captioned table floats, often into the next section. Its headings are those of the text that cites it."""
        tables = []
        for table, label in self.tables:
            number = _MENTION.search(label or "")
            cited = self.mentions.get(number[1], []) if number else []
            if cited and table.headings not in cited:
                table = replace(table, headings=_shared_start(cited))
            tables.append(table)
        return tables

    def _add_table(self, found: PageTable, page: PageView, count: int) -> None:
        locator = f"{page.locator}, table {count}"
        above = () if found.caption else tuple(self.prose[-1:])
        table = Table(found.rows, locator, found.caption, tuple(self.headings.values()), above, found.notes)
        self.tables.append((table, found.label))

    def _add_paragraph(self, paragraph: TextBlock) -> None:
        text = paragraph.text
        if not (self.paper and text == self.title) and (heading := heading_of(paragraph, self.body_size)):
            self.headings = {depth: name for depth, name in self.headings.items() if depth < heading[0]}
            self.headings[heading[0]] = heading[1]
        elif _is_stray(text):
            return
        for number in () if paragraph.label else _NUMBER.findall(" ".join(_MENTION.findall(text))):
            self.mentions.setdefault(number, []).append(tuple(self.headings.values()))
        if self.prose and text[:1].islower() and not self.prose[-1].endswith((".", ":")) and len(self.prose[-1]) < 5000:
            self.prose[-1] = unwrapped((self.prose[-1], text))
        else:
            self.prose.append(text)
