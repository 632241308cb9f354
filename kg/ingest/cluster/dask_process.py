"""Start the child process that holds all that is Dask, and talk to it. Requests and responses pass through unopened.

In the caller, Dask would run the user's script again in each worker, change the environment and the logging, and
stall whenever writing to the store holds the GIL.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from multiprocessing import Pipe
from typing import NamedTuple

from kg.ingest.cluster import Cluster, ClusterError
from kg.ingest.cluster.worker import fingerprint

_SECONDS_TO_END = 5


class Batch(NamedTuple):
    number: int
    requests: list[bytes]


class Responses(NamedTuple):
    number: int
    responses: list[bytes | None]
    """None for a request that kills its workers."""


class WorkerCount(NamedTuple):
    """Sent when the cluster is ready, and whenever its size changes."""

    workers: int


class Failure(NamedTuple):
    message: str


def _block_sigpipe() -> None:
    """The command lets SIGPIPE end it in silence, which a dead child must not cause."""
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGPIPE})


class DaskProcess:
    def __init__(self, cluster: Cluster, stack: ExitStack) -> None:
        """Returns once the workers are ready. They last until `stack` closes."""
        self.workers = 0
        self._last_lines: deque[bytes] = deque(maxlen=1)
        try:
            self._start(stack)
        except OSError as error:
            raise ClusterError(f"The process that runs Dask cannot be started: {error}.") from error
        self._sender.submit(self._connection.send, (cluster, fingerprint()))
        self.receive()

    def _start(self, stack: ExitStack) -> None:
        scratch = tempfile.mkdtemp(prefix="kg-")
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        self._connection, theirs = Pipe()
        stack.enter_context(self._connection)
        self._sender = stack.enter_context(ThreadPoolExecutor(1, initializer=_block_sigpipe))
        with theirs:
            # It inherits no lock. In a session of its own, it hears no Ctrl-C and can be ended with all its workers.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "kg.ingest.cluster.dask_client", str(theirs.fileno()), scratch],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path)), "TMPDIR": scratch},
                start_new_session=True,
            )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        stack.callback(self._end)

    def _listen(self) -> None:
        """Returns when the child and every process under it have ended, since all hold this pipe."""
        assert self._process.stdout
        with self._process.stdout as output:
            self._last_lines.extend(filter(bytes.strip, output))

    def _end(self) -> None:
        # SIGTERM first, since it spares the process of `multiprocessing` that frees the semaphores.
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, ending)
            self._listener.join(_SECONDS_TO_END)
        self._process.wait()

    def send(self, batch: Batch) -> None:
        """Does not wait. If the child is gone, `receive` says so."""
        self._sender.submit(self._connection.send, batch)

    def has_message(self) -> bool:
        return self._connection.poll()

    def receive(self) -> Responses | None:
        try:
            message: Responses | WorkerCount | Failure = self._connection.recv()
        except (EOFError, OSError):
            message = Failure(f"The process that runs Dask has ended{self._last_output()}.")
        if isinstance(message, Failure):
            raise ClusterError(f"{message.message} The store is as it was.")
        if isinstance(message, WorkerCount):
            self.workers = message.workers
            return None
        return message

    def _last_output(self) -> str:
        self._listener.join(1)
        lines = [line.decode(errors="replace").strip() for line in self._last_lines.copy()]
        return f" (its last output: {lines[0]})" if lines else ""
