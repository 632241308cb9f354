"""A collection's leaderboard in Markdown: a scope table, a table of results, and a section for each result."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile
from urllib.parse import urlsplit

from kg.errors import DocumentError
from kg.extract.cells import is_missing, read_quantity
from kg.extract.dates import read_date
from kg.extract.notices import missing_values, quoted, refusal
from kg.extract.paper_ids import paper_named
from kg.extract.sites.collection_page.entries import (
    ListedResult,
    paired,
    paper_id,
    section_entries,
    stated,
    table_entries,
)
from kg.extract.sites.titles import split_title
from kg.names import direction_named
from kg.read.document import Document
from kg.read.inline import is_bullet, links, plain, without_bullet
from kg.read.lines import Line, filled_lines, squeeze
from kg.read.pipe_table import pipe_rows
from kg.records import (
    BenchmarkRecord,
    CoverageRecord,
    DeclarationRecord,
    Extraction,
    MethodRecord,
    MetricRecord,
    Notice,
    PaperRecord,
    ReportRecord,
    ResultRecord,
    RunBy,
    Written,
)

_LANDMARKS = (
    "| scope | recorded value |",
    "| dataset (including any stated split) |",
    "| results loaded |",
    "## recorded results",
    "| result date | report paper |",
    "collection index:",
    "data updated:",
    ". result id:",
    "[reporting paper](",
    "recorded evaluation configuration:",
)
_SEARCHED = 200_000

_COUNT = r"(\d[\d,]{0,11})"
_LOADED = re.compile(rf"(?:{_COUNT} ?[-–] ?)?{_COUNT}(?: of {_COUNT})?")
_PAGE = re.compile(r"Page (\d{1,9}) of (\d{1,9})\b")
_LABELS = (
    "source:",
    "collection index:",
    "data updated:",
    "page ",
    "a research result applies",
    "evaluation settings",
    "recorded evaluation",
    "[",
    "|",
    "#",
    "- ",
)


@dataclass(frozen=True, slots=True)
class _Scope:
    """What the page says of the whole board."""

    title: str | None
    url: str | None
    date: str | None
    benchmark: BenchmarkRecord
    metric: MetricRecord | None
    """The one whose results the page shows."""
    declared: tuple[MetricRecord, ...]

    def metric_named(self, name: str) -> MetricRecord:
        known = (metric for metric in (self.metric, *self.declared) if metric)
        return next((metric for metric in known if metric.name == name), MetricRecord(name))


def recognises(document: Document) -> bool:
    text = (document.text or "")[:_SEARCHED]
    # A manual that shows the format has these labels too, in code blocks.
    folded = squeeze(text).casefold() if "```" not in text else ""
    return sum(landmark in folded for landmark in _LANDMARKS) >= 2


def extract(document: Document) -> Extraction:
    lines = filled_lines(document.text or "")
    scope = _read_scope(lines)
    notices: list[Notice] = []
    rows, sections = table_entries(lines, notices), section_entries(lines, notices)
    papers = _Papers([*sections, *rows], scope.url)
    entries = paired(rows, sections, notices)
    missing = [entry.line.number for entry in entries if is_missing(entry.value)]
    results = tuple(_result(entry, scope, papers, notices) for entry in entries if not is_missing(entry.value))
    if not entries:
        notices.append(Notice("the page holds no results"))
    coverage = _read_coverage(lines, scope, len(entries))
    return Extraction(
        title=scope.title,
        url=scope.url,
        date=scope.date,
        results=results,
        declarations=tuple(DeclarationRecord(scope.benchmark, metric) for metric in scope.declared),
        coverage=(coverage,) if coverage else (),
        notices=(*notices, *missing_values(missing)),
    )


class _Papers:
    """Gives one record for a paper, whether the page names it by id or by address."""

    def __init__(self, entries: list[ListedResult], page_url: str | None) -> None:
        references = [reference for entry in entries for reference in (entry.paper, entry.origin) if reference]
        self._urls = {paper_id(url): url for url in reversed(references) if self._is_own_page(url)}
        self._folder = next((url.rpartition("/")[0] for url in self._urls.values()), None)
        if self._folder is None and page_url and "/sota/" in page_url:
            self._folder = page_url.rpartition("/sota/")[0] + "/paper"

    def named(self, reference: str | None) -> PaperRecord | None:
        if reference is None:
            return None
        paper = paper_named(reference)
        is_id = paper.title is not None and " " not in reference
        if not is_id and not self._is_own_page(reference):
            return paper
        key = paper_id(reference)
        url = self._urls.get(key) or (f"{self._folder}/{key}.md" if self._folder else None)
        return PaperRecord(url=url, external_id=key) if url else PaperRecord(title=key, external_id=key)

    @staticmethod
    def _is_own_page(reference: str) -> bool:
        try:
            return paper_named(reference).url is not None and "/paper" in urlsplit(reference).path
        except ValueError:
            return False


def _result(entry: ListedResult, scope: _Scope, papers: _Papers, notices: list[Notice]) -> ResultRecord:
    number = read_quantity(plain(entry.value), ".")
    metric = scope.metric_named(entry.metric)
    if number and number.unit and not metric.unit:
        metric = replace(metric, unit=number.unit)
    date = read_date(entry.date) if entry.date else None
    if entry.date and not date:
        message = f"the date {quoted(entry.date)} is unclear; the result is kept without it"
        notices.append(refusal(message, entry.line.locator))
    paper = papers.named(entry.paper)
    return ResultRecord(
        method=MethodRecord(entry.method, origin=papers.named(entry.origin), code_urls=tuple(entry.code_urls)),
        benchmark=scope.benchmark,
        metric=metric,
        value=number.value if number else None,
        written=Written(entry.written_method, scope.benchmark.name, entry.metric, entry.value),
        locator=entry.line.locator,
        settings=tuple(entry.settings),
        report=ReportRecord(paper=paper, from_collection=True) if paper else None,
        run_by=RunBy.INDEPENDENT if entry.is_independent else None,
        stderr=number.spread if number else None,
        date=date,
        external_id=entry.external_id,
        mark=number.mark if number else None,
    )


def _read_scope(lines: list[Line]) -> _Scope:
    facts = _facts(lines)
    source = links(_labelled(lines, "source:") or "")
    title = next((plain(line.text[2:]) for line in lines if line.text.startswith("# ")), None)
    title = title or (source[0].label if source else None)
    metric = None
    if name := facts.get("metric"):
        metric = MetricRecord(name, direction_named(facts.get("direction", "")), facts.get("unit"))
    listed = _listed_metrics(lines)
    if metric and (twin := next((other for other in listed if other.name == metric.name), None)):
        metric = replace(metric, direction=metric.direction or twin.direction, unit=metric.unit or twin.unit)
    return _Scope(
        title=title,
        url=source[0].url if source else None,
        date=read_date(_labelled(lines, "data updated:") or ""),
        benchmark=_benchmark(title, facts, _description(lines)),
        metric=metric,
        declared=tuple(dict.fromkeys([*listed, *([metric] if metric else [])])),
    )


def _read_coverage(lines: list[Line], scope: _Scope, rows: int) -> CoverageRecord | None:
    """A page that was cut off holds fewer rows than it says, so `rows` bounds its word."""
    loaded = _LOADED.match(_facts(lines).get("results", ""))
    page = next((found for line in reversed(lines) if (found := _PAGE.match(line.text))), None)
    if loaded is None and page is None:
        return None
    return CoverageRecord(
        scope.benchmark,
        scope.metric,
        held=rows,
        total=int(loaded[3].replace(",", "")) if loaded and loaded[3] else None,
        page=int(page[1]) if page else None,
        pages=int(page[2]) if page else None,
    )


def _facts(lines: list[Line]) -> dict[str, str]:
    """The rows of the scope table, by the first word of their labels."""
    rows = takewhile(lambda row: row.cells[0].casefold() != "method", pipe_rows(lines))
    pairs = ((row.cells[0], stated(plain(row.cells[1]))) for row in rows if len(row.cells) == 2 and row.is_closed)
    return {label.split()[0].casefold(): value for label, value in pairs if label and value}


def _labelled(lines: list[Line], label: str) -> str | None:
    return next((line.text[len(label) :].strip() for line in lines if line.text.lower().startswith(label)), None)


def _description(lines: list[Line]) -> str | None:
    opening = takewhile(lambda line: not line.text.startswith(("|", "##")), lines)
    return next((plain(line.text) for line in opening if not line.text.lower().startswith(_LABELS)), None)


def _benchmark(title: str | None, facts: dict[str, str], description: str | None) -> BenchmarkRecord:
    task, name = facts.get("task"), facts.get("dataset")
    if title and not name:
        subject = split_title(title)
        name = title[len(task) + 4 :] if task and title.startswith(f"{task} on ") else subject.benchmark
    if not name:
        raise DocumentError("the page names no benchmark: it has neither a title nor a scope table")
    if not task and title and title.endswith(f" on {name}"):
        task = title.removesuffix(f" on {name}")
    return BenchmarkRecord(name, task, description)


def _listed_metrics(lines: list[Line]) -> list[MetricRecord]:
    start = next((i for i, line in enumerate(lines) if line.text.casefold() == "## metrics"), len(lines))
    section = takewhile(lambda line: not line.text.startswith("#"), lines[start + 1 :])
    items = [without_bullet(line.text) for line in section if is_bullet(line.text)]
    # An item that opens a link and never closes it is cut off.
    return [metric for item in items if (links(item) or item[:1] != "[") and (metric := _listed_metric(item)).name]


def _listed_metric(item: str) -> MetricRecord:
    text, linked = plain(item), links(item)
    name = linked[0].label if linked and text.startswith(linked[0].label) else text.partition(": ")[0]
    direction, _, unit = text[len(name) :].lstrip(": ").partition("unit:")
    return MetricRecord(name, direction_named(direction.strip(" ;.")), stated(unit.strip().removesuffix(".")))
