"""How far a long command has come."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kg.cli.output import console, say
from kg.progress import Progress


@contextmanager
def progress_bar(first: str) -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere only a wait is worth a line."""
    if not sys.stderr.isatty():
        yield lambda doing, done, total: None if total else say(doing)
        return
    from rich import progress

    text = progress.TextColumn("{task.description}", markup=False)
    columns = (
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        text,
    )
    with progress.Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(first, total=None)
        # The last step, writing the graph, is not done when every file is read.
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=min(done, total - 0.01), total=total
        )
