"""The roles that a column or a row can have, and which of them a line of numbers has."""

import re
from collections.abc import Callable, Sequence
from enum import Enum

from kg.extract.tables.labels import is_metric, looks_like_method, read_label
from kg.extract.tables.values import has_decimals, has_value, values_in
from kg.extract.tables.words import is_a, mentioned_setting, mentions, unbracketed
from kg.names import setting_key, unit_named
from kg.names import unit as unit_of

_FILE_SIZE = re.compile(r"[0-9.,]+ ?[KMG]i?B?")
_SIZES = ("parameters", "flops", "size")


class Role(Enum):
    VALUE = "results"
    METHOD = "methods"
    BENCHMARK = "benchmarks"
    TASK = "tasks"
    METRIC = "metrics"
    SPLIT = "splits"
    UNIT = "units"
    DIRECTION = "directions"
    CATEGORY = "groups"
    SETTING = "a setting"
    FLAG = "ticks"
    TEXT = "details"
    DATE = "dates"
    PAPER = "papers"
    LINK = "links"
    SPREAD = "the spread of the column before it"
    RANK = "ranks, which are not kept"
    CHANGE = "differences, which are not kept"
    EMPTY = "nothing"


MEASURE_ROLES = (Role.TASK, Role.BENCHMARK, Role.METRIC, Role.SPLIT)
NAMING_ROLES = (Role.METHOD, Role.TEXT, Role.CATEGORY, *MEASURE_ROLES)


def share(test: Callable[[str], object], texts: Sequence[str]) -> float:
    return sum(map(bool, map(test, texts))) / len(texts) if texts else 0.0


def role_of_numbers(path: Sequence[str], texts: Sequence[str]) -> tuple[Role, str | None]:
    """What the numbers under these headings, or beside this label, are. A setting comes with its key."""
    own = path[-1] if path else ""
    if _is_spread(own):
        return Role.SPREAD, None
    if _is_change(own, texts):
        return Role.CHANGE, None
    if is_a("setting price", own) or (is_a("cost", own) and share(has_value, texts) < 0.5):
        return Role.SETTING, "price"
    if is_a("link heading", own) and share(_FILE_SIZE.fullmatch, texts) >= 0.5:
        return Role.SETTING, "size"
    if _is_plainly_result(path, texts):
        return Role.VALUE, None
    are_scores = share(has_decimals, texts) >= 0.5
    if key := _setting_named(path, are_scores):
        return Role.SETTING, key
    label, named = read_label(own), unbracketed(own)
    is_count = mentions("count", named) or mentions("hyperparameter", named)
    if is_a("hyperparameter", own) and len(path) == 1 and not label.metric:
        return Role.SETTING, None
    is_measure = label.metric or label.settings or "%" in own
    return (Role.SETTING if is_count and not are_scores and not is_measure else Role.VALUE), None


def _is_spread(heading: str) -> bool:
    """As "std" and "acc_stderr". "SE" and "SD" are as often a subtask, and "Acc ± std" holds both."""
    if len(heading) <= 2 and heading.isupper():
        return False
    last = heading.replace("_", " ").rpartition(" ")[2]
    return is_a("spread", heading) or (is_a("spread", last) and len(last) > 2 and not re.search("[±(]", heading))


def _is_plainly_result(path: Sequence[str], texts: Sequence[str]) -> bool:
    own = path[-1] if path else ""
    label = read_label(own)
    if label.metric and is_metric(label.metric) and not label.is_doubtful:
        return True
    if (label.benchmark or looks_like_method(own)) and not mentioned_setting(own):
        return True
    is_under_metric = any(outer.metric and not outer.rest for outer in map(read_label, path[:-1]))
    is_size = is_a("setting parameters", own.strip("# ")) or is_a("setting flops", own)
    return (is_under_metric and not is_size) or share(_is_duration, texts) >= 0.5


def _setting_named(path: Sequence[str], are_scores: bool) -> str | None:
    """Few settings have decimals, so a column of scores named "Size" or "Code" is a subtask."""
    own = path[-1] if path else ""
    label, bare = read_label(own), re.sub(r"^# ?(?:of )?|\.$", "", unbracketed(own))
    over = mentioned_setting(" ".join(path[:-1]))
    key = mentioned_setting(bare) or (over if over in _SIZES else None)
    key = key or (None if label.metric or are_scores else mentioned_setting(" ".join(path)))
    if key and (key in _SIZES or not (label.metric and label.unit)):
        return setting_key(bare) or key
    may_be_one = not are_scores or (len(path) == 1 and is_a("decimal setting", own))
    return (setting_key(own) or setting_key(bare)) if may_be_one and not label.settings else None


def _is_duration(text: str) -> bool:
    unit = next((unit_named(value.number.unit) for value in values_in(text) if value and value.number.unit), None)
    return unit is not None and unit.dimension == unit_of("Second").dimension


def _is_change(heading: str, texts: Sequence[str]) -> bool:
    is_signed = share(lambda text: text.lstrip("(").startswith(("+", "↑", "↓")), texts) >= 0.5
    named = unbracketed(heading)
    is_named = (
        mentions("change", named)
        and not is_metric(heading)
        and not re.search(r"δ ?[<1-3₁₂₃]|Diff(?:-|[A-Z])|-Diff", named)
    )
    return is_signed or (is_named and not looks_like_method(heading.partition(" ")[0]))
