"""The child process with the Dask client. It ends with the caller, however that ends.

It checks the workers, keeps them busy with the caller's batches, and finds a document that kills them.
"""

import asyncio
import os
import platform
import shutil
import signal
import sys
import tempfile
import time
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

import dask
import distributed

from kg.ingest.cluster import Cluster, ClusterError, LocalWorkers
from kg.ingest.cluster.dask_process import Batch, Failure, Responses, WorkerCount
from kg.ingest.cluster.worker import PYTHON, Fingerprint

_SECONDS_BETWEEN_COUNTS = 0.25
# Once work has begun there is more to lose, and a dead worker needs time to come back.
_TIMEOUTS_ONCE_BEGUN = 12

_LOOPBACK = "127.0.0.1"


def _task() -> Callable[[Fingerprint, list[bytes]], list[bytes] | str]:
    """An inner function is pickled whole, so the scheduler needs no kg, and a worker without it can say so."""

    def extract(callers: Fingerprint, requests: list[bytes]) -> list[bytes] | str:
        try:
            from kg.ingest.cluster.worker import work
        except ImportError as error:
            return f"lacks kg, or has an older one ({error})"
        return work(callers, requests)

    extract.__annotations__.clear()
    return extract


def _unfit(worker: str, why: str) -> ClusterError:
    return ClusterError(f"{worker} {why}. Install the same kg and libraries on every worker, and restart them.")


class _TaskLimit:
    """Lets as many tasks run as the workers can take, or one with no other beside it."""

    def __init__(self, room: Callable[[], int]) -> None:
        self._room = room
        self._running = 0
        self._queue = asyncio.Lock()
        self._ended = asyncio.Event()

    async def _fewer_than(self, limit: Callable[[], int]) -> None:
        while self._running >= limit():
            self._ended.clear()
            await self._ended.wait()

    @asynccontextmanager
    async def shared(self) -> AsyncIterator[None]:
        async with self._queue:
            await self._fewer_than(self._room)
            self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._ended.set()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        async with self._queue:
            await self._fewer_than(lambda: 1)
            yield


class _Dispatcher:
    def __init__(self, client: Any, cluster: Cluster, callers: Fingerprint, send: Callable[[object], None]) -> None:
        self._client, self._callers, self._send = client, callers, send
        self._workers = 0
        self._extract = _task()
        self._name = "The local cluster" if isinstance(cluster, LocalWorkers) else f"The cluster at {cluster.address}"
        self._timeout = cluster.timeout
        self._long_timeout = cluster.timeout * _TIMEOUTS_ONCE_BEGUN
        # A worker's next batch travels while it reads one.
        self._limit = _TaskLimit(lambda: 2 * self._workers)

    def _lost(self) -> ClusterError:
        return ClusterError(f"{self._name} has stopped answering.")

    async def _count_workers(self, seconds: float) -> int:
        deadline = time.monotonic() + seconds
        while True:
            try:
                workers = await asyncio.wait_for(self._client.nthreads(), self._long_timeout)
            except Exception as error:  # A closed client raises more than OSError.
                raise self._lost() from error
            if workers:
                return len(workers)
            if time.monotonic() > deadline:
                raise ClusterError(f"{self._name} has had no workers for {seconds:g} s.")
            await asyncio.sleep(_SECONDS_BETWEEN_COUNTS)

    async def _ask_each(self, function: Callable[..., object], *arguments: object) -> dict[str, str]:
        """The answers that are text. A worker that gives none, or joins later, is checked with each batch."""
        try:
            answers = await asyncio.wait_for(
                self._client.run(function, *arguments, on_error="ignore"), self._long_timeout
            )
        except TimeoutError:
            return {}
        return {worker: answer for worker, answer in sorted(answers.items()) if isinstance(answer, str)}

    async def check(self) -> None:
        await self._count_workers(self._timeout)
        # First, since another Python may crash on this one's bytecode.
        for worker, python in (await self._ask_each(platform.python_version)).items():
            if not python.startswith(f"{PYTHON}."):
                raise _unfit(f"The worker at {worker}", f"runs Python {python}, not {PYTHON}")
        for worker, why in (await self._ask_each(self._extract, self._callers, [])).items():
            raise _unfit(f"The worker at {worker}", why)

    async def watch_scheduler(self) -> None:
        """Dask would go on trying to reconnect, though a scheduler forgets the tasks of a client that has left."""
        while self._client.status == "running":
            await asyncio.sleep(_SECONDS_BETWEEN_COUNTS)
        raise self._lost()

    async def watch_workers(self) -> None:
        while True:
            if (workers := await self._count_workers(self._long_timeout)) != self._workers:
                self._workers = workers
                self._send(WorkerCount(workers))
            await asyncio.sleep(_SECONDS_BETWEEN_COUNTS)

    async def _run(self, requests: list[bytes]) -> list[bytes]:
        future = self._client.submit(self._extract, self._callers, requests, key=f"kg-{uuid.uuid4().hex}")
        try:
            responses: list[bytes] | str = await future.result()
        except (distributed.CancelledError, OSError) as error:
            raise self._lost() from error
        finally:
            future.release()
        if isinstance(responses, str):
            raise _unfit("A worker", responses)
        return responses

    async def _run_suspect(self, request: bytes) -> bytes | None:
        try:
            return (await self._run([request]))[0]
        except distributed.KilledWorker:
            return None

    async def _run_suspects(self, requests: list[bytes]) -> list[bytes | None]:
        responses: list[bytes | None] = []
        for request in requests:
            response = await self._run_suspect(request)
            # Dask may hand it to workers that the one before has just killed.
            is_in_wake = response is None and responses[-1:] == [None]
            responses.append(await self._run_suspect(request) if is_in_wake else response)
        return responses

    async def answer(self, batch: Batch) -> None:
        try:
            async with self._limit.shared():
                self._send(Responses(batch.number, [*await self._run(batch.requests)]))
        except distributed.KilledWorker:
            # Dask has tried other workers already, but it blames all that waited on one that died.
            async with self._limit.alone():
                self._send(Responses(batch.number, await self._run_suspects(batch.requests)))


async def _connect(cluster: Cluster) -> Any:
    client: Any = distributed.Client
    if isinstance(cluster, LocalWorkers):
        return await client(await _start_local(cluster.jobs), asynchronous=True)
    try:
        # Dask's own time-out does not cover a server that accepts the connection and says nothing.
        async with asyncio.timeout(cluster.timeout):
            return await client(cluster.address, timeout=cluster.timeout * _TIMEOUTS_ONCE_BEGUN, asynchronous=True)
    except TimeoutError as error:
        raise ClusterError(f"No Dask scheduler answers at {cluster.address} within {cluster.timeout:g} s.") from error
    except Exception as error:
        raise ClusterError(f"The scheduler at {cluster.address} cannot be used: {error}.") from error


async def _start_local(jobs: int) -> Any:
    """The cluster behind `--jobs`."""
    dask.config.set(
        {
            "temporary-directory": tempfile.gettempdir(),
            "distributed.scheduler.allowed-failures": 1,
            "distributed.scheduler.http.routes": [],
            # A reader may hold the GIL for minutes, and a laptop may sleep.
            "distributed.scheduler.worker-ttl": None,
            "distributed.scheduler.idle-timeout": None,
            "distributed.worker.http.routes": [],
            "distributed.worker.multiprocessing-method": "spawn",
            "distributed.worker.profile.enabled": False,
        }
    )
    cluster: Any = distributed.LocalCluster
    return await cluster(
        n_workers=jobs,
        threads_per_worker=1,
        processes=True,
        # What one process can read, a worker must not be stopped for.
        memory_limit=0,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        asynchronous=True,
    )


def _cause(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    return str(error) if isinstance(error, ClusterError) else f"Dask failed ({type(error).__name__}: {error})."


async def _serve(caller: Connection, cluster: Cluster, callers: Fingerprint, batches: asyncio.Queue[Batch]) -> None:
    sender = ThreadPoolExecutor(1)

    def send(message: object) -> None:
        sender.submit(caller.send, message)

    try:
        dispatcher = _Dispatcher(await _connect(cluster), cluster, callers, send)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(dispatcher.watch_scheduler())
            await dispatcher.check()
            tasks.create_task(dispatcher.watch_workers())
            while True:
                tasks.create_task(dispatcher.answer(await batches.get()))
    except Exception as error:
        send(Failure(_cause(error)))


def main(descriptor: str, scratch: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    caller, loop = Connection(int(descriptor)), asyncio.new_event_loop()
    batches: asyncio.Queue[Batch] = asyncio.Queue()
    with suppress(EOFError, OSError):
        cluster, callers = caller.recv()
        Thread(target=loop.run_until_complete, args=[_serve(caller, cluster, callers, batches)], daemon=True).start()
        while True:
            loop.call_soon_threadsafe(batches.put_nowait, caller.recv())
    # The caller was killed. The workers end first, so that none writes to the folder again.
    signal.signal(signal.SIGTERM, lambda *_: None)
    os.killpg(os.getpid(), signal.SIGTERM)
    shutil.rmtree(scratch, ignore_errors=True)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.killpg(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(*sys.argv[1:])
