"""Resolve all results of one document together, since a unit or a direction may stand in another row.

An effect that is inferred from two results takes its numbers and its verdict from them.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.names import Setting, setting, unit_named
from kg.records import (
    Basis,
    BenchmarkRecord,
    Direction,
    Extraction,
    FindingRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
)
from kg.resolve.directions import Declaration, declare, direction_of, verdict_on
from kg.resolve.naming import Naming
from kg.resolve.papers import paper_key
from kg.resolve.scales import UNKNOWN, Scale, UnscaledValue, infer_scales
from kg.resolve.settings import resolve_settings, take_split, unknown_unit_setting

# A benchmark's key, a metric's key, and the party that speaks of them: "" for the document itself.
_Subject = tuple[str, str, str]


@dataclass(frozen=True, slots=True)
class ResolvedResult:
    record: ResultRecord
    split: str | None
    settings: tuple[Setting, ...]
    scale: Scale
    direction: Direction | None
    direction_basis: Basis | None
    declaration: Declaration | None


@dataclass(frozen=True, slots=True)
class Resolution:
    results: list[ResolvedResult]
    declarations: list[Declaration]
    """Those that the document makes outright, which hold without any result."""
    notices: list[Notice]


def _party(report: ReportRecord | None) -> str:
    """Each paper in a file of several speaks for itself. A collection speaks for all its rows."""
    return paper_key(report.paper) if report and report.paper and not report.from_collection else ""


def _subject(naming: Naming, benchmark: BenchmarkRecord, metric: MetricRecord, party: str = "") -> _Subject:
    return naming.benchmark(benchmark.name).name.key, naming.metric(metric.name).name.key, party


def _declarations(extraction: Extraction, subjects: Sequence[_Subject], naming: Naming) -> dict[_Subject, Declaration]:
    stated: dict[_Subject, dict[MetricRecord, None]] = defaultdict(dict)
    benchmarks: dict[_Subject, BenchmarkRecord] = {}
    outright = [
        (_subject(naming, each.benchmark, each.metric), each.benchmark, each.metric) for each in extraction.declarations
    ]
    in_rows = (
        (subject, each.benchmark, each.metric) for subject, each in zip(subjects, extraction.results, strict=True)
    )
    for subject, benchmark, metric in (*outright, *in_rows):
        stated[subject][metric] = None
        benchmarks.setdefault(subject, benchmark)
    return {
        subject: declare(benchmarks[subject], list(records), subject[2], naming) for subject, records in stated.items()
    }


def _unknown_unit(metric: MetricRecord) -> str | None:
    """The unit that the source states, if the ontology lacks it."""
    if metric.unit and not unit_named(metric.unit) and setting("unit", metric.unit):
        return " ".join(metric.unit.split())
    return None


def _given_scale(metric: MetricRecord, naming: Naming) -> Scale | None:
    """The unit that the source or the registry gives; None leaves it to the column."""
    name = naming.metric(metric.name)
    if metric.unit and (unit := unit_named(metric.unit)):
        return Scale(unit.name, Basis.STATED)
    if _unknown_unit(metric):
        return UNKNOWN
    if name.stated_unit:
        return Scale(name.stated_unit, Basis.STATED)
    return Scale(name.facts.unit, Basis.REGISTRY) if name.facts and name.facts.unit else None


def _scales(
    records: Sequence[ResultRecord],
    subjects: Sequence[_Subject],
    declarations: dict[_Subject, Declaration],
    naming: Naming,
) -> list[Scale]:
    given = {metric: _given_scale(metric, naming) for metric in {record.metric for record in records}}
    scales = [given[record.metric] or UNKNOWN for record in records]
    tables: dict[str, dict[int, UnscaledValue]] = defaultdict(dict)
    for index, (record, subject) in enumerate(zip(records, subjects, strict=True)):
        if record.value is not None and given[record.metric] is None:
            facts = (declarations[subject].measured_as or naming.metric(record.metric.name)).facts
            row = subject[0], record.method.name
            tables[record.table][index] = UnscaledValue(record.value, facts, subject[:2], row, record.report)
    for cells in tables.values():
        for index, scale in zip(cells, infer_scales(list(cells.values())), strict=True):
            scales[index] = scale
    return scales


def _notices(results: Sequence[ResolvedResult]) -> list[Notice]:
    """One for each mixed column and each unknown unit, at its first place."""
    first_place: dict[str, str] = {}
    for result in results:
        record = result.record
        if result.scale.mixed:
            column = f"{record.metric.name} on {record.benchmark.name}"
            message = f"{column} seems to mix fractions and percentages (mixed scales): kept as written, not ranked"
            first_place.setdefault(message, record.locator)
        if unit := _unknown_unit(record.metric):
            first_place.setdefault(f"the unit '{unit}' is not known: kept as written, never converted", record.locator)
    return [Notice(message, locator) for message, locator in first_place.items()]


def resolve(extraction: Extraction, naming: Naming) -> Resolution:
    subjects = [
        _subject(naming, record.benchmark, record.metric, _party(record.report)) for record in extraction.results
    ]
    declarations = _declarations(extraction, subjects, naming)
    scales = _scales(extraction.results, subjects, declarations, naming)
    results = []
    for record, subject, scale in zip(extraction.results, subjects, scales, strict=True):
        declaration = declarations[subject]
        split, settings = take_split(
            resolve_settings(record.settings), naming.benchmark(record.benchmark.name).split, record.split
        )
        if unit := _unknown_unit(record.metric):
            settings = (*settings, unknown_unit_setting(unit))
        direction, basis = direction_of(record, declaration, naming)
        if scale.unit and "unit" in record.set_by_user:
            scale = Scale(scale.unit, Basis.USER)
        own = declaration if declaration.says_anything else None
        results.append(ResolvedResult(record, split, settings, scale, direction, basis, own))
    outright = dict.fromkeys(
        declarations[_subject(naming, each.benchmark, each.metric)] for each in extraction.declarations
    )
    return Resolution(results, list(outright), _notices(results))


def _verdict(before: ResolvedResult, after: ResolvedResult) -> str | None:
    old, new = before.record, after.record
    is_one_scale = before.scale.unit == after.scale.unit and not (before.scale.mixed or after.scale.mixed)
    if old.value is None or new.value is None or not is_one_scale:
        return None
    direction = after.direction if before.direction == after.direction else None
    return verdict_on(new.value - old.value, [each.sd or each.stderr for each in (old, new)], direction)


def measured_effect(
    effect: FindingRecord, before: ResolvedResult | None, after: ResolvedResult | None
) -> FindingRecord:
    """It follows a corrected value and a declared direction. A verdict of `unclear` stays."""
    if before is None or after is None:
        return replace(effect, text=f"{effect.text}: a result was withdrawn", verdict=None)
    old, new, verdict = before.record.value, after.record.value, _verdict(before, after)
    text = f"{effect.text}: {old} → {new}"
    return replace(effect, text=text, before=old, after=new, verdict=verdict and (effect.verdict or verdict))
