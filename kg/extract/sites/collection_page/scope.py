"""What a collection's page says of the whole board: benchmark, metrics, coverage and date."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from kg.errors import DocumentError
from kg.extract.cells import is_missing
from kg.extract.dates import read_date
from kg.extract.sites.titles import split_title
from kg.names import direction_named
from kg.read.inline import is_bullet, links, plain, without_bullet
from kg.read.lines import Line
from kg.read.pipe_table import pipe_rows
from kg.records import BenchmarkRecord, CoverageRecord, MetricRecord

_UNSTATED = ("unknown", "unspecified", "not specified", "not stated")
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
class Scope:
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


def stated(text: str | None) -> str | None:
    """The text, unless it says that nothing is recorded."""
    return text if text and not is_missing(text) and text.casefold() not in _UNSTATED else None


def read_scope(lines: list[Line]) -> Scope:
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
    return Scope(
        title=title,
        url=source[0].url if source else None,
        date=read_date(_labelled(lines, "data updated:") or ""),
        benchmark=_benchmark(title, facts, _description(lines)),
        metric=metric,
        declared=tuple(dict.fromkeys([*listed, *([metric] if metric else [])])),
    )


def read_coverage(lines: list[Line], scope: Scope, rows: int) -> CoverageRecord | None:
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
