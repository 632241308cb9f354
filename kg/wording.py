"""Lists in sentences, for notices and answers alike."""

from collections.abc import Sequence


def first_few(names: Sequence[str], most: int = 5, separator: str = ", ") -> str:
    """Such as "a, b and 3 more"."""
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
