"""Lays what a page says over its tables. A paper's running prose is no note, and is left to the weighed evidence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

from kg.extract.tables.columns import Column, Content
from kg.extract.tables.footnotes import changes_protocol, take_mark
from kg.extract.tables.grid import Grid, Level
from kg.extract.tables.labels import is_proper_name, read_label
from kg.extract.tables.measured import OWN_PAGE
from kg.extract.tables.measures import Choice, ResultTable
from kg.extract.tables.notes import ALL, Statements, is_score, measure_of, opening_metric, unit_in
from kg.extract.tables.own_page import SIZES, own_benchmark, own_roles
from kg.extract.tables.prose import direction_in
from kg.extract.tables.subjects import Subject, Tag, is_summary, usual_direction
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.values import has_value
from kg.extract.tables.words import share
from kg.names import has_count, metric_name
from kg.names.metrics import is_metric
from kg.read.glossary import Definition, Glossary
from kg.read.table import Reading, Table
from kg.records import BenchmarkRecord, Direction, MetricRecord, ResultRecord, Role, RunBy

_MOST_PARAGRAPHS = 500
_MOST_FOOTNOTES = 20
_MOST_COLUMNS = 200
_SIZE = re.compile(r"[~≈<>]?(?:[0-9]+[x×])?[0-9.]+ ?[KMBTkmb]\b.{0,10}")


class Page:
    def __init__(self, reading: Reading, is_paper: bool) -> None:
        self._is_paper = is_paper
        paragraphs = [] if is_paper or not reading.tables else reading.text.split("\n\n")
        self._paragraphs = paragraphs[:_MOST_PARAGRAPHS]
        self.glossary = Glossary(self._paragraphs)
        self.benchmark = own_benchmark(reading.title, paragraphs[: reading.tables[0].paragraph]) if paragraphs else None

    @cached_property
    def statements(self) -> Statements:
        return Statements(self.glossary.clauses)

    @cached_property
    def _defined_metrics(self) -> dict[str, Definition]:
        return {term: each for term, each in self.glossary.definitions.items() if opening_metric(each.text)}

    @cached_property
    def _footnotes(self) -> list[str]:
        return [text for text in self._paragraphs if text.startswith(tuple("*†‡§¶"))][:_MOST_FOOTNOTES]

    def with_footnotes(self, table: Table) -> Table:
        """A benchmark's page has one set of them for all its tables."""
        return replace(table, below=(*table.below, *self._footnotes)) if self.benchmark else table

    def is_task(self, path: tuple[str, ...]) -> bool:
        """Whether a heading is among the tasks that a benchmark's page defines."""
        definition = self.glossary.get(path[-1]) if self.benchmark and path else None
        return definition is not None and definition.is_task

    def mark_tasks(self, columns: Sequence[Column]) -> None:
        """A task holds scores, even one that is called "Date" or "Position"."""
        for column in columns:
            if self.is_task(column.path) and share(has_value, column.texts) > 0.5:
                column.content = Content.SCORES

    def notes_on(self, grid: Grid, around: Surroundings) -> "TableNotes":
        """All of a benchmark's page speaks of its own tables. Any other has the text around it, and defined metrics."""
        if self.benchmark and (roles := own_roles(grid, around, self.benchmark.name, self.glossary)):
            return TableNotes(self.glossary, self.statements, self.benchmark, roles)
        near = Glossary([] if self._is_paper else [*reversed(around.above), around.caption, *around.below])
        near.definitions = self._defined_metrics | near.definitions
        return TableNotes(near, Statements(near.clauses), None, {})


class TableNotes:
    """Used in this order: `roles`, `name_columns`, `name_the_rest`, `applied`."""

    def __init__(
        self, glossary: Glossary, said: Statements, own: BenchmarkRecord | None, roles: dict[Level, Role]
    ) -> None:
        self._glossary, self._said, self._own, self.roles = glossary, said, own, roles
        self._metric = cache(self._described)
        self._directions: dict[str, Direction | None] = {}
        self._methods: set[str] = set()
        self._over: set[str] = set()
        """The upper headings that only group the columns."""

    def name_columns(self, table: ResultTable) -> None:
        """A defined column is a metric of its own name, and so is one such as "AccAPI" on a benchmark's page."""
        subjects = table.subjects[:_MOST_COLUMNS]
        self._directions = self._said.directions(list({tag.text: 0 for each in subjects for tag in each.tags}))
        marked = {tag.text: take_mark(tag.text)[1] for each in subjects for tag in each.tags}
        notes = {text: table.around.footnotes.note(mark) for text, mark in marked.items() if mark}
        by_mark = {text: direction for text, note in notes.items() if (direction := direction_in(note or ""))}
        self._directions |= by_mark
        if by_mark or any(each.direction for each in subjects):
            self._directions.pop(ALL, None)
        self._methods = {text for level in table.grid.levels if level.role is Role.METHOD for text in level.labels}
        upper = [level for level in table.grid.levels if level.kind == "header"][:-1]
        self._over = {text for level in upper if level.role is Role.NOTHING for text in level.labels}
        by_label: dict[Tag, list[Subject]] = defaultdict(list)
        for subject in subjects:
            if tag := next(filter(self._is_column, reversed(subject.tags)), None):
                by_label[tag].append(subject)
        measures = {tag: measure_of(_core(tag), self._glossary.get(tag.text)) for tag in by_label}
        agreed = {
            metric_name(each).name.key: each
            for tag, each in measures.items()
            if each and is_score(f"{_core(tag)} {each}")
        }
        shared = self._said.metric or (next(iter(agreed.values())) if len(agreed) == 1 else None)
        for tag, own in by_label.items():
            name, definition = _core(tag), self._glossary.get(tag.text)
            inherits = self._said.metric or is_summary(name) or (definition and definition.is_task)
            measure = measures[tag] or (shared if inherits and is_score(name) else None)
            # Over several metrics it is a subset.
            metrics = {each.metric for each in own}
            is_under_metric = tag.role is Role.SUBSET and any(each.role is Role.METRIC for each in own[0].tags)
            if not is_metric(name) and (definition or measure or is_under_metric) and len(metrics) == 1:
                for subject in own:
                    _rename(subject, tag, measure)

    def _is_column(self, tag: Tag) -> bool:
        if self._own:
            return tag.role in (Role.METRIC, Role.SUBSET) and tag.goes_on
        definition, label = self._glossary.get(tag.text), read_label(tag.text)
        if not definition or not label.core or label.benchmark or tag.role in (Role.NOTHING, Role.SPLIT):
            return False
        is_data = tag.role is Role.BENCHMARK and is_proper_name(label.core) and not measure_of(label.core, None)
        return tag.role is Role.METRIC or (not is_data and measure_of(label.core, definition) is not None)

    def name_the_rest(self, table: ResultTable) -> None:
        """What the page states takes the place of what was guessed."""
        if self._own:
            table.benchmark = Choice(self._own.name, OWN_PAGE, 1)
            # What one column measures says nothing of the others.
            others = {metric_name(each.metric).name.key for each in table.subjects[:_MOST_COLUMNS] if each.metric}
            table.metrics = {
                key: guess
                if guess and metric_name(guess.name).name.key not in others and is_score(guess.name)
                else None
                for key, guess in table.metrics.items()
            }
        if self._said.metric:
            table.metrics = dict.fromkeys(table.metrics, Choice(self._said.metric, "a note", 1))

    def applied(self, result: ResultRecord, subject: Subject) -> ResultRecord:
        if not (self._own or self._glossary.clauses or self._glossary.definitions):
            return result
        name, settings = result.method.name, result.settings
        if result.run_by is not RunBy.QUOTED:
            is_apart = bool(result.mark) and changes_protocol(result.note or "")
            settings += (("protocol", self._said.protocol),) * bool(self._said.protocol)
            settings += (("notes", result.note or ""),) * is_apart
            # An explained mark is no part of a name, unless nothing else tells two rows apart.
            plain = name.replace(result.mark or "", "")
            name = plain if is_apart or (self._own and result.note and plain not in self._methods) else name
        size = next((pair for pair in settings if pair[0] in SIZES), None) if self._own else None
        if size and _SIZE.fullmatch(size[1]):
            name = name if has_count(name) or size[1] in name else f"{name} {size[1]}"
            settings = tuple(pair for pair in settings if pair != size)
        benchmark, written = result.benchmark, result.written
        if self._own and benchmark.name == self._own.name:
            # A result's id rests on this, and should not change with the headings that could be placed above it.
            heading = _heading_of(result.metric, subject) or written.metric
            benchmark, written = self._own, replace(written, benchmark=benchmark.name, metric=heading)
        method, metric = replace(result.method, name=name), self._metric(result.metric, subject)
        return replace(result, method=method, benchmark=benchmark, metric=metric, written=written, settings=settings)

    def _described(self, metric: MetricRecord, subject: Subject) -> MetricRecord:
        """No note overrules what is known of a metric: "higher is better" is not meant for the one latency."""
        measure = metric.measured_as or metric.name
        definition = self._glossary.get(metric.name) if _heading_of(metric, subject) else None
        named = [self._directions[tag.text] for tag in subject.tags if tag.text in self._directions]
        direction, facts = named[-1] if named else self._directions.get(ALL), metric_name(measure).facts
        known = (facts and facts.direction) or (None if named else usual_direction(measure))
        unit = unit_in(definition.text) if definition and not definition.is_task else None
        unit = unit or (self._said.unit if is_score(metric.name) else None)
        fits = not facts or (facts.dimension == "Proportion") == (unit in ("%", "percent"))
        over = [tag.text for tag in subject.tags if tag.text in self._over]
        return replace(
            metric,
            direction=metric.direction or (direction if known in (None, direction) else None),
            unit=metric.unit or (unit if fits else None),
            definition=definition.text if definition else None,
            group=(" ".join(over) if self._own else metric.group) or (definition.group if definition else None),
        )


def _core(tag: Tag) -> str:
    return read_label(tag.text).core or tag.text


def _heading_of(metric: MetricRecord, subject: Subject) -> str | None:
    return next((tag.text for tag in subject.tags if _core(tag).casefold() == metric.name.casefold()), None)


def _rename(subject: Subject, tag: Tag, measure: str | None) -> None:
    over = (read_label(each.text).metric for each in subject.tags if each.role is Role.METRIC and each is not tag)
    subject.metric, subject.measured_as = _core(tag), next(filter(None, over), measure)
    subject.subsets = [text for text in subject.subsets if text not in tag.text]
    subject.benchmark = None if subject.benchmark and subject.benchmark in tag.text else subject.benchmark
