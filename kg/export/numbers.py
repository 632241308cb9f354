"""The values of one comparable group, as a paper's table or plot marks and heads them."""

from collections.abc import Sequence

from kg.ask.formatting import ARROWS
from kg.ask.repeats import is_finished
from kg.ask.results import Result, in_unit_of


def best_of(group: Sequence[Result]) -> set[str]:
    """The ids of the best. There is none without a direction, or without a rival."""
    rivals = [each for each in group if not each.is_reference and is_finished(each)]
    if len({(each.method_id, *each.settings.items()) for each in rivals}) < 2 or rivals[0].direction is None:
        return set()
    values = {each.id: in_unit_of(each, rivals[0]) for each in rivals}
    best = (max if rivals[0].direction == "higher" else min)(values.values())
    return {iri for iri, value in values.items() if value == best}


def unit_text(unit: str | None) -> str:
    return "" if unit in (None, "unitless") else "(%)" if unit == "percent" else f"({unit})"


def heading(scale: Result) -> str:
    """Such as "WER (%) ↓"."""
    return " ".join(filter(None, (scale.metric, unit_text(scale.unit), ARROWS.get(scale.direction or ""))))
