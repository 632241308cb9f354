"""The user's last word. A store keeps these as JSON, so their fields are part of its format."""

import json
from dataclasses import asdict, dataclass, field
from typing import ClassVar, get_args


@dataclass(frozen=True)
class Merge:
    action: ClassVar[str] = "merge"
    kind: str
    name: str
    into: str
    scope: str = ""
    """For a name such as "Ours", the part of its key that tells its paper."""

    def __str__(self) -> str:
        return f"the {self.kind} {self.name} is {self.into}"


@dataclass(frozen=True)
class Separation:
    action: ClassVar[str] = "separate"
    kind: str
    name: str
    other: str

    def __str__(self) -> str:
        return f"the {self.kind} {self.name} is not {self.other}"


@dataclass(frozen=True)
class MetricDeclaration:
    action: ClassVar[str] = "declare"
    metric: str
    benchmark: str | None = None
    direction: str | None = None
    unit: str | None = None
    minimum: str | None = None
    maximum: str | None = None

    def __str__(self) -> str:
        said = (
            self.direction and f"{self.direction} is better",
            self.unit and f"in {self.unit}",
            self.minimum and f"at least {self.minimum}",
            self.maximum and f"at most {self.maximum}",
        )
        where = f" on {self.benchmark}" if self.benchmark else ""
        return f"{self.metric}{where}: {', '.join(filter(None, said))}"


@dataclass(frozen=True)
class LineageDeclaration:
    action: ClassVar[str] = "derive"
    method: str
    base: str

    def __str__(self) -> str:
        return f"{self.method} derives from {self.base}"


@dataclass(frozen=True)
class Anchor:
    """Finds a result again, also after its document was edited and its id changed."""

    location: str
    source: str
    row: str
    """What the document calls the result, without its place and value."""
    printed: str
    occurrence: int
    summary: str


@dataclass(frozen=True)
class Amendment:
    action: ClassVar[str] = "correct"
    anchor: Anchor
    fields: dict[str, str] = field(default_factory=dict)
    """New values for `value`, `unit`, `method`, `benchmark`, `metric` and `split`."""
    settings: dict[str, str] = field(default_factory=dict)
    """An empty value takes the setting away."""

    def __str__(self) -> str:
        changes = ", ".join(
            f"{name} is {value or 'not recorded'}" for name, value in {**self.fields, **self.settings}.items()
        )
        return f"{self.anchor.summary}: {changes}"


@dataclass(frozen=True)
class Annotation:
    action: ClassVar[str] = "annotate"
    anchor: Anchor
    text: str

    def __str__(self) -> str:
        return f"{self.anchor.summary}: {self.text}"


@dataclass(frozen=True)
class Withdrawal:
    action: ClassVar[str] = "withdraw"
    anchor: Anchor
    reason: str | None = None

    def __str__(self) -> str:
        return f"{self.anchor.summary} is withdrawn" + (f": {self.reason}" if self.reason else "")


ResultDecision = Amendment | Annotation | Withdrawal
Decision = Merge | Separation | MetricDeclaration | LineageDeclaration | ResultDecision

_BY_ACTION: dict[str, type[Decision]] = {kind.action: kind for kind in get_args(Decision)}


def to_json(decision: Decision) -> str:
    return json.dumps({"action": decision.action, **asdict(decision)}, sort_keys=True)


def from_json(text: str) -> Decision:
    fields = json.loads(text)
    if "anchor" in fields:
        fields["anchor"] = Anchor(**fields["anchor"])
    return _BY_ACTION[fields.pop("action")](**fields)
