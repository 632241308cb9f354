"""The Markdown twin of a benchmark's page in `kg serve`: its syntax, and how it is read back."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from kg.extract.dates import read_date
from kg.extract.notices import quoted, refusal
from kg.extract.paper_ids import paper_named
from kg.read.data import head, whole_text
from kg.read.document import Document
from kg.read.limits import check_text
from kg.read.lines import Line
from kg.read.pipe_table import PipeRow, is_rule, misfit, pipe_row
from kg.records import (
    BenchmarkRecord,
    CoverageRecord,
    Direction,
    Extraction,
    MethodRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    RunBy,
    Written,
)

FORMAT = 1
NOT_KNOWN = "not known"
DISPUTED = "sources dispute the direction"
MODEL_WRITTEN, REFERENCE, HEADLINE, VERIFIED = "model-written", "reference", "headline", "verified"

_MARKER = re.compile(r"^<!-- kg benchmark page, format (\d{1,4}), results: (\d{1,9}) -->\s*$", re.MULTILINE)
_SPECIAL = re.compile(r"[\\`*\[\]#~$&<>|\x00-\x1f\x7f-\x9f\u2028\u2029]|(?<![^\W_])_|_(?![^\W_])|^\s|\s$")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_CHARACTERS = {entity: character for character, entity in _ENTITIES.items()}
_ESCAPE = re.compile(r"\\([^\w\s])|\\(_)|&#(\d{1,4}|[1-4]\d{4});|&(?:amp|lt|gt);")
_SETTING = re.compile(r"(?:\\.|&#?\w{1,5};|[^;])++")
_NUMBER = re.compile(r"[-+]?\d{1,400}(?:\.\d{1,400})?")
_EXTENT = re.compile(r"\((?:(\d{1,9}) of (\d{1,9}) results)?(?:, )?(?:page (\d{1,9}) of (\d{1,9}))?\): [^()]*$")


def marker(results: int) -> str:
    return f"<!-- kg benchmark page, format {FORMAT}, results: {results} -->"


def _escape(found: re.Match[str]) -> str:
    character = found[0]
    return f"\\{character}" if character in "\\`*_[]#~$" else _ENTITIES.get(character, f"&#{ord(character)};")


def escaped(text: str) -> str:
    """Markdown that shows as this text, on one line and within one cell."""
    return _SPECIAL.sub(_escape, text)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda m: m[1] or m[2] or (chr(int(m[3])) if m[3] else _CHARACTERS[m[0]]), text)


def settings_text(settings: Mapping[str, str]) -> str:
    def part(text: str) -> str:
        return "".join(f"\\{piece}" if piece in (";", "=") else escaped(piece) for piece in re.split("([;=])", text))

    return "; ".join(f"{part(key)} = {part(value)}" for key, value in settings.items())


class _BadRowError(Exception):
    pass


def _settings(text: str) -> Iterator[tuple[str, str]]:
    for each in _SETTING.findall(text):
        key, equals, value = each.strip().partition(" = ")
        if not equals:
            raise _BadRowError(f"the setting {quoted(each.strip())} is not NAME = VALUE")
        yield unescaped(key), unescaped(value)


@dataclass(frozen=True)
class _Row:
    """A table's row, with the facts that are listed above the table."""

    line: Line
    group_line: int
    fields: Mapping[str, str]

    def text(self, name: str) -> str | None:
        return unescaped(self.fields.get(name, "")) or None

    def required(self, name: str) -> str:
        if (text := self.text(name)) is None or not text.strip():
            raise _BadRowError(f"the row has no {name}")
        return text

    def number(self, name: str) -> Decimal | None:
        if (text := self.text(name)) and not _NUMBER.fullmatch(text):
            raise _BadRowError(f"the {name} {quoted(text)} is no number")
        return Decimal(text) if text else None

    @property
    def marks(self) -> list[str]:
        return self.fields.get("marks", "").split(", ")


def _rows(text: str, notices: list[Notice]) -> Iterator[_Row]:
    facts: dict[str, str] = {}
    header: PipeRow | None = None
    group_line = 0
    for number, raw in enumerate(text.split("\n"), 1):
        line = Line(number, raw.strip(), raw)
        if line.text.startswith("#"):
            facts, header, group_line = {}, None, number
        elif line.text.startswith("- "):
            name, _, value = line.text[2:].partition(": ")
            facts[name.lower()] = value
        elif (row := pipe_row(line)) is None or is_rule(line.text):
            continue
        elif header is None:
            header = row
        elif cause := misfit(row, header):
            notices.append(refusal(cause, line.locator))
        else:
            yield _Row(line, group_line, facts | dict(zip(map(str.lower, header.cells), row.cells, strict=False)))


def _report(row: _Row, has_unit: bool) -> ReportRecord | None:
    """Unknown units match within one report of one source. All rows now have one source, so each group is a report."""
    names = [f"report {row.text('report')}"] if row.text("report") else []
    if not has_unit:
        names.append(f"group at line {row.group_line}")
    paper = row.text("paper")
    return ReportRecord(", ".join(names), paper_named(paper) if paper else None) if names else None


def _direction(row: _Row) -> Direction | None:
    better = row.required("better")
    if better == DISPUTED:
        raise _BadRowError(f"{DISPUTED}, which one document cannot hold: ingest the sources themselves")
    if better not in (NOT_KNOWN, *Direction):
        raise _BadRowError(f"the direction {quoted(better)} is not higher, lower or {NOT_KNOWN}")
    return None if better == NOT_KNOWN else Direction(better)


def _result(row: _Row) -> ResultRecord:
    written = Written(*map(row.required, ("method", "benchmark", "metric", "value")))
    settings = dict(each for name in ("protocol", "settings") for each in _settings(row.fields.get(name, "")))
    unit, sample_size, runs = row.text("unit"), row.number("n"), row.number("runs")
    return ResultRecord(
        MethodRecord(written.method, is_reference=REFERENCE in row.marks),
        BenchmarkRecord(written.benchmark),
        MetricRecord(written.metric, _direction(row), settings.pop("unit_as_written", unit)),
        row.number("value"),
        written,
        row.line.locator,
        split=row.text("split"),
        settings=tuple(settings.items()),
        report=_report(row, has_unit=unit is not None),
        run_by=next((each for each in RunBy if each == row.text("run by")), None),
        stderr=row.number("standard error"),
        sd=row.number("standard deviation"),
        runs=None if runs is None else int(runs),
        sample_size=None if sample_size is None else int(sample_size),
        date=read_date(row.text("date") or ""),
        note=row.text("note"),
        is_headline=HEADLINE in row.marks,
        written_by_model=MODEL_WRITTEN in row.marks,
        verified=VERIFIED in row.marks or None,
        # No scale is inferred from one value, so a unit that was not known stays so.
        table=row.line.locator,
    )


def _coverage(rows: Sequence[_Row]) -> Iterator[CoverageRecord]:
    for benchmark, text in {row.required("benchmark"): text for row in rows if (text := row.text("partial"))}.items():
        if found := _EXTENT.search(text):
            held, total, page, pages = (int(each) if each else None for each in found.groups())
            yield CoverageRecord(BenchmarkRecord(benchmark), None, held, total, page, pages)


def _pooled_facts(rows: Sequence[_Row]) -> Iterator[Notice]:
    """What the sources knew row by row, and a single document knows for all its rows or for none."""
    directions = defaultdict(set)
    for row in rows:
        directions[row.text("metric")].add(row.text("better"))
    for metric, found in directions.items():
        if NOT_KNOWN in found and len(found) > 1:
            yield Notice(f"rows of {metric} with no known direction may take the one that its other rows state")


def _marker_notices(text: str, rows_found: int) -> Iterator[Notice]:
    if found := _MARKER.search(text):
        place = f"line {text.count(chr(10), 0, found.start()) + 1}"
        if int(found[1]) > FORMAT:
            yield Notice(f"the page has format {found[1]}, and is read as format {FORMAT}", place)
        if rows_found < int(found[2]):
            yield refusal(f"the page is cut off or shortened: it holds {rows_found} of its {found[2]} results", place)


def recognises(document: Document) -> bool:
    return _MARKER.search(head(document)) is not None


def extract(document: Document) -> Extraction:
    text = whole_text(document)
    check_text(text)
    notices: list[Notice] = []
    results, read = [], []
    for row in _rows(text, notices):
        try:
            results.append(_result(row))
            read.append(row)
        except _BadRowError as error:
            notices.append(refusal(str(error), row.line.locator))
    title = re.search(r"^# (.+)", text, re.MULTILINE)
    return Extraction(
        title=unescaped(title[1]) if title else None,
        written_by_model=bool(read) and all(MODEL_WRITTEN in row.marks for row in read),
        results=tuple(results),
        coverage=tuple(_coverage(read)),
        notices=(*notices, *_marker_notices(text, len(results) + len(notices)), *_pooled_facts(read)),
    )
