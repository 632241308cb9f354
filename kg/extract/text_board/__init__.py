"""A benchmark's own leaderboard, copied as plain text: cells are separated by spaces, and names hold spaces."""

import re
from dataclasses import replace

from kg.errors import DocumentError
from kg.extract.cells import ambiguity, decimal_mark_of, is_missing
from kg.extract.notices import missing_values, quoted, refusal
from kg.extract.text_board.column_names import is_attested
from kg.extract.text_board.footnotes import Footnote, read_footnotes, without_marks
from kg.extract.text_board.header import Header, Role, read_header
from kg.extract.text_board.layout import METHOD_HEADING, find_blocks
from kg.extract.text_board.metrics import column_metrics
from kg.extract.text_board.notes import Notes, read_notes
from kg.extract.text_board.rows import groups_are_conditions, read_rows, without_cut_row
from kg.extract.text_board.subject import read_subject
from kg.extract.text_board.tokens import is_row, quantity, tokens, value_run
from kg.read.document import Document
from kg.read.lines import filled_lines
from kg.read.pasted import check_cells
from kg.records import BenchmarkRecord, Extraction, MethodRecord, Notice, ReportRecord, ResultRecord, RunBy, Written

_MARKUP = re.compile(r"^(?:```|#{2,6} |\|.*\||\\(?:begin|section|documentclass)\b)|\]\(http|</(?:td|div|p|html)>", re.M)
_SPLIT = re.compile(r"\b(test(?:-dev|mini)?|val(?:idation)?|dev)\b", re.IGNORECASE)
# Headings of a table with one result in each row, which is a results file that lacks a column.
_LONG_FORM = re.compile(r"\b(?:benchmark|dataset|metric)\b", re.IGNORECASE)
_SEARCHED = 100_000


def recognises(document: Document) -> bool:
    text = (document.text or "")[:_SEARCHED]
    if _MARKUP.search(text) or not re.search(r"(?i)leader ?board|bench", text):
        return False
    blocks = [block for block in find_blocks(filled_lines(text)) if not _LONG_FORM.search(block.head[0].text)]
    is_board = re.search(r"(?i)leader ?board", text) is not None
    return any(is_board or (METHOD_HEADING.match(block.head[0].text) and len(block.body) > 1) for block in blocks)


def extract(document: Document) -> Extraction:
    check_cells(document.text or "")
    lines = filled_lines(document.text or "")
    blocks = find_blocks(lines)
    if not blocks:
        raise DocumentError("the page has no header with rows of numbers below it")
    in_boards = {line.number for block in blocks for line in (*block.head, *block.body)}
    around = [line for line in lines if line.number not in in_boards]
    title, benchmark = read_subject([line for line in around if line.number < blocks[0].head[0].number])
    notes = read_notes(around)
    board = _Boards(benchmark, notes, read_footnotes(around), last_line=(document.text or "").count("\n") + 1)
    headers = [read_header(block, notes) for block in blocks]
    label = None
    for header in headers:
        # A header that is repeated with no heading above it goes on with the same board.
        label = header.caption.text if header.caption and len(headers) > 1 else label
        board.read(header, label if len({h.caption for h in headers} - {None}) > 1 else None)
    strays = [
        refusal(f"{quoted(line.text)} looks like a row, but stands under no header", line.locator)
        for line in around
        if is_row(line) and value_run(tokens(line)) > 1
    ]
    if not board.results and (first := next((notice for notice in board.notices if notice.refused), None)):
        raise DocumentError(first.message, first.locator)
    notices = (*board.notices, *strays, *missing_values(board.missing))
    return Extraction(title=title, results=tuple(board.results), notices=notices)


class _Boards:
    """Gathers the results of a page's boards, which are one report."""

    def __init__(
        self, benchmark: BenchmarkRecord, notes: Notes, footnotes: dict[str, Footnote], last_line: int
    ) -> None:
        self._footnotes = footnotes
        self._benchmark, self._notes, self._last_line = benchmark, notes, last_line
        protocol = "; ".join(dict.fromkeys(notes.protocols))
        self._settings = (("protocol", protocol),) if protocol else ()
        self.results: list[ResultRecord] = []
        self.notices: list[Notice] = []
        self.missing: list[int] = []

    def read(self, header: Header, label: str | None) -> None:
        """`label` is the heading that tells this board from the others of its page."""
        self._report_header(header)
        if not header.middle:
            return
        rows = without_cut_row(read_rows(header, self.notices), self._last_line, self.notices)
        metrics = column_metrics([column for column in header.middle if column.role == Role.RESULT], self._notes)
        marks = [decimal_mark_of(row.values[index] for row in rows) for index in range(len(header.middle))]
        page_mark = decimal_mark_of(value for row in rows for value in row.values)
        split = _SPLIT.search(label or "")
        settings = (*self._settings, *((("board", label),) if label and not split else ()))
        are_conditions = groups_are_conditions(rows)
        for row in rows:
            section = (("section", row.group),) if are_conditions and row.group else ()
            for column, text, mark in zip(header.middle, row.values, marks, strict=True):
                if column not in metrics:
                    continue
                if is_missing(text):
                    self.missing.append(row.line.number)
                    continue
                number = quantity(text, mark or page_mark)
                if number is None and (doubt := ambiguity(text, mark or page_mark)):
                    self.notices.append(refusal(f"the value {doubt}", row.line.locator))
                    continue
                metric = metrics[column]
                result = ResultRecord(
                    method=MethodRecord(row.method, row.group),
                    benchmark=self._benchmark,
                    metric=replace(metric, unit=number.unit) if number and number.unit else metric,
                    value=number.value if number else None,
                    written=Written(row.method, self._benchmark.name, metric.name, text),
                    locator=row.line.locator,
                    split=column.split or (split[1].lower() if split else None),
                    settings=(*settings, *section, *row.settings),
                    report=ReportRecord(),
                    stderr=number.spread if number else None,
                    date=row.date,
                    mark=number.mark if number else None,
                    table=label or "",
                )
                self.results.append(self._with_footnotes(result))

    def _with_footnotes(self, result: ResultRecord) -> ResultRecord:
        """A footnote can take a result out of the board's report, or out of its protocol."""
        name, marks = without_marks(result.method.name, self._footnotes)
        marks = [mark for mark in dict.fromkeys([result.mark, *marks]) if mark and mark in self._footnotes]
        if not marks:
            return result
        footnotes = [self._footnotes[mark] for mark in marks]
        note = "; ".join(footnote.text for footnote in footnotes)
        result = replace(result, method=replace(result.method, name=name), mark=result.mark or marks[0], note=note)
        if any(footnote.is_quoted for footnote in footnotes):
            own = tuple(setting for setting in result.settings if setting not in self._settings)
            return replace(result, report=None, run_by=RunBy.QUOTED, settings=own)
        if any(footnote.changes_protocol for footnote in footnotes):
            return replace(result, settings=(*result.settings, ("notes", note)))
        return result

    def _report_header(self, header: Header) -> None:
        unnamed = [str(index) for index, column in enumerate(header.middle, 1) if column.name is None]
        if unnamed or not header.middle:
            message = (
                f"the header does not tell the name of value column {', '.join(unnamed) or 1} of {len(header.middle)}, "
                "so it is not read; put tabs between the headings, or hyphens within them"
            )
            self.notices.append(refusal(message, header.line.locator))
        if "\t" not in header.line.raw:
            names = [column.name for column in header.middle if column.name]
            if not all(is_attested(name, self._notes) for name in names):
                message = f"the header's words are taken to be these columns: {' | '.join(names)}"
                self.notices.append(Notice(message, header.line.locator))
            for column in header.left:
                if column.role == Role.TEXT:
                    message = (
                        f"no mark parts the names from the column '{column.name}', whose cell is taken to be one word"
                    )
                    self.notices.append(Notice(message, header.line.locator))
