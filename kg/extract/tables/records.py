"""Each score of a table as a result: its names, its settings, its notes, its report and its doubts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from kg.extract.notices import quoted
from kg.extract.paper.cast import names_in
from kg.extract.tables.agreement import is_out_of_range
from kg.extract.tables.conditions import Settings, take_settings
from kg.extract.tables.doubts import SURE, doubts_on_grid
from kg.extract.tables.facets import Facets
from kg.extract.tables.hints import TableHints
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.measured import UNNAMED_METRIC, Completer, DocumentFacts, nearest_wins, with_unit
from kg.extract.tables.measures import ResultTable
from kg.extract.tables.methods import NO_METHOD, CleanName, OwnMethod, full_name
from kg.extract.tables.page import TableNotes
from kg.extract.tables.prose import first_sentence
from kg.extract.tables.runners import Runners, Statement, said_of_a_mark
from kg.extract.tables.scores import Score
from kg.extract.tables.spreads import REPEATS, TableSpreads, runs_in
from kg.extract.tables.words import mentions
from kg.names import method_name
from kg.records import (
    Doubt,
    MethodRecord,
    MetricRecord,
    PaperRecord,
    ReportRecord,
    ResultRecord,
    Role,
    RunBy,
    Written,
)

_MOST_METHODS = 100
_SHORTEST_MARKED = 3
_MAY_BE_NO_SCORES = Doubt("Its column may hold a property of the methods, and no scores.", "column")


class RecordWriter:
    def __init__(
        self,
        table: ResultTable,
        document: DocumentFacts,
        locator: str,
        stand_in: str,
        is_collection: bool,
        said: TableHints,
        in_text: Sequence[Statement],
    ) -> None:
        self._table, self._around, self._document, self._said = table, table.around, document, said
        self._locator, self._is_collection = locator, is_collection
        completer = Completer(table, document, stand_in)
        self.measured = {each: completer.measured(each) for each in table.subjects}
        self._has_methods = any(level.role is Role.METHOD for level in table.grid.levels)
        self._own = (
            document.own
            if document.own.name or self._has_methods
            else _named_in(table.around.introduction, document.judge)
        )
        self._doubts = doubts_on_grid(table.grid, table.chance)
        self._names = {self._name_of(score): None for score in table.scores.found}
        self._spellings = Counter(each.name for each in {replace(one, settings=()) for one in self._names})
        self._tails = Counter(replace(each, tail="") for each in self._names)
        methods = [each.name for each in self._names][:_MOST_METHODS]
        self._runners = Runners(table.table, table.around, document.judge.cast, in_text, methods)
        self._said_of_method = cache(self._runners.of_method)
        # An ablation's rows are the document's own, whatever they are called. So is some row of a paper's table.
        self._has_rivals = not mentions("ablation", first_sentence(table.around.introduction)) and (
            any(each.is_own for each in self._names) or not document.is_paper
        )
        self._spreads = TableSpreads(table.table, table.around, document.judge.cast)
        self._has_spreads = any(any(self._stderr_and_sd(each)) for each in table.scores.found)
        self._has_citations = any(each.row.is_cited or each.column.is_cited for each in table.scores.found)

    def results(self, notes: TableNotes) -> Iterator[ResultRecord]:
        for score in self._table.scores.found:
            yield self._said.applied(notes.applied(self._result(score), score.subject), score.cell)

    def _name_of(self, score: Score) -> CleanName:
        row, column = score.row, score.column
        names = (*column.name, *row.name) if len(row.name) < len(column.name) else (*row.name, *column.name)
        variants = (*row.variants, *column.variants)
        if names or not self._has_methods:
            return full_name(names, variants, self._own)
        # The row names no method: the cell may, its group or its variant. It is not the paper's own.
        if name := _remark(score) or row.group or column.group:
            return full_name((name,), variants, self._own)
        if variants and variants[0][:1].isupper() and "=" not in variants[0]:
            return full_name(variants[:1], variants[1:], self._own)
        return replace(full_name(("Unnamed",), variants, self._own), doubts=(NO_METHOD,))

    def _run_by(
        self, score: Score, clean: CleanName, by_mark: RunBy | None, marks: frozenset[str], benchmark: str
    ) -> RunBy | None:
        said = clean.run_by or by_mark or score.subject.run_by
        if clean.is_own and not self._is_collection:
            return said if said is RunBy.QUOTED else RunBy.AUTHORS
        is_cited = score.row.is_cited or score.column.is_cited
        may_be_rival = is_cited or (self._has_rivals and not method_name(clean.name).is_local)
        is_rival = is_cited if self._has_citations else may_be_rival
        return said or self._said_of_method(clean.name, benchmark, marks, may_be_rival, is_rival)

    def _stderr_and_sd(self, score: Score) -> tuple[Decimal | None, Decimal | None]:
        return self._spreads.stderr_and_sd(score.value, score.spread, score.headings)

    def _runs(self, score: Score, settings: Settings, run_by: RunBy | None, has_spread: bool) -> int | None:
        """What is said of the runs holds neither for one of them, nor for a number from elsewhere."""
        if score.row.runs or run_by is RunBy.QUOTED or any(key in REPEATS for key, _ in settings):
            return score.row.runs
        headed = {count for heading in score.headings for count in runs_in(heading)}
        return headed.pop() if len(headed) == 1 else self._spreads.runs(has_spread, self._has_spreads, run_by)

    def _result(self, score: Score) -> ResultRecord:
        cell, value, row, column = score.cell, score.value, score.row, score.column
        measured = self.measured[score.subject]
        source = measured.sources[Role.METRIC]
        if source.chance < 1 and is_out_of_range(source.name, float(value.number.value)):
            message = f"Nothing names the metric: the value is out of the range of {quoted(source.name)}."
            doubt = Doubt(message, Role.METRIC, is_unnamed=True)
            measured = replace(measured, metric=MetricRecord(UNNAMED_METRIC), doubts=(*measured.doubts, doubt))
        remarked = take_settings(value.remark)[1] if value.remark else ()
        clean = self._name_of(score)
        marks = dict.fromkeys(filter(None, [value.number.mark, *cell.marks, clean.mark, *row.marks, *column.marks]))
        notes = [note for mark in marks if (note := self._around.footnotes.note(mark))]
        plain_marks = frozenset(mark.replace("∗", "*") for mark in marks)
        by_mark = self._runners.of_marks(plain_marks) or next(filter(None, map(said_of_a_mark, notes)), None)
        run_by = self._run_by(score, clean, by_mark, plain_marks, measured.benchmark.name)
        is_quoted = run_by is RunBy.QUOTED
        # A mark is no part of a name, unless only it tells two rows apart or the name is like "A*".
        is_in_name = not by_mark and (self._spellings[clean.name] > 1 or len(clean.name) < _SHORTEST_MARKED)
        settings = nearest_wins(measured.settings, clean.settings, (*column.settings, *row.settings), remarked)
        if clean.mark and not (by_mark or is_in_name or (notes and not self._document.is_paper)):
            settings += (("details", f"marked {clean.mark}"),)
        metric = with_unit(measured.metric, value.number.unit or row.unit)
        owner = column if column.name and not row.name else row
        written = (*row.written_name, *column.written_name)
        stderr, sd = self._stderr_and_sd(score)
        return ResultRecord(
            method=self._method(clean, owner, is_in_name),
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
            quoted_in=ReportRecord(self._locator, self._document.paper) if is_quoted else None,
            run_by=run_by,
            stderr=stderr,
            sd=sd,
            runs=self._runs(score, settings, run_by, (stderr, sd) != (None, None)),
            date=row.date,
            mark="".join(marks) or None,
            note="; ".join([*notes, *filter(None, [_remark(score)])]) or None,
            is_bold=cell.is_bold,
            table=self._locator,
            doubts=(*self._doubts, *measured.doubts, *clean.doubts, *[_MAY_BE_NO_SCORES] * (score.sureness < SURE)),
        )

    def _method(self, clean: CleanName, owner: Facets, has_mark: bool) -> MethodRecord:
        mark = clean.mark if clean.mark and has_mark else ""
        tail = clean.tail if clean.tail and self._tails[replace(clean, tail="")] > 1 else ""
        origin = (
            (self._document.paper if clean.is_new else None)
            or owner.origin
            or (None if self._is_collection else owner.paper)
        )
        return MethodRecord(clean.name + tail + mark, owner.group, origin=origin, code_urls=owner.code_urls)

    def _report(
        self, in_column: PaperRecord | None, in_name: PaperRecord | None, is_quoted: bool
    ) -> ReportRecord | None:
        if is_quoted:
            return None
        if self._is_collection or in_name:
            paper = in_column or in_name
            return ReportRecord(paper=paper, from_collection=True) if paper else None
        return ReportRecord(self._locator, self._document.paper)


def _remark(score: Score) -> str | None:
    """What the cell says beside its number, if that is no setting."""
    remark = score.value.remark
    return remark if remark and not take_settings(remark)[1] and any(map(str.isalpha, remark)) else None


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
