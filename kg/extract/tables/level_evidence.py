"""What a level is likely to be, by its labels, its heading, its place, its numbers and the other levels."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import islice
from statistics import fmean

from kg.extract.paper.cast import names_in
from kg.extract.tables.columns import text_of
from kg.extract.tables.grid import Axis, Grid, Level
from kg.extract.tables.label_evidence import LabelJudge, spelling_evidence
from kg.extract.tables.numbers import number_in
from kg.extract.tables.words import (
    is_a,
    lists_in,
    lists_with,
    mentioned_setting,
    sample,
    share,
    unbracketed,
    words_in,
)
from kg.extract.weights import Features, each_of, graded, log_odds
from kg.names import setting_key
from kg.names.usage import usage_key
from kg.read.table import Cell
from kg.records import Role

_SAMPLED_LABELS = 24
MOST_LEVELS = 30
SHARED_FACTS = (
    "a registered benchmark",
    "a registered metric",
    "holds a metric",
    "a split",
    "a condition",
    "of a known family",
    "spelt like a method",
    "a proper name",
    "a number",
    "a tick",
    "in lower case",
    "cites",
    "new to the field",
    "listed as summary",
    "has a direction",
    "an assignment",
    "starts as a change does",
    "ends as a metric does",
)


def mean_chances(judge: LabelJudge, level: Level) -> dict[str, float]:
    labels = sample(level.labels, _SAMPLED_LABELS)
    each = [judge.chances(text) for text in [text for text in labels if not is_a("summary", text)] or labels]
    return {role: sum(chances[role] for chances in each) / len(each) for role in each[0]}


def _scatter(series: Sequence[Sequence[float | None]]) -> float:
    """How much the numbers of a series differ from each other. Rivals differ less than metrics do."""
    logs = [[math.log(abs(value) + 0.01) for value in each if value is not None] for each in series]
    spreads = [fmean(abs(value - mean) for value in each) for each in logs if len(each) > 1 for mean in [fmean(each)]]
    return fmean(spreads) if spreads else -1


def _axis_evidence(grid: Grid) -> dict[Axis, Features]:
    rows = [sample(row, _SAMPLED_LABELS) for row in sample(grid.cells, _SAMPLED_LABELS)]
    along: dict[Axis, Sequence[Sequence[Cell]]] = {Axis.COLUMN: rows, Axis.ROW: list(zip(*rows, strict=True))}
    scatter = {axis: _scatter([list(map(number_in, each)) for each in series]) for axis, series in along.items()}
    one_bold = {
        axis: share(lambda each: len(each) > 1 and sum(cell.is_bold for cell in each) == 1, series)
        for axis, series in along.items()
    }
    return {
        axis: {
            "one is bold along it": one_bold[axis],
            "one is bold across it": one_bold[other],
            **graded("scatter along it", scatter[axis], 0, 0.02, 0.06, 0.2, 0.6),
            **graded("scatter across it", scatter[other], 0, 0.06, 0.6),
            "less scatter along it": 0 <= scatter[axis] < scatter[other],
        }
        for axis, other in ((Axis.ROW, Axis.COLUMN), (Axis.COLUMN, Axis.ROW))
    }


def caption_evidence(caption: str) -> Features:
    named = Counter(each.role for each in names_in(caption))
    return {
        **graded("benchmarks in the caption", named[Role.BENCHMARK], 1, 2),
        **graded("metrics in the caption", named[Role.METRIC], 1, 2),
    }


def level_evidence(grid: Grid, judge: LabelJudge, caption: str) -> list[Features]:
    means = {level: mean_chances(judge, level) for level in grid.levels}
    axes, said = _axis_evidence(grid), caption_evidence(caption)
    known = {level: known_shares(level) for level in grid.levels}
    said |= each_of("caption word", words_in(caption)[:14], 0.3)
    labels = {usage_key(text) for level in grid.levels[:MOST_LEVELS] for text in sample(level.labels, 50)}
    unplaced = {
        each.role
        or (Role.METHOD if judge.is_titular(each.text) or judge.chances(each.text)[Role.METHOD] > 0.8 else None)
        for each in names_in(caption)
        if not any(usage_key(each.text) in key for key in labels)
    }
    return [
        _of_labels(level, judge, means[level], caption)
        | _of_place(level, grid, means)
        | _of_what_is_known(level, known, unplaced)
        | axes[level.axis]
        | said
        for level in grid.levels
    ]


def known_shares(level: Level) -> dict[Role, float]:
    spellings = [spelling_evidence(text[:100]) for text in sample(level.labels, _SAMPLED_LABELS)]
    return {
        role: share(lambda one: f"holds a {role}" in one or one.get(f"field share as {role}", 0) >= 0.5, spellings)  # noqa: B023
        for role in (Role.METHOD, Role.BENCHMARK, Role.METRIC)
    }


def _of_what_is_known(
    level: Level, known: Mapping[Level, Mapping[Role, float]], unplaced: Set[Role | None]
) -> Features:
    """Strange labels are seldom metrics where the caption, or another level, has the metric."""
    found: Features = {}
    is_plain = share(str.islower, level.labels[:_SAMPLED_LABELS]) > 0.6
    is_strange = max(known[level].values()) < 0.2
    for role, own in known[level].items():
        state = "known" if own >= 0.5 else "plain" if is_strange and is_plain else "strange" if is_strange else "other"
        is_elsewhere = any(
            shares[role] >= 0.3 for other, shares in islice(known.items(), MOST_LEVELS) if other is not level
        )
        where = "in another level" if is_elsewhere else "in the caption" if role in unplaced else "nowhere"
        found[f"{state}, and a {role} {where}"] = found[f"{state} {level.kind}, and a {role} {where}"] = 1
    return found


def _of_labels(level: Level, judge: LabelJudge, mean: Mapping[str, float], caption: str) -> Features:
    labels = sample(level.labels, _SAMPLED_LABELS)
    each = [judge.chances(text) for text in labels]
    spellings = [spelling_evidence(text[:100]) for text in labels]
    cells = sample([cell for cell in dict.fromkeys(level.cells) if cell and text_of(cell)], _SAMPLED_LABELS)
    heading = level.heading[:100]
    side = "beside" if level.kind == "header" else "headed"
    parts = re.split(r" ?[/\\&] ?", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    return {
        "any": 1,
        **{f"labels may be {role}": chance for role, chance in mean.items()},
        **{f"odds of {role}": log_odds(chance) for role, chance in mean.items()},
        **{f"one label may be {role}": max(chances[role] for chances in each) for role in mean},
        **{f"share {fact}": sum(fact in one for one in spellings) / len(labels) for fact in SHARED_FACTS},
        "share cited": share(lambda cell: cell.citations, cells),
        "share linked": share(lambda cell: cell.links, cells),
        "share in the caption": share(lambda text: len(text) > 2 and text in caption, labels),
        "share blank": 1 - share(text_of, sample(level.cells, 100)),
        "one is proposed": any(judge.is_proposed(text) for text in [*labels, level.labels[-1]]),
        "one is ours": any("word ours" in one or "marked as ours" in one for one in spellings),
        "ends in P, R and F": {"P", "R", "F"} <= {text.rstrip("1.")[-1:] for text in labels},
        **graded("labels", len(level.labels), 2, 3, 5, 10),
        **graded("lines to a label", len(level.cells) / len(level.labels), 1.3, 2, 4),
        **each_of(f"{side} by word", words_in(heading)[:5]),
        **each_of(f"{side} by a", [name for part in (heading, *parts) for name in lists_with(part)]),
        **each_of(f"{side} by a mention of", lists_in(heading)),
        f"{side} by a setting": bool(setting_key(unbracketed(heading)) or mentioned_setting(heading)),
        f"{side} by nothing": not heading,
    }


def _of_place(level: Level, grid: Grid, means: Mapping[Level, Mapping[str, float]]) -> Features:
    own = grid.along(level.axis)
    at = own.index(level)
    others = {
        "outer": own[max(at - MOST_LEVELS, 0) : at],
        "inner": own[at + 1 : at + MOST_LEVELS],
        "crossing": [other for other in grid.levels[:MOST_LEVELS] if other.axis is not level.axis],
    }
    found: Features = {
        f"a {level.kind}": 1,
        f"the first {level.kind}": all(other.kind != level.kind for other in others["outer"]),
        f"the last {level.kind}": all(other.kind != level.kind for other in others["inner"]),
        f"the only {level.kind}": len(own) == 1,
        "after the scores": level.kind == "column" and level.place > grid.columns[0].index,
    }
    for where, levels in others.items():
        found |= {f"{where} level may be {role}": max(means[one][role] for one in levels) for role in Role if levels}
    for role in (Role.METHOD, Role.BENCHMARK, Role.METRIC):
        rival = max((means[other][role] for levels in others.values() for other in levels), default=0)
        found[f"the likeliest {role}"] = means[level][role] > rival
    return found
