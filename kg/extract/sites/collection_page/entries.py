"""The two forms in which a collection's page gives a result: a row of its table, and a section below it."""

import json
import re
from dataclasses import dataclass, field

from kg.extract.notices import quoted, refusal
from kg.extract.sites.collection_page.scope import stated
from kg.read.inline import links, plain
from kg.read.lines import Line, squeeze
from kg.read.pipe_table import PipeRow, misfit, pipe_rows
from kg.records import Notice

_CONFIGURATION = "Recorded evaluation configuration:"
_RESULT_ID = re.compile(r"\.? ?Result ID: ?([\w-]*)(\.?)")
_INDEPENDENT = re.compile(r"independent(?:ly)? (?:reproduc|verif|replicat)", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|no|never|without|false|unknown|whether|pending)\b|n't", re.IGNORECASE)
_RESULT_DATE = re.compile(r"Result date: ?([^ ]{4,40}?)\.?(?: |$)")


@dataclass(slots=True)
class Entry:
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


def table_entries(lines: list[Line], notices: list[Notice]) -> list[Entry]:
    entries: list[Entry] = []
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


def section_entries(lines: list[Line], notices: list[Notice]) -> list[Entry]:
    entries: list[Entry] = []
    entry: Entry | None = None
    for line in lines:
        if line.text.startswith("### "):
            entry = Entry(line, plain(line.text[4:]), line.text[4:])
            entries.append(entry)
        elif line.text.startswith("#"):
            entry = None
        elif entry:
            _read_into(entry, line, notices)
    return entries


def _row_entries(row: PipeRow, header: PipeRow) -> list[Entry]:
    date = paper = None
    values: list[tuple[str, str]] = []
    for heading, cell in zip(map(plain, header.cells[1:]), row.cells[1:], strict=False):
        if heading.casefold() in ("result date", "date"):
            date = stated(cell)
        elif heading.casefold() in ("report paper", "reporting paper", "paper"):
            paper = linked[0].url if (linked := links(cell)) else stated(plain(cell))
        elif heading and heading.casefold() not in ("links", "code", "rank"):
            values.append((heading, cell))
    return [Entry(row.line, plain(row.cells[0]), row.cells[0], *value, date, paper) for value in values]


def _read_into(entry: Entry, line: Line, notices: list[Notice]) -> None:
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


def _read_links(entry: Entry, text: str) -> None:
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
