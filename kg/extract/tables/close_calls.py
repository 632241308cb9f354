"""Whether strange labels name benchmarks or metrics themselves, or only subsets of what the text names."""

import math
from collections import defaultdict
from collections.abc import Sequence

from kg.extract.tables.candidates import Candidate
from kg.extract.tables.grid import Level
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.level_evidence import MOST_LEVELS
from kg.extract.tables.measures import Choice, ResultTable
from kg.extract.tables.roles import close_call
from kg.extract.tables.subjects import is_summary
from kg.extract.tables.words import lists_with, sample, share, words_in
from kg.extract.weights import Features, each_of, log_odds
from kg.names.usage import usage_key
from kg.records import Role

_SAMPLED_LABELS = 8
_MOST_TABLES_COMPARED = 20


def level_in_doubt(table: ResultTable, role: Role) -> Level | None:
    """The likeliest to have the role, of those that may as well hold subsets."""
    if not any(role in each.may_be for each in table.subjects[:200]):
        return None
    levels = (level for level in table.grid.levels if (call := close_call(level)) and call[0] is role)
    return max(levels, key=lambda level: level.chances[role], default=None)


def is_among(name: str, labels: Sequence[str]) -> bool:
    """If the text's choice is one of the labels, the others are no parts of it."""
    key = usage_key(name)
    return any(
        key in other or (len(other) > 3 and other in key) or (len(other) == 3 and key.startswith(other))
        for other in map(usage_key, labels)
    )


def close_call_evidence(
    level: Level,
    role: Role,
    table: ResultTable,
    chosen: tuple[Choice, Candidate] | None,
    tables: Sequence[ResultTable],
    judge: LabelJudge,
) -> Features:
    labels = sample([text for text in level.labels if not is_summary(text)] or level.labels, _SAMPLED_LABELS)
    caption, as_part = table.around.introduction, level.chances[Role.SUBSET] + level.chances[Role.CONDITION]
    middles = [math.log(abs(each.middle) + 0.01) for each in table.measures if role in each.subject.may_be] or [0]
    found: Features = defaultdict(float)
    for text in labels:
        for name, value in judge.evidence(text).items():
            found[f"labels: {name}"] += value / len(labels)
    found |= {
        "any": 1,
        "odds of the role": log_odds(level.chances[role] / (level.chances[role] + as_part)),
        f"a {level.kind}": 1,
        "count of labels": math.log(len(level.labels)),
        "one is a summary": any(map(is_summary, level.labels[:50])),
        "share in the caption": share(lambda text: len(text) > 1 and text in caption, labels),
        "scatter of the values": min(max(middles) - min(middles), 3),
        "other labels have the role": any(each.labelled(role) for each in table.subjects[:200]),
        "no paper": not judge.cast.is_paper,
        **each_of("headed by a", lists_with(level.heading[:100])),
        **each_of("caption word", words_in(caption)[:14], 0.3),
        **_elsewhere(set(labels), role, [other for other in tables[:_MOST_TABLES_COMPARED] if other is not table]),
    }
    if chosen:
        choice, candidate = chosen
        found |= {f"the text's: {name}": value for name, value in candidate.evidence.items()} | {
            "odds of the text's": log_odds(choice.chance),
            "the text's is a label": is_among(choice.name, level.labels[:50]),
            f"the text's is from {choice.place}": 1,
        }
    else:
        found["the text has none"] = 1
    return {f"{role}: {name}": value for name, value in found.items()}


def _elsewhere(labels: set[str], role: Role, tables: Sequence[ResultTable]) -> Features:
    """What the same labels are in other tables, where "Easy" may stand under "AP"."""
    found: Features = defaultdict(float)
    for table in tables:
        for level in table.grid.levels[:MOST_LEVELS]:
            if overlap := len(labels.intersection(level.labels[:50])) / len(labels):
                is_beside = any(other.role is role and other is not level for other in table.grid.levels)
                facts = {f"elsewhere a {one}": chance for one, chance in level.chances.items()}
                for fact, value in (facts | {"elsewhere beside the role": is_beside}).items():
                    found[fact] = max(found[fact], overlap * value)
    return found
