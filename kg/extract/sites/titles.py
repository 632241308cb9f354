"""A collection's title, which has the form "task on benchmark"."""

import re
from dataclasses import dataclass

from kg.names import benchmark_name

_LONGEST = 400
_TAKES_ON = ("based", "conditioned", "trained", "depending", "pretrained", "pre-trained")


@dataclass(frozen=True, slots=True)
class BoardTitle:
    task: str | None
    benchmark: str
    is_certain: bool = True


def split_title(title: str) -> BoardTitle:
    """Where " on " stands more than once, a registered benchmark decides, and else the last is taken."""
    readings = [
        BoardTitle(title[: found.start()], title[found.end() :])
        for found in re.finditer(" on ", title[:_LONGEST])
        if _can_end_task(title[: found.start()])
    ]
    if len(readings) <= 1:
        return readings[0] if readings else BoardTitle(None, title)
    for reading in readings:
        if benchmark_name(reading.benchmark).is_registered:
            return reading
    # A benchmark's name seldom opens in lower case, as "Parsing on noisy text on X" would have it.
    named = [reading for reading in readings if not reading.benchmark.split()[0].islower()] or readings
    return BoardTitle(named[-1].task, named[-1].benchmark, is_certain=len(named) == 1)


def _can_end_task(text: str) -> bool:
    return text.count("(") <= text.count(")") and not text.lower().endswith(_TAKES_ON)
