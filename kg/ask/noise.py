"""How far a number may be off by chance, where anything tells."""

import math
import re

from kg.names import unit_named

Z_95 = 1.96
# Metrics that are the share of items with one of two outcomes. A mean over classes or tasks is none.
_SHARE_OF_ITEMS = re.compile(
    r"(top-\d+ )?(accuracy|error)|acc_norm|normali[sz]ed accuracy|exact match|success rate", re.IGNORECASE
)


def _binomial(value: float, unit: str | None, items: int) -> float | None:
    known = unit_named(unit) if unit else None
    if known is None or known.dimension != "Proportion" or items < 1:
        return None
    share = value * float(known.factor)
    if not 0 <= share <= 1:
        return None
    # Agresti and Coull's interval: the plain one has no width at 0 and 1, and too little on few items.
    padded = items + Z_95**2
    centre = (share * items + Z_95**2 / 2) / padded
    return Z_95 * math.sqrt(centre * (1 - centre) / padded) / float(known.factor)


def margin(
    value: float, unit: str | None, metric: str, stderr: float | None, n: int | None, benchmark_items: int | None
) -> tuple[float | None, str | None]:
    """Half the width of the 95 percent interval, in the result's unit, and what it rests on."""
    if stderr is not None:
        return Z_95 * stderr, "the stated spread, taken as a standard error"
    items = n or benchmark_items
    if items and _SHARE_OF_ITEMS.fullmatch(metric) and (half_width := _binomial(value, unit, items)) is not None:
        return half_width, f"its {items:,} items" if n else f"the benchmark's {items:,} items"
    return None, None
