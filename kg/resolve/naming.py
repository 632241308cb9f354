"""What names mean in one store: the general rules, and over them the user's merges and declarations."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal

from kg.names import (
    BenchmarkName,
    MethodName,
    MetricFacts,
    MetricName,
    Name,
    benchmark_name,
    method_name,
    metric_name,
    unit_named,
)
from kg.records import Direction
from kg.resolve.corrections import Decision, Merge, MetricDeclaration, Separation

KINDS = ("method", "benchmark", "metric")
_RULES: dict[str, Callable[[str], MethodName | BenchmarkName | MetricName]] = {
    "method": method_name,
    "benchmark": benchmark_name,
    "metric": metric_name,
}


def scope_key(text: str) -> str:
    """The end of a key that ties a name to one paper, source or spelling."""
    return "~" + hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


class Naming:
    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        """Decisions count in their order: a later one overrules an earlier."""
        self._apart: set[tuple[str, str]] = set()
        self._into: dict[tuple[str, str], str] = {}
        self._declared: dict[str, list[MetricDeclaration]] = {}
        self._separations: list[Separation] = []
        decisions = list(decisions)
        for decision in decisions:
            if isinstance(decision, Merge) and not decision.is_limited:
                self._merge(decision)
            elif isinstance(decision, Separation):
                self._separate(decision)
        for decision in decisions:
            if isinstance(decision, MetricDeclaration) and not decision.source:
                self._declared.setdefault(self.key("metric", decision.metric), []).insert(0, decision)

    @property
    def renames(self) -> bool:
        """Whether the user has merged or separated anything."""
        return bool(self._apart or self._into)

    def _own_key(self, kind: str, text: str, scope: str = "") -> str:
        name = _RULES[kind](text).name
        return name.key + (scope_key(name.spelling) if (kind, name.spelling) in self._apart else "") + scope

    def _chain(self, kind: str, text: str, scope: str = "") -> dict[str, str]:
        """The name's own key, and those that it was merged into, each with its spelling."""
        chain = {self._own_key(kind, text, scope): text}
        while (target := self._into.get((kind, next(reversed(chain))))) and self._own_key(kind, target) not in chain:
            chain[self._own_key(kind, target)] = target
        return chain

    def key(self, kind: str, text: str, scope: str = "") -> str:
        return next(reversed(self._chain(kind, text, scope)))

    def leads_through(self, kind: str, spelling: str, name: str, scope: str = "") -> bool:
        """Whether the spelling is the name, or was merged into it."""
        return self._own_key(kind, name, scope) in self._chain(kind, spelling, scope)

    def _merge(self, merge: Merge) -> None:
        key = self.key(merge.kind, merge.name, merge.scope)
        if key != self.key(merge.kind, merge.into):
            self._into[merge.kind, key] = merge.into

    def _separate(self, separation: Separation) -> None:
        kind = separation.kind
        self._separations.append(separation)
        own, other = (list(self._chain(kind, text)) for text in (separation.name, separation.other))
        if own[0] == other[0]:
            self._apart.add((kind, _RULES[kind](separation.name).name.spelling))
        elif own[-1] == other[-1]:
            self._into.pop((kind, other[0] if own[0] in other else own[0]))

    def are_separated(self, kind: str, a: str, b: str) -> bool:
        """Whether the user has said that these are two things."""
        pair = {self.key(kind, a), self.key(kind, b)}
        return any(
            each.kind == kind and {self.key(kind, each.name), self.key(kind, each.other)} == pair
            for each in self._separations
        )

    def _meaning(self, kind: str, text: str, scope: str = "") -> tuple[str, Name] | None:
        """The text that stands for the name, and the name. None where the user has said nothing of it."""
        if not (self._apart or self._into or scope):
            return None
        own = _RULES[kind](text).name
        key, target = self._chain(kind, text, scope).popitem()
        if key == own.key:
            return None
        chosen = _RULES[kind](target).name
        preferred = (
            None if target == text else chosen.preferred if key == chosen.key and chosen.preferred else chosen.spelling
        )
        return target, Name(key, own.spelling, preferred)

    def is_set_by_user(self, kind: str, text: str, scope: str = "") -> bool:
        scope = scope_key(scope) if kind == "method" and method_name(text).is_local else ""
        return self.key(kind, text, scope) != _RULES[kind](text).name.key + scope

    def method(self, text: str, scope: str = "") -> MethodName:
        """`scope` is the paper, or else the source, to which a name such as "Ours" belongs."""
        own = method_name(text)
        meaning = self._meaning("method", text, scope_key(scope) if own.is_local else "")
        if meaning is None:
            return own
        meant = method_name(meaning[0])
        return replace(meant, name=meaning[1], family=None if meant.is_local else meant.family)

    def benchmark(self, text: str) -> BenchmarkName:
        own, meaning = benchmark_name(text), self._meaning("benchmark", text)
        if meaning is None:
            return own
        meant = benchmark_name(meaning[0])
        return replace(meant, name=meaning[1], split=own.split or meant.split)

    def metric(self, text: str) -> MetricName:
        metric = metric_name(text)
        if meaning := self._meaning("metric", text):
            meant = metric_name(meaning[0])
            metric = replace(metric, name=meaning[1], facts=meant.facts, likely_direction=meant.likely_direction)
        for declaration in reversed(self._declared.get(metric.name.key, ())):
            if declaration.benchmark is None:
                metric = replace(metric, facts=_with_declared(metric.facts, declaration))
        return metric

    def _declarations(self, metric: str, benchmark: str) -> list[MetricDeclaration]:
        """Those that hold on the benchmark: its own first, and the newest first."""
        if not self._declared:
            return []
        board = self.benchmark(benchmark)
        keys = {board.name.key, board.version_of.key if board.version_of else None}
        said = self._declared.get(self.key("metric", metric), ())
        own = [each for each in said if each.benchmark and self.key("benchmark", each.benchmark) in keys]
        return own + [each for each in said if each.benchmark is None]

    def declared_direction(self, metric: str, benchmark: str) -> Direction | None:
        return next(
            (Direction(each.direction) for each in self._declarations(metric, benchmark) if each.direction), None
        )

    def declared_unit(self, metric: str, benchmark: str) -> str | None:
        return next((each.unit for each in self._declarations(metric, benchmark) if each.unit), None)


def _with_declared(facts: MetricFacts | None, declaration: MetricDeclaration) -> MetricFacts | None:
    """The registry's facts, less those that the user overrules."""
    if facts and declaration.direction and facts.direction != declaration.direction:
        facts = replace(facts, direction=None)
    unit = unit_named(declaration.unit) if declaration.unit else None
    if unit and facts and facts.dimension not in (None, unit.dimension):
        facts = MetricFacts(facts.direction)
    if unit and (declaration.minimum or declaration.maximum):
        low, high = (
            Decimal(bound) * unit.factor if bound else None for bound in (declaration.minimum, declaration.maximum)
        )
        facts = replace(facts or MetricFacts(), dimension=unit.dimension, minimum=low, maximum=high)
    return facts
