"""One number as a result: its method, its settings, its notes and its report."""

from dataclasses import dataclass, field, replace

from kg.extract.tables.conditions import Settings, take_settings
from kg.extract.tables.facets import Facets
from kg.extract.tables.footnotes import Footnotes, is_ornament, says_quoted
from kg.extract.tables.methods import CleanName, clean_name, is_distinctive
from kg.extract.tables.subjects import Subject, with_unit
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.values import Value
from kg.extract.tables.words import is_a
from kg.names import setting_key
from kg.read.table import Cell, Reading
from kg.records import Hints, MethodRecord, Notice, PaperRecord, ReportRecord, ResultRecord, RunBy, Written

_UNNAMED_METHOD = "This work"


@dataclass(slots=True)
class TableContext:
    """All that is known of a table besides its cells, and what has been read from it so far."""

    locator: str
    reading: Reading
    hints: Hints
    around: Surroundings
    footnotes: Footnotes
    is_collection: bool
    results: list[ResultRecord] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    subjects: dict[Subject, None] = field(default_factory=dict)
    explanation: list[str] = field(default_factory=list)


def result_of(
    context: TableContext, cell: Cell, value: Value, owner: Facets, other: Facets, subject: Subject
) -> ResultRecord:
    """`owner` is the row or the column that names the method, and `other` the one that crosses it."""
    name = " ".join(owner.name)
    if not name or name.startswith("+"):
        name = f"{context.around.method.name if context.around.method else _UNNAMED_METHOD} {name}".strip()
    clean = clean_name(name)
    marks = dict.fromkeys(filter(None, [value.number.mark, *cell.marks, clean.mark, *owner.marks, *other.marks]))
    notes = [note for mark in marks if (note := context.footnotes.note(mark))]
    is_quoted = any(map(says_quoted, notes))
    remarked = take_settings(value.remark)[1] if value.remark else ()
    if value.remark and not remarked and any(map(str.isalpha, value.remark)):
        notes.append(value.remark)
    metric = with_unit(subject.metric, value.number.unit)
    direction = owner.direction or other.direction
    settings = _nearest_wins(subject.settings, clean.settings, (*other.settings, *owner.settings), remarked)
    if clean.mark and is_ornament(clean.mark) and not is_quoted:
        settings += (("details", f"marked {clean.mark}"),)
    return ResultRecord(
        method=_method(context, clean, owner, is_quoted),
        benchmark=subject.benchmark,
        metric=replace(metric, direction=direction) if direction else metric,
        value=value.number.value,
        written=Written(
            " ".join(owner.written_name) or name, subject.written_benchmark, subject.written_metric, value.text
        ),
        locator=cell.locator,
        split=subject.split,
        settings=tuple(map(_claiming_no_more, settings)),
        report=_report(context, owner.paper or other.paper, clean.paper, is_quoted),
        run_by=RunBy.QUOTED if is_quoted else None,
        stderr=value.number.spread,
        date=owner.date or other.date,
        mark="".join(marks) or None,
        note="; ".join(notes) or None,
        is_bold=cell.is_bold,
        table=context.locator,
    )


def _method(context: TableContext, clean: CleanName, owner: Facets, is_quoted: bool) -> MethodRecord:
    # A mark that says where the number comes from is no part of the name, nor is an ornament.
    # Any other may mark a variant.
    mark = clean.mark if clean.mark and not is_quoted and not is_ornament(clean.mark) else ""
    is_new = clean.is_own and is_distinctive(clean.name)
    name = clean.name + mark + (" (ours)" if clean.is_own and not is_new else "")
    origin = (
        (context.reading.paper if is_new else None) or owner.origin or (None if context.is_collection else owner.paper)
    )
    return MethodRecord(name, owner.group, origin=origin, code_urls=owner.code_urls)


def _claiming_no_more(setting: tuple[str, str]) -> tuple[str, str]:
    """A label that is not understood keeps results apart, but two tables that share it share no protocol."""
    heading, text = setting
    key = setting_key(heading)
    if key and not is_a("vague setting", key):
        return setting
    return "table_label", text if heading == "setting" else f"{heading}: {text}"


def _nearest_wins(*layers: Settings) -> Settings:
    """A later layer's value replaces an earlier one's. Within one layer, two values of a key both stay."""
    settings: Settings = ()
    for layer in filter(None, layers):
        keys = {key for key, _ in layer}
        settings = (*(pair for pair in settings if pair[0] not in keys), *layer)
    return settings


def _report(
    context: TableContext, in_column: PaperRecord | None, in_name: PaperRecord | None, is_quoted: bool
) -> ReportRecord | None:
    if is_quoted:
        return None
    if context.is_collection or in_name:
        paper = in_column or in_name
        return ReportRecord(paper=paper, from_collection=True) if paper else None
    return ReportRecord(context.locator, context.reading.paper)
