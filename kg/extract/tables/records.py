"""Each score of a table as a result: its names, its settings, its notes, its report and its doubts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kg.extract.notices import quoted
from kg.extract.paper.cast import names_in
from kg.extract.tables.conditions import Settings, take_settings
from kg.extract.tables.context import Choice, ResultTable
from kg.extract.tables.doubts import SURE, doubts_on_grid
from kg.extract.tables.facets import Facets
from kg.extract.tables.footnotes import is_ornament, says_quoted
from kg.extract.tables.hints import TableHints
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.labels import is_metric
from kg.extract.tables.methods import CleanName, OwnMethod, full_name
from kg.extract.tables.page import TableNotes
from kg.extract.tables.scores import Score
from kg.extract.tables.subjects import Subject, is_summary, usual_direction
from kg.extract.tables.words import is_a, mentions
from kg.names import benchmark_name, metric_name
from kg.names.usage import usage_key
from kg.records import (
    BenchmarkRecord,
    Direction,
    Hints,
    MethodRecord,
    MetricRecord,
    PaperRecord,
    ReportRecord,
    ResultRecord,
    Role,
    RunBy,
    Written,
)

UNNAMED_METRIC = "score"
IN_TABLE, BY_USER, FILE_NAME, NOWHERE = "the table", "the user's option", "the file's name", "nowhere"
_FAIR_CHANCE = 0.35
_MOST_AVERAGED = 12


@dataclass(frozen=True, slots=True)
class DocumentFacts:
    """What holds for a whole document."""

    paper: PaperRecord | None
    is_paper: bool
    own: OwnMethod
    hints: Hints
    judge: LabelJudge
    in_file_name: str | None
    """The benchmark that the name of an untitled file gives."""


@dataclass(frozen=True, slots=True)
class Measured:
    """A subject with all that its labels left out filled in."""

    benchmark: BenchmarkRecord
    metric: MetricRecord
    split: str | None
    settings: Settings
    written_benchmark: str
    written_metric: str
    sources: dict[Role, Choice]
    doubts: tuple[str, ...]


class RecordWriter:
    def __init__(
        self,
        table: ResultTable,
        document: DocumentFacts,
        locator: str,
        stand_in: str,
        is_collection: bool,
        said: TableHints,
    ) -> None:
        self._table, self._around, self._document, self._said = table, table.around, document, said
        self._locator, self._stand_in, self._is_collection = locator, stand_in, is_collection
        self._labelled_metrics = {each.metric for each in table.subjects}
        self.measured: dict[Subject, Measured] = {each: self._measured(each) for each in table.subjects}
        self._has_methods = any(level.role is Role.METHOD for level in table.grid.levels)
        self._own = (
            document.own
            if document.own.name or self._has_methods
            else _named_in(table.around.introduction, document.judge)
        )
        self._doubts = doubts_on_grid(table.grid, table.chance)

    def results(self, notes: TableNotes) -> Iterator[ResultRecord]:
        for score in self._table.scores.found:
            yield self._said.applied(notes.applied(self._result(score), score.subject), score.cell)

    def _benchmark(self, subject: Subject) -> Choice:
        hint, chosen = self._document.hints.benchmark, self._table.benchmark
        if subject.benchmark or hint:
            return Choice(subject.benchmark or hint or "", IN_TABLE if subject.benchmark else BY_USER, 1)
        parts = sorted({each.benchmark for each in self._table.subjects[:200] if each.benchmark})
        if chosen and not (parts and (chosen.name in parts or chosen.chance < SURE)):
            return chosen
        if subject.is_average_of_benchmarks and 1 < len(parts) <= _MOST_AVERAGED:
            return Choice(f"Average of {', '.join(parts)}", IN_TABLE, 1)
        if not parts and self._document.in_file_name:
            return Choice(self._document.in_file_name, FILE_NAME, 1)
        return Choice(self._stand_in, NOWHERE, 1)

    def _metric(self, subject: Subject) -> Choice:
        hint, metrics = self._document.hints.metric, self._table.metrics
        if subject.metric or hint:
            return Choice(self._as_error(subject.metric or hint or ""), IN_TABLE if subject.metric else BY_USER, 1)
        # Past the benchmarks that were weighed, what all of those agree on.
        shared = {each and each.name for each in metrics.values()}
        chosen = metrics.get(subject.benchmark, next(iter(metrics.values())) if len(shared) == 1 else None)
        return chosen or Choice(UNNAMED_METRIC, NOWHERE, 1)

    def _as_error(self, metric: str) -> str:
        """A bare "Top-1" is an accuracy, unless the table is said to hold errors."""
        said = self._around.introduction
        is_of_errors = mentions("error", said) and "accura" not in said.casefold()
        return f"{metric} error" if is_of_errors and is_metric(f"{metric} error") else metric

    def _measured(self, subject: Subject) -> Measured:
        around = self._around
        subsets = list(dict.fromkeys(subject.subsets))
        benchmark, chosen = self._benchmark(subject), self._metric(subject)
        # With no metric either, labels that are likelier to be subsets name the measure.
        if chosen.place != NOWHERE or subject.may_be.get(Role.BENCHMARK, ("", 0))[1] > 0.5:
            benchmark = _settled(Role.BENCHMARK, benchmark, subject, subsets)
        source = _settled(Role.METRIC, chosen, subject, subsets)
        subset = " ".join(subsets)
        is_qualified = source.name != chosen.name and source.name.endswith(f" {chosen.name}")
        metric = MetricRecord(source.name, measured_as=chosen.name if is_qualified else subject.measured_as)
        # The mean over classes is in a column of its own, so the classes' columns hold what it is the mean of.
        is_averaged = source.place != IN_TABLE and not is_summary(subset) and source.name in self._labelled_metrics
        if is_averaged and subset and source.name[:1] == "m" and is_metric(source.name[1:]):
            metric = MetricRecord(source.name[1:])
        # Where only loose notes name the measure, as on a benchmark's own page, a column's heading stays its name.
        is_loose = source.place not in (IN_TABLE, "the caption") and not self._document.is_paper
        can_be_name = any(map(str.isalpha, subset)) and not usual_direction(subset) and not is_metric(subset)
        if can_be_name and (source.place == NOWHERE or is_loose):
            metric = MetricRecord(subset, measured_as=None if source.place == NOWHERE else source.name)
            subset = ""
        if subject.is_average_of_benchmarks and benchmark.place == IN_TABLE and is_summary(subset):
            subset = ""
        metric = replace(
            metric, is_initials=_is_initials(metric.name), is_against_usage=self._is_against_usage(subject, metric)
        )
        asides = [tag.text for tag in subject.tags if tag.role is Role.NOTHING and not is_a("plain value", tag.text)]
        over = [tag.text for tag in subject.tags if tag.role is Role.BENCHMARK] or [
            around.label if benchmark.place == NOWHERE else benchmark.name
        ]
        under = [
            tag.text
            for tag in subject.tags
            if tag.role is not Role.BENCHMARK or (subject.metric and subject.metric in tag.text)
        ]
        under += [source.name] if source.place in ("the caption", "a heading", "the text above") else []
        has_split = benchmark_name(benchmark.name).split is not None or self._document.hints.split
        sources = {Role.BENCHMARK: benchmark, Role.METRIC: source}
        return Measured(
            BenchmarkRecord(benchmark.name),
            replace(
                with_unit(metric, subject.unit),
                direction=subject.direction or self._stated_direction(subject, metric),
                group=" ".join(asides) or None,
            ),
            " ".join(dict.fromkeys(subject.splits)) or (None if has_split else around.split),
            _nearest_wins(around.settings, (*subject.settings, *[("subset", subset)] * bool(subset))),
            _under(around.names, " ".join(over)),
            " ".join(dict.fromkeys(under)),
            sources,
            tuple(filter(None, (_doubt_on(role, choice) for role, choice in sources.items()))),
        )

    def _is_against_usage(self, subject: Subject, metric: MetricRecord) -> bool:
        """A cost is better low, unless the paper is about an attack that raises it."""
        likely = metric_name(metric.name).likely_direction
        leans = (
            {each.lean for each in self._table.measures if each.subject.metric == subject.metric} if likely else set()
        )
        return leans - {0} == {1 if likely is Direction.LOWER else -1}

    def _stated_direction(self, subject: Subject, metric: MetricRecord) -> Direction | None:
        """Words such as "lower is better" hold where no arrow narrows them, and nothing that is known gainsays them."""
        stated, table = self._around.direction, self._table
        facts = metric_name(metric.measured_as or metric.name).facts
        if not stated or (facts and facts.direction) or any(each.direction for each in table.subjects[:200]):
            return None
        lean = sum(each.lean for each in table.measures if each.subject.metric == subject.metric)
        if lean:
            return stated if (lean > 0) == (stated is Direction.HIGHER) else None
        is_alone = len({each.metric for each in table.subjects[:200]}) == 1
        return stated if is_alone and usual_direction(metric.name) is None else None

    def _result(self, score: Score) -> ResultRecord:
        cell, value, row, column = score.cell, score.value, score.row, score.column
        measured, own = self.measured[score.subject], self._own
        remarked = take_settings(value.remark)[1] if value.remark else ()
        remark = value.remark if value.remark and not remarked and any(map(str.isalpha, value.remark)) else None
        names = (*column.name, *row.name) if len(row.name) < len(column.name) else (*row.name, *column.name)
        if self._has_methods and not names:
            # The row names no method: the cell may, or its group does. It is not the paper's own.
            names = (remark or row.group or column.group or "Unnamed",)
        clean = full_name(names, (*row.variants, *column.variants), own)
        marks = dict.fromkeys(filter(None, [value.number.mark, *cell.marks, clean.mark, *row.marks, *column.marks]))
        notes = [note for mark in marks if (note := self._around.footnotes.note(mark))]
        is_quoted = any(map(says_quoted, notes))
        settings = _nearest_wins(measured.settings, clean.settings, (*column.settings, *row.settings), remarked)
        if clean.mark and is_ornament(clean.mark) and not is_quoted:
            settings += (("details", f"marked {clean.mark}"),)
        metric = with_unit(measured.metric, value.number.unit or row.unit)
        owner = column if column.name and not row.name else row
        written = (*row.written_name, *column.written_name)
        return ResultRecord(
            method=self._method(clean, owner, is_quoted),
            benchmark=measured.benchmark,
            metric=replace(metric, direction=row.direction) if row.direction else metric,
            value=value.number.value,
            written=Written(
                " ".join(written) or clean.name, measured.written_benchmark, measured.written_metric, value.text
            ),
            locator=cell.locator,
            split=measured.split,
            settings=settings,
            report=self._report(row.paper, clean.paper, is_quoted),
            run_by=RunBy.QUOTED if is_quoted else RunBy.AUTHORS if clean.is_own and not self._is_collection else None,
            stderr=value.number.spread if score.spread is None else score.spread,
            date=row.date,
            mark="".join(marks) or None,
            note="; ".join([*notes, *filter(None, [remark])]) or None,
            is_bold=cell.is_bold,
            table=self._locator,
            doubts=(*self._doubts, *measured.doubts, *clean.doubts, *_doubt_on_column(score)),
        )

    def _method(self, clean: CleanName, owner: Facets, is_quoted: bool) -> MethodRecord:
        # A mark that says where the number comes from is no part of the name, nor is an ornament.
        # Any other may mark a variant.
        mark = clean.mark if clean.mark and not is_quoted and not is_ornament(clean.mark) else ""
        origin = (
            (self._document.paper if clean.is_new else None)
            or owner.origin
            or (None if self._is_collection else owner.paper)
        )
        return MethodRecord(clean.name + mark, owner.group, origin=origin, code_urls=owner.code_urls)

    def _report(
        self, in_column: PaperRecord | None, in_name: PaperRecord | None, is_quoted: bool
    ) -> ReportRecord | None:
        if is_quoted:
            return None
        if self._is_collection or in_name:
            paper = in_column or in_name
            return ReportRecord(paper=paper, from_collection=True) if paper else None
        return ReportRecord(self._locator, self._document.paper)


def _settled(role: Role, choice: Choice, subject: Subject, subsets: list[str]) -> Choice:
    """A label that may be a subset is the name where the text gives none. In a close call the name holds both."""
    label, chance = subject.may_be.get(role, ("", 0))
    if not label or choice.place in (IN_TABLE, BY_USER):
        return choice
    is_peer = usage_key(choice.name) in usage_key(label) or usage_key(label) in usage_key(choice.name)
    is_named = choice.place != NOWHERE and not is_peer and choice.chance >= (SURE if chance > 0.5 else _FAIR_CHANCE)
    if is_named and chance < _FAIR_CHANCE / 2:
        return choice
    subsets.remove(label)
    if not is_named or (chance > 0.5 and choice.place != "the caption" and choice.chance < 0.9):
        return Choice(label, IN_TABLE, 1)
    return replace(choice, name=f"{choice.name} {label}" if role is Role.BENCHMARK else f"{label} {choice.name}")


def _named_in(caption: str, judge: LabelJudge) -> OwnMethod:
    """The one method of a table that lists none, in a document that proposes none."""
    names = {
        each.text: judge.chances(each.text)[Role.METHOD]
        for each in names_in(caption)
        if not each.role and not each.text[1:].islower()
    }
    return OwnMethod(
        max((name for name in names if names[name] > 0.5), key=names.__getitem__, default=None),
        is_sure=False,
        is_own=False,
    )


def _is_initials(metric: str) -> bool:
    """Of a name that the registry spells out."""
    name = metric_name(metric).name
    is_spelt_out = re.search("[a-z]{3}", name.preferred or "") and usage_key(name.spelling) != usage_key(
        name.preferred or ""
    )
    return bool(is_spelt_out and re.fullmatch("[A-Z]{2,6}(?:@[0-9]+)?", name.spelling) and "ACC" not in name.spelling)


def _doubt_on(role: Role, choice: Choice) -> str | None:
    if choice.place == NOWHERE:
        return f"Nothing names the {role}."
    rival = f"; it may be {quoted(choice.rival)}" if choice.rival else ""
    return f"The {role} {quoted(choice.name)} is a guess from {choice.place}{rival}." if choice.chance < SURE else None


def _doubt_on_column(score: Score) -> tuple[str, ...]:
    return ("Its column may hold a property of the methods, and no scores.",) if score.sureness < SURE else ()


def _under(names: Sequence[str], own: str) -> str:
    """The benchmark as written, after the headings that say more, as in "Zero-shot transfer > Kodak"."""
    path = list(dict.fromkeys(filter(None, [*names, own])))
    return " > ".join(part for part in path if not any(part != other and part in other for other in path))


def with_unit(metric: MetricRecord, unit: str | None) -> MetricRecord:
    """The unit stays in a name such as "Speed (ms)", whose direction depends on it."""
    if unit is None:
        return metric
    full = f"{metric.name} ({unit})"
    is_telling = usual_direction(metric.name) is None and metric_name(full).stated_unit and usual_direction(full)
    return replace(metric, name=full if is_telling else metric.name, unit=unit)


def _nearest_wins(*layers: Settings) -> Settings:
    """A later layer's value replaces an earlier one's. Within one layer, two values of a key both stay."""
    settings: Settings = ()
    for layer in filter(None, layers):
        keys = {key for key, _ in layer} - {"table_label", "details"}
        settings = (*(pair for pair in settings if pair[0] not in keys), *layer)
    return settings
