"""The processes that run queries: started ahead, used again, and replaced when a limit ends one."""

import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import overload

from kg.web.limits import MOST_WAITING_QUERIES, Limits
from kg.web.sparql import process
from kg.web.sparql.messages import Answer, NotAnsweredError, Question, Task

# A process stops itself at the time limit. This much later, which allows for its start, it is stopped from here.
_GRACE_SECONDS = 20
_Origin = tuple[Path | None, str | None]
"""A store or an endpoint."""


class _Child:
    def __init__(self, origin: _Origin, limits: Limits) -> None:
        self._limits = limits
        self._connection, theirs = Pipe()
        with theirs:
            # Not `multiprocessing`: a fork copies other threads' locks, and a spawn runs the user's script again.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", process.__name__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._connection.send((origin, limits))

    def ask(self, question: Question | Task) -> Answer | str | NotAnsweredError:
        try:
            self._connection.send(question)
            if self._connection.poll(self._limits.seconds + _GRACE_SECONDS):
                reply: Answer | str | NotAnsweredError = self._connection.recv()
                return reply
            cause = -signal.SIGALRM.value
        except (EOFError, OSError):
            cause = self.process.wait()
        self.stop()
        return self._stopped_by(cause)

    def _stopped_by(self, exit_code: int) -> NotAnsweredError:
        if exit_code == -signal.SIGALRM:
            why = f"it ran longer than the limit of {self._limits.seconds:g} s (--timeout)"
        elif exit_code in (-signal.SIGABRT, process.OUT_OF_MEMORY):
            why = f"it needed more than the limit of {self._limits.memory_mb} MB of memory (--max-memory)"
        elif exit_code in (-signal.SIGSEGV, -signal.SIGBUS):
            why = "the engine crashed, as it does on a query that is nested too deeply"
        else:
            why = f"its process ended with code {exit_code}"
        return NotAnsweredError(f"The query was stopped: {why}.", 500)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._connection.close()


class QueryPool:
    def __init__(self, origin: _Origin, limits: Limits) -> None:
        self._origin = origin
        self._limits = limits
        self._admitted = threading.Semaphore(limits.queries + MOST_WAITING_QUERIES)
        self._running = threading.Semaphore(limits.queries)
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._is_closed = False

    def open(self) -> None:
        """Start a process ahead of the first query."""
        with self._lock:
            self._is_closed = False
            self._idle.append(_Child(self._origin, self._limits))

    def close(self) -> None:
        """End every process. Queries that run or wait get an error."""
        with self._lock:
            self._is_closed = True
            while self._idle:
                self._idle.pop().stop()
            for child in self._busy:
                child.process.kill()
                child.process.wait()

    @overload
    def run(self, question: Question) -> Answer: ...

    @overload
    def run(self, question: Task) -> str: ...

    def run(self, question: Question | Task) -> Answer | str:
        """Blocks, and raises `NotAnsweredError`."""
        with self._turn(self._admitted, 0), self._turn(self._running, self._limits.seconds), self._child() as child:
            reply = child.ask(question)
        if not isinstance(reply, NotAnsweredError):
            return reply
        self._refuse_if_closed()
        raise reply

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise NotAnsweredError("The server is stopping.", 503)

    @contextmanager
    def _turn(self, places: threading.Semaphore, seconds: float) -> Iterator[None]:
        if not places.acquire(timeout=seconds):
            raise NotAnsweredError(
                f"The server is busy: it runs {self._limits.queries} at once (--max-queries). Try again.", 503
            )
        try:
            yield
        finally:
            places.release()

    @contextmanager
    def _child(self) -> Iterator[_Child]:
        with self._lock:
            self._refuse_if_closed()
            self._idle = [each for each in self._idle if each.process.poll() is None]
            child = self._idle.pop() if self._idle else _Child(self._origin, self._limits)
            self._busy.add(child)
        try:
            yield child
        finally:
            with self._lock:
                self._busy.remove(child)
                if child.process.poll() is None:
                    self._idle.append(child)
                elif not self._is_closed:
                    self._idle.insert(0, _Child(self._origin, self._limits))
