"""Whether a grid holds results at all, and not statistics or hyperparameters."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from kg.extract.tables.doubts import LIKELY
from kg.extract.tables.grid import Grid
from kg.extract.tables.label_evidence import LabelJudge, spelling_evidence
from kg.extract.tables.labels import read_label
from kg.extract.tables.level_evidence import MOST_LEVELS, SHARED_FACTS, caption_evidence, mean_chances
from kg.extract.tables.numbers import number_in
from kg.extract.tables.subjects import usual_direction
from kg.extract.tables.values import has_decimals
from kg.extract.tables.words import (
    is_a,
    lists_in,
    lists_with,
    mentions,
    sample,
    share,
    words_in,
)
from kg.extract.weights import Features, each_of, log_odds
from kg.records import Role

_FILE = re.compile(r"[^\s:]+\.[a-z][a-z0-9]{1,6}")


def plainly_no_results(grid: Grid) -> str | None:
    """The reason, for the kinds of table that need no weighing."""
    samples = [sample(level.labels, 12) for level in grid.levels[:MOST_LEVELS]]
    if any("a registered metric" in spelling_evidence(text[:100]) for labels in samples for text in labels):
        return None
    are_whole = not any(has_decimals(text) for column in grid.columns[:20] for text in column.texts)
    if are_whole and share(_FILE.fullmatch, grid.all_columns[0].texts) > 0.6:
        return "it lists files with counts"
    first = grid.all_columns[0].texts[:12]
    return "it lists hyperparameters" if share(lambda text: is_a("hyperparameter", text), first) > 0.6 else None


def is_announced_as_results(evidence: Features) -> bool:
    """Then it takes more to pass it over, since a lost result is worse than a doubted one."""
    is_said = any(map(evidence.get, ("caption mentions results", "metrics in the caption ≥ 1", "caption reports")))
    are_percentages = (
        evidence.get("metrics in the caption ≥ 1")
        and evidence.get("one label is of a known family")
        and evidence["mean chance of scores"] > LIKELY
        and evidence["share of columns with scores"] > 0.5
        and not evidence["share above 1000"]
    )
    look_like_scores = evidence["share with decimals"] > 0.3 or bool(are_percentages)
    return is_said and "caption mentions no results" not in evidence and look_like_scores


def has_named_scores(grid: Grid, evidence: Features) -> bool:
    """A heading such as "KITTI error" stands over decimals, as in a list of checkpoints that is mostly settings."""
    labels = [(read_label(column.own_heading), column) for column in grid.columns[:20]]
    return "caption mentions no results" not in evidence and any(
        label.benchmark
        and usual_direction(label.metric or "")
        and not is_a("cost metric", label.metric or "")
        and share(has_decimals, column.texts[:12]) > 0.5
        for label, column in labels
    )


def _is_hyperparameter(text: str) -> bool:
    return mentions("hyperparameter", text) and "of a known family" not in spelling_evidence(text[:100])


def table_evidence(grid: Grid, judge: LabelJudge, caption: str, headings: Sequence[str]) -> Features:
    means = [mean_chances(judge, level) for level in grid.levels[:MOST_LEVELS]]
    labels = [text[:100] for level in grid.levels[:MOST_LEVELS] for text in sample(level.labels, 8)]
    cells = [cell for row in sample(grid.cells, 12) for cell in sample(row, 12) if number_in(cell) is not None]
    sureness = list(grid.sureness.values())
    opening = re.split(r"(?:(?<=[a-z)])|(?<=[a-z][0-9]))\. ", caption)[0]
    heads = [column.heading[:100] for column in sample(grid.all_columns, 12)]
    return {
        "any": 1,
        **{f"a level may be {role}": max(mean[role] for mean in means) for role in Role if means},
        **{f"one label may be {role}": max(judge.chances(text)[role] for text in labels) for role in Role if labels},
        **{f"one label is {fact}": any(fact in spelling_evidence(text) for text in labels) for fact in SHARED_FACTS},
        **each_of(
            "label word", {word for text in (*labels, *heads) for word in words_in(text)[:4] if not word.isdigit()}, 0.3
        ),
        **{
            f"labels mention {name}": count / len(labels)
            for name, count in Counter(name for text in labels for name in lists_in(text)).items()
        },
        **each_of("corner is a", lists_with(grid.all_columns[0].own_heading)),
        **each_of("caption word", words_in(opening)[:20], 0.5),
        **each_of("caption mentions", lists_in(opening)),
        **each_of("heading mentions", lists_in(" ".join(headings[-2:]))),
        **caption_evidence(caption),
        "caption reports": bool(re.search(r"\b[Ww]e (?:report|measure)\b", caption)),
        "mean chance of scores": fmean(sureness),
        "best odds of scores": log_odds(max(sureness)),
        "share of columns with scores": len(grid.columns) / len(grid.all_columns),
        "share with decimals": share(lambda cell: re.search(r"[.,][0-9]{1,2}\b|\.[0-9]", cell.text), cells),
        "share with a spread": share(lambda cell: "±" in cell.text, cells),
        "share above 1000": share(lambda cell: (number_in(cell) or 0) > 1000, cells),
        "share repeated": 1 - len({cell.text for cell in cells}) / (len(cells) or 1),
        "has bold type": any(cell.is_bold for cell in cells),
        "a level is mostly hyperparameters": any(
            share(_is_hyperparameter, sample(level.labels, 12)) >= 0.5 for level in grid.levels[:MOST_LEVELS]
        ),
        "counts by split": share(
            lambda column: read_label(column.own_heading).split and not any(map(has_decimals, column.texts[:12])),
            grid.columns[:12],
        )
        >= 0.5,
        "has the same labels on both sides": len(labels) - len(set(labels)) > len(labels) / 3,
    }
