"""The Dask client, inside the relay: it checks the workers, keeps them fed, and finds a document that kills them."""

import asyncio
import platform
import time
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import distributed

from kg.ingest.cluster import local
from kg.ingest.cluster.fingerprint import PYTHON, Fingerprint
from kg.ingest.cluster.messages import Batch, Reports, Size
from kg.ingest.cluster.request import Cluster, ClusterError, Local

_SECONDS_BETWEEN_COUNTS = 0.25
# Once work has begun there is more to lose, and a dead worker needs time to come back.
_TIMEOUTS_ONCE_BEGUN = 12


def _task() -> Callable[[Fingerprint, list[bytes]], list[bytes] | str]:
    """An inner function is pickled whole, so the scheduler needs no kg, and a worker without it can say so."""

    def extract(callers: Fingerprint, parcels: list[bytes]) -> list[bytes] | str:
        try:
            from kg.ingest.cluster.worker import work
        except ImportError as error:
            return f"lacks kg, or has an older one ({error})"
        return work(callers, parcels)

    extract.__annotations__.clear()
    return extract


def _unfit(worker: str, why: str) -> ClusterError:
    return ClusterError(f"{worker} {why}. Install the same kg and libraries on every worker, and restart them.")


class _Turns:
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
    def __init__(self, client: Any, cluster: Cluster, callers: Fingerprint, tell: Callable[[object], None]) -> None:
        self._client, self._callers, self._tell = client, callers, tell
        self._workers = 0
        self._extract = _task()
        self._name = "The local cluster" if isinstance(cluster, Local) else f"The cluster at {cluster.address}"
        self._timeout = cluster.timeout
        self._patience = cluster.timeout * _TIMEOUTS_ONCE_BEGUN
        # A worker's next batch travels while it reads one.
        self._turns = _Turns(lambda: 2 * self._workers)

    def _lost(self) -> ClusterError:
        return ClusterError(f"{self._name} has stopped answering.")

    async def _count_workers(self, seconds: float) -> int:
        deadline = time.monotonic() + seconds
        while True:
            try:
                workers = await asyncio.wait_for(self._client.nthreads(), self._patience)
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
            answers = await asyncio.wait_for(self._client.run(function, *arguments, on_error="ignore"), self._patience)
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
            if (workers := await self._count_workers(self._patience)) != self._workers:
                self._workers = workers
                self._tell(Size(workers))
            await asyncio.sleep(_SECONDS_BETWEEN_COUNTS)

    async def _run(self, parcels: list[bytes]) -> list[bytes]:
        future = self._client.submit(self._extract, self._callers, parcels, key=f"kg-{uuid.uuid4().hex}")
        try:
            reports: list[bytes] | str = await future.result()
        except (distributed.CancelledError, OSError) as error:
            raise self._lost() from error
        finally:
            future.release()
        if isinstance(reports, str):
            raise _unfit("A worker", reports)
        return reports

    async def _run_suspect(self, parcel: bytes) -> bytes | None:
        try:
            return (await self._run([parcel]))[0]
        except distributed.KilledWorker:
            return None

    async def answer(self, batch: Batch) -> None:
        try:
            async with self._turns.shared():
                self._tell(Reports(batch.number, [*await self._run(batch.parcels)]))
        except distributed.KilledWorker:
            # Dask has tried other workers already, but it blames all that waited on one that died.
            async with self._turns.alone():
                self._tell(Reports(batch.number, [await self._run_suspect(parcel) for parcel in batch.parcels]))


async def _connect(cluster: Cluster) -> Any:
    client: Any = distributed.Client
    if isinstance(cluster, Local):
        return await client(await local.start(cluster.jobs), asynchronous=True)
    try:
        # Dask's own time-out does not cover a server that accepts the connection and says nothing.
        async with asyncio.timeout(cluster.timeout):
            return await client(cluster.address, timeout=cluster.timeout * _TIMEOUTS_ONCE_BEGUN, asynchronous=True)
    except TimeoutError as error:
        raise ClusterError(f"No Dask scheduler answers at {cluster.address} within {cluster.timeout:g} s.") from error
    except Exception as error:
        raise ClusterError(f"The scheduler at {cluster.address} cannot be used: {error}.") from error


async def serve(
    cluster: Cluster, callers: Fingerprint, batches: asyncio.Queue[Batch], tell: Callable[[object], None]
) -> None:
    """Ends only by raising."""
    dispatcher = _Dispatcher(await _connect(cluster), cluster, callers, tell)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(dispatcher.watch_scheduler())
        await dispatcher.check()
        tasks.create_task(dispatcher.watch_workers())
        while True:
            tasks.create_task(dispatcher.answer(await batches.get()))
