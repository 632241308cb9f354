"""How far a long command has come."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kg.cli.output import console, one_line, say
from kg.progress import Progress

_SECONDS_BETWEEN_LINES = 10


def _log(from_the_start: bool) -> Progress:
    last_line: float | None = None

    def log(doing: str, done: int, total: int) -> None:
        nonlocal last_line
        now = time.monotonic()
        if total and last_line is None:
            last_line = now
        if not total or (from_the_start and not done) or now - (last_line or now) > _SECONDS_BETWEEN_LINES:
            say(f"{doing}: {done:,} of {total:,}" if total else doing)
            last_line = now

    return log


@contextmanager
def progress_bar(first: str, *, logged: bool = False) -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere a wait gets a line, and work one now and then: if `logged`, from its start."""
    if not sys.stderr.isatty():
        yield _log(logged)
        return
    from rich import progress

    text = progress.TextColumn("{task.description}", markup=False)
    columns = (
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn() if logged else progress.TimeElapsedColumn(),
        text,
    )
    with progress.Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(first, total=None)
        # The last step, writing the graph, is not done when every file is read.
        yield lambda doing, done, total: bar.update(
            task, description=one_line(doing), completed=max(0, min(done, total - 0.01)), total=total or None
        )
