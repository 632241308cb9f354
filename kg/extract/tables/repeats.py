"""The labels that only number a method's runs, or the steps of its training, and so are no part of its name."""

import re

from kg.extract.tables.grid import Grid, Level
from kg.extract.tables.spreads import REPEATS
from kg.extract.tables.values import is_amount
from kg.extract.tables.words import is_a, mentions, share, tidy
from kg.names import setting_key

_SEED = re.compile(r"(?<![A-Za-z0-9])(?:seed[ _=:#-]{0,3}|Seed[ =:#]{1,3})([0-9]{1,10})(?![A-Za-z0-9]|\.[0-9])")
_NUMBERED = re.compile(r"(?i)(?:(seed|run|trial)|[rs])?[ _=:#-]{0,3}([0-9]{1,10})")


def _is_summary(text: str) -> bool:
    return mentions("summary", text) or text.lower().startswith(("median", "best", "max", "min", "ensemble"))


def numbered_by(level: Level, grid: Grid) -> str | None:
    """The setting that all its labels give. Runs with names are the methods, unless another column has those."""
    labels = [text for text in level.labels[:200] if not _is_summary(text)]
    key = setting_key(level.heading) if level.kind in ("column", "row") else None
    if key == "step":
        return key if share(is_amount, labels) > 0.5 else None
    if key in REPEATS:
        has_methods = any(each.kind == "column" and is_a("method heading", each.heading) for each in grid.levels)
        return key if has_methods or share(_NUMBERED.fullmatch, labels) > 0.5 else None
    words = {(found := _NUMBERED.fullmatch(text)) and setting_key(found[1] or "") for text in labels}
    # Rows such as "Run 1" are often the different systems that a team has sent in.
    allowed = REPEATS if level.kind == "header" else ("seed",)
    return next((each for each in allowed if words == {each} and labels[1:]), None)


def numbering(key: str, text: str) -> tuple[str, str]:
    """The mean that stands under the runs is not one more of them."""
    if key in REPEATS and _is_summary(text):
        return "table_label", text
    found = _NUMBERED.fullmatch(text)
    return key, found[2] if found and found[1] else text


def has_seeds(level: Level) -> bool:
    """As "Wren (seed 1)" and "Wren (seed 2)" do. A single "Seed 2" may be a model."""
    return len({found[1] for text in level.labels[:200] if (found := _SEED.search(text))}) > 1


def take_seed(text: str) -> tuple[str, str | None]:
    found = _SEED.search(text)
    return (tidy(text[: found.start()] + text[found.end() :]) or text, found[1]) if found else (text, None)
