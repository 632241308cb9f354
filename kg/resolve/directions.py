"""Which way is better: by the source's word, the registry, or a telling name, in that order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from kg.names import MetricName, metric_name
from kg.names.benchmarks import OWN_SCORE, implied_metric
from kg.records import Basis, BenchmarkRecord, Direction, MetricRecord, ResultRecord
from kg.resolve.naming import Naming


@dataclass(frozen=True, slots=True, eq=False)
class Declaration:
    """What one party says of one metric on one benchmark."""

    benchmark: BenchmarkRecord
    records: tuple[MetricRecord, ...]
    party: str
    directions: frozenset[Direction]
    """Two, where the source contradicts itself."""
    basis: Basis | None
    measured_as: MetricName | None

    @property
    def says_anything(self) -> bool:
        described = any(record.definition or record.group or record.maximum is not None for record in self.records)
        return bool(self.directions or self.measured_as or described)


def _stated(record: MetricRecord) -> Direction | None:
    return record.direction or metric_name(record.name).stated_direction


def _registered(metric: MetricName | None) -> Direction | None:
    return metric.facts.direction if metric and metric.facts else None


def _of_own_score(benchmark: BenchmarkRecord, records: Sequence[MetricRecord]) -> Direction | None:
    """A bare "score" has a direction only on a benchmark that the registry knows to be scored by points of its own."""
    names = {metric_name(name).name.key for each in records for name in (each.name, each.measured_as) if name}
    return Direction.HIGHER if OWN_SCORE in names and implied_metric(benchmark.name) == OWN_SCORE else None


def declare(benchmark: BenchmarkRecord, records: Sequence[MetricRecord], party: str, naming: Naming) -> Declaration:
    """Gather what the records of one metric say."""
    metric = naming.metric(records[0].name)
    hints = (naming.metric(record.measured_as) for record in records if record.measured_as)
    measured_as = None if metric.facts else next((hint for hint in hints if hint.facts), None)
    if settled := naming.declared_direction(records[0].name, benchmark.name):
        return Declaration(benchmark, tuple(records), party, frozenset([settled]), Basis.USER, measured_as)
    stated = {direction for record in records if (direction := _stated(record))}
    if registered := _registered(metric):
        # A row against the registry is quarantined for that; it must not take the right rows with it.
        stated &= {registered}
    is_doubted = any(record.is_against_usage for record in records)
    likely = _registered(measured_as) or metric.likely_direction or _of_own_score(benchmark, records)
    likely = None if registered or is_doubted else likely
    directions = frozenset(stated or ([likely] if likely else []))
    basis = Basis.STATED if stated else Basis.INFERRED if likely else None
    return Declaration(benchmark, tuple(records), party, directions, basis, measured_as)


def direction_of(
    result: ResultRecord, declaration: Declaration, naming: Naming
) -> tuple[Direction | None, Basis | None]:
    """A result's direction, and how it is known."""
    record = result.metric
    if stated := _stated(record):
        return stated, Basis.USER if "direction" in result.set_by_user else Basis.STATED
    if len(declaration.directions) == 1:
        return next(iter(declaration.directions)), declaration.basis
    registered = _registered(naming.metric(record.name))
    return registered, Basis.REGISTRY if registered else None


def verdict_on(change: Decimal, errors: Iterable[Decimal | None], direction: str | None) -> str | None:
    """`errors` are those that the two numbers are printed with. A change within them is none, in either direction."""
    if not change:
        return "no change"
    if change**2 <= sum((error or 0) ** 2 for error in errors):
        return "no clear effect"
    return direction and ("helped" if (change > 0) == (direction == Direction.HIGHER) else "hurt")
