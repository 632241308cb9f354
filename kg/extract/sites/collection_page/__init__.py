"""A collection's leaderboard in Markdown: a scope table, a table of results, and a section for each result."""

from dataclasses import replace
from urllib.parse import urlsplit

from kg.extract.cells import is_missing, read_quantity
from kg.extract.dates import read_date
from kg.extract.notices import missing_values, quoted, refusal
from kg.extract.paper_ids import paper_named
from kg.extract.sites.collection_page.entries import ListedResult, paired, paper_id, section_entries, table_entries
from kg.extract.sites.collection_page.scope import Scope, read_coverage, read_scope
from kg.read.document import Document
from kg.read.inline import plain
from kg.read.lines import filled_lines, squeeze
from kg.records import (
    DeclarationRecord,
    Extraction,
    MethodRecord,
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


def recognises(document: Document) -> bool:
    text = (document.text or "")[:_SEARCHED]
    # A manual that shows the format has these labels too, in code blocks.
    folded = squeeze(text).casefold() if "```" not in text else ""
    return sum(landmark in folded for landmark in _LANDMARKS) >= 2


def extract(document: Document) -> Extraction:
    lines = filled_lines(document.text or "")
    scope = read_scope(lines)
    notices: list[Notice] = []
    rows, sections = table_entries(lines, notices), section_entries(lines, notices)
    papers = _Papers([*sections, *rows], scope.url)
    entries = paired(rows, sections, notices)
    missing = [entry.line.number for entry in entries if is_missing(entry.value)]
    results = tuple(_result(entry, scope, papers, notices) for entry in entries if not is_missing(entry.value))
    if not entries:
        notices.append(Notice("the page holds no results"))
    coverage = read_coverage(lines, scope, len(entries))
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


def _result(entry: ListedResult, scope: Scope, papers: _Papers, notices: list[Notice]) -> ResultRecord:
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
