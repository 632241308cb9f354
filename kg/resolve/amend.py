"""Lay the user's word over what a document says: ingest hints, declarations, limited merges, single results."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from kg.names import metric_name, setting, unit_named
from kg.names import unit as unit_for
from kg.records import Extraction, Hints, MethodRecord, MetricRecord, Notice, ResultRecord
from kg.resolve.anchors import Finder
from kg.resolve.corrections import (
    Amendment,
    Annotation,
    Decision,
    Merge,
    MetricDeclaration,
    Outcome,
    ResultDecision,
    moved,
)
from kg.resolve.naming import KINDS, Naming
from kg.resolve.papers import scope_of

# One power of ten is a slipped decimal point, not another unit.
_POWERS_BETWEEN_UNITS = 2


def _by_user(record: ResultRecord, *fields: str) -> tuple[str, ...]:
    return tuple(sorted({*record.set_by_user, *fields}))


def _setting_name(key: str) -> str:
    known = setting(key, "1")
    return known.key if known else key


def _with_metric(record: ResultRecord, metric: MetricRecord, field: str) -> ResultRecord:
    return replace(record, metric=metric, set_by_user=_by_user(record, field))


def _own_unit(record: ResultRecord) -> str | None:
    """A harness's `unitless` only says that the scale is its own, and gives way to what the user knows."""
    is_default = "harness" in dict(record.settings) and "unit" not in record.set_by_user
    return None if record.metric.unit == "unitless" and is_default else record.metric.unit


def _unit_as(record: ResultRecord, metric: str) -> str | None:
    """Under another name, which may be that of a proportion."""
    facts = metric_name(metric).facts
    return _own_unit(record) if facts and facts.dimension else record.metric.unit


def _takes_unit(record: ResultRecord, unit: str, naming: Naming) -> bool:
    """A unit for a whole document is not meant for a column that has its own, or that cannot have this one."""
    metric, given = naming.metric(record.metric.name), unit_named(unit)
    if _own_unit(record) or metric.stated_unit:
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


def _spread_after(spread: Decimal | None, record: ResultRecord, new: Mapping[str, str]) -> Decimal | None:
    """A value that is restated in another unit, as 0.61 in percent, takes its error or deviation along."""
    if spread is None or not record.value or not {"value", "unit"} <= new.keys():
        return spread
    with suppress(ArithmeticError):
        powers = round((Decimal(new["value"]) / record.value).log10())
        if abs(powers) >= _POWERS_BETWEEN_UNITS:
            return spread.scaleb(powers)
    return spread


def _amended(record: ResultRecord, amendment: Amendment) -> ResultRecord:
    new = amendment.fields
    changed = {_setting_name(key) for key in amendment.settings}
    kept = [pair for pair in record.settings if _setting_name(pair[0]) not in changed]
    metric = MetricRecord(new["metric"], unit=_unit_as(record, new["metric"])) if "metric" in new else record.metric
    benchmark = replace(record.benchmark, name=new.get("benchmark", record.benchmark.name))
    return replace(
        record,
        method=MethodRecord(new["method"]) if "method" in new else record.method,
        benchmark=benchmark,
        metric=replace(metric, unit=new.get("unit", metric.unit)),
        value=Decimal(new["value"]) if "value" in new else record.value,
        stderr=_spread_after(record.stderr, record, new),
        sd=_spread_after(record.sd, record, new),
        split=new.get("split", record.split),
        settings=(*kept, *amendment.settings.items()),
        set_by_user=_by_user(record, *new, *changed),
    )


def _renamed(record: ResultRecord, merge: Merge, naming: Naming) -> ResultRecord | None:
    """None for a result that a limited merge does not reach. What the old name says besides, such as a unit, stays."""
    if naming.key(merge.kind, getattr(record, merge.kind).name) != naming.key(merge.kind, merge.name):
        return None
    board, metric = naming.benchmark(record.benchmark.name), naming.metric(record.metric.name)
    if merge.only_on and naming.key("benchmark", merge.only_on) not in (
        board.name.key,
        board.version_of and board.version_of.key,
    ):
        return None
    record = replace(record, set_by_user=_by_user(record, merge.kind))
    if merge.kind == "method":
        return replace(record, method=replace(record.method, name=merge.into))
    if merge.kind == "benchmark":
        return replace(record, benchmark=replace(record.benchmark, name=merge.into), split=record.split or board.split)
    unit = _unit_as(record, merge.into) or (metric.stated_unit and unit_for(metric.stated_unit).label)
    direction = record.metric.direction or metric.stated_direction
    return replace(record, metric=replace(record.metric, name=merge.into, unit=unit, direction=direction))


def _merge(decisions: Sequence[Decision], amended: list[ResultRecord | None], naming: Naming) -> Iterator[Outcome]:
    for merge in decisions:
        if isinstance(merge, Merge) and merge.is_limited:
            renamed = [record and _renamed(record, merge, naming) for record in amended]
            amended[:] = [new or old for new, old in zip(renamed, amended, strict=True)]
            if any(renamed) or merge.location:
                yield merge, None if any(renamed) else f"no result there has the {merge.kind} {merge.name}"


def _apply(finder: Finder, decisions: Sequence[Decision], amended: list[ResultRecord | None]) -> Iterator[Outcome]:
    for decision in (each for each in decisions if isinstance(each, ResultDecision)):
        found = finder.find(decision)
        yield decision, found if isinstance(found, str) else None
        if isinstance(found, int) and (current := amended[found]):
            if isinstance(decision, Amendment):
                amended[found] = _amended(current, decision)
            elif isinstance(decision, Annotation):
                amended[found] = replace(current, user_notes=(*current.user_notes, decision.text))
            else:
                amended[found] = None


def _settled(record: ResultRecord, naming: Naming, iri: str) -> ResultRecord:
    """Without the doubts on what the user has set. A merge for all sources gives a name, but confirms no guess."""
    if not ((record.doubts or record.named_by_model) and (record.set_by_user or naming.renames)):
        return record
    scope = scope_of(record, iri)
    merged = [kind for kind in KINDS if naming.is_set_by_user(kind, getattr(record, kind).name, scope)]
    return replace(
        record,
        doubts=tuple(
            each
            for each in record.doubts
            if each.part not in record.set_by_user and not (each.is_unnamed and each.part in merged)
        ),
        named_by_model=tuple(part for part in record.named_by_model if part not in record.set_by_user),
    )


def _unused_hints(hints: Hints, records: Sequence[ResultRecord | None]) -> Iterator[Notice]:
    used = {field for record in records if record for field in record.set_by_user}
    given = [field for field in ("benchmark", "metric", "split", "unit", "direction") if getattr(hints, field)]
    for field in (*given, *(_setting_name(key) for key, _ in hints.settings)):
        if records and field not in used:
            yield Notice(f"the {field} that you gave was not used: every result has its own")


def amend(
    extraction: Extraction, hints: Hints, naming: Naming, decisions: Sequence[Decision], source: str, iri: str
) -> tuple[Extraction, list[Outcome]]:
    """`decisions` are those that may hold in the source with that id and IRI."""
    records = extraction.results
    hinted = records if hints == Hints() else (_hinted(each, hints, naming) for each in records)
    amended: list[ResultRecord | None] = list(hinted)
    notices = list(_unused_hints(hints, amended))
    outcomes = [*_apply(Finder(records, source), decisions, amended), *_merge(decisions, amended, naming)]
    if any(isinstance(each, MetricDeclaration) and each.source for each in decisions):
        naming = Naming(moved(each, source="") for each in decisions)
    amended = [_settled(_declared(record, naming), naming, iri) if record else None for record in amended]
    now: dict[ResultRecord | None, ResultRecord | None] = (
        dict(zip(records, amended, strict=True)) if extraction.findings else {}
    )
    findings = (
        replace(each, before_result=now.get(each.before_result), after_result=now.get(each.after_result))
        for each in extraction.findings
    )
    results = tuple(record for record in amended if record)
    notices = [*extraction.notices, *notices]
    return replace(extraction, results=results, findings=tuple(findings), notices=tuple(notices)), outcomes
