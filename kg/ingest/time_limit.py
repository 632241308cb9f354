"""How long one document may be read, so that a reader that never ends costs only that document."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kg.environment import seconds_in
from kg.errors import DocumentError

_SECONDS = 300
_BYTES_PER_LIMIT = 10 << 20
# Time is counted in ticks, so that a pause with Ctrl-Z counts as one at most.
_TICKS = 10


class _Overdue(BaseException):
    """No `Exception`, which a reader might take for a fault in one part of the document."""


def seconds_for(size: int) -> float:
    return seconds_in("KG_READ_TIMEOUT", _SECONDS) * max(1, size / _BYTES_PER_LIMIT)


def overdue(seconds: float) -> DocumentError:
    return DocumentError(f"reading it took over {round(seconds, 2):g} seconds; KG_READ_TIMEOUT raises that limit")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Only the main thread can be interrupted, and an alarm that the calling program uses is left alone."""
    is_free = signal.getsignal(signal.SIGALRM) == signal.SIG_DFL and not signal.getitimer(signal.ITIMER_REAL)[0]
    if not is_free or threading.current_thread() is not threading.main_thread():
        yield
        return
    ticks = 0

    def tick(*_: object) -> None:
        nonlocal ticks
        if (ticks := ticks + 1) >= _TICKS:
            raise _Overdue

    signal.signal(signal.SIGALRM, tick)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds / _TICKS, seconds / _TICKS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Overdue:
        raise overdue(seconds) from None
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
