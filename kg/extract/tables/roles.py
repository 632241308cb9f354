"""The one choice for a whole grid: the reading of its levels under which everything fits best."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import combinations

from kg.extract.paper.cast import Cast
from kg.extract.tables.abbreviations import is_known_data
from kg.extract.tables.columns import text_of
from kg.extract.tables.cut_offs import holds_cut_offs
from kg.extract.tables.glued import bare_benchmark
from kg.extract.tables.grid import Grid, Level
from kg.extract.tables.label_evidence import LabelJudge, spelling_evidence
from kg.extract.tables.labels import GLUED_METRIC, LONGEST_LABEL, looks_like_method, read_label
from kg.extract.tables.level_evidence import (
    MOST_LEVELS,
    SHARED_FACTS,
    caption_evidence,
    known_shares,
    level_evidence,
    mean_chances,
)
from kg.extract.tables.pool import HEAD_WORD
from kg.extract.tables.repeats import numbered_by
from kg.extract.tables.telling import MODELS
from kg.extract.tables.values import is_amount
from kg.extract.tables.words import (
    BRACKETS,
    is_a,
    share,
    unbracketed,
)
from kg.extract.weights import Features, each_of, graded, log_odds
from kg.names import method_name, setting_key
from kg.names.metrics import is_metric
from kg.names.usage import known_role, usage_key
from kg.records import Role

_MOST_READINGS = 40
_LEAST_CHANCE = 0.01
_STRANGE_BESIDE_NAMED = 0.02
"""How much less likely unknown labels are to be benchmarks where the user has named the benchmark."""
_METHODS_WITH_AN_AVERAGE = 0.3
"""How much less likely labels are to be methods where the last is their average."""
_PLAIN_RIVALS = 0.2
_RIVAL = 0.4
_CLOSE = 0.05
_MOST_LABELS_WEIGHED = 200
_COUNT = re.compile("[0-9]{1,3}")
_VARIABLE = re.compile("[a-zα-ω]")
_COMPARED = re.compile(r"(?i)\b(?:classifier|regressor|algorithm|baseline)s\b")
_PRETRAINED = re.compile(r"(?i)\bpre-?train")

Reading = tuple[Role, ...]
"""A role for each level."""


def readings(chances: Sequence[Mapping[str, float]]) -> list[tuple[Reading, float]]:
    """The plausible ones, each with the logarithm of its chance if the levels were independent."""
    found: list[tuple[Reading, float]] = [((), 0.0)]
    for own in chances:
        options = [
            (Role(role), math.log(chance))
            for role, chance in own.items()
            if chance >= _LEAST_CHANCE * max(own.values())
        ]
        longer = [((*reading, role), total + odds) for reading, total in found for role, odds in options]
        found = sorted(longer, key=lambda each: -each[1])[: _MOST_READINGS if len(chances) <= MOST_LEVELS else 1]
    return found


def reading_evidence(grid: Grid, reading: Reading, odds: float, said: Features) -> Features:
    """How well the roles go together: each number wants one method, one benchmark and one metric."""
    counts = Counter(reading)
    placed = sorted({(role, level.axis) for role, level in zip(reading, grid.levels, strict=True)})
    found: Features = {"evidence of the levels": odds}
    for role, count in counts.items():
        found |= graded(f"{role} levels", count, 1, 2, 3)
    for (a, one), (b, other) in combinations(placed, 2):
        found[f"{a} {'beside' if one is other else 'across'} {b}"] = 1
    for role in (Role.METHOD, Role.BENCHMARK, Role.METRIC):
        found |= each_of(f"no {role} level, with", said) if role not in counts else {}
    found["no method and no variant"] = Role.METHOD not in counts and Role.VARIANT not in counts
    return found


def _as_headed(grid: Grid, chances: Sequence[dict[str, float]]) -> list[dict[str, float]]:
    """A heading such as "Dataset" says what its column holds. Only the corner's may speak of the header instead."""
    stated = {
        level: role
        for level in grid.levels
        for role in (Role.METHOD, Role.BENCHMARK, Role.METRIC, Role.SPLIT)
        if level.kind == "column"
        and is_a(f"{role} heading", level.heading)
        and not (role is Role.BENCHMARK and _are_counts(level))
    }
    is_plain = all(is_a("plain value", column.heading) for column in grid.columns[:10])
    parts = [level for level in grid.levels if level.kind == "column" and setting_key(level.heading) in MODELS]
    # Beside methods a column "Dataset" may be what they learnt on, but not under a header of methods.
    is_transposed = any(
        level.kind == "header" and own.get(Role.METHOD, 0) > 0.5
        for level, own in zip(grid.levels, chances, strict=True)
    )
    found = []
    for level, own in zip(grid.levels, chances, strict=True):
        # Beside a column "Backbone", the column "Method" has the methods.
        if (
            parts
            and Role.METHOD in stated.values()
            and len(own) > 1
            and (level in parts or stated.get(level) is Role.METHOD)
        ):
            winner, loser = (Role.VARIANT, Role.METHOD) if level in parts else (Role.METHOD, Role.VARIANT)
            own = own | {winner: own[winner] + own[loser], loser: 0.0}
        if (role := stated.get(level)) and len(own) > 1:
            rival = max((other.get(role, 0) for other in chances if other is not own), default=0)
            # A method may be named after its benchmark, as "Spider Agent" is.
            known = known_shares(level) | {Role.BENCHMARK: share(_is_only_data, level.labels[:50])}
            is_unopposed = rival < _RIVAL and not any(each >= 0.3 for other, each in known.items() if other is not role)
            yielding = [
                Role.NOTHING,
                *([Role.VARIANT] if role is Role.BENCHMARK and is_transposed else []),
                *([Role.SUBSET, Role.CONDITION, Role.BENCHMARK] if role is Role.METHOD and is_unopposed else []),
            ]
            own = own | dict.fromkeys(yielding, 0.0) | {role: own[role] + sum(own[other] for other in yielding)}
            own = {role: 1.0} if is_plain and len(set(stated.values())) > 1 else own
        found.append(own)
    return found


def _is_only_data(text: str) -> bool:
    label = read_label(text)
    return is_known_data(bare_benchmark(unbracketed(label.benchmark or label.core)).name)


def checkpoint_in(text: str) -> tuple[str, str] | None:
    """The data and the model of a checkpoint that is named like "KITTI (Swin-L)"."""
    found = BRACKETS.search(text[:LONGEST_LABEL])
    if not found or not (looks_like_method(found[1]) or method_name(found[1]).family):
        return None
    data = unbracketed(text).replace("_", " ")
    return (data, found[1]) if _is_only_data(data) and not read_label(data).metric else None


def choose_roles(
    grid: Grid, judge: LabelJudge, caption: str, given: Mapping[Level, Role], named: Set[Role] = frozenset()
) -> None:
    """Gives each level its role and the chance of each other.

    The user has said the roles in `given`, and has named the benchmark or the metric in `named`.
    """
    for level in grid.levels:
        level.numbers = None if level in given else numbered_by(level, grid)
    given = {level: Role.VARIANT for level in grid.levels if level.numbers} | dict(given)
    evidence = dict(zip(grid.levels, level_evidence(grid, judge, caption), strict=True))
    chances = [
        {given[level].value: 1.0}
        if level in given
        else _beside(named, level, _as_spelt(level, _as_captioned(own, judge.models["level"].chances(own))))
        for level, own in evidence.items()
    ]
    plausible, said = readings(_as_headed(grid, chances)), caption_evidence(caption)
    fits = judge.models["reading"].choose(reading_evidence(grid, *each, said) for each in plausible)
    best = plausible[fits.index(max(fits))][0]
    for at, level in enumerate(grid.levels):
        level.role, level.chances = best[at], dict.fromkeys(Role, 0.0)
        for (reading, _), fit in zip(plausible, fits, strict=True):
            level.chances[reading[at]] += fit
    free = [level for level in grid.levels if level not in given]
    for level in free:
        # Sizes such as "345M" name no method by themselves, and versions of what the title names do.
        if level.role is Role.METHOD and share(is_amount, level.labels[:50]) > 0.8:
            level.role = Role.VARIANT
        elif level.role is Role.METHOD and Role.BENCHMARK not in best and all(map(checkpoint_in, level.labels[:50])):
            level.role = Role.BENCHMARK
        elif (
            level.role is Role.VARIANT
            and Role.METHOD not in best
            and (share(judge.is_titular, level.labels[:50]) > 0.5 or _are_compared_models(level, grid, caption))
        ):
            level.role = Role.METHOD
        elif level.role is Role.METRIC and _is_swept_variable(level, grid, said):
            level.role = Role.NOTHING
        elif level.role is Role.METRIC and Role.METHOD not in best and _only_has_units(level, grid):
            level.role = Role.METHOD
    for level in free:
        if level.role in (Role.VARIANT, Role.NOTHING) and holds_cut_offs(level, grid, caption):
            level.role = Role.CONDITION
        level.exceptions = _exceptions(grid, level, judge)


def _are_compared_models(level: Level, grid: Grid, caption: str) -> bool:
    """Well-known models in the header are no variants if the caption calls them "classifiers" or the rows are seeds."""
    least = 0 if any(each.numbers for each in grid.levels) else 0.5 if _COMPARED.search(caption) else 1
    return level.kind == "header" and share(looks_like_method, level.labels) > least


def _is_swept_variable(level: Level, grid: Grid, said: Features) -> bool:
    """A small "r" over "10% | 20%" is no recall where the caption names the metric."""
    if level.kind != "header" or not _VARIABLE.fullmatch(" ".join(level.labels)):
        return False
    is_swept = all(is_amount(column.own_heading) for column in grid.columns)
    return is_swept and bool(said.get("metrics in the caption ≥ 1"))


def _only_has_units(level: Level, grid: Grid) -> bool:
    """Groups such as "Tuned (dB)" over rows of known metrics seem to be metrics only for their unit."""
    labels = [read_label(text) for text in level.labels[:50]]
    if level.kind != "group" or len(labels) < 2 or len({each.unit for each in labels} - {None}) != 1:
        return False
    has_metrics = any(
        other.role is Role.METRIC and share(is_metric, other.labels[:50]) > 0.5
        for other in grid.levels
        if other is not level
    )
    return has_metrics and not any(is_metric(each.metric or "") or each.direction for each in labels)


def _as_captioned(evidence: Features, chances: dict[str, float]) -> dict[str, float]:
    """Under "MRR of Wren for each kind of link", plain words in the header are no rivals of Wren."""
    if not evidence.get("plain header, and a method in the caption") or evidence["one is ours"]:
        return chances
    return chances | {Role.METHOD: chances[Role.METHOD] * _PLAIN_RIVALS}


def _are_counts(level: Level) -> bool:
    return level.kind == "column" and share(_COUNT.fullmatch, level.labels[:50]) > 0.8


def _as_spelt(level: Level, chances: dict[str, float]) -> dict[str, float]:
    """Methods seldom have an average. Bare counts, well-known models and what those learnt on are no benchmarks."""
    labels = level.labels[:50]
    if labels[1:] and is_a("average", level.labels[-1]):
        chances = chances | {Role.METHOD: chances[Role.METHOD] * _METHODS_WITH_AN_AVERAGE}
    if _are_counts(level):
        return chances | {Role.BENCHMARK: 0.0, Role.CONDITION: chances[Role.CONDITION] + chances[Role.BENCHMARK]}
    is_known = any(read_label(text).names_measure or known_role(usage_key(text)) for text in labels)
    are_models = share(looks_like_method, labels) > 0.5 and not is_known
    if not are_models and share(lambda text: _PRETRAINED.search(text) and not read_label(text).metric, labels) <= 0.5:
        return chances
    taken = (Role.BENCHMARK, Role.METRIC)
    return chances | dict.fromkeys(taken, 0.0) | {Role.VARIANT: sum(chances[role] for role in (Role.VARIANT, *taken))}


def _beside(named: Set[Role], level: Level, chances: dict[str, float]) -> dict[str, float]:
    strange = [role for role in named if not known_shares(level)[role] and not is_a(f"{role} heading", level.heading)]
    return chances | {role: chances[role] * _STRANGE_BESIDE_NAMED for role in strange}


def _exceptions(grid: Grid, level: Level, judge: LabelJudge) -> dict[str, Role]:
    if level.role is Role.METHOD or not 1 < len(level.labels) <= _MOST_LABELS_WEIGHED:
        return {}
    found = {}
    for text, evidence in exception_evidence(grid, level, judge).items():
        chances = judge.models["exception"].chances(evidence)
        if (likeliest := max(chances, key=chances.__getitem__)) != "none":
            found[text] = Role(likeliest)
    if level.kind == "header" and level.role in (Role.BENCHMARK, Role.SUBSET, Role.CONDITION):
        found |= {text: Role.METRIC for text in level.labels if _is_called_metric(text, judge.cast)}
    if level.role in (Role.BENCHMARK, Role.METRIC):
        found |= {text: role for text in level.labels if (role := _registered_role(text))}
    return found


def close_call(level: Level) -> tuple[Role, float] | None:
    """What strange labels are if they are no subsets of what the text names, and the chance of that."""
    for role in (Role.BENCHMARK, Role.METRIC):
        chance, as_part = level.chances[role], level.chances[Role.SUBSET] + level.chances[Role.CONDITION]
        is_close = (level.role is role and as_part >= _CLOSE) or (
            level.role in (Role.SUBSET, Role.CONDITION) and chance >= _CLOSE and not share(is_amount, level.labels[:20])
        )
        if is_close and level.kind == "column" and is_a(f"{role} heading", level.heading) and level.role is role:
            return None
        if is_close and known_shares(level)[role] < 0.3:
            return role, chance / (chance + as_part)
    return None


def _is_called_metric(text: str, cast: Cast) -> bool:
    """Such as "ToolAcc", and "LA" where the paper spells it out as line accuracy."""
    core = read_label(text).core
    return bool(GLUED_METRIC.match(core) or HEAD_WORD[Role.METRIC].search(cast.abbreviations.get(core, "")))


def _registered_role(text: str) -> Role | None:
    """A header may mix benchmarks and metrics. A short or everyday word is left to its neighbours."""
    label = read_label(text)
    if label.rest or label.is_doubtful or is_a("everyday metric", label.core) or is_a("everyday benchmark", label.core):
        return None
    is_measure = label.metric and is_metric(label.metric)
    return Role.BENCHMARK if label.benchmark and len(label.core) > 3 else Role.METRIC if is_measure else None


def exception_evidence(grid: Grid, level: Level, judge: LabelJudge) -> dict[str, Features]:
    """For each label that may differ from its level, as "mIoU" does at the end of a row of classes."""
    mean = mean_chances(judge, level)
    others = [other for other in grid.along(level.axis) if other is not level and other.kind == level.kind]
    places: dict[str, int] = {}
    for at, cell in enumerate(level.cells):
        places.setdefault(text_of(cell), at)
    found = {}
    for text in level.labels:
        chances, spelling = judge.chances(text), spelling_evidence(text[:100])
        if chances[level.role] > 0.5:
            continue
        beside = {other.role for other in others if text_of(other.cells[places[text]])}
        facts = {
            "last": text == level.labels[-1],
            "first": text == level.labels[0],
            "the only label of its line": bool(others) and not beside,
            **{fact: fact in spelling for fact in SHARED_FACTS},
        }
        found[text] = {
            f"among {level.role}": 1,
            "odds of its level's role": log_odds(chances[level.role]),
            "sureness of its level": level.chances[level.role],
            **{fact: 1 for fact, holds in facts.items() if holds},
            **each_of(f"among {level.role},", [fact for fact, holds in facts.items() if holds]),
            **{f"odds of {role}": log_odds(chance) for role, chance in chances.items()},
            **{f"among {level.role}, may be {role}": chance for role, chance in chances.items()},
            **{f"peers may be {role}": chance for role, chance in mean.items()},
            **each_of("beside a", beside),
            **each_of("the table has a", {other.role for other in grid.levels if other is not level}, 0.5),
            **graded("labels", len(level.labels), 3, 5, 10),
        }
    return found
