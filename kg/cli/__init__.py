"""The command line. Each command calls the method of `kg.Graph` with its name, and prints the answer."""

import gc
import io
import logging
import signal
import sys
import warnings

from kg.cli.app import app
from kg.cli.output import say
from kg.errors import KgError

_OBJECTS_PER_COLLECTION = 50_000


class _LibraryMessages(logging.Handler):
    """A parser's warning may quote the document."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow")


def run(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="kg")
    except KgError as error:
        say(str(error), "red")
        sys.exit(2)


def main() -> None:
    # `kg results | head` ends quietly, as other tools do.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.lastResort = _LibraryMessages(logging.WARNING)
    warnings.showwarning = lambda message, *_: say(str(message), "yellow")
    # The modules and registries that a command loads stay to its end, so looking for garbage among them is wasted.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        run()
    finally:
        gc.freeze()
