"""A collection's page gives a result as a row of its table and as a section below it. This reads and pairs them."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from kg.extract.cells import is_missing, read_number
from kg.extract.notices import quoted, refusal
from kg.read.inline import links, plain
from kg.read.lines import Line, squeeze
from kg.read.pipe_table import PipeRow, misfit, pipe_rows
from kg.records import Notice

_UNSTATED = ("unknown", "unspecified", "not specified", "not stated")
_CONFIGURATION = "Recorded evaluation configuration:"
_RESULT_ID = re.compile(r"\.? ?Result ID: ?([\w-]*)(\.?)")
_INDEPENDENT = re.compile(r"independent(?:ly)? (?:reproduc|verif|replicat)", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|no|never|without|false|unknown|whether|pending)\b|n't", re.IGNORECASE)
_RESULT_DATE = re.compile(r"Result date: ?([^ ]{4,40}?)\.?(?: |$)")


@dataclass(slots=True)
class ListedResult:
    line: Line
    method: str
    written_method: str
    metric: str = ""
    value: str = ""
    date: str | None = None
    paper: str | None = None
    """An id or a URL, as is `origin`."""
    origin: str | None = None
    external_id: str | None = None
    code_urls: list[str] = field(default_factory=list)
    settings: list[tuple[str, str]] = field(default_factory=list)
    is_independent: bool = False


def stated(text: str | None) -> str | None:
    """The text, unless it says that nothing is recorded."""
    return text if text and not is_missing(text) and text.casefold() not in _UNSTATED else None


def table_entries(lines: list[Line], notices: list[Notice]) -> list[ListedResult]:
    entries: list[ListedResult] = []
    header: PipeRow | None = None
    for row in pipe_rows(lines):
        if row.cells[0].casefold() == "method" and (header is None or row.cells == header.cells):
            header = row
        elif header and (cause := misfit(row, header)):
            notices.append(refusal(cause, row.line.locator))
        elif header and not plain(row.cells[0]):
            notices.append(refusal("the row names no method", row.line.locator))
        elif header:
            entries.extend(_row_entries(row, header))
    return entries


def section_entries(lines: list[Line], notices: list[Notice]) -> list[ListedResult]:
    entries: list[ListedResult] = []
    entry: ListedResult | None = None
    for line in lines:
        if line.text.startswith("### "):
            entry = ListedResult(line, plain(line.text[4:]), line.text[4:])
            entries.append(entry)
        elif line.text.startswith("#"):
            entry = None
        elif entry:
            _read_into(entry, line, notices)
    return entries


def _row_entries(row: PipeRow, header: PipeRow) -> list[ListedResult]:
    date = paper = None
    values: list[tuple[str, str]] = []
    for heading, cell in zip(map(plain, header.cells[1:]), row.cells[1:], strict=False):
        if heading.casefold() in ("result date", "date"):
            date = stated(cell)
        elif heading.casefold() in ("report paper", "reporting paper", "paper"):
            paper = linked[0].url if (linked := links(cell)) else stated(plain(cell))
        elif heading and heading.casefold() not in ("links", "code", "rank"):
            values.append((heading, cell))
    return [ListedResult(row.line, plain(row.cells[0]), row.cells[0], *value, date, paper) for value in values]


def _read_into(entry: ListedResult, line: Line, notices: list[Notice]) -> None:
    text = line.text
    if text.startswith(_CONFIGURATION):
        entry.settings, text = _configuration(line, notices)
    elif found := _RESULT_ID.search(text):
        metric, _, entry.value = text[: found.start()].rpartition(": ")
        entry.metric, entry.line = plain(metric), line
        entry.external_id = stated(found[1]) if found[2] else None
    elif not entry.metric and ": " in text and text.endswith(".") and not text.startswith(("[", "Result date", "Page")):
        metric, _, entry.value = text[:-1].rpartition(": ")
        entry.metric, entry.line = plain(metric), line
    if dated := _RESULT_DATE.search(text):
        entry.date = dated[1] if dated[1][0].isdigit() else None
    _read_links(entry, text)
    entry.is_independent |= any(_INDEPENDENT.search(part) and not _DENIAL.search(part) for part in text.split(". "))


def _read_links(entry: ListedResult, text: str) -> None:
    for link in links(text):
        label = link.label.casefold()
        if label.startswith("report"):
            entry.paper = link.url
        elif "origin" in label:
            entry.origin = link.url
        elif label.startswith(("implementation", "code")):
            entry.code_urls.append(link.url)


def _configuration(line: Line, notices: list[Notice]) -> tuple[list[tuple[str, str]], str]:
    """The settings, and the text that follows them."""
    text = line.text.removeprefix(_CONFIGURATION).strip()
    first, _, rest = text.partition(". ")
    if not stated(first.removesuffix(".")):
        return [], rest
    for candidate in (text, plain(text)):
        try:
            # Numbers stay as they are written.
            found, end = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).raw_decode(candidate)
            if isinstance(found, dict):
                return _flattened(found, ""), candidate[end:]
        except (ValueError, RecursionError):
            continue
    message = f"the configuration {quoted(first)} is not a JSON object; it is kept as one setting"
    notices.append(Notice(message, line.locator))
    return [("configuration", first.removesuffix("."))], rest


def _flattened(configuration: dict[str, object], prefix: str) -> list[tuple[str, str]]:
    settings: list[tuple[str, str]] = []
    for key, value in configuration.items():
        name = squeeze(f"{prefix} {key}")
        if isinstance(value, dict):
            settings.extend(_flattened(value, name))
        elif name and (text := _setting_text(value)) and text.casefold() != "not recorded":
            settings.append((name, text))
    return settings


def _setting_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_setting_text, value))
    if value is None:
        return ""
    return squeeze(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def paper_id(reference: str) -> str:
    """The collection's id of a paper, from the id itself or from the address of the paper's page."""
    return reference.partition("?")[0].rstrip("/").rpartition("/")[2].removesuffix(".md")


def paired(rows: list[ListedResult], sections: list[ListedResult], notices: list[Notice]) -> list[ListedResult]:
    """One entry for each result. A method may stand many times, so its value and then its order tell which."""
    partners: dict[int, int] = {}
    keys: tuple[Callable[[ListedResult], Hashable], ...] = (
        lambda entry: (entry.method, _value(entry), paper_id(entry.paper or "")),
        lambda entry: (entry.method, _value(entry)),
        lambda entry: entry.method,
    )
    for key in keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index in sorted(set(range(len(sections))) - set(partners.values())):
            waiting[key(sections[index])].append(index)
        for index, row in enumerate(rows):
            if index not in partners and waiting[key(row)]:
                partners[index] = waiting[key(row)].popleft()
    entries = [_joined(row, sections[partners[i]], notices) if i in partners else row for i, row in enumerate(rows)]
    if sections and (alone := [row for index, row in enumerate(rows) if index not in partners]):
        message = f"{len(alone)} of the table's rows have no section, so their configuration is not known"
        notices.append(Notice(message, alone[0].line.locator))
    for index in sorted(set(range(len(sections))) - set(partners.values())):
        section = sections[index]
        if not section.metric or not section.method:
            notices.append(refusal(f"the section {quoted(section.method)} gives no result", section.line.locator))
            continue
        if rows:
            notices.append(Notice(f"{quoted(section.method)} has a section, but no row", section.line.locator))
        entries.append(section)
    return entries


def _value(entry: ListedResult) -> Hashable:
    number = read_number(plain(entry.value), ".")
    return number.value if number else entry.value


def _joined(row: ListedResult, section: ListedResult, notices: list[Notice]) -> ListedResult:
    disputes = []
    if section.metric and _value(row) != _value(section):
        disputes.append(("value", row.value, section.value))
    if section.metric and row.metric.casefold() != section.metric.casefold():
        disputes.append(("metric", row.metric, section.metric))
    if row.paper and section.paper and paper_id(row.paper) != paper_id(section.paper):
        disputes.append(("paper", row.paper, paper_id(section.paper)))
    for what, in_row, in_section in disputes:
        message = (
            f"the {what} of {quoted(row.method)} is {quoted(in_row)} in the table and {quoted(in_section)} "
            f"in its section ({section.line.locator}); the table's is kept"
        )
        notices.append(refusal(message, row.line.locator))
    return replace(
        section,
        line=row.line,
        written_method=row.written_method,
        metric=row.metric,
        value=row.value,
        date=row.date or section.date,
        paper=row.paper or section.paper,
    )
