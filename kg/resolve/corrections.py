"""The user's last word. A store keeps these as JSON, so their fields are part of its format."""

import json
from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, ClassVar, get_args

# Format 1 lacks these. They are left out where empty, so that its corrections keep their text and their ids.
_SINCE_FORMAT_2 = ("location", "source", "only_on")


@dataclass(frozen=True, kw_only=True)
class _Limited:
    """It may hold in one document only, which it follows by both its path and its source's id."""

    location: str = ""
    source: str = ""

    @property
    def _within(self) -> str:
        return f" in {self.location.rpartition('/')[2]}" if self.location else ""


@dataclass(frozen=True)
class Merge(_Limited):
    action: ClassVar[str] = "merge"
    kind: str
    name: str
    into: str
    scope: str = ""
    """For a name such as "Ours", the part of its key that tells its paper."""
    only_on: str = ""
    """A benchmark."""

    @property
    def is_limited(self) -> bool:
        """It renames some results, and leaves the meaning of the name as it is."""
        return bool(self.location or self.only_on)

    def __str__(self) -> str:
        return f"the {self.kind} {self.name} is {self.into}{self.only_on and f' on {self.only_on}'}{self._within}"


@dataclass(frozen=True)
class Separation:
    action: ClassVar[str] = "separate"
    kind: str
    name: str
    other: str

    def __str__(self) -> str:
        return f"the {self.kind} {self.name} is not {self.other}"


@dataclass(frozen=True)
class MetricDeclaration(_Limited):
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
        return f"{self.metric}{where}{self._within}: {', '.join(filter(None, said))}"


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
    place: str = ""
    alike: int = 0
    """How many results at that place print that value. Format 1 has neither, and an id depends on neither."""
    namesakes: str = ""
    """The values of other results that an edit could pass off as this one, joined by "|". No id depends on them."""


def _changes(fields: dict[str, str], settings: dict[str, str]) -> list[str]:
    return [
        f"{name} is {value or 'not recorded'}" for name, value in (*sorted(fields.items()), *sorted(settings.items()))
    ]


@dataclass(frozen=True)
class Amendment:
    action: ClassVar[str] = "correct"
    anchor: Anchor
    fields: dict[str, str] = field(default_factory=dict)
    """New values for `value`, `unit`, `method`, `benchmark`, `metric` and `split`."""
    settings: dict[str, str] = field(default_factory=dict)
    """An empty value takes the setting away."""

    def __str__(self) -> str:
        return f"{self.anchor.summary}: {', '.join(_changes(self.fields, self.settings))}"


@dataclass(frozen=True)
class TableCorrection(_Limited):
    action: ClassVar[str] = "correct"
    table: str
    """As `--preview` numbers it."""
    row: int | None = None
    column: int | None = None
    role: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    found_by: dict[str, str] = field(default_factory=dict)
    """Its caption, and the words of its header, row and column, which find them again when their numbers change."""

    def __str__(self) -> str:
        line = ", ".join(f"{name} {at}" for name, at in (("row", self.row), ("column", self.column)) if at)
        held = [f"{line} holds {'remark' if self.role == 'nothing' else self.role}s"] if self.role else []
        said = ", ".join([*held, *_changes(self.fields, self.settings)])
        return f"table {self.table}{self._within}{f', {line}' if line and not held else ''}: {said}"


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
Decision = Merge | Separation | MetricDeclaration | LineageDeclaration | TableCorrection | ResultDecision
Outcome = tuple[Decision, str | None]
"""A decision in one source, with why it does not apply there if it does not."""

_BY_ACTION: dict[str, type[Decision]] = {kind.action: kind for kind in get_args(Decision)}


def document_of(decision: Decision) -> Anchor | _Limited | None:
    """Whatever holds the `location` and `source` of a decision that is about one document."""
    if isinstance(decision, ResultDecision):
        return decision.anchor
    return decision if isinstance(decision, _Limited) and decision.source else None


def names_in(decision: Decision) -> list[tuple[str, str, str]]:
    """The kind, text and scope of each name that the sources must have for it to bear on them."""
    match decision:
        case Merge(kind, name, _, scope):
            return [(kind, name, scope)]
        case Separation(kind, name, other):
            return [(kind, name, ""), (kind, other, "")]
        case MetricDeclaration(metric, benchmark):
            return [("metric", metric, ""), *([("benchmark", benchmark, "")] if benchmark else [])]
        case LineageDeclaration(method):
            return [("method", method, "")]
    return []


def held_in(decisions: Iterable[Decision], source: str, locations: Container[str]) -> list[Decision]:
    """Without those on other documents. They follow both content and path, and so outlast a move and an edit."""
    return [
        each
        for each in decisions
        if not (own := document_of(each)) or own.source == source or own.location in locations
    ]


def moved(decision: Decision, **where: Any) -> Decision:
    """With another `location` or `source`."""
    if isinstance(decision, ResultDecision):
        return replace(decision, anchor=replace(decision.anchor, **where))
    return replace(decision, **where) if document_of(decision) else decision


def format_of(decision: Decision) -> int:
    """The oldest format of the store that can hold it."""
    if isinstance(decision, ResultDecision):
        return 2 if decision.anchor.place or decision.anchor.namesakes else 1
    return 2 if any(map(vars(decision).get, _SINCE_FORMAT_2)) else 1


def to_json(decision: Decision) -> str:
    fields = {name: value for name, value in asdict(decision).items() if value or name not in _SINCE_FORMAT_2}
    if isinstance(decision, ResultDecision) and not decision.anchor.place:
        del fields["anchor"]["place"], fields["anchor"]["alike"]
    if isinstance(decision, ResultDecision) and not decision.anchor.namesakes:
        del fields["anchor"]["namesakes"]
    return json.dumps({"action": decision.action, **fields}, sort_keys=True)


def from_json(text: str) -> Decision:
    fields = json.loads(text)
    if "anchor" in fields:
        fields["anchor"] = Anchor(**fields["anchor"])
    action = fields.pop("action")
    return (TableCorrection if "table" in fields else _BY_ACTION[action])(**fields)
