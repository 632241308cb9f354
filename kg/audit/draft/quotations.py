"""`value_mismatch`: a baseline's number is none of those that its sources give."""

from collections.abc import Iterator

from kg.ask.results import Result
from kg.audit.draft.evidence import Evidence
from kg.audit.draft.reading import DraftTable
from kg.audit.flags import Flag, cited, flag, measure, place, some
from kg.audit.numbers import agree, factors, on_scale_of, printed
from kg.audit.settings import are_other_models, part_of

_SOURCES_NAMED = 3


def _under_its_settings(cell: Result, evidence: Evidence) -> list[Result]:
    return [each for each in evidence.of_method(cell) if factors(each, cell) and not evidence.incomparable(cell, each)]


def sources_of(cell: Result, evidence: Evidence) -> list[Result]:
    """The stored results that the cell may quote."""
    found = _under_its_settings(cell, evidence)
    if not evidence.of_method(cell):
        # No verdict joins two metrics, so one without a name counts only under the very same conditions.
        unnamed = evidence.by_unnamed_metric(cell)
        if len({each.metric_id for each in unnamed}) == 1:
            found = [each for each in unnamed if (each.split, each.protocol) == (cell.split, cell.protocol)]
    return [each for each in found if part_of(each) == part_of(cell) and not are_other_models(each, cell)]


def _told(source: Result, cell: Result) -> str:
    unit = f" as {source.unit}" if source.unit and cell.unit and source.unit != cell.unit else ""
    settings = some((f"{key}={value}" for key, value in source.protocol.items() if len(value) < 30), most=3)
    return f"{cited(source)}{unit}{f' with {settings}' * bool(settings)}"


def value_mismatches(table: DraftTable, evidence: Evidence) -> Iterator[Flag]:
    for cell in filter(table.is_quoted, table.results):
        sources = sources_of(cell, evidence)
        possible = (*_under_its_settings(cell, evidence), *evidence.by_unnamed_metric(cell))
        if sources and not any(agree(cell, each) for each in possible):
            nearest = sorted(sources, key=lambda each: abs((on_scale_of(each, cell) or 0) - cell.value))
            message = (
                f"{cell.method} has {printed(cell)} for {measure(cell)} ({place(cell)}), but the store has "
                f"{some((_told(each, cell) for each in nearest), '; ', _SOURCES_NAMED)}."
            )
            yield flag("value_mismatch", message, [cell, *nearest[:_SOURCES_NAMED]])
