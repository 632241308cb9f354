"""The command line. Each command calls the method of `kg.Graph` with its name, and prints the answer."""

import gc
import io
import logging
import signal
import sys
import warnings

import typer

from kg.cli.app import QUESTIONS, app, command_named
from kg.cli.output import say
from kg.cli.plain_call import NotPlainError, plain_values
from kg.errors import KgError

_OBJECTS_PER_COLLECTION = 50_000


class _LibraryMessages(logging.Handler):
    """A parser's warning may quote the document."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow")


def _ask_plainly(words: list[str]) -> None:
    """Answer and exit, if the words are a question that is plainly right."""
    at = 2 if words[:1] in (["--store"], ["--endpoint"]) else 0
    if len(words) <= at or words[at] not in QUESTIONS:
        return
    command, after = command_named(words[at]), words[at + 1 :]
    if at and any(word.startswith(("--store", "--endpoint")) for word in after):
        return
    try:
        values = plain_values(command, [*words[:at], *after])
    except NotPlainError:
        return
    try:
        command(context=None, **values)
    except typer.Exit as ended:
        sys.exit(ended.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(0)


def run(arguments: list[str] | None = None) -> None:
    try:
        _ask_plainly(sys.argv[1:] if arguments is None else arguments)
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
