"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the number of documents that are done, and that of all."""


def no_progress(doing: str, done: int, total: int) -> None:
    """For a caller who asks for none."""
