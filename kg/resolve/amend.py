"""Lay the user's word over what a document says: ingest hints, declared metrics, and corrections of single results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from kg.names import setting, unit_named
from kg.records import Extraction, Hints, MethodRecord, MetricRecord, Notice, ResultRecord
from kg.resolve.corrections import Amendment, Anchor, Annotation, ResultDecision
from kg.resolve.naming import Naming

# One power of ten is a slipped decimal point, not another unit.
_POWERS_BETWEEN_UNITS = 2


def row_of(record: ResultRecord) -> str:
    """What a document calls a result, whatever its place, its value, and the marks or bold type on its method."""
    written = record.written
    method = re.sub(r"[*†‡§]", "", written.method)
    return "|".join((method, written.benchmark, written.metric, record.split or "", *map("=".join, record.settings)))


def summary_of(record: ResultRecord) -> str:
    return f"{record.method.name} on {record.benchmark.name}, {record.metric.name} '{record.written.value}'"


def anchor_of(records: Sequence[ResultRecord], index: int, location: str, source: str) -> Anchor:
    row, printed = row_of(records[index]), records[index].written.value
    twins = sum(each.written.value == printed and row_of(each) == row for each in records[:index])
    return Anchor(location, source, row, printed, twins, summary_of(records[index]))


def _by_user(record: ResultRecord, *fields: str) -> tuple[str, ...]:
    return tuple(sorted({*record.set_by_user, *fields}))


def _setting_name(key: str) -> str:
    known = setting(key, "1")
    return known.key if known else key


def _with_metric(record: ResultRecord, metric: MetricRecord, field: str) -> ResultRecord:
    return replace(record, metric=metric, set_by_user=_by_user(record, field))


def _takes_unit(record: ResultRecord, unit: str, naming: Naming) -> bool:
    """A unit for a whole document is not meant for a column that has its own, or that cannot have this one."""
    metric, given = naming.metric(record.metric.name), unit_named(unit)
    if record.metric.unit or metric.stated_unit:
        return False
    return not (metric.facts and given and metric.facts.dimension not in (None, given.dimension))


def _hinted(record: ResultRecord, hints: Hints, naming: Naming) -> ResultRecord:
    """Hints supply only what the document, and for a direction also the registry, leaves out."""
    metric = naming.metric(record.metric.name)
    used = [
        field
        for field, name in (("benchmark", record.benchmark.name), ("metric", record.metric.name))
        if name == getattr(hints, field)
    ]
    if hints.split and not (
        record.split or naming.benchmark(record.benchmark.name).split or "split" in dict(record.settings)
    ):
        record, used = replace(record, split=hints.split), [*used, "split"]
    if hints.unit and _takes_unit(record, hints.unit, naming):
        record = _with_metric(record, replace(record.metric, unit=hints.unit), "unit")
    if hints.direction and not (
        record.metric.direction or metric.stated_direction or (metric.facts and metric.facts.direction)
    ):
        record = _with_metric(record, replace(record.metric, direction=hints.direction), "direction")
    recorded = {known.key for pair in record.settings if (known := setting(*pair))}
    added = tuple(pair for pair in hints.settings if _setting_name(pair[0]) not in recorded)
    used += (_setting_name(key) for key, _ in added)
    return replace(record, settings=(*record.settings, *added), set_by_user=_by_user(record, *used))


def _declared(record: ResultRecord, naming: Naming) -> ResultRecord:
    """A declared direction settles any dispute. A declared unit is for values that state none."""
    names = record.metric.name, record.benchmark.name
    if direction := naming.declared_direction(*names):
        record = _with_metric(record, replace(record.metric, direction=direction), "direction")
    if (unit := naming.declared_unit(*names)) and _takes_unit(record, unit, naming):
        record = _with_metric(record, replace(record.metric, unit=unit), "unit")
    return record


def _stderr_after(record: ResultRecord, new: Mapping[str, str]) -> Decimal | None:
    """A value that is restated in another unit, as 0.61 in percent, takes its standard error along."""
    if record.stderr is None or not record.value or not {"value", "unit"} <= new.keys():
        return record.stderr
    with suppress(ArithmeticError):
        powers = round((Decimal(new["value"]) / record.value).log10())
        if abs(powers) >= _POWERS_BETWEEN_UNITS:
            return record.stderr.scaleb(powers)
    return record.stderr


def _amended(record: ResultRecord, amendment: Amendment) -> ResultRecord:
    new = amendment.fields
    changed = {_setting_name(key) for key in amendment.settings}
    kept = [pair for pair in record.settings if _setting_name(pair[0]) not in changed]
    metric = MetricRecord(new["metric"], unit=record.metric.unit) if "metric" in new else record.metric
    benchmark = replace(record.benchmark, name=new.get("benchmark", record.benchmark.name))
    return replace(
        record,
        method=MethodRecord(new["method"]) if "method" in new else record.method,
        benchmark=benchmark,
        metric=replace(metric, unit=new.get("unit", metric.unit)),
        value=Decimal(new["value"]) if "value" in new else record.value,
        stderr=_stderr_after(record, new),
        split=new.get("split", record.split),
        settings=(*kept, *amendment.settings.items()),
        set_by_user=_by_user(record, *new, *changed),
    )


def _locate(decision: ResultDecision, rows: dict[str, list[int]], records: Sequence[ResultRecord]) -> int | str:
    """The index of the result that the decision is about, or why there is none."""
    anchor = decision.anchor
    candidates = rows.get(anchor.row, [])
    same_value = [index for index in candidates if records[index].written.value == anchor.printed]
    if len(same_value) > anchor.occurrence:
        return same_value[anchor.occurrence]
    if len(candidates) != 1 or same_value:
        return "the document no longer has that result"
    if isinstance(decision, Amendment) and decision.fields.keys() & {"value", "unit"}:
        return f"the document now prints '{records[candidates[0]].written.value}'"
    return candidates[0]


def _apply(
    records: Sequence[ResultRecord], decisions: Sequence[ResultDecision], amended: list[ResultRecord | None]
) -> Iterator[Notice]:
    rows: dict[str, list[int]] = defaultdict(list)
    for index, record in enumerate(records if decisions else ()):
        rows[row_of(record)].append(index)
    for decision in decisions:
        found = _locate(decision, rows, records)
        if isinstance(found, str):
            yield Notice(f"your correction ({decision}) is kept, but not applied: {found}")
        elif current := amended[found]:
            if isinstance(decision, Amendment):
                amended[found] = _amended(current, decision)
            elif isinstance(decision, Annotation):
                amended[found] = replace(current, user_notes=(*current.user_notes, decision.text))
            else:
                amended[found] = None


def _unused_hints(hints: Hints, records: Sequence[ResultRecord | None]) -> Iterator[Notice]:
    used = {field for record in records if record for field in record.set_by_user}
    given = [field for field in ("benchmark", "metric", "split", "unit", "direction") if getattr(hints, field)]
    for field in (*given, *(_setting_name(key) for key, _ in hints.settings)):
        if records and field not in used:
            yield Notice(f"the {field} that you gave was not used: every result has its own")


def amend(extraction: Extraction, hints: Hints, naming: Naming, decisions: Sequence[ResultDecision]) -> Extraction:
    records = extraction.results
    hinted = records if hints == Hints() else (_hinted(each, hints, naming) for each in records)
    amended: list[ResultRecord | None] = list(hinted)
    notices = [*_unused_hints(hints, amended), *_apply(records, decisions, amended)]
    amended = [_declared(record, naming) if record else None for record in amended]
    now: dict[ResultRecord | None, ResultRecord | None] = (
        dict(zip(records, amended, strict=True)) if extraction.findings else {}
    )
    findings = (
        replace(each, before_result=now.get(each.before_result), after_result=now.get(each.after_result))
        for each in extraction.findings
    )
    results = tuple(record for record in amended if record)
    return replace(extraction, results=results, findings=tuple(findings), notices=(*extraction.notices, *notices))
