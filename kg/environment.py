"""Settings that come from environment variables."""

import os
from contextlib import suppress

from kg.errors import InvalidArgumentError


def seconds_in(variable: str, default: float) -> float:
    given = os.environ.get(variable) or default
    with suppress(ValueError):
        if 0 < float(given) < 1e7:
            return float(given)
    raise InvalidArgumentError(f"{variable} must be a number of seconds above 0, not '{given}'.")
