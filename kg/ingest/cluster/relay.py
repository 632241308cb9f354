"""The relay process: it passes batches from the caller to Dask, and ends with the caller, however that ends."""

import asyncio
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Thread

from kg.ingest.cluster.dispatch import serve
from kg.ingest.cluster.fingerprint import Fingerprint
from kg.ingest.cluster.messages import Batch, Failure
from kg.ingest.cluster.request import Cluster, ClusterError


def _cause(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    return str(error) if isinstance(error, ClusterError) else f"Dask failed ({type(error).__name__}: {error})."


async def _serve(caller: Connection, cluster: Cluster, callers: Fingerprint, batches: asyncio.Queue[Batch]) -> None:
    sender = ThreadPoolExecutor(1)

    def tell(message: object) -> None:
        sender.submit(caller.send, message)

    try:
        await serve(cluster, callers, batches, tell)
    except Exception as error:
        tell(Failure(_cause(error)))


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
