"""What a name turns out to mean."""

from dataclasses import dataclass
from decimal import Decimal

from kg.records import Direction, SettingKind


@dataclass(frozen=True, slots=True)
class Name:
    """Two names mean the same thing exactly when their keys are equal."""

    key: str
    spelling: str
    """As written, less markup and whatever was moved to other fields."""
    preferred: str | None = None
    """The registry's own spelling. It depends on the key alone."""


@dataclass(frozen=True, slots=True)
class MethodName:
    name: Name
    family: Name | None = None
    """The name without its size, where it has one; the key is that of a method so named."""
    size: str | None = None
    """In one spelling, such as "7B" or "large". It depends on the key alone."""
    only_size: str | None = None
    """The registry's, for a model whose name needs none."""
    parameters: int | None = None
    is_reference: bool = False
    """Human and chance rows."""
    is_local: bool = False
    """Names such as "Ours" and "Baseline", which mean something only within their paper."""


@dataclass(frozen=True, slots=True)
class BenchmarkName:
    name: Name
    """With its version, and without its split."""
    version: str | None = None
    version_of: Name | None = None
    """The name without the version, where it has one. Both depend on the key alone."""
    split: str | None = None
    required_settings: tuple[str, ...] = ()
    """The keys of the settings that are known to move scores on it."""
    is_registered: bool = False

    @property
    def unversioned_key(self) -> str:
        """Equal for all versions of one benchmark."""
        return (self.version_of or self.name).key


@dataclass(frozen=True, slots=True)
class MetricFacts:
    """What the registry says of a metric. It depends on the metric's key alone."""

    direction: Direction | None = None
    """Only where no paper could mean the other."""
    dimension: str | None = None
    """The local name of a `kg:Dimension`."""
    minimum: Decimal | None = None
    maximum: Decimal | None = None
    """Both in the dimension's base unit: for a proportion, as a fraction."""
    unit: str | None = None
    """The local name of the only `kg:Unit` that it is ever given in."""


@dataclass(frozen=True, slots=True)
class MetricName:
    name: Name
    facts: MetricFacts | None = None
    stated_direction: Direction | None = None
    """From an arrow, or words such as "lower is better", in the name."""
    stated_unit: str | None = None
    """The local name of a `kg:Unit` that the name holds, as in "Latency (ms)"."""
    likely_direction: Direction | None = None
    """From a word such as "error". A source may overrule it."""


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    """Its local name in the ontology, such as "Percent"."""
    label: str
    dimension: str
    factor: Decimal
    """A value times this is in the dimension's base unit."""


@dataclass(frozen=True, slots=True)
class Setting:
    key: str
    """In snake case, and the registry's where it knows the name."""
    value: Name
    kind: SettingKind
    fixes_protocol: bool = True
    """False for a protocol setting that tells results apart, but whose equality alone shows no shared protocol."""
    is_baseline: bool = False
    """Values such as "none", "no", "0" and "base": the side from which a contrast is read."""
