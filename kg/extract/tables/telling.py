"""Which levels of variants are needed to tell a table's rows apart, and which setting each holds."""

import re
from collections.abc import Sequence

from kg.extract.tables.columns import FILE_SIZE
from kg.extract.tables.grid import Level
from kg.extract.tables.label_evidence import CROSSES, TICKS
from kg.extract.tables.systems import size_in
from kg.extract.tables.values import SIZE, has_value, is_amount
from kg.extract.tables.words import is_a, mentioned_setting, mentions, share, unbracketed
from kg.names import setting_key
from kg.records import Role

_COUNTS = ("parameters", "flops", "active_parameters", "trainable_parameters", "price")
MODELS = ("architecture", "backbone", "llm", "base_model", "vision_encoder")
ASIDE = (Role.VARIANT, Role.NOTHING)


def heading_of(level: Level) -> str:
    """The corner speaks of a row of the header only where that is numbers or ticks."""
    heads_names = any(is_a(f"{what} heading", level.heading) for what in ("method", "category"))
    is_own = level.kind != "header" or ((share(is_amount, level.labels) > 0.5 or is_ticks(level)) and not heads_names)
    return level.heading if is_own else ""


def key_of(level: Level) -> str | None:
    heading = heading_of(level)
    if level.kind == "header" and not setting_key(heading) and share(size_in, level.labels) > 0.5:
        return "size"
    if is_a("link heading", heading) and share(FILE_SIZE.fullmatch, level.labels) >= 0.5:
        return "size"
    bare = re.sub(r"^# ?(?:of )?|\.$", "", unbracketed(heading))
    return setting_key(heading) or setting_key(bare) or mentioned_setting(bare)


def is_ticks(level: Level) -> bool:
    return share(lambda text: text[:1] in TICKS | CROSSES and len(text) < 3, level.labels[:20]) > 0.5


def _starts_the_names(level: Level, levels: Sequence[Level]) -> bool:
    """A header may wrap its methods' names over two rows, as in "Cosine" over "Similarity"."""
    pair = [(each.kind, each.role) for each in levels[levels.index(level) :][:2]]
    filled = [cell for cell in level.cells if cell]
    is_second = level.kind == "header" and level.role is Role.METHOD
    is_first = pair == [("header", Role.VARIANT), ("header", Role.METHOD)]
    return (is_first or is_second) and len(set(filled)) == len(filled)


def telling_levels(levels: Sequence[Level], texts: dict[Level, list[str]], has_methods: bool) -> set[Level]:
    """The levels of variants and asides that are needed to tell the lines apart, and any second level of methods."""

    def precedence(level: Level) -> tuple[int, int]:
        # An exact count of parameters differs between any two variants, and names neither.
        is_count = key_of(level) in _COUNTS and not share(SIZE.fullmatch, level.labels) > 0.5
        is_count |= (
            level.kind == "column"
            and share(has_value, level.labels) > 0.5
            and mentions("count", level.heading)
            and len(level.labels) > 4
        )
        order = 3 if is_count else {Role.METHOD: 0, Role.VARIANT: 1, Role.NOTHING: 2}[level.role]
        return order, -len(level.labels) * (level.kind != "group") if level.role is Role.METHOD else 0

    optional = sorted(
        (level for level in levels if level.role in (Role.METHOD, *ASIDE) and not level.numbers), key=precedence
    )
    fixed = [
        [
            text if level not in optional or level.role_of(text) not in (Role.METHOD, *ASIDE) else ""
            for text in texts[level]
        ]
        for level in levels
    ]
    keys: list[object] = list(zip(*fixed, strict=True))
    telling = set()
    for level in optional:
        wider = list(zip(keys, texts[level], strict=True))
        is_first_name = level is optional[0] and (
            level.role is Role.METHOD or (not has_methods and key_of(level) in MODELS)
        )
        if (
            is_first_name
            or (level.kind == "column" and level.role is Role.VARIANT and is_a("method heading", level.heading))
            or len(set(wider)) > len(set(keys))
            or _starts_the_names(level, levels)
        ):
            numbers = {key: number for number, key in enumerate(wider)}
            keys = [numbers[key] for key in wider]
            telling.add(level)
    # One ticked part in a name implies that the others are absent.
    ticked = [level for level in optional if is_ticks(level)]
    if not telling.isdisjoint(ticked) or not has_methods:
        telling.update(level for level in ticked if len(set(texts[level])) > 1)
    return telling
